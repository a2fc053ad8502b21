//! Collects the floors and ceilings that are drawn at other heights than they have.

use super::LevelBuilder;
use crate::level::{DrawnFlat, DrawnHeight, Side};
use crate::map::document::{Surface, SurfaceKeys};
use crate::map::{Code, KeyPath, Problem, did_you_mean};

impl LevelBuilder<'_, '_> {
    pub fn drawn_flats(&self) -> Vec<DrawnFlat> {
        let mut flats = Vec::new();
        for written in self.written_sectors() {
            let draft = self.draft_of(written);
            let style = &draft.keys.style;
            for (side, key, surface) in
                [(Side::Floor, "floor", &style.floor), (Side::Ceiling, "ceiling", &style.ceiling)]
            {
                if let Some(Surface::Keys(keys)) = surface
                    && let Some(height) =
                        self.drawn_height(keys, draft.placement.z_offset, || draft.path().key(key))
                {
                    flats.extend(self.geometry.pieces_of(written).map(|sector| DrawnFlat {
                        sector,
                        side,
                        height,
                    }));
                }
            }
        }
        flats
    }

    fn drawn_height(
        &self,
        keys: &SurfaceKeys,
        z_offset: f64,
        path: impl Fn() -> KeyPath,
    ) -> Option<DrawnHeight> {
        let Some(id) = &keys.drawn_like else {
            return keys.drawn_at.map(|height| DrawnHeight::At(height + z_offset));
        };
        let Some(draft) = self.walls.drafts.find(id) else {
            let help = did_you_mean(&id.0, self.geometry.sectors.iter().map(|sector| &*sector.id));
            let message = format!("there is no sector {:?}", id.0);
            self.context.report(Problem::new(Code::UnknownName, path().key("drawn_like"), message, help));
            return None;
        };
        self.parts.sector_of_draft[draft].map(DrawnHeight::Like)
    }
}
