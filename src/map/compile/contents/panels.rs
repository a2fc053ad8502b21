//! Places panels in the sectors that they overlap.

use super::LevelBuilder;
use super::builder::PendingTriggers;
use super::doors::{material_of, motion_of};
use super::locate::LocationRequest;
use crate::geometry::{Segment, Vector};
use crate::level::{Anchor, HeightRange, MovingPanel, Panel, PanelMotion, SectorId, TriggerSite};
use crate::map::compile::sectors::style::{PANEL, TextureRef};
use crate::map::compile::sectors::walls::place_texture;
use crate::map::document::{self, Flag};
use crate::map::expand::{Item, Origin};
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, KeyPath, Problem, tidy_number};

impl<'a> LevelBuilder<'a, '_> {
    pub fn place_panels(&mut self, panels: &[Item<'a, document::Panel>]) -> Result<(), LimitExceeded> {
        for item in panels {
            if !self.context.source.report.has_placeholder_at(&item.origin.path) {
                self.place_panel(item)?;
            }
        }
        Ok(())
    }

    fn place_panel(&mut self, item: &Item<'a, document::Panel>) -> Result<(), LimitExceeded> {
        let context = self.context;
        let Item { keys: written, placement: motion, .. } = *item;
        let path = || item.path();
        let fault = |message: String, help: &str| {
            context.report(Problem::new(Code::BadValue, path(), message, help).at(written.from.into()))
        };
        self.declare(written.id.as_ref());
        let segment = Segment::new(item.position(written.from)?, motion.apply(written.to));
        if segment.length() <= context.tolerance {
            fault("this panel has no length".into(), "move \"from\" and \"to\" apart");
            return Ok(());
        }
        let [bottom, top] =
            [written.bottom, written.top].map(|height| height.map(|height| height + motion.z_offset));
        let request = LocationRequest {
            at: segment.at(0.5),
            z: bottom,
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
            fault(message, "heights are absolute: raise \"top\"");
        }
        let usual = if Flag::details(&written.door).is_some() {
            material_of(&written.door)
        } else {
            TextureRef::plain(PANEL)
        };
        let panel = self.panel(
            written.material.as_ref().map_or(usual, TextureRef::of),
            segment,
            heights,
            written.blocks != Some(false),
        );
        let door = Flag::details(&written.door);
        let motion = door.as_deref().map_or(PanelMotion::Rise, |door| motion_of(door));
        let leaves = self.stand(panel, home.sector, motion, 0.0, &item.origin)?;
        if written.trigger.is_some() {
            let sites = leaves.iter().map(|leaf| TriggerSite::Panel(leaf.id)).collect();
            self.pending_triggers.push(PendingTriggers { keys: &written.trigger, path: path(), sites });
        }
        if door.is_some() || written.id.is_some() {
            let unit = self.add_leaves(written.id.as_ref(), leaves, home);
            door.iter().try_for_each(|door| self.drive_door(unit, &door.drive, path().key("door")))?;
        }
        Ok(())
    }

    /// Returns the origin of an item that cannot be repeated, such as an opening or a push wall.
    pub fn origin_of(&self, path: &KeyPath) -> Origin {
        Origin { file: self.context.source.text.name.as_str().into(), path: path.clone().into(), copy: 0 }
    }

    pub fn panel(
        &mut self,
        named: TextureRef<'a>,
        segment: Segment,
        heights: HeightRange,
        blocks: bool,
    ) -> Panel {
        let materials = &mut self.catalogue.materials;
        let mut skin =
            place_texture(materials, named, Anchor::Bottom, [0.0; 2], segment.into(), segment.into());
        skin.material = materials.fit(skin.material, [segment.length(), heights.height()]);
        Panel { segment, heights, texture: skin, blocks }
    }

    /// Adds a panel that may be shifted so far, and its images beyond the links that it reaches through.
    pub fn stand(
        &mut self,
        panel: Panel,
        home: SectorId,
        motion: PanelMotion,
        shift: f64,
        origin: &Origin,
    ) -> Result<Vec<MovingPanel>, LimitExceeded> {
        let mut leaves = Vec::new();
        let mut pending = vec![(panel, home, motion)];
        while let Some((shut, home, motion)) = pending.pop() {
            let half_way =
                if let PanelMotion::Shift(way) = motion { way * shift / 2.0 } else { Vector::zeros() };
            let middle = Segment::new(shut.segment.a + half_way, shut.segment.b + half_way);
            let spread = self.state.find_overlap(
                &self.geometry,
                home,
                middle,
                shift / 2.0 + self.context.tolerance,
                shut.heights,
            );
            self.context.budget.spend(4 * spread.work + 20)?;
            for (beyond, link) in spread.links.iter().filter(|_| leaves.is_empty()) {
                let motion = if let PanelMotion::Shift(way) = motion {
                    PanelMotion::Shift(link.transform.vector(way))
                } else {
                    motion
                };
                pending.push((shut.through_link(&link.transform), *beyond, motion));
            }
            let id = self.state.panels.push(shut);
            self.origins.panels.push(origin.clone());
            spread.sectors.iter().for_each(|&sector| self.state.sectors[sector].panels.push(id));
            leaves.push(MovingPanel { id, closed: shut, motion, sectors: spread.sectors.into_vec() });
        }
        Ok(leaves)
    }
}
