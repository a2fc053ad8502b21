//! The definitions of kinds (types of thing) and of weapons.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{CarriedLight, MaterialName, Notes, Several};

/// A count for each item, by name. Any name can be an item: a key, ammunition, a weapon, or "health".
pub type Items = indexmap::IndexMap<String, f64>;

/// A type of thing, such as a creature, a pick-up or scenery. A kind with a built-in name keeps the built-in
/// value of each key that it leaves out.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Kind {
    /// The name of another kind, which supplies every key that this kind leaves out.
    #[schemars(extend("format" = "kind"))]
    pub like: Option<String>,
    /// The material that the thing is drawn with, at that material's "size". The middle of the sprite's
    /// bottom edge is at the thing's position.
    pub sprite: Option<MaterialName>,
    /// The sprite that is drawn while the creature chases the player. Default: "sprite".
    pub walk: Option<MaterialName>,
    /// The sprite animation that plays once for each attack. Default: "sprite".
    pub attack: Option<MaterialName>,
    /// The sprite that is drawn while the creature flinches from a hit. Default: "sprite".
    pub pain: Option<MaterialName>,
    /// The sprite animation that plays once when the thing dies. Its last frame stays as the corpse. Default:
    /// the thing vanishes.
    pub die: Option<MaterialName>,
    /// If true, a thing that is placed without a z hangs from the ceiling. Default: false.
    pub hangs: Option<bool>,
    /// Whether the thing stops the player and creatures. Default: true if the kind has "health".
    pub blocks: Option<bool>,
    /// Whether a thing that "blocks" also stops doors, lifts and other movers. Default: true.
    pub stops_movers: Option<bool>,
    /// The radius of the thing's body, in map units. Default: 0.35 m.
    #[schemars(range(min = 0.0001))]
    pub radius: Option<f64>,
    /// The height of the thing's body, in map units. Default: the height of its sprite.
    #[schemars(range(min = 0.0001))]
    pub height: Option<f64>,
    /// Makes the thing a pick-up, which gives the player these items: a count for each item name.
    pub gives: Option<Items>,
    /// The highest count to which this pick-up raises an item. A pick-up that would give nothing is not
    /// taken. Default for "health": the player's starting health.
    #[schemars(range(min = 0))]
    pub up_to: Option<f64>,
    /// The amount of damage that kills the thing. Default: the thing cannot be hurt.
    #[schemars(range(min = 0.0001))]
    pub health: Option<f64>,
    /// The creature's speed, in map units per second. A kind with a "speed" or a "weapon" is a creature.
    #[schemars(range(min = 0))]
    pub speed: Option<f64>,
    /// The name of the weapon that the creature attacks with. Given a list, the creature uses the first
    /// weapon that has the player in range.
    pub weapon: Option<Several<String>>,
    /// If true, the creature flies, and floats to the player's height. Default: false.
    pub flies: Option<bool>,
    /// The probability, from 0 to 1, that a hit makes the creature flinch. Default: 0.6.
    #[schemars(range(min = 0, max = 1))]
    pub flinch: Option<f64>,
    /// The kind of thing that is left behind when this thing is killed or picked up.
    #[schemars(extend("format" = "kind"))]
    pub drops: Option<String>,
    /// The name of a weapon whose "blast" explodes where this thing dies.
    pub explodes: Option<String>,
    /// If true, a program decides what the thing does. The engine does not make it chase or attack, does not let it be
    /// picked up, and does not bake its shadow or its light. Default: false.
    pub controlled: Option<bool>,
    /// If true, the thing is a voodoo doll, which stands in for the player: it fires their triggers, takes pick-ups for
    /// them, and passes its damage on to them. A "conveyor" moves it. Default: false.
    pub doll: Option<bool>,
    /// The point light that each thing of this kind carries.
    pub light: Option<CarriedLight>,
    /// The sound that plays when the creature notices the player, or when the pick-up is taken.
    #[schemars(extend("format" = "sound"))]
    pub sound: Option<String>,
    /// The sound that plays when the creature is hurt. Default: "pain".
    #[schemars(extend("format" = "sound"))]
    pub pain_sound: Option<String>,
    /// The sound that plays when the creature dies. Default: "die".
    #[schemars(extend("format" = "sound"))]
    pub die_sound: Option<String>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A weapon for the player or for creatures. A weapon with a built-in name keeps the built-in value of each
/// key that it leaves out.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Weapon {
    /// The name of another weapon, which supplies every key that this weapon leaves out.
    pub like: Option<String>,
    /// The health that each hit takes from its victim. Default: 10.
    #[schemars(range(min = 0))]
    pub damage: Option<f64>,
    /// How far the weapon reaches, in map units. A short range makes a melee weapon. Default: 100 m.
    #[schemars(range(min = 0.0001))]
    pub range: Option<f64>,
    /// The distance by which an attack may miss a body and still count as a hit, in map units. Default: 0.
    #[schemars(range(min = 0))]
    pub leeway: Option<f64>,
    /// The time from one attack to the next, in seconds. Default: 0.5.
    #[schemars(range(min = 0))]
    pub delay: Option<f64>,
    /// The number of shots in each attack. Default: 1.
    #[schemars(range(min = 1, max = 64))]
    pub shots: Option<u32>,
    /// The largest angle by which a shot strays to either side, in degrees. Default: 0.
    #[schemars(range(min = 0, max = 180))]
    pub spread: Option<f64>,
    /// The item that the weapon uses as ammunition. Each attack by the player uses one. Default: no
    /// ammunition is needed.
    pub ammo: Option<String>,
    /// The kind of thing that the weapon launches. Default: none, so shots hit instantly.
    #[schemars(extend("format" = "kind"))]
    pub projectile: Option<String>,
    /// The projectile's speed, in map units per second. Default: 15 m/s.
    #[schemars(range(min = 0.0001))]
    pub speed: Option<f64>,
    /// The number of times that the projectile bounces before it bursts. Default: 0.
    #[schemars(range(min = 0, max = 1000))]
    pub bounces: Option<u32>,
    /// How fast the projectile turns towards its target, in degrees per second. Default: 0.
    #[schemars(range(min = 0))]
    pub homing: Option<f64>,
    /// The radius of the explosion where a shot lands, in map units. The explosion hurts everything in that
    /// radius that is not behind cover, and does less damage further out. Default: 0.
    #[schemars(range(min = 0))]
    pub blast: Option<f64>,
    /// The material that shows the weapon in the player's hand, sized as if the screen were 1 m high. The
    /// first frame is drawn at rest, and the other frames play during an attack.
    pub sprite: Option<MaterialName>,
    /// The muzzle flash: a point light that shines briefly with each attack.
    pub light: Option<CarriedLight>,
    /// The sound that plays with each attack.
    #[schemars(extend("format" = "sound"))]
    pub sound: Option<String>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}
