//! Helpers that the tests share: building maps, simulating input, rendering and running the program.

use std::path::{Path, PathBuf};

use sectorcast::{Camera, Frame, Input, Map, Pose, Ray, Renderer, World};
use serde_json::{Value, json};

/// A map of an 8 × 6 hall with a raised alcove to its east. The player starts in the hall, facing the alcove.
pub const TWO_ROOMS: &str = r#"{
  "player": { "at": [2, 3] },
  "sectors": [
    { "id": "hall", "outline": [[0, 0], [8, 0], [8, 6], [0, 6]], "walls": "brick" },
    { "id": "alcove", "outline": [[8, 2], [12, 2], [12, 4], [8, 4]], "floor": 0.25, "ceiling": 2.5 }
  ]
}"#;

/// Returns the root directory of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Returns the sorted paths of the files with `extension` in a folder of the repository, except the map
/// schema.
pub fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let mut found: Vec<_> =
        root().join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    found.retain(|path| {
        path.extension().is_some_and(|actual| actual == extension) && !path.ends_with("map.schema.json")
    });
    found.sort();
    assert!(!found.is_empty(), "no .{extension} in {folder}");
    found
}

/// Saves each map in a page of the docs to a folder, and returns their paths. A map whose first line is a comment is
/// saved under the name in that comment.
pub fn save_maps_of(page: &Path, folder: &Folder) -> Vec<PathBuf> {
    let text = std::fs::read_to_string(page).unwrap();
    let save = |(index, block): (usize, &str)| {
        let json = block.split("```").next().unwrap();
        let given = json.lines().next().unwrap().strip_prefix("// ").map(|name| name.replace(".json", ""));
        let name = given.unwrap_or(format!("{}-{index}", page.file_stem().unwrap().display())) + ".json";
        folder.write(&name, json);
        folder.path(&name)
    };
    text.split("```jsonc\n").skip(1).enumerate().map(save).collect()
}

/// Builds a world from a map's JSON, and panics if the map has errors.
pub fn world(map: impl ToString) -> World {
    World::new(&Map::from_json(map.to_string())).unwrap_or_else(|error| panic!("{error}"))
}

/// Returns the code of every error and warning in a map.
pub fn problem_codes(map: impl ToString) -> Vec<String> {
    Map::from_json(map.to_string()).problems().iter().map(|problem| problem.code().to_owned()).collect()
}

/// Returns the JSON of a rectangular sector with the bounds `[x0, y0, x1, y1]` and any further `keys`.
pub fn rect(id: &str, bounds: [f64; 4], mut keys: Value) -> Value {
    keys["id"] = json!(id);
    keys["outline"] = json!({ "rect": bounds });
    keys
}

pub fn pose(at: [f64; 2], z: Option<f64>, angle: f64) -> Pose {
    let mut pose = Pose::default();
    pose.at = Some(at);
    pose.z = z;
    pose.angle = Some(angle);
    pose
}

/// Returns the default input with the changes that `set` makes.
pub fn input(set: impl FnOnce(&mut Input)) -> Input {
    let mut input = Input::default();
    set(&mut input);
    input
}

/// Holds one input for `ticks` ticks, and returns the player's final position.
pub fn hold_input(world: &mut World, ticks: u32, set: impl FnOnce(&mut Input)) -> [f64; 3] {
    let input = input(set);
    for _ in 0..ticks {
        world.tick(&input);
    }
    world.player_position()
}

/// Holds one input for `ticks` ticks, and returns each event as a line such as `31 move door`, tick number
/// first.
pub fn record_events(world: &mut World, ticks: u32, set: impl FnOnce(&mut Input)) -> Vec<String> {
    let input = input(set);
    let mut lines = Vec::new();
    for _ in 0..ticks {
        let tick = world.ticks() + 1;
        lines.extend(world.tick(&input).iter().map(|event| format!("{tick} {event}")));
    }
    lines
}

/// Runs `ticks` ticks with no input, and returns the events as text.
pub fn wait(world: &mut World, ticks: u32) -> Vec<String> {
    record_events(world, ticks, |_| {})
}

