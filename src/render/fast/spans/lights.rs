//! Lights the spans of a strip from the lightmaps, the moving lights and the contact shadows.
//!
//! Light changes far more slowly across the screen than textures do. So it is computed only in some *knot* columns,
//! about one lightmap texel apart (`knots.rs`), and the gains of the columns in between are interpolated.

use super::knots::{KnotBuffers, LitSurface};
use super::painter::SpanPainter;
use crate::level::{Material, WallId};
use crate::query::SurfaceKind;
use crate::render::fast::paint::{self, GainColumn, Lanes};
use crate::render::fast::walk::{ColumnMask, Span, SpanRun, Step};
use crate::render::lighting::{Illumination, Rgb, SurfaceResponse};
use crate::render::lightmap::FrameLighting;
use crate::render::projection::Rows;

/// Panes and panels are painted one column at a time, so up to this many neighbours share one knot's gains.
const MAX_SHARED_COLUMNS: usize = 4;
/// A shared knot also covers this many rows above and below its own span, because its neighbours' rows differ.
const SHARED_ROW_MARGIN: i32 = 4;

#[derive(Default)]
pub struct LightBuffers {
    /// The gains of the knot columns to the left and to the right of the columns that are being lit.
    gains: [GainColumn; 2],
    knots: KnotBuffers,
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
    pub fn begin_strip(&mut self) {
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
        let LightBuffers { gains: [left_gains, right_gains], knots, .. } = &mut *self.lights;
        let Some(mut surface) = LitSurface::new(scene, lighting, strip, step, run.kind, material, knots)
        else {
            return;
        };
        let pixels = &mut *self.pixels;
        lanes.run(
            #[inline(always)]
            || {
                let mut light_column = std::convert::identity(
                    #[inline(always)]
                    |column: usize, gains: [&GainColumn; 2], fraction: f32| {
                        let rows = strip.rows_at(run, column);
                        paint::apply_gains(
                            lanes,
                            &mut pixels[column * stride..][..stride],
                            rows,
                            gains,
                            fraction,
                        );
                    },
                );
                // A knot has to cover the rows of all the columns that are interpolated from it, on both sides.
                let hull = |rows: Rows, columns: ColumnMask| {
                    columns.iter().fold(rows, |rows, column| rows.hull(strip.rows_at(run, column)))
                };
                let mut next = Some(run.columns().range().start);
                let mut previous = None;
                while let Some(knot) = next {
                    let span = strip.span_at(run, knot);
                    next = next_knot(run.columns(), knot, surface.knot_width(&span));
                    let left = previous.unwrap_or(knot);
                    let before = run.columns().within(left + 1..knot);
                    let after = run.columns().within(knot + 1..next.unwrap_or(knot));
                    surface.fill(Span { rows: hull(hull(span.rows, before), after), ..span }, right_gains);

                    let per_column = 1.0 / (knot - left) as f32;
                    for column in before.iter() {
                        light_column(column, [left_gains, right_gains], (column - left) as f32 * per_column);
                    }
                    light_column(knot, [right_gains, right_gains], 0.0);
                    std::mem::swap(left_gains, right_gains);
                    previous = Some(knot);
                }
            },
        );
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
        let LightBuffers { gains: [gains, _], knots, shared_knot, .. } = &mut *self.lights;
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
        lanes.run(
            #[inline(always)]
            || surface.fill(knot, gains),
        );
        *shared_knot =
            Some(SharedKnot { span: knot, wall, width: surface.knot_width(span).min(MAX_SHARED_COLUMNS) });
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
