//! Walls, and the openings that make some of them portals.

use smallvec::SmallVec;

use super::{HeightRange, MoverGroupId, SectorId, WallTexture};
use crate::geometry::{Curve, Plane, Transform, Vector};

/// One side of a sector's boundary. Where two sectors meet, each has its own wall, and the two run opposite ways.
#[derive(Debug)]
pub struct Wall {
    /// The wall's shape. Its sector is on the left going from `a` to `b`, so a viewer inside sees `a` on the right.
    pub curve: Curve,
    /// The unit normal at the middle of the wall, pointing into its sector.
    pub normal: Vector,
    /// The openings into neighbouring sectors, from the highest down. A wall without any is solid.
    pub openings: SmallVec<[Opening; 1]>,
    /// The height above which the wall's solid sections are drawn as sky.
    pub top: f64,
    /// The lower edges of the *bands* that have textures of their own, from the highest down. A band is the outside of
    /// an upper storey of a building, or the side of a slab.
    pub bands: Box<[Plane]>,
    /// Whether the wall is inside a written sector, along a slab.
    pub is_slab_side: bool,
}

/// A gap in a wall that leads to another sector. The gap spans the heights that both sectors share at the moment.
#[derive(Clone, Debug)]
pub struct Opening {
    pub sector: SectorId,
    /// The sill and lintel of a doorway or window, which narrow the gap further. An ordinary portal has no limits here.
    pub frame: HeightRange,
    /// Whether the opening blocks the player and creatures, although they can see through it.
    pub blocks: bool,
    pub traits: OpeningTraits,
    /// The door that hangs in the opening.
    pub door: Option<MoverGroupId>,
    /// A see-through texture that fills the opening, such as glass or a fence.
    pub pane: Option<WallTexture>,
    pub link: Option<Box<Link>>,
}

/// What an opening does to creatures and to the noise that wakes them.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpeningTraits {
    pub blocks_creatures: bool,
    /// Whether noise that has passed one such opening already stops at this one.
    pub muffles: bool,
}

/// Joins an opening to a wall somewhere else. A mirror is a link to its own wall, with a transform that reflects.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// Identifies the link. If the map compiler splits a linked wall into several pieces, they all keep the same id.
    pub id: u32,
    /// Maps positions on this side of the link to the coordinates of the far side.
    pub transform: Transform,
    /// The wall that the link comes out of.
    pub exit: Curve,
}

impl Opening {
    pub fn is_mirror(&self) -> bool {
        self.link.as_ref().is_some_and(|link| link.transform.reflects())
    }
}
