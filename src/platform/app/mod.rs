//! One frame of the interactive program: the game, with the debug overlay, the menus and messages drawn on top.
//!
//! Nothing here waits or touches a device. A front end calls [`App::step`] once per frame with the time and the input.

mod host;
mod menus;
mod saves;
mod views;

use std::io::Write;
use std::time::Duration;

use web_time::Instant;

use host::Host;
pub use menus::Request;

use super::help::Help;
use super::menu::Menu;
use super::menu::screens::Screen;
use super::notices::Notices;
use super::options::Options;
use super::recorder::Recorder;
use super::slots::Slots;
use crate::devtools::{FrameTimes, Overlay, OverlayAction};
use crate::game::audio::{ChannelMixer, Listener, Loop, Voice, Volumes};
use crate::game::rules::{Event, Input, Pose};
use crate::game::{Canvas, Reload, Session};
use crate::level::SectorId;
use crate::map::load::GameTool;
use crate::map::{escaped, is_unprintable};
use crate::render::{Camera, DrawOptions, Frame, Renderer, Waiting};
use crate::ui::Memo;

/// While the game is paused, drawing stops this long after the last keyboard, mouse or window event.
const IDLE_DELAY: Duration = Duration::from_millis(500);

/// The camera's settings from the command line.
#[derive(Clone, Default)]
pub struct ViewSettings {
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
    OpenMenu,
    QuickSave,
    QuickLoad,
    /// Prints the `sectorcast render` command that draws what the camera sees now.
    PrintView,
    /// Moves the player to the point under the mouse pointer on the overlay's top-down map.
    GoToPointer,
    Overlay(OverlayAction),
}

impl AppCommand {
    /// Returns the tool that a packed game has to allow for this command to work.
    pub fn tool(self) -> Option<GameTool> {
        match self {
            Self::ToggleFlying => Some(GameTool::Flying),
            Self::Overlay(_) | Self::GoToPointer | Self::PrintView => Some(GameTool::Overlay),
            _ => None,
        }
    }
}

pub struct App<'a> {
    pub session: Session,
    pub host: Host<'a>,
    /// Whether the standard HUD is drawn, and whether flying and the overlay can be used.
    pub has_hud: bool,
    pub has_tools: bool,
    /// Whether the app is a part of a web page, and so has no way to quit, no working folder and no terminal.
    pub is_embedded: bool,
    pub view: ViewSettings,
    pub renderer: Renderer,
    /// The frame that was drawn most recently.
    pub frame: Frame,
    /// The sounds that started in the latest frame.
    sounds: Vec<Voice>,
    /// The music and the ambience that should be playing.
    pub loops: Vec<Loop>,
    pub menu: Menu,
    pub options: Options,
    /// What the controller has to do, which it takes from here.
    pub requests: Vec<Request>,
    /// Where games are saved. `None` if they are not.
    pub slots: Option<Slots>,
    /// Whether a level has just begun, and is to be saved once it has been drawn.
    wants_autosave: bool,
    /// Whether the next tick restarts the level after a death.
    wants_retry: bool,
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

