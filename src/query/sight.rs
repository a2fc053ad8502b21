//! What a strip of columns can see of one sector: the few walls that each of its rays must test.

use std::ops::Range;

use rustc_hash::FxHashMap as HashMap;

use super::fours::Four;
use super::{Scene, View};
use crate::geometry::{Frustum, Segment, Vector};
use crate::level::{Content, Link, SectorId, WallId};

const UNSEEN: u32 = u32::MAX;

/// The sectors that a strip has entered so far.
#[derive(Clone, Debug, Default)]
pub struct VisibilityCache {
    /// The k of the strip's first and last column.
    edges: [f64; 2],
    has_sprites: bool,
    entries: Vec<VisibleSector>,
    by_sector: HashMap<(u32, SectorId), u32>,
    /// The eye's own, and one for each chain of links and mirrors that a ray has been through.
    pub views: Vec<View>,
    by_link: HashMap<(u32, u32), u32>,
    walls: Vec<VisibleWall>,
    objects: Vec<VisibleObject>,
    /// The sight behind each opening of each facing wall, once a ray has been through it.
    behind: Vec<u32>,
    /// Walls in the wedge that were culled because they face away.
    pub back_faces: Vec<WallId>,
}

#[derive(Clone, Debug)]
pub struct VisibleSector {
    pub sector: SectorId,
    pub view: u32,
    walls: Range<usize>,
    objects: Range<usize>,
}

/// A segment as the eye has it: each end is (right, ahead).
#[derive(Clone, Copy, Debug)]
pub struct ViewSegment {
    a: Vector,
    b: Vector,
}

#[derive(Clone, Copy, Debug)]
pub struct VisibleWall {
    pub line: ViewSegment,
    /// No ray meets it nearer than this.
    pub nearest: f64,
    /// Then `line` is only its chord.
    pub is_arc: bool,
    pub wall: WallId,
    first_behind: u32,
}

/// A panel, or a sprite turned square to the view.
#[derive(Clone, Copy, Debug)]
pub struct VisibleObject {
    pub line: ViewSegment,
    /// Nothing for the player.
    pub content: Option<Content>,
}

/// Positive for a point to the left of the ray k.
#[inline]
fn side(point: Vector, k: f64) -> f64 {
    k * point.y - point.x
}

impl ViewSegment {
    /// The depths at which the rays k pass between `a` on their right and `b` on their left; zero for those that do not.
    ///
    /// A corner on the ray counts as right of it. Both walls at a corner work its side out the same way, so
    /// exactly one of them is hit, and no ray slips between. A back face has its ends the other way round.
    #[inline]
    pub fn depths(&self, k: Four) -> Four {
        let (a, b) = (k * self.a.y - self.a.x, k * self.b.y - self.b.x);
        a.simd_le(0.0) & b.simd_gt(0.0) & (self.a.y + (self.b.y - self.a.y) * (a / (a - b)))
    }

    /// Whether each end lies on the ray k or to its right.
    pub fn ends_are_right(&self, k: f64) -> [bool; 2] {
        [self.a, self.b].map(|end| side(end, k) <= 0.0)
    }

    fn is_outside(&self, [left, right]: [f64; 2]) -> bool {
        let sides = [side(self.a, left), side(self.b, left), side(self.a, right), side(self.b, right)];
        (self.a.y <= 0.0 && self.b.y <= 0.0)
            || sides.iter().all(|&s| s > 0.0)
            || sides.iter().all(|&s| s <= 0.0)
    }

    /// A wall that is edge-on to within rounding is kept: a ray along it may yet count as crossing it.
    fn faces_away(&self) -> bool {
        let one = self.a.x * self.b.y;
        let other = self.a.y * self.b.x;
        one - other < -1e-12 * (one.abs() + other.abs())
    }
}

impl VisibilityCache {
    pub fn restart(&mut self, view: View, edges: [f64; 2], has_sprites: bool) {
        self.edges = edges;
        self.has_sprites = has_sprites;
        self.views.clear();
        self.views.push(view);
        self.by_link.clear();
        self.entries.clear();
        self.by_sector.clear();
        self.walls.clear();
        self.objects.clear();
        self.behind.clear();
        self.back_faces.clear();
    }

    #[inline]
    pub fn get(&self, sight: u32) -> &VisibleSector {
        &self.entries[sight as usize]
    }

    /// By how near they may come.
    #[inline]
    pub fn walls(&self, sight: u32) -> &[VisibleWall] {
        &self.walls[self.get(sight).walls.clone()]
    }

    #[inline]
    pub fn objects(&self, sight: u32) -> &[VisibleObject] {
        &self.objects[self.get(sight).objects.clone()]
    }

    pub fn sectors(&self) -> impl Iterator<Item = SectorId> {
        self.entries.iter().map(|sight| sight.sector)
    }

