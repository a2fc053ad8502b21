//! A level's lines and label places, worked out once, so that drawing the plan only reads a short list.

use std::cell::OnceCell;
use std::ops::Range;

use super::trigger_marks::{TriggerMark, trigger_marks};
use crate::geometry::{Curve, Point, Segment};
use crate::level::{HeightRange, IdVec, Level, Opening, Scene, SectorId, Wall};
use crate::query::Cylinder;

/// It holds for the heights that the level had when it was made.
#[derive(Debug, Default)]
pub struct PlanGeometry {
    pub sectors: IdVec<SectorId, PlanSector>,
    pub strokes: Vec<Stroke>,
    /// From the middle of each link to where it comes out.
    pub links: Vec<Segment>,
    pub trigger_marks: Vec<TriggerMark>,
}

#[derive(Debug)]
pub struct PlanSector {
    /// At its middle.
    pub heights: HeightRange,
    /// The longer side of its bounds.
    pub extent: f64,
    pub strokes: Range<usize>,
    label: OnceCell<Option<(Point, f64)>>,
}

/// A wall; or a portal, which is listed on one of its two sides alone.
#[derive(Debug)]
pub struct Stroke {
    pub curve: Curve,
    pub kind: WallKind,
    /// For a wall, its own sector.
    pub behind: SectorId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WallKind {
    Portal,
    /// The player cannot walk through it both ways.
    Impassable,
    Solid,
    Link,
    Mirror,
}

impl WallKind {
    pub fn of(Scene { level, state }: Scene, sector: SectorId, wall: &Wall) -> Self {
        let middle = wall.curve.at(0.5);
        let shape = Cylinder::of(&level.body);
        let floor = |sector: SectorId| state.sectors[sector].floor.plane.at(middle);
        let is_passable = wall.openings.iter().any(|opening| {
            let lower_floor = floor(sector).min(floor(opening.sector));
            !opening.blocks
                && shape.fits(lower_floor, state.opening_heights(sector, opening, middle), level.tolerance())
        });
        // Under a roof, a house's wall has an opening; but to someone beside it, it is a wall.
        let has_way_down = || {
            wall.openings
                .iter()
                .any(|opening| floor(opening.sector) < floor(sector) + 2.0 * level.body.height)
        };
        match () {
            () if wall.openings.iter().any(Opening::is_mirror) => Self::Mirror,
            () if wall.openings.iter().any(|opening| opening.link.is_some()) => Self::Link,
            () if is_passable => Self::Portal,
            () if has_way_down() => Self::Impassable,
            () => Self::Solid,
        }
    }
}

impl PlanGeometry {
    pub fn of(scene: Scene) -> Self {
        let level = scene.level;
        let mut tracing = Self { trigger_marks: trigger_marks(scene), ..Self::default() };
        for sector in level.sectors.ids() {
            let first = tracing.strokes.len();
            for wall in level.walls_of(sector).map(|wall| &level.walls[wall]) {
                let kind = WallKind::of(scene, sector, wall);
                let behind = wall
                    .openings
                    .last()
                    .filter(|_| matches!(kind, WallKind::Portal | WallKind::Impassable))
                    .map_or(sector, |opening| opening.sector);
                let links = wall
                    .openings
                    .iter()
                    .filter(|_| kind == WallKind::Link)
                    .filter_map(|opening| opening.link.as_ref());
                tracing.links.extend(
                    links.map(|link| {
                        Segment::new(wall.curve.at(0.5), link.transform.point(wall.curve.at(0.5)))
                    }),
                );
                // The lower side lists it, since that is the side from which it may be a wall.
                let rank = |sector: SectorId| {
                    (scene.state.sectors[sector].floor.plane.at(wall.curve.at(0.5)), sector)
                };
                if rank(sector) <= rank(behind) {
                    tracing.strokes.push(Stroke { curve: wall.curve, kind, behind });
                }
            }
            let bounds = level.sectors[sector].bvh.bounds();
            let heights = scene.state.sectors[sector].heights_at(bounds.centre());
            let strokes = first..tracing.strokes.len();
            tracing.sectors.push(PlanSector {
                heights,
                extent: bounds.size().max(),
                strokes,
                label: OnceCell::new(),
            });
        }
        tracing
    }

    /// With its distance from the nearest wall.
    pub fn label_spot(&self, level: &Level, sector: SectorId) -> Option<(Point, f64)> {
        *self.sectors[sector].label.get_or_init(|| level.clearest_point(sector, f64::INFINITY))
    }
}
