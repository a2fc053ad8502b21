//! Tests of what a program can do with a running world.

use std::time::Duration;

use sectorcast::{
    Canvas, Error, Event, FileSource, Frame, Hit, Hud, Image, Input, Map, Mixer, Renderer, Session, Sound,
    ThingHandle, World,
};
use serde_json::{Value, json};

use crate::support::*;

/// Returns two rooms side by side, from x = 0 to 8 and on to 16, with some more keys. The player stands at [1, 3].
fn rooms(mut map: Value) -> Value {
    map["player"] = json!({ "at": [1, 3] });
    map["kinds"]["pet"] = json!({ "like": "spider", "controlled": true });
    map["sectors"] = json!([
        rect("west", [0.0, 0.0, 8.0, 6.0], json!({ "holes": [{ "rect": [4, 4, 5, 5] }] })),
        rect("east", [8.0, 0.0, 16.0, 2.0], json!({ "floor": 0.2 })),
    ]);
    map
}

fn plain() -> World {
    world(rooms(json!({})))
}

#[test]
fn spawning_and_removing_ten_thousand_things_grows_no_memory() {
    let mut world = plain();
    let mut churn = |count: usize| {
        for index in 0..count {
            let thing = world.spawn(["guard", "coin", "pet", "keg"][index % 4], [7.9, 1.0]).unwrap();
            if index % 100 == 0 {
                world.tick(&Input::default());
            }
            world.remove(thing).unwrap();
        }
    };
    churn(4000);
    assert_eq!(allocation_counter::measure(|| churn(10_000)).bytes_current, 0);
}

#[test]
fn a_stale_handle_is_an_error_in_every_method() {
    let mut world = world(rooms(json!({ "things": [{ "kind": "barrel", "at": [3, 1] }] })));
    let removed = world.spawn("barrel", [6.0, 1.0]).unwrap();
    world.remove(removed).unwrap();
    world.spawn("barrel", [6.0, 1.0]).unwrap();
    assert!(world.thing(removed).is_err());

    let before_restart = world.things().next().unwrap().handle;
    world.hurt(world.player(), 100.0).unwrap();
    press_use(&mut world, 70);
    for stale in [removed, before_restart, serde_json::from_value(json!("1.0.999999")).unwrap()] {
        let results = [
            world.thing(stale).map(drop),
            world.remove(stale),
            world.hurt(stale, 1.0),
            world.face(stale, 1.0),
            world.set_sprite(stale, "coin"),
            world.place_thing(stale, [2.0, 2.0]),
            world.move_thing(stale, [1.0, 0.0]).map(drop),
            world.can_see(stale, world.player()).map(drop),
            world.path(stale, [2.0, 2.0]).map(drop),
        ];
        assert!(results.iter().all(|result| matches!(result, Err(Error::StaleHandle))), "{results:?}");
    }
}

#[test]
fn random_calls_never_panic_and_leave_a_world_that_can_be_saved() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in ["links", "machines", "parts", "arena", "slopes", "arcs", "storeys"] {
        let mut session =
            Session::new(Map::open(root().join(format!("maps/{name}.json"))), &Default::default()).unwrap();
        let sectors: Vec<(String, [f64; 2])> =
            session.world().sectors().map(|sector| (sector.id.to_owned(), sector.at)).collect();
        let mut handles = vec![session.world().player()];
        for _ in 0..400 {
            let world = session.world_mut();
            handles.extend(random.choice(world.things().map(|thing| thing.handle).collect::<Vec<_>>()));
            let thing = *random.choice(&handles).unwrap();
            let (sector, at) = random.choice(&sectors).unwrap();
            let number = random.choice([0.0, 0.5, -2.0, 3.0, 40.0, 1e7, f64::NAN, f64::INFINITY]).unwrap();
            _ = match random.u8(..10) {
                0 => world.spawn(random.choice(["wisp", "keg", "coin", "guard", "spark"]).unwrap(), *at).map(drop),
                1 => world.remove(thing),
                2 => world.hurt(thing, number),
                3 => world.move_thing(thing, [number, 1.0, -number]).map(drop),
                4 => world.place_thing(thing, *at),
                5 => world.set_sprite(thing, "tree"),
                6 => world.set_floor(sector, number).and(world.set_ceiling(sector, number + 2.0)).map(drop),
                7 => world.path(thing, *at).map(drop),
                8 => world.ray([at[0], at[1], number], number, 10.0, number).map(drop),
                _ => world.apply(json!({ "move": { "target": sector, "floor": 1 }, "give": { "seeker-wand": 1, "mana": 9 } })),
            };
            world.tick(&Input::default().forward(1.0).turn(3.0).fire(random.bool()));
        }
        render(session.world(), &session.camera(), 32, 18);
        let saved = session.save(&()).unwrap();
        session.load::<()>(&saved).unwrap();
    }
}

