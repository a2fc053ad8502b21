//! Sprites as geometry: vertical rectangles that are always parallel to the screen.
//!
//! A sprite is often wider or taller than the space around its thing. Only the parts that can be reached from the
//! thing's own axis are shown, so that no sprite pokes through a wall, a shut door or the floor of the storey above.

use smallvec::SmallVec;

use super::{Blocking, SectorRay, Slice, SurfaceKind, move_point};
use crate::geometry::{Point, Segment, Vector, heading, left_of, rotated};
use crate::level::{HeightRange, Location, Material, Scene, SectorId, ThingId};

/// A thing's sprite is skipped if it is nearer than this, because a few of its texels would fill the screen.
const MIN_DEPTH_METRES: f64 = 0.125;
/// A sprite continues beyond a post or a pillar whose sides are no longer than this, as a tree's crown would.
const MAX_POST_METRES: f64 = 1.5;

pub struct Billboard<'a> {
    /// Whose sprite this is: either `SurfaceKind::Thing` or `SurfaceKind::Player`.
    pub kind: SurfaceKind,
    pub material: &'a Material,
    /// The point where the sprite is drawn, and the height of the feet of the thing that it shows.
    pub position: Point,
    pub feet: f64,
    pub heights: HeightRange,
    /// The billboard is invisible at less than this depth in front of the camera or behind it.
    pub min_depth: f64,
    /// The sector that the player's eye is in. It is not used for a thing.
    home: SectorId,
}

/// A rectangle of a billboard that is in the open.
#[derive(Clone, Copy, Debug)]
pub struct SpritePart {
    /// The distances of the part's sides to the right of the billboard's position.
    pub left: f64,
    pub right: f64,
    pub heights: HeightRange,
}

impl<'a> Billboard<'a> {
    /// Returns the billboard of a thing's current sprite, or `None` if the thing is invisible.
    #[inline]
    pub fn of_thing(scene: Scene<'a>, id: ThingId) -> Option<Self> {
        Some(Self::with_material(scene, id, scene.sprite(id)?))
    }

    /// Returns the billboard that shows a material at a thing's position.
    #[inline]
    pub fn with_material(scene: Scene<'a>, id: ThingId, material: &'a Material) -> Self {
        let thing = &scene.state.things[id];
        Self {
            kind: SurfaceKind::Thing(id),
            material,
            position: thing.drawn_at(),
            feet: thing.location.z,
            heights: thing.sprite_heights(material),
            min_depth: MIN_DEPTH_METRES * scene.level.scale,
            home: thing.location.sector,
        }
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
        overlaps_sector.then_some(Self {
            kind: SurfaceKind::Player,
            material,
            position: eye.at,
            feet: head - height,
            heights: HeightRange { bottom: head - height, top: head },
            min_depth: 0.0,
            home: eye.sector,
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
            depth.abs() >= self.min_depth && -half_width < right_of_centre && right_of_centre <= half_width;
        is_hit.then_some((distance, half_width + right_of_centre))
    }

    /// Yields the heights at which the sprite can be seen at `point`, where a ray in `sector` crosses the billboard.
    pub fn visible_heights(
        &self,
        scene: Scene,
        forward: Vector,
        sector: SectorId,
        point: Point,
    ) -> impl Iterator<Item = HeightRange> + use<> {
        let right = (self.position - point).dot(&left_of(forward));
        let limits = self.limits_in(scene.open_heights(sector, point), scene.level.tolerance());
        let parts = self
            .parts(scene, forward)
            .into_iter()
            .filter(move |part| part.left < right && right <= part.right);
        parts.map(move |part| part.heights.intersection(limits))
    }

    /// Returns the heights that the sprite may cover between a floor and a ceiling. A floor that is no higher than the
    /// feet sets no limit, because a sprite may reach slightly below its feet.
    fn limits_in(&self, sector: HeightRange, tolerance: f64) -> HeightRange {
        if sector.bottom <= self.feet + tolerance && sector.top > self.feet + tolerance {
            HeightRange { bottom: f64::NEG_INFINITY, ..sector }
        } else if sector.top > self.feet + tolerance {
            sector
        } else {
            HeightRange { top: sector.bottom, ..sector }
        }
    }

    /// Returns the parts of the sprite that are in the open, when it faces a camera that looks along `forward`.
    pub fn parts(&self, scene: Scene, forward: Vector) -> SmallVec<[SpritePart; 2]> {
        let tolerance = scene.level.tolerance();
        let (from, rightwards) = self.origin(scene, -left_of(forward));
        let [left_edge, right_edge] =
            [-0.5, 0.5].map(|side| self.material.offset[0] + side * self.material.size[0]);
        let mut parts = SmallVec::<[SpritePart; 2]>::new();
        for (sign, reach) in [(-1.0, -left_edge), (1.0, right_edge)] {
            let slice = Slice {
                from,
                // The slice starts at the feet, so that the floor does not cut off what reaches below them.
                heights: HeightRange { bottom: from.z, top: f64::INFINITY },
                direction: rightwards * sign,
                reach: reach.max(0.0) + tolerance,
                blocking: Blocking::Touch,
                max_post_width: MAX_POST_METRES * scene.level.scale,
            };
            slice.sweep(scene, |piece| {
                let mut heights = piece.heights.raised(self.feet - from.z);
                if heights.bottom <= self.feet + tolerance {
                    heights.bottom = f64::NEG_INFINITY;
                }
                let [near, far] = [piece.near, piece.far].map(|distance| sign * distance);
                let heights = heights.intersection(self.heights);
                add_part(&mut parts, SpritePart { left: near.min(far), right: near.max(far), heights });
            });
        }
        for part in &mut parts {
            part.left = part.left.max(left_edge);
            part.right = part.right.min(right_edge);
        }
        parts.retain(|part| part.left < part.right && part.heights.height() > 0.0);
        parts
    }

    /// Returns where the sprite really stands, and a direction of the billboard as it is there. Both differ from the
    /// billboard's own if it shows a copy of a thing beyond a link.
    fn origin(&self, scene: Scene, direction: Vector) -> (Location, Vector) {
        let SurfaceKind::Thing(id) = self.kind else {
            return (Location { sector: self.home, at: self.position, z: self.feet }, direction);
        };
        let copy = &scene.state.things[id];
        let thing = &scene.state.things[copy.original];
        let direction =
            if copy.link_turn == 0.0 { direction } else { rotated(direction, heading(-copy.link_turn)) };
        // A walking creature's sprite lags behind it, and may still be in the previous sector.
        let is_lagging = thing.draw_offset != Vector::zeros();
        let middle = thing.location.z + thing.height / 2.0;
        match is_lagging.then(|| move_point(scene, thing.location, thing.drawn_at(), middle)).flatten() {
            Some(moved) => (moved.location, moved.transform.vector(direction).normalize()),
            None => (thing.location, direction),
        }
    }
}

/// Adds a part to a list, or widens a part in the list that it adjoins and has the same heights as.
fn add_part(parts: &mut SmallVec<[SpritePart; 2]>, new: SpritePart) {
    let adjoins = |part: &&mut SpritePart| {
        part.heights == new.heights && (part.right == new.left || part.left == new.right)
    };
    match parts.iter_mut().find(adjoins) {
        Some(part) => {
            part.left = part.left.min(new.left);
            part.right = part.right.max(new.right);
        }
        None => parts.push(new),
    }
}
