//! Materials, and how their textures are aligned on walls.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::Notes;

/// A material: its name, a colour "#rrggbb", a translucent colour "#rrggbbaa", or the path of a PNG, JPEG or
/// BMP image relative to the map's folder.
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

/// The appearance of a surface or sprite. A material with a built-in name keeps the built-in image unless it
/// gives a "texture" or "color".
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Material {
    /// The material's image: the path of a PNG, JPEG or BMP file relative to the map's folder, or the name of
    /// a built-in material.
    #[schemars(extend("format" = "texture"))]
    pub texture: Option<String>,
    /// Instead of a "texture": words to show, as on a sign. Each line is centred.
    pub text: Option<String>,
    /// For a "text": the colour behind the letters, as "#rrggbb". Default: they have nothing behind them.
    #[schemars(extend("format" = "color"))]
    pub background: Option<String>,
    /// The material's colour, as "#rrggbb". If there is also a "texture", the colour tints it. For a "text", it is the
    /// colour of the letters.
    #[schemars(extend("format" = "color"))]
    pub color: Option<String>,
    /// The size of one tile of the texture, in map units. For a sky, the width is in degrees and the height
    /// is a slope (rise over distance). Default: 2 m wide, or 0.3 m high for each line of a "text".
    pub size: Option<Size>,
    /// The material's opacity on panes, panels and sprites, from 0 (invisible) to 1 (opaque). Default: 1.
    #[schemars(range(min = 0, max = 1))]
    pub opacity: Option<f64>,
    /// The material's minimum brightness, however dark its surroundings are, from 0 to 1. Default: 0.
    #[schemars(range(min = 0, max = 1))]
    pub glow: Option<f64>,
    /// If true, the material is drawn as a sky: infinitely far away, all round the viewer. Default: true only
    /// for "sky".
    pub sky: Option<bool>,
    /// For a sky: the position of the horizon in the image, from 0 (top) to 1 (bottom). Default: 0.8.
    #[schemars(range(min = 0, max = 1))]
    pub horizon: Option<f64>,
    /// Animates the material: the number of frames that are stacked as rows in its image, or a list with one
    /// image for each frame. Default: 1.
    pub frames: Option<Frames>,
    /// The animation's speed, in frames per second. Default: 8.
    #[schemars(range(min = 0))]
    pub fps: Option<f64>,
    /// For a sprite: the number of views that are laid out as columns in its image. The first shows the
    /// thing's front, and the rest go round it starting towards its left side. Default: 1.
    #[schemars(range(min = 1, max = 32))]
    pub directions: Option<u32>,
    /// The texture's scrolling speed to the right and upwards, in map units per second. On a floor, the
    /// directions are east and north.
    pub scroll: Option<[f64; 2]>,
    /// How far the texture is shifted to the right and upwards, in map units. On a floor, the directions are east and
    /// north.
    pub pan: Option<[f64; 2]>,
    /// On a floor or ceiling: the degrees by which the texture, with its "pan" and "scroll", is turned
    /// counter-clockwise about the map's origin. Default: 0.
    pub turn: Option<f64>,
    /// How far the texture sways to each side, like water, in map units. Default: 0.
    pub wave: Option<f64>,
    /// For a sprite: how far to shift it to the right and upwards, in map units.
    pub offset: Option<[f64; 2]>,
    /// The side length of one voxel in map units, if "texture" is a MagicaVoxel .vox model. Default: 0.05 m.
    #[schemars(range(min = 0.0001))]
    pub voxel: Option<f64>,
    /// For ray tracing: the fraction of the surface's colour that is a blurred reflection with highlights,
    /// from 0 to 1. Default: 0.
    #[schemars(range(min = 0, max = 1))]
    pub gloss: Option<f64>,
    /// The fraction of the surface's colour that is a sharp reflection, from 0 to 1. The window shows it on level
    /// floors, and the ray tracer on every surface. Default: 0.
    #[schemars(range(min = 0, max = 1))]
    pub reflect: Option<f64>,
    /// For ray tracing: the refractive index of a pane or panel. Glass has 1.5. Default: 1.
    #[schemars(range(min = 1, max = 4))]
    pub refract: Option<f64>,
    /// If true, one tile is stretched to cover each door or panel. Default: false.
    pub fit: Option<bool>,
    /// The material that replaces this one when a trigger on its wall or panel fires. The change lasts for
    /// one second, or for good if the trigger has "once".
    pub switch: Option<MaterialName>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// The frames of an animated material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Frames {
    /// The number of frames in the material's "texture", stacked from top to bottom.
    Rows(#[schemars(range(min = 1, max = 256))] u32),
    /// One image for each frame, used instead of "texture".
    Images(#[schemars(length(min = 1, max = 256))] Vec<TextureName>),
}

/// An image: the path of a PNG, JPEG or BMP file relative to the map's folder, or the name of a built-in
/// material.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("format" = "texture"))]
pub struct TextureName(pub String);

/// The size of one tile of a texture, in map units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Size {
    /// The tile's width. Its height follows from the image's proportions.
    Width(#[schemars(range(min = 0.0001))] f64),
    /// The tile's width and height.
    Both(#[schemars(inner(range(min = 0.0001)))] [f64; 2]),
}

/// The material on one part of a wall, or on a pane or panel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Skin {
    /// A material with the default alignment.
    Material(MaterialName),
    /// A material with settings for how its texture is aligned.
    Keys(Box<SkinKeys>),
}

impl From<&str> for Skin {
    fn from(name: &str) -> Self {
        Self::Material(name.into())
    }
}

/// The material on one part of a wall, with settings for how its texture is aligned.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SkinKeys {
    /// The material of this part of the wall.
    pub material: MaterialName,
    /// What the texture is aligned to. Default: "world" on walls, and "bottom" on panes and panels.
    pub anchor: Option<Anchor>,
    /// How far to shift this part's texture to the right and upwards, in map units. Replaces the wall's
    /// "offset".
    pub offset: Option<[f64; 2]>,
    /// For a pane or panel: if true, the texture is one tile high and does not repeat vertically. Default:
    /// false.
    pub once: Option<bool>,
    /// For a pane: if true, the pane is invisible from the sector behind the wall. Default: false.
    pub one_sided: Option<bool>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// What a wall's texture is aligned to. With every choice but "world", the texture starts at the wall's left
/// end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Anchor {
    /// The texture is aligned to the map's origin, so it continues from wall to wall and from sector to
    /// sector.
    World,
    /// The texture's bottom edge is at the sector's floor.
    Floor,
    /// The texture's top edge is at the sector's ceiling.
    Ceiling,
    /// The texture's bottom edge is at the bottom of the part of the wall that it covers.
    Bottom,
    /// The texture's top edge is at the top of the part of the wall that it covers.
    Top,
}
