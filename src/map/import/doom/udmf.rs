//! A level in UDMF, the text format of today's editors.

use super::binary::MOST_RECORDS;
use super::damaged;
use super::records::{Level, Line, Patch, Sector, Side, Special, Thing, Way};
use super::textmap::{Block, Reader};
use super::wad::Name;
use crate::assets::Color;
use crate::geometry::{Plane, Point, Segment, Vector};
use crate::map::Problem;

/// These are for the editor, the automap or other kinds of game, and change nothing here.
const OF_NO_ACCOUNT: [&str; 14] = [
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
/// The summary names no more keys than this.
const MOST_UNREAD: usize = 200;

pub fn parse(name: Name, bytes: &[u8]) -> Result<Level, Box<Problem>> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let mut reader = Reader::new(&text);
    let mut level = Level { is_hexen: true, ..Level::default() };
    let mut corners = Vec::new();
    let mut sides = Vec::new();
    let mut lines = Vec::new();
    while let Some(mut block) = reader.block().map_err(|why| damaged(name, why))? {
        match &*block.kind {
            "namespace" => {
                level.is_hexen = !block.text("").is_some_and(|name| {
                    ["doom", "heretic", "strife", "zdoomtranslated"]
                        .iter()
                        .any(|own| own.eq_ignore_ascii_case(name))
                })
            }
            "vertex" => {
                let [x, y] = ["x", "y"].map(|key| block.number(key).unwrap_or(0.0));
                let heights = ["zfloor", "zceiling"].map(|key| block.number(key));
                level
                    .corner_heights
                    .extend((heights != [None; 2]).then_some(([x, y].map(f64::to_bits), heights)));
                corners.push(Point::new(x, y));
            }
            "sidedef" => sides.push(side(&mut block)),
            "linedef" => lines.push(line(&mut block, level.is_hexen)),
            "sector" => level.sectors.push(sector(&mut block)),
            "thing" => level.things.push(thing(&mut block)),
            _ => block.keys = vec![("".into(), "")],
        }
        let said = block.keys.iter().filter(|(key, value)| {
            *value != "false" && !OF_NO_ACCOUNT.iter().any(|start| key.starts_with(start))
        });
        for what in said.map(|(key, _)| format!("{:.24} {key:.32}", block.kind).trim_end().to_owned()) {
            let what = if level.unread.len() < MOST_UNREAD || level.unread.contains_key(&what) {
                what
            } else {
                "other keys".into()
            };
            *level.unread.entry(what).or_default() += 1;
        }
        if [corners.len(), sides.len() / 2, lines.len(), level.sectors.len(), level.things.len()]
            .iter()
            .any(|&count| count > MOST_RECORDS)
        {
            return Err(damaged(name, format!("its {}s pass the limit of {MOST_RECORDS}", block.kind)));
        }
    }
    for (index, (mut line, ends, faces)) in lines.into_iter().enumerate() {
        let [Some(&a), Some(&b)] = ends.map(|end| corners.get(end?)) else {
            return Err(damaged(name, format!("line {index} names a vertex that is not there")));
        };
        line.segment = Segment::new(a, b);
        line.sides = faces
            .map(|face| sides.get(face?).copied().filter(|side: &Side| side.sector < level.sectors.len()));
        level.lines.push(line);
    }
    Ok(level)
}

fn index(block: &mut Block, key: &str) -> Option<usize> {
    block.number(key).filter(|&number| number >= 0.0).map(|number| number as usize)
}

/// A mirrored picture is drawn the right way round.
fn scale(block: &mut Block, keys: [&str; 2]) -> [f64; 2] {
    keys.map(|key| {
        block.number(key).map(f64::abs).filter(|scale| (0.001..1000.0).contains(scale)).unwrap_or(1.0)
    })
}

fn side(block: &mut Block) -> Side {
    let shared = ["offsetx", "offsety"].map(|key| block.number(key).unwrap_or(0.0));
    let parts = [
        ["texturetop", "offsetx_top", "offsety_top", "scalex_top", "scaley_top"],
        ["texturebottom", "offsetx_bottom", "offsety_bottom", "scalex_bottom", "scaley_bottom"],
        ["texturemiddle", "offsetx_mid", "offsety_mid", "scalex_mid", "scaley_mid"],
    ];
    let [upper, lower, middle] = parts.map(|keys| {
        let scale = scale(block, [keys[3], keys[4]]);
        let offset =
            [0, 1].map(|axis| (shared[axis] + block.number(keys[1 + axis]).unwrap_or(0.0)) / scale[axis]);
        Patch { name: Name::new(block.text(keys[0]).unwrap_or("-")), offset, scale }
    });
    Side { upper, lower, middle, sector: index(block, "sector").unwrap_or(usize::MAX) }
}

