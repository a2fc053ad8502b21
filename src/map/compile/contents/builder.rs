//! The parts of a level while its contents are being added.

use std::collections::HashMap;

use crate::geometry::Bounds;
use crate::level::{
    Body, IdVec, LevelGeometry, LevelState, MaterialId, MoverGroupId, PanelId, PointLight, Rules, SectorId,
    TriggerId, TriggerSite,
};
use crate::map::KeyPath;
use crate::map::compile::Origins;
use crate::map::compile::build::{BuiltParts, BuiltSectors};
use crate::map::compile::context::Context;
use crate::map::compile::resources::catalogue::Catalogue;
use crate::map::compile::resources::materials::Materials;
use crate::map::compile::sectors::drafts::Draft;
use crate::map::compile::sectors::wall_drafts::WallDrafts;
use crate::map::compile::slabs::solids::Solids;
use crate::map::document::{Hook, Several};

pub struct PlacedLight {
    pub light: PointLight,
    pub sector: SectorId,
    /// The group by which triggers change the light, if it has an id.
    pub group: Option<MoverGroupId>,
}

pub struct LevelBuilder<'a, 'b> {
    pub context: &'b Context<'a>,
    /// The walls as the earlier passes left them, with their keys.
    pub walls: &'b WallDrafts<'a, 'b>,
    pub solids: &'b Solids<'a>,
    pub parts: BuiltParts,
    /// Whether every sector is in the level as written. If not, a point outside all the sectors is not worth reporting.
    pub is_complete: bool,

    pub geometry: LevelGeometry,
    pub state: LevelState,
    pub rules: Rules,
    pub origins: Origins,
    pub catalogue: Catalogue<'a, 'b>,
    pub sky: MaterialId,
    pub player_sprite: Option<MaterialId>,
    pub lights: Vec<PlacedLight>,

    /// The box that each panel stays inside, however it moves.
    pub panel_bounds: IdVec<PanelId, Bounds>,
    /// What each name that a trigger may target refers to.
    pub targets: HashMap<String, Vec<Target>>,
    /// The sectors in each `group`.
    pub sector_groups: HashMap<&'a str, Vec<SectorId>>,
    /// The mover groups that have been made for sectors and slabs, by the numbers of their shapes.
    pub group_of_shape: HashMap<usize, MoverGroupId>,
    /// The triggers of panels and things, which are compiled once all their possible targets exist.
    pub pending_triggers: Vec<PendingTriggers<'a>>,
    /// The triggers in the document's top-level `triggers`, by name.
    pub named_triggers: HashMap<&'a str, TriggerId>,
}

#[derive(Clone, Copy)]
pub enum Target {
    /// A trigger's target that is a sector, with the rest of its `group`. The [`MoverGroupId`] for these sectors is
    /// created when it is first needed.
    Sector(SectorId),
    /// A slab, by its index. Its mover group is also created when it is first needed.
    Slab(usize),
    MoverGroup(MoverGroupId),
}

/// The `trigger` key of one panel or thing, and the objects in the level that its triggers will be attached to.
pub struct PendingTriggers<'a> {
    pub keys: &'a Option<Several<Hook>>,
    pub path: KeyPath,
    pub sites: Vec<TriggerSite>,
}

impl<'a, 'b> LevelBuilder<'a, 'b> {
    pub fn new(
        context: &'b Context<'a>,
        walls: &'b WallDrafts<'a, 'b>,
        solids: &'b Solids<'a>,
        built: BuiltSectors,
        body: Body,
        materials: Materials<'a>,
    ) -> Self {
        let drafts = &walls.drafts.sectors;
        Self {
            context,
            walls,
            solids,
            is_complete: built.parts.sector_of_draft.iter().all(Option::is_some)
                && solids.all.iter().all(|solid| solid.is_valid)
                && !drafts.iter().any(|draft| draft.is_unreliable),
            parts: built.parts,
            geometry: LevelGeometry::new(built.sectors, built.walls, context.scale, body),
            state: built.state,
            rules: Rules::default(),
            origins: built.origins,
            catalogue: Catalogue::new(context, materials),
            sky: MaterialId::default(),
            player_sprite: None,
            lights: Vec::new(),
            panel_bounds: IdVec::default(),
            targets: HashMap::new(),
            sector_groups: HashMap::new(),
            group_of_shape: HashMap::new(),
            pending_triggers: Vec::new(),
            named_triggers: HashMap::new(),
        }
    }

    /// Returns the written sector that a sector of the level is a piece of.
    pub fn draft_of(&self, sector: SectorId) -> &'b Draft<'a> {
        &self.walls.drafts.sectors[self.parts.draft_of_sector[sector]]
    }

    /// Returns the first piece of each written sector.
    pub fn written_sectors(&self) -> Vec<SectorId> {
        self.parts.sector_of_draft.iter().flatten().copied().collect()
    }
}
