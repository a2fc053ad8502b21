//! Accumulates fog along each column of a strip, and applies it to the spans.

use super::painter::SpanPainter;
use crate::level::{Flat, Scene};
use crate::query::SurfaceKind;
use crate::render::fast::paint::{self, FoggedSpan, Lanes};
use crate::render::fast::walk::{STRIP_WIDTH, Span, Strip};
use crate::render::fog::RayFog;

/// Fills `fog` with the fog that each column's ray has gathered when it enters each sector. Leaves `fog` empty if the
/// strip has no fog at all. `at_start` has each column's fog in the first sector, if the rays do not begin at the eye.
pub fn accumulate_fog(
    scene: Scene,
    strip: &Strip,
    at_start: Option<&[RayFog; STRIP_WIDTH]>,
    fog: &mut Vec<RayFog>,
) {
    fog.clear();
    let views = &strip.visibility.views;
    let has_fog = at_start.is_some()
        || views.iter().any(|view| RayFog::is_fading(view.links_crossed))
        || strip.visibility.sectors().any(|sector| scene.state.sectors[sector].fog.is_some());
    if !has_fog {
        return;
    }
    fog.resize(strip.step_slots(), RayFog::CLEAR);
    if let Some(at_start) = at_start {
        for column in strip.bundles[0].columns().iter() {
            fog[strip.step_slot(0, column)] = at_start[column];
        }
    }
    for (index, bundle) in (0..).zip(&strip.bundles).skip(1) {
        let is_beyond_link = strip.bundles[bundle.parent as usize].view != bundle.view;
        for column in bundle.columns().iter() {
            let previous = strip.step_at(bundle.parent, column);
            let length =
                (previous.far - previous.near) * strip.camera_view().direction(strip.k(column)).norm();
            let mut at_entry = fog[strip.step_slot(bundle.parent, column)]
                .after(scene.state.sectors[previous.sector].fog, length);
            if is_beyond_link {
                at_entry = at_entry.after_link(views[bundle.view as usize].links_crossed);
            }
            fog[strip.step_slot(index, column)] = at_entry;
        }
    }
}

impl<L: Lanes> SpanPainter<'_, L> {
    /// Applies fog to an opaque span that has been painted.
    pub fn apply_fog(&mut self, span: &Span) {
        let Self { scene, strip, fog, .. } = *self;
        let step = &strip.step(span);
        let fog_at_entry = fog[strip.step_slot(span.bundle, span.column)];
        let sector = &scene.state.sectors[step.sector];
        if sector.fog.is_none() && fog_at_entry == RayFog::CLEAR {
            return;
        }
        let view = strip.view(step);
        let direction = view.direction(strip.k(span.column));
        let on_flat =
            |flat: &Flat| strip.projection.inverse_depth(&view.eye, direction, &flat.plane, span.rows.top);
        let (inverse_depth, per_row) = match span.kind {
            SurfaceKind::Floor => on_flat(&sector.floor),
            SurfaceKind::Ceiling => on_flat(&sector.ceiling),
            _ => (1.0 / span.depth, 0.0),
        };
        let fogged = FoggedSpan {
            inverse_depth: inverse_depth as f32,
            inverse_depth_per_row: per_row as f32,
            entry_depth: step.near as f32,
            fog_at_entry,
            halvings_per_depth: sector
                .fog
                .map_or(0.0, |fog| (direction.norm() / fog.distance).min(1e9) as f32),
            color: sector.fog.map_or(0, |fog| fog.color.pixel()),
        };
        self.lanes.run(
            #[inline(always)]
            || paint::apply_fog(self.lanes, self.column(span), span.rows, &fogged),
        );
    }
}