#[test]
fn a_controlled_creature_stays_put_but_can_be_shot_and_its_events_name_it() {
    let mut world = world(rooms(json!({ "triggers": { "last": { "kind": "pet", "message": "Gone." } } })));
    let pet = world.spawn("pet", [4.0, 3.0]).unwrap();
    world.apply(r#"{ "give": { "pistol": 1, "bullets": 20 } }"#).unwrap();
    let mut deaths = Vec::new();
    for _ in 0..200 {
        world.tick(&Input::default().fire(true).pitch(-20.0 - world.camera().pitch));
        for event in &world.events() {
            match event {
                Event::Die { thing, .. } => deaths.push(Some(*thing)),
                Event::Message { .. } => deaths.push(None),
                _ => {}
            }
        }
    }
    assert_eq!(deaths, [Some(pet), None]);
    assert_eq!((world.thing(pet).unwrap().at, world.count("health")), ([4.0, 3.0, 0.0], 100.0));
}

/// Walks a thing along its path, and returns whether it arrives.
fn follow(world: &mut World, thing: ThingHandle, goal: [f64; 2]) -> bool {
    (0..600).any(|_| {
        let [x, y, _] = world.thing(thing).unwrap().at;
        let path = world.path(thing, goal).unwrap().unwrap();
        let next = path.into_iter().find(|next| (next[0] - x).hypot(next[1] - y) > 0.06).unwrap_or(goal);
        let heading = (next[1] - y).atan2(next[0] - x);
        world.move_thing(thing, [0.05 * heading.cos(), 0.05 * heading.sin()]).unwrap();
        world.tick(&Input::default());
        (goal[0] - x).hypot(goal[1] - y) < 0.1
    })
}

#[test]
fn a_path_leads_round_a_pillar_up_a_step_through_a_door_and_over_a_link() {
    let mut world = plain();
    let pet = world.spawn("pet", [3.0, 4.5]).unwrap();
    assert!(follow(&mut world, pet, [6.0, 4.5]) && follow(&mut world, pet, [15.0, 1.0]));
    assert_eq!((world.thing(pet).unwrap().sector, world.thing(pet).unwrap().at[2]), ("east", 0.2));
    world.set_floor("west", 1.0).unwrap();
    assert_eq!(world.path(pet, [2.0, 2.0]).unwrap(), None);

    let mut linked = crate::support::world(json!({
        "kinds": { "pet": { "like": "spider", "controlled": true } },
        "player": { "at": [1, 3] },
        "sectors": [
            { "outline": [[0, 0], { "at": [4, 0], "link": "far" }, [4, 4], [0, 4]] },
            { "outline": [{ "at": [20, 20], "id": "far" }, [24, 20], [24, 24], [20, 24]] },
            rect("door", [21.0, 24.0, 23.0, 24.3], json!({ "door": true })),
            rect("end", [20.0, 24.3, 24.0, 28.0], json!({})),
        ],
    }));
    let pet = linked.spawn("pet", [1.0, 1.0]).unwrap();
    assert!(follow(&mut linked, pet, [22.0, 22.0]) && linked.can_see(pet, linked.player()).unwrap());
    assert!(follow(&mut linked, pet, [22.0, 27.0]));
}

#[test]
fn a_ray_hits_things_but_not_the_one_that_it_starts_in() {
    let mut world = plain();
    let guard = world.spawn("guard", [6.0, 3.0]).unwrap();
    let back = world.ray([6.0, 3.0, 1.0], 180.0, 0.0, f64::INFINITY).unwrap();
    assert_eq!((back.hit, back.thing), (Hit::Thing, Some(world.player())));
    assert_near([back.distance], [4.7]);
    assert_eq!(world.ray([6.0, 3.0, 1.0], 0.0, 0.0, 1.0).unwrap().hit, Hit::None);
    assert_near(world.ray([6.0, 3.0, 1.0], 0.0, -45.0, 9.0).unwrap().point, [7.0, 3.0, 0.0]);

    assert!(world.can_see(guard, world.player()).unwrap());
    world.place_thing(guard, [14.0, 1.9]).unwrap();
    world.place_thing(world.player(), [6.0, 5.0]).unwrap();
    assert!(!world.can_see(guard, world.player()).unwrap());
}

#[test]
fn sectors_are_read_and_changed_and_a_floor_carries_the_player() {
    let mut world = plain();
    world
        .apply(json!({ "change": { "target": "east", "floor": "lava", "walls": "wood", "light": 0.3 } }))
        .unwrap();
    let east = world.sector_at([9.0, 1.0]).unwrap();
    assert_eq!((east.id, east.floor_material, east.wall_material, east.light), ("east", "lava", "wood", 0.3));
    assert_eq!((east.neighbours, world.sector_at([9.0, 5.0])), (vec!["west"], None));

    assert!(world.set_floor("west", 1.0).unwrap());
    assert_near(world.player_position(), [1.0, 3.0, 1.0]);
    assert!(!world.set_ceiling("west", 1.5).unwrap());
    assert!(world.sector("west").unwrap().ceiling > 2.6);
}

#[test]
fn baked_light_follows_a_sector_that_a_program_moves() {
    let lit = |floor: f64| {
        let mut map =
            rooms(json!({ "lights": [{ "at": [12, 1, 1], "reach": 20 }], "defaults": { "light": 0.2 } }));
        map["sectors"][1]["floor"] = json!(floor);
        world(map)
    };
    let mut moved = lit(0.2);
    let mut renderer = Renderer::with_threads(1);
    let mut frame = Frame::new(64, 36);
    renderer.render(&moved, &moved.camera(), &mut frame);
    let before = frame.to_rgba();
    moved.apply(r#"{ "move": { "target": "east", "floor": "ceiling", "speed": 100 } }"#).unwrap();
    wait(&mut moved, 5);
    renderer.render(&moved, &moved.camera(), &mut frame);
    assert!(frame.to_rgba() != before && frame.to_rgba() == *render(&moved, &moved.camera(), 64, 36));
}

#[test]
fn errors_say_why_and_change_nothing() {
    let mut world = world(rooms(json!({ "triggers": {
        "rise": { "move": { "target": "east", "floor": 2 } },
        "rich": { "if": "coins", "message": "Hello." },
    } })));
    assert!(world.fire("rise").is_ok() && matches!(world.fire("rise"), Err(Error::Busy)));
    for (result, cause) in [
        (world.fire("rize"), r#"did you mean "rise""#),
        (world.fire("rich"), r#"its "if" does not hold"#),
        (world.apply(r#"{ "give": { "gems": 1 }, "sound": "chim" }"#), r#"did you mean "chime""#),
        (world.apply(r#"{ "mesage": "Hi" }"#), r#"did you mean "message""#),
        (world.apply(r#"{ "after": 1 }"#), "is not an action"),
        (world.apply(r#"{ "open": "west" }"#), "is not a door"),
        (world.spawn("dragon", [2.0, 2.0]).map(drop), "\"kinds\""),
        (world.spawn("coin", [-2.0, 2.0]).map(drop), "outside"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(world.count("gems"), 0.0);
}

#[test]
fn a_programs_items_and_variables_are_saved_and_carried_and_a_generated_map_comes_back() {
    let map = |name: &str| Map::from_json(rooms(json!({ "name": name })).to_string().replace("west", name));
    let mut session = Session::new(map("first"), &Default::default()).unwrap();
    session.world_mut().apply(json!({ "give": { "gems": 3, "pistol": 1 }, "add": { "karma": -2 } })).unwrap();
    session.enter(map("second")).unwrap();
    session.world_mut().set_count("gems", 5.0);
    let saved = session.save(&[7]).unwrap();

    let mut later = Session::new(map("third"), &Default::default()).unwrap();
    assert!(later.load::<String>(&saved).is_err() && later.world().player_sector() == "third");
    assert_eq!(later.load::<[u8; 1]>(&saved).unwrap(), [7]);
    let state =
        |world: &World| (world.count("gems"), world.variable("karma"), world.weapon() == Some("pistol"));
    assert_eq!((later.world().player_sector(), state(later.world())), ("second", (5.0, -2.0, true)));

    // Dying gives back what the player entered with.
    later.world_mut().set_count("health", 0.0);
    (0..6).for_each(|_| later.update(Duration::from_millis(250), &Input::default().r#use(true), |_| {}));
    assert_eq!(state(later.world()), (3.0, -2.0, true));
}

#[test]
fn a_projected_point_has_the_depth_of_its_pixel_at_any_pitch_and_roll() {
    let world = plain();
    let mut renderer = Renderer::with_threads(1);
    let mut frame = Frame::new(640, 360);
    for (pitch, roll, shear) in [(0.0, 0.0, false), (-25.0, 15.0, false), (10.0, 0.0, true)] {
        let mut camera = world.camera();
        (camera.pitch, camera.roll, camera.shear) = (pitch, roll, shear);
        let canvas = Canvas::new(&world, &camera, &mut frame, &mut renderer);
        let [x, y, depth] = canvas.project([8.0, 2.5, 1.0]).unwrap();
        assert!((canvas.depth([x, y]) / depth - 1.0).abs() < 0.01, "{pitch}");
        assert_eq!(x > 320.0, roll == 0.0, "the point is just right of the centre, until the roll moves it");
        assert_eq!(canvas.project([0.0, 3.0, 1.6]), None);
    }
}

#[test]
fn textures_sprites_the_canvas_and_the_hud_reach_the_frame() {
    let solid = |color: [u8; 4]| Image::from_fn(2, 2, |_, _| color);
    let json = rooms(json!({ "materials": { "red": { "texture": "red.png", "glow": 1, "size": 3 } } }));
    let files = FileSource::memory([("other", "")]).with("red.png", solid([255, 0, 0, 255]).to_png());
    let mut world = World::new(&Map::from_json_with(json.to_string(), files)).unwrap();
    let thing = world.spawn("coin", [4.0, 3.0]).unwrap();
    world.set_sprite(thing, "red").unwrap();

    let mut renderer = Renderer::with_threads(1);
    let mut frame = Frame::new(320, 180);
    renderer.render(&world, &world.camera(), &mut frame);
    let mut canvas = Canvas::new(&world, &world.camera(), &mut frame, &mut renderer);
    canvas.rect([0.0, 0.0], [20.0, 20.0], [0, 255, 0, 255]);
    canvas.image([10.0, 0.0], [20.0, 20.0], &Image::from_bytes(&solid([0, 0, 255, 255]).to_png()).unwrap());
    canvas.text([f64::NAN, -1e9], 1e9, [255; 4], "Nowhere");
    drop(canvas);
    let pixels = frame.to_rgba();
    let pixel = |x: usize, y: usize| &pixels[4 * (320 * y + x)..][..3];
    assert_eq!([pixel(160, 90), pixel(5, 5), pixel(15, 5)], [[255, 0, 0], [0, 255, 0], [0, 0, 255]]);

    world.set_count("health", 50.0);
    Hud::default().draw(&world, &mut frame, &mut renderer);
    assert!(frame.to_rgba() != pixels);
}

#[test]
fn a_sound_that_is_made_in_code_is_heard_on_its_own_side() {
    let mut world = plain();
    let hum = Sound::from_samples(8000, (0..8000).map(|index| (index as f32 * 0.3).sin())).unwrap();
    world.play_at(&hum, [1.0, 5.0]).unwrap();
    world.tick(&Input::default());
    let mut mixer = Mixer::default();
    mixer.hear(&world);
    let mut samples = [0.0; 4000];
    mixer.fill(&mut samples);
    let [left, right] = [0, 1]
        .map(|ear| samples.iter().skip(ear).step_by(2).fold(0.0, |peak: f32, &sample| peak.max(sample)));
    assert!(left > 0.3 && left > 3.0 * right, "{left} {right}");
    assert!(Sound::from_bytes(b"no").is_err() && Sound::from_samples(0, []).is_err());
}

#[test]
fn the_first_example_is_the_same_in_the_readme_and_on_the_front_page() {
    let read = |name: &str| std::fs::read_to_string(root().join(name)).unwrap();
    let example = read("docs/examples/first.rs");
    let (_, code) = example.split_once("\n\n").unwrap();
    assert!(
        read("README.md").contains(code)
            && read("src/lib.rs").replace("//! ", "").replace("//!", "").contains(code)
    );
}

#[test]
fn a_save_loads_whether_its_map_or_the_first_one_has_a_file_and_revives_no_later_handle() {
    let folder = Folder::new();
    folder.write("a.json", rooms(json!({})).to_string());
    let generated = || Map::from_json(rooms(json!({})).to_string().replace("west", "made"));
    let from_file = || Map::open(folder.path("a.json"));
    let maps: [&dyn Fn() -> Map; 2] = [&generated, &from_file];
    for (first, second, sector) in [(maps[0], maps[1], "west"), (maps[1], maps[0], "made")] {
        let mut session = Session::new(first(), &Default::default()).unwrap();
        session.enter(second()).unwrap();
        session.world_mut().set_count("score", 1e15);
        let saved = session.save(&()).unwrap();
        let mut later = Session::new(first(), &Default::default()).unwrap();
        later.load::<()>(&saved).unwrap();
        assert_eq!((later.world().player_sector(), later.world().count("score")), (sector, 1e12));

        let lost = later.world_mut().spawn("pet", [2.0, 2.0]).unwrap();
        later.load::<()>(&saved).unwrap();
        later.world_mut().spawn("keg", [2.0, 2.0]).unwrap();
        assert!(later.world().thing(lost).is_err());
    }
}
