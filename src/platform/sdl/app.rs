//! The window's loop: take events, run ticks, draw, present.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use sdl2::EventPump;
use sdl2::event::{Event, WindowEvent};
use sdl2::mouse::{MouseButton, MouseUtil};

use super::Settings;
use super::controls::{Button, Controls};
use super::keys::{self, Command};
use super::screen::Screen;
use super::speaker::Speaker;
use crate::devtools::{FrameTimes, Memo, Notices, Overlay, OverlayAction};
use crate::game::{Reload, Session, save};
use crate::geometry::Point;
use crate::level::SectorId;
use crate::{Camera, Frame, Renderer};

const RELOAD_INTERVAL: Duration = Duration::from_millis(30);
const IDLE_INTERVAL: Duration = Duration::from_millis(50);
const SETTLING_TIME: Duration = Duration::from_millis(500);
/// A press that moves further than this many pixels is a drag, not a click.
const CLICK_SLOP: f64 = 4.0;

pub struct App<'a> {
    game: &'a mut Session,
    renderer: Renderer,
    settings: &'a Settings,
    screen: Screen,
    mouse: MouseUtil,
    speaker: Option<Speaker>,
    /// As the game counted them when the debugger last looked.
    maps_opened: u64,
    frame: Frame,
    controls: Controls,
    debugger: Overlay,
    notices: Notices,
    /// By the map and the sector that it names, and whether the last save is broken.
    title: Memo<(u64, SectorId, bool), ()>,
    /// The player has not freed the mouse. It is taken only while the window has the focus.
    wants_mouse: bool,
    /// Where the left button went down on the plan, and whether it has been dragged since.
    press: Option<(Point, bool)>,
    is_paused: bool,
    is_hidden: bool,
    is_closed: bool,
    /// When the last event or save came.
    stirred: Instant,
}

impl<'a> App<'a> {
    pub fn new(
        game: &'a mut Session,
        renderer: Renderer,
        settings: &'a Settings,
        screen: Screen,
        mouse: MouseUtil,
        speaker: Option<Speaker>,
    ) -> Self {
        let mut debugger = Overlay::default();
        debugger.hud = Some(Default::default());
        Self {
            game,
            renderer,
            settings,
            screen,
            mouse,
            frame: Frame::new(1, 1),
            speaker,
            maps_opened: 0,
            controls: Controls::new(&settings.preferences),
            debugger,
            notices: Notices::default(),
            title: Memo::default(),
            wants_mouse: true,
            press: None,
            is_paused: false,
            is_hidden: false,
            is_closed: false,
            stirred: Instant::now(),
        }
    }

    pub fn run(mut self, events: &mut EventPump) -> Result<(), String> {
        self.take_mouse(true);
        self.notices.say("F1 shows the keys".into());
        let mut last_frame = Instant::now();
        let mut last_look = Instant::now();
        while !self.is_closed {
            if events.poll_iter().map(|event| self.handle(event)).count() > 0 {
                self.stirred = Instant::now();
            }
            if last_look.elapsed() >= RELOAD_INTERVAL {
                last_look = Instant::now();
                self.reload();
            }
            let started = Instant::now();
            self.advance(started - std::mem::replace(&mut last_frame, started));
            let ticks = started.elapsed();
            // A paused picture changes only by an event, or when a message is over.
            let is_idle = self.is_hidden
                || (self.is_paused && self.stirred.elapsed() > SETTLING_TIME && !self.notices.is_passing());
            if !is_idle {
                let stages = self.draw();
                let drawn = Instant::now();
                self.screen.presenter.present(&self.frame, &mut self.renderer)?;
                self.debugger.counters.add(FrameTimes { ticks, present: drawn.elapsed(), ..stages });
            }
            // Vsync sets the pace where it works. Where it does not, this keeps the loop from spinning.
            let least =
                if is_idle { IDLE_INTERVAL } else { Duration::from_millis(900) / self.screen.refresh_rate() };
            std::thread::sleep(least.saturating_sub(started.elapsed()));
        }
        log::info!("the last frames took, on average: {:.2?}", self.debugger.counters.mean());
        Ok(())
    }

    fn advance(&mut self, elapsed: Duration) {
        if self.is_paused {
            self.controls.release_all();
            // A jump on the plan still takes its one tick, so that a recording has it.
            if self.controls.go_to.is_some() {
                self.game.tick(&self.controls.take());
            }
        } else {
            self.controls.turn_by_keys(elapsed);
            self.game.advance(
                elapsed,
                || self.controls.take(),
                |world| self.speaker.iter_mut().for_each(|speaker| speaker.play(world)),
            );
        }
        if let Some(broken) = self.game.next_map_error.take() {
            drop(writeln!(std::io::stderr(), "{broken}"));
            let error = broken.problems().iter().find(|problem| problem.is_error());
            self.notices
                .say(format!("the next map cannot run: {}", error.map_or("", |error| error.message())));
        }
    }

