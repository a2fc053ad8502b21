//! Records which parts of a level a computation of light depended on, so that a change elsewhere does not undo it.

use crate::geometry::{Bounds, Point};
use crate::level::{DimmerId, Scene, SectorId};
use crate::query::RayStep;

/// A set of ids that may also seem to contain others, because ids share its bits.
#[derive(Clone, Copy, Debug, Default)]
struct IdMask([u64; 4]);

/// The sectors and the area that some rays have passed through, and the dimmers that were assumed not to change.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    sectors: IdMask,
    area: Bounds,
    dimmers: IdMask,
}

/// The sectors, the area and the dimmers that a door, a lift or a trigger has changed.
pub type Change = Footprint;

impl IdMask {
    #[inline]
    fn add(&mut self, id: u32) {
        self.0[id as usize / 64 % 4] |= 1 << (id % 64);
    }

    fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }
}

impl Default for Footprint {
    fn default() -> Self {
        Self { sectors: IdMask::default(), area: Bounds::EMPTY, dimmers: IdMask::default() }
    }
}

impl Footprint {
    #[inline]
    pub fn add(&mut self, sector: SectorId, area: Bounds) {
        self.sectors.add(sector.0);
        self.area = self.area.union(area);
    }

    pub fn add_dimmer(&mut self, dimmer: DimmerId) {
        self.dimmers.add(dimmer.0);
    }

    /// Returns this footprint with the dimmers of another instead of its own.
    pub fn with_dimmers_of(self, other: &Self) -> Self {
        Self { dimmers: other.dimmers, ..self }
    }

    /// Adds a ray's passage through one sector, as far as the distance `range`. The sectors behind the wall ahead count
    /// too, because their heights decide whether the ray gets through.
    #[inline]
    pub fn add_step(&mut self, scene: Scene, step: &RayStep, range: f64) {
        if step.near > range {
            return;
        }
        let end: Point = step.ray.xy_at(step.far.min(range));
        self.add(step.ray.sector, Bounds::at(step.ray.xy_at(step.near)).union(Bounds::at(end)));
        for opening in step.wall.iter().flat_map(|&wall| &scene.level.walls[wall].openings) {
            self.add(
                opening.sector,
                Bounds::at(opening.link.as_ref().map_or(end, |link| link.transform.point(end))),
            );
        }
    }

    /// Returns whether a change may alter the light. It can return true for a change that does not.
    pub fn is_affected_by(&self, change: &Change) -> bool {
        self.dimmers.intersects(&change.dimmers)
            || (self.sectors.intersects(&change.sectors) && self.area.intersects(&change.area))
    }
}
