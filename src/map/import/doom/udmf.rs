//! Parses a level in UDMF, the Universal Doom Map Format, which is the text format of modern editors.

use std::collections::BTreeMap;

use super::polyobjects;
use super::records::{
    Activation, CEILING, FLOOR, Level, Linedef, MAX_RECORDS, Sector, Sidedef, Special, TextureRef, Thing,
    damaged,
};
use super::textmap::{Block, Reader};
use super::wad::Name;
use crate::assets::Color;
use crate::geometry::{Plane, Point, Segment, Vector};
use crate::map::Problem;

/// The prefixes of UDMF keys that are ignored without a warning, because they matter only to editors, the
/// automap, other game modes, or things that are reported themselves.
const IGNORED_KEY_PREFIXES: [&str; 15] = [
    "arg",
    "comment",
    "twosided",
    "dontdraw",
    "mapped",
    "secret",
    "hidden",
    "skill",
    "class",
    "coop",
    "dm",
    "flags",
    "user_",
    "no_grab",
    "namespace",
];
/// The limit on how many different unsupported UDMF keys are counted by name for the import's warning.
const MAX_REPORTED_KEYS: usize = 200;
/// The UDMF namespaces whose specials use Hexen's numbering. All other namespaces use Doom's.
const HEXEN_NAMESPACES: [&str; 6] = ["hexen", "zdoom", "gzdoom", "dsda", "eternity", "vavoom"];

/// A linedef whose vertices and sidedefs are still indices, because their blocks may come later in the text.
struct UnresolvedLinedef {
    linedef: Linedef,
    vertices: [Option<usize>; 2],
    sidedefs: [Option<usize>; 2],
}

/// Parses the `TEXTMAP` lump of the level called `name`.
pub fn parse(name: Name, bytes: &[u8]) -> Result<Level, Box<Problem>> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let mut reader = Reader::new(&text);
    let mut level = Level { is_hexen: true, ..Level::default() };
    let mut vertices = Vec::new();
    let mut sidedefs = Vec::new();
    let mut linedefs = Vec::new();
    while let Some(mut block) = reader.next_block().map_err(|reason| damaged(name, reason))? {
        match &*block.kind {
            "namespace" => {
                let namespace = block.take_text("").unwrap_or_default();
                level.is_hexen = HEXEN_NAMESPACES.iter().any(|hexen| hexen.eq_ignore_ascii_case(namespace));
                level.is_heretic = namespace.eq_ignore_ascii_case("heretic");
            }
            "vertex" => {
                let [x, y] = ["x", "y"].map(|key| block.take_number(key).unwrap_or(0.0));
                let heights = ["zfloor", "zceiling"].map(|key| block.take_number(key));
                if heights != [None; 2] {
                    level.vertex_heights.insert([x, y].map(f64::to_bits), heights);
                }
                vertices.push(Point::new(x, y));
            }
            "sidedef" => sidedefs.push(sidedef(&mut block)),
            "linedef" => linedefs.push(linedef(&mut block, level.is_hexen)),
            "sector" => level.sectors.push(sector(&mut block)),
            "thing" => level.things.push(thing(&mut block)),
            // An unknown block is reported once, by its kind, instead of once for each of its keys.
            _ => block.keys = vec![("".into(), "")],
        }
        count_unsupported_keys(&block, &mut level.unsupported_keys);
        let counts =
            [vertices.len(), sidedefs.len() / 2, linedefs.len(), level.sectors.len(), level.things.len()];
        if counts.iter().any(|&count| count > MAX_RECORDS) {
            return Err(damaged(name, format!("its {}s pass the limit of {MAX_RECORDS}", block.kind)));
        }
    }
    for (index, unresolved) in linedefs.into_iter().enumerate() {
        let [Some(&a), Some(&b)] = unresolved.vertices.map(|vertex| vertices.get(vertex?)) else {
            return Err(damaged(name, format!("line {index} names a vertex that is not there")));
        };
        let sidedefs = unresolved.sidedefs.map(|number| {
            sidedefs.get(number?).copied().filter(|sidedef| sidedef.sector < level.sectors.len())
        });
        level.linedefs.push(Linedef { segment: Segment::new(a, b), sidedefs, ..unresolved.linedef });
    }
    Ok(level)
}

