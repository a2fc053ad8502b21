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

use super::frame::{Columns, column_stride};
use super::pinhole::PinholeCamera;
use super::projection::{Facing, Projection, Rows};
use crate::geometry::{Bounds, Point, Vector};

/// An estimate of the time that a patch takes besides its pixels, measured in pixels: for each column, for each row,
/// and for the patch as a whole.
const COLUMN_COST: f64 = 120.0;
const ROW_COST: f64 = 16.0;
const PATCH_COST: f64 = 4000.0;
/// No side of an upright pixel may be longer than this many pixels of the frame.
const MAX_PIXEL_LENGTH: f64 = 1.3;
/// A patch that costs this many times as much as its own area is always divided.
const MAX_OVERSAMPLING: f64 = 4.0;

/// The patches of one frame, and their upright pictures. The next frame reuses the buffers.
#[derive(Default)]
pub struct Warp {
    pub patches: Vec<Patch>,
    /// The upright pictures, one after another.
    pub pixels: Vec<u32>,
}

#[derive(Clone, Debug)]
pub struct Patch {
    /// The columns and the rows of the frame that the patch fills.
    pub area: [Range<u32>; 2],
    /// The size and the projection of the upright picture.
    pub size: [u32; 2],
    pub projection: Projection,
    /// Converts `(x, y, 1)` in the frame to a multiple of `(x, y, 1)` in the upright picture. Both are measured in
    /// pixels from the top left corner.
    pub homography: Matrix3<f64>,
    /// The index of the upright picture's first pixel in `Warp::pixels`.
    pub start: usize,
}

impl Warp {
    /// Cuts a frame into patches, and makes room for their pictures.
    pub fn plan(&mut self, camera: &PinholeCamera, [width, height]: [u32; 2]) {
        self.patches.clear();
        self.add_patches(camera, [0..width, 0..height]);
        let mut length = 0;
        for patch in &mut self.patches {
            patch.start = length;
            length += patch.len();
        }
        self.pixels.resize(length.max(self.pixels.len()), 0);
    }

    /// Covers an area with one patch, unless halving it across or down is cheaper.
    fn add_patches(&mut self, camera: &PinholeCamera, area: [Range<u32>; 2]) {
        let cost_of = |area: &[Range<u32>; 2]| {
            Patch::new(camera, area.clone()).map_or(f64::INFINITY, |patch| patch.cost())
        };
        let longer_axis = usize::from(area[1].len() > area[0].len());
        let axes = [longer_axis, 1 - longer_axis].into_iter().filter(|&axis| area[axis].len() > 1);
        let splits = axes
            .map(|axis| halves(&area, axis))
            .map(|halves| (halves.iter().map(cost_of).sum::<f64>(), halves));
        let best_split = splits.min_by(|a, b| a.0.total_cmp(&b.0));

        let limit = MAX_OVERSAMPLING * cost_of_size(area.clone().map(|side| side.len() as f64));
        match (Patch::new(camera, area), best_split) {
            // A picture that is only rolled has the same pixel size everywhere, so it is drawn whole.
            (Some(patch), _) if patch.is_affine() && patch.cost() <= limit => self.patches.push(patch),
            (Some(patch), Some((split_cost, _))) if patch.cost() <= split_cost.min(limit) => {
                self.patches.push(patch)
            }
            (_, Some((_, halves))) => halves.into_iter().for_each(|half| self.add_patches(camera, half)),
            (patch, None) => self.patches.extend(patch),
        }
    }

    /// Yields the upright picture of each patch, to be drawn into.
    pub fn pictures(&mut self) -> impl Iterator<Item = (Projection, Columns<'_>)> {
        let mut rest = &mut self.pixels[..];
        self.patches.iter().map(move |patch| {
            let pixels = rest.split_off_mut(..patch.len()).expect("the plan made room for every patch");
            (patch.projection, Columns { pixels, stride: patch.stride(), first: 0 })
        })
    }
}

