//! The window's loop: it translates SDL's events, steps the app, and presents the frame.

use std::time::{Duration, Instant};

use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::{KeyboardUtil, Keycode, Mod, Scancode};
use sdl2::mouse::{self, MouseUtil};
use sdl2::{EventPump, Sdl};

use super::gamepads::Gamepads;
use super::screen::Screen;
use super::speaker::Speaker;
use crate::devtools::FrameTimes;
use crate::geometry::{Point, Vector};
use crate::platform::app::App;
use crate::platform::input::{
    Binding, Button, Controller, InputEvent, Key, Modifiers, MouseButton, Preferences,
};
use crate::platform::user_folder::UserFolder;

/// How long the loop sleeps when there is nothing to draw.
const IDLE_INTERVAL: Duration = Duration::from_millis(50);

pub struct EventLoop<'a, 'b> {
    app: &'a mut App<'b>,
    controller: Controller,
    screen: &'a mut Screen,
    keyboard: KeyboardUtil,
    mouse: MouseUtil,
    speaker: Option<Speaker>,
    gamepads: Gamepads,
    has_focus: bool,
    is_captured: bool,
    is_hidden: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExitReason {
    Closed,
    BackToEditor,
}

impl<'a, 'b> EventLoop<'a, 'b> {
    pub fn new(
        app: &'a mut App<'b>,
        screen: &'a mut Screen,
        sdl: &Sdl,
        preferences: &Preferences,
        own_keys: &[Binding],
    ) -> Self {
        app.options.fullscreen = screen.is_fullscreen();
        let mut controller = Controller::new(preferences, UserFolder::for_settings(), own_keys);
        controller.label_of = label_of;
        Self {
            app,
            controller,
            screen,
            keyboard: sdl.keyboard(),
            mouse: sdl.mouse(),
            speaker: Speaker::open(sdl),
            gamepads: Gamepads::new(sdl),
            has_focus: true,
            is_captured: false,
            is_hidden: false,
        }
    }

