//! `World`, which holds all the data of a level that is being played.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use super::drawn_state::StateWithView;
use super::state::{GameState, Status, Totals};
use super::{Event, Events, PlayOptions, ThingHandle};
use crate::assets::Sound;
use crate::level::{Level, LevelState, Location, Scene, SectorId, ThingId, TriggerId};
use crate::query::{NoiseFlood, RayPath, SightSearch};

/// A level in play. A clone is fully independent of the original, so it can serve as a saved game.
///
/// ```
/// use sectorcast::{Event, Input, Map, World};
///
/// let mut world = World::new(&Map::from_json(r#"{
///     "player": { "at": [1, 2] },
///     "sectors": [{ "outline": { "rect": [0, 0, 8, 4] } }],
///     "things": [{ "kind": "coin", "at": [3, 2] }]
/// }"#))?;
/// let saved = world.clone();
/// let mut input = Input::default();
/// input.forward = 1.0;
/// while !world.tick(&input).iter().any(|event| matches!(event, Event::Take { .. })) {}
/// assert_eq!([saved.count("coins"), world.count("coins")], [0.0, 1.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct World {
    pub(super) level: Arc<Level>,
    /// The changing parts of the level, which the renderers also read. This and `game` are serialisable, and together
    /// they decide everything that happens next.
    pub(super) state: StateWithView,
    /// The state of the game rules: the player, their inventory, triggers, movers and creatures.
    pub(super) game: GameState,
    pub(super) output: TickOutput,
    pub(super) cache: Cache,
}

/// A sound with the place that it comes from. The player's own sounds have no place.
pub type PlacedSound = (Sound, Option<Location>);

/// What ticks report.
#[derive(Clone, Default)]
pub struct TickOutput {
    /// The events and the sounds that the end of the next tick reports. A program can cause some between ticks.
    pub events: Vec<Event>,
    pub sounds: Vec<PlacedSound>,
    /// Those that the latest tick reported.
    pub reported_events: Arc<Vec<Event>>,
    pub reported_sounds: Vec<PlacedSound>,
    /// The last few triggers that have fired in any tick, each with the time, for the overlay.
    pub history: VecDeque<(TriggerId, u64)>,
}

/// Data that only saves time, and can be rebuilt from the state at any moment.
#[derive(Clone)]
pub struct Cache {
    /// The sectors whose lights may have an effect such as flickering, and so need updating in every tick.
    pub animated_lights: BTreeSet<SectorId>,
    /// The reusable buffer for the path of a shot, a line of sight or another ray that the game rules cast.
    pub ray: RayPath,
    /// The reusable buffers of the search for what is around a point.
    pub nearby: SightSearch,
    pub noise: NoiseFlood,
    /// The sectors that may be conveyors, and the reusable list of the things on them.
    pub conveyors: BTreeSet<SectorId>,
    pub riders: Vec<ThingId>,
}

impl Cache {
    pub fn new(state: &LevelState) -> Self {
        let animated_lights =
            state.sectors.ids().filter(|&sector| state.sectors[sector].light.effect.is_some());
        Self {
            animated_lights: animated_lights.collect(),
            ray: RayPath::default(),
            nearby: SightSearch::default(),
            noise: NoiseFlood::default(),
            conveyors: state.sectors.ids().filter(|&sector| state.sectors[sector].motion.is_some()).collect(),
            riders: Vec::new(),
        }
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("World")
            .field("ticks", &self.game.ticks)
            .field("pose", &self.pose())
            .finish_non_exhaustive()
    }
}

impl World {
    /// Returns the number of ticks that have run.
    pub fn ticks(&self) -> u64 {
        self.game.ticks
    }

    /// Returns the number of secrets that the player has found, and the number that the map has.
    pub fn secrets(&self) -> (usize, usize) {
        (self.game.triggers.secrets_found.len(), self.level.rules.secrets)
    }

    /// Returns whether the player has died or taken an exit. From a second later, `use` or `fire` restarts the map.
    pub fn has_ended(&self) -> bool {
        self.game.status.died.or(self.game.status.exited).is_some()
    }

