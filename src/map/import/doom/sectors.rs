//! Converts Doom's sectors to map sectors. Each connected part becomes one map sector.

use std::collections::BTreeSet;

use super::level_index::LevelIndex;
use super::line_specials::NextLevel;
use super::material_cache::MaterialCache;
use super::records::{CEILING, FLOOR};
use super::walls::WallWriter;
use super::{planes, sector_specials, slabs, triggers};
use crate::assets::Color;
use crate::geometry::{BudgetExceeded, Plane, Point};
use crate::map::document::{Fog, Hook, Sector, Several, Style, Trigger};
use crate::map::import::regions::Part;
use crate::map::import::{Imported, surface};

/// Adds the level's sectors, with their walls, and its panels and slabs to the map document.
pub fn write(index: &LevelIndex, cache: &mut MaterialCache) -> Result<(), BudgetExceeded> {
    let planes = planes::find(index)?;
    slabs::write(index, &planes, cache)?;
    let mut walls = WallWriter::new(index, &planes, cache);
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
        let sector = sector_without_outline(index, part, [floor, ceiling], corners[0], walls.cache);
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

/// Counts the sectors without area and the unsupported sector specials for the import's warnings.
fn report_omissions(index: &LevelIndex, output: &mut Imported) {
    for (number, sector) in index.level.sectors.iter().enumerate() {
        if !index.has_area[number] && index.linedef_count(number) > 0 {
            output.leave_out("sectors that enclose nothing", 1);
        }
        if sector_specials::special(index, number) == sector_specials::UNSUPPORTED {
            output.leave_out(format!("sector special {}", sector.special), 1);
        }
    }
}

/// Returns the map sector for one connected part of a Doom sector, without its outline or
/// holes. A sloped floor or ceiling is written relative to `corner`.
fn sector_without_outline(
    index: &LevelIndex,
    part: &Part,
    planes: [Plane; 2],
    corner: Point,
    cache: &mut MaterialCache,
) -> Sector {
    let record = &index.level.sectors[part.sector];
    let special = sector_specials::special(index, part.sector);
    let [floor, ceiling] = [FLOOR, CEILING]
        .map(|plane| Some(surface(planes[plane], cache.flat(record.flats[plane]), corner, 64.0)));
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
        light: Some(sector_specials::light(index, part.sector, record.light, special)),
        damage: (damage > 0.0).then_some(damage),
        fog: record.fade_color.map(|color| fog(color).into()),
        ..Style::default()
    };
    let exit = || Trigger {
        exit: Some(triggers::exit_to(cache.level_name, NextLevel::Normal)),
        ..Trigger::default()
    };
    Sector {
        id: Some(part.id.as_str().into()),
        style,
        secret: sector_specials::is_secret(index, part.sector).then_some(true),
        trigger: (special == sector_specials::ENDS_THE_LEVEL)
            .then(|| Several::One(Hook::Keys(exit().into()))),
        ..Sector::default()
    }
}
