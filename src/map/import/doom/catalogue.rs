//! Tables of Doom's thing types and weapons, with their sprites and their properties in this engine.
//!
//! The tables describe animations with sprite lists such as `"POSS ABCD EF"`: the sprite's four-letter name,
//! followed by one word for each animation, in which each letter is a frame.

/// Doom's decorations. Each row holds the thing type, the sprite list, and flag letters: `b` (blocks
/// movement), `g` (glows) and `h` (hangs from the ceiling).
#[rustfmt::skip]
pub const SCENERY: &[(i32, &str, &str)] = &[
    (10, "PLAY W", ""), (12, "PLAY W", ""), (15, "PLAY N", ""), (18, "POSS L", ""), (19, "SPOS L", ""),
    (20, "TROO M", ""), (21, "SARG N", ""), (22, "HEAD L", ""), (24, "POL5 A", ""), (79, "POB1 A", ""),
    (80, "POB2 A", ""), (81, "BRS1 A", ""),
    (25, "POL1 A", "b"), (26, "POL6 AB", "b"), (27, "POL4 A", "b"), (28, "POL2 A", "b"), (30, "COL1 A", "b"),
    (31, "COL2 A", "b"), (32, "COL3 A", "b"), (33, "COL4 A", "b"), (36, "COL5 AB", "b"), (37, "COL6 A", "b"),
    (43, "TRE1 A", "b"), (47, "SMIT A", "b"), (48, "ELEC A", "b"), (54, "TRE2 A", "b"),
    (34, "CAND A", "g"),
    (29, "POL3 AB", "bg"), (35, "CBRA A", "bg"), (41, "CEYE ABCB", "bg"), (42, "FSKU ABC", "bg"),
    (44, "TBLU ABCD", "bg"), (45, "TGRN ABCD", "bg"), (46, "TRED ABCD", "bg"), (55, "SMBT ABCD", "bg"),
    (56, "SMGT ABCD", "bg"), (57, "SMRT ABCD", "bg"), (70, "FCAN ABC", "bg"), (85, "TLMP ABCD", "bg"),
    (86, "TLP2 ABCD", "bg"), (2028, "COLU A", "bg"),
    (49, "GOR1 ABCB", "bh"), (50, "GOR2 A", "bh"), (51, "GOR3 A", "bh"), (52, "GOR4 A", "bh"),
    (53, "GOR5 A", "bh"),
    (59, "GOR2 A", "h"), (60, "GOR4 A", "h"), (61, "GOR3 A", "h"), (62, "GOR5 A", "h"),
    (63, "GOR1 ABCB", "h"),
    (73, "HDB1 A", "bh"), (74, "HDB2 A", "bh"), (75, "HDB3 A", "bh"), (76, "HDB4 A", "bh"),
    (77, "HDB5 A", "bh"), (78, "HDB6 A", "bh"),
];

/// A Doom thing type that the player can pick up.
pub struct PickUp {
    pub type_number: i32,
    pub name: &'static str,
    pub sprites: &'static str,
    pub glows: bool,
    /// The name and amount of each item that the player receives.
    pub gives: &'static [(&'static str, f64)],
    /// The amount beyond which this pick-up gives no more of an item, or `None` for the map format's default.
    pub up_to: Option<f64>,
}

const fn pick_up(
    type_number: i32,
    name: &'static str,
    sprites: &'static str,
    glows: bool,
    gives: &'static [(&'static str, f64)],
    up_to: Option<f64>,
) -> PickUp {
    PickUp { type_number, name, sprites, glows, gives, up_to }
}

