//! The shortest ways from one spot through portals and links, for sounds and for creatures.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::geometry::{Point, Transform, Vector};
use crate::level::{Location, Opening, Scene, SectorId};

/// The nearest so many sectors are found, so that a large level costs no more than a small one.
const MOST_SECTORS: usize = 2048;
/// A way keeps this far from the ends of a portal.
const CLEARANCE_METRES: f64 = 0.6;

/// It keeps its memory from one search to the next.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PathTree {
    /// In the order that they were found.
    pub paths: Vec<Path>,
    by_sector: FxHashMap<SectorId, usize>,
    /// By distance, whose bits sort as it does.
    #[serde(skip)]
    open: BinaryHeap<Reverse<(u64, usize)>>,
}

/// The way from the start into one sector.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Path {
    pub sector: SectorId,
    /// Where it comes in, how long it is up to there, and the unit vector back out through that portal.
    pub entry: Point,
    pub length: f64,
    pub back_direction: Vector,
    /// Where it leaves the first sector; nothing for that one itself.
    pub first_portal: Option<Point>,
    /// From the space of the start to that of this sector.
    pub transform: Transform,
}

impl PathTree {
    /// Goes up to a length, through each opening that `admits` lets through at a point of a sector's wall.
    pub fn search(
        &mut self,
        scene: Scene,
        from: Location,
        longest: f64,
        admits: impl Fn(SectorId, &Opening, Point) -> bool,
    ) {
        let level = scene.level;
        self.paths.clear();
        self.by_sector.clear();
        self.open.clear();
        self.offer(Path {
            sector: from.sector,
            entry: from.at,
            length: 0.0,
            back_direction: Vector::zeros(),
            first_portal: None,
            transform: Transform::IDENTITY,
        });
        while let Some(Reverse((length, index))) = self.open.pop().filter(|_| self.paths.len() < MOST_SECTORS)
        {
            let here = self.paths[index];
            if length != here.length.to_bits() {
                continue;
            }
            for wall in level
                .walls_of(here.sector)
                .map(|wall| &level.walls[wall])
                .filter(|wall| !wall.openings.is_empty())
            {
                let margin = (CLEARANCE_METRES * level.scale / wall.curve.length()).min(0.5);
                let point = wall.curve.at(wall.curve.fraction_at(here.entry).clamp(margin, 1.0 - margin));
                let length = here.length + (point - here.entry).norm();
                for opening in
                    wall.openings.iter().filter(|opening| length <= longest && !opening.is_mirror())
                {
                    if self.to(opening.sector).is_some_and(|known| known.length <= length)
                        || !admits(here.sector, opening, point)
                    {
                        continue;
                    }
                    let back =
                        if wall.curve.is_straight() { wall.normal } else { wall.curve.normal_at(point) };
                    let mut route = Path {
                        sector: opening.sector,
                        entry: point,
                        length,
                        back_direction: back,
                        first_portal: here.first_portal.or(Some(point)),
                        ..here
                    };
                    if let Some(link) = opening.link.as_ref().map(|link| &link.transform) {
                        route.entry = link.point(point);
                        route.back_direction = link.vector(back);
                        route.transform = here.transform.then(link);
                    }
                    self.offer(route);
                }
            }
        }
    }

    /// Through whatever is open at all, as sound goes.
    pub fn search_open_air(&mut self, scene: Scene, from: Location, longest: f64) {
        self.search(scene, from, longest, |sector, opening, point| {
            scene.state.opening_heights(sector, opening, point).height() > 0.0
                && !opening.door.is_some_and(|door| scene.is_closed(door))
        });
    }

    fn offer(&mut self, route: Path) {
        let index = *self.by_sector.entry(route.sector).or_insert(self.paths.len());
        if index == self.paths.len() {
            self.paths.push(route)
        } else {
            self.paths[index] = route
        }
        self.open.push(Reverse((route.length.to_bits(), index)));
    }

    pub fn to(&self, sector: SectorId) -> Option<&Path> {
        self.by_sector.get(&sector).map(|&index| &self.paths[index])
    }
}

impl Path {
    /// From the start to a point of this sector.
    pub fn length_to(&self, point: Point) -> f64 {
        self.length + (point - self.entry).norm()
    }
}
