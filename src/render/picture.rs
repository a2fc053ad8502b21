//! Draws one picture with the chosen algorithm: directly if the camera is upright, and otherwise through a warp.

use std::time::Instant;

use super::fast::{StripJob, StripOutput};
use super::frame::Columns;
use super::lightmap::FrameLighting;
use super::options::{Algorithm, DrawOptions, FalseColor, RecordedView};
use super::pinhole::PinholeCamera;
use super::projection::Projection;
use super::reference::ReferenceRenderer;
use super::{Camera, Frame, Renderer, ThreadPool};
use crate::assets::Color;
use crate::level::{Location, Scene};

/// The steepest pitch of the upright picture that the overlay explains, when the frame itself is tilted.
const MAX_RECORDED_PITCH: f64 = 45.0;

#[derive(Clone, Copy)]
pub struct Picture<'a> {
    pub scene: Scene<'a>,
    pub camera: &'a Camera,
    pub eye: Location,
    pub size: [u32; 2],
}

impl Renderer {
    pub(super) fn draw_picture(
        &mut self,
        Picture { scene, camera, eye, size }: Picture,
        lighting: Option<FrameLighting>,
        frame: &mut Frame,
        options: &mut DrawOptions,
    ) {
        let output = options
            .false_color
            .map_or(StripOutput::Textured(lighting), |colors| StripOutput::Custom(colors.paint_strip));
        let max_portals = options.max_portals.unwrap_or(u32::MAX);
        let job = StripJob { scene, eye, angle: camera.angle, max_portals, output };
        let pinhole = PinholeCamera::new(camera, size, scene.level.vertical_stretch);
        let is_upright = !camera.is_tilted() && camera.roll % 360.0 == 0.0;
        let sheared =
            |pitch| Projection::new(&Camera { pitch, ..*camera }, size, scene.level.vertical_stretch);

        // An upright frame of the fast renderer is recorded while it is drawn. Any other is walked once more for that.
        let is_drawn_by_record = is_upright && self.algorithm == Algorithm::Fast && options.record.is_some();
        let started = options.record.is_some().then(Instant::now);
        if !is_upright {
            let mut warp = std::mem::take(&mut self.warp);
            warp.plan(&pinhole, size);
            self.draw_upright(&job, options.false_color, warp.pictures());
            self.fast.warp(&mut self.pool, &warp, frame.columns_mut(0..size[0]));
            self.warp = warp;
        } else if !is_drawn_by_record {
            let whole = (sheared(camera.pitch), frame.columns_mut(0..size[0]));
            self.draw_upright(&job, options.false_color, std::iter::once(whole));
        }
        if let Some((record, started)) = options.record.as_mut().zip(started) {
            record.other_paint_time = started.elapsed() * self.pool.size() as u32;
            record.view = Some(RecordedView { eye, angle: camera.angle, camera: pinhole, max_portals });
            let max_pitch = if camera.shear { 90.0 } else { MAX_RECORDED_PITCH };
            let projection = sheared(camera.pitch.clamp(-max_pitch, max_pitch));
            let job = if is_drawn_by_record { job } else { StripJob { output: StripOutput::Nothing, ..job } };
            self.fast.record(
                &mut self.pool,
                &job,
                projection,
                frame.columns_mut(0..size[0]),
                &mut record.strips,
            );
        }
    }

    /// Draws some upright pictures from the same eye.
    fn draw_upright<'a>(
        &mut self,
        job: &StripJob,
        false_color: Option<FalseColor>,
        pictures: impl Iterator<Item = (Projection, Columns<'a>)> + Send,
    ) {
        let StripJob { scene, eye, angle, max_portals, output } = *job;
        let color_of_depth = false_color.and_then(|false_color| false_color.color_of_depth);
        if self.algorithm == Algorithm::Fast || (false_color.is_some() && color_of_depth.is_none()) {
            return self.fast.draw(&mut self.pool, job, pictures);
        }
        let lighting = if let StripOutput::Textured(lighting) = output { lighting } else { None };
        let columns = pictures
            .flat_map(|(projection, columns)| columns.into_chunks(1).map(move |column| (projection, column)));
        // The recursion can go thousands of sectors deep, which may not fit on the calling thread's stack.
        ThreadPool::with_large_stack(|| {
            self.pool.for_each(columns, |(projection, column)| {
                let reference = ReferenceRenderer { scene, eye, angle, projection, max_portals, lighting };
                draw_reference_column(&reference, column, color_of_depth);
            });
        });
    }
}

/// Draws one column with the reference renderer, as its colours or else as its depths.
fn draw_reference_column(
    reference: &ReferenceRenderer,
    column: Columns,
    color_of_depth: Option<fn(f64) -> Color>,
) {
    let ReferenceRenderer { scene, projection, .. } = reference;
    let x = column.first;
    for ((row, output), pixel) in (0..).zip(column.pixels).zip(reference.draw_column(x)) {
        let in_metres = |depth| projection.camera_depth(depth, projection.k(x), row) / scene.level.scale;
        let color = match color_of_depth {
            Some(color_of) => pixel.depth.map(in_metres).map_or(Color::default(), color_of),
            None => Color(pixel.color.map(|channel| channel as u8).into()),
        };
        *output = color.pixel();
    }
}
