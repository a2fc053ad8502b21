//! Tests of the sun, shadows, bounced light and changing lights, with answers that can be worked out on paper.
//!
//! The surfaces are grey with the value 200, and the sectors have no light of their own. So a pixel is 200 times the
//! light that arrives, as long as that is too dim to roll off.

use sectorcast::{Camera, Frame, Map, OpenOptions, Renderer, TraceOptions, World};
use serde_json::{Value, json};

use crate::support::*;

const GREY: &str = "#c8c8c8";

/// Builds a map whose sectors are grey and dark, unless they say otherwise.
fn dark_world(mut map: Value) -> World {
    map["defaults"] = json!({ "light": 0, "floor": GREY, "walls": GREY, "ceiling": GREY });
    world(map)
}

/// Returns a yard of 40 × 40 under the open sky, with the player out of the way in one corner.
fn yard(mut map: Value) -> World {
    let open = json!({ "ceiling": { "height": 9, "material": "sky" }, "walls": { "top": 0.01 } });
    let mut sectors = vec![rect("yard", [-20.0, -20.0, 20.0, 20.0], open)];
    sectors.extend(map["sectors"].as_array().cloned().unwrap_or_default());
    map["sectors"] = sectors.into();
    map["player"] = json!({ "at": [-19, -19] });
    dark_world(map)
}

fn camera_at(world: &World, eye: [f64; 3], angle: f64, pitch: f64) -> Camera {
    let mut camera = world.camera();
    camera.eye = eye;
    camera.angle = angle;
    camera.pitch = pitch;
    camera.fov = 10.0;
    camera
}

/// Returns the colour in the middle of a view, as a renderer draws it in the window.
fn drawn_by(renderer: &mut Renderer, world: &World, camera: &Camera) -> [u8; 3] {
    let mut frame = Frame::new(33, 33);
    renderer.render(world, camera, &mut frame);
    *frame.to_rgba()[4 * (16 * 33 + 16)..].first_chunk().unwrap()
}

fn floor_drawn_by(renderer: &mut Renderer, world: &World, [x, y]: [f64; 2]) -> [u8; 3] {
    drawn_by(renderer, world, &camera_at(world, [x, y, 0.9], 0.0, -90.0))
}

fn floor(world: &World, at: [f64; 2]) -> [u8; 3] {
    floor_drawn_by(&mut Renderer::with_threads(1), world, at)
}

#[track_caller]
fn assert_color(actual: [u8; 3], expected: [u8; 3]) {
    assert!(actual.iter().zip(expected).all(|(a, e)| a.abs_diff(e) <= 2), "{actual:?} is not {expected:?}");
}

/// Asserts the colour of the floor at a point, both in the window and in a traced picture.
#[track_caller]
fn assert_floor(world: &World, [x, y]: [f64; 2], expected: [u8; 3]) {
    assert_color(floor(world, [x, y]), expected);
    let mut frame = Frame::new(1, 1);
    let camera = camera_at(world, [x, y, 0.9], 0.0, -90.0);
    Renderer::with_threads(1).trace(world, &camera, &mut frame, &TraceOptions::default());
    assert_color(*frame.to_rgba().first_chunk().unwrap(), expected);
}

/// Returns the mean difference between the colour channels of a view in the window and of the same view traced.
fn difference_from_traced(world: &World, camera: &Camera, [width, height]: [u32; 2]) -> f64 {
    let mut renderer = Renderer::with_threads(2);
    let [mut drawn, mut traced] = [(); 2].map(|()| Frame::new(width, height));
    renderer.render(world, camera, &mut drawn);
    renderer.trace(world, camera, &mut traced, &TraceOptions::default());
    let total: f64 =
        drawn.to_rgba().iter().zip(traced.to_rgba()).map(|(a, b)| f64::from(a.abs_diff(b))).sum();
    total / f64::from(3 * width * height)
}

/// The sun in the west, 30° above the horizon. It gives a level floor the light sin 30° = 0.5.
fn western_sun() -> Value {
    json!({ "angle": 180, "elevation": 30 })
}

