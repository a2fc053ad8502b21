//! The parts of a level while its contents are being added.

use std::collections::HashMap;

use crate::geometry::Bounds;
use crate::level::{
    Body, IdVec, LevelGeometry, LevelState, MaterialId, MoverGroupId, PanelId, PointLight, Rules, SectorId,
    TriggerId, TriggerSite,
};
use crate::map::KeyPath;
use crate::map::compile::Origins;
use crate::map::compile::context::Context;
use crate::map::compile::resources::catalogue::Catalogue;
use crate::map::compile::resources::materials::Materials;
use crate::map::compile::sectors::wall_drafts::WallDrafts;
use crate::map::compile::sectors::walls::BuiltSectors;
use crate::map::document::{Hook, Several};

pub struct PlacedLight {
    pub light: PointLight,
    pub sector: SectorId,
    /// The group by which triggers change the light, if it has an id.
    pub group: Option<MoverGroupId>,
}

pub struct LevelBuilder<'a, 'b> {
    pub context: &'b Context<'a>,
    /// The walls as the earlier passes left them, with their keys. They have the same indices as the level's walls.
    pub walls: &'b WallDrafts<'a, 'b>,
    /// The level's id for each copy of a sector in the document, or `None` if that copy has errors.
    pub sector_of: Vec<Option<SectorId>>,
    /// For each sector of the level, the index in `walls.drafts.sectors` of the written sector that it came from.
    pub drafts: Vec<usize>,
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
        built: BuiltSectors,
        body: Body,
        materials: Materials<'a>,
    ) -> Self {
        let drafts = &walls.drafts.sectors;
        Self {
            context,
            walls,
            drafts: (0..drafts.len()).filter(|&draft| built.sector_of_draft[draft].is_some()).collect(),
            sector_of: built.sector_of_draft,
            is_complete: built.sectors.len() == drafts.len()
                && !drafts.iter().any(|draft| draft.is_unreliable),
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
            pending_triggers: Vec::new(),
            named_triggers: HashMap::new(),
        }
    }
}
