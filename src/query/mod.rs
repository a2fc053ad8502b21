//! Questions about a level's geometry: what a ray hits, where a body can move, and the shortest path to a sector.
//!
//! [`walk`] is the one scalar portal walk. The reference renderer drives it for each screen column, and [`ray`] drives
//! it for a single 3D ray, on behalf of the ray tracer, `cast` and the rules of play.

mod billboard;
mod blocking;
mod cylinder;
mod detour;
mod free_place;
mod gameplay_ray;
mod model;
mod move_point;
mod noise;
mod paths;
mod ray;
mod scan;
mod sight;
mod slice;
mod surface;
mod surroundings;
mod walk;

pub use billboard::Billboard;
pub use blocking::Blocking;
pub use cylinder::{Cylinder, Movement};
pub use detour::detour;
pub use gameplay_ray::{Aim, RayEnd, RayPath, has_clear_line};
pub use model::voxel_hit;
pub use move_point::{Leg, MovedPoint, move_point};
pub use noise::NoiseFlood;
pub use paths::PathTree;
pub use ray::{RayLimits, RayStep, follow_ray};
pub use scan::{Hit, Ray, Scanner};
pub use sight::{Looking, SightSearch};
pub use slice::Slice;
pub use surface::{Surface, SurfaceKind};
pub use surroundings::{NearbyBody, Position};
pub use walk::{PanelHit, PortalWalk, SectorRay, WallHit};

#[cfg(test)]
mod tests;