    /// Runs until the window is closed, or until `editor_key` is pressed if the game was started from the editor.
    pub fn run(mut self, events: &mut EventPump, editor_key: Option<Scancode>) -> Result<ExitReason, String> {
        self.controller.update_help(self.app);
        let way_back =
            editor_key.map_or(String::new(), |key| format!(", and {} goes back to the editor", key.name()));
        if !self.app.is_in_menu() {
            self.app
                .notices
                .say(format!("{} shows the keys{way_back}", self.app.notices.help.key_for("help")));
        }
        let mut reason = ExitReason::Closed;
        let mut previous_start = Instant::now();
        while !self.controller.has_quit {
            let was_fullscreen = self.app.options.fullscreen;
            for event in events.poll_iter() {
                if matches!(event, Event::KeyDown { scancode: key @ Some(_), repeat: false, .. } if key == editor_key)
                {
                    reason = ExitReason::BackToEditor;
                    self.controller.has_quit = true;
                    break;
                }
                self.app.wake();
                self.handle(event);
                self.update_capture();
            }
            if self.app.options.fullscreen != was_fullscreen {
                self.update_fullscreen();
            }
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
        self.mouse.set_relative_mouse_mode(false);
        Ok(reason)
    }

    /// Runs one frame, and returns whether there was a new frame to present.
    fn frame(&mut self, elapsed: Duration) -> Result<bool, String> {
        let size = (!self.is_hidden).then(|| self.frame_size());
        let has_drawn = self.controller.step(self.app, elapsed, size);
        if let Some(speaker) = &mut self.speaker {
            speaker.play(self.app);
        }
        if has_drawn {
            self.screen.set_title(self.app.title());
            let started = Instant::now();
            self.screen.presenter.present(&self.app.frame, &mut self.app.renderer.pool)?;
            self.app.overlay.counters.add(FrameTimes { present: started.elapsed(), ..self.app.times });
        }
        Ok(has_drawn)
    }

    fn frame_size(&self) -> [u32; 2] {
        self.app.options.frame_size(self.screen.presenter.size())
    }

    fn update_capture(&mut self) {
        let is_captured = self.has_focus && self.controller.captures_mouse(self.app);
        if is_captured != self.is_captured {
            self.is_captured = is_captured;
            self.mouse.set_relative_mouse_mode(is_captured);
            if !self.controller.wants_mouse {
                self.screen.centre_pointer(&self.mouse);
            }
        }
    }

    fn update_fullscreen(&mut self) {
        if let Err(error) = self.screen.set_fullscreen(self.app.options.fullscreen) {
            self.app.notices.say(error);
        }
        self.app.set_fullscreen(self.screen.is_fullscreen());
    }

    fn handle(&mut self, event: Event) {
        let press =
            |button, held, is_repeat| InputEvent::Press { button, modifiers: modifiers_of(held), is_repeat };
        if let Event::MouseButtonDown { x, y, .. } = event {
            self.controller.handle(self.app, InputEvent::Point(self.pixel(x, y)));
        }
        let input = match event {
            Event::Quit { .. } => {
                self.controller.has_quit = true;
                return;
            }
            Event::Window { win_event, .. } => self.handle_window(win_event),
            Event::KeyDown { scancode: Some(key), keymod, repeat, .. } => {
                Some(press(Button::Key(Key(key as u16)), keymod, repeat))
            }
            Event::KeyUp { scancode: Some(key), .. } => {
                Some(InputEvent::Release(Button::Key(Key(key as u16))))
            }
            Event::MouseWheel { y, .. } => Some(InputEvent::Wheel(y)),
            Event::MouseMotion { xrel, yrel, .. } if self.mouse.relative_mouse_mode() => {
                Some(InputEvent::Look(Vector::new(xrel.into(), yrel.into())))
            }
            Event::MouseMotion { x, y, .. } => Some(InputEvent::Point(self.pixel(x, y))),
            Event::MouseButtonDown { mouse_btn, .. } => {
                Some(press(button_of(mouse_btn), self.keyboard.mod_state(), false))
            }
            Event::MouseButtonUp { mouse_btn, .. } => Some(InputEvent::Release(button_of(mouse_btn))),
            _ => self.gamepads.translate(&event),
        };
        if let Some(input) = input {
            self.controller.handle(self.app, input);
        }
    }

    fn handle_window(&mut self, event: WindowEvent) -> Option<InputEvent> {
        match event {
            WindowEvent::FocusGained => self.has_focus = true,
            WindowEvent::FocusLost => {
                self.has_focus = false;
                return Some(InputEvent::FocusLost);
            }
            WindowEvent::Leave => return Some(InputEvent::PointerLeft),
            WindowEvent::Hidden | WindowEvent::Minimized => self.is_hidden = true,
            WindowEvent::Shown | WindowEvent::Restored | WindowEvent::Maximized | WindowEvent::Exposed => {
                self.is_hidden = false;
            }
            _ => {}
        }
        None
    }

    /// Converts the mouse's window coordinates to pixels of the frame.
    fn pixel(&self, x: i32, y: i32) -> Point {
        Point::new(x.into(), y.into()) * f64::from(self.frame_size()[0]) / f64::from(self.screen.width())
    }
}

fn label_of(key: Key) -> Option<String> {
    let label = Keycode::from_scancode(Scancode::from_i32(key.0.into())?)?.name();
    match label.chars().count() {
        0 => None,
        1 => Some(label.to_uppercase()),
        _ => Some(label),
    }
}

fn modifiers_of(held: Mod) -> Modifiers {
    Modifiers {
        ctrl: [Mod::LCTRLMOD, Mod::RCTRLMOD].map(|key| held.contains(key)),
        alt: [Mod::LALTMOD, Mod::RALTMOD].map(|key| held.contains(key)),
    }
}

fn button_of(button: mouse::MouseButton) -> Button {
    Button::Mouse(match button {
        mouse::MouseButton::Left => MouseButton::Left,
        mouse::MouseButton::Middle => MouseButton::Middle,
        mouse::MouseButton::Right => MouseButton::Right,
        _ => MouseButton::Other,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_that_sdl_gives_a_key_means_that_key() {
        let names: Vec<_> = (0..512).filter_map(Scancode::from_i32).map(Scancode::name).collect();
        assert!(names.len() > 200);
        for name in names.into_iter().filter(|name| !name.is_empty()) {
            assert_eq!(Key::named(name), Scancode::from_name(name).map(|key| Key(key as u16)), "{name}");
        }
    }
}
