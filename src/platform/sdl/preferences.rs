//! Reads and checks the user's settings file.

use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use sdl2::keyboard::Scancode;
use serde::Deserialize;

use super::actions;
use super::bindings::{Bindings, Chord, MOUSE_BUTTONS};
use crate::map::document::Several;
use crate::map::{self, Code, KeyPath, Problem, did_you_mean};

const VERSION: u32 = 1;
const DEFAULTS: &str = include_str!("settings.json");

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Preferences {
    #[expect(dead_code, reason = "the reader checks it")]
    version: Option<u32>,
    #[schemars(range(min = 0, max = 100))]
    pub mouse_speed: Option<f64>,
    pub invert_mouse: Option<bool>,
    #[schemars(range(min = 1, max = 179))]
    pub fov: Option<f64>,
    pub shear: Option<bool>,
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

    /// Reads the settings file. If it has errors, they are returned with the defaults, so that the window still opens.
    pub fn open() -> (Self, Vec<Problem>) {
        let Some(path) = Self::path().filter(|path| path.exists()) else {
            return (Self::defaults(), Vec::new());
        };
        let (own, problems) = map::load::read_json(&path, map::limits::MAX_JSON_BYTES, Self::parse);
        (own.unwrap_or_else(Self::defaults), problems)
    }

    pub fn parse(text: &str) -> (Option<Self>, Vec<Problem>) {
        let (own, report) = map::read::<Self>(text, VERSION);
        let mut problems = report.problems;
        problems.extend(own.iter().flat_map(Self::check));
        let Some(own) = own.filter(|_| problems.is_empty()) else { return (None, problems) };
        let conflicts = own.bindings().1;
        (Some(Self { volume: own.volume.or(Self::defaults().volume), ..own }), conflicts)
    }

    pub fn write_if_missing() -> Result<PathBuf, String> {
        let path = Self::path().ok_or("this system has no folder for settings")?;
        if !path.exists() {
            path.parent().map_or(Ok(()), crate::files::create_folder)?;
            crate::files::save(&path, DEFAULTS.as_bytes(), false)?;
        }
        Ok(path)
    }

    fn check(&self) -> Vec<Problem> {
        let known = || {
            (0..512)
                .filter_map(Scancode::from_i32)
                .map(Scancode::name)
                .chain(MOUSE_BUTTONS.map(|button| button.0))
        };
        let mut problems = Vec::new();
        for (action, names) in &self.keys {
            let path = KeyPath::top("keys").key(action.clone());
            if !actions::all().any(|(name, _)| name == action) {
                problems.push(Problem::new(
                    Code::UnknownKey,
                    path.clone(),
                    format!("there is no action {action:?}"),
                    did_you_mean(action, actions::all().map(|(name, _)| name)),
                ));
            }
            let unknown = names.as_slice().iter().filter(|name| Chord::parse(name).is_none());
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

    /// Returns the user's bindings merged with the defaults, and a warning for each key that the file gives to two
    /// actions. A key goes to an action that the user has changed, in preference to one that has it by default.
    pub fn bindings(&self) -> (Bindings, Vec<Problem>) {
        let defaults = Self::defaults().keys;
        let is_default = |action: &str, name: &str| {
            defaults.get(action).is_some_and(|names| {
                names.as_slice().iter().any(|other| Chord::parse(other) == Chord::parse(name))
            })
        };
        let left_out = defaults.iter().filter(|(action, _)| !self.keys.contains_key(*action));
        let entries = self.keys.iter().chain(left_out);
        let mut pairs: Vec<_> = entries
            .flat_map(|(action, names)| names.as_slice().iter().map(move |name| (action, name)))
            .collect();
        pairs.sort_by_key(|(action, name)| is_default(action, name));

        let mut bindings = Bindings::default();
        let mut conflicts = Vec::new();
        for (action, name) in pairs {
            let owner = Chord::parse(name).and_then(|chord| bindings.add(chord, action));
            if let Some(owner) = owner.filter(|owner| owner != action && self.keys.contains_key(action)) {
                let message =
                    format!("{name:?} is the key for {owner:?}, so it does not also mean {action:?}");
                let path = KeyPath::top("keys").key(action.clone());
                conflicts.push(Problem::new(
                    Code::SharedKey,
                    path,
                    message,
                    "give one of the two another key",
                ));
            }
        }
        (bindings, conflicts)
    }
}
