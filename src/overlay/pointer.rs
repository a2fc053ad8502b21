//! What is under the pointer, and where it is written.

use super::chart::Chart;
use super::tracing::Kind;
use crate::World;
use crate::cast::{Part, Scene};
use crate::compile::Origins;
use crate::geometry::{Bounds, Point, Segment};
use crate::level::{PanelId, SectorId, ThingId, WallId};
use crate::map::{KeyPath, figure};
use crate::render::Record;

/// How near the pointer must be to a line or a thing on the plan, in pixels.
const REACH: f64 = 6.0;

#[derive(Debug, PartialEq)]
pub struct Finding {
    pub what: String,
    pub path: KeyPath,
}

struct Finder<'a> {
    scene: Scene<'a>,
    origins: &'a Origins,
}

/// The surface that a pixel of the view shows, with its depth.
pub fn in_view(scene: Scene, origins: &Origins, record: &Record, pixel: Point) -> Option<(Finding, f64)> {
    let [x, y] = record.source(pixel.x as u32, pixel.y as u32);
    let (finder, row) = (Finder { scene, origins }, y as i32);
    let (strip, column) = record.column(x)?;
    let span = &strip.shown_at(column, row, |layer| scene.shows(strip, layer, row))?;
    let step = &strip.step(span);
    let mut finding = match span.part {
        Part::Floor => finder.surface(step.sector, "floor"),
        Part::Ceiling => finder.surface(step.sector, "ceiling"),
        Part::Panel(panel) => finder.panel(panel),
        Part::Thing(thing) => finder.thing(thing),
        Part::Player => Finding { what: "the player".into(), path: KeyPath::top("player") },
        Part::Void => return None,
        Part::Wall | Part::Storey(_) => finder.wall(step.sector, step.wall?, "wall"),
        Part::Upper => finder.wall(step.sector, step.wall?, "upper wall"),
        Part::Lower => finder.wall(step.sector, step.wall?, "lower wall"),
        Part::Sky => finder.wall(step.sector, step.wall?, "sky over a wall"),
        Part::Pane(_) => finder.wall(step.sector, step.wall?, "pane"),
    };
    if let Some(material) = scene.material(step, span.part).filter(|_| !matches!(span.part, Part::Thing(_))) {
        finding.what += &format!(": {}", material.name);
    }
    Some((finding, strip.depth_at(scene, span, row)))
}

/// The thing, panel, wall or sector at a pixel of the plan, in that order.
pub fn on_plan(world: &World, origins: &Origins, chart: &Chart, pixel: Point) -> Option<Finding> {
    let (scene, point, reach) = (world.scene(), chart.point(pixel), REACH / chart.pixels_per_unit);
    let (finder, Scene { level, state }) = (Finder { scene, origins }, scene);
    let thing = state.real_things().find(|&thing| {
        state.things[thing].kind != level.rules.player
            && (state.things[thing].spot.at - point).norm() <= reach
    });
    let panel = || state.panels.ids().find(|&panel| state.panels[panel].segment.distance(point) <= reach);
    let under = level.locate(state, point, Some(world.feet().z), None).map(|spot| spot.sector);
    let wall = || {
        let sectors = level.index.meeting(Bounds::at(point).grown(reach)).map(|item| SectorId(item as u32));
        let walls = sectors.flat_map(|sector| {
            level.walls_near(sector, Segment::new(point, point), reach).map(move |wall| (sector, wall))
        });
        let rank = |&(sector, wall): &(SectorId, WallId)| {
            (Some(sector) != under, (level.walls[wall].curve.distance(point) / reach * 1e3) as u32)
        };
        let (sector, wall) = walls.min_by_key(rank)?;
        let kind = match Kind::of(scene, sector, &level.walls[wall]) {
            Kind::Solid => "wall",
            Kind::Portal => "portal",
            Kind::Link => "link",
            Kind::Mirror => "mirror",
            Kind::Impassable => "impassable portal",
        };
        Some(finder.wall(sector, wall, kind))
    };
    let sector = || {
        let (sector, gap) = (under?, state.rooms[under?].gap(point));
        let what = format!(
            "sector {:?}: floor {}, ceiling {}",
            level.sectors[sector].id,
            figure(gap.bottom),
            figure(gap.top)
        );
        Some(Finding { what, path: KeyPath::item("sectors", origins.sectors[sector]) })
    };
    thing
        .map(|thing| finder.thing(thing))
        .or_else(|| panel().map(|panel| finder.panel(panel)))
        .or_else(wall)
        .or_else(sector)
}

impl Finder<'_> {
    fn surface(&self, sector: SectorId, key: &'static str) -> Finding {
        let path = KeyPath::item("sectors", self.origins.sectors[sector]).key(key);
        Finding { what: format!("{key} of {:?}", self.scene.level.sectors[sector].id), path }
    }

    fn wall(&self, sector: SectorId, wall: WallId, kind: &str) -> Finding {
        let level = self.scene.level;
        let mut cuts = level.walls[wall]
            .openings
            .iter()
            .filter_map(|opening| self.origins.openings.get(&(wall, opening.sector)));
        let cut =
            cuts.next().filter(|_| !kind.ends_with("wall")).map(|&index| KeyPath::item("openings", index));
        let what = format!(
            "{kind} {} of {:?}",
            wall.0 - level.sectors[sector].walls.start,
            level.sectors[sector].id
        );
        Finding { what, path: cut.unwrap_or_else(|| self.origins.walls[wall].path()) }
    }

    fn panel(&self, panel: PanelId) -> Finding {
        Finding { what: "panel".into(), path: self.origins.panels[panel].clone() }
    }

    fn thing(&self, thing: ThingId) -> Finding {
        let thing = &self.scene.state.things[self.scene.state.things[thing].original];
        let kind = &self.scene.level.kinds[thing.kind];
        let doing = if kind.is_creature {
            format!(", {}, health {}", thing.act.name(), thing.health)
        } else {
            String::new()
        };
        let path = thing.written.map_or_else(
            || KeyPath::top("kinds").key(kind.name.clone()),
            |index| KeyPath::item("things", index as usize),
        );
        Finding { what: format!("thing: {}{doing}", kind.name), path }
    }
}
