//! Answers a program's questions about rays, sight and paths.

use super::things::require_finite;
use crate::game::rules::navigation::is_walkable;
use crate::game::rules::perception::{SIGHT_METRES, Target};
use crate::game::rules::{Error, ThingHandle, World};
use crate::geometry::Point;
use crate::level::{Location, Opening, SectorId, ThingId, WallId};
use crate::map::document::Place;
use crate::query::{
    Aim, Blocking, Cylinder, Hit, Looking, PathTree, RayPath, SightSearch, SurfaceKind, detour,
    has_clear_line,
};

/// Where the ray of [`World::ray`] ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit<'a> {
    /// What stopped the ray. [`Hit::None`] means that it went its whole length.
    pub hit: Hit,
    /// The thing that stopped it, which may be the player.
    pub thing: Option<ThingHandle>,
    /// The length that it travelled.
    pub distance: f64,
    /// The x, y and z of its end.
    pub point: [f64; 3],
    /// The id of the sector that it ended in.
    pub sector: &'a str,
}

/// # Queries
///
/// ```
/// # let map = sectorcast::Map::from_json(r#"{ "player": { "at": [1, 3] }, "sectors": [{ "outline": { "rect": [0, 0, 8, 6] } }] }"#);
/// # let mut world = sectorcast::World::new(&map)?;
/// let guard = world.spawn("guard", [6.0, 3.0])?;
/// let camera = world.camera();
/// assert_eq!(world.ray(camera.eye, camera.angle, camera.pitch, 50.0)?.thing, Some(guard));
/// assert!(world.can_see(guard, world.player())?);
/// assert_eq!(world.path(guard, [2.0, 5.0])?, Some(vec![[2.0, 5.0]]));
/// # Ok::<(), sectorcast::Error>(())
/// ```
impl World {
    /// Follows a ray from a point for up to some length, as a shot would fly: through portals and links, to the first surface
    /// or the body of any thing. It ignores the things that it starts inside. The angle is in degrees counter-clockwise from east,
    /// and the pitch in degrees above the horizon.
    pub fn ray(&self, from: [f64; 3], angle: f64, pitch: f64, length: f64) -> Result<RayHit<'_>, Error> {
        let reach = length.clamp(0.0, crate::map::limits::MAX_MAGNITUDE);
        require_finite(&[angle, pitch, if length.is_nan() { length } else { reach }])?;
        let from = self.locate(from.into(), None)?;
        let mut ray = RayPath::default();
        let end = ray.cast(self.scene(), Aim { from, angle, pitch, reach }, Blocking::Shots);
        let is_outside = |id: ThingId| {
            let thing = &self.state.things[id];
            (thing.drawn_at() - from.at).norm() > self.level.kinds[thing.kind].radius
                || !thing.body_heights().contains(from.z)
        };
        let body = self.first_body_hit(&ray, end.distance, 0.0, is_outside);
        let hit = match end.hit.map(|(surface, _)| surface) {
            _ if body.is_some() => Hit::Thing,
            None => Hit::None,
            Some(SurfaceKind::Floor) => Hit::Floor,
            Some(SurfaceKind::Ceiling) => Hit::Ceiling,
            Some(SurfaceKind::Sky) => Hit::Sky,
            Some(_) => Hit::Wall,
        };
        let distance = body.map_or(end.distance, |body| body.distance);
        let (Location { sector, at, z }, _) = ray.location_at(self.scene(), distance);
        let thing = body.map(|body| self.handle_of(body.thing));
        Ok(RayHit { hit, thing, distance, point: [at.x, at.y, z], sector: &self.level.sectors[sector].id })
    }

    /// Returns whether one thing could see the head or the chest of another within 100 m, whichever way it faces. Sight passes
    /// through links, glass and other things.
    pub fn can_see(&self, viewer: ThingHandle, other: ThingHandle) -> Result<bool, Error> {
        let eye = self.eye_of(self.slot_of(viewer)?);
        let other = self.slot_of(other)?;
        let thing = &self.state.things[other];
        let range = SIGHT_METRES * self.level.scale;
        let mut search = SightSearch::default();
        search.search(self.scene(), eye, range, Looking::Outwards);
        Ok(search.transforms_to(thing.location.sector).any(|transform| {
            let target = Target::new(thing, &transform.inverse(), eye.at);
            let head = target.heights.bottom + 0.95 * target.heights.height();
            let is_clear =
                |z| has_clear_line(self.scene(), Aim::between(eye, target.at, z), other, Blocking::Sight);
            target.distance < range && (is_clear(head) || is_clear(target.chest()))
        }))
    }

    /// Returns the points that a thing can walk along to get to `[x, y]` or `[x, y, z]`, ending with that. Returns `None` if
    /// there is no way among the nearest 2,048 sectors.
    ///
    /// The way leads round walls and pillars, and through the doors that creatures can open. It ignores other things and
    /// panels. At a link the points jump, so head for the first one with [`move_thing`](Self::move_thing), and ask again
    /// a few times a second.
    pub fn path(&self, thing: ThingHandle, to: impl Into<Place>) -> Result<Option<Vec<[f64; 2]>>, Error> {
        let id = self.slot_of(thing)?;
        let from = self.state.things[id].location;
        let to = self.locate(to.into(), None)?;
        let body = self.cylinder_of(id);
        let mut tree = PathTree::default();
        tree.search(self.scene(), from, f64::INFINITY, |sector, opening, point| {
            self.can_pass(&body, sector, opening, point)
        });
        let Some(last) = tree.shortest_to(to) else { return Ok(None) };

        // The points are listed from the end back to the start.
        let mut points = vec![to.at];
        let mut goal = to.at;
        let paths: Vec<_> = tree.backwards_from(last).collect();
        for (index, path) in paths.iter().enumerate() {
            let is_obstacle = |wall: WallId| {
                let wall = &self.level.walls[wall];
                !wall
                    .openings
                    .iter()
                    .any(|opening| self.can_pass(&body, path.sector, opening, wall.curve.at(0.5)))
            };
            let turns = detour(&self.level, path.sector, [path.entry, goal], body.radius, is_obstacle);
            points.extend(turns.into_iter().flatten().rev());
            if let Some(previous) = paths.get(index + 1) {
                // A point just beyond the portal makes the thing cross it.
                let back = path.transform.inverse().then(&previous.transform);
                points.push(back.point(path.entry - path.back_direction * body.radius / 2.0));
                goal = back.point(path.entry);
            }
        }
        Ok(Some(points.into_iter().rev().map(Into::into).collect()))
    }

    fn can_pass(&self, body: &Cylinder, sector: SectorId, opening: &Opening, point: Point) -> bool {
        let floors = [
            self.state.sectors[sector].floor.plane.at(point),
            self.state.heights_behind(opening, point).bottom,
        ];
        !opening.is_mirror() && is_walkable(self.scene(), body, sector, opening, point, floors)
    }
}
