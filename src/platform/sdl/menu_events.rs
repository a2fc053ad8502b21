//! The part of the window's loop that serves the menus: their input, and the options that they change.

use sdl2::event::Event;
use sdl2::keyboard::{Mod, Scancode};
use sdl2::mouse::MouseButton;

use super::Preferences;
use super::actions::Effect;
use super::bindings::Button;
use super::event_loop::EventLoop;
use crate::platform::app::{AppCommand, Request};
use crate::platform::menu::MenuInput;
use crate::platform::menu::screens::Screen;
use crate::platform::options::{SETTINGS, Setting};

/// Returns what a button does in a menu whatever it is bound to, so that no choice of keys can lock the player out.
fn fixed_input(button: Button) -> Option<MenuInput> {
    Some(match button {
        Button::Key(Scancode::Up) | Button::Pad("Pad Up") => MenuInput::Up,
        Button::Key(Scancode::Down) | Button::Pad("Pad Down") => MenuInput::Down,
        Button::Key(Scancode::Left) | Button::Pad("Pad Left") => MenuInput::Left,
        Button::Key(Scancode::Right) | Button::Pad("Pad Right") => MenuInput::Right,
        Button::Key(Scancode::Return | Scancode::KpEnter | Scancode::Space) | Button::Pad("Pad A") => {
            MenuInput::Confirm
        }
        Button::Key(Scancode::Escape | Scancode::Backspace) | Button::Pad("Pad B") => MenuInput::Back,
        _ => return None,
    })
}

fn input_of_action(action: &str) -> Option<MenuInput> {
    Some(match action {
        "forward" => MenuInput::Up,
        "back" => MenuInput::Down,
        "left" => MenuInput::Left,
        "right" => MenuInput::Right,
        "use" => MenuInput::Confirm,
        "menu" => MenuInput::Back,
        _ => return None,
    })
}

impl EventLoop<'_, '_> {
    /// Passes a mouse event to the open menu, and returns whether the event was one.
    pub(super) fn handle_mouse_in_menu(&mut self, event: &Event) -> bool {
        let input = match *event {
            Event::MouseButtonDown { mouse_btn, .. } if self.app.menu.awaited_action.is_some() => {
                self.press(Button::Mouse(mouse_btn), Mod::NOMOD, false);
                None
            }
            Event::MouseButtonDown { mouse_btn: MouseButton::Left, x, y, .. } => {
                Some(MenuInput::Click(self.screen.pixel(x, y)))
            }
            Event::MouseButtonDown { .. } => Some(MenuInput::Back),
            Event::MouseMotion { x, y, .. } => Some(MenuInput::Point(self.screen.pixel(x, y))),
            Event::MouseWheel { y, .. } => {
                (y != 0).then_some(if y > 0 { MenuInput::Up } else { MenuInput::Down })
            }
            _ => return false,
        };
        if let Some(input) = input.filter(|_| self.app.menu.awaited_action.is_none()) {
            self.app.menu_input(input);
        }
        true
    }

    /// Passes a key or a button to the open menu. Returns false if it keeps its usual meaning, as a screenshot does.
    pub(super) fn press_in_menu(&mut self, button: Button, modifiers: Mod, is_repeat: bool) -> bool {
        if let Some(action) = self.app.menu.awaited_action {
            if !is_repeat {
                self.rebind(action, button);
            }
            return true;
        }
        let binding = self.controls.bindings.resolve(button, modifiers);
        let effect = binding.map(|binding| binding.effect);
        let is_free = fixed_input(button).is_none() || modifiers.intersects(Mod::LALTMOD | Mod::RALTMOD);
        if is_free
            && matches!(
                effect,
                Some(
                    Effect::Fullscreen
                        | Effect::Quit
                        | Effect::App(AppCommand::Screenshot | AppCommand::QuickLoad)
                )
            )
        {
            return false;
        }
        // A key of the overlay leaves the pause menu with the mouse still free, ready to point at things.
        if let (Some(Effect::App(command @ AppCommand::Overlay(_))), Some(Screen::Pause)) =
            (effect, self.app.menu.screen())
            && self.app.allows(command)
        {
            self.app.menu.close();
            self.wants_mouse = false;
            return false;
        }
        let input = fixed_input(button).or_else(|| input_of_action(binding?.action));
        if let Some(input) =
            input.filter(|input| !is_repeat || !matches!(input, MenuInput::Confirm | MenuInput::Back))
        {
            self.app.menu_input(input);
        }
        true
    }

    fn rebind(&mut self, action: &'static str, button: Button) {
        self.app.menu.awaited_action = None;
        self.app.menu.message = None;
        let cancels = matches!(button, Button::Key(Scancode::Escape) | Button::Pad("Pad Start"));
        if let Some(name) = button.name().filter(|_| !cancels) {
            let taken = self.controls.bindings.resolve(button, Mod::NOMOD).filter(|old| old.action != action);
            self.app.menu.message =
                taken.map(|old| format!("{name} no longer means “{}”.", old.action.replace('_', " ")));
            self.change_keys(|settings| Preferences::rebind(settings, action, name));
        }
    }

    fn change_keys(&mut self, edit: impl FnOnce(&mut serde_json::Value)) {
        match Preferences::change(edit) {
            Ok(preferences) => self.controls.set_bindings(&preferences),
            Err(error) => self.app.menu.message = Some(format!("The keys cannot be changed: {error}.")),
        }
        self.update_help();
    }

    pub(super) fn serve_requests(&mut self) {
        while let Some(request) = self.app.requests.pop() {
            match request {
                Request::Quit => self.is_closed = true,
                Request::ResetKeys => self.change_keys(Preferences::reset_keys),
                Request::Apply(setting) => {
                    if let Err(error) = self.apply_setting(setting) {
                        self.app.menu.message = Some(format!("This will not be remembered: {error}."));
                    }
                }
            }
        }
    }

    fn apply_setting(&mut self, setting: Setting) -> Result<(), String> {
        let options = self.app.options;
        self.controls.options = options;
        self.screen.render_size = options.render_size;
        if options.fullscreen != self.screen.is_fullscreen() {
            self.screen.toggle_fullscreen()?;
        }
        let key = SETTINGS.iter().find(|entry| entry.0 == setting).map_or("", |entry| entry.2);
        Preferences::change(|settings| settings[key] = options.value(setting)).map(drop)
    }
}
