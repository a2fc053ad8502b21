//! Finds the *creases*: the lines along which a sloping face passes through another face, a floor or a ceiling.

use super::solids::Solids;
use crate::geometry::{Bounds, BudgetExceeded, Plane, Point, Segment, Vector, WorkBudget, left_of};
use crate::map::compile::context::Context;
use crate::map::compile::sectors::drafts::Drafts;
use crate::map::compile::sectors::nesting::Nesting;
use crate::map::compile::sectors::outlines::Outlines;

/// The sources in the mesh of each shape's creases. A sector has those of its floor and ceiling with slabs, and a slab
/// has those with itself and with other slabs.
pub struct Creases {
    pub of_shape: Vec<Vec<usize>>,
}

impl Creases {
    /// Adds the creases to the mesh, and then splits edges wherever a crease or the side of a slab crosses any other.
    pub fn add_to_mesh(
        context: &Context,
        drafts: &Drafts,
        outlines: &mut Outlines,
        nesting: &Nesting,
        solids: &Solids,
    ) -> Result<Self, BudgetExceeded> {
        let mut creases = Self { of_shape: vec![Vec::new(); drafts.side_ranges.len()] };
        if drafts.slabs.is_empty() {
            return Ok(creases);
        }
        let mut segments = Vec::new();
        let mut add = |shape: usize, planes: &[Plane], others: &[Plane], within: Bounds| {
            for (plane, other) in
                planes.iter().flat_map(|plane| others.iter().map(move |other| (plane, other)))
            {
                if let Some(segment) = crease(plane, other, within, context.tolerance) {
                    context.budget.spend(4 * WorkBudget::ALLOCATION_COST)?;
                    creases.of_shape[shape].push(drafts.sides.len() + segments.len());
                    segments.push(segment);
                }
            }
            Ok::<(), BudgetExceeded>(())
        };
        let faces_of = |slab: usize| [solids.all[slab].bottom, solids.all[slab].top];
        let is_fixed = |&slab: &usize| solids.all[slab].is_valid && !solids.all[slab].moves;
        let has_slope = |slab: usize| faces_of(slab).iter().any(|face| face.gradient != Vector::zeros());
        for &draft in &nesting.order {
            let planes = &nesting.style(draft).planes;
            for slab in solids.in_sector[draft].iter().copied().filter(is_fixed) {
                let within = outlines.bounds(draft).intersection(solids.reaches[slab].0);
                add(draft, &[planes.floor, planes.ceiling], &faces_of(slab), within)?;
            }
        }
        for slab in (0..solids.all.len()).filter(|slab| is_fixed(slab) && has_slope(*slab)) {
            let (bounds, heights) = solids.reaches[slab];
            let shape = drafts.shape_of_slab(slab);
            let [bottom, top] = faces_of(slab);
            add(shape, &[bottom], &[top], bounds)?;
            for other in solids.overlapping(context, bounds, heights)?.into_iter().filter(is_fixed) {
                if other < slab || !has_slope(other) {
                    add(
                        shape,
                        &[bottom, top],
                        &faces_of(other),
                        bounds.intersection(solids.reaches[other].0),
                    )?;
                }
            }
        }
        if !segments.is_empty() {
            outlines.mesh.add(segments, drafts.sides.len() as u32, &context.budget)?;
        }
        let first_slab_side = drafts.sector_sides().len() as u32;
        outlines.split_at_crossings(context, drafts, |edge| edge.source >= first_slab_side)?;
        Ok(creases)
    }
}

/// Returns the line along which two planes meet, from a little outside a box to a little beyond its other side. Returns
/// `None` if one plane stays on the same side of the other all over the box.
fn crease(first: &Plane, second: &Plane, within: Bounds, tolerance: f64) -> Option<Segment> {
    const OVERHANG_IN_TOLERANCES: f64 = 20.0;
    let centre = within.centre();
    let gap = first.at(centre) - second.at(centre);
    let gradient = first.gradient - second.gradient;
    let greatest_change = within.max_along(centre, gradient);
    // The comparison is written so that it also fails for infinitely distant planes, whose gap is not a number.
    let planes_meet = gap.abs() < greatest_change - tolerance / 2.0;
    if !planes_meet {
        return None;
    }
    let within = within.expanded(OVERHANG_IN_TOLERANCES * tolerance);
    let on_line: Point = centre - gradient * gap / gradient.norm_squared();
    let along = left_of(gradient.normalize()) * within.size().norm();
    Segment::new(on_line - along, on_line + along).clipped(&within)
}
