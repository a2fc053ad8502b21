//! `sectorcast play`, which runs a map in a window.

use std::path::PathBuf;

use clap::Args;

use super::flags::{CameraFlags, DEMO, ImageFlags, PlayFlags, RendererFlags, WadFlags};
use super::outcome::Outcome;
use super::output::print_problems;
use crate::game::Session;

#[derive(Args)]
pub struct Play {
    /// A JSON map, any file that `import` reads, or `demo`
    #[arg(default_value = DEMO)]
    map: PathBuf,
    #[command(flatten)]
    wad: WadFlags,
    /// Save the inputs on leaving, for `replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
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

impl Play {
    pub fn run(self) -> Outcome {
        let mut session = Session::new(self.wad.open(&self.map), &self.play.applied_to(Default::default()))?;
        print_problems(session.map.problems());
        self.camera.place(&mut session.world)?;

        if let Some(path) = &self.record {
            // Check the recording's path now, and not after an hour of play. A mistyped path must never
            // overwrite a map.
            let is_recording = !path.exists()
                || crate::game::Recording::open(path).is_ok()
                || path.metadata().is_ok_and(|about| about.len() == 0);
            if !is_recording {
                return Err(format!("{} is there already, and is not a recording", path.display()).into());
            }
            if !PathBuf::from(".").join(path).parent().is_some_and(|folder| folder.is_dir()) {
                return Err(format!("cannot write {}: its folder is not there", path.display()).into());
            }
            session.start_recording();
        }
        let played = self.open_window(&mut session);
        if let Some(path) = self.record
            && let Some(recording) = session.recording
            && (recording.ticks() > 0 || played.is_ok())
        {
            crate::files::save(&path, recording.to_json().as_bytes(), true)?;
        }
        played
    }

    #[cfg(feature = "window")]
    fn open_window(&self, session: &mut Session) -> Outcome {
        use crate::platform::app::{ViewSettings, shell_quoted};
        use crate::platform::sdl::{Preferences, WindowSettings, play};

        let (preferences, problems) = Preferences::open();
        print_problems(&problems);
        let mut map_arguments = shell_quoted(&self.map.to_string_lossy());
        let base = self.wad.base.as_ref().map(|base| base.to_string_lossy().into_owned());
        for (flag, value) in [("level", &self.wad.level), ("base", &base)] {
            if let Some(value) = value {
                map_arguments += &format!(" --{flag} {}", shell_quoted(value));
            }
        }
        let size = self.image.size.or(preferences.window_size);
        let fov = match (self.camera.fov, preferences.fov) {
            (None, Some(preferred)) => preferred,
            _ => self.camera.image_fov()?,
        };
        let view =
            ViewSettings { fov, roll: self.camera.roll.unwrap_or(0.0), eye: self.camera.eye, map_arguments };
        let window = WindowSettings { size, fullscreen: self.fullscreen, preferences };
        Ok(play(session, self.image.renderer_with(&self.renderer), &view, &window)?)
    }

    #[cfg(not(feature = "window"))]
    fn open_window(&self, _: &mut Session) -> Outcome {
        Err("this build has no window: build it with the `window` feature, or draw an image with `sectorcast render`".to_owned().into())
    }
}
