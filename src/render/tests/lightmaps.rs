//! Tests that lightmaps which are baked in the background, or kept in little memory, end up right.

use crate::render::{DrawOptions, Waiting};
use crate::{Camera, Frame, Input, Map, Renderer, World};

const TWO_LIT_ROOMS: &str = r#"{
    "player": { "at": [7, 2], "angle": 180 },
    "lighting": { "bounces": 1 },
    "defaults": { "light": 0.1 },
    "sectors": [
        { "outline": { "rect": [0, 0, 4, 4] } },
        { "id": "door", "outline": { "rect": [4, 1, 4.2, 3] }, "door": { "wait": 100 } },
        { "outline": { "rect": [4.2, 0, 8, 4] } },
        { "outline": { "rect": [50, 0, 54, 4] } }
    ],
    "lights": [{ "at": [2, 2, 2], "reach": 12, "effect": "flicker" }, { "at": [52, 2, 2] }],
    "triggers": { "open": { "open": "door" } }
}"#;

fn draw(renderer: &mut Renderer, world: &World, camera: &Camera, waiting: Waiting) -> Vec<u8> {
    let mut frame = Frame::new(160, 90);
    renderer.draw(world.scene(), camera, &mut frame, DrawOptions { waiting, ..Default::default() });
    frame.to_rgba()
}

fn drawn_afresh(world: &World) -> Vec<u8> {
    draw(&mut Renderer::with_threads(1), world, &world.camera(), Waiting::Always)
}

/// Draws frames that do not wait until the light has converged, and returns the next one.
fn converge(renderer: &mut Renderer, world: &World) -> Vec<u8> {
    for _ in 0..100_000 {
        draw(renderer, world, &world.camera(), Waiting::Never);
        if renderer.unfinished_lighting().is_none() {
            return draw(renderer, world, &world.camera(), Waiting::Never);
        }
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    panic!("the light does not converge");
}

fn open_door(world: &mut World, mut after_each_tick: impl FnMut(&World)) {
    assert!(world.set_off("open"));
    for _ in 0..180 {
        world.tick(&Input::default());
        after_each_tick(world);
    }
}

#[test]
fn background_baking_converges_on_the_picture_that_waiting_gives_after_a_door_and_a_reload() {
    let mut world = World::new(&Map::from_json(TWO_LIT_ROOMS)).unwrap();
    let mut renderer = Renderer::with_threads(2);
    assert!(converge(&mut renderer, &world) == drawn_afresh(&world));

    open_door(&mut world, |world| _ = draw(&mut renderer, world, &world.camera(), Waiting::Never));
    assert!(converge(&mut renderer, &world) == drawn_afresh(&world));

    let moved_light = TWO_LIT_ROOMS.replace("[2, 2, 2]", "[5, 1, 1]");
    let wider_room = moved_light.replace("[4.2, 0, 8, 4]", "[4.2, -1, 8, 5]");
    for map in [moved_light, wider_room] {
        let world = World::new(&Map::from_json(map)).unwrap();
        assert!(converge(&mut renderer, &world) == drawn_afresh(&world));
    }
}

#[test]
fn a_door_leaves_the_tiles_of_a_distant_room_up_to_date() {
    let mut world = World::new(&Map::from_json(TWO_LIT_ROOMS)).unwrap();
    let near = world.camera();
    let distant = Camera { eye: [53.0, 2.0, 1.6], ..near };
    let mut renderer = Renderer::with_threads(1);
    for camera in [&near, &distant] {
        draw(&mut renderer, &world, camera, Waiting::Always);
    }
    open_door(&mut world, |_| {});
    let has_to_bake = [distant, near].map(|camera| {
        let has_baked = std::sync::atomic::AtomicBool::new(false);
        let progress = |_, _| has_baked.store(true, std::sync::atomic::Ordering::Relaxed);
        let options = DrawOptions { progress: Some(&progress), ..Default::default() };
        renderer.draw(world.scene(), &camera, &mut Frame::new(160, 90), options);
        has_baked.into_inner()
    });
    assert_eq!(has_to_bake, [false, true]);
}

#[test]
fn a_view_that_does_not_fit_the_budget_is_lit_more_coarsely() {
    let mut world = World::new(&Map::from_json(TWO_LIT_ROOMS)).unwrap();
    open_door(&mut world, |_| {});
    let mut renderer = Renderer::with_threads(1);
    draw(&mut renderer, &world, &world.camera(), Waiting::Always);
    let lightmaps = renderer.lightmaps.as_mut().unwrap();
    let budget = lightmaps.bytes() / 2;
    lightmaps.set_max_bytes(budget);

    let coarse = draw(&mut renderer, &world, &world.camera(), Waiting::Always);
    assert!(renderer.lightmaps.unwrap().bytes() <= budget);
    let total: u32 = coarse.iter().zip(drawn_afresh(&world)).map(|(a, b)| u32::from(a.abs_diff(b))).sum();
    assert!(0 < total && total < 3 * (3 * 160 * 90), "{total}");
}
