//! Reads and checks the user's settings file.

use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use sdl2::keyboard::Scancode;
use sdl2::mouse::MouseButton;
use serde::Deserialize;

use crate::map::document::Several;
use crate::map::{self, Code, KeyPath, Problem, did_you_mean};

const VERSION: u32 = 1;
const DEFAULTS: &str = include_str!("settings.json");
const MOUSE_BUTTONS: [(&str, MouseButton); 3] = [
    ("Mouse Left", MouseButton::Left),
    ("Mouse Middle", MouseButton::Middle),
    ("Mouse Right", MouseButton::Right),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Button {
    Key(Scancode),
    Mouse(MouseButton),
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Preferences {
    #[expect(dead_code, reason = "the reader checks it")]
    version: Option<u32>,
    #[schemars(range(min = 0, max = 100))]
    pub mouse_speed: Option<f64>,
    pub invert_mouse: Option<bool>,
    #[schemars(range(min = 1, max = 179))]
    pub fov: Option<f64>,
    #[schemars(range(min = 0, max = 1))]
    pub volume: Option<f32>,
    #[schemars(inner(range(min = 1, max = 16384)))]
    pub window_size: Option<[u32; 2]>,
    #[schemars(inner(range(min = 1, max = 16384)))]
    pub render_size: Option<[u32; 2]>,
    #[serde(default)]
    keys: IndexMap<String, Several<String>>,
}

impl Preferences {
    fn path() -> Option<PathBuf> {
        Some(dirs::config_dir()?.join("sectorcast").join("settings.json"))
    }

    pub fn defaults() -> Self {
        map::read(DEFAULTS, VERSION).0.expect("a test reads them")
    }

    /// Reads the settings file. If it has problems, they are returned with the defaults, so that the window
    /// still opens.
    pub fn open() -> (Self, Vec<Problem>) {
        let defaults = Self::defaults();
        let Some(path) = Self::path().filter(|path| path.exists()) else { return (defaults, Vec::new()) };
        match crate::map::load::read_json(&path, VERSION, |own: &Self| own.check(&defaults)) {
            Ok(own) => {
                let keys = defaults.keys.into_iter().chain(own.keys.clone()).collect();
                let volume = own.volume.or(defaults.volume);
                (Self { keys, volume, ..own }, Vec::new())
            }
            Err(problems) => (defaults, problems),
        }
    }

    pub fn write_if_missing() -> Result<PathBuf, String> {
        let path = Self::path().ok_or("this system has no folder for settings")?;
        if !path.exists() {
            path.parent().map_or(Ok(()), crate::files::create_folder)?;
            crate::files::save(&path, DEFAULTS.as_bytes(), false)?;
        }
        Ok(path)
    }

    fn check(&self, defaults: &Self) -> Vec<Problem> {
        let known = || {
            (0..512)
                .filter_map(Scancode::from_i32)
                .map(Scancode::name)
                .chain(MOUSE_BUTTONS.map(|button| button.0))
        };
        let mut problems = Vec::new();
        for (action, names) in &self.keys {
            let path = KeyPath::top("keys").key(action.clone());
            if !defaults.keys.contains_key(action) {
                problems.push(Problem::new(
                    Code::UnknownKey,
                    path.clone(),
                    format!("there is no action {action:?}"),
                    did_you_mean(action, defaults.keys.keys().map(String::as_str)),
                ));
            }
            let unknown = names.as_slice().iter().filter(|name| button(name).is_none());
            problems.extend(unknown.map(|name| {
                Problem::new(
                    Code::UnknownName,
                    path.clone(),
                    format!("there is no key {name:?}"),
                    did_you_mean(name, known()),
                )
            }));
        }
        problems
    }

    /// Returns each bound button with the name of its action.
    pub fn bindings(&self) -> Vec<(Button, String)> {
        let pairs = self
            .keys
            .iter()
            .flat_map(|(action, names)| names.as_slice().iter().map(move |name| (name, action)));
        pairs.filter_map(|(name, action)| Some((button(name)?, action.clone()))).collect()
    }
}

fn button(name: &str) -> Option<Button> {
    let mouse = MOUSE_BUTTONS.iter().find(|button| button.0.eq_ignore_ascii_case(name));
    mouse.map(|button| Button::Mouse(button.1)).or_else(|| Scancode::from_name(name).map(Button::Key))
}
