//! Reads, checks and changes the user's settings file.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::actions;
use super::bindings::{Bindings, Chord, button_and_key_names};
use crate::map::document::Several;
use crate::map::limits::MAX_JSON_BYTES;
use crate::map::{self, Code, KeyPath, Problem, did_you_mean};
use crate::platform::options::{LightQuality, Options};
use crate::platform::storage::Storage;

const FILE: &str = "settings.json";
const VERSION: u32 = 1;
const DEFAULTS: &str = include_str!("settings.json");

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Preferences {
    #[expect(dead_code, reason = "the reader checks it")]
    version: Option<u32>,
    #[schemars(range(min = 0, max = 100))]
    mouse_speed: Option<f64>,
    #[schemars(range(min = 0, max = 100))]
    stick_speed: Option<f64>,
    invert_mouse: Option<bool>,
    #[schemars(range(min = 1, max = 179))]
    pub fov: Option<f64>,
    pub shear: Option<bool>,
    #[schemars(range(min = 0, max = 1))]
    volume: Option<f64>,
    #[schemars(range(min = 0, max = 1))]
    music_volume: Option<f64>,
    #[schemars(range(min = 0, max = 1))]
    effects_volume: Option<f64>,
    light_quality: Option<LightQuality>,
    pub fullscreen: Option<bool>,
    #[schemars(inner(range(min = 1, max = 16384)))]
    #[cfg_attr(not(feature = "window"), expect(dead_code, reason = "a page chooses its own size"))]
    pub window_size: Option<[u32; 2]>,
    #[schemars(inner(range(min = 1, max = 16384)))]
    pub render_size: Option<[u32; 2]>,
    #[serde(default)]
    keys: Table,
    #[serde(default)]
    gamepad: Table,
}

/// The names of each action's keys or buttons.
type Table = IndexMap<String, Several<String>>;

impl Preferences {
    pub fn defaults() -> Self {
        map::read(DEFAULTS, VERSION).0.expect("a test reads them")
    }

    /// Reads the settings file. If it has errors, they are returned with the defaults, so that the window still opens.
    pub fn open(storage: &dyn Storage) -> (Self, Vec<Problem>) {
        if storage.modified(FILE).is_none() {
            return (Self::defaults(), Vec::new());
        }
        let text = storage.read(FILE, MAX_JSON_BYTES);
        let (own, problems) = map::load::parse_json_file(storage.describe(FILE), text, Self::parse);
        (own.unwrap_or_else(Self::defaults), problems)
    }

    pub fn parse(text: &str) -> (Option<Self>, Vec<Problem>) {
        let (own, report) = map::read::<Self>(text, VERSION);
        let mut problems = report.problems;
        problems.extend(own.iter().flat_map(Self::check));
        let Some(own) = own.filter(|_| problems.is_empty()) else { return (None, problems) };
        let conflicts = own.bindings().1;
        (Some(own), conflicts)
    }

    pub fn options(&self) -> Options {
        let default = Options::default();
        Options {
            fov: self.fov.unwrap_or(default.fov),
            mouse_speed: self.mouse_speed.unwrap_or(default.mouse_speed),
            stick_speed: self.stick_speed.unwrap_or(default.stick_speed),
            invert_mouse: self.invert_mouse.unwrap_or(default.invert_mouse),
            volume: self.volume.unwrap_or(default.volume),
            music_volume: self.music_volume.unwrap_or(default.music_volume),
            effects_volume: self.effects_volume.unwrap_or(default.effects_volume),
            fullscreen: self.fullscreen.unwrap_or(default.fullscreen),
            render_size: self.render_size,
            shear: self.shear.unwrap_or(default.shear),
            light_quality: self.light_quality.unwrap_or(default.light_quality),
        }
    }

    /// Changes the values in the settings file, and leaves its comments and layout alone. Returns the new settings.
    pub fn change(storage: &dyn Storage, edit: impl FnOnce(&mut Value)) -> Result<Self, String> {
        let name = Self::write_if_missing(storage)?;
        let has_errors = || format!("{name} has errors");
        let text = storage.read(FILE, MAX_JSON_BYTES).map_err(|_| has_errors())?;
        let (text, preferences) = Self::changed(&text, edit).ok_or_else(has_errors)?;
        storage.write(FILE, &text)?;
        Ok(preferences)
    }

