//! The camera's position and axes, as they are on one side of a link or mirror.

use crate::geometry::{Point, Transform, Vector, heading, left_of};
use crate::level::Location;

/// The rays of all the screen's columns. A column's ray has the direction `forward + k * right`, where `k` is the
/// column's position on a projection plane one unit in front of the eye.
///
/// That direction is not normalised. Its forward component is always 1, so the multiple of it that reaches a wall is
/// already the cosine-corrected depth.
#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    pub eye: Location,
    /// The real camera's eye, and the direction that it faces in degrees counter-clockwise from east.
    pub real_eye: Location,
    pub real_angle: f64,
    /// The camera's right-hand direction in view space, which sprites lie along. It is `(1, 0)`, unless the projection
    /// plane is turned away from the camera.
    pub sprite_axis: Vector,
    pub forward: Vector,
    pub right: Vector,
    /// The rows of the matrix that converts an offset from the eye to (right, forward) coordinates. They equal `right`
    /// and `forward`, except after a link between two walls whose lengths differ slightly.
    pub inverse_axes: [Vector; 2],
    /// -1 after an odd number of mirrors, and otherwise 1.
    pub handedness: f64,
    /// The number of links and mirrors that the real camera was transformed through to give this one.
    pub links_crossed: u32,
}

impl View {
    /// Returns the view onto a projection plane that is turned some right angles to the left of a camera.
    pub fn new(eye: Location, angle: f64, quarter_turns: u32) -> Self {
        let turn = 90.0 * f64::from(quarter_turns);
        let forward = heading(angle + turn);
        let right = -left_of(forward);
        Self {
            eye,
            real_eye: eye,
            real_angle: angle,
            sprite_axis: heading(-turn),
            forward,
            right,
            inverse_axes: [right, forward],
            handedness: 1.0,
            links_crossed: 0,
        }
    }

    /// Returns the camera as transformed to the far side of a link or mirror. Every ray keeps its screen column and its
    /// depths.
    pub fn through(&self, transform: &Transform) -> Self {
        let eye =
            Location { at: transform.point(self.eye.at), z: self.eye.z + transform.z_offset, ..self.eye };
        let forward = transform.vector(self.forward);
        let right = transform.vector(self.right);
        let determinant = right.perp(&forward);
        Self {
            eye,
            forward,
            right,
            inverse_axes: [-left_of(forward) / determinant, left_of(right) / determinant],
            handedness: determinant.signum(),
            links_crossed: self.links_crossed + 1,
            ..*self
        }
    }

    #[inline]
    pub fn direction(&self, k: f64) -> Vector {
        self.forward + self.right * k
    }

    /// Converts a point to view space, where x is the distance to the right of the eye and y is the depth.
    #[inline]
    pub fn to_view_space(self, point: Point) -> Vector {
        let offset = point - self.eye.at;
        Vector::new(offset.dot(&self.inverse_axes[0]), offset.dot(&self.inverse_axes[1]))
    }
}
