//! The panels and sprites that rays meet on their way across a sector.

use super::fours::{Band, Columns, Profile, Ruler, lane};
use super::{Part, Scene, Span, Strip};
use crate::level::{Anchor, Content, Gap, Skin};

impl Strip {
    /// Each is listed in every sector that it reaches, and drawn in the one where the ray meets it.
    pub(super) fn yield_contents(&mut self, scene: Scene, index: u32) {
        let (Scene { level, state }, bundle) = (scene, &self.bundles[index as usize]);
        let (standing, view) = (self.sights.standing(bundle.sight), &self.sights.views[bundle.view as usize]);
        if standing.is_empty() {
            return;
        }
        let head = self.first_view().eye.z + level.body.height - level.body.eye;
        // One that lies along a wall belongs to the near side of it.
        let margin = level.tolerance() / 2.0;
        for (four, beam) in bundle.columns().fours().zip(&self.beams[bundle.place.range()]) {
            let (k, first) = (self.fans[four].k, self.layers.len());
            let near = if bundle.portals == 0 { beam.near } else { beam.near + margin };
            for standing in standing {
                let depth = standing.line.depths(k);
                let is_met =
                    depth.simd_gt(near) & depth.simd_le(beam.far + margin) & beam.facing.simd_ge(0.0);
                if is_met.none() {
                    continue;
                }
                let (part, heights) = match standing.content {
                    Some(Content::Panel(id)) => (Part::Panel(id), state.panels[id].heights),
                    Some(Content::Thing(id)) => {
                        let Some(sprite) = state.sprite(level, id) else { continue };
                        (Part::Thing(id), state.things[id].covered_by(sprite))
                    }
                    None => {
                        let height = level.figure.map_or(0.0, |figure| level.materials[figure].size[1]);
                        (Part::Player, Gap { bottom: head - height, top: head })
                    }
                };
                let (shown, within) = if let Part::Panel(id) = part {
                    let gap = Profile::new(&state.rooms[bundle.sector], view, 0.0).at(k, depth);
                    (covered_in(scene, &state.panels[id].skin, heights.into(), gap).within(gap), beam.rows)
                } else {
                    (heights.into(), beam.sprite_rows)
                };
                let (rows, mut columns) =
                    (Ruler::new(&self.lens, view, depth).rows(shown, within), Columns::default());
                columns.add(four, is_met & rows.has_rows());
                self.layers.extend(columns.iter().map(|column| Span {
                    bundle: index,
                    column,
                    part,
                    rows: rows.rows(column),
                    depth: lane(&depth, column),
                    heights,
                }));
            }
            self.layers[first..]
                .sort_unstable_by(|a, b| a.depth.total_cmp(&b.depth).then(a.part.cmp(&b.part)));
        }
    }
}

pub fn covered_in(scene: Scene, skin: &Skin, part: Band, sector: Band) -> Band {
    let gaps = [0, 1, 2, 3].map(|lane| covered(scene, skin, part.gap(lane), sector.gap(lane)));
    Band { top: gaps.map(|gap| gap.top).into(), bottom: gaps.map(|gap| gap.bottom).into() }
}

/// The heights that a skin covers, of a part with these in a sector with those.
pub fn covered(scene: Scene, skin: &Skin, part: Gap, sector: Gap) -> Gap {
    if !skin.once {
        return part;
    }
    let (base, height) = (skin.base(part, || sector), scene.level.materials[skin.material].size[1]);
    let bottom = if matches!(skin.anchor, Anchor::Top | Anchor::Ceiling) { base - height } else { base };
    part.within(Gap { bottom, top: bottom + height })
}
