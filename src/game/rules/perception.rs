//! What a creature sees and hears of the player.

use smallvec::SmallVec;

use super::World;
use super::projectiles::turn_to;
use crate::geometry::{Point, Transform, degrees_of};
use crate::level::{Activity, HeightRange, Location, Thing, ThingId};
use crate::query::{Aim, Blocking, has_clear_line};

pub const SIGHT_METRES: f64 = 100.0;
/// Within this distance, a waiting creature notices the player even behind its back.
const SENSING_METRES: f64 = 2.0;
/// The height of a creature's eyes, as a fraction of its body's height.
const EYE_FRACTION: f64 = 0.8;
/// Where links show the player many times over, a creature looks at only this many of the nearest images.
const MAX_IMAGES: usize = 32;

/// A body as it appears from somewhere else. If it is seen through a link (a portal to a distant wall), that is far
/// from its real position.
#[derive(Clone, Copy)]
pub struct Target {
    pub at: Point,
    pub heights: HeightRange,
    /// The direction and the distance from the viewer, as seen from above.
    pub angle: f64,
    pub distance: f64,
}

impl Target {
    /// `transform` leads from the coordinates of the thing to those of the viewer.
    pub fn new(thing: &Thing, transform: &Transform, viewer: Point) -> Self {
        let at = transform.point(thing.location.at);
        let heights = thing.body_heights().raised(transform.z_offset);
        Self { at, heights, angle: degrees_of(at - viewer), distance: (at - viewer).norm() }
    }

    /// Returns the height to aim at, which is a little above the middle of the body.
    pub fn chest(&self) -> f64 {
        self.heights.bottom + 0.6 * self.heights.height()
    }

    /// Returns the height of the body that is nearest to `z`.
    pub fn nearest_height(&self, z: f64) -> f64 {
        z.min(self.heights.top).max(self.heights.bottom)
    }

    /// Returns the distance from the viewer, at the height `z`, to the nearest point of a body with some radius.
    pub fn gap(&self, z: f64, radius: f64) -> f64 {
        libm::hypot((self.distance - radius).max(0.0), self.nearest_height(z) - z)
    }
}

impl World {
    pub(super) fn eye_of(&self, id: ThingId) -> Location {
        let thing = &self.state.things[id];
        Location { z: thing.location.z + EYE_FRACTION * thing.height, ..thing.location }
    }

    /// Returns where the player appears to be from a creature: the nearest image of them that it can see, or else where
    /// it hears them. Returns `None` if the player is dead, or if no open way leads from the creature to them.
    pub(super) fn target_of(&self, id: ThingId) -> Option<Target> {
        if self.game.status.died.is_some() {
            return None;
        }
        let from = self.state.things[id].location;
        let player = &self.state.things[self.game.player.thing];
        let transforms = self.game.paths.sight.transforms_to(from.sector);
        let mut images: SmallVec<[Target; 8]> =
            transforms.map(|transform| Target::new(player, transform, from.at)).collect();
        let heard =
            self.game.paths.air.shortest_to(from).map(|path| Target::new(player, &path.transform, from.at));
        let hears_everywhere = self.level.rules.noise_range.is_infinite();
        let heard =
            heard.or_else(|| hears_everywhere.then(|| Target::new(player, &Transform::IDENTITY, from.at)));
        let is_same = |a: &Target, b: &Target| {
            (a.at - b.at).norm() < self.level.tolerance()
                && (a.chest() - b.chest()).abs() < self.level.tolerance()
        };
        if images.iter().all(|image| heard.is_some_and(|heard| is_same(image, &heard))) {
            // There is only one candidate, as there always is without links, so no ray is needed to choose.
            return heard;
        }
        images.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        images.dedup_by(|a, b| is_same(a, b));
        images.iter().take(MAX_IMAGES).find(|image| self.sees_player(id, image)).copied().or(heard)
    }

    pub(super) fn sees_player(&self, id: ThingId, player: &Target) -> bool {
        let thing = &self.state.things[id];
        let is_waiting = thing.activity == Activity::Wait;
        let is_in_view = !is_waiting
            || turn_to(thing.angle, player.angle).abs() <= 90.0
            || player.distance < SENSING_METRES * self.level.scale;
        // A creature wakes when it sees the player through glass, but it does not shoot at them through the glass.
        let blocking = if is_waiting { Blocking::Sight } else { Blocking::Shots };
        let head = player.heights.bottom + 0.95 * player.heights.height();
        is_in_view
            && player.distance < SIGHT_METRES * self.level.scale
            && has_clear_line(
                self.scene(),
                Aim::between(self.eye_of(id), player.at, head),
                self.game.player.thing,
                blocking,
            )
    }
}
