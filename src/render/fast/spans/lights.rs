//! Lights the spans of a strip from the lightmaps, the moving lights and the contact shadows.
//!
//! Light changes far more slowly across the screen than textures do. So it is computed only in some *knot* columns,
//! and the gains of the columns in between are interpolated. The knots are a few lightmap texels apart, and closer
//! where they find the edge of a shadow. `knots.rs` computes each of them.

use std::ops::Range;

use super::knots::{KnotBuffers, LitSurface};
use super::painter::SpanPainter;
use super::row_mask::RowMask;
use crate::level::{Material, WallId};
use crate::query::SurfaceKind;
use crate::render::fast::paint::{self, GainColumn, Lanes};
use crate::render::fast::walk::{ColumnMask, Span, SpanRun, Step, Strip};
use crate::render::lighting::{Illumination, Rgb, SurfaceResponse};
use crate::render::lightmap::FrameLighting;
use crate::render::projection::Rows;

/// Panes and panels are painted one column at a time, so up to this many neighbours share one knot's gains.
const MAX_SHARED_COLUMNS: usize = 4;
/// A shared knot also covers this many rows above and below its own span, because its neighbours' rows differ.
const SHARED_ROW_MARGIN: i32 = 4;

#[derive(Default)]
pub struct LightBuffers {
    /// The gains of the knot columns to the left and to the right of the columns that are being lit, and of the latest two
    /// knots that were added between them.
    gains: [GainColumn; 4],
    pub knots: KnotBuffers,
    /// The pane or panel that `gains[0]` belongs to, once the see-through surfaces are being painted.
    shared_knot: Option<SharedKnot>,
    /// The sprite that was lit last, and its light.
    sprite: Option<(SurfaceKind, Illumination)>,
}

struct SharedKnot {
    span: Span,
    wall: Option<WallId>,
    /// The number of columns in each group that shares a knot.
    width: usize,
}

impl LightBuffers {
    /// Prepares the buffers for a strip whose rows end at `height`.
    pub fn begin_strip(&mut self, height: i32) {
        for gains in &mut self.gains {
            gains.reserve(height + SHARED_ROW_MARGIN);
        }
        self.shared_knot = None;
        self.sprite = None;
    }

    /// Returns the gains that `SpanPainter::prepare_layer_gains` has prepared.
    pub fn layer_gains(&self) -> &GainColumn {
        &self.gains[0]
    }
}

impl<'a, L: Lanes> SpanPainter<'a, L> {
    /// Lights an opaque surface that was painted at full brightness. `step` supplies the sector, the wall and the camera
    /// transform, and may come from any column of the run.
    pub fn apply_lights(
        &mut self,
        lighting: FrameLighting<'a>,
        material: &Material,
        step: &Step,
        run: &SpanRun,
    ) {
        let Self { lanes, scene, strip, stride, .. } = *self;
        let LightBuffers { gains: [left_gains, right_gains, middle_gains @ ..], knots, .. } =
            &mut *self.lights;
        let Some(mut surface) = LitSurface::new(scene, lighting, strip, step, run.kind, material, knots)
        else {
            return;
        };
        let mut lit = LitRun { lanes, strip, run, pixels: self.pixels, stride };
        let columns = run.columns();

        // A knot has to cover the rows of all the columns that are interpolated from it, on both sides.
        let mut left = columns.range().start;
        let mut span = strip.span_at(run, left);
        let mut spacing = surface.knot_width(&span);
        let mut next = next_knot(columns, left, spacing.coarse);
        let mut left_detail = lit.fill(&mut surface, span, left..next.unwrap_or(left), left_gains);
        lit.apply(left..left + 1, Interval { knots: [left, left + 1], gains: [left_gains, left_gains] });
        while let Some(right) = next {
            span = strip.span_at(run, right);
            let fine_width = spacing.fine;
            spacing = surface.knot_width(&span);
            next = next_knot(columns, right, spacing.coarse);
            let right_detail = lit.fill(&mut surface, span, left + 1..next.unwrap_or(right), right_gains);
            let between = Interval { knots: [left, right], gains: [left_gains, right_gains] };
            lit.apply_with_detail(
                &mut surface,
                between,
                left_detail.union(right_detail),
                fine_width,
                middle_gains,
            );
            std::mem::swap(left_gains, right_gains);
            left = right;
            left_detail = right_detail;
        }
    }

    /// Computes the gains for the rows of a pane's or a panel's span, unless those of a neighbouring column will do.
    pub fn prepare_layer_gains(
        &mut self,
        lighting: FrameLighting<'a>,
        material: &Material,
        step: &Step,
        span: &Span,
    ) {
        let Self { lanes, scene, strip, .. } = *self;
        let LightBuffers { gains: [gains, ..], knots, shared_knot, .. } = &mut *self.lights;
        let wall = step.wall.filter(|_| matches!(span.kind, SurfaceKind::Pane(_)));
        if let Some(SharedKnot { span: knot, wall: knot_wall, width }) = *shared_knot
            && (knot.bundle, knot.kind, knot_wall, knot.column / width)
                == (span.bundle, span.kind, wall, span.column / width)
            && knot.rows.hull(span.rows) == knot.rows
        {
            return;
        }
        let Some(mut surface) = LitSurface::new(scene, lighting, strip, step, span.kind, material, knots)
        else {
            return;
        };
        let rows = Rows {
            top: (span.rows.top - SHARED_ROW_MARGIN).max(0),
            bottom: span.rows.bottom + SHARED_ROW_MARGIN,
        };
        let knot = Span { rows, ..*span };
        surface.fill(lanes, knot, None, gains);
        *shared_knot = Some(SharedKnot {
            span: knot,
            wall,
            width: surface.knot_width(span).fine.min(MAX_SHARED_COLUMNS),
        });
    }

