//! The table of everything that a key or a mouse button can do. The default keys are in `settings.json`.

use crate::devtools::OverlayAction;
use crate::platform::app::AppCommand;

pub const ZOOM_STEP: f64 = 1.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// The action is part of the player's input for as long as its key is held.
    Player,
    App(AppCommand),
    FreeMouse,
    Fullscreen,
    Quit,
}

/// A line of the help, and the actions that it covers, each with its name in the settings file.
pub struct ActionGroup {
    pub meaning: &'static str,
    pub actions: &'static [(&'static str, Effect)],
}

const fn group(meaning: &'static str, actions: &'static [(&'static str, Effect)]) -> ActionGroup {
    ActionGroup { meaning, actions }
}

const fn overlay(action: OverlayAction) -> Effect {
    Effect::App(AppCommand::Overlay(action))
}

/// The actions that select the weapons, in the order of their numbers.
pub const WEAPONS: [(&str, Effect); 9] = [
    ("weapon_1", Effect::Player),
    ("weapon_2", Effect::Player),
    ("weapon_3", Effect::Player),
    ("weapon_4", Effect::Player),
    ("weapon_5", Effect::Player),
    ("weapon_6", Effect::Player),
    ("weapon_7", Effect::Player),
    ("weapon_8", Effect::Player),
    ("weapon_9", Effect::Player),
];

#[rustfmt::skip]
pub const GROUPS: &[ActionGroup] = &[
    group("walk forward", &[("forward", Effect::Player)]),
    group("walk back", &[("back", Effect::Player)]),
    group("step left, right", &[("left", Effect::Player), ("right", Effect::Player)]),
    group("turn; or the mouse", &[("turn_left", Effect::Player), ("turn_right", Effect::Player)]),
    group("look up, down", &[("look_up", Effect::Player), ("look_down", Effect::Player)]),
    group("run", &[("run", Effect::Player)]),
    group("jump", &[("jump", Effect::Player)]),
    group("crouch", &[("crouch", Effect::Player)]),
    group("use a door or a switch", &[("use", Effect::Player)]),
    group("attack", &[("fire", Effect::Player)]),
    group("select a weapon", &WEAPONS),
    group("next weapon", &[("next_weapon", Effect::Player)]),
    group("the menu", &[("menu", Effect::App(AppCommand::OpenMenu))]),
    group("quick save, load", &[
        ("quick_save", Effect::App(AppCommand::QuickSave)),
        ("quick_load", Effect::App(AppCommand::QuickLoad)),
    ]),
    group("fly, through walls too", &[("fly", Effect::App(AppCommand::ToggleFlying))]),
    group("the menu, or free the mouse", &[("free_mouse", Effect::FreeMouse)]),
    group("full screen", &[("fullscreen", Effect::Fullscreen)]),
    group("screenshot", &[("screenshot", Effect::App(AppCommand::Screenshot))]),
    group("these keys", &[("help", Effect::App(AppCommand::NextHelpPage))]),
    group("quit", &[("quit", Effect::Quit)]),
    group("minimap, plan, both, off", &[("plan", overlay(OverlayAction::NextMode))]),
    group("zoom; or the wheel", &[
        ("zoom_in", overlay(OverlayAction::Zoom(ZOOM_STEP))),
        ("zoom_out", overlay(OverlayAction::Zoom(1.0 / ZOOM_STEP))),
    ]),
    group("show the whole map", &[("whole_map", overlay(OverlayAction::WholeMap))]),
    group("follow the player", &[("follow", overlay(OverlayAction::Follow))]),
    group("heading up", &[("heading_up", overlay(OverlayAction::HeadingUp))]),
    group("grid", &[("grid", overlay(OverlayAction::Grid))]),
    group("BSP tree", &[("splitters", overlay(OverlayAction::Splitters))]),
    group("inspect a column", &[("inspect", overlay(OverlayAction::Inspect))]),
    group("pause", &[("pause", Effect::App(AppCommand::TogglePause))]),
    group("step by portal depth", &[
        ("fewer_portals", overlay(OverlayAction::StepPortalDepth(-1))),
        ("more_portals", overlay(OverlayAction::StepPortalDepth(1))),
    ]),
    group("false colours", &[("false_colors", overlay(OverlayAction::NextFalseColor))]),
    group("jump to the next problem", &[("next_problem", overlay(OverlayAction::NextProblem))]),
    group("print this view's command", &[("print_view", Effect::App(AppCommand::PrintView))]),
    group("counters", &[("counters", overlay(OverlayAction::Counters))]),
];

/// The lines of the help for what the mouse does while it is free. These cannot be rebound.
pub const POINTER_HELP: [(&str, &str); 3] = [
    ("point", "what it is, and its line"),
    ("click, drag the plan", "go there, pan"),
    ("right drag", "choose the column"),
];

/// Yields the name and the effect of every action.
pub fn all() -> impl Iterator<Item = (&'static str, Effect)> {
    GROUPS.iter().flat_map(|group| group.actions).copied()
}

pub fn named(action: &str) -> Option<(&'static str, Effect)> {
    all().find(|&(name, _)| name == action)
}

impl Effect {
    /// Returns whether the options menu offers to give the action another key.
    pub fn is_rebindable(self) -> bool {
        matches!(
            self,
            Self::Player | Self::App(AppCommand::QuickSave | AppCommand::QuickLoad | AppCommand::Screenshot)
        )
    }

    /// Returns whether holding the key down runs the action again and again.
    pub fn repeats(self) -> bool {
        matches!(
            self,
            Self::App(AppCommand::Overlay(OverlayAction::Zoom(_) | OverlayAction::StepPortalDepth(_)))
        )
    }
}
