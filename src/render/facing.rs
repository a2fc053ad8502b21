//! Relates the depths in one patch of a tilted frame to those of the camera.

use nalgebra::Vector3;

use super::real::Real;
use crate::geometry::Vector;

/// How a projection plane stands to the camera. It is straight ahead, unless it is a patch of a `Warp`.
#[derive(Clone, Copy, Debug)]
pub struct Facing {
    /// How many right angles the plane is turned to the left of the camera.
    pub quarter_turns: u32,
    pub depth_scale: DepthScale,
    /// The dot product of this with `(k, slope, 1)` converts a depth to one along the camera's own axis.
    pub to_camera_depth: Vector3<f64>,
}

/// The sky and the sectors' light depend on a point's depth in front of the camera. A tilted camera also sees points
/// beside and behind it, so there the *shading depth* is the greater of two weighted distances: that along the view,
/// and that across it. It equals the ordinary depth wherever a level camera can see.
#[derive(Clone, Copy, Debug)]
pub struct DepthScale {
    along: f64,
    across: f64,
}

impl DepthScale {
    pub const ONE: Self = Self { along: 1.0, across: 0.0 };

    /// Returns the scale under which the distance across the view counts only beyond the column at `k`.
    pub fn beyond(k: f64) -> Self {
        Self { along: 1.0, across: 1.0 / k }
    }

    pub fn is_one(&self) -> bool {
        self.across == 0.0
    }

    /// Returns the scale for a projection plane that is turned by a number of right angles.
    pub fn turned(self, quarter_turns: u32) -> Self {
        if quarter_turns.is_multiple_of(2) { self } else { Self { along: self.across, across: self.along } }
    }

    /// Returns the shading depth of the point at a depth of 1 in the column at `k`.
    #[inline(always)]
    pub fn at(&self, k: f64) -> f64 {
        (self.across * k.abs()).at_least(self.along)
    }

    /// Returns the shading depth of a horizontal offset from a camera that faces along the unit vector `forward`.
    pub fn of(&self, offset: Vector, forward: Vector) -> f64 {
        (self.along * offset.dot(&forward).abs()).max(self.across * offset.perp(&forward).abs())
    }
}

impl Default for Facing {
    fn default() -> Self {
        Self { quarter_turns: 0, depth_scale: DepthScale::ONE, to_camera_depth: Vector3::z() }
    }
}
