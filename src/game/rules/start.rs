//! Starting a world: from a map, again after a death, or after the previous map's exit.

use std::sync::Arc;

use super::drawn_state::StateWithView;
use super::player::Player;
use super::random::Random;
use super::state::{GameState, Inventory, LastMove, LogicState, MoverState, TriggerState};
use super::world::{Cache, TickOutput};
use super::{Event, PlayOptions, World};
use crate::geometry::Transform;
use crate::level::{Activation, IdVec, Level, Thing, TriggerSite};
use crate::map::{BrokenMap, Map};

impl World {
    /// Starts a map, with the player at its starting point.
    pub fn new(map: &Map) -> Result<Self, BrokenMap> {
        Self::with_options(map, &PlayOptions::default())
    }

    /// Starts a map with options, for example without its creatures or with another random seed.
    pub fn with_options(map: &Map, options: &PlayOptions) -> Result<Self, BrokenMap> {
        Ok(Self::start(map.playable_level()?, *options))
    }

    pub(crate) fn start(level: Arc<Level>, options: PlayOptions) -> Self {
        let rules = &level.rules;
        let mut state = level.initial_state.clone();
        let player_thing =
            state.add_thing(Thing::new(&level.kinds, rules.player, level.start, level.start_angle));
        let player = Player::new(&level, player_thing, level.start, level.start_angle, 0.0);
        let counts: IdVec<_, f64> = rules.items.iter().map(|item| item.start).collect();
        let variables: IdVec<_, f64> = rules.variables.iter().map(|variable| variable.start).collect();
        let game = GameState {
            options,
            random: Random(options.seed.into()),
            ticks: 0,
            epoch: 0,
            age: 0,
            status: Default::default(),
            player,
            last_move: LastMove { previous_eye: player.eye(), transform: Transform::IDENTITY },
            inventory: Inventory {
                counts_at_start: counts.clone(),
                counts,
                foreign_items: Vec::new(),
                foreign_items_at_start: Vec::new(),
            },
            triggers: TriggerState {
                queue: Default::default(),
                spent: rules.triggers.iter().map(|_| false).collect(),
                secrets_found: Default::default(),
                pressed_switches: Default::default(),
                things_left: level.kinds.iter().map(|_| 0).collect(),
            },
            logic: LogicState { variables_at_start: variables.clone(), variables, ..LogicState::default() },
            dialogue: Default::default(),
            earlier: Default::default(),
            movers: MoverState {
                active: Default::default(),
                panel_distances: rules.map_groups().iter().map(|_| 0.0).collect(),
            },
            actors: Default::default(),
            paths: Default::default(),
        };
        let mut world = Self {
            level,
            cache: Cache::new(&state),
            state: StateWithView::new(state),
            game,
            output: TickOutput::default(),
        };
        world.place_player_thing();
        world.equip_best_weapon();
        world.queue_event(TriggerSite::Map, Activation::Start, player_thing);
        world.spawn_things();
        world.free_player(world.level.body.height);
        world
    }

    /// Starts the map again, with the items and the variables that the player first entered it with.
    pub(super) fn restart(&mut self) {
        let old = std::mem::replace(self, Self::start(self.level.clone(), self.game.options));
        self.game.ticks = old.game.ticks;
        self.game.epoch = old.game.epoch.wrapping_add(1);
        self.game.inventory = old.game.inventory;
        self.game.inventory.foreign_items = self.game.inventory.foreign_items_at_start.clone();
        self.start_own_variables(old.game.logic.own_variables_at_start);
        self.game.inventory.counts = self.game.inventory.counts_at_start.clone();
        self.game.logic.variables = old.game.logic.variables_at_start.clone();
        self.game.logic.variables_at_start = old.game.logic.variables_at_start;
        self.game.earlier = old.game.earlier;
        // Mark the use key as handled, so that the press which restarted the map does not also open a
        // door or press a switch.
        self.game.status.has_used = true;
        self.game.status.movers_stopped = old.game.status.movers_stopped + 1;
        self.equip_best_weapon();
        self.output.events = old.output.events;
        self.output.events.push(Event::Restart {});
    }

    /// Carries the player's items, the game's variables, the totals, and the latest message and events over from the
    /// previous map's world.
    pub(crate) fn continue_from(&mut self, old: &mut World) {
        self.take_items_from(old, false);
        self.game.inventory.counts_at_start = self.game.inventory.counts.clone();
        self.game.inventory.foreign_items_at_start = self.game.inventory.foreign_items.clone();
        self.start_own_variables(old.game.logic.own_variables.clone());
        self.game.epoch = old.game.epoch.wrapping_add(1);
        self.set_lasting_variables(old.lasting_variables(&old.game.logic.variables));
        self.game.ticks = old.game.ticks;
        self.game.earlier = old.totals();
        self.game.status.has_used = true;
        // The exit's own message is shown along with any that the first tick has.
        let message = old.game.status.message.take().filter(|(_, time)| *time == old.game.age);
        self.game.status.message = message.map(|(text, _)| (text, 1));
        self.output = TickOutput { history: Default::default(), ..std::mem::take(&mut old.output) };
        // A sound with a location comes from somewhere in the previous map, so only the player's own sounds are kept.
        self.output.sounds.retain(|(_, place)| place.is_none());
        self.output.reported_sounds.retain(|(_, place)| place.is_none());
    }
}
