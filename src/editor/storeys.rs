//! Asks the compiled level about heights, which a map often leaves to their defaults.

use std::collections::HashMap;

use super::draft::Address;
use super::tools::{Ground, Landing};
use super::workspace::Workspace;
use crate::geometry::{Bounds, Point};
use crate::level::{HeightRange, Scene, SectorId};

/// The thickness of the floor between two storeys.
const FLOOR_METRES: f64 = 0.25;
/// A stair looks this far past its top for a floor to lead to.
const LANDING_METRES: f64 = 0.3;

/// Returns the sectors that lie above one another at a point, with their heights.
fn storeys_at(Scene { level, state }: Scene<'_>, at: Point) -> impl Iterator<Item = (SectorId, HeightRange)> {
    let candidates = level.sector_bvh.intersecting(Bounds::at(at)).map(|index| SectorId(index as u32));
    candidates
        .filter(move |&sector| level.contains(sector, at))
        .map(move |sector| (sector, state.sectors[sector].heights_at(at)))
}

impl Workspace {
    /// Returns the ground at a point of the plan, on the storey that the plan shows.
    pub fn ground_at(&self, at: Point) -> Ground {
        let placement = self.placement();
        let at = placement.apply(at);
        let Some(scene) = self.world().map(|world| world.scene()) else { return Ground::default() };
        let Some(found) = scene.level.locate(scene.state, at, self.storey, None) else {
            return Ground::default();
        };
        let heights = scene.state.sectors[found.sector].heights_at(at);
        let is_new_storey = self.storey.is_some_and(|z| z > heights.top);
        let floor = if is_new_storey { heights.top + FLOOR_METRES * self.metre() } else { heights.bottom };
        let centimetre = self.metre() / 100.0;
        Ground {
            height: ((floor - placement.z_offset) / centimetre).round() * centimetre,
            needs_height: storeys_at(scene, at).any(|(_, other)| other.bottom < floor),
            is_new_storey,
        }
    }

    /// Returns the highest floor past the end of a stair that it can reach without being steeper than 45 degrees.
    pub fn landing(&self, from: Point, to: Point) -> Option<Landing> {
        let scene = self.world()?.scene();
        let placement = self.placement();
        let foot = self.ground_at(from).height + placement.z_offset;
        let beyond = placement.apply(to + (to - from).try_normalize(0.0)? * LANDING_METRES * self.metre());
        let rises = storeys_at(scene, beyond).map(|(sector, heights)| (sector, heights.bottom - foot));
        let reachable = rises.filter(|(_, rise)| (self.metre() / 10.0..=(to - from).norm()).contains(rise));
        let (sector, rise) = reachable.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let is_above = scene.level.contains(sector, placement.apply(from.lerp(&to, 0.5)));
        Some(Landing { rise, storey_above: is_above.then(|| scene.level.sectors[sector].id.clone()) })
    }

    /// Takes the entries that do not reach the height `z` off the plan.
    pub fn keep_storey(&mut self, z: f64) {
        let placement = self.placement();
        let Some(build) = self.build.clone() else { return };
        let Some(scene) = build.world.as_ref().map(|world| world.scene()) else { return };
        let mut compiled = HashMap::<Address, HeightRange>::new();
        for (sector, origin) in scene.level.sectors.ids().zip(build.map.compiled.origins.sectors.iter()) {
            let written = build.map.source.source_map.written(&origin.path);
            let heights =
                scene.state.sectors[sector].heights_at(scene.level.sectors[sector].bvh.bounds().centre());
            if let Some(address) = self.address_in(&build.map, written.file, written.path) {
                compiled.entry(address).and_modify(|known| *known = known.hull(heights)).or_insert(heights);
            }
        }
        let draft = self.project.draft();
        self.items.retain(|item| {
            let written = item.heights.raised(placement.z_offset);
            if !item.is_marker() {
                return compiled.get(&item.address).unwrap_or(&written).contains(z);
            }
            let at = placement.apply(item.handles[0]);
            let own_z = draft.get(&item.address)["at"][2].as_f64().map(|z| z + placement.z_offset);
            let home = scene.level.locate(scene.state, at, own_z, None);
            home.is_none_or(|home| scene.state.sectors[home.sector].heights_at(at).contains(z))
        });
    }
}
