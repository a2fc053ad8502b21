//! Finds the shortest paths from one location to the sectors around it, with Dijkstra's algorithm. The paths lead
//! through portals and links, and guide both sounds and creatures.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::geometry::{Point, Transform, Vector};
use crate::level::{Location, Opening, Scene, SectorId, Wall};

/// A search stops after this many sectors, so that it costs no more in a large level than in a small one.
const MAX_SECTORS: usize = 2048;
/// A path keeps this far away from the ends of a portal, so that a body can follow it.
const CLEARANCE_METRES: f64 = 0.6;

/// The shortest paths from one location to the sectors around it. The next search reuses the buffers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PathTree {
    /// One path for each sector that was reached, in the order in which they were first reached.
    pub paths: Vec<Path>,
    by_sector: FxHashMap<SectorId, usize>,
    /// The priority queue of path lengths and indices. A length is stored as its bits, which sort like the number
    /// itself because it is never negative.
    #[serde(skip)]
    frontier: BinaryHeap<Reverse<(u64, usize)>>,
}

/// The shortest path from the start of a search into one sector.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Path {
    pub sector: SectorId,
    /// The point where the path enters the sector.
    pub entry: Point,
    /// The length of the path from the start to `entry`.
    pub length: f64,
    /// The unit vector at `entry` that points back out through the portal.
    pub back_direction: Vector,
    /// The point where the path leaves the starting sector. `None` for the path to the starting sector itself.
    pub first_portal: Option<Point>,
    /// The transform from the coordinates of the start to those of this sector.
    pub transform: Transform,
}

impl PathTree {
    /// Finds the paths that are no longer than `max_length`. `can_pass` receives a sector, an opening in one of its
    /// walls and a point on that wall, and decides whether a path may lead through there.
    pub fn search(
        &mut self,
        scene: Scene,
        from: Location,
        max_length: f64,
        can_pass: impl Fn(SectorId, &Opening, Point) -> bool,
    ) {
        let level = scene.level;
        self.paths.clear();
        self.by_sector.clear();
        self.frontier.clear();
        self.store(Path {
            sector: from.sector,
            entry: from.at,
            length: 0.0,
            back_direction: Vector::zeros(),
            first_portal: None,
            transform: Transform::IDENTITY,
        });
        while self.paths.len() < MAX_SECTORS
            && let Some(Reverse((queued_length, index))) = self.frontier.pop()
        {
            let here = self.paths[index];
            if queued_length != here.length.to_bits() {
                // A shorter path to this sector has been found since this entry was queued.
                continue;
            }
            let walls = level.walls_of(here.sector).map(|wall| &level.walls[wall]);
            for wall in walls.filter(|wall| !wall.openings.is_empty()) {
                let margin = (CLEARANCE_METRES * level.scale / wall.curve.length()).min(0.5);
                let point = wall.curve.at(wall.curve.fraction_at(here.entry).clamp(margin, 1.0 - margin));
                let length = here.length + (point - here.entry).norm();
                if length > max_length {
                    continue;
                }
                for opening in wall.openings.iter().filter(|opening| !opening.is_mirror()) {
                    let is_shorter = self.to(opening.sector).is_none_or(|known| length < known.length);
                    if is_shorter && can_pass(here.sector, opening, point) {
                        self.store(here.extended(wall, opening, point, length));
                    }
                }
            }
        }
    }

    /// Finds the paths that sound can take, which lead through any opening that is not completely closed.
    pub fn search_open_air(&mut self, scene: Scene, from: Location, max_length: f64) {
        self.search(scene, from, max_length, |sector, opening, point| {
            scene.is_open_to_air(sector, opening, point)
        });
    }

    /// Records a path as the best one to its sector so far, and queues it to be extended.
    fn store(&mut self, path: Path) {
        let index = *self.by_sector.entry(path.sector).or_insert(self.paths.len());
        if index == self.paths.len() {
            self.paths.push(path);
        } else {
            self.paths[index] = path;
        }
        self.frontier.push(Reverse((path.length.to_bits(), index)));
    }

    /// Returns the shortest path to a sector, if the search reached it.
    pub fn to(&self, sector: SectorId) -> Option<&Path> {
        self.by_sector.get(&sector).map(|&index| &self.paths[index])
    }
}

impl Path {
    /// Returns the length of the path from the start to a point in this sector.
    pub fn length_to(&self, point: Point) -> f64 {
        self.length + (point - self.entry).norm()
    }

    /// Returns this path continued through an opening, which it crosses at `point` after a total of `length`.
    fn extended(&self, wall: &Wall, opening: &Opening, point: Point, length: f64) -> Self {
        let mut path = Self {
            sector: opening.sector,
            entry: point,
            length,
            back_direction: if wall.curve.is_straight() { wall.normal } else { wall.curve.normal_at(point) },
            first_portal: self.first_portal.or(Some(point)),
            transform: self.transform,
        };
        if let Some(link) = &opening.link {
            path.entry = link.transform.point(point);
            path.back_direction = link.transform.vector(path.back_direction);
            path.transform = self.transform.then(&link.transform);
        }
        path
    }
}