    /// Returns the text of a settings file after an edit, and what it says. Returns `None` if the file has errors.
    pub fn changed(text: &str, edit: impl FnOnce(&mut Value)) -> Option<(String, Self)> {
        Self::parse(text).0?;
        let mut keys = Value::from(map::parse_json(text).ok()?);
        edit(&mut keys);
        keys.as_object_mut()?.retain(|_, value| !value.is_null());
        let text = map::patch::patched(text, &[(KeyPath::default(), keys)])?;
        let preferences = Self::parse(&text).0?;
        Some((text, preferences))
    }

    /// Makes a key or a button the only one of its sort for an action, in the JSON of a settings file.
    pub fn rebind(settings: &mut Value, action: &str, name: &str) {
        let table = &mut settings[if name.starts_with("Pad ") { "gamepad" } else { "keys" }];
        let is_this = |other: &Value| other.as_str().and_then(Chord::parse) == Chord::parse(name);
        for (_, names) in table.as_object_mut().into_iter().flatten() {
            if let Some(list) = names.as_array_mut() {
                list.retain(|other| !is_this(other));
            } else if is_this(names) {
                *names = json!([]);
            }
        }
        table[action] = name.into();
    }

    pub fn reset_keys(settings: &mut Value) {
        let defaults = map::parse_json(DEFAULTS).map_or(Value::Null, Value::from);
        for table in ["keys", "gamepad"] {
            settings[table] = defaults[table].clone();
        }
    }

    fn tables(&self) -> [(&'static str, &Table); 2] {
        [("keys", &self.keys), ("gamepad", &self.gamepad)]
    }

    /// Writes the defaults if there is no settings file yet. Returns the file's full name.
    pub fn write_if_missing(storage: &dyn Storage) -> Result<String, String> {
        if storage.modified(FILE).is_none() {
            storage.write(FILE, DEFAULTS)?;
        }
        Ok(storage.describe(FILE))
    }

    fn check(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        let entries =
            self.tables().into_iter().flat_map(|(key, table)| table.iter().map(move |entry| (key, entry)));
        for (key, (action, names)) in entries {
            let path = KeyPath::top(key).key(action.clone());
            if actions::named(action).is_none() {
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
                    did_you_mean(name, button_and_key_names()),
                )
            }));
        }
        problems
    }

    /// Returns the user's bindings merged with the defaults, and a warning for each key that the file gives to two
    /// actions. A key goes to an action that the user has changed, in preference to one that has it by default.
    pub fn bindings(&self) -> (Bindings, Vec<Problem>) {
        let mut bindings = Bindings::default();
        let mut conflicts = Vec::new();
        for ((key, own), (_, defaults)) in self.tables().into_iter().zip(Self::defaults().tables()) {
            conflicts.extend(Self::bind_table(&mut bindings, key, own, defaults));
        }
        (bindings, conflicts)
    }

    fn bind_table(bindings: &mut Bindings, key: &'static str, own: &Table, defaults: &Table) -> Vec<Problem> {
        let is_default = |action: &str, name: &str| {
            defaults.get(action).is_some_and(|names| {
                names.as_slice().iter().any(|other| Chord::parse(other) == Chord::parse(name))
            })
        };
        let left_out = defaults.iter().filter(|(action, _)| !own.contains_key(*action));
        let entries = own.iter().chain(left_out);
        let mut pairs: Vec<_> = entries
            .flat_map(|(action, names)| names.as_slice().iter().map(move |name| (action, name)))
            .collect();
        pairs.sort_by_key(|(action, name)| is_default(action, name));

        let mut conflicts = Vec::new();
        for (action, name) in pairs {
            let owner = Chord::parse(name).and_then(|chord| bindings.add(chord, action));
            if let Some(owner) = owner.filter(|owner| owner != action && own.contains_key(action)) {
                let message =
                    format!("{name:?} is the key for {owner:?}, so it does not also mean {action:?}");
                let path = KeyPath::top(key).key(action.clone());
                conflicts.push(Problem::new(
                    Code::SharedKey,
                    path,
                    message,
                    "give one of the two another key",
                ));
            }
        }
        conflicts
    }
}