    /// The sight behind an opening of a wall that is seen in `view`.
    #[inline]
    pub fn through(&mut self, scene: Scene, view: u32, wall: &VisibleWall, index: usize) -> u32 {
        let slot = wall.first_behind as usize + index;
        if self.behind[slot] == UNSEEN {
            let opening = &scene.level.walls[wall.wall].openings[index];
            let view = opening.link.as_ref().map_or(view, |link| self.view_through(view, link));
            self.behind[slot] = self.find_or_add(scene, view, opening.sector);
        }
        self.behind[slot]
    }

    #[cold]
    fn view_through(&mut self, view: u32, link: &Link) -> u32 {
        *self.by_link.entry((view, link.id)).or_insert_with(|| {
            self.views.push(self.views[view as usize].through(&link.transform));
            self.views.len() as u32 - 1
        })
    }

    #[inline(never)]
    pub fn find_or_add(&mut self, scene: Scene, view: u32, sector: SectorId) -> u32 {
        let new = self.entries.len() as u32;
        let sight = *self.by_sector.entry((view, sector)).or_insert(new);
        if sight == new {
            let seen_by = &{ self.views[view as usize] };
            let facing = self.find_walls(scene, seen_by, sector);
            let standing = self.find_contents(scene, seen_by, sector);
            self.entries.push(VisibleSector { sector, view, walls: facing, objects: standing });
        }
        sight
    }

    fn find_walls(&mut self, Scene { level, .. }: Scene, view: &View, sector: SectorId) -> Range<usize> {
        let [left, right] = self.edges;
        let [rightward, ahead] = view.inverse_axes;
        let inward = [rightward - ahead * left, ahead * right - rightward, ahead];
        let wedge = Frustum { apex: view.eye.at, normals: inward, margin: level.tolerance() };
        let first = self.walls.len();
        let sector = &level.sectors[sector];
        for id in sector.bvh.in_frustum(wedge).map(|item| sector.wall(item)) {
            let wall = &level.walls[id];
            let ends = if view.handedness > 0.0 { wall.curve.chord() } else { wall.curve.chord().reversed() };
            let line = ViewSegment { a: view.project(ends.a), b: view.project(ends.b) };
            let is_arc = !wall.curve.is_straight();
            if if is_arc { !wedge.may_intersect(&wall.curve.bounds()) } else { line.is_outside(self.edges) } {
                continue;
            }
            if !is_arc && line.faces_away() {
                self.back_faces.push(id);
                continue;
            }
            let bulge = if is_arc { wall.curve.bulge().abs() + level.tolerance() } else { 0.0 };
            let nearest = (line.a.y.min(line.b.y) - bulge).max(0.0);
            let first_behind = self.behind.len() as u32;
            wall.openings.iter().for_each(|_| self.behind.push(UNSEEN));
            self.walls.push(VisibleWall { line, nearest, is_arc, wall: id, first_behind });
        }
        self.walls[first..]
            .sort_unstable_by(|a, b| a.nearest.total_cmp(&b.nearest).then(a.wall.cmp(&b.wall)));
        first..self.walls.len()
    }

    fn find_contents(
        &mut self,
        Scene { level, state }: Scene,
        view: &View,
        sector: SectorId,
    ) -> Range<usize> {
        let first = self.objects.len();
        let room = &state.sectors[sector];
        let edges = self.edges;
        let panels = room.panels.iter().map(|&panel| {
            let [a, b] =
                [state.panels[panel].segment.a, state.panels[panel].segment.b].map(|end| view.project(end));
            (
                if a.perp(&b) > 0.0 { ViewSegment { a, b } } else { ViewSegment { a: b, b: a } },
                Content::Panel(panel),
            )
        });
        let things = if self.has_sprites { &room.things[..] } else { &[] }.iter().filter_map(|&thing| {
            let sprite = state.sprite(level, thing)?;
            let middle = view.project(state.things[thing].drawn_at())
                + Vector::new(sprite.offset[0] * view.handedness, 0.0);
            let half = Vector::new(sprite.size[0] / 2.0, 0.0);
            // One that the eye stands in would fill the screen with a few texels.
            (middle.y >= 0.125 * level.scale)
                .then_some((ViewSegment { a: middle + half, b: middle - half }, Content::Thing(thing)))
        });
        let seen = panels.chain(things).filter(|(line, _)| !line.is_outside(edges));
        self.objects.extend(seen.map(|(line, content)| VisibleObject { line, content: Some(content) }));
        if let Some(figure) = level.player_sprite.filter(|_| view.links_crossed > 0 && self.has_sprites) {
            let eye = self.views[0].eye;
            let half = Vector::new(level.materials[figure].size[0] / 2.0, 0.0);
            let mut beside = level
                .walls_near(eye.sector, Segment::new(eye.at, eye.at), half.x)
                .flat_map(|wall| &level.walls[wall].openings);
            if sector == eye.sector
                || beside.any(|opening| opening.sector == sector && opening.link.is_none())
            {
                let line = ViewSegment { a: view.project(eye.at) + half, b: view.project(eye.at) - half };
                self.objects.push(VisibleObject { line, content: None });
            }
        }
        first..self.objects.len()
    }
}
