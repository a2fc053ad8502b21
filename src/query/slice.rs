//! Sweeps a vertical slice through the level: a horizontal ray that has a range of heights instead of one.
//!
//! Each opening narrows the range, and a wall with several openings divides it. The result is all that can be reached
//! along one line. It decides what the player can pick up, where a body can step aside to, and which parts of a sprite are in the open.

use smallvec::{SmallVec, smallvec};

use super::{Blocking, PanelHit, PortalWalk, SectorRay, WallHit};
use crate::geometry::Vector;
use crate::level::{HeightRange, Location, Opening, Scene};

/// A sweep stops after this many sectors, so that links which form a loop cannot hang it.
const MAX_SECTORS: usize = 256;

pub struct Slice {
    pub from: Location,
    /// The heights that the slice covers at its start.
    pub heights: HeightRange,
    /// A unit vector.
    pub direction: Vector,
    pub reach: f64,
    pub blocking: Blocking,
    /// The slice passes through a solid wall that is no longer than this if it comes back into the same sector, as it
    /// does beyond a post.
    pub max_post_width: f64,
}

/// A rectangle of a slice that lies in one sector. Its heights are in the coordinates of the slice's start.
#[derive(Clone, Copy)]
pub struct SlicePiece {
    /// The slice's line in this sector's coordinates.
    pub ray: SectorRay,
    /// How much higher this sector's coordinates are than those of the start, because of the links on the way.
    pub z_offset: f64,
    pub near: f64,
    pub far: f64,
    pub heights: HeightRange,
}

impl Slice {
    /// Passes every piece of the slice to `visit`. A piece comes after the one that leads to it.
    pub fn sweep(&self, scene: Scene, mut visit: impl FnMut(&SlicePiece)) {
        let heights = self.heights.intersection(scene.open_heights(self.from.sector, self.from.at));
        let walk = PortalWalk::new(scene.level, SectorRay::new(self.from, self.direction.push(0.0)));
        let mut pending: SmallVec<[(PortalWalk, HeightRange); 2]> = smallvec![(walk, heights)];
        for _ in 0..MAX_SECTORS {
            let Some((walk, heights)) = pending.pop() else { return };
            if heights.height() <= scene.level.tolerance() {
                continue;
            }
            let hit = self.wall_ahead(scene, &walk);
            let whole = SlicePiece {
                ray: walk.ray,
                z_offset: walk.ray.origin.z - self.from.z,
                near: walk.entered_at,
                far: hit.map_or(self.reach, |hit| hit.distance),
                heights,
            };
            for piece in self.pass_panels(scene, whole, &mut visit) {
                visit(&piece);
                let Some(hit) = hit else { continue };
                for opening in
                    scene.level.walls[hit.wall].openings.iter().filter(|opening| !opening.is_mirror())
                {
                    for gap in self.gaps_in(scene, &piece, opening) {
                        pending.push((walk.through(hit, opening), gap));
                    }
                }
            }
        }
    }

    /// Returns whether the slice gets to `to` at the end of its reach, anywhere within `heights`.
    pub fn arrives_at(&self, scene: Scene, to: Location, heights: HeightRange) -> bool {
        let tolerance = scene.level.tolerance();
        let mut has_arrived = false;
        let slightly_longer = Self { reach: self.reach + tolerance, ..*self };
        slightly_longer.sweep(scene, |piece| {
            has_arrived |= piece.ray.sector == to.sector
                && piece.far >= self.reach - tolerance
                && (piece.ray.xy_at(self.reach) - to.at).norm() <= 10.0 * tolerance
                && piece.heights.raised(piece.z_offset).intersection(heights).height() > 0.0;
        });
        has_arrived
    }

    /// Returns the first wall within reach that is not the side of a post.
    fn wall_ahead(&self, scene: Scene, walk: &PortalWalk) -> Option<WallHit> {
        let level = scene.level;
        let mut hit = walk.nearest_wall_ahead(level, self.reach)?;
        loop {
            let wall = &level.walls[hit.wall];
            if !wall.openings.is_empty() || wall.curve.chord().length() > self.max_post_width {
                return Some(hit);
            }
            // The line can leave the sector again only if it has come back in.
            match walk.beyond(hit).nearest_wall_ahead(level, f64::INFINITY) {
                Some(next) if next.distance >= self.reach => return None,
                Some(next) if next.distance > hit.distance => hit = next,
                _ => return Some(hit),
            }
        }
    }

    /// Divides a piece at the panels that block it. The parts that end at a panel go to `visit`, and the parts that get
    /// to the end of the piece are returned.
    fn pass_panels(
        &self,
        scene: Scene,
        whole: SlicePiece,
        visit: &mut impl FnMut(&SlicePiece),
    ) -> SmallVec<[SlicePiece; 2]> {
        let blocks = |hit: &PanelHit| {
            let panel = &scene.state.panels[hit.panel];
            self.blocking.stops_at(&scene.level.materials[panel.texture.material], panel.blocks)
        };
        let mut panels: SmallVec<[PanelHit; 2]> =
            whole.ray.panels_crossed(scene, whole.near, whole.far).filter(blocks).collect();
        panels.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then(a.panel.cmp(&b.panel)));

        let mut pieces: SmallVec<[SlicePiece; 2]> = smallvec![whole];
        for PanelHit { distance, covered, .. } in panels {
            let distance = distance.min(whole.far);
            let covered = covered.raised(-whole.z_offset);
            for piece in std::mem::take(&mut pieces) {
                if piece.heights.intersection(covered).height() <= 0.0 {
                    pieces.push(piece);
                    continue;
                }
                visit(&SlicePiece { far: distance, ..piece });
                let rest = around(scene, piece.heights, covered);
                pieces.extend(rest.map(|heights| SlicePiece { near: distance, heights, ..piece }));
            }
        }
        pieces
    }

    /// Yields the ranges of a piece's heights that pass through an opening in the wall at its end.
    fn gaps_in(
        &self,
        scene: Scene,
        piece: &SlicePiece,
        opening: &Opening,
    ) -> impl Iterator<Item = HeightRange> {
        let sector = piece.ray.sector;
        let point = piece.ray.xy_at(piece.far);
        let behind = match &opening.link {
            None => scene.open_heights(opening.sector, point),
            Some(link) => scene
                .open_heights(opening.sector, link.transform.point(point))
                .raised(-link.transform.z_offset),
        };
        let open = scene.open_heights(sector, point).intersection(behind).intersection(opening.frame);
        let covered = match &opening.pane {
            _ if opening.blocks && self.blocking == Blocking::Bodies => open,
            Some(pane) if self.blocking.stops_at(&scene.level.materials[pane.material], opening.blocks) => {
                let heights = scene.state.opening_heights(sector, opening, point);
                scene.clip_to_texture(pane, heights, scene.state.sectors[sector].heights_at(point))
            }
            _ => HeightRange { top: open.bottom, ..open },
        };
        around(
            scene,
            piece.heights.intersection(open.raised(-piece.z_offset)),
            covered.raised(-piece.z_offset),
        )
    }
}

/// Yields the parts of a range of heights that lie below and above an obstacle, unless they are mere cracks.
fn around(
    scene: Scene,
    heights: HeightRange,
    obstacle: HeightRange,
) -> impl Iterator<Item = HeightRange> + use<> {
    let tolerance = scene.level.tolerance();
    let below = HeightRange { top: obstacle.bottom.min(heights.top), ..heights };
    let above = HeightRange { bottom: obstacle.top.max(below.top).max(heights.bottom), ..heights };
    [below, above].into_iter().filter(move |part| part.height() > tolerance)
}
