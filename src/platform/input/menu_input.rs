//! The part of the controller that serves the menus: their input, and the options that they change.

use super::actions::Effect;
use super::bindings::Button;
use super::controller::{Controller, InputEvent};
use super::keys::{Modifiers, MouseButton};
use super::preferences::Preferences;
use crate::platform::app::{App, AppCommand, Request};
use crate::platform::menu::MenuInput;
use crate::platform::menu::screens::Screen;
use crate::platform::options::{Options, SETTINGS, Setting};

/// Returns what a button does in a menu whatever it is bound to, so that no choice of keys can lock the player out.
fn fixed_input(button: Button) -> Option<MenuInput> {
    Some(match button.name()? {
        "Up" | "Pad Up" => MenuInput::Up,
        "Down" | "Pad Down" => MenuInput::Down,
        "Left" | "Pad Left" => MenuInput::Left,
        "Right" | "Pad Right" => MenuInput::Right,
        "Return" | "Keypad Enter" | "Space" | "Pad A" => MenuInput::Confirm,
        "Escape" | "Backspace" | "Pad B" => MenuInput::Back,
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

impl Controller {
    /// Passes a mouse event to the open menu, and returns whether the event was one.
    pub(super) fn handle_mouse_in_menu(&mut self, app: &mut App, event: InputEvent) -> bool {
        let input = match event {
            InputEvent::Press { button: button @ Button::Mouse(_), .. }
                if app.menu.awaited_action.is_some() =>
            {
                self.press(app, button, Modifiers::default(), false);
                None
            }
            InputEvent::Press { button: Button::Mouse(MouseButton::Left), .. } => {
                Some(MenuInput::Click(self.pointer))
            }
            InputEvent::Press { button: Button::Mouse(_), .. } => Some(MenuInput::Back),
            InputEvent::Point(position) => Some(MenuInput::Point(position)),
            InputEvent::Wheel(notches) => {
                (notches != 0).then_some(if notches > 0 { MenuInput::Up } else { MenuInput::Down })
            }
            _ => return false,
        };
        if let Some(input) = input.filter(|_| app.menu.awaited_action.is_none()) {
            app.menu_input(input);
        }
        true
    }

    /// Passes a key or a button to the open menu. Returns false if it keeps its usual meaning, as a screenshot does.
    pub(super) fn press_in_menu(
        &mut self,
        app: &mut App,
        button: Button,
        modifiers: Modifiers,
        is_repeat: bool,
    ) -> bool {
        if let Some(action) = app.menu.awaited_action {
            if !is_repeat {
                self.rebind(app, action, button);
            }
            return true;
        }
        let binding = self.controls.bindings.resolve(button, modifiers);
        let effect = binding.map(|binding| binding.effect);
        let is_free = fixed_input(button).is_none() || modifiers.alt.contains(&true);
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
            (effect, app.menu.screen())
            && app.allows(command)
        {
            app.menu.close();
            self.wants_mouse = false;
            return false;
        }
        let input = fixed_input(button).or_else(|| input_of_action(binding?.action));
        if let Some(input) =
            input.filter(|input| !is_repeat || !matches!(input, MenuInput::Confirm | MenuInput::Back))
        {
            app.menu_input(input);
        }
        true
    }

    fn rebind(&mut self, app: &mut App, action: &'static str, button: Button) {
        app.menu.awaited_action = None;
        app.menu.message = None;
        let cancels = matches!(button.name(), Some("Escape" | "Pad Start"));
        if let Some(name) = button.name().filter(|_| !cancels) {
            let taken = self
                .controls
                .bindings
                .resolve(button, Modifiers::default())
                .filter(|old| old.action != action);
            app.menu.message =
                taken.map(|old| format!("{name} no longer means “{}”.", old.action.replace('_', " ")));
            self.change_keys(app, |settings| Preferences::rebind(settings, action, name));
        }
    }

    fn change_keys(&mut self, app: &mut App, edit: impl FnOnce(&mut serde_json::Value)) {
        match Preferences::change(&*self.storage, edit) {
            Ok(preferences) => self.controls.set_bindings(&preferences),
            Err(error) => app.menu.message = Some(format!("The keys cannot be changed: {error}.")),
        }
        self.update_help(app);
    }

    pub(super) fn serve_requests(&mut self, app: &mut App) {
        while let Some(request) = app.requests.pop() {
            match request {
                Request::Quit => self.has_quit = true,
                Request::ResetKeys => self.change_keys(app, Preferences::reset_keys),
                Request::Apply(setting) => {
                    if let Err(error) = self.store_setting(app.options, setting) {
                        app.menu.message = Some(format!("This will not be remembered: {error}."));
                    }
                }
            }
        }
    }

    fn store_setting(&mut self, options: Options, setting: Setting) -> Result<(), String> {
        self.controls.options = options;
        let key = SETTINGS.iter().find(|entry| entry.0 == setting).map_or("", |entry| entry.2);
        Preferences::change(&*self.storage, |settings| settings[key] = options.value(setting)).map(drop)
    }
}
