//! Doom's things, as sprites; and the player's start.

use std::collections::BTreeSet;

use super::records::Level;
use super::wardrobe::Wardrobe;
use crate::map::document::{Kind, Place, Player, Thing};

const PLAYER_START: u16 = 1;
const DEATHMATCH_START: u16 = 11;
/// Starts, landing spots and spawners, and the one corpse that vanishes at once.
const UNSEEN: [u16; 9] = [1, 2, 3, 4, 11, 14, 23, 87, 89];

/// Each thing's number, and the sprite and frame that it starts with.
#[rustfmt::skip]
const STANDING: &[(u16, &str)] = &[
    (5, "BKEYA"), (6, "YKEYA"), (7, "SPIDA"), (8, "BPAKA"), (9, "SPOSA"), (10, "PLAYW"), (12, "PLAYW"),
    (13, "RKEYA"), (15, "PLAYN"), (16, "CYBRA"), (17, "CELPA"), (18, "POSSL"), (19, "SPOSL"),
    (20, "TROOM"), (21, "SARGN"), (22, "HEADL"), (24, "POL5A"), (25, "POL1A"), (26, "POL6A"),
    (27, "POL4A"), (28, "POL2A"), (30, "COL1A"), (31, "COL2A"), (32, "COL3A"), (33, "COL4A"),
    (36, "COL5A"), (37, "COL6A"), (38, "RSKUA"), (39, "YSKUA"), (40, "BSKUA"), (43, "TRE1A"),
    (47, "SMITA"), (48, "ELECA"), (54, "TRE2A"), (58, "SARGA"), (64, "VILEA"), (65, "CPOSA"),
    (66, "SKELA"), (67, "FATTA"), (68, "BSPIA"), (69, "BOS2A"), (71, "PAINA"), (79, "POB1A"),
    (80, "POB2A"), (81, "BRS1A"), (82, "SGN2A"), (84, "SSWVA"), (88, "BBRNA"), (2001, "SHOTA"),
    (2002, "MGUNA"), (2003, "LAUNA"), (2004, "PLASA"), (2005, "CSAWA"), (2006, "BFUGA"),
    (2007, "CLIPA"), (2008, "SHELA"), (2010, "ROCKA"), (2011, "STIMA"), (2012, "MEDIA"),
    (2014, "BON1A"), (2015, "BON2A"), (2018, "ARM1A"), (2019, "ARM2A"), (2035, "BAR1A"),
    (2046, "BROKA"), (2047, "CELLA"), (2048, "AMMOA"), (2049, "SBOXA"), (3001, "TROOA"),
    (3002, "SARGA"), (3003, "BOSSA"), (3004, "POSSA"), (3005, "HEADA"),
];

/// As bright in the dark.
#[rustfmt::skip]
const GLOWING: &[(u16, &str)] = &[
    (29, "POL3A"), (34, "CANDA"), (35, "CBRAA"), (41, "CEYEA"), (42, "FSKUA"), (44, "TBLUA"),
    (45, "TGRNA"), (46, "TREDA"), (55, "SMBTA"), (56, "SMGTA"), (57, "SMRTA"), (70, "FCANA"),
    (83, "MEGAA"), (85, "TLMPA"), (86, "TLP2A"), (2013, "SOULA"), (2022, "PINVA"), (2023, "PSTRA"),
    (2024, "PINSA"), (2025, "SUITA"), (2026, "PMAPA"), (2028, "COLUA"), (2045, "PVISA"),
    (3006, "SKULA"),
];

/// From the ceiling.
#[rustfmt::skip]
const HANGING: &[(u16, &str)] = &[
    (49, "GOR1A"), (50, "GOR2A"), (51, "GOR3A"), (52, "GOR4A"), (53, "GOR5A"), (59, "GOR2A"),
    (60, "GOR4A"), (61, "GOR3A"), (62, "GOR5A"), (63, "GOR1A"), (72, "KEENA"), (73, "HDB1A"),
    (74, "HDB2A"), (75, "HDB3A"), (76, "HDB4A"), (77, "HDB5A"), (78, "HDB6A"),
];

pub fn write(level: &Level, wardrobe: &mut Wardrobe) {
    let start = [PLAYER_START, DEATHMATCH_START]
        .iter()
        .find_map(|&number| level.things.iter().rfind(|thing| thing.number == number));
    wardrobe.out.document.player = Some(Player {
        at: start.map(|start| Place::Plan(start.at)),
        angle: start.map(|start| start.angle),
        radius: Some(16.0),
        height: Some(56.0),
        eye: Some(41.0),
        step: Some(24.0),
        speed: Some(256.0),
        ..Player::default()
    });
    let mut left_out = BTreeSet::new();
    for thing in level.things.iter().filter(|thing| thing.is_usual && !UNSEEN.contains(&thing.number)) {
        match if left_out.contains(&thing.number) { None } else { kind(thing.number, wardrobe) } {
            Some(kind) => {
                let thing = Thing {
                    kind: kind.to_owned(),
                    at: Place::Plan(thing.at),
                    angle: Some(thing.angle),
                    ..Thing::default()
                };
                wardrobe.out.document.things.push(thing);
            }
            None => drop(left_out.insert(thing.number)),
        }
    }
    let help = "if they are Doom's own, name the WAD that holds their sprites with --base";
    wardrobe.out.warn("things without a sprite were left out, of types", left_out, help);
}

/// Declares the kind if it is new.
fn kind(number: u16, wardrobe: &mut Wardrobe) -> Option<&'static str> {
    let find = |table: &[(u16, &'static str)]| table.iter().find(|row| row.0 == number).map(|row| row.1);
    let frame = [STANDING, GLOWING, HANGING].into_iter().find_map(find)?;
    if !wardrobe.out.document.kinds.contains_key(frame) {
        let (image, origin) = wardrobe.pictures.sprite(frame)?;
        let ([left, top], hangs) = (origin.map(f64::from), find(HANGING).is_some());
        let offset = [
            f64::from(image.width()) / 2.0 - left,
            if hangs { 0.0 } else { top - f64::from(image.height()) },
        ];
        let sprite = format!("sprite-{frame}");
        let material = wardrobe.add(&sprite, "sprites", image);
        (material.glow, material.offset) = (find(GLOWING).map(|_| 1.0), Some(offset));
        let kind = Kind { sprite: Some(sprite.into()), hangs: hangs.then_some(true), ..Kind::default() };
        wardrobe.out.document.kinds.insert(frame.to_owned(), kind);
    }
    Some(frame)
}