/// With the numbers of its vertices and of its sides.
fn line(block: &mut Block, is_hexen: bool) -> (Line, [Option<usize>; 2], [Option<usize>; 2]) {
    let mut any = |keys: &[&str]| keys.iter().filter(|key| block.flag(key)).count() > 0;
    let blocks = any(&["blocking", "blockeverything", "blockplayers"]);
    let is_any_cross = any(&["anycross"]);
    let by_player = [
        (Way::Use, any(&["playeruse", "playeruseback", "playerpush"])),
        (Way::Cross, any(&["playercross"]) || is_any_cross),
        (Way::Shoot, any(&["impact", "missilecross"])),
    ];
    let by_monsters = [
        (Way::Use, any(&["monsteruse", "monsterpush"])),
        (Way::Cross, any(&["monstercross"]) || is_any_cross),
    ];
    let way = by_player.iter().chain(&by_monsters).find(|way| way.1).map(|way| way.0);
    let id = block.whole("id");
    let mut arguments = ["arg0", "arg1", "arg2", "arg3", "arg4"].map(|key| block.whole(key));
    arguments[0] = if is_hexen || arguments[0] != 0 { arguments[0] } else { id.max(0) };
    let special = Special {
        number: block.whole("special"),
        arguments,
        way,
        repeats: block.flag("repeatspecial"),
        by_player: by_player.iter().any(|way| way.1),
        by_monsters: block.flag("monsteractivate")
            || by_monsters.iter().any(|own| own.1 && Some(own.0) == way),
        lock: block.whole("locknumber"),
    };
    let line = Line {
        segment: Segment::new(Point::origin(), Point::origin()),
        blocks,
        sides: [None; 2],
        special,
        id,
        upper_unpegged: block.flag("dontpegtop"),
        lower_unpegged: block.flag("dontpegbottom"),
        opacity: block.number("alpha").unwrap_or(1.0).clamp(0.0, 1.0),
    };
    (line, ["v1", "v2"].map(|key| index(block, key)), ["sidefront", "sideback"].map(|key| index(block, key)))
}

fn sector(block: &mut Block) -> Sector {
    let planes = ["floor", "ceiling"].map(|part| {
        let level = Plane::horizontal(block.number(&format!("height{part}")).unwrap_or(0.0));
        match ["a", "b", "c", "d"].map(|term| block.number(&format!("{part}plane_{term}"))) {
            [Some(a), Some(b), Some(c), Some(d)] if c.abs() > 1e-3 => {
                Plane { height_at_origin: -d / c, gradient: Vector::new(-a, -b) / c }
            }
            _ => level,
        }
    });
    let flats = [
        ["texturefloor", "xscalefloor", "yscalefloor"],
        ["textureceiling", "xscaleceiling", "yscaleceiling"],
    ]
    .map(|[name, across, up]| Patch {
        name: Name::new(block.text(name).unwrap_or("-")),
        offset: [0.0; 2],
        scale: scale(block, [across, up]),
    });
    let more =
        block.text("moreids").unwrap_or_default().split_whitespace().filter_map(|tag| tag.parse().ok());
    let mut color = |key: &str, plain: u32| {
        block.number(key).map(|rgb| rgb as i64 as u32 & 0xff_ffff).filter(|&rgb| rgb != plain).map(Color::hex)
    };
    Sector {
        planes,
        flats,
        color: color("lightcolor", 0xff_ffff),
        fade: color("fadecolor", 0),
        light: block.number("lightlevel").unwrap_or(160.0) as i32,
        special: block.whole("special"),
        damage: block.number("damageamount").unwrap_or(0.0).clamp(0.0, 1e6),
        tags: more.take(64).chain([block.whole("id")]).collect(),
    }
}

fn thing(block: &mut Block) -> Thing {
    Thing {
        at: ["x", "y"].map(|key| block.number(key).unwrap_or(0.0)),
        height: block.number("height").unwrap_or(0.0),
        angle: block.number("angle").unwrap_or(0.0) % 360.0,
        number: block.whole("type"),
        id: block.whole("id"),
        is_usual: block.flag("skill3") & block.flag("single"),
        ambush: block.flag("ambush"),
        has_special: block.whole("special") != 0,
    }
}