/// Counts the keys that remain in a block after parsing, except ignored keys and flags that are false.
fn count_unsupported_keys(block: &Block, counts: &mut BTreeMap<String, usize>) {
    for (key, value) in &block.keys {
        if *value == "false" || IGNORED_KEY_PREFIXES.iter().any(|prefix| key.starts_with(prefix)) {
            continue;
        }
        let mut label = format!("{:.24} {key:.32}", block.kind).trim_end().to_owned();
        if counts.len() >= MAX_REPORTED_KEYS && !counts.contains_key(&label) {
            label = "other keys".into();
        }
        *counts.entry(label).or_default() += 1;
    }
}

/// Removes a key that refers to another record, and returns its value unless it is missing or negative.
fn take_index(block: &mut Block, key: &str) -> Option<usize> {
    block.take_number(key).filter(|&number| number >= 0.0).map(|number| number as usize)
}

/// Removes and returns a texture's x and y scale.
fn take_scale(block: &mut Block, keys: [&str; 2]) -> [f64; 2] {
    keys.map(|key| {
        block.take_number(key).filter(|scale| (0.001..1000.0).contains(&scale.abs())).unwrap_or(1.0)
    })
}

fn sidedef(block: &mut Block) -> Sidedef {
    let shared_offset = ["offsetx", "offsety"].map(|key| block.take_number(key).unwrap_or(0.0));
    let section_keys = [
        ["texturetop", "offsetx_top", "offsety_top", "scalex_top", "scaley_top"],
        ["texturebottom", "offsetx_bottom", "offsety_bottom", "scalex_bottom", "scaley_bottom"],
        ["texturemiddle", "offsetx_mid", "offsety_mid", "scalex_mid", "scaley_mid"],
    ];
    let [upper, lower, middle] = section_keys.map(|[texture, offset_x, offset_y, scale_x, scale_y]| {
        let scale = take_scale(block, [scale_x, scale_y]);
        let own_offset = [offset_x, offset_y].map(|key| block.take_number(key).unwrap_or(0.0));
        let offset = [0, 1].map(|axis| (shared_offset[axis] + own_offset[axis]) / scale[axis]);
        TextureRef { name: Name::new(block.take_text(texture).unwrap_or("-")), offset, scale, turn: 0.0 }
    });
    Sidedef { upper, lower, middle, sector: take_index(block, "sector").unwrap_or(usize::MAX) }
}

fn linedef(block: &mut Block, is_hexen: bool) -> UnresolvedLinedef {
    let works_from_back = block.take_flag("playeruseback");
    // Every flag must be removed from the block, so this closure avoids the short-circuiting `Iterator::any`.
    let mut any_flag = |keys: &[&str]| keys.iter().filter(|key| block.take_flag(key)).count() > 0;
    let blocks = any_flag(&["blocking", "blockeverything", "blockplayers"]);
    let is_any_cross = any_flag(&["anycross"]);
    let by_player = [
        (Activation::Use, any_flag(&["playeruse", "playerpush"]) || works_from_back),
        (Activation::Cross, any_flag(&["playercross"]) || is_any_cross),
        (Activation::Shoot, any_flag(&["impact", "missilecross"])),
    ];
    let by_monsters = [
        (Activation::Use, any_flag(&["monsteruse", "monsterpush"])),
        (Activation::Cross, any_flag(&["monstercross"]) || is_any_cross),
    ];
    // UDMF allows several activations on one linedef, but a trigger has only one, so the first is used.
    let activation =
        by_player.iter().chain(&by_monsters).find_map(|&(activation, is_set)| is_set.then_some(activation));
    let id = block.take_integer("id");
    let mut arguments = ["arg0", "arg1", "arg2", "arg3", "arg4"].map(|key| block.take_integer(key));
    // In the Doom namespaces, the linedef's ID is the sector tag unless `arg0` gives one.
    if !is_hexen && arguments[0] == 0 {
        arguments[0] = id.max(0);
    }
    let special = Special {
        number: block.take_integer("special"),
        arguments,
        activation,
        repeats: block.take_flag("repeatspecial"),
        by_player: by_player.iter().any(|&(_, is_set)| is_set),
        by_monsters: block.take_flag("monsteractivate")
            || by_monsters.iter().any(|&(candidate, is_set)| is_set && Some(candidate) == activation),
        works_from_back,
        is_front_only: block.take_flag("firstsideonly"),
        passes_use: block.take_flag("passuse"),
        lock: block.take_integer("locknumber"),
    };
    let linedef = Linedef {
        segment: Segment::new(Point::origin(), Point::origin()),
        blocks,
        blocks_monsters: block.take_flag("blockmonsters"),
        blocks_sound: block.take_flag("blocksound"),
        sidedefs: [None; 2],
        special,
        id,
        upper_unpegged: block.take_flag("dontpegtop"),
        lower_unpegged: block.take_flag("dontpegbottom"),
        opacity: block
            .take_number("alpha")
            .unwrap_or(1.0)
            .clamp(0.0, if block.take_flag("translucent") { 0.75 } else { 1.0 }),
    };
    UnresolvedLinedef {
        linedef,
        vertices: ["v1", "v2"].map(|key| take_index(block, key)),
        sidedefs: ["sidefront", "sideback"].map(|key| take_index(block, key)),
    }
}

