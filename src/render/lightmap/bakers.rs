//! The background threads that bake tiles while a game runs.
//!
//! There are as many of them as there are drawing threads, and they pause while a frame is being drawn. So baking uses
//! the time between frames, and hardly slows the frames themselves.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::bake::Job;
use super::changes::Snapshot;
use super::chart::TileKey;
use super::tile::Tile;

/// If frames leave no time between them, a baker waits this long and then runs for this long anyway.
const MAX_PAUSE: Duration = Duration::from_millis(8);
const MIN_RUN: Duration = Duration::from_millis(2);

/// The threads end by themselves after their current job once this is dropped.
pub struct Bakers(Arc<Shared>);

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
    pub fn start(count: usize) -> std::io::Result<Self> {
        let bakers = Self(Arc::default());
        for _ in 0..count {
            let shared = Arc::clone(&bakers.0);
            std::thread::Builder::new().name("baker".into()).spawn(move || shared.run_baker())?;
        }
        Ok(bakers)
    }

    /// Makes the threads pause, and passes each tile that they have finished to `receive`.
    pub fn pause(&self, mut receive: impl FnMut(TileKey, Tile)) {
        self.0.is_drawing.store(true, Ordering::Relaxed);
        let Queue { started, finished, .. } = &mut *self.0.lock();
        for (key, tile) in finished.drain(..) {
            started.remove(&key);
            receive(key, tile);
        }
    }

    /// Replaces the list of jobs with one that has the most urgent first, and lets the threads run.
    pub fn resume(&self, jobs: impl DoubleEndedIterator<Item = Job>, snapshot: &Arc<Snapshot>) {
        let mut queue = self.0.lock();
        queue.jobs.clear();
        queue.jobs.extend(jobs.rev());
        queue.snapshot = Some(Arc::clone(snapshot));
        self.0.is_drawing.store(false, Ordering::Relaxed);
        if !queue.jobs.is_empty() || !queue.started.is_empty() {
            self.0.changed.notify_all();
        }
    }
}

impl Drop for Bakers {
    fn drop(&mut self) {
        self.0.lock().is_shutting_down = true;
        self.0.is_drawing.store(false, Ordering::Relaxed);
        self.0.changed.notify_all();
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
            match queue.jobs.pop() {
                Some(job) if queue.started.insert(job.key) => return Some((job, queue.snapshot.clone()?)),
                Some(_) => {}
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