#[test]
fn a_shadow_is_as_long_as_its_wall_is_high_over_the_tangent_of_the_suns_elevation() {
    let panel = json!({ "panels": [{ "from": [0, -5], "to": [0, 5], "top": 2, "material": GREY }] });
    let block = json!({ "sectors": [rect("block", [-1.0, -5.0, 0.0, 5.0], json!({ "floor": 2 }))] });
    let ramp = json!({ "sectors": [rect("ramp", [-1.0, -5.0, 0.0, 5.0], json!({
        "floor": { "height": 0, "slope": { "from": [-1, 0], "to": [0, 0], "rise": 2 } },
    }))] });
    for mut map in [panel, block, ramp] {
        map["sun"] = western_sun();
        let world = yard(map);
        // 2 / tan 30° = 3.46
        assert_floor(&world, [3.36, 0.0], [0; 3]);
        assert_floor(&world, [3.56, 0.0], [100; 3]);
    }
}

#[test]
fn a_round_pillars_umbra_lies_between_the_tangents_from_the_light() {
    let pillar = json!({ "holes": [{ "circle": [2, 0], "radius": 1 }] });
    let world = dark_world(json!({
        "player": { "at": [-8, -8] },
        "sectors": [rect("hall", [-9.0, -9.0, 9.0, 9.0], pillar)],
        "lights": [{ "at": [0, 0, 2], "reach": 20, "strength": 3 }],
    }));
    // The tangents are 30° off the axis, so at x = 4 the umbra reaches to y = 4 tan 30° = 2.31.
    for y in [-2.2, 0.0, 2.2] {
        assert_floor(&world, [4.0, y], [0; 3]);
    }
    // At (4, 2.45) the light is 5.1 away: 200 × 3 × (1 - 5.1 / 20)² × 2 / 5.1 = 131.
    assert_floor(&world, [4.0, 2.45], [131; 3]);
}

#[test]
fn stained_glass_colours_the_sunlight_and_a_fence_and_a_tree_cast_their_own_outlines() {
    let pane = |material: &str| {
        yard(json!({
            "sun": western_sun(),
            "panels": [{ "from": [0, -5], "to": [0, 5], "top": 2, "material": material }],
        }))
    };
    assert_floor(&pane("#ff000080"), [2.0, 0.0], [100, 50, 50]);

    let fence = pane("fence");
    let behind_fence: Vec<u8> = (0..12).map(|step| floor(&fence, [1.0, f64::from(step) / 12.0])[0]).collect();
    let [darkest, brightest] = [behind_fence.iter().min(), behind_fence.iter().max()];
    assert!(darkest < Some(&80) && brightest == Some(&100), "{behind_fence:?}");

    let tree = yard(json!({ "sun": western_sun(), "things": [{ "kind": "cypress", "at": [0, 0] }] }));
    assert_floor(&tree, [3.0, 0.0], [0; 3]);
    assert_floor(&tree, [3.0, 1.5], [100; 3]);
}

#[test]
fn a_door_that_opens_lets_the_light_in_and_shuts_it_out_again() {
    let mut world = dark_world(json!({
        "player": { "at": [1, 0.5] },
        "sectors": [
            rect("lit", [0.0, 0.0, 4.0, 4.0], json!({})),
            rect("door", [4.0, 1.0, 4.2, 3.0], json!({ "door": { "wait": 1 } })),
            rect("dark", [4.2, 0.0, 8.0, 4.0], json!({})),
        ],
        "lights": [{ "at": [2, 2, 1.5], "reach": 20, "strength": 2 }],
        "triggers": { "open": { "open": "door" } },
    }));
    let mut renderer = Renderer::with_threads(2);
    assert_eq!(floor_drawn_by(&mut renderer, &world, [5.6, 2.0]), [0; 3]);
    assert!(world.set_off("open"));
    while !wait(&mut world, 1).iter().any(|event| event.ends_with("rest door")) {}
    // The light is 3.9 away: 200 × 2 × (1 - 3.9 / 20)² × 1.5 / 3.9 = 100.
    assert_color(floor_drawn_by(&mut renderer, &world, [5.6, 2.0]), [100; 3]);
    wait(&mut world, 600);
    assert_eq!(floor_drawn_by(&mut renderer, &world, [5.6, 2.0]), [0; 3]);
}

