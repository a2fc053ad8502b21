//! Plays generated maps with random input, and checks rules that must hold whatever features meet.

use fastrand::Rng;

use super::generator::{BAY_LENGTH, BAYS, Cut, WIDTH, corridor};
use crate::geometry::{Point, heading};
use crate::level::{HeightRange, Scene};
use crate::render::{Algorithm, DrawOptions};
use crate::{Event, Frame, Input, Map, Pose, Renderer, World};

/// Two solids may overlap by this much before a test fails.
const SLACK: f64 = 0.01;

/// A solid thing, in the coordinates of the whole corridor.
#[derive(Debug)]
struct Body {
    kind: String,
    at: Point,
    radius: f64,
    heights: HeightRange,
}

/// Returns the seeds to try. `SECTORCAST_SEEDS` asks for more than a test run has time for.
fn seeds(default: u64) -> std::ops::Range<u64> {
    0..std::env::var("SECTORCAST_SEEDS").map_or(default, |count| count.parse().unwrap())
}

fn start(map: &serde_json::Value) -> World {
    World::new(&Map::from_json(map.to_string())).unwrap()
}

fn random_input(random: &mut Rng) -> Input {
    Input {
        forward: 1.0,
        strafe: f64::from(random.i8(-1..=1)),
        turn: 6.0 * random.f64() - 3.0,
        run: random.bool(),
        jump: random.u8(..3) == 0,
        crouch: random.u8(..8) == 0,
        r#use: random.bool(),
        fire: random.u8(..4) == 0,
        ..Input::default()
    }
}

/// Returns a place in mid-air over one of the plain strips, so that the player often lands on something.
fn random_pose(random: &mut Rng, near: f64) -> (Point, f64, f64) {
    let x = near + if random.bool() { 0.65 } else { -0.65 } * random.f64();
    (Point::new(x, 0.4 + (WIDTH - 0.8) * random.f64()), 4.0 * random.f64(), 360.0 * random.f64())
}

fn place(world: &mut World, cut: Cut, (at, z, angle): (Point, f64, f64)) {
    let angle = angle + cut.turn(at.x);
    let (at, z) = cut.place(at, z);
    world.place(&Pose { at: Some(at.into()), z: Some(z), angle: Some(angle), ..Pose::default() }).unwrap();
}

fn bodies(world: &World, cut: Cut) -> Vec<Body> {
    let things = world.state.real_things().map(|id| &world.state.things[id]);
    let solid = things.filter(|thing| thing.collision_radius > 0.0).map(|thing| {
        let (at, z) = cut.restore(thing.location.at, thing.location.z);
        let heights = HeightRange { bottom: z + SLACK, top: z + thing.height - SLACK };
        Body {
            kind: world.level.kinds[thing.kind].name.clone(),
            at,
            radius: thing.collision_radius - SLACK,
            heights,
        }
    });
    solid.collect()
}

/// Tests every sector and panel to find out whether a vertical line is wholly in open space.
fn is_open(scene: Scene, cut: Cut, at: Point, heights: HeightRange) -> bool {
    let (at, z_offset) = cut.place(at, 0.0);
    let heights = heights.raised(z_offset);
    let is_in_sector = scene.level.sectors.ids().any(|sector| {
        let open = scene.state.sectors[sector].heights_at(at);
        open.bottom <= heights.bottom
            && heights.top <= open.top
            && scene.level.nudge_inside(sector, at).is_some()
    });
    let blocks = scene.level.rules.mover_groups.iter().filter(|group| !group.push_wall_outline.is_empty());
    let mut windings = blocks.map(|block| {
        block.panels.iter().map(|side| scene.state.panels[side.id].segment.winding(at)).sum::<i32>()
    });
    is_in_sector && windings.all(|winding| winding == 0)
}

