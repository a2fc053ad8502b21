//! Lists each point light in the sectors that it can reach through portals, and one link.

use nalgebra::Vector3;

use super::LevelBuilder;
use super::locate::LocationRequest;
use crate::assets::Color;
use crate::geometry::{Segment, WorkBudget};
use crate::level::{HeightRange, IdVec, PointLight, SectorId};
use crate::map::expand::Item;
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, document};

const REACH_METRES: f64 = 8.0;
const HEIGHT_METRES: f64 = 2.0;

impl LevelBuilder<'_, '_> {
    pub fn place_lights(
        &self,
        lights: &[Item<document::PointLight>],
    ) -> Result<IdVec<SectorId, Vec<PointLight>>, LimitExceeded> {
        if lights.is_empty() {
            return Ok(IdVec::default());
        }
        let context = self.context;
        let mut listed: IdVec<SectorId, _> = self.geometry.sectors.iter().map(|_| Vec::new()).collect();
        for item in lights {
            let written = item.keys;
            let color = Vector3::from(
                written
                    .color
                    .as_deref()
                    .and_then(Color::parse)
                    .map_or([255; 3], |color| color.0)
                    .map(f32::from),
            );
            let color = color / 255.0 * written.strength.unwrap_or(1.0) as f32;
            let reach = written.reach.unwrap_or(REACH_METRES * context.scale);

            let request = LocationRequest::at(
                written.at,
                written.sector.as_ref(),
                item.path(),
                "a light",
                Code::Outside,
            )
            .for_copy(item)?;
            let Some(spot) = self.locate(request) else { continue };
            let gap = self.state.sectors[spot.sector].heights_at(spot.at);
            let z = written
                .at
                .z()
                .map_or(gap.bottom + (gap.height() / 2.0).min(HEIGHT_METRES * context.scale), |_| {
                    spot.z.min(gap.top - context.tolerance).max(gap.bottom + context.tolerance)
                });
            let home = spot.at.coords.push(z);
            let mut pending = vec![(spot.sector, spot.at, z)];
            while let Some((sector, at, z)) = pending.pop() {
                let light = PointLight { position: at.coords.push(z), real_position: home, reach, color };
                let spread = self.state.find_overlap(
                    &self.geometry,
                    sector,
                    Segment::new(at, at),
                    reach,
                    HeightRange { bottom: z - reach, top: z + reach },
                );
                context.budget.spend(spread.work + spread.sectors.len() * WorkBudget::ALLOCATION_COST / 2)?;
                spread.sectors.iter().for_each(|&sector| listed[sector].push(light));
                let images = spread
                    .links
                    .iter()
                    .map(|(beyond, link)| (*beyond, link.transform.point(at), z + link.transform.z_offset));
                pending.extend(
                    images.filter(|image| light.position == home && image.1.coords.push(image.2) != home),
                );
            }
        }
        Ok(listed)
    }
}
