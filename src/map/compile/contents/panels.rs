//! Places panels in the sectors that they overlap.

use super::LevelBuilder;
use super::builder::PendingTriggers;
use super::doors::{material_of, motion_of};
use super::locate::LocationRequest;
use crate::geometry::{Bvh, Segment, Vector};
use crate::level::{Anchor, HeightRange, MovingPanel, Panel, PanelMotion, SectorId, TriggerSite};
use crate::map::compile::sectors::style::TextureRef;
use crate::map::compile::sectors::textures::place_texture;
use crate::map::document::{self, Flag};
use crate::map::expand::{Item, Origin};
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, Problem, tidy_number};

const DEFAULT_MATERIAL: &str = "wood";

impl<'a> LevelBuilder<'a, '_> {
    pub fn place_panels(&mut self, panels: &[Item<'a, document::Panel>]) -> Result<(), LimitExceeded> {
        for item in panels {
            if !self.context.source.source_map.has_placeholder_at(&item.origin.path) {
                self.place_panel(item)?;
            }
        }
        Ok(())
    }

    fn place_panel(&mut self, item: &Item<'a, document::Panel>) -> Result<(), LimitExceeded> {
        let context = self.context;
        let Item { keys: written, placement, .. } = *item;
        let path = || item.path();
        let report = |message: String, help: &str| {
            context
                .report(Problem::new(Code::BadValue, path(), message, help).at(placement.apply(written.from)))
        };
        self.declare_target(written.id.as_ref());
        let segment = Segment::new(item.position(written.from)?, placement.apply(written.to));
        // A reflection exchanges left and right, so the ends are exchanged too, which keeps the front in front.
        let segment = if placement.is_mirrored { segment.reversed() } else { segment };
        if segment.length() <= context.tolerance {
            report("this panel has no length".into(), "move \"from\" and \"to\" apart");
            return Ok(());
        }
        let [bottom, top] =
            [written.bottom, written.top].map(|height| height.map(|height| height + placement.z_offset));
        let request = LocationRequest {
            at: segment.at(0.5),
            z: bottom,
            storey: item.storey(),
            sector: written.sector.as_ref(),
            path: path(),
            key: "from",
            what: "a panel",
            code: Code::Outside,
        };
        let Some(home) = self.locate(request) else { return Ok(()) };
        let [a, b] = [segment.a, segment.b].map(|end| self.state.sectors[home.sector].heights_at(end));
        let heights = HeightRange {
            bottom: bottom.unwrap_or(a.bottom.min(b.bottom)),
            top: top.unwrap_or(a.top.max(b.top)),
        };
        if heights.height() < 0.0 {
            let message = format!(
                "this panel's top, at {}, is below its bottom, at {}",
                tidy_number(heights.top),
                tidy_number(heights.bottom)
            );
            report(message, "heights are absolute: raise \"top\"");
        }
        let default_texture = if Flag::details(&written.door).is_some() {
            material_of(&written.door)
        } else {
            TextureRef::plain(DEFAULT_MATERIAL)
        };
        let panel = self.new_panel(
            written.material.as_ref().map_or(default_texture, TextureRef::of),
            segment,
            heights,
            written.blocks != Some(false),
        );
        let panel = Panel { blocks_creatures: written.blocks_creatures == Some(true), ..panel };
        let door = Flag::details(&written.door);
        let motion = door.as_deref().map_or(PanelMotion::Rise, |door| motion_of(door));
        let panels = self.add_panel(panel, home.sector, motion, 0.0, &item.origin)?;
        if written.trigger.is_some() {
            let sites = panels.iter().map(|panel| TriggerSite::Panel(panel.id)).collect();
            self.pending_triggers.push(PendingTriggers { keys: &written.trigger, path: path(), sites });
        }
        if door.is_some() || written.id.is_some() {
            let mover_group = self.add_panel_group(written.id.as_ref(), panels, home);
            if let Some(door) = door {
                self.make_panel_door(mover_group, &door, path().key("door"))?;
            }
        }
        Ok(())
    }

    pub fn new_panel(
        &mut self,
        texture: TextureRef<'a>,
        segment: Segment,
        heights: HeightRange,
        blocks: bool,
    ) -> Panel {
        let materials = &mut self.catalogue.materials;
        let mut texture =
            place_texture(materials, texture, Anchor::Bottom, [0.0; 2], segment.into(), segment.into());
        texture.material = materials.fit(texture.material, [segment.length(), heights.height()]);
        Panel { segment, heights, texture, blocks, blocks_creatures: false, is_decal: false }
    }

    /// Builds each sector's tree of panels, once all the panels are placed.
    pub fn index_panels(&mut self) {
        for (sector, state) in self.geometry.sectors.iter_mut().zip(self.state.sectors.iter()) {
            sector.panel_bvh = Bvh::new(state.panels.iter().map(|&panel| self.panel_bounds[panel]));
        }
    }

    /// Adds a panel to every sector that it overlaps while it shifts by up to `shift`. Returns the panel, followed by a
    /// copy of it beyond each linked wall that it overlaps.
    pub fn add_panel(
        &mut self,
        panel: Panel,
        home: SectorId,
        motion: PanelMotion,
        shift: f64,
        origin: &Origin,
    ) -> Result<Vec<MovingPanel>, LimitExceeded> {
        let mut panels = Vec::new();
        let mut pending = vec![(panel, home, motion)];
        while let Some((closed, home, motion)) = pending.pop() {
            let half_way = if let PanelMotion::Shift(direction) = motion {
                direction * shift / 2.0
            } else {
                Vector::zeros()
            };
            let at_half_way = Segment::new(closed.segment.a + half_way, closed.segment.b + half_way);
            let overlap = self.state.find_overlap(
                &self.geometry,
                home,
                at_half_way,
                shift / 2.0 + self.context.tolerance,
                closed.heights,
            );
            self.context.budget.spend(4 * overlap.work + 20)?;
            // Only the original panel is copied through linked walls, and its copies are not.
            let links = if panels.is_empty() { &overlap.links[..] } else { &[] };
            for (beyond, link) in links {
                let motion = if let PanelMotion::Shift(direction) = motion {
                    PanelMotion::Shift(link.transform.vector(direction))
                } else {
                    motion
                };
                pending.push((closed.through_link(&link.transform), *beyond, motion));
            }
            let id = self.state.panels.push(closed);
            self.origins.panels.push(origin.clone());
            let at_full_shift = Segment::new(at_half_way.a + half_way, at_half_way.b + half_way);
            self.panel_bounds.push(closed.segment.bounds().union(at_full_shift.bounds()));
            for &sector in &overlap.sectors {
                self.state.sectors[sector].panels.push(id);
            }
            panels.push(MovingPanel { id, closed, motion, sectors: overlap.sectors.into_vec() });
        }
        Ok(panels)
    }
}
