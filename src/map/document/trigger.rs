//! Triggers: the events that fire them, and the actions that they run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::presentation::SoundName;
use super::{Flag, Id, Items, Light, MaterialName, Move, Notes, Place, Several, Thing, Values};

/// A trigger written in place, or the name of a trigger in "triggers".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Hook {
    /// The name of a trigger in "triggers". All the objects that name a trigger share it, so with "once" it
    /// fires only once among them all.
    Name(#[schemars(extend("format" = "trigger"))] String),
    /// A trigger that belongs to this object alone.
    Keys(Box<Trigger>),
}

/// An event to wait for, and the actions to run when it happens. A trigger may have any number of actions.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Trigger {
    /// The event that fires the trigger. Default: "use" on a wall or panel, "enter" on a sector or slab, and "gone"
    /// on a thing.
    pub on: Option<On>,
    /// Who can fire the trigger. Default: "player".
    pub by: Option<By>,
    /// If true, the trigger fires only once. Default: false.
    pub once: Option<bool>,
    /// For a "cross" trigger: if true, it fires only on leaving the sector whose wall it is on, or on
    /// crossing a panel from its left side (looking from "from" to "to"). Default: false.
    pub one_way: Option<bool>,
    /// The item that the player needs in order to fire the trigger. Given a list, any one of the items is
    /// enough.
    pub key: Option<Several<String>>,
    /// If true, the player needs every item in "key". Default: false.
    pub all_keys: Option<bool>,
    /// For a "gone" trigger in "triggers": fires the trigger when the last thing of this kind has been killed
    /// or picked up.
    #[schemars(extend("format" = "kind"))]
    pub kind: Option<String>,
    /// For a trigger in "triggers": fires it each time that this condition becomes true, and at the start if it is
    /// true then.
    pub when: Option<Several<String>>,
    /// The trigger acts only if this condition holds: "NAME", "not NAME", or a comparison such as "levers >= 3". The
    /// name is a variable or an item. In a list, all must hold. The JSON key is `if`.
    #[serde(rename = "if")]
    pub condition: Option<Several<String>>,
    /// What happens instead if the condition of "if" does not hold. The JSON key is `else`.
    #[serde(rename = "else")]
    pub otherwise: Option<Hook>,
    /// The seconds from firing to acting. Default: 0.
    #[schemars(range(min = 0))]
    pub after: Option<f64>,
    /// What the HUD says while the player can use this trigger. Default: "Open", "Talk" or "Use".
    pub hint: Option<String>,
    /// The doors, lifts or push walls to start, by id or group name.
    pub open: Option<Several<Id>>,
    /// The doors, lifts or push walls to send back, by id or group name.
    pub close: Option<Several<Id>>,
    /// The sectors, doors, lifts or push walls to halt where they are, by id or group name.
    pub stop: Option<Several<Id>>,
    /// Moves floors or ceilings to new heights. The JSON key is `move`.
    #[serde(rename = "move")]
    pub moves: Option<Several<Move>>,
    /// Changes the light, materials or damage of sectors.
    pub change: Option<Several<Change>>,
    /// Teleports the player or creature that fired the trigger.
    pub teleport: Option<Teleport>,
    /// The items to give the player, as a count for each item name. A negative count takes items away.
    pub give: Option<Items>,
    /// New values for variables.
    pub set: Option<Values>,
    /// Amounts to add to variables, which may be negative.
    pub add: Option<Values>,
    /// Things to add to the map, each written like an entry of "things".
    pub spawn: Option<Several<Thing>>,
    /// A message to show to the player for a few seconds.
    pub message: Option<String>,
    /// Pages of text. The game waits while the player reads them.
    pub say: Option<Several<String>>,
    /// The name that is shown above the pages of "say".
    pub speaker: Option<String>,
    /// The answers that the last page of "say" offers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 9))]
    pub choices: Vec<Choice>,
    /// The sound to play: a built-in name, or the path of a WAV, OGG or FLAC file.
    #[schemars(extend("format" = "sound"))]
    pub sound: Option<String>,
    /// The sound to loop as music from now on, false for silence, or true for the map's own music.
    #[schemars(with = "Option<Flag<SoundName>>")]
    pub music: Option<Flag<String>>,
    /// The names of other triggers in "triggers" to fire.
    #[schemars(with = "Option<Several<TriggerName>>")]
    pub fire: Option<Several<String>>,
    /// Ends the map. Write true, which in a game leads to its next level, or the name of the next map: a file relative to this map's folder, or a
    /// level of the same WAD.
    #[schemars(with = "Option<Flag<MapName>>")]
    pub exit: Option<Flag<String>>,
    /// Beside "exit": the keys that the player takes along, although this map's locks name them.
    pub keep: Option<Several<String>>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// An answer in a dialogue. Its other keys are those of the trigger that it fires. It is offered only while its "if"
