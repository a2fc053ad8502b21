//! Build maps. x stays as it is, and y and z are turned to point north and up, in the units of x.
//!
//! Sectors may overlap, so each is closed on its own, and portals are taken as the walls name them.

mod records;

use records::{Map, Wall};

use super::regions::{self, Regions};
use super::{Imported, source, surface, too_much, unreadable};
use crate::geometry::{HalfEdge, Plane, Point, Segment, WorkBudget};
use crate::map::document::{
    Id, Light, Material, MaterialName, Place, Player, Sector, Skin, SkinKeys, Style, WallKeys,
};
use crate::map::{Problem, limits};

const UNITS_PER_METRE: f64 = 512.0;
const Z_PER_UNIT: f64 = 16.0;
/// A shade of this much is black.
const DARKEST: f64 = 32.0;
const STAND_INS: [&str; 9] =
    ["stone", "brick", "sandstone", "metal", "tiles", "wood", "plaster", "cobbles", "marble"];

struct Writer<'a> {
    map: &'a Map,
    /// By wall: the part that lies along the whole of it.
    owners: Vec<Option<Id>>,
    out: Imported,
}

pub fn import(bytes: &[u8]) -> Result<Imported, Box<Problem>> {
    let map = &records::parse(bytes)?;
    let work = WorkBudget::new();
    let mut writer =
        Writer { map, owners: vec![None; map.walls.len()], out: Imported::new(None, UNITS_PER_METRE) };
    let mut shapes = Vec::new();
    let mut is_taken = vec![false; map.walls.len()];
    for (number, sector) in map.sectors.iter().enumerate() {
        let is_its_own = |wall: usize| {
            wall < map.walls.len()
                && !std::mem::replace(&mut is_taken[wall], true)
                && sector.walls.contains(&map.walls[wall].next)
                && map.walls[wall].next < map.walls.len()
        };
        let walls = if sector.walls.clone().all(is_its_own) { sector.walls.clone() } else { 0..0 };
        let borders = walls.map(|wall| (segment(map, wall), [Some(number), None])).collect();
        let regions = regions::find(borders, limits::TOLERANCE * UNITS_PER_METRE, &work).map_err(|_| {
            too_much("the walls pass the limit on how much they may cross", "check the map in Mapster32")
        })?;
        for (part, half) in
            regions.parts.iter().flat_map(|part| regions::halves(&part.face).map(move |half| (part, half)))
        {
            let wall = regions
                .side(half)
                .map(|side| sector.walls.start + side.0)
                .filter(|&wall| segment(map, wall) == regions.segment(half).reversed());
            wall.into_iter().for_each(|wall| writer.owners[wall] = Some(part.id.clone().into()));
        }
        shapes.push(regions);
    }
    shapes.iter().enumerate().for_each(|(number, regions)| writer.write(number, regions));
    let Writer { mut out, .. } = writer;
    if out.document.sectors.is_empty() {
        return Err(unreadable("this Build map has no closed sector", "check it in Mapster32"));
    }
    let at = point(map.start);
    let home = shapes.get(map.start_sector);
    let part = home.into_iter().chain(&shapes).find_map(|regions| regions.part_at(at));
    out.document.player = Some(Player {
        at: part.map(|_| Place::Plan(at.into())),
        sector: part.map(|part| part.id.clone().into()),
        angle: Some((-map.angle * 360.0 / 2048.0).rem_euclid(360.0)),
        radius: Some(128.0),
        height: Some(768.0),
        eye: Some(608.0),
        step: Some(320.0),
        speed: Some(3072.0),
        ..Player::default()
    });
    out.leave_out("sprites", map.sprites);
    out.document.materials.sort_keys();
    Ok(out.finish())
}

fn point([x, y]: [f64; 2]) -> Point {
    Point::new(x, 0.0 - y)
}

/// Its sector is on its right.
fn segment(map: &Map, wall: usize) -> Segment {
    Segment::new(point(map.walls[wall].at), point(map.walls[map.walls[wall].next].at))
}

