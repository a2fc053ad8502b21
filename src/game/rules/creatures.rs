//! Creatures wait, notice the player, chase, attack, flinch and fall.
//!
//! Each takes its turn once in a few ticks, and then makes a whole stride. None looks for a way of its own: the ways
//! are searched once, outwards from the player, and each creature follows that of its sector backwards.

use super::player::GRAVITY;
use super::projectiles::turn_to;
use super::state::{Creature, Detour};
use super::{Event, World};
use crate::geometry::{Point, degrees_of, heading};
use crate::level::{Activity, Kind, Location, Scene, TICK_SECONDS, ThingId, WeaponId, ticks_in};
use crate::query::{Aim, Blocking, Cylinder};

const TURN_TICKS: u64 = 6;
const TURN_SECONDS: f64 = TURN_TICKS as f64 * TICK_SECONDS;
/// A creature looks for the player once in so many turns.
const TURNS_PER_LOOK: u64 = 3;
const ROUTE_TICKS: u64 = 30;
const SIGHT_METRES: f64 = 100.0;
const HEARING_METRES: f64 = 30.0;
/// Nearer than this, it senses the player behind its back too.
const SENSING_METRES: f64 = 2.0;
const FLINCH_SECONDS: f64 = 0.25;
/// An attack takes as long as its sprite, or at least this, and lands half way through.
const ATTACK_SECONDS: f64 = 0.4;
/// After so long beside a wall, it tries the other hand.
const DETOUR_TICKS: u64 = 10 * 60;

impl Creature {
    pub fn new(thing: ThingId) -> Self {
        let hand = if thing.0.is_multiple_of(2) { 1.0 } else { -1.0 };
        Self { thing, sees_player: false, weapon: None, may_attack: 0, falling: 0.0, detour: None, hand }
    }
}

impl World {
    pub(super) fn run_creatures(&mut self) {
        if self.game.actors.creatures.is_empty() {
            return;
        }
        self.refresh_routes();
        // A turn can kill or bring others, so each is looked for afresh.
        let mut index = 0;
        while let Some(mut creature) = self.game.actors.creatures.get(index).copied() {
            let phase = (self.game.age + u64::from(creature.thing.0)) % (TURN_TICKS * TURNS_PER_LOOK);
            let ticks_left = (TURN_TICKS - 1 - (phase + TURN_TICKS - 1) % TURN_TICKS) as f64;
            self.state.scale_draw_offset(creature.thing, ticks_left / (ticks_left + 1.0));
            if ticks_left == 0.0 {
                self.take_turn(&mut creature, phase == 0);
                let own =
                    if self.game.actors.creatures.get(index).is_some_and(|own| own.thing == creature.thing) {
                        Some(index)
                    } else {
                        self.game.actors.creatures.iter().position(|own| own.thing == creature.thing)
                    };
                own.into_iter().for_each(|own| self.game.actors.creatures[own] = creature);
            }
            index += 1;
        }
    }

    pub(super) fn refresh_routes(&mut self) {
        if self.game.age < self.game.paths.next_search {
            return;
        }
        self.game.paths.next_search = self.game.age + ROUTE_TICKS;
        let scene = Scene { level: &self.level, state: &self.state };
        let from = self.game.player.feet;
        let Scene { level, state } = scene;
        let shape = Cylinder::of(&self.level.body);
        self.game.paths.air.search_open_air(scene, from, SIGHT_METRES * level.scale);
        let yields =
            |unit: Option<_>| unit.is_some_and(|unit| level.rules.mover_groups[unit].opens_for_creatures);
        self.game.paths.ground.search(scene, from, f64::INFINITY, |sector, way, point| {
            let behind = state.heights_behind(way, point).bottom;
            let here = state.sectors[sector].floor.plane.at(point);
            let is_open = shape.fits(behind, state.opening_heights(sector, way, point), level.tolerance())
                && behind - here <= 2.0 * shape.step;
            let can_be_opened =
                yields(level.sectors[sector].mover_group) || yields(level.sectors[way.sector].mover_group);
            !way.blocks
                && (is_open || can_be_opened)
                && way.door.is_none_or(|door| yields(Some(door)) || !scene.is_closed(door))
        });
    }

