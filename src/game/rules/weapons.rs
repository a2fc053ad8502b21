//! Attacks: the weapon in the player's hand, and shots that hit at once.

use super::{Event, Input, World};
use crate::assets::Sound;
use crate::geometry::{Point, degrees_of, heading};
use crate::level::{Activation, HeightRange, Location, Scene, ThingId, TriggerSite, WeaponId};
use crate::query::{Aim, Blocking, RayEnd, SurfaceKind};

/// A shot ends this far short of a surface, so that what shows there is not drawn inside it.
const STAND_OFF_METRES: f64 = 0.05;

/// How one stretch of a shot ended.
pub struct Shot {
    pub landing: RayEnd,
    pub victim: Option<ThingId>,
    /// Where it is now, unless that is out of the world; and the way it goes there.
    pub spot: Option<Location>,
    pub angle: f64,
}

impl World {
    /// The name of the weapon in the player's hand.
    pub fn weapon(&self) -> Option<&str> {
        self.game
            .status
            .weapon
            .map(|weapon| &*self.level.rules.items[self.level.rules.weapons[weapon].item].name)
    }

    fn has(&self, weapon: WeaponId) -> bool {
        self.game.inventory.counts[self.level.rules.weapons[weapon].item] > 0.0
    }

    fn is_loaded(&self, weapon: WeaponId) -> bool {
        self.level.rules.weapons[weapon].ammo.is_none_or(|ammo| self.game.inventory.counts[ammo] >= 1.0)
    }

    pub(super) fn equip_best_weapon(&mut self) {
        let owned = self.level.rules.player_weapons.iter().copied().filter(|&weapon| self.has(weapon));
        self.game.status.weapon = owned.max_by_key(|&weapon| self.is_loaded(weapon));
    }

    pub(super) fn handle_weapon(&mut self, input: &Input) {
        let arsenal = &self.level.rules.player_weapons;
        let held = self.game.status.weapon;
        let numbered = input.weapon.and_then(|number| arsenal.get((number as usize).checked_sub(1)?));
        let onward = arsenal
            .iter()
            .skip_while(|&&weapon| Some(weapon) != held)
            .skip(1)
            .chain(arsenal)
            .filter(|_| input.next_weapon);
        self.game.status.weapon =
            numbered.into_iter().chain(onward).copied().find(|&weapon| self.has(weapon)).or(held);
        let Some(id) = self.game.status.weapon.filter(|_| input.fire) else { return };
        let level = self.level.clone();
        let weapon = &level.rules.weapons[id];
        if self.game.age < self.game.status.next_attack {
            return;
        }
        self.game.status.attacked = Some(self.game.age);
        self.game.status.next_attack = self.game.age + weapon.delay;
        if !self.is_loaded(id) {
            self.output.sounds.push((Sound::Click, None));
            return self.equip_best_weapon();
        }
        weapon.ammo.into_iter().for_each(|ammo| self.add_item(ammo, -1.0));
        let tilt = heading(self.game.player.pitch);
        self.attack(
            self.game.player.thing,
            id,
            Aim {
                from: self.game.player.eye(),
                angle: self.game.player.angle,
                slope: tilt.y / tilt.x,
                reach: weapon.range,
            },
        );
        self.make_noise();
    }

    pub(super) fn attack(&mut self, attacker: ThingId, id: WeaponId, aim: Aim) {
        let level = self.level.clone();
        let weapon = &level.rules.weapons[id];
        self.output.events.push(Event::Attack {
            by: level.kinds[self.state.things[attacker].kind].name.clone(),
            weapon: level.rules.items[weapon.item].name.clone(),
        });
        self.output.sounds.extend(
            weapon.sound.map(|sound| (sound, (attacker != self.game.player.thing).then_some(aim.from))),
        );
        for _ in 0..weapon.shots {
            let aim = Aim { angle: aim.angle + weapon.spread * self.game.random.triangular(), ..aim };
            if weapon.projectile.is_some() {
                self.launch(attacker, id, aim);
                continue;
            }
            let strike = self.trace_shot(attacker, aim, weapon.aim_tolerance);
            self.apply_shot(attacker, id, &strike);
            if let Some(spot) = strike.spot.filter(|_| weapon.blast == 0.0 && strike.is_seen_to_land()) {
                let puff = self.spawn(weapon.impact, spot, 0.0);
                self.despawn_after_animation(puff);
            }
        }
    }

