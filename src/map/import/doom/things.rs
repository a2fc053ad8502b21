//! Converts Doom's things to map things and kinds that use the WAD's sprites. Also sets up the player and
//! the weapons.

use std::collections::BTreeSet;

use super::catalogue::{MONSTERS, Monster, PICK_UPS, POWERS, PickUp, SCENERY, WEAPONS};
use super::effects::NextLevel;
use super::level_index::LevelIndex;
use super::material_cache::MaterialCache;
use super::records::{self, FLOOR};
use super::units::{EYE_HEIGHT, UNITS_PER_METRE, VERTICAL_STRETCH};
use super::{omissions, polyobjects};
use crate::map::document::{
    Flag, Frames, Hook, Kind, Material, MaterialName, Place, Player, Several, Size, Thing, Trigger, Weapon,
};

pub const PLAYER_START: i32 = 1;
const DEATHMATCH_START: i32 = 11;
/// The death of any thing of this type ends the level.
const BOSS_BRAIN: i32 = 88;
/// The thing types that are never drawn: player starts, teleport destinations, the dead lost soul (type 23), which
/// vanishes at once, map spots, and the camera that editors leave behind.
const INVISIBLE_TYPES: [i32; 15] = [1, 2, 3, 4, 11, 14, 23, 4001, 4002, 4003, 4004, 9001, 9043, 9044, 32000];
const AMMUNITION: [&str; 4] = ["bullets", "shells", "rockets", "cells"];
/// The map units subtracted from a body's radius. Bodies are square in Doom but round in this engine, and a
/// round body must be slightly thinner to slide into a gap of exactly its own width.
const CLEARANCE: f64 = 0.5;
const STARTING_ITEMS: [(&str, f64); 3] = [("fist", 1.0), ("handgun", 1.0), ("bullets", 50.0)];

/// Adds the player, the weapons and the level's things at a skill level from 1 to 5 to the map document.
pub fn write(index: &LevelIndex, skill: usize, cache: &mut MaterialCache) {
    let starts = |number: i32| {
        index.level.things.iter().filter(move |thing| thing.type_number == number && thing.entrance == 0)
    };
    // The player is at the last start, and each of the others has a voodoo doll.
    let mut dolls: Vec<_> = starts(PLAYER_START).collect();
    let other_entrance = || index.level.things.iter().rfind(|thing| thing.type_number == PLAYER_START);
    let start = dolls.pop().or_else(other_entrance).or_else(|| starts(DEATHMATCH_START).next_back());
    cache.output.document.player = Some(player(index, start));
    add_dolls(index, &dolls, cache);
    // Every player weapon is declared, because the player may bring any of them from another level.
    for weapon in WEAPONS.iter().filter(|weapon| !weapon.held_sprites.is_empty()) {
        declare_weapon(weapon.name, cache);
    }
    let exit = Trigger { exit: Some(cache.info.exit_to(NextLevel::Normal)), ..Trigger::default() };
    let mut unsupported_types = BTreeSet::new();
    for thing in &index.level.things {
        let type_number = thing.type_number;
        if !thing.skills[skill - 1]
            || INVISIBLE_TYPES.contains(&type_number)
            || polyobjects::THING_TYPES.contains(&type_number)
        {
            continue;
        }
        if thing.has_special {
            cache.output.leave_out("specials of things", 1);
        }
        if !unsupported_types.contains(&type_number)
            && let Some(kind) = declare_kind(type_number, cache)
        {
            let ambush = (thing.ambush && cache.output.document.kinds[&kind].speed.is_some()).then_some(true);
            cache.output.document.things.push(Thing {
                kind,
                at: position(index, thing),
                angle: Some(thing.angle),
                ambush,
                trigger: (type_number == BOSS_BRAIN).then(|| Several::One(Hook::Keys(exit.clone().into()))),
                ..Thing::default()
            });
        } else {
            unsupported_types.insert(type_number);
            cache.output.leave_out(omissions::thing(type_number, kind_name(type_number).is_some()), 1);
        }
    }
    apply_skill(skill, cache);
}

