//! Works out each sector's *travel*: how far its floor can sink and its ceiling can rise during play.
//!
//! A sector counts as occupying all the heights that it can travel over. That is why a raised lift gets a portal to
//! the room at the bottom of its shaft.

use std::collections::HashMap;

use super::planes::SectorPlanes;
use crate::geometry::{Plane, Point};
use crate::map::compile::context::Context;
use crate::map::compile::document_keys::for_each_trigger;
use crate::map::document::{Flag, Height, Sector, Several};

/// The sign of the direction in which a floor moves to make its sector taller.
const FLOOR_OUTWARD: f64 = -1.0;
/// The sign of the direction in which a ceiling moves to make its sector taller.
const CEILING_OUTWARD: f64 = 1.0;

/// How far one sector's floor and ceiling can move.
#[derive(Clone, Copy, Default)]
pub struct Travel {
    pub floor: PlaneTravel,
    pub ceiling: PlaneTravel,
}

/// How far one plane can move. Heights and offsets are measured outwards: down for a floor, and up for a ceiling.
#[derive(Clone, Copy, Default)]
pub struct PlaneTravel {
    /// Whether the plane moves at all, in either direction.
    pub moves: bool,
    /// The outermost absolute height that the plane moves to.
    max_height: Option<f64>,
    /// The largest offset by which the plane moves from its current height.
    max_offset: f64,
    /// Whether the plane moves to a named height, such as a neighbour's floor. Neighbours are not known until the
    /// portals have been found.
    has_unknown_target: bool,
}

/// How far triggers can move floors and ceilings, keyed by the sector id or group name that they target.
pub struct TriggerTravel<'a>(HashMap<&'a str, Travel>);

impl<'a> TriggerTravel<'a> {
    /// Collects the `move` actions of all the document's triggers.
    pub fn collect(context: &Context<'a>) -> Self {
        let mut by_target = HashMap::<&str, Travel>::new();
        for_each_trigger(context.document, |trigger, path| {
            for keys in Several::of(&trigger.moves) {
                let z_offset = context.placement_at(&path).z_offset;
                for target in keys.target.as_slice() {
                    let travel = by_target.entry(&target.0).or_default();
                    if let Some(floor) = &keys.floor {
                        travel.floor.add_move(floor, keys.back.as_ref(), z_offset, FLOOR_OUTWARD);
                    }
                    if let Some(ceiling) = &keys.ceiling {
                        travel.ceiling.add_move(ceiling, keys.back.as_ref(), z_offset, CEILING_OUTWARD);
                    }
                }
            }
        });
        Self(by_target)
    }

    /// Returns whether any trigger moves whatever has a name.
    pub fn moves(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Returns how far a sector's floor and ceiling can move, given its `lift` or `door` and the triggers that target
    /// its id or group. `z_offset` is the height of its instance.
    pub fn of_sector(&self, id: &str, group: Option<&str>, keys: &Sector, z_offset: f64) -> Travel {
        let mut travel = Travel::default();
        for triggered in [Some(id), group].into_iter().flatten().filter_map(|name| self.0.get(name)) {
            travel.floor.merge(triggered.floor);
            travel.ceiling.merge(triggered.ceiling);
        }
        if let Some(lift) = Flag::details(&keys.lift) {
            travel.floor.add_target(lift.to.as_ref(), z_offset, FLOOR_OUTWARD);
        }
        travel.ceiling.moves |= Flag::details(&keys.door).is_some();
        travel
    }
}

impl PlaneTravel {
    /// Extends the plane's range of movement to both ends of a move.
    fn add_move(&mut self, to: &Height, back: Option<&Height>, z_offset: f64, outward: f64) {
        if back.is_some() {
            self.add_target(back, z_offset, outward);
        }
        self.add_target(Some(to), z_offset, outward);
    }

    /// Extends the plane's range of movement to one height. `None` stands for a lift's default, which is
    /// a neighbour's floor.
    fn add_target(&mut self, target: Option<&Height>, z_offset: f64, outward: f64) {
        let mut added = Self { moves: true, ..Self::default() };
        match target {
            Some(Height::Absolute(height)) => added.max_height = Some((height + z_offset) * outward),
            Some(Height::Relative(relative)) if relative.of.is_none() => {
                added.max_offset = relative.plus * outward
            }
            _ => added.has_unknown_target = true,
        }
        self.merge(added);
    }

    /// Extends the plane's range of movement to cover `other` too.
    fn merge(&mut self, other: Self) {
        self.moves |= other.moves;
        self.max_height = self.max_height.into_iter().chain(other.max_height).reduce(f64::max);
        self.max_offset = self.max_offset.max(other.max_offset);
        self.has_unknown_target |= other.has_unknown_target;
    }
}

impl Travel {
    /// Returns a sector's planes with the floor as low, and the ceiling as high, as the moves that the map states in
    /// numbers take them. Heights are measured at `centre`.
    pub fn known_extent(&self, planes: SectorPlanes, centre: Point) -> SectorPlanes {
        self.extent(planes, centre, false)
    }

    /// Returns a sector's planes with the floor as low, and the ceiling as high, as they might ever go. A plane whose
    /// target height is not known yet goes to infinity.
    pub fn possible_extent(&self, planes: SectorPlanes, centre: Point) -> SectorPlanes {
        self.extent(planes, centre, true)
    }

    fn extent(&self, planes: SectorPlanes, centre: Point, includes_unknown: bool) -> SectorPlanes {
        let extend = |plane: Plane, travel: PlaneTravel, outward: f64| {
            let distance = if travel.has_unknown_target && includes_unknown {
                f64::INFINITY
            } else {
                let to_max_height =
                    travel.max_height.map_or(0.0, |height| height - plane.at(centre) * outward);
                travel.max_offset.max(to_max_height)
            };
            plane.raised(outward * distance)
        };
        SectorPlanes {
            floor: extend(planes.floor, self.floor, FLOOR_OUTWARD),
            ceiling: extend(planes.ceiling, self.ceiling, CEILING_OUTWARD),
        }
    }
}
