//! Materials, and how they are hung on walls.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::Notes;

/// A material's name, a "#rrggbb", a translucent "#rrggbbaa", or the path of a PNG, JPEG or BMP image from the map's folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("format" = "material"))]
pub struct MaterialName(pub String);

impl From<&str> for MaterialName {
    fn from(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl From<String> for MaterialName {
    fn from(name: String) -> Self {
        Self(name)
    }
}

/// What a surface is made of. One with a built-in name keeps the built-in image unless it gives a "texture" or "color".
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Material {
    /// The path of a PNG, JPEG or BMP image from the map's folder, or the name of a built-in material.
    #[schemars(extend("format" = "texture"))]
    pub texture: Option<String>,
    /// As "#rrggbb". With a "texture", it tints it.
    #[schemars(extend("format" = "color"))]
    pub color: Option<String>,
    /// The units that one tile covers; for a sky, its degrees across and its rise over distance. Default: 2 m wide.
    pub size: Option<Size>,
    /// From 0 (clear) to 1, on panes, panels and sprites. Default: 1.
    #[schemars(range(min = 0, max = 1))]
    pub opacity: Option<f64>,
    /// The least brightness that it has in any light, from 0 to 1. Default: 0.
    #[schemars(range(min = 0, max = 1))]
    pub glow: Option<f64>,
    /// Drawn infinitely far away, all round the viewer. Default: true only for "sky".
    pub sky: Option<bool>,
    /// On a sky: how far down its image the horizon lies, from 0 to 1. Default: 0.8.
    #[schemars(range(min = 0, max = 1))]
    pub horizon: Option<f64>,
    /// How many rows of frames its image has, or a list of images. Default: 1.
    pub frames: Option<Frames>,
    /// Frames a second. Default: 8.
    #[schemars(range(min = 0))]
    pub fps: Option<f64>,
    /// On a sprite: how many columns of views its image has, from the front and on round by the thing's left. Default: 1.
    #[schemars(range(min = 1, max = 32))]
    pub directions: Option<u32>,
    /// The units a second that it moves to the right and up; on a floor, east and north.
    pub scroll: Option<[f64; 2]>,
    /// The units that it sways to each side, as water does. Default: 0.
    pub wave: Option<f64>,
    /// On a sprite: shifts it to the right and up.
    pub offset: Option<[f64; 2]>,
    /// If its "texture" is a MagicaVoxel .vox: the side of one voxel. Default: 0.05 m.
    #[schemars(range(min = 0.0001))]
    pub voxel: Option<f64>,
    /// When it is ray traced: the share of it that is a blurred reflection, with highlights. Default: 0.
    #[schemars(range(min = 0, max = 1))]
    pub gloss: Option<f64>,
    /// When it is ray traced: the share of it that is a sharp reflection. Default: 0.
    #[schemars(range(min = 0, max = 1))]
    pub reflect: Option<f64>,
    /// When it is ray traced, on a pane or panel: the index by which it bends rays. Glass has 1.5. Default: 1.
    #[schemars(range(min = 1, max = 4))]
    pub refract: Option<f64>,
    /// One tile is stretched over each door or panel. Default: false.
    pub fit: Option<bool>,
    /// What it turns into when a trigger on its wall or panel goes off; for a second, unless that works only once.
    pub switch: Option<MaterialName>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// The frames of a material that changes with time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Frames {
    /// Its "texture" has so many, from the top down.
    Rows(#[schemars(range(min = 1, max = 256))] u32),
    /// In place of a "texture", one for each.
    Images(#[schemars(length(min = 1, max = 256))] Vec<TextureName>),
}

/// The path of a PNG, JPEG or BMP image from the map's folder, or the name of a built-in material.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("format" = "texture"))]
pub struct TextureName(pub String);

/// The extent of one tile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Size {
    /// Its width. Its height follows from the image.
    Width(#[schemars(range(min = 0.0001))] f64),
    /// Its width and its height.
    Both(#[schemars(inner(range(min = 0.0001)))] [f64; 2]),
}

/// A material on one part of a wall.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Skin {
    /// The material alone.
    Material(MaterialName),
    /// The material, and how it hangs.
    Keys(Box<SkinKeys>),
}

impl From<&str> for Skin {
    fn from(name: &str) -> Self {
        Self::Material(name.into())
    }
}

/// A material on one part of a wall, and how it hangs.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SkinKeys {
    /// What this part is made of.
    pub material: MaterialName,
    /// What the texture is fixed to. Default: "world" on walls, "bottom" on panes and panels.
    pub anchor: Option<Anchor>,
    /// Shifts this part's texture to the right and up, in place of the wall's "offset".
    pub offset: Option<[f64; 2]>,
    /// On a pane or panel: one tile high, not repeated upwards. Default: false.
    pub once: Option<bool>,
    /// On a pane: not seen from the sector behind. Default: false.
    pub one_sided: Option<bool>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// What a texture is fixed to. With all but "world", it starts at the wall's left end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Anchor {
    /// The map's origin, so that it runs on from wall to wall and sector to sector.
    World,
    /// It stands on this sector's floor.
    Floor,
    /// It hangs from this sector's ceiling.
    Ceiling,
    /// It stands on the bottom edge of its own part of the wall.
    Bottom,
    /// It hangs from the top edge of its own part of the wall.
    Top,
}
