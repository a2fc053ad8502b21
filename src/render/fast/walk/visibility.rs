//! Culls each sector's walls, panels and sprites against a strip's frustum, so that its rays test only a few of them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::View;
use super::packets::F64x4;
use crate::geometry::{Frustum, Vector, left_of};
use crate::level::{HeightRange, Link, Scene, SectorId, WallId};
use crate::query::{Billboard, SurfaceKind};

const NOT_ENTERED: u32 = u32::MAX;

/// The culled contents of each sector that a strip's rays have entered, kept for the other rays that enter it.
#[derive(Clone, Debug, Default)]
pub struct VisibilityCache {
    /// The real camera, and then a transformed copy of it for each chain of links and mirrors that a ray has passed.
    pub views: Vec<View>,
    /// The walls in the frustum that were culled because they face away. The overlay shows them.
    pub back_faces: Vec<WallId>,
    /// The positions of the strip's first and last columns on the projection plane, which bound the frustum.
    edges: [f64; 2],
    entries: Vec<VisibleSector>,
    /// Maps a camera's index in `views` and a sector to their index in `entries`.
    entry_indices: FxHashMap<(u32, SectorId), u32>,
    /// Maps a camera's index in `views` and a link's id to the index of the camera beyond that link.
    views_beyond_links: FxHashMap<(u32, u32), u32>,
    walls: Vec<VisibleWall>,
    objects: Vec<VisibleObject>,
    /// For each opening of each visible wall, the index in `entries` of the sector behind it, or `NOT_ENTERED`.
    entries_behind: Vec<u32>,
}

/// The walls and objects of one sector that remain after culling, as seen through one chain of links and mirrors.
#[derive(Clone, Debug)]
pub struct VisibleSector {
    pub sector: SectorId,
    pub view: u32,
    walls: Range<usize>,
    objects: Range<usize>,
}

/// A segment in view space, where x is the distance to the right of the eye and y is the depth.
#[derive(Clone, Copy, Debug)]
pub struct ViewSegment {
    a: Vector,
    b: Vector,
}

#[derive(Clone, Copy, Debug)]
pub struct VisibleWall {
    pub wall: WallId,
    /// The wall itself, or the chord of an arc.
    pub segment: ViewSegment,
    pub is_arc: bool,
    /// Every ray that hits the wall does so between these depths.
    pub min_depth: f64,
    pub max_depth: f64,
    /// The index of the wall's first opening in `VisibilityCache::entries_behind`.
    first_opening: u32,
}

/// A panel, or one part of a sprite.
#[derive(Clone, Copy, Debug)]
pub struct VisibleObject {
    pub kind: SurfaceKind,
    pub segment: ViewSegment,
    /// The heights of the whole panel or sprite, which its texture is aligned to.
    pub heights: HeightRange,
    /// The heights of this part of a sprite, and the height of the feet of the thing that the sprite shows.
    pub visible: HeightRange,
    pub feet: f64,
}

/// Returns a number that is positive if a point in view space is to the left of the ray with the direction `(k, 1)`.
#[inline]
fn side(point: Vector, k: f64) -> f64 {
    k * point.y - point.x
}

impl ViewSegment {
    /// Returns the segment between two points, with its ends ordered so that the eye sees its front.
    #[inline]
    fn facing_eye(a: Vector, b: Vector) -> Self {
        if a.perp(&b) > 0.0 { Self { a, b } } else { Self { a: b, b: a } }
    }

    /// Returns the depths at which four rays cross the segment with `a` on their right and `b` on their left. A ray
    /// that misses the segment, or meets its back face, gets zero.
    ///
    /// An end exactly on a ray counts as being to the right. Both walls at a corner get the same answer for it, so a
    /// ray hits exactly one of them, and cannot slip between.
    #[inline]
    pub fn depths(&self, k: F64x4) -> F64x4 {
        let side_of_a = k * self.a.y - self.a.x;
        let side_of_b = k * self.b.y - self.b.x;
        let depth = self.a.y + (self.b.y - self.a.y) * (side_of_a / (side_of_a - side_of_b));
        side_of_a.simd_le(0.0) & side_of_b.simd_gt(0.0) & depth
    }

