//! Moves a chasing creature towards the player.
//!
//! No creature searches for a path of its own. One search spreads outwards from the player, and each creature follows
//! the path to its sector backwards. A creature that is blocked follows the wall until it can make progress again.

use super::World;
use super::creatures::TURN_SECONDS;
use super::perception::SIGHT_METRES;
use super::player::GRAVITY;
use super::state::{Creature, Detour};
use crate::geometry::{Point, Segment, degrees_of, heading};
use crate::level::{Activity, Kind, Location, MoverGroupId, Opening, Scene, SectorId, ThingId};
use crate::query::{Cylinder, Looking};

const SEARCH_INTERVAL_TICKS: u64 = 30;
/// A creature that has followed a wall for this long without progress turns round and tries the other direction.
const DETOUR_TICKS: u64 = 10 * 60;

impl World {
    /// Searches for the ways to the player again, if the previous search is too old.
    pub(super) fn refresh_paths(&mut self) {
        if self.game.age < self.game.paths.next_search {
            return;
        }
        self.game.paths.next_search = self.game.age + SEARCH_INTERVAL_TICKS;
        let scene = Scene { level: &self.level, state: &self.state };
        let Scene { level, state } = scene;
        let from = self.game.player.feet;
        self.game.paths.sight.search(scene, from, SIGHT_METRES * level.scale, Looking::Inwards);
        let earshot = Some(level.rules.noise_range).filter(|range| range.is_finite()).unwrap_or(0.0);
        self.game.paths.air.search_open_air(scene, from, earshot.max(SIGHT_METRES * level.scale));

        // The search spreads out from the player, but creatures walk the other way.
        self.game.paths.ground.search(scene, from, f64::INFINITY, |sector, opening, point| {
            let floors =
                [state.heights_behind(opening, point).bottom, state.sectors[sector].floor.plane.at(point)];
            is_walkable(
                scene,
                &Cylinder { is_creature: true, ..Cylinder::of(&level.body) },
                sector,
                opening,
                point,
                floors,
            )
        });
    }

    /// Returns the point that a creature should head for, and how far it still has to go to reach the player.
    fn waypoint(&self, creature: &Creature, kind: &Kind, player: Option<Point>) -> Option<(Point, f64)> {
        let from = self.state.things[creature.thing].location;
        let straight = player.map(|player| (player, (player - from.at).norm()));
        let Some(path) = self.game.paths.ground.shortest_to(from) else { return straight };
        let length = path.length_to(from.at);
        // If the path is hardly longer than the straight line to the player, that line is taken to be
        // free of obstacles.
        let is_direct = straight.is_some_and(|(_, distance)| length < 1.02 * distance);
        let is_in_players_sector = path.first_portal.is_none();
        if is_in_players_sector || (creature.sees_player && (kind.flies || is_direct)) {
            return straight;
        }
        Some((path.entry + path.back_direction * kind.radius, length))
    }

    /// Moves a creature one stride along the path to the player, or straight at the player if there is no path.
    pub(super) fn step_towards_player(
        &mut self,
        creature: &mut Creature,
        kind: &Kind,
        player: Option<Point>,
    ) {
        let Some((goal, distance)) = self.waypoint(creature, kind, player) else { return };
        let level = self.level.clone();
        let id = creature.thing;
        let from = self.state.things[id].location;
        let stride = kind.speed * TURN_SECONDS;
        if let Some(detour) = creature.detour {
            let has_timed_out = self.game.age >= detour.until;
            if has_timed_out {
                creature.wall_side = -creature.wall_side;
            }
            if has_timed_out || distance < detour.distance - stride {
                creature.detour = None;
            }
        }
        // While it goes round an obstacle, the creature keeps turning towards the wall, and so follows
        // it round corners.
        let angle = match creature.detour {
            Some(_) => self.state.things[id].angle - 30.0 * creature.wall_side,
            None => degrees_of(goal - from.at),
        };

        let mut feet = from;
        let movement = self.cylinder_of(id).slide(self.scene(), &mut feet, heading(angle) * stride);
        let travelled = feet.at - movement.transform.point(from.at);
        let thing = &mut self.state.things[id];
        thing.location = feet;
        thing.draw_offset = travelled;
        thing.angle = movement.transform.angle(angle);
        self.state.update_sector_lists(&level.geometry, &level.kinds, id);
        self.report_movement(id, &movement);

        // A creature waits in front of a door that it has opened, and goes round any other obstacle.
        if travelled.norm() < 0.5 * stride && !self.try_door(id, self.eye_of(id), angle) {
            creature.detour.get_or_insert(Detour { distance, until: self.game.age + DETOUR_TICKS });
            self.state.things[id].angle = (angle + 90.0 * creature.wall_side).rem_euclid(360.0);
        }
    }