impl Patch {
    /// Returns the patch for an area of the frame, or `None` if no upright plane has all of that area in front of it.
    pub fn new(camera: &PinholeCamera, area: [Range<u32>; 2]) -> Option<Self> {
        let [xs, ys] = area.clone().map(|side| [f64::from(side.start) + 0.5, f64::from(side.end) - 0.5]);
        let corners = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]| Vector3::new(xs[x], ys[y], 1.0));
        let least_depth = |quarter_turns: u32| {
            let depth = plane_axes(quarter_turns).row(2) * camera.to_direction;
            corners.iter().map(|corner| (depth * corner).x).fold(f64::INFINITY, f64::min)
        };
        // A picture that is not tilted always faces forwards, however wide its field of view is.
        let turns = if camera.depth_scale.is_one() { 0..1 } else { 0..4 };
        let (depth, quarter_turns) =
            turns.map(|turns| (least_depth(turns), turns)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        if depth <= 0.0 {
            return None;
        }

        // Find the range of `k` and of the slope, and the least that each changes from one pixel to the next.
        let to_plane = plane_axes(quarter_turns) * camera.to_direction;
        let mut bounds = Bounds::EMPTY;
        let mut pixel_size = Vector::repeat(f64::INFINITY);
        let mut margin = Vector::repeat(f64::INFINITY);
        for corner in corners {
            let projected = to_plane * corner;
            let point = Point::from(projected.xy() / projected.z);
            bounds = bounds.union(Bounds::at(point));
            let gradients = [0, 1].map(|axis| (to_plane.row(axis) - to_plane.row(2) * point[axis]).transpose().xy() / projected.z);
            // If the two gradients are nearly parallel, an upright pixel covers a long thin diamond of the frame.
            let sine = gradients[0].perp(&gradients[1]).abs() / (gradients[0].norm() * gradients[1].norm());
            for axis in 0..2 {
                pixel_size[axis] = pixel_size[axis].min(gradients[axis].norm() * (MAX_PIXEL_LENGTH * sine).min(1.0));
                margin[axis] = margin[axis].min(gradients[axis].abs().sum());
            }
        }
        let size =
            (bounds.size() + margin).component_div(&pixel_size).map(|side| (side - 1e-6).ceil().max(1.0));
        let centre = bounds.centre().coords.component_div(&pixel_size);
        let projection = Projection {
            centre_column: (size.x - 1.0) / 2.0 - centre.x,
            columns_per_k: 1.0 / pixel_size.x,
            horizon_row: (size.y - 1.0) / 2.0 + centre.y,
            rows_per_slope: 1.0 / pixel_size.y,
            pixel_size: pixel_size.into(),
            rows: Rows { top: 0, bottom: size.y as i32 },
            facing: Facing {
                quarter_turns,
                depth_scale: camera.depth_scale.turned(quarter_turns),
                to_camera_depth: plane_axes(quarter_turns) * camera.to_picture.row(2).transpose(),
            },
        };
        let to_pixels = Matrix3::from_rows(&[
            RowVector3::new(projection.columns_per_k, 0.0, projection.centre_column + 0.5),
            RowVector3::new(0.0, -projection.rows_per_slope, projection.horizon_row + 0.5),
            RowVector3::new(0.0, 0.0, 1.0),
        ]);
        let size = [size.x as u32, size.y as u32];
        Some(Self { area, size, projection, homography: to_pixels * to_plane, start: 0 })
    }

    /// Returns the number of pixels from the start of one column of the upright picture to the start of the next.
    pub fn stride(&self) -> usize {
        column_stride(self.size[1])
    }

    pub fn len(&self) -> usize {
        self.size[0] as usize * self.stride()
    }

    fn cost(&self) -> f64 {
        cost_of_size(self.size.map(f64::from))
    }

    fn is_affine(&self) -> bool {
        self.homography.m31 == 0.0 && self.homography.m32 == 0.0
    }
}

fn cost_of_size([width, height]: [f64; 2]) -> f64 {
    (width + ROW_COST) * (height + COLUMN_COST) + PATCH_COST
}

/// Returns the matrix that converts a direction in the camera's level frame to the axes of an upright plane that is
/// turned to the left: to its right, up, and forward.
pub fn plane_axes(quarter_turns: u32) -> Matrix3<f64> {
    let [cosine, sine] = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]][quarter_turns as usize];
    Matrix3::from_rows(&[
        RowVector3::new(sine, cosine, 0.0),
        RowVector3::new(0.0, 0.0, 1.0),
        RowVector3::new(cosine, -sine, 0.0),
    ])
}

fn halves(area: &[Range<u32>; 2], axis: usize) -> [[Range<u32>; 2]; 2] {
    let middle = area[axis].start.midpoint(area[axis].end);
    let mut halves = [area.clone(), area.clone()];
    halves[0][axis].end = middle;
    halves[1][axis].start = middle;
    halves
}
