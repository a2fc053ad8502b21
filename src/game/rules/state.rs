//! The serialisable state of the game rules. Every time in this file is in ticks since the map last started.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};
use serde_with::{As, Same, Seq};

use super::PlayOptions;
use super::player::Player;
use super::random::Random;
use crate::geometry::{Point, Transform, unbounded};
use crate::level::{
    Activation, Dialogue, Exit, IdVec, ItemId, KindId, Location, Move, MoverGroupId, MovingPart, ThingId,
    TriggerId, TriggerSite, VariableId, WeaponId,
};
use crate::query::{PathTree, SightSearch};

/// All the state of a game that is not in `LevelState`. Its ids refer to the level, which gives each name the same id
/// whatever items the player has brought from earlier maps.
#[derive(Clone, Serialize, Deserialize)]
pub struct GameState {
    #[serde(with = "PlayOptionsFields")]
    pub options: PlayOptions,
    pub random: Random,
    /// The number of ticks in the whole game, across restarts and maps.
    pub ticks: u64,
    /// The number of ticks since the map last started.
    pub age: u64,
    /// The number of times that a map has started or been reloaded in this game, before the present one.
    pub epoch: u32,
    pub status: Status,
    pub player: Player,
    pub last_move: LastMove,
    pub inventory: Inventory,
    pub triggers: TriggerState,
    pub logic: LogicState,
    pub dialogue: DialogueState,
    /// The totals of the maps before this one.
    pub earlier: Totals,
    pub movers: MoverState,
    pub actors: Actors,
    pub paths: PathsFromPlayer,
}

/// Serialises `PlayOptions` without making serde's traits part of that public type.
#[derive(Serialize, Deserialize)]
#[serde(remote = "PlayOptions")]
struct PlayOptionsFields {
    peaceful: bool,
    seed: u32,
    shear: bool,
}

/// Serialises a map as a list of pairs, because the keys of a JSON object can only be strings.
type AsPairs = As<Seq<(Same, Same)>>;

/// The player's held weapon, the latest message, and the times of recent events. The HUD shows most of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Status {
    /// The latest message, and when it appeared.
    pub message: Option<(String, u64)>,
    /// The weapon in the player's hand.
    pub weapon: Option<WeaponId>,
    /// When the player last attacked.
    pub attacked: Option<u64>,
    /// When the player may attack again.
    pub next_attack: u64,
    /// Whether the current press of the `use` button has activated something. The button then does
    /// nothing until it is released.
    pub has_used: bool,
    /// When the player was last hurt.
    pub hurt: Option<u64>,
    /// The distance that the player has walked, in strides.
    pub walked: f64,
    /// When the player died.
    pub died: Option<u64>,
    /// When the player took an exit.
    pub exited: Option<u64>,
    /// That exit, and the number of ticks that the whole game had run by then.
    pub exit: Option<(Exit, u64)>,
    /// The number of creatures that have died, and that there have been.
    pub kills: [u32; 2],
    /// Whether a power kept the sectors bright in the latest tick.
    pub is_brightened: bool,
    /// The name of the music, once a trigger has changed it. An empty name means silence.
    pub music: Option<String>,
    /// A counter that grows whenever a door, a lift or another mover stops, or the map restarts. The debug overlay
    /// redraws its top-down map when this changes.
    pub movers_stopped: u64,
}

/// The player's movement in the latest tick, which the camera is interpolated along.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct LastMove {
    pub previous_eye: Location,
    /// The combined coordinate transform of the links (portals to distant walls) that the player went through.
    pub transform: Transform,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Inventory {
    pub counts: IdVec<ItemId, f64>,
    /// The item counts with which the player entered the map, which a restart restores.
    pub counts_at_start: IdVec<ItemId, f64>,
    /// The items that this level has no id for, which come from earlier maps or from a program.
    pub foreign_items: Vec<(String, f64)>,
    pub foreign_items_at_start: Vec<(String, f64)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TriggerState {
    /// The events whose triggers have not been fired yet.
    pub queue: VecDeque<TriggerEvent>,
    /// For each trigger, whether it is a `once` trigger that has already fired.
    pub spent: IdVec<TriggerId, bool>,
    pub secrets_found: BTreeSet<u32>,
    /// When each pressed switch springs back.
    #[serde(with = "AsPairs")]
    pub pressed_switches: BTreeMap<TriggerSite, u64>,
    /// For each kind of thing, how many of those that the map placed or spawned have not been picked up or killed yet.
    pub things_left: IdVec<KindId, u32>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LogicState {
    pub variables: IdVec<VariableId, f64>,
    /// The values with which the player entered the map, which a restart restores.
    pub variables_at_start: IdVec<VariableId, f64>,
    /// The variables that only a program knows, now and on entering the map. They last from map to map.
    #[serde(with = "AsPairs")]
    pub own_variables: BTreeMap<String, f64>,
    #[serde(with = "AsPairs")]
    pub own_variables_at_start: BTreeMap<String, f64>,
    /// The triggers whose `when` held when it was last tested.
    pub holding: BTreeSet<TriggerId>,
    /// The triggers that `fire`, `else` and `when` have set going, and that fire later in the same tick.
    pub chain: VecDeque<Firing>,
    /// The triggers that have fired and wait to act, each with the time when it does, from the soonest to the latest.
    pub timers: VecDeque<(u64, Firing)>,
    /// The number of things that `spawn` has added and that are not gone yet.
    pub spawned_count: u32,
    /// Whether a loop of triggers has been cut short. Only the first is reported.
    pub has_cut_loop: bool,
}

/// A trigger, who set it going, and why.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Firing {
    pub trigger: TriggerId,
    pub by: ThingId,
    pub cause: Cause,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct DialogueState {
    /// The dialogues that are to be shown. The first is on the screen.
    pub queue: VecDeque<Dialogue>,
    pub page: u32,
    /// The position of the marked answer among those that are offered.
    pub choice: u32,
    /// Whether a button that turns the page was down in the previous tick, and which way the player was walking.
    pub was_pressed: bool,
    pub direction: i8,
    /// The degrees that the player has looked up since the mark last moved.
    pub pitch: f64,
    /// The exit that is taken once the last page has been read.
    pub exit: Option<Exit>,
}

/// What the ending sums up. Each pair has the number that the player got, and the number that there were.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Totals {
    pub secrets: [u32; 2],
    pub kills: [u32; 2],
}

/// Something that the player or a creature did to a part of the level that has triggers, such as entering a sector.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TriggerEvent {
    pub site: TriggerSite,
    pub activation: Activation,
    pub by: ThingId,
    pub cause: Cause,
}

