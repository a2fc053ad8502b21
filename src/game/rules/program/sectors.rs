//! Lets a program read and change sectors.

use super::things::require_finite;
use crate::game::rules::{Error, World};
use crate::level::{HeightRange, MoverGroupId, MovingPart, SectorId, WhenBlocked};
use crate::map::compile::running::{find_groups, unknown};
use crate::map::document::Place;

/// A read-only description of a sector as it is now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SectorView<'a> {
    /// The sector's id.
    pub id: &'a str,
    /// The x and y of a point inside it that is well away from its walls. For [`World::sector_at`], the point that was asked for.
    pub at: [f64; 2],
    /// The height of its floor at that point.
    pub floor: f64,
    /// The height of its ceiling at that point.
    pub ceiling: f64,
    /// Its light level, from 0 to 1.
    pub light: f64,
    /// The name of its floor's material.
    pub floor_material: &'a str,
    /// The name of its ceiling's material.
    pub ceiling_material: &'a str,
    /// The name of its first wall's material.
    pub wall_material: &'a str,
    /// The ids of the sectors that its portals and links lead to, whether those are open or shut.
    pub neighbours: Vec<&'a str>,
}

/// # Sectors
///
/// These change a sector at once. To move it gradually, or to change its materials, use [`apply`](Self::apply). Sectors in
/// one `group` change together. Moving a sector opens no new portals: two that shared no height in the map stay apart.
impl World {
    /// Yields every sector.
    pub fn sectors(&self) -> impl Iterator<Item = SectorView<'_>> {
        let sectors = &self.level.sectors;
        sectors.ids().filter(|&id| sectors[id].whole == id).map(|id| self.sector_view(id, None))
    }

    /// Describes the sector with an id.
    pub fn sector(&self, id: &str) -> Result<SectorView<'_>, Error> {
        Ok(self.sector_view(self.find_sector(id)?, None))
    }

    /// Returns the lowest sector at `[x, y]`, or the one that is nearest to the height of `[x, y, z]`. Returns `None` outside
    /// the level.
    pub fn sector_at(&self, at: impl Into<Place>) -> Option<SectorView<'_>> {
        let location = self.locate(at.into(), None).ok()?;
        Some(self.sector_view(location.sector, Some(location.at.into())))
    }

    /// Moves the floor of a sector, or the top of a slab, to a height, with whatever stands on it. It stops at the ceiling,
    /// and where it would squeeze a body. Returns whether it got there.
    pub fn set_floor(&mut self, id: &str, height: f64) -> Result<bool, Error> {
        self.set_height(id, MovingPart::Floor, height)
    }

    /// Moves the ceiling of a sector to a height, like [`set_floor`](Self::set_floor).
    pub fn set_ceiling(&mut self, id: &str, height: f64) -> Result<bool, Error> {
        self.set_height(id, MovingPart::Ceiling, height)
    }

    /// Sets the light level of a sector, or the fraction of its strength that a point light shines with.
    pub fn set_light(&mut self, id: &str, level: f64) -> Result<(), Error> {
        require_finite(&[level])?;
        let shared = self.level.clone();
        for &group in find_groups(&shared, id).map_err(Error::of)? {
            self.note_changed(group);
            let group = &shared.rules.mover_groups[group];
            for &sector in group.sectors.iter().filter(|_| !group.is_slab) {
                let seconds = self.state.seconds;
                let sector = &mut self.state.sectors[sector];
                sector.light.level = level.clamp(0.0, 1.0) as f32;
                sector.brightness = sector.light.brightness_at(seconds);
            }
            for &dimmer in &group.dimmers {
                self.state.dimmers[dimmer].level = level.max(0.0) as f32;
            }
        }
        Ok(())
    }

    fn set_height(&mut self, id: &str, part: MovingPart, height: f64) -> Result<bool, Error> {
        require_finite(&[height])?;
        let level = self.level.clone();
        let groups = find_groups(&level, id).map_err(Error::of)?;
        let has_part = |&&group: &&MoverGroupId| {
            let group = &level.rules.mover_groups[group];
            let HeightRange { bottom, top } = group.heights(&level, &self.state);
            !group.sectors.is_empty() && if part == MovingPart::Floor { bottom } else { top }.is_finite()
        };
        let &group = groups
            .iter()
            .find(has_part)
            .ok_or_else(|| Error::Invalid(format!("{id:?} has no such surface to move")))?;
        if self.is_busy(group, part) {
            return Err(Error::Busy);
        }

        self.note_changed(group);
        self.game.status.movers_stopped += 1;
        let HeightRange { bottom, top } = level.rules.mover_groups[group].heights(&level, &self.state);
        let (from, to) =
            if part == MovingPart::Floor { (bottom, height.min(top)) } else { (top, height.max(bottom)) };
        // Bodies follow a floor only by small steps.
        let steps = ((to - from).abs() / (0.1 * level.scale)).ceil().min(1000.0);
        let has_arrived = (0..steps as u32)
            .all(|_| self.try_mover_step(group, part, WhenBlocked::Stop, (to - from) / steps).is_empty());
        Ok(has_arrived && to == height)
    }

    /// Tells the renderer to watch a mover group for changes.
    pub(super) fn note_changed(&mut self, group: MoverGroupId) {
        if group.0 as usize >= self.level.rules.map_groups().len() {
            self.state.program_groups.insert(group);
        }
    }

    pub(super) fn find_sector(&self, id: &str) -> Result<SectorId, Error> {
        let ids = self.level.sectors.iter().map(|sector| &*sector.id);
        self.level.sector_named(id).ok_or_else(|| Error::of(unknown("sector", id, ids, "")))
    }

    fn sector_view(&self, id: SectorId, at: Option<[f64; 2]>) -> SectorView<'_> {
        let level = &self.level;
        let sector = &self.state.sectors[id];
        let at = at.unwrap_or_else(|| {
            level.open_point(id).unwrap_or(level.sectors[id].bvh.bounds().centre()).into()
        });
        let heights = sector.heights_at(at.into());
        let walls = level.pieces_of(id).flat_map(|piece| level.walls_of(piece));
        let openings = walls.flat_map(|wall| &level.walls[wall].openings);
        let others = openings.filter(|opening| !level.are_one_sector(opening.sector, id));
        let mut neighbours: Vec<&str> = others.map(|opening| &*level.sectors[opening.sector].id).collect();
        neighbours.sort_unstable();
        neighbours.dedup();
        let wall_material = level.walls_of(id).next().map(|wall| self.state.walls[wall].whole.material);
        SectorView {
            id: &level.sectors[id].id,
            at,
            floor: heights.bottom,
            ceiling: heights.top,
            // The level is stored in single precision, which must not show as 0.30000001.
            light: (f64::from(sector.light.level) * 1e6).round() / 1e6,
            floor_material: &level.materials[sector.floor.material].name,
            ceiling_material: &level.materials[sector.ceiling.material].name,
            wall_material: wall_material.map_or("", |material| &level.materials[material].name),
            neighbours,
        }
    }
}
