//! Lets triggers refer to slabs and be attached to them, and makes slabs into lifts.

use super::builder::{LevelBuilder, PendingTriggers, Target};
use crate::level::{Location, MoverGroup, MoverGroupId, PrismId, SectorId, TriggerSite};
use crate::map::document::Flag;
use crate::map::{Code, LimitExceeded, Problem};

impl LevelBuilder<'_, '_> {
    pub fn register_slabs(&mut self) {
        for (slab, draft) in self.walls.drafts.slabs.iter().enumerate() {
            let is_valid = self.solids.all[slab].is_valid;
            if draft.keys.id.is_some() {
                self.targets
                    .entry(draft.name.clone())
                    .or_default()
                    .extend(is_valid.then_some(Target::Slab(slab)));
            }
            if draft.keys.trigger.is_some() {
                let sites = vec![TriggerSite::Slab(PrismId(slab as u32))];
                self.pending_triggers.push(PendingTriggers {
                    keys: &draft.keys.trigger,
                    path: draft.origin.path(),
                    sites,
                });
            }
        }
        self.report_slabs_outside();
    }

    /// Warns about the slabs that have no effect because they are in no sector.
    fn report_slabs_outside(&self) {
        for (slab, draft) in self.walls.drafts.slabs.iter().enumerate() {
            let names_its_sector_wrongly =
                draft.keys.sector.as_ref().is_some_and(|id| self.walls.drafts.find(id).is_none());
            if self.is_complete && !self.parts.covers_a_sector[slab] && !names_its_sector_wrongly {
                let message = "this slab is in no sector, so nothing of it can be seen";
                let help = "put it within a sector's outline, and between that sector's floor and ceiling";
                let problem = Problem::new(Code::Outside, draft.origin.path(), message, help);
                self.context.report(problem.at(self.solids.reaches[slab].0.centre()));
            }
        }
    }

    pub fn add_slab_lifts(&mut self) -> Result<(), LimitExceeded> {
        for (slab, draft) in self.walls.drafts.slabs.iter().enumerate() {
            if let Some(lift) = Flag::details(&draft.keys.lift).filter(|_| self.solids.all[slab].is_valid) {
                self.context.budget.spend(self.parts.pieces_at_slab[slab].len())?;
                let mover_group = self.mover_group_of_slab(slab);
                self.make_lift(mover_group, &lift, draft.origin.path().key("lift"));
            }
        }
        Ok(())
    }

    /// Returns the mover group of a slab, and creates it on first use.
    pub fn mover_group_of_slab(&mut self, slab: usize) -> MoverGroupId {
        let shape = self.walls.drafts.shape_of_slab(slab);
        if let Some(&mover_group) = self.group_of_shape.get(&shape) {
            return mover_group;
        }
        let prism = PrismId(slab as u32);
        let sectors = self.parts.pieces_at_slab[slab].clone();
        let is_open_above_slab = |&sector: &SectorId| {
            let state = &self.state.sectors[sector];
            let is_open = self.geometry.sectors[sector]
                .piece
                .as_ref()
                .is_some_and(|piece| state.heights_at(piece.centre).height() > 0.0);
            is_open && state.floor == self.state.prisms[prism].floor
        };
        let on_top: Vec<SectorId> = sectors.iter().copied().filter(is_open_above_slab).collect();
        let at = self.solids.reaches[slab].0.centre();
        let sector = on_top.first().or(sectors.first()).copied().unwrap_or_default();
        let group = MoverGroup {
            name: self.walls.drafts.slabs[slab].name.clone(),
            prisms: vec![prism],
            is_slab: true,
            neighbours: self.neighbours(if on_top.is_empty() { &sectors } else { &on_top }, &sectors),
            centre: Location { sector, at, z: self.state.prisms[prism].floor.plane.at(at).min(f64::MAX) },
            sectors,
            ..MoverGroup::default()
        };
        self.add_group_of_shapes(group, vec![shape])
    }

    /// Notes the walls that show the sides of a slab with triggers, so that using or shooting them finds the slab.
    pub fn list_slabs_with_triggers(&mut self) {
        for (slab, walls) in (0..).map(PrismId).zip(&self.parts.sides_of_slab) {
            if !self.rules.triggers_at(TriggerSite::Slab(slab)).is_empty() {
                for &wall in walls {
                    self.rules.slabs_behind.entry(wall).or_default().push(slab);
                }
            }
        }
    }
}