/// Why an event happened, where that limits what its triggers may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    Play,
    /// An arrival by teleport never fires another teleport, because two that lead to each other would loop for ever.
    /// The same goes for a delayed trigger whose creature is gone, which must not teleport the player instead.
    TeleportArrival,
    /// Removing the creatures for a peaceful game never ends the map, because the player has not seen it yet.
    PeacefulStart,
}

/// What set a trigger going, which decides what it does to a mover that is busy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The player's use key, which also closes a door that stands open.
    Use,
    /// Any other event. It can happen again, so it leaves a busy mover alone.
    Event,
    /// A `when`, a delay, an answer or another trigger. That cannot be tried again, so it redirects a busy mover.
    Logic,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct MoverState {
    #[serde(with = "AsPairs")]
    pub active: BTreeMap<(MoverGroupId, MovingPart), Mover>,
    /// How far the panels of each mover group, such as a sliding door, have moved from their closed position.
    pub panel_distances: IdVec<MoverGroupId, f64>,
}

/// A floor, a ceiling or a set of panels that is moving, or waiting to move back.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Mover {
    pub plan: Move,
    /// The position that the mover travels to, and the one that it returns to.
    #[serde(with = "unbounded")]
    pub to: f64,
    #[serde(with = "unbounded")]
    pub back: f64,
    pub is_returning: bool,
    /// While the mover waits at one end, this is when it leaves for the other.
    pub rests_until: Option<u64>,
    /// Whether a body blocked the mover in the previous tick.
    pub is_held: bool,
}

/// The creatures, projectiles, explosions and expiring things, which act without any input from the player.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Actors {
    pub creatures: Vec<Creature>,
    pub projectiles: Vec<Projectile>,
    /// The queued explosions. Each has a weapon, a centre, and a thing to spare because it was hit directly.
    pub blasts: Vec<(WeaponId, Location, Option<ThingId>)>,
    /// The things that are playing their last animation, each with the moment when it is removed.
    pub despawns: Vec<(u64, ThingId)>,
    /// The scenery that is falling, each piece with its speed.
    pub falling: Vec<(ThingId, f64)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Creature {
    pub thing: ThingId,
    pub sees_player: bool,
    /// The weapon of an attack that has begun, but has not struck yet.
    pub weapon: Option<WeaponId>,
    /// When the creature may attack again.
    pub may_attack: u64,
    /// The creature's downward speed in map units per second.
    pub falling: f64,
    pub detour: Option<Detour>,
    /// The side on which the creature keeps a wall that it follows: 1 for its right, and -1 for its left.
    pub wall_side: f64,
}

/// The state of a blocked creature that is following a wall. It does so until it is nearer to its goal than it was when
/// it met the wall.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Detour {
    pub distance: f64,
    /// The tick at which the creature gives up, and tries following the wall in the other direction.
    pub until: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Projectile {
    pub thing: ThingId,
    pub attacker: ThingId,
    pub weapon: WeaponId,
    pub homing: Option<Homing>,
    /// The projectile's climb in degrees above the horizon. Its horizontal direction is stored in `Thing::angle`.
    pub pitch: f64,
    /// The distance and the number of bounces that the projectile has left.
    pub range: f64,
    pub bounces: u32,
    /// When the projectile expires, if it is still flying.
    pub ends: u64,
}

/// The thing that a homing projectile steers towards, and the way by which the projectile sees it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Homing {
    pub target: ThingId,
    /// The transform from the target's coordinates to the projectile's, through any links between the two.
    pub transform: Transform,
    /// Where the target was in the previous tick.
    pub last_position: Point,
}

/// The ways to the player, which all creatures share. They are searched only twice a second, so they
/// describe a recent moment that cannot be recomputed. That makes them state, and not a cache.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PathsFromPlayer {
    /// The sectors from which the player may be in sight.
    pub sight: SightSearch,
    /// The paths that sound can take.
    pub air: PathTree,
    /// The paths that a creature can walk.
    pub ground: PathTree,
    pub next_search: u64,
}
