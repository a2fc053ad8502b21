//! Places the player, the panels and the things in their sectors.

use super::expand::{check_range, check_total, copies, count};
use super::looks::{self, TextureRef};
use super::stage::{LevelBuilder, LocationRequest};
use super::{Context, LimitExceeded, doors, walls};
use crate::geometry::{Segment, Vector};
use crate::level::{
    Action, Anchor, Body, HeightRange, ItemId, Kind, MovingPanel, Panel, PanelMotion, SectorId, Thing,
    TriggerSite,
};
use crate::map::document::{self, Flag};
use crate::map::{Code, KeyPath, Problem, limits, tidy_number};

pub fn body(job: &Context) -> Body {
    let key = |get: fn(&document::Player) -> Option<f64>| job.document.player.as_ref().and_then(get);
    let height = key(|keys| keys.height).unwrap_or(1.75 * job.scale);
    // A short body has its eye as far up it as a tall one.
    let eye = key(|keys| keys.eye).unwrap_or((1.6 * job.scale).min(height / 1.75 * 1.6 + 1e-9 * job.scale));
    Body {
        radius: key(|keys| keys.radius).unwrap_or(0.3 * job.scale),
        height,
        eye,
        step: key(|keys| keys.step).unwrap_or(0.4 * job.scale),
        speed: key(|keys| keys.speed).unwrap_or(4.0 * job.scale),
    }
}

