//! Places the player, the panels and the things in their sectors.

use super::expand::{check_range, check_total, copies, count};
use super::looks::{self, Named};
use super::stage::{Request, Stage};
use super::{Job, Refused, doors, walls};
use crate::geometry::{Segment, Vector};
use crate::level::{Action, Anchor, Body, Gap, ItemId, Kind, Leaf, Motion, Panel, SectorId, Site, Thing};
use crate::map::document::{self, Flag};
use crate::map::{Code, KeyPath, Problem, figure, limits};

pub fn body(job: &Job) -> Body {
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

impl<'a> Stage<'a, '_> {
    pub(super) fn place_player(&mut self) {
        let (level, state, player) = (&self.level, &self.state, self.job.document.player.as_ref());
        let (sector, path) = (player.and_then(|player| player.sector.as_ref()), KeyPath::top("player"));
        let written =
            player.and_then(|player| player.at).filter(|_| !self.job.source.reading.has_stand_in(&path));
        let placed = self.landing(written, sector, path, "the player", Code::PlayerOutside);
        let anywhere = || level.sectors.ids().find_map(|sector| level.stand_in(state, sector));
        match placed.or_else(anywhere) {
            Some(start) => self.level.start = start,
            None => {
                let (message, help) =
                    ("no sector has room for the player", "add a larger one, or give \"player\" an \"at\"");
                self.job.report(Problem::new(Code::PlayerOutside, KeyPath::top("sectors"), message, help));
            }
        }
        self.level.start_angle = player.and_then(|player| player.angle).unwrap_or(0.0);
    }

    pub(super) fn place_panels(&mut self) -> Result<(), Refused> {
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
            if job.source.reading.has_stand_in(&path()) {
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
                    [written.bottom, written.top].map(|height| height.map(|height| height + motion.lift));
                let request = Request {
                    at: segment.at(0.5),
                    z: bottom,
                    sector: written.sector.as_ref(),
                    path: path(),
                    key: "from",
                    what: "a panel",
                    code: Code::Outside,
                };
                let Some(home) = self.locate(request) else { continue };
                let [a, b] = [segment.a, segment.b].map(|end| self.state.rooms[home.sector].gap(end));
                let heights = Gap {
                    bottom: bottom.unwrap_or(a.bottom.min(b.bottom)),
                    top: top.unwrap_or(a.top.max(b.top)),
                };
                if heights.height() < 0.0 {
                    let message = format!(
                        "this panel's top, at {}, is below its bottom, at {}",
                        figure(heights.top),
                        figure(heights.bottom)
                    );
                    fault(message, "heights are absolute: raise \"top\"");
                }
                let usual = if Flag::details(&written.door).is_some() {
                    doors::material_of(&written.door)
                } else {
                    Named::plain(looks::PANEL)
                };
                let panel = self.panel(
                    written.material.as_ref().map_or(usual, Named::of),
                    segment,
                    heights,
                    written.blocks != Some(false),
                );
                let door = Flag::details(&written.door);
                let motion = door.as_deref().map_or(Motion::Rise, |door| doors::motion_of(door));
                let leaves = self.stand(panel, home.sector, motion, 0.0, &path())?;
                if written.trigger.is_some() {
                    self.placed.push((
                        "panels",
                        index,
                        leaves.iter().map(|leaf| Site::Panel(leaf.id)).collect(),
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

    pub(super) fn panel(&mut self, named: Named<'a>, segment: Segment, heights: Gap, blocks: bool) -> Panel {
        let materials = &mut self.catalogue.materials;
        let mut skin =
            walls::skin(materials, named, Anchor::Bottom, [0.0; 2], segment.into(), segment.into());
        skin.material = materials.fit(skin.material, [segment.length(), heights.height()]);
        Panel { segment, heights, skin, blocks }
    }

    /// Adds a panel that may be shifted so far, and its images beyond the links that it reaches through.
    pub(super) fn stand(
        &mut self,
        panel: Panel,
        home: SectorId,
        motion: Motion,
        shift: f64,
        path: &KeyPath,
    ) -> Result<Vec<Leaf>, Refused> {
        let (mut leaves, mut pending) = (Vec::new(), vec![(panel, home, motion)]);
        while let Some((shut, home, motion)) = pending.pop() {
            let half_way = if let Motion::Shift(way) = motion { way * shift / 2.0 } else { Vector::zeros() };
            let middle = Segment::new(shut.segment.a + half_way, shut.segment.b + half_way);
            let spread =
                self.state.spread(&self.level, home, middle, shift / 2.0 + self.job.tolerance, shut.heights);
            self.job.work.spend(4 * spread.work + 20)?;
            for (beyond, link) in spread.links.iter().filter(|_| leaves.is_empty()) {
                let motion = if let Motion::Shift(way) = motion {
                    Motion::Shift(link.transform.vector(way))
                } else {
                    motion
                };
                pending.push((shut.image(&link.transform), *beyond, motion));
            }
            let id = self.state.panels.push(shut);
            self.origins.panels.push(path.clone());
            spread.sectors.iter().for_each(|&sector| self.state.rooms[sector].panels.push(id));
            leaves.push(Leaf { id, shut, motion, sectors: spread.sectors.into_vec() });
        }
        Ok(leaves)
    }

    pub(super) fn place_things(&mut self) -> Result<(), Refused> {
        let things = &self.job.document.things;
        check_total(
            "things",
            "things",
            limits::SECTORS,
            things.iter().map(|thing| count(thing.repeat.as_deref())),
        )?;
        for (index, written) in things.iter().enumerate() {
            let (path, kind) = (|| KeyPath::item("things", index), self.catalogue.kind(&written.kind));
            for motion in copies(written.repeat.as_deref()) {
                let request =
                    Request::at(written.at, written.sector.as_ref(), path(), "a thing", Code::Outside)
                        .moved(&motion)?;
                let Some(spot) = self.locate(request) else { continue };
                let (angle, is_deaf) =
                    (written.angle.unwrap_or(0.0) + motion.degrees, written.ambush == Some(true));
                let thing = self.state.add_thing(Thing {
                    kind,
                    spot,
                    angle,
                    is_deaf,
                    written: Some(index as u32),
                    ..Thing::default()
                });
                if written.trigger.is_some() {
                    self.placed.push(("things", index, vec![Site::Thing(thing)]));
                }
            }
        }
        Ok(())
    }

    /// Hands the catalogue over to the level, and lists the things now that their kinds are known.
    pub(super) fn finish(&mut self) -> Result<(), Refused> {
        let (level, catalogue) = (&mut self.level, &mut self.catalogue);
        catalogue.finish();
        let mut given: std::collections::HashSet<ItemId> =
            catalogue.kinds.iter().flat_map(|kind| &kind.gives).map(|gift| gift.0).collect();
        let actions = level.rules.triggers.iter().flat_map(|trigger| &trigger.actions);
        given.extend(
            actions.filter_map(|action| if let Action::Give(item, _) = action { Some(*item) } else { None }),
        );
        given.extend(self.job.source.brought.iter().map(|name| catalogue.item(name)));
        level.rules.arsenal =
            catalogue.arsenal(|item| given.contains(&item) || catalogue.items[item].start > 0.0);
        let Body { radius, height, .. } = level.body;
        let player = Kind {
            name: "player".into(),
            radius,
            height,
            reach: [radius, 0.0, height],
            blocks: true,
            health: 1.0,
            ..Kind::default()
        };
        level.rules.player = catalogue.kinds.push(player);
        (level.kinds, level.materials) =
            (std::mem::take(&mut catalogue.kinds), std::mem::take(&mut catalogue.materials.list));
        (level.rules.weapons, level.rules.items) =
            (std::mem::take(&mut catalogue.weapons), std::mem::take(&mut catalogue.items));
        for id in self.state.things.ids() {
            let Thing { kind, mut spot, angle, is_deaf, written, .. } = self.state.things[id];
            let has_z =
                written.is_some_and(|index| self.job.document.things[index as usize].at.z().is_some());
            if level.kinds[kind].hangs && !has_z {
                spot.z = self.state.rooms[spot.sector].ceiling.plane.at(spot.at) - level.kinds[kind].height;
            }
            self.state.things[id] =
                Thing { original: id, is_deaf, written, ..Thing::new(level, kind, spot, angle) };
            self.job.work.spend(4 * self.state.place(level, id))?;
        }
        Ok(())
    }
}
