//! Finds the sectors that contain a sector: its *host*, which it is cut out of, and the storeys that it
//! names in its `through` key.

use super::search::NestingSearch;
use crate::geometry::BudgetExceeded;
use crate::level::HeightRange;
use crate::map::compile::sectors::style::explicit_planes;
use crate::map::document::Several;
use crate::map::{Code, Problem};

impl NestingSearch<'_, '_> {
    /// Returns a sector's host: the smallest other sector that contains it and shares some height with it. Among hosts
    /// of equal size, the lowest wins.
    pub fn find_host(&self, draft: usize) -> Result<Option<usize>, BudgetExceeded> {
        let tolerance = self.context.tolerance;
        let bounds = self.outlines.bounds(draft);
        let planes = explicit_planes(&self.drafts.sectors[draft], self.corners(draft));
        let extent = self.drafts.sectors[draft].travel.known_extent(planes, bounds.centre());

        let may_contain = |other: usize| {
            self.sizes[other] > self.sizes[draft]
                && self.outlines.bounds(other).expanded(tolerance).contains(&bounds)
        };
        let mut candidates = self.overlap_candidates(
            draft,
            extent.height_bounds(self.corners(draft), tolerance),
            may_contain,
        )?;
        let floor = |candidate: usize| self.height_bounds[candidate].bottom;
        candidates.sort_by(|&a, &b| {
            self.sizes[a].total_cmp(&self.sizes[b]).then(floor(a).total_cmp(&floor(b))).then(a.cmp(&b))
        });

        // A sector with a floor but no ceiling reaches up through every storey, and belongs to the one that its floor
        // is in. For example, a table under a small roof belongs to the larger room that it stands in. If the table
        // were cut out of the roof instead, it would overlap the room.
        let heights = extent.height_bounds(self.corners(draft), 0.0);
        let has_only_floor = heights.bottom.is_finite() && heights.top.is_infinite();
        let mut best = None;
        for candidate in candidates {
            let is_storey_below = |best: usize| self.height_bounds[candidate].top <= floor(best) + tolerance;
            if best.is_some_and(|best| !is_storey_below(best)) {
                continue;
            }
            let common = self.intersection(draft, candidate)?;
            let candidate_extent = &self.nesting.style(candidate).known_extent;
            if !common.sticks_out && extent.shares_height(candidate_extent, &common.corners, tolerance) {
                best = Some(candidate);
                let may_belong_lower = has_only_floor && heights.bottom < floor(candidate);
                if !may_belong_lower {
                    break;
                }
            }
        }
        Ok(best)
    }

    /// Returns the storeys that a stair or lift names in its `through` key, from the lowest up. Reports any storey that
    /// does not contain it.
    pub fn find_through_storeys(&self, index: usize) -> Result<Vec<usize>, BudgetExceeded> {
        let draft = &self.drafts.sectors[index];
        let path = || draft.path().key("through");
        let mut storeys = Vec::new();
        for id in Several::of(&draft.keys.through) {
            let Some(storey) = self.drafts.find_or_report(self.context, id, path) else { continue };
            if self.outlines.areas[storey].is_none() {
                continue;
            }
            if self.sizes[storey] <= self.sizes[index] || self.intersection(index, storey)?.sticks_out {
                let message =
                    format!("{:?} does not lie within {:?}", draft.id, self.drafts.sectors[storey].id);
                let help = "move it inside, clear of any hole";
                self.context.report(Problem::new(Code::BadValue, path(), message, help));
            } else if self.nesting.is_valid(storey) && !storeys.contains(&storey) {
                storeys.push(storey);
            }
        }
        storeys.sort_by(|&a, &b| self.height_bounds[a].top.total_cmp(&self.height_bounds[b].top));
        Ok(storeys)
    }

    /// Returns the valid sectors whose bounding boxes overlap that of the sector `draft`, whose heights may overlap
    /// `heights`, and which `accepts` returns true for.
    pub fn overlap_candidates(
        &self,
        draft: usize,
        heights: HeightRange,
        accepts: impl Fn(usize) -> bool,
    ) -> Result<Vec<usize>, BudgetExceeded> {
        // Shrinking the bounding box leaves out the neighbours that only touch it.
        let bounds = self.outlines.bounds(draft).expanded(-self.context.tolerance / 4.0);
        let mut tested = 0;
        let mut found = Vec::new();
        for other in self.index.candidates(self.index.by_plan.intersecting(bounds), heights) {
            tested += 1;
            if self.height_bounds[other].intersection(heights).height() > self.context.tolerance
                && self.nesting.is_valid(other)
                && self.outlines.bounds(other).intersects(&bounds)
                && accepts(other)
            {
                found.push(other);
            }
        }
        self.context.budget.spend(tested + 4 * found.len())?;
        Ok(found)
    }
}
