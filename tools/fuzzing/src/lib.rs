//! Helpers that the fuzz targets share. They open the fuzzer's bytes as a file, and play the level if it
//! loads.

use std::path::PathBuf;
use std::sync::LazyLock;

use sectorcast::{Frame, Input, Map, Renderer, World};

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

/// Writes `bytes` to a file in a temporary directory, and returns its path.
pub fn save(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

/// Opens `bytes` as a level file called `name`, formats its problems, and plays it briefly if it has no
/// errors.
pub fn open(name: &str, bytes: &[u8]) {
    check_and_play(&Map::open(save(name, bytes)));
}

pub fn check_and_play(map: &Map) {
    for problem in map.problems() {
        drop(problem.to_string());
    }
    if let Ok(world) = World::new(map) {
        play(world, busy_inputs());
    }
}

/// Yields the inputs of a player who runs in a curve, using and firing.
pub fn busy_inputs() -> impl Iterator<Item = Input> {
    let mut input = Input::default();
    input.forward = 1.0;
    input.turn = 1.0;
    input.run = true;
    input.r#use = true;
    input.fire = true;
    std::iter::repeat_n(input, 40)
}

/// Runs the inputs, then renders a small frame and casts two rays.
pub fn play(mut world: World, inputs: impl Iterator<Item = Input>) {
    for input in inputs {
        world.tick(&input);
    }
    Renderer::with_threads(1).render(&world, &world.camera(), &mut Frame::new(37, 21));
    world.cast(&world.camera(), 2);
}