    /// Wakes those within earshot of the player.
    pub(super) fn make_noise(&mut self) {
        self.refresh_routes();
        for index in 0..self.game.actors.creatures.len() {
            let id = self.game.actors.creatures[index].thing;
            let thing = &self.state.things[id];
            let is_near =
                self.game.paths.air.to(thing.location.sector).is_some_and(|route| {
                    route.length_to(thing.location.at) <= HEARING_METRES * self.level.scale
                });
            if thing.activity == Activity::Wait && !thing.is_deaf && is_near {
                self.notice(id);
            }
        }
    }

    pub(super) fn notice(&mut self, id: ThingId) {
        let kind = &self.level.kinds[self.state.things[id].kind];
        self.output.events.push(Event::Notice { kind: kind.name.clone() });
        self.output.sounds.extend(kind.sound.map(|sound| (sound, Some(self.state.things[id].location))));
        self.set_activity(id, Activity::Chase);
    }

    fn take_turn(&mut self, creature: &mut Creature, looks: bool) {
        let level = self.level.clone();
        let id = creature.thing;
        let thing = &self.state.things[id];
        let kind = &level.kinds[thing.kind];
        let act = thing.activity;
        let elapsed = self.state.seconds - thing.activity_start;
        if act == Activity::Die {
            return self.fall(creature, kind, None);
        }
        if act == Activity::Wait && !looks {
            return;
        }
        let eye = Location { z: thing.location.z + 0.8 * thing.height, ..thing.location };
        let facing = thing.angle;
        let player =
            self.as_seen_from(eye, self.game.player.thing).filter(|_| self.game.status.died.is_none());
        let (angle, distance) =
            player.map_or((facing, f64::INFINITY), |(at, _)| (degrees_of(at - eye.at), (at - eye.at).norm()));
        if looks {
            // It wakes at a face behind glass, but does not shoot at it.
            let stops = if act == Activity::Wait { Blocking::Sight } else { Blocking::Shots };
            let is_in_view = act != Activity::Wait
                || turn_to(facing, angle).abs() <= 90.0
                || distance < SENSING_METRES * level.scale;
            creature.sees_player = is_in_view
                && player.is_some_and(|(at, z)| {
                    let head = z + 0.35 * self.game.player.height;
                    distance < SIGHT_METRES * level.scale
                        && self.has_line_to(eye, at, head, self.game.player.thing, stops)
                });
        }
        match act {
            Activity::Wait if creature.sees_player => self.notice(id),
            Activity::Chase if self.game.status.died.is_some() => self.set_activity(id, Activity::Wait),
            Activity::Chase => {
                let reaches =
                    |&&weapon: &&WeaponId| distance - level.body.radius < level.rules.weapons[weapon].range;
                creature.weapon = kind.weapons.iter().find(reaches).copied().filter(|_| {
                    creature.sees_player && self.game.age >= creature.may_attack && elapsed >= ATTACK_SECONDS
                });
                if creature.weapon.is_some() {
                    self.state.things[id].angle = angle;
                    return self.set_activity(id, Activity::Attack);
                }
                let is_close =
                    creature.sees_player && distance < kind.radius + level.body.radius + 0.3 * level.scale;
                if is_close || kind.speed == 0.0 {
                    self.state.things[id].angle = angle
                } else {
                    self.chase(creature, kind, player.map(|player| player.0))
                }
                self.fall(creature, kind, player.map(|player| player.1));
            }
            Activity::Attack => {
                let seconds =
                    self.scene().sprite(id).map_or(0.0, |sprite| sprite.duration()).max(ATTACK_SECONDS);
                if let Some((weapon, (_, z))) =
                    creature.weapon.take_if(|_| elapsed >= seconds / 2.0).zip(player)
                {
                    let delay = level.rules.weapons[weapon].delay as f64
                        * (1.0 + 0.3 * self.game.random.triangular());
                    creature.may_attack =
                        self.game.age + (delay as u64).saturating_sub(ticks_in(seconds / 2.0));
                    self.state.things[id].angle = angle;
                    let from = Location { z: eye.z - 0.15 * kind.height, ..eye };
                    self.attack(
                        id,
                        weapon,
                        Aim {
                            from,
                            angle,
                            slope: (z - from.z) / distance.max(level.tolerance()),
                            reach: level.rules.weapons[weapon].range,
                        },
                    );
                } else if elapsed >= seconds {
                    self.set_activity(id, Activity::Chase);
                }
            }
            Activity::Flinch if elapsed >= FLINCH_SECONDS => self.set_activity(id, Activity::Chase),
            _ => {}
        }
    }

