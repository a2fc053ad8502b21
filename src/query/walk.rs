//! The portal walk: how one ray gets from a sector to the next.
//!
//! In each sector, [`PortalWalk::nearest_wall_ahead`] finds the wall by which the ray leaves, as seen from above.
//! [`PortalWalk::wall_sections`] divides that wall, from top to bottom, into solid sections and openings.
//! [`PortalWalk::through`] then continues the walk in the sector behind an opening.
//!
//! A screen column continues through every opening that it can see, while a 3D ray continues through the one at its
//! own height. The fast renderer has an optimised twin of this walk in `render::fast::walk`.

use nalgebra::Vector3;
use smallvec::SmallVec;

use super::SurfaceKind;
use crate::geometry::{Curve, Point, Segment, Vector};
use crate::level::{HeightRange, Level, Location, Opening, PanelId, Scene, SectorId, WallId};

/// A ray, and the sector that it is currently in. Distances along it are multiples of `direction`.
#[derive(Clone, Copy, Debug)]
pub struct SectorRay {
    pub sector: SectorId,
    /// The ray's start. Passing through a link (a portal to a distant wall) transforms this point too, so that
    /// distances keep counting from the eye.
    pub origin: Vector3<f64>,
    pub direction: Vector3<f64>,
}

/// A ray on its way through the level, at the moment when it enters a sector.
#[derive(Clone, Debug)]
pub struct PortalWalk {
    pub ray: SectorRay,
    /// The distance at which the ray entered its current sector.
    pub entered_at: f64,
    /// The number of links and mirrors that the ray has passed.
    pub links_crossed: u32,
    /// Two distances along the ray that differ by less than this may differ only by rounding.
    epsilon: f64,
    /// The walls that the ray crossed at the distance `entered_at`. A ray through a corner crosses several walls at
    /// one distance, so the distance alone cannot say which of them are behind it.
    just_crossed: SmallVec<[WallId; 4]>,
}

#[derive(Clone, Copy, Debug)]
pub struct WallHit {
    pub wall: WallId,
    pub distance: f64,
}

/// A horizontal band of a wall. It reaches from the bottom of the section above it down to its own `bottom`.
#[derive(Clone, Copy, Debug)]
pub struct WallSection<'a> {
    /// The kind of surface. Every opening has the kind `Pane`, whether or not a see-through texture fills it.
    pub kind: SurfaceKind,
    pub bottom: f64,
    /// The height range that the section's texture is aligned to.
    pub heights: HeightRange,
    /// The opening that this section of the wall is. `None` for a solid section.
    pub opening: Option<&'a Opening>,
}

/// The place where a ray crosses a panel, as seen from above.
pub struct PanelHit {
    pub panel: PanelId,
    pub distance: f64,
    /// The height range that the panel's texture covers at the crossing.
    pub covered: HeightRange,
}

impl SectorRay {
    pub fn new(from: Location, direction: Vector3<f64>) -> Self {
        Self { sector: from.sector, origin: from.at.coords.push(from.z), direction }
    }

    pub fn at(&self, distance: f64) -> Vector3<f64> {
        self.origin + self.direction * distance
    }

    pub fn xy_at(&self, distance: f64) -> Point {
        self.at(distance).xy().into()
    }

    pub fn location_at(&self, distance: f64) -> Location {
        Location { sector: self.sector, at: self.xy_at(distance), z: self.at(distance).z }
    }

    /// Yields the panels that the ray crosses in its sector between two distances, in no particular order.
    pub fn panels_crossed(&self, scene: Scene, near: f64, far: f64) -> impl Iterator<Item = PanelHit> {
        let sector = &scene.state.sectors[self.sector];
        let path = Segment::new(self.xy_at(near), self.xy_at(far));
        scene.panels_near(self.sector, path, scene.level.tolerance()).filter_map(move |id| {
            let panel = &scene.state.panels[id];
            let [a, b] = [panel.segment.a, panel.segment.b].map(|end| self.side_of(end));
            if (a <= 0.0) == (b <= 0.0) {
                return None;
            }
            let distance = self.distance_to_crossing(panel.segment, a, b);
            if !self.is_in_sector(scene.level, distance, near, far) {
                return None;
            }
            let sector_heights = sector.heights_at(self.xy_at(distance));
            let covered = scene.clip_to_texture(&panel.texture, panel.heights, sector_heights);
            Some(PanelHit { panel: id, distance, covered })
        })
    }

