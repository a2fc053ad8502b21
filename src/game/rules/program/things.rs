//! Lets a program list, spawn, move, hurt and remove things.

use crate::game::rules::{Error, PlaceError, Pose, ThingHandle, World};
use crate::geometry::{Vector, degrees_of};
use crate::level::{Activity, Location, SectorId, Spawn, ThingId, TriggerSite};
use crate::map::compile::running::{find_kind, find_material};
use crate::map::document::Place;

/// A read-only description of a creature, a pick-up or another object in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ThingView<'a> {
    /// The id by which the thing can be changed.
    pub handle: ThingHandle,
    /// The name of the thing's kind.
    pub kind: &'a str,
    /// The x, y and z of the thing's feet.
    pub at: [f64; 3],
    /// The id of the sector that the thing is in.
    pub sector: &'a str,
    /// The direction that the thing faces, in degrees counter-clockwise from east.
    pub angle: f64,
    /// The height of the thing's body.
    pub height: f64,
    /// The thing's health, which is zero if it is dead or cannot be hurt.
    pub health: f64,
    /// What a creature is doing: `waiting`, `chasing`, `attacking`, `flinching` or `dead`. `None` for other things.
    pub doing: Option<&'a str>,
    /// The thing's index in the map file's `things`. All copies that one entry's `repeat` makes have the same index.
    /// `None` if the thing was spawned during play, or comes from an included file or a prefab.
    pub index: Option<usize>,
}

pub fn require_finite(numbers: &[f64]) -> Result<(), Error> {
    let is_valid = numbers.iter().all(|number| number.abs() <= crate::map::limits::MAX_MAGNITUDE);
    if is_valid {
        Ok(())
    } else {
        Err(Error::Invalid(format!("{numbers:?} is not finite, or is beyond ±10,000,000")))
    }
}

/// What came of [`World::move_thing`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moved {
    /// Whether something kept the thing from going the whole way.
    pub is_blocked: bool,
    /// The degrees by which links on the way turned the thing counter-clockwise. Turn a velocity of your own by as much.
    pub turn: f64,
}