    /// Returns the gains for a span of a sprite.
    pub fn sprite_gains(
        &mut self,
        lighting: FrameLighting,
        material: &Material,
        step: &Step,
        span: &Span,
        depth: f64,
    ) -> Rgb {
        let Self { scene, strip, .. } = *self;
        let light = match self.lights.sprite {
            Some((kind, light)) if kind == span.kind => light,
            _ => lighting.on_sprite(scene, span.kind, strip.camera_view().real_eye),
        };
        self.lights.sprite = Some((span.kind, light));
        SurfaceResponse::new(&scene.state.sectors[step.sector], scene.level.scale, material).rgb(light, depth)
    }
}

/// The pixels of an opaque surface that is being lit.
struct LitRun<'a, L> {
    lanes: L,
    strip: &'a Strip,
    run: &'a SpanRun,
    pixels: &'a mut [u32],
    stride: usize,
}

/// The columns and the gains of two neighbouring knots.
#[derive(Clone, Copy)]
struct Interval<'a> {
    knots: [usize; 2],
    gains: [&'a GainColumn; 2],
}

impl<L: Lanes> LitRun<'_, L> {
    /// Computes a knot for its own rows and for those of some other columns. Returns the rows that have fine detail.
    #[inline]
    fn fill(
        &self,
        surface: &mut LitSurface,
        knot: Span,
        others: Range<usize>,
        gains: &mut GainColumn,
    ) -> RowMask {
        surface.fill(self.lanes, self.extended(knot, others), None, gains)
    }

    /// Returns a span with the rows of some other columns added.
    #[inline]
    fn extended(&self, span: Span, others: Range<usize>) -> Span {
        let others = self.run.columns().within(others).iter();
        let rows = others.fold(span.rows, |rows, column| rows.hull(self.strip.rows_at(self.run, column)));
        Span { rows, ..span }
    }

    /// Lights the columns after one knot, up to and including the next. If there is any `detail`, more knots are added
    /// `width` columns apart. They are computed in the rows that have the detail, and interpolated in all the others.
    #[inline]
    fn apply_with_detail(
        &mut self,
        surface: &mut LitSurface,
        outer: Interval,
        detail: RowMask,
        width: usize,
        [previous_gains, middle_gains]: &mut [GainColumn; 2],
    ) {
        let Interval { knots: [left, right], gains: [left_gains, right_gains] } = outer;
        let columns = self.run.columns();
        let knot_after =
            |knot| next_knot(columns, knot, width).filter(|&next| next < right && !detail.is_empty());
        let mut previous = left;
        while let Some(middle) = knot_after(previous) {
            let after = knot_after(middle).unwrap_or(right);
            let span = self.extended(self.strip.span_at(self.run, middle), previous + 1..after);
            let fraction = (middle - left) as f32 / (right - left) as f32;
            middle_gains.interpolate(self.lanes, span.rows, outer.gains, fraction);
            surface.fill(self.lanes, span, Some(detail), middle_gains);
            let from = if previous == left { left_gains } else { &*previous_gains };
            self.apply(
                previous + 1..middle + 1,
                Interval { knots: [previous, middle], gains: [from, middle_gains] },
            );
            std::mem::swap(previous_gains, middle_gains);
            previous = middle;
        }
        let from = if previous == left { left_gains } else { &*previous_gains };
        self.apply(
            previous + 1..right + 1,
            Interval { knots: [previous, right], gains: [from, right_gains] },
        );
    }

    /// Lights some columns with gains that are interpolated between two knots.
    fn apply(&mut self, columns: Range<usize>, Interval { knots: [left, right], gains }: Interval) {
        let Self { lanes, strip, run, stride, .. } = *self;
        let per_column = 1.0 / (right - left) as f32;
        lanes.run(
            #[inline(always)]
            || {
                for column in run.columns().within(columns).iter() {
                    // The knot's own column does not use the other knot, which may not cover its rows.
                    let (gains, steps) =
                        if column == right { ([gains[1]; 2], 0) } else { (gains, column - left) };
                    let pixels = &mut self.pixels[column * stride..][..stride];
                    paint::apply_gains(
                        lanes,
                        pixels,
                        strip.rows_at(run, column),
                        gains,
                        steps as f32 * per_column,
                    );
                }
            },
        );
    }
}

/// Returns the knot column after `knot`: the last of `columns` up to the next multiple of `width`, or else the first
/// beyond that. Returns `None` if `knot` is the last column.
#[inline(always)]
fn next_knot(columns: ColumnMask, knot: usize, width: usize) -> Option<usize> {
    let near = columns.within(knot + 1..(knot | (width - 1)) + 2);
    if near.is_empty() {
        columns.within(knot + 1..ColumnMask::CAPACITY).iter().next()
    } else {
        Some(near.range().end - 1)
    }
}
