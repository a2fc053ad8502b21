//! Passes the current view on to others: as a screenshot, as the command that draws it, or as a key of the map.

use std::path::{Path, PathBuf};

use super::App;
use crate::files::save;
use crate::map::escaped;
use crate::platform::shell::shell_quoted;
use crate::render::{Algorithm, Camera};

impl App<'_> {
    /// Returns the `sectorcast render` command that draws what the camera sees now. Its numbers are not rounded, so
    /// that it gives the same pixels.
    pub(super) fn render_command(&self) -> String {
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
        let quoted = |path: &Path| shell_quoted(&path.to_string_lossy());
        let Some(path) = &source.path else { return "demo".into() };
        if let Some(game) = &source.game
            && let (Some(whole), Ok(level)) = (&game.location.opened_as, path.strip_prefix(game.folder()))
        {
            return format!("{} --level {}", quoted(whole), quoted(level));
        }
        let mut arguments = quoted(path);
        let options = &source.options;
        let level = options.level.iter().map(|level| ("level", level.clone()));
        let bases = options.bases().map(|base| ("base", base.to_string_lossy().into_owned()));
        for (flag, value) in level.chain(bases).chain(options.skill.map(|skill| ("skill", skill.to_string())))
        {
            arguments += &format!(" --{flag} {}", shell_quoted(&value));
        }
        arguments
    }

    /// Returns the key of the map that defines what a pixel of the frame shows.
    #[cfg(feature = "web")]
    pub fn pick(&mut self, pixel: crate::geometry::Point) -> Option<crate::map::KeyPath> {
        self.overlay.pointer = Some(pixel);
        self.overlay.is_picking = true;
        self.draw_game_and_overlay();
        self.overlay.is_picking = false;
        self.wake();
        self.overlay.key_under_pointer(&self.session.map, &self.session.world)
    }

    /// Saves the game's frame and the debug overlay, without the help or messages, as the first `sectorcast-NNN.png`
    /// that does not exist yet.
    pub(super) fn save_screenshot(&mut self) {
        self.draw_game_and_overlay();
        let mut names = (1..).map(|number: u32| PathBuf::from(format!("sectorcast-{number:03}.png")));
        let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        let saved = save(&path, &self.frame.to_png(), false);
        self.notices.say(saved.map_or_else(|error| error, |()| format!("saved {}", path.display())));
    }
}
