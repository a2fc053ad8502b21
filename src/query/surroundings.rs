//! Gathers what a body can collide with: the obstacles around it, and the floors and ceilings that limit its height.

use smallvec::{SmallVec, smallvec};

use super::cylinder::{Cylinder, height_tolerance};
use crate::geometry::{Curve, Point, Segment, Transform};
use crate::level::{HeightRange, Link, Location, Opening, Scene, SectorId, ThingId};

/// A shape that a body collides with. A wall or a panel is a curve with no radius, and a thing, such as a creature, is
/// a curve of zero length with a radius.
pub struct Obstacle {
    pub curve: Curve,
    pub radius: f64,
}

/// The obstacles and height limits near a body, in the coordinates of the body's own sector.
pub struct Surroundings {
    pub obstacles: SmallVec<[Obstacle; 16]>,
    /// The range from the highest floor to the lowest ceiling among the sectors that the body can enter.
    pub heights: HeightRange,
    /// The other bodies that are within reach as seen from above, at any height.
    pub bodies: SmallVec<[NearbyBody; 4]>,
    /// How many of the obstacles are panels.
    pub panels: usize,
}

pub struct NearbyBody {
    pub thing: ThingId,
    pub at: Point,
    pub heights: HeightRange,
    pub position: Position,
}

/// Where another body is in relation to the one whose surroundings were gathered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Below,
    /// The two bodies share some heights, so the other body is an obstacle.
    Beside,
    Above,
}

impl Surroundings {
    /// Returns the free range of heights between the floors and bodies below, and the ceilings and bodies above.
    pub fn support(&self) -> HeightRange {
        self.bodies.iter().fold(self.heights, |free, body| match body.position {
            Position::Below => HeightRange { bottom: free.bottom.max(body.heights.top), ..free },
            Position::Beside => free,
            Position::Above => HeightRange { top: free.top.min(body.heights.bottom), ..free },
        })
    }

    pub fn bodies_at(&self, position: Position) -> impl Iterator<Item = &NearbyBody> {
        self.bodies.iter().filter(move |body| body.position == position)
    }
}

/// A sector that the body reaches into, and the link (a portal to a distant wall) that leads there, if any.
type Reached<'a> = (SectorId, Option<&'a Link>);

/// The state of the search for obstacles in one sector. Its positions are in that sector's coordinates.
struct SectorSearch<'a, 'b> {
    scene: Scene<'a>,
    body: &'b Cylinder,
    sector: SectorId,
    link: Option<&'a Link>,
    /// The transform from this sector's coordinates to those of the sector that the body is in.
    to_home: Transform,
    centre: Point,
    z: f64,
    reach: f64,
    /// The heights below the ceiling that is over the body now. The body cannot step up to anything higher.
    below_ceiling: HeightRange,
    found: &'b mut Surroundings,
}

impl Cylinder {
    /// Returns the obstacles and height limits within `reach` of a body. It flood-fills from the body's sector through
    /// every opening that the body can enter without rising above `ceiling`, and through at most one link.
    pub(super) fn surroundings(
        &self,
        scene: Scene,
        feet: Location,
        reach: f64,
        ceiling: f64,
    ) -> Surroundings {
        let heights = scene.state.sectors[feet.sector].heights_at(feet.at);
        let mut found =
            Surroundings { obstacles: SmallVec::new(), heights, bodies: SmallVec::new(), panels: 0 };
        let mut reached: SmallVec<[Reached; 8]> = smallvec![(feet.sector, None)];
        let mut next = 0;
        while let Some(&(sector, link)) = reached.get(next) {
            next += 1;
            let from_home = link.map_or(Transform::IDENTITY, |link| link.transform);
            let mut search = SectorSearch {
                scene,
                body: self,
                sector,
                link,
                to_home: link.map_or(Transform::IDENTITY, |link| link.transform.inverse()),
                centre: from_home.point(feet.at),
                z: feet.z + from_home.z_offset,
                reach,
                below_ceiling: HeightRange { top: ceiling + from_home.z_offset, ..HeightRange::UNBOUNDED },
                found: &mut found,
            };
            search.add_slopes();
            search.add_walls(&mut reached);
            if self.thing.is_some() {
                search.add_things();
            }
            if !self.is_ghost {
                search.add_panels();
            }
        }
        found
    }
}

