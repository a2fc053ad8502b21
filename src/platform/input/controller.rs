//! Routes each input event to the player, the debug overlay or the menus, and steps the app with the result.

use std::rc::Rc;
use std::time::Duration;

use super::actions::{Effect, ZOOM_STEP};
use super::bindings::{Binding, Button};
use super::controls::Controls;
use super::gamepad::{Axes, Axis, AxisEvent};
use super::keys::{Key, Modifiers, MouseButton};
use super::preferences::Preferences;
use crate::devtools::OverlayAction;
use crate::geometry::{Point, Vector};
use crate::platform::app::{App, AppCommand};
use crate::platform::storage::Storage;

/// A mouse press that moves further than this many pixels is a drag, and not a click.
const DRAG_THRESHOLD: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub enum InputEvent {
    Press {
        button: Button,
        modifiers: Modifiers,
        is_repeat: bool,
    },
    Release(Button),
    /// The free mouse pointer has moved to a pixel of the frame.
    Point(Point),
    PointerLeft,
    /// The captured mouse has moved by some counts, to the right and downwards.
    Look(Vector),
    /// The wheel has turned by some notches, away from the user.
    Wheel(i32),
    Axis(Axis, f64),
    PadUnplugged,
    FocusLost,
}

pub struct Controller {
    pub(super) controls: Controls,
    /// Where the settings file is.
    pub(super) storage: Rc<dyn Storage>,
    /// Returns the label that a key has on the user's keyboard, if the front end knows it.
    pub label_of: fn(Key) -> Option<String>,
    /// Whether the mouse turns the player, for as long as no menu is open.
    pub wants_mouse: bool,
    /// Whether a click on the 3D view captures a mouse that is free.
    pub captures_on_click: bool,
    pub has_quit: bool,
    axes: Axes,
    /// The latest button that was pressed, so that the HUD can name the buttons of the same device.
    latest_button: Option<Button>,
    pub(super) pointer: Point,
    is_picking_column: bool,
    plan_press: Option<PlanPress>,
}

/// A press of the left mouse button that began on the debug overlay's top-down map. It ends as a click or a drag.
#[derive(Clone, Copy)]
struct PlanPress {
    last_position: Point,
    is_drag: bool,
}

impl Controller {
    /// `own_keys` are those that a program has given to its own actions.
    pub fn new(preferences: &Preferences, storage: Rc<dyn Storage>, own_keys: &[Binding]) -> Self {
        Self {
            controls: Controls::new(preferences, own_keys),
            storage,
            label_of: |_| None,
            wants_mouse: true,
            captures_on_click: true,
            has_quit: false,
            axes: Axes::default(),
            latest_button: None,
            pointer: Point::origin(),
            is_picking_column: false,
            plan_press: None,
        }
    }

    /// Returns whether the front end should hide the pointer and report the mouse's motion.
    pub fn captures_mouse(&self, app: &App) -> bool {
        self.wants_mouse && !app.is_in_menu()
    }

    /// Runs one frame, as [`App::step`] does, with the input that has been gathered since the last one.
    pub fn step(&mut self, app: &mut App, elapsed: Duration, size: Option<[u32; 2]>) -> bool {
        self.serve_requests(app);
        if app.is_paused() {
            self.controls.release_all();
        }
        if self.captures_mouse(app) {
            app.overlay.pointer = None;
            self.plan_press = None;
        }
        app.set_use_key(match self.latest_button {
            Some(Button::Pad(_)) => {
                self.controls.bindings.pad_button("use").map(|name| name.trim_start_matches("Pad "))
            }
            Some(Button::Touch(_)) => Some("Use"),
            _ => None,
        });
        self.controls.report_to(&mut app.host.keys);
        app.step(elapsed, self.controls.take_frame(elapsed, self.axes.sticks()), size)
    }

    pub fn handle(&mut self, app: &mut App, event: InputEvent) {
        app.wake();
        if let InputEvent::Point(position) = event {
            self.pointer = position;
        }
        if app.is_in_menu() && self.handle_mouse_in_menu(app, event) {
            return;
        }
        match event {
            InputEvent::Press { button: Button::Mouse(button), .. } if !self.wants_mouse => {
                self.press_free_mouse(app, button);
            }
            InputEvent::Press { button, modifiers, is_repeat } => {
                self.press(app, button, modifiers, is_repeat)
            }
            InputEvent::Release(button) => self.release(app, button),
            InputEvent::Point(_) if !self.wants_mouse => self.follow_pointer(app),
            InputEvent::PointerLeft => app.overlay.pointer = None,
            InputEvent::Look(counts) if !app.is_paused() && self.plan_press.is_none() => {
                self.controls.move_mouse(counts);
            }
            InputEvent::Wheel(notches) => {
                let zoom = OverlayAction::Zoom(ZOOM_STEP.powi(notches.clamp(-8, 8)));
                app.run_command(AppCommand::Overlay(zoom));
            }
            InputEvent::Axis(axis, position) => self.move_axis(app, axis, position),
            InputEvent::PadUnplugged => {
                self.axes = Axes::default();
                if self.latest_button.take_if(|button| matches!(button, Button::Pad(_))).is_some() {
                    app.run_command(AppCommand::OpenMenu);
                }
            }
            InputEvent::FocusLost => {
                self.controls.release_all();
                self.is_picking_column = false;
            }
            InputEvent::Point(_) | InputEvent::Look(_) => {}
        }
    }

