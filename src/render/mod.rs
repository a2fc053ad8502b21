//! The column renderer: threads take strips, walk their rays, and paint the spans.

mod crew;
mod frame;
mod light;
mod paint;
mod stamp;
mod surfaces;
mod tilt;
pub mod trace;

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crew::ThreadPool;
pub use frame::Frame;
pub use light::{RayFog, SurfaceLight};
use paint::InstructionSet;
pub use stamp::Blit;
use tilt::Roll;

use crate::query::{Budget, Camera, ColumnMask, Projection, Scene, Strip, View};

/// Columns in a strip. Wider ones query the BSP trees less often; narrower ones test fewer walls for each ray.
pub const STRIP_WIDTH: usize = 64;
const _: () = assert!(STRIP_WIDTH <= ColumnMask::CAPACITY);
/// The most sectors that one column may pass through.
pub const MAX_SECTORS_PER_RAY: u32 = 4096;
/// The most links and mirrors that one ray may pass through. The picture fades out over the last half of them.
pub const MAX_LINKS: u32 = 24;
const MAX_THREADS: usize = 256;

/// Draws frames. It keeps its threads and its memory from one to the next, and nothing else. It draws the world
/// alone: no weapon, figures or messages.
///
/// ```
/// use sectorcast::{Frame, Input, Renderer, World};
/// # let map = sectorcast::Map::from_json(r#"{ "player": { "at": [2, 3] }, "sectors": [{ "outline": { "rect": [0, 0, 8, 6] } }] }"#);
///
/// let mut world = World::new(&map)?;
/// let (mut renderer, mut frame) = (Renderer::new(), Frame::new(320, 180));
/// let mut screen = vec![0; 320 * 180 * 4]; // Such as the texture of your own window.
/// for _ in 0..3 {
///     world.tick(&Input::default());
///     renderer.render(&world, &world.camera(), &mut frame);
///     frame.write_rgba(&mut screen);
/// }
/// assert_eq!(screen, frame.to_rgba());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Renderer {
    painters: InstructionSet,
    pool: ThreadPool,
    /// One for each of the crew.
    workers: Vec<Mutex<Worker>>,
    /// What a rolled camera's frame is looked up in.
    upright: Option<Frame>,
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Renderer").field("threads", &self.threads()).finish_non_exhaustive()
    }
}

/// One thread's memory.
#[derive(Debug, Default)]
pub struct Worker {
    strip: Strip,
    fog: Vec<RayFog>,
}

/// Paints the columns of a strip, each so many pixels long.
pub type FalseColor = fn(Scene, &Strip, &mut [u32], usize);

/// What the renderer did for one frame, for the overlay.
#[derive(Debug, Default)]
pub struct FrameRecord {
    /// Asks for the picture in this many of the frame's first columns alone.
    pub width: Option<u32>,
    /// Asks the walk to stop after so many portals.
    pub deepest: Option<u32>,
    /// Asks for this to be painted over each strip, in place of what its spans show.
    pub false_color: Option<FalseColor>,
    tilt: Option<Roll>,
    /// From left to right.
    pub strips: Vec<RecordedStrip>,
}

#[derive(Debug, Default)]
pub struct RecordedStrip {
    pub strip: Strip,
    /// Spent on walking it, and on painting it.
    pub times: [Duration; 2],
}

impl FrameRecord {
    /// The column and row of the walk that a pixel of the frame shows: the same, unless the camera is rolled.
    pub fn source(&self, x: u32, y: u32) -> [u32; 2] {
        self.tilt.map_or([x, y], |tilt| tilt.source(x, y))
    }

    /// The strip that has a column of the walk, and the column's place in it.
    pub fn column(&self, index: u32) -> Option<(&Strip, usize)> {
        let strip = &self.strips.get(index as usize / STRIP_WIDTH)?.strip;
        let place = index as usize % STRIP_WIDTH;
        (place < strip.columns.len()).then_some((strip, place))
    }
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}

