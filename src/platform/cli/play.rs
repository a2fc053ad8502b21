//! `sectorcast play`, which runs a map in a window.

use std::path::PathBuf;

use clap::{Args, Parser};

use super::flags::{CameraFlags, DEMO, ImageFlags, PlayFlags, RendererFlags, WadFlags, load, size};
use super::outcome::Outcome;
use super::output::{check_output, print_problems};
use crate::game::{Recording, Session};

#[derive(Args)]
pub struct Play {
    /// A JSON map, a game, any file that `import` reads, or `demo`; of several WADs, the last is the map and the others are bases
    #[arg(default_value = DEMO, value_name = "MAP")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    wad: WadFlags,
    /// Save the inputs as you play, for `replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Start from a saved game
    #[arg(long, value_name = "FILE", conflicts_with = "record")]
    load: Option<PathBuf>,
    /// Start in full screen
    #[arg(long)]
    fullscreen: bool,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    camera: CameraFlags,
    #[command(flatten)]
    image: ImageFlags,
    #[command(flatten)]
    renderer: RendererFlags,
}

/// Plays the game.
#[derive(Parser)]
pub struct PackedPlay {
    /// Start from a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Start in full screen
    #[arg(long)]
    fullscreen: bool,
    /// The size of the window
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
}

impl PackedPlay {
    /// Returns the `play` command that these flags stand for.
    pub fn of(self, game: PathBuf) -> Play {
        let mut play = super::Arguments::parse_from([""]).play;
        play.image.size = self.size;
        Play { files: vec![game], load: self.load, fullscreen: self.fullscreen, ..play }
    }
}

impl Play {
    pub fn run(mut self) -> Outcome {
        let path = self.files.pop().unwrap_or(DEMO.into());
        self.wad.base.append(&mut self.files);
        let map = self.wad.open_for_play(&path, self.play.sun, Vec::new());
        let mut session = Session::new(map, &self.play.applied_to(Default::default()))?;
        if !session.map.source.game.as_ref().is_some_and(|game| game.location.is_packed) {
            print_problems(session.map.problems());
        }
        if let Some(path) = &self.load {
            load(&mut session, path)?;
        }
        let start = session.world.pose();
        self.camera.place(&mut session.world)?;
        let is_from_beginning = session.world.pose() == start
            && self.load.is_none()
            && self.record.is_none()
            && self.wad.level.is_none();

        if let Some(path) = &self.record {
            check_output(path, &session.map)?;
            // A mistyped path must never overwrite another map.
            let is_recording =
                path.metadata().map_or(true, |about| about.len() == 0) || Recording::open(path).is_ok();
            if !is_recording {
                return Err(format!("{} is there already, and is not a recording", path.display()).into());
            }
        }
        self.open_window(session, is_from_beginning)
    }

    #[cfg(feature = "window")]
    fn open_window(&self, session: Session, is_from_beginning: bool) -> Outcome {
        use crate::platform::app::{App, ViewSettings};
        use crate::platform::input::Preferences;
        use crate::platform::recorder::Recorder;
        use crate::platform::sdl::{WindowSettings, play};
        use crate::platform::user_folder::UserFolder;

        let (preferences, problems) = Preferences::open(&*UserFolder::for_settings());
        print_problems(&problems);
        let mut app = App::new(session, self.image.renderer_with(&self.renderer), preferences.options());
        if self.camera.fov.is_some() {
            app.options.fov = self.camera.image_fov()?;
        }
        app.view = ViewSettings { roll: self.camera.roll.unwrap_or(0.0), eye: self.camera.eye };
        let size = self.image.size.or(preferences.window_size);
        let window = WindowSettings {
            own_keys: Vec::new(),
            size,
            fullscreen: self.fullscreen || preferences.fullscreen == Some(true),
            preferences,
        };
        app.recorder = self.record.clone().map(|path| Recorder::start(path, &mut app.session));
        app.enable_saves(UserFolder::for_saves());
        if is_from_beginning {
            app.show_title();
        }
        play(&mut app, &window)?;
        Ok(app.recorder.map_or(Ok(()), Recorder::finish)?)
    }

    #[cfg(not(feature = "window"))]
    fn open_window(&self, _: Session, _: bool) -> Outcome {
        Err("this build has no window: build it with the `window` feature, or draw an image with `sectorcast render`".to_owned().into())
    }
}