    /// One stride along its way to the player; or if there is none, straight at them.
    fn chase(&mut self, creature: &mut Creature, kind: &Kind, player: Option<Point>) {
        let level = self.level.clone();
        let id = creature.thing;
        let from = self.state.things[id].location;
        let facing = self.state.things[id].angle;
        let route = self.game.paths.ground.to(from.sector).filter(|route| {
            route.first_portal.is_some()
                && !(creature.sees_player && (kind.flies || self.is_direct(route, from.at, player)))
        });
        let goal =
            route.map(|route| (route.entry + route.back_direction * kind.radius, route.length_to(from.at)));
        let Some((goal, distance)) = goal.or(player.map(|at| (at, (at - from.at).norm()))) else { return };
        let stride = kind.speed * TURN_SECONDS;
        if let Some(detour) = creature
            .detour
            .take_if(|detour| distance < detour.distance - stride || self.game.age >= detour.until)
        {
            creature.hand *= if self.game.age >= detour.until { -1.0 } else { 1.0 };
        }
        let angle = if creature.detour.is_some() {
            facing - 30.0 * creature.hand
        } else {
            degrees_of(goal - from.at)
        };
        let mut feet = from;
        let journey = self.cylinder_of(id).slide(self.scene(), &mut feet, heading(angle) * stride);
        let gone = feet.at - journey.transform.point(from.at);
        let thing = &mut self.state.things[id];
        thing.location = feet;
        thing.draw_offset = gone;
        thing.angle = journey.transform.angle(angle);
        self.state.update_sector_lists(&level.geometry, &level.kinds, id);
        self.report_movement(id, from, &journey);
        let eye = Location { z: feet.z + 0.8 * kind.height, ..feet };
        // Before a door it waits; anything else it goes round.
        if gone.norm() < 0.5 * stride && !self.opens_door(id, eye, angle) {
            creature.detour.get_or_insert(Detour { distance, until: self.game.age + DETOUR_TICKS });
            self.state.things[id].angle = (angle + 90.0 * creature.hand).rem_euclid(360.0);
        }
    }

    fn opens_door(&mut self, id: ThingId, eye: Location, angle: f64) -> bool {
        let level = &self.level;
        let state = &self.state;
        let walls = level.walls_near(
            eye.sector,
            crate::geometry::Segment::new(eye.at, eye.at),
            2.0 * level.kinds[state.things[id].kind].radius,
        );
        let mut units = walls
            .flat_map(|wall| &level.walls[wall].openings)
            .flat_map(|way| [way.door, level.sectors[way.sector].mover_group])
            .flatten();
        let is_at_door = units.any(|unit| level.rules.mover_groups[unit].opens_for_creatures);
        drop(units);
        (is_at_door || !state.sectors[eye.sector].panels.is_empty()) && self.use_ahead(id, eye, angle)
    }

    /// Whether the way round is hardly longer than the straight line, and so nothing lies across that.
    fn is_direct(&self, route: &crate::query::Path, from: Point, player: Option<Point>) -> bool {
        player.is_some_and(|at| route.length_to(from) < 1.02 * (at - from).norm())
    }

    /// To the floor; or one that flies, towards a height.
    fn fall(&mut self, creature: &mut Creature, kind: &Kind, towards: Option<f64>) {
        let id = creature.thing;
        let spot = self.state.things[creature.thing].location;
        let is_afloat = kind.flies && self.state.things[id].activity != Activity::Die;
        if !is_afloat && spot.z <= self.state.sectors[spot.sector].floor.plane.at(spot.at) {
            return creature.falling = 0.0;
        }
        let gap = self.cylinder_of(id).support(self.scene(), spot);
        let climb = towards
            .map_or(0.0, |z| z - kind.height / 3.0 - spot.z)
            .clamp(-kind.speed * TURN_SECONDS / 2.0, kind.speed * TURN_SECONDS / 2.0);
        creature.falling = if is_afloat || spot.z <= gap.bottom {
            0.0
        } else {
            creature.falling + GRAVITY * self.level.scale * TURN_SECONDS
        };
        let z = (spot.z + if is_afloat { climb } else { -creature.falling * TURN_SECONDS })
            .min(gap.top - kind.height)
            .max(gap.bottom);
        if z != spot.z {
            self.state.things[id].location.z = z;
            self.state.update_sector_lists(&self.level.geometry, &self.level.kinds, id);
        }
    }
}
