//! The definitions of weapons, items and kinds of things (creatures, pick-ups and other objects drawn as sprites).
//! Lengths are in map units, and times in ticks.

use serde::{Deserialize, Serialize};

use super::{CarriedLight, ItemId, KindId, Material, MaterialId, WeaponId};
use crate::assets::Sound;

#[derive(Debug, Default)]
pub struct Kind {
    pub name: String,
    /// The sprite for each [`Activity`]. A thing is invisible during an activity that has none.
    pub sprites: [Option<MaterialId>; 5],
    pub extent: Extent,
    pub radius: f64,
    pub height: f64,
    /// Whether the thing blocks the movement of the player and of creatures.
    pub blocks: bool,
    /// Whether a thing that blocks also stops a door, a lift or another mover that would squeeze it.
    pub stops_movers: bool,
    /// Whether the thing hangs from the ceiling instead of standing on the floor.
    pub hangs: bool,
    /// What the player gets for picking the thing up.
    pub gives: Vec<Gift>,
    /// The starting health, or zero if the thing cannot be hurt.
    pub health: f64,
    pub is_creature: bool,
    /// Whether a program decides what the thing does, instead of the engine.
    pub is_controlled: bool,
    /// Whether the thing is a voodoo doll, which stands in for the player.
    pub is_doll: bool,
    /// Whether the map uses the kind. Only a program can spawn one that it does not.
    pub is_in_use: bool,
    /// A creature's speed in map units per second.
    pub speed: f64,
    pub weapons: Vec<WeaponId>,
    pub flies: bool,
    pub flinch_chance: f64,
    pub drops: Option<KindId>,
    pub explodes: Option<WeaponId>,
    pub light: Option<CarriedLight>,
    pub sound: Option<Sound>,
    pub pain_sound: Option<Sound>,
    pub die_sound: Option<Sound>,
}

/// A bounding cylinder that holds a thing's body and all of its sprites.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Extent {
    pub radius: f64,
    /// How far the cylinder reaches below and above the thing's feet.
    pub below: f64,
    pub above: f64,
}

/// One of the items that a pick-up gives.
#[derive(Clone, Copy, Debug)]
pub struct Gift {
    pub item: ItemId,
    pub count: f64,
    /// The pick-up never raises the player's count of the item above this limit.
    pub limit: f64,
}

/// What a thing is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activity {
    #[default]
    Wait,
    Chase,
    Attack,
    Flinch,
    Die,
}

impl Extent {
    /// Returns the extent that also holds a sprite.
    pub fn including(self, sprite: &Material) -> Self {
        let [width, height] = sprite.size;
        let [right, up] = sprite.offset;
        Self {
            radius: self.radius.max(width / 2.0 + right.abs()),
            below: self.below.max(-up),
            above: self.above.max(up + height),
        }
    }
}

impl Activity {
    pub fn name(self) -> &'static str {
        ["waiting", "chasing", "attacking", "flinching", "dead"][self as usize]
    }
}

#[derive(Debug, Default)]
pub struct Weapon {
    pub name: String,
    /// The inventory item that stands for the weapon. The player owns the weapon as long as they have this item.
    pub item: ItemId,
    pub damage: f64,
    pub range: f64,
    /// A shot that misses a body by less than this distance still hits it.
    pub aim_tolerance: f64,
    pub delay: u64,
    pub shots: u32,
    pub spread: f64,
    pub ammo: Option<ItemId>,
    pub projectile: Option<KindId>,
    /// The projectile's speed in map units per second.
    pub speed: f64,
    pub bounces: u32,
    /// How fast the projectile turns towards its target, in degrees per second.
    pub homing: f64,
    /// The radius of the explosion where a shot ends, or zero if there is none.
    pub blast: f64,
    /// The kind of thing that appears briefly where a shot ends.
    pub impact: KindId,
    pub sprite: Option<MaterialId>,
    /// The muzzle flash.
    pub light: Option<CarriedLight>,
    pub sound: Option<Sound>,
}

#[derive(Debug, Default)]
pub struct Item {
    pub name: String,
    /// Whether the map uses the item or the player brings it along. Only a program can give one that is not in use.
    pub is_in_use: bool,
    /// The count that the player starts with.
    pub start: f64,
    /// Whether the item is a key, which means that some trigger requires it. A key is left behind at an exit,
    /// unless that keeps it.
    pub is_key: bool,
    /// The sprite of a pick-up that gives the item, which the HUD shows for a key, for ammunition and for a counter.
    pub icon: Option<MaterialId>,
}

/// What an item does while the player has it.
#[derive(Clone, Copy, Debug)]
pub struct Power {
    pub item: ItemId,
    /// Whether the item's count is the seconds that it has left.
    pub is_timed: bool,
    /// The fraction of damage that is taken from the item's count.
    pub absorbs: f64,
    pub shields_from_floors: bool,
    pub shields_from_all: bool,
    /// The largest error in a creature's aim, in degrees.
    pub blur: f64,
    pub min_brightness: f32,
}

impl Item {
    /// Returns whether the HUD shows an item as a key. A key to another map's lock is known by its name.
    pub fn is_shown_as_key(&self) -> bool {
        self.is_key || Self::is_name_of_key(&self.name)
    }

    pub fn is_name_of_key(name: &str) -> bool {
        name.split(['-', '_', ' ']).any(|word| word.eq_ignore_ascii_case("key"))
    }
}

impl ItemId {
    pub const HEALTH: Self = Self(0);
}
