//! Collision for the player and creatures. Each has a body: an upright cylinder that is swept against nearby obstacles.

use smallvec::SmallVec;

use super::surroundings::{Obstacle, Surroundings};
use crate::geometry::{Point, Transform, Vector};
use crate::level::{Body, HeightRange, Location, Scene, SectorId, ThingId};
use crate::query::{Leg, MovedPoint, move_point};

/// A body slides along at most this many obstacles in one substep. That is enough to round a corner, and a body
/// that needs more is wedged.
const MAX_SLIDES: usize = 4;
/// A move is divided into substeps of half a radius, so that stairs are climbed one at a time. If that would take
/// more substeps than this, they become longer instead.
const MAX_SUBSTEPS: f64 = 32.0;
/// A test for overlap reduces the body's radius by this factor, so that a ledge which the body only touches does not
/// hold it up.
const TOUCH_FACTOR: f64 = 1.0 - 1e-6;

#[derive(Clone, Copy, Debug)]
pub struct Cylinder {
    pub radius: f64,
    pub height: f64,
    /// The highest step that the body can climb.
    pub step: f64,
    /// Whether the body passes through free-standing panels and through openings that are marked
    /// `blocks`, as a flying player does.
    pub is_ghost: bool,
    /// Whether the body is stopped by the openings and panels that block only creatures.
    pub is_creature: bool,
    /// The body refuses to walk off a ledge that is higher than this.
    pub max_drop: f64,
    /// The thing (the player or a creature) that this body belongs to. If `None`, the body collides with no things.
    pub thing: Option<ThingId>,
}

/// The path that a body took during a move.
pub struct Movement {
    /// The body's path, in order.
    pub legs: SmallVec<[Leg; 4]>,
    /// The sectors on the two sides of a wall that a flying player has passed through at the end.
    pub skipped: Option<[SectorId; 2]>,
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
            is_creature: false,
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

    /// Returns the same body, but one that collides with no things.
    pub fn ignoring_things(&self) -> Self {
        Self { thing: None, ..*self }
    }

    /// Returns the range from the highest floor under any part of the body to the lowest ceiling over any part of it.
    /// The top of another body counts as a floor, and its bottom as a ceiling.
    pub fn support(&self, scene: Scene, feet: Location) -> HeightRange {
        self.clearance(scene, feet).support()
    }

    /// Returns whether a body overlaps something that it cannot pass, or is taller than the room that it has.
    pub fn is_wedged(&self, scene: Scene, feet: Location) -> bool {
        let around = self.clearance(scene, feet);
        !around.obstacles.is_empty() || !self.fits(feet.z, around.heights, scene.level.tolerance())
    }

    /// Returns what limits a body that stands still, and what it penetrates.
    pub fn clearance(&self, scene: Scene, feet: Location) -> Surroundings {
        Self { max_drop: f64::INFINITY, ..*self }.surroundings(
            scene,
            feet,
            self.radius * TOUCH_FACTOR,
            f64::INFINITY,
        )
    }

    /// Returns whether the body fits at a location without penetrating any wall, panel or other body.
    pub fn is_clear(&self, scene: Scene, feet: Location) -> bool {
        let around = self.clearance(scene, feet);
        around.obstacles.is_empty() && around.support().height() >= self.height - height_tolerance(scene)
    }

