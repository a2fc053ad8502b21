//! Tests of the column renderer's output, pixel by pixel.

use fastrand::Rng;
use sectorcast::{Frame, Map, Renderer, World};
use serde_json::{Value, json};

use crate::brute_force::random_map;
use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

/// Builds a test scene with the player at the origin, red walls, and blue floors and ceilings. Tests use the
/// materials `green` and `veil` (translucent green) for whatever they add.
fn scene(mut map: Value) -> World {
    let mut green = glowing("#00ff00");
    green["size"] = json!([2, 1]);
    let materials = json!({
        "red": glowing("#ff0000"),
        "blue": glowing("#0000ff"),
        "green": green,
        "veil": { "color": "#00ff00", "glow": 1, "opacity": 0.5 },
    });
    for (name, material) in materials.as_object().unwrap() {
        map["materials"][name] = material.clone();
    }
    map["defaults"] = json!({ "walls": "red", "floor": "blue", "ceiling": "blue" });
    map["player"]["at"] = json!([0, 0]);
    world(map)
}

fn count_pixels(image: &image::RgbaImage, color: [u8; 4]) -> usize {
    image.pixels().filter(|pixel| pixel.0 == color).count()
}

#[test]
fn a_wall_has_the_right_screen_height_from_every_direction() {
    for (angle, ceiling, stretch) in [
        (0, 3.0_f64, 1.0_f64),
        (90, 2.0, 1.0),
        (180, 4.0, 1.0),
        (270, 3.0, 2.0),
        (45, 3.0, 1.0),
        (135, 2.0, 1.0),
        (225, 3.0, 1.0),
        (315, 4.0, 1.0),
    ] {
        let corner = 5.0 * 2_f64.sqrt();
        let outline = if angle % 90 == 0 {
            json!({ "rect": [-5, -5, 5, 5] })
        } else {
            json!([[corner, 0], [0, corner], [-corner, 0], [0, -corner]])
        };
        let world = scene(json!({
            "player": { "angle": angle },
            "vertical_stretch": stretch,
            "sectors": [{ "outline": outline, "ceiling": ceiling }],
        }));
        let image = render(&world, &world.camera(), 200, 200);
        // The focal length is 100 pixels and the wall is 5 units away, so one unit of height covers 20 rows.
        let rows = (100.0 - (ceiling - 1.6) * 20.0 * stretch).round() as u32..(100.0 + 32.0 * stretch) as u32;
        assert!(
            image.enumerate_pixels().all(|(_, y, pixel)| (pixel.0 == RED) == rows.contains(&y)),
            "at {angle}"
        );
    }
}

#[test]
fn every_pixel_is_written_with_no_cracks_at_any_size_and_view() {
    let mut random = Rng::with_seed(4);
    for round in 0..60 {
        let (mut map, prisms) = random_map(&mut random, f64::from(round % 2), round % 3 == 2);
        map["materials"] = json!({ "#808080": glowing("#00ff00") });
        map["player"] =
            json!({ "at": prisms[random.usize(..prisms.len())].corners[1], "angle": 45 * random.u16(..8) });
        let world = world(&map);
        let size = [(); 2].map(|()| random.u32(1..=161));
        let mut camera = world.camera();
        camera.fov = [90.0, 1.0, 179.0][round as usize % 3];
        camera.pitch = [0.0, 0.0, 80.0, -45.0][round as usize % 4];
        camera.roll = if round % 5 < 2 { random_between(&mut random, -180.0, 180.0) } else { 0.0 };
        let image = render(&world, &camera, size[0], size[1]);
        assert_eq!(count_pixels(&image, GREEN), image.len() / 4, "{camera:?} at {size:?} in {map}");
    }
}

#[test]
fn each_storey_shows_its_own_outside_material() {
    let storey = |floor: u8, outside: &str| {
        rect(
            outside,
            [10.0, -20.0, 14.0, 20.0],
            json!({ "floor": floor, "enclosed": true, "walls": { "outside": outside } }),
        )
    };
    let world = scene(json!({
        "sectors": [
            rect("yard", [-1.0, -30.0, 20.0, 30.0], json!({ "ceiling": 6 })),
            storey(3, "green"),
            storey(0, "red"),
        ],
    }));
    let image = render(&world, &world.camera(), 200, 200);
    assert_eq!([count_pixels(&image, GREEN), count_pixels(&image, RED)], [200 * 30; 2]);
}

