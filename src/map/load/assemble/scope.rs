//! Says what the names inside one instance of a prefab mean.

use std::sync::Arc;

use indexmap::IndexMap;

use super::bodies::Body;
use crate::map::source_map::PlacedInstance;

/// The map itself, or one instance with those around it.
pub struct Scope<'a> {
    pub body: &'a Body,
    pub outer: Option<&'a Scope<'a>>,
    /// What is put before each local name, such as `keep/north/`. It is empty for the map itself.
    pub prefix: String,
    /// The materials that the instance replaces, and the final names of their replacements.
    pub replaced: IndexMap<&'a str, String>,
    pub instance: Option<Arc<PlacedInstance>>,
}

impl<'a> Scope<'a> {
    pub fn of_map(body: &'a Body) -> Self {
        Self { body, outer: None, prefix: String::new(), replaced: IndexMap::new(), instance: None }
    }

    /// Yields this scope, and then each one around it.
    fn outwards(&self) -> impl Iterator<Item = &Scope<'a>> {
        std::iter::successors(Some(self), |scope| scope.outer)
    }

    /// Returns the prefix of the innermost scope that defines an id or a trigger's name. A name that no prefab defines
    /// is one of the map's own.
    pub fn prefix_for(&self, format: &'static str, name: &str) -> &str {
        let instance = name.split_once('/').map(|(instance, _)| ("instance", instance));
        let candidates = [(format, name)].into_iter().chain(instance);
        let candidates: Vec<_> = candidates
            .flat_map(|(format, name)| {
                [name, without_copy_number(name)].map(|name| (format, name.to_owned()))
            })
            .collect();
        let defines_it = |scope: &&Scope| candidates.iter().any(|name| scope.body.local_names.contains(name));
        self.outwards().find(defines_it).map_or("", |scope| &scope.prefix)
    }

    /// Returns the material that replaces one inside this instance, if any does.
    pub fn replacement_for(&self, material: &str) -> Option<&String> {
        self.outwards().find_map(|scope| scope.replaced.get(material))
    }
}

/// Turns the name of a copy, such as `step.3`, into that of its original.
fn without_copy_number(name: &str) -> &str {
    name.rsplit_once('.')
        .filter(|(_, number)| number.parse::<u32>().is_ok())
        .map_or(name, |(original, _)| original)
}
