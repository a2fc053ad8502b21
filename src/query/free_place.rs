//! Finds a place for a body that arrives without walking: at the start, by a teleport or after a reload.

use super::{Blocking, Cylinder, Position, Slice, move_point};
use crate::geometry::{Point, Vector, heading};
use crate::level::{HeightRange, Location, Scene};

/// A search tries this many directions at each distance.
const DIRECTIONS: u32 = 32;
/// A search tries at least and at most this many distances.
const MIN_RINGS: f64 = 8.0;
const MAX_RINGS: f64 = 64.0;

impl Cylinder {
    /// Returns whether the body is inside a push wall, a panel such as a shut door, or another body, or whether its
    /// sector is too low for it. A body that only overlaps a wall is not embedded, because it can walk away.
    pub fn is_embedded(&self, scene: Scene, feet: Location) -> bool {
        let around = self.clearance(scene, feet);
        let headroom = scene.state.sectors[feet.sector].heights_at(feet.at).height();
        headroom < self.height - scene.level.tolerance()
            || around.panels > 0
            || around.bodies_at(Position::Beside).next().is_some()
            || self.is_in_push_wall(scene, feet)
    }

    pub fn is_in_push_wall(&self, scene: Scene, feet: Location) -> bool {
        let heights = HeightRange { bottom: feet.z, top: feet.z + self.height };
        scene.level.rules.map_groups().iter().any(|group| {
            let Some(first) = group.panels.first() else { return false };
            let shift = scene.state.panels[first.id].segment.a - first.closed.segment.a;
            group.push_wall_outline.iter().map(|side| side.winding(feet.at - shift)).sum::<i32>() != 0
                && first.closed.heights.intersection(heights).height() > scene.level.tolerance()
                && group.panels.iter().any(|panel| panel.sectors.contains(&feet.sector))
        })
    }

    /// Returns the location at which the body fits over a point, or `None` if it does not fit there. The body steps up
    /// onto whatever floor it overlaps, and ducks under the ceiling if it is in mid-air.
    pub fn fit_at(&self, scene: Scene, place: Location) -> Option<Location> {
        let heights = scene.state.sectors[place.sector].heights_at(place.at);
        let z = place.z.min(heights.top - self.height).max(heights.bottom);
        let support = self.ignoring_things().support(scene, Location { z, ..place });
        let feet = Location { z: z.min(support.top - self.height).max(support.bottom), ..place };
        (self.is_clear(scene, feet) && !self.is_in_push_wall(scene, feet)).then_some(feet)
    }

    /// Returns the nearest place within `max_distance` where the body fits, and which is not beyond any barrier, over a
    /// drop or on a more harmful floor.
    pub fn free_place_beside(&self, scene: Scene, from: Location, max_distance: f64) -> Option<Location> {
        let sector = |place: Location| &scene.state.sectors[place.sector];
        let height_above_floor = |place: Location| place.z - sector(place).floor.plane.at(place.at);
        let heights = HeightRange { bottom: from.z, top: from.z + self.height };
        // From inside a shut door or a push wall, every way out leads through solid matter.
        let is_buried = sector(from).heights_at(from.at).height() <= 0.0 || self.is_in_push_wall(scene, from);
        self.offsets(max_distance).find_map(|offset| {
            let place = move_point(scene, from, from.at + offset, from.z + self.height / 2.0)?.location;
            let feet = self.fit_at(scene, place)?;
            let is_safe = height_above_floor(feet) - height_above_floor(from) <= self.step
                && sector(feet).damage <= sector(from).damage.max(0.0);
            let slice = Slice {
                from,
                heights,
                direction: offset.try_normalize(0.0).unwrap_or(Vector::x()),
                reach: offset.norm(),
                blocking: Blocking::Bodies,
                max_post_width: 0.0,
            };
            (feet.z - place.z <= self.step
                && (is_safe || offset == Vector::zeros())
                && (is_buried || slice.arrives_at(scene, feet, HeightRange::UNBOUNDED)))
            .then_some(feet)
        })
    }

    /// Returns the nearest place to a point where the body fits, whatever lies between the two.
    pub fn free_place_anywhere(&self, scene: Scene, at: Point, z: f64) -> Option<Location> {
        let Scene { level, state } = scene;
        let offsets = self.offsets(MAX_RINGS * self.radius / 2.0);
        let nearby = offsets.filter_map(|offset| level.locate(state, at + offset, Some(z), None));
        let farther =
            level.sectors_by_distance(at).filter_map(|sector| level.standing_location(state, sector));
        nearby.chain(farther).find_map(|place| self.fit_at(scene, place))
    }

    /// Yields the zero vector, and then the points of ever larger rings around it.
    fn offsets(&self, max_distance: f64) -> impl Iterator<Item = Vector> + use<> {
        let rings = (2.0 * max_distance / self.radius).clamp(MIN_RINGS, MAX_RINGS).round();
        let ring = move |index: u32| {
            let radius = max_distance * f64::from(index) / rings;
            (0..DIRECTIONS).map(move |part| heading(360.0 * f64::from(part) / f64::from(DIRECTIONS)) * radius)
        };
        std::iter::once(Vector::zeros()).chain((1..=rings as u32).flat_map(ring))
    }
}
