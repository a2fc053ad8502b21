//! Compiles the draft on another thread, so that the window never waits for it.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use super::project::Snapshot;
use crate::{Map, OpenOptions, PlayOptions, World};

pub struct Compiler {
    requests: Sender<Snapshot>,
    results: Receiver<Build>,
    pub is_busy: bool,
}

/// A compiled draft. A map with errors still has a world if any of its sectors are valid.
pub struct Build {
    pub map: Arc<Map>,
    pub world: Option<World>,
}

impl Compiler {
    pub fn start() -> Self {
        let (requests, inbox) = channel::<Snapshot>();
        let (outbox, results) = channel();
        std::thread::spawn(move || {
            let mut previous: Option<Arc<Map>> = None;
            for snapshot in inbox {
                let started = Instant::now();
                let options = OpenOptions { files: snapshot.file_source(), ..OpenOptions::default() };
                let map = Arc::new(Map::open_sharing_images(snapshot.path(), &options, previous.as_deref()));
                // The list of problems is made on first use, which should be on this thread.
                map.problems();
                let world = map.level().map(|level| World::start(level.clone(), PlayOptions::default()));
                log::info!("compiled in {:.0?}", started.elapsed());
                previous = Some(map.clone());
                if outbox.send(Build { map, world }).is_err() {
                    return;
                }
            }
        });
        Self { requests, results, is_busy: false }
    }

    pub fn request(&mut self, snapshot: Snapshot) {
        self.is_busy = self.requests.send(snapshot).is_ok();
    }

    /// Returns the result of the latest request, once, when it is ready.
    pub fn take_result(&mut self) -> Option<Build> {
        self.results.try_recv().ok().inspect(|_| self.is_busy = false)
    }
}
