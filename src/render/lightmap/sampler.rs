//! Looks up the baked light at points of one surface.

use smallvec::SmallVec;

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

/// The number of tiles that a sampler remembers besides the current one.
const RECENT_TILES: usize = 8;

/// Remembers the tiles of the latest points. The next point is nearly always in the same tile, and the next screen
/// column passes through the same few tiles.
pub struct Sampler<'a> {
    cache: &'a TileCache,
    pub shape: ChartShape,
    /// Converts the square of a distance to the square of the texel size that suits it, relative to level 0.
    level_scale: f32,
    texel_size: f64,
    current: Region<'a>,
    recent: SmallVec<[Region<'a>; RECENT_TILES]>,
    /// The number of tiles that have been looked up in the cache.
    lookups: usize,
}

/// A range of a chart's coordinates that one tile lights at one level, if any tile does yet.
#[derive(Clone, Copy)]
struct Region<'a> {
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

impl Region<'_> {
    #[inline(always)]
    fn contains(&self, level: u32, at: Point) -> bool {
        let Bounds { min, max } = self.range;
        (level == self.level) & (min.x <= at.x) & (at.x <= max.x) & (min.y <= at.y) & (at.y <= max.y)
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
            current: Region { level: 0, range: Bounds::EMPTY, light: None, detail: DetailMask::default() },
            recent: SmallVec::new(),
            lookups: 0,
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
        if !self.current.contains(level, coordinates) {
            self.enter_region(level, coordinates);
        }
        let Some(light) = &self.current.light else {
            return Sample { light: Illumination::SECTOR_ONLY, has_detail: false };
        };
        let (light, cell) = light.at(coordinates);
        Sample { light: Illumination(light), has_detail: self.current.detail.contains(cell) }
    }

    #[inline(never)]
    fn enter_region(&mut self, level: u32, coordinates: Point) {
        if let Some(region) = self.recent.iter().find(|region| region.contains(level, coordinates)) {
            self.current = *region;
            return;
        }
        self.current = self.look_up(level, coordinates);
        match self.recent.get_mut(self.lookups % RECENT_TILES) {
            Some(oldest) => *oldest = self.current,
            None => self.recent.push(self.current),
        }
        self.lookups += 1;
    }

    /// Asks the cache for the tile under a point. If that is unfinished, a better one of a nearby level stands in.
    fn look_up(&self, level: u32, coordinates: Point) -> Region<'a> {
        let cache = self.cache;
        let biased_level = (level + cache.level_bias).min(MAX_LEVEL);
        let (key, mut range) = self.shape.tile_at(biased_level, coordinates);
        let mut best = cache.request(&key);
        let is_current = |tile: &Tile| cache.changes.is_up_to_date(&tile.footprint, &tile.version);
        for level in STAND_IN_LEVELS.into_iter().filter_map(|offset| biased_level.checked_add_signed(offset))
        {
            if best.is_some_and(|best| best.stage() == cache.final_stage) {
                break;
            }
            let (key, other_range) = self.shape.tile_at(level, coordinates);
            if let Some(other) = cache.get(&key)
                && best.is_none_or(|best| other.stage() > best.stage() && is_current(other))
            {
                best = Some(other);
                range = range.intersection(other_range);
            }
        }
        let detail = best.map_or_else(DetailMask::default, |tile| tile.detail);
        Region { level, range, light: best.map(Tile::light), detail }
    }
}