    /// If a door or a panel is near a creature, makes the creature perform the use action, as the player would. Returns
    /// whether the creature used anything.
    pub(super) fn try_door(&mut self, id: ThingId, eye: Location, angle: f64) -> bool {
        let level = &self.level;
        let reach = 2.0 * level.kinds[self.state.things[id].kind].radius;
        let is_at_door = level
            .walls_near(eye.sector, Segment::new(eye.at, eye.at), reach)
            .flat_map(|wall| &level.walls[wall].openings)
            .flat_map(|opening| [opening.door, level.sectors[opening.sector].mover_group])
            .flatten()
            .any(|group| level.rules.mover_groups[group].opens_for_creatures);
        let has_panels = !self.state.sectors[eye.sector].panels.is_empty();
        (is_at_door || has_panels) && self.use_ahead(id, eye, angle)
    }

    /// Lets a creature fall to the floor. A living creature that flies moves towards `target_z` instead.
    pub(super) fn move_vertically(&mut self, creature: &mut Creature, kind: &Kind, target_z: Option<f64>) {
        let id = creature.thing;
        let feet = self.state.things[id].location;
        let is_flying = kind.flies && self.state.things[id].activity != Activity::Die;
        if !is_flying && feet.z <= self.state.sectors[feet.sector].floor.plane.at(feet.at) {
            creature.falling = 0.0;
            return;
        }
        let support = self.cylinder_of(id).support(self.scene(), feet);
        if is_flying || feet.z <= support.bottom {
            creature.falling = 0.0;
        } else {
            creature.falling += GRAVITY * self.level.scale * TURN_SECONDS;
        }
        let rise = if is_flying {
            let limit = kind.speed * TURN_SECONDS / 2.0;
            target_z.map_or(0.0, |z| z - kind.height / 3.0 - feet.z).clamp(-limit, limit)
        } else {
            -creature.falling * TURN_SECONDS
        };
        let z = (feet.z + rise).min(support.top - kind.height).max(support.bottom);
        self.relocate(id, Location { z, ..feet });
    }
}

/// Returns whether a creature can get through an opening in a wall of `sector`, from one floor height to another.
pub fn is_walkable(
    scene: Scene,
    body: &Cylinder,
    sector: SectorId,
    opening: &Opening,
    point: Point,
    [from, to]: [f64; 2],
) -> bool {
    let Scene { level, state } = scene;
    let can_open = |group: MoverGroupId| level.rules.mover_groups[group].opens_for_creatures;
    let is_passable = body.fits(from, state.opening_heights(sector, opening, point), level.tolerance())
        && from - to <= 2.0 * body.step;
    let can_be_opened = level.sectors[sector].mover_group.is_some_and(can_open)
        || level.sectors[opening.sector].mover_group.is_some_and(can_open);
    let is_barred = opening.blocks
        || (opening.traits.blocks_creatures && body.is_creature)
        || opening.door.is_some_and(|door| !can_open(door) && scene.is_closed(door));
    (is_passable || can_be_opened) && !is_barred
}
