//! Threads that help with one job at a time. A general pool allocates for each job, and makes the caller wait for
//! a helper that is still waking when the work is already done.

#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// A thread looks out for news this long before it sleeps: waking takes as long as painting several strips.
const SPIN_TIME: Duration = Duration::from_micros(100);

type Job<'a> = &'a (dyn Fn(usize) + Sync + 'a);

#[derive(Debug)]
pub struct ThreadPool {
    shared: Arc<Shared>,
    workers: Vec<JoinHandle<()>>,
}

#[derive(Debug, Default)]
struct Shared {
    state: Mutex<PoolState>,
    changed: Condvar,
}

#[derive(Default)]
struct PoolState {
    /// Alive while it is posted here or anyone is busy with it.
    job: Option<Job<'static>>,
    /// Counts the jobs, so that a helper takes each only once.
    job_number: u64,
    busy: usize,
    has_panicked: bool,
    is_shutting_down: bool,
}

impl ThreadPool {
    /// With so many helpers, or as many as the system will start.
    pub fn new(helpers: usize) -> Self {
        let board = Arc::<Shared>::default();
        let start = |member| {
            let board = Arc::clone(&board);
            let started = std::thread::Builder::new().spawn(move || board.run_worker(member));
            started.inspect_err(|error| log::warn!("drawing on {member} threads: {error}")).ok()
        };
        Self { workers: (1..=helpers).map_while(start).collect(), shared: board }
    }

    /// With the caller.
    pub fn size(&self) -> usize {
        1 + self.workers.len()
    }

    /// Calls `job(0)`. Each helper that comes before that returns calls it too, with its own number.
    pub fn run(&mut self, job: Job) {
        if self.workers.is_empty() {
            return job(0);
        }
        // SAFETY: only the lifetime changes. Even after a panic, this function does not end until the job is off the
        // board and no helper is busy with it.
        let posted = unsafe { std::mem::transmute::<Job, Job<'static>>(job) };
        self.shared.update(|notice| (notice.job, notice.job_number) = (Some(posted), notice.job_number + 1));
        let outcome = catch_unwind(AssertUnwindSafe(|| job(0)));
        self.shared.lock().job = None;
        let has_panicked = std::mem::take(&mut self.shared.wait_for(|notice| notice.busy == 0).has_panicked);
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        assert!(!has_panicked, "a helper panicked");
    }
}

impl Drop for ThreadPool {
    fn drop(&mut self) {
        self.shared.update(|notice| notice.is_shutting_down = true);
        self.workers.drain(..).for_each(|helper| drop(helper.join()));
    }
}

impl Shared {
    fn run_worker(&self, member: usize) {
        let mut done = 0;
        loop {
            let mut notice = self.wait_for(|notice| {
                notice.is_shutting_down || (notice.job.is_some() && notice.job_number != done)
            });
            let Some(job) = notice.job else { return };
            done = notice.job_number;
            notice.busy = notice.busy + 1;
            drop(notice);
            let has_panicked = catch_unwind(AssertUnwindSafe(|| job(member))).is_err();
            self.update(|notice| {
                (notice.busy, notice.has_panicked) = (notice.busy - 1, notice.has_panicked || has_panicked)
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
        self.changed
            .wait_while(self.lock(), |notice| !is_ready(notice))
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl std::fmt::Debug for PoolState {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Notice")
            .field("number", &self.job_number)
            .field("busy", &self.busy)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn each_member_takes_a_job_once_and_has_finished_when_it_returns() {
        let mut crew = ThreadPool::new(3);
        let together = Barrier::new(4);
        let seen = Mutex::new([0; 4]);
        for round in 1..=200 {
            crew.run(&|member| {
                together.wait();
                seen.lock().unwrap()[member] += 1;
            });
            assert_eq!(*seen.lock().unwrap(), [round; 4]);
        }
    }

    #[test]
    fn a_job_allocates_nothing() {
        let mut crew = ThreadPool::new(2);
        assert_eq!(allocation_counter::measure(|| (0..200).for_each(|_| crew.run(&|_| {}))).count_total, 0);
    }

    #[test]
    fn a_panic_of_any_member_reaches_the_caller_and_the_crew_goes_on() {
        let mut crew = ThreadPool::new(1);
        let together = Barrier::new(2);
        for failing in [0, 1, 2] {
            let job = |member| {
                together.wait();
                assert_ne!(member, failing);
            };
            assert_eq!(catch_unwind(AssertUnwindSafe(|| crew.run(&job))).is_err(), failing < 2);
        }
    }
}
