//! Floors and ceilings that are drawn at other heights than they really have, such as the surface of deep water.

use super::{DrawnFlat, DrawnHeight, Flat, LevelState, Location, Scene, SectorState, Side};
use crate::geometry::Plane;

impl Scene<'_> {
    /// Returns a copy of the state in which each floor and ceiling is where it is drawn for a viewer at `eye`.
    pub fn drawn_state(&self, eye: Location) -> LevelState {
        let plane_of = |flat: &DrawnFlat| match flat.height {
            DrawnHeight::At(height) => Plane::horizontal(height),
            DrawnHeight::Like(other) => {
                let SectorState { floor, ceiling, .. } = self.state.sectors[other];
                if flat.side == Side::Floor { floor.plane } else { ceiling.plane }
            }
        };
        let is_beyond = |flat: &DrawnFlat| (eye.z < plane_of(flat).at(eye.at)) == (flat.side == Side::Floor);
        let flats =
            || self.level.drawn_flats.iter().filter(|flat| self.slab_at(flat.sector, flat.side).is_none());
        let crossed_side =
            flats().find(|flat| flat.sector == eye.sector && is_beyond(flat)).map(|flat| flat.side);
        let is_crossed = |flat: &&DrawnFlat| crossed_side == Some(flat.side) && is_beyond(flat);

        let mut state = self.state.clone();
        for flat in flats().filter(|flat| !is_crossed(flat)) {
            let sector = &mut state.sectors[flat.sector];
            let moved = if flat.side == Side::Floor { &mut sector.floor } else { &mut sector.ceiling };
            moved.plane = plane_of(flat);
        }
        // A viewer who is under water sees the real floor, and has the water's surface for a ceiling.
        for flat in flats().filter(is_crossed).filter(|flat| flat.side == Side::Floor) {
            let sector = &mut state.sectors[flat.sector];
            let plane = plane_of(flat);
            if plane.at(eye.at) < sector.ceiling.plane.at(eye.at) {
                sector.ceiling = Flat { plane, ..sector.floor };
            }
        }
        state
    }
}
