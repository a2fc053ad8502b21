//! Sprites as geometry: vertical rectangles that are always parallel to the screen.

use super::{SectorRay, SurfaceKind};
use crate::geometry::{Point, Segment, Vector, left_of};
use crate::level::{HeightRange, Location, Material, Scene, SectorId, ThingId};

/// A thing's sprite is skipped if it is nearer than this, because a few of its texels would fill the screen.
const MIN_DEPTH_METRES: f64 = 0.125;

pub struct Billboard<'a> {
    /// Whose sprite this is: either `SurfaceKind::Thing` or `SurfaceKind::Player`.
    pub kind: SurfaceKind,
    pub material: &'a Material,
    pub position: Point,
    pub heights: HeightRange,
    /// The billboard is invisible at less than this depth in front of the camera.
    pub min_depth: f64,
}

impl<'a> Billboard<'a> {
    /// Returns the billboard of a thing's current sprite, or `None` if the thing is invisible.
    #[inline]
    pub fn of_thing(scene: Scene<'a>, id: ThingId) -> Option<Self> {
        let material = scene.sprite(id)?;
        let thing = &scene.state.things[id];
        Some(Self {
            kind: SurfaceKind::Thing(id),
            material,
            position: thing.drawn_at(),
            heights: thing.sprite_heights(material),
            min_depth: MIN_DEPTH_METRES * scene.level.scale,
        })
    }

    /// Returns the billboard of the player's own sprite, if it overlaps `sector`. The player sees that sprite in a
    /// mirror or through a link (a portal to a distant wall).
    pub fn of_player(scene: Scene<'a>, eye: Location, sector: SectorId) -> Option<Self> {
        let level = scene.level;
        let material = &level.materials[level.player_sprite?];
        let [width, height] = material.size;
        let overlaps_sector = sector == eye.sector
            || level
                .walls_near(eye.sector, Segment::new(eye.at, eye.at), width / 2.0)
                .flat_map(|wall| &level.walls[wall].openings)
                .any(|opening| opening.sector == sector && opening.link.is_none());
        let head = eye.z + level.body.height - level.body.eye;
        let heights = HeightRange { bottom: head - height, top: head };
        overlaps_sector.then_some(Self {
            kind: SurfaceKind::Player,
            material,
            position: eye.at,
            heights,
            min_depth: 0.0,
        })
    }

    /// Returns the distance at which a ray crosses the billboard as seen from above, and how far that point is from
    /// the sprite's left edge. `forward` is the unit vector that the camera faces, in the ray's current coordinates.
    pub fn intersect(&self, ray: &SectorRay, forward: Vector) -> Option<(f64, f64)> {
        let depth = (self.position.coords - ray.origin.xy()).dot(&forward);
        let distance = depth / ray.direction.xy().dot(&forward);
        let right_of_centre =
            (self.position - ray.xy_at(distance)).dot(&left_of(forward)) - self.material.offset[0];
        let half_width = self.material.size[0] / 2.0;
        let is_hit =
            depth >= self.min_depth && -half_width < right_of_centre && right_of_centre <= half_width;
        is_hit.then_some((distance, half_width + right_of_centre))
    }
}
