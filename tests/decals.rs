//! Tests of decals, and of materials that are text.

use sectorcast::{Map, World};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_decal_reads_from_left_to_right_on_every_kind_of_wall() {
    let folder = Folder::new();
    let red_then_blue = |x, _| if x < 32 { [255, 0, 0].into() } else { [0, 0, 255].into() };
    image::RgbImage::from_fn(64, 8, red_then_blue).save(folder.path("sign.png")).unwrap();
    let square = json!({ "outline": { "rect": [-9, -9, 3, 9] } });
    let wide = json!({ "rect": [-9, -9, 9, 9] });
    let cases: [Value; 5] = [
        json!({ "sectors": [square] }),
        json!({ "sectors": [{ "outline": [[-9, -9], [-9, 9], [3, 9], [3, -9]] }] }),
        json!({ "sectors": [{ "outline": { "circle": [0, 0], "radius": 3 } }] }),
        json!({ "sectors": [{ "outline": wide, "holes": [{ "circle": [5, 0], "radius": 2 }] }] }),
        json!({ "sectors": [{ "outline": wide }], "slabs": [{ "outline": { "rect": [3, -2, 4, 2] }, "bottom": 0.5, "top": 2.5 }] }),
    ];
    for (mut prefab, mirror) in cases.into_iter().flat_map(|case| [(case.clone(), false), (case, true)]) {
        prefab["decals"] = json!([{ "at": [2.8, 0, 1.6], "size": [2, 1], "material": "sign", "trigger": { "message": "read" } }]);
        let map = json!({
            "materials": { "sign": { "texture": "sign.png", "glow": 1 } },
            "player": { "at": [if mirror { -1.5 } else { 1.5 }, 0], "angle": if mirror { 180 } else { 0 } },
            "prefabs": { "room": prefab },
            "instances": [{ "prefab": "room", "mirror": mirror }],
        });
        folder.write("a.json", map.to_string());
        let mut world = World::new(&Map::open(folder.path("a.json"))).unwrap();
        let picture = render(&world, &world.camera(), 100, 60);
        assert_eq!(
            [35, 65].map(|x| picture.get_pixel(x, 30).0),
            [[255, 0, 0, 255], [0, 0, 255, 255]],
            "{map}"
        );
        assert_eq!(
            press_use(&mut world, 1).iter().filter(|event| event.contains("read")).count(),
            1,
            "{map}"
        );
    }
}

#[test]
fn a_text_is_drawn_in_its_colour_on_its_background() {
    let share_of_letters = |text: &str| {
        let world = world(json!({
            "materials": { "sign": { "text": text, "color": "#ff0000", "background": "#0000ff", "glow": 1 } },
            "player": { "at": [3, 2] },
            "sectors": [rect("a", [0.0, 0.0, 4.0, 4.0], json!({}))],
            "decals": [{ "at": [4, 2, 1.6], "size": [2.2, 2.2], "material": "sign" }],
        }));
        let picture = render(&world, &world.camera(), 100, 100);
        assert!(picture.pixels().all(|pixel| pixel[1] < 8));
        picture.pixels().filter(|pixel| pixel[0] > pixel[2]).count()
    };
    let [dots, letters] = ["..\n..", "MW\nWM"].map(share_of_letters);
    assert_eq!(share_of_letters("e\u{301}"), share_of_letters("é"));
    assert!(0 < dots && 3 * dots < letters, "{dots} {letters}");
}

#[test]
fn a_decal_without_a_wall_past_its_end_or_on_a_door_is_reported() {
    let codes = |at: Value| {
        let sectors = [
            rect("a", [0.0, 0.0, 4.0, 4.0], json!({})),
            rect("door", [4.0, 1.0, 4.2, 3.0], json!({ "door": true })),
            rect("b", [4.2, 0.0, 8.0, 4.0], json!({})),
        ];
        problem_codes(
            json!({ "sectors": sectors, "decals": [{ "at": at, "size": 0.6, "material": "switch" }] }),
        )
    };
    assert_eq!(codes(json!([0, 2, 30])), ["outside"]);
    assert_eq!([codes(json!([0, 0.2])), codes(json!([3.9, 0.8])), codes(json!([-9, 2]))], [["outside"]; 3]);
    assert!(codes(json!([0, 0.3])).is_empty());
    assert_eq!(codes(json!([3.9, 2])), ["bad-value"]);
}
