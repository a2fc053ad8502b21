//! The keys of a keyboard and the buttons of a mouse, with the names that they have in the settings file.

/// A position on the keyboard, by its usage number in the USB standard. SDL calls the same number a scancode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MouseButton {
    Left,
    Middle,
    Right,
    /// Any further button. It cannot be bound, and goes back in a menu.
    #[cfg(feature = "window")]
    Other,
}

/// Which of the Ctrl keys, and which of the Alt keys, are held. Each pair has the left one first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
pub struct Modifiers {
    pub ctrl: [bool; 2],
    pub alt: [bool; 2],
}

pub const MOUSE_BUTTONS: [(&str, MouseButton); 3] = [
    ("Mouse Left", MouseButton::Left),
    ("Mouse Middle", MouseButton::Middle),
    ("Mouse Right", MouseButton::Right),
];

/// Runs of keys with consecutive numbers, each with the number of its first key. The names are those that SDL uses.
#[rustfmt::skip]
const NAMES: [(u16, &[&str]); 7] = [
    (4, &[
        "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M", "N", "O", "P", "Q", "R", "S", "T",
        "U", "V", "W", "X", "Y", "Z", "1", "2", "3", "4", "5", "6", "7", "8", "9", "0", "Return", "Escape",
        "Backspace", "Tab", "Space", "-", "=", "[", "]", "\\", "#", ";", "'", "`", ",", ".", "/",
        "CapsLock", "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12",
        "PrintScreen", "ScrollLock", "Pause", "Insert", "Home", "PageUp", "Delete", "End", "PageDown",
        "Right", "Left", "Down", "Up", "Numlock", "Keypad /", "Keypad *", "Keypad -", "Keypad +",
        "Keypad Enter", "Keypad 1", "Keypad 2", "Keypad 3", "Keypad 4", "Keypad 5", "Keypad 6", "Keypad 7",
        "Keypad 8", "Keypad 9", "Keypad 0", "Keypad .",
    ]),
    (101, &[
        "Application", "Power", "Keypad =", "F13", "F14", "F15", "F16", "F17", "F18", "F19", "F20", "F21",
        "F22", "F23", "F24", "Execute", "Help", "Menu", "Select", "Stop", "Again", "Undo", "Cut", "Copy",
        "Paste", "Find", "Mute", "VolumeUp", "VolumeDown",
    ]),
    (133, &[
        "Keypad ,", "Keypad = (AS400)",
    ]),
    (153, &[
        "AltErase", "SysReq", "Cancel", "Clear", "Prior", "Return", "Separator", "Out", "Oper",
        "Clear / Again", "CrSel", "ExSel",
    ]),
    (176, &[
        "Keypad 00", "Keypad 000", "ThousandsSeparator", "DecimalSeparator", "CurrencyUnit",
        "CurrencySubUnit", "Keypad (", "Keypad )", "Keypad {", "Keypad }", "Keypad Tab", "Keypad Backspace",
        "Keypad A", "Keypad B", "Keypad C", "Keypad D", "Keypad E", "Keypad F", "Keypad XOR", "Keypad ^",
        "Keypad %", "Keypad <", "Keypad >", "Keypad &", "Keypad &&", "Keypad |", "Keypad ||", "Keypad :",
        "Keypad #", "Keypad Space", "Keypad @", "Keypad !", "Keypad MemStore", "Keypad MemRecall",
        "Keypad MemClear", "Keypad MemAdd", "Keypad MemSubtract", "Keypad MemMultiply", "Keypad MemDivide",
        "Keypad +/-", "Keypad Clear", "Keypad ClearEntry", "Keypad Binary", "Keypad Octal",
        "Keypad Decimal", "Keypad Hexadecimal",
    ]),
    (224, &[
        "Left Ctrl", "Left Shift", "Left Alt", "Left GUI", "Right Ctrl", "Right Shift", "Right Alt",
        "Right GUI",
    ]),
    (257, &[
        "ModeSwitch", "AudioNext", "AudioPrev", "AudioStop", "AudioPlay", "AudioMute", "MediaSelect", "WWW",
        "Mail", "Calculator", "Computer", "AC Search", "AC Home", "AC Back", "AC Forward", "AC Stop",
        "AC Refresh", "AC Bookmarks", "BrightnessDown", "BrightnessUp", "DisplaySwitch", "KBDIllumToggle",
        "KBDIllumDown", "KBDIllumUp", "Eject", "Sleep", "App1", "App2", "AudioRewind", "AudioFastForward",
        "SoftLeft", "SoftRight", "Call", "EndCall",
    ]),
];

/// The names that some keys have on a Mac or on Windows. They are understood on every system.
const OTHER_NAMES: [(Key, &str); 6] = [
    (Key(226), "Left Option"),
    (Key(230), "Right Option"),
    (Key(227), "Left Command"),
    (Key(231), "Right Command"),
    (Key(227), "Left Windows"),
    (Key(231), "Right Windows"),
];

impl Key {
    pub const CTRL: [Self; 2] = [Self(224), Self(228)];
    pub const ALT: [Self; 2] = [Self(226), Self(230)];

    /// Yields every key that has a name, with that name.
    pub fn all() -> impl Iterator<Item = (Self, &'static str)> {
        NAMES.into_iter().flat_map(|(first, names)| (first..).map(Self).zip(names.iter().copied()))
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().chain(OTHER_NAMES).find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|(key, _)| key)
    }

    /// Returns the key's name, unless it has none or shares it with a more common key.
    pub fn name(self) -> Option<&'static str> {
        let (_, name) = Self::all().find(|&(key, _)| key == self)?;
        (Self::named(name) == Some(self)).then_some(name)
    }
}
