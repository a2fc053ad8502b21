//! The built-in kinds and weapons. `built_in.json` defines them in the map format, with lengths in metres.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use super::document::{Kind, Weapon};

#[derive(Deserialize)]
pub struct BuiltIn {
    pub kinds: IndexMap<String, Kind>,
    pub weapons: IndexMap<String, Weapon>,
}

pub static BUILT_IN: LazyLock<BuiltIn> =
    LazyLock::new(|| serde_json::from_str(include_str!("built_in.json")).expect("a test uses every entry"));
