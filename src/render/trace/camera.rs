//! A pinhole camera, which rotates when it looks up or down instead of shearing the picture.

use nalgebra::Vector3;

use crate::geometry::{Vector, heading, left_of, rotated};
use crate::level::{Location, Scene};
use crate::query::SectorRay;
use crate::render::Camera;
use crate::render::projection::Projection;

pub struct PinholeCamera {
    eye: Location,
    /// The distance from the eye to the image plane, in pixels.
    pub focal_length: f64,
    image_centre: Vector,
    /// The cosine and sine of the roll angle.
    roll: Vector,
    /// The forward, right and up vectors.
    axes: [Vector3<f64>; 3],
}

impl PinholeCamera {
    /// Builds the pinhole camera for a picture of `size` pixels, or returns `None` if the eye is outside the level.
    pub fn new(scene: Scene, camera: &Camera, size: [u32; 2]) -> Option<Self> {
        let forward = heading(camera.angle);
        // The pitch is applied in the vertically stretched space that the picture shows, and then converted back.
        let unstretch = 1.0 / scene.level.vertical_stretch;
        let pitch = heading(camera.pitch);
        let pitch = Vector::new(pitch.x, pitch.y / unstretch).normalize();
        Some(Self {
            eye: camera.eye_location(scene)?,
            focal_length: Projection::new(camera, size, size[0], 1.0).columns_per_k,
            image_centre: Vector::from(size.map(f64::from)) / 2.0,
            roll: heading(camera.roll),
            axes: [
                (forward * pitch.x).push(pitch.y * unstretch),
                (-left_of(forward)).push(0.0),
                (forward * -pitch.y).push(pitch.x * unstretch),
            ],
        })
    }

    /// Returns the ray through a point of the picture, which is given in pixels from the top left corner. The ray's
    /// forward component is 1, so distances along it are cosine-corrected depths.
    pub fn ray(&self, point: Vector) -> SectorRay {
        let offset = rotated(point - self.image_centre, self.roll) / self.focal_length;
        let [forward, right, up] = self.axes;
        SectorRay::new(self.eye, forward + right * offset.x - up * offset.y)
    }
}
