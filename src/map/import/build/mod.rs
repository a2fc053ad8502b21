//! Imports maps of the Build engine. The importer keeps x, flips y and z to point north and up, and scales z
//! to the units of x.
//!
//! Build sectors may overlap, so each sector's outline is built separately, and portals come only from the
//! walls' own references.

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
/// The Build shade value at which a surface is completely black.
const BLACK_SHADE: f64 = 32.0;
const PLACEHOLDERS: [&str; 9] =
    ["stone", "brick", "sandstone", "metal", "tiles", "wood", "plaster", "cobbles", "marble"];

struct Converter<'a> {
    map: &'a Map,
    /// For each Build wall, the id of the imported sector that lies along its whole length, if any.
    wall_parts: Vec<Option<Id>>,
    out: Imported,
}

/// Converts the bytes of a Build `.map` file to a map document.
pub fn import(bytes: &[u8]) -> Result<Imported, Box<Problem>> {
    let map = &records::parse(bytes)?;
    let mut converter =
        Converter { map, wall_parts: vec![None; map.walls.len()], out: Imported::new(None, UNITS_PER_METRE) };
    let sector_regions = converter.find_regions()?;
    for (number, regions) in sector_regions.iter().enumerate() {
        converter.add_sector(number, regions);
    }
    let mut out = converter.out;
    if out.document.sectors.is_empty() {
        return Err(unreadable("this Build map has no closed sector", "check it in Mapster32"));
    }
    out.document.player = Some(player(map, &sector_regions));
    out.leave_out("sprites", map.sprite_count);
    out.document.materials.sort_keys();
    Ok(out.finish())
}

/// Converts the player's start. Sectors may overlap, so the sector that the map names is tried first.
fn player(map: &Map, sector_regions: &[Regions]) -> Player {
    let at = point(map.start);
    let named_sector = sector_regions.get(map.start_sector);
    let part = named_sector.into_iter().chain(sector_regions).find_map(|regions| regions.part_at(at));
    Player {
        at: part.map(|_| Place::Plan(at.into())),
        sector: part.map(|part| part.id.clone().into()),
        angle: Some((-map.angle * 360.0 / 2048.0).rem_euclid(360.0)),
        radius: Some(128.0),
        height: Some(768.0),
        eye: Some(608.0),
        step: Some(320.0),
        speed: Some(3072.0),
        ..Player::default()
    }
}

fn point([x, y]: [f64; 2]) -> Point {
    Point::new(x, 0.0 - y)
}

/// Returns a wall's segment, directed so that the wall's sector is on its right.
fn segment(map: &Map, wall: usize) -> Segment {
    Segment::new(point(map.walls[wall].at), point(map.walls[map.walls[wall].next].at))
}

impl Converter<'_> {
    /// Returns the closed regions of each Build sector, and fills in `wall_parts`.
    fn find_regions(&mut self) -> Result<Vec<Regions>, Box<Problem>> {
        let map = self.map;
        let budget = WorkBudget::new();
        let mut sector_regions = Vec::new();
        let mut is_claimed = vec![false; map.walls.len()];
        for (number, sector) in map.sectors.iter().enumerate() {
            // A sector is left empty if one of its walls is missing, was claimed by an earlier sector, or
            // continues to a wall that is not its own.
            let claim = |wall: usize| {
                wall < map.walls.len()
                    && !std::mem::replace(&mut is_claimed[wall], true)
                    && sector.walls.contains(&map.walls[wall].next)
                    && map.walls[wall].next < map.walls.len()
            };
            let walls = if sector.walls.clone().all(claim) { sector.walls.clone() } else { 0..0 };
            let borders = walls.map(|wall| (segment(map, wall), [Some(number), None])).collect();
            let regions = regions::find(borders, limits::TOLERANCE_METRES * UNITS_PER_METRE, &budget)
                .map_err(|_| {
                    too_much(
                        "the walls pass the limit on how much they may cross",
                        "check the map in Mapster32",
                    )
                })?;
            for part in &regions.parts {
                for half in regions::halves(&part.face) {
                    let Some((line, _)) = regions.side(half) else { continue };
                    let wall = sector.walls.start + line;
                    if segment(map, wall) == regions.segment(half).reversed() {
                        self.wall_parts[wall] = Some(part.id.clone().into());
                    }
                }
            }
            sector_regions.push(regions);
        }
        Ok(sector_regions)
    }

    /// Adds a sector to the document for each connected region of one Build sector.
    fn add_sector(&mut self, number: usize, regions: &Regions) {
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
                    self.tile_material(record.surfaces[index].tile, false)
                };
                Some(surface(planes[index], material, hinge.a, UNITS_PER_METRE))
            });
            let light =
                Light::Level((1.0 - f64::from(record.surfaces[0].shade) / BLACK_SHADE).clamp(0.0, 1.0));
            let style = Style {
                group: part.has_siblings.then(|| number.to_string().into()),
                floor,
                ceiling,
                light: Some(light),
                ..Style::default()
            };
            let (outline, holes) =
                regions.outlines(part, |half| self.wall_keys(regions, half, record.walls.start));
            self.out.document.sectors.push(Sector {
                id: Some(part.id.clone().into()),
                outline,
                holes,
                style,
                ..Sector::default()
            });
        }
    }

    fn wall_keys(&mut self, regions: &Regions, half: HalfEdge, first_wall: usize) -> WallKeys {
        let Some(number) = regions.side(half).map(|side| first_wall + side.0) else {
            return WallKeys::default();
        };
        let map = self.map;
        let wall = &self.map.walls[number];
        let mut keys = WallKeys {
            material: Some(Skin::Material(self.tile_material(wall.tile, false))),
            notes: source("wall", number),
            ..WallKeys::default()
        };
        let part_of = |wall: usize| self.wall_parts.get(wall).and_then(Option::as_ref);
        let is_valid_twin = |&twin: &usize| {
            part_of(twin).zip(part_of(number)).is_some_and(|(one, other)| one != other)
                && segment(map, twin) == segment(map, number).reversed()
        };
        let Some(twin) = wall.twin.filter(is_valid_twin) else {
            self.out.leave_out("portals that have no wall behind them", wall.twin.is_some().into());
            return keys;
        };
        keys.portal = part_of(twin).map(|id| vec![id.clone()].into());
        let has = |flag: u16| wall.flags & flag != 0;
        keys.blocks = has(Wall::BLOCKS).then_some(true);
        keys.lower =
            has(Wall::SWAPPED).then(|| Skin::Material(self.tile_material(map.walls[twin].tile, false)));
        keys.pane = has(Wall::MASKED | Wall::ONE_WAY).then(|| {
            Skin::Keys(
                SkinKeys {
                    material: self.tile_material(wall.masked_tile, !has(Wall::ONE_WAY)),
                    one_sided: Some(true),
                    ..SkinKeys::default()
                }
                .into(),
            )
        });
        keys
    }

    /// Returns the material for a Build tile, and adds it to the document on first use. A Build map holds no
    /// images, so each tile gets a built-in texture as a placeholder that the author can replace.
    fn tile_material(&mut self, number: u16, is_masked: bool) -> MaterialName {
        let (name, texture) = if is_masked {
            (format!("masked-{number}"), "fence")
        } else {
            (format!("tile-{number}"), PLACEHOLDERS[usize::from(number) % PLACEHOLDERS.len()])
        };
        self.out
            .document
            .materials
            .entry(name.clone())
            .or_insert_with(|| Material { texture: Some(texture.into()), ..Material::default() });
        name.into()
    }
}
