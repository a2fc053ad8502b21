//! The window's loop: it translates SDL's events, steps the app, and presents the frame.

use std::time::{Duration, Instant};

use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::{KeyboardUtil, Keycode, Mod, Scancode};
use sdl2::mouse::{MouseButton, MouseUtil};
use sdl2::{EventPump, Sdl};

use super::Preferences;
use super::actions::{Effect, ZOOM_STEP};
use super::bindings::{Binding, Button};
use super::controls::Controls;
use super::gamepads::{Gamepads, PadEvent};
use super::screen::Screen;
use super::speaker::Speaker;
use crate::devtools::{FrameTimes, OverlayAction};
use crate::geometry::Point;
use crate::platform::app::{App, AppCommand};
use crate::platform::options::Options;

/// How long the loop sleeps when there is nothing to draw.
const IDLE_INTERVAL: Duration = Duration::from_millis(50);
/// A mouse press that moves further than this many pixels is a drag, and not a click.
const DRAG_THRESHOLD: f64 = 4.0;

pub struct EventLoop<'a, 'b> {
    pub(super) app: &'a mut App<'b>,
    keyboard: KeyboardUtil,
    pub(super) screen: &'a mut Screen,
    mouse: MouseUtil,
    speaker: Option<Speaker>,
    pub(super) controls: Controls,
    gamepads: Gamepads,
    /// Whether the latest button was a gamepad's, so that the HUD names that gamepad's buttons.
    is_pad_in_use: bool,
    /// Whether the mouse turns the player. The mouse is captured only while the window has the focus and no menu is open.
    pub(super) wants_mouse: bool,
    has_focus: bool,
    is_captured: bool,
    plan_press: Option<PlanPress>,
    is_hidden: bool,
    pub(super) is_closed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Closed,
    BackToEditor,
}

/// A press of the left mouse button that began on the debug overlay's top-down map. It ends as a click or a drag.
#[derive(Clone, Copy)]
struct PlanPress {
    last_position: Point,
    is_drag: bool,
}

impl<'a, 'b> EventLoop<'a, 'b> {
    pub fn new(
        app: &'a mut App<'b>,
        screen: &'a mut Screen,
        sdl: &Sdl,
        preferences: &Preferences,
        own_keys: &[Binding],
    ) -> Self {
        app.options =
            Options { fov: app.options.fov, fullscreen: screen.is_fullscreen(), ..preferences.options() };
        Self {
            app,
            screen,
            keyboard: sdl.keyboard(),
            mouse: sdl.mouse(),
            speaker: Speaker::open(sdl),
            controls: Controls::new(preferences, own_keys),
            gamepads: Gamepads::new(sdl),
            is_pad_in_use: false,
            has_focus: true,
            is_captured: false,
            wants_mouse: true,
            plan_press: None,
            is_hidden: false,
            is_closed: false,
        }
    }

    /// Runs until the window is closed, or until `editor_key` is pressed if the game was started from the editor.
    pub fn run(mut self, events: &mut EventPump, editor_key: Option<Scancode>) -> Result<Ending, String> {
        self.update_help();
        let way_back =
            editor_key.map_or(String::new(), |key| format!(", and {} goes back to the editor", key.name()));
        if !self.app.is_in_menu() {
            self.app
                .notices
                .say(format!("{} shows the keys{way_back}", self.app.notices.help.key_for("help")));
        }
        let mut ending = Ending::Closed;
        let mut previous_start = Instant::now();
        while !self.is_closed {
            for event in events.poll_iter() {
                if matches!(event, Event::KeyDown { scancode: key @ Some(_), repeat: false, .. } if key == editor_key)
                {
                    ending = Ending::BackToEditor;
                    self.is_closed = true;
                    break;
                }
                self.app.wake();
                self.handle(event);
            }
            self.serve_requests();
            self.update_capture();
            let start = Instant::now();
            let has_drawn = self.frame(start - previous_start)?;
            previous_start = start;
            // Vsync sets the pace where it works. Where it does not, this sleep keeps the loop from spinning.
            let min_frame_time = if has_drawn {
                Duration::from_millis(900) / self.screen.refresh_rate()
            } else {
                IDLE_INTERVAL
            };
            std::thread::sleep(min_frame_time.saturating_sub(start.elapsed()));
        }
        log::info!("the last frames took, on average: {:.2?}", self.app.overlay.counters.mean());
        self.capture_mouse(false);
        Ok(ending)
    }