impl<'a> SectorSearch<'a, '_> {
    fn limit_heights(&mut self, heights: HeightRange) {
        self.found.heights = self.found.heights.intersection(heights.raised(self.to_home.z_offset));
    }

    /// Narrows the free height range by a sloping floor or ceiling, which comes closest at the rim of the body's disc.
    /// If a wall cuts that point off, the slope comes closest where the rim meets the wall, which `add_walls` covers.
    fn add_slopes(&mut self) {
        let sector = &self.scene.state.sectors[self.sector];
        for gradient in [sector.floor.plane.gradient, -sector.ceiling.plane.gradient] {
            let Some(direction) = gradient.try_normalize(0.0) else { continue };
            let rim = self.centre + direction * self.reach;
            if self.scene.level.contains(self.sector, rim) {
                self.limit_heights(sector.heights_at(rim));
            }
        }
    }

    /// Adds each nearby wall as an obstacle, unless the body can pass through one of its openings. In that case, the
    /// sector behind the opening is added to `reached`.
    fn add_walls(&mut self, reached: &mut SmallVec<[Reached<'a>; 8]>) {
        let Scene { level, state } = self.scene;
        let sector = &state.sectors[self.sector];
        for wall in level.walls_near(self.sector, Segment::new(self.centre, self.centre), self.reach) {
            let wall = &level.walls[wall];
            let [from, to] = wall.curve.ends_within(self.centre, self.reach);
            self.limit_heights(sector.heights_at(from).intersection(sector.heights_at(to)));
            let is_way_in =
                self.link.is_some_and(|link| link.exit.distance(wall.curve.at(0.5)) <= level.tolerance());
            if is_way_in {
                continue;
            }
            let nearest = wall.curve.nearest(self.centre);
            let Some(opening) = wall.openings.iter().find(|opening| self.can_pass(opening, nearest)) else {
                let curve = wall.curve.map_ends(|end| self.to_home.point(end));
                self.found.obstacles.push(Obstacle { curve, radius: 0.0 });
                continue;
            };
            self.limit_heights(state.opening_heights(self.sector, opening, nearest));
            let is_second_link = self.link.is_some() && opening.link.is_some();
            let link = self.link.or(opening.link.as_deref());
            let is_known = reached.iter().any(|&(known_sector, known_link)| {
                known_sector == opening.sector && known_link.map(|link| link.id) == link.map(|link| link.id)
            });
            if !is_second_link && !is_known {
                reached.push((opening.sector, link));
            }
        }
    }

    fn can_pass(&self, opening: &Opening, point: Point) -> bool {
        let state = self.scene.state;
        let body = self.body;
        if opening.is_mirror()
            || (opening.blocks && !body.is_ghost)
            || (opening.traits.blocks_creatures && body.is_creature)
        {
            return false;
        }
        if body.max_drop.is_finite() && self.z - state.heights_behind(opening, point).bottom > body.max_drop {
            return false;
        }
        let gap = state.opening_heights(self.sector, opening, point).intersection(self.below_ceiling);
        body.fits(self.z, gap, height_tolerance(self.scene))
    }

    fn add_things(&mut self) {
        let state = self.scene.state;
        let tolerance = height_tolerance(self.scene);
        for &id in &state.sectors[self.sector].things {
            let other = &state.things[id];
            let radius = other.collision_radius;
            if (other.location.at - self.centre).norm_squared() >= (self.reach + radius).powi(2)
                || state.things[other.original].collision_radius == 0.0
                || Some(other.original) == self.body.thing
            {
                continue;
            }
            // A thing that is taller than its own room does not get in the way on the storey above.
            let home = state.things[other.original].location;
            let headroom = self.scene.open_heights(home.sector, home.at).top - home.z;
            let bottom = other.location.z;
            let heights = HeightRange { bottom, top: bottom + other.height.min(headroom) };
            let position = if heights.top <= self.z + tolerance {
                Position::Below
            } else if heights.bottom >= self.z + self.body.height - tolerance {
                Position::Above
            } else {
                Position::Beside
            };
            let at = self.to_home.point(other.location.at);
            let is_known = |body: &NearbyBody| body.thing == other.original && (body.at - at).norm() < radius;
            if self.found.bodies.iter().any(is_known) {
                continue;
            }
            if position == Position::Beside {
                self.found.obstacles.push(Obstacle { curve: Segment::new(at, at).into(), radius });
            }
            let heights = heights.raised(self.to_home.z_offset);
            self.found.bodies.push(NearbyBody { thing: other.original, at, heights, position });
        }
    }

    /// Adds each nearby panel as an obstacle, unless the body can step over it or pass under it.
    fn add_panels(&mut self) {
        let state = self.scene.state;
        let tolerance = height_tolerance(self.scene);
        for id in self.scene.panels_near(self.sector, Segment::new(self.centre, self.centre), self.reach) {
            let panel = &state.panels[id];
            let blocks = panel.blocks || (panel.blocks_creatures && self.body.is_creature);
            if !blocks || panel.segment.distance(self.centre) > self.reach {
                continue;
            }
            let above = HeightRange { bottom: panel.heights.top, ..self.below_ceiling };
            let below = HeightRange { top: panel.heights.bottom, ..HeightRange::UNBOUNDED };
            match [above, below].into_iter().find(|&gap| self.body.fits(self.z, gap, tolerance)) {
                Some(gap) => self.limit_heights(gap),
                None => {
                    let curve = self.to_home.segment(panel.segment).into();
                    self.found.obstacles.push(Obstacle { curve, radius: 0.0 });
                    self.found.panels += 1;
                }
            }
        }
    }
}