/// Makes the easiest skill level halve the monsters' damage, and the hardest halve their delays. Both double ammunition.
fn apply_skill(skill: usize, cache: &mut MaterialCache) {
    if !matches!(skill, 1 | 5) {
        return;
    }
    let document = &mut cache.output.document;
    for (item, count) in document.kinds.values_mut().flat_map(|kind| kind.gives.iter_mut().flatten()) {
        *count *= if AMMUNITION.contains(&&**item) { 2.0 } else { 1.0 };
    }
    for info in WEAPONS.iter().filter(|info| info.held_sprites.is_empty()) {
        if let Some(weapon) = document.weapons.get_mut(info.name) {
            let halved = if skill == 1 { &mut weapon.damage } else { &mut weapon.delay };
            *halved = halved.map(|value| value / 2.0);
        }
    }
}

fn add_dolls(index: &LevelIndex, dolls: &[&records::Thing], cache: &mut MaterialCache) {
    if dolls.is_empty() {
        return;
    }
    let sprite = declare_sprite("PLAY A", 1, 0.0, false, cache).unwrap_or("guard".into());
    let kind = Kind {
        sprite: Some(sprite),
        doll: Some(true),
        radius: Some(16.0 - CLEARANCE),
        height: Some(56.0),
        ..Kind::default()
    };
    cache.output.document.kinds.insert("doll".into(), kind);
    let doll = |start: &&records::Thing| Thing {
        kind: "doll".into(),
        at: position(index, start),
        angle: Some(start.angle),
        ..Thing::default()
    };
    cache.output.document.things.extend(dolls.iter().map(doll));
}

fn player(index: &LevelIndex, start: Option<&records::Thing>) -> Player {
    Player {
        at: start.map(|start| position(index, start)),
        angle: start.map(|start| start.angle),
        radius: Some(16.0 - CLEARANCE),
        height: Some(56.0),
        eye: Some(EYE_HEIGHT),
        step: Some(24.0),
        speed: Some(256.0),
        powers: Some(serde_json::from_str(POWERS).expect("every import reads the powers")),
        noise: Some(Flag::Is(true)),
        uses_at_any_height: Some(true),
        has: Some(STARTING_ITEMS.map(|(item, count)| (item.to_owned(), count)).into()),
        ..Player::default()
    }
}

/// Returns a thing's position in the map. The position has a z only if the thing is above the floor.
pub fn position(index: &LevelIndex, thing: &records::Thing) -> Place {
    let [x, y] = thing.position;
    if thing.height > 0.0
        && let Some(part) = index.regions.part_at(thing.position.into())
        && index.budget.spend(index.linedef_count(part.sector)).is_ok()
    {
        let floor = index.level.sectors[part.sector].planes[FLOOR].at(thing.position.into());
        Place::Space([x, y, floor + thing.height])
    } else {
        Place::Plan([x, y])
    }
}

/// Returns the name of the map kind for a Doom thing type, or `None` if the type is unknown.
pub fn kind_name(type_number: i32) -> Option<String> {
    if let Some(monster) = MONSTERS.iter().find(|monster| monster.type_number == type_number) {
        return Some(monster.name.to_owned());
    }
    if let Some(pick_up) = PICK_UPS.iter().find(|pick_up| pick_up.type_number == type_number) {
        return Some(pick_up.name.to_owned());
    }
    let (_, sprites, _) = SCENERY.iter().find(|&&(number, ..)| number == type_number)?;
    Some(format!("{}-{type_number}", &sprites[..4]))
}

