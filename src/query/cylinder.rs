//! Collision for the player and creatures. Each has a body: an upright cylinder that is swept against nearby obstacles.

use smallvec::SmallVec;

use super::surroundings::Obstacle;
use crate::geometry::{Transform, Vector};
use crate::level::{Body, HeightRange, Location, Scene, SectorId, ThingId, WallId};
use crate::query::{MovedPoint, move_point};

/// A body slides along at most this many obstacles in one substep. That is enough to round a corner, and a body
/// that needs more is wedged.
const MAX_SLIDES: usize = 4;
/// A move is divided into substeps of half a radius, so that stairs are climbed one at a time. If that would take
/// more substeps than this, they become longer instead.
const MAX_SUBSTEPS: f64 = 32.0;

#[derive(Clone, Copy, Debug)]
pub struct Cylinder {
    pub radius: f64,
    pub height: f64,
    /// The highest step that the body can climb.
    pub step: f64,
    /// Whether the body passes through free-standing panels and through openings that are marked
    /// `blocks`, as a flying player does.
    pub is_ghost: bool,
    /// The body refuses to walk off a ledge that is higher than this.
    pub max_drop: f64,
    /// The thing (the player or a creature) that this body belongs to. If `None`, the body collides with no things.
    pub thing: Option<ThingId>,
}

/// The sectors and links that a body went through during a move.
pub struct Movement {
    /// The sectors that the body entered, in order, each with the portal wall that it crossed to get there.
    pub entered: SmallVec<[(Option<WallId>, SectorId); 2]>,
    /// The combined coordinate transform of the links (portals to distant walls) that the body crossed.
    pub transform: Transform,
}

impl Cylinder {
    pub fn of(body: &Body) -> Self {
        Self {
            radius: body.radius,
            height: body.height,
            step: body.step,
            is_ghost: false,
            max_drop: f64::INFINITY,
            thing: None,
        }
    }

    /// Returns whether a body with its feet at `z` can step into a vertical gap and fit inside it.
    pub fn fits(&self, z: f64, gap: HeightRange, tolerance: f64) -> bool {
        gap.bottom - z <= self.step + tolerance
            && gap.top - gap.bottom.max(z) >= self.height - tolerance
            && gap.height() > 0.0
    }

    /// Returns the range from the highest floor under any part of the body to the lowest ceiling over any part of it.
    pub fn support(&self, scene: Scene, feet: Location) -> HeightRange {
        self.clearance(scene, feet).0
    }

    /// Returns the floor-to-ceiling range that [`support`](Self::support) gives, and the number of walls and panels
    /// that the body penetrates.
    pub fn clearance(&self, scene: Scene, feet: Location) -> (HeightRange, usize) {
        // The radius is reduced slightly, so that a ledge which the body only touches does not hold it up.
        let reach = self.radius * (1.0 - 1e-6);
        let body = Self { thing: None, max_drop: f64::INFINITY, ..*self };
        let around = body.surroundings(scene, feet, reach, f64::INFINITY);
        (around.heights, around.obstacles.len())
    }

    /// Returns whether the body fits at a location without penetrating any wall or panel.
    pub fn is_clear(&self, scene: Scene, feet: Location) -> bool {
        let (support, obstacles) = self.clearance(scene, feet);
        obstacles == 0 && support.height() >= self.height
    }

    /// Moves a body's `feet` by up to `travel`, sliding along obstacles and climbing steps, and returns the sectors and
    /// links that it went through. The body always ends inside the level.
    pub fn slide(&self, scene: Scene, feet: &mut Location, travel: Vector) -> Movement {
        let mut movement = Movement::none();
        let substeps = (2.0 * travel.norm() / self.radius).ceil().min(MAX_SUBSTEPS);
        for _ in 0..substeps as usize {
            let before = *feet;
            self.substep(scene, feet, movement.transform.vector(travel) / substeps, &mut movement);
            if *feet == before {
                break;
            }
        }
        movement
    }

    /// Moves the body up to the first obstacle, removes the part of the motion that points into it, and repeats.
    fn substep(&self, scene: Scene, feet: &mut Location, wanted: Vector, movement: &mut Movement) {
        let tolerance = height_tolerance(scene);
        let mut support = self.support(scene, *feet);
        let obstacles = self.surroundings(scene, *feet, self.radius + wanted.norm(), support.top).obstacles;
        let mut travel = wanted;
        let mut time_left = 1.0;
        let mut previous_normal: Option<Vector> = None;
        for _ in 0..MAX_SLIDES {
            let contacts = obstacles
                .iter()
                .filter_map(|Obstacle { curve, radius }| curve.sweep(feet.at, self.radius + radius, travel));
            let contact = contacts.min_by(|a, b| a.0.total_cmp(&b.0));
            let mut time = contact.map_or(1.0, |(time, _)| time);
            let mut normal = contact.map(|(_, normal)| normal);

            // Where a wall has several openings, the body takes the one at the height of its middle.
            let middle_z = feet.z + self.step.max(self.height / 2.0) + tolerance;
            let Some(MovedPoint { location, entered, transform }) =
                move_point(scene, *feet, feet.at + travel * time, middle_z)
            else {
                return;
            };
            let new_support = self.support(scene, location);
            let headroom = new_support.top - new_support.bottom.max(location.z);
            if headroom >= self.height.min(support.top - feet.z) - tolerance {
                *feet = Location { z: location.z.max(new_support.bottom), ..location };
                support = new_support;
                movement.entered.extend(entered.into_iter().map(|(wall, sector)| (Some(wall), sector)));
                movement.transform = movement.transform.then(&transform);
            } else {
                // A sloping floor and ceiling leave too little headroom here, so the line where it runs
                // out acts as a wall.
                let sector = &scene.state.sectors[location.sector];
                let towards_more_room =
                    (sector.ceiling.plane.gradient - sector.floor.plane.gradient).try_normalize(0.0);
                time = 0.0;
                normal = towards_more_room.filter(|direction| direction.dot(&travel) < 0.0);
            }
            let Some(normal) = normal else { return };
            if transform != Transform::IDENTITY {
                // The body has crossed a link into other coordinates, where the gathered obstacles are not valid.
                return;
            }
            time_left *= 1.0 - time;
            travel = (wanted - normal * wanted.dot(&normal).min(0.0)) * time_left;
            // In a corner, each wall deflects the body into the other, which would make it jitter between them.
            if previous_normal.is_some_and(|previous| travel.dot(&previous) < -1e-6 * travel.norm()) {
                return;
            }
            previous_normal = Some(normal);
        }
    }
}

impl Movement {
    pub fn none() -> Self {
        Self { entered: SmallVec::new(), transform: Transform::IDENTITY }
    }
}

/// Returns the allowance for rounding errors in heights, which lets a body climb a step of exactly its `step` height.
pub fn height_tolerance(scene: Scene) -> f64 {
    scene.level.tolerance() / 1000.0
}