#[test]
fn a_sector_behind_two_doorways_is_drawn_through_both() {
    let door = |y: f64| rect(&y.to_string(), [4.0, y, 5.0, y + 1.0], json!({}));
    let world = scene(json!({
        "sectors": [
            rect("near", [-1.0, -4.0, 4.0, 4.0], json!({})),
            door(-2.0),
            door(1.0),
            rect("far", [5.0, -4.0, 8.0, 4.0], json!({ "walls": "green" })),
        ],
    }));
    let image = render(&world, &world.camera(), 200, 100);
    assert_eq!([68, 100, 131].map(|x| image.get_pixel(x, 50).0), [GREEN, RED, GREEN]);
}

#[test]
fn a_sprite_is_not_clipped_by_a_portal_that_it_straddles_or_by_the_floor() {
    let halves = [
        rect("south", [-1.0, -4.0, 9.0, 0.5], json!({})),
        rect("north", [-1.0, 0.5, 4.9, 4.0], json!({})),
        rect("beyond", [4.9, 0.5, 9.0, 4.0], json!({})),
    ];
    let materials =
        json!({ "sunk": { "color": "#00ff00", "glow": 1, "size": [2, 1], "offset": [0, -0.25] } });
    let world = scene(
        json!({ "sectors": halves, "materials": materials, "things": [{ "kind": "sunk", "at": [5, 0] }] }),
    );
    assert_eq!(count_pixels(&render(&world, &world.camera(), 200, 200), GREEN), 40 * 20);
}

#[test]
fn a_sprite_is_occluded_by_a_pillar_in_front_but_not_by_one_behind() {
    let visible_pixels = |pillar: [f64; 4]| {
        let room = rect("a", [-1.0, -4.0, 9.0, 4.0], json!({ "holes": [{ "rect": pillar }] }));
        let world = scene(json!({ "sectors": [room], "things": [{ "kind": "green", "at": [5, -0.5] }] }));
        count_pixels(&render(&world, &world.camera(), 200, 200), GREEN)
    };
    assert_eq!(
        [visible_pixels([3.0, 0.0, 4.0, 2.0]), visible_pixels([5.1, 0.0, 6.0, 2.0])],
        [30 * 20, 40 * 20]
    );
}

#[test]
fn a_sloped_floor_that_meets_the_ceiling_blocks_the_view() {
    let floor = json!({ "material": "green", "slope": { "from": [0, 0], "to": [5, 0], "rise": 3 } });
    let world = scene(
        json!({ "sectors": [rect("a", [-1.0, -20.0, 9.0, 20.0], json!({ "floor": floor, "ceiling": 3 }))] }),
    );
    // The floor meets the ceiling 5 units ahead and 1.4 above the eye, which is 28 rows above the centre.
    assert_eq!(count_pixels(&render(&world, &world.camera(), 200, 200), GREEN), 200 * 128);
}

#[test]
fn translucent_panels_blend_from_far_to_near() {
    let panels = [2, 3].map(|x| json!({ "from": [x, -3], "to": [x, 3], "material": "veil" }));
    let world = scene(json!({ "sectors": [rect("a", [-1.0, -4.0, 5.0, 4.0], json!({}))], "panels": panels }));
    let [red, green, ..] = render(&world, &world.camera(), 9, 9).get_pixel(4, 4).0;
    assert!(red.abs_diff(64) <= 2 && green.abs_diff(191) <= 2, "{red} {green}");
}

#[test]
fn fog_accumulates_along_the_ray_and_is_visible_from_outside() {
    let foggy = rect("foggy", [2.0, -4.0, 8.0, 4.0], json!({ "fog": { "color": "#00ff00", "distance": 3 } }));
    let world = scene(json!({
        "sectors": [
            rect("a", [-1.0, -4.0, 2.0, 4.0], json!({})),
            foggy,
            rect("c", [8.0, -4.0, 12.0, 4.0], json!({})),
        ],
    }));
    let [red, green, ..] = render(&world, &world.camera(), 9, 9).get_pixel(4, 4).0;
    assert!(red.abs_diff(64) <= 2 && green.abs_diff(191) <= 2, "{red} {green}");
}

