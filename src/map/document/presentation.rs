//! Looping sounds, and the look of the HUD.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Flag, Id, MaterialName, Notes, Place, Repeat, Several};

/// A built-in sound, or the path of a WAV, OGG or FLAC file.
#[derive(JsonSchema)]
#[schemars(inline, extend("format" = "sound"))]
pub(super) struct SoundName(
    #[expect(dead_code, reason = "the type only marks the string in the schema")] String,
);

/// A sound that loops, such as a river or a fire.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Ambience {
    /// A built-in sound, or the path of a WAV, OGG or FLAC file.
    #[schemars(extend("format" = "sound"))]
    pub sound: String,
    /// Where the sound comes from: x and y, with an optional z. Default: it is the same everywhere.
    pub at: Option<Place>,
    /// The factor on the sound's level. Default: 1.
    #[schemars(range(min = 0, max = 4))]
    pub volume: Option<f64>,
    /// The length of the longest way through the portals along which it is heard. Default: 30 m.
    #[schemars(range(min = 0.001))]
    pub reach: Option<f64>,
    /// The sound plays only while this condition holds. The JSON key is `if`.
    #[serde(rename = "if")]
    pub condition: Option<Several<String>>,
    /// The id of the sector that contains the sound, for places where sectors overlap.
    pub sector: Option<Id>,
    /// Makes copies of the sound.
    pub repeat: Option<Box<Repeat>>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// The look of the heads-up display, the dialogue and the menus.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Hud {
    /// The path of a TrueType or OpenType font, which signs use too. Default: DejaVu Sans.
    #[schemars(extend("format" = "font"))]
    pub font: Option<String>,
    /// The colour of text. Default: "#f4f0e6".
    #[schemars(extend("format" = "color"))]
    pub color: Option<String>,
    /// The colour of headings, ammunition and whatever is selected. Default: "#f0c060".
    #[schemars(extend("format" = "color"))]
    pub accent: Option<String>,
    /// The colour of the panels behind text. Default: "#12141c".
    #[schemars(extend("format" = "color"))]
    pub background: Option<String>,
    /// The opacity of those panels. Default: 0.78.
    #[schemars(range(min = 0, max = 1))]
    pub opacity: Option<f64>,
    /// The factor on the size of everything. Default: 1.
    #[schemars(range(min = 0.5, max = 2))]
    pub size: Option<f64>,
    /// The image beside the player's health. Default: a heart.
    pub health: Option<MaterialName>,
    /// An image for the crosshair, or true or false. Default: true in a game, and otherwise while a weapon is in hand.
    pub crosshair: Option<Flag<MaterialName>>,
    /// If false, the HUD does not say when something can be used. Default: true, except in an imported level.
    pub hints: Option<bool>,
    /// Other items whose counts are shown, such as "coins".
    pub counters: Option<Several<String>>,
    /// Images that are always on the screen, such as a frame or a portrait.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 32))]
    pub images: Vec<HudImage>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// An image on the screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct HudImage {
    /// The image.
    pub material: MaterialName,
    /// Its place, from 0, 0 in the top left corner of the window to 1, 1 in the bottom right one.
    #[schemars(inner(range(min = 0, max = 1)))]
    pub at: [f64; 2],
    /// Its height, as a fraction of the window's.
    #[schemars(range(min = 0.001, max = 1))]
    pub height: f64,
}
