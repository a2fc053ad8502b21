//! Tests of the map compiler: what it infers from a map, and the problems that it reports.

use sectorcast::document::{Outline, Sector, Surface};
use sectorcast::{Document, Hit, Map};
use serde_json::json;

use crate::support::*;

#[test]
fn each_faulty_map_gives_its_expected_message() {
    for path in files_in("tests/mistakes", "json") {
        let map = Map::from_json(std::fs::read_to_string(&path).unwrap());
        let name = path.file_stem().unwrap().to_str().unwrap();
        let code = name.split('.').next().unwrap();
        assert!(
            map.problems().iter().any(|problem| problem.code() == code) || code == "several",
            "{name}: {:?}",
            map.problems()
        );
        let report: Vec<String> = map.problems().iter().map(ToString::to_string).collect();
        insta::with_settings!({
            snapshot_path => "mistakes", prepend_module_to_snapshot => false, omit_expression => true
        }, {
            insta::assert_snapshot!(name, report.join("\n\n"));
        });
    }
}

#[test]
fn vertices_weld_only_within_a_millimetre() {
    let distance = |gap: f64| {
        let world = world(json!({
            "sectors": [
                rect("a", [0.0, 0.0, 4.0, 4.0], json!({})),
                rect("b", [4.0 + gap, 1.0, 8.0, 3.0], json!({})),
            ],
        }));
        cast_ray(&world, [2.0, 2.0, 1.0], 0.0, 0.0).distance
    };
    assert_near([0.0009, -0.0009, 0.002].map(distance), [6.0, 6.0, 2.0]);
}

#[test]
fn islands_nest_and_inherit_omitted_keys_from_their_host() {
    let hall = rect("hall", [0.0, 0.0, 10.0, 10.0], json!({ "floor": 1, "ceiling": 7 }));
    let sectors = [
        rect("top", [4.0, 4.0, 6.0, 6.0], json!({ "ceiling": 5 })),
        hall,
        rect("dais", [2.0, 2.0, 10.0, 8.0], json!({ "floor": 1.25 })),
    ];
    let world = world(json!({ "defaults": { "ceiling": 20 }, "sectors": sectors }));
    let heights = |x: f64| [-90.0, 90.0].map(|pitch| cast_ray(&world, [x, 5.0, 2.0], 0.0, pitch).point[2]);
    assert_near(heights(3.0), [1.25, 7.0]);
    assert_near(heights(5.0), [1.25, 5.0]);
    assert_eq!(cast_ray(&world, [1.0, 5.0, 2.0], 0.0, 0.0).sectors, ["hall", "dais", "top", "dais"]);
}

#[test]
fn stacked_islands_form_a_bridge_even_where_their_outlines_cross() {
    let hall = rect("hall", [0.0, 0.0, 10.0, 10.0], json!({ "ceiling": 8 }));
    let world = world(json!({
        "sectors": [
            hall,
            rect("under", [4.0, 1.0, 6.0, 9.0], json!({ "ceiling": 2 })),
            rect("over", [3.0, 3.0, 7.0, 7.0], json!({ "floor": 2.5 })),
        ],
    }));
    let distance_east = |y: f64, z: f64| cast_ray(&world, [1.0, y, z], 0.0, 0.0).distance;
    assert_near(
        [distance_east(2.0, 1.0), distance_east(2.0, 3.0), distance_east(5.0, 1.0), distance_east(5.0, 3.0)],
        [9.0, 3.0, 2.0, 9.0],
    );
}

#[test]
fn an_enclosed_room_is_open_only_at_its_openings() {
    let garden = rect("garden", [0.0, 0.0, 24.0, 16.0], json!({ "ceiling": 12 }));
    let hut = rect("hut", [12.0, 4.0, 18.0, 10.0], json!({ "enclosed": true }));
    let roof = rect("roof", [12.0, 4.0, 18.0, 10.0], json!({ "floor": 3.2 }));
    let rug = rect("rug", [12.0, 4.0, 14.0, 6.0], json!({}));
    let map = json!({
        "player": { "at": [2, 7] },
        "sectors": [garden, hut, roof, rug],
        "openings": [{ "at": [12, 7], "width": 1.2 }],
    });
    assert_eq!(problem_codes(&map), [""; 0]);
    let world = world(map);
    let hit_x = [(7.5, 2.0), (7.7, 2.0), (7.0, 2.2), (7.0, 3.3), (5.0, 1.0)]
        .map(|(y, z)| cast_ray(&world, [2.0, y, z], 0.0, 0.0).point[0]);
    assert_near(hit_x, [18.0, 12.0, 12.0, 24.0, 12.0]);
}

