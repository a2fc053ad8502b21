//! Imports levels in the Doom, Hexen and UDMF formats from WADs, PK3s and folders, keeping their coordinates.
//!
//! `binary` or `udmf` parses a level's lumps into the `records` that all three formats share, and `level_index` builds
//! look-up tables over the records. `line_specials`, `generalized` and `hexen` decode specials into `effects`, and
//! `properties` applies the lasting ones. `things`, `triggers`, `sectors` and `sounds` then write the map document, and
//! `material_cache` adds the textures that the document uses.

mod animations;
mod binary;
mod catalogue;
mod effects;
mod flats;
mod generalized;
mod graphics;
mod hexen;
mod level_index;
mod level_info;
mod line_specials;
mod material_cache;
mod moves;
mod omissions;
mod pass_use;
mod pictures;
mod pk3;
mod planes;
mod polyobjects;
mod properties;
mod records;
mod render_tricks;
mod sector_specials;
mod sectors;
mod slabs;
mod sounds;
mod teleports;
mod textmap;
mod textures;
mod things;
mod tokens;
mod triggers;
mod udmf;
mod units;
mod wad;
mod walls;

use graphics::Graphics;
use level_index::LevelIndex;
use level_info::LevelInfo;
use material_cache::MaterialCache;
use polyobjects::Polyobjects;
use properties::Properties;
use units::{UNITS_PER_METRE, VERTICAL_STRETCH};
use wad::{Lump, Name, Wad};

use super::{Imported, Resource, too_much, unreadable};
use crate::map::document::{Style, Walls};
use crate::map::{Problem, did_you_mean};

/// Returns the names of the levels in a resource, or an empty list if it cannot be parsed.
pub fn levels(resource: &Resource) -> Vec<String> {
    let wads = pk3::wads_of(resource).unwrap_or_default();
    wads.iter().flat_map(Wad::levels).map(|(name, _)| name.to_string()).collect()
}

/// Imports the level named `wanted`, or else the first, at a skill level from 1 to 5.
///
/// The levels and the art of `own` override those of the `bases`, among which the later ones override the earlier.
pub fn import(
    own: &Resource,
    bases: &[Resource],
    wanted: Option<&str>,
    skill: usize,
) -> Result<Imported, Box<Problem>> {
    let mut resources = Vec::new();
    for base in bases {
        resources.push(pk3::wads_of(base).map_err(|problem| Resource::blame(&base.name, problem))?);
    }
    resources.push(pk3::wads_of(own)?);
    let (name, lumps) = find_level(&resources, wanted)?;
    let mut level = match lumps.iter().find(|lump| lump.name.is("TEXTMAP")) {
        Some(textmap) => udmf::parse(name, textmap.bytes)?,
        None => binary::parse(name, lumps)?,
    };
    let wads: Vec<Wad> = resources.into_iter().flatten().collect();
    let graphics = Graphics::new(&wads);
    if let Some(name) = graphics.null_texture {
        level.blank_out(name);
    }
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
    let info = LevelInfo::new(name, &wads);
    let mut output = start_output(&info, &index);
    omissions::report_other_rules(&wads, &level, &mut output);
    let mut cache = MaterialCache::new(graphics, info, output);
    let properties = Properties::find(&index).map_err(over_budget)?;
    // The order matters: boss triggers and sounds refer to kinds of thing, and walls refer to triggers.
    things::write(&index, skill, &mut cache);
    sounds::write(&mut cache);
    let polyobjects = Polyobjects::find(&index).map_err(over_budget)?;
    triggers::write(&index, &properties, &polyobjects, &mut cache).map_err(over_budget)?;
    sectors::write(&index, &properties, &mut cache).map_err(over_budget)?;
    polyobjects.write(&index, &mut cache);
    Ok(cache.finish())
}

/// Returns the name and lumps of the level named `wanted`, or else of the first level of the highest resource that has one.
fn find_level<'a>(
    resources: &'a [Vec<Wad>],
    wanted: Option<&str>,
) -> Result<(Name, &'a [Lump<'a>]), Box<Problem>> {
    let levels = || resources.iter().rev().flatten().flat_map(Wad::levels);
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
fn start_output(info: &LevelInfo, index: &LevelIndex) -> Imported {
    let mut output = Imported::new(Some(info.name.to_string()), UNITS_PER_METRE);
    if let Some(title) = &info.title {
        output.document.name = Some(format!("{}: {title:.100}", info.name));
    }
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