impl App<'_> {
    pub fn new(mut session: Session, renderer: Renderer, options: Options) -> Self {
        if options.shear {
            session.world.use_shear();
        }
        let mut app = Self {
            session,
            options,
            view: ViewSettings::default(),
            host: Host::default(),
            has_hud: true,
            has_tools: true,
            is_embedded: false,
            loops: Vec::new(),
            menu: Menu::default(),
            requests: Vec::new(),
            slots: None,
            wants_autosave: false,
            wants_retry: false,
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
        };
        app.session.hud.hides_endings = app.is_game();
        app
    }

    /// Advances the game by `elapsed` and draws it, and returns whether there is a new frame to show. `size` is the
    /// frame's size in pixels, or `None` while the window is hidden.
    pub fn step(&mut self, elapsed: Duration, input: Input, size: Option<[u32; 2]>) -> bool {
        self.notices.advance(elapsed);
        // A paused frame changes only after an event, when a message disappears, or while its light is being baked.
        let is_baking = self.renderer.unfinished_lighting().is_some();
        let is_idle = self.is_paused() && self.since_last_event > IDLE_DELAY && !is_baking;
        self.since_last_event =
            if self.notices.has_message() { Duration::ZERO } else { self.since_last_event + elapsed };
        if let Some(outcome) = self.session.reload_if_changed(elapsed) {
            self.follow_reload(outcome);
        }
        self.times.ticks = time_of(|| self.simulate(elapsed, input));
        self.follow_game(elapsed);
        let Some(size) = size else { return false };
        if is_idle && self.frame.size() == size {
            return false;
        }
        if self.frame.size() != size {
            self.frame = Frame::new(size[0], size[1]);
        }
        self.draw_game_and_overlay();
        self.autosave_if_wanted();
        if self.is_in_menu() {
            self.menu.draw(
                &self.session.world.scene().level.presentation.hud,
                &mut self.frame,
                &mut self.renderer,
            );
        }
        let shows_pause = self.is_paused && !self.overlay.is_stepping() && !self.is_in_menu();
        self.notices.draw(shows_pause, &mut self.frame, &mut self.renderer.pool);
        true
    }

    /// Starts the latest frame's effects on a mixer, and fades it towards the music and the ambience.
    pub fn play_sounds(&mut self, mixer: &mut ChannelMixer) {
        let Options { volume, effects_volume, music_volume, .. } = self.options;
        mixer.volumes =
            Volumes { effects: (volume * effects_volume) as f32, music: (volume * music_volume) as f32 };
        mixer.play(self.sounds.drain(..));
        mixer.set_loops(&mut self.loops);
    }

    /// Tells the app which keys the user has, so that the help and the messages can name them.
    pub fn set_help(&mut self, help: Help) {
        self.overlay.next_problem_key = Some(help.key_for("next_problem").to_owned());
        self.notices.help = help;
        self.show_menu_page();
    }

    /// Tells the app that the user did something, so that a paused frame is drawn again.
    pub fn wake(&mut self) {
        self.since_last_event = Duration::ZERO;
    }

    /// Makes the HUD name some other button for using things, or else the key.
    pub fn set_use_key(&mut self, button: Option<&str>) {
        let name = button.unwrap_or(self.notices.help.key_for("use"));
        if self.session.hud.use_key.as_deref() != Some(name) {
            self.session.hud.use_key = Some(name.to_owned());
        }
    }

    /// Returns whether the world is standing still, for a pause or for a menu.
    pub fn is_paused(&self) -> bool {
        self.is_paused || self.is_in_menu()
    }

    pub fn allows(&self, command: AppCommand) -> bool {
        let game = self.session.map.source.game.as_ref();
        let needs_desktop = matches!(command, AppCommand::Screenshot | AppCommand::PrintView);
        !(needs_desktop && self.is_embedded)
            && command.tool().is_none_or(|tool| self.has_tools && game.is_none_or(|game| game.allows(tool)))
    }

    pub fn title(&mut self) -> &str {
        let Session { map, world, reload_problems, map_changes, .. } = &self.session;
        self.title.get((*map_changes, world.feet().sector, reload_problems.is_empty()), || {
            let packed = map.source.game.as_ref().filter(|game| game.location.is_packed);
            if let Some(title) =
                packed.map(|game| &*game.keys.title).or((!self.has_tools).then(|| map.title()))
            {
                return format!("{title:.80}").replace(is_unprintable, " ");
            }
            let state = if reload_problems.is_empty() { "" } else { " (has errors)" };
            let title = format!("{:.80} - {:.80}{state} - Sectorcast", world.player_sector(), map.title());
            title.replace(is_unprintable, " ")
        })
    }

    pub fn run_command(&mut self, command: AppCommand) {
        if !self.allows(command) {
            return;
        }
        match command {
            AppCommand::OpenMenu => self.open_menu(Screen::Pause),
            AppCommand::QuickSave => self.quick_save(),
            AppCommand::QuickLoad => self.quick_load(),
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

    fn simulate(&mut self, elapsed: Duration, mut input: Input) {
        self.host.start_if_new(&mut self.session.world);
        if let Some(game) = &mut self.host.game {
            game.filter_input(&mut input);
        }
        let go_to = self.go_to.take();
        let fly = self.is_flying;
        let is_paused = self.is_paused();
        self.sounds.clear();
        let was_recording = self.recorder.as_ref().is_some_and(|recorder| recorder.error.is_none());
        let is_game = self.is_game();
        let mut record = |input: &Input| {
            if let Some(recorder) = &mut self.recorder {
                recorder.push(input);
            }
        };
        if !is_paused {
            // In a game, only the menu starts a level again.
            let input = if is_game && self.session.world.has_ended() {
                Input { r#use: self.wants_retry, ..Input::default() }
            } else {
                input
            };
            self.session.advance(elapsed, &Input { go_to, fly, ..input }, |input, world| {
                record(input);
                self.listener.hear_effects(world, &mut self.sounds);
                let has_new_level = world.events().iter().any(|event| matches!(event, Event::Exit { .. }))
                    && !world.has_ended();
                self.wants_autosave |= has_new_level && is_game;
                if world.events().iter().any(|event| matches!(event, Event::Loop { .. })) {
                    self.notices.say("a loop of triggers was stopped".into());
                }
                self.host.after_tick(world);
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
        if std::mem::take(&mut self.host.wants_next_map)
            && let Some(map) = self.host.call(|game| game.next_map(&self.session.world)).flatten()
        {
            self.host.call(|_| Ok(self.session.enter(map)?));
            self.host.start_if_new(&mut self.session.world);
        }
        if self.host.error.is_some() {
            self.requests.push(Request::Quit);
        }
        self.listener.hear_loops(&self.session.world, &mut self.loops);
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
        let is_in_menu = self.is_in_menu();
        self.renderer.light_coarseness = self.options.light_quality.coarseness();
        let Self { session, renderer, frame, overlay, times, host, has_hud, .. } = self;
        let options = DrawOptions { waiting: Waiting::Never, ..overlay.draw_options(frame.size()) };
        let width = options.width.unwrap_or(frame.size()[0]);
        times.render = time_of(|| {
            renderer.draw(session.world.drawn_scene(), &camera, frame, options);
            if let Some(game) = host.game.as_mut().filter(|_| !is_in_menu) {
                let mut canvas = Canvas::new(&session.world, &camera, frame, renderer);
                canvas.set_width(width);
                game.draw(&session.world, &mut canvas);
            }
            if *has_hud && !is_in_menu {
                session.hud.draw_within(&session.world, frame, width, renderer);
            }
        });
        times.overlay =
            time_of(|| overlay.draw(&session.map, &session.world, &camera, frame, &mut renderer.pool));
    }

    fn camera(&self) -> Camera {
        let mut camera = Camera { fov: self.options.fov, roll: self.view.roll, ..self.session.camera() };
        if let Some(eye) = self.view.eye {
            camera.eye[2] += eye - self.session.world.scene().level.body.eye;
        }
        camera
    }

    /// Restarts the recording after the session has reloaded its map, and tells the user how that went.
    fn follow_reload(&mut self, outcome: Reload) {
        if outcome == Reload::Running
            && let Some(recorder) = &mut self.recorder
        {
            recorder.restart(&mut self.session);
        }
        self.wake();
        let Session { map, reload_problems, .. } = &self.session;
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
}

/// Runs a task and returns how long it took, for the debug overlay's counters. The result never affects the game.
fn time_of(task: impl FnOnce()) -> Duration {
    let started = Instant::now();
    task();
    started.elapsed()
}
