//! Divides a frame into strips of columns, and traverses the portals and paints the pixels of each strip in parallel.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use web_time::Instant;

use super::paint::InstructionSet;
use super::spans::{PaintBuffers, ReflectionBuffers, paint_strip};
use super::walk::{STRIP_WIDTH, Strip, View};
use crate::level::{Location, Scene};
use crate::render::ThreadPool;
use crate::render::frame::Columns;
use crate::render::lightmap::FrameLighting;
use crate::render::projection::Projection;

pub struct FastRenderer {
    pub instruction_set: InstructionSet,
    /// One set of buffers for each thread, reused so that a steady frame allocates nothing.
    buffers: Vec<Mutex<ThreadBuffers>>,
}

#[derive(Default)]
struct ThreadBuffers {
    strip: Strip,
    paint: PaintBuffers,
    reflection: ReflectionBuffers,
}

/// What all the strips of a frame have in common.
#[derive(Clone, Copy)]
pub struct StripJob<'a> {
    pub scene: Scene<'a>,
    pub eye: Location,
    pub angle: f64,
    pub max_portals: u32,
    pub output: StripOutput<'a>,
}

/// A function that paints a strip's columns from its spans.
pub type StripPainter = fn(Scene, &Strip, &mut Columns);

/// What is painted once a strip's visible surfaces have been found.
#[derive(Clone, Copy)]
pub enum StripOutput<'a> {
    /// The textures, with the lightmaps and the moving lights if the level has any.
    Textured(Option<FrameLighting<'a>>),
    Custom(StripPainter),
    /// Nothing is painted. The portal traversal runs only so that the debugging tools can inspect its results.
    Nothing,
}

#[derive(Debug, Default)]
pub struct RecordedStrip {
    pub strip: Strip,
    pub walk_time: Duration,
    pub paint_time: Duration,
}

impl FastRenderer {
    pub fn new(threads: usize) -> Self {
        Self {
            instruction_set: InstructionSet::best(),
            buffers: (0..threads).map(|_| Mutex::default()).collect(),
        }
    }

    /// Draws the scene into some columns, with the buffers of one of the pool's threads.
    pub fn draw(&self, thread: usize, job: &StripJob, projection: Projection, columns: Columns) {
        let ThreadBuffers { strip, paint, reflection } = &mut *self.buffers_of(thread);
        for mut columns in columns.into_chunks(STRIP_WIDTH) {
            job.walk(strip, projection, &columns);
            self.paint(job, strip, paint, reflection, &mut columns);
        }
    }

    /// Draws the scene on all the threads, and stores each strip's traversal results and timings in `record`.
    pub fn record(
        &self,
        pool: &mut ThreadPool,
        job: &StripJob,
        projection: Projection,
        columns: Columns,
        record: &mut Vec<RecordedStrip>,
    ) {
        record.resize_with(columns.range().len().div_ceil(STRIP_WIDTH), RecordedStrip::default);
        pool.for_each_with_thread(
            columns.into_chunks(STRIP_WIDTH).zip(record),
            |thread, (mut columns, recorded)| {
                let started = Instant::now();
                job.walk(&mut recorded.strip, projection, &columns);
                recorded.walk_time = started.elapsed();
                let ThreadBuffers { paint, reflection, .. } = &mut *self.buffers_of(thread);
                self.paint(job, &recorded.strip, paint, reflection, &mut columns);
                recorded.paint_time = started.elapsed() - recorded.walk_time;
            },
        );
    }

    fn paint(
        &self,
        job: &StripJob,
        strip: &Strip,
        buffers: &mut PaintBuffers,
        reflection: &mut ReflectionBuffers,
        columns: &mut Columns,
    ) {
        match job.output {
            StripOutput::Textured(lighting) => {
                paint_strip(self.instruction_set, job.scene, lighting, strip, buffers, reflection, columns);
            }
            StripOutput::Custom(paint) => paint(job.scene, strip, columns),
            StripOutput::Nothing => {}
        }
    }

    fn buffers_of(&self, thread: usize) -> MutexGuard<'_, ThreadBuffers> {
        self.buffers[thread].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl StripJob<'_> {
    fn walk(&self, strip: &mut Strip, projection: Projection, columns: &Columns) {
        let view = View::new(self.eye, self.angle, projection.facing.quarter_turns);
        strip.walk(self.scene, view, projection, columns.range(), self.max_portals);
    }
}
