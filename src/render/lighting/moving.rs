//! The point lights that move or come and go: those of projectiles, creatures and pick-ups, and muzzle flashes. They
//! are evaluated afresh in every frame, and cast no shadows.

use nalgebra::Vector3;

use super::Rgb;
use super::direct::point_light_at;
use crate::geometry::Point;
use crate::level::{Activity, CarriedLight, Dimmer, Flash, Location, PointLight, Scene, SectorId};
use crate::query::{Looking, SightSearch};

/// Only this many moving lights shine in one frame: the nearest to the eye.
const MAX_MOVING_LIGHTS: usize = 64;
/// The most ways through links by which one light shines into one sector.
const MAX_VIEWS_PER_SECTOR: usize = 4;

/// The moving lights of one frame. The next frame reuses the buffers.
#[derive(Default)]
pub struct MovingLights {
    sources: Vec<Source>,
    /// Each light once for every sector that it may reach, sorted by sector.
    listed: Vec<MovingLight>,
    search: SightSearch,
}

struct Source {
    location: Location,
    reach: f64,
    color: Rgb,
}

#[derive(Clone, Copy)]
pub struct MovingLight {
    sector: SectorId,
    /// The light's place in the list before it was sorted, which keeps the order of the sums the same everywhere.
    order: usize,
    pub light: PointLight,
}

impl MovingLight {
    #[inline(always)]
    pub fn at(&self, point: Vector3<f64>, normal: Option<Vector3<f64>>) -> Rgb {
        point_light_at(&self.light, point, normal)
    }
}

impl MovingLights {
    /// Finds the moving lights that shine at this moment, and the sectors that each may reach.
    pub fn update(&mut self, scene: Scene, eye: Point) {
        self.sources.clear();
        self.listed.clear();
        if !scene.level.lighting.is_used {
            return;
        }
        self.sources.extend(carried_lights(scene).chain(muzzle_flashes(scene)));
        if self.sources.len() > MAX_MOVING_LIGHTS {
            let distance = |source: &Source| (source.location.at - eye).norm() - source.reach;
            self.sources
                .select_nth_unstable_by(MAX_MOVING_LIGHTS, |a, b| distance(a).total_cmp(&distance(b)));
            self.sources.truncate(MAX_MOVING_LIGHTS);
        }
        for &Source { location, reach, color } in &self.sources {
            self.search.search(scene, location, reach, Looking::Outwards);
            let first = self.listed.len();
            let real_position = location.at.coords.push(location.z);
            for (sector, transform) in self.search.sectors() {
                let position = transform.point(location.at).coords.push(location.z + transform.z_offset);
                let mut views = self.listed[first..].iter().rev().take_while(|other| other.sector == sector);
                let is_same =
                    |other: &MovingLight| (other.light.position - position).norm() <= scene.level.tolerance();
                if views.clone().count() < MAX_VIEWS_PER_SECTOR && !views.any(is_same) {
                    let light = PointLight { position, real_position, reach, color, dimmer: None };
                    self.listed.push(MovingLight { sector, order: self.listed.len(), light });
                }
            }
        }
        self.listed.sort_unstable_by_key(|light| (light.sector, light.order));
    }

    #[inline]
    pub fn in_sector(&self, sector: SectorId) -> &[MovingLight] {
        let first = self.listed.partition_point(|light| light.sector < sector);
        let count = self.listed[first..].partition_point(|light| light.sector == sector);
        &self.listed[first..first + count]
    }

    /// Returns the sum of the moving lights at a point of a sector.
    pub fn at(&self, sector: SectorId, point: Vector3<f64>, normal: Option<Vector3<f64>>) -> Rgb {
        self.in_sector(sector).iter().map(|light| light.at(point, normal)).sum()
    }
}

/// Yields the lights of the things that are not scenery. A light goes out when the thing that carries it is killed.
fn carried_lights(Scene { level, state }: Scene<'_>) -> impl Iterator<Item = Source> {
    state.real_things().filter_map(move |id| {
        let thing = &state.things[id];
        let kind = &level.kinds[thing.kind];
        let is_dead = kind.health > 0.0 && thing.activity == Activity::Die;
        let CarriedLight { height, reach, strength, dimmer } =
            kind.light.filter(|_| !thing.is_fixed && !is_dead)?;
        let location = Location { at: thing.drawn_at(), z: thing.location.z + height, ..thing.location };
        let color = Dimmer { seed: id.0, ..dimmer }.factors_at(state.seconds) * strength;
        Some(Source { location, reach, color })
    })
}

fn muzzle_flashes(Scene { level, state }: Scene<'_>) -> impl Iterator<Item = Source> {
    state.flashes.iter().filter_map(move |flash| {
        let CarriedLight { height, reach, strength, dimmer } = level.rules.weapons[flash.weapon].light?;
        let age = state.seconds - flash.start;
        let color = dimmer.factors_at(age) * strength * (1.0 - age / Flash::SECONDS) as f32;
        Some(Source { location: Location { z: flash.location.z + height, ..flash.location }, reach, color })
    })
}