impl<'a> LevelBuilder<'a, '_> {
    pub(super) fn place_player(&mut self) {
        let level = &self.level;
        let state = &self.state;
        let player = self.job.document.player.as_ref();
        let sector = player.and_then(|player| player.sector.as_ref());
        let path = KeyPath::top("player");
        let written =
            player.and_then(|player| player.at).filter(|_| !self.job.source.report.has_placeholder_at(&path));
        let placed = self.landing(written, sector, path, "the player", Code::PlayerOutside);
        let anywhere = || level.sectors.ids().find_map(|sector| level.standing_location(state, sector));
        match placed.or_else(anywhere) {
            Some(start) => self.level.start = start,
            None => {
                let message = "no sector has room for the player";
                let help = "add a larger one, or give \"player\" an \"at\"";
                self.job.report(Problem::new(Code::PlayerOutside, KeyPath::top("sectors"), message, help));
            }
        }
        self.level.start_angle = player.and_then(|player| player.angle).unwrap_or(0.0);
    }

    pub(super) fn place_panels(&mut self) -> Result<(), LimitExceeded> {
        let job = self.job;
        check_total(
            "panels",
            "panels",
            limits::SECTORS,
            job.document.panels.iter().map(|panel| count(panel.repeat.as_deref())),
        )?;
        for (index, written) in job.document.panels.iter().enumerate() {
            let path = || KeyPath::item("panels", index);
            let fault = |message: String, help: &str| {
                job.report(Problem::new(Code::BadValue, path(), message, help).at(written.from.into()))
            };
            if job.source.report.has_placeholder_at(&path()) {
                continue;
            }
            self.declare(written.id.as_ref());
            for motion in copies(written.repeat.as_deref()) {
                let segment =
                    Segment::new(check_range(motion.apply(written.from), path)?, motion.apply(written.to));
                if segment.length() <= job.tolerance {
                    fault("this panel has no length".into(), "move \"from\" and \"to\" apart");
                    break;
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
                let Some(home) = self.locate(request) else { continue };
                let [a, b] =
                    [segment.a, segment.b].map(|end| self.state.sectors[home.sector].heights_at(end));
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
                    doors::material_of(&written.door)
                } else {
                    TextureRef::plain(looks::PANEL)
                };
                let panel = self.panel(
                    written.material.as_ref().map_or(usual, TextureRef::of),
                    segment,
                    heights,
                    written.blocks != Some(false),
                );
                let door = Flag::details(&written.door);
                let motion = door.as_deref().map_or(PanelMotion::Rise, |door| doors::motion_of(door));
                let leaves = self.stand(panel, home.sector, motion, 0.0, &path())?;
                if written.trigger.is_some() {
                    self.placed.push((
                        "panels",
                        index,
                        leaves.iter().map(|leaf| TriggerSite::Panel(leaf.id)).collect(),
                    ));
                }
                if door.is_some() || written.id.is_some() {
                    let unit = self.add_leaves(written.id.as_ref(), leaves, home);
                    door.iter()
                        .try_for_each(|door| self.drive_door(unit, &door.drive, path().key("door")))?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn panel(
        &mut self,
        named: TextureRef<'a>,
        segment: Segment,
        heights: HeightRange,
        blocks: bool,
    ) -> Panel {
        let materials = &mut self.catalogue.materials;
        let mut skin =
            walls::skin(materials, named, Anchor::Bottom, [0.0; 2], segment.into(), segment.into());
        skin.material = materials.fit(skin.material, [segment.length(), heights.height()]);
        Panel { segment, heights, texture: skin, blocks }
    }

    /// Adds a panel that may be shifted so far, and its images beyond the links that it reaches through.
    pub(super) fn stand(
        &mut self,
        panel: Panel,
        home: SectorId,
        motion: PanelMotion,
        shift: f64,
        path: &KeyPath,
    ) -> Result<Vec<MovingPanel>, LimitExceeded> {
        let mut leaves = Vec::new();
        let mut pending = vec![(panel, home, motion)];
        while let Some((shut, home, motion)) = pending.pop() {
            let half_way =
                if let PanelMotion::Shift(way) = motion { way * shift / 2.0 } else { Vector::zeros() };
            let middle = Segment::new(shut.segment.a + half_way, shut.segment.b + half_way);
            let spread = self.state.find_overlap(
                &self.level,
                home,
                middle,
                shift / 2.0 + self.job.tolerance,
                shut.heights,
            );
            self.job.budget.spend(4 * spread.work + 20)?;
            for (beyond, link) in spread.links.iter().filter(|_| leaves.is_empty()) {
                let motion = if let PanelMotion::Shift(way) = motion {
                    PanelMotion::Shift(link.transform.vector(way))
                } else {
                    motion
                };
                pending.push((shut.through_link(&link.transform), *beyond, motion));
            }
            let id = self.state.panels.push(shut);
            self.origins.panels.push(path.clone());
            spread.sectors.iter().for_each(|&sector| self.state.sectors[sector].panels.push(id));
            leaves.push(MovingPanel { id, closed: shut, motion, sectors: spread.sectors.into_vec() });
        }
        Ok(leaves)
    }

    pub(super) fn place_things(&mut self) -> Result<(), LimitExceeded> {
        let things = &self.job.document.things;
        check_total(
            "things",
            "things",
            limits::SECTORS,
            things.iter().map(|thing| count(thing.repeat.as_deref())),
        )?;
        for (index, written) in things.iter().enumerate() {
            let path = || KeyPath::item("things", index);
            let kind = self.catalogue.kind(&written.kind);
            for motion in copies(written.repeat.as_deref()) {
                let request = LocationRequest::at(
                    written.at,
                    written.sector.as_ref(),
                    path(),
                    "a thing",
                    Code::Outside,
                )
                .moved(&motion)?;
                let Some(spot) = self.locate(request) else { continue };
                let angle = written.angle.unwrap_or(0.0) + motion.degrees;
                let is_deaf = written.ambush == Some(true);
                let thing = self.state.add_thing(Thing {
                    kind,
                    location: spot,
                    angle,
                    is_deaf,
                    document_index: Some(index as u32),
                    ..Thing::default()
                });
                if written.trigger.is_some() {
                    self.placed.push(("things", index, vec![TriggerSite::Thing(thing)]));
                }
            }
        }
        Ok(())
    }

    /// Hands the catalogue over to the level, and lists the things now that their kinds are known.
    pub(super) fn finish(&mut self) -> Result<(), LimitExceeded> {
        let level = &mut self.level;
        let catalogue = &mut self.catalogue;
        catalogue.finish();
        let mut given: std::collections::HashSet<ItemId> =
            catalogue.kinds.iter().flat_map(|kind| &kind.gives).map(|gift| gift.0).collect();
        let actions = level.rules.triggers.iter().flat_map(|trigger| &trigger.actions);
        given.extend(
            actions.filter_map(|action| if let Action::Give(item, _) = action { Some(*item) } else { None }),
        );
        given.extend(self.job.source.brought.iter().map(|name| catalogue.item(name)));
        level.rules.player_weapons =
            catalogue.arsenal(|item| given.contains(&item) || catalogue.items[item].start > 0.0);
        let Body { radius, height, .. } = level.body;
        let player = Kind {
            name: "player".into(),
            radius,
            height,
            extent: [radius, 0.0, height],
            blocks: true,
            health: 1.0,
            ..Kind::default()
        };
        level.rules.player = catalogue.kinds.push(player);
        level.kinds = std::mem::take(&mut catalogue.kinds);
        level.materials = std::mem::take(&mut catalogue.materials.list);
        level.rules.weapons = std::mem::take(&mut catalogue.weapons);
        level.rules.items = std::mem::take(&mut catalogue.items);
        for id in self.state.things.ids() {
            let Thing { kind, location: mut spot, angle, is_deaf, document_index: written, .. } =
                self.state.things[id];
            let has_z =
                written.is_some_and(|index| self.job.document.things[index as usize].at.z().is_some());
            if level.kinds[kind].hangs && !has_z {
                spot.z = self.state.sectors[spot.sector].ceiling.plane.at(spot.at) - level.kinds[kind].height;
            }
            self.state.things[id] = Thing {
                original: id,
                is_deaf,
                document_index: written,
                ..Thing::new(level, kind, spot, angle)
            };
            self.job.budget.spend(4 * self.state.update_sector_lists(level, id))?;
        }
        Ok(())
    }
}
