//! What things and weapons are like. Times are in ticks.

use serde::{Deserialize, Serialize};

use super::{ItemId, KindId, MaterialId, WeaponId};
use crate::assets::Sound;

#[derive(Debug, Default)]
pub struct Kind {
    pub name: String,
    /// By [`Act`]. Without one, it is not drawn.
    pub sprites: [Option<MaterialId>; 5],
    /// How far its body or any of its sprites reaches from its middle, and how far below and above its feet.
    pub extent: [f64; 3],
    pub radius: f64,
    pub height: f64,
    pub blocks: bool,
    pub hangs: bool,
    /// Each item, how many, and the most that the player may then have.
    pub gives: Vec<(ItemId, f64, f64)>,
    /// Zero if it cannot be hurt.
    pub health: f64,
    pub is_creature: bool,
    /// Units a second.
    pub speed: f64,
    pub weapons: Vec<WeaponId>,
    pub flies: bool,
    pub flinch_chance: f64,
    pub drops: Option<KindId>,
    pub explodes: Option<WeaponId>,
    pub sound: Option<Sound>,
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

impl Activity {
    pub fn name(self) -> &'static str {
        ["waiting", "chasing", "attacking", "flinching", "dead"][self as usize]
    }
}

#[derive(Debug, Default)]
pub struct Weapon {
    /// The player holds it while they have this.
    pub item: ItemId,
    pub damage: f64,
    pub range: f64,
    pub aim_tolerance: f64,
    pub delay: u64,
    pub shots: u32,
    pub spread: f64,
    pub ammo: Option<ItemId>,
    pub projectile: Option<KindId>,
    /// Units a second.
    pub speed: f64,
    pub bounces: u32,
    /// Degrees a second.
    pub homing: f64,
    pub blast: f64,
    /// What shows where it lands.
    pub impact: KindId,
    pub sprite: Option<MaterialId>,
    pub sound: Option<Sound>,
}

#[derive(Debug, Default)]
pub struct Item {
    pub name: String,
    /// False if the id is only reserved, because neither the map nor the player has any use for the item.
    pub is_in_use: bool,
    /// How many the player starts with.
    pub start: f64,
    /// Some trigger asks for it. It is not carried on to the next map.
    pub is_key: bool,
    /// The sprite of a pick-up that gives it.
    pub icon: Option<MaterialId>,
}

impl ItemId {
    pub const HEALTH: Self = Self(0);
}
