//! How a level sounds, and how its HUD looks.

use std::sync::Arc;

use super::{Condition, ItemId, Location, MaterialId};
use crate::assets::{Color, Font, Sound};

#[derive(Debug)]
pub struct Presentation {
    /// The music that plays until a trigger changes it.
    pub music: Option<Sound>,
    pub ambience: Vec<Ambience>,
    /// Every sound file that the map names.
    pub sound_files: Vec<Sound>,
    /// The sounds that are played in place of built-in ones, by the built-in name.
    pub replaced_sounds: Vec<(String, Sound)>,
    pub hud: HudStyle,
}

/// A sound that loops for as long as its conditions hold.
#[derive(Debug)]
pub struct Ambience {
    pub sound: Sound,
    /// `None` if the sound is the same everywhere.
    pub location: Option<Location>,
    pub volume: f64,
    /// The length of the longest path along which it can be heard.
    pub reach: f64,
    pub conditions: Vec<Condition>,
}

#[derive(Debug)]
pub struct HudStyle {
    pub font: Arc<Font>,
    /// The colours of text, of what stands out, and of the panels behind them.
    pub text: Color,
    pub accent: Color,
    pub background: Color,
    pub opacity: f64,
    /// The factor on every size.
    pub size: f64,
    pub health_icon: Option<MaterialId>,
    /// Whether there is a crosshair. `None` means that there is one only while a weapon is in hand.
    pub has_crosshair: Option<bool>,
    pub crosshair: Option<MaterialId>,
    pub has_hints: bool,
    /// The items whose counts are shown.
    pub counters: Vec<ItemId>,
    pub images: Vec<HudImage>,
}

#[derive(Debug)]
pub struct HudImage {
    pub material: MaterialId,
    /// The position from 0 to 1 between the window's left and right edges, and between its top and bottom.
    pub at: [f64; 2],
    /// The height as a fraction of the window's.
    pub height: f64,
}

impl Presentation {
    /// Returns the sound that the map plays in place of a built-in one, if it has one.
    pub fn replacement_for(&self, sound: &Sound) -> Option<Sound> {
        self.replaced_sounds
            .iter()
            .find(|(name, _)| name == sound.name())
            .map(|(_, replacement)| replacement.clone())
    }

    /// Looks up a built-in sound, or one of the map's files.
    pub fn sound(&self, name: &str) -> Option<Sound> {
        Sound::named(name).or_else(|| self.sound_files.iter().find(|sound| sound.name() == name).cloned())
    }
}
