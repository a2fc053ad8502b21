//! Reports pairs of sectors that occupy the same space, where neither is an island (a sector nested inside the other).

use std::ops::Range;

use super::Nesting;
use super::search::NestingSearch;
use crate::geometry::{Bounds, BudgetExceeded, Curve, Point, Segment};
use crate::map::{Code, Problem, format_point, tidy_number};

/// An overlap that is no thicker than this probably comes from rounding or a typing mistake.
const SLIVER_METRES: f64 = 0.05;

impl NestingSearch<'_, '_> {
    /// Compares each sector with those before it in order of decreasing area, and reports its first overlap.
    pub fn report_overlaps(&self) -> Result<(), BudgetExceeded> {
        let subtrees = self.subtree_ranges();
        let is_in_subtree = |draft: usize, root: usize| subtrees[root].contains(&subtrees[draft].start);
        let mut position_in_order = vec![0; subtrees.len()];
        for (position, &draft) in self.nesting.order.iter().enumerate() {
            position_in_order[draft] = position;
        }

        for &draft in &self.nesting.order {
            // A sector may overlap its hosts (the sectors that it is nested in), any storey that it or a host goes
            // `through`, and the hosts of those storeys.
            let draft_and_hosts = std::iter::successors(Some(draft), |&island| self.hosts[island]);
            let storeys = draft_and_hosts.flat_map(|sector| self.through_storeys[sector].iter().copied());
            let storeys_and_draft: Vec<usize> = storeys.chain([draft]).collect();
            let must_be_clear = |other: usize| {
                position_in_order[other] < position_in_order[draft]
                    && !storeys_and_draft.iter().any(|&sector| is_in_subtree(sector, other))
            };

            for other in self.overlap_candidates(draft, self.height_bounds[draft], must_be_clear)? {
                let corners = self.intersection(draft, other)?.corners;
                if self.drafts.sectors[draft].is_unreliable || self.drafts.sectors[other].is_unreliable {
                    continue;
                }
                let [extent, other_extent] =
                    [draft, other].map(|draft| &self.nesting.style(draft).known_extent);
                if extent.shares_height(other_extent, &corners, self.context.tolerance) {
                    self.context.report(self.overlap_problem(draft.max(other), draft.min(other), &corners));
                    break;
                }
            }
        }
        Ok(())
    }

    /// Numbers the trees of nested sectors in pre-order, and returns the range of numbers in each sector's subtree. A
    /// sector's own number is the start of its range, so testing whether one sector is inside another takes one step.
    fn subtree_ranges(&self) -> Vec<Range<usize>> {
        let Nesting { islands, order, .. } = &self.nesting;
        let mut subtree_sizes = vec![1; islands.len()];
        for &host in order.iter().rev() {
            subtree_sizes[host] += islands[host].iter().map(|&island| subtree_sizes[island]).sum::<usize>();
        }

        let mut ranges = vec![0..0; islands.len()];
        let mut next_root = 0;
        for &host in order {
            if ranges[host].is_empty() {
                ranges[host] = next_root..next_root + subtree_sizes[host];
                next_root += subtree_sizes[host];
            }
            let mut next = ranges[host].start + 1;
            for &island in &islands[host] {
                ranges[island] = next..next + subtree_sizes[island];
                next += subtree_sizes[island];
            }
        }
        ranges
    }

    /// Builds the error for two sectors that overlap in the region with the given corners. `later` is the sector that
    /// comes later in the document.
    fn overlap_problem(&self, later: usize, earlier: usize, corners: &[Point]) -> Problem {
        let region: Bounds = corners.iter().map(|&corner| Bounds::at(corner)).collect();
        let message = format!(
            "{:?} overlaps {:?} from {} to {}",
            self.drafts.sectors[later].id,
            self.drafts.sectors[earlier].id,
            format_point(region.min),
            format_point(region.max)
        );
        let help = self.overlap_help(later, earlier, corners);
        Problem::new(Code::Overlap, self.drafts.sectors[later].path().key("outline"), message, help)
            .at(region.centre())
    }

