//! A compiled map, as flat arrays with typed indices.
//!
//! A [`Level`] never changes once it is compiled. Everything that can change during play, such as floor heights and
//! the positions of things, is in a [`LevelState`]. A [`Scene`] pairs the two for drawing and for queries.

mod drawn_flats;
mod geometry;
mod height_range;
mod ids;
mod kinds;
mod light;
mod lighting;
mod locate;
mod location;
mod logic;
mod material;
mod piece;
mod piece_fitting;
mod presentation;
mod prism_index;
mod rules;
mod scene;
mod sector_lists;
mod state;
mod time;
mod wall;
mod wall_texture;

pub use geometry::{Body, DrawnFlat, DrawnHeight, JUMP_METRES, LevelGeometry, Sector, USE_REACH_METRES};
pub use height_range::HeightRange;
pub use ids::{
    DimmerId, IdVec, ItemId, KindId, MaterialId, MoverGroupId, PanelId, PrismId, SectorId, SpawnId, ThingId,
    TriggerId, VariableId, WallId, WeaponId,
};
pub use kinds::{Activity, Extent, Gift, Item, Kind, Power, Weapon};
pub use light::{CarriedLight, Dimmer, DimmerChange, Flash, LightEffect, PointLight, SectorLight, Sun};
pub use lighting::{Balance, Lighting, SectorLighting};
pub use location::Location;
pub use logic::{Comparison, Condition, Dialogue, Exit, Quantity, Spawn, Variable, pages_of, round_variable};
pub use material::{Animation, Material, Reflectance};
pub use piece::{Piece, Side};
pub use presentation::{Ambience, HudImage, HudStyle, Presentation};
pub use prism_index::PrismIndex;
pub use rules::{
    Action, Activation, Change, HeightReference, Move, MoverGroup, MovingPanel, MovingPart, PanelMotion,
    Rules, TargetHeight, TeleportStyle, Trigger, TriggerSite, WhenBlocked,
};
pub use scene::Scene;
pub use state::{Flat, Fog, LevelState, Panel, Prism, SectorMotion, SectorState, Thing, WallState};
pub use time::{TICK_SECONDS, TICKS_PER_SECOND, ticks_in};
pub use wall::{Link, Opening, OpeningTraits, Wall};
pub use wall_texture::{Anchor, WallTexture, distance_along_wall, rightwards};

use crate::geometry::{Point, Vector};

#[derive(Debug)]
pub struct Level {
    pub geometry: LevelGeometry,
    pub materials: IdVec<MaterialId, Material>,
    /// The number of materials that the map itself uses. The others follow them, for a program to use.
    pub used_materials: usize,
    pub drawn_flats: Vec<DrawnFlat>,
    pub kinds: IdVec<KindId, Kind>,
    pub rules: Rules,
    pub lighting: Lighting,
    pub presentation: Presentation,
    /// The sky material that is drawn above a wall's `top` when the sector's own ceiling is not a sky.
    pub sky: MaterialId,
    /// The sprite with which the player sees themselves in a mirror or through a link (a portal to a distant wall).
    /// `None` if the level has neither.
    pub player_sprite: Option<MaterialId>,
    /// The factor by which the rendered image is stretched vertically. Doom's levels use 1.2.
    pub vertical_stretch: f64,
    /// For a level that was imported from a grid: the corner of cell (0, 0), and the vector from there to cell (1, 0).
    pub grid: Option<(Point, Vector)>,
    /// The middle of each slab, as seen from above.
    pub slab_centres: IdVec<PrismId, Point>,
    /// The number of entries in the `things` of the map's own file. Those of its includes and prefabs follow them.
    pub own_things: usize,
    pub start: Location,
    pub start_angle: f64,
    /// The state before the first tick.
    pub initial_state: LevelState,
    /// A reference to this level, by which a renderer shares it with the threads that bake its lightmaps.
    pub shared: std::sync::Weak<Level>,
}

/// Nearly every user of a level needs its geometry, so `level.walls` is short for `level.geometry.walls`.
impl std::ops::Deref for Level {
    type Target = LevelGeometry;

    #[inline]
    fn deref(&self) -> &LevelGeometry {
        &self.geometry
    }
}

impl Level {
    /// Builds the textures that the map uses, which would otherwise each be built when it is first drawn.
    pub fn prepare_textures(&self) {
        self.materials.iter().take(self.used_materials).for_each(Material::prepare);
    }
}
