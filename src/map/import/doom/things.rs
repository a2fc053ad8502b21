//! Doom's things, as kinds that wear the WAD's sprites; and the player, with their weapons.

use std::collections::BTreeSet;

use super::catalogue::{MONSTERS, Monster, PICK_UPS, SCENERY, WEAPONS};
use super::survey::Survey;
use super::wardrobe::Wardrobe;
use super::{UNITS_PER_METRE, VERTICAL_STRETCH, records};
use crate::map::document::{Frames, Kind, Material, MaterialName, Place, Player, Size, Thing, Weapon};

const PLAYER_START: i32 = 1;
const DEATHMATCH_START: i32 = 11;
/// Starts, landing spots, and the one corpse that vanishes at once.
const UNSEEN: [i32; 10] = [1, 2, 3, 4, 11, 14, 23, 9001, 9043, 9044];
/// Round bodies are a little thinner than Doom's square ones, so that they find their way into a gap of just their width.
const CLEARANCE: f64 = 0.5;
const FIRST_ITEMS: [(&str, f64); 3] = [("fist", 1.0), ("handgun", 1.0), ("bullets", 50.0)];

pub fn write(survey: &Survey, wardrobe: &mut Wardrobe) {
    let things = &survey.level.things;
    let start = [PLAYER_START, DEATHMATCH_START]
        .iter()
        .find_map(|&number| things.iter().rfind(|thing| thing.number == number));
    wardrobe.out.document.player = Some(Player {
        at: start.map(|start| place(survey, start)),
        angle: start.map(|start| start.angle),
        radius: Some(16.0 - CLEARANCE),
        height: Some(56.0),
        eye: Some(41.0),
        step: Some(24.0),
        speed: Some(256.0),
        has: Some(FIRST_ITEMS.map(|(item, count)| (item.to_owned(), count)).into()),
        ..Player::default()
    });
    // The player may come from another level with any of their weapons.
    WEAPONS
        .iter()
        .filter(|weapon| !weapon.2.is_empty())
        .for_each(|weapon| declare_weapon(weapon.0, wardrobe));
    let mut unknown = BTreeSet::new();
    for thing in things.iter().filter(|thing| thing.is_usual && !UNSEEN.contains(&thing.number)) {
        wardrobe.out.leave_out("specials of things", thing.has_special.into());
        match (!unknown.contains(&thing.number)).then(|| declare(thing.number, wardrobe)).flatten() {
            Some(kind) => {
                let ambush =
                    (thing.ambush && wardrobe.out.document.kinds[&kind].speed.is_some()).then_some(true);
                wardrobe.out.document.things.push(Thing {
                    kind,
                    at: place(survey, thing),
                    angle: Some(thing.angle),
                    ambush,
                    ..Thing::default()
                });
            }
            None => {
                unknown.insert(thing.number);
                wardrobe.out.leave_out(format!("thing type {}", thing.number), 1);
            }
        }
    }
}

pub fn place(survey: &Survey, thing: &records::Thing) -> Place {
    let part = (thing.height > 0.0).then(|| survey.regions.part_at(thing.at.into())).flatten();
    let floor = part
        .filter(|part| survey.work.spend(survey.lines[part.sector].len()).is_ok())
        .map(|part| survey.level.sectors[part.sector].planes[0].at(thing.at.into()));
    floor
        .map_or(Place::Plan(thing.at), |floor| Place::Space([thing.at[0], thing.at[1], floor + thing.height]))
}

pub fn name_of(number: i32) -> Option<String> {
    let named = MONSTERS
        .iter()
        .map(|row| (row.number, row.name))
        .chain(PICK_UPS.iter().map(|row| (row.number, row.name)))
        .find(|row| row.0 == number);
    named
        .map(|row| row.1.to_owned())
        .or_else(|| SCENERY.iter().find(|row| row.0 == number).map(|row| format!("{}-{number}", &row.1[..4])))
}

/// Declares the kind if it is new. Without its sprite, scenery is left out, and the rest wear a built-in one.
fn declare(number: i32, wardrobe: &mut Wardrobe) -> Option<String> {
    let name = name_of(number)?;
    if wardrobe.out.document.kinds.contains_key(&name) {
        return Some(name);
    }
    let kind = if let Some(monster) = MONSTERS.iter().find(|row| row.number == number) {
        creature(monster, wardrobe)
    } else if let Some(row) = PICK_UPS.iter().find(|row| row.number == number) {
        let stand_in = match row.gives[0].0 {
            key @ ("red-key" | "blue-key") => key,
            "yellow-key" => "gold-key",
            "health" => "potion",
            _ => "bullets",
        };
        Kind {
            sprite: Some(sprite(row.look, 1, 5.0, row.glows, wardrobe).unwrap_or(stand_in.into())),
            gives: Some(row.gives.iter().map(|&(item, count)| (item.to_owned(), count)).collect()),
            up_to: row.up_to,
            radius: Some(22.0),
            height: Some(16.0),
            ..Kind::default()
        }
    } else {
        let &(_, look, flags) = SCENERY.iter().find(|row| row.0 == number)?;
        let [blocks, hangs] = ['b', 'h'].map(|flag| flags.contains(flag).then_some(true));
        let sprite = sprite(look, 1, 8.0, flags.contains('g'), wardrobe)?;
        // It hangs by the top of its picture, wherever that is from its origin.
        let material = &wardrobe.out.document.materials[&sprite.0];
        let height = if let (Some(Size::Both([_, height])), Some([_, up])) = (material.size, material.offset)
        {
            (height + up).max(1.0)
        } else {
            16.0
        };
        Kind {
            sprite: Some(sprite),
            blocks,
            hangs,
            radius: Some(16.0),
            height: Some(height),
            ..Kind::default()
        }
    };
    wardrobe.out.document.kinds.insert(name.clone(), kind);
    Some(name)
}

