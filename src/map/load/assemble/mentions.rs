//! Records where a document names each material, texture, kind, sound and font.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::map::KeyPath;

/// The maximum number of uses that are recorded for each name, and so the most errors that one wrong name causes.
const MAX_PLACES: usize = 50;

#[derive(Debug, Default)]
pub struct Mentions {
    /// The paths at which each name is used, keyed by its format in the schema and the name.
    pub places: IndexMap<(&'static str, String), Vec<KeyPath>>,
    /// Names that are written somewhere but are not in the document: inside a value that had a mistake, or in a prefab
    /// whose instances replace them. A material that is named here is not reported as unused.
    pub elsewhere: HashSet<String>,
}

impl Mentions {
    pub fn add(&mut self, format: &'static str, name: &str, path: &KeyPath) {
        if matches!(format, "material" | "texture" | "kind" | "sound" | "font") {
            let places = self.places.entry((format, name.to_owned())).or_default();
            if places.len() < MAX_PLACES {
                places.push(path.clone());
            }
        }
    }
}
