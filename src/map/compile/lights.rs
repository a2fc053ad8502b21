//! Lists each point light in the sectors that it can reach through portals, and one link.

use nalgebra::Vector3;

use super::LimitExceeded;
use super::expand::{check_total, copies, count};
use super::stage::{LevelBuilder, LocationRequest};
use crate::assets::Color;
use crate::geometry::{Segment, WorkBudget};
use crate::level::{HeightRange, PointLight};
use crate::map::{Code, KeyPath, limits};

const REACH_METRES: f64 = 8.0;
const HEIGHT_METRES: f64 = 2.0;

impl LevelBuilder<'_, '_> {
    pub(super) fn place_lights(&mut self) -> Result<(), LimitExceeded> {
        let job = self.job;
        let lights = &self.job.document.lights;
        check_total(
            "lights",
            "lights",
            limits::SECTORS,
            lights.iter().map(|light| count(light.repeat.as_deref())),
        )?;
        let mut listed = self
            .level
            .sectors
            .iter()
            .filter(|_| !lights.is_empty())
            .map(|_| Vec::new())
            .collect::<crate::level::IdVec<_, _>>();
        for (index, written) in lights.iter().enumerate() {
            let path = || KeyPath::item("lights", index);
            let color = Vector3::from(
                written
                    .color
                    .as_deref()
                    .and_then(Color::parse)
                    .map_or([255; 3], |color| color.0)
                    .map(f32::from),
            );
            let color = color / 255.0 * written.strength.unwrap_or(1.0) as f32;
            let reach = written.reach.unwrap_or(REACH_METRES * job.scale);
            for motion in copies(written.repeat.as_deref()) {
                let request = LocationRequest::at(
                    written.at,
                    written.sector.as_ref(),
                    path(),
                    "a light",
                    Code::Outside,
                )
                .moved(&motion)?;
                let Some(spot) = self.locate(request) else { continue };
                let gap = self.state.sectors[spot.sector].heights_at(spot.at);
                let z = written
                    .at
                    .z()
                    .map_or(gap.bottom + (gap.height() / 2.0).min(HEIGHT_METRES * job.scale), |_| {
                        spot.z.min(gap.top - job.tolerance).max(gap.bottom + job.tolerance)
                    });
                let home = spot.at.coords.push(z);
                let mut pending = vec![(spot.sector, spot.at, z)];
                while let Some((sector, at, z)) = pending.pop() {
                    let light = PointLight { position: at.coords.push(z), real_position: home, reach, color };
                    let spread = self.state.find_overlap(
                        &self.level,
                        sector,
                        Segment::new(at, at),
                        reach,
                        HeightRange { bottom: z - reach, top: z + reach },
                    );
                    job.budget.spend(spread.work + spread.sectors.len() * WorkBudget::ALLOCATION_COST / 2)?;
                    spread.sectors.iter().for_each(|&sector| listed[sector].push(light));
                    let images = spread.links.iter().map(|(beyond, link)| {
                        (*beyond, link.transform.point(at), z + link.transform.z_offset)
                    });
                    pending.extend(
                        images.filter(|image| light.position == home && image.1.coords.push(image.2) != home),
                    );
                }
            }
        }
        self.level.point_lights = listed;
        Ok(())
    }
}