    /// Returns, for each end of the segment, whether it lies on the ray with the direction `(k, 1)` or to its right.
    pub fn ends_are_right(&self, k: f64) -> [bool; 2] {
        [self.a, self.b].map(|end| side(end, k) <= 0.0)
    }

    /// Returns whether the segment is wholly behind the eye, or wholly to one side of both of the strip's outermost
    /// rays.
    fn is_outside(&self, [left, right]: [f64; 2]) -> bool {
        let sides = [side(self.a, left), side(self.b, left), side(self.a, right), side(self.b, right)];
        (self.a.y <= 0.0 && self.b.y <= 0.0)
            || sides.iter().all(|&s| s > 0.0)
            || sides.iter().all(|&s| s <= 0.0)
    }

    /// Returns whether the wall faces away from the eye. A wall that is edge-on to within rounding does not count,
    /// because a ray along it may still cross it.
    fn is_back_face(&self) -> bool {
        let positive_term = self.a.x * self.b.y;
        let negative_term = self.a.y * self.b.x;
        positive_term - negative_term < -1e-12 * (positive_term.abs() + negative_term.abs())
    }
}

impl VisibilityCache {
    /// Empties the cache for a new strip. `edges` holds the positions of its first and last columns on the projection
    /// plane.
    pub fn restart(&mut self, view: View, edges: [f64; 2]) {
        self.edges = edges;
        self.views.clear();
        self.views.push(view);
        self.back_faces.clear();
        self.entries.clear();
        self.entry_indices.clear();
        self.views_beyond_links.clear();
        self.walls.clear();
        self.objects.clear();
        self.entries_behind.clear();
    }

    #[inline]
    pub fn get(&self, entry: u32) -> &VisibleSector {
        &self.entries[entry as usize]
    }

    /// Returns a cached sector's visible walls, sorted by their least depth.
    #[inline]
    pub fn walls(&self, entry: u32) -> &[VisibleWall] {
        &self.walls[self.get(entry).walls.clone()]
    }

    #[inline]
    pub fn objects(&self, entry: u32) -> &[VisibleObject] {
        &self.objects[self.get(entry).objects.clone()]
    }

    pub fn sectors(&self) -> impl Iterator<Item = SectorId> {
        self.entries.iter().map(|entry| entry.sector)
    }

    /// Returns the cache index of the sector behind one of a wall's openings. `view` is the index of the camera that
    /// sees the wall.
    #[inline]
    pub fn behind_opening(&mut self, scene: Scene, view: u32, wall: &VisibleWall, opening: usize) -> u32 {
        let slot = wall.first_opening as usize + opening;
        if self.entries_behind[slot] == NOT_ENTERED {
            let opening = &scene.level.walls[wall.wall].openings[opening];
            let view = opening.link.as_ref().map_or(view, |link| self.view_beyond(view, link));
            self.entries_behind[slot] = self.find_or_add(scene, view, opening.sector);
        }
        self.entries_behind[slot]
    }

    #[cold]
    fn view_beyond(&mut self, view: u32, link: &Link) -> u32 {
        *self.views_beyond_links.entry((view, link.id)).or_insert_with(|| {
            self.views.push(self.views[view as usize].through(&link.transform));
            self.views.len() as u32 - 1
        })
    }

    /// Returns the cache index of a sector as seen by the camera `views[view_index]`. The first call for each such pair
    /// culls the sector's contents.
    #[inline(never)]
    pub fn find_or_add(&mut self, scene: Scene, view_index: u32, sector: SectorId) -> u32 {
        let new_entry = self.entries.len() as u32;
        let entry = *self.entry_indices.entry((view_index, sector)).or_insert(new_entry);
        if entry == new_entry {
            let view = self.views[view_index as usize];
            let walls = self.add_walls(scene, &view, sector);
            let objects = self.add_objects(scene, &view, sector);
            self.entries.push(VisibleSector { sector, view: view_index, walls, objects });
        }
        entry
    }

