//! Layers are the surfaces that may be see-through, and are blended over the opaque ones: panes, panels and sprites.

use super::packets::{ColumnMask, F64x4, RangeX4, RowProjector, SectorProfile, lane};
use super::strip::{Span, Step, Strip};
use crate::geometry::Vector;
use crate::level::{Scene, WallTexture};
use crate::query::SurfaceKind;
use crate::render::texturing::{TextureColumn, TextureMapping, sprite_frame};

impl Strip {
    /// Emits a see-through span for each panel and sprite that a bundle of rays crosses inside its sector. An object is
    /// listed in every sector that it overlaps, but each ray crosses it in only one of them.
    pub(super) fn emit_panels_and_sprites(&mut self, scene: Scene, bundle_index: u32) {
        let bundle = &self.bundles[bundle_index as usize];
        let objects = self.visibility.objects(bundle.visible_sector);
        if objects.is_empty() {
            return;
        }
        let view = &self.visibility.views[bundle.view as usize];
        let profile = SectorProfile::new(&scene.state.sectors[bundle.sector], view, 0.0);
        let is_under_sky = scene.is_under_sky(bundle.sector);
        // The margin assigns an object that lies along a portal to the near side.
        let margin = scene.level.tolerance() / 2.0;
        for (packet, rays) in bundle.columns().packets().zip(&self.ray_packets[bundle.slice.range()]) {
            let k = self.column_packets[packet].k;
            let near = if bundle.portals == 0 { rays.near } else { rays.near + margin };
            let first_new_layer = self.layers.len();
            for object in objects {
                let depth = object.segment.depths(k);
                let is_crossed =
                    depth.simd_gt(near) & depth.simd_le(rays.far + margin) & rays.wall.simd_ge(0.0);
                if is_crossed.none() {
                    continue;
                }
                let projector = RowProjector::new(&self.projection, view, depth);
                let sector = profile.at(k, depth);
                let rows = if let SurfaceKind::Panel(id) = object.kind {
                    let texture = &scene.state.panels[id].texture;
                    let covered = clip_packet_to_texture(scene, texture, object.heights.into(), sector);
                    projector.rows(covered.intersection(sector), rays.rows)
                } else {
                    let limits = sprite_limits(sector, is_under_sky, object.feet + scene.level.tolerance());
                    projector.rows(limits.intersection(object.visible.into()), rays.sprite_rows)
                };
                let mut columns = ColumnMask::default();
                columns.add(packet, is_crossed & rows.has_rows());
                self.layers.extend(columns.iter().map(|column| Span {
                    bundle: bundle_index,
                    column,
                    kind: object.kind,
                    rows: rows.rows(column),
                    depth: lane(&depth, column),
                    heights: object.heights,
                }));
            }
            self.layers[first_new_layer..]
                .sort_unstable_by(|a, b| a.depth.total_cmp(&b.depth).then(a.kind.cmp(&b.kind)));
        }
    }

    /// Returns the column of texture that a see-through span shows. `step` is the sector crossing that produced the
    /// span.
    #[inline(always)]
    pub fn layer_texture<'a>(
        &self,
        scene: Scene<'a>,
        step: &Step,
        layer: &Span,
    ) -> Option<TextureColumn<'a>> {
        let k = self.k(layer.column);
        let view = self.view(step);
        let surface = step.surface(layer.kind);
        let position = match layer.kind {
            SurfaceKind::Thing(thing) => scene.state.things[thing].drawn_at(),
            SurfaceKind::Player => view.real_eye.at,
            _ => {
                let point = view.eye.at + view.direction(k) * layer.depth;
                return Some(TextureMapping::new(scene, surface)?.column_at(point, layer.heights));
            }
        };
        let material = surface.material(scene)?;
        let right_of_position = (Vector::new(k, 1.0) * layer.depth - view.to_view_space(position))
            .dot(&view.sprite_axis)
            * view.handedness;
        let u = right_of_position - material.offset[0] + material.size[0] / 2.0;
        let player = (view.real_eye.at, view.real_angle);
        let frame = sprite_frame(scene, layer.kind, material, view.eye.at, player);
        Some(TextureColumn::of_sprite(material, frame, u, layer.heights.top))
    }
}

/// Returns the heights that a sprite may cover between four floors and ceilings. This is the packet form of
/// `Billboard::limits_in`.
fn sprite_limits(sector: RangeX4, is_under_sky: bool, feet: f64) -> RangeX4 {
    let infinity = F64x4::splat(f64::INFINITY);
    let top = if is_under_sky {
        sector.top.simd_gt(sector.bottom).select(infinity, sector.top)
    } else {
        sector.top
    };
    RangeX4 {
        top: top.simd_gt(feet).select(top, -infinity),
        bottom: sector.bottom.simd_le(feet).select(-infinity, sector.bottom),
    }
}

/// Clips four height ranges to a non-repeating texture, by applying [`Scene::clip_to_texture`] in each lane.
pub fn clip_packet_to_texture(
    scene: Scene,
    texture: &WallTexture,
    heights: RangeX4,
    sector: RangeX4,
) -> RangeX4 {
    let clipped =
        [0, 1, 2, 3].map(|lane| scene.clip_to_texture(texture, heights.heights(lane), sector.heights(lane)));
    RangeX4 { top: clipped.map(|range| range.top).into(), bottom: clipped.map(|range| range.bottom).into() }
}
