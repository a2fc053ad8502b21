//! Chooses the textures of a wall that shows the sides of slabs. Such a wall is divided into *bands* of different
//! textures, one above another.

use crate::geometry::{Plane, Point};
use crate::level::{HeightRange, WallState, WallTexture};

/// Solid matter behind a wall, between two planes.
#[derive(Clone, Copy)]
pub struct Layer {
    pub bottom: Plane,
    pub top: Plane,
    pub texture: WallTexture,
}

/// The planes that divide a wall into bands, and the textures of the bands.
pub type Bands = (Box<[Plane]>, WallState);

/// Returns the lower edge of each band from the highest down, and the wall's textures. Where layers overlap, the
/// earlier one shows. Layers are compared at `middle`, and only those within the heights `in_view` count. Returns `None`
/// if there are none.
pub fn bands(layers: &[Layer], middle: Point, in_view: HeightRange, tolerance: f64) -> Option<Bands> {
    let mut edges: Vec<Plane> = layers.iter().flat_map(|layer| [layer.bottom, layer.top]).collect();
    edges.sort_by(|a, b| b.at(middle).total_cmp(&a.at(middle)));
    let mut bands: Vec<(Plane, WallTexture)> = Vec::new();
    for &[upper, lower] in edges.array_windows() {
        let heights = HeightRange { bottom: lower.at(middle), top: upper.at(middle) };
        let covers =
            |layer: &&Layer| layer.bottom.at(middle) <= heights.bottom && heights.top <= layer.top.at(middle);
        // Two infinite edges have no height between them, which makes the difference not a number.
        let is_in_view = heights.intersection(in_view).height() > tolerance;
        let Some(layer) = layers.iter().find(covers).filter(|_| is_in_view) else { continue };
        bands.pop_if(|(_, texture)| *texture == layer.texture);
        bands.push((lower, layer.texture));
    }
    // The lowest band needs no edge, so a wall with one texture is drawn like any other.
    let (_, lowest) = bands.pop()?;
    let (edges, textures): (Vec<Plane>, Vec<WallTexture>) = bands.into_iter().unzip();
    Some((edges.into(), WallState { whole: lowest, upper: lowest, lower: lowest, bands: textures.into() }))
}