impl Renderer {
    /// With a thread for each core.
    pub fn new() -> Self {
        Self::with_threads(std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// With so many threads, the caller's included. The pixels do not depend on it.
    ///
    /// It paints with AVX2 where the processor has it, unless `SECTORCAST_SIMD=portable` is set.
    pub fn with_threads(threads: usize) -> Self {
        let crew = ThreadPool::new(threads.clamp(1, MAX_THREADS) - 1);
        let workers = (0..crew.size()).map(|_| Mutex::default()).collect();
        Self { painters: InstructionSet::best(), pool: crew, workers, upright: None }
    }

    pub(crate) fn threads(&self) -> usize {
        self.workers.len()
    }

    pub(crate) fn simd(&self) -> &'static str {
        self.painters.name()
    }

    /// Writes every pixel. With a `record`, it draws as that asks, and keeps there what the walk found.
    pub(crate) fn draw(
        &mut self,
        scene: Scene,
        camera: &Camera,
        frame: &mut Frame,
        mut record: Option<&mut FrameRecord>,
    ) {
        let mut size = frame.size();
        size[0] =
            record.as_ref().and_then(|record| record.width).map_or(size[0], |width| width.clamp(1, size[0]));
        let tilt = Roll::new(camera.roll, size).filter(|_| camera.roll.is_finite());
        record.iter_mut().for_each(|record| record.tilt = tilt);
        let lens = |drawn: [u32; 2]| Projection::screen(camera, drawn, size[0], scene.level.vertical_stretch);
        let stride = frame.stride();
        let pixels = &mut frame.columns_mut()[..size[0] as usize * stride];
        let Some(tilt) = tilt else {
            return self.draw_upright(scene, camera, lens(size), pixels, stride, record);
        };

        let spare = self.upright.take().filter(|spare| spare.size() == tilt.upright_size());
        let mut upright = spare.unwrap_or_else(|| Frame::of_any_size(tilt.upright_size()));
        let lens = lens(upright.size());
        let upright_stride = upright.stride();
        self.draw_upright(scene, camera, lens, upright.columns_mut(), upright_stride, record);
        self.for_each_parallel((0..).zip(pixels.chunks_mut(stride)), |_, (x, column)| {
            tilt.fill(&upright, x, column)
        });
        self.upright = Some(upright);
    }

    fn draw_upright(
        &mut self,
        scene: Scene,
        camera: &Camera,
        lens: Projection,
        pixels: &mut [u32],
        stride: usize,
        record: Option<&mut FrameRecord>,
    ) {
        let eye = camera.eye_location(scene);
        let (deepest, false_color) =
            record.as_ref().map_or((None, None), |record| (record.deepest, record.false_color));
        let budget = Budget {
            steps: MAX_SECTORS_PER_RAY,
            portals: deepest.unwrap_or(u32::MAX),
            links: MAX_LINKS,
            depth: f64::INFINITY,
            sprites: true,
        };
        let kept = record.map(|record| {
            record.strips.resize_with(
                eye.map_or(0, |_| pixels.len().div_ceil(STRIP_WIDTH * stride)),
                Default::default,
            );
            &mut record.strips
        });
        let Some(view) = eye.map(|eye| View::new(eye, camera.angle)) else {
            return pixels.fill(surfaces::VOID);
        };
        let kept = kept.into_iter().flatten().map(Some).chain(std::iter::repeat_with(|| None));
        let strips = pixels.chunks_mut(STRIP_WIDTH * stride);
        let painters = self.painters;
        self.for_each_parallel(
            strips.zip(kept).enumerate(),
            |Worker { strip, fog: hazes }, (index, (pixels, kept))| {
                let first = (index * STRIP_WIDTH) as u32;
                let (strip, times) =
                    kept.map_or((strip, None), |kept| (&mut kept.strip, Some(&mut kept.times)));
                let started = times.is_some().then(Instant::now);
                strip.walk(scene, view, lens, first..first + (pixels.len() / stride) as u32, budget);
                let walking = started.map(|started| started.elapsed());
                surfaces::paint(painters, scene, strip, hazes, pixels, stride);
                false_color.inspect(|paint| paint(scene, strip, pixels, stride));
                if let (Some(times), Some(started), Some(walking)) = (times, started, walking) {
                    *times = [walking, started.elapsed() - walking];
                }
            },
        );
    }

    /// Each thread takes the next job as soon as it is free, the caller's too.
    pub(crate) fn for_each_parallel<J>(
        &mut self,
        jobs: impl Iterator<Item = J> + Send,
        run: impl Fn(&mut Worker, J) + Sync,
    ) {
        let jobs = Mutex::new(jobs);
        self.pool.run(&|member| {
            let worker = &mut self.workers[member].lock().unwrap_or_else(PoisonError::into_inner);
            std::iter::from_fn(|| jobs.lock().ok()?.next()).for_each(|job| run(worker, job));
        });
    }
}
