//! A program that calls the library's functions, with the types that it expects of them.

use sectorcast::document::{Outline, Sector, Surface};
use sectorcast::*;

const MAP: &str = r#"{
    "player": { "at": [1, 2] },
    "triggers": { "hello": { "message": "Hello" } },
    "sectors": [{ "id": "hall", "outline": { "rect": [0, 0, 8, 4] } }],
    "things": [{ "kind": "coin", "at": [3, 2] }]
}"#;

#[test]
fn it_builds_and_checks_maps() {
    let (mut document, mut sector) =
        (Document::default(), Sector::new("round", Outline::circle(0.0, 0.0, 3.0)));
    sector.style.floor = Some(Surface::new(0.5, "wood"));
    document.sectors.push(sector);
    document.sectors.push(Sector::new("square", Outline::rect(5.0, 0.0, 7.0, 2.0)));
    document.sectors.push(Sector::new("wedge", Outline::corners([[7.0, 0.0], [9.0, 1.0], [7.0, 2.0]])));
    assert!(!Map::from_document(&document).has_errors());
    assert_eq!(Map::from_json(document.to_json()).document(), Some(&document));

    let broken = Map::from_json(MAP.replace("outline", "outlin"));
    let problem: &Problem = broken.problems().iter().find(|problem| problem.code() == "unknown-key").unwrap();
    assert_eq!((problem.severity(), problem.line_and_column().unwrap().0), (Severity::Error, 4));
    assert!(
        problem.message().contains("outlin")
            && problem.help().contains("outline")
            && problem.path().starts_with("sectors[0]")
    );
    let error: BrokenMap = World::new(&broken).err().unwrap();
    assert!(error.to_string().contains("outlin") && error.problems().len() == broken.problems().len());
    assert_eq!(problem.point(), None);
    assert!(
        Map::open("missing.json").has_errors()
            && Map::open_with("missing.wad", &OpenOptions::default()).has_errors()
    );
    assert!(!Map::demo().has_errors());
}

#[test]
fn it_plays_casts_and_draws() {
    let (mut options, mut input, mut pose) = (PlayOptions::default(), Input::default(), Pose::default());
    (options.peaceful, options.seed, input.forward) = (true, 3, 1.0);
    let mut world = World::with_options(&Map::from_json(MAP), &options).unwrap();
    let coin: ThingView = world.things().find(|thing| thing.kind == "coin").unwrap();
    assert_eq!((coin.at, coin.sector), ([3.0, 2.0, 0.0], "hall"));
    let events: Vec<Event> = (0..TICKS_PER_SECOND).flat_map(|_| world.tick(&input).to_vec()).collect();
    assert!(events.iter().any(|event| matches!(event, Event::Take { kind, .. } if kind == "coin")));
    assert!(
        world.give("coins", 2.0)
            && world.set_off("hello")
            && world.items().any(|item| item == ("coins", 3.0))
    );
    assert!(!world.has_ended());
    assert_eq!(
        (world.count("coins"), world.ticks(), world.secrets(), world.weapon()),
        (3.0, 60, (0, 0), None)
    );

    pose.at = Some([20.0, 2.0]);
    assert!(matches!(world.place(&pose), Err(PlaceError::Outside { at: [20.0, 2.0], .. })));
    pose.at = Some([2.0, 2.0]);
    world.place(&pose).unwrap();
    assert_eq!(
        (world.pose().at, world.player_position(), world.player_sector()),
        (pose.at, [2.0, 2.0, 0.0], "hall")
    );
    let (camera, ray): (Camera, Ray) =
        (world.camera_between_ticks(1.0), world.cast(&world.camera(), 1).remove(0));
    assert_eq!((ray.hit, ray.distance, ray.sectors), (Hit::Wall, 6.0, vec!["hall".to_owned()]));

    let mut frame = Frame::new(32, 18);
    Renderer::new().render(&world, &camera, &mut frame);
    Renderer::with_threads(1).trace(&world, &camera, &mut frame, &TraceOptions::default());
    assert_eq!((frame.size(), frame.to_rgba().len()), ([32, 18], 32 * 18 * 4));
    frame.write_rgba(&mut [0; 32 * 18 * 4]);
    assert!(frame.to_png().starts_with(b"\x89PNG"));
}
