//! What each target does with the fuzzer's bytes: open them as a file, and play whatever that gives.

use std::path::PathBuf;
use std::sync::LazyLock;

use sectorcast::{Frame, Input, Map, Renderer, World};

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

pub fn save(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

pub fn open(name: &str, bytes: &[u8]) {
    let map = Map::open(save(name, bytes));
    map.problems().iter().for_each(|problem| drop(problem.to_string()));
    let mut input = Input::default();
    (input.forward, input.turn, input.run, input.r#use, input.fire) = (1.0, 1.0, true, true, true);
    World::new(&map).into_iter().for_each(|world| play(world, std::iter::repeat_n(input.clone(), 40)));
}

pub fn play(mut world: World, inputs: impl Iterator<Item = Input>) {
    inputs.for_each(|input| _ = world.tick(&input));
    Renderer::with_threads(1).render(&world, &world.camera(), &mut Frame::new(37, 21));
    world.cast(&world.camera(), 2);
}
