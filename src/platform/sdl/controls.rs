//! Turns held keys and mouse motion into the player's input for each frame.

use std::collections::HashSet;
use std::time::Duration;

use sdl2::keyboard::Scancode;

use super::Preferences;
use super::preferences::Button;
use crate::Input;

const DEGREES_PER_MOUSE_COUNT: f64 = 0.12;
const KEY_DEGREES_PER_SECOND: f64 = 130.0;

/// The state of the player's controls. Keys are identified by position, so movement is the same on every layout.
#[derive(Default)]
pub struct Controls {
    bindings: Vec<(Button, String)>,
    /// The degrees of turn and of pitch for each unit that the mouse moves right and down.
    mouse: [f64; 2],
    held: HashSet<Button>,
    /// The buttons that were pressed since the last frame, even if they have been released again.
    tapped: HashSet<Button>,
    turn: f64,
    pitch: f64,
}

impl Controls {
    pub fn new(preferences: &Preferences) -> Self {
        let speed = DEGREES_PER_MOUSE_COUNT * preferences.mouse_speed.unwrap_or(1.0);
        let mouse = [-speed, if preferences.invert_mouse == Some(true) { speed } else { -speed }];
        Self { bindings: preferences.bindings(), mouse, ..Self::default() }
    }

    /// Returns whether a button is bound to a player action. Such a button does not also run a command such as pause.
    pub fn is_bound(&self, key: Button) -> bool {
        self.bindings.iter().any(|binding| binding.0 == key)
    }

    pub fn press(&mut self, key: Button) {
        self.held.insert(key);
        self.tapped.insert(key);
    }

    pub fn release(&mut self, key: Button) {
        self.held.remove(&key);
    }

    pub fn release_all(&mut self) {
        self.held.clear();
        self.tapped.clear();
    }

    pub fn move_mouse(&mut self, right: i32, down: i32) {
        self.turn += f64::from(right) * self.mouse[0];
        self.pitch += f64::from(down) * self.mouse[1];
    }

    fn buttons(&self, action: &str) -> impl Iterator<Item = &Button> {
        self.bindings.iter().filter(move |binding| binding.1 == action).map(|binding| &binding.0)
    }

    fn is_down(&self, action: &str) -> bool {
        self.buttons(action).any(|key| self.held.contains(key) || self.tapped.contains(key))
    }

    fn axis(&self, positive: &str, negative: &str) -> f64 {
        f64::from(i8::from(self.is_down(positive)) - i8::from(self.is_down(negative)))
    }

    /// Returns the player's input for a frame that took `elapsed`, and resets the accumulated presses and mouse motion.
    pub fn take_frame(&mut self, elapsed: Duration) -> Input {
        // Like the mouse, the turning keys apply once per frame and not per tick, so turning is smooth
        // at any frame rate.
        let key_degrees = KEY_DEGREES_PER_SECOND * elapsed.as_secs_f64().min(0.1);
        let turn = std::mem::take(&mut self.turn) + key_degrees * self.axis("turn_left", "turn_right");
        let pitch = std::mem::take(&mut self.pitch) + key_degrees / 2.0 * self.axis("look_up", "look_down");
        let input = Input {
            forward: self.axis("forward", "back"),
            strafe: self.axis("right", "left"),
            turn,
            pitch,
            run: self.is_down("run"),
            jump: self.is_down("jump"),
            crouch: self.is_down("crouch"),
            r#use: self.is_down("use"),
            fire: self.is_down("fire"),
            weapon: (1..=9).find(|&number| {
                Scancode::from_i32(Scancode::Num1 as i32 + number as i32 - 1)
                    .is_some_and(|key| self.tapped.contains(&Button::Key(key)))
            }),
            next_weapon: self.buttons("next_weapon").any(|key| self.tapped.contains(key)),
            ..Input::default()
        };
        self.tapped.clear();
        input
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_press_between_two_frames_counts_once() {
        let mut controls = Controls::new(&Preferences::defaults());
        controls.press(Button::Key(Scancode::Space));
        controls.release(Button::Key(Scancode::Space));
        assert_eq!(
            [controls.take_frame(Duration::ZERO).jump, controls.take_frame(Duration::ZERO).jump],
            [true, false]
        );
    }
}
