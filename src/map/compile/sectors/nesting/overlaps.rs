//! Sectors that share space, where neither is an island of the other.

use super::Nesting;
use super::search::NestingSearch;
use crate::geometry::{Bounds, BudgetExceeded, Curve, Point, Segment};
use crate::map::{Code, Problem, format_point, tidy_number};

/// An overlap this thin comes from rounding, or a slip of the finger.
const SLIVER_METRES: f64 = 0.05;

impl NestingSearch<'_, '_> {
    pub fn report_overlaps(&self) -> Result<(), BudgetExceeded> {
        let families = self.families();
        let mut position = vec![0; families.len()];
        self.layout.order.iter().enumerate().for_each(|(at, &draft)| position[draft] = at);
        for &draft in &self.layout.order {
            let shafts = std::iter::successors(Some(draft), |&island| self.hosts[island]);
            let homes: Vec<usize> =
                shafts.flat_map(|shaft| self.pierced[shaft].iter().copied()).chain([draft]).collect();
            let is_stranger = |other: usize| {
                position[other] < position[draft]
                    && !homes.iter().any(|&home| families[other].contains(&families[home].start))
            };
            for other in self.rivals(draft, self.ranges[draft], is_stranger)? {
                let corners = self.common(draft, other)?.corners;
                let is_guess =
                    self.drafts.sectors[draft].is_unreliable || self.drafts.sectors[other].is_unreliable;
                if !is_guess
                    && self.layout.style(draft).travel_planes[0].shared(
                        &self.layout.style(other).travel_planes[0],
                        &corners,
                        self.context.tolerance,
                    )
                {
                    self.context.report(self.overlap(draft.max(other), draft.min(other), &corners));
                    break;
                }
            }
        }
        Ok(())
    }

    /// For each draft, a range that holds the starts of the ranges of its islands, and of theirs.
    fn families(&self) -> Vec<std::ops::Range<usize>> {
        let Nesting { islands, order, .. } = &self.layout;
        let mut sizes = vec![1; islands.len()];
        for &host in order.iter().rev() {
            sizes[host] += islands[host].iter().map(|&island| sizes[island]).sum::<usize>();
        }
        let mut families = vec![0..0; islands.len()];
        let mut next_root = 0;
        for &host in order {
            if families[host].is_empty() {
                families[host] = next_root..next_root + sizes[host];
                next_root += sizes[host];
            }
            let mut next = families[host].start + 1;
            for &island in &islands[host] {
                families[island] = next..next + sizes[island];
                next += sizes[island];
            }
        }
        families
    }

    /// Where a wall of one starts and ends on an arc of the other without following it: the `arc` that would.
    fn arc_advice(&self, one: usize, other: usize) -> Option<String> {
        const TRIED: usize = 256;
        let sides =
            |draft: usize| self.drafts.sides[self.drafts.sectors[draft].sides.clone()].iter().take(TRIED);
        let is_on = |arc: &Curve, point: Point| {
            (arc.at(arc.fraction_at(point)) - point).norm() <= self.context.tolerance
        };
        sides(other).map(|side| side.curve).filter(|arc| !arc.is_straight()).find_map(|arc| {
            let cuts_across =
                |wall: &Curve| is_on(&arc, wall.a) && is_on(&arc, wall.b) && !is_on(&arc, wall.at(0.5));
            let wall = sides(one).map(|side| side.curve).find(cuts_across)?;
            let degrees = tidy_number(
                Curve::with_curvature(wall.a, wall.b, -arc.curvature()).sweep_angle().to_degrees(),
            );
            let id = &self.drafts.sectors[one].id;
            let from = format_point(wall.a);
            let to = format_point(wall.b);
            let other_way = -degrees;
            Some(format!(
                "to share the curve, give the wall of {id:?} from {from} to {to} \"arc\": {degrees}; \
                 or {other_way} if it is written the other way"
            ))
        })
    }

    fn overlap(&self, later: usize, earlier: usize, corners: &[Point]) -> Problem {
        let region: Bounds = corners.iter().map(|&corner| Bounds::at(corner)).collect();
        let id = |draft: usize| &self.drafts.sectors[draft].id;
        let floor = |draft: usize| self.layout.style(draft).planes.range(corners.iter().copied(), 0.0).bottom;
        let (low, high) = if floor(later) < floor(earlier) { (later, earlier) } else { (earlier, later) };
        let message = format!(
            "{:?} overlaps {:?} from {} to {}",
            id(later),
            id(earlier),
            format_point(region.min),
            format_point(region.max)
        );
        let sliver = thickness(corners);
        let rise = floor(high) - floor(low);
        let help = if self.drafts.sectors[later].origin.path == self.drafts.sectors[earlier].origin.path {
            "the copies that \"repeat\" makes must clear each other: give it a longer \"move\" or \"turn\""
                .to_owned()
        } else if let Some(advice) =
            self.arc_advice(later, earlier).or_else(|| self.arc_advice(earlier, later))
        {
            advice
        } else if sliver <= SLIVER_METRES * self.context.scale {
            format!(
                "they overlap by only {}: give the wall that they share the same corners in both",
                tidy_number(sliver)
            )
        } else if rise > self.context.tolerance
            && self.hosts[low].is_some()
            && self.sizes[low] < self.sizes[high]
        {
            format!(
                "a ceiling of {} in {:?} would fit; or if it is a stair, give it \"through\": {:?}",
                tidy_number(floor(high)),
                id(low),
                id(high)
            )
        } else if rise > self.context.tolerance
            && rise < self.context.scale
            && self.sizes[high] < self.sizes[low]
        {
            format!("move {:?} wholly inside {:?}, or wholly out of it", id(high), id(low))
        } else if rise > self.context.tolerance {
            format!(
                "move them apart, or give one a hole for the other; or a ceiling of {} in {:?} would fit",
                tidy_number(floor(high)),
                id(low)
            )
        } else {
            let top = tidy_number(self.ranges[low].top);
            format!(
                "move them apart, or one wholly inside the other; or a floor of {top} in {:?} would fit over the other's ceiling",
                id(high)
            )
        };
        Problem::new(Code::Overlap, self.drafts.sectors[later].path().key("outline"), message, help)
            .at(region.centre())
    }
}

/// The least that some points spread across a line through two of the first few.
fn thickness(points: &[Point]) -> f64 {
    let spread = |line: Segment| {
        let across = || points.iter().map(|point| line.normal().dot(&(point - line.a)));
        across().fold(0.0, f64::max) - across().fold(0.0, f64::min)
    };
    let few = &points[..points.len().min(8)];
    let lines = few.iter().flat_map(|&a| few.iter().map(move |&b| Segment::new(a, b)));
    lines.filter(|line| line.a != line.b).map(spread).fold(f64::INFINITY, f64::min)
}