impl Writer<'_> {
    fn write(&mut self, number: usize, regions: &Regions) {
        let record = &self.map.sectors[number];
        self.out.leave_out("sectors that enclose nothing", regions.parts.is_empty().into());
        self.out.leave_out("sector effects", record.has_effect.into());
        self.out.leave_out(
            "floors and ceilings that are joined to another sector",
            record.surfaces.iter().filter(|surface| surface.is_joined).count(),
        );
        for part in &regions.parts {
            let hinge = segment(self.map, record.walls.start);
            let outward = crate::geometry::left_of(hinge.vector()).try_normalize(0.0).unwrap_or_default();
            let mut planes = record.surfaces.map(|surface| {
                Plane::through(hinge.a, 0.0 - surface.z / Z_PER_UNIT, outward * surface.slope / 4096.0)
            });
            if regions.corners(part).all(|corner| planes[1].at(corner) < planes[0].at(corner)) {
                planes[1] = planes[0];
                self.out.leave_out("ceilings below their floors", 1);
            }
            let [floor, ceiling] = [0, 1].map(|index| {
                let material = if record.surfaces[index].is_sky {
                    "sky".into()
                } else {
                    self.tile(record.surfaces[index].tile, false)
                };
                Some(surface(planes[index], material, hinge.a, UNITS_PER_METRE))
            });
            let light = Light::Level((1.0 - f64::from(record.surfaces[0].shade) / DARKEST).clamp(0.0, 1.0));
            let style = Style {
                group: part.has_siblings.then(|| number.to_string().into()),
                floor,
                ceiling,
                light: Some(light),
                ..Style::default()
            };
            let (outline, holes) =
                regions.outlines(part, |half| self.keys(regions, half, record.walls.start));
            self.out.document.sectors.push(Sector {
                id: Some(part.id.clone().into()),
                outline,
                holes,
                style,
                ..Sector::default()
            });
        }
    }

    fn keys(&mut self, regions: &Regions, half: HalfEdge, first: usize) -> WallKeys {
        let Some(number) = regions.side(half).map(|side| first + side.0) else { return WallKeys::default() };
        let map = self.map;
        let wall = &self.map.walls[number];
        let mut keys = WallKeys {
            material: Some(Skin::Material(self.tile(wall.tile, false))),
            notes: source("wall", number),
            ..WallKeys::default()
        };
        let owner = |wall: usize| self.owners.get(wall).and_then(Option::as_ref);
        let is_twin = |&behind: &usize| {
            owner(behind).zip(owner(number)).is_some_and(|(one, other)| one != other)
                && segment(map, behind) == segment(map, number).reversed()
        };
        let Some(behind) = wall.behind.filter(is_twin) else {
            self.out.leave_out("portals that have no wall behind them", wall.behind.is_some().into());
            return keys;
        };
        keys.portal = owner(behind).map(|id| vec![id.clone()].into());
        let has = |flag: u16| wall.flags & flag != 0;
        keys.blocks = has(Wall::BLOCKS).then_some(true);
        keys.lower = has(Wall::SWAPPED).then(|| Skin::Material(self.tile(map.walls[behind].tile, false)));
        keys.pane = has(Wall::MASKED | Wall::ONE_WAY).then(|| {
            Skin::Keys(
                SkinKeys {
                    material: self.tile(wall.masked_tile, !has(Wall::ONE_WAY)),
                    one_sided: Some(true),
                    ..SkinKeys::default()
                }
                .into(),
            )
        });
        keys
    }

    /// A map holds no pictures, so each tile gets a built-in one, which the author can then replace.
    fn tile(&mut self, number: u16, is_masked: bool) -> MaterialName {
        let (name, texture) = if is_masked {
            (format!("masked-{number}"), "fence")
        } else {
            (format!("tile-{number}"), STAND_INS[usize::from(number) % STAND_INS.len()])
        };
        self.out
            .document
            .materials
            .entry(name.clone())
            .or_insert_with(|| Material { texture: Some(texture.into()), ..Material::default() });
        name.into()
    }
}