fn sector(block: &mut Block) -> Sector {
    let surfaces = ["floor", "ceiling"];
    let heights = surfaces.map(|surface| block.take_number(&format!("height{surface}")).unwrap_or(0.0));
    let planes = [FLOOR, CEILING].map(|plane| {
        match ["a", "b", "c", "d"].map(|term| block.take_number(&format!("{}plane_{term}", surfaces[plane])))
        {
            [Some(a), Some(b), Some(c), Some(d)] if c.abs() > 1e-3 => {
                Plane { height_at_origin: -d / c, gradient: Vector::new(-a, -b) / c }
            }
            _ => Plane::horizontal(heights[plane]),
        }
    });
    let flats = surfaces.map(|surface| TextureRef {
        name: Name::new(block.take_text(&format!("texture{surface}")).unwrap_or("-")),
        offset: ["x", "y"].map(|axis| block.take_number(&format!("{axis}panning{surface}")).unwrap_or(0.0)),
        scale: take_scale(block, [&format!("xscale{surface}"), &format!("yscale{surface}")]),
        turn: 0.0 - block.take_number(&format!("rotation{surface}")).unwrap_or(0.0) % 360.0,
    });
    let light = block.take_number("lightlevel").unwrap_or(160.0) as i32;
    let flat_lights = surfaces.map(|surface| {
        let base = if block.take_flag(&format!("light{surface}absolute")) { 0 } else { light };
        Some(base.saturating_add(block.take_integer(&format!("light{surface}")))).filter(|&own| own != light)
    });
    let extra_tags =
        block.take_text("moreids").unwrap_or_default().split_whitespace().filter_map(|tag| tag.parse().ok());
    let mut color = |key: &str, default: u32| {
        block
            .take_number(key)
            .map(|rgb| rgb as i64 as u32 & 0xff_ffff)
            .filter(|&rgb| rgb != default)
            .map(Color::hex)
    };
    Sector {
        planes,
        flats,
        light_color: color("lightcolor", 0xff_ffff),
        fade_color: color("fadecolor", 0),
        heights,
        light,
        flat_lights,
        special: block.take_integer("special"),
        damage: block.take_number("damageamount").unwrap_or(0.0).clamp(0.0, 1e6),
        tags: extra_tags.take(64).chain([block.take_integer("id")]).collect(),
    }
}

fn thing(block: &mut Block) -> Thing {
    let is_in_single_player = block.take_flag("single");
    let angle = block.take_number("angle").unwrap_or(0.0);
    let type_number = block.take_integer("type");
    Thing {
        position: ["x", "y"].map(|key| block.take_number(key).unwrap_or(0.0)),
        height: block.take_number("height").unwrap_or(0.0),
        angle: if polyobjects::THING_TYPES.contains(&type_number) { angle } else { angle % 360.0 },
        type_number,
        id: block.take_integer("id"),
        skills: ["skill1", "skill2", "skill3", "skill4", "skill5"]
            .map(|key| block.take_flag(key) && is_in_single_player),
        entrance: block.take_integer("arg0"),
        ambush: block.take_flag("ambush"),
        has_special: block.take_integer("special") != 0,
    }
}
