//! Picking: finds what is under the mouse pointer, and the key of the map's file that defines it.

use crate::World;
use crate::devtools::plan::{Viewport, WallKind};
use crate::geometry::{Bounds, Point, Segment};
use crate::level::{PanelId, Scene, SectorId, Side, ThingId, WallId};
use crate::map::compile::Origins;
use crate::map::expand::Origin;
use crate::map::{KeyPath, tidy_number};
use crate::query::SurfaceKind;
use crate::render::{FrameRecord, PixelHit};

/// The pointer picks a line or a thing on the plan from up to this many pixels away.
const PICK_RADIUS: f64 = 6.0;

#[derive(Debug)]
pub struct Picked {
    /// The description that the tooltip shows.
    pub what: String,
    pub path: KeyPath,
    /// Where the map defines the sector, panel or thing that the picked object is part of, if any.
    pub origin: Option<Origin>,
}

struct Describer<'a> {
    scene: Scene<'a>,
    origins: &'a Origins,
}

/// Returns the surface that a pixel of the 3D view shows, and its depth.
pub fn pick_in_view(
    scene: Scene,
    origins: &Origins,
    record: &FrameRecord,
    pixel: Point,
) -> Option<(Picked, f64)> {
    let describer = Describer { scene, origins };
    let PixelHit { strip, span, depth } = record.pick(scene, pixel.x as u32, pixel.y as u32)?;
    let step = &strip.step(&span);
    let mut picked = match span.kind {
        SurfaceKind::Floor => describer.surface(step.sector, Side::Floor),
        SurfaceKind::Ceiling => describer.surface(step.sector, Side::Ceiling),
        SurfaceKind::Panel(panel) => describer.panel(panel),
        SurfaceKind::Thing(thing) => describer.thing(thing),
        SurfaceKind::Player => {
            Picked { what: "the player".into(), path: KeyPath::top("player"), origin: None }
        }
        SurfaceKind::Void => return None,
        SurfaceKind::Wall | SurfaceKind::Band(_) => describer.wall(step.sector, step.wall?, "wall"),
        SurfaceKind::Upper => describer.wall(step.sector, step.wall?, "upper wall"),
        SurfaceKind::Lower => describer.wall(step.sector, step.wall?, "lower wall"),
        SurfaceKind::Sky => describer.wall(step.sector, step.wall?, "sky over a wall"),
        SurfaceKind::Pane(_) => describer.wall(step.sector, step.wall?, "pane"),
    };
    if !matches!(span.kind, SurfaceKind::Thing(_))
        && let Some(material) = step.surface(span.kind).material(scene)
    {
        picked.what += &format!(": {}", material.name);
    }
    Some((picked, depth))
}

/// Returns what is at a pixel of the plan. A thing takes priority over a panel, then come walls, and then sectors.
pub fn pick_on_plan(world: &World, origins: &Origins, viewport: &Viewport, pixel: Point) -> Option<Picked> {
    let scene = world.scene();
    let point = viewport.point(pixel);
    let reach = PICK_RADIUS / viewport.pixels_per_unit;
    let describer = Describer { scene, origins };
    let Scene { level, state } = scene;
    let thing = state.real_things().find(|&thing| {
        state.things[thing].kind != level.rules.player
            && (state.things[thing].location.at - point).norm() <= reach
    });
    let panel = || state.panels.ids().find(|&panel| state.panels[panel].segment.distance(point) <= reach);
    let under = level.locate(state, point, Some(world.feet().z), None).map(|location| location.sector);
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
        Some(describer.wall(sector, wall, kind))
    };
    let sector = || {
        let sector = under?;
        let heights = state.sectors[sector].heights_at(point);
        let what = format!(
            "sector {:?}: floor {}, ceiling {}",
            level.sectors[sector].id,
            tidy_number(heights.bottom),
            tidy_number(heights.top)
        );
        Some(Picked {
            what,
            path: origins.sectors[sector].path(),
            origin: Some(origins.sectors[sector].clone()),
        })
    };
    thing
        .map(|thing| describer.thing(thing))
        .or_else(|| panel().map(|panel| describer.panel(panel)))
        .or_else(wall)
        .or_else(sector)
}

impl Describer<'_> {
    fn surface(&self, sector: SectorId, side: Side) -> Picked {
        let (key, slab_key) = if side == Side::Floor { ("floor", "top") } else { ("ceiling", "bottom") };
        if let Some(slab) = self.scene.slab_at(sector, side) {
            let origin = &self.origins.slabs[slab];
            return Picked {
                what: format!("{slab_key} of a slab"),
                path: origin.path().key(slab_key),
                origin: Some(origin.clone()),
            };
        }
        let path = self.origins.sectors[sector].path().key(key);
        Picked {
            what: format!("{key} of {:?}", self.scene.level.sectors[sector].id),
            path,
            origin: Some(self.origins.sectors[sector].clone()),
        }
    }

    fn wall(&self, sector: SectorId, wall: WallId, kind: &str) -> Picked {
        let level = self.scene.level;
        if level.walls[wall].is_slab_side {
            return Picked {
                what: "side of a slab".into(),
                path: self.origins.walls[wall].path(),
                origin: None,
            };
        }
        let mut cutouts = level.walls[wall]
            .openings
            .iter()
            .filter_map(|opening| self.origins.openings.get(&(wall, opening.sector)));
        // The gap of a doorway or a window is defined in `openings`, but the wall around it belongs to the sector.
        let is_solid = kind.ends_with("wall");
        let cutout =
            if is_solid { None } else { cutouts.next().map(|&cutout| self.origins.cutouts[cutout].path()) };
        let what = format!(
            "{kind} {} of {:?}",
            wall.0 - level.sectors[sector].walls.start,
            level.sectors[sector].id
        );
        let origin = cutout.is_none().then(|| self.origins.sectors[sector].clone());
        Picked { what, path: cutout.unwrap_or_else(|| self.origins.walls[wall].path()), origin }
    }

    fn panel(&self, panel: PanelId) -> Picked {
        let origin = &self.origins.panels[panel];
        let what = if self.scene.state.panels[panel].is_decal { "decal" } else { "panel" };
        Picked { what: what.into(), path: origin.path(), origin: Some(origin.clone()) }
    }

    fn thing(&self, thing: ThingId) -> Picked {
        let thing = &self.scene.state.things[self.scene.state.things[thing].original];
        let kind = &self.scene.level.kinds[thing.kind];
        let doing = if kind.is_creature {
            format!(", {}, health {}", thing.activity.name(), thing.health)
        } else {
            String::new()
        };
        let origin = thing.document_index.map(|_| self.origins.things[thing.original].clone());
        let path = origin.as_ref().map_or_else(|| KeyPath::top("kinds").key(kind.name.clone()), Origin::path);
        Picked { what: format!("thing: {}{doing}", kind.name), path, origin }
    }
}
