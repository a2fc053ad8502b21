//! Compiles the lighting settings and the sun, and lists for each sector the lights and the shadows that can reach it.

use nalgebra::Vector3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::LevelBuilder;
use crate::assets::Color;
use crate::geometry::{Bounds, Bvh, Segment, WorkBudget};
use crate::level::{
    Balance, HeightRange, IdVec, Lighting, PointLight, SectorId, SectorLighting, Sun, ThingId,
};
use crate::map::limit_exceeded::LimitExceeded;

const DEFAULT_DETAIL_METRES: f64 = 0.0625;
const MIN_DETAIL_METRES: f64 = 0.01;
const MAX_DETAIL_METRES: f64 = 4.0;
const DEFAULT_SUN_ANGLE: f64 = 135.0;
const DEFAULT_SUN_ELEVATION: f64 = 40.0;
/// Sunlight that comes through a link which turns it is followed this far from that link.
const TURNED_SUN_REACH_METRES: f64 = 24.0;
const MAX_TURNED_SUNS: usize = 4;
const MIN_SHADOWLESS_GLOW: f32 = 0.8;

/// With these weights, a room is about as bright with bounces as without.
const AUTHORED: Balance =
    Balance { ambient_indoors: 0.72, ambient_outdoors: 0.72, sky: 1.0, sky_color: None, glow: 1.0 };
/// The weights for a level that was lit without a sun. Its outdoor sectors are bright because their light stood for
/// the sun's, so most of that light is replaced. Its sky may be dark or red, so the sky's light has a fixed colour.
const RELIT: Balance = Balance {
    ambient_indoors: 0.85,
    ambient_outdoors: 0.3,
    sky: 1.0,
    sky_color: Some(Vector3::new(0.55, 0.7, 1.0)),
    glow: 1.0,
};
const RELIT_SUN_COLOR: Vector3<f32> = Vector3::new(1.5, 1.35, 1.1);

type SectorLists = IdVec<SectorId, SectorLighting>;

impl LevelBuilder<'_, '_> {
    pub fn compile_lighting(&self) -> Result<Lighting, LimitExceeded> {
        let document = self.context.document;
        let scale = self.context.scale;
        let keys = document.lighting.clone().unwrap_or_default();
        let sun = self.sun();
        let is_relit = sun.is_some() && document.sun.is_none();
        let mut balance = if is_relit { RELIT } else { AUTHORED };
        balance.sky *= keys.sky.unwrap_or(1.0) as f32;
        balance.glow *= keys.glow.unwrap_or(1.0) as f32;

        // Built-in kinds and weapons have lights too, but those shine only in a map that has asked for lighting.
        let is_used = sun.is_some()
            || document.lighting.is_some()
            || !document.lights.is_empty()
            || document.kinds.values().any(|kind| kind.light.is_some())
            || document.weapons.values().any(|weapon| weapon.light.is_some());
        Ok(Lighting {
            is_used,
            sun,
            bounces: keys.bounces.unwrap_or(0).max(self.context.source.options.sun.is_some().into()),
            texel_size: keys
                .detail
                .unwrap_or(DEFAULT_DETAIL_METRES * scale)
                .clamp(MIN_DETAIL_METRES * scale, MAX_DETAIL_METRES * scale),
            balance,
            sectors: if is_used { self.sector_lists(sun)? } else { IdVec::default() },
        })
    }

    /// Returns the map's sun, moved to where the options ask for it, or else the sun that the options add.
    fn sun(&self) -> Option<Sun> {
        let requested =
            self.context.source.options.sun.filter(|angles| angles.iter().all(|angle| angle.is_finite()));
        let direction = requested.map(|[angle, elevation]| Sun::direction_of(angle, elevation));
        let Some(keys) = &self.context.document.sun else {
            return direction.map(|direction| Sun { direction, color: RELIT_SUN_COLOR });
        };
        let angle = keys.angle.unwrap_or(DEFAULT_SUN_ANGLE);
        let elevation = keys.elevation.unwrap_or(DEFAULT_SUN_ELEVATION);
        let color = keys.color.as_deref().and_then(Color::parse).unwrap_or(Color::hex(0xffffff));
        Some(Sun {
            direction: direction.unwrap_or(Sun::direction_of(angle, elevation)),
            color: color.factors() * keys.strength.unwrap_or(1.0) as f32,
        })
    }

