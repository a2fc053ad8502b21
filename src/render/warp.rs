//! True perspective and roll for a column renderer.
//!
//! A column renderer can only draw onto an upright plane. But two pictures from the same eye show the same directions,
//! so each is a projective map, or *homography*, of the other. A tilted or rolled frame is therefore drawn upright
//! first, and each of its pixels is then looked up in the upright picture.
//!
//! One upright picture would grow without limit as the camera turns towards the zenith, and could never show what is
//! behind the camera. So the frame is cut into rectangular *patches*. Each has a small upright picture of its own,
//! which faces forwards, sideways or backwards, and has just enough pixels for it.

use std::ops::Range;

use nalgebra::{Matrix3, RowVector3, Vector3};

use super::facing::Facing;
use super::frame::column_stride;
use super::outline::Outline;
use super::pinhole::PinholeCamera;
use super::projection::{Projection, Rows};
use crate::geometry::{Bounds, Point, Vector};

/// An estimate of the time that a patch takes besides its pixels, measured in pixels: for each column, for each row,
/// and for the patch as a whole.
const COLUMN_COST: f64 = 150.0;
const ROW_COST: f64 = 8.0;
const PATCH_COST: f64 = 3000.0;
/// A patch is always divided if it costs this many times as much as its own area, or if its upright picture has this
/// many pixels, which would not stay in the processor's cache.
const MAX_RELATIVE_COST: f64 = 4.0;
const MAX_PIXELS: f64 = 400_000.0;
/// In the frame, an upright pixel may be this many pixels wide or high, and its sides may be this long.
const MAX_PIXEL_WIDTH: f64 = 1.15;
const MAX_PIXEL_SIDE: f64 = 1.4;

/// A rectangle of the frame, as its columns and its rows.
pub type Area = [Range<u32>; 2];

/// Cuts a frame into patches.
pub struct Warp {
    camera: PinholeCamera,
    /// The position on an upright plane, in pixels, where one pixel ends and the next begins. It gives all the patches
    /// of a frame that is only rolled the same pixels as one large picture would have.
    grid_origin: Vector,
}

#[derive(Clone, Debug)]
pub struct Patch {
    pub area: Area,
    /// The size and the projection of the upright picture.
    pub size: [u32; 2],
    pub projection: Projection,
    /// Converts `(x, y, 1)` in the frame to a multiple of `(x, y, 1)` in the upright picture. Both are measured in
    /// pixels from the top left corner.
    pub homography: Matrix3<f64>,
}

/// The part of an upright plane that an area of the frame shows. Its coordinates are `k` and the slope.
struct PlaneRegion {
    quarter_turns: u32,
    /// Where the centres of the area's corner pixels are, in order around it.
    corners: [Point; 4],
    /// The width and height of an upright pixel.
    pixel_size: Vector,
}

impl Warp {
    pub fn new(camera: PinholeCamera, size: [u32; 2]) -> Self {
        let mut warp = Self { camera, grid_origin: Vector::zeros() };
        if !camera.is_tilted()
            && let Some(whole) = warp.region_of(&size.map(|side| 0..side))
        {
            let to_pixels =
                Matrix3::from_diagonal(&whole.pixel_size.map(f64::recip).push(1.0)) * warp.to_plane(0);
            let extent = to_pixels.abs() * Vector3::new(size[0].into(), size[1].into(), 0.0);
            warp.grid_origin =
                whole.bounds().centre().coords - extent.xy().map(|side| (side - 1e-6).ceil()) / 2.0;
        }
        warp
    }

    /// Covers an area of the frame with patches. An area is halved across or down for as long as that is cheaper.
    pub fn for_each_patch(&self, area: Area, visit: &mut impl FnMut(&Patch)) {
        let cost_of = |area: &Area| self.region_of(area).map_or(f64::INFINITY, |region| region.cost());
        let longer_axis = usize::from(area[1].len() > area[0].len());
        let axes = [longer_axis, 1 - longer_axis].into_iter().filter(|&axis| area[axis].len() > 1);
        let splits = axes
            .map(|axis| halves(&area, axis))
            .map(|halves| (halves.iter().map(cost_of).sum::<f64>(), halves));
        let size = Vector::from(area.clone().map(|side| side.len() as f64));
        let max_cost = MAX_RELATIVE_COST * cost(size, size.product());
        if let Some((split_cost, halves)) = splits.min_by(|a, b| a.0.total_cmp(&b.0))
            && cost_of(&area) > split_cost.min(max_cost)
        {
            halves.into_iter().for_each(|half| self.for_each_patch(half, visit));
        } else if let Some(patch) = self.patch(area) {
            visit(&patch);
        }
    }

