//! What is particular to a push wall: it stops at the walls of its room, and shoves pick-ups ahead of it.

use smallvec::SmallVec;

use super::World;
use crate::geometry::{Line, Segment, Vector, left_of};
use crate::level::{Location, MoverGroupId, MovingPanel, PanelMotion, SectorId, ThingId, Wall};
use crate::query::{Cylinder, move_point};

/// A side of a push wall that faces the way in which the block is moving.
struct LeadingSide<'a> {
    moving: &'a MovingPanel,
    segment: Segment,
    /// The unit vector of the motion.
    direction: Vector,
}

impl LeadingSide<'_> {
    /// Returns how far the side can move before it meets a segment, or `None` if it never does. A segment that only
    /// brushes the side's ends, or that it has already passed, is not in its way.
    fn distance_to(&self, obstacle: Segment, tolerance: f64) -> Option<f64> {
        let sideways = left_of(self.direction) * left_of(self.direction).dot(&self.segment.vector()).signum();
        let obstacle = Line::through(self.segment.a, sideways).clip(obstacle, -2.0 * tolerance)?;
        let obstacle = Line::through(self.segment.b, -sideways).clip(obstacle, -2.0 * tolerance)?;
        let face = Line::through(self.segment.a, self.segment.normal());
        let gap = face.distance(obstacle.a).min(face.distance(obstacle.b));
        (gap >= -2.0 * tolerance).then(|| gap.max(0.0) / face.normal.dot(&self.direction).abs())
    }
}

impl World {
    /// Yields the sides of a push wall that lead when it moves by `step`. Any other mover has none.
    fn leading_sides(&self, group: MoverGroupId, step: f64) -> impl Iterator<Item = LeadingSide<'_>> {
        self.level.rules.mover_groups[group].panels.iter().filter_map(move |moving| {
            let PanelMotion::Shift(direction) = moving.motion else { return None };
            let direction = direction * step.signum();
            let segment = self.state.panels[moving.id].segment;
            (segment.normal().dot(&direction) > 1e-6).then_some(LeadingSide { moving, segment, direction })
        })
    }

    /// Shortens a mover's step so that a push wall stops at whatever the player could not walk through.
    pub(super) fn limit_push_wall_step(&self, group: MoverGroupId, step: f64) -> f64 {
        let mut room = f64::INFINITY;
        for side in self.leading_sides(group, step) {
            for &sector in &side.moving.sectors {
                room = room.min(self.room_ahead(group, &side, sector, step.abs()));
            }
        }
        // A block that ends its move exactly against a wall must not fall short because of rounding.
        if room < step.abs() - self.level.tolerance() { room.copysign(step) } else { step }
    }

    /// Returns how far one side of a push wall can move before it meets a wall or another panel in one sector.
    fn room_ahead(&self, group: MoverGroupId, side: &LeadingSide, sector: SectorId, reach: f64) -> f64 {
        let level = &*self.level;
        let tolerance = level.tolerance();
        let walls = level.walls_near(sector, side.segment, reach).map(|wall| &level.walls[wall]);
        let chords = walls
            .filter(|wall| !self.lets_push_wall_pass(side, sector, wall))
            .flat_map(|wall| wall.curve.chords(tolerance))
            .filter(|chord| chord.normal().dot(&side.direction) < -1e-6);

        let own_panels = &level.rules.mover_groups[group].panels;
        let panels = self
            .scene()
            .panels_near(sector, side.segment, reach)
            .filter(|&id| own_panels.iter().all(|own| own.id != id))
            .map(|id| &self.state.panels[id])
            .filter(|panel| {
                panel.blocks && panel.heights.intersection(side.moving.closed.heights).height() > tolerance
            })
            .map(|panel| panel.segment);
        chords
            .chain(panels)
            .filter_map(|obstacle| side.distance_to(obstacle, tolerance))
            .fold(f64::INFINITY, f64::min)
    }

    fn lets_push_wall_pass(&self, side: &LeadingSide, sector: SectorId, wall: &Wall) -> bool {
        let point = wall.curve.nearest(side.segment.at(0.5));
        let bottom = side.moving.closed.heights.bottom.max(self.state.sectors[sector].floor.plane.at(point));
        let mut player = Cylinder::of(&self.level.body);
        player.height = player.height.min(side.moving.closed.heights.height());
        wall.openings.iter().any(|opening| {
            let gap = self.state.opening_heights(sector, opening, point);
            let drop = bottom - self.state.heights_behind(opening, point).bottom;
            !opening.blocks && drop <= player.step && player.fits(bottom, gap, self.level.tolerance())
        })
    }

    /// Returns where a push wall that has just moved by `step` shoves each pick-up among `things` that it touches. If
    /// one of them has nowhere to go, that one is the error.
    pub(super) fn shove_pick_ups(
        &self,
        group: MoverGroupId,
        step: f64,
        things: &[ThingId],
    ) -> Result<SmallVec<[(ThingId, Location); 2]>, ThingId> {
        let mut shoved = SmallVec::new();
        for &id in things {
            let thing = &self.state.things[id];
            let kind = &self.level.kinds[thing.kind];
            let from = thing.location;
            let touches = |side: &LeadingSide| {
                let carried = from.at + side.direction * step.abs();
                let distance_before = side.distance_to(Segment::new(carried, carried), 0.0);
                distance_before.is_some_and(|distance| distance < kind.radius + step.abs())
                    && side.moving.closed.heights.intersection(thing.body_heights()).height() > 0.0
            };
            let Some(side) = self.leading_sides(group, step).find(touches).filter(|_| !kind.gives.is_empty())
            else {
                continue;
            };
            let to = move_point(self.scene(), from, from.at + side.direction * step.abs(), from.z)
                .ok_or(id)?
                .location;
            let heights = self.state.sectors[to.sector].heights_at(to.at);
            if heights.height() <= 0.0 || heights.bottom - to.z > self.level.body.step {
                return Err(id);
            }
            shoved.push((id, Location { z: heights.bottom, ..to }));
        }
        Ok(shoved)
    }
}