#[test]
fn no_light_leaks_through_a_thin_wall_or_to_the_storey_below() {
    let lights = json!([{ "at": [3.5, 2, 1], "reach": 20, "strength": 20 }]);
    let thin_wall = json!({ "sectors": [
        rect("a", [0.0, 0.0, 4.03, 4.0], json!({})),
        rect("b", [4.03, 0.0, 8.0, 4.0], json!({ "enclosed": true })),
    ] });
    let panel = json!({
        "sectors": [rect("a", [0.0, 0.0, 8.0, 4.0], json!({}))],
        "panels": [{ "from": [4.03, 0], "to": [4.03, 4], "material": GREY }],
    });
    let storeys = json!({ "sectors": [
        rect("a", [0.0, 0.0, 8.0, 4.0], json!({ "floor": 0.95 })),
        rect("b", [0.0, 0.0, 8.0, 4.0], json!({ "ceiling": 0.95 })),
    ], "player": { "sector": "b", "at": [1, 1], "height": 0.9, "eye": 0.8 } });
    // This panel runs through the centres of texels.
    let mut aligned_panel = panel.clone();
    aligned_panel["panels"][0] = json!({ "from": [4, 0], "to": [4, 4], "material": GREY });
    for mut map in [thin_wall, panel, aligned_panel, storeys] {
        map["lights"] = lights.clone();
        map["lighting"] = json!({ "bounces": 1 });
        let world = dark_world(map);
        for x in [4.04, 4.1, 4.3] {
            assert_eq!(floor(&world, [x, 2.0]), [0; 3], "at {x}");
        }
    }
}

#[test]
fn a_floor_shows_no_seam_where_it_is_divided_into_sectors() {
    let hall = |sectors: Value| {
        dark_world(json!({
            "player": { "at": [0.5, 0.5], "angle": 40 },
            "sectors": sectors,
            "lights": [{ "at": [4, 3, 1], "reach": 9 }],
            "lighting": { "bounces": 1 },
        }))
    };
    let whole = hall(json!([rect("a", [0.0, 0.0, 8.0, 6.0], json!({}))]));
    let divided = hall(json!([
        { "outline": [[0, 0], [3.3, 0], [4.9, 6], [0, 6]] },
        { "outline": [[3.3, 0], [8, 0], [8, 6], [4.9, 6]] },
    ]));
    let [whole, divided] = [whole, divided].map(|world| render(&world, &world.camera(), 160, 90));
    let floor_rows = 4 * 160 * 45;
    let differences = whole.iter().zip(divided.iter()).skip(floor_rows).map(|(a, b)| a.abs_diff(*b));
    assert!(differences.clone().max() <= Some(3), "{:?}", differences.max());
}

#[test]
fn a_sunlit_red_wall_bleeds_its_colour_onto_the_floor() {
    let beside_wall = |bounces: u32| {
        let world = yard(json!({
            "sun": { "angle": 180, "elevation": 0.001, "strength": 0.5 },
            "lighting": { "bounces": bounces, "sky": 0 },
            "panels": [{ "from": [0, -19], "to": [0, 19], "material": "#ff0000" }],
        }));
        floor(&world, [-0.5, 0.0])
    };
    assert_eq!(beside_wall(0), [0; 3]);
    // The wall fills (1 - sin(atan(0.5 / 9))) / 2 = 0.47 of the floor's view, and passes on 0.9 of its light:
    // 200 × 0.5 × 0.9 × 0.47 = 42.
    assert_color(beside_wall(1), [42, 0, 0]);
}

