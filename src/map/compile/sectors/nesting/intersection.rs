//! What two sectors have in common in plan.

use super::search::NestingSearch;
use crate::geometry::{Bounds, BudgetExceeded, Point};

#[derive(Default)]
pub struct Common {
    /// The corners of the common region. None if they are apart.
    pub corners: Vec<Point>,
    /// Some of the one lies outside the other.
    pub sticks_out: bool,
}

impl NestingSearch<'_, '_> {
    pub fn common(&self, one: usize, other: usize) -> Result<Common, BudgetExceeded> {
        let mut common = Common::default();
        common.sticks_out = self.classify(one, other, None, &mut common.corners)?.1;
        if !common.corners.is_empty() {
            // A hole of the other, or a part of its outline, may lie inside the one.
            common.sticks_out |=
                self.classify(other, one, Some(self.outlines.trees[one].bounds()), &mut common.corners)?.0;
        }
        Ok(common)
    }

    /// Whether any edge of `draft` runs strictly inside `other`, and whether any runs outside it. Adds the
    /// corners of what they have in common. With `only`, edges away from that box are passed over.
    fn classify(
        &self,
        draft: usize,
        other: usize,
        only: Option<Bounds>,
        corners: &mut Vec<Point>,
    ) -> Result<(bool, bool), BudgetExceeded> {
        let mesh = &self.outlines.mesh;
        let edges = self.outlines.edges(draft);
        let mut inside = false;
        let mut outside = false;
        // Where the last edge ended and whether it was inside. That holds until an edge touches the other.
        let mut last: Option<(u32, bool)> = None;
        let mut chosen: Vec<usize> = self.outlines.trees[draft]
            .search(|bounds| only.is_none_or(|only| only.intersects(bounds)))
            .collect();
        chosen.sort_unstable();
        for edge in chosen.into_iter().map(|item| edges[item]) {
            let curve = mesh.curve(edge);
            let mut along = false;
            let mut against = false;
            let mut touches = false;
            let mut crosses = false;
            self.context.budget.spend(2)?;
            for rival in self.outlines.trees[other]
                .near(curve, self.context.tolerance)
                .map(|item| self.outlines.edges(other)[item])
            {
                self.context.budget.spend(1)?;
                along |= rival.ends() == edge.ends();
                against |= rival.reversed().ends() == edge.ends();
                touches |= rival.from == edge.from;
                for point in curve.crossings(&mesh.curve(rival), self.context.tolerance) {
                    crosses = true;
                    corners.push(point);
                }
            }
            let known = last.take().filter(|last| last.0 == edge.from && !touches).map(|last| last.1);
            let is_common = if crosses {
                inside = true;
                outside = true;
                let ends = [curve.a, curve.b]
                    .map(|end| Ok((end, self.outlines.winding(self.context, other, end)? > 0)));
                for end in ends {
                    corners.extend(Some(end?).filter(|end| end.1).map(|end| end.0));
                }
                false
            } else if along || against {
                outside |= !along;
                along && !against
            } else {
                let within = known.map_or_else(
                    || {
                        self.outlines
                            .winding(
                                self.context,
                                other,
                                self.outlines.witness(edge, other, self.context.tolerance),
                            )
                            .map(|w| w > 0)
                    },
                    Ok,
                )?;
                last = Some((edge.to, within));
                inside = inside | within;
                outside = outside | !within;
                within
            };
            if is_common {
                corners.extend(curve.chords(self.context.tolerance).flat_map(|chord| [chord.a, chord.b]));
            }
        }
        Ok((inside, outside))
    }
}