fn check_bodies(world: &World, cut: Cut) -> Result<(), String> {
    let bodies = bodies(world, cut);
    for (index, body) in bodies.iter().enumerate() {
        let shares_heights = |other: HeightRange| other.intersection(body.heights).height() > 0.0;
        let overlaps = |other: &&Body| {
            (other.at - body.at).norm() < other.radius + body.radius && shares_heights(other.heights)
        };
        if let Some(other) = bodies[..index].iter().find(overlaps) {
            return Err(format!("{body:?} overlaps the {} {other:?}", other.kind));
        }
        let mut rim = (0..8).map(|part| body.at + heading(45.0 * f64::from(part)) * body.radius);
        if let Some(point) = rim.find(|&point| !is_open(world.scene(), cut, point, body.heights)) {
            return Err(format!("{body:?} is in solid matter at {point}"));
        }
        let (at, z_offset) = cut.place(body.at, 0.0);
        let mut panels = world
            .state
            .panels
            .iter()
            .filter(|panel| panel.blocks && shares_heights(panel.heights.raised(-z_offset)));
        if panels.any(|panel| panel.segment.distance(at) < body.radius) {
            return Err(format!("{body:?} is in a panel"));
        }
    }
    Ok(())
}

#[test]
fn no_body_is_ever_inside_another_body_or_solid_matter() {
    for seed in seeds(24) {
        let is_cut = seed % 2 == 1;
        let (map, cut) = corridor(seed, is_cut, true);
        let cut = if is_cut { cut } else { Cut(None) };
        let mut world = start(&map);
        let mut random = Rng::with_seed(seed);
        let mut input = Input::default();
        for tick in 0..900 {
            if tick % 100 == 99 {
                let near = BAY_LENGTH * random.usize(1..BAYS) as f64;
                place(&mut world, cut, random_pose(&mut random, near));
            }
            if tick % 20 == 0 {
                input = random_input(&mut random);
            }
            world.tick(&input);
            check_bodies(&world, cut).unwrap_or_else(|fault| panic!("seed {seed}, tick {tick}: {fault}"));
        }
    }
}

fn picture(world: &World, algorithm: Algorithm) -> Vec<u8> {
    let mut renderer = Renderer::with_threads(1);
    renderer.algorithm = algorithm;
    let mut frame = Frame::new(64, 40);
    renderer.draw(world.scene(), &world.camera(), &mut frame, DrawOptions::default());
    frame.to_rgba()
}

fn different_pixels(a: &[u8], b: &[u8]) -> usize {
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 24);
    a.chunks(4).zip(b.chunks(4)).filter(differs).count()
}

#[test]
fn a_map_that_is_cut_in_two_and_joined_by_a_link_plays_and_draws_as_the_whole_one() {
    let mut crossings = 0;
    for seed in seeds(24) {
        let (whole_map, cut) = corridor(seed, false, false);
        let mut whole = start(&whole_map);
        let mut joined = start(&corridor(seed, true, false).0);
        let mut random = Rng::with_seed(seed);
        for round in 0..8 {
            // Which of two equally near free places is chosen depends on the compass, so only one world chooses.
            let (at, z, angle) = random_pose(&mut random, cut.0.unwrap());
            place(&mut whole, Cut(None), (at, z, angle));
            whole.free_player(whole.level.body.height);
            let pose = (whole.feet().at, whole.feet().z, angle);
            place(&mut whole, Cut(None), pose);
            place(&mut joined, cut, pose);
            let input = random_input(&mut random);
            for tick in 0..45 {
                let context = format!("seed {seed}, round {round}, tick {tick}");
                let side_before = cut.turn(whole.feet().at.x);
                let events: Vec<Event> = whole.tick(&input).to_vec();
                let joined_events = joined.tick(&input).to_vec();
                let (at, z) = cut.restore(joined.feet().at, joined.feet().z);
                let error = (at - whole.feet().at).push(z - whole.feet().z).norm();
                assert!(error < 1e-4, "{context}: at {at} {z}, and not {:?}", whole.feet());
                // The two maps have different numbers of things, so their handles differ. JSON leaves those out.
                assert_eq!(serde_json::json!(joined_events), serde_json::json!(events), "{context}");
                crossings += usize::from(cut.turn(at.x) != side_before);
            }
            let expected = picture(&whole, Algorithm::Fast);
            for algorithm in [Algorithm::Fast, Algorithm::Reference] {
                let different = different_pixels(&picture(&joined, algorithm), &expected);
                assert!(
                    different <= 12,
                    "seed {seed}, round {round}: {different} pixels differ with {algorithm:?}"
                );
            }
        }
    }
    assert!(crossings > 40, "only {crossings} crossings of the link");
}