#[test]
fn the_sky_and_a_glowing_ceiling_light_the_floor_and_corners_are_darker() {
    let bounces = json!({ "bounces": 1 });
    let under = |ceiling: Value| {
        let keys = json!({ "ceiling": { "height": 1, "material": "above" } });
        let map = json!({
            "player": { "at": [-90, -90], "height": 0.9, "eye": 0.8 },
            "materials": { "above": ceiling },
            "sectors": [rect("a", [-99.0, -99.0, 99.0, 99.0], keys)],
            "lighting": bounces,
        });
        floor(&dark_world(map), [0.0, 0.0])
    };
    // A white sky gives the light 0.45, and a white glowing surface 1.5.
    assert_color(under(json!({ "color": "#ff00ff", "sky": true })), [90, 0, 90]);
    assert_color(under(glowing("#550000")), [100, 0, 0]);

    let room = json!({ "light": 0.6, "floor": GREY, "walls": GREY, "ceiling": GREY });
    let world = world(json!({ "sectors": [rect("a", [0.0, 0.0, 9.0, 9.0], room)], "lighting": bounces }));
    let [middle, edge, corner] = [[3.0, 3.0], [3.0, 0.1], [0.1, 0.1]].map(|at| floor(&world, at)[0]);
    assert!(middle > edge + 10 && edge > corner + 10, "{middle} {edge} {corner}");
}

#[test]
fn lamplight_and_sunlight_pass_through_a_link_that_turns() {
    let linked = |mut map: Value| {
        map["sectors"] = json!([
            { "outline": [[-20, 0], { "at": [4, 0], "link": "far" }, [4, 4], [-20, 4]], "ceiling": "sky" },
            { "outline": [{ "at": [50, 50], "id": "far" }, [54, 50], [54, 58], [50, 58]] },
        ]);
        dark_world(map)
    };
    let lamp = linked(json!({ "lights": [{ "at": [2, 2, 1.5], "reach": 20, "strength": 2 }] }));
    assert_floor(&lamp, [52.0, 51.6], [100; 3]);
    // The link is 3 high, so the sun reaches 3 / tan 30° = 5.2 into the far room.
    let sun = linked(json!({ "sun": western_sun() }));
    assert_floor(&sun, [52.0, 55.1], [100; 3]);
    assert_floor(&sun, [52.0, 55.3], [0; 3]);
}

#[test]
fn two_links_side_by_side_pass_a_light_only_once() {
    let sectors = json!([
        { "outline": [[0, 0], { "at": [4, 0], "link": "a" }, { "at": [4, 1], "link": "b" }, [4, 4], [0, 4]] },
        { "outline": [{ "at": [50, 0], "id": "a" }, { "at": [50, 1], "id": "b" }, [50, 4], [54, 4], [54, 0]] },
    ]);
    let light = json!({ "at": [2, 2, 1.5], "reach": 20, "strength": 2 });
    let carried = json!({ "height": 1.5, "reach": 20, "strength": 2 });
    let kinds = json!({ "torch": { "sprite": "fireball", "gives": { "torch": 1 }, "light": carried } });
    for mut map in [
        json!({ "lights": [light] }),
        json!({ "kinds": kinds, "things": [{ "kind": "torch", "at": [2, 2] }] }),
    ] {
        map["sectors"] = sectors.clone();
        assert_floor(&dark_world(map), [51.6, 2.0], [100; 3]);
    }
}

#[test]
fn the_floor_under_a_voxel_model_is_in_its_shadow() {
    let world = yard(json!({ "sun": western_sun(), "things": [{ "kind": "chest", "at": [0, 0] }] }));
    assert_eq!(floor(&world, [0.1, 0.05]), [0; 3]);
}

#[test]
fn a_light_inside_a_door_keeps_its_height() {
    let mut world = dark_world(json!({
        "sectors": [rect("a", [0.0, 0.0, 4.0, 4.0], json!({})), rect("door", [4.0, 0.0, 8.0, 4.0], json!({ "door": true }))],
        "lights": [{ "at": [6, 2, 2], "reach": 4, "strength": 2 }],
        "triggers": { "open": { "on": "start", "open": "door" } },
    }));
    wait(&mut world, 90);
    assert_floor(&world, [6.0, 2.0], [100; 3]);
}

