//! The position and direction that a frame is drawn from.

use crate::geometry::{Point, heading};
use crate::level::{Location, Scene, SectorId};

/// A point of view. Get one from a [`World`](crate::World), and then change its fields freely.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The x, y and z of the eye.
    pub eye: [f64; 3],
    /// The direction that the camera faces, in degrees counter-clockwise from east.
    pub angle: f64,
    /// How far the camera looks up, in degrees above the horizon, from -90 to 90.
    pub pitch: f64,
    /// Looks up and down by shearing the picture, as classic engines do, instead of in true perspective. Walls then
    /// stay vertical, and a frame is drawn faster.
    pub shear: bool,
    /// How far the camera leans to the right, in degrees. The picture turns the opposite way.
    pub roll: f64,
    /// The horizontal field of view, in degrees.
    pub fov: f64,
    /// The sector that the eye was last known to be in, which decides between sectors that overlap.
    pub(crate) sector: SectorId,
}

impl Camera {
    pub(crate) const DEFAULT_FOV: f64 = 90.0;

    /// Returns the eye's location, moved strictly inside a sector, or `None` if the eye is outside the level.
    pub(crate) fn eye_location(&self, Scene { level, state }: Scene) -> Option<Location> {
        let [x, y, z] = self.eye;
        if ![x, y, z, self.angle, self.pitch, self.roll, self.fov].iter().all(|value| value.is_finite()) {
            return None;
        }
        let at = Point::new(x, y);
        let sector = self.sector;
        let is_known_sector = (sector.0 as usize) < level.sectors.len();
        let in_known_sector = if is_known_sector { level.nudge_inside(sector, at) } else { None };
        let location = match in_known_sector {
            Some(at) => Location { sector, at, z },
            None => level.locate(state, at, Some(z), None)?,
        };
        // An eye exactly in the floor or ceiling plane would see that plane at no definite depth.
        let heights = state.sectors[location.sector].heights_at(location.at);
        let margin = 64.0 * level.epsilon();
        Some(Location { z: z.min(heights.top - margin).max(heights.bottom + margin), ..location })
    }

    /// Returns whether the picture's plane is tilted, so that vertical lines converge.
    pub(crate) fn is_tilted(&self) -> bool {
        !self.shear && self.pitch != 0.0
    }

    /// Returns the pitch as a slope: the rise of the picture's centre per unit of depth.
    pub(crate) fn slope(&self) -> f64 {
        let direction = heading(self.pitch.clamp(-89.999_999, 89.999_999));
        direction.y / direction.x
    }
}
