//! Turns held buttons, sticks and mouse motion into the player's input for each frame.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::keys::Modifiers;

use super::actions::{Effect, WEAPONS};
use super::bindings::{Binding, Bindings, Button};
use super::preferences::Preferences;
use crate::Input;
use crate::geometry::Vector;
use crate::platform::game::Keys;
use crate::platform::options::Options;

const DEGREES_PER_MOUSE_COUNT: f64 = 0.12;
const STICK_DEGREES_PER_SECOND: f64 = 200.0;
const KEY_DEGREES_PER_SECOND: f64 = 130.0;

/// The state of the player's controls.
#[derive(Default)]
pub struct Controls {
    pub bindings: Bindings,
    /// The keys that a program has given to its own actions.
    own_keys: Vec<Binding>,
    pub options: Options,
    /// The buttons that are down, each with the player's action that it stood for when it was pressed.
    held: HashMap<Button, &'static str>,
    /// The actions whose buttons were pressed since the last frame, even if they have been released again.
    tapped: HashSet<&'static str>,
    turn: f64,
    pitch: f64,
}

impl Controls {
    pub fn new(preferences: &Preferences, own_keys: &[Binding]) -> Self {
        let mut controls =
            Self { own_keys: own_keys.to_vec(), options: preferences.options(), ..Self::default() };
        controls.set_bindings(preferences);
        controls
    }

    pub fn set_bindings(&mut self, preferences: &Preferences) {
        self.bindings = preferences.bindings().0;
        self.own_keys.iter().for_each(|&binding| self.bindings.replace(binding));
    }

    /// Tells a program's game which actions are held, and adds those that have been pressed in this frame.
    pub fn report_to(&self, keys: &mut Keys) {
        keys.held.clear();
        keys.held.extend(self.held.values());
        keys.pressed.extend(&self.tapped);
    }

    /// Notes that a button went down while some modifiers were held, and returns its effect, if it has one.
    pub fn press(&mut self, button: Button, modifiers: Modifiers, is_repeat: bool) -> Option<Effect> {
        let binding = self.bindings.resolve(button, modifiers)?;
        // A key that is held for the player keeps that meaning, even if a modifier goes down before it repeats.
        if is_repeat && (!binding.effect.repeats() || self.held.contains_key(&button)) {
            return None;
        }
        if binding.effect == Effect::Player {
            self.held.insert(button, binding.action);
            self.tapped.insert(binding.action);
        }
        Some(binding.effect)
    }

    pub fn release(&mut self, key: Button) {
        self.held.remove(&key);
    }

    pub fn release_all(&mut self) {
        self.held.clear();
        self.tapped.clear();
    }

    /// Turns the view by some of the mouse's counts, to the right and downwards.
    pub fn move_mouse(&mut self, counts: Vector) {
        self.look(Vector::new(counts.x, -counts.y) * DEGREES_PER_MOUSE_COUNT * self.options.mouse_speed);
    }

    /// Turns the view by some degrees to the right and up.
    fn look(&mut self, degrees: Vector) {
        self.turn -= degrees.x;
        self.pitch += if self.options.invert_mouse { -degrees.y } else { degrees.y };
    }

    fn is_down(&self, action: &str) -> bool {
        self.tapped.contains(action) || self.held.values().any(|&held| held == action)
    }

    fn axis(&self, positive: &str, negative: &str) -> f64 {
        f64::from(i8::from(self.is_down(positive)) - i8::from(self.is_down(negative)))
    }

    /// Returns the player's input for a frame that took `elapsed`, and resets the accumulated presses and mouse motion.
    pub fn take_frame(&mut self, elapsed: Duration, [walking, looking]: [Vector; 2]) -> Input {
        // The speed grows with the square of the push, which leaves room for fine aiming.
        let stick_degrees =
            STICK_DEGREES_PER_SECOND * self.options.stick_speed * elapsed.as_secs_f64().min(0.1);
        self.look(Vector::new(looking.x, looking.y / 2.0) * looking.norm() * stick_degrees);
        // Like the mouse, the turning keys apply once per frame and not per tick, so turning is smooth
        // at any frame rate.
        let key_degrees = KEY_DEGREES_PER_SECOND * elapsed.as_secs_f64().min(0.1);
        let turn = std::mem::take(&mut self.turn) + key_degrees * self.axis("turn_left", "turn_right");
        let pitch = std::mem::take(&mut self.pitch) + key_degrees / 2.0 * self.axis("look_up", "look_down");
        let input = Input {
            forward: (self.axis("forward", "back") + walking.y).clamp(-1.0, 1.0),
            strafe: (self.axis("right", "left") + walking.x).clamp(-1.0, 1.0),
            turn,
            pitch,
            run: self.is_down("run"),
            jump: self.is_down("jump"),
            crouch: self.is_down("crouch"),
            r#use: self.is_down("use"),
            fire: self.is_down("fire"),
            weapon: (1..)
                .zip(WEAPONS)
                .find(|(_, (action, _))| self.tapped.contains(action))
                .map(|(number, _)| number),
            next_weapon: self.tapped.contains("next_weapon"),
            ..Input::default()
        };
        self.tapped.clear();
        input
    }
}