/// Returns a dark hall. A light with the reach 4 at the height 2 gives the floor below it (1 - 2 / 4)² = 0.25 of itself.
fn hall_with(mut map: Value) -> World {
    map["sectors"] = json!([rect("hall", [-9.0, -9.0, 9.0, 9.0], json!({}))]);
    map["player"]["at"] = json!([-8, 0]);
    dark_world(map)
}

#[test]
fn a_trigger_switches_dims_and_recolours_a_light() {
    let change = |light: Value| json!({ "change": { "target": "lamp", "light": light } });
    let mut world = hall_with(json!({
        "lights": [{ "id": "lamp", "at": [0, 0, 2], "reach": 4, "strength": 2 }],
        "triggers": {
            "off": change(json!(0)),
            "half": change(json!(0.5)),
            "red": change(json!({ "level": 1, "color": "#ff0000" })),
        },
    }));
    let mut renderer = Renderer::with_threads(1);
    assert_color(floor_drawn_by(&mut renderer, &world, [0.0, 0.0]), [100; 3]);
    for (trigger, color) in [("off", [0; 3]), ("half", [50; 3]), ("red", [100, 0, 0])] {
        assert!(world.set_off(trigger));
        wait(&mut world, 1);
        assert_color(floor_drawn_by(&mut renderer, &world, [0.0, 0.0]), color);
        assert_floor(&world, [0.0, 0.0], color);
    }
}

#[test]
fn a_blinking_light_follows_the_clock() {
    let light =
        json!({ "at": [0, 0, 2], "reach": 4, "strength": 2, "effect": "blink", "low": 0.2, "period": 1 });
    let mut world = hall_with(json!({ "lights": [light] }));
    let mut renderer = Renderer::with_threads(1);
    let mut over_one_period = Vec::new();
    for _ in 0..10 {
        wait(&mut world, 6);
        over_one_period.push(floor_drawn_by(&mut renderer, &world, [0.0, 0.0])[0]);
    }
    over_one_period.sort();
    assert_eq!(over_one_period, [20, 20, 20, 20, 20, 20, 20, 20, 100, 100]);
}

#[test]
fn a_thing_carries_its_kinds_light_until_it_is_taken() {
    let light = json!({ "height": 2, "reach": 4, "strength": 2 });
    for kind in [json!({ "sprite": "fireball" }), json!({ "sprite": "fireball", "gives": { "fire": 1 } })] {
        let is_pick_up = !kind["gives"].is_null();
        let mut kinds = json!({ "flame": kind });
        kinds["flame"]["light"] = light.clone();
        let mut world = hall_with(json!({ "kinds": kinds, "things": [{ "kind": "flame", "at": [-5, 0] }] }));
        // At 1.5 from the flame's foot, the light is 2.5 away: 200 × 2 × (1 - 2.5 / 4)² × 2 / 2.5 = 45.
        assert_floor(&world, [-5.0, 1.5], [45; 3]);
        walk(&mut world, 120);
        assert_floor(&world, [-5.0, 1.5], if is_pick_up { [0; 3] } else { [45; 3] });
    }
}

#[test]
fn a_muzzle_flash_and_a_fireball_light_the_floor_for_a_moment() {
    for (weapon, ticks, at) in [("pistol", 1, [-7.0, 0.0]), ("fire-wand", 30, [0.0, 0.0])] {
        let has = json!({ weapon: 1, "bullets": 1, "mana": 1 });
        let mut world = hall_with(json!({ "lighting": {}, "player": { "has": has } }));
        assert_eq!(floor(&world, at), [0; 3]);
        hold_input(&mut world, ticks, |input| input.fire = true);
        let [red, _, blue] = floor(&world, at);
        assert!(red > 40 && red > blue, "{weapon}: {red} {blue}");
        wait(&mut world, 300);
        assert_eq!(floor(&world, at), [0; 3]);
    }
}