    fn camera(&self) -> Camera {
        let mut camera = self.game.camera(&self.controls.waiting());
        camera.fov = self.settings.fov;
        camera.roll = self.settings.roll;
        camera.eye[2] += self.settings.eye.map_or(0.0, |eye| eye - self.game.world.scene().level.body.eye);
        camera
    }

    fn draw(&mut self) -> FrameTimes {
        if std::mem::replace(&mut self.maps_opened, self.game.maps_opened) != self.maps_opened {
            self.debugger.forget_map();
            self.notices.show_problems(&self.game.map.source.text.name, &self.game.reload_problems);
        }
        let size @ [width, height] = self.screen.frame_size();
        if self.frame.size() != size {
            self.frame = Frame::new(width, height);
        }
        let camera = self.camera();
        let Session { map, world, reload_problems: broken, .. } = &*self.game;
        let stages = self.debugger.draw(&mut self.renderer, map, world, &camera, &mut self.frame);
        self.notices.draw(
            self.is_paused && !self.debugger.is_stepping(),
            &mut self.frame,
            &mut self.renderer,
        );
        self.title.get((self.maps_opened, world.feet().sector, broken.is_empty()), || {
            let state = if broken.is_empty() { "" } else { " (broken save)" };
            let title = format!("{:.80} - {:.80}{state} - Sectorcast", world.player_sector(), map.title());
            self.screen.set_title(&title.replace(char::is_control, " "));
        });
        stages
    }

    fn reload(&mut self) {
        let Some(outcome) = self.game.reload() else { return };
        self.stirred = Instant::now();
        self.notices.show_problems(&self.game.map.source.text.name, &self.game.reload_problems);
        let problems =
            if outcome == Reload::Broken { &self.game.reload_problems } else { self.game.map.problems() };
        let count = problems.len();
        let text = problems.iter().map(|problem| format!("{problem}\n\n")).collect::<String>();
        drop(std::io::stderr().write_all(text.as_bytes()));
        if outcome == Reload::Running {
            self.notices.say(if count == 0 {
                "reloaded".into()
            } else {
                format!("reloaded; warnings: {count} (J shows them)")
            });
        }
    }

