//! Relates the pixels of a recorded frame to the rays behind them, however the camera was tilted or rolled.

use nalgebra::Vector3;

use super::fast::{STRIP_WIDTH, Span, Strip, View};
use super::options::{FrameRecord, RecordedView};
use super::warp::Warp;
use super::{Camera, PinholeCamera};
use crate::geometry::{Point, Segment, heading};
use crate::level::Scene;

/// What one pixel shows.
pub struct PixelHit {
    /// The walk of the pixel's own ray, as a strip of one column.
    pub strip: Strip,
    pub span: Span,
    /// The depth of the surface along the camera's axis.
    pub depth: f64,
}

impl FrameRecord {
    /// Returns a record without any strips, which is enough for [`pick`](Self::pick).
    pub fn of_view(scene: Scene, camera: &Camera, pinhole: PinholeCamera) -> Self {
        let view = camera.eye_location(scene).map(|eye| RecordedView {
            eye,
            angle: camera.angle,
            camera: pinhole,
            max_portals: u32::MAX,
        });
        Self { view, ..Self::default() }
    }

    /// Walks the ray of one pixel of the frame, and returns what it hits.
    pub fn pick(&self, scene: Scene, x: u32, y: u32) -> Option<PixelHit> {
        let view = self.view?;
        let warp = Warp::new(view.camera, [1, 1]);
        let mut projection = warp.patch([x..x + 1, y..y + 1])?.projection;
        // The patch has one pixel, which is moved so that its centre is exactly on the ray.
        let on_plane = warp.to_plane(projection.facing.quarter_turns)
            * Vector3::new(f64::from(x) + 0.5, f64::from(y) + 0.5, 1.0);
        projection.centre_column = -on_plane.x / on_plane.z * projection.columns_per_k;
        projection.horizon_row = on_plane.y / on_plane.z * projection.rows_per_slope;

        let mut strip = Strip::default();
        strip.walk(
            scene,
            View::new(view.eye, view.angle, projection.facing.quarter_turns),
            projection,
            0..1,
            view.max_portals,
        );
        let span = strip.span_at_pixel(scene, 0, 0)?;
        let depth = projection.camera_depth(strip.depth_at(scene, &span, 0), strip.k(0), 0);
        Some(PixelHit { strip, span, depth })
    }

    /// Returns the recorded column whose ray runs most nearly the same way as a pixel's, as seen from above.
    #[cfg(feature = "app")]
    pub fn column_under(&self, x: u32, y: u32) -> Option<u32> {
        let direction =
            self.view?.camera.to_direction * Vector3::new(f64::from(x) + 0.5, f64::from(y) + 0.5, 1.0);
        let last = &self.strips.last()?.strip;
        let column = last.projection.centre_column
            + direction.y / direction.x.max(1e-9) * last.projection.columns_per_k;
        Some((column.round() as u32).min(last.columns.end - 1))
    }

    /// Returns a line in the frame that is long enough to run through everything that a recorded column shows.
    pub fn line_of_column(&self, x: u32) -> Option<Segment> {
        let (strip, column) = self.column(x)?;
        let camera = self.view?.camera;
        // The column's half-plane is cut off at the zenith, at the nadir, or where it passes behind the camera.
        let [ahead, up] =
            [Vector3::new(1.0, strip.k(column), 0.0), Vector3::z()].map(|axis| camera.to_picture * axis);
        let at = |degrees: i32| {
            let tilt = heading(degrees.into());
            let projected = ahead * tilt.x + up * tilt.y;
            (projected.z > 0.01).then(|| Point::from(projected.xy() / projected.z))
        };
        let mut points = (-90..=90).filter_map(at);
        Some(Segment::new(points.next()?, points.next_back()?))
    }

    /// Returns the recorded strip of columns that contains the column `x`, and the column's index within that strip.
    pub fn column(&self, x: u32) -> Option<(&Strip, usize)> {
        let strip = &self.strips.get(x as usize / STRIP_WIDTH)?.strip;
        let index = x as usize % STRIP_WIDTH;
        (index < strip.columns.len()).then_some((strip, index))
    }
}
