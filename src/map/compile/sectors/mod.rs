//! These passes turn the outlines of sectors into walls and portals. `pipeline.rs` runs them in order.

pub mod cutouts;
pub mod drafts;
pub mod links;
pub mod nesting;
mod outline_checks;
pub mod outlines;
pub mod planes;
pub mod portals;
pub mod style;
pub mod textures;
pub mod travel;
pub mod wall_drafts;