/// Adds the kind for a Doom thing type to the document, if it is not there yet, and returns its name.
///
/// Returns `None` for an unknown type, and for scenery whose sprite is missing. A monster or pick-up whose
/// sprite is missing gets a built-in sprite.
fn declare_kind(type_number: i32, cache: &mut MaterialCache) -> Option<String> {
    let name = kind_name(type_number)?;
    if cache.output.document.kinds.contains_key(&name) {
        return Some(name);
    }
    let kind = if let Some(monster) = MONSTERS.iter().find(|monster| monster.type_number == type_number) {
        monster_kind(monster, cache)
    } else if let Some(pick_up) = PICK_UPS.iter().find(|pick_up| pick_up.type_number == type_number) {
        pick_up_kind(pick_up, cache)
    } else {
        let &(_, sprites, flags) = SCENERY.iter().find(|&&(number, ..)| number == type_number)?;
        scenery_kind(sprites, flags, cache)?
    };
    cache.output.document.kinds.insert(name.clone(), kind);
    Some(name)
}

fn pick_up_kind(pick_up: &PickUp, cache: &mut MaterialCache) -> Kind {
    let placeholder = match pick_up.gives[0].0 {
        key @ ("red-key" | "blue-key") => key,
        "yellow-key" => "gold-key",
        "health" => "potion",
        _ => "bullets",
    };
    Kind {
        sprite: Some(
            declare_sprite(pick_up.sprites, 1, 5.0, pick_up.glows, cache).unwrap_or(placeholder.into()),
        ),
        gives: Some(pick_up.gives.iter().map(|&(item, count)| (item.to_owned(), count)).collect()),
        up_to: pick_up.up_to,
        radius: Some(22.0),
        height: Some(16.0),
        ..Kind::default()
    }
}

fn scenery_kind(sprites: &str, flags: &str, cache: &mut MaterialCache) -> Option<Kind> {
    let [blocks, hangs] = ['b', 'h'].map(|flag| flags.contains(flag).then_some(true));
    let sprite = declare_sprite(sprites, 1, 8.0, flags.contains('g'), cache)?;
    // The thing's height reaches the top of its sprite, so that hanging scenery touches the ceiling wherever
    // the sprite's origin is.
    let material = &cache.output.document.materials[&sprite.0];
    let height = match (material.size, material.offset) {
        (Some(Size::Both([_, height])), Some([_, up])) => (height + up).max(1.0),
        _ => 16.0,
    };
    Some(Kind {
        sprite: Some(sprite),
        blocks,
        // In Doom, only what can be shot stops a door or a lift.
        stops_movers: blocks.map(|_| false),
        hangs,
        radius: Some(16.0),
        height: Some(height),
        ..Kind::default()
    })
}

fn monster_kind(monster: &Monster, cache: &mut MaterialCache) -> Kind {
    let [health, speed, radius, height] = monster.stats;
    let is_creature = speed > 0.0;
    let [flies, glows, hangs, explodes] = ['f', 'g', 'h', 'x'].map(|flag| monster.flags.contains(flag));
    let [walk, attack, pain, die] = [(1, 6.0), (2, 4.0), (3, 8.0), (4, 7.0)]
        .map(|(animation, fps)| declare_sprite(monster.sprites, animation, fps, glows, cache));
    let idle = if is_creature {
        let first_walk_frame = &monster.sprites[..6];
        declare_sprite(first_walk_frame, 1, 0.0, glows, cache)
    } else {
        walk.clone()
    };
    let [idle, walk, attack, pain] = [idle, walk, attack, pain]
        .map(|sprite| if monster.flags.contains('s') { Some(shadow_of(&sprite?, cache)) } else { sprite });
    for weapon in monster.weapons {
        declare_weapon(weapon, cache);
    }
    Kind {
        sprite: Some(idle.unwrap_or(if is_creature { "guard" } else { "keg" }.into())),
        walk,
        attack,
        pain,
        die,
        health: Some(health),
        speed: is_creature.then_some(speed),
        radius: Some(radius - CLEARANCE),
        height: Some(height),
        weapon: (!monster.weapons.is_empty())
            .then(|| monster.weapons.iter().map(|&weapon| weapon.to_owned()).collect::<Vec<_>>().into()),
        flinch: Some((30.0 / health).clamp(0.05, 0.8)),
        flies: flies.then_some(true),
        hangs: hangs.then_some(true),
        drops: declare_kind(monster.drops, cache),
        explodes: explodes.then(|| "keg-blast".into()),
        sound: is_creature.then(|| if flies { "wail" } else { "shout" }.into()),
        ..Kind::default()
    }
}

