//! Imports levels from WAD files in the Doom, Hexen and UDMF formats, keeping the WAD's coordinates.
//!
//! `binary` or `udmf` parses a level's lumps into the `records` that all three formats share, and
//! `level_index` builds look-up tables over the records. `things`, `triggers` and `sectors` then write the
//! map document, and `material_cache` adds the textures that the document uses.

mod binary;
mod catalogue;
mod graphics;
mod hexen;
mod level_index;
mod line_specials;
mod material_cache;
mod planes;
mod records;
mod sector_specials;
mod sectors;
mod slabs;
mod textmap;
mod things;
mod triggers;
mod udmf;
mod units;
mod wad;
mod walls;

use graphics::Graphics;
use level_index::LevelIndex;
use material_cache::MaterialCache;
use units::{UNITS_PER_METRE, VERTICAL_STRETCH};
use wad::{Lump, Name, Wad};

use super::{Imported, too_much, unreadable};
use crate::map::document::{Style, Walls};
use crate::map::{Problem, did_you_mean};

/// Returns the names of the levels in a WAD file, or an empty list if the file cannot be parsed.
pub fn levels(bytes: &[u8]) -> Vec<String> {
    Wad::parse(bytes).map(|wad| wad.levels().map(|(name, _)| name.to_string()).collect()).unwrap_or_default()
}

/// Imports the level named `wanted`, or the first level if `wanted` is `None`.
///
/// `base` is an optional second WAD, usually the IWAD. Levels and graphics in `bytes` override those in
/// `base`.
pub fn import(bytes: &[u8], base: Option<&[u8]>, wanted: Option<&str>) -> Result<Imported, Box<Problem>> {
    let mut wads = vec![Wad::parse(bytes)?];
    if let Some(base) = base {
        wads.push(Wad::parse(base).map_err(|mut problem| {
            problem.message = format!("the base: {}", problem.message);
            problem
        })?);
    }
    let (name, lumps) = find_level(&wads, wanted)?;
    let level = match lumps.iter().find(|lump| lump.name.is("TEXTMAP")) {
        Some(textmap) => udmf::parse(name, textmap.bytes)?,
        None => binary::parse(name, lumps)?,
    };
    let help = "open it in a level editor, and check it there";
    let over_budget = |_| {
        too_much(
            format!("the lines of {name} pass the limit on how much they may cross, overlap and act on"),
            help,
        )
    };
    let index = LevelIndex::new(&level).map_err(over_budget)?;
    if index.regions.parts.is_empty() {
        return Err(unreadable(format!("the lines of {name} enclose no sector"), help));
    }
    let mut cache = MaterialCache::new(Graphics::new(&wads), name, start_output(name, &index));
    // The order matters: boss triggers refer to kinds of thing, and walls refer to triggers.
    things::write(&index, &mut cache);
    triggers::write(&index, &mut cache).map_err(over_budget)?;
    sectors::write(&index, &mut cache).map_err(over_budget)?;
    Ok(cache.finish())
}

/// Returns the name and lumps of the level named `wanted`, or of the first level if `wanted` is `None`.
fn find_level<'a>(wads: &'a [Wad], wanted: Option<&str>) -> Result<(Name, &'a [Lump<'a>]), Box<Problem>> {
    let levels = || wads.iter().flat_map(Wad::levels);
    let is_wanted = |name: Name| wanted.is_none_or(|wanted| name.to_string().eq_ignore_ascii_case(wanted));
    if let Some(level) = levels().find(|&(name, _)| is_wanted(name)) {
        return Ok(level);
    }
    let names: Vec<String> = levels().map(|(name, _)| name.to_string()).collect();
    Err(match wanted {
        Some(wanted) if !names.is_empty() => unreadable(
            format!("there is no level {wanted:?}"),
            did_you_mean(wanted, names.iter().map(String::as_str)),
        ),
        _ => unreadable("this WAD holds no level", "if it holds textures, give it as --base"),
    })
}

/// Creates the import's result, with the map-wide settings and the warnings from parsing the level.
fn start_output(name: Name, index: &LevelIndex) -> Imported {
    let mut output = Imported::new(Some(name.to_string()), UNITS_PER_METRE);
    output.document.vertical_stretch = Some(VERTICAL_STRETCH);
    output.document.defaults =
        Some(Style { walls: Some(Walls::Material("#404040".into())), ..Style::default() });
    for (key, &count) in &index.level.unsupported_keys {
        output.leave_out(key, count);
    }
    output.warn(
        "lines that cross were split where they do, at",
        index.regions.crossings.iter().map(|&point| crate::map::format_point(point)),
        "nothing is needed",
    );
    output.warn(
        "sectors that are not closed were taken as far as their lines lead",
        index.regions.disputed.iter(),
        "look at them in a level editor",
    );
    output
}
