//! Summarises what the fast renderer did in one frame, from the record of its portal walk.

use std::collections::HashMap;

use crate::geometry::Segment;
use crate::level::{Scene, SectorId, WallId};
use crate::query::SurfaceKind;
use crate::render::FrameRecord;
use crate::render::fast::{Step, Strip};

/// What the renderer did with a wall of a visited sector. A wall that was outside the view, or hidden behind another
/// wall, has neither value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WallVisibility {
    /// The wall was culled as a back face.
    FacesAway,
    /// A ray hit the wall, and either drew it or passed through it.
    Drawn,
}

#[derive(Debug, Default)]
pub struct FrameStats {
    /// For each visited sector, the smallest number of portals that it was seen through.
    pub portal_depths: HashMap<SectorId, u32>,
    /// The walls that were drawn or culled, sorted by id.
    pub walls: Vec<(WallId, WallVisibility)>,
    /// The edges, in map coordinates, of the polygons that the rays passed over.
    pub swept_area: Vec<Segment>,
    /// The edges, in map coordinates, of the parts of the floor that are visible in the frame.
    pub visible_floor: Vec<Segment>,
    /// The number of times that a column crossed a sector.
    pub steps: usize,
    pub spans: usize,
    pub wall_tests: u64,
    /// The largest value in `portal_depths`.
    pub max_portal_depth: u32,
    /// The number of columns whose rays were stopped because they crossed too many sectors, or too many links and
    /// mirrors.
    pub columns_out_of_budget: usize,
}

/// One column's passage over a part of the map, between two depths.
struct RayInterval {
    step: Step,
    near: f64,
    far: f64,
}

impl FrameStats {
    /// Replaces the statistics with those of a recorded frame, and reuses the buffers.
    pub fn gather(&mut self, scene: Scene, record: &FrameRecord) {
        self.clear();
        for recorded in &record.strips {
            let strip = &recorded.strip;
            self.add_counts(strip);
            let back_faces = &strip.visibility.back_faces;
            self.walls.extend(back_faces.iter().map(|&wall| (wall, WallVisibility::FacesAway)));
            self.add_steps(strip);
            self.add_floors(scene, strip);
        }
        // A wall that was culled in one place and drawn in another counts as drawn, so `Drawn` must sort first.
        self.walls.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.cmp(&a.1)));
        self.walls.dedup_by_key(|&mut (wall, _)| wall);
        self.max_portal_depth = self.portal_depths.values().copied().max().unwrap_or(0);
    }

    pub fn count_walls(&self, wanted: WallVisibility) -> usize {
        self.walls.iter().filter(|&&(_, visibility)| visibility == wanted).count()
    }

    fn clear(&mut self) {
        self.portal_depths.clear();
        self.walls.clear();
        self.swept_area.clear();
        self.visible_floor.clear();
        self.steps = 0;
        self.spans = 0;
        self.wall_tests = 0;
        self.columns_out_of_budget = 0;
    }

    fn add_counts(&mut self, strip: &Strip) {
        for bundle in &strip.bundles {
            self.steps += bundle.columns().count();
            self.wall_tests += u64::from(bundle.wall_tests);
        }
        for run in &strip.runs {
            self.spans += run.columns().count();
        }
        self.spans += strip.layers.len();
        self.columns_out_of_budget += strip.out_of_budget.count();
    }

    /// Adds the sectors that a strip visited, the walls that it hit, and the area that its rays passed over.
    fn add_steps(&mut self, strip: &Strip) {
        for ends @ [first, _] in group_by_wall(strip.steps()) {
            let Step { sector, wall: Some(wall), .. } = first else { continue };
            let portals = strip.portals_before(&first);
            let depth = self.portal_depths.entry(sector).or_insert(portals);
            *depth = portals.min(*depth);
            self.walls.push((wall, WallVisibility::Drawn));
            let intervals = ends.map(|step| RayInterval { step, near: step.near, far: step.far });
            self.swept_area.extend(quad_between(strip, intervals));
        }
    }

    /// Adds the parts of the floor that a strip shows.
    fn add_floors(&mut self, scene: Scene, strip: &Strip) {
        for run in strip.runs.iter().filter(|run| run.kind == SurfaceKind::Floor) {
            let visible_interval = |step: Step| {
                let span = strip.span_at(run, step.column);
                let near = strip.depth_at(scene, &span, span.rows.bottom);
                let far = strip.depth_at(scene, &span, span.rows.top - 1);
                RayInterval { step, near, far }
            };
            let steps = run.columns().iter().map(|column| strip.step_at(run.bundle, column));
            for ends in group_by_wall(steps) {
                self.visible_floor.extend(quad_between(strip, ends.map(visible_interval)));
            }
        }
    }
}

/// Groups the sector crossings of neighbouring columns whose rays travel together and hit the same wall. Yields the
/// leftmost and the rightmost crossing of each group.
fn group_by_wall(steps: impl Iterator<Item = Step>) -> impl Iterator<Item = [Step; 2]> {
    let continues = |last: &Step, next: &Step| {
        next.bundle == last.bundle && next.wall == last.wall && next.column == last.column + 1
    };
    let mut steps = steps.peekable();
    std::iter::from_fn(move || {
        let first = steps.next()?;
        let mut last = first;
        while let Some(next) = steps.next_if(|next| continues(&last, next)) {
            last = next;
        }
        Some([first, last])
    })
}

/// Returns the edges of the quadrilateral on the map that a group of columns covers, given its two outermost columns.
fn quad_between(strip: &Strip, [left, right]: [RayInterval; 2]) -> [Segment; 4] {
    let view = strip.view(&left.step);
    let half_pixel = strip.projection.pixel_size[0] / 2.0;
    let left_edge = view.direction(strip.k(left.step.column) - half_pixel);
    let right_edge = view.direction(strip.k(right.step.column) + half_pixel);
    let mut corners = [
        view.eye.at + left_edge * left.near,
        view.eye.at + right_edge * right.near,
        view.eye.at + right_edge * right.far,
        view.eye.at + left_edge * left.far,
    ];
    if view.handedness < 0.0 {
        // A mirror reverses the winding. Overlapping polygons with opposite windings would cancel when they are filled.
        corners.reverse();
    }
    [0, 1, 2, 3].map(|corner| Segment::new(corners[corner], corners[(corner + 1) % 4]))
}
