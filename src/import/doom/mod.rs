//! Binary Doom levels. Coordinates stay as they are in the WAD.

mod pictures;
mod records;
mod regions;
mod sectors;
mod things;
mod wad;
mod wardrobe;

use pictures::Pictures;
use records::Level;
use wad::Wad;
use wardrobe::Wardrobe;

use super::{Imported, unreadable};
use crate::map::document::{Notes, Portals, Style, Walls};
use crate::map::{Code, Document, KeyPath, Problem, did_you_mean, limits};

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
    let level = Level::parse(name, lumps)?;
    let regions = regions::find(&level).map_err(|_| {
        let message = format!("the lines of {name} pass the limit on how much they may cross and overlap");
        Problem::new(
            Code::Limit,
            KeyPath::default(),
            message,
            "open it in a level editor, and check it there",
        )
    })?;
    if regions.parts.is_empty() {
        return Err(unreadable(
            format!("the lines of {name} enclose no sector"),
            "open it in a level editor, and check it there",
        ));
    }

    // These describe how Doom levels are built, not mistakes.
    let quiet = [Code::AlmostTouches, Code::Unreachable, Code::Impassable, Code::Outside, Code::Stuck];
    let document = Document {
        version: Some(limits::VERSION),
        name: Some(name.to_string()),
        scale: Some(UNITS_PER_METRE),
        vertical_stretch: Some(VERTICAL_STRETCH),
        portals: Some(Portals::Explicit),
        notes: Notes { allow: quiet.map(|code| code.name().to_owned()).into(), data: None },
        defaults: Some(Style { walls: Some(Walls::Material("#404040".into())), ..Style::default() }),
        ..Document::default()
    };
    let mut wardrobe =
        Wardrobe::new(Pictures::new(&wads), name, Imported { document, ..Imported::default() });
    sectors::write(&level, &regions, &mut wardrobe);
    things::write(&level, &mut wardrobe);
    Ok(wardrobe.finish())
}