#[test]
fn explicit_mode_makes_only_the_named_portals_and_lets_sectors_overlap() {
    let a = json!({ "id": 1, "outline": [[0, 0], { "at": [4, 0], "portal": 2 }, [4, 4], [0, 4]] });
    let sectors = [
        a,
        rect("2", [4.0, 0.0, 8.0, 4.0], json!({})),
        rect("3", [-4.0, 0.0, 0.0, 4.0], json!({})),
        rect("4", [5.0, 1.0, 20.0, 3.0], json!({})),
    ];
    let world = world(json!({ "portals": "explicit", "sectors": sectors }));
    assert_near([0.0, 180.0].map(|angle| cast_ray(&world, [2.0, 2.0, 1.0], angle, 0.0).distance), [6.0, 2.0]);
}

#[test]
fn repeat_translates_rotates_and_numbers_its_copies() {
    let stair = rect("step", [0.0, 0.0, 1.0, 2.0], json!({ "repeat": { "count": 4, "move": [1, 0, 0.2] } }));
    let mut stairs = world(json!({ "sectors": [stair] }));
    assert_near(walk(&mut stairs, 100), [3.7, 1.0, 0.6]);
    assert_eq!(stairs.player_sector(), "step.4");
    let pillars = json!([{ "rect": [7, 4, 8, 6], "repeat": { "count": 4, "turn": 90, "about": [5, 5] } }]);
    let hall =
        world(json!({ "sectors": [rect("hall", [0.0, 0.0, 10.0, 10.0], json!({ "holes": pillars }))] }));
    assert_near(
        [0.0, 90.0, 180.0, 270.0].map(|angle| cast_ray(&hall, [5.0, 5.0, 1.0], angle, 0.0).distance),
        [2.0; 4],
    );
}

#[test]
fn above_is_measured_from_the_highest_floor_point_and_scale_applies_to_defaults() {
    let floor = json!({ "height": 1, "slope": { "from": [0, 0], "to": [4, 0], "rise": 2 } });
    let ramp = world(json!({
        "sectors": [
            rect("a", [0.0, 0.0, 4.0, 4.0], json!({ "floor": floor, "ceiling": { "above": 2.5 } })),
        ],
    }));
    let large = world(json!({ "scale": 32, "sectors": [rect("a", [0.0, 0.0, 256.0, 256.0], json!({}))] }));
    let tops = [&ramp, &large].map(|world| cast_ray(world, world.camera().eye, 0.0, 90.0));
    assert_eq!(tops[0].hit, Hit::Ceiling);
    assert_near([tops[0].point[2], tops[1].point[2], large.camera().eye[2]], [5.5, 96.0, 51.2]);
}

#[test]
fn a_group_shares_its_light() {
    let draw = |keys| {
        let world = world(json!({
            "sectors": [
                rect("a", [0.0, 0.0, 4.0, 4.0], keys),
                rect("b", [9.0, 0.0, 12.0, 4.0], json!({ "group": "g", "light": 0.3 })),
            ],
        }));
        render(&world, &world.camera(), 32, 32)
    };
    assert!(
        draw(json!({ "group": "g" })) == draw(json!({ "light": 0.3 }))
            && draw(json!({ "group": "g" })) != draw(json!({}))
    );
}

#[test]
fn furniture_windows_and_ledges_give_no_warning_and_allow_suppresses_one() {
    let hall = || rect("hall", [0.0, 0.0, 10.0, 10.0], json!({ "ceiling": 6 }));
    let codes_with =
        |sector| problem_codes(json!({ "player": { "at": [1, 1] }, "sectors": [hall(), sector] }));
    assert_eq!(codes_with(rect("table", [4.0, 4.0, 6.0, 6.0], json!({ "floor": 0.75 }))), [""; 0]);
    assert_eq!(codes_with(rect("gallery", [10.0, 0.0, 14.0, 10.0], json!({ "floor": 3 }))), [""; 0]);
    assert_eq!(
        codes_with(rect("niche", [10.0, 4.0, 10.3, 5.0], json!({ "floor": 0.6, "ceiling": 2 }))),
        [""; 0]
    );
    assert_eq!(codes_with(rect("room", [10.0, 0.0, 14.0, 10.0], json!({ "floor": 0.6 }))), ["impassable"]);
    assert_eq!(
        codes_with(rect("room", [10.0, 0.0, 14.0, 10.0], json!({ "floor": 0.6, "allow": ["impassable"] }))),
        [""; 0]
    );
}

