//! Precomputes a level's lines and label positions, so that drawing the plan only has to read a short list.

use std::cell::OnceCell;
use std::ops::Range;

use super::trigger_marks::{TriggerMark, trigger_marks};
use crate::geometry::{Curve, Point, Segment};
use crate::level::{HeightRange, IdVec, Level, Opening, Scene, SectorId, Wall};
use crate::query::Cylinder;

/// An opening whose floor is at least this many body heights above the sector's floor is drawn as a solid wall.
const OUT_OF_REACH_IN_BODY_HEIGHTS: f64 = 2.0;

/// The plan's shapes in map coordinates. They depend on the sectors' heights, so a moving door or lift makes them out
/// of date.
#[derive(Debug, Default)]
pub struct PlanGeometry {
    pub sectors: IdVec<SectorId, PlanSector>,
    walls: Vec<PlanWall>,
    /// For each link, a line from its midpoint to the point where it comes out.
    pub links: Vec<Segment>,
    pub trigger_marks: Vec<TriggerMark>,
}

#[derive(Debug)]
pub struct PlanSector {
    /// The floor and ceiling heights at the centre of the sector's bounding box.
    pub heights: HeightRange,
    /// The length of the longer side of the sector's bounding box.
    pub extent: f64,
    /// The sector's range in `PlanGeometry::walls`.
    walls: Range<usize>,
    /// The cached position of the sector's label, and its distance to the nearest wall. See
    /// [`PlanGeometry::label_anchor`].
    label_anchor: OnceCell<Option<(Point, f64)>>,
}

/// One line of the plan. A portal is listed by only one of its two sectors, so that it is drawn once.
#[derive(Debug)]
pub struct PlanWall {
    pub curve: Curve,
    pub kind: WallKind,
    /// The sector on the other side of a portal. For any other kind of wall, this is the wall's own sector.
    pub behind: SectorId,
}

/// The classification that decides how the plan draws a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WallKind {
    Portal,
    /// A portal that the player cannot walk through in both directions.
    Impassable,
    Solid,
    Link,
    Mirror,
}

impl WallKind {
    /// Classifies one of a sector's walls by the heights at its midpoint.
    pub fn of(Scene { level, state }: Scene, sector: SectorId, wall: &Wall) -> Self {
        let midpoint = wall.curve.at(0.5);
        let body = Cylinder::of(&level.body);
        let floor_of = |sector: SectorId| state.sectors[sector].floor.plane.at(midpoint);
        let is_passable = |opening: &Opening| {
            let lower_floor = floor_of(sector).min(floor_of(opening.sector));
            !opening.blocks
                && body.fits(lower_floor, state.opening_heights(sector, opening, midpoint), level.tolerance())
        };
        // The wall of a house has an opening onto its roof, but to someone who stands beside it, it is a solid wall.
        let is_within_reach = |opening: &Opening| {
            floor_of(opening.sector) < floor_of(sector) + OUT_OF_REACH_IN_BODY_HEIGHTS * level.body.height
        };

        if wall.openings.iter().any(Opening::is_mirror) {
            Self::Mirror
        } else if wall.openings.iter().any(|opening| opening.link.is_some()) {
            Self::Link
        } else if wall.openings.iter().any(is_passable) {
            Self::Portal
        } else if wall.openings.iter().any(is_within_reach) {
            Self::Impassable
        } else {
            Self::Solid
        }
    }
}

impl PlanGeometry {
    pub fn of(scene: Scene) -> Self {
        let level = scene.level;
        let mut geometry = Self { trigger_marks: trigger_marks(scene), ..Self::default() };
        for sector in level.sectors.ids() {
            let first_wall = geometry.walls.len();
            for wall in level.walls_of(sector) {
                geometry.add_wall(scene, sector, &level.walls[wall]);
            }
            let bounds = level.sectors[sector].bvh.bounds();
            geometry.sectors.push(PlanSector {
                heights: scene.state.sectors[sector].heights_at(bounds.centre()),
                extent: bounds.size().max(),
                walls: first_wall..geometry.walls.len(),
                label_anchor: OnceCell::new(),
            });
        }
        geometry
    }

    fn add_wall(&mut self, scene: Scene, sector: SectorId, wall: &Wall) {
        let kind = WallKind::of(scene, sector, wall);
        let midpoint = wall.curve.at(0.5);
        if kind == WallKind::Link {
            for link in wall.openings.iter().filter_map(|opening| opening.link.as_ref()) {
                self.links.push(Segment::new(midpoint, link.transform.point(midpoint)));
            }
        }

        let behind = match (kind, wall.openings.last()) {
            (WallKind::Portal | WallKind::Impassable, Some(opening)) => opening.sector,
            _ => sector,
        };
        // A portal is stored once, with the sector that has the lower floor, because from that side it may look solid.
        let floor_and_id = |sector: SectorId| (scene.state.sectors[sector].floor.plane.at(midpoint), sector);
        if floor_and_id(sector) <= floor_and_id(behind) {
            self.walls.push(PlanWall { curve: wall.curve, kind, behind });
        }
    }

    pub fn walls_of(&self, sector: SectorId) -> &[PlanWall] {
        &self.walls[self.sectors[sector].walls.clone()]
    }

    /// Returns the point at which to label a sector, and the distance from that point to the nearest wall.
    pub fn label_anchor(&self, level: &Level, sector: SectorId) -> Option<(Point, f64)> {
        *self.sectors[sector].label_anchor.get_or_init(|| level.clearest_point(sector, f64::INFINITY))
    }
}
