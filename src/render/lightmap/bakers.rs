//! The background threads that bake tiles while a game runs.
//!
//! There are as many of them as there are drawing threads, and they pause while a frame is being drawn. So baking uses
//! the time between frames, and hardly slows the frames themselves. Where there are no threads, as in a browser, the
//! drawing thread bakes for a while after each frame instead.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use web_time::Instant;

use rustc_hash::FxHashSet;

use super::bake::Job;
use super::changes::Snapshot;
use super::chart::TileKey;
use super::tile::Tile;

/// If frames leave no time between them, a baker waits this long and then runs for this long anyway.
const MAX_PAUSE: Duration = Duration::from_millis(8);
const MIN_RUN: Duration = Duration::from_millis(2);

/// Without threads, baking takes as long as the frame before it did, but no less than this.
const MIN_TIME_SLICE: Duration = Duration::from_millis(8);

/// The threads end by themselves after their current job once this is dropped.
pub struct Bakers {
    shared: Arc<Shared>,
    has_threads: bool,
    frame_start: Instant,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
    is_drawing: AtomicBool,
}

#[derive(Default)]
struct Queue {
    /// The jobs that have not been started, with the most urgent last.
    jobs: Vec<Job>,
    snapshot: Option<Arc<Snapshot>>,
    /// The tiles that are being baked, or are in `finished`.
    started: FxHashSet<TileKey>,
    finished: Vec<(TileKey, Tile)>,
    is_shutting_down: bool,
}

impl Bakers {
    /// Starts a number of threads, or as many as the system allows.
    pub fn start(count: usize) -> Self {
        let shared = Arc::<Shared>::default();
        let start_thread = |_| {
            let shared = Arc::clone(&shared);
            std::thread::Builder::new().name("baker".into()).spawn(move || shared.run_baker()).ok()
        };
        let has_threads = (0..count).map_while(start_thread).count() > 0;
        Self { shared, has_threads, frame_start: Instant::now() }
    }

    /// Makes the threads pause, and passes each tile that they have finished to `receive`.
    pub fn pause(&mut self, mut receive: impl FnMut(TileKey, Tile)) {
        self.frame_start = Instant::now();
        self.shared.is_drawing.store(true, Ordering::Relaxed);
        let Queue { started, finished, .. } = &mut *self.shared.lock();
        for (key, tile) in finished.drain(..) {
            started.remove(&key);
            receive(key, tile);
        }
    }

    /// Replaces the list of jobs with one that has the most urgent first, and lets the threads run.
    pub fn resume(&self, jobs: impl DoubleEndedIterator<Item = Job>, snapshot: &Arc<Snapshot>) {
        let mut queue = self.shared.lock();
        queue.jobs.clear();
        queue.jobs.extend(jobs.rev());
        queue.snapshot = Some(Arc::clone(snapshot));
        self.shared.is_drawing.store(false, Ordering::Relaxed);
        if !self.has_threads {
            queue.bake_for(self.frame_start.elapsed().max(MIN_TIME_SLICE), snapshot);
        } else if !queue.jobs.is_empty() || !queue.started.is_empty() {
            self.shared.changed.notify_all();
        }
    }
}

impl Queue {
    /// Takes the most urgent job whose tile is not being baked already.
    fn start_job(&mut self) -> Option<Job> {
        std::iter::from_fn(|| self.jobs.pop()).find(|job| self.started.insert(job.key))
    }

    fn bake_for(&mut self, time: Duration, snapshot: &Snapshot) {
        let start = Instant::now();
        while start.elapsed() < time
            && let Some(job) = self.start_job()
        {
            self.finished.push((job.key, job.run(snapshot, &mut || {})));
        }
    }
}

impl Drop for Bakers {
    fn drop(&mut self) {
        self.shared.lock().is_shutting_down = true;
        self.shared.is_drawing.store(false, Ordering::Relaxed);
        self.shared.changed.notify_all();
    }
}

impl Shared {
    fn run_baker(&self) {
        #[cfg(target_os = "linux")]
        schedule_as_batch_work();
        let mut runs_until = Instant::now();
        let mut checkpoint = || {
            let is_drawing = || self.is_drawing.load(Ordering::Relaxed);
            if is_drawing() && Instant::now() > runs_until {
                drop(self.changed.wait_timeout_while(self.lock(), MAX_PAUSE, |_| is_drawing()));
                runs_until = Instant::now() + if is_drawing() { MIN_RUN } else { Duration::ZERO };
            }
        };
        while let Some((job, snapshot)) = self.next_job() {
            checkpoint();
            let tile = job.run(&snapshot, &mut checkpoint);
            self.lock().finished.push((job.key, tile));
        }
    }

    /// Waits for a job whose tile no other thread is baking. Returns `None` when the thread has to end.
    fn next_job(&self) -> Option<(Job, Arc<Snapshot>)> {
        let mut queue = self.lock();
        while !queue.is_shutting_down {
            match queue.start_job() {
                Some(job) => return Some((job, queue.snapshot.clone()?)),
                None => queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner),
            }
        }
        None
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Linux lets a thread that has just been woken interrupt the one that woke it, which would hold up the end of each frame
/// by a time slice. It never does that for batch work.
#[cfg(target_os = "linux")]
fn schedule_as_batch_work() {
    use thread_priority::{NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};

    // On the scale from 0 to 99, this is a little below the normal priority.
    let priority = 40.try_into().map_or(ThreadPriority::Min, ThreadPriority::Crossplatform);
    let policy = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Batch);
    let thread = thread_priority::thread_native_id();
    if let Err(error) = thread_priority::set_thread_priority_and_policy(thread, priority, policy) {
        log::debug!("the lighting is baked at the normal priority: {error}");
    }
}
