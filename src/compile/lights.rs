//! Lists each point light in the sectors that it can reach through portals, and one link.

use nalgebra::Vector3;

use super::Refused;
use super::expand::{check_total, copies, count};
use super::stage::{Request, Stage};
use crate::assets::Color;
use crate::geometry::{Segment, Work};
use crate::level::{Gap, PointLight};
use crate::map::{Code, KeyPath, limits};

const REACH_METRES: f64 = 8.0;
const HEIGHT_METRES: f64 = 2.0;

impl Stage<'_, '_> {
    pub(super) fn place_lights(&mut self) -> Result<(), Refused> {
        let (job, lights) = (self.job, &self.job.document.lights);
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
            .collect::<crate::level::List<_, _>>();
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
            let (color, reach) = (
                color / 255.0 * written.strength.unwrap_or(1.0) as f32,
                written.reach.unwrap_or(REACH_METRES * job.scale),
            );
            for motion in copies(written.repeat.as_deref()) {
                let request =
                    Request::at(written.at, written.sector.as_ref(), path(), "a light", Code::Outside)
                        .moved(&motion)?;
                let Some(spot) = self.locate(request) else { continue };
                let gap = self.state.rooms[spot.sector].gap(spot.at);
                let z = written
                    .at
                    .z()
                    .map_or(gap.bottom + (gap.height() / 2.0).min(HEIGHT_METRES * job.scale), |_| {
                        spot.z.min(gap.top - job.tolerance).max(gap.bottom + job.tolerance)
                    });
                let (home, mut pending) = (spot.at.coords.push(z), vec![(spot.sector, spot.at, z)]);
                while let Some((sector, at, z)) = pending.pop() {
                    let light = PointLight { at: at.coords.push(z), home, reach, color };
                    let spread = self.state.spread(
                        &self.level,
                        sector,
                        Segment::new(at, at),
                        reach,
                        Gap { bottom: z - reach, top: z + reach },
                    );
                    job.work.spend(spread.work + spread.sectors.len() * Work::NEW_PART / 2)?;
                    spread.sectors.iter().for_each(|&sector| listed[sector].push(light));
                    let images = spread
                        .links
                        .iter()
                        .map(|(beyond, link)| (*beyond, link.transform.point(at), z + link.transform.lift));
                    pending.extend(
                        images.filter(|image| light.at == home && image.1.coords.push(image.2) != home),
                    );
                }
            }
        }
        self.level.point_lights = listed;
        Ok(())
    }
}
