//! The one walk of a ray through sectors and portals.
//!
//! The picture, `cast` and the overlay all read what it yields. It needs no pixels: a lone ray is a screen
//! of one column and one row.

mod camera;
mod cross;
mod face;
mod fours;
mod hanging;
mod layers;
mod probe;
mod routes;
mod scan;
mod sight;
mod strip;
mod walk;

pub use camera::{Camera, Projection, View};
pub use cross::{MovedPoint, move_point};
pub use fours::ColumnMask;
pub use hanging::TextureColumn;
pub use layers::clip_to_texture;
pub use probe::{Aim, Landing, Stops};
pub use routes::{Path, PathTree};
pub use scan::{Hit, Ray, scan};
pub use strip::{SpanRun, Strip};
pub use walk::Budget;

use crate::level::{HeightRange, Level, LevelState, PanelId, SectorId, ThingId, WallId};

/// A level as it stands at one moment.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub level: &'a Level,
    pub state: &'a LevelState,
}

/// Rows of the screen, from `top` up to but not including `bottom`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rows {
    pub top: i32,
    pub bottom: i32,
}

impl Rows {
    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.top as usize..self.bottom as usize
    }
}

/// A ray's passage through one sector. Its distances are cosine-corrected.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step {
    /// Among those of the strip.
    pub bundle: u32,
    pub column: usize,
    pub sector: SectorId,
    /// Among the strip's views; 0 until the ray has been through a link or mirror.
    pub view: u32,
    /// The wall ahead, unless the walk gave up here.
    pub wall: Option<WallId>,
    pub near: f64,
    pub far: f64,
    /// What was still open on the way in.
    pub rows: Rows,
    /// How many portals lie between it and the eye.
    pub portals: u32,
}

/// Some rows of one column that show one surface.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub rows: Rows,
    /// Among those of the strip.
    pub bundle: u32,
    pub column: usize,
    pub kind: SurfaceKind,
    /// Cosine-corrected. For a floor or ceiling, of its far end.
    pub depth: f64,
    /// Of the whole upright surface at this column, seen or not.
    pub heights: HeightRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SurfaceKind {
    Floor,
    Ceiling,
    Wall,
    Upper,
    Lower,
    /// This one of the wall's `storeys`.
    Storey(u32),
    /// Where a wall is not drawn: above its `top`, or between two sky ceilings.
    Sky,
    /// The walk ran out of budget, or found no wall.
    Void,
    /// In this opening of the step's wall.
    Pane(u32),
    Panel(PanelId),
    Thing(ThingId),
    /// Seen through a link or in a mirror.
    Player,
}

#[cfg(test)]
mod tests;
