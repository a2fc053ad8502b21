//! Looks up the baked light at points of one surface.

use super::cache::TileCache;
use super::chart::{Chart, ChartShape};
use super::grid::{Bilinear, DetailMask};
use super::tile::Tile;
use crate::geometry::{Bounds, Point};
use crate::level::Scene;
use crate::render::lighting::Illumination;
use crate::render::real::Real;

const MAX_LEVEL: u32 = 40;
/// While a tile is unfinished, the tiles at these distances from its level may stand in for it, in this order.
const STAND_IN_LEVELS: [i32; 5] = [1, -1, 2, 3, 4];

/// Remembers the tile of the latest point, because the next point is nearly always in it too.
pub struct Sampler<'a> {
    cache: &'a TileCache,
    pub shape: ChartShape,
    /// Converts the square of a distance to the square of the texel size that suits it, relative to level 0.
    level_scale: f32,
    texel_size: f64,
    level: u32,
    range: Bounds,
    light: Option<Bilinear<'a>>,
    detail: DetailMask,
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub light: Illumination,
    /// Whether the light changes abruptly within a few texels of the point.
    pub has_detail: bool,
}

/// Estimates how large the texels are at different distances from the eye.
#[derive(Clone, Copy)]
pub struct TexelSizes {
    nearest: f64,
    angle: f64,
}

impl TexelSizes {
    #[inline(always)]
    pub fn at(&self, distance: f64) -> f64 {
        (distance * self.angle).at_least(self.nearest)
    }

    /// Returns a texel's size divided by its distance, given `1 / distance`.
    #[inline(always)]
    pub fn angle_at(&self, inverse_distance: f64) -> f64 {
        (self.nearest * inverse_distance).at_least(self.angle)
    }
}

impl<'a> Sampler<'a> {
    pub(super) fn new(cache: &'a TileCache, scene: Scene, chart: Chart) -> Self {
        let texel_size = scene.level.lighting.texel_size;
        // A sprite takes only one sample, so it gains nothing from coarser probes.
        let level_scale =
            if chart.face.is_air() { 0.0 } else { (cache.texel_angle / texel_size).powi(2) as f32 };
        Self {
            cache,
            shape: chart.shape(scene),
            level_scale,
            texel_size,
            level: 0,
            range: Bounds::EMPTY,
            light: None,
            detail: DetailMask::default(),
        }
    }

    #[inline(always)]
    pub fn texel_sizes(&self) -> TexelSizes {
        // The texels of one level cover from a half of the greatest angle to all of it.
        TexelSizes { nearest: self.texel_size, angle: 0.7 * self.cache.texel_angle }
    }

    /// Returns the light at some coordinates of the chart, given the square of their distance from the eye.
    #[inline(always)]
    pub fn at(&mut self, coordinates: Point, distance_squared: f64) -> Sample {
        // The level is half of the base-2 logarithm, which is read from the float's exponent.
        let exponent = (distance_squared as f32 * self.level_scale).to_bits() >> 23;
        let level = exponent.saturating_sub(127) / 2;
        let Bounds { min, max } = self.range;
        let is_in_range = (min.x <= coordinates.x)
            & (coordinates.x <= max.x)
            & (min.y <= coordinates.y)
            & (coordinates.y <= max.y);
        if level != self.level || !is_in_range {
            self.find_tile(level, coordinates);
        }
        let Some(light) = &self.light else {
            return Sample { light: Illumination::SECTOR_ONLY, has_detail: false };
        };
        let (light, cell) = light.at(coordinates);
        Sample { light: Illumination(light), has_detail: self.detail.contains(cell) }
    }

    #[inline(never)]
    fn find_tile(&mut self, level: u32, coordinates: Point) {
        self.level = level;
        let cache = self.cache;
        let level = (level + cache.level_bias).min(MAX_LEVEL);
        let (key, range) = self.shape.tile_at(level, coordinates);
        let mut best = cache.request(&key);
        self.range = range;
        let is_current = |tile: &Tile| cache.changes.is_up_to_date(&tile.footprint, &tile.version);
        for level in STAND_IN_LEVELS.into_iter().filter_map(|offset| level.checked_add_signed(offset)) {
            if best.is_some_and(|best| best.stage() == cache.final_stage) {
                break;
            }
            let (key, range) = self.shape.tile_at(level, coordinates);
            self.range = Bounds { min: self.range.min.sup(&range.min), max: self.range.max.inf(&range.max) };
            if let Some(other) = cache.get(&key)
                && best.is_none_or(|best| other.stage() > best.stage() && is_current(other))
            {
                best = Some(other);
            }
        }
        self.light = best.map(Tile::light);
        self.detail = best.map_or_else(DetailMask::default, |tile| tile.detail);
    }
}
