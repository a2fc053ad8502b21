//! A level's lighting settings, and for each sector the fixed lights that reach it and the things that shade it.

use nalgebra::Vector3;

use super::{IdVec, PointLight, SectorId, Sun, ThingId};
use crate::geometry::{Bounds, Bvh, Point, Segment};

#[derive(Debug)]
pub struct Lighting {
    /// Whether the map has any light besides its sectors' own. If not, it is drawn without lightmaps.
    pub is_used: bool,
    pub sun: Option<Sun>,
    /// The number of times that light bounces from one surface to another.
    pub bounces: u32,
    /// The side of the smallest lightmap texel, in map units.
    pub texel_size: f64,
    pub balance: Balance,
    /// The array is empty unless `is_used` is set.
    pub sectors: IdVec<SectorId, SectorLighting>,
}

/// How the sectors' own light, the sky and glowing materials are weighted when light bounces.
#[derive(Clone, Copy, Debug)]
pub struct Balance {
    /// The fraction of a sector's light that arrives from a direction in which there is a distant surface.
    pub ambient_indoors: f32,
    /// The fraction of a sector's light that arrives from a direction in which there is sky.
    pub ambient_outdoors: f32,
    /// The factor on the light of the sky.
    pub sky: f32,
    /// The colour of the sky's light, from 0 to 1. `None` takes it from the sky's texture.
    pub sky_color: Option<Vector3<f32>>,
    /// The factor on the light of glowing materials.
    pub glow: f32,
}

#[derive(Debug, Default)]
pub struct SectorLighting {
    pub lights: Vec<PointLight>,
    /// A tree of the boxes that the `lights` reach.
    pub light_bvh: Bvh,
    /// The things that never move, and so cast shadows. They are looked up in the level's initial state.
    pub casters: Vec<ThingId>,
    pub caster_bvh: Bvh,
    /// The further directions in which the sun may be seen, through nearby links that turn a ray.
    pub turned_suns: Vec<Vector3<f64>>,
}

impl Lighting {
    /// Yields the fixed point lights of a sector that may reach a point.
    #[inline]
    pub fn lights_near(&self, sector: SectorId, point: Point) -> impl Iterator<Item = &PointLight> {
        self.sectors.get(sector.0 as usize).into_iter().flat_map(move |sector| {
            sector.light_bvh.intersecting(Bounds::at(point)).map(|item| &sector.lights[item])
        })
    }

    /// Yields the things in a sector that may cast a shadow on a ray which follows `path`, as seen from above.
    #[inline]
    pub fn casters_near(&self, sector: SectorId, path: Segment) -> impl Iterator<Item = ThingId> {
        let sector = &self.sectors[sector];
        sector
            .caster_bvh
            .search(move |bounds| path.may_come_within(bounds, 0.0))
            .map(|item| sector.casters[item])
    }
}
