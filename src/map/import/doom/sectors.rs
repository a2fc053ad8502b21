//! Writes Doom's sectors as the document's: one for each separate part of each storey.

use super::specials::Next;
use super::storeys::{self, Storey};
use super::survey::Survey;
use super::walls::Walls;
use super::wardrobe::Wardrobe;
use super::{lights, triggers};
use crate::geometry::{BudgetExceeded, Point};
use crate::map::document::{Flag, Fog, Hook, Id, Sector, Several, Style, Trigger};
use crate::map::import::regions::Part;
use crate::map::import::surface;

/// Of a sector's number or a part's id. Specials move the lowest storey, which has the plain name.
pub fn storey_id(name: &str, storey: usize) -> Id {
    Id(if storey == 0 { name.to_owned() } else { format!("{name}@{}", storey + 1) })
}

pub fn write(survey: &Survey, wardrobe: &mut Wardrobe) -> Result<(), BudgetExceeded> {
    let storeys = storeys::find(survey, &mut wardrobe.out)?;
    let mut walls = Walls::new(survey, &storeys, wardrobe);
    let mut inverted = std::collections::BTreeSet::new();
    for part in &survey.regions.parts {
        let corners: Vec<Point> = survey.regions.corners(part).collect();
        survey.work.spend(survey.lines[part.sector].len())?;
        for (number, mut storey) in storeys[part.sector].iter().copied().enumerate() {
            if corners.iter().all(|&corner| storey.planes[1].at(corner) < storey.planes[0].at(corner)) {
                storey.planes[1] = storey.planes[0];
                inverted.insert(part.sector);
            }
            let (outline, holes) =
                survey.regions.outlines(part, |half| walls.keys(half, part.sector, number));
            let sector =
                Sector { outline, holes, ..sector(survey, part, number, storey, corners[0], walls.wardrobe) };
            walls.wardrobe.out.document.sectors.push(sector);
        }
    }
    let panels = survey.regions.loose_edges().filter_map(|edge| walls.panel(edge)).collect();
    wardrobe.out.document.panels = panels;
    wardrobe.out.warn(
        "a ceiling below its floor was raised to it in sectors",
        inverted,
        "nothing is needed: they stay closed",
    );
    let bounded =
        (0..survey.exists.len()).filter(|&sector| !survey.exists[sector] && !survey.lines[sector].is_empty());
    wardrobe.out.leave_out("sectors that enclose nothing", bounded.count());
    for sector in (0..survey.exists.len()).filter(|&sector| lights::special(survey, sector) < 0) {
        wardrobe.out.leave_out(format!("sector special {}", survey.level.sectors[sector].special), 1);
    }
    Ok(())
}

fn sector(
    survey: &Survey,
    part: &Part,
    number: usize,
    storey: Storey,
    corner: Point,
    wardrobe: &mut Wardrobe,
) -> Sector {
    let record = &survey.level.sectors[part.sector];
    let special = lights::special(survey, part.sector);
    let [floor, ceiling] = [0, 1]
        .map(|index| Some(surface(storey.planes[index], wardrobe.flat(storey.flats[index]), corner, 64.0)));
    let fog = |color: crate::assets::Color| Fog {
        color: Some(color.to_string()),
        distance: Some(64.0 + 4.0 * f64::from(record.light.clamp(0, 255))),
        ..Fog::default()
    };
    let style = Style {
        group: part.has_siblings.then(|| storey_id(&part.sector.to_string(), number)),
        floor,
        ceiling,
        light: Some(lights::light(survey, part.sector, record.light, special)),
        damage: Some(lights::damage(survey, part.sector))
            .filter(|&damage| damage > 0.0 && storey.slabs[0].is_none()),
        fog: record.fade.map(|color| fog(color).into()),
        ..Style::default()
    };
    let exit = || Trigger {
        exit: Some(triggers::next_level(wardrobe.level, Next::Usual).map_or(Flag::Is(true), Flag::With)),
        ..Trigger::default()
    };
    Sector {
        id: Some(storey_id(&part.id, number)),
        style,
        secret: (number == 0 && lights::is_secret(survey, part.sector)).then_some(true),
        trigger: (special == lights::ENDS_THE_LEVEL).then(|| Several::One(Hook::Keys(exit().into()))),
        ..Sector::default()
    }
}