#[test]
fn a_sprite_takes_the_light_where_it_stands_and_has_a_contact_shadow() {
    let world = yard(json!({
        "sun": western_sun(),
        "materials": { "figure": { "color": GREY, "size": [1, 1] } },
        "kinds": { "figure": { "sprite": "figure", "gives": { "figures": 1 } } },
        "panels": [{ "from": [0, -5], "to": [0, 5], "top": 5, "material": GREY }],
        "things": [{ "kind": "figure", "at": [2, 0] }, { "kind": "figure", "at": [2, 9] }],
    }));
    let figure = |y: f64| {
        drawn_by(&mut Renderer::with_threads(1), &world, &camera_at(&world, [5.0, y, 0.5], 180.0, 0.0))
    };
    // A sprite takes 0.45 of the sun's light.
    assert_color(figure(0.0), [0; 3]);
    assert_color(figure(9.0), [90; 3]);
    let [under, beside] = [2.05, 3.0].map(|x| floor(&world, [x, 9.0])[0]);
    assert!(under < 50 && beside == 100, "{under} {beside}");
}

#[test]
fn bright_light_exceeds_the_texture_and_keeps_its_hue() {
    let world = world(json!({
        "player": { "at": [1, 3] },
        "sectors": [{
            "outline": { "rect": [0, 0, 6, 6] },
            "walls": "#a0a0a0",
            "light": { "level": 0.4, "color": "#a0b0ff" },
        }],
        "lights": [{ "at": [4.5, 3, 1.6], "color": "#ff9040", "strength": 1.8, "reach": 12 }],
    }));
    let picture = render(&world, &world.camera(), 128, 72);
    for x in 44..=64 {
        let [red, green, blue, _] = picture.get_pixel(x, 36).0;
        assert!(
            red > 0xa0 && red < 255 && red > green + 15 && green > blue + 5,
            "{red} {green} {blue} at {x}"
        );
    }
    assert!(difference_from_traced(&world, &world.camera(), [128, 72]) < 1.0);
}

#[test]
fn any_number_of_lights_shine_on_one_surface() {
    let corridor = world(json!({
        "player": { "at": [96, 1.5], "angle": 180 },
        "sectors": [rect("a", [0.0, 0.0, 100.0, 3.0], json!({}))],
        "defaults": { "light": 0, "walls": "#ffffff", "floor": "#ffffff", "ceiling": "#ffffff" },
        "lights": [{ "at": [2.5, 1.5, 2], "reach": 4, "repeat": { "count": 20, "move": [5, 0] } }],
    }));
    assert!(difference_from_traced(&corridor, &corridor.camera(), [160, 90]) < 1.0);

    let stacked =
        json!({ "at": [0, 0, 2], "reach": 4, "strength": 0.01, "repeat": { "count": 200, "move": [0, 0] } });
    assert_floor(&hall_with(json!({ "lights": [stacked] })), [0.0, 0.0], [100; 3]);
}

#[test]
fn the_window_agrees_with_the_tracer_among_pillars_with_two_hundred_lights() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut light = |_| {
        let at = [(); 2].map(|()| f64::from(random.u32(1..15)) * 2.0);
        let color = format!("#{:06x}", random.u32(..1 << 24));
        json!({ "at": [at[0], at[1], random_between(&mut random, 0.5, 2.8)], "reach": 6, "strength": 0.5, "color": color })
    };
    let pillar =
        |y: u32| json!({ "circle": [3, 3 + 6 * y], "radius": 0.5, "repeat": { "count": 5, "move": [6, 0] } });
    let world = dark_world(json!({
        "player": { "at": [1, 2], "angle": 35 },
        "sectors": [rect("hall", [0.0, 0.0, 30.0, 30.0], json!({ "holes": Vec::from_iter((0..5).map(pillar)) }))],
        "lights": Vec::from_iter((0..200).map(&mut light)),
        "lighting": { "bounces": 1 },
    }));
    let difference = difference_from_traced(&world, &world.camera(), [160, 90]);
    println!("200 lights: {difference:.2}");
    assert!(difference <= 3.0);
}

