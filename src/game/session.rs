//! Runs a game one frame at a time: ticks at a fixed rate, drawing, reloading, and the next map.

use std::path::PathBuf;
use std::time::Duration;

use super::hud::Hud;
use super::input_buffer::InputBuffer;
use super::rules::{Event, Events, Input, PlayOptions, World, look_direction};
use crate::level::TICKS_PER_SECOND;
use crate::map::load::{FileReader, OpenOptions};
use crate::map::{BrokenMap, Map, Problem, escaped};
use crate::render::{Camera, DrawOptions, Frame, Renderer, Waiting};

/// After a stall longer than this, the world skips the rest of the time instead of racing to catch up.
const MAX_FRAME_TIME: Duration = Duration::from_millis(250);
/// How often the map's files are checked for changes.
const RELOAD_INTERVAL: Duration = Duration::from_millis(30);

/// A game in progress, for a program that has its own window and its own loop.
///
/// A session never waits, and never reads a clock or a device. Each frame, the program tells it how much time has
/// passed and what the player is doing, and gets the rendered frame back.
///
/// ```
/// use std::time::Duration;
/// use sectorcast::{Frame, Input, Map, PlayOptions, Renderer, Session};
///
/// let map = Map::from_json(r#"{ "player": { "at": [1, 3] }, "sectors": [{ "outline": { "rect": [0, 0, 8, 6] } }] }"#);
/// let mut session = Session::new(map, &PlayOptions::default())?;
/// let mut renderer = Renderer::new();
/// let mut frame = Frame::new(320, 180);
/// let mut input = Input::default();
/// input.forward = 1.0;
/// for _ in 0..20 {
///     session.step(Duration::from_millis(50), &input, &mut renderer, &mut frame);
///     // Show `frame` in your window here.
/// }
/// assert_eq!(session.world().ticks(), 60);
/// # Ok::<(), sectorcast::BrokenMap>(())
/// ```
pub struct Session {
    pub(crate) map: Map,
    pub(crate) world: World,
    /// The problems that made the latest reload of the map file fail. While there are any, the previous version of the
    /// map keeps running.
    pub(crate) reload_problems: Vec<Problem>,
    /// Why the next map failed to load after the player took an exit. The code that reports the error clears it.
    pub(crate) next_map_error: Option<BrokenMap>,
    /// The number of times that the map has been replaced, by a reload, an exit or a saved game.
    pub(crate) map_changes: u64,
    pub(super) origin: Origin,
    pub(crate) hud: Hud,
    input: InputBuffer,
    /// The events of the ticks in the latest frame.
    events: Vec<Event>,
    /// The file reader from the latest attempt to open the map, even a failed one. It knows which files
    /// to watch for changes.
    watched_files: FileReader,
    since_reload_check: Duration,
    /// The time that has passed but has not been simulated yet, in ticks.
    unsimulated_ticks: f64,
}

/// The outcome of reloading a map whose files have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reload {
    Running,
    Broken,
}

impl std::fmt::Debug for Session {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Session")
            .field("map", &self.map)
            .field("world", &self.world)
            .finish_non_exhaustive()
    }
}

/// The file and the options of the map that a session began with.
#[derive(Debug)]
pub(super) struct Origin {
    pub path: Option<PathBuf>,
    pub options: OpenOptions,
}

impl Session {
    /// Starts a game. If the map was opened from a file, the session reloads it whenever it is saved, and follows its
    /// exits to other maps.
    pub fn new(map: Map, options: &PlayOptions) -> Result<Self, BrokenMap> {
        prepare_in_background(&map);
        Ok(Self {
            world: World::with_options(&map, options)?,
            watched_files: map.source.reader.clone(),
            origin: Origin { path: map.source.path.clone(), options: map.source.options.clone() },
            map,
            reload_problems: Vec::new(),
            next_map_error: None,
            map_changes: 0,
            hud: Hud::default(),
            input: InputBuffer::default(),
            events: Vec::new(),
            since_reload_check: Duration::ZERO,
            unsimulated_ticks: 0.0,
        })
    }

    /// Runs one frame: simulates the ticks that are due after `elapsed`, and draws the player's view with the HUD.
    /// Returns the events of those ticks. A map that fails to load is reported as a warning through the `log` crate.
    ///
    /// `input` describes this frame. Its buttons and its `forward` and `strafe` say what is held down, while its `turn`
    /// and `pitch` are the degrees turned since the previous frame.
    pub fn step(
        &mut self,
        elapsed: Duration,
        input: &Input,
        renderer: &mut Renderer,
        frame: &mut Frame,
    ) -> &[Event] {
        self.update(elapsed, input, |_| {});
        let options =
            DrawOptions { waiting: renderer.waiting.unwrap_or(Waiting::Never), ..DrawOptions::default() };
        self.draw(renderer, &self.camera(), frame, options);
        &self.events
    }

    /// Does what [`step`](Self::step) does, but draws nothing, and calls your own code after each tick. Then draw the
    /// [`world`](Self::world) from the [`camera`](Self::camera) yourself.
    pub fn update(&mut self, elapsed: Duration, input: &Input, mut after_tick: impl FnMut(&mut World)) {
        if self.reload_if_changed(elapsed) == Some(Reload::Broken) {
            for problem in &self.reload_problems {
                log::warn!("{problem}");
            }
        }
        self.advance(elapsed, input, |_, world| after_tick(world));
        if let Some(error) = self.next_map_error.take() {
            log::warn!("the next map cannot run\n{error}");
        }
    }

