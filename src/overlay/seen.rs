//! What the renderer did in one frame, summed up from its own walk.

use std::collections::HashMap;

use crate::cast::{Column, Part, Scene, Step, Strip, View};
use crate::geometry::{Point, Segment};
use crate::level::{SectorId, WallId};
use crate::render::Record;

/// What became of a wall of a sector that was visited. The rest lay outside the view, or behind another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    FacesAway,
    Drawn,
}

#[derive(Debug, Default)]
pub struct Seen {
    /// The sectors visited, each with the fewest portals that it was seen through.
    pub depths: HashMap<SectorId, u32>,
    /// In the order of the walls.
    pub verdicts: Vec<(WallId, Verdict)>,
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

impl Seen {
    pub fn gather(&mut self, scene: Scene, record: &Record) {
        self.depths.clear();
        self.verdicts.clear();
        self.swept.clear();
        self.floor.clear();
        (self.steps, self.spans, self.wall_tests, self.ran_out) = (0, 0, 0, 0);
        for strip in record.strips.iter().map(|kept| &kept.strip) {
            self.steps += strip.steps.len();
            self.spans += strip.spans.len() + strip.layers.len();
            self.wall_tests += strip.columns.iter().map(|column| u64::from(column.wall_tests)).sum::<u64>();
            self.ran_out += strip.columns.iter().filter(|column| column.ran_out).count();
            self.verdicts.extend(strip.sights.averted.iter().map(|&wall| (wall, Verdict::FacesAway)));

            let walls = |column: &Column| strip.steps[column.steps.clone()].iter().map(|step| step.wall);
            for alike in strip.columns.chunk_by(|a, b| walls(a).eq(walls(b))) {
                self.add(scene, strip, &alike[0], &alike[alike.len() - 1]);
            }
        }
        self.verdicts.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.cmp(&a.1)));
        self.verdicts.dedup_by_key(|entry| entry.0);
        self.deepest = self.depths.values().copied().max().unwrap_or(0);
    }

    /// Adds the columns from `first` to `last`, which all met the same walls.
    fn add(&mut self, scene: Scene, strip: &Strip, first: &Column, last: &Column) {
        let half = 0.5 / strip.lens.columns_per_k;

        let quad = |view: &View, left: [f64; 2], right: [f64; 2]| {
            let at = |k: f64, depth: f64| view.eye.at + view.direction(k) * depth;
            let mut corners: [Point; 4] = [
                at(first.k - half, left[0]),
                at(last.k + half, right[0]),
                at(last.k + half, right[1]),
                at(first.k - half, left[1]),
            ];
            if view.handedness < 0.0 {
                // All must wind the same way, or those that overlap would cancel.
                corners.reverse();
            }
            corners
        };
        let floor_of = |column: &Column, index: usize| {
            let span = strip.spans[column.spans.clone()]
                .iter()
                .find(|span| span.step as usize == index && span.part == Part::Floor)?;
            Some([span.rows.bottom, span.rows.top - 1].map(|row| strip.depth_at(scene, column.k, span, row)))
        };
        let mut farthest = [0.0_f64; 2];
        for (left, right) in first.steps.clone().zip(last.steps.clone()) {
            let Step { sector, wall: Some(wall), portals, near, far, view, .. } = strip.steps[left] else {
                continue;
            };
            self.depths.entry(sector).and_modify(|least| *least = portals.min(*least)).or_insert(portals);
            self.verdicts.push((wall, Verdict::Drawn));
            let (seen_by, other) = (strip.view(&strip.steps[left]), &strip.steps[right]);
            if view == 0 {
                farthest = [farthest[0].max(far), farthest[1].max(other.far)];
            } else {
                self.swept.extend(super::canvas::edges_of(&quad(
                    seen_by,
                    [near, far],
                    [other.near, other.far],
                )));
            }
            if let (Some(left), Some(right)) = (floor_of(first, left), floor_of(last, right)) {
                self.floor.extend(super::canvas::edges_of(&quad(seen_by, left, right)));
            }
        }
        self.swept.extend(super::canvas::edges_of(&quad(
            strip.first_view(),
            [0.0, farthest[0]],
            [0.0, farthest[1]],
        )));
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.verdicts.iter().filter(|entry| entry.1 == verdict).count()
    }
}