/// Doom's pick-ups. The count of a timed power is its seconds.
#[rustfmt::skip]
pub const PICK_UPS: &[PickUp] = &[
    pick_up(5, "blue-keycard", "BKEY AB", false, &[("blue-key", 1.0)], None),
    pick_up(6, "yellow-keycard", "YKEY AB", false, &[("yellow-key", 1.0)], None),
    pick_up(13, "red-keycard", "RKEY AB", false, &[("red-key", 1.0)], None),
    pick_up(40, "blue-skull-key", "BSKU AB", false, &[("blue-key", 1.0)], None),
    pick_up(39, "yellow-skull-key", "YSKU AB", false, &[("yellow-key", 1.0)], None),
    pick_up(38, "red-skull-key", "RSKU AB", false, &[("red-key", 1.0)], None),
    pick_up(2011, "small-medkit", "STIM A", false, &[("health", 10.0)], None),
    pick_up(2012, "medkit", "MEDI A", false, &[("health", 25.0)], None),
    pick_up(2014, "health-bonus", "BON1 ABCDCB", false, &[("health", 1.0)], Some(200.0)),
    pick_up(2013, "health-sphere", "SOUL ABCDCB", true, &[("health", 100.0)], Some(200.0)),
    pick_up(83, "great-sphere", "MEGA ABCD", true, &[("health", 200.0), ("armour", 200.0)], Some(200.0)),
    pick_up(2023, "strength", "PSTR A", true, &[("health", 100.0), ("strong-fist", 1.0)], None),
    pick_up(2015, "armour-bonus", "BON2 ABCDCB", false, &[("armour", 1.0)], Some(200.0)),
    pick_up(2018, "light-armour", "ARM1 AB", false, &[("armour", 100.0)], Some(100.0)),
    pick_up(2019, "heavy-armour", "ARM2 AB", false, &[("armour", 200.0)], Some(200.0)),
    pick_up(2022, "shield-sphere", "PINV ABCD", true, &[("shield", 30.0)], Some(30.0)),
    pick_up(2024, "blur-sphere", "PINS ABCD", true, &[("blur", 60.0)], Some(60.0)),
    pick_up(2025, "hazard-suit", "SUIT A", true, &[("hazard-suit", 60.0)], Some(60.0)),
    pick_up(2026, "area-map", "PMAP ABCDCB", true, &[("powers", 1.0)], None),
    pick_up(2045, "visor", "PVIS AB", true, &[("visor", 120.0)], Some(120.0)),
    pick_up(2007, "clip", "CLIP A", false, &[("bullets", 10.0)], Some(400.0)),
    pick_up(2048, "box-of-bullets", "AMMO A", false, &[("bullets", 50.0)], Some(400.0)),
    pick_up(2008, "shells", "SHEL A", false, &[("shells", 4.0)], Some(100.0)),
    pick_up(2049, "box-of-shells", "SBOX A", false, &[("shells", 20.0)], Some(100.0)),
    pick_up(2010, "rocket", "ROCK A", false, &[("rockets", 1.0)], Some(100.0)),
    pick_up(2046, "box-of-rockets", "BROK A", false, &[("rockets", 5.0)], Some(100.0)),
    pick_up(2047, "cell", "CELL A", false, &[("cells", 20.0)], Some(600.0)),
    pick_up(17, "cell-pack", "CELP A", false, &[("cells", 100.0)], Some(600.0)),
    pick_up(8, "backpack", "BPAK A", false,
        &[("bullets", 10.0), ("shells", 4.0), ("rockets", 1.0), ("cells", 20.0)], None),
    pick_up(2005, "chainsaw", "CSAW A", false, &[("chainsaw", 1.0)], None),
    pick_up(2001, "shotgun", "SHOT A", false, &[("shotgun", 1.0), ("shells", 8.0)], None),
    pick_up(82, "double-shotgun", "SGN2 A", false, &[("double-shotgun", 1.0), ("shells", 8.0)], None),
    pick_up(2002, "chaingun", "MGUN A", false, &[("chaingun", 1.0), ("bullets", 20.0)], None),
    pick_up(2003, "launcher", "LAUN A", false, &[("launcher", 1.0), ("rockets", 2.0)], None),
    pick_up(2004, "plasma-gun", "PLAS A", false, &[("plasma-gun", 1.0), ("cells", 40.0)], None),
    pick_up(2006, "cannon", "BFUG A", false, &[("cannon", 1.0), ("cells", 40.0)], None),
];

/// The value of the player's `powers` key.
pub const POWERS: &str = r#"{
    "armour": { "absorbs": 0.4 },
    "shield": { "timed": true, "shields": "all" },
    "hazard-suit": { "timed": true, "shields": "floors" },
    "blur": { "timed": true, "blurs": 40 },
    "visor": { "timed": true, "brightens": 1 },
    "strong-fist": {}
}"#;

/// Returns the thing type of a monster, given the lower-case name that `UMAPINFO` knows it by.
pub fn monster_of_class(class: &str) -> Option<i32> {
    #[rustfmt::skip]
    const CLASSES: [(&str, i32); 20] = [
        ("zombieman", 3004), ("shotgunguy", 9), ("chaingunguy", 65), ("wolfensteinss", 84), ("doomimp", 3001),
        ("demon", 3002), ("spectre", 58), ("lostsoul", 3006), ("cacodemon", 3005), ("painelemental", 71),
        ("hellknight", 69), ("baronofhell", 3003), ("revenant", 66), ("fatso", 67), ("arachnotron", 68),
        ("archvile", 64), ("spidermastermind", 7), ("cyberdemon", 16), ("commanderkeen", 72), ("bossbrain", 88),
    ];
    CLASSES.iter().find(|(name, _)| *name == class).map(|&(_, type_number)| type_number)
}