    fn take_mouse(&mut self, taken: bool) {
        self.mouse.set_relative_mouse_mode(taken);
        self.debugger.pointer = None;
        self.press = None;
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Quit { .. } => self.is_closed = true,
            Event::Window { win_event, .. } => self.handle_window(win_event),
            Event::KeyDown { scancode, keycode, keymod, repeat, .. } => {
                scancode.into_iter().for_each(|key| self.controls.press(Button::Key(key)));
                let is_free = keymod.intersects(keys::COMMANDING)
                    || !scancode.is_some_and(|key| self.controls.is_bound(Button::Key(key)));
                let repeats = |command: &Command| {
                    matches!(command, Command::Debug(OverlayAction::Zoom(_) | OverlayAction::Deepen(_)))
                };
                let command = keycode
                    .and_then(|key| keys::command(key, keymod))
                    .filter(|command| is_free && (!repeat || repeats(command)));
                command.into_iter().for_each(|command| self.obey(command));
            }
            Event::KeyUp { scancode: Some(key), .. } => self.controls.release(Button::Key(key)),
            Event::MouseWheel { y, .. } => {
                self.obey(Command::Debug(OverlayAction::Zoom(keys::ZOOM_STEP.powi(y.clamp(-8, 8)))))
            }
            Event::MouseMotion { .. }
                if self.wants_mouse && (self.is_paused || !self.mouse.relative_mouse_mode()) => {}
            Event::MouseMotion { xrel, yrel, .. } if self.wants_mouse => self.controls.move_mouse(xrel, yrel),
            Event::MouseMotion { x, y, mousestate, .. } => {
                self.point(self.screen.pixel(x, y), mousestate.right())
            }
            Event::MouseButtonDown { mouse_btn, .. }
                if self.wants_mouse && self.controls.is_bound(Button::Mouse(mouse_btn)) =>
            {
                self.controls.press(Button::Mouse(mouse_btn))
            }
            Event::MouseButtonDown { mouse_btn: MouseButton::Right, .. } if self.wants_mouse => {
                self.obey(Command::Debug(OverlayAction::Inspect))
            }
            Event::MouseButtonDown { mouse_btn, x, y, .. } if !self.wants_mouse => {
                self.point(self.screen.pixel(x, y), mouse_btn == MouseButton::Right);
                if mouse_btn == MouseButton::Left && self.debugger.is_pointing_at_plan() {
                    self.press = self.debugger.pointer.map(|at| (at, false));
                } else if mouse_btn == MouseButton::Left {
                    self.wants_mouse = true;
                    self.take_mouse(true);
                }
            }
            Event::MouseButtonUp { mouse_btn, .. } => {
                self.controls.release(Button::Mouse(mouse_btn));
                if let Some((_, false)) = self.press.take_if(|_| mouse_btn == MouseButton::Left) {
                    self.controls.go_to = self.debugger.destination(&self.game.world);
                }
            }
            _ => {}
        }
    }

    fn handle_window(&mut self, event: WindowEvent) {
        match event {
            WindowEvent::FocusGained => self.take_mouse(self.wants_mouse),
            WindowEvent::FocusLost => {
                self.take_mouse(false);
                self.controls.release_all();
            }
            WindowEvent::Leave => self.debugger.pointer = None,
            WindowEvent::Hidden | WindowEvent::Minimized => self.is_hidden = true,
            WindowEvent::Shown | WindowEvent::Restored | WindowEvent::Maximized | WindowEvent::Exposed => {
                self.is_hidden = false
            }
            _ => {}
        }
    }

    fn point(&mut self, at: Point, picks_column: bool) {
        self.debugger.pointer = Some(at);
        if picks_column {
            self.obey(Command::Debug(OverlayAction::PickColumn));
        }
        if let Some((from, _)) =
            self.press.filter(|&(from, is_drag)| is_drag || (at - from).norm() > CLICK_SLOP)
        {
            self.press = Some((at, true));
            self.obey(Command::Debug(OverlayAction::Pan(at - from)));
        }
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Quit => self.is_closed = true,
            Command::Help => self.notices.keys = self.notices.keys.xor(Some(keys::HELP)),
            Command::FreeMouse => {
                if self.wants_mouse {
                    self.take_mouse(false);
                    self.screen.centre_pointer(&self.mouse);
                }
                self.wants_mouse = false;
                self.notices.keys = None;
            }
            Command::Fullscreen => {
                self.screen.toggle_fullscreen().unwrap_or_else(|error| self.notices.say(error))
            }
            Command::Screenshot => self.save_screenshot(),
            Command::Fly => {
                self.controls.is_flying ^= true;
                self.notices.say(
                    if self.controls.is_flying { "flying: Space rises, C sinks, F lands" } else { "walking" }
                        .into(),
                );
            }
            Command::Pause => {
                self.is_paused ^= true;
                self.debugger.stop_stepping();
            }
            Command::PrintView => {
                let command = self.render_command();
                drop(writeln!(std::io::stdout(), "{command}"));
                self.notices.say(command);
            }
            Command::Debug(OverlayAction::NextProblem) if self.game.map.problems().is_empty() => {
                self.notices.say("no problems".into())
            }
            Command::Debug(action) => {
                self.is_paused |= matches!(action, OverlayAction::Deepen(_));
                self.debugger.act(action, &self.game.map);
            }
        }
    }

    /// Every digit is kept, so that it gives the same pixels.
    fn render_command(&self) -> String {
        let camera = self.camera();
        let scene = self.game.world.scene();
        let Camera { eye: [x, y, z], angle, pitch, roll, fov, sector } = camera;
        let floor = scene.state.sectors[sector].floor.plane.at([x, y].into());
        let [width, height] = self.debugger.view_size();
        let map = &self.settings.map_arguments;
        let sector = super::quoted(&scene.level.sectors[sector].id);
        let show = self.debugger.show.map_or(String::new(), |show| format!(" --show {}", show.name()));
        format!(
            "sectorcast render {map} --at {x},{y} --sector={sector} --eye {} \
             --angle {angle} --pitch {pitch} --roll {roll} --fov {fov} --size {width}x{height}{show} -o view.png",
            z - floor
        )
    }

    /// Of the view and the debugger, without passing messages.
    fn save_screenshot(&mut self) {
        let camera = self.camera();
        self.debugger.draw(&mut self.renderer, &self.game.map, &self.game.world, &camera, &mut self.frame);
        let mut names = (1..).map(|number: u32| PathBuf::from(format!("sectorcast-{number:03}.png")));
        let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        let saved = save(&path, &self.frame.to_png(), false);
        self.notices.say(saved.map_or_else(|error| error, |()| format!("saved {}", path.display())));
    }
}
