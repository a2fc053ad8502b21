//! The keyboard shortcuts for commands such as pause and screenshot. They are identified by their letters, wherever the
//! keyboard layout puts those.

use sdl2::keyboard::{Keycode, Mod};

use crate::devtools::OverlayAction;
use crate::platform::app::AppCommand;

/// While Ctrl or Alt is held, a key runs its shortcut even if it is also bound to a player action.
pub const COMMAND_MODIFIERS: Mod = Mod::LCTRLMOD.union(Mod::RCTRLMOD).union(Mod::LALTMOD).union(Mod::RALTMOD);
pub const ZOOM_STEP: f64 = 1.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    App(AppCommand),
    FreeMouse,
    Fullscreen,
    Quit,
}

/// The help that F1 shows.
pub const HELP: [&[(&str, &str)]; 2] = [
    &[
        ("Explore", "(default keys)"),
        ("W A S D", "walk"),
        ("arrows", "walk and turn"),
        ("mouse", "look; or PgUp, PgDn"),
        ("Shift", "run"),
        ("Space, C", "jump, crouch"),
        ("E", "use: doors, lifts, switches"),
        ("click, X", "attack; 1-9, Q pick a weapon"),
        ("F", "fly, through walls too"),
        ("Esc", "free the mouse, until a click"),
        ("F11", "full screen"),
        ("F12", "screenshot"),
        ("F1", "these keys"),
        ("Ctrl+Q", "quit"),
    ],
    &[
        ("Debug", ""),
        ("Tab", "minimap, plan, both, off"),
        ("wheel, + -", "zoom; drag to pan"),
        ("M, H", "whole map, follow the player"),
        ("N, G, B", "heading up, grid, BSP tree"),
        ("point", "what it is, where it is written"),
        ("click plan", "go there"),
        ("right click", "inspect a column; I hides it"),
        ("P, [ ]", "pause, step by portal depth"),
        ("V", "false colours"),
        ("J", "jump to the next problem"),
        ("F2", "print this view's command"),
        ("F3", "counters"),
    ],
];

pub fn command(key: Keycode, modifiers: Mod) -> Option<Command> {
    let is_alt = modifiers.intersects(Mod::LALTMOD | Mod::RALTMOD);
    let is_ctrl = modifiers.intersects(Mod::LCTRLMOD | Mod::RCTRLMOD);
    let overlay = |action| Command::App(AppCommand::Overlay(action));
    Some(match key {
        Keycode::F1 => Command::App(AppCommand::ToggleHelp(HELP)),
        Keycode::F2 => Command::App(AppCommand::PrintView),
        Keycode::F3 => overlay(OverlayAction::Counters),
        Keycode::F11 => Command::Fullscreen,
        Keycode::RETURN if is_alt => Command::Fullscreen,
        Keycode::F12 => Command::App(AppCommand::Screenshot),
        Keycode::ESCAPE => Command::FreeMouse,
        Keycode::Q if is_ctrl => Command::Quit,
        Keycode::F => Command::App(AppCommand::ToggleFlying),
        Keycode::P | Keycode::PAUSE => Command::App(AppCommand::TogglePause),
        Keycode::TAB if !is_alt => overlay(OverlayAction::NextMode),
        Keycode::PLUS | Keycode::EQUALS | Keycode::KP_PLUS => overlay(OverlayAction::Zoom(ZOOM_STEP)),
        Keycode::MINUS | Keycode::KP_MINUS => overlay(OverlayAction::Zoom(1.0 / ZOOM_STEP)),
        Keycode::M => overlay(OverlayAction::WholeMap),
        Keycode::H => overlay(OverlayAction::Follow),
        Keycode::N => overlay(OverlayAction::HeadingUp),
        Keycode::G => overlay(OverlayAction::Grid),
        Keycode::B => overlay(OverlayAction::Splitters),
        Keycode::J => overlay(OverlayAction::NextProblem),
        Keycode::V => overlay(OverlayAction::NextFalseColor),
        Keycode::I => overlay(OverlayAction::Inspect),
        // Comma and period work too, because many keyboard layouts have no keys of their own for brackets.
        Keycode::LEFTBRACKET | Keycode::COMMA => overlay(OverlayAction::StepPortalDepth(-1)),
        Keycode::RIGHTBRACKET | Keycode::PERIOD => overlay(OverlayAction::StepPortalDepth(1)),
        _ => return None,
    })
}