/// Holds the use key for `ticks` ticks, and returns the events as text.
pub fn press_use(world: &mut World, ticks: u32) -> Vec<String> {
    record_events(world, ticks, |input| input.r#use = true)
}

/// Walks forward for `ticks` ticks, and returns the player's final position.
pub fn walk(world: &mut World, ticks: u32) -> [f64; 3] {
    hold_input(world, ticks, |input| input.forward = 1.0)
}

/// Walks the player to each point in turn, and panics if the player gets stuck.
#[track_caller]
pub fn walk_route(world: &mut World, points: impl IntoIterator<Item = [f64; 2]>) {
    for [x, y] in points {
        let has_arrived = (0..1200).any(|_| {
            let [here_x, here_y, _] = world.player_position();
            let turn = (y - here_y).atan2(x - here_x).to_degrees() - world.camera().angle;
            let [here_x, here_y, _] = hold_input(world, 1, |input| (input.forward, input.turn) = (1.0, turn));
            (x - here_x).hypot(y - here_y) < 0.1
        });
        assert!(has_arrived, "stuck at {:?} on the way to {x}, {y}", world.player_position());
    }
}

/// Casts one ray from `eye`. The angle and the pitch are in degrees.
pub fn cast_ray(world: &World, eye: [f64; 3], angle: f64, pitch: f64) -> Ray {
    let mut camera = world.camera();
    camera.eye = eye;
    camera.angle = angle;
    camera.pitch = pitch;
    world.cast(&camera, 1).remove(0)
}

/// Renders a camera's view on one thread.
pub fn render(world: &World, camera: &Camera, width: u32, height: u32) -> image::RgbaImage {
    let mut frame = Frame::new(width, height);
    Renderer::with_threads(1).render(world, camera, &mut frame);
    image::RgbaImage::from_raw(width, height, frame.to_rgba()).unwrap()
}

/// Asserts that rendering writes every pixel: a frame that was white before must end up the same as a new black one.
#[track_caller]
pub fn assert_draws_every_pixel(scene: &World) {
    let white = glowing("#ffffff");
    let room = json!({ "walls": "white", "floor": "white", "ceiling": "white" });
    let white_room =
        world(json!({ "materials": { "white": white }, "sectors": [rect("a", [0.0, 0.0, 4.0, 4.0], room)] }));
    let mut renderer = Renderer::with_threads(1);
    let mut frame = Frame::new(40, 30);
    renderer.render(&white_room, &white_room.camera(), &mut frame);
    assert!(frame.to_rgba().iter().all(|&channel| channel == 255));
    renderer.render(scene, &scene.camera(), &mut frame);
    assert!(frame.to_rgba() == *render(scene, &scene.camera(), 40, 30), "some pixels were not drawn");
}

/// Returns a self-lit material, which renders as exactly `color` in any lighting.
pub fn glowing(color: &str) -> Value {
    json!({ "color": color, "glow": 1 })
}

#[track_caller]
pub fn assert_near<const N: usize>(actual: [f64; N], expected: [f64; N]) {
    assert!(actual.iter().zip(expected).all(|(a, e)| (a - e).abs() < 1e-5), "{actual:?} is not {expected:?}");
}

pub fn random_between(random: &mut fastrand::Rng, min: f64, max: f64) -> f64 {
    min + random.f64() * (max - min)
}

/// A temporary directory in which a test runs the program.
pub struct Folder(tempfile::TempDir);

/// The exit status and output of a finished command.
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// Creates a temporary directory that holds the map `TWO_ROOMS` as `a.json`.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("a.json", TWO_ROOMS);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn image(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// Builds a shell command that runs in this directory, with `sectorcast` on its `PATH` and no display.
    pub fn command(&self, line: &str) -> std::process::Command {
        let program_dir = Path::new(env!("CARGO_BIN_EXE_sectorcast")).parent().unwrap();
        let mut command = std::process::Command::new("sh");
        command.args(["-c", line]).current_dir(self.0.path());
        command.env("PATH", format!("{}:{}", program_dir.display(), std::env::var("PATH").unwrap()));
        command.env("XDG_CONFIG_HOME", self.path("config"));
        command.env("XDG_DATA_HOME", self.path("data"));
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "RUST_LOG"] {
            command.env_remove(name);
        }
        command
    }

    /// Runs a shell command, and asserts that the program did not panic.
    pub fn run(&self, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert!(!stderr.contains("panicked"), "{line}: {stderr}");
        Run { status: output.status.code(), stdout, stderr }
    }

    /// Runs a shell command that must succeed, and returns its standard output.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.status, Some(0), "{line}: {}", run.stderr);
        run.stdout
    }

    /// Runs a shell command that must succeed, and parses each line of its output as JSON.
    #[track_caller]
    pub fn json(&self, line: &str) -> Vec<Value> {
        self.ok(line).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Runs a shell command that must exit with `status` and mention `cause`, and returns its standard error.
    #[track_caller]
    pub fn fails(&self, line: &str, status: i32, cause: &str) -> String {
        let run = self.run(line);
        assert!(
            run.status == Some(status) && run.stderr.contains(cause),
            "{line}: {:?} {}",
            run.status,
            run.stderr
        );
        run.stderr
    }
}
