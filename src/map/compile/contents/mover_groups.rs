//! What triggers can name, gathered into units.

use super::LevelBuilder;
use super::builder::Target;
use crate::geometry::WorkBudget;
use crate::level::{Location, MoverGroup, MoverGroupId, MovingPanel, SectorId};
use crate::map::document::Id;
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, KeyPath, Problem, did_you_mean};

impl LevelBuilder<'_, '_> {
    pub fn name_sectors(&mut self) {
        for (sector, &draft) in self.geometry.sectors.ids().zip(&self.drafts) {
            if let Some(group) = self.pieces.drafts.sectors[draft].group {
                self.groups.entry(group).or_default().push(sector);
            }
        }
        self.targets.extend(
            self.groups.iter().map(|(&name, members)| (name.to_owned(), vec![Target::Sector(members[0])])),
        );
    }

    /// Makes a name known, even if what has it turns out to be misplaced.
    pub fn declare(&mut self, id: Option<&Id>) {
        id.into_iter().for_each(|id| _ = self.targets.entry(id.0.clone()).or_default());
    }

    /// The units of everything that has one of these names.
    pub fn units_named(&mut self, ids: &[Id], path: &KeyPath) -> Result<Vec<MoverGroupId>, LimitExceeded> {
        let mut units = Vec::new();
        for id in ids {
            let draft = self.pieces.drafts.find(id);
            let others = self.targets.get(&id.0).cloned();
            if draft.is_none() && others.is_none() && !self.context.is_suppressed(Code::UnknownName, path) {
                let mut names: Vec<&str> = self.targets.keys().map(String::as_str).collect();
                names.sort_unstable();
                let help = did_you_mean(
                    &id.0,
                    names.into_iter().chain(self.geometry.sectors.iter().map(|sector| &*sector.id)),
                );
                self.context.report(Problem::new(
                    Code::UnknownName,
                    path.clone(),
                    format!("no sector, group, door or panel is called {:?}", id.0),
                    help,
                ));
            }
            for target in draft
                .and_then(|draft| self.sector_of[draft])
                .map(Target::Sector)
                .into_iter()
                .chain(others.into_iter().flatten())
            {
                self.context.budget.spend(WorkBudget::ALLOCATION_COST)?;
                units.push(match target {
                    Target::Sector(sector) => self.unit_of(sector),
                    Target::MoverGroup(unit) => unit,
                });
            }
        }
        units.sort_unstable();
        units.dedup();
        Ok(units)
    }

    pub fn unit_of(&mut self, sector: SectorId) -> MoverGroupId {
        let level = &mut self.geometry;
        let draft = &self.pieces.drafts.sectors[self.drafts[sector.0 as usize]];
        if let Some(unit) = level.sectors[sector].mover_group {
            return unit;
        }
        let sectors = draft.group.map_or_else(|| vec![sector], |group| self.groups[group].clone());
        let unit = self.rules.mover_groups.push(MoverGroup::default());
        sectors.iter().for_each(|&member| level.sectors[member].mover_group = Some(unit));
        let walls = sectors.iter().flat_map(|&member| level.walls_of(member)).map(|wall| &level.walls[wall]);
        let ways = walls.flat_map(|wall| {
            wall.openings.iter().filter(|way| way.link.is_none()).map(|way| (way.sector, wall.curve.at(0.5)))
        });
        let mut neighbours: Vec<_> =
            ways.filter(|way| level.sectors[way.0].mover_group != Some(unit)).collect();
        neighbours.sort_by_key(|way| way.0);
        neighbours.dedup_by_key(|way| way.0);
        let at = level.sectors[sectors[0]].bvh.bounds().centre();
        let middle =
            Location { sector: sectors[0], at, z: self.state.sectors[sectors[0]].floor.plane.at(at) };
        self.rules.mover_groups[unit] = MoverGroup {
            name: draft.group.unwrap_or(&draft.id).to_owned(),
            sectors,
            neighbours,
            centre: middle,
            ..MoverGroup::default()
        };
        unit
    }

    pub fn add_leaves(
        &mut self,
        id: Option<&Id>,
        leaves: Vec<MovingPanel>,
        middle: Location,
    ) -> MoverGroupId {
        let name = id.map_or_else(|| self.origins.panels[leaves[0].id].path.to_string(), |id| id.0.clone());
        let unit = self.rules.mover_groups.push(MoverGroup {
            name,
            panels: leaves,
            centre: middle,
            ..MoverGroup::default()
        });
        id.into_iter()
            .for_each(|id| self.targets.entry(id.0.clone()).or_default().push(Target::MoverGroup(unit)));
        unit
    }
}