    fn sector_lists(&self, sun: Option<Sun>) -> Result<SectorLists, LimitExceeded> {
        let mut lists: SectorLists =
            self.geometry.sectors.iter().map(|_| SectorLighting::default()).collect();
        for placed in &self.lights {
            self.list_light(placed.light, placed.sector, &mut lists, &mut FxHashMap::default())?;
        }
        if let Some(sun) = sun {
            self.list_turned_suns(sun, &mut lists)?;
        }
        let reach_of = |light: &PointLight| Bounds::at(light.position.xy().into()).expanded(light.reach);
        let extent_of = |&id: &ThingId| {
            let thing = &self.state.things[id];
            Bounds::at(thing.location.at).expanded(self.catalogue.kinds[thing.kind].extent.radius)
        };
        for (list, sector) in lists.iter_mut().zip(self.state.sectors.iter()) {
            list.casters = sector.things.iter().copied().filter(|&thing| self.casts_shadow(thing)).collect();
            list.caster_bvh = Bvh::new(list.casters.iter().map(extent_of));
            list.light_bvh = Bvh::new(list.lights.iter().map(reach_of));
        }
        Ok(lists)
    }

    /// Returns whether a thing casts a shadow. A glowing sprite does not, so that a light can be put inside a flame.
    fn casts_shadow(&self, id: ThingId) -> bool {
        let thing = &self.state.things[id];
        let sprite = self.catalogue.kinds[thing.kind].sprites[thing.activity as usize];
        thing.is_fixed
            && sprite.is_some_and(|sprite| self.catalogue.materials.list[sprite].glow < MIN_SHADOWLESS_GLOW)
    }

    /// Adds a light to the lists of the sectors that it reaches from `home`, and adds a copy of the light beyond each
    /// linked wall in its reach. `listed` holds the positions at which each sector has the light so far, because two
    /// links can put their copies in the same place.
    fn list_light(
        &self,
        light: PointLight,
        home: SectorId,
        lists: &mut SectorLists,
        listed: &mut FxHashMap<SectorId, SmallVec<[Vector3<f64>; 1]>>,
    ) -> Result<(), LimitExceeded> {
        let at = light.position.xy().into();
        let z = light.position.z;
        let heights = HeightRange { bottom: z - light.reach, top: z + light.reach };
        let overlap =
            self.state.find_overlap(&self.geometry, home, Segment::new(at, at), light.reach, heights);
        self.context.budget.spend(overlap.work + overlap.sectors.len() * WorkBudget::ALLOCATION_COST / 2)?;
        for &sector in &overlap.sectors {
            let positions = listed.entry(sector).or_default();
            if positions.iter().all(|other| (other - light.position).norm() > self.context.tolerance) {
                positions.push(light.position);
                lists[sector].lights.push(light);
            }
        }
        let is_copy = light.position != light.real_position;
        if is_copy {
            return Ok(());
        }
        for &(beyond, link) in overlap.links.iter().rev() {
            let position = link.transform.point(at).coords.push(z + link.transform.z_offset);
            if position != light.real_position {
                self.list_light(PointLight { position, ..light }, beyond, lists, listed)?;
            }
        }
        Ok(())
    }

    /// Finds the links that turn a ray. The sectors in front of one see the sun through it in another direction.
    fn list_turned_suns(&self, sun: Sun, lists: &mut SectorLists) -> Result<(), LimitExceeded> {
        let level = &self.geometry;
        let is_same = |a: &Vector3<f64>, b: &Vector3<f64>| (a - b).norm() < 1e-6;
        for &wall in level.links_into.values().flatten() {
            let openings = level.walls[wall].openings.iter().filter(|opening| !opening.is_mirror());
            for link in openings.filter_map(|opening| opening.link.as_ref()) {
                let direction = link.transform.inverse().vector(sun.direction.xy()).push(sun.direction.z);
                if is_same(&direction, &sun.direction) {
                    continue;
                }
                let reach = TURNED_SUN_REACH_METRES * level.scale;
                let chord = level.walls[wall].curve.chord();
                let overlap = self.state.find_overlap(
                    level,
                    level.sector_of(wall),
                    chord,
                    reach,
                    HeightRange::UNBOUNDED,
                );
                self.context.budget.spend(overlap.work)?;
                for sector in overlap.sectors {
                    let suns = &mut lists[sector].turned_suns;
                    if suns.len() < MAX_TURNED_SUNS && !suns.iter().any(|other| is_same(other, &direction)) {
                        suns.push(direction);
                    }
                }
            }
        }
        Ok(())
    }
}
