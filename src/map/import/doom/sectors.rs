//! Converts Doom's sectors to map sectors. Each connected part becomes one map sector.

use std::collections::BTreeSet;

use super::flats::flat_material;
use super::level_index::LevelIndex;
use super::material_cache::MaterialCache;
use super::properties::{Properties, SectorProperties};
use super::records::{CEILING, FLOOR};
use super::walls::WallWriter;
use super::{planes, render_tricks, sector_specials, slabs};
use crate::assets::Color;
use crate::geometry::{BudgetExceeded, Plane, Point, Vector};
use crate::map::document::{Fog, Hook, Sector, Several, Style, Surface, SurfaceKeys, Trigger};
use crate::map::import::regions::Part;
use crate::map::import::{Imported, surface_keys};

/// Adds the level's sectors, with their walls, and its panels and slabs to the map document.
pub fn write(
    index: &LevelIndex,
    properties: &Properties,
    cache: &mut MaterialCache,
) -> Result<(), BudgetExceeded> {
    let planes = planes::find(index)?;
    let pools = slabs::write(index, &planes, properties, cache)?;
    let raised_skies = render_tricks::raised_skies(index, |sector| {
        let is_fixed = index.level.sectors[sector].tags.iter().all(|&tag| tag == 0);
        is_fixed && planes[sector][CEILING].gradient == Vector::zeros()
    });
    let mut walls = WallWriter::new(index, &planes, properties, &raised_skies, cache);
    let mut inverted_sectors = BTreeSet::new();
    for part in &index.regions.parts {
        let corners: Vec<Point> = index.regions.corners(part).collect();
        index.budget.spend(index.linedef_count(part.sector))?;
        let [floor, mut ceiling] = planes[part.sector];
        if corners.iter().all(|&corner| ceiling.at(corner) < floor.at(corner)) {
            ceiling = floor;
            inverted_sectors.insert(part.sector);
        }
        let (outline, holes) =
            index.regions.outlines(part, |half_edge| walls.wall_keys(half_edge, part.sector));
        let own = &properties.sectors[part.sector];
        let [mut floor, mut ceiling] =
            flats(index, part, properties, [floor, ceiling], corners[0], walls.cache);
        if let Some((height, material)) = pools.get(&part.sector).cloned() {
            floor =
                SurfaceKeys { material: Some(material), drawn_at: Some(height), drawn_like: None, ..floor };
        }
        ceiling.drawn_at = ceiling.drawn_at.or(raised_skies[part.sector]);
        let sector = sector_without_outline(index, part, own, [floor, ceiling], walls.cache);
        walls.cache.output.document.sectors.push(Sector { outline, holes, ..sector });
    }
    let panels = index.regions.loose_edges().filter_map(|edge| walls.panel(edge)).collect();
    cache.output.document.panels = panels;
    cache.output.warn(
        "a ceiling below its floor was raised to it in sectors",
        inverted_sectors,
        "nothing is needed: they stay closed",
    );
    report_omissions(index, &mut cache.output);
    Ok(())
}

/// Returns the floor and the ceiling of a part of a sector. A sloped one is written relative to `corner`.
fn flats(
    index: &LevelIndex,
    part: &Part,
    properties: &Properties,
    planes: [Plane; 2],
    corner: Point,
    cache: &mut MaterialCache,
) -> [SurfaceKeys; 2] {
    let stand_ins = render_tricks::stand_ins(index, part);
    [FLOOR, CEILING].map(|plane| {
        let shown = stand_ins[plane].unwrap_or(part.sector);
        let record = &index.level.sectors[shown];
        let material =
            flat_material(cache, record.flats[plane], plane, record.light, &properties.sectors[shown]);
        let mut keys = surface_keys(planes[plane], material, corner, 64.0);
        match stand_ins[plane].or(properties.sectors[part.sector].drawn_like[plane]) {
            Some(other) if index.has_area[other] && index.level.sectors[other].heights.is_sorted() => {
                keys.drawn_like = Some(other.to_string().into())
            }
            other => keys.drawn_at = other.map(|other| index.level.sectors[other].heights[plane]),
        }
        keys
    })
}

/// Counts the sectors without area and the unsupported sector specials for the import's warnings.
fn report_omissions(index: &LevelIndex, output: &mut Imported) {
    for (number, sector) in index.level.sectors.iter().enumerate() {
        if !index.has_area[number] && index.linedef_count(number) > 0 {
            output.leave_out("sectors that enclose nothing", 1);
        }
        output.leave_out("floors that kill monsters", sector_specials::kills_monsters(index, number).into());
        if sector_specials::special(index, number) == sector_specials::UNSUPPORTED {
            output.leave_out(format!("sector special {}, an effect of another engine", sector.special), 1);
        }
    }
}

/// Returns the map sector for one connected part of a Doom sector, without its outline or holes.
fn sector_without_outline(
    index: &LevelIndex,
    part: &Part,
    properties: &SectorProperties,
    flats: [SurfaceKeys; 2],
    cache: &MaterialCache,
) -> Sector {
    let record = &index.level.sectors[part.sector];
    let special = sector_specials::special(index, part.sector);
    let [floor, ceiling] = flats.map(|keys| Some(Surface::Keys(keys.into())));
    let [conveyor, wind] = [properties.conveyor, properties.wind]
        .map(|velocity| (velocity != Vector::zeros()).then_some(velocity.into()));
    let [inertia, pace] = properties.inertia_and_pace();
    let light = index.level.sectors[render_tricks::host_of_hidden(index, part).unwrap_or(part.sector)].light;
    let fog = |color: Color| Fog {
        color: Some(color.to_string()),
        distance: Some(64.0 + 4.0 * f64::from(record.light.clamp(0, 255))),
        ..Fog::default()
    };
    let damage = sector_specials::damage(index, part.sector);
    let style = Style {
        group: part.has_siblings.then(|| part.sector.to_string().into()),
        floor,
        ceiling,
        light: Some(sector_specials::light(index, part.sector, light, special)),
        conveyor,
        wind,
        inertia,
        pace,
        damage: (damage > 0.0).then_some(damage),
        fog: record.fade_color.map(|color| fog(color).into()),
        ..Style::default()
    };
    let exit = |next| Trigger { exit: Some(cache.info.exit_to(next)), ..Trigger::default() };
    Sector {
        id: Some(part.id.as_str().into()),
        style,
        secret: sector_specials::is_secret(index, part.sector).then_some(true),
        trigger: sector_specials::exit(index, part.sector)
            .map(|next| Several::One(Hook::Keys(exit(next).into()))),
        ..Sector::default()
    }
}
