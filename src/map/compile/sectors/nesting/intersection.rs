//! Finds the region that two sectors have in common when they are seen from above.

use super::search::NestingSearch;
use crate::geometry::{Bounds, BudgetExceeded, Edge, Point};

/// The region that two sectors have in common, seen from above.
pub struct Intersection {
    /// The corners of the common region, in no particular order. The list is empty if the sectors do not overlap.
    pub corners: Vec<Point>,
    /// Whether some part of the first sector lies outside the second.
    pub sticks_out: bool,
}

/// Whether the edges of one sector run inside another sector, outside it, or both.
#[derive(Default)]
struct EdgeClasses {
    /// Whether any edge runs strictly inside the other sector, and not just along its boundary.
    any_inside: bool,
    any_outside: bool,
}

/// How one edge meets the boundary of a sector.
#[derive(Default)]
struct BoundaryContact {
    /// Whether the boundary has the same edge, in the same direction.
    runs_along: bool,
    /// Whether the boundary has the same edge, in the opposite direction.
    runs_against: bool,
    starts_on_boundary: bool,
    crosses: bool,
}

impl NestingSearch<'_, '_> {
    pub fn intersection(&self, first: usize, second: usize) -> Result<Intersection, BudgetExceeded> {
        let mut corners = Vec::new();
        let mut sticks_out = self.classify_edges(first, second, None, &mut corners)?.any_outside;
        if !corners.is_empty() {
            // The first sector also sticks out if a hole of the second, or a part of its outline, lies
            // inside the first.
            let first_bounds = Some(self.outlines.bounds(first));
            sticks_out |= self.classify_edges(second, first, first_bounds, &mut corners)?.any_inside;
        }
        Ok(Intersection { corners, sticks_out })
    }

    /// Classifies the edges of the sector `draft` as inside or outside the sector `other`, and adds the corners that
    /// they contribute to the common region. If `region` is given, edges that are far from that box are skipped.
    fn classify_edges(
        &self,
        draft: usize,
        other: usize,
        region: Option<Bounds>,
        corners: &mut Vec<Point>,
    ) -> Result<EdgeClasses, BudgetExceeded> {
        let Self { context, outlines, .. } = *self;
        let is_inside_other =
            |point: Point| outlines.winding(context, other, point).map(|winding| winding > 0);
        let mut edge_indices: Vec<usize> = outlines.bvhs[draft]
            .search(|bounds| region.is_none_or(|region| region.intersects(bounds)))
            .collect();
        edge_indices.sort_unstable();

        let mut classes = EdgeClasses::default();
        // The vertex at which the previous edge ended, and whether that edge was inside. The next edge has the same
        // answer unless it touches the boundary, which saves a winding test.
        let mut previous: Option<(u32, bool)> = None;
        for index in edge_indices {
            let edge = outlines.edges(draft)[index];
            let curve = outlines.mesh.curve(edge);
            let contact = self.boundary_contact(edge, other, corners)?;
            let previous_end = previous.take();

            let bounds_common_region = if contact.crosses {
                classes.any_inside = true;
                classes.any_outside = true;
                for end in [curve.a, curve.b] {
                    if is_inside_other(end)? {
                        corners.push(end);
                    }
                }
                false
            } else if contact.runs_along || contact.runs_against {
                classes.any_outside |= !contact.runs_along;
                contact.runs_along && !contact.runs_against
            } else {
                let is_inside = match previous_end {
                    Some((vertex, was_inside)) if vertex == edge.from && !contact.starts_on_boundary => {
                        was_inside
                    }
                    _ => is_inside_other(outlines.sample_point(edge, other, context.tolerance))?,
                };
                previous = Some((edge.to, is_inside));
                classes.any_inside |= is_inside;
                classes.any_outside |= !is_inside;
                is_inside
            };
            if bounds_common_region {
                corners.extend(curve.chords(context.tolerance).flat_map(|chord| [chord.a, chord.b]));
            }
        }
        Ok(classes)
    }

    /// Compares an edge with the boundary of a sector, and adds the points where they cross to `crossings`.
    fn boundary_contact(
        &self,
        edge: Edge,
        draft: usize,
        crossings: &mut Vec<Point>,
    ) -> Result<BoundaryContact, BudgetExceeded> {
        let Self { context, outlines, .. } = *self;
        let curve = outlines.mesh.curve(edge);
        let mut contact = BoundaryContact::default();
        context.budget.spend(2)?;
        for index in outlines.bvhs[draft].near(curve, context.tolerance) {
            context.budget.spend(1)?;
            let boundary = outlines.edges(draft)[index];
            contact.runs_along |= boundary.ends() == edge.ends();
            contact.runs_against |= boundary.reversed().ends() == edge.ends();
            contact.starts_on_boundary |= boundary.from == edge.from;
            for point in curve.crossings(&outlines.mesh.curve(boundary), context.tolerance) {
                contact.crosses = true;
                crossings.push(point);
            }
        }
        Ok(contact)
    }
}
