//! Imports maps of the Build engine. The importer keeps x, flips y and z to point north and up, and scales z
//! to the units of x.
//!
//! Build sectors may overlap, so each sector's outline is built separately, and portals come only from the
//! walls' own references.

mod art;
mod door_leaves;
mod materials;
mod movers;
mod records;
mod sprites;
mod texturing;

use art::Art;
use door_leaves::Leaves;
use materials::{Materials, TileUse, brightness};
use records::{Map, Sprite, Wall, degrees, point};
use texturing::Section;

use super::regions::{self, Regions};
use super::{Imported, Resource, source, surface, too_much, unreadable};
use crate::geometry::{HalfEdge, Plane, Segment, WorkBudget};
use crate::map::document::{
    Door, Flag, Hook, Id, Light, Material, Panel, Place, Player, Sector, Several, Skin, Style, WallKeys,
};
use crate::map::{Problem, limits};

const UNITS_PER_METRE: f64 = 512.0;

struct Converter<'a> {
    map: &'a Map,
    /// Whether the map follows the conventions of Duke Nukem 3D, and not those of the engine's own test game.
    is_duke: bool,
    /// For each Build wall, the id of the imported sector that lies along its whole length, if any.
    wall_parts: Vec<Option<Id>>,
    materials: Materials<'a>,
}

