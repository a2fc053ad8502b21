//! How a texture is positioned on a vertical surface: a wall, a pane in an opening, or a free-standing panel.

use serde::{Deserialize, Serialize};

use super::{HeightRange, MaterialId};
use crate::geometry::{Point, Vector, degrees_of, left_of};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WallTexture {
    pub material: MaterialId,
    pub anchor: Anchor,
    /// Whether the texture is drawn only one tile high, instead of repeating vertically.
    pub once: bool,
    /// The texture's offset, given as the corner of one tile: its [`distance_along_wall`], and its height above the
    /// height that `anchor` selects.
    pub origin: [f64; 2],
}

/// The height that a texture is aligned to, and moves with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Anchor {
    World,
    Floor,
    Ceiling,
    Bottom,
    Top,
}

impl WallTexture {
    /// Returns the z coordinate at which one vertical repeat of the texture begins. `section` holds the heights of the
    /// textured wall section, and `sector` returns the floor and ceiling heights in front of that section.
    #[inline]
    pub fn tile_edge(&self, section: HeightRange, sector: impl Fn() -> HeightRange) -> f64 {
        let anchor = match self.anchor {
            Anchor::World => 0.0,
            Anchor::Floor => sector().bottom,
            Anchor::Ceiling => sector().top,
            Anchor::Bottom => section.bottom,
            Anchor::Top => section.top,
        };
        anchor + self.origin[1]
    }
}

/// Returns the direction from left to right along a wall, for a viewer who faces the side that has this normal.
pub fn rightwards(normal: Vector) -> Vector {
    left_of(normal)
}

/// Returns the horizontal texture coordinate of a point on a wall, in map units, growing to the viewer's right.
///
/// A straight wall is measured from the map's origin, and an arc from the east point of its circle. The circle is
/// treated as a whole number of tiles long, so that its texture has no seam.
#[inline]
pub fn distance_along_wall(curvature: f64, normal: Vector, point: Point, tile_width: f64) -> f64 {
    if curvature == 0.0 {
        return rightwards(normal).dot(&point.coords);
    }
    let tiles = (std::f64::consts::TAU / (curvature.abs() * tile_width)).round().max(1.0);
    -curvature.signum() * tiles * tile_width * degrees_of(normal) / 360.0
}
