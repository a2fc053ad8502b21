//! How every body moves: an upright cylinder, swept against the walls of the sectors that it reaches.

use smallvec::{SmallVec, smallvec};

use crate::geometry::{Curve, Segment, Transform, Vector};
use crate::level::{Body, HeightRange, Link, Location, Opening, Scene, SectorId, ThingId, WallId};
use crate::query::{MovedPoint, move_point};

/// Enough to round a corner; a body that needs more is wedged.
const SLIDES: usize = 4;
/// A move is made in parts of half a radius, so that stairs are climbed one at a time. Beyond this many, the
/// parts grow instead.
const MOST_PARTS: f64 = 32.0;

#[derive(Clone, Copy, Debug)]
pub struct Cylinder {
    pub radius: f64,
    pub height: f64,
    pub step: f64,
    /// Passes what only `blocks`.
    pub is_ghost: bool,
    /// The deepest step down that it dares.
    pub max_drop: f64,
    /// Its own thing, if it bumps into others.
    pub thing: Option<ThingId>,
}

/// What a move went through.
pub struct Movement {
    /// Each with the wall that it was entered by, if any.
    pub entered: SmallVec<[(Option<WallId>, SectorId); 2]>,
    /// Of the links on the way.
    pub transform: Transform,
}

/// What a body has around it, within some reach of its centre.
struct Surroundings {
    /// Each with its thickness.
    obstacles: SmallVec<[(Curve, f64); 16]>,
    /// From the highest floor to the lowest ceiling that it could get to.
    heights: HeightRange,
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

    /// Whether a body with its feet at `z` gets through a gap.
    pub fn fits(&self, z: f64, gap: HeightRange, slack: f64) -> bool {
        gap.bottom - z <= self.step + slack
            && gap.top - gap.bottom.max(z) >= self.height - slack
            && gap.height() > 0.0
    }

    /// The floor that a body stands on and the ceiling over it: the nearest of each under its whole disc.
    pub fn support(&self, scene: Scene, feet: Location) -> HeightRange {
        self.clearance(scene, feet).0
    }

    /// Its support, and how many walls and panels it is stuck in.
    pub fn clearance(&self, scene: Scene, feet: Location) -> (HeightRange, usize) {
        // A ledge that it only touches does not hold it up.
        let around = Self { thing: None, max_drop: f64::INFINITY, ..*self }.surroundings(
            scene,
            feet,
            self.radius * (1.0 - 1e-6),
            f64::INFINITY,
        );
        (around.heights, around.obstacles.len())
    }

    pub fn is_clear(&self, scene: Scene, feet: Location) -> bool {
        let (gap, obstacles) = self.clearance(scene, feet);
        obstacles == 0 && gap.height() >= self.height
    }

    /// Moves as far as it can, sliding along what it meets and climbing steps. The feet end in the world, always.
    pub fn slide(&self, scene: Scene, feet: &mut Location, travel: Vector) -> Movement {
        let mut journey = Movement::none();
        let parts = (2.0 * travel.norm() / self.radius).ceil().min(MOST_PARTS);
        for _ in 0..parts as usize {
            let before = *feet;
            self.slide_part(scene, feet, journey.transform.vector(travel) / parts, &mut journey);
            if *feet == before {
                break;
            }
        }
        journey
    }

    fn slide_part(&self, scene: Scene, feet: &mut Location, wish: Vector, journey: &mut Movement) {
        let slack = slack(scene);
        let mut support = self.support(scene, *feet);
        let obstacles = self.surroundings(scene, *feet, self.radius + wish.norm(), support.top).obstacles;
        let mut travel = wish;
        let mut left = 1.0;
        let mut touched = None::<Vector>;
        for _ in 0..SLIDES {
            let touches =
                obstacles.iter().filter_map(|(wall, girth)| wall.sweep(feet.at, self.radius + girth, travel));
            let touch = touches.min_by(|a, b| a.0.total_cmp(&b.0));
            let (mut time, mut normal) = touch.map_or((1.0, None), |(time, normal)| (time, Some(normal)));
            let probe = feet.z + self.step.max(self.height / 2.0) + slack;
            let Some(MovedPoint { location: moved, entered, transform: warp }) =
                move_point(scene, *feet, feet.at + travel * time, probe)
            else {
                return;
            };
            let there = self.support(scene, moved);
            if there.top - there.bottom.max(moved.z) >= self.height.min(support.top - feet.z) - slack {
                *feet = Location { z: moved.z.max(there.bottom), ..moved };
                support = there;
                journey.entered.extend(entered.into_iter().map(|(wall, sector)| (Some(wall), sector)));
                journey.transform = journey.transform.then(&warp);
            } else {
                // No wall is in the way, but the floor and the ceiling close in: slide along the line where they do.
                let room = &scene.state.sectors[moved.sector];
                let roomier = (room.ceiling.plane.gradient - room.floor.plane.gradient).try_normalize(0.0);
                time = 0.0;
                normal = roomier.filter(|roomier| roomier.dot(&travel) < 0.0);
            }
            // Beyond a link, the obstacles in hand are in the wrong place.
            let Some(normal) = normal.filter(|_| warp == Transform::IDENTITY) else { return };
            left *= 1.0 - time;
            travel = (wish - normal * wish.dot(&normal).min(0.0)) * left;
            // In a corner each wall sends the body into the other, and it would shake between them.
            if touched.replace(normal).is_some_and(|before| travel.dot(&before) < -1e-6 * travel.norm()) {
                return;
            }
        }
    }

