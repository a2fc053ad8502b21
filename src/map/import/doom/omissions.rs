//! Names what an import leaves out, for its warnings.

use super::records::{Level, Special};
use super::wad::Wad;
use crate::map::import::Imported;

/// Describes a line special that is not imported.
pub fn line_special(special: &Special, is_hexen: bool) -> String {
    let what = match (is_hexen, special.number) {
        (false, 218 | 249 | 1025 | 1026) | (true, 222) => "a wall that scrolls with a moving sector",
        (false, 226) | (true, 227) => "a push towards or away from a point",
        (false, 340..=347 | 386..=393) | (true, 118) => "a slope of another engine",
        (false, _) => "not one of Doom's, Boom's or MBF's",
        (true, 80..=85 | 158 | 226) => "a script",
        (true, 2..=6 | 59 | 86..=93) => "a polyobject that is not a door",
        (true, 9) => "a horizon, which is drawn as a low wall under the sky",
        (true, 26 | 27 | 29..=32 | 94) => "one of Hexen's own stairs or pillars",
        (true, 17 | 19 | 72 | 73 | 76..=78 | 119 | 125 | 127..=137 | 139 | 175..=178 | 229 | 248) => {
            "an action on things"
        }
        (true, 16 | 50 | 109 | 114..=117 | 212 | 213) => "an effect of light",
        (true, 52 | 53 | 56 | 58 | 170 | 171 | 183..=189 | 221) => "a change to the alignment of textures",
        (true, 57) => "a portal in a floor or ceiling",
        (true, _) if special.activation.is_none() => "one that nothing activates",
        (true, _) => "an action of another engine",
    };
    format!("line special {}, {what}", special.number)
}

/// Describes a thing that is not imported.
pub fn thing(type_number: i32, is_known: bool) -> String {
    let what = match type_number {
        _ if is_known => "scenery whose sprite is missing",
        87 | 89 => "a part of the final boss's spawner",
        888 => "a friendly dog",
        5001 | 5002 => "a point that pushes or pulls",
        1500..=1505 | 9500..=9511 => "a slope that a thing sets",
        9800..=9884 => "a dynamic light",
        14_001..=14_165 => "an ambient sound or a change of music",
        _ => "not one of Doom's",
    };
    format!("thing type {type_number}, {what}")
}

/// Reports the lumps that change the game's rules, and a level that is for another game.
pub fn report_other_rules(wads: &[Wad], level: &Level, output: &mut Imported) {
    for (lump, what) in
        [("DEHACKED", "DeHackEd patches"), ("DECORATE", "DECORATE actors"), ("ZSCRIPT", "ZScript code")]
    {
        // An IWAD's own DeHackEd patch is assumed to change only texts, as Freedoom's does.
        let is_patched = |wad: &&Wad| wad.find(lump).is_some() && !(lump == "DEHACKED" && wad.is_game);
        output.leave_out(what, wads.iter().filter(is_patched).count());
    }
    // Heretic's flats have names such as `FLOOR04`, `FLAT503` and `FLTWAWA1`, which none of Doom's has.
    let is_heretic_flat = |name: &[u8]| {
        let has_digits = |prefix: &[u8], count: usize| {
            name.strip_prefix(prefix).is_some_and(|rest| rest[..count].iter().all(u8::is_ascii_digit))
        };
        has_digits(b"FLOOR", 2) || has_digits(b"FLAT5", 2) || name.starts_with(b"FLT")
    };
    let heretic_floors =
        level.sectors.iter().filter(|sector| is_heretic_flat(&sector.flats[0].name.0)).count();
    if level.is_heretic || (!level.is_hexen && 2 * heretic_floors > level.sectors.len()) {
        output.warn(
            "this level is for another game",
            ["Heretic"],
            "its things and specials are read as Doom's, so it may not play as it should",
        );
    }
}
