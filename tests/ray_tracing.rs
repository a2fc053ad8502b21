//! Tests of the ray tracer, point lights and voxel models.

use sectorcast::{Frame, Renderer, TraceOptions, World};
use serde_json::{Value, json};

use crate::support::*;

/// Builds an unlit room centred on the origin. Its floor and walls are white unless `map` has other defaults.
fn dark_room(mut map: Value) -> World {
    map["sectors"] = json!([rect("a", [-9.0, -9.0, 9.0, 9.0], json!({ "light": 0, "ceiling": 9 }))]);
    for key in ["floor", "walls"] {
        if map["defaults"][key].is_null() {
            map["defaults"][key] = json!("#ffffff");
        }
    }
    world(map)
}

/// Ray-traces a single pixel from `eye` in the given direction, and returns its colour.
fn trace_pixel(world: &World, eye: [f64; 3], angle: f64, pitch: f64) -> [u8; 3] {
    let mut camera = world.camera();
    let mut frame = Frame::new(1, 1);
    camera.eye = eye;
    camera.angle = angle;
    camera.pitch = pitch;
    camera.fov = 0.01;
    Renderer::with_threads(1).trace(world, &camera, &mut frame, &TraceOptions::default());
    *frame.to_rgba().first_chunk().unwrap()
}

/// Returns the ray-traced colour of the floor at (`x`, `y`).
fn floor_color(world: &World, x: f64, y: f64) -> [u8; 3] {
    trace_pixel(world, [x, y, 1.0], 0.0, -90.0)
}

#[test]
fn a_shadow_ends_where_the_line_from_the_light_over_a_wall_meets_the_floor() {
    let wall = |material: &str| {
        dark_room(json!({
            "lights": [{ "at": [0, 0, 3], "reach": 10 }],
            "panels": [{ "from": [2, -5], "to": [2, 5], "top": 1.5, "material": material }],
        }))
    };
    // At x = 4 the light is 5 units away and the cosine of incidence is 0.6, so the brightness is 255 * 0.5^2
    // * 0.6.
    assert_eq!([3.999, 4.001].map(|x| floor_color(&wall("wood"), x, 0.0)), [[0; 3], [38; 3]]);
    assert_eq!(floor_color(&wall("#ff000080"), 3.999, 0.0), [38, 19, 19]);
}

#[test]
fn light_passes_through_a_doorway_and_a_link_but_not_through_a_wall() {
    let lights = json!([{ "at": [2, 2, 1], "reach": 20 }]);
    let defaults = json!({ "light": 0, "floor": "#ffffff" });
    let rooms = [
        rect("a", [0.0, 0.0, 4.0, 4.0], json!({})),
        rect("b", [4.0, 0.0, 8.0, 4.0], json!({ "enclosed": true })),
    ];
    let doorway = world(json!({
        "sectors": rooms,
        "openings": [{ "at": [4, 2], "width": 1 }],
        "lights": lights,
        "defaults": defaults,
    }));
    assert_eq!([2.99, 3.01].map(|y| floor_color(&doorway, 6.0, y)[0] > 0), [true, false]);
    let rooms = json!([
        { "outline": [[0, 0], { "at": [4, 0], "link": "far" }, [4, 4], [0, 4]] },
        { "outline": [{ "at": [50, 50], "id": "far" }, [54, 50], [54, 54], [50, 54]] },
    ]);
    let linked = json!({ "sectors": rooms, "lights": lights, "defaults": defaults });
    assert_eq!(floor_color(&world(linked), 52.0, 52.0), floor_color(&doorway, 6.0, 2.0));
}

#[test]
fn rays_that_branch_at_many_reflective_panels_terminate() {
    let folder = Folder::new();
    let panes = json!([
        { "from": [1, -9], "to": [1, 9], "material": "shiny", "repeat": { "count": 12, "move": [0.5, 0] } },
    ]);
    let materials = json!({ "shiny": { "color": "#80c0ff", "opacity": 0.2, "reflect": 0.3 } });
    let sectors = [rect("a", [-10.0, -10.0, 10.0, 10.0], json!({}))];
    folder
        .write("a.json", json!({ "sectors": sectors, "panels": panes, "materials": materials }).to_string());
    folder.ok("ulimit -t 60; sectorcast render a.json --trace --bounces 16 --size 32x18 -o a.png");
    assert!(folder.image("a.png").get_pixel(16, 9)[2] > 40);
}

#[test]
fn the_column_renderer_matches_the_ray_tracer_where_there_is_no_shadow() {
    let world = dark_room(json!({
        "player": { "at": [-3, 1] },
        "lights": [{ "at": [6, 2, 2], "color": "#ff8040", "reach": 12 }],
        "defaults": { "ceiling": "#ffffff" },
    }));
    let mut frame = Frame::new(640, 480);
    Renderer::new().trace(&world, &world.camera(), &mut frame, &TraceOptions::default());
    let rasterized = render(&world, &world.camera(), 640, 480);
    assert!(
        rasterized.pixels().any(|pixel| pixel.0[0] > 120)
            && frame.to_rgba().iter().zip(rasterized.as_raw()).all(|(a, b)| a.abs_diff(*b) <= 2)
    );
}

