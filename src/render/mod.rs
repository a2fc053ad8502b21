//! The column renderer: threads take strips, walk their rays, and paint the spans.

mod frame;
mod light;
mod paint;
mod surfaces;

use std::sync::Mutex;
use std::time::{Duration, Instant};

pub use frame::Frame;
use paint::Painters;

use crate::cast::{Budget, Camera, Column, Lens, Scene, Strip, View};

/// Columns in a strip. Wider ones query the BSP trees less often; narrower ones test fewer walls for each ray.
const STRIP_WIDTH: usize = 32;
/// The most sectors that one column may pass through.
const STEP_BUDGET: usize = 4096;
const MAX_THREADS: usize = 256;

/// Draws frames. It keeps its threads and its memory from one to the next, and nothing else.
#[derive(Debug)]
pub struct Renderer {
    painters: Painters,
    /// The threads beside the caller's.
    pool: Option<rayon::ThreadPool>,
    /// One for each thread.
    workers: Vec<Worker>,
}

/// One thread's memory.
#[derive(Debug, Default)]
pub struct Worker {
    strip: Strip,
    hazes: Vec<light::Haze>,
}

/// What the renderer did for one frame, for the overlay.
#[derive(Debug, Default)]
pub struct Record {
    /// Asks for the picture in this many of the frame's first columns alone.
    pub width: Option<u32>,
    /// Asks the walk to stop after so many portals.
    pub deepest: Option<u32>,
    /// From left to right.
    pub strips: Vec<Kept>,
}

#[derive(Debug, Default)]
pub struct Kept {
    pub strip: Strip,
    /// Spent on walking it, and on painting it.
    pub times: [Duration; 2],
}

impl Record {
    pub fn columns(&self) -> impl Iterator<Item = (&Strip, &Column)> {
        self.strips.iter().flat_map(|kept| kept.strip.columns.iter().map(move |column| (&kept.strip, column)))
    }

    pub fn column(&self, index: u32) -> Option<(&Strip, &Column)> {
        let strip = &self.strips.get(index as usize / STRIP_WIDTH)?.strip;
        Some((strip, strip.columns.get(index as usize % STRIP_WIDTH)?))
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
        let pool = (threads > 1)
            .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads.min(MAX_THREADS) - 1).build());
        let pool =
            pool.and_then(|pool| pool.inspect_err(|error| log::warn!("drawing on one thread: {error}")).ok());
        let threads = 1 + pool.as_ref().map_or(0, rayon::ThreadPool::current_num_threads);
        Self { painters: Painters::best(), pool, workers: (0..threads).map(|_| Worker::default()).collect() }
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
        record: Option<&mut Record>,
    ) {
        let (eye, mut size, stride) = (camera.spot(scene), frame.size(), frame.stride());
        let mut budget = Budget { steps: STEP_BUDGET, portals: u32::MAX };
        let kept = record.map(|record| {
            size[0] = record.width.map_or(size[0], |width| width.clamp(1, size[0]));
            budget.portals = record.deepest.unwrap_or(u32::MAX);
            record
                .strips
                .resize_with(eye.map_or(0, |_| (size[0] as usize).div_ceil(STRIP_WIDTH)), Default::default);
            &mut record.strips
        });
        let Some(eye) = eye else { return frame.fill(surfaces::VOID) };
        let (view, lens) =
            (View::new(eye, camera.angle), Lens::screen(camera, size, scene.level.vertical_stretch));
        let kept = kept.into_iter().flatten().map(Some).chain(std::iter::repeat_with(|| None));
        let strips = frame.columns_mut()[..size[0] as usize * stride].chunks_mut(STRIP_WIDTH * stride);
        let painters = self.painters;
        self.share(strips.zip(kept).enumerate(), |Worker { strip, hazes }, (index, (pixels, kept))| {
            let first = (index * STRIP_WIDTH) as u32;
            let (strip, times) = kept.map_or((strip, None), |kept| (&mut kept.strip, Some(&mut kept.times)));
            let started = times.is_some().then(Instant::now);
            strip.walk(scene, view, lens, first..first + (pixels.len() / stride) as u32, budget);
            let walking = started.map(|started| started.elapsed());
            light::gather_haze(scene, strip, hazes);
            painters.paint(surfaces::Job { scene, strip, hazes }, pixels, stride);
            if let (Some(times), Some(started), Some(walking)) = (times, started, walking) {
                *times = [walking, started.elapsed() - walking];
            }
        });
    }

    /// Each thread takes the next job as soon as it is free, the caller's too.
    pub(crate) fn share<J>(
        &mut self,
        jobs: impl Iterator<Item = J> + Send,
        run: impl Fn(&mut Worker, J) + Sync,
    ) {
        let jobs = Mutex::new(jobs);
        let work = |worker: &mut Worker| {
            std::iter::from_fn(|| jobs.lock().ok()?.next()).for_each(|job| run(worker, job))
        };
        let (own, others) = self.workers.split_at_mut(1);
        match &self.pool {
            None => work(&mut own[0]),
            Some(pool) => pool.in_place_scope(|scope| {
                others.iter_mut().for_each(|worker| scope.spawn(|_| work(worker)));
                work(&mut own[0]);
            }),
        }
    }
}