    /// Spreads from the body's sector through every opening within reach that it fits, under a ceiling of `lid`.
    fn surroundings(&self, scene: Scene, feet: Location, reach: f64, lid: f64) -> Surroundings {
        let Scene { level, state } = scene;
        let slack = slack(scene);
        let mut obstacles = SmallVec::new();
        let mut narrowest = state.sectors[feet.sector].heights_at(feet.at);
        // Each with the link that it is reached through, if any. One link deep is as far as a body reaches.
        let mut reached: SmallVec<[(SectorId, Option<&Link>); 8]> = smallvec![(feet.sector, None)];
        let mut next = 0;
        while let Some(&(sector, link)) = reached.get(next) {
            next += 1;
            let (there, back) = link.map_or((Transform::IDENTITY, Transform::IDENTITY), |link| {
                (link.transform, link.transform.inverse())
            });
            let room = &state.sectors[sector];
            let at = there.point(feet.at);
            let z = feet.z + there.z_offset;
            let under_lid = HeightRange { top: lid + there.z_offset, ..HeightRange::UNBOUNDED };
            let mut narrow = |gap: HeightRange| narrowest = narrowest.intersection(gap.raised(back.z_offset));
            // A slope is highest at the rim of the disc, or where the rim meets a wall.
            let uphills = [room.floor.plane.gradient, -room.ceiling.plane.gradient];
            let rims =
                uphills.iter().filter_map(|way| way.try_normalize(0.0)).map(|uphill| at + uphill * reach);
            rims.filter(|&rim| level.contains(sector, rim)).for_each(|rim| narrow(room.heights_at(rim)));

            for wall in level.walls_near(sector, Segment::new(at, at), reach).map(|wall| &level.walls[wall]) {
                let nearest = wall.curve.nearest(at);
                let [from, to] = wall.curve.ends_within(at, reach);
                narrow(room.heights_at(from).intersection(room.heights_at(to)));
                if link.is_some_and(|link| link.exit.distance(wall.curve.at(0.5)) <= level.tolerance()) {
                    continue;
                }
                let admits = |opening: &&Opening| {
                    let is_barred = opening.is_mirror()
                        || (opening.blocks && !self.is_ghost)
                        || (self.max_drop.is_finite()
                            && z - state.heights_behind(opening, nearest).bottom > self.max_drop);
                    !is_barred
                        && self.fits(
                            z,
                            state.opening_heights(sector, opening, nearest).intersection(under_lid),
                            slack,
                        )
                };
                let Some(opening) = wall.openings.iter().find(admits) else {
                    obstacles.push((wall.curve.map_ends(|end| back.point(end)), 0.0));
                    continue;
                };
                narrow(state.opening_heights(sector, opening, nearest));
                let onward = link.or(opening.link.as_deref());
                let is_new = |&(sector, link): &(SectorId, Option<&Link>)| {
                    sector != opening.sector || link.map(|link| link.id) != onward.map(|link| link.id)
                };
                if (link.is_none() || opening.link.is_none()) && reached.iter().all(is_new) {
                    reached.push((opening.sector, onward));
                }
            }
            for other in if self.thing.is_some() { &room.things[..] } else { &[] }
                .iter()
                .map(|&other| &state.things[other])
            {
                if (other.location.at - at).norm_squared() < (reach + other.collision_radius).powi(2)
                    && state.things[other.original].collision_radius > 0.0
                    && Some(other.original) != self.thing
                    && other
                        .body_heights()
                        .intersection(HeightRange { bottom: z, top: z + self.height })
                        .height()
                        > 0.0
                {
                    obstacles.push((
                        back.segment(Segment::new(other.location.at, other.location.at)).into(),
                        other.collision_radius,
                    ));
                }
            }
            for panel in room.panels.iter().filter(|_| !self.is_ghost).map(|&panel| &state.panels[panel]) {
                if !panel.blocks || panel.segment.distance(at) > reach {
                    continue;
                }
                let over_and_under = [
                    HeightRange { bottom: panel.heights.top, ..under_lid },
                    HeightRange { top: panel.heights.bottom, ..HeightRange::UNBOUNDED },
                ];
                match over_and_under.into_iter().find(|&gap| self.fits(z, gap, slack)) {
                    None => obstacles.push((back.segment(panel.segment).into(), 0.0)),
                    Some(gap) => narrow(gap),
                }
            }
        }
        Surroundings { obstacles, heights: narrowest }
    }
}

impl Movement {
    pub fn none() -> Self {
        Self { entered: SmallVec::new(), transform: Transform::IDENTITY }
    }
}

/// A step of exactly the body's `step` is climbed, however its heights were rounded.
fn slack(scene: Scene) -> f64 {
    scene.level.tolerance() / 1000.0
}
