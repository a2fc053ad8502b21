//! Checks that a sector's outline and holes do not cross, and that each of them encloses some area.

use std::collections::HashMap;

use super::drafts::{Drafts, Side};
use super::outlines::Outlines;
use crate::geometry::{BudgetExceeded, Edge, Point, signed_area};
use crate::map::compile::context::Context;
use crate::map::{Code, Problem, format_point};

/// Returns whether a sector's outline and holes are valid. If they are not, reports the first problem with them.
pub fn check_outline(
    context: &Context,
    drafts: &Drafts,
    outlines: &Outlines,
    draft: usize,
) -> Result<bool, BudgetExceeded> {
    let check = OutlineCheck { context, drafts, outlines, draft };
    let problem = check.first_problem()?;
    if check.was_misread() {
        // The JSON reader has reported the mistake already, and any problem here would only be a consequence of it.
        return Ok(false);
    }
    let Some(problem) = problem else { return Ok(true) };
    context.report(problem);
    Ok(false)
}

/// The inputs of the checks on one sector's outline and holes.
struct OutlineCheck<'a> {
    context: &'a Context<'a>,
    drafts: &'a Drafts<'a>,
    outlines: &'a Outlines,
    draft: usize,
}

/// How the rings of one sector (its outline and its holes) use a vertex.
#[derive(Clone, Copy)]
struct VertexUse {
    /// The first ring that passes through the vertex: 0 for the outline, or a hole's number from 1 up.
    first_ring: u32,
    /// Whether more than one edge starts at the vertex.
    is_shared: bool,
}

impl OutlineCheck<'_> {
    /// Returns whether the JSON reader replaced a part of the sector's outline or holes, or dropped an invalid `arc`.
    fn was_misread(&self) -> bool {
        let report = &self.context.source.source_map;
        let is_misread = |side: &Side| {
            report.has_placeholder_at(&side.origin.outline())
                || report.has_mistake_at(&side.origin.path().key("arc"))
        };
        self.drafts.is_unreliable(self.draft) && self.drafts.sides_of(self.draft).iter().any(is_misread)
    }

    fn first_problem(&self) -> Result<Option<Problem>, BudgetExceeded> {
        let crossings = self.outlines.mesh.crossings(self.edges(), &self.context.budget)?;
        if let Some((first, second, point)) = crossings.first() {
            return Ok(Some(self.crossing_problem(second, self.side(first).ring, *point)));
        }
        Ok(self.find_bad_winding()?.or_else(|| self.find_ring_without_area()))
    }

    /// Finds the mistakes in which no two edges cross: rings that cross at a shared corner, and holes that lie outside
    /// the outline or inside another hole. Each leaves a region whose winding number is neither 0 nor 1.
    fn find_bad_winding(&self) -> Result<Option<Problem>, BudgetExceeded> {
        let Self { context, outlines, draft, .. } = *self;
        let mut vertices: HashMap<u32, VertexUse> = HashMap::new();
        for edge in self.edges() {
            let first_use = VertexUse { first_ring: self.side(edge).ring, is_shared: false };
            vertices.entry(edge.from).and_modify(|vertex| vertex.is_shared = true).or_insert(first_use);
        }

        for ring in self.rings() {
            for edge in ring {
                let vertex = vertices[&edge.from];
                let starts_hole = *edge == ring[0] && self.side(edge).ring > 0;
                if !vertex.is_shared && !starts_hole {
                    continue;
                }
                // Test the winding number just off each face of the edge.
                let curve = outlines.mesh.curve(*edge);
                let point = outlines.sample_point(*edge, draft, context.tolerance);
                for sign in [1.0, -1.0] {
                    let offset = curve.normal_at(point) * sign * context.tolerance / 8.0;
                    if !(0..=1).contains(&outlines.winding(context, draft, point + offset)?) {
                        let other_ring = if vertex.is_shared { vertex.first_ring } else { 0 };
                        return Ok(Some(self.crossing_problem(edge, other_ring, curve.a)));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Finds an outline or hole that encloses no area, or an outline that its holes fill completely.
    fn find_ring_without_area(&self) -> Option<Problem> {
        let area = |edges: &[Edge]| signed_area(edges.iter().map(|&edge| self.outlines.mesh.curve(edge)));
        let min_area = self.context.tolerance * self.context.tolerance / 8.0;
        let sides = self.drafts.sides_of(self.draft);

        // Welding can remove all the edges of a ring, so the welded rings are matched against the written ones.
        let mut rings_with_area =
            self.rings().filter(|ring| area(ring).abs() > min_area).map(|ring| self.side(&ring[0]).ring);
        let mut first_sides = sides.chunk_by(|a, b| a.ring == b.ring).map(|ring| &ring[0]);
        let side = match first_sides.find(|side| rings_with_area.next() != Some(side.ring)) {
            Some(side) => side,
            None if area(self.edges()) <= min_area => &sides[0],
            None => return None,
        };

        let prefix = if side.ring == 0 { "" } else { "a hole of " };
        let message = format!("{prefix}{} has no area", self.drafts.describe(self.draft));
        let is_trimmed =
            self.drafts.sectors.get(self.draft).is_some_and(|draft| draft.keys.trim == Some(true));
        let help = if is_trimmed && side.ring == 0 {
            "other sectors may cover all of it, so that nothing is left after \"trim\""
        } else {
            "it needs three corners that are not in one line, or an arc, or a radius"
        };
        Some(Problem::new(Code::NoArea, side.origin.outline(), message, help).at(side.curve.a))
    }

    /// Builds the error for an edge that crosses the outline or hole `other_ring` at a point. That may be the outline
    /// or hole that the edge itself belongs to.
    fn crossing_problem(&self, edge: &Edge, other_ring: u32, point: Point) -> Problem {
        let id = self.drafts.describe(self.draft);
        let side = self.side(edge);
        let position = format_point(point);
        let problem = if side.ring == other_ring {
            let message = format!("an outline of {id} crosses itself at {position}");
            let has_arc = self.drafts.sides_of(self.draft).iter().any(|side| !side.curve.is_straight());
            let help = if has_arc {
                "a positive \"arc\" bulges to the right, looking towards the next corner: change its sign, or flatten it"
            } else {
                "list the corners in order around the outline"
            };
            Problem::new(Code::SelfCrossing, side.origin.path(), message, help)
        } else if other_ring == 0 {
            let message = format!("a hole is not inside {id} at {position}");
            let help = "move it inside the outline, and clear of the other holes";
            Problem::new(Code::HoleOutside, side.origin.outline(), message, help)
        } else {
            let message = format!("two holes of {id} overlap at {position}");
            Problem::new(Code::Overlap, side.origin.outline(), message, "merge them into one hole")
        };
        problem.at(point)
    }

    fn edges(&self) -> &[Edge] {
        self.outlines.edges(self.draft)
    }

    /// Yields the edges of the outline, and then the edges of each hole.
    fn rings(&self) -> impl Iterator<Item = &[Edge]> {
        self.edges().chunk_by(|a, b| self.side(a).ring == self.side(b).ring)
    }

    /// Returns the written wall that a welded edge is a part of.
    fn side(&self, edge: &Edge) -> &Side<'_> {
        &self.drafts.sides[edge.source as usize]
    }
}
