//! Reports the player's position, and moves the player without walking.

use super::player::Player;
use super::{PlaceError, Pose, World};
use crate::geometry::Transform;
use crate::level::{Location, Thing, ThingId};
use crate::query::Cylinder;

/// A body that arrives where something is in the way looks this far for a free place beside it.
pub const SIDESTEP_METRES: f64 = 2.0;

impl World {
    /// Moves the player to a pose, and stops any jump or fall. Whatever the pose leaves out keeps its current value.
    ///
    /// If the pose is inside a body, a shut door or a push wall, the next tick moves the player out of it.
    ///
    /// ```
    /// # let map = sectorcast::Map::from_json(r#"{ "player": { "at": [2, 3] }, "sectors": [{ "outline": { "rect": [0, 0, 8, 6] } }] }"#);
    /// let (mut world, mut pose) = (sectorcast::World::new(&map)?, sectorcast::Pose::default());
    /// pose.at = Some([5.0, 1.0]);
    /// world.place(&pose)?;
    /// assert_eq!(world.player_position(), [5.0, 1.0, 0.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn place(&mut self, pose: &Pose) -> Result<(), PlaceError> {
        let level = &self.level;
        let state = &self.state;
        let named =
            |id: &String| level.sector_named(id).ok_or_else(|| PlaceError::UnknownSector { id: id.clone() });
        let sector = pose.sector.as_ref().map(named).transpose()?;
        let here = self.game.player.feet;
        let finite = |value: Option<f64>| value.filter(|value| value.is_finite());
        let at = pose.at.unwrap_or(here.at.into());
        let z = finite(pose.z);
        let feet = match (pose.at, sector) {
            (None, None) => {
                level.locate(state, here.at, z.or(Some(here.z)), z.is_none().then_some(here.sector))
            }
            (None, Some(sector)) => level
                .locate(state, here.at, z, Some(sector))
                .or_else(|| level.standing_location(state, sector)),
            (Some(_), _) => level.locate(state, at.into(), z, sector),
        };
        let outside = || PlaceError::Outside { at, sector: pose.sector.clone() };
        let angle = finite(pose.angle).unwrap_or(self.game.player.angle);
        let pitch = finite(pose.pitch).unwrap_or(self.game.player.pitch);
        self.put_player(feet.ok_or_else(outside)?, angle, pitch);
        Ok(())
    }

    /// After the map is reloaded, copies the player's position, direction and items from the `old` world. If the player
    /// no longer fits where they stood, they move to the nearest place where they do.
    pub(crate) fn adopt_player(&mut self, old: &World) {
        let scene = self.scene();
        let level = scene.level;
        let old_feet = old.game.player.feet;
        let height = old.game.player.height.min(level.body.height);
        let cylinder = Cylinder { height, ..self.cylinder_of(self.game.player.thing) };
        let in_same_sector = level
            .sector_named(old.player_sector())
            .and_then(|sector| level.locate(scene.state, old_feet.at, Some(old_feet.z), Some(sector)));
        let feet = in_same_sector
            .and_then(|feet| self.room_near(&cylinder, feet))
            .or_else(|| cylinder.free_place_anywhere(scene, old_feet.at, old_feet.z))
            .unwrap_or(self.game.player.feet);
        self.put_player(feet, old.game.player.angle, old.game.player.pitch);
        self.take_items_from(old, true);
        self.game.inventory.foreign_items_at_start = old.game.inventory.foreign_items_at_start.clone();
        self.set_lasting_variables(old.lasting_variables(&old.game.logic.variables_at_start));
        self.start_own_variables(old.game.logic.own_variables_at_start.clone());
        self.game.earlier = old.game.earlier;
        self.game.epoch = old.game.epoch.wrapping_add(1);
    }

    /// Returns the nearest place where a body fits. It prefers one that the body could have walked to.
    fn room_near(&self, cylinder: &Cylinder, feet: Location) -> Option<Location> {
        cylinder
            .free_place_beside(self.scene(), feet, SIDESTEP_METRES * self.level.scale)
            .or_else(|| cylinder.free_place_anywhere(self.scene(), feet.at, feet.z))
    }

    /// If the player is inside something, or has less headroom than `height`, moves them to the nearest free place.
    pub(super) fn free_player(&mut self, height: f64) {
        let Player { thing, feet, angle, pitch, .. } = self.game.player;
        let cylinder = Cylinder { height, ..self.cylinder_of(thing) };
        if cylinder.is_embedded(self.scene(), feet)
            && let Some(free) = self.room_near(&cylinder, feet)
        {
            self.put_player(free, angle, pitch);
        }
        // The player's next step makes them as tall as there is room for.
        self.game.player.height = height;
        self.game.player.may_be_embedded = false;
    }

    /// If a thing that blocks has appeared inside something, moves it to a free place nearby.
    pub(super) fn step_aside(&mut self, id: ThingId) {
        let Thing { location, collision_radius, .. } = self.state.things[id];
        let cylinder = self.cylinder_of(id);
        if collision_radius > 0.0
            && cylinder.is_embedded(self.scene(), location)
            && let Some(free) =
                cylinder.free_place_beside(self.scene(), location, SIDESTEP_METRES * self.level.scale)
        {
            self.relocate(id, free);
        }
    }

    pub(super) fn put_player(&mut self, feet: Location, angle: f64, pitch: f64) {
        self.game.player = Player::new(&self.level, self.game.player.thing, feet, angle, pitch);
        self.game.last_move.previous_eye = self.game.player.eye();
        self.game.last_move.transform = Transform::IDENTITY;
        self.game.paths.next_search = 0;
        self.place_player_thing();
    }

    /// Moves the thing that represents the player to where the player is.
    pub(super) fn place_player_thing(&mut self) {
        let Player { thing: id, feet, angle, height, .. } = self.game.player;
        let level = &self.level;
        let thing = &mut self.state.things[id];
        thing.angle = angle;
        if (thing.location, thing.height) != (feet, height) || thing.sectors.is_empty() {
            thing.location = feet;
            thing.height = height;
            self.state.update_sector_lists(&level.geometry, &level.kinds, id);
        }
    }

    /// Returns the player's pose, with every field filled in.
    pub fn pose(&self) -> Pose {
        let Player { feet, angle, pitch, .. } = self.game.player;
        let sector = Some(self.player_sector().to_owned());
        Pose { at: Some(feet.at.into()), z: Some(feet.z), sector, angle: Some(angle), pitch: Some(pitch) }
    }

    /// Returns the x, y and z of the player's feet.
    pub fn player_position(&self) -> [f64; 3] {
        [self.game.player.feet.at.x, self.game.player.feet.at.y, self.game.player.feet.z]
    }

    /// Returns the id of the sector that the player is in.
    pub fn player_sector(&self) -> &str {
        &self.level.sectors[self.game.player.feet.sector].id
    }

    pub(crate) fn feet(&self) -> Location {
        self.game.player.feet
    }
}
