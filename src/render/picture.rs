//! Draws one picture with the chosen algorithm: directly if the camera is upright, and otherwise through a warp.

use std::sync::PoisonError;

use web_time::Instant;

use super::fast::{STRIP_WIDTH, StripJob, StripOutput};
use super::frame::Columns;
use super::lightmap::FrameLighting;
use super::options::{Algorithm, DrawOptions, FalseColor, RecordedView};
use super::pinhole::PinholeCamera;
use super::projection::Projection;
use super::reference::ReferenceRenderer;
use super::warp::Warp;
use super::{Camera, Frame, Renderer, ThreadPool};
use crate::assets::Color;
use crate::level::{Location, Scene};

/// The steepest pitch of the upright picture that the overlay explains, when the frame itself is tilted.
const MAX_RECORDED_PITCH: f64 = 45.0;
/// The columns of a tilted frame are shared out in wider groups, because a narrow patch wastes more of its work.
const WARPED_COLUMNS_PER_TASK: usize = 3 * STRIP_WIDTH;

#[derive(Clone, Copy)]
pub struct Picture<'a> {
    pub scene: Scene<'a>,
    pub camera: &'a Camera,
    pub eye: Location,
    pub size: [u32; 2],
}

enum Layout {
    Upright(Projection),
    Warped(Warp),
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
        if !is_drawn_by_record {
            let layout = if is_upright {
                Layout::Upright(sheared(camera.pitch))
            } else {
                Layout::Warped(Warp::new(pinhole, size))
            };
            self.draw_columns(&job, options.false_color, &layout, frame.columns_mut(0..size[0]), size[1]);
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

    /// Shares a frame's columns out among the threads, and draws them.
    fn draw_columns(
        &mut self,
        job: &StripJob,
        false_color: Option<FalseColor>,
        layout: &Layout,
        columns: Columns,
        height: u32,
    ) {
        let Self { algorithm, pool, fast, patch_pictures, .. } = self;
        let StripJob { scene, eye, angle, max_portals, output } = *job;
        let color_of_depth = false_color.and_then(|false_color| false_color.color_of_depth);
        let is_reference =
            *algorithm == Algorithm::Reference && (false_color.is_none() || color_of_depth.is_some());
        let draw_upright = |thread: usize, projection: Projection, columns: Columns| {
            if !is_reference {
                return fast.draw(thread, job, projection, columns);
            }
            let lighting = if let StripOutput::Textured(lighting) = output { lighting } else { None };
            let reference = ReferenceRenderer { scene, eye, angle, projection, max_portals, lighting };
            columns
                .into_chunks(1)
                .for_each(|column| draw_reference_column(&reference, column, color_of_depth));
        };
        let draw_warped = |thread: usize, warp: &Warp, mut columns: Columns| {
            let picture = &mut *patch_pictures[thread].lock().unwrap_or_else(PoisonError::into_inner);
            warp.for_each_patch([columns.range(), 0..height], &mut |patch| {
                let length = patch.size[0] as usize * patch.stride();
                picture.resize(picture.len().max(length), 0);
                draw_upright(
                    thread,
                    patch.projection,
                    Columns { pixels: &mut picture[..length], stride: patch.stride(), first: 0 },
                );
                fast.warp(patch, picture, &mut columns);
            });
        };
        let draw = || match layout {
            Layout::Upright(projection) => {
                pool.for_each_with_thread(columns.into_chunks(STRIP_WIDTH), |thread, columns| {
                    draw_upright(thread, *projection, columns);
                })
            }
            Layout::Warped(warp) => {
                pool.for_each_with_thread(columns.into_chunks(WARPED_COLUMNS_PER_TASK), |thread, columns| {
                    draw_warped(thread, warp, columns);
                })
            }
        };
        // The reference renderer can recurse thousands of sectors deep, which may not fit on the calling thread's stack.
        if is_reference { ThreadPool::with_large_stack(draw) } else { draw() }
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