    /// Returns the totals of this map and all those before it.
    pub(crate) fn totals(&self) -> Totals {
        let sum = |a: [u32; 2], b: [u32; 2]| [a[0].saturating_add(b[0]), a[1].saturating_add(b[1])];
        let (found, total) = self.secrets();
        let Totals { secrets, kills } = self.game.earlier;
        Totals {
            secrets: sum(secrets, [found as u32, total as u32]),
            kills: sum(kills, self.game.status.kills),
        }
    }

    /// Replaces the message on the screen. Messages of the same moment are shown together, one under the other.
    pub(super) fn show_message(&mut self, text: impl Into<String>) {
        const MAX_JOINED_BYTES: usize = 2000;
        let text = text.into();
        match &mut self.game.status.message {
            Some((shown, time)) if *time >= self.game.age && shown.len() < MAX_JOINED_BYTES => {
                if !shown.ends_with(&text) {
                    *shown = format!("{shown}\n{text}");
                }
            }
            message => *message = Some((text, self.game.age)),
        }
    }

    /// Makes sure that no thing which is spawned from now on gets a handle that another world has given out.
    pub(crate) fn avoid_handles_of(&mut self, other: &Self) {
        self.state.last_serial = self.state.last_serial.max(other.state.last_serial);
    }

    pub(super) fn handle_of(&self, slot: ThingId) -> ThingHandle {
        ThingHandle { epoch: self.game.epoch, serial: self.state.things[slot].serial, slot }
    }

    pub(crate) fn scene(&self) -> Scene<'_> {
        Scene { level: &self.level, state: &self.state }
    }

    /// Returns the scene for the renderers, in which deep water and the like are at the heights where they are drawn.
    pub(crate) fn drawn_scene(&self) -> Scene<'_> {
        Scene { level: &self.level, state: self.state.drawn(&self.level, self.game.player.eye()) }
    }

    pub(crate) fn status(&self) -> &Status {
        &self.game.status
    }

    /// Returns the number of ticks since the map last started.
    pub(crate) fn age(&self) -> u64 {
        self.game.age
    }

    pub(crate) fn options(&self) -> PlayOptions {
        self.game.options
    }

    /// Turns on [`PlayOptions::shear`] in a world that has already been started.
    #[cfg(feature = "app")]
    pub(crate) fn use_shear(&mut self) {
        self.game.options.shear = true;
    }

    /// Returns the events of the latest tick. The list is shared and not copied, and the world can be changed while it
    /// is read:
    ///
    /// ```
    /// use sectorcast::{Event, Input, World};
    /// # let map = sectorcast::Map::from_json(r#"{ "sectors": [{ "outline": { "rect": [0, 0, 8, 6] } }] }"#);
    /// # let mut world = World::new(&map)?;
    ///
    /// world.tick(&Input::default());
    /// for event in &world.events() {
    ///     if let Event::Take { .. } = event {
    ///         world.give("health", 1.0);
    ///     }
    /// }
    /// # Ok::<(), sectorcast::Error>(())
    /// ```
    pub fn events(&self) -> Events {
        Events(self.output.reported_events.clone())
    }

    /// Returns the sounds of the latest tick.
    pub(crate) fn latest_sounds(&self) -> &[PlacedSound] {
        &self.output.reported_sounds
    }

    pub(crate) fn music(&self) -> Option<Sound> {
        let presentation = &self.level.presentation;
        self.game.status.music.as_ref().map_or(presentation.music.clone(), |name| presentation.sound(name))
    }

    /// Returns a number that changes whenever a map starts, starts again or is reloaded.
    #[cfg(feature = "app")]
    pub(crate) fn epoch(&self) -> u32 {
        self.game.epoch
    }

    /// Yields the last few triggers that have fired, from the latest backwards, each with the ticks since then.
    #[cfg(feature = "cli")]
    pub(crate) fn recent_triggers(&self) -> impl Iterator<Item = (TriggerId, u64)> {
        self.output.history.iter().map(|&(trigger, time)| (trigger, self.game.age.saturating_sub(time)))
    }
}
