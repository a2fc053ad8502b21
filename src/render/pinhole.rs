//! A pinhole camera: the direction that each pixel of a picture shows, with pitch and roll.

use nalgebra::{Matrix3, Vector3};

use super::Camera;
use super::facing::DepthScale;
use super::projection::Projection;
use crate::geometry::{Vector, heading, left_of};

/// Its directions are in the camera's *level frame*: forward along the ground, to the right, and up.
#[derive(Clone, Copy, Debug)]
pub struct PinholeCamera {
    /// Converts `(x, y, 1)` to a direction, where x and y are pixels from the picture's top left corner. The direction's
    /// length is such that multiples of it are cosine-corrected depths.
    pub to_direction: Matrix3<f64>,
    /// The inverse of `to_direction`. It converts an offset from the eye to `(x, y, 1)` times the offset's depth.
    pub to_picture: Matrix3<f64>,
    /// The distance from the eye to the image plane, in pixels.
    pub focal_length: f64,
    pub depth_scale: DepthScale,
    /// The horizontal unit vector that the camera faces, in the level's coordinates.
    pub forward: Vector,
}

impl PinholeCamera {
    pub fn new(camera: &Camera, size: [u32; 2], vertical_stretch: f64) -> Self {
        // The pitch is applied in the vertically stretched space that the picture shows, and then converted back.
        let pitch = heading(camera.pitch.clamp(-90.0, 90.0));
        let pitch = Vector::new(pitch.x, pitch.y * vertical_stretch).normalize();
        let (mut centre, up) = if camera.shear {
            (Vector3::new(1.0, 0.0, camera.slope()), Vector3::z() / vertical_stretch)
        } else {
            (
                Vector3::new(pitch.x, 0.0, pitch.y / vertical_stretch),
                Vector3::new(-pitch.y, 0.0, pitch.x / vertical_stretch),
            )
        };
        if camera.is_tilted() {
            // An exactly vertical ray belongs to no column, so the picture is shifted by far less than a pixel.
            centre.x += 1.234e-9;
        }
        let focal_length = Projection::focal_length(camera, size[0]);
        let roll = heading(camera.roll) / focal_length;
        let per_x = Vector3::y() * roll.x - up * roll.y;
        let per_y = -Vector3::y() * roll.y - up * roll.x;
        let corner = centre - (per_x * f64::from(size[0]) + per_y * f64::from(size[1])) / 2.0;
        let to_direction = Matrix3::from_columns(&[per_x, per_y, corner]);
        let half_width = f64::from(size[0]) / 2.0 / focal_length;
        Self {
            to_direction,
            to_picture: to_direction.try_inverse().unwrap_or_default(),
            focal_length,
            depth_scale: if camera.is_tilted() {
                DepthScale::beyond(half_width.max(1.0))
            } else {
                DepthScale::ONE
            },
            forward: heading(camera.angle),
        }
    }

    /// Returns whether the picture's plane is not upright.
    pub fn is_tilted(&self) -> bool {
        !self.depth_scale.is_one()
    }

    /// Returns the direction, in the level's coordinates, that a point of the picture shows.
    pub fn direction(&self, point: Vector) -> Vector3<f64> {
        let direction = self.to_direction * point.push(1.0);
        (self.forward * direction.x - left_of(self.forward) * direction.y).push(direction.z)
    }
}
