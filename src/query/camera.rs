//! Where rays start, and how they spread over the screen.

use super::{Rows, Scene};
use crate::geometry::{Plane, Point, Transform, Vector, heading, left_of};
use crate::level::{Location, SectorId};

/// A point of view. A [`World`](crate::World) gives one, and its fields may then be changed freely.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// x, y and z of the eye.
    pub eye: [f64; 3],
    /// Degrees counter-clockwise from east.
    pub angle: f64,
    /// Degrees above the horizon. The picture is sheared, so walls stay upright.
    pub pitch: f64,
    /// Degrees that the camera leans to the right, so that the picture turns to the left.
    pub roll: f64,
    /// Degrees across the picture.
    pub fov: f64,
    /// Where sectors overlap, the one that the eye was last known in.
    pub(crate) sector: SectorId,
}

impl Camera {
    pub(crate) const DEFAULT_FOV: f64 = 90.0;

    /// The eye strictly inside a sector, or nothing if it is outside the level.
    pub(crate) fn eye_location(&self, Scene { level, state }: Scene) -> Option<Location> {
        let [x, y, z] = self.eye;
        if ![x, y, z, self.angle, self.pitch, self.roll, self.fov].iter().all(|value| value.is_finite()) {
            return None;
        }
        let at = Point::new(x, y);
        let sector = self.sector;
        let known = level.sectors.get(sector.0 as usize).and_then(|_| level.nudge_inside(sector, at));
        let spot =
            known.map(|at| Location { sector, at, z }).or_else(|| level.locate(state, at, Some(z), None))?;
        // A plane seen exactly edge-on has no distance at any row.
        let gap = state.sectors[spot.sector].heights_at(spot.at);
        let margin = 64.0 * level.epsilon();
        Some(Location { z: z.min(gap.top - margin).max(gap.bottom + margin), ..spot })
    }

    /// The rise over distance of the middle of the picture.
    pub(crate) fn slope(&self) -> f64 {
        let direction = heading(self.pitch.clamp(-89.999_999, 89.999_999));
        direction.y / direction.x
    }
}

/// A fan of rays: `forward + k * right`, for any k.
///
/// The direction is not normalised, so the multiple of it that reaches a wall is the distance along
/// `forward`: the cosine correction comes for nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    pub eye: Location,
    pub forward: Vector,
    pub right: Vector,
    /// What a point's offset is multiplied by to give how far right and ahead it is. After a link between walls
    /// whose lengths differ a little, these are not quite `right` and `forward`.
    pub inverse_axes: [Vector; 2],
    /// -1 after an odd number of mirrors, else 1.
    pub handedness: f64,
    /// How many links and mirrors led here.
    pub links_crossed: u32,
}

impl View {
    pub fn new(eye: Location, angle: f64) -> Self {
        let forward = heading(angle);
        let right = -left_of(heading(angle));
        Self { eye, forward, right, inverse_axes: [right, forward], handedness: 1.0, links_crossed: 0 }
    }

    /// The same rays, with the same k and depth, on the far side of a link or mirror.
    pub fn through(&self, transform: &Transform) -> Self {
        let eye =
            Location { at: transform.point(self.eye.at), z: self.eye.z + transform.z_offset, ..self.eye };
        let forward = transform.vector(self.forward);
        let right = transform.vector(self.right);
        let area = right.perp(&forward);
        let measures = [-left_of(forward) / area, left_of(right) / area];
        Self {
            eye,
            forward,
            right,
            inverse_axes: measures,
            handedness: area.signum(),
            links_crossed: self.links_crossed + 1,
        }
    }

    #[inline]
    pub fn direction(&self, k: f64) -> Vector {
        self.forward + self.right * k
    }

    /// How far to the right of the eye a point is, and how far ahead.
    #[inline]
    pub fn project(&self, point: Point) -> Vector {
        let offset = point - self.eye.at;
        Vector::new(offset.dot(&self.inverse_axes[0]), offset.dot(&self.inverse_axes[1]))
    }
}

/// From directions to pixels. Whole numbers are pixels' centres.
#[derive(Clone, Copy, Debug, Default)]
pub struct Projection {
    pub centre_column: f64,
    pub columns_per_k: f64,
    pub horizon_row: f64,
    pub rows_per_slope: f64,
    /// One over the two scales: the k and the slope that a pixel covers.
    pub pixel_size: [f64; 2],
    pub rows: Rows,
}

impl Projection {
    /// For a picture of this size, in which the field of view is `across` pixels wide.
    pub fn screen(camera: &Camera, [width, height]: [u32; 2], across: u32, vertical_stretch: f64) -> Self {
        let half = heading(camera.fov.clamp(0.01, 179.9) / 2.0);
        let columns_per_k = f64::from(across) / 2.0 * half.x / half.y;
        let rows_per_slope = columns_per_k * vertical_stretch;
        Self {
            centre_column: f64::from(width - 1) / 2.0,
            columns_per_k,
            horizon_row: f64::from(height - 1) / 2.0 + camera.slope() * rows_per_slope,
            rows_per_slope,
            pixel_size: [1.0 / columns_per_k, 1.0 / rows_per_slope],
            rows: Rows { top: 0, bottom: height as i32 },
        }
    }

    /// One pixel, straight ahead at a slope.
    pub fn ray(slope: f64) -> Self {
        let rows_per_slope = 1024.0 * 1024.0;
        let rows = Rows { top: 0, bottom: 1 };
        Self {
            centre_column: 0.0,
            columns_per_k: 1.0,
            horizon_row: slope * rows_per_slope,
            rows_per_slope,
            pixel_size: [1.0, 1.0 / rows_per_slope],
            rows,
        }
    }

    #[inline]
    pub fn k(&self, column: u32) -> f64 {
        (f64::from(column) - self.centre_column) / self.columns_per_k
    }

    #[inline]
    pub fn slope(&self, row: i32) -> f64 {
        (self.horizon_row - f64::from(row)) / self.rows_per_slope
    }

    /// One over the depth at which `row` meets a plane along `direction`, and its change from row to row.
    #[inline]
    pub fn inverse_depth(&self, eye: &Location, direction: Vector, plane: &Plane, row: i32) -> (f64, f64) {
        let per_row = 1.0 / ((eye.z - plane.at(eye.at)) * self.rows_per_slope);
        let vanishing_row = self.horizon_row - plane.gradient.dot(&direction) * self.rows_per_slope;
        ((f64::from(row) - vanishing_row) * per_row, per_row)
    }
}