    /// Follows a shot to the first body or surface, and sets off the triggers on its way.
    pub(super) fn trace_shot(&mut self, attacker: ThingId, aim: Aim, leeway: f64) -> Shot {
        let level = self.level.clone();
        let landing = self.cache.ray.cast(Scene { level: &level, state: &self.state }, aim, Blocking::Shots);
        let body = self.first_body(attacker, landing.distance, leeway);
        let distance = body.map_or(landing.distance, |body| body.1);
        let walls = self
            .cache
            .ray
            .steps
            .iter()
            .filter(|step| step.far < distance)
            .filter_map(|step| step.wall.map(TriggerSite::Wall));
        let mut sites: smallvec::SmallVec<[TriggerSite; 8]> =
            walls.chain(landing.site.filter(|_| body.is_none())).collect();
        if let (Some(TriggerSite::Wall(wall)), None) = (landing.site, body) {
            sites.extend(level.walls[wall].openings.iter().map(|way| TriggerSite::Sector(way.sector)));
        }
        let stand_off =
            if body.is_some() || landing.hit.is_some() { STAND_OFF_METRES * level.scale } else { 0.0 };
        let (spot, angle) = self.cache.ray.location_at((distance - stand_off).max(0.0));
        let spot = level.nudge_inside(spot.sector, spot.at).map(|at| Location { at, ..spot });
        // A near miss counts only if there is no wall between.
        let victim = body.filter(|&(thing, _, beside)| {
            beside
                .zip(spot)
                .is_none_or(|((at, z), from)| self.has_line_to(from, at, z, thing, Blocking::Shots))
        });
        if body.is_some() && victim.is_none() {
            return self.trace_shot(attacker, aim, 0.0);
        }
        let victim = victim.map(|body| body.0);
        sites.extend(
            victim.filter(|&thing| self.state.things[thing].document_index.is_some()).map(TriggerSite::Thing),
        );
        sites.into_iter().for_each(|site| self.queue_event(site, Activation::Shoot, attacker));
        Shot { landing, victim, spot, angle }
    }

    /// Along the last probe: the body, its distance, and if only the leeway makes it a hit, where its middle is.
    #[expect(clippy::type_complexity)]
    fn first_body(
        &self,
        attacker: ThingId,
        reach: f64,
        leeway: f64,
    ) -> Option<(ThingId, f64, Option<(Point, f64)>)> {
        let level = &self.level;
        let state = &self.state;

        let steps = self.cache.ray.steps.iter().filter(|step| step.near <= reach);
        let hits = steps
            .flat_map(|step| {
                state.sectors[step.ray.sector].things.iter().map(move |&id| (step, &state.things[id]))
            })
            .filter_map(|(step, thing)| {
                let ray = &step.ray;
                let radius = level.kinds[thing.kind].radius;
                let offset = thing.drawn_at() - ray.xy_at(0.0);
                let aside = offset.perp(&ray.direction.xy());
                let ahead = offset.dot(&ray.direction.xy());
                if aside.abs() > radius + leeway || ahead < 0.0 || thing.original == attacker {
                    return None;
                }
                let original = &state.things[thing.original];
                let is_target = original.health > 0.0
                    || (original.document_index.is_some()
                        && level
                            .rules
                            .triggers_at(TriggerSite::Thing(thing.original))
                            .iter()
                            .any(|&id| level.rules.triggers[id].activation == Some(Activation::Shoot)));
                let half = (radius * radius - aside * aside).max(0.0).sqrt();
                let [enters, leaves] =
                    [ahead - half, ahead + half].map(|distance| ray.at(distance.max(0.0)).z);
                let miss = -HeightRange { bottom: enters.min(leaves), top: enters.max(leaves) }
                    .intersection(thing.body_heights())
                    .height();
                let beside = (half == 0.0 || miss > 0.0)
                    .then(|| (thing.location.at, thing.location.z + thing.height / 2.0));
                let is_here = ahead + radius >= step.near && ahead - half <= reach.min(step.far);
                (is_target && is_here && miss <= leeway).then_some((
                    thing.original,
                    (ahead - half).max(0.0),
                    beside,
                ))
            });
        hits.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// What a shot does where it ends. Creatures do their own kind no harm.
    pub(super) fn apply_shot(&mut self, attacker: ThingId, id: WeaponId, strike: &Shot) {
        let weapon = &self.level.rules.weapons[id];
        let kind = |thing: ThingId| self.state.things[thing].kind;
        self.game.actors.blasts.extend(
            strike
                .spot
                .filter(|_| weapon.blast > 0.0 && strike.is_seen_to_land())
                .map(|spot| (id, spot, strike.victim)),
        );
        if let Some(victim) = strike.victim.filter(|&victim| kind(victim) != kind(attacker)) {
            self.hurt(victim, weapon.damage);
        }
    }

    /// Whether a straight line gets to a thing that seems, from there, to be at a point and a height.
    pub(super) fn has_line_to(
        &mut self,
        from: Location,
        at: Point,
        z: f64,
        thing: ThingId,
        stops: Blocking,
    ) -> bool {
        let reach = (at - from.at).norm().max(self.level.tolerance());
        let aim = Aim { from, angle: degrees_of(at - from.at), slope: (z - from.z) / reach, reach };
        let is_clear =
            self.cache.ray.cast(Scene { level: &self.level, state: &self.state }, aim, stops).hit.is_none();
        let thing = &self.state.things[thing];
        let end = self.cache.ray.location_at(reach).0;
        // Through a link that is not on the line, it only seems to be there.
        let mut guises =
            [thing].into_iter().chain(thing.link_copies.iter().map(|&image| &self.state.things[image]));
        is_clear
            && guises.any(|guise| {
                (guise.location.at - end.at).norm() < self.level.scale / 2.0
                    && guise.sectors.contains(&end.sector)
            })
    }
}

impl Shot {
    /// It did not just run out, or go off into the sky.
    pub fn is_seen_to_land(&self) -> bool {
        self.victim.is_some() || self.landing.hit.is_some_and(|(part, _)| part != SurfaceKind::Sky)
    }
}
