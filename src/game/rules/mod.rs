//! One tick: an input in, a changed state and events out.

mod body;
mod creatures;
mod damage;
mod event;
mod input;
mod items;
mod movers;
mod placing;
mod player;
mod projectiles;
mod random;
mod things;
mod triggers;
mod weapons;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

pub use body::Cylinder;
pub use event::Event;
pub use input::{Input, PlayOptions, Pose};
pub use placing::PlaceError;
use player::Player;
pub use player::{JUMP_METRES, looking};
pub use things::ThingView;

use crate::assets::Sound;
use crate::geometry::Transform;
use crate::level::{
    Activation, IdVec, ItemId, KindId, Level, LevelState, Location, MoverGroupId, MovingPart, SectorId,
    TICKS_PER_SECOND, Thing, ThingId, TriggerId, TriggerSite, WeaponId,
};
use crate::query::{PathTree, Scene, Strip};

const TICK_SECONDS: f64 = 1.0 / TICKS_PER_SECOND as f64;
/// In metres and seconds.
const GRAVITY: f64 = 16.0;
/// After a death or an exit, a key that is still held down must not start the map again.
const RESTART_DELAY_TICKS: u64 = 60;
const STRIDE_METRES: f64 = 1.7;

/// A level in play. A clone goes its own way, so it serves as a saved game.
///
/// ```
/// use sectorcast::{Event, Input, Map, World};
///
/// let mut world = World::new(&Map::from_json(r#"{
///     "player": { "at": [1, 2] },
///     "sectors": [{ "outline": { "rect": [0, 0, 8, 4] } }],
///     "things": [{ "kind": "coin", "at": [3, 2] }]
/// }"#))?;
/// let (saved, mut input) = (world.clone(), Input::default());
/// input.forward = 1.0;
/// while !world.tick(&input).iter().any(|event| matches!(event, Event::Take { .. })) {}
/// assert_eq!([saved.count("coins"), world.count("coins")], [0.0, 1.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct World {
    level: Arc<Level>,
    state: LevelState,
    options: PlayOptions,
    random: random::Random,
    ticks: u64,
    /// The ticks since the map last started.
    age: u64,
    events: Vec<Event>,
    /// How many of them the last tick returned. The rest were caused since, and come with the next.
    reported: usize,
    /// Of this tick; those of the player have no place.
    sounds: Vec<(Sound, Option<Location>)>,
    pub(crate) status: Status,

    player: Player,
    /// The player's eye a tick ago.
    eye_before: Location,
    /// Of the links that the player has gone through since.
    warp: Transform,
    /// `use` is held, and has done its work.
    has_used: bool,
    /// The age at which the last attack is over.
    may_attack: u64,
    items: IdVec<ItemId, f64>,
    /// What the player came into the map with.
    first_items: IdVec<ItemId, f64>,

    happenings: VecDeque<triggers::TriggerEvent>,
    spent: IdVec<TriggerId, bool>,
    secrets: BTreeSet<u32>,
    /// When each switch springs back.
    switches: BTreeMap<TriggerSite, u64>,
    movers: BTreeMap<(MoverGroupId, MovingPart), movers::Mover>,
    /// How far the leaves of each unit have gone.
    travelled: IdVec<MoverGroupId, f64>,
    /// Those whose lights have an effect.
    flickering: BTreeSet<SectorId>,

    creatures: Vec<creatures::Creature>,
    projectiles: Vec<projectiles::Projectile>,
    /// Those that go off in the next tick.
    blasts: Vec<(WeaponId, Location, Option<ThingId>)>,
    /// When each puff and burst is over.
    fading: Vec<(u64, ThingId)>,
    /// How many of the map's own things of each kind are still there.
    left: IdVec<KindId, u32>,

    /// From the player: as sound goes, and as a creature can walk. They are searched again when they are due.
    air: PathTree,
    ground: PathTree,
    routes_due: u64,
    probe: Strip,
}

impl std::fmt::Debug for World {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("World")
            .field("ticks", &self.ticks)
            .field("pose", &self.pose())
            .finish_non_exhaustive()
    }
}

/// What the player is shown. Times are the world's age.
#[derive(Clone, Debug, Default)]
pub struct Status {
    pub message: Option<(String, u64)>,
    pub weapon: Option<WeaponId>,
    pub attacked: Option<u64>,
    pub hurt: Option<u64>,
    /// In strides.
    pub walked: f64,
    pub died: Option<u64>,
    pub exited: Option<u64>,
    /// Counts the movers that have come to rest, so that a plan knows when it is out of date.
    pub movers_stopped: u64,
}

impl World {
    pub(crate) fn start(level: Arc<Level>, options: PlayOptions) -> Self {
        let mut state = level.initial_state.clone();
        let thing = state.add_thing(Thing::new(&level, level.rules.player, level.start, level.start_angle));
        let player = Player::new(&level, thing, level.start, level.start_angle, 0.0);
        let rules = &level.rules;
        let items: IdVec<ItemId, f64> = rules.items.iter().map(|item| item.start).collect();
        let mut world = Self {
            options,
            random: random::Random(options.seed.into()),
            ticks: 0,
            age: 0,
            events: Vec::new(),
            reported: 0,
            sounds: Vec::new(),
            status: Status::default(),
            player,
            eye_before: player.eye(),
            warp: Transform::IDENTITY,
            has_used: false,
            may_attack: 0,
            first_items: items.clone(),
            items,
            happenings: VecDeque::new(),
            spent: rules.triggers.iter().map(|_| false).collect(),
            secrets: BTreeSet::new(),
            switches: BTreeMap::new(),
            movers: BTreeMap::new(),
            travelled: rules.mover_groups.iter().map(|_| 0.0).collect(),
            flickering: state
                .sectors
                .ids()
                .filter(|&sector| state.sectors[sector].light.effect.is_some())
                .collect(),
            creatures: Vec::new(),
            projectiles: Vec::new(),
            blasts: Vec::new(),
            fading: Vec::new(),
            left: level.kinds.iter().map(|_| 0).collect(),
            air: PathTree::default(),
            ground: PathTree::default(),
            routes_due: 0,
            probe: Strip::default(),
            state,
            level,
        };
        world.place_player_thing();
        world.equip_best_weapon();
        world.queue_event(TriggerSite::Map, Activation::Start, thing);
        world.spawn_things();
        world
    }

