//! The smallest game: the engine's window, with one key of its own.

use sectorcast::{GameResult, Keys, Map, Window, World};

fn main() -> GameResult {
    let map = Map::from_json(r#"{ "sectors": [{ "outline": { "rect": [0, 0, 20, 20] } }] }"#);
    // R drops a keg, which explodes when it is shot.
    Window::new(map).key("drop", "R").run(|world: &mut World, keys: &Keys| {
        if keys.pressed("drop") {
            let eye = world.camera();
            let [x, y, _] = world.ray(eye.eye, eye.angle, 0.0, 5.0)?.point;
            world.spawn("keg", [x, y])?;
            world.apply(r#"{ "give": { "pistol": 1, "bullets": 1 }, "sound": "thud" }"#)?;
        }
        Ok(())
    })
}