    /// Runs one frame, and returns whether there was a new frame to present.
    fn frame(&mut self, elapsed: Duration) -> Result<bool, String> {
        if self.app.is_paused() {
            self.controls.release_all();
        }
        let size = (!self.is_hidden).then(|| self.screen.frame_size());
        let pad_button = self.controls.bindings.pad_button("use").filter(|_| self.is_pad_in_use);
        self.app.set_use_key(pad_button.map(|name| name.trim_start_matches("Pad ")));
        self.controls.report_to(&mut self.app.host.keys);
        let has_drawn =
            self.app.step(elapsed, self.controls.take_frame(elapsed, self.gamepads.sticks()), size);
        if let Some(speaker) = &mut self.speaker {
            speaker.play(&mut self.app.sounds, &mut self.app.loops, &self.app.options);
        }
        if has_drawn {
            self.screen.set_title(self.app.title());
            let started = Instant::now();
            self.screen.presenter.present(&self.app.frame, &mut self.app.renderer.pool)?;
            self.app.overlay.counters.add(FrameTimes { present: started.elapsed(), ..self.app.times });
        }
        Ok(has_drawn)
    }

    fn update_capture(&mut self) {
        let is_captured = self.wants_mouse && self.has_focus && !self.app.is_in_menu();
        if is_captured != self.is_captured {
            self.capture_mouse(is_captured);
        }
    }

    fn capture_mouse(&mut self, is_captured: bool) {
        self.is_captured = is_captured;
        self.mouse.set_relative_mouse_mode(is_captured);
        self.app.overlay.pointer = None;
        self.plan_press = None;
    }

    fn handle(&mut self, event: Event) {
        if let Some(pad_event) = self.gamepads.handle(&event) {
            return self.handle_pad(pad_event);
        }
        if self.app.is_in_menu() && self.handle_mouse_in_menu(&event) {
            return;
        }
        match event {
            Event::Quit { .. } => self.is_closed = true,
            Event::Window { win_event, .. } => self.handle_window(win_event),
            Event::KeyDown { scancode: Some(key), keymod, repeat, .. } => {
                self.press(Button::Key(key), keymod, repeat)
            }
            Event::KeyUp { scancode: Some(key), .. } => self.controls.release(Button::Key(key)),
            Event::MouseWheel { y, .. } => {
                self.overlay_action(OverlayAction::Zoom(ZOOM_STEP.powi(y.clamp(-8, 8))))
            }
            Event::MouseMotion { x, y, xrel, yrel, mousestate, .. } => {
                if !self.wants_mouse {
                    self.move_pointer(self.screen.pixel(x, y), mousestate.right());
                } else if !self.app.is_paused() && self.mouse.relative_mouse_mode() {
                    self.controls.move_mouse(xrel, yrel);
                }
            }
            Event::MouseButtonDown { mouse_btn, x, y, .. } => {
                self.mouse_down(mouse_btn, self.screen.pixel(x, y))
            }
            Event::MouseButtonUp { mouse_btn, .. } => {
                self.controls.release(Button::Mouse(mouse_btn));
                if mouse_btn == MouseButton::Left
                    && self.plan_press.take().is_some_and(|press| !press.is_drag)
                {
                    self.app.run_command(AppCommand::GoToPointer);
                }
            }
            _ => {}
        }
    }

    fn handle_window(&mut self, event: WindowEvent) {
        match event {
            WindowEvent::FocusGained => self.has_focus = true,
            WindowEvent::FocusLost => {
                self.has_focus = false;
                self.controls.release_all();
            }
            WindowEvent::Leave => self.app.overlay.pointer = None,
            WindowEvent::Hidden | WindowEvent::Minimized => self.is_hidden = true,
            WindowEvent::Shown | WindowEvent::Restored | WindowEvent::Maximized | WindowEvent::Exposed => {
                self.is_hidden = false;
            }
            _ => {}
        }
    }