/// A Doom thing type that can be killed or destroyed.
pub struct Monster {
    pub type_number: i32,
    pub name: &'static str,
    /// The monster's sprite list, whose animations are walking, attacking, pain and death, in that order.
    pub sprites: &'static str,
    /// The monster's health, speed, radius and height. A speed of 0 makes it a stationary object, such as a
    /// barrel, instead of a creature.
    pub stats: [f64; 4],
    pub weapons: &'static [&'static str],
    /// The monster's flag letters: `f` (flies), `g` (glows), `h` (hangs from the ceiling), `s` (is a shadow)
    /// and `x` (explodes).
    pub flags: &'static str,
    /// The thing type that the monster drops when it dies, or 0 if it drops nothing.
    pub drops: i32,
}

const fn monster(
    type_number: i32,
    name: &'static str,
    sprites: &'static str,
    stats: [f64; 4],
    weapons: &'static [&'static str],
    flags: &'static str,
    drops: i32,
) -> Monster {
    Monster { type_number, name, sprites, stats, weapons, flags, drops }
}

#[rustfmt::skip]
pub const MONSTERS: &[Monster] = &[
    monster(3004, "rifleman", "POSS ABCD EF G HIJKL", [20.0, 70.0, 20.0, 56.0], &["rifle"], "", 2007),
    monster(9, "sergeant", "SPOS ABCD EF G HIJKL", [30.0, 90.0, 20.0, 56.0], &["buckshot"], "", 2001),
    monster(65, "gunner", "CPOS ABCD EF G HIJKLMN", [70.0, 90.0, 20.0, 56.0], &["volley"], "", 2002),
    monster(84, "officer", "SSWV ABCD EFG H IJKLM", [50.0, 90.0, 20.0, 56.0], &["volley"], "", 2007),
    monster(3001, "fiend", "TROO ABCD EFG H IJKLM", [60.0, 90.0, 20.0, 56.0], &["claw", "flame"], "", 0),
    monster(3002, "biter", "SARG ABCD EFG H IJKLMN", [150.0, 170.0, 30.0, 56.0], &["claw"], "", 0),
    monster(58, "shadow-biter", "SARG ABCD EFG H IJKLMN", [150.0, 170.0, 30.0, 56.0], &["claw"], "s", 0),
    monster(3006, "flying-skull", "SKUL AB CD E FGHIJK", [100.0, 140.0, 16.0, 56.0], &["claw"], "fg", 0),
    monster(3005, "floater", "HEAD A BCD E GHIJKL", [400.0, 90.0, 31.0, 56.0], &["claw", "bolt"], "f", 0),
    monster(71, "brooder", "PAIN ABC DEF G HIJKLM", [400.0, 90.0, 31.0, 56.0], &["flame"], "f", 0),
    monster(69, "knight", "BOS2 ABCD EFG H IJKLMNO", [500.0, 90.0, 24.0, 64.0], &["claw", "slime"], "", 0),
    monster(3003, "baron", "BOSS ABCD EFG H IJKLMNO", [1000.0, 90.0, 24.0, 64.0], &["claw", "slime"], "", 0),
    monster(66, "skeleton", "SKEL ABCDEF JK L LMNOPQ", [300.0, 170.0, 20.0, 56.0],
        &["claw", "seeker"], "", 0),
    monster(67, "glutton", "FATT ABCDEF GHI J KLMNOPQRST", [600.0, 70.0, 48.0, 64.0], &["flame"], "", 0),
    monster(68, "walker", "BSPI ABCDEF GH I JKLMNOP", [500.0, 140.0, 64.0, 64.0], &["bolt"], "", 0),
    monster(64, "warlock", "VILE ABCDEF GIKMOP Q QRSTUVWXYZ", [700.0, 260.0, 20.0, 56.0], &["seeker"], "", 0),
    monster(7, "great-walker", "SPID ABCDEF GH I JKLMNOPQRS", [3000.0, 140.0, 128.0, 100.0],
        &["volley"], "", 0),
    monster(16, "colossus", "CYBR ABCD EF G HIJKLMNOP", [4000.0, 180.0, 40.0, 110.0], &["salvo"], "", 0),
    monster(72, "captive", "KEEN A A M BCDEFGHIJKL", [100.0, 0.0, 16.0, 72.0], &[], "h", 0),
    monster(88, "brain", "BBRN A A B A", [250.0, 0.0, 16.0, 64.0], &[], "", 0),
    monster(2035, "drum", "BAR1 AB", [20.0, 0.0, 10.0, 42.0], &[], "x", 0),
];

