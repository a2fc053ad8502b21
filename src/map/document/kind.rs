//! Kinds of thing, and weapons.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{MaterialName, Notes, Several};

/// How many of each item, by name. Any name is an item: a key, ammunition, a weapon, or "health".
pub type Items = indexmap::IndexMap<String, f64>;

/// What the things of one kind share. One with a built-in name keeps the keys that it leaves out.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Kind {
    /// Another kind, whose keys hold wherever this one is silent.
    #[schemars(extend("format" = "kind"))]
    pub like: Option<String>,
    /// The material that is drawn, at its "size", standing on the middle of its bottom edge.
    pub sprite: Option<MaterialName>,
    /// Drawn while it chases. Default: "sprite".
    pub walk: Option<MaterialName>,
    /// Played once as it attacks. Default: "sprite".
    pub attack: Option<MaterialName>,
    /// Drawn while it flinches. Default: "sprite".
    pub pain: Option<MaterialName>,
    /// Played once as it dies; the last frame stays. Default: it vanishes.
    pub die: Option<MaterialName>,
    /// Without a z, it hangs from the ceiling. Default: false.
    pub hangs: Option<bool>,
    /// Bodies cannot pass it. Default: true if it has "health".
    pub blocks: Option<bool>,
    /// Of its body. Default: 0.35 m.
    #[schemars(range(min = 0.0001))]
    pub radius: Option<f64>,
    /// Of its body. Default: its sprite's.
    #[schemars(range(min = 0.0001))]
    pub height: Option<f64>,
    /// Makes it a pick-up, which gives so many of each item.
    pub gives: Option<Items>,
    /// A pick-up gives no item beyond this many, and is left lying if it would give nothing. Default for "health": the player's at the start.
    #[schemars(range(min = 0))]
    pub up_to: Option<f64>,
    /// The damage that kills it. Default: it cannot be hurt.
    #[schemars(range(min = 0.0001))]
    pub health: Option<f64>,
    /// Units a second. With this or a "weapon", it is a creature.
    #[schemars(range(min = 0))]
    pub speed: Option<f64>,
    /// What it attacks with; of a list, the first that reaches.
    pub weapon: Option<Several<String>>,
    /// It floats to the player's height. Default: false.
    pub flies: Option<bool>,
    /// The chance that a hit makes it flinch. Default: 0.6.
    #[schemars(range(min = 0, max = 1))]
    pub flinch: Option<f64>,
    /// The kind that it leaves behind when it dies.
    #[schemars(extend("format" = "kind"))]
    pub drops: Option<String>,
    /// The weapon whose "blast" goes off where it dies.
    pub explodes: Option<String>,
    /// The built-in sound of its noticing the player, or of its being taken.
    pub sound: Option<String>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// What the player or a creature attacks with. One with a built-in name keeps the keys that it leaves out.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Weapon {
    /// Another weapon, whose keys hold wherever this one is silent.
    pub like: Option<String>,
    /// The health that each hit takes. Default: 10.
    #[schemars(range(min = 0))]
    pub damage: Option<f64>,
    /// How far it reaches; a short reach makes a melee weapon. Default: 100 m.
    #[schemars(range(min = 0.0001))]
    pub range: Option<f64>,
    /// By how much a blow may miss a body and still hit it. Default: 0.
    #[schemars(range(min = 0))]
    pub leeway: Option<f64>,
    /// The seconds from one attack to the next. Default: 0.5.
    #[schemars(range(min = 0))]
    pub delay: Option<f64>,
    /// How many shots each attack makes. Default: 1.
    #[schemars(range(min = 1, max = 64))]
    pub shots: Option<u32>,
    /// The most degrees that a shot strays to either side. Default: 0.
    #[schemars(range(min = 0, max = 180))]
    pub spread: Option<f64>,
    /// The item of which each of the player's attacks uses one. Default: none.
    pub ammo: Option<String>,
    /// The kind of thing that it throws. Default: none; it hits at once.
    #[schemars(extend("format" = "kind"))]
    pub projectile: Option<String>,
    /// Of the projectile, in units a second. Default: 15 m/s.
    #[schemars(range(min = 0.0001))]
    pub speed: Option<f64>,
    /// How often the projectile bounces before it bursts. Default: 0.
    #[schemars(range(min = 0, max = 1000))]
    pub bounces: Option<u32>,
    /// The degrees a second that the projectile turns towards its prey. Default: 0.
    #[schemars(range(min = 0))]
    pub homing: Option<f64>,
    /// Where it lands, it also hurts all in the open within this distance, the nearer the more. Default: 0.
    #[schemars(range(min = 0))]
    pub blast: Option<f64>,
    /// The material that is drawn in the player's hand, in a picture 1 m high: its first frame at rest, and the others during an attack.
    pub sprite: Option<MaterialName>,
    /// The built-in sound of an attack.
    pub sound: Option<String>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}