/// Converts the bytes of a Build `.map` file to a map document, with the tiles that the `bases` hold.
pub fn import(bytes: &[u8], bases: &[Resource]) -> Result<Imported, Box<Problem>> {
    let mut map = records::parse(bytes)?;
    let is_duke = map.sprites.iter().any(Sprite::is_effector);
    let doors = door_leaves::remove(&mut map, is_duke);
    let map = &map;
    let mut converter = Converter {
        map,
        is_duke,
        wall_parts: vec![None; map.walls.len()],
        materials: Materials::new(Art::new(bases)?, Imported::new(None, UNITS_PER_METRE)),
    };
    let sector_regions = converter.find_regions()?;
    for (number, regions) in sector_regions.iter().enumerate() {
        converter.add_sector(number, regions);
    }
    for leaves in doors {
        converter.add_door(&leaves, &sector_regions[leaves.sector]);
    }
    let mut materials = converter.materials;
    if materials.out.document.sectors.is_empty() {
        return Err(unreadable("this Build map has no closed sector", "check it in Mapster32"));
    }
    for (number, sprite) in map.sprites.iter().enumerate() {
        let sector_at = |at| Some(sector_regions.get(sprite.sector)?.part_at(at)?.id.clone().into());
        sprites::add(&mut materials, number, sprite, sector_at);
    }
    let mut out = materials.out;
    out.doubt_exits();
    out.document.player = Some(player(map, &sector_regions));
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
        angle: Some(degrees(map.angle)),
        radius: Some(128.0),
        height: Some(768.0),
        eye: Some(608.0),
        step: Some(320.0),
        speed: Some(3072.0),
        ..Player::default()
    }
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
        self.materials.out.leave_out("sectors that enclose nothing", regions.parts.is_empty().into());
        let trigger = movers::trigger(self.map, number, self.is_duke).unwrap_or_else(|effect| {
            self.materials.out.leave_out(effect, 1);
            None
        });
        // With the game's art, the brightest surface gives the sector its light, and the others are tinted darker.
        let walls = record
            .walls
            .clone()
            .filter_map(|wall| self.map.walls.get(wall))
            .map(|wall| (wall.tile, wall.shade));
        let surfaces = record
            .surfaces
            .iter()
            .filter(|surface| !surface.is_sky())
            .map(|surface| (surface.tile, surface.shade));
        let tiled = surfaces.chain(walls).filter(|&(tile, _)| self.materials.size_of(tile).is_some());
        let shade = tiled.map(|(_, shade)| shade).fold(record.surfaces[0].shade, i8::min);
        self.materials.out.leave_out(
            "floors and ceilings that are joined to another sector",
            record.surfaces.iter().filter(|surface| surface.is_joined).count(),
        );
        for part in &regions.parts {
            let hinge = segment(self.map, record.walls.start);
            let outward = crate::geometry::left_of(hinge.vector()).try_normalize(0.0).unwrap_or_default();
            let mut planes = record
                .surfaces
                .map(|surface| Plane::through(hinge.a, surface.height(), outward * surface.slope / 4096.0));
            if regions.corners(part).all(|corner| planes[1].at(corner) < planes[0].at(corner)) {
                planes[1] = planes[0];
                self.materials.out.leave_out("ceilings below their floors", 1);
            }
            let [floor, ceiling] = [0, 1].map(|index| {
                let material = texturing::flat(&mut self.materials, &record.surfaces[index], hinge, shade);
                Some(surface(planes[index], material, hinge.a, UNITS_PER_METRE))
            });
            let light = Light::Level(brightness(shade));
            let style = Style {
                group: part.has_siblings.then(|| number.to_string().into()),
                floor,
                ceiling,
                light: Some(light),
                ..Style::default()
            };
            let (outline, holes) =
                regions.outlines(part, |half| self.wall_keys(regions, half, record.walls.start, shade));
            self.materials.out.document.sectors.push(Sector {
                id: Some(part.id.clone().into()),
                outline,
                holes,
                style,
                trigger: trigger.clone().map(|trigger| Several::One(Hook::Keys(trigger.into()))),
                ..Sector::default()
            });
        }
    }

    fn add_door(&mut self, leaves: &Leaves, regions: &Regions) {
        let Some(part) = regions.part_at(leaves.segment.at(0.5)) else { return };
        let tile = TileUse { number: self.map.walls[leaves.wall].tile, ..TileUse::default() };
        let material = self.materials.add(tile, Material { fit: Some(true), ..Material::default() });
        self.materials.out.document.panels.push(Panel {
            from: leaves.segment.a.into(),
            to: leaves.segment.b.into(),
            material: Some(Skin::Material(material)),
            sector: Some(part.id.clone().into()),
            door: Some(Flag::With(Door { slides: Some(true), ..Door::default() }.into())),
            notes: source("sector", leaves.sector),
            ..Panel::default()
        });
    }

    fn wall_keys(
        &mut self,
        regions: &Regions,
        half: HalfEdge,
        first_wall: usize,
        sector_shade: i8,
    ) -> WallKeys {
        let Some(number) = regions.side(half).map(|side| first_wall + side.0) else {
            return WallKeys::default();
        };
        let map = self.map;
        let wall = &self.map.walls[number];
        let length = segment(map, number).length();
        let mut skin = |look, section| {
            Some(texturing::wall(&mut self.materials, wall, look, section, length, sector_shade))
        };
        let mut keys = WallKeys { notes: source("wall", number), ..WallKeys::default() };
        let part_of = |wall: usize| self.wall_parts.get(wall).and_then(Option::as_ref);
        let is_valid_twin = |&twin: &usize| {
            part_of(twin).zip(part_of(number)).is_some_and(|(one, other)| one != other)
                && segment(map, twin) == segment(map, number).reversed()
        };
        let Some(twin) = wall.twin.filter(is_valid_twin) else {
            keys.material = skin(wall, Section::Whole);
            self.materials.out.leave_out("portals that have no wall behind them", wall.twin.is_some().into());
            return keys;
        };
        keys.portal = part_of(twin).map(|id| vec![id.clone()].into());
        let has = |flag: u16| wall.flags & flag != 0;
        keys.blocks = has(Wall::BLOCKS).then_some(true);
        keys.upper = skin(wall, Section::Upper);
        keys.lower = skin(if has(Wall::SWAPPED) { &map.walls[twin] } else { wall }, Section::Lower);
        keys.pane = has(Wall::MASKED | Wall::ONE_WAY).then(|| skin(wall, Section::Mask)).flatten();
        keys
    }
}
