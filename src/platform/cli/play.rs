//! `sectorcast play`

use std::path::PathBuf;

use clap::Args;

use super::flags::{CameraFlags, DEMO, PictureFlags, PlayFlags, RendererFlags, WadFlags};
use super::outcome::Outcome;
use super::output::tell;
use crate::game::Session;
use crate::platform::sdl::{Preferences, WindowSettings, play};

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
    picture: PictureFlags,
    #[command(flatten)]
    renderer: RendererFlags,
}

impl Play {
    pub fn run(self) -> Outcome {
        let mut game = Session::new(self.wad.open(&self.map), &self.play.over(Default::default()))?;
        game.map.problems().iter().for_each(|problem| tell(format_args!("{problem}\n")));
        self.camera.place(&mut game.world)?;

        if let Some(path) = &self.record {
            // Checked now, not after an hour of play; and a slip of the tongue must not cost a map.
            let is_recording = !path.exists()
                || crate::game::Recording::open(path).is_ok()
                || path.metadata().is_ok_and(|about| about.len() == 0);
            if !is_recording {
                return Err(format!("{} is there already, and is not a recording", path.display()).into());
            }
            if !PathBuf::from(".").join(path).parent().is_some_and(|folder| folder.is_dir()) {
                return Err(format!("cannot write {}: its folder is not there", path.display()).into());
            }
            game.start_recording();
        }
        let played = self.open_window(&mut game);
        if let Some((path, recording)) =
            self.record.zip(game.recording).filter(|(_, recording)| recording.ticks() > 0 || played.is_ok())
        {
            crate::files::save(&path, recording.to_json().as_bytes(), true)?;
        }
        played
    }

    #[cfg(feature = "window")]
    fn open_window(&self, game: &mut Session) -> Outcome {
        use crate::platform::app::{ViewSettings, shell_quoted};

        let (preferences, problems) = Preferences::open();
        problems.iter().for_each(|problem| tell(format_args!("{problem}\n")));
        let mut map_arguments = shell_quoted(&self.map.to_string_lossy());
        let base = self.wad.base.as_ref().map(|base| base.to_string_lossy().into_owned());
        for (flag, value) in [("level", &self.wad.level), ("base", &base)] {
            map_arguments.extend(value.iter().map(|value| format!(" --{flag} {}", shell_quoted(value))));
        }
        let size = self.picture.size.or(preferences.window_size);
        let fov = self.camera.picture_fov()?;
        let fov = preferences.fov.filter(|_| self.camera.fov.is_none()).unwrap_or(fov);
        let view =
            ViewSettings { fov, roll: self.camera.roll.unwrap_or(0.0), eye: self.camera.eye, map_arguments };
        let window = WindowSettings { size, fullscreen: self.fullscreen, preferences };
        Ok(play(game, self.picture.renderer_with(&self.renderer), &view, &window)?)
    }

    #[cfg(not(feature = "window"))]
    fn open_window(&self, _: &mut Session) -> Outcome {
        Err("this build has no window: build it with the `window` feature, or draw a picture with `sectorcast render`".to_owned().into())
    }
}