    fn handle_pad(&mut self, event: PadEvent) {
        match event {
            PadEvent::Pressed(name) => self.press(Button::Pad(name), Mod::NOMOD, false),
            PadEvent::Released(name) => self.controls.release(Button::Pad(name)),
            PadEvent::Pushed(name) if self.app.is_in_menu() && self.app.menu.awaited_action.is_none() => {
                self.press(Button::Pad(name), Mod::NOMOD, false);
            }
            PadEvent::Pushed(_) => {}
            PadEvent::Unplugged if self.is_pad_in_use => {
                self.is_pad_in_use = false;
                self.app.run_command(AppCommand::OpenMenu);
            }
            PadEvent::Unplugged => {}
        }
    }

    pub(super) fn press(&mut self, button: Button, modifiers: Mod, is_repeat: bool) {
        self.is_pad_in_use = matches!(button, Button::Pad(_));
        if self.app.is_in_menu() && self.press_in_menu(button, modifiers, is_repeat) {
            return;
        }
        if let Some(effect) = self.controls.press(button, modifiers, is_repeat) {
            self.apply(effect);
        }
    }

    /// Names the keys in the help by the labels that the current keyboard layout gives them.
    pub(super) fn update_help(&mut self) {
        let label_of = |key: Scancode| {
            let label = Keycode::from_scancode(key).map(Keycode::name).filter(|label| !label.is_empty());
            let label = label.unwrap_or(key.name().to_owned());
            if label.chars().count() == 1 { label.to_uppercase() } else { label }
        };
        let is_allowed =
            |effect| if let Effect::App(command) = effect { self.app.allows(command) } else { true };
        self.app.set_help(self.controls.bindings.help(label_of, is_allowed));
    }

    fn mouse_down(&mut self, button: MouseButton, position: Point) {
        if self.wants_mouse {
            return self.press(Button::Mouse(button), self.keyboard.mod_state(), false);
        }
        self.move_pointer(position, button == MouseButton::Right);
        if button == MouseButton::Left && self.app.overlay.is_pointing_at_plan() {
            self.plan_press = Some(PlanPress { last_position: position, is_drag: false });
        } else if button == MouseButton::Left {
            self.wants_mouse = true;
        }
    }

    fn move_pointer(&mut self, position: Point, picks_column: bool) {
        self.app.overlay.pointer = Some(position);
        if picks_column {
            self.overlay_action(OverlayAction::PickColumn);
        }
        if let Some(PlanPress { last_position, is_drag }) = self.plan_press
            && (is_drag || (position - last_position).norm() > DRAG_THRESHOLD)
        {
            self.plan_press = Some(PlanPress { last_position: position, is_drag: true });
            self.overlay_action(OverlayAction::Pan(position - last_position));
        }
    }

    fn overlay_action(&mut self, action: OverlayAction) {
        self.app.run_command(AppCommand::Overlay(action));
    }

    fn apply(&mut self, effect: Effect) {
        match effect {
            Effect::Player => {}
            Effect::App(command) => {
                if command == AppCommand::NextHelpPage {
                    // The user may have switched to another keyboard layout since the last time.
                    self.update_help();
                }
                self.app.run_command(command);
            }
            Effect::Quit => self.is_closed = true,
            Effect::FreeMouse if self.app.notices.help_page.is_some() => {
                self.app.run_command(AppCommand::HideHelp)
            }
            // A player wants the menu, and an author who is looking at a map wants the pointer first.
            Effect::FreeMouse if !self.wants_mouse || (self.app.is_game() && !self.app.overlay.is_on()) => {
                self.app.run_command(AppCommand::OpenMenu);
            }
            Effect::FreeMouse => {
                self.wants_mouse = false;
                self.capture_mouse(false);
                self.screen.centre_pointer(&self.mouse);
            }
            Effect::Fullscreen => {
                if let Err(error) = self.screen.toggle_fullscreen() {
                    self.app.notices.say(error);
                }
                self.app.options.fullscreen = self.screen.is_fullscreen();
            }
        }
    }
}
