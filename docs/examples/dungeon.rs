//! Generates a dungeon, and prints it as a map that can be edited further.
//!
//! ```sh
//! cargo run --release --example dungeon -- 7 > dungeon.json
//! ```

use std::collections::HashSet;

use sectorcast::document::{Outline, Place, Sector, Surface, Thing, Walls};
use sectorcast::{Document, Map};

/// Rooms along each side.
const ROOMS: i32 = 5;
/// From the middle of one room to the middle of the next.
const PITCH: f64 = 14.0;

type Cell = (i32, i32);

fn main() {
    let seed = std::env::args().nth(1).and_then(|seed| seed.parse().ok()).unwrap_or(1);
    let document = dungeon(seed);
    for problem in Map::from_document(&document).problems() {
        eprintln!("{problem}\n");
    }
    print!("{}", document.to_json());
}

/// A maze of rooms, dug depth first.
fn dungeon(seed: u64) -> Document {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut document = Document::default();
    document.name = Some(format!("Dungeon {seed}"));
    let mut dug = HashSet::from([(0, 0)]);
    let mut trail = vec![((0, 0), add_room(&mut document, (0, 0), &mut random))];
    while let Some(&(from @ (x, y), from_half)) = trail.last() {
        let mut beside = vec![(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
        beside.retain(|&cell @ (x, y)| {
            (0..ROOMS).contains(&x) && (0..ROOMS).contains(&y) && !dug.contains(&cell)
        });
        let Some(to) = random.choice(beside) else {
            trail.pop();
            continue;
        };
        let half = add_room(&mut document, to, &mut random);
        add_corridor(&mut document, [(from, from_half), (to, half)]);
        dug.insert(to);
        trail.push((to, half));
    }
    document
}

fn middle((x, y): Cell) -> [f64; 2] {
    [f64::from(x) * PITCH, f64::from(y) * PITCH]
}

/// Returns half of its width.
fn add_room(document: &mut Document, cell: Cell, random: &mut fastrand::Rng) -> f64 {
    let [x, y] = middle(cell);
    let half = f64::from(random.u8(3..=5));
    let mut room = Sector::new(
        format!("room-{}-{}", cell.0, cell.1),
        Outline::rect(x - half, y - half, x + half, y + half),
    );
    room.style.floor = Some(Surface::new(0.0, ["cobbles", "tiles", "wood"][random.usize(..3)]));
    room.style.ceiling = Some(Surface::new(half, "stone"));
    room.style.walls = Some(Walls::Material(["stone", "brick", "sandstone"][random.usize(..3)].into()));
    room.style.light = Some((f64::from(random.u8(5..=9)) / 10.0).into());
    document.sectors.push(room);

    let mut thing = Thing::default();
    thing.kind = ["brazier", "crystal", "barrel"][random.usize(..3)].into();
    thing.at = Place::Plan([x + half - 1.0, y + half - 1.0]);
    document.things.push(thing);
    half
}

/// It shares a stretch of wall with each of its two rooms, and that is all that a portal takes.
fn add_corridor(document: &mut Document, mut ends: [(Cell, f64); 2]) {
    ends.sort_by_key(|end| end.0);
    let [([x0, y0], first), ([x1, y1], second)] = ends.map(|(cell, half)| (middle(cell), half));
    let outline = if y0 == y1 {
        Outline::rect(x0 + first, y0 - 1.0, x1 - second, y0 + 1.0)
    } else {
        Outline::rect(x0 - 1.0, y0 + first, x0 + 1.0, y1 - second)
    };
    let mut corridor = Sector::new(format!("corridor-{}", document.sectors.len() / 2), outline);
    corridor.style.ceiling = Some(Surface::new(2.4, "wood"));
    corridor.style.light = Some((0.4).into());
    document.sectors.push(corridor);
}

#[test]
fn every_dungeon_is_sound() {
    for seed in 0..20 {
        let document = dungeon(seed);
        let rooms = (ROOMS * ROOMS) as usize;
        assert_eq!(
            (Map::from_document(&document).problems(), document.sectors.len()),
            (&[][..], 2 * rooms - 1)
        );
    }
}