    /// Guesses the cause of an overlap, and returns advice on how to fix it.
    fn overlap_help(&self, later: usize, earlier: usize, corners: &[Point]) -> String {
        if self.drafts.sectors[later].origin.path == self.drafts.sectors[earlier].origin.path {
            return "the copies that \"repeat\" makes must not overlap: give it a larger \"move\" or \"turn\"".to_owned();
        }
        if let Some(help) = self.arc_help(later, earlier).or_else(|| self.arc_help(earlier, later)) {
            return help;
        }
        let thickness = thickness(corners);
        if thickness <= SLIVER_METRES * self.context.scale {
            let thickness = tidy_number(thickness);
            return format!(
                "they overlap by only {thickness}: give the wall that they share the same corners in both"
            );
        }
        self.height_help(later, earlier, corners)
    }

    /// Returns advice on an overlap, chosen by comparing the floor heights and the sizes of the two sectors.
    fn height_help(&self, later: usize, earlier: usize, corners: &[Point]) -> String {
        let floor = |draft: usize| {
            self.nesting.style(draft).planes.height_bounds(corners.iter().copied(), 0.0).bottom
        };
        let (low, high) = if floor(later) < floor(earlier) { (later, earlier) } else { (earlier, later) };
        let low_id = &self.drafts.sectors[low].id;
        let high_id = &self.drafts.sectors[high].id;
        let high_floor = tidy_number(floor(high));
        let rise = floor(high) - floor(low);
        let floors_differ = rise > self.context.tolerance;

        if floors_differ && self.hosts[low].is_some() && self.sizes[low] < self.sizes[high] {
            // The lower sector stands inside a room, and reaches up into the storey above that room.
            format!(
                "a ceiling of {high_floor} in {low_id:?} would fit; or if it is a stair, give it \"through\": {high_id:?}"
            )
        } else if floors_differ && rise < self.context.scale && self.sizes[high] < self.sizes[low] {
            // A platform less than a metre high was probably meant to lie wholly inside the lower sector.
            format!("move {high_id:?} wholly inside {low_id:?}, or wholly out of it")
        } else if floors_differ {
            format!(
                "move them apart, or give one a hole for the other; or a ceiling of {high_floor} in {low_id:?} would fit"
            )
        } else {
            let top = tidy_number(self.height_bounds[low].top);
            format!(
                "move them apart, or give one \"trim\": true; or a floor of {top} in {high_id:?} would fit over the other's ceiling"
            )
        }
    }

    /// Looks for a wall of the sector `draft` that starts and ends on an arc of the sector `other` without following
    /// that arc. If there is one, returns advice that gives the `arc` value which would make the wall follow it.
    fn arc_help(&self, draft: usize, other: usize) -> Option<String> {
        const MAX_SIDES_TRIED: usize = 256;
        let curves =
            |draft: usize| self.drafts.sides_of(draft).iter().take(MAX_SIDES_TRIED).map(|side| side.curve);
        for arc in curves(other).filter(|curve| !curve.is_straight()) {
            let is_on_arc =
                |point: Point| (arc.at(arc.fraction_at(point)) - point).norm() <= self.context.tolerance;
            let cuts_across =
                |wall: &Curve| is_on_arc(wall.a) && is_on_arc(wall.b) && !is_on_arc(wall.at(0.5));
            let Some(wall) = curves(draft).find(cuts_across) else { continue };

            let matching_arc = Curve::with_curvature(wall.a, wall.b, -arc.curvature());
            let degrees = tidy_number(matching_arc.sweep_angle().to_degrees());
            let reversed_degrees = -degrees;
            let id = &self.drafts.sectors[draft].id;
            let from = format_point(wall.a);
            let to = format_point(wall.b);
            return Some(format!(
                "to share the curve, give the wall of {id:?} from {from} to {to} \"arc\": {degrees}; \
                 or {reversed_degrees} if it is written the other way; or give the sector \"trim\": true"
            ));
        }
        None
    }
}

/// Estimates the thickness of a set of points. It tries each line through two of the first few points, and returns
/// the smallest width of the set at right angles to such a line.
fn thickness(points: &[Point]) -> f64 {
    const MAX_POINTS_TRIED: usize = 8;
    let width_across = |line: Segment| {
        let distances = || points.iter().map(|point| line.normal().dot(&(point - line.a)));
        distances().fold(0.0, f64::max) - distances().fold(0.0, f64::min)
    };
    let tried = &points[..points.len().min(MAX_POINTS_TRIED)];
    let lines = tried.iter().flat_map(|&a| tried.iter().map(move |&b| Segment::new(a, b)));
    lines.filter(|line| line.a != line.b).map(width_across).fold(f64::INFINITY, f64::min)
}
