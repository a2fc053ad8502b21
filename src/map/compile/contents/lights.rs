//! Lists each point light in the sectors that it can reach through portals, and through at most one linked wall.

use nalgebra::Vector3;

use super::LevelBuilder;
use super::locate::LocationRequest;
use crate::assets::Color;
use crate::geometry::{Segment, WorkBudget};
use crate::level::{HeightRange, IdVec, Location, PointLight, SectorId};
use crate::map::expand::Item;
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, document};

const DEFAULT_REACH_METRES: f64 = 8.0;
/// A light without a height hangs halfway up its sector, but no higher than this above the floor.
const DEFAULT_HEIGHT_METRES: f64 = 2.0;

type LightLists = IdVec<SectorId, Vec<PointLight>>;

impl LevelBuilder<'_, '_> {
    /// Returns the lights that reach each sector. A map without lights gets no lists at all.
    pub fn place_lights(&self, lights: &[Item<document::PointLight>]) -> Result<LightLists, LimitExceeded> {
        if lights.is_empty() {
            return Ok(IdVec::default());
        }
        let mut lists: LightLists = self.geometry.sectors.iter().map(|_| Vec::new()).collect();
        for item in lights {
            let keys = item.keys;
            let Some(location) = self.locate_light(item)? else { continue };
            let rgb = keys.color.as_deref().and_then(Color::parse).map_or([255; 3], |color| color.0);
            let position = location.at.coords.push(location.z);
            let light = PointLight {
                position,
                real_position: position,
                reach: keys.reach.unwrap_or(DEFAULT_REACH_METRES * self.context.scale),
                color: Vector3::from(rgb.map(f32::from)) / 255.0 * keys.strength.unwrap_or(1.0) as f32,
            };
            self.list_light(light, location.sector, &mut lists)?;
        }
        Ok(lists)
    }

    fn locate_light(&self, item: &Item<document::PointLight>) -> Result<Option<Location>, LimitExceeded> {
        let context = self.context;
        let keys = item.keys;
        let request =
            LocationRequest::at(keys.at, keys.sector.as_ref(), item.path(), "a light", Code::Outside);
        let Some(location) = self.locate(request.for_copy(item)?) else { return Ok(None) };
        let heights = self.state.sectors[location.sector].heights_at(location.at);
        let z = match keys.at.z() {
            Some(_) => {
                location.z.min(heights.top - context.tolerance).max(heights.bottom + context.tolerance)
            }
            None => heights.bottom + (heights.height() / 2.0).min(DEFAULT_HEIGHT_METRES * context.scale),
        };
        Ok(Some(Location { z, ..location }))
    }

    /// Adds a light to the lists of the sectors that it reaches from `home`, and adds a copy of the light beyond each
    /// linked wall in its reach.
    fn list_light(
        &self,
        light: PointLight,
        home: SectorId,
        lists: &mut LightLists,
    ) -> Result<(), LimitExceeded> {
        let at = light.position.xy().into();
        let z = light.position.z;
        let heights = HeightRange { bottom: z - light.reach, top: z + light.reach };
        let overlap =
            self.state.find_overlap(&self.geometry, home, Segment::new(at, at), light.reach, heights);
        self.context.budget.spend(overlap.work + overlap.sectors.len() * WorkBudget::ALLOCATION_COST / 2)?;
        for &sector in &overlap.sectors {
            lists[sector].push(light);
        }
        let is_copy = light.position != light.real_position;
        if is_copy {
            return Ok(());
        }
        for &(beyond, link) in overlap.links.iter().rev() {
            let position = link.transform.point(at).coords.push(z + link.transform.z_offset);
            if position != light.real_position {
                self.list_light(PointLight { position, ..light }, beyond, lists)?;
            }
        }
        Ok(())
    }
}