    /// Returns the patch for an area of the frame, or `None` if no upright plane has all of that area in front of it.
    pub fn patch(&self, area: Area) -> Option<Patch> {
        let region = self.region_of(&area)?;
        let PlaneRegion { quarter_turns, pixel_size, .. } = region;
        let bounds = region.bounds();
        let [min, max] =
            [bounds.min, bounds.max].map(|corner| (corner.coords - self.grid_origin).map(f64::floor));
        let size = (max - min).add_scalar(1.0);
        let left = self.grid_origin.x + min.x;
        let top = self.grid_origin.y + max.y + 1.0;
        let to_pixels = Matrix3::from_rows(&[
            RowVector3::new(1.0 / pixel_size.x, 0.0, -left),
            RowVector3::new(0.0, -1.0 / pixel_size.y, top),
            RowVector3::new(0.0, 0.0, 1.0),
        ]);
        let projection = Projection {
            centre_column: -left - 0.5,
            columns_per_k: 1.0 / pixel_size.x,
            horizon_row: top - 0.5,
            rows_per_slope: 1.0 / pixel_size.y,
            pixel_size: pixel_size.into(),
            rows: Rows { top: 0, bottom: size.y as i32 },
            outline: Some(Outline::around(region.corners.map(|corner| to_pixels.transform_point(&corner)))),
            facing: Facing {
                quarter_turns,
                depth_scale: self.camera.depth_scale.turned(quarter_turns),
                to_camera_depth: plane_axes(quarter_turns) * self.camera.to_picture.row(2).transpose(),
            },
        };
        Some(Patch {
            area,
            size: [size.x as u32, size.y as u32],
            projection,
            homography: to_pixels * self.to_plane(quarter_turns),
        })
    }

    /// Chooses the upright plane that faces an area best, and the size of the pixels that it needs there.
    fn region_of(&self, area: &Area) -> Option<PlaneRegion> {
        let [xs, ys] = area.clone().map(|side| [f64::from(side.start) + 0.5, f64::from(side.end) - 0.5]);
        let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[x, y]| Vector3::new(xs[x], ys[y], 1.0));
        let directions = corners.map(|corner| self.camera.to_direction * corner);
        let least_depth = |quarter_turns: u32| {
            let forward = plane_axes(quarter_turns).row(2).transpose();
            directions.iter().map(|direction| direction.dot(&forward)).fold(f64::INFINITY, f64::min)
        };
        // A picture that is not tilted always faces forwards, however wide its field of view is.
        let turns = if self.camera.is_tilted() { 0..4 } else { 0..1 };
        let (depth, quarter_turns) =
            turns.map(|turns| (least_depth(turns), turns)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        if depth <= 0.0 {
            return None;
        }

        // An upright pixel is about as large as the least by which `k` and the slope change from one pixel to the next.
        let to_plane = self.to_plane(quarter_turns);
        let mut least = Vector::repeat(f64::INFINITY);
        let mut most = Vector::zeros();
        let mut limit = least;
        let corners = corners.map(|corner| {
            let projected = to_plane * corner;
            let point = Point::from(projected.xy() / projected.z);
            let gradients = [0, 1].map(|axis| {
                (to_plane.row(axis) - to_plane.row(2) * point[axis]).transpose().xy() / projected.z
            });
            let change = Vector::from(gradients.map(|gradient| gradient.norm()));
            // If the two gradients are nearly parallel, an upright pixel covers a long thin diamond of the frame.
            let sine = gradients[0].perp(&gradients[1]).abs() / change.product();
            least = least.inf(&change);
            most = most.sup(&change);
            limit = limit.inf(&(change * (MAX_PIXEL_SIDE * sine).min(MAX_PIXEL_WIDTH)));
            point
        });
        let pixel_size = least.component_mul(&most).map(f64::sqrt).inf(&limit);
        Some(PlaneRegion { quarter_turns, corners, pixel_size })
    }

    /// Returns the matrix that converts `(x, y, 1)` in the frame to a multiple of `(k, slope, 1)` on an upright plane.
    pub fn to_plane(&self, quarter_turns: u32) -> Matrix3<f64> {
        plane_axes(quarter_turns) * self.camera.to_direction
    }
}

impl PlaneRegion {
    /// Returns the box around the corners, measured in upright pixels.
    fn bounds(&self) -> Bounds {
        self.corners
            .iter()
            .map(|corner| Bounds::at(corner.coords.component_div(&self.pixel_size).into()))
            .collect()
    }

    fn cost(&self) -> f64 {
        let size = self.bounds().size().add_scalar(1.0);
        if size.product() > MAX_PIXELS {
            return f64::INFINITY;
        }
        let [a, b, c, d] = self.corners;
        cost(size, (c - a).perp(&(d - b)).abs() / 2.0 / self.pixel_size.product())
    }
}

impl Patch {
    /// Returns the number of pixels from the start of one column of the upright picture to the start of the next.
    pub fn stride(&self) -> usize {
        column_stride(self.size[1])
    }
}

/// Estimates the time to draw some of the pixels of a picture.
fn cost(size: Vector, pixels: f64) -> f64 {
    pixels + COLUMN_COST * size.x + ROW_COST * size.y + PATCH_COST
}

/// Returns the matrix that converts a direction in the camera's level frame to the axes of an upright plane that is
/// turned to the left: to its right, up, and forward.
fn plane_axes(quarter_turns: u32) -> Matrix3<f64> {
    let [cosine, sine] = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]][quarter_turns as usize];
    Matrix3::from_rows(&[
        RowVector3::new(sine, cosine, 0.0),
        RowVector3::new(0.0, 0.0, 1.0),
        RowVector3::new(cosine, -sine, 0.0),
    ])
}

fn halves(area: &Area, axis: usize) -> [Area; 2] {
    let middle = area[axis].start.midpoint(area[axis].end);
    let mut halves = [area.clone(), area.clone()];
    halves[0][axis].end = middle;
    halves[1][axis].start = middle;
    halves
}