#[test]
fn light_fades_with_distance_and_wall_shading_depends_on_direction() {
    let grey = |light: f64, half_width: f64, angle: u8| {
        let room = rect(
            "a",
            [-half_width, -half_width, half_width, half_width],
            json!({ "walls": "#ffffff", "light": light }),
        );
        let world = scene(json!({ "player": { "angle": angle }, "sectors": [room] }));
        render(&world, &world.camera(), 1, 1).get_pixel(0, 0).0[0]
    };
    assert!(grey(1.0, 2.0, 0) == 255 && grey(1.0, 2.0, 90) < 240 && grey(0.0, 2.0, 0) < 4);
    assert!(grey(0.5, 3.0, 0) > grey(0.5, 30.0, 0) + 60 && grey(1.0, 3.0, 90) > grey(1.0, 30.0, 90));
}

#[test]
fn textures_are_upright_continue_across_a_wall_split_and_average_out_far_away() {
    let folder = Folder::new();
    let quarters = [[RED, GREEN], [[0, 0, 255, 255], [255; 4]]];
    image::RgbaImage::from_fn(6, 10, |x, y| quarters[y as usize / 5][x as usize / 3].into())
        .save(folder.path("quarters.png"))
        .unwrap();
    let materials = json!({
        "wall": { "texture": "quarters.png", "size": [8, 3], "glow": 1 },
        "floor": { "texture": "quarters.png", "size": 0.01, "glow": 1 },
    });
    let room = rect(
        "a",
        [-1.0, -4.0, 4.0, 4.0],
        json!({ "walls": { "material": { "material": "wall", "anchor": "floor" } }, "floor": "floor" }),
    );
    let behind = rect("b", [4.0, 1.0, 5.0, 2.0], json!({ "walls": { "solid": true } }));
    folder.write(
        "a.json",
        json!({ "player": { "at": [0, 0] }, "materials": materials, "sectors": [room, behind] }).to_string(),
    );
    let world = World::new(&Map::open(folder.path("a.json"))).unwrap();
    let image = render(&world, &world.camera(), 200, 100);
    assert_eq!([30, 75].map(|y| [60, 140].map(|x| image.get_pixel(x, y).0)), quarters);
    assert!(
        (92..100)
            .all(|y| (0..200).all(|x| image.get_pixel(x, y).0[..3].iter().all(|c| c.abs_diff(128) < 30)))
    );
}

#[test]
fn flat_and_sloped_floors_show_the_right_texel_at_each_pixel() {
    let folder = Folder::new();
    let square = |x: u32, y: u32| if (x / 8 + y / 8).is_multiple_of(2) { RED } else { GREEN };
    image::RgbaImage::from_fn(16, 16, |x, y| square(x, y).into()).save(folder.path("board.png")).unwrap();
    for rise in [0.0, 0.2] {
        let floor = json!({ "material": "board", "slope": { "from": [0, 0], "to": [0, 1], "rise": rise } });
        let materials = json!({ "board": { "texture": "board.png", "size": 2, "glow": 1 } });
        let sectors = [rect("a", [-1.0, -30.0, 30.0, 30.0], json!({ "floor": floor }))];
        folder.write(
            "a.json",
            json!({ "player": { "at": [0, 0] }, "materials": materials, "sectors": sectors }).to_string(),
        );
        let world = World::new(&Map::open(folder.path("a.json"))).unwrap();
        let mut camera = world.camera();
        camera.eye[2] = 1.5;
        let image = render(&world, &camera, 301, 301);
        for (column, row, pixel) in image.enumerate_pixels().filter(|&(_, row, _)| row > 210) {
            let [right, down] = [column, row].map(|value| (f64::from(value) - 150.0) / 150.5);
            let x = 1.5 / (down - rise * right);
            let uv = [x, x * right].map(|value| value.rem_euclid(2.0));
            let is_at_an_edge = uv.iter().any(|value| (value - value.round()).abs() < 0.001);
            let expected = square((8.0 * uv[0]) as u32, (8.0 * uv[1]) as u32);
            assert!(is_at_an_edge || pixel.0 == expected, "{column}, {row} with a rise of {rise}");
        }
    }
}