#[test]
fn a_misspelt_material_does_not_hide_other_warnings() {
    let sectors = [
        rect("hall", [0.0, 0.0, 4.0, 4.0], json!({ "walls": "brik" })),
        rect("far", [9.0, 0.0, 12.0, 4.0], json!({})),
    ];
    assert_eq!(problem_codes(json!({ "sectors": sectors })), ["unknown-name", "unreachable"]);
}

#[test]
fn stacked_furniture_and_a_thin_wall_with_a_doorway_give_no_warning() {
    let table = rect(
        "table",
        [3.0, 3.0, 4.0, 4.0],
        json!({ "floor": 0.75, "repeat": { "count": 3, "move": [1, 0] } }),
    );
    let doorway = rect("doorway", [8.0, 1.0, 8.05, 2.0], json!({}));
    let den = rect("den", [8.05, 0.0, 12.0, 6.0], json!({}));
    let sectors = [
        rect("hall", [0.0, 0.0, 8.0, 6.0], json!({})),
        table,
        rect("box", [3.2, 3.2, 3.6, 3.6], json!({ "floor": 1.2 })),
        doorway,
        den,
    ];
    assert_eq!(problem_codes(json!({ "sectors": sectors })), [""; 0]);
}

#[test]
fn a_stair_is_reported_as_too_low_exactly_when_the_player_gets_stuck_on_it() {
    for headroom in [1.9, 2.1, 2.25, 2.35, 3.0] {
        let stair = rect(
            "step",
            [8.0, 2.0, 8.28, 4.0],
            json!({
                "floor": 0.18,
                "ceiling": { "above": headroom },
                "repeat": { "count": 10, "move": [0.28, 0, 0.18] },
            }),
        );
        let map = json!({
            "sectors": [
                rect("hall", [0.0, 0.0, 8.0, 6.0], json!({})),
                stair,
                rect("landing", [10.8, 0.0, 14.0, 6.0], json!({ "floor": 1.98 })),
            ],
        });
        let mut world = world(&map);
        walk(&mut world, 300);
        assert_eq!(
            (world.player_sector() == "landing", problem_codes(&map).is_empty()),
            (headroom > 2.3, headroom > 2.3),
            "{headroom}"
        );
    }
}

#[test]
fn a_document_built_in_code_serializes_compactly_and_round_trips() {
    let mut document = Document::default();
    let mut room = Sector::new("room", Outline::corners([[0.0, 0.0], [0.1 + 0.2, -1.0], [4.0, 4.0]]));
    room.style.floor = Some(Surface::new(0.5, "wood"));
    room.style.notes.data = Some(json!({ "any": [null, 1.0, 2, { "outline": "thing" }] }).into());
    document.sectors.push(room);
    assert!(document.to_json().contains("\"outline\": [[0, 0], [0.30000000000000004, -1], [4, 4]]"));
    assert_eq!(Map::from_document(&document).document(), Some(&document));
    let demo = Map::demo();
    let round_tripped = Map::from_document(demo.document().unwrap());
    assert_eq!(round_tripped.document(), demo.document());
}

#[test]
fn randomly_corrupted_maps_never_panic() {
    let mut random = fastrand::Rng::with_seed(5);
    let valid = serde_json::to_value(Map::demo().document().unwrap()).unwrap();
    let odd_values = [
        json!(0),
        json!(-1),
        json!(1e7),
        json!(1e-9),
        json!(16),
        json!(24),
        json!(9),
        json!("hall"),
        json!([]),
        json!({}),
        json!(null),
        json!(true),
    ];
    for _ in 0..150 {
        let mut map = valid.clone();
        for _ in 0..4 {
            let mut value =
                &mut map[["sectors", "sectors", "openings", "panels", "things", "player"][random.usize(..6)]];
            // Descend to a random leaf of the JSON tree, which is then replaced.
            while value.as_array().is_some_and(|list| !list.is_empty())
                || value.as_object().is_some_and(|keys| !keys.is_empty())
            {
                let mut children: Vec<_> = match value {
                    serde_json::Value::Array(list) => list.iter_mut().collect(),
                    other => other.as_object_mut().unwrap().values_mut().collect(),
                };
                value = children.swap_remove(random.usize(..children.len()));
            }
            *value = odd_values[random.usize(..odd_values.len())].clone();
        }
        let map = Map::from_json(map.to_string());
        assert_eq!(
            map.problems().iter().any(|problem| problem.severity() == sectorcast::Severity::Error),
            map.has_errors()
        );
        if let Ok(mut world) = sectorcast::World::new(&map) {
            crate::collision::run_random_input(&mut world, &mut random, 50, |_| {});
            assert_draws_every_pixel(&world);
        }
    }
}
