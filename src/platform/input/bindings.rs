//! Decides which action a key or a button stands for.
//!
//! Every key is identified by its position, and a key has one meaning at a time. So no keyboard layout can make two
//! actions collide, or leave one without a key.

use super::actions::{self, Effect, GROUPS, POINTER_HELP};
use super::gamepad::PAD_BUTTONS;
use super::keys::{Key, MOUSE_BUTTONS, Modifiers, MouseButton};

use crate::platform::app::AppCommand;
use crate::platform::help::{Help, NO_KEY};

/// The keys that can be held to give other keys a second meaning. A keyboard has each on the left and on the right.
const MODIFIERS: [(&str, [Key; 2]); 2] = [("Ctrl", Key::CTRL), ("Alt", Key::ALT)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Button {
    Key(Key),
    Mouse(MouseButton),
    /// A gamepad's button, by its name in the settings file.
    Pad(&'static str),
    /// A button on a touch screen, by the name of the action that it always stands for.
    #[cfg_attr(not(feature = "web"), allow(dead_code, reason = "only the web page has such buttons"))]
    Touch(&'static str),
}

impl Button {
    pub fn named(name: &str) -> Option<Self> {
        let mouse = MOUSE_BUTTONS.iter().find(|button| button.0.eq_ignore_ascii_case(name));
        mouse
            .map(|button| Self::Mouse(button.1))
            .or_else(|| PAD_BUTTONS.into_iter().find(|known| known.eq_ignore_ascii_case(name)).map(Self::Pad))
            .or_else(|| Key::named(name).map(Self::Key))
    }

    #[cfg(feature = "web")]
    pub fn touch(action: &str) -> Option<Self> {
        actions::named(action).map(|(action, _)| Self::Touch(action))
    }

    /// Returns the button's name in the settings file, if it has one.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Key(key) => key.name(),
            Self::Mouse(button) => Some(MOUSE_BUTTONS.iter().find(|named| named.1 == button)?.0),
            Self::Pad(name) => Some(name),
            Self::Touch(_) => None,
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

#[cfg(feature = "window")]
impl Binding {
    pub fn parse(action: &'static str, key: &str) -> Result<Self, String> {
        let chord = Chord::parse(key).ok_or_else(|| {
            format!("there is no key {key:?}; {}", crate::map::did_you_mean(key, button_and_key_names()))
        })?;
        Ok(Self { chord, action, effect: Effect::Player })
    }
}

pub fn button_and_key_names() -> impl Iterator<Item = &'static str> {
    Key::all().map(|(_, name)| name).chain(MOUSE_BUTTONS.map(|button| button.0)).chain(PAD_BUTTONS)
}

impl Chord {
    /// Parses a name such as `W`, `Mouse Left` or `Ctrl+Q`.
    pub fn parse(name: &str) -> Option<Self> {
        let mut modifiers = [false; 2];
        let mut name = name.trim();
        while let Some((first, rest)) = name.split_once('+')
            && let Some(index) =
                MODIFIERS.iter().position(|(known, _)| known.eq_ignore_ascii_case(first.trim()))
        {
            modifiers[index] = true;
            name = rest.trim();
        }
        Some(Self { button: Button::named(name)?, modifiers })
    }
}

impl Bindings {
    /// Binds a chord to an action, unless the chord is taken. Returns the action that has it in that case.
    pub fn add(&mut self, chord: Chord, action: &str) -> Option<&'static str> {
        if let Some(taken) = self.0.iter().find(|binding| binding.chord == chord) {
            return Some(taken.action);
        }
        self.0.extend(actions::named(action).map(|(action, effect)| Binding { chord, action, effect }));
        None
    }

    /// Adds a binding, in the place of any other that has its chord.
    pub fn replace(&mut self, binding: Binding) {
        self.0.retain(|other| other.chord != binding.chord);
        self.0.push(binding);
    }

    /// Returns whether a modifier key is bound to an action of its own, and so modifies no other key.
    fn is_action_key(&self, key: Key) -> bool {
        self.0.iter().any(|binding| binding.chord.button == Button::Key(key))
    }

    /// Returns what pressing a button means while some modifiers are held.
    pub fn resolve(&self, button: Button, held: Modifiers) -> Option<Binding> {
        if let Button::Touch(action) = button {
            let chord = Chord { button, modifiers: [false; 2] };
            return actions::named(action).map(|(action, effect)| Binding { chord, action, effect });
        }
        let is_held = |(keys, are_down): ([Key; 2], [bool; 2])| {
            keys.into_iter().zip(are_down).any(|(key, is_down)| is_down && !self.is_action_key(key))
        };
        let find =
            |modifiers| self.0.iter().find(|binding| binding.chord == Chord { button, modifiers }).copied();
        // A stray modifier does not stop the player from walking, but Alt+Tab must not run the command on Tab.
        find([(Key::CTRL, held.ctrl), (Key::ALT, held.alt)].map(is_held))
            .or_else(|| find([false; 2]).filter(|binding| binding.effect == Effect::Player))
    }

    /// Returns the help for these bindings. `label_of` gives the label that a key has on the user's keyboard.
    /// Only the effects that pass `is_allowed` are listed.
    pub fn help(
        &self,
        label_of: impl Fn(Key) -> Option<String>,
        is_allowed: impl Fn(Effect) -> bool,
    ) -> Help {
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
    fn describe(&self, chord: Chord, label_of: impl Fn(Key) -> Option<String>) -> Option<String> {
        let mut text = String::new();
        for ((name, keys), _) in MODIFIERS.iter().zip(chord.modifiers).filter(|&(_, is_needed)| is_needed) {
            let side = match keys.map(|key| self.is_action_key(key)) {
                [false, false] => "",
                [false, true] => "Left ",
                [true, false] => "Right ",
                [true, true] => return None,
            };
            text += &format!("{side}{name}+");
        }
        match chord.button {
            Button::Key(key) => text += &label_of(key)?,
            other => text += other.name()?,
        }
        Some(text)
    }
}
