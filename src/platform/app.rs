//! One frame of the interactive program: the game, with the debug overlay, the help and messages drawn on top.
//!
//! Nothing here waits or touches a device. A front end calls [`App::step`] once per frame with the time and the input.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::help::Help;
use super::notices::Notices;
use super::recorder::Recorder;
use crate::devtools::{FrameTimes, Overlay, OverlayAction};
use crate::files::save;
use crate::game::audio::{Listener, Voice};
use crate::game::rules::{Input, Pose};
use crate::game::{Reload, Session};
use crate::level::SectorId;
use crate::map::{escaped, is_unprintable};
use crate::render::{Algorithm, Camera, DrawOptions, Frame, Renderer, Waiting};
use crate::ui::Memo;

/// While the game is paused, drawing stops this long after the last keyboard, mouse or window event.
const IDLE_DELAY: Duration = Duration::from_millis(500);

/// The camera's settings, from the command line and the settings file.
#[derive(Clone)]
pub struct ViewSettings {
    pub fov: f64,
    pub roll: f64,
    /// The height of the eye above the feet, if it differs from the map's.
    pub eye: Option<f64>,
}

/// Something that the user asks of the program, as opposed to input for the player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AppCommand {
    /// Shows the next page of the help, or hides the help after its last page.
    NextHelpPage,
    HideHelp,
    Screenshot,
    ToggleFlying,
    TogglePause,
    /// Prints the `sectorcast render` command that draws what the camera sees now.
    PrintView,
    /// Moves the player to the point under the mouse pointer on the overlay's top-down map.
    GoToPointer,
    Overlay(OverlayAction),
}

pub struct App<'a> {
    session: &'a mut Session,
    settings: ViewSettings,
    pub renderer: Renderer,
    /// The frame that was drawn most recently.
    pub frame: Frame,
    /// The sounds that started in the latest frame.
    pub sounds: Vec<Voice>,
    /// How long the latest frame took to simulate and to draw. The front end adds the time to present it.
    pub times: FrameTimes,
    pub overlay: Overlay,
    pub notices: Notices,
    pub recorder: Option<Recorder>,
    listener: Listener,
    /// The window's cached title. The cache key is the number of map changes, the player's sector, and
    /// whether the last reload failed.
    title: Memo<(u64, SectorId, bool), String>,
    /// How many times the session had reloaded or changed its map when the debug overlay was last drawn.
    map_changes_seen: u64,
    /// The pose that the next tick moves the player to, after a click on the overlay's top-down map.
    go_to: Option<Box<Pose>>,
    is_flying: bool,
    is_paused: bool,
    since_last_event: Duration,
}

impl<'a> App<'a> {
    pub fn new(session: &'a mut Session, renderer: Renderer, settings: ViewSettings) -> Self {
        Self {
            session,
            settings,
            renderer,
            frame: Frame::new(1, 1),
            sounds: Vec::new(),
            times: FrameTimes::default(),
            overlay: Overlay::default(),
            notices: Notices::default(),
            recorder: None,
            listener: Listener::default(),
            title: Memo::default(),
            map_changes_seen: 0,
            go_to: None,
            is_flying: false,
            is_paused: false,
            since_last_event: Duration::ZERO,
        }
    }

    /// Advances the game by `elapsed` and draws it, and returns whether there is a new frame to show. `size` is the
    /// frame's size in pixels, or `None` while the window is hidden.
    pub fn step(&mut self, elapsed: Duration, input: Input, size: Option<[u32; 2]>) -> bool {
        self.notices.advance(elapsed);
        // A paused frame changes only after an event, when a message disappears, or while its light is being baked.
        let is_baking = self.renderer.unfinished_lighting().is_some();
        let is_idle = self.is_paused && self.since_last_event > IDLE_DELAY && !is_baking;
        self.since_last_event =
            if self.notices.has_message() { Duration::ZERO } else { self.since_last_event + elapsed };
        if let Some(outcome) = self.session.reload_if_changed(elapsed) {
            if outcome == Reload::Running
                && let Some(recorder) = &mut self.recorder
            {
                recorder.restart(self.session);
            }
            self.report_reload(outcome);
        }
        self.times.ticks = time_of(|| self.simulate(elapsed, input));
        let Some(size) = size else { return false };
        if is_idle {
            return false;
        }
        if self.frame.size() != size {
            self.frame = Frame::new(size[0], size[1]);
        }
        self.draw_game_and_overlay();
        let shows_pause = self.is_paused && !self.overlay.is_stepping();
        self.notices.draw(shows_pause, &mut self.frame, &mut self.renderer.pool);
        true
    }

