//! The player's view of the world: their camera, and fans of rays cast from a camera.

use super::World;
use crate::level::Location;
use crate::query::{MovedPoint, Ray, Scanner, move_point};
use crate::render::Camera;

impl World {
    /// Returns the camera at the player's eye.
    pub fn camera(&self) -> Camera {
        self.camera_at(self.game.player.eye())
    }

    /// Returns the camera at a `fraction` (0 to 1) of the way through the latest tick, which gives smooth motion at any
    /// frame rate. Only the position is interpolated: the camera faces the way that the player faces now.
    pub fn camera_between_ticks(&self, fraction: f64) -> Camera {
        // The eye's move is retraced from its start, so that the camera passes through a link (a portal to a distant
        // wall) exactly when the eye did.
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
        let Some(MovedPoint { location, transform, .. }) = between else { return self.camera() };
        let angle = if transform == self.game.last_move.transform {
            self.game.player.angle
        } else {
            transform.angle(back.angle(self.game.player.angle))
        };
        Camera { angle, ..self.camera_at(location) }
    }

    fn camera_at(&self, Location { sector, at, z }: Location) -> Camera {
        Camera {
            eye: [at.x, at.y, z],
            angle: self.game.player.angle,
            pitch: self.game.player.pitch,
            shear: self.game.options.shear,
            roll: 0.0,
            fov: Camera::DEFAULT_FOV,
            sector,
        }
    }

    /// Casts `count` rays at equal angles across the camera's field of view, from right to left. The field of
    /// view may be as wide as 360 degrees. The rays pass through things, and through glass and fences.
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
}
