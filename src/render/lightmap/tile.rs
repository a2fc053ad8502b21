//! A baked square of a lightmap.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use smallvec::SmallVec;
use wide::f32x4;

use super::grid::{Bilinear, DetailMask, Grid};
use crate::level::{DimmerId, Level, LevelState};
use crate::render::lighting::{Footprint, Illumination, Rgb};

/// How far the baking of a tile has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Direct,
    /// The tile also has bounced light, from too few rays to be free of noise.
    Rough,
    Full,
}

pub struct Tile {
    /// The sum of the direct and the bounced light.
    grid: Grid,
    /// The sum of the grid's layers, each scaled by its dimmer. It is empty if no dimmer affects the tile.
    mixed: Vec<f32x4>,
    /// The factors of each dimmer that `mixed` was made with.
    mixed_factors: SmallVec<[Rgb; 2]>,
    pub detail: DetailMask,
    /// The direct light alone. It is kept until the tile is finished, so that the later stages need not bake it again.
    pub direct: Option<Arc<Direct>>,
    pub bounced: Option<Arc<Bounced>>,
    /// What the direct light depends on, and the latest version of the level's state for which it is known to be right.
    pub footprint: Footprint,
    pub version: AtomicU64,
    /// The number of the latest frame that asked for the tile.
    pub last_used: AtomicU64,
}

/// The direct light at a tile's texels.
pub struct Direct {
    pub grid: Grid,
    pub footprint: Footprint,
    pub version: u64,
}

/// The bounced light at a tile's nodes. It is kept so that the direct light can be baked again without it.
pub struct Bounced {
    pub grid: Grid,
    pub stage: Stage,
    pub footprint: Footprint,
    pub version: AtomicU64,
}

impl Stage {
    /// Returns the stage at which a tile of a level is finished.
    pub fn last(level: &Level) -> Self {
        if level.lighting.bounces == 0 { Self::Direct } else { Self::Full }
    }
}

impl Tile {
    pub fn new(
        grid: Grid,
        direct: Option<Arc<Direct>>,
        bounced: Option<Arc<Bounced>>,
        footprint: Footprint,
        version: u64,
    ) -> Self {
        let mixed = if grid.dimmed.is_empty() { Vec::new() } else { grid.steady.clone() };
        let mixed_factors = grid.dimmed.iter().map(|_| Rgb::zeros()).collect();
        let detail = grid.find_detail();
        Self {
            grid,
            detail,
            mixed,
            mixed_factors,
            direct,
            bounced,
            footprint,
            version: version.into(),
            last_used: 0.into(),
        }
    }

    pub fn stage(&self) -> Stage {
        self.bounced.as_ref().map_or(Stage::Direct, |bounced| bounced.stage)
    }

    #[inline]
    pub fn light(&self) -> Bilinear<'_> {
        Bilinear::new(&self.grid.lattice, if self.mixed.is_empty() { &self.grid.steady } else { &self.mixed })
    }

    pub fn bytes(&self) -> usize {
        let bounced = self.bounced.as_ref().map_or(0, |bounced| size_of::<Bounced>() + bounced.grid.bytes());
        let direct = self.direct.as_ref().map_or(0, |direct| size_of::<Direct>() + direct.grid.bytes());
        2 * size_of::<Self>() + self.grid.bytes() + size_of_val(&*self.mixed) + direct + bounced
    }

    /// Scales the layers by their dimmers as those are now, unless none has changed by more than `tolerance`. Returns
    /// whether it did.
    pub fn apply_dimmers(&mut self, state: &LevelState, tolerance: f32) -> bool {
        // A tile from before a reload may refer to a dimmer that is gone.
        let factors_of = |&(id, _): &(DimmerId, _)| {
            state.dimmers.get(id.0 as usize).map_or(Rgb::zeros(), |dimmer| dimmer.factors_at(state.seconds))
        };
        let current = self.grid.dimmed.iter().map(factors_of);
        if current.clone().zip(&self.mixed_factors).all(|(now, before)| (now - before).amax() <= tolerance) {
            return false;
        }
        self.mixed.copy_from_slice(&self.grid.steady);
        for ((factors, stored), (_, layer)) in current.zip(&mut self.mixed_factors).zip(&self.grid.dimmed) {
            *stored = factors;
            let factors = Illumination::new(factors, 0.0).0;
            for (mixed, value) in self.mixed.iter_mut().zip(layer) {
                *mixed += *value * factors;
            }
        }
        true
    }
}