    /// Tells the app which keys the user has, so that the help and the messages can name them.
    pub fn set_help(&mut self, help: Help) {
        self.overlay.next_problem_key = Some(help.key_for("next_problem").to_owned());
        self.notices.help = help;
    }

    /// Tells the app that the user did something, so that a paused frame is drawn again.
    pub fn wake(&mut self) {
        self.since_last_event = Duration::ZERO;
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn title(&mut self) -> &str {
        let Session { map, world, reload_problems, map_changes, .. } = &*self.session;
        self.title.get((*map_changes, world.feet().sector, reload_problems.is_empty()), || {
            let state = if reload_problems.is_empty() { "" } else { " (has errors)" };
            let title = format!("{:.80} - {:.80}{state} - Sectorcast", world.player_sector(), map.title());
            title.replace(is_unprintable, " ")
        })
    }

    pub fn run_command(&mut self, command: AppCommand) {
        match command {
            AppCommand::NextHelpPage => self.notices.next_help_page(self.frame.size()),
            AppCommand::HideHelp => self.notices.help_page = None,
            AppCommand::Screenshot => self.save_screenshot(),
            AppCommand::ToggleFlying => {
                self.is_flying ^= true;
                let [up, down, land] =
                    ["jump", "crouch", "fly"].map(|action| self.notices.help.key_for(action));
                let message = if self.is_flying {
                    format!("flying: {up} rises, {down} sinks, {land} lands")
                } else {
                    "walking".into()
                };
                self.notices.say(message);
            }
            AppCommand::TogglePause => {
                self.is_paused ^= true;
                self.overlay.stop_stepping();
            }
            AppCommand::PrintView => {
                let command = self.render_command();
                drop(writeln!(std::io::stdout(), "{}", escaped(&command)));
                self.notices.say(command);
            }
            AppCommand::GoToPointer => {
                self.go_to = self.overlay.destination(&self.session.world).map(Box::new)
            }
            AppCommand::Overlay(OverlayAction::NextProblem) if self.session.map.problems().is_empty() => {
                self.notices.say("no problems".into());
            }
            AppCommand::Overlay(action) => {
                self.is_paused |= matches!(action, OverlayAction::StepPortalDepth(_));
                self.overlay.act(action, &self.session.map);
            }
        }
    }

    fn simulate(&mut self, elapsed: Duration, input: Input) {
        let go_to = self.go_to.take();
        let fly = self.is_flying;
        self.sounds.clear();
        let was_recording = self.recorder.as_ref().is_some_and(|recorder| recorder.error.is_none());
        let mut record = |input: &Input| {
            if let Some(recorder) = &mut self.recorder {
                recorder.push(input);
            }
        };
        if !self.is_paused {
            self.session.advance(elapsed, &Input { go_to, fly, ..input }, |input, world| {
                record(input);
                self.sounds.extend(self.listener.hear(
                    world.scene(),
                    world.feet(),
                    world.camera().angle,
                    world.sounds(),
                ));
            });
        } else if go_to.is_some() {
            // A click on the top-down map moves the player in a tick of its own even while the game is paused, so that
            // a recording includes the move.
            let input = Input { go_to, fly, ..Input::default() };
            record(&input);
            self.session.tick(&input);
        }
        if was_recording
            && let Some(error) = self.recorder.as_ref().and_then(|recorder| recorder.error.as_ref())
        {
            self.notices.say(format!("recording stopped: {error}"));
        }
        if let Some(broken) = self.session.next_map_error.take() {
            drop(writeln!(std::io::stderr(), "{broken}"));
            let error = broken.problems().iter().find(|problem| problem.is_error());
            self.notices
                .say(format!("the next map cannot run: {}", error.map_or("", |error| error.message())));
        }
    }

    fn draw_game_and_overlay(&mut self) {
        if self.map_changes_seen != self.session.map_changes {
            self.map_changes_seen = self.session.map_changes;
            self.overlay.forget_map();
            self.notices.show_problems(&self.session.reload_problems);
        }
        let camera = self.camera();
        let Self { session, renderer, frame, overlay, times, .. } = self;
        let options = DrawOptions { waiting: Waiting::Never, ..overlay.draw_options(frame.size()) };
        times.render = time_of(|| session.draw(renderer, &camera, frame, options));
        times.overlay =
            time_of(|| overlay.draw(&session.map, &session.world, &camera, frame, &mut renderer.pool));
    }

    fn camera(&self) -> Camera {
        let mut camera = Camera { fov: self.settings.fov, roll: self.settings.roll, ..self.session.camera() };
        if let Some(eye) = self.settings.eye {
            camera.eye[2] += eye - self.session.world.scene().level.body.eye;
        }
        camera
    }

    fn report_reload(&mut self, outcome: Reload) {
        self.wake();
        let Session { map, reload_problems, .. } = &*self.session;
        self.notices.show_problems(reload_problems);
        let problems = if outcome == Reload::Broken { reload_problems } else { map.problems() };
        let text: String = problems.iter().map(|problem| format!("{problem}\n\n")).collect();
        drop(std::io::stderr().write_all(text.as_bytes()));
        match (outcome, problems.len()) {
            (Reload::Broken, _) => {}
            (Reload::Running, 0) => self.notices.say("reloaded".into()),
            (Reload::Running, count) => self.notices.say(format!(
                "reloaded; warnings: {count} ({} shows them)",
                self.notices.help.key_for("next_problem")
            )),
        }
    }

    /// Returns the `sectorcast render` command that draws what the camera sees now. Its numbers are not rounded, so
    /// that it gives the same pixels.
    fn render_command(&self) -> String {
        let Camera { eye: [x, y, z], angle, pitch, shear, roll, fov, sector } = self.camera();
        let scene = self.session.world.scene();
        let eye_height = z - scene.state.sectors[sector].floor.plane.at([x, y].into());
        let [width, height] = self.overlay.view_size();
        let map = self.map_arguments();
        let id = &scene.level.sectors[sector].id;
        // An id that cannot be printed cannot be typed either, so the height has to choose the sector instead.
        let place = if escaped(id) == *id {
            format!("{x},{y} --sector={}", shell_quoted(id))
        } else {
            format!("{x},{y},{}", z - eye_height)
        };
        let portals =
            self.overlay.max_portals.map_or(String::new(), |count| format!(" --max-portals {count}"));
        let show = self.overlay.show.map_or(String::new(), |show| format!(" --show {}", show.name()));
        let renderer =
            if self.renderer.algorithm == Algorithm::Reference { " --renderer reference" } else { "" };
        let sun = self.session.map.source.options.sun;
        let sun = sun.map_or(String::new(), |[angle, elevation]| format!(" --sun {angle},{elevation}"));
        let shear = if shear { " --shear" } else { "" };
        format!(
            "sectorcast render {map} --at {place} --eye {eye_height} --angle {angle} \
             --pitch {pitch} --roll {roll} --fov {fov} --size {width}x{height}{show}{portals}{renderer}{shear}{sun} -o view.png"
        )
    }

    /// Returns the arguments that open the current map on a command line, already quoted.
    pub fn map_arguments(&self) -> String {
        let source = &self.session.map.source;
        let mut arguments =
            source.path.as_ref().map_or("demo".into(), |path| shell_quoted(&path.to_string_lossy()));
        let base = source.options.base.as_ref().map(|base| base.to_string_lossy().into_owned());
        for (flag, value) in [("level", &source.options.level), ("base", &base)] {
            if let Some(value) = value {
                arguments += &format!(" --{flag} {}", shell_quoted(value));
            }
        }
        arguments
    }

    /// Saves the game's frame and the debug overlay, without the help or messages, as the first `sectorcast-NNN.png`
    /// that does not exist yet.
    fn save_screenshot(&mut self) {
        self.draw_game_and_overlay();
        let mut names = (1..).map(|number: u32| PathBuf::from(format!("sectorcast-{number:03}.png")));
        let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        let saved = save(&path, &self.frame.to_png(), false);
        self.notices.say(saved.map_or_else(|error| error, |()| format!("saved {}", path.display())));
    }
}

/// Quotes a word, if necessary, so that a shell reads it as one argument.
fn shell_quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// Runs a task and returns how long it took, for the debug overlay's counters. The result never affects the game.
fn time_of(task: impl FnOnce()) -> Duration {
    let started = Instant::now();
    task();
    started.elapsed()
}
