//! The panels and sprites that rays meet on their way across a sector.

use super::fours::{ColumnMask, RangeX4, RowProjector, SectorProfile, lane};
use super::{Scene, Span, Strip, SurfaceKind};
use crate::level::{Anchor, Content, HeightRange, WallTexture};

impl Strip {
    /// Each is listed in every sector that it reaches, and drawn in the one where the ray meets it.
    pub(super) fn emit_panels_and_sprites(&mut self, scene: Scene, index: u32) {
        let Scene { level, state } = scene;
        let bundle = &self.bundles[index as usize];
        let standing = self.visibility.objects(bundle.visible_sector);
        let view = &self.visibility.views[bundle.view as usize];
        if standing.is_empty() {
            return;
        }
        let head = self.first_view().eye.z + level.body.height - level.body.eye;
        // One that lies along a wall belongs to the near side of it.
        let margin = level.tolerance() / 2.0;
        for (four, beam) in bundle.columns().packets().zip(&self.ray_packets[bundle.slice.range()]) {
            let k = self.column_packets[four].k;
            let first = self.layers.len();
            let near = if bundle.portals == 0 { beam.near } else { beam.near + margin };
            for standing in standing {
                let depth = standing.line.depths(k);
                let is_met = depth.simd_gt(near) & depth.simd_le(beam.far + margin) & beam.wall.simd_ge(0.0);
                if is_met.none() {
                    continue;
                }
                let (part, heights) = match standing.content {
                    Some(Content::Panel(id)) => (SurfaceKind::Panel(id), state.panels[id].heights),
                    Some(Content::Thing(id)) => {
                        let Some(sprite) = state.sprite(level, id) else { continue };
                        (SurfaceKind::Thing(id), state.things[id].sprite_heights(sprite))
                    }
                    None => {
                        let height =
                            level.player_sprite.map_or(0.0, |figure| level.materials[figure].size[1]);
                        (SurfaceKind::Player, HeightRange { bottom: head - height, top: head })
                    }
                };
                let (shown, within) = if let SurfaceKind::Panel(id) = part {
                    let gap = SectorProfile::new(&state.sectors[bundle.sector], view, 0.0).at(k, depth);
                    (
                        clip_packet_to_texture(scene, &state.panels[id].texture, heights.into(), gap)
                            .intersection(gap),
                        beam.rows,
                    )
                } else {
                    (heights.into(), beam.sprite_rows)
                };
                let rows = RowProjector::new(&self.projection, view, depth).rows(shown, within);
                let mut columns = ColumnMask::default();
                columns.add(four, is_met & rows.has_rows());
                self.layers.extend(columns.iter().map(|column| Span {
                    bundle: index,
                    column,
                    kind: part,
                    rows: rows.rows(column),
                    depth: lane(&depth, column),
                    heights,
                }));
            }
            self.layers[first..]
                .sort_unstable_by(|a, b| a.depth.total_cmp(&b.depth).then(a.kind.cmp(&b.kind)));
        }
    }
}

pub fn clip_packet_to_texture(scene: Scene, skin: &WallTexture, part: RangeX4, sector: RangeX4) -> RangeX4 {
    let gaps =
        [0, 1, 2, 3].map(|lane| clip_to_texture(scene, skin, part.heights(lane), sector.heights(lane)));
    RangeX4 { top: gaps.map(|gap| gap.top).into(), bottom: gaps.map(|gap| gap.bottom).into() }
}

/// The heights that a skin covers, of a part with these in a sector with those.
pub fn clip_to_texture(
    scene: Scene,
    skin: &WallTexture,
    part: HeightRange,
    sector: HeightRange,
) -> HeightRange {
    if !skin.once {
        return part;
    }
    let base = skin.base(part, || sector);
    let height = scene.level.materials[skin.material].size[1];
    let bottom = if matches!(skin.anchor, Anchor::Top | Anchor::Ceiling) { base - height } else { base };
    part.intersection(HeightRange { bottom, top: bottom + height })
}
