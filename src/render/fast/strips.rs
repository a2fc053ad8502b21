//! Divides a frame into strips of columns, and traverses the portals and paints the pixels of each strip in parallel.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::paint::InstructionSet;
use super::spans::paint_strip;
use super::walk::{STRIP_WIDTH, Strip, View};
use crate::level::{Location, Scene};
use crate::render::ThreadPool;
use crate::render::fog::RayFog;
use crate::render::frame::Columns;
use crate::render::projection::Projection;

pub struct FastRenderer {
    pub instruction_set: InstructionSet,
    /// One set of buffers for each thread, reused so that a steady frame allocates nothing.
    buffers: Vec<Mutex<ThreadBuffers>>,
}

#[derive(Default)]
struct ThreadBuffers {
    strip: Strip,
    fog: Vec<RayFog>,
}

/// What all the strips of a frame have in common.
pub struct StripJob<'a> {
    pub scene: Scene<'a>,
    pub eye: Location,
    pub angle: f64,
    pub projection: Projection,
    pub max_portals: u32,
    pub output: StripOutput,
}

/// A function that paints a strip's columns from its spans.
pub type StripPainter = fn(Scene, &Strip, &mut Columns);

/// What is painted once a strip's visible surfaces have been found.
#[derive(Clone, Copy)]
pub enum StripOutput {
    Textured,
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

    /// Draws the scene into `columns`. If `record` is given, it receives each strip's traversal results and timings.
    pub fn draw(
        &self,
        pool: &mut ThreadPool,
        job: &StripJob,
        mut columns: Columns,
        record: Option<&mut Vec<RecordedStrip>>,
    ) {
        let view = View::new(job.eye, job.angle);
        let walk = |strip: &mut Strip, columns: &Columns| {
            strip.walk(job.scene, view, job.projection, columns.range(), job.max_portals);
        };
        let paint = |strip: &Strip, fog: &mut Vec<RayFog>, columns: &mut Columns| match job.output {
            StripOutput::Textured => paint_strip(self.instruction_set, job.scene, strip, fog, columns),
            StripOutput::Custom(paint) => paint(job.scene, strip, columns),
            StripOutput::Nothing => {}
        };
        let buffers_of = |thread: usize| self.buffers[thread].lock().unwrap_or_else(PoisonError::into_inner);

        let Some(record) = record else {
            return pool.for_each_with_thread(columns.chunks_mut(STRIP_WIDTH), |thread, mut columns| {
                let ThreadBuffers { strip, fog } = &mut *buffers_of(thread);
                walk(strip, &columns);
                paint(strip, fog, &mut columns);
            });
        };
        record.resize_with(columns.range().len().div_ceil(STRIP_WIDTH), RecordedStrip::default);
        pool.for_each_with_thread(
            columns.chunks_mut(STRIP_WIDTH).zip(record),
            |thread, (mut columns, recorded)| {
                let started = Instant::now();
                walk(&mut recorded.strip, &columns);
                recorded.walk_time = started.elapsed();
                paint(&recorded.strip, &mut buffers_of(thread).fog, &mut columns);
                recorded.paint_time = started.elapsed() - recorded.walk_time;
            },
        );
    }
}
