//! Doom's levels, in its own format, Hexen's and UDMF. Coordinates stay as they are in the WAD.

mod binary;
mod catalogue;
mod hexen;
mod lights;
mod pictures;
mod records;
mod sectors;
mod specials;
mod storeys;
mod survey;
mod textmap;
mod things;
mod triggers;
mod udmf;
mod wad;
mod walls;
mod wardrobe;

use pictures::Pictures;
use survey::Survey;
use wad::{Name, Wad};
use wardrobe::Wardrobe;

use super::{Imported, too_much, unreadable};
use crate::map::document::{Style, Walls};
use crate::map::{Problem, did_you_mean};

const UNITS_PER_METRE: f64 = 32.0;
/// Doom's pixels were this much taller than wide.
const VERTICAL_STRETCH: f64 = 1.2;

pub fn levels(bytes: &[u8]) -> Vec<String> {
    Wad::parse(bytes).map(|wad| wad.levels().map(|(name, _)| name.to_string()).collect()).unwrap_or_default()
}

/// The level called `wanted`, or the first, with the pictures of `bytes` over those of `base`.
pub fn import(bytes: &[u8], base: Option<&[u8]>, wanted: Option<&str>) -> Result<Imported, Box<Problem>> {
    let base = base.map(Wad::parse).transpose().map_err(|mut problem| {
        problem.message = format!("the base: {}", problem.message);
        problem
    });
    let wads: Vec<Wad> = [Some(Wad::parse(bytes)?), base?].into_iter().flatten().collect();
    let levels = || wads.iter().flat_map(Wad::levels);
    let Some((name, lumps)) =
        levels().find(|(name, _)| wanted.is_none_or(|wanted| name.to_string().eq_ignore_ascii_case(wanted)))
    else {
        let names: Vec<String> = levels().map(|(name, _)| name.to_string()).collect();
        return Err(match wanted.filter(|_| !names.is_empty()) {
            Some(wanted) => unreadable(
                format!("there is no level {wanted:?}"),
                did_you_mean(wanted, names.iter().map(String::as_str)),
            ),
            None => unreadable("this WAD holds no level", "if it holds textures, give it as --base"),
        });
    };
    let level = match lumps.iter().find(|lump| lump.name.is("TEXTMAP")) {
        Some(text) => udmf::parse(name, text.bytes)?,
        None => binary::parse(name, lumps)?,
    };
    let help = "open it in a level editor, and check it there";
    let too_tangled = |_| {
        too_much(
            format!("the lines of {name} pass the limit on how much they may cross, overlap and act on"),
            help,
        )
    };
    let survey = Survey::of(&level).map_err(too_tangled)?;
    if survey.regions.parts.is_empty() {
        return Err(unreadable(format!("the lines of {name} enclose no sector"), help));
    }
    let mut out = Imported::new(Some(name.to_string()), UNITS_PER_METRE);
    out.document.vertical_stretch = Some(VERTICAL_STRETCH);
    out.document.defaults =
        Some(Style { walls: Some(Walls::Material("#404040".into())), ..Style::default() });
    level.unread.iter().for_each(|(what, &count)| out.leave_out(what, count));
    out.warn(
        "lines that cross were split where they do, at",
        survey.regions.crossings.iter().map(|&point| crate::map::format_point(point)),
        "nothing is needed",
    );
    out.warn(
        "sectors that are not closed were taken as far as their lines lead",
        survey.regions.disputed.iter(),
        "look at them in a level editor",
    );
    let mut wardrobe = Wardrobe::new(Pictures::new(&wads), name, out);
    things::write(&survey, &mut wardrobe);
    triggers::write(&survey, &mut wardrobe)
        .and_then(|()| sectors::write(&survey, &mut wardrobe))
        .map_err(too_tangled)?;
    Ok(wardrobe.finish())
}

fn damaged(level: Name, why: String) -> Box<Problem> {
    unreadable(format!("{level} is damaged: {why}"), "open it in a level editor, and save it again")
}