/// holds and its "once" is not used up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Choice {
    /// The words of the answer.
    pub text: String,
    /// What happens when the player chooses it.
    #[serde(flatten)]
    pub trigger: Trigger,
}

/// The name of a trigger in "triggers".
#[derive(JsonSchema)]
#[schemars(inline, extend("format" = "trigger"))]
struct TriggerName(#[expect(dead_code, reason = "the type only marks the string in the schema")] String);

/// The name of the next map.
#[derive(JsonSchema)]
#[schemars(inline, extend("format" = "map"))]
struct MapName(#[expect(dead_code, reason = "the type only marks the string in the schema")] String);

/// The event that fires a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum On {
    /// The wall, panel or thing, or any side of the sector, is used.
    Use,
    /// Someone passes through the wall or panel.
    Cross,
    /// Someone enters the sector.
    Enter,
    /// A weapon hits the wall, panel or thing, or any side of the sector.
    Shoot,
    /// The thing is picked up or killed.
    Gone,
    /// The map starts.
    Start,
}

/// Who can fire a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum By {
    /// Only the player can fire the trigger.
    Player,
    /// Only creatures can fire the trigger.
    Creatures,
    /// Both the player and creatures can fire the trigger.
    Anyone,
}

/// A trigger action that changes the light, materials or damage of sectors. Whatever the action leaves out
/// stays as it is.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Change {
    /// The sectors to change, by id or group name. For "walls", the target may also be a panel's id, and for
    /// "light" it may be a point light's id.
    pub target: Several<Id>,
    /// The sectors' new light. For a point light, the brightness is a fraction of its "strength", so 0 switches it
    /// off and 1 on, and the keys that are left out stay as they are.
    pub light: Option<Light>,
    /// The new material of the sectors' floors.
    pub floor: Option<MaterialName>,
    /// The new material of the sectors' ceilings.
    pub ceiling: Option<MaterialName>,
    /// The new material of the sectors' walls, or of the panel.
    pub walls: Option<MaterialName>,
    /// The new damage of the sectors' floors, in health per second.
    #[schemars(range(min = 0))]
    pub damage: Option<f64>,
    /// The new "conveyor" of the sectors. [0, 0] stops it.
    pub conveyor: Option<[f64; 2]>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// The destination of a teleport.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Teleport {
    /// The x and y of the destination, with an optional z that selects the storey. Default: an open place in
    /// "sector".
    pub at: Option<Place>,
    /// The id of the sector to arrive in. Default: the sector at the z of "at", or else the lowest.
    pub sector: Option<Id>,
    /// The direction to face on arrival, in degrees counter-clockwise from east. Default: unchanged.
    pub angle: Option<f64>,
    /// Instead of "angle": the degrees by which the body is turned counter-clockwise. Default: 0.
    pub turn: Option<f64>,
    /// A point at the teleport's entrance. The body arrives as far from "at" as it was from this point, turned by
    /// "turn". Default: it arrives exactly at "at".
    pub from: Option<[f64; 2]>,
    /// If true, the teleport makes no sound, and the body keeps its height above the floor and its speed. Default: false.
    pub silent: Option<bool>,
    /// If true, an arriving player kills whatever is in the way, instead of arriving beside it. Default: false.
    pub kills: Option<bool>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}