    /// Returns whether a panel or sprite at `distance` belongs to the sector that the ray crosses from `near` to `far`.
    ///
    /// Such objects are listed in every sector that they overlap, and must be counted in only one. An object that
    /// lies along a portal belongs to the near side.
    pub fn is_in_sector(&self, level: &Level, distance: f64, near: f64, far: f64) -> bool {
        let margin = level.tolerance() / 2.0 / self.direction.norm();
        let start = if near > 0.0 { near + margin } else { 0.0 };
        start < distance && distance <= far + margin
    }

    /// Returns a number that is positive if a point is to the left of the ray, and negative if it is to the right.
    fn side_of(&self, point: Point) -> f64 {
        self.direction.xy().perp(&(point.coords - self.origin.xy()))
    }

    /// Returns the distance along the ray to where it crosses a segment. `a` and `b` are the values of `side_of` for
    /// the segment's ends, and must differ in sign.
    fn distance_to_crossing(&self, segment: Segment, a: f64, b: f64) -> f64 {
        let direction: Vector = self.direction.xy();
        let crossing = segment.at(a / (a - b));
        (crossing.coords - self.origin.xy()).dot(&direction) / direction.norm_squared()
    }

    /// Returns the distance at which the ray's line leaves a sector through a wall. The distance is negative if that
    /// point is behind the origin.
    ///
    /// From inside a sector, a wall's end `a` is on the right. So the line leaves through the wall if `a` is to its
    /// right and `b` to its left, and the opposite order is a back face. A corner exactly on the line counts as being
    /// to the right. Both walls at a corner get the same answer for it, so no ray can slip between them.
    #[inline(always)]
    pub fn exit_distance(&self, wall: &Curve) -> Option<f64> {
        let [a, b] = [wall.a, wall.b].map(|end| self.side_of(end));
        if wall.is_straight() {
            (a <= 0.0 && b > 0.0).then(|| self.distance_to_crossing(wall.chord(), a, b))
        } else {
            wall.exit(self.origin.xy().into(), self.direction.xy(), [a <= 0.0, b <= 0.0])
        }
    }
}

impl PortalWalk {
    pub fn new(level: &Level, ray: SectorRay) -> Self {
        let epsilon = level.epsilon() / ray.direction.norm();
        Self { ray, entered_at: 0.0, links_crossed: 0, epsilon, just_crossed: SmallVec::new() }
    }

    /// Returns the wall by which the ray leaves its sector, unless that is `max_distance` away or more.
    #[inline]
    pub fn nearest_wall_ahead(&self, level: &Level, max_distance: f64) -> Option<WallHit> {
        let ray = &self.ray;
        let min_distance = (self.entered_at - self.epsilon).max(0.0);
        let intersect = |wall: WallId| {
            let distance = ray.exit_distance(&level.walls[wall].curve)?;
            // The quadrant test. A line crosses walls both ahead of the eye and behind it. The crossings ahead lie in
            // the same quadrant as the ray's direction, which is to say that their distance is positive.
            let is_ahead = distance > min_distance && !self.just_crossed.contains(&wall);
            (is_ahead && distance < max_distance).then_some(distance)
        };
        let origin = ray.origin.xy().into();
        let (wall, distance) = level.first_wall_hit(
            ray.sector,
            origin,
            ray.direction.xy(),
            min_distance..=max_distance,
            intersect,
        )?;
        Some(WallHit { wall, distance: distance.max(self.entered_at) })
    }