fn creature(monster: &Monster, wardrobe: &mut Wardrobe) -> Kind {
    let [health, speed, radius, height] = monster.body;
    let flag = |flag: char| monster.flags.contains(flag).then_some(true);
    let [walk, attack, pain, die] = [(1, 6.0), (2, 4.0), (3, 8.0), (4, 7.0)]
        .map(|(state, fps)| sprite(monster.look, state, fps, flag('g').is_some(), wardrobe));
    let rest = if speed > 0.0 {
        sprite(&monster.look[..6], 1, 0.0, flag('g').is_some(), wardrobe)
    } else {
        walk.clone()
    };
    monster.weapons.iter().for_each(|weapon| declare_weapon(weapon, wardrobe));
    Kind {
        sprite: Some(rest.unwrap_or(if speed > 0.0 { "guard" } else { "keg" }.into())),
        walk,
        attack,
        pain,
        die,
        health: Some(health),
        speed: Some(speed).filter(|&speed| speed > 0.0),
        radius: Some(radius - CLEARANCE),
        height: Some(height),
        weapon: (!monster.weapons.is_empty())
            .then(|| monster.weapons.iter().map(|&weapon| weapon.to_owned()).collect::<Vec<_>>().into()),
        flinch: Some((30.0 / health).clamp(0.05, 0.8)),
        flies: flag('f'),
        hangs: flag('h'),
        drops: declare(monster.drops, wardrobe),
        explodes: flag('x').map(|_| "keg-blast".into()),
        sound: (speed > 0.0).then(|| if flag('f').is_some() { "wail" } else { "shout" }.into()),
        ..Kind::default()
    }
}

fn declare_weapon(name: &str, wardrobe: &mut Wardrobe) {
    /// Doom draws a weapon on a screen of this size, from this point of it.
    const SCREEN: [f64; 2] = [320.0, 200.0];
    const ORIGIN: [f64; 2] = [1.0, 32.0];
    let Some(&(_, keys, held, thrown)) =
        WEAPONS.iter().find(|row| row.0 == name && !wardrobe.out.document.weapons.contains_key(name))
    else {
        return;
    };
    let mut weapon: Weapon =
        serde_json::from_str(&format!("{{{keys}}}")).expect("a test declares every weapon");
    let fps = held.len().saturating_sub(5) as f64 / weapon.delay.unwrap_or(0.5);
    weapon.sprite = sprite(held, 1, fps, false, wardrobe).inspect(|name| {
        let material = &mut wardrobe.out.document.materials[&name.0];
        let (Some(Size::Both([width, height])), Some([right, up])) = (material.size, material.offset) else {
            return;
        };
        let [across, down] = [VERTICAL_STRETCH, 1.0].map(|stretch| UNITS_PER_METRE / SCREEN[1] / stretch);
        material.size = Some(Size::Both([width * across, height * down]));
        material.offset =
            Some([(right + ORIGIN[0] - SCREEN[0] / 2.0) * across, (up + SCREEN[1] - ORIGIN[1]) * down]);
    });
    if !thrown.is_empty() {
        let [flying, die] = [1, 2].map(|state| sprite(thrown, state, 8.0, true, wardrobe));
        wardrobe.out.document.kinds.insert(
            format!("{name}-shot"),
            Kind { sprite: Some(flying.unwrap_or("fireball".into())), die, ..Kind::default() },
        );
        weapon.projectile = Some(format!("{name}-shot"));
    }
    wardrobe.out.document.weapons.insert(name.to_owned(), weapon);
}

/// The material of one word of a look, counted from its sprite.
fn sprite(look: &str, state: usize, fps: f64, glows: bool, wardrobe: &mut Wardrobe) -> Option<MaterialName> {
    let sprite = look.get(..4)?;
    let frames = look.split(' ').nth(state)?;
    let name = format!("sprite-{sprite}-{frames}");
    if !wardrobe.out.document.materials.contains_key(&name) {
        let sheet = wardrobe.pictures.sheet(sprite, frames)?;
        let material = wardrobe.add(&name, "sprites", sheet.image);
        *material = Material {
            texture: material.texture.take(),
            size: Some(Size::Both(sheet.size)),
            offset: Some(sheet.offset),
            glow: glows.then_some(1.0),
            directions: Some(sheet.directions).filter(|&count| count > 1),
            frames: (frames.len() > 1).then_some(Frames::Rows(frames.len() as u32)),
            fps: (frames.len() > 1).then_some(fps),
            ..Material::default()
        };
    }
    Some(name.into())
}