    /// Returns the world as it is after the latest tick.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Returns the world, to be changed between ticks.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Goes on in another map, as an exit does: the player keeps their items, and the variables that last.
    pub fn enter(&mut self, map: Map) -> Result<(), BrokenMap> {
        let map = map.carrying(self.world.items_to_carry());
        let mut world = World::with_options(&map, &self.world.options())?;
        world.continue_from(&mut self.world);
        self.replace_map(map, world);
        Ok(())
    }

    /// Runs the ticks that are due after `elapsed`, and passes the input and the result of each to `after_tick`.
    pub(crate) fn advance(
        &mut self,
        elapsed: Duration,
        input: &Input,
        mut after_tick: impl FnMut(&Input, &mut World),
    ) {
        self.input.add_frame(input);
        self.events.clear();
        self.unsimulated_ticks += elapsed.min(MAX_FRAME_TIME).as_secs_f64() * f64::from(TICKS_PER_SECOND);
        while self.unsimulated_ticks >= 1.0 {
            self.unsimulated_ticks -= 1.0;
            let input = self.input.take_tick();
            self.tick(&input);
            self.events.extend_from_slice(&self.world.events());
            after_tick(&input, &mut self.world);
        }
    }

    /// Runs exactly one tick, and moves on to the next map if the player takes an exit.
    pub(crate) fn tick(&mut self, input: &Input) -> Events {
        let mut exit_to = None;
        for event in self.world.tick(input) {
            match event {
                Event::Enter { sector } => log::info!("player_sector = {}", escaped(sector)),
                Event::Exit { next } => exit_to = Some(next.clone()),
                _ => log::info!("{}", escaped(&event.to_string())),
            }
        }
        if let Some(name) = exit_to {
            self.open_next_map(name.as_deref());
        }
        self.world.events()
    }

    /// Returns the camera for this frame. Its position is interpolated between the last two ticks, and it is already
    /// turned by the input that is waiting for the next tick, so that looking around never lags.
    pub fn camera(&self) -> Camera {
        let mut camera = self.world.camera_between_ticks(self.unsimulated_ticks);
        if !self.world.is_in_dialogue() {
            (camera.angle, camera.pitch) =
                look_direction(camera.angle, camera.pitch, &self.input.peek(), camera.shear);
        }
        camera
    }

    /// Draws the game's whole frame: the view from a camera, and the HUD over it.
    pub(crate) fn draw(
        &mut self,
        renderer: &mut Renderer,
        camera: &Camera,
        frame: &mut Frame,
        options: DrawOptions,
    ) {
        let width = options.width.unwrap_or(frame.size()[0]);
        renderer.draw(self.world.drawn_scene(), camera, frame, options);
        self.hud.draw_within(&self.world, frame, width, renderer);
    }

    /// Reloads the map if any of its files has changed, and returns whether the new version runs or has errors. Returns
    /// `None` if no file has changed, or if no check is due yet.
    pub(crate) fn reload_if_changed(&mut self, elapsed: Duration) -> Option<Reload> {
        self.since_reload_check = self.since_reload_check.saturating_add(elapsed);
        if self.since_reload_check < RELOAD_INTERVAL {
            return None;
        }
        self.since_reload_check = Duration::ZERO;
        if !self.watched_files.has_changes() {
            return None;
        }
        Some(self.reload(self.map.reopen()?))
    }

    /// Opens the running map again from another source of files, which later maps are then read from too. With
    /// `shares_assets`, its images and sounds are taken to be the same as before.
    #[cfg(feature = "web")]
    pub(crate) fn reopen_from(&mut self, files: crate::FileSource, shares_assets: bool) -> Map {
        self.origin.options.files = files.clone();
        let source = &self.map.source;
        let options = OpenOptions { files, ..source.options.clone() };
        let path = source.path.clone().unwrap_or_default();
        Map::open_sharing_assets(&path, &options, shares_assets.then_some(&self.map))
            .carrying(self.map.carried_items.clone())
    }

    /// Goes on in a new version of the map, with the player where they are, unless it has errors.
    pub(crate) fn reload(&mut self, map: Map) -> Reload {
        self.watched_files = map.source.reader.clone();
        let mut world = match World::with_options(&map, &self.world.options()) {
            Ok(world) => world,
            Err(broken) => {
                self.reload_problems = broken.problems().to_vec();
                return Reload::Broken;
            }
        };
        world.adopt_player(&self.world);
        self.replace_map(map, world);
        Reload::Running
    }

    /// Loads and starts the map that an exit leads to. If there is no such map, the game stays on its end screen.
    fn open_next_map(&mut self, name: Option<&str>) {
        let Some(next) = self.map.open_next(name, self.world.items_to_carry()) else { return };
        self.next_map_error = next.and_then(|map| self.enter(map)).err();
    }

    pub(super) fn replace_map(&mut self, map: Map, world: World) {
        self.watched_files = map.source.reader.clone();
        prepare_in_background(&map);
        self.map = map;
        self.reload_problems.clear();
        self.replace_world(world);
    }

    pub(super) fn replace_world(&mut self, world: World) {
        self.world = world;
        self.hud.forget_world();
        self.map_changes += 1;
    }
}

/// Builds a map's textures on another thread, so that none holds up the frame in which it first comes into view.
fn prepare_in_background(map: &Map) {
    if let Some(level) = map.level().cloned() {
        // Where there are no threads, each texture is simply built when it is needed.
        _ = std::thread::Builder::new().spawn(move || level.prepare_textures());
    }
}
