//! Runs the program in a real window on a private X server, and drives it with xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use image::RgbaImage;

use crate::support::Folder;

/// A child process that is killed when the test ends, whether the test passes or panics.
pub struct ChildGuard(pub Child);

impl Drop for ChildGuard {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A running game and the private X server that shows its window.
pub struct Window {
    pub game: ChildGuard,
    pub server: ChildGuard,
    pub folder: Folder,
    pub display: String,
    /// The X window ID of the game.
    id: String,
}

impl Window {
    pub fn open(folder: Folder, driver: &str, arguments: &str) -> Self {
        Self::open_on_screen(folder, "800x600", driver, &format!("{arguments} --size 640x360"))
    }

    pub fn open_on_screen(folder: Folder, screen_size: &str, driver: &str, arguments: &str) -> Self {
        let mut server = ChildGuard(
            folder
                .command(&format!("exec Xvfb -displayfd 1 -noreset -screen 0 {screen_size}x24"))
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        let display = format!(
            ":{}",
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb starts").unwrap()
        );
        let line = format!(
            "DISPLAY={display} SDL_RENDER_DRIVER={driver} RUST_LOG=info exec sectorcast {arguments} >out.txt 2>log.txt"
        );
        let game = ChildGuard(folder.command(&line).spawn().unwrap());
        let mut window = Self { game, server, folder, display, id: String::new() };
        window.wait_until("the window opens", |window| {
            !window.run_on_display("xdotool search --name ' - Sectorcast|^Test$'").is_empty()
        });
        window.id = window.run_on_display("xdotool search --name ' - Sectorcast|^Test$'");
        window.xdotool("windowfocus --sync ID");
        window
    }

    /// Runs a shell command on the test's X display, with `ID` replaced by the game's window ID. Returns the
    /// command's output, and ignores its exit status.
    pub fn run_on_display(&self, line: &str) -> String {
        self.folder
            .run(&format!("export DISPLAY={}; {}", self.display, line.replace("ID", &self.id)))
            .stdout
            .trim()
            .to_owned()
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        self.run_on_display(&format!("xdotool {arguments}"))
    }

    /// Polls until `condition` holds. The 30-second timeout allows for a very busy machine.
    #[track_caller]
    pub fn wait_until(&self, description: &str, mut condition: impl FnMut(&Self) -> bool) {
        let started = Instant::now();
        while !condition(self) {
            assert!(
                started.elapsed() < Duration::from_secs(30),
                "never: {description}\n{}",
                self.folder.text("log.txt")
            );
            std::thread::sleep(Duration::from_millis(40));
        }
    }

    #[track_caller]
    pub fn wait_for_title(&self, text: &str) {
        self.wait_until(text, |window| window.xdotool("getwindowname ID").contains(text));
    }

    #[track_caller]
    pub fn wait_for_log(&self, text: &str) {
        self.wait_until(text, |window| window.folder.text("log.txt").contains(text));
    }

    /// Takes a screenshot of the window with xwd, and decodes the dump.
    pub fn screenshot(&self) -> RgbaImage {
        self.run_on_display("xwd -silent -id ID -out shot.xwd");
        let dump = std::fs::read(self.folder.path("shot.xwd")).unwrap();
        let field = |index: usize| u32::from_be_bytes(dump[4 * index..][..4].try_into().unwrap());
        let pixels = &dump[(field(0) + 12 * field(19)) as usize..];
        RgbaImage::from_fn(field(4), field(5), |x, y| {
            let pixel = &pixels[(y * field(12) + x * field(11) / 8) as usize..];
            [pixel[2], pixel[1], pixel[0], 255].into()
        })
    }

    /// Presses F2, and returns the `sectorcast render` command that the game prints for its current view.
    pub fn view_command(&self) -> String {
        let count = |window: &Self| window.folder.text("out.txt").lines().count();
        let before = count(self);
        self.xdotool("key F2");
        self.wait_until("F2 prints a command", |window| count(window) > before);
        self.folder.text("out.txt").lines().last().unwrap().to_owned()
    }

    /// Waits until the window matches the image that the F2 command renders. The top 100 rows are ignored,
    /// because messages appear there.
    #[track_caller]
    pub fn wait_for_view_to_match_render(&self) {
        self.wait_until("the window shows what `render` draws", |window| {
            window.folder.ok(&window.view_command());
            let shown = window.screenshot();
            let rendered = window.folder.image("view.png");
            shown.dimensions() == rendered.dimensions()
                && shown.rows().zip(rendered.rows()).skip(100).all(|(a, b)| a.eq(b))
        });
    }

    pub fn quit(&mut self) {
        self.xdotool("key ctrl+q");
        assert!(self.game.0.wait().unwrap().success());
    }
}
