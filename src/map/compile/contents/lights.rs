//! Places the point lights that never move: those in `lights`, and those that scenery carries.

use rustc_hash::FxHashMap;

use super::LevelBuilder;
use super::builder::{PlacedLight, Target};
use super::locate::LocationRequest;
use crate::level::{Dimmer, DimmerId, Location, MoverGroup, MoverGroupId, PointLight};
use crate::map::compile::document_keys::{DEFAULT_REACH_METRES, dimmer_change};
use crate::map::expand::Item;
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, Problem, document, limits};

/// A light without a height hangs halfway up its sector, but no higher than this above the floor.
const DEFAULT_HEIGHT_METRES: f64 = 2.0;
/// In a map with more lights than this, lights that are close together for their reach are merged into one.
const MAX_UNMERGED_LIGHTS: usize = 1000;
/// Lights are merged within the cells of a grid that has at least this many cells to their reach.
const MERGE_CELLS_PER_REACH: f64 = 4.0;

impl LevelBuilder<'_, '_> {
    /// Places the lights in the document's `lights`, and lets triggers refer to those that have an id.
    pub fn place_lights(&mut self, items: &[Item<document::PointLight>]) -> Result<(), LimitExceeded> {
        let mut groups = FxHashMap::default();
        for item in items {
            let keys = item.keys;
            self.declare_target(keys.id.as_ref());
            let Some(location) = self.locate_light(item)? else { continue };
            let group = keys
                .id
                .as_ref()
                .map(|id| *groups.entry(&id.0).or_insert_with(|| self.add_light_group(id, location)));
            if groups.len() > limits::MAX_NAMED_LIGHTS {
                let message =
                    format!("the lights have more than the limit of {} ids", limits::MAX_NAMED_LIGHTS);
                let help = "lights that switch together can share one id";
                return Err(Problem::new(Code::Limit, item.path().key("id"), message, help).into());
            }
            let mut dimmer =
                Dimmer::FULL.changed(dimmer_change(&keys.color, keys.effect, keys.low, keys.period));
            let mut strength = keys.strength.unwrap_or(1.0) as f32;
            // A light that starts with no strength is switched off, and a trigger can switch it on.
            if strength == 0.0 {
                strength = 1.0;
                dimmer.level = 0.0;
            }
            let reach = keys.reach.unwrap_or(DEFAULT_REACH_METRES * self.context.scale);
            self.add_light(location, reach, strength, dimmer, group);
        }
        Ok(())
    }

    /// Places the light of each thing that carries one and never moves.
    pub fn place_lights_of_scenery(&mut self) {
        for id in self.origins.things.ids() {
            let thing = &self.state.things[id];
            if thing.is_fixed
                && let Some(light) = self.catalogue.kinds[thing.kind].light
            {
                let location = self.between_floor_and_ceiling(Location {
                    z: thing.location.z + light.height,
                    ..thing.location
                });
                self.add_light(location, light.reach, light.strength, light.dimmer, None);
            }
        }
    }

    /// Merges crowded lights, so that the number that reach one point stays bounded however many the map has.
    pub fn merge_crowded_lights(&mut self) {
        if self.lights.len() <= MAX_UNMERGED_LIGHTS {
            return;
        }
        let mut merged = Vec::<PlacedLight>::new();
        let mut cells = FxHashMap::default();
        for placed in std::mem::take(&mut self.lights) {
            let PlacedLight { light, sector, group } = placed;
            let reach_class = libm::log2(light.reach).floor();
            let cell = (light.position * MERGE_CELLS_PER_REACH / libm::exp2(reach_class))
                .map(|side| side.floor() as i64);
            let key = (sector, group, light.dimmer.is_some(), reach_class as i32, cell);
            let index = *cells.entry(key).or_insert(merged.len());
            let Some(PlacedLight { light: first, .. }) = merged.get_mut(index) else {
                merged.push(placed);
                continue;
            };
            // The merged light stands where the first one does, which is known to be in the open.
            let share = f64::from(light.color.sum() / (first.color + light.color).sum());
            first.reach += (light.reach - first.reach) * share;
            first.color += light.color;
        }
        self.lights = merged;
    }

    fn add_light_group(&mut self, id: &document::Id, centre: Location) -> MoverGroupId {
        let group =
            self.rules.mover_groups.push(MoverGroup { name: id.0.clone(), centre, ..MoverGroup::default() });
        self.targets.entry(id.0.clone()).or_default().push(Target::MoverGroup(group));
        group
    }

    fn add_light(
        &mut self,
        location: Location,
        reach: f64,
        strength: f32,
        dimmer: Dimmer,
        group: Option<MoverGroupId>,
    ) {
        let can_change = group.is_some() || dimmer.effect.is_some();
        let steady_color = if can_change { Dimmer::FULL } else { dimmer }.mean_factors() * strength;
        if steady_color.max() <= 0.0 {
            return;
        }
        let position = location.at.coords.push(location.z);
        let dimmer = can_change.then(|| self.add_dimmer(dimmer, group));
        let light = PointLight { position, real_position: position, reach, color: steady_color, dimmer };
        self.lights.push(PlacedLight { light, sector: location.sector, group });
    }

    /// Returns the id of a light's dimmer. Steady lights that switch together share one, while each flickering light
    /// has its own, so that it flickers out of step with the others.
    fn add_dimmer(&mut self, dimmer: Dimmer, group: Option<MoverGroupId>) -> DimmerId {
        let group = group.map(|group| &mut self.rules.mover_groups[group].dimmers);
        let latest = group.as_ref().and_then(|dimmers| dimmers.last().copied());
        let is_same = |other: &DimmerId| Dimmer { seed: dimmer.seed, ..self.state.dimmers[*other] } == dimmer;
        if dimmer.effect.is_none()
            && let Some(shared) = latest.filter(is_same)
        {
            return shared;
        }
        let id = self.state.dimmers.push(Dimmer { seed: self.state.dimmers.len() as u32, ..dimmer });
        if let Some(dimmers) = group {
            dimmers.push(id);
        }
        id
    }

    fn locate_light(&self, item: &Item<document::PointLight>) -> Result<Option<Location>, LimitExceeded> {
        let keys = item.keys;
        let request =
            LocationRequest::at(keys.at, keys.sector.as_ref(), item.path(), "a light", Code::Outside);
        let Some(mut location) = self.locate(request.for_copy(item)?) else { return Ok(None) };
        if keys.at.z().is_none() {
            let heights = self.state.sectors[location.sector].heights_at(location.at);
            location.z =
                heights.bottom + (heights.height() / 2.0).min(DEFAULT_HEIGHT_METRES * self.context.scale);
        }
        Ok(Some(self.between_floor_and_ceiling(location)))
    }

    /// Moves a location up or down until it is strictly between its sector's floor and ceiling.
    fn between_floor_and_ceiling(&self, location: Location) -> Location {
        let heights = self.state.sectors[location.sector].heights_at(location.at);
        let margin = self.context.tolerance;
        Location { z: location.z.min(heights.top - margin).max(heights.bottom + margin), ..location }
    }
}
