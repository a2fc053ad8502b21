//! Methods that look up single columns and pixels in a finished strip, for the debugging overlay and for tests.

use super::{Span, Step, Strip};
use crate::level::Scene;
use crate::query::SurfaceKind;
use crate::render::projection::Rows;

impl Strip {
    /// Yields every crossing of a sector by a column's ray, in breadth-first order. Rays that cross a sector together
    /// are yielded from left to right.
    pub fn steps(&self) -> impl Iterator<Item = Step> + Clone {
        (0..).zip(&self.bundles).flat_map(move |(index, bundle)| {
            bundle.columns().iter().map(move |column| self.step_at(index, column))
        })
    }

    /// Yields each crossing of a sector by one column's ray, starting at the eye.
    pub fn steps_of(&self, column: usize) -> impl Iterator<Item = Step> + Clone {
        let bundles = (0..).zip(&self.bundles).filter(move |(_, bundle)| bundle.columns().contains(column));
        bundles.map(move |(index, _)| self.step_at(index, column))
    }

    /// Returns the number of portals between the eye and the sector that a ray is crossing in `step`.
    pub fn portals_before(&self, step: &Step) -> u32 {
        self.bundles[step.bundle as usize].portals
    }

    /// Returns the rows that were still visible through the portals when a ray entered the sector of `step`.
    pub fn open_rows(&self, step: &Step) -> Rows {
        let slice = self.bundles[step.bundle as usize].slice;
        self.ray_packets[slice.index_of(step.column / 4)].rows.rows(step.column)
    }

    /// Yields the spans of all the opaque surfaces.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.runs.iter().flat_map(|run| self.spans_in(run))
    }

    /// Returns the span that a pixel shows: the nearest see-through surface that is at least half opaque there, or else
    /// the opaque surface behind.
    pub fn span_at_pixel(&self, scene: Scene, column: usize, row: i32) -> Option<Span> {
        let covers_pixel = |span: &Span| span.column == column && span.rows.iter().contains(&row);
        let layer =
            self.layers.iter().find(|layer| covers_pixel(layer) && self.layer_hides(scene, layer, row));
        let runs = self.runs.iter().filter(|run| run.columns().contains(column));
        layer.copied().or_else(|| runs.map(|run| self.span_at(run, column)).find(covers_pixel))
    }

    /// Returns whether a see-through span hides at least half of what is behind it, at one of its rows.
    pub fn layer_hides(&self, scene: Scene, layer: &Span, row: i32) -> bool {
        let step = self.step(layer);
        let z = self.view(&step).eye.z + self.projection.slope(row) * layer.depth;
        self.layer_texture(scene, &step, layer).is_some_and(|column| column.hides(z))
    }

    /// Returns the cosine-corrected depth of a span's surface at one of its rows.
    pub fn depth_at(&self, scene: Scene, span: &Span, row: i32) -> f64 {
        let step = self.step(span);
        let plane = match span.kind {
            SurfaceKind::Floor => &scene.state.sectors[step.sector].floor.plane,
            SurfaceKind::Ceiling => &scene.state.sectors[step.sector].ceiling.plane,
            _ => return span.depth,
        };
        let view = self.view(&step);
        let direction = view.direction(self.k(span.column));
        let (inverse_depth, _) = self.projection.inverse_depth(&view.eye, direction, plane, row);
        (1.0 / inverse_depth).max(step.near).min(step.far)
    }
}
