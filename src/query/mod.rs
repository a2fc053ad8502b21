//! Questions about a level's geometry: what a ray hits, where a body can move, and the shortest path to a sector.
//!
//! [`walk`] is the one scalar portal walk. The reference renderer drives it for each screen column, and [`ray`] drives
//! it for a single 3D ray, on behalf of the ray tracer, `cast` and the rules of play.

mod billboard;
mod cylinder;
mod gameplay_ray;
mod move_point;
mod paths;
mod ray;
mod scan;
mod surface;
mod surroundings;
mod walk;

pub use billboard::Billboard;
pub use cylinder::{Cylinder, Movement};
pub use gameplay_ray::{Aim, Blocking, RayEnd, RayPath};
pub use move_point::{MovedPoint, move_point};
pub use paths::PathTree;
pub use ray::{RayLimits, RayStep, follow_ray};
pub use scan::{Hit, Ray, Scanner};
pub use surface::{Surface, SurfaceKind};
pub use walk::{PanelHit, PortalWalk, SectorRay, WallHit};

#[cfg(test)]
mod tests;
