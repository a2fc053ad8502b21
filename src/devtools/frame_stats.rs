//! What the renderer did in one frame, summed up from its own walk.

use std::collections::HashMap;

use crate::geometry::Segment;
use crate::level::{Scene, SectorId, WallId};
use crate::query::SurfaceKind;
use crate::render::FrameRecord;
use crate::render::fast::{STRIP_WIDTH, Step, Strip};

/// What became of a wall of a sector that was visited. The rest lay outside the view, or behind another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WallVisibility {
    FacesAway,
    Drawn,
}

#[derive(Debug, Default)]
pub struct FrameStats {
    /// The sectors visited, each with the fewest portals that it was seen through.
    pub depths: HashMap<SectorId, u32>,
    /// In the order of the walls.
    pub verdicts: Vec<(WallId, WallVisibility)>,
    /// The outlines, on the map, of what the rays passed over, and of the floor that is in the picture.
    pub swept: Vec<Segment>,
    pub floor: Vec<Segment>,
    pub steps: usize,
    pub spans: usize,
    pub wall_tests: u64,
    pub deepest: u32,
    /// Columns that ran out of budget.
    pub ran_out: usize,
}

impl FrameStats {
    pub fn gather(&mut self, scene: Scene, record: &FrameRecord) {
        self.depths.clear();
        self.verdicts.clear();
        self.swept.clear();
        self.floor.clear();
        self.steps = 0;
        self.spans = 0;
        self.wall_tests = 0;
        self.ran_out = 0;
        for strip in record.strips.iter().map(|kept| &kept.strip) {
            self.steps += strip.bundles.iter().map(|bundle| bundle.columns().count()).sum::<usize>();
            self.spans +=
                strip.runs.iter().map(|run| run.columns().count()).sum::<usize>() + strip.layers.len();
            self.wall_tests += strip.bundles.iter().map(|bundle| u64::from(bundle.wall_tests)).sum::<u64>();
            self.ran_out += strip.out_of_budget.count();
            self.verdicts
                .extend(strip.visibility.back_faces.iter().map(|&wall| (wall, WallVisibility::FacesAway)));

            self.add_steps(strip);
            self.add_floors(scene, strip);
        }
        self.verdicts.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.cmp(&a.1)));
        self.verdicts.dedup_by_key(|entry| entry.0);
        self.deepest = self.depths.values().copied().max().unwrap_or(0);
    }

    fn add_steps(&mut self, strip: &Strip) {
        for ends @ [first, _] in stretches(strip.steps()) {
            let Step { sector, wall: Some(wall), .. } = first else { continue };
            let portals = strip.portals_before(&first);
            self.depths.entry(sector).and_modify(|least| *least = portals.min(*least)).or_insert(portals);
            self.verdicts.push((wall, WallVisibility::Drawn));
            self.swept.extend(outline(strip, ends.map(|step| (step, [step.near, step.far]))));
        }
    }

    fn add_floors(&mut self, scene: Scene, strip: &Strip) {
        for run in strip.runs.iter().filter(|run| run.kind == SurfaceKind::Floor) {
            let depths = |step: Step| {
                let span = strip.span_at(run, step.column);
                (step, [span.rows.bottom, span.rows.top - 1].map(|row| strip.depth_at(scene, &span, row)))
            };
            let steps = run.columns().iter().map(|column| strip.step_at(run.bundle, column));
            self.floor.extend(stretches(steps).flat_map(|ends| outline(strip, ends.map(depths))));
        }
    }

    pub fn count(&self, verdict: WallVisibility) -> usize {
        self.verdicts.iter().filter(|entry| entry.1 == verdict).count()
    }
}

/// The first and the last of each row of neighbouring steps that go to one wall together.
fn stretches(steps: impl Iterator<Item = Step>) -> impl Iterator<Item = [Step; 2]> {
    let mut steps = steps.peekable();
    std::iter::from_fn(move || {
        let first = steps.next()?;
        let after = |last: &Step| {
            steps.next_if(|next| {
                (next.bundle, next.wall, next.column) == (last.bundle, last.wall, last.column + 1)
            })
        };
        Some([first, std::iter::successors(Some(first), after).last()?])
    })
}

/// Of what the columns from that of one step to that of another pass over, between two depths in each.
fn outline(strip: &Strip, [(first, left), (last, right)]: [(Step, [f64; 2]); 2]) -> [Segment; 4] {
    let view = strip.view(&first);
    let half = strip.projection.pixel_size[0] / 2.0;
    let at = |step: Step, aside: f64, depth: f64| {
        view.eye.at + view.direction(strip.k(step.column) + aside) * depth
    };
    let mut corners = [
        at(first, -half, left[0]),
        at(last, half, right[0]),
        at(last, half, right[1]),
        at(first, -half, left[1]),
    ];
    if view.handedness < 0.0 {
        // All must wind the same way, or those that overlap would cancel.
        corners.reverse();
    }
    [0, 1, 2, 3].map(|corner| Segment::new(corners[corner], corners[(corner + 1) % 4]))
}

impl FrameRecord {
    /// Returns the column and row of the recorded walk that a pixel of the frame shows. They are the pixel's own, unless
    /// the camera was rolled.
    pub fn source_pixel(&self, x: u32, y: u32) -> [u32; 2] {
        self.roll.map_or([x, y], |roll| roll.source_pixel(x, y))
    }

    /// Returns the strip that contains a column of the walk, and the column's index within that strip.
    pub fn column(&self, x: u32) -> Option<(&Strip, usize)> {
        let strip = &self.strips.get(x as usize / STRIP_WIDTH)?.strip;
        let index = x as usize % STRIP_WIDTH;
        (index < strip.columns.len()).then_some((strip, index))
    }
}
