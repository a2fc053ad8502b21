//! What is under the pointer, and where it is written.

use crate::World;
use crate::devtools::plan::{Viewport, WallKind};
use crate::geometry::{Bounds, Point, Segment};
use crate::level::{PanelId, Scene, SectorId, ThingId, WallId};
use crate::map::compile::Origins;
use crate::map::expand::Origin;
use crate::map::{KeyPath, tidy_number};
use crate::query::SurfaceKind;
use crate::render::FrameRecord;

/// How near the pointer must be to a line or a thing on the plan, in pixels.
const REACH: f64 = 6.0;

#[derive(Debug)]
pub struct Finding {
    pub what: String,
    pub path: KeyPath,
    /// The sector, panel or thing of the map that this is part of, if any.
    pub origin: Option<Origin>,
}

struct Finder<'a> {
    scene: Scene<'a>,
    origins: &'a Origins,
}

/// The surface that a pixel of the view shows, with its depth.
pub fn find_in_view(
    scene: Scene,
    origins: &Origins,
    record: &FrameRecord,
    pixel: Point,
) -> Option<(Finding, f64)> {
    let [x, y] = record.source_pixel(pixel.x as u32, pixel.y as u32);
    let finder = Finder { scene, origins };
    let row = y as i32;
    let (strip, column) = record.column(x)?;
    let span = &strip.span_at_pixel(scene, column, row)?;
    let step = &strip.step(span);
    let mut finding = match span.kind {
        SurfaceKind::Floor => finder.surface(step.sector, "floor"),
        SurfaceKind::Ceiling => finder.surface(step.sector, "ceiling"),
        SurfaceKind::Panel(panel) => finder.panel(panel),
        SurfaceKind::Thing(thing) => finder.thing(thing),
        SurfaceKind::Player => {
            Finding { what: "the player".into(), path: KeyPath::top("player"), origin: None }
        }
        SurfaceKind::Void => return None,
        SurfaceKind::Wall | SurfaceKind::Storey(_) => finder.wall(step.sector, step.wall?, "wall"),
        SurfaceKind::Upper => finder.wall(step.sector, step.wall?, "upper wall"),
        SurfaceKind::Lower => finder.wall(step.sector, step.wall?, "lower wall"),
        SurfaceKind::Sky => finder.wall(step.sector, step.wall?, "sky over a wall"),
        SurfaceKind::Pane(_) => finder.wall(step.sector, step.wall?, "pane"),
    };
    if let Some(material) =
        step.surface(span.kind).material(scene).filter(|_| !matches!(span.kind, SurfaceKind::Thing(_)))
    {
        finding.what += &format!(": {}", material.name);
    }
    Some((finding, strip.depth_at(scene, span, row)))
}

/// The thing, panel, wall or sector at a pixel of the plan, in that order.
pub fn find_on_plan(world: &World, origins: &Origins, chart: &Viewport, pixel: Point) -> Option<Finding> {
    let scene = world.scene();
    let point = chart.point(pixel);
    let reach = REACH / chart.pixels_per_unit;
    let finder = Finder { scene, origins };
    let Scene { level, state } = scene;
    let thing = state.real_things().find(|&thing| {
        state.things[thing].kind != level.rules.player
            && (state.things[thing].location.at - point).norm() <= reach
    });
    let panel = || state.panels.ids().find(|&panel| state.panels[panel].segment.distance(point) <= reach);
    let under = level.locate(state, point, Some(world.feet().z), None).map(|spot| spot.sector);
    let wall = || {
        let sectors = level
            .sector_bvh
            .intersecting(Bounds::at(point).expanded(reach))
            .map(|item| SectorId(item as u32));
        let walls = sectors.flat_map(|sector| {
            level.walls_near(sector, Segment::new(point, point), reach).map(move |wall| (sector, wall))
        });
        let rank = |&(sector, wall): &(SectorId, WallId)| {
            (Some(sector) != under, (level.walls[wall].curve.distance(point) / reach * 1e3) as u32)
        };
        let (sector, wall) = walls.min_by_key(rank)?;
        let kind = match WallKind::of(scene, sector, &level.walls[wall]) {
            WallKind::Solid => "wall",
            WallKind::Portal => "portal",
            WallKind::Link => "link",
            WallKind::Mirror => "mirror",
            WallKind::Impassable => "impassable portal",
        };
        Some(finder.wall(sector, wall, kind))
    };
    let sector = || {
        let sector = under?;
        let gap = state.sectors[under?].heights_at(point);
        let what = format!(
            "sector {:?}: floor {}, ceiling {}",
            level.sectors[sector].id,
            tidy_number(gap.bottom),
            tidy_number(gap.top)
        );
        Some(Finding {
            what,
            path: origins.sectors[sector].path(),
            origin: Some(origins.sectors[sector].clone()),
        })
    };
    thing
        .map(|thing| finder.thing(thing))
        .or_else(|| panel().map(|panel| finder.panel(panel)))
        .or_else(wall)
        .or_else(sector)
}

impl Finder<'_> {
    fn surface(&self, sector: SectorId, key: &'static str) -> Finding {
        let path = self.origins.sectors[sector].path().key(key);
        Finding {
            what: format!("{key} of {:?}", self.scene.level.sectors[sector].id),
            path,
            origin: Some(self.origins.sectors[sector].clone()),
        }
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
        let origin = cut.is_none().then(|| self.origins.sectors[sector].clone());
        Finding { what, path: cut.unwrap_or_else(|| self.origins.walls[wall].path()), origin }
    }

    fn panel(&self, panel: PanelId) -> Finding {
        let origin = &self.origins.panels[panel];
        Finding { what: "panel".into(), path: origin.path(), origin: Some(origin.clone()) }
    }

    fn thing(&self, thing: ThingId) -> Finding {
        let thing = &self.scene.state.things[self.scene.state.things[thing].original];
        let kind = &self.scene.level.kinds[thing.kind];
        let doing = if kind.is_creature {
            format!(", {}, health {}", thing.activity.name(), thing.health)
        } else {
            String::new()
        };
        let origin = thing.document_index.map(|_| self.origins.things[thing.original].clone());
        let path = origin.as_ref().map_or_else(|| KeyPath::top("kinds").key(kind.name.clone()), Origin::path);
        Finding { what: format!("thing: {}{doing}", kind.name), path, origin }
    }
}
