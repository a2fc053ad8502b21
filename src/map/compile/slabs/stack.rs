//! Finds the open spaces above one point of a sector, between the slabs that cover it.

use smallvec::{SmallVec, smallvec};

use super::solids::Solid;
use crate::geometry::Point;
use crate::map::compile::sectors::planes::SectorPlanes;
use crate::map::compile::sectors::travel::Travel;

/// What supplies a floor or a ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Owner {
    Sector,
    Slab(usize),
}

/// The open space between a floor and a ceiling.
///
/// Where things move, several owners compete: at any moment the floor is the highest of `floors`, and the ceiling is
/// the lowest of `ceilings`. The first of each is the one that the space has with everything moved out of its way.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Space {
    pub floors: SmallVec<[Owner; 2]>,
    pub ceilings: SmallVec<[Owner; 2]>,
}

/// A sector's heights, and the slabs that may be in it.
pub struct Room<'a> {
    /// The floor and the ceiling as far apart as they may ever move.
    pub extent: &'a SectorPlanes,
    pub travel: Travel,
    pub solids: &'a [Solid<'a>],
    pub tolerance: f64,
}

impl Space {
    /// Returns the space of a sector where it has no slab.
    pub fn whole() -> Self {
        Self::between(Owner::Sector, Owner::Sector)
    }

    fn between(floor: Owner, ceiling: Owner) -> Self {
        Self { floors: smallvec![floor], ceilings: smallvec![ceiling] }
    }
}

impl Room<'_> {
    /// Returns the spaces at a point that some slabs cover, from the lowest up.
    pub fn stack_at(&self, point: Point, slabs: &[usize]) -> Vec<Space> {
        let (mut moving, mut fixed): (Vec<usize>, Vec<usize>) =
            slabs.iter().partition(|&&slab| self.solids[slab].moves);
        let heights = |slab: usize| self.solids[slab].heights_at(point);
        fixed.sort_by(|&a, &b| heights(a).bottom.total_cmp(&heights(b).bottom));
        moving.sort_by(|&a, &b| heights(a).top.total_cmp(&heights(b).top));

        let mut stack = Vec::new();
        for mut space in self.between_fixed_slabs(point, &fixed) {
            if self.travel.floor.moves && space.floors[0] != Owner::Sector {
                space.floors.push(Owner::Sector);
            }
            if self.travel.ceiling.moves && space.ceilings[0] != Owner::Sector {
                space.ceilings.push(Owner::Sector);
            }
            // A moving slab may come into any space, so each is divided into one under it and one over it. Whichever of
            // the two has no room at the moment is closed.
            let mut above_last = space.clone();
            for &slab in &moving {
                let mut below = std::mem::replace(&mut above_last, space.clone());
                above_last.floors.push(Owner::Slab(slab));
                if heights(slab).bottom.is_finite() {
                    below.ceilings.push(Owner::Slab(slab));
                    stack.push(below);
                }
            }
            stack.push(above_last);
        }
        stack
    }

    /// Sweeps upwards through some slabs, which are sorted by their bottoms, and returns the gaps between them.
    fn between_fixed_slabs(&self, point: Point, slabs: &[usize]) -> Vec<Space> {
        let tolerance = self.tolerance;
        let ceiling = self.extent.ceiling.at(point);
        let mut floor = self.extent.floor.at(point);
        let mut owner = Owner::Sector;
        let mut spaces = Vec::new();
        for &slab in slabs {
            let heights = self.solids[slab].heights_at(point);
            let is_in_the_way = heights.height() >= -tolerance
                && heights.bottom < ceiling - tolerance
                && heights.top >= floor - tolerance;
            if !is_in_the_way {
                continue;
            }
            if heights.bottom > floor + tolerance {
                spaces.push(Space::between(owner, Owner::Slab(slab)));
            }
            // Where two faces are flush, a slab's shows rather than the sector's, and a later slab's rather than an
            // earlier one's.
            if heights.top > floor + tolerance || Owner::Slab(slab) > owner {
                floor = heights.top;
                owner = Owner::Slab(slab);
            }
        }
        if owner == Owner::Sector || ceiling > floor + tolerance {
            spaces.push(Space::between(owner, Owner::Sector));
        }
        spaces
    }

    /// Returns the floor and the ceiling of a space when it is as high as it can ever be.
    pub fn extent_of(&self, space: &Space) -> SectorPlanes {
        SectorPlanes {
            floor: match space.floors[0] {
                Owner::Sector => self.extent.floor,
                Owner::Slab(slab) => self.solids[slab].top,
            },
            ceiling: match space.ceilings[0] {
                Owner::Sector => self.extent.ceiling,
                Owner::Slab(slab) => self.solids[slab].bottom,
            },
        }
    }
}