    fn add_walls(&mut self, Scene { level, .. }: Scene, view: &View, sector: SectorId) -> Range<usize> {
        let [left, right] = self.edges;
        let [rightward, forward] = view.inverse_axes;
        let normals = [rightward - forward * left, forward * right - rightward, forward];
        let frustum = Frustum { apex: view.eye.at, normals, margin: level.tolerance() };
        let first = self.walls.len();
        let sector = &level.sectors[sector];
        // The BVH is slightly faster than the BSP tree for this query, because it never returns a wall twice.
        for id in sector.bvh.in_frustum(frustum).map(|item| sector.wall(item)) {
            let wall = &level.walls[id];
            let ends = if view.handedness > 0.0 { wall.curve.chord() } else { wall.curve.chord().reversed() };
            let segment = ViewSegment { a: view.to_view_space(ends.a), b: view.to_view_space(ends.b) };
            let is_arc = !wall.curve.is_straight();
            let is_outside = if is_arc {
                !frustum.may_intersect(&wall.curve.bounds())
            } else {
                segment.is_outside(self.edges)
            };
            if is_outside {
                continue;
            }
            if !is_arc && segment.is_back_face() {
                self.back_faces.push(id);
                continue;
            }
            let bulge = if is_arc { wall.curve.bulge().abs() + level.tolerance() } else { 0.0 };
            let min_depth = (segment.a.y.min(segment.b.y) - bulge).max(0.0);
            let max_depth = segment.a.y.max(segment.b.y) + bulge + level.tolerance();
            let first_opening = self.entries_behind.len() as u32;
            for _ in &wall.openings {
                self.entries_behind.push(NOT_ENTERED);
            }
            self.walls.push(VisibleWall { wall: id, segment, is_arc, min_depth, max_depth, first_opening });
        }
        self.walls[first..]
            .sort_unstable_by(|a, b| a.min_depth.total_cmp(&b.min_depth).then(a.wall.cmp(&b.wall)));
        first..self.walls.len()
    }

    fn add_objects(&mut self, scene: Scene, view: &View, sector: SectorId) -> Range<usize> {
        let first = self.objects.len();
        let contents = &scene.state.sectors[sector];
        for &id in &contents.panels {
            let panel = &scene.state.panels[id];
            let [a, b] = [panel.segment.a, panel.segment.b].map(|end| view.to_view_space(end));
            let segment = ViewSegment::facing_eye(a, b);
            let material = &scene.level.materials[panel.texture.material];
            if segment.is_outside(self.edges) || material.is_invisible_at(scene.state.seconds) {
                continue;
            }
            let heights = panel.heights;
            self.objects.push(VisibleObject {
                kind: SurfaceKind::Panel(id),
                segment,
                heights,
                visible: heights,
                feet: heights.bottom,
            });
        }
        for billboard in contents.things.iter().filter_map(|&thing| Billboard::of_thing(scene, thing)) {
            self.add_billboard(scene, view, &billboard);
        }
        if view.links_crossed > 0
            && let Some(player) = Billboard::of_player(scene, view.real_eye, sector)
        {
            self.add_billboard(scene, view, &player);
        }
        first..self.objects.len()
    }

    #[inline]
    fn add_billboard(&mut self, scene: Scene, view: &View, billboard: &Billboard) {
        let Billboard { kind, material, position, feet, heights, min_depth, .. } = *billboard;
        let centre = view.to_view_space(position);
        let segment_of = |left: f64, right: f64| {
            let [left, right] =
                [left, right].map(|side| centre + view.sprite_axis * (side * view.handedness));
            ViewSegment::facing_eye(right, left)
        };
        let [left, right] = [-0.5, 0.5].map(|side| material.offset[0] + side * material.size[0]);
        let ahead = left_of(view.sprite_axis);
        if centre.dot(&ahead).abs() < min_depth || segment_of(left, right).is_outside(self.edges) {
            return;
        }
        for part in billboard.parts(scene, view.right * ahead.x + view.forward * ahead.y) {
            let segment = segment_of(part.left, part.right);
            if !segment.is_outside(self.edges) {
                self.objects.push(VisibleObject { kind, segment, heights, visible: part.heights, feet });
            }
        }
    }
}
