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
/// A further path into a sector is kept only if it saves at least this much on the way to its own point of entry.
const MIN_SAVING_METRES: f64 = 1.0;
const MAX_PATHS_PER_SECTOR: usize = 16;

/// The shortest paths from one location to the sectors around it. The next search reuses the buffers.
///
/// A sector can have several paths, because the shortest way to one of its ends may not be the shortest to the other.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Path>", into = "Vec<Path>")]
pub struct PathTree {
    /// The paths from the shortest to the longest, each with the index of the previous path into the same sector.
    paths: Vec<(Path, Option<u32>)>,
    /// The index of the last path into each sector that was reached.
    last_in_sector: FxHashMap<SectorId, u32>,
    /// Every path that the search has queued.
    candidates: Vec<Path>,
    /// The priority queue of lengths and indices into `candidates`. A length is stored as its bits, which sort like
    /// the number itself because it is never negative.
    frontier: BinaryHeap<Reverse<(u64, usize)>>,
}

/// A path from the start of a search into one sector.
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
    /// The index of the path that this one continues. It is known only right after the search.
    #[serde(skip)]
    previous: Option<u32>,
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
        self.last_in_sector.clear();
        self.candidates.clear();
        self.frontier.clear();
        self.queue(Path {
            sector: from.sector,
            entry: from.at,
            length: 0.0,
            back_direction: Vector::zeros(),
            first_portal: None,
            transform: Transform::IDENTITY,
            previous: None,
        });
        let min_saving = MIN_SAVING_METRES * level.scale;
        while self.last_in_sector.len() < MAX_SECTORS
            && let Some(Reverse((_, index))) = self.frontier.pop()
        {
            let here = self.candidates[index];
            if self.is_needless(&here, min_saving) {
                continue;
            }
            self.add(here);
            let walls = level.walls_of(here.sector).map(|wall| &level.walls[wall]);
            for wall in walls.filter(|wall| !wall.openings.is_empty()) {
                let margin = (CLEARANCE_METRES * level.scale / wall.curve.length()).min(0.5);
                let point = wall.curve.at(wall.curve.fraction_at(here.entry).clamp(margin, 1.0 - margin));
                let length = here.length + (point - here.entry).norm();
                if length > max_length {
                    continue;
                }
                for opening in wall.openings.iter().filter(|opening| !opening.is_mirror()) {
                    let next = here.extended(wall, opening, point, length);
                    if !self.is_needless(&next, min_saving) && can_pass(here.sector, opening, point) {
                        self.queue(Path { previous: Some(self.paths.len() as u32 - 1), ..next });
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

    fn add(&mut self, path: Path) {
        let previous = self.last_in_sector.insert(path.sector, self.paths.len() as u32);
        self.paths.push((path, previous));
    }

    fn queue(&mut self, path: Path) {
        self.frontier.push(Reverse((path.length.to_bits(), self.candidates.len())));
        self.candidates.push(path);
    }

    /// Returns whether a known path gets to a new path's point of entry about as soon, or its sector has enough paths.
    fn is_needless(&self, path: &Path, min_saving: f64) -> bool {
        (1..).zip(self.paths_into(path.sector)).any(|(count, known)| {
            count == MAX_PATHS_PER_SECTOR || known.length_to(path.entry) <= path.length + min_saving
        })
    }

    fn paths_into(&self, sector: SectorId) -> impl Iterator<Item = &Path> {
        let last = self.last_in_sector.get(&sector).copied();
        let indices = std::iter::successors(last, |&index| self.paths[index as usize].1);
        indices.map(|index| &self.paths[index as usize].0)
    }

    /// Yields a path and then each shorter one that it continues, back to the start.
    pub fn backwards_from<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        std::iter::successors(Some(path), |path| Some(&self.paths[path.previous? as usize].0))
    }

    /// Returns the shortest path to a location, if the search reached its sector.
    pub fn shortest_to(&self, to: Location) -> Option<&Path> {
        self.paths_into(to.sector).min_by(|a, b| a.length_to(to.at).total_cmp(&b.length_to(to.at)))
    }
}

impl From<Vec<Path>> for PathTree {
    fn from(paths: Vec<Path>) -> Self {
        let mut tree = Self::default();
        for path in paths {
            tree.add(path);
        }
        tree
    }
}

impl From<PathTree> for Vec<Path> {
    fn from(tree: PathTree) -> Self {
        tree.paths.into_iter().map(|(path, _)| path).collect()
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
            previous: None,
        };
        if let Some(link) = &opening.link {
            path.entry = link.transform.point(point);
            path.back_direction = link.transform.vector(path.back_direction);
            path.transform = self.transform.then(&link.transform);
        }
        path
    }
}