    /// Runs the world for a sixtieth of a second. The same inputs always give the same states.
    pub fn tick(&mut self, input: &Input) -> &[Event] {
        self.events.drain(..self.reported);
        self.sounds.clear();
        self.ticks += 1;
        if (input.r#use || input.fire)
            && self
                .status
                .died
                .or(self.status.exited)
                .is_some_and(|then| self.age >= then + RESTART_DELAY_TICKS)
        {
            self.restart();
        }
        self.age += 1;
        self.state.seconds = self.age as f64 / f64::from(TICKS_PER_SECOND);
        self.eye_before = self.player.eye();
        self.warp = Transform::IDENTITY;
        if self.status.exited.is_none() {
            self.run_player(input);
            self.run_creatures();
            self.run_projectiles();
            self.fire_triggers();
            self.run_movers();
        }
        self.flickering.iter().for_each(|&sector| {
            self.state.sectors[sector].brightness =
                self.state.sectors[sector].light.brightness_at(self.state.seconds)
        });
        self.reported = self.events.len();
        &self.events
    }

    fn restart(&mut self) {
        let ticks = self.ticks;
        let rests = self.status.movers_stopped + 1;
        let items = std::mem::take(&mut self.first_items);
        *self = Self {
            ticks,
            events: std::mem::take(&mut self.events),
            has_used: true,
            first_items: items.clone(),
            items,
            ..Self::start(self.level.clone(), self.options)
        };
        self.status.movers_stopped = rests;
        self.equip_best_weapon();
        self.events.push(Event::Restart {});
    }

    /// Goes on from a world whose map has ended, with all that the player has but their keys.
    pub(crate) fn continue_from(&mut self, old: &mut World) {
        self.take_items_from(old, false);
        (self.ticks, self.reported, self.has_used, self.first_items) =
            (old.ticks, old.reported, true, self.items.clone());
        self.events = std::mem::take(&mut old.events);
        self.sounds = old.sounds.drain(..).filter(|sound| sound.1.is_none()).collect();
    }

    fn run_player(&mut self, input: &Input) {
        if let Some(pose) = &input.go_to {
            let before = self.player.feet.sector;
            match self.place(pose) {
                Ok(()) if self.player.feet.sector != before => {
                    self.enter(self.player.thing, self.player.feet.sector)
                }
                Ok(()) => {}
                Err(error) => log::warn!("tick {}: {error}", self.ticks),
            }
        }
        let scene = Scene { level: &self.level, state: &self.state };
        let from = self.player.feet;
        if self.status.died.is_some() {
            return self.player.slump(scene, input);
        }
        let journey = self.player.tick(scene, input);
        self.warp = journey.transform;
        self.place_player_thing();
        self.report_movement(self.player.thing, from, &journey);
        self.run_footsteps(from, input.fly);
        self.pick_up();
        self.has_used = input.r#use
            && (self.has_used || self.use_ahead(self.player.thing, self.player.eye(), self.player.angle));
        self.handle_weapon(input);
    }

    /// Footsteps, and what a harmful floor does.
    fn run_footsteps(&mut self, from: Location, is_flying: bool) {
        const TICKS_PER_HURT: u64 = 30;
        let feet = self.player.feet;
        let room = &self.state.sectors[self.player.feet.sector];
        let damage = room.damage * TICKS_PER_HURT as f64 / f64::from(TICKS_PER_SECOND);
        let height =
            feet.z - room.floor.plane.at(feet.at) - room.floor.plane.gradient.norm() * self.level.body.radius;
        if is_flying || height > self.level.tolerance() {
            return;
        }
        let before = self.status.walked;
        self.status.walked +=
            (feet.at - self.warp.point(from.at)).norm() / (STRIDE_METRES * self.level.scale);
        if self.status.walked.floor() > before.floor() {
            self.sounds.push((Sound::Step, None));
        }
        if damage > 0.0 && self.age.is_multiple_of(TICKS_PER_HURT) {
            self.hurt(self.player.thing, damage);
        }
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// How many secrets the player has found, and how many the map has.
    pub fn secrets(&self) -> (usize, usize) {
        (self.secrets.len(), self.level.rules.secrets)
    }

    /// Whether the player has died or taken an exit. A second later, `use` or `fire` starts the map again.
    pub fn has_ended(&self) -> bool {
        self.status.died.or(self.status.exited).is_some()
    }

    fn show_message(&mut self, text: impl Into<String>) {
        self.status.message = Some((text.into(), self.age));
    }

    pub(crate) fn scene(&self) -> Scene<'_> {
        Scene { level: &self.level, state: &self.state }
    }

    pub(crate) fn age(&self) -> u64 {
        self.age
    }

    pub(crate) fn options(&self) -> PlayOptions {
        self.options
    }

    /// Of the last tick.
    pub(crate) fn events(&self) -> &[Event] {
        &self.events
    }

    pub(crate) fn sounds(&self) -> &[(Sound, Option<Location>)] {
        &self.sounds
    }
}
