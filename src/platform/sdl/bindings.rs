//! Decides which action a key or a button stands for.
//!
//! Every key is identified by its position, and a key has one meaning at a time. So no keyboard layout can make two
//! actions collide, or leave one without a key.

use sdl2::keyboard::{Mod, Scancode};
use sdl2::mouse::MouseButton;

use super::actions::{self, Effect, GROUPS, POINTER_HELP};
use super::gamepads::button_names;
use crate::map::did_you_mean;
use crate::platform::app::AppCommand;
use crate::platform::help::{Help, NO_KEY};

pub const MOUSE_BUTTONS: [(&str, MouseButton); 3] = [
    ("Mouse Left", MouseButton::Left),
    ("Mouse Middle", MouseButton::Middle),
    ("Mouse Right", MouseButton::Right),
];

/// A key that can be held to give other keys a second meaning. The keyboard has one on the left and one on the right.
struct Modifier {
    name: &'static str,
    keys: [(Scancode, Mod); 2],
}

const MODIFIERS: [Modifier; 2] = [
    Modifier { name: "Ctrl", keys: [(Scancode::LCtrl, Mod::LCTRLMOD), (Scancode::RCtrl, Mod::RCTRLMOD)] },
    Modifier { name: "Alt", keys: [(Scancode::LAlt, Mod::LALTMOD), (Scancode::RAlt, Mod::RALTMOD)] },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Button {
    Key(Scancode),
    Mouse(MouseButton),
    /// A gamepad's button, by its name in the settings file.
    Pad(&'static str),
}

impl Button {
    /// Returns the button's name in the settings file, if it has one.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Key(key) => Some(key.name()).filter(|name| Scancode::from_name(name) == Some(key)),
            Self::Mouse(button) => Some(MOUSE_BUTTONS.iter().find(|named| named.1 == button)?.0),
            Self::Pad(name) => Some(name),
        }
    }
}

/// A button, and for each of Ctrl and Alt whether it must be held too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    button: Button,
    modifiers: [bool; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub chord: Chord,
    pub action: &'static str,
    pub effect: Effect,
}

/// The bindings in use. No two have the same chord.
#[derive(Clone, Debug, Default)]
pub struct Bindings(Vec<Binding>);

impl Binding {
    pub fn parse(action: &'static str, key: &str) -> Result<Self, String> {
        let chord = Chord::parse(key).ok_or_else(|| {
            format!("there is no key {key:?}; {}", did_you_mean(key, button_and_key_names()))
        })?;
        Ok(Self { chord, action, effect: Effect::Player })
    }
}

pub fn button_and_key_names() -> impl Iterator<Item = &'static str> {
    let keys = (0..512).filter_map(Scancode::from_i32).map(Scancode::name);
    keys.chain(MOUSE_BUTTONS.map(|button| button.0)).chain(button_names())
}

impl Chord {
    /// Parses a name such as `W`, `Mouse Left` or `Ctrl+Q`.
    pub fn parse(name: &str) -> Option<Self> {
        let mut modifiers = [false; 2];
        let mut name = name.trim();
        while let Some((first, rest)) = name.split_once('+')
            && let Some(index) =
                MODIFIERS.iter().position(|modifier| modifier.name.eq_ignore_ascii_case(first.trim()))
        {
            modifiers[index] = true;
            name = rest.trim();
        }
        let mouse = MOUSE_BUTTONS.iter().find(|button| button.0.eq_ignore_ascii_case(name));
        let button = mouse
            .map(|button| Button::Mouse(button.1))
            .or_else(|| button_names().find(|known| known.eq_ignore_ascii_case(name)).map(Button::Pad))
            .or_else(|| Scancode::from_name(name).map(Button::Key))?;
        Some(Self { button, modifiers })
    }
}

