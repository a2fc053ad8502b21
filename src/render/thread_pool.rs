//! A small thread pool that runs one job at a time on all of its threads, and on the calling thread.
//!
//! A general pool such as rayon allocates for each job, and makes the caller wait for a worker that is still waking up
//! when the work is already done. Both matter when a frame takes less than a millisecond.

#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

use web_time::Instant;

/// How long a thread spins before it blocks. Waking a blocked thread takes as long as painting several strips.
const SPIN_TIME: Duration = Duration::from_micros(100);
/// Enough stack for the reference renderer's deepest recursion. Only the pages that are used take up memory.
const STACK_BYTES: usize = 32 << 20;

/// A function that each thread calls with its own index.
type Job<'a> = &'a (dyn Fn(usize) + Sync + 'a);

pub struct ThreadPool {
    shared: Arc<Shared>,
    workers: Vec<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<PoolState>,
    changed: Condvar,
}

#[derive(Default)]
struct PoolState {
    /// The current job. The reference is valid while it is stored here, and while any worker is busy with it.
    job: Option<Job<'static>>,
    /// Counts the jobs, so that a worker runs each one only once.
    job_number: u64,
    busy_workers: usize,
    has_panicked: bool,
    is_shutting_down: bool,
}

impl ThreadPool {
    /// Starts a number of worker threads, or as many as the system allows.
    pub fn new(worker_count: usize) -> Self {
        let shared = Arc::<Shared>::default();
        let start_worker = |thread| {
            let shared = Arc::clone(&shared);
            let started = Builder::new().stack_size(STACK_BYTES).spawn(move || shared.run_worker(thread));
            started.inspect_err(|error| log::warn!("drawing on {thread} threads: {error}")).ok()
        };
        Self { workers: (1..=worker_count).map_while(start_worker).collect(), shared }
    }

    /// Returns the number of threads, including the calling one.
    pub fn size(&self) -> usize {
        1 + self.workers.len()
    }

    /// Calls `task` for every item. Each thread takes the next item as soon as it is free.
    pub fn for_each<T>(&mut self, items: impl Iterator<Item = T> + Send, task: impl Fn(T) + Sync) {
        self.for_each_with_thread(items, |_, item| task(item));
    }

    /// Works like [`for_each`](Self::for_each), and also passes the index of the thread that runs each item.
    pub fn for_each_with_thread<T>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        task: impl Fn(usize, T) + Sync,
    ) {
        let items = Mutex::new(items);
        let next_item = || items.lock().ok()?.next();
        self.run(&|thread| {
            while let Some(item) = next_item() {
                task(thread, item);
            }
        });
    }

    /// Runs a task on a temporary thread whose stack is as large as a worker's, and waits for it.
    pub fn with_large_stack(task: impl FnOnce() + Send) {
        std::thread::scope(|scope| {
            let thread = Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, task);
            thread
                .expect("the system can start a thread")
                .join()
                .unwrap_or_else(|panic| resume_unwind(panic));
        });
    }

    /// Runs `job(0)` on the calling thread. Each worker that wakes up in the meantime runs the job too, with its own
    /// index.
    fn run(&mut self, job: Job) {
        if self.workers.is_empty() {
            return job(0);
        }
        // SAFETY: only the lifetime changes. Even after a panic, this function does not return until the job has been
        // removed from the shared state and no worker is busy with it.
        let shared_job = unsafe { std::mem::transmute::<Job, Job<'static>>(job) };
        self.shared.update(|state| {
            state.job = Some(shared_job);
            state.job_number += 1;
        });
        let outcome = catch_unwind(AssertUnwindSafe(|| job(0)));
        self.shared.lock().job = None;
        let has_panicked =
            std::mem::take(&mut self.shared.wait_for(|state| state.busy_workers == 0).has_panicked);
        outcome.unwrap_or_else(|panic| resume_unwind(panic));
        assert!(!has_panicked, "a worker thread panicked");
    }
}

impl Drop for ThreadPool {
    fn drop(&mut self) {
        self.shared.update(|state| state.is_shutting_down = true);
        for worker in self.workers.drain(..) {
            drop(worker.join());
        }
    }
}

impl Shared {
    fn run_worker(&self, thread: usize) {
        let mut last_job_number = 0;
        loop {
            let mut state = self.wait_for(|state| {
                state.is_shutting_down || (state.job.is_some() && state.job_number != last_job_number)
            });
            let Some(job) = state.job else { return };
            last_job_number = state.job_number;
            state.busy_workers += 1;
            drop(state);
            let has_panicked = catch_unwind(AssertUnwindSafe(|| job(thread))).is_err();
            self.update(|state| {
                state.busy_workers -= 1;
                state.has_panicked |= has_panicked;
            });
        }
    }

    fn lock(&self) -> MutexGuard<'_, PoolState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn update(&self, change: impl FnOnce(&mut PoolState)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    fn wait_for(&self, is_ready: impl Fn(&PoolState) -> bool) -> MutexGuard<'_, PoolState> {
        let started = Instant::now();
        while started.elapsed() < SPIN_TIME && !is_ready(&self.lock()) {
            std::thread::yield_now();
        }
        self.changed.wait_while(self.lock(), |state| !is_ready(state)).unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn every_thread_runs_a_job_once_before_run_returns() {
        let mut pool = ThreadPool::new(3);
        let barrier = Barrier::new(4);
        let runs = Mutex::new([0; 4]);
        for round in 1..=200 {
            pool.run(&|thread| {
                barrier.wait();
                runs.lock().unwrap()[thread] += 1;
            });
            assert_eq!(*runs.lock().unwrap(), [round; 4]);
        }
    }

    #[test]
    fn a_job_allocates_nothing() {
        let mut pool = ThreadPool::new(2);
        assert_eq!(allocation_counter::measure(|| (0..200).for_each(|_| pool.run(&|_| {}))).count_total, 0);
    }

    #[test]
    fn a_panic_on_any_thread_reaches_the_caller_and_the_pool_still_works() {
        let mut pool = ThreadPool::new(1);
        let barrier = Barrier::new(2);
        for failing in [0, 1, 2] {
            let job = |thread| {
                barrier.wait();
                assert_ne!(thread, failing);
            };
            assert_eq!(catch_unwind(AssertUnwindSafe(|| pool.run(&job))).is_err(), failing < 2);
        }
    }
}
