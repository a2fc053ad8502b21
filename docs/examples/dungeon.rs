//! Generates a dungeon, and prints it as a map that can be edited further.
//!
//! ```sh
//! cargo run --release --example dungeon -- 7 > dungeon.json
//! ```

use std::collections::HashSet;

use sectorcast::document::{Outline, Sector, Surface, Thing};
use sectorcast::{Document, Map};

/// The number of rooms along each side of the dungeon.
const ROOMS: i32 = 5;
/// The distance between the centres of neighbouring rooms, in map units.
const ROOM_SPACING: f64 = 14.0;

type Cell = (i32, i32);

fn main() {
    let seed = std::env::args().nth(1).and_then(|seed| seed.parse().ok()).unwrap_or(1);
    let document = dungeon(seed);
    for problem in Map::from_document(&document).problems() {
        eprintln!("{problem}\n");
    }
    print!("{}", document.to_json());
}

/// Generates a maze of rooms by a randomised depth-first search.
fn dungeon(seed: u64) -> Document {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut document = Document::default();
    document.name = Some(format!("Dungeon {seed}"));
    let mut visited = HashSet::from([(0, 0)]);
    let mut stack = vec![((0, 0), add_room(&mut document, (0, 0), &mut random))];
    while let Some(&(from @ (x, y), from_half_width)) = stack.last() {
        let mut neighbours = vec![(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
        neighbours.retain(|&cell @ (x, y)| {
            (0..ROOMS).contains(&x) && (0..ROOMS).contains(&y) && !visited.contains(&cell)
        });
        let Some(to) = random.choice(neighbours) else {
            stack.pop();
            continue;
        };
        let half_width = add_room(&mut document, to, &mut random);
        add_corridor(&mut document, [(from, from_half_width), (to, half_width)]);
        visited.insert(to);
        stack.push((to, half_width));
    }
    document
}

fn center((x, y): Cell) -> [f64; 2] {
    [f64::from(x) * ROOM_SPACING, f64::from(y) * ROOM_SPACING]
}

/// Adds a square room of random size and style, and returns half of its width.
fn add_room(document: &mut Document, cell: Cell, random: &mut fastrand::Rng) -> f64 {
    let [x, y] = center(cell);
    let half_width = f64::from(random.u8(3..=5));
    let mut room = Sector::new(
        format!("room-{}-{}", cell.0, cell.1),
        Outline::rect(x - half_width, y - half_width, x + half_width, y + half_width),
    );
    room.style.floor = Some(Surface::new(0.0, ["cobbles", "tiles", "wood"][random.usize(..3)]));
    room.style.ceiling = Some(Surface::new(half_width, "stone"));
    room.style.walls = Some(["stone", "brick", "sandstone"][random.usize(..3)].into());
    room.style.light = Some((f64::from(random.u8(5..=9)) / 10.0).into());
    document.sectors.push(room);

    let kind = ["brazier", "crystal", "barrel"][random.usize(..3)];
    document.things.push(Thing::new(kind, [x + half_width - 1.0, y + half_width - 1.0]));
    half_width
}

/// Adds a corridor between two rooms, each given as its cell and half-width. The corridor shares a stretch of
/// wall with each room, and the engine turns shared walls into portals.
fn add_corridor(document: &mut Document, mut ends: [(Cell, f64); 2]) {
    ends.sort_by_key(|end| end.0);
    let [([x0, y0], half_width0), ([x1, y1], half_width1)] =
        ends.map(|(cell, half_width)| (center(cell), half_width));
    let outline = if y0 == y1 {
        Outline::rect(x0 + half_width0, y0 - 1.0, x1 - half_width1, y0 + 1.0)
    } else {
        Outline::rect(x0 - 1.0, y0 + half_width0, x0 + 1.0, y1 - half_width1)
    };
    let mut corridor = Sector::new(format!("corridor-{}", document.sectors.len() / 2), outline);
    corridor.style.ceiling = Some(Surface::new(2.4, "wood"));
    corridor.style.light = Some((0.4).into());
    document.sectors.push(corridor);
}

#[test]
fn every_dungeon_is_valid() {
    for seed in 0..20 {
        let document = dungeon(seed);
        let rooms = (ROOMS * ROOMS) as usize;
        assert_eq!(
            (Map::from_document(&document).problems(), document.sectors.len()),
            (&[][..], 2 * rooms - 1)
        );
    }
}
