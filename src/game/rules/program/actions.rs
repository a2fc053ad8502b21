//! Lets a program fire the map's triggers, and run actions of its own.

use std::fmt::Display;

use crate::game::media::Sound;
use crate::game::rules::state::{Cause, Firing, Origin};
use crate::game::rules::triggers::Refusal;
use crate::game::rules::{Error, World};
use crate::level::{Action, Spawn};
use crate::map::compile::running::{closing_actions, find_trigger, mover_actions, read_actions};
use crate::map::compile::teleport_style;
use crate::map::document::{self, Place, Several};
use crate::map::placements;

/// # Actions
///
/// Whatever these cause is reported with the events of the next tick.
impl World {
    /// Runs the actions of a trigger, which is written as in a map: as text, as a `serde_json::json!` value or as a
    /// [`document::Trigger`]. They are `open`, `close`, `stop`, `move`, `change`, `teleport`, `give`, `set`, `add`, `spawn`, `message`,
    /// `say`, `sound`, `music`, `fire` and `exit`.
    ///
    /// Any sector can be a target, and any item or variable can be named. After an error, nothing has changed.
    ///
    /// ```
    /// use sectorcast::{Error, World};
    /// # let map = sectorcast::Map::from_json(r#"{ "sectors": [{ "id": "hall", "outline": { "rect": [0, 0, 8, 6] } }] }"#);
    /// # let mut world = World::new(&map)?;
    ///
    /// world.apply(r#"{ "change": { "target": "hall", "floor": "lava", "damage": 5 }, "message": "Run!" }"#)?;
    /// world.apply(r#"{ "move": { "target": "hall", "ceiling": 2, "speed": 0.1 }, "give": { "gems": 3 } }"#)?;
    /// world.apply(r#"{ "say": "Well?", "choices": [{ "text": "Yes" }, { "text": "No" }] }"#)?; // See `Event::Choose`.
    /// assert!(matches!(world.apply(r#"{ "move": { "target": "hall", "ceiling": 4 } }"#), Err(Error::Busy)));
    /// assert!(matches!(world.apply(r#"{ "stop": "hal" }"#), Err(Error::UnknownName(_))));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn apply(&mut self, actions: impl Display) -> Result<(), Error> {
        let written = read_actions(&actions.to_string()).map_err(Error::of)?;
        let moves = mover_actions(&self.level, &written).map_err(Error::of)?;
        let teleport = written.teleport.as_ref().map(|teleport| self.plan_teleport(teleport)).transpose()?;
        let spawns = self.plan_spawns(Several::of(&written.spawn))?;
        let closing = closing_actions(&self.level, &written).map_err(Error::of)?;

        let player = self.game.player.thing;
        for action in &moves {
            if let Action::Move(group, _) | Action::Change(group, _) = *action {
                self.note_changed(group);
            }
        }
        let last_move = moves.iter().rposition(|action| matches!(action, Action::Move(..)));
        let (moves, changes) = moves.split_at(last_move.map_or(0, |last| last + 1));
        if !self.run_actions(moves, player, Cause::Play, Origin::Event) && self.is_any_busy(moves) {
            return Err(Error::Busy);
        }
        self.run_actions(changes, player, Cause::Play, Origin::Event);
        self.run_actions(teleport.as_slice(), player, Cause::Play, Origin::Event);
        for (item, count) in written.give.iter().flatten() {
            self.set_count(item, self.count(item) + count);
        }
        for (name, &value) in written.set.iter().flatten() {
            self.set_variable(name, value);
        }
        for (name, amount) in written.add.iter().flatten() {
            self.set_variable(name, self.variable(name) + amount);
        }
        for spawn in spawns {
            self.spawn_for_program(spawn);
        }
        self.run_actions(&closing, player, Cause::Play, Origin::Event);
        Ok(())
    }

    /// Fires a trigger from the map's `triggers`, as the player would. The error says why it did not fire.
    pub fn fire(&mut self, name: &str) -> Result<(), Error> {
        let trigger = find_trigger(&self.level, name).map_err(Error::of)?;
        let firing = Firing { trigger, by: self.game.player.thing, cause: Cause::Play };
        self.fire_trigger(firing, Origin::Event).map_err(|refusal| {
            let reason = match refusal {
                Refusal::Busy => return Error::Busy,
                Refusal::Spent => "its \"once\" is used up",
                Refusal::ConditionFails => "its \"if\" does not hold",
                Refusal::Locked => "the player lacks its key",
                Refusal::NoEffect => "none of its actions had anything to do",
            };
            Error::Refused(format!("{name:?} did not fire, because {reason}"))
        })
    }

    /// Works like [`fire`](Self::fire), but returns only whether the trigger fired.
    pub fn set_off(&mut self, name: &str) -> bool {
        self.fire(name).is_ok()
    }

    /// Plays a sound at the player's own ears.
    pub fn play(&mut self, sound: &Sound) {
        self.output.sounds.push((sound.0.clone(), None));
    }

    /// Plays a sound at `[x, y]` or `[x, y, z]`, from where it is heard through the portals.
    pub fn play_at(&mut self, sound: &Sound, at: impl Into<Place>) -> Result<(), Error> {
        let source = self.locate(at.into(), None)?;
        self.output.sounds.push((sound.0.clone(), Some(source)));
        Ok(())
    }

    fn plan_teleport(&self, written: &document::Teleport) -> Result<Action, Error> {
        let sector = written.sector.as_ref().map(|id| self.find_sector(&id.0)).transpose()?;
        let to = match (written.at, sector) {
            (Some(at), _) => Some(self.locate(at, sector)?),
            (None, sector) => sector.and_then(|sector| self.level.standing_location(&self.state, sector)),
        };
        let to = to.ok_or_else(|| {
            Error::Invalid("this teleport leads nowhere; give it \"at\" or \"sector\"".into())
        })?;
        Ok(Action::Teleport(to, teleport_style(written, &Default::default())))
    }

    fn plan_spawns(&self, things: &[document::Thing]) -> Result<Vec<Spawn>, Error> {
        let mut spawns = Vec::new();
        for thing in things {
            let sector = thing.sector.as_ref().map(|id| self.find_sector(&id.0)).transpose()?;
            for placement in placements(thing.repeat.as_deref()) {
                let [x, y] = placement.apply(thing.at.plan()).into();
                let at = thing
                    .at
                    .z()
                    .map_or(Place::Plan([x, y]), |z| Place::Space([x, y, z + placement.z_offset]));
                let spawn =
                    self.plan_spawn(&thing.kind, at, sector, placement.angle(thing.angle.unwrap_or(0.0)))?;
                spawns.push(Spawn { is_deaf: thing.ambush == Some(true), ..spawn });
            }
        }
        Ok(spawns)
    }
}
