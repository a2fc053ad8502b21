//! Resolves the names that triggers target to *mover groups*: sets of sectors or panels that move and change as one.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::LevelBuilder;
use super::builder::Target;
use crate::geometry::{Point, WorkBudget};
use crate::level::{Location, MoverGroup, MoverGroupId, MovingPanel, SectorId};
use crate::map::document::Id;
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, KeyPath, Problem, did_you_mean};

impl LevelBuilder<'_, '_> {
    /// Collects the sectors of each `group`, and lets triggers refer to them by the group's name.
    pub fn register_sector_groups(&mut self) {
        for sector in self.written_sectors() {
            if let Some(group) = self.draft_of(sector).group {
                self.sector_groups.entry(group).or_default().push(sector);
            }
        }
        for members in self.sector_groups.values() {
            self.rules
                .next_in_group
                .extend(members.iter().copied().zip(members.iter().copied().cycle().skip(1)));
        }
        self.targets.extend(
            self.sector_groups
                .iter()
                .map(|(&name, members)| (name.to_owned(), vec![Target::Sector(members[0])])),
        );
    }

    /// Registers an id as a target for triggers before its object is placed. If placing fails, triggers that name the
    /// id then cause no second error.
    pub fn declare_target(&mut self, id: Option<&Id>) {
        if let Some(id) = id {
            self.targets.entry(id.0.clone()).or_default();
        }
    }

    /// Returns the mover groups of everything that has one of these names, and reports the names that nothing has.
    pub fn find_groups(&mut self, ids: &[Id], path: &KeyPath) -> Result<Vec<MoverGroupId>, LimitExceeded> {
        let mut mover_groups = Vec::new();
        for id in ids {
            let draft = self.walls.drafts.find(id);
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
                    format!("no sector, slab, group, door, panel or light is called {:?}", id.0),
                    help,
                ));
            }
            let sector = draft.and_then(|draft| self.parts.sector_of_draft[draft]).map(Target::Sector);
            for target in sector.into_iter().chain(others.unwrap_or_default()) {
                self.context.budget.spend(WorkBudget::ALLOCATION_COST)?;
                mover_groups.push(self.group_of_target(target));
            }
        }
        mover_groups.sort_unstable();
        mover_groups.dedup();
        Ok(mover_groups)
    }

    /// Gives a mover group to every sector and slab that has none, and records the groups that each name stands for.
    pub fn add_unused_groups(&mut self) {
        self.rules.map_group_count = Some(self.rules.mover_groups.len());
        let sectors = self.written_sectors().into_iter();
        let sectors =
            sectors.map(|sector| (self.geometry.sectors[sector].id.clone(), vec![Target::Sector(sector)]));
        let mut names: Vec<_> = sectors.collect();
        names.extend(std::mem::take(&mut self.targets).into_iter().collect::<BTreeMap<_, _>>());
        for (name, targets) in names {
            let groups: SmallVec<[_; 1]> =
                targets.into_iter().map(|target| self.group_of_target(target)).collect();
            self.rules.groups_by_name.entry(name).or_default().extend(groups);
        }
    }

    fn group_of_target(&mut self, target: Target) -> MoverGroupId {
        match target {
            Target::Sector(sector) => self.mover_group_of(sector),
            Target::Slab(slab) => self.mover_group_of_slab(slab),
            Target::MoverGroup(mover_group) => mover_group,
        }
    }

    /// Returns the mover group of a sector and the rest of its `group`, and creates it on first use.
    pub fn mover_group_of(&mut self, sector: SectorId) -> MoverGroupId {
        if let Some(&mover_group) = self.group_of_shape.get(&self.parts.draft_of_sector[sector]) {
            return mover_group;
        }
        let draft = self.draft_of(sector);
        let members = draft.group.map_or_else(|| vec![sector], |group| self.sector_groups[group].clone());
        let drafts: Vec<usize> = members.iter().map(|&member| self.parts.draft_of_sector[member]).collect();
        let sectors: Vec<SectorId> =
            members.iter().flat_map(|&member| self.geometry.pieces_of(member)).collect();
        let mut group = MoverGroup {
            name: draft.group.unwrap_or(&draft.id).to_owned(),
            prisms: drafts.iter().filter_map(|draft| self.parts.prism_of_draft.get(draft)).copied().collect(),
            neighbours: self.neighbours(&sectors, &sectors),
            centre: Location {
                sector: members[0],
                at: self.geometry.sectors[members[0]].bvh.bounds().centre(),
                z: 0.0,
            },
            sectors,
            ..MoverGroup::default()
        };
        group.centre.z = group.heights(&self.geometry, &self.state).bottom;
        self.add_group_of_shapes(group, drafts)
    }

    /// Adds the mover group of some sectors or of a slab, given the numbers of their shapes.
    pub fn add_group_of_shapes(&mut self, group: MoverGroup, shapes: Vec<usize>) -> MoverGroupId {
        let id = self.rules.mover_groups.push(group);
        self.group_of_shape.extend(shapes.into_iter().map(|shape| (shape, id)));
        if self.rules.map_group_count.is_none() {
            for &sector in &self.rules.mover_groups[id].sectors {
                self.geometry.sectors[sector].mover_group.get_or_insert(id);
            }
        }
        id
    }

    /// Returns the sectors that adjoin some others, each with the middle of a shared wall. Those in the sorted list
    /// `except` are left out.
    pub fn neighbours(&self, sectors: &[SectorId], except: &[SectorId]) -> Vec<(SectorId, Point)> {
        let level = &self.geometry;
        let walls = sectors.iter().flat_map(|&member| level.walls_of(member)).map(|wall| &level.walls[wall]);
        let adjoining = walls.flat_map(|wall| {
            let portals = wall.openings.iter().filter(|opening| opening.link.is_none());
            portals.map(|opening| (opening.sector, wall.curve.at(0.5)))
        });
        let mut neighbours: Vec<_> =
            adjoining.filter(|(neighbour, _)| except.binary_search(neighbour).is_err()).collect();
        neighbours.sort_by_key(|&(neighbour, _)| neighbour);
        neighbours.dedup_by_key(|&mut (neighbour, _)| neighbour);
        neighbours
    }

    pub fn add_panel_group(
        &mut self,
        id: Option<&Id>,
        panels: Vec<MovingPanel>,
        centre: Location,
    ) -> MoverGroupId {
        let name = id.map_or_else(|| self.origins.panels[panels[0].id].path.to_string(), |id| id.0.clone());
        let mover_group =
            self.rules.mover_groups.push(MoverGroup { name, panels, centre, ..MoverGroup::default() });
        if let Some(id) = id {
            self.targets.entry(id.0.clone()).or_default().push(Target::MoverGroup(mover_group));
        }
        mover_group
    }
}