    /// Divides a wall, at the point where the ray hits it, into sections from the top down. The last section has no
    /// lower limit. A section is empty if its bottom is not below that of the sections before it.
    #[inline]
    pub fn wall_sections<'a>(&self, scene: Scene<'a>, hit: WallHit) -> SmallVec<[WallSection<'a>; 6]> {
        let wall = &scene.level.walls[hit.wall];
        let point = self.ray.xy_at(hit.distance);
        let sector_heights = scene.state.sectors[self.ray.sector].heights_at(point);
        let mut sections = SmallVec::new();

        // Appends the sections of one solid part of the wall, from the top down: sky above `skyline`, each band that
        // has its own texture, and then `kind` down to `bottom`.
        let add_solid =
            |sections: &mut SmallVec<_>, kind, heights: HeightRange, bottom: f64, skyline: f64| {
                let heights = HeightRange { top: heights.top.min(skyline), ..heights };
                let mut add = |kind, bottom, heights| {
                    sections.push(WallSection { kind, bottom, heights, opening: None })
                };
                if skyline < f64::INFINITY {
                    add(SurfaceKind::Sky, skyline.max(bottom), heights);
                }
                for (band, edge) in (0..).zip(&wall.bands) {
                    let edge = edge.at(point);
                    add(SurfaceKind::Band(band), edge.max(bottom), HeightRange { bottom: edge, ..heights });
                }
                add(kind, bottom, heights);
            };

        let mut kind = if wall.openings.is_empty() { SurfaceKind::Wall } else { SurfaceKind::Upper };
        let mut top = sector_heights.top;
        for (index, opening) in (0..).zip(&wall.openings) {
            let behind = scene.state.heights_behind(opening, point);
            let open = sector_heights.intersection(behind).intersection(opening.frame);
            // As in Doom, no wall is drawn between two sky ceilings, so outdoor areas can have different heights.
            let is_between_skies =
                index == 0 && scene.is_under_sky(self.ray.sector) && scene.is_under_sky(opening.sector);
            let skyline = if is_between_skies { wall.top.min(behind.top) } else { wall.top };
            add_solid(&mut sections, kind, HeightRange { bottom: open.top, top }, open.top, skyline);
            let pane = SurfaceKind::Pane(index);
            sections.push(WallSection {
                kind: pane,
                bottom: open.bottom,
                heights: open,
                opening: Some(opening),
            });
            kind = SurfaceKind::Lower;
            top = open.bottom;
        }
        add_solid(&mut sections, kind, HeightRange { top, ..sector_heights }, f64::NEG_INFINITY, wall.top);
        sections
    }

    /// Returns the height range that an opening's pane (its glass or fence) covers, or `None` if it has no pane.
    pub fn pane_heights(&self, scene: Scene, hit: WallHit, section: &WallSection) -> Option<HeightRange> {
        let pane = section.opening?.pane.as_ref()?;
        let sector_heights = scene.state.sectors[self.ray.sector].heights_at(self.ray.xy_at(hit.distance));
        Some(scene.clip_to_texture(pane, section.heights, sector_heights))
    }

    /// Returns the ray's traversal state after it passes through an opening in the wall that it hit.
    #[inline]
    pub fn through(&self, hit: WallHit, opening: &Opening) -> Self {
        let mut next = self.beyond(hit);
        next.ray.sector = opening.sector;
        if let Some(link) = &opening.link {
            // The whole ray is transformed to the link's far side, as if the eye had been there all along.
            let SectorRay { origin, direction, .. } = self.ray;
            let transform = &link.transform;
            next.ray.origin = transform.point(origin.xy().into()).coords.push(origin.z + transform.z_offset);
            next.ray.direction = transform.vector(direction.xy()).push(direction.z);
            next.links_crossed += 1;
            next.just_crossed.clear();
        }
        next
    }

    /// Returns the ray's traversal state just beyond the wall that it hit, without changing its sector.
    #[inline]
    pub fn beyond(&self, hit: WallHit) -> Self {
        let mut next = Self { entered_at: hit.distance, just_crossed: SmallVec::new(), ..*self };
        if hit.distance <= self.entered_at + self.epsilon {
            next.just_crossed.clone_from(&self.just_crossed);
        }
        next.just_crossed.push(hit.wall);
        next
    }
}
