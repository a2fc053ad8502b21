//! How far each sector's floor can sink and its ceiling rise. Sectors share height over all of that.

use std::collections::HashMap;

use super::planes::SectorPlanes;
use crate::geometry::Plane;
use crate::map::compile::context::Context;
use crate::map::compile::document_keys::all_triggers;
use crate::map::document::{Flag, Height, Sector, Several};

#[derive(Clone, Copy, Default)]
pub struct Travel {
    pub floor: Range,
    pub ceiling: Range,
}

/// Measured outwards: down for a floor, and up for a ceiling.
#[derive(Clone, Copy, Default)]
pub struct Range {
    pub moves: bool,
    to: Option<f64>,
    by: f64,
    /// It goes to the height of a neighbour, which is not known until the portals are.
    is_open: bool,
}

/// By the id or group that a trigger names.
pub struct Travels<'a>(HashMap<&'a str, Travel>);

impl<'a> Travels<'a> {
    pub fn survey(context: &Context<'a>) -> Self {
        let mut travels = HashMap::<&str, Travel>::new();
        for written in all_triggers(context.document).flat_map(|trigger| Several::of(&trigger.moves)) {
            for target in written.target.as_slice() {
                let travel = travels.entry(&target.0).or_default();
                for (range, goal, outward) in
                    [(&mut travel.floor, &written.floor, -1.0), (&mut travel.ceiling, &written.ceiling, 1.0)]
                {
                    goal.iter()
                        .flat_map(|goal| written.back.iter().chain([goal]))
                        .for_each(|goal| range.add(Some(goal), outward));
                }
            }
        }
        Self(travels)
    }

    pub fn of(&self, id: &str, group: Option<&str>, sector: &Sector) -> Travel {
        let mut travel = Travel::default();
        for named in [Some(id), group].into_iter().filter_map(|name| self.0.get(name?)) {
            travel =
                Travel { floor: travel.floor.and(named.floor), ceiling: travel.ceiling.and(named.ceiling) };
        }
        if let Some(lift) = Flag::details(&sector.lift) {
            travel.floor.add(lift.to.as_ref(), -1.0);
        }
        travel.ceiling.moves |= Flag::details(&sector.door).is_some();
        travel
    }
}

impl Range {
    fn add(&mut self, goal: Option<&Height>, outward: f64) {
        let still = Self { moves: true, ..Self::default() };
        *self = self.and(match goal {
            Some(Height::Absolute(height)) => Self { to: Some(height * outward), ..still },
            Some(Height::Relative(relative)) if relative.of.is_none() => {
                Self { by: relative.plus * outward, ..still }
            }
            _ => Self { is_open: true, ..still },
        });
    }

    fn and(self, other: Self) -> Self {
        let to = self.to.into_iter().chain(other.to).reduce(f64::max);
        Self {
            moves: self.moves || other.moves,
            to,
            by: self.by.max(other.by),
            is_open: self.is_open || other.is_open,
        }
    }
}

impl Travel {
    /// As far as the map says in numbers; and with `to_neighbours`, without end where it names a neighbour.
    pub fn widen(
        &self,
        heights: SectorPlanes,
        middle: crate::geometry::Point,
        to_neighbours: bool,
    ) -> SectorPlanes {
        let widen = |plane: Plane, range: Range, outward: f64| {
            let to_goal = range.to.map_or(0.0, |to| to - plane.at(middle) * outward);
            plane.raised(
                outward * if range.is_open && to_neighbours { f64::INFINITY } else { range.by.max(to_goal) },
            )
        };
        SectorPlanes {
            floor: widen(heights.floor, self.floor, -1.0),
            ceiling: widen(heights.ceiling, self.ceiling, 1.0),
        }
    }
}