#[test]
fn a_slope_blurs_along_lines_of_equal_depth() {
    let folder = Folder::new();
    image::RgbImage::from_fn(2, 2, |x, y| image::Rgb([255 * ((x + y) % 2) as u8; 3]))
        .save(folder.path("checks.png"))
        .unwrap();
    let floor = json!({ "material": "checks", "slope": { "from": [0, 0], "to": [0, 10], "rise": 5 } });
    let room = rect("a", [-60.0, -60.0, 60.0, 60.0], json!({ "floor": floor, "ceiling": 40 }));
    let materials = json!({ "checks": { "texture": folder.path("checks.png"), "size": 0.1, "glow": 1 } });
    let world = world(json!({ "player": { "at": [0, 0] }, "materials": materials, "sectors": [room] }));
    let image = render(&world, &world.camera(), 320, 400);
    let is_sharp = |x, y| image.get_pixel(x, y).0[..3].iter().all(|&channel| !(20..235).contains(&channel));
    let edge: Vec<u32> = (0..320).map(|x| (0..400).rev().find(|&y| !is_sharp(x, y)).unwrap()).collect();
    assert!(
        edge[319] > edge[0] + 150 && edge.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 1),
        "{edge:?}"
    );
}

#[test]
fn a_wall_shows_the_right_texel_in_each_row_at_any_magnification() {
    let folder = Folder::new();
    image::RgbaImage::from_fn(1, 13, |_, y| [y as u8, 0, 0, 255].into())
        .save(folder.path("ramp.png"))
        .unwrap();
    // These magnifications, in screen rows per texel, lie on both sides of each threshold at which the
    // renderer switches to another routine for drawing a wall column.
    for rows_per_texel in [1.001, 2.142, 2.143, 4.428, 4.429, 8.999, 9.001, 77.7] {
        let materials = json!({
            "ramp": { "texture": "ramp.png", "size": [9, 13.0 * rows_per_texel / 400.0], "glow": 1 },
        });
        let sectors = [rect("a", [-1.0, -9.0, 1.0, 9.0], json!({ "walls": "ramp", "ceiling": 9 }))];
        folder.write(
            "a.json",
            json!({ "player": { "at": [0, 0] }, "materials": materials, "sectors": sectors }).to_string(),
        );
        let world = World::new(&Map::open(folder.path("a.json"))).unwrap();
        let image = render(&world, &world.camera(), 800, 603);
        for row in 0..603 {
            let texels: f64 = (f64::from(row) - 301.0 - 1.6 * 400.0) / rows_per_texel;
            let is_at_an_edge = (texels - texels.round()).abs() < 0.001;
            assert!(
                is_at_an_edge || image.get_pixel(400, row).0[0] == texels.rem_euclid(13.0) as u8,
                "{row} at {rows_per_texel}"
            );
        }
    }
}

#[test]
fn rolling_90_degrees_right_rotates_the_image_90_degrees_left() {
    let world = world(TWO_ROOMS);
    let mut camera = world.camera();
    let unrolled = render(&world, &camera, 90, 90);
    camera.roll = 90.0;
    assert!(render(&world, &camera, 90, 90) == image::imageops::rotate270(&unrolled));
}

#[test]
fn the_pixels_do_not_depend_on_the_thread_count_or_the_previous_frame() {
    let world = World::new(&Map::demo()).unwrap();
    let mut frame = Frame::new(333, 187);
    let mut renderer = Renderer::with_threads(5);
    let mut camera = world.camera();
    for angle in [0.0, 100.0, 200.0] {
        camera.angle = angle;
        renderer.render(&world, &camera, &mut frame);
        assert!(frame.to_rgba() == render(&world, &camera, 333, 187).into_raw());
    }
}

#[test]
fn the_portable_and_simd_painters_give_the_same_pixels() {
    let folder = Folder::new();
    let report = folder.json("SECTORCAST_SIMD=portable sectorcast bench a.json --frames 1 --size 8x8 --json");
    assert_eq!(report[0]["simd"], "portable");
    for view in
        ["--size 641x359", "--at 56,16 --pitch -20 --size 320x203", "--at 30,16 --fov 170 --size 97x400"]
    {
        folder.ok(&format!(
            "sectorcast render demo {view} -o best.png && \
            SECTORCAST_SIMD=portable sectorcast render demo {view} -o portable.png"
        ));
        assert!(folder.image("best.png") == folder.image("portable.png"), "{view}");
    }
}
