//! Compiles the draft on another thread, so that the window never waits for it.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use super::project::Snapshot;
use crate::{Map, PlayOptions, World};

pub struct Compiler {
    requests: Sender<(Snapshot, Instant)>,
    results: Receiver<Progress>,
}

/// A compiled draft. A map with errors still has a world if any of its sectors are valid.
pub struct Build {
    pub map: Map,
    pub world: Option<World>,
    /// The revision of the draft that was compiled.
    pub revision: u64,
    /// When the earliest change was made that no earlier build shows.
    pub changed: Instant,
}

pub enum Progress {
    Compiled(Arc<Build>),
    /// The build's list of problems is complete too.
    Checked(Arc<Build>),
}

impl Compiler {
    pub fn start() -> Self {
        let (requests, inbox) = channel();
        let (outbox, results) = channel();
        std::thread::spawn(move || serve(&inbox, &outbox));
        Self { requests, results }
    }

    /// Asks for a build. It takes the place of any request that has not been started yet.
    pub fn request(&self, snapshot: Snapshot) {
        _ = self.requests.send((snapshot, Instant::now()));
    }

    pub fn take_progress(&self) -> Option<Progress> {
        self.results.try_recv().ok()
    }
}

/// Answers requests until the editor closes.
fn serve(requests: &Receiver<(Snapshot, Instant)>, results: &Sender<Progress>) -> Option<()> {
    // Freeing a large level takes a while. This thread holds the builds that the window may still be using, so that it
    // is the one to free them.
    let mut builds: Vec<Arc<Build>> = Vec::new();
    let mut waiting = None;
    loop {
        let (first, changed) = waiting.or_else(|| requests.recv().ok())?;
        let snapshot = requests.try_iter().last().map_or(first, |(latest, _)| latest);
        let started = Instant::now();
        let map = snapshot.compile(builds.last().map(|build| &build.map));
        let world = map.level().map(|level| World::start(level.clone(), PlayOptions::default()));
        let build = Arc::new(Build { map, world, revision: snapshot.revision, changed });
        log::debug!("compiled in {:.1?}", started.elapsed());
        results.send(Progress::Compiled(build.clone())).ok()?;
        builds.retain(|build| Arc::strong_count(build) > 1);
        builds.push(build.clone());

        // The search for warnings would hold up the next change, so it waits until the user pauses.
        waiting = requests.try_recv().ok();
        if waiting.is_none() && !snapshot.is_preview() {
            build.map.problems();
            results.send(Progress::Checked(build)).ok()?;
        }
    }
}