    /// Names the keys in the help by the labels that the current keyboard layout gives them.
    pub fn update_help(&self, app: &mut App) {
        let label_of = |key: Key| (self.label_of)(key).or_else(|| key.name().map(str::to_owned));
        let is_allowed = |effect| match effect {
            Effect::App(command) => app.allows(command),
            Effect::Quit => !app.is_embedded,
            _ => true,
        };
        app.set_help(self.controls.bindings.help(label_of, is_allowed));
    }

    /// Frees the mouse, or opens the menu. A player wants the menu, and an author who is looking at a map wants the
    /// pointer first.
    pub fn free_mouse(&mut self, app: &mut App) {
        if !self.wants_mouse || (self.captures_on_click && app.is_game() && !app.overlay.is_on()) {
            app.run_command(AppCommand::OpenMenu);
        } else {
            self.wants_mouse = false;
        }
    }

    pub(super) fn press(&mut self, app: &mut App, button: Button, modifiers: Modifiers, is_repeat: bool) {
        self.latest_button = Some(button);
        if app.is_in_menu() && self.press_in_menu(app, button, modifiers, is_repeat) {
            return;
        }
        match self.controls.press(button, modifiers, is_repeat) {
            None | Some(Effect::Player) => {}
            Some(Effect::App(command)) => {
                if command == AppCommand::NextHelpPage {
                    // The user may have switched to another keyboard layout since the last time.
                    self.update_help(app);
                }
                app.run_command(command);
            }
            Some(Effect::Quit) => self.has_quit = true,
            Some(Effect::FreeMouse) if app.notices.help_page.is_some() => {
                app.run_command(AppCommand::HideHelp)
            }
            Some(Effect::FreeMouse) => self.free_mouse(app),
            Some(Effect::Fullscreen) => app.options.fullscreen ^= true,
        }
    }

    fn release(&mut self, app: &mut App, button: Button) {
        self.controls.release(button);
        self.is_picking_column &= button != Button::Mouse(MouseButton::Right);
        if button == Button::Mouse(MouseButton::Left)
            && self.plan_press.take().is_some_and(|press| !press.is_drag)
        {
            app.run_command(AppCommand::GoToPointer);
        }
    }

    fn move_axis(&mut self, app: &mut App, axis: Axis, position: f64) {
        let is_choosing = app.is_in_menu() && app.menu.awaited_action.is_none();
        match self.axes.move_to(axis, position) {
            Some(AxisEvent::Pushed(_)) if !is_choosing => {}
            Some(AxisEvent::Pressed(name) | AxisEvent::Pushed(name)) => {
                self.press(app, Button::Pad(name), Modifiers::default(), false);
            }
            Some(AxisEvent::Released(name)) => self.controls.release(Button::Pad(name)),
            None => {}
        }
    }

    fn press_free_mouse(&mut self, app: &mut App, button: MouseButton) {
        self.is_picking_column |= button == MouseButton::Right;
        self.follow_pointer(app);
        if button == MouseButton::Left && app.overlay.is_pointing_at_plan() {
            self.plan_press = Some(PlanPress { last_position: self.pointer, is_drag: false });
        } else if button == MouseButton::Left {
            self.wants_mouse = self.captures_on_click;
        }
    }

    fn follow_pointer(&mut self, app: &mut App) {
        let position = self.pointer;
        app.overlay.pointer = Some(position);
        if self.is_picking_column {
            app.run_command(AppCommand::Overlay(OverlayAction::PickColumn));
        }
        if let Some(PlanPress { last_position, is_drag }) = self.plan_press
            && (is_drag || (position - last_position).norm() > DRAG_THRESHOLD)
        {
            self.plan_press = Some(PlanPress { last_position: position, is_drag: true });
            app.run_command(AppCommand::Overlay(OverlayAction::Pan(position - last_position)));
        }
    }
}