impl Bindings {
    /// Binds a chord to an action, unless the chord is taken. Returns the action that has it in that case.
    pub fn add(&mut self, chord: Chord, action: &str) -> Option<&'static str> {
        if let Some(taken) = self.0.iter().find(|binding| binding.chord == chord) {
            return Some(taken.action);
        }
        let known = actions::all().find(|&(name, _)| name == action);
        self.0.extend(known.map(|(action, effect)| Binding { chord, action, effect }));
        None
    }

    /// Adds a binding, in the place of any other that has its chord.
    pub fn replace(&mut self, binding: Binding) {
        self.0.retain(|other| other.chord != binding.chord);
        self.0.push(binding);
    }

    /// Returns whether a modifier key is bound to an action of its own, and so modifies no other key.
    fn is_action_key(&self, key: Scancode) -> bool {
        self.0.iter().any(|binding| binding.chord.button == Button::Key(key))
    }

    /// Returns what pressing a button means while some modifiers are held.
    pub fn resolve(&self, button: Button, held: Mod) -> Option<Binding> {
        let is_held = |modifier: Modifier| {
            modifier.keys.iter().any(|&(key, flag)| held.contains(flag) && !self.is_action_key(key))
        };
        let find =
            |modifiers| self.0.iter().find(|binding| binding.chord == Chord { button, modifiers }).copied();
        // A stray modifier does not stop the player from walking, but Alt+Tab must not run the command on Tab.
        find(MODIFIERS.map(is_held))
            .or_else(|| find([false; 2]).filter(|binding| binding.effect == Effect::Player))
    }

    /// Returns the help for these bindings. `label_of` gives the label that a key has on the user's keyboard.
    /// Only the effects that pass `is_allowed` are listed.
    pub fn help(&self, label_of: impl Fn(Scancode) -> String, is_allowed: impl Fn(Effect) -> bool) -> Help {
        let keys_of = |action: &'static str| {
            let bindings = self.0.iter().filter(move |binding| binding.action == action);
            let keys = bindings.filter(|binding| !matches!(binding.chord.button, Button::Pad(_)));
            keys.filter_map(|binding| self.describe(binding.chord, &label_of))
        };
        let with_pad = |action| {
            keys_of(action).chain(self.pad_button(action).map(str::to_owned)).collect::<Vec<_>>().join(", ")
        };
        let has_overlay = is_allowed(Effect::App(AppCommand::GoToPointer));
        let pointer_rows =
            POINTER_HELP.iter().filter(|_| has_overlay).map(|&(what, meaning)| (what.to_owned(), meaning));
        let own = self.0.iter().filter(|binding| actions::all().all(|(name, _)| name != binding.action));
        let own_rows =
            own.filter_map(|binding| Some((self.describe(binding.chord, &label_of)?, binding.action)));
        let first_key = |action| keys_of(action).next().unwrap_or(NO_KEY.to_owned());
        let rows = GROUPS.iter().filter(|group| is_allowed(group.actions[0].1)).map(|group| {
            let keys = match group.actions {
                [(only, _)] if keys_of(only).next().is_some() => keys_of(only).collect::<Vec<_>>().join(", "),
                several => several.iter().map(|&(action, _)| first_key(action)).collect::<Vec<_>>().join(" "),
            };
            (keys, group.meaning)
        });
        Help {
            rows: own_rows.chain(rows).chain(pointer_rows).collect(),
            rebindable: actions::all()
                .filter(|(_, effect)| effect.is_rebindable())
                .map(|(action, _)| (action, with_pad(action)))
                .collect(),
            first_keys: actions::all().map(|(action, _)| (action, first_key(action))).collect(),
        }
    }

    /// Returns the name of an action's first gamepad button.
    pub fn pad_button(&self, action: &str) -> Option<&'static str> {
        let mut buttons =
            self.0.iter().filter(|binding| binding.action == action).map(|binding| binding.chord.button);
        buttons.find_map(|button| if let Button::Pad(name) = button { Some(name) } else { None })
    }

    /// Returns the name of a chord, or `None` if it cannot be pressed because both keys of a modifier are actions.
    fn describe(&self, chord: Chord, label_of: impl Fn(Scancode) -> String) -> Option<String> {
        let mut text = String::new();
        for (modifier, _) in MODIFIERS.iter().zip(chord.modifiers).filter(|&(_, is_needed)| is_needed) {
            let side = match modifier.keys.map(|(key, _)| self.is_action_key(key)) {
                [false, false] => "",
                [false, true] => "Left ",
                [true, false] => "Right ",
                [true, true] => return None,
            };
            text += &format!("{side}{}+", modifier.name);
        }
        match chord.button {
            Button::Key(key) => text += &label_of(key),
            other => text += other.name()?,
        }
        Some(text)
    }
}
