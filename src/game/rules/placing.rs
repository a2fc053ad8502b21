//! Reports the player's position, and moves the player without walking.

use super::player::Player;
use super::{Pose, World};
use crate::geometry::{Transform, heading};
use crate::level::{Location, Scene};
use crate::query::Cylinder;

/// Why the player cannot be put somewhere.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlaceError {
    /// The pose's `sector` is not in the map.
    #[error("there is no sector {id:?}")]
    #[non_exhaustive]
    UnknownSector {
        /// The id that the pose gave.
        id: String,
    },
    /// The requested position is in no sector, or not in the sector that the pose named.
    #[error("[{}, {}] is outside {}", at[0], at[1], sector.as_ref().map_or("every sector".into(), |id| format!("{id:?}")))]
    #[non_exhaustive]
    Outside {
        /// The x and y of the requested position.
        at: [f64; 2],
        /// The sector that the pose named, if any.
        sector: Option<String>,
    },
}

impl World {
    /// Moves the player to a pose, and stops any jump or fall. Whatever the pose leaves out keeps its current value.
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
        let old_feet = old.game.player.feet;
        let Scene { level, state } = scene;
        let cylinder =
            Cylinder { height: old.game.player.height.min(level.body.height), ..Cylinder::of(&level.body) };
        let has_room = |feet: &Location| cylinder.is_clear(scene, *feet);
        let in_same_sector = level
            .sector_named(old.player_sector())
            .and_then(|sector| level.locate(state, old_feet.at, Some(old_feet.z), Some(sector)));
        let rings = (0..=64)
            .flat_map(|ring| (0..32).map(move |part| heading(11.25 * f64::from(part)) * f64::from(ring)));
        let nearby = rings.filter_map(|offset| {
            level.locate(state, old_feet.at + offset * level.body.radius / 2.0, Some(old_feet.z), None)
        });
        let farther = level
            .sectors_by_distance(old_feet.at)
            .filter_map(|sector| level.standing_location(state, sector));
        let feet =
            in_same_sector.into_iter().chain(nearby).chain(farther).find(has_room).unwrap_or(level.start);
        self.put_player(feet, old.game.player.angle, old.game.player.pitch);
        self.take_items_from(old, true);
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
        if (thing.location, thing.height) != (feet, height) || thing.sectors.is_empty() {
            thing.location = feet;
            thing.angle = angle;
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
