//! Where the player is, and putting them somewhere else.

use super::player::Player;
use super::{Pose, World};
use crate::geometry::{Transform, heading};
use crate::level::{Location, Scene};
use crate::query::{Cylinder, MovedPoint, Ray, Scanner, move_point};
use crate::render::Camera;

/// Why the player cannot be put somewhere.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlaceError {
    /// The pose's `sector` is not in the map.
    #[error("there is no sector {id:?}")]
    #[non_exhaustive]
    UnknownSector {
        /// As the pose has it.
        id: String,
    },
    /// The place is in no sector, or not in the one that was named.
    #[error("[{}, {}] is outside {}", at[0], at[1], sector.as_ref().map_or("every sector".into(), |id| format!("{id:?}")))]
    #[non_exhaustive]
    Outside {
        /// Its x and y.
        at: [f64; 2],
        /// The one that was named.
        sector: Option<String>,
    },
}

impl World {
    /// Puts the player somewhere, at rest. What the pose leaves out stays as it is.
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

    /// Takes over the player of another world, with all that they have: where they stood if that is safe, else at the nearest place that is.
    pub(crate) fn adopt_player(&mut self, old: &World) {
        let scene = self.scene();
        let was = old.game.player.feet;
        let Scene { level, state } = scene;
        let shape =
            Cylinder { height: old.game.player.height.min(level.body.height), ..Cylinder::of(&level.body) };
        let is_safe = |spot: &Location| shape.is_clear(scene, *spot);
        let in_same_sector = level
            .sector_named(old.player_sector())
            .and_then(|sector| level.locate(state, was.at, Some(was.z), Some(sector)));
        let rings = (0..=64)
            .flat_map(|ring| (0..32).map(move |part| heading(11.25 * f64::from(part)) * f64::from(ring)));
        let nearby = rings.filter_map(|offset| {
            level.locate(state, was.at + offset * level.body.radius / 2.0, Some(was.z), None)
        });
        let farther =
            level.sectors_by_distance(was.at).filter_map(|sector| level.standing_location(state, sector));
        let feet =
            in_same_sector.into_iter().chain(nearby).chain(farther).find(is_safe).unwrap_or(level.start);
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

    /// Where the player is, in full.
    pub fn pose(&self) -> Pose {
        let Player { feet, angle, pitch, .. } = self.game.player;
        let sector = Some(self.player_sector().to_owned());
        Pose { at: Some(feet.at.into()), z: Some(feet.z), sector, angle: Some(angle), pitch: Some(pitch) }
    }

    /// The x, y and z of the player's feet.
    pub fn player_position(&self) -> [f64; 3] {
        [self.game.player.feet.at.x, self.game.player.feet.at.y, self.game.player.feet.z]
    }

    /// The id of the sector that the player is in.
    pub fn player_sector(&self) -> &str {
        &self.level.sectors[self.game.player.feet.sector].id
    }

    /// What the player sees.
    pub fn camera(&self) -> Camera {
        self.camera_at(self.game.player.eye())
    }

    /// The camera part of the way through the last tick, from 0 to 1, for smooth motion at any frame rate.
    /// It faces as the player does now.
    pub fn camera_between_ticks(&self, fraction: f64) -> Camera {
        // The way is followed from where it started, so the camera goes through a link just when the eye does.
        let from = self.game.last_move.previous_eye;
        let to = self.game.player.eye();
        let back = self.game.last_move.transform.inverse();
        let z = from.z + (to.z + back.z_offset - from.z) * fraction;
        let between = move_point(
            self.scene(),
            Location { z, ..from },
            from.at + (back.point(to.at) - from.at) * fraction,
            z,
        );
        let Some(MovedPoint { location: spot, transform: warp, .. }) = between else { return self.camera() };
        let angle = if warp == self.game.last_move.transform {
            self.game.player.angle
        } else {
            warp.angle(back.angle(self.game.player.angle))
        };
        Camera { angle, ..self.camera_at(spot) }
    }

    fn camera_at(&self, Location { sector, at, z }: Location) -> Camera {
        Camera {
            eye: [at.x, at.y, z],
            angle: self.game.player.angle,
            pitch: self.game.player.pitch,
            roll: 0.0,
            fov: Camera::DEFAULT_FOV,
            sector,
        }
    }

    /// Casts `count` rays at equal angles across the camera's field of view, which here may be 360, from right
    /// to left. They pass things, and whatever can be seen through.
    ///
    /// ```
    /// # let map = sectorcast::Map::from_json(r#"{ "player": { "at": [2, 3] }, "sectors": [{ "outline": { "rect": [0, 0, 8, 6] } }] }"#);
    /// let world = sectorcast::World::new(&map)?; // At [2, 3] in a room of 8 by 6.
    /// let mut camera = world.camera();
    /// (camera.angle, camera.fov) = (45.0, 360.0);
    /// let distances: Vec<f64> = world.cast(&camera, 4).iter().map(|ray| ray.distance).collect();
    /// assert_eq!(distances, [3.0, 6.0, 3.0, 2.0]); // South, east, north and west.
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cast(&self, camera: &Camera, count: u32) -> Vec<Ray> {
        self.scan(*camera, count, false).collect()
    }

    /// Works like [`cast`](Self::cast), but yields the rays one at a time, and can let things stop them.
    pub(crate) fn scan(
        &self,
        camera: Camera,
        count: u32,
        stops_at_things: bool,
    ) -> impl Iterator<Item = Ray> {
        let scene = self.scene();
        let Camera { angle, fov, .. } = camera;
        let scanner = camera.eye_location(scene).map(|eye| Scanner {
            scene,
            eye,
            angle,
            slope: camera.slope(),
            stops_at_things,
        });
        (0..count).map(move |index| {
            let offset = fov * ((f64::from(index) + 0.5) / f64::from(count) - 0.5);
            scanner
                .as_ref()
                .map_or_else(|| Ray::miss(camera.eye, angle + offset), |scanner| scanner.cast(offset))
        })
    }

    pub(crate) fn feet(&self) -> Location {
        self.game.player.feet
    }
}