#[test]
fn a_floor_reflects_at_the_angle_of_incidence_and_glass_refracts_by_snells_law() {
    let materials = json!({
        "green": glowing("#00ff00"),
        "shiny": { "color": "#000000", "reflect": 0.5 },
        "glass": { "color": "#000000", "opacity": 0, "refract": 2_f64.sqrt() },
    });
    let target = json!({ "from": [4, -9], "to": [4, 9], "bottom": 2.99, "top": 3.01, "material": "green" });
    let shiny =
        dark_room(json!({ "materials": materials, "defaults": { "floor": "shiny" }, "panels": [target] }));
    assert_eq!([1.0, 1.02].map(|z| trace_pixel(&shiny, [0.0, 0.0, z], 0.0, -45.0)), [[0, 128, 0], [0; 3]]);
    // A refractive index of √2 bends a ray that arrives at 45° to 30°.
    let y = 1.0 + 3.0 * 30_f64.to_radians().tan();
    let panels = json!([
        { "from": [1, -9], "to": [1, 9], "material": "glass" },
        { "from": [4.0, y - 0.01], "to": [4.0, y + 0.01], "material": "green" },
    ]);
    assert_eq!(
        trace_pixel(
            &dark_room(json!({ "materials": materials, "panels": panels })),
            [0.0, 0.0, 1.0],
            45.0,
            0.0
        ),
        [0, 255, 0]
    );
}

/// Returns a MagicaVoxel file of a model three voxels wide and two high, with a red voxel at its lower right
/// and a blue voxel at its upper left.
pub fn vox_file() -> Vec<u8> {
    let chunk = |name: &str, content: &[u8]| {
        [name.as_bytes(), &(content.len() as u32).to_le_bytes(), &[0; 4], content].concat()
    };
    let chunks = [
        chunk("SIZE", &[3, 1, 2].map(u32::to_le_bytes).concat()),
        chunk("XYZI", &[2, 0, 0, 0, 0, 0, 0, 1, 2, 0, 1, 2]),
        chunk("RGBA", &[255, 0, 0, 255, 0, 0, 255, 255]),
    ];
    [b"VOX \x96\0\0\0".to_vec(), chunk("MAIN", &[]), chunks.concat()].concat()
}

#[test]
fn a_voxel_appears_at_its_position_when_traced_and_as_a_sprite() {
    let folder = Folder::new();
    folder.write("two.vox", vox_file());
    let world = dark_room(json!({
        "materials": { "two": { "texture": folder.path("two.vox"), "voxel": 1, "glow": 1 } },
        "things": [{ "kind": "two", "at": [5, 0], "angle": 180 }],
    }));
    let points = [[1.49, 0.99], [1.51, 0.99], [1.49, 1.01], [-0.51, 1.01], [-0.49, 1.01]];
    assert_eq!(
        points.map(|[y, z]| trace_pixel(&world, [0.0, y, z], 0.0, 0.0)),
        [[255, 0, 0], [0; 3], [0; 3], [0, 0, 255], [0; 3]]
    );
    assert_eq!([4.49, 4.51].map(|x| trace_pixel(&world, [x, 1.0, 5.0], 0.0, -90.0)), [[0; 3], [255, 0, 0]]);
    let mut camera = world.camera();
    camera.eye = [0.0, 0.0, 1.0];
    let rasterized = render(&world, &camera, 100, 100);
    assert!(
        rasterized.get_pixel(40, 55).0[0] > 200
            && rasterized.get_pixel(60, 45).0[2] > 200
            && rasterized.get_pixel(40, 45).0 == [0, 0, 0, 255]
    );
}

#[test]
fn a_seed_gives_the_same_image_on_any_thread_count_and_both_renderers_agree_on_depth() {
    let folder = Folder::new();
    let map = root().join("maps/lights.json");
    for (name, flags) in [("a", "--threads 1"), ("b", "--threads 3"), ("c", "--seed 1")] {
        folder.ok(&format!(
            "sectorcast render '{}' --trace --samples 2 --bounces 2 --size 48x27 {flags} -o {name}.png",
            map.display()
        ));
    }
    assert!(folder.image("a.png") == folder.image("b.png") && folder.image("a.png") != folder.image("c.png"));
    folder.ok("sectorcast render a.json --angle 3 --show depth --size 99x55 -o a.png && \
        sectorcast render a.json --angle 3 --show depth --size 99x55 --trace -o b.png");
    assert!(folder.image("a.png") == folder.image("b.png"));
    folder.fails("sectorcast render a.json --samples 4 -o a.png", 2, "--trace");
}
