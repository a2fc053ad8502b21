//! Places the player, the panels and the things in their sectors.

use std::collections::HashMap;

use super::expand::{Drafts, check_range, check_total, copies, count};
use super::looks::{self, Named};
use super::materials::Materials;
use super::{Job, Origins, Refused, walls};
use crate::geometry::{Point, Segment, Work};
use crate::level::{Anchor, Body, Content, Gap, Kind, Level, Panel, SectorId, Spot, State, Thing};
use crate::map::document::{self, Id};
use crate::map::{Code, KeyPath, Problem, figure, limits, spot};

const SUNK_METRES: f64 = 2.0;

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

pub struct Stage<'a, 'b> {
    pub job: &'b Job<'a>,
    pub drafts: &'b Drafts<'a>,
    pub sector_of: &'b [Option<SectorId>],
    /// With a sector missing, a point outside all the rest is no news.
    pub whole: bool,
}

/// Something to be placed.
struct Request<'a> {
    at: Point,
    z: Option<f64>,
    sector: Option<&'a Id>,
    path: KeyPath,
    /// The key that says where it is.
    key: &'static str,
    what: &'a str,
    code: Code,
}

impl<'a> Stage<'a, '_> {
    pub fn fill(
        &self,
        level: &mut Level,
        state: &mut State,
        origins: &mut Origins,
        mut materials: Materials<'a>,
    ) -> Result<(), Refused> {
        let document = self.job.document;
        check_total(
            "panels",
            "panels",
            limits::SECTORS,
            document.panels.iter().map(|panel| count(panel.repeat.as_deref())),
        )?;
        check_total(
            "things",
            "things",
            limits::SECTORS,
            document.things.iter().map(|thing| count(thing.repeat.as_deref())),
        )?;
        self.place_player(level, state);
        let mut homes = self.place_panels(level, state, origins, &mut materials)?;
        homes.extend(self.place_things(level, state, origins, &mut materials)?);
        level.materials = materials.list;
        for (content, home) in homes {
            let (mut looked_at, links) = state.enter(level, content, home);
            let mut links: Vec<_> =
                links.iter().filter_map(|opening| Some((opening.sector, opening.link.as_ref()?))).collect();
            links.dedup_by_key(|(_, link)| link.id);
            for (sector, link) in links {
                let image = state.add_image(content, sector, &link.transform);
                match content {
                    Content::Panel(panel) => _ = origins.panels.push(origins.panels[panel]),
                    Content::Thing(thing) => _ = origins.things.push(origins.things[thing]),
                }
                looked_at += Work::NEW_PART + state.enter(level, image, sector).0;
            }
            self.job.work.spend(4 * looked_at)?;
        }
        Ok(())
    }

    fn locate(&self, level: &Level, state: &State, request: Request) -> Option<Spot> {
        let Request { at, z, path, key, what, code, .. } = request;
        let sector = match request.sector {
            Some(id) => {
                Some(self.sector_of[self.drafts.named(self.job, id, || path.clone().key("sector"))?]?)
            }
            None => None,
        };
        let (found, place) = (level.locate(state, at, z, sector), path.key(key));
        // A z a little under the floor is a fair way to name a storey.
        if let Some((z, found)) = z
            .zip(found)
            .filter(|&(z, found)| z > found.z + self.job.tolerance || z < found.z - SUNK_METRES * level.scale)
        {
            let gap = state.rooms[found.sector].gap(at);
            let message = format!("{what} at a height of {} is in no sector", figure(z));
            let help = format!(
                "heights are absolute, and {:?} is from {} to {}",
                level.sectors[found.sector].id,
                figure(gap.bottom),
                figure(gap.top)
            );
            self.job.report(Problem::new(Code::Outside, place.clone(), message, help).at(at));
        }
        if found.is_none() && self.whole && !self.job.is_settled(code, &place) {
            let id = |sector: SectorId| &level.sectors[sector].id;
            let region = sector.map_or("every sector".to_owned(), |sector| format!("{:?}", id(sector)));
            let help = match (level.locate(state, at, z, None), nearest_sector(level, at)) {
                (Some(other), _) => format!("that point is in {:?}", id(other.sector)),
                (None, Some((sector, open))) => {
                    format!("the nearest is {:?}; try {}", id(sector), spot(open))
                }
                (None, None) => "move it into one".to_owned(),
            };
            let problem =
                Problem::new(code, place, format!("{what} at {} is outside {region}", spot(at)), help);
            self.job.report(problem.at(at));
        }
        found
    }

    fn place_player(&self, level: &mut Level, state: &State) {
        let player = self.job.document.player.as_ref();
        let (sector, path) = (player.and_then(|player| player.sector.as_ref()), KeyPath::top("player"));
        let written =
            player.and_then(|player| player.at).filter(|_| !self.job.source.reading.has_stand_in(&path));
        let placed = match (written, sector) {
            (Some(at), _) => {
                let request = Request {
                    at: at.plan(),
                    z: at.z(),
                    sector,
                    path,
                    key: "at",
                    what: "the player",
                    code: Code::PlayerOutside,
                };
                self.locate(level, state, request)
            }
            (None, Some(id)) => (self.drafts.named(self.job, id, || path.clone().key("sector")))
                .and_then(|draft| level.stand_in(state, self.sector_of[draft]?)),
            (None, None) => None,
        };
        let anywhere = || level.sectors.ids().find_map(|sector| level.stand_in(state, sector));
        match placed.or_else(anywhere) {
            Some(start) => level.start = start,
            None => {
                let (message, help) =
                    ("no sector has room for the player", "add a larger one, or give \"player\" an \"at\"");
                self.job.report(Problem::new(Code::PlayerOutside, KeyPath::top("sectors"), message, help));
            }
        }
        level.start_angle = player.and_then(|player| player.angle).unwrap_or(0.0);
    }

    fn place_panels(
        &self,
        level: &Level,
        state: &mut State,
        origins: &mut Origins,
        materials: &mut Materials<'a>,
    ) -> Result<Vec<(Content, SectorId)>, Refused> {
        let mut homes = Vec::new();
        for (index, written) in self.job.document.panels.iter().enumerate() {
            let path = || KeyPath::item("panels", index);
            let fault = |message: String, help: &str| {
                self.job.report(Problem::new(Code::BadValue, path(), message, help).at(written.from.into()))
            };
            if self.job.source.reading.has_stand_in(&path()) {
                continue;
            }
            for motion in copies(written.repeat.as_deref()) {
                let segment =
                    Segment::new(check_range(motion.apply(written.from), path)?, motion.apply(written.to));
                if segment.length() <= self.job.tolerance {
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
                let Some(home) = self.locate(level, state, request) else { continue };
                let room = &state.rooms[home.sector];
                let [a, b] = [segment.a, segment.b].map(|end| room.gap(end));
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
                let named = written.material.as_ref().map_or(Named::plain(looks::PANEL), Named::of);
                let skin =
                    walls::skin(materials, named, Anchor::Bottom, [0.0; 2], segment.into(), segment.into());
                let panel = state.panels.push(Panel {
                    segment,
                    heights,
                    skin,
                    blocks: written.blocks != Some(false),
                });
                origins.panels.push(index);
                homes.push((Content::Panel(panel), home.sector));
            }
        }
        Ok(homes)
    }

    fn place_things(
        &self,
        level: &mut Level,
        state: &mut State,
        origins: &mut Origins,
        materials: &mut Materials<'a>,
    ) -> Result<Vec<(Content, SectorId)>, Refused> {
        let (mut homes, mut kinds) = (Vec::new(), HashMap::new());
        for (index, written) in self.job.document.things.iter().enumerate() {
            let path = || KeyPath::item("things", index);
            let declared = self.job.document.kinds.get(&written.kind);
            let kind = *kinds.entry(&written.kind).or_insert_with(|| {
                let sprite = materials.id(declared.map_or(&written.kind, |kind| &kind.sprite.0));
                let offset = declared.and_then(|kind| kind.offset).unwrap_or_default();
                level.kinds.push(Kind { name: written.kind.clone(), sprite, offset })
            });
            for motion in copies(written.repeat.as_deref()) {
                let at = check_range(motion.apply(written.at.plan()), path)?;
                let z = written.at.z().map(|z| z + motion.lift);
                let request = Request {
                    at,
                    z,
                    sector: written.sector.as_ref(),
                    path: path(),
                    key: "at",
                    what: "a thing",
                    code: Code::Outside,
                };
                let Some(mut spot) = self.locate(level, state, request) else { continue };
                if z.is_none() && declared.is_some_and(|kind| kind.hangs == Some(true)) {
                    spot.z = state.rooms[spot.sector].ceiling.plane.at(at)
                        - materials.list[level.kinds[kind].sprite].size[1];
                }
                let thing = state.things.push(Thing {
                    kind,
                    spot,
                    angle: written.angle.unwrap_or(0.0) + motion.degrees,
                });
                origins.things.push(index);
                homes.push((Content::Thing(thing), spot.sector));
            }
        }
        Ok(homes)
    }
}

/// The nearest sector, and a point near this one that is well inside it.
fn nearest_sector(level: &Level, point: Point) -> Option<(SectorId, Point)> {
    let sector = level.sectors_by_distance(point).next()?;
    let walls = level.walls_of(sector).map(|wall| &level.walls[wall]);
    let wall = walls.min_by(|a, b| a.curve.distance(point).total_cmp(&b.curve.distance(point)))?;
    let inside =
        wall.curve.nearest(point) + wall.curve.normal_at(wall.curve.nearest(point)) * level.scale / 2.0;
    let is_roomy = level.contains(sector, inside)
        && level.walls_near(sector, Segment::new(inside, inside), level.body.radius).next().is_none();
    Some((sector, if is_roomy { inside } else { level.open_spot(sector)? }))
}
