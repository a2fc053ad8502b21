//! Tests of looking up and down, and of reflections in floors.

use sectorcast::{Camera, Frame, Renderer, TraceOptions, World};
use serde_json::{Value, json};

use crate::support::*;

/// Returns the box `[left, top, right, bottom]` around the pixels that are more red than anything else, and their number.
fn red_area(picture: &image::RgbaImage) -> ([u32; 4], usize) {
    let red: Vec<_> =
        picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] > pixel[1].saturating_add(60)).collect();
    let xs = red.iter().map(|(x, ..)| *x);
    let ys = red.iter().map(|(_, y, _)| *y);
    let bounds = [xs.clone().min(), ys.clone().min(), xs.max().map(|x| x + 1), ys.max().map(|y| y + 1)];
    (bounds.map(Option::unwrap), red.len())
}

#[track_caller]
fn assert_bounds(actual: [u32; 4], expected: [u32; 4]) {
    assert!(actual.iter().zip(expected).all(|(a, e)| a.abs_diff(e) <= 1), "{actual:?} is not {expected:?}");
}

fn camera_at(world: &World, eye: [f64; 3], pitch: f64) -> Camera {
    let mut camera = world.camera();
    camera.eye = eye;
    camera.pitch = pitch;
    camera
}

/// Builds a black room, 8 high, with a red square of side 2 in the middle of its floor and of its ceiling.
fn room_with_squares() -> World {
    world(json!({
        "materials": { "red": glowing("#ff0000") },
        "defaults": { "floor": "#000000", "ceiling": { "height": 8, "material": "#000000" }, "walls": "#000000" },
        "player": { "at": [-8, 0] },
        "sectors": [
            rect("room", [-9.0, -9.0, 9.0, 9.0], json!({})),
            rect("square", [-1.0, -1.0, 1.0, 1.0], json!({ "floor": "red", "ceiling": "red" })),
        ],
    }))
}

#[test]
fn a_square_is_square_from_straight_above_and_from_straight_below() {
    let world = room_with_squares();
    // The focal length is 200 pixels, so from 4 away the side is 200 × 2 / 4 = 100 pixels.
    for pitch in [-90.0, 90.0] {
        let (bounds, area) = red_area(&render(&world, &camera_at(&world, [0.0, 0.0, 4.0], pitch), 400, 300));
        assert_bounds(bounds, [150, 100, 250, 200]);
        assert!(area.abs_diff(100 * 100) < 150, "{area}");
    }
    // With the eye 1 to the west and 1 to the north, the square is 50 pixels further up and further right.
    let (bounds, _) = red_area(&render(&world, &camera_at(&world, [-1.0, 1.0, 4.0], -90.0), 400, 300));
    assert_bounds(bounds, [200, 50, 300, 150]);
}

#[test]
fn a_tilted_camera_foreshortens_and_a_sheared_one_only_shifts() {
    let world = room_with_squares();
    let mut camera = camera_at(&world, [-4.0, 0.0, 4.0], -45.0);
    // The near edge is 7 / √2 away along the axis and 1 / √2 below it. The far one is 9 / √2 away and 1 / √2 above it.
    assert_bounds(red_area(&render(&world, &camera, 400, 300)).0, [160, 128, 240, 179]);
    // The edges are at the depths 3 and 5, and the horizon is 200 rows above the centre.
    camera.shear = true;
    assert_bounds(red_area(&render(&world, &camera, 400, 300)).0, [133, 110, 267, 217]);
}

#[test]
fn a_tilted_camera_writes_every_pixel_at_any_pitch_roll_size_and_field_of_view() {
    let white = json!({ "walls": "white", "floor": "white", "ceiling": "white" });
    let world = world(json!({
        "materials": { "white": glowing("#ffffff") },
        "sectors": [rect("a", [0.0, 0.0, 4.0, 4.0], white)],
    }));
    let mut random = fastrand::Rng::with_seed(4);
    for pitch in [90.0, -90.0, 89.999, 1e-9].into_iter().chain((-8..=8).map(|step| f64::from(step) * 11.0)) {
        for roll in [0.0, random_between(&mut random, -180.0, 180.0)] {
            let mut camera = camera_at(&world, [1.0, 2.0, 1.5], pitch);
            camera.roll = roll;
            camera.fov = random_between(&mut random, 1.0, 175.0);
            let picture = render(&world, &camera, random.u32(1..300), random.u32(1..200));
            assert!(picture.iter().all(|&channel| channel == 255), "{camera:?} {:?}", picture.dimensions());
        }
    }
}

#[test]
fn the_player_can_look_straight_up_unless_the_view_is_sheared() {
    let folder = Folder::new();
    let look_up = r#""inputs": [{ "ticks": 60, "pitch": 2 }]"#;
    for (keys, pitch) in [("", 90.0), (r#""shear": true,"#, 60.0), (r#""version": 1,"#, 60.0)] {
        folder.write("inputs.json", format!("{{ {keys} {look_up} }}"));
        assert_eq!(folder.json("sectorcast replay a.json inputs.json --json")[0]["pitch"], pitch, "{keys}");
    }
}

/// Builds a black room whose floor reflects, with a red panel that hangs from z = 1 to z = 2 at x = 8.
fn room_with_shiny_floor(floor: Value) -> World {
    world(json!({
        "materials": { "red": glowing("#ff0000"), "shiny": floor },
        "defaults": { "floor": "shiny", "ceiling": "#000000", "walls": "#000000" },
        "sectors": [rect("room", [-9.0, -9.0, 9.0, 9.0], json!({}))],
        "panels": [{ "from": [8, -1], "to": [8, 1], "bottom": 1, "top": 2, "material": "red" }],
    }))
}

/// Returns the part of a level view that is below the horizon.
fn lower_half(picture: &image::RgbaImage) -> image::RgbaImage {
    image::imageops::crop_imm(picture, 0, 150, 400, 150).to_image()
}

#[test]
fn a_reflection_is_as_far_below_the_floor_as_its_original_is_above() {
    let world = room_with_shiny_floor(json!({ "color": "#000000", "reflect": 0.5 }));
    let camera = camera_at(&world, [0.0, 0.0, 1.0], 0.0);
    let mut traced = Frame::new(400, 300);
    Renderer::new().trace(&world, &camera, &mut traced, &TraceOptions::default());
    let traced = image::RgbaImage::from_raw(400, 300, traced.to_rgba()).unwrap();
    for picture in [render(&world, &camera, 400, 300), traced] {
        // The image is 2 to 3 below the eye and 8 away, which is 50 to 75 rows below the horizon.
        let floor = lower_half(&picture);
        assert_eq!(red_area(&floor), ([175, 50, 225, 75], 50 * 25));
        assert!(floor.get_pixel(200, 60)[0].abs_diff(128) <= 1);
    }
}

#[test]
fn waves_ripple_a_reflection_as_time_passes() {
    let mut world = room_with_shiny_floor(json!({ "color": "#000000", "reflect": 0.5, "wave": 0.2 }));
    let camera = camera_at(&world, [0.0, 0.0, 1.0], 0.0);
    let before = lower_half(&render(&world, &camera, 400, 300));
    wait(&mut world, 30);
    let after = lower_half(&render(&world, &camera, 400, 300));
    assert!(before != after);
    for floor in [before, after] {
        // Each of the two trains of waves shifts the image by at most 200 × 0.2 × 0.06 = 2.4 rows.
        let ([_, top, _, bottom], _) = red_area(&floor);
        assert!(top.abs_diff(50) <= 5 && bottom.abs_diff(75) <= 5, "{top} {bottom}");
    }
}