#[test]
fn the_window_agrees_with_the_tracer_in_every_shipped_map() {
    let mut differences = Vec::new();
    for path in files_in("maps", "json") {
        let text = std::fs::read_to_string(&path).unwrap();
        let difference_in = |world: World| difference_from_traced(&world, &world.camera(), [320, 180]);
        let as_shipped = difference_in(World::new(&Map::open(&path)).unwrap());
        differences.push(as_shipped);
        // A map that shows off refraction and solid voxels, which only the tracer draws, is compared without them too.
        let plain = text
            .replace(r#", "refract": 1.4"#, "")
            .replace(r#""well""#, r#""bush""#)
            .replace(r#""chest""#, r#""bush""#);
        let comparable = if text.contains("refract") { difference_in(world(&plain)) } else { as_shipped };
        println!("{}: {as_shipped:.2} {comparable:.2}", path.display());
        assert!(comparable <= 3.0, "{path:?}: {comparable}");
    }
    assert!(differences.iter().sum::<f64>() / differences.len() as f64 <= 3.0, "{differences:?}");
}

#[test]
fn the_sun_option_lights_a_map_that_has_no_sun_and_moves_one_that_it_has() {
    let folder = Folder::new();
    let mut map = json!({
        "player": { "at": [-19, -19] },
        "defaults": { "light": 0, "floor": "#606060", "ceiling": "sky" },
        "sectors": [rect("yard", [-20.0, -20.0, 20.0, 20.0], json!({}))],
        "panels": [{ "from": [0, -5], "to": [0, 5], "top": 2, "material": "#000000" }],
    });
    for sun in [Value::Null, json!({ "angle": 0, "elevation": 80 })] {
        if !sun.is_null() {
            map["sun"] = sun;
        }
        folder.write("a.json", map.to_string());
        let mut options = OpenOptions::default();
        options.sun = Some([180.0, 30.0]);
        let world = World::new(&Map::open_with(folder.path("a.json"), &options)).unwrap();
        let [shaded, sunlit] = [3.3, 3.6].map(|x| floor(&world, [x, 0.0])[0]);
        assert!(shaded > 0 && sunlit > shaded + 40, "{shaded} {sunlit}");
    }
    for wrong in ["180", "180,91", "nan,30", "1,2,3"] {
        folder.fails(&format!("sectorcast render a.json --sun {wrong} -o a.png"), 2, "--sun");
    }
}

#[test]
fn a_lit_picture_is_the_same_on_any_threads_and_instruction_set() {
    let folder = Folder::new();
    let render =
        format!("sectorcast render '{}' --size 160x90 --pitch 9", root().join("maps/starter.json").display());
    folder.ok(&format!("{render} --threads 1 -o a.png && {render} --threads 3 -o b.png"));
    folder.ok(&format!("SECTORCAST_SIMD=portable {render} -o c.png"));
    assert!(folder.image("a.png") == folder.image("b.png") && folder.image("a.png") == folder.image("c.png"));
}

#[test]
fn absurd_detail_and_numbers_of_lights_degrade_or_are_refused_by_name() {
    let folder = Folder::new();
    let render =
        "ulimit -v 2000000; ulimit -t 120; sectorcast render a.json --size 160x90 --threads 2 -o a.png";
    let write = |lights: Value, detail: f64| {
        let sectors = [rect("a", [0.0, 0.0, 20.0, 20.0], json!({ "light": 0 }))];
        let map = json!({ "sectors": sectors, "lights": lights, "lighting": { "detail": detail } });
        folder.write("a.json", map.to_string());
    };
    let row = |count: u32| {
        let repeat = json!({ "count": count, "move": [18.0 / f64::from(count), 0] });
        json!([{ "at": [1, 10], "reach": 30, "strength": 2.0 / f64::from(count), "effect": "flicker", "repeat": repeat }])
    };
    for (lights, detail) in [(row(1), 0.0001), (row(1), 1e6), (row(200_000), 0.0625)] {
        write(lights, detail);
        folder.ok(render);
        assert!(folder.image("a.png").pixels().any(|pixel| pixel.0[0] > 20));
    }
    write(row(1), 0.0);
    folder.fails(render, 1, "detail");
    write(row(300_000), 0.0625);
    folder.fails(render, 1, "250000");
}
