//! The one game loop, for the window and for `replay`: ticks, reloading, the next map, and recording.

pub mod audio;
mod inputs;
pub mod rules;
mod save;

use std::path::PathBuf;
use std::time::Duration;

pub use inputs::Inputs;
pub use save::save;

use crate::game::rules::looking;
use crate::map::load::Files;
use crate::{
    BrokenMap, Camera, Event, Input, Map, OpenOptions, PlayOptions, Problem, TICKS_PER_SECOND, World,
};

/// After a longer stall the world skips the rest, instead of racing to catch up.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

pub struct Session {
    pub map: Map,
    pub world: World,
    /// Of the last save, while it is broken and the map before it runs on.
    pub reload_problems: Vec<Problem>,
    /// Why the map behind an exit could not run, until somebody takes it to tell the user.
    pub next_map_error: Option<BrokenMap>,
    pub recording: Option<Inputs>,
    /// Counts the maps that have taken the place of the first.
    pub maps_opened: u64,
    watch: Option<Watch>,
    /// Time that has passed but is not yet run, in ticks.
    lag: f64,
}

struct Watch {
    path: PathBuf,
    options: OpenOptions,
    files: Files,
}

/// What became of a saved map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reload {
    Running,
    Broken,
}

impl Session {
    pub fn new(map: Map, options: PlayOptions) -> Result<Self, BrokenMap> {
        Ok(Self {
            world: World::with_options(&map, &options)?,
            maps_opened: 0,
            map,
            reload_problems: Vec::new(),
            next_map_error: None,
            recording: None,
            watch: None,
            lag: 0.0,
        })
    }

    /// Lets [`reload`](Self::reload) see changes to the files that the map came from, and an exit find the next.
    pub fn watch(&mut self, path: PathBuf, options: OpenOptions) {
        self.watch = Some(Watch { path, options, files: self.map.source.files.clone() });
    }

    /// Starts afresh from where the player stands.
    pub fn record(&mut self) {
        let start = self.world.pose();
        let options = self.world.options();
        // A replay begins with these same calls, so the two begin alike.
        if let Ok(mut world) = World::with_options(&self.map, &options)
            && world.place(&start).is_ok()
        {
            self.world = world;
            self.recording = Some(Inputs::starting_at(&start, options));
        }
    }

    pub fn tick(&mut self, input: &Input) -> &[Event] {
        self.recording.iter_mut().for_each(|recording| recording.push(input));
        let mut next_map = None;
        for event in self.world.tick(input) {
            match event {
                Event::Enter { sector } => log::info!("player_sector = {sector}"),
                Event::Exit { next } => next_map = next.clone(),
                _ => log::info!("{event}"),
            }
        }
        next_map.into_iter().for_each(|name| self.go_on_to(&name));
        self.world.events()
    }

    /// Where there is no such level, the game is over.
    fn go_on_to(&mut self, name: &str) {
        let Some((path, options)) = self
            .watch
            .as_ref()
            .and_then(|watch| crate::map::load::next_map(&watch.path, &watch.options, name))
        else {
            return;
        };
        let map = Map::open_bringing(&path, &options, self.world.luggage());
        match World::with_options(&map, &self.world.options()) {
            Ok(mut world) => {
                world.continue_from(&mut self.world);
                self.map = map;
                self.world = world;
                self.reload_problems = Vec::new();
                self.maps_opened += 1;
                self.watch(path, options);
            }
            Err(broken) => self.next_map_error = Some(broken),
        }
    }

    /// Runs as many ticks as are due after some time, asking for the input of each, and showing the world after it.
    pub fn advance(
        &mut self,
        elapsed: Duration,
        mut next_input: impl FnMut() -> Input,
        mut show: impl FnMut(&World),
    ) {
        self.lag += elapsed.min(LONGEST_FRAME).as_secs_f64() * f64::from(TICKS_PER_SECOND);
        while self.lag >= 1.0 {
            self.lag -= 1.0;
            self.tick(&next_input());
            show(&self.world);
        }
    }

    /// Between the last two ticks, and already turned by the input that waits for the next.
    pub fn camera(&self, waiting: &Input) -> Camera {
        let mut camera = self.world.camera_between_ticks(self.lag);
        (camera.angle, camera.pitch) = looking(camera.angle, camera.pitch, waiting);
        camera
    }

    /// Opens the map again if any of its files has changed.
    pub fn reload(&mut self) -> Option<Reload> {
        let watch = self.watch.as_mut().filter(|watch| watch.files.changed())?;
        let map = Map::open_bringing(&watch.path, &watch.options, self.map.source.brought.clone());
        watch.files = map.source.files.clone();
        let Ok(mut world) = World::with_options(&map, &self.world.options()) else {
            self.reload_problems = map.problems().to_vec();
            return Some(Reload::Broken);
        };
        world.adopt_player(&self.world);
        self.map = map;
        self.world = world;
        self.reload_problems = Vec::new();
        self.maps_opened += 1;
        if self.recording.is_some() {
            // What was recorded so far belongs to a map that is gone.
            self.record();
        }
        Some(Reload::Running)
    }
}

#[cfg(test)]
mod tests;