/// A weapon of the player or of a monster.
pub struct WeaponInfo {
    pub name: &'static str,
    /// The weapon's keys as a map file would write them, without the enclosing braces.
    pub json_keys: &'static str,
    /// The sprite list of the weapon in the player's hand. The list is empty for a monster's weapon.
    pub held_sprites: &'static str,
    /// The projectile's sprite list: its flight, then optionally its explosion. The list is empty if the
    /// weapon fires no projectile.
    pub projectile_sprites: &'static str,
}

const fn weapon(
    name: &'static str,
    held_sprites: &'static str,
    projectile_sprites: &'static str,
    json_keys: &'static str,
) -> WeaponInfo {
    WeaponInfo { name, json_keys, held_sprites, projectile_sprites }
}

/// The player's weapons, in the order of the number keys that select them, followed by the monsters' weapons.
#[rustfmt::skip]
pub const WEAPONS: &[WeaponInfo] = &[
    weapon("fist", "PUNG ABCDCB", "",
        r#""damage": 15, "range": 64, "leeway": 16, "sound": "swish""#),
    weapon("handgun", "PISG ABC", "",
        r#""damage": 12, "leeway": 4, "delay": 0.4, "ammo": "bullets", "sound": "shot""#),
    weapon("shotgun", "SHTG AABCDCB", "",
        r#""shots": 7, "spread": 5, "leeway": 4, "delay": 1, "ammo": "shells", "sound": "shot""#),
    weapon("double-shotgun", "SHT2 AABCDEFGH", "",
        r#""shots": 18, "spread": 10, "leeway": 4, "delay": 1.6, "ammo": "shells", "sound": "shot""#),
    weapon("chaingun", "CHGG AB", "",
        r#""spread": 2, "leeway": 4, "delay": 0.12, "ammo": "bullets", "sound": "shot""#),
    weapon("launcher", "MISG AB", "MISL A BCD",
        r#""damage": 130, "speed": 700, "blast": 128, "delay": 0.6, "ammo": "rockets", "sound": "whoosh""#),
    weapon("plasma-gun", "PLSG A", "PLSS AB",
        r#""damage": 22, "speed": 875, "leeway": 8, "delay": 0.09, "ammo": "cells", "sound": "whoosh""#),
    weapon("cannon", "BFGG AB", "BFS1 AB",
        r#""damage": 400, "speed": 875, "blast": 200, "delay": 2, "ammo": "cells", "sound": "whoosh""#),
    weapon("chainsaw", "SAWG CAB", "",
        r#""damage": 12, "range": 66, "leeway": 16, "delay": 0.12, "sound": "swish""#),
    weapon("strong-fist", "PUNG ABCDCB", "",
        r#""damage": 110, "range": 64, "leeway": 16, "sound": "swish""#),
    weapon("rifle", "", "",
        r#""damage": 8, "range": 2000, "spread": 8, "delay": 2.2, "sound": "shot""#),
    weapon("buckshot", "", "",
        r#""damage": 7, "range": 2000, "shots": 3, "spread": 10, "delay": 2.5, "sound": "shot""#),
    weapon("volley", "", "",
        r#""damage": 7, "range": 2000, "shots": 2, "spread": 8, "delay": 0.9, "sound": "shot""#),
    weapon("claw", "", "",
        r#""damage": 14, "range": 64, "leeway": 8, "delay": 0.9, "sound": "swish""#),
    weapon("flame", "", "BAL1 AB CDE",
        r#""damage": 14, "speed": 350, "delay": 2.2, "sound": "whoosh""#),
    weapon("bolt", "", "BAL2 AB CDE",
        r#""damage": 20, "speed": 350, "delay": 2, "sound": "whoosh""#),
    weapon("slime", "", "BAL7 AB CDE",
        r#""damage": 35, "speed": 520, "delay": 2.2, "sound": "whoosh""#),
    weapon("seeker", "", "FATB AB",
        r#""damage": 35, "speed": 350, "homing": 60, "delay": 2.8, "sound": "whoosh""#),
    weapon("salvo", "", "MISL A BCD",
        r#""damage": 80, "speed": 700, "blast": 128, "delay": 1.6, "sound": "whoosh""#),
];