/// Adds a dark, see-through version of a sprite's material, and returns its name.
fn shadow_of(sprite: &MaterialName, cache: &mut MaterialCache) -> MaterialName {
    let materials = &mut cache.output.document.materials;
    let name = format!("{} shadow", sprite.0);
    let shadow =
        Material { color: Some("#181818".into()), opacity: Some(0.35), ..materials[&sprite.0].clone() };
    materials.insert(name.clone(), shadow);
    name.into()
}

/// Adds a weapon and the kind of its projectile to the document, if the weapon is not there yet.
fn declare_weapon(name: &str, cache: &mut MaterialCache) {
    if cache.output.document.weapons.contains_key(name) {
        return;
    }
    let Some(info) = WEAPONS.iter().find(|info| info.name == name) else { return };
    let mut weapon: Weapon =
        serde_json::from_str(&format!("{{{}}}", info.json_keys)).expect("a test declares every weapon");
    // In a list such as `"PISG ABC"`, the frame letters follow the sprite's four letters and a space. The weapon's
    // animation plays once per shot.
    let frame_count = info.held_sprites.len().saturating_sub(5);
    let fps = frame_count as f64 / weapon.delay.unwrap_or(0.5);
    weapon.sprite = declare_sprite(info.held_sprites, 1, fps, false, cache);
    if let Some(sprite) = &weapon.sprite {
        place_on_screen(&mut cache.output.document.materials[&sprite.0]);
    }
    if !info.projectile_sprites.is_empty() {
        let [flying, die] =
            [1, 2].map(|animation| declare_sprite(info.projectile_sprites, animation, 8.0, true, cache));
        cache.output.document.kinds.insert(
            format!("{name}-shot"),
            Kind { sprite: Some(flying.unwrap_or("fireball".into())), die, ..Kind::default() },
        );
        weapon.projectile = Some(format!("{name}-shot"));
    }
    cache.output.document.weapons.insert(name.to_owned(), weapon);
}

/// Scales and shifts the sprite of a held weapon so that it appears on the screen where Doom draws it.
fn place_on_screen(material: &mut Material) {
    /// The width and height of Doom's screen in pixels.
    const SCREEN: [f64; 2] = [320.0, 200.0];
    /// The pixel of Doom's screen at which a held weapon's sprite has its origin.
    const ORIGIN: [f64; 2] = [1.0, 32.0];
    let (Some(Size::Both([width, height])), Some([right, up])) = (material.size, material.offset) else {
        return;
    };
    let [scale_x, scale_y] = [VERTICAL_STRETCH, 1.0].map(|stretch| UNITS_PER_METRE / SCREEN[1] / stretch);
    material.size = Some(Size::Both([width * scale_x, height * scale_y]));
    material.offset =
        Some([(right + ORIGIN[0] - SCREEN[0] / 2.0) * scale_x, (up + SCREEN[1] - ORIGIN[1]) * scale_y]);
}

/// Adds the material for one animation of a sprite list, if it is not there yet, and returns its name.
///
/// `animation` counts from 1, so animation 2 of `"POSS ABCD EF"` is frames E and F of the sprite `POSS`.
/// Returns `None` if the list has no such animation, or if the WADs lack one of the frames.
fn declare_sprite(
    sprites: &str,
    animation: usize,
    fps: f64,
    glows: bool,
    cache: &mut MaterialCache,
) -> Option<MaterialName> {
    let sprite = sprites.get(..4)?;
    let frames = sprites.split(' ').nth(animation)?;
    let name = format!("sprite-{sprite}-{frames}");
    if !cache.output.document.materials.contains_key(&name) {
        let sheet = cache.graphics.sprite_sheet(sprite, frames)?;
        let material = cache.add_image(&name, "sprites", sheet.image);
        *material = Material {
            texture: material.texture.take(),
            size: Some(Size::Both(sheet.cell_size)),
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