    /// Moves a body's `feet` by up to `travel`, sliding along obstacles and climbing steps, and returns its path.
    /// The body always ends inside the level.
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
    fn substep(&self, scene: Scene, feet: &mut Location, mut wanted: Vector, movement: &mut Movement) {
        let tolerance = height_tolerance(scene);
        let mut support = self.ignoring_things().support(scene, *feet);
        let mut around = self.surroundings(scene, *feet, self.radius + wanted.norm(), support.top);
        let mut travel = wanted;
        let mut time_left = 1.0;
        let mut previous_normal: Option<Vector> = None;
        for _ in 0..MAX_SLIDES {
            let contacts = around
                .obstacles
                .iter()
                .filter_map(|Obstacle { curve, radius }| curve.sweep(feet.at, self.radius + radius, travel));
            let contact = contacts.min_by(|a, b| a.0.total_cmp(&b.0));
            let mut time = contact.map_or(1.0, |(time, _)| time);
            let mut normal = contact.map(|(_, normal)| normal);

            // Where a wall has several openings, the body takes the one at the height of its middle.
            let middle_z = feet.z + self.step.max(self.height / 2.0) + tolerance;
            let Some(MovedPoint { location, legs, transform }) =
                move_point(scene, *feet, feet.at + travel * time, middle_z)
            else {
                return;
            };
            // A body that comes out of a one-way link always overlaps the solid wall that is then behind it.
            let has_crossed_link = legs.iter().any(|leg| leg.links[0]);
            let allowed_depth =
                if has_crossed_link { f64::INFINITY } else { self.penetration(&around, feet.at).0 };
            let (new_support, refusal) = self.inspect_arrival(scene, location, allowed_depth);
            let headroom = new_support.top - new_support.bottom.max(location.z);
            let has_headroom = headroom >= self.height.min(support.top - feet.z) - tolerance;
            let has_moved = has_headroom && refusal.is_none();
            if has_moved {
                *feet = Location { z: location.z.max(new_support.bottom), ..location };
                support = new_support;
                movement.legs.extend(legs);
                movement.transform = movement.transform.then(&transform);
            } else {
                // Where a sloping floor and ceiling leave too little headroom, the line where it runs out acts as a wall.
                let sector = &scene.state.sectors[location.sector];
                let towards_more_room =
                    (sector.ceiling.plane.gradient - sector.floor.plane.gradient).try_normalize(0.0);
                let way_out = if has_headroom { refusal } else { towards_more_room };
                time = 0.0;
                normal = way_out
                    .map(|direction| transform.inverse().vector(direction))
                    .filter(|direction| direction.dot(&travel) < 0.0);
            }
            let Some(mut normal) = normal else { return };
            if has_moved && transform != Transform::IDENTITY {
                // The body has crossed a link into other coordinates, where the gathered obstacles are not valid.
                wanted = transform.vector(wanted);
                normal = transform.vector(normal);
                previous_normal = previous_normal.map(|previous| transform.vector(previous));
                around = self.surroundings(scene, *feet, self.radius + wanted.norm(), support.top);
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

    /// Returns the free range of heights at the end of a move. If the body would be deeper than `allowed_depth` inside
    /// something there, it also returns the direction away from that.
    ///
    /// The sweep misses two such cases. The side of a slope can be a step where the move begins and a wall where it
    /// ends, and a step up can lift the body into another one that is overhead.
    fn inspect_arrival(
        &self,
        scene: Scene,
        feet: Location,
        allowed_depth: f64,
    ) -> (HeightRange, Option<Vector>) {
        let mut around = self.ignoring_things().clearance(scene, feet);
        let support = around.heights;
        if support.bottom > feet.z {
            around = self.clearance(scene, Location { z: support.bottom, ..feet });
        }
        let (depth, way_out) = self.penetration(&around, feet.at);
        (support, (depth > allowed_depth + scene.level.tolerance()).then_some(way_out))
    }

    /// Returns how deep the body at `centre` is in the obstacle that it penetrates most, and the direction out of it.
    fn penetration(&self, around: &Surroundings, centre: Point) -> (f64, Vector) {
        let penetrations = around.obstacles.iter().map(|Obstacle { curve, radius }| {
            let away = centre - curve.nearest(centre);
            (self.radius + radius - away.norm(), away)
        });
        let (depth, away) = penetrations
            .fold((0.0, Vector::zeros()), |deepest, next| if next.0 > deepest.0 { next } else { deepest });
        (depth, away.try_normalize(0.0).unwrap_or_default())
    }
}

impl Movement {
    pub fn none() -> Self {
        Self { legs: SmallVec::new(), skipped: None, transform: Transform::IDENTITY }
    }
}

/// Returns the allowance for rounding errors in heights, which lets a body climb a step of exactly its `step` height.
pub fn height_tolerance(scene: Scene) -> f64 {
    scene.level.tolerance() / 1000.0
}