/// # Things
///
/// ```
/// use sectorcast::{Error, World};
/// # let map = sectorcast::Map::from_json(r#"{ "player": { "at": [1, 1] }, "sectors": [{ "outline": { "rect": [0, 0, 8, 6] } }] }"#);
/// # let mut world = World::new(&map)?;
///
/// let barrel = world.spawn("barrel", [4.0, 3.0])?; // In a room of 8 by 6.
/// assert!(!world.move_thing(barrel, [2.0, 0.0])?.is_blocked);
/// assert!(world.move_thing(barrel, [2.0, 0.0])?.is_blocked); // The wall stops it.
/// world.remove(barrel)?;
/// assert!(matches!(world.thing(barrel), Err(Error::StaleHandle)));
/// # Ok::<(), Error>(())
/// ```
impl World {
    /// Yields every thing in the world, including projectiles but not the player.
    pub fn things(&self) -> impl Iterator<Item = ThingView<'_>> {
        self.state.real_things().filter(|&id| id != self.game.player.thing).map(|id| self.view_of(id))
    }

    /// Describes one thing, or the player.
    pub fn thing(&self, thing: ThingHandle) -> Result<ThingView<'_>, Error> {
        Ok(self.view_of(self.slot_of(thing)?))
    }

    /// Returns the handle of the player, who can be placed, moved, hurt and seen like any thing.
    pub fn player(&self) -> ThingHandle {
        self.handle_of(self.game.player.thing)
    }

    /// Adds a thing of a built-in kind, or of one from the map's `kinds`, on the floor at `[x, y]` or at `[x, y, z]`. If it
    /// has no room there, it appears up to 2 m away. It acts as its kind does, unless that is `controlled`.
    pub fn spawn(&mut self, kind: &str, at: impl Into<Place>) -> Result<ThingHandle, Error> {
        let spawn = self.plan_spawn(kind, at.into(), None, 0.0)?;
        Ok(self.spawn_for_program(spawn))
    }

    /// Takes a thing out of the world at once. It drops nothing, and fires no trigger.
    ///
    /// The shadow and the light of scenery that the map places are baked, and stay unless its kind is `controlled`.
    pub fn remove(&mut self, thing: ThingHandle) -> Result<(), Error> {
        let id = self.slot_of(thing)?;
        if id == self.game.player.thing {
            return Err(Error::Invalid("the player cannot be removed".into()));
        }
        let thing = &self.state.things[id];
        if let Some(site) = thing.trigger_site().filter(|_| thing.activity != Activity::Die) {
            let kind = thing.kind;
            self.uncount(kind, site);
            let total = &mut self.game.status.kills[1];
            *total = total.saturating_sub(self.level.kinds[kind].is_creature.into());
        }
        self.drop_what_stands_on(id);

        let actors = &mut self.game.actors;
        actors.creatures.retain(|creature| creature.thing != id);
        actors.projectiles.retain(|projectile| projectile.thing != id);
        for projectile in &mut actors.projectiles {
            projectile.homing.take_if(|homing| homing.target == id);
        }
        actors.despawns.retain(|&(_, other)| other != id);
        actors.falling.retain(|&(other, _)| other != id);
        self.game.triggers.queue.retain(|event| event.by != id);
        self.game.logic.chain.retain(|firing| firing.by != id);
        self.state.remove_thing(id);
        Ok(())
    }

    /// Puts a thing on the floor at `[x, y]`, or at `[x, y, z]`, whatever is in the way.
    pub fn place_thing(&mut self, thing: ThingHandle, at: impl Into<Place>) -> Result<(), Error> {
        let id = self.slot_of(thing)?;
        let at = at.into();
        require_finite(at.z().as_slice())?;
        if id == self.game.player.thing {
            return Ok(self.place(&Pose::new(at, self.game.player.angle))?);
        }
        // Without a z, the thing stays on its own storey.
        let own = self.state.things[id].location.sector;
        let to = self.locate(at, at.z().is_none().then_some(own)).or_else(|_| self.locate(at, None))?;
        self.drop_what_stands_on(id);
        self.state.things[id].draw_offset = Vector::zeros();
        self.relocate(id, to);
        Ok(())
    }

    /// Moves a thing by `[dx, dy]` as a creature walks: it slides along walls and bodies, climbs steps, passes portals and
    /// links, opens the doors that creatures can, and stops at a deep drop.
    ///
    /// A thing that `flies` keeps its height, and rises by the dz of `[dx, dy, dz]`.
    pub fn move_thing(&mut self, thing: ThingHandle, by: impl Into<Place>) -> Result<Moved, Error> {
        let id = self.slot_of(thing)?;
        let by = by.into();
        let travel = by.plan().coords;
        let rise = by.z().unwrap_or(0.0);
        require_finite(&[travel.x, travel.y, rise])?;

        let is_player = id == self.game.player.thing;
        let kind = &self.level.kinds[self.state.things[id].kind];
        let is_airborne = kind.flies || kind.hangs || is_player;
        let mut body = self.cylinder_of(id);
        if is_player {
            body.max_drop = f64::INFINITY;
        }
        let from = self.state.things[id].location;
        let mut feet = from;
        let movement = body.slide(self.scene(), &mut feet, travel);
        let room = body.support(self.scene(), feet);
        feet.z = if is_airborne {
            (feet.z + rise).min(room.top - body.height).max(room.bottom)
        } else {
            room.bottom
        };

        let angle = movement.transform.angle(self.state.things[id].angle);
        self.face(thing, angle)?;
        self.drop_what_stands_on(id);
        self.relocate(id, feet);
        if self.is_living_body(id) {
            self.report_movement(id, &movement);
        }
        let shortfall = movement.transform.point(from.at + travel) - feet.at;
        if shortfall.norm() > travel.norm() / 2.0 && !is_player && self.is_living_body(id) {
            self.try_door(id, self.eye_of(id), degrees_of(travel));
        }
        Ok(Moved {
            is_blocked: shortfall.norm() > self.level.tolerance(),
            turn: movement.transform.angle(0.0),
        })
    }

    /// Turns a thing to an angle, in degrees counter-clockwise from east.
    pub fn face(&mut self, thing: ThingHandle, angle: f64) -> Result<(), Error> {
        let id = self.slot_of(thing)?;
        require_finite(&[angle])?;
        self.state.things[id].angle = angle.rem_euclid(360.0);
        if id == self.game.player.thing {
            self.game.player.angle = self.state.things[id].angle;
        }
        Ok(())
    }

    /// Takes some health from a thing or from the player, and kills it if none is left. A negative damage heals. A thing
    /// that is dead, or whose kind has no `health`, is not affected.
    pub fn hurt(&mut self, thing: ThingHandle, damage: f64) -> Result<(), Error> {
        let id = self.slot_of(thing)?;
        require_finite(&[damage])?;
        if damage >= 0.0 {
            self.deal_damage(id, damage);
        } else if id == self.game.player.thing {
            self.give("health", -damage);
        } else if self.state.things[id].health > 0.0 {
            self.state.things[id].health -= damage;
        }
        Ok(())
    }

    /// Draws a thing with a built-in material, or with one from the map's `materials`, until it dies. `None` gives it the
    /// sprites of its kind again. An animation starts from its first frame if the material is new to the thing.
    pub fn set_sprite<'a>(
        &mut self,
        thing: ThingHandle,
        material: impl Into<Option<&'a str>>,
    ) -> Result<(), Error> {
        let id = self.slot_of(thing)?;
        if id == self.game.player.thing {
            return Err(Error::Invalid("the player's sprite is the map's material \"player\"".into()));
        }
        let material =
            material.into().map(|name| find_material(&self.level, name)).transpose().map_err(Error::of)?;
        let thing = &mut self.state.things[id];
        if thing.own_sprite.map(|(own, _)| own) != material {
            let extent = self.level.kinds[thing.kind].extent;
            thing.own_sprite = material.map(|own| (own, extent.including(&self.level.materials[own])));
            self.state.things[id].activity_start = self.state.seconds;
            self.state.update_sector_lists(&self.level.geometry, &self.level.kinds, id);
        }
        Ok(())
    }

    pub(super) fn slot_of(&self, thing: ThingHandle) -> Result<ThingId, Error> {
        let stored = self.state.things.get(thing.slot.0 as usize);
        let is_in_use =
            stored.is_some_and(|stored| stored.original == thing.slot && !stored.sectors.is_empty());
        if is_in_use && self.handle_of(thing.slot) == thing {
            Ok(thing.slot)
        } else {
            Err(Error::StaleHandle)
        }
    }

    pub(super) fn locate(&self, at: Place, sector: Option<SectorId>) -> Result<Location, Error> {
        require_finite(&[at.plan().x, at.plan().y, at.z().unwrap_or(0.0)])?;
        self.level.locate(&self.state, at.plan(), at.z(), sector).ok_or_else(|| {
            let sector = sector.map(|sector| self.level.sectors[sector].id.clone());
            PlaceError::Outside { at: at.plan().into(), sector }.into()
        })
    }

    pub(super) fn plan_spawn(
        &self,
        kind: &str,
        at: Place,
        sector: Option<SectorId>,
        angle: f64,
    ) -> Result<Spawn, Error> {
        let kind = find_kind(&self.level, kind).map_err(Error::of)?;
        Ok(Spawn {
            kind,
            location: self.locate(at, sector)?,
            has_height: at.z().is_some(),
            angle,
            is_deaf: false,
        })
    }

    pub(super) fn spawn_for_program(&mut self, spawn: Spawn) -> ThingHandle {
        let id = self.add_spawn(spawn, TriggerSite::Program);
        let handle = self.handle_of(id);
        self.start_spawned(id);
        handle
    }

    fn view_of(&self, id: ThingId) -> ThingView<'_> {
        let thing = &self.state.things[id];
        let kind = &self.level.kinds[thing.kind];
        ThingView {
            handle: self.handle_of(id),
            kind: &kind.name,
            at: [thing.drawn_at().x, thing.drawn_at().y, thing.location.z],
            sector: &self.level.sectors[thing.location.sector].id,
            angle: thing.angle,
            height: thing.height,
            health: if id == self.game.player.thing { self.count("health") } else { thing.health },
            doing: kind.is_creature.then(|| thing.activity.name()),
            index: thing
                .document_index
                .map(|index| index as usize)
                .filter(|&index| index < self.level.own_things),
        }
    }
}
