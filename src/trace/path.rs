//! Follows one ray from sector to sector, and reports all that it meets, the nearest first.

use std::ops::ControlFlow;

use nalgebra::Vector3;
use smallvec::SmallVec;

use crate::cast::{Part, Scene, Step, covered};
use crate::geometry::{Point, Segment};
use crate::level::{Gap, Opening, Room, SectorId, WallId};
use crate::render::{Haze, STEP_BUDGET, WARP_BUDGET};

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub sector: SectorId,
    pub origin: Vector3<f64>,
    pub direction: Vector3<f64>,
}

/// A surface, or something that the ray may pass through.
#[derive(Clone, Copy)]
pub struct Meeting {
    /// As it runs in the sector where this is.
    pub ray: Ray,
    pub time: f64,
    pub part: Part,
    pub wall: Option<WallId>,
    /// Of an upright part.
    pub heights: Gap,
    /// Of the way so far.
    pub haze: Haze,
    pub warps: u32,
    pub is_mirrored: bool,
}

impl Ray {
    pub fn at(&self, time: f64) -> Vector3<f64> {
        self.origin + self.direction * time
    }

    pub fn plan_at(&self, time: f64) -> Point {
        self.at(time).xy().into()
    }
}

impl Meeting {
    /// As much of a step as says what things are made of.
    pub fn step(&self) -> Step {
        Step { sector: self.ray.sector, wall: self.wall, far: self.time, ..Step::default() }
    }

    pub fn is_layer(&self) -> bool {
        matches!(self.part, Part::Pane(_) | Part::Panel(_) | Part::Thing(_))
    }
}

/// Shows each layer to `visit`, which may end it there. Returns the last meeting: with a surface, or with
/// [`Part::Void`] at the time `limit` or where the budget ran out.
pub fn follow(
    scene: Scene,
    ray: Ray,
    limit: f64,
    mut visit: impl FnMut(&Meeting) -> ControlFlow<()>,
) -> Meeting {
    let Scene { level, state } = scene;
    let mut at = Meeting {
        ray,
        time: 0.0,
        part: Part::Void,
        wall: None,
        heights: Gap::ENDLESS,
        haze: Haze::CLEAR,
        warps: 0,
        is_mirrored: false,
    };
    let (speed, slack, mut crossed) =
        (ray.direction.norm(), level.slack() / ray.direction.norm(), SmallVec::<[WallId; 4]>::new());
    for _ in 0..STEP_BUDGET {
        let (ray, near, room) = (at.ray, at.time, &state.rooms[at.ray.sector]);
        let (flat, until) = leaving_by_plane(room, &ray, near, limit);
        let exit = nearest_wall(scene, &ray, [near - slack, until], &crossed);
        let far = exit.map_or(until, |exit| exit.1.max(near));
        if far.is_infinite() {
            break;
        }
        let hazed = |time: f64| Meeting { time, haze: at.haze.beyond(room.fog, (time - near) * speed), ..at };
        if !room.panels.is_empty() || !room.things.is_empty() {
            for (time, part, heights) in contents(scene, &ray, near, far) {
                let meeting = Meeting { part, heights, ..hazed(time) };
                if visit(&meeting).is_break() {
                    return meeting;
                }
            }
        }
        at = Meeting { wall: exit.map(|exit| exit.0), part: flat, ..hazed(far) };
        let Some(wall) = at.wall else { return at };
        let Some(opening) = pass(scene, wall, &mut at) else { return at };
        if at.part != Part::Void && visit(&at).is_break() {
            return at;
        }
        if far > near + slack {
            crossed.clear();
        }
        crossed.push(wall);
        at.ray.sector = opening.sector;
        if let Some(transform) = opening.link.as_ref().map(|link| &link.transform) {
            at.ray.origin =
                transform.point(ray.origin.xy().into()).coords.push(ray.origin.z + transform.lift);
            at.ray.direction = transform.vector(ray.direction.xy()).push(ray.direction.z);
            (at.warps, at.haze, at.is_mirrored) =
                (at.warps + 1, at.haze.faded(at.warps + 1), at.is_mirrored | transform.reflects());
            crossed.clear();
            if at.warps > WARP_BUDGET {
                break;
            }
        }
    }
    Meeting { part: Part::Void, ..at }
}

/// The floor or the ceiling, and when; or void at the limit.
fn leaving_by_plane(room: &Room, ray: &Ray, near: f64, limit: f64) -> (Part, f64) {
    let mut first = (Part::Void, limit);
    for (part, plane, up) in
        [(Part::Floor, &room.floor.plane, 1.0), (Part::Ceiling, &room.ceiling.plane, -1.0)]
    {
        let closing = plane.gradient.dot(&ray.direction.xy()) - ray.direction.z;
        let time = ((ray.origin.z - plane.at(ray.origin.xy().into())) / closing).max(near);
        if closing * up > 0.0 && time < first.1 {
            first = (part, time);
        }
    }
    first
}

/// As in a column, a corner on the ray counts as right of it, so that no ray slips between two walls.
fn nearest_wall(
    Scene { level, .. }: Scene,
    ray: &Ray,
    [from, until]: [f64; 2],
    crossed: &[WallId],
) -> Option<(WallId, f64)> {
    let (sector, origin, way) =
        (&level.sectors[ray.sector], Point::from(ray.origin.xy()), ray.direction.xy());
    let nearest = std::cell::Cell::new((
        None,
        until.min(sector.tree.bounds().reach(origin, way) / way.norm_squared() + level.tolerance()),
    ));
    let start = origin + way * from;
    for id in sector
        .tree
        .search(|bounds| {
            Segment::new(start, origin + way * nearest.get().1).may_reach(bounds, level.tolerance())
        })
        .map(|item| sector.wall(item))
    {
        let wall = &level.walls[id].curve;
        let [a, b] = [wall.a, wall.b].map(|end| way.perp(&(end - origin)));
        let time = match wall.is_straight() {
            true => (a <= 0.0 && b > 0.0)
                .then(|| (wall.chord().at(a / (a - b)) - origin).dot(&way) / way.norm_squared()),
            false => wall.exit(origin, way, [a <= 0.0, b <= 0.0]),
        };
        if let Some(time) =
            time.filter(|&time| time > from.max(0.0) && time < nearest.get().1 && !crossed.contains(&id))
        {
            nearest.set((Some(id), time));
        }
    }
    nearest.get().0.zip(Some(nearest.get().1))
}

/// The panels and things between two times, the nearest first. A thing counts where the ray passes its middle.
fn contents(scene: Scene, ray: &Ray, near: f64, far: f64) -> SmallVec<[(f64, Part, Gap); 4]> {
    let (Scene { level, state }, origin, way) = (scene, Point::from(ray.origin.xy()), ray.direction.xy());
    let (room, margin, mut found) =
        (&state.rooms[ray.sector], level.tolerance() / 2.0 / ray.direction.norm(), SmallVec::<[_; 4]>::new());
    // One that lies along a wall belongs to the near side of it.
    let is_here = |time: f64| time > if near > 0.0 { near + margin } else { 0.0 } && time <= far + margin;
    for &id in &room.panels {
        let panel = &state.panels[id];
        let [a, b] = [panel.segment.a, panel.segment.b].map(|end| way.perp(&(end - origin)));
        let time = (panel.segment.at(a / (a - b)) - origin).dot(&way) / way.norm_squared();
        if (a <= 0.0) != (b <= 0.0)
            && is_here(time)
            && covered(scene, &panel.skin, panel.heights, room.gap(ray.plan_at(time))).holds(ray.at(time).z)
        {
            found.push((time, Part::Panel(id), panel.heights));
        }
    }
    for &id in &room.things {
        let (thing, offset) = (&state.things[id], state.things[id].shown_at() - origin);
        if way.perp(&offset).powi(2)
            <= (level.kinds[thing.kind].reach[0].max(level.body.height)).powi(2) * way.norm_squared()
        {
            let time = super::surface::time_of_thing(scene, ray, id);
            found
                .extend(time.filter(|&time| is_here(time)).map(|time| (time, Part::Thing(id), Gap::ENDLESS)));
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found
}

/// The opening that the ray goes through, if any. It sets the part that is there: the wall's, a pane, or void for air.
fn pass<'a>(scene: Scene<'a>, wall: WallId, at: &mut Meeting) -> Option<&'a Opening> {
    let Scene { level, state } = scene;
    let (wall, room, point, z) =
        (&level.walls[wall], &state.rooms[at.ray.sector], at.ray.plan_at(at.time), at.ray.at(at.time).z);
    let (whole, mut sky_from) = (room.gap(point), wall.top);
    (at.part, at.heights) = (if wall.openings.is_empty() { Part::Wall } else { Part::Upper }, whole);
    for (index, opening) in (0..).zip(&wall.openings) {
        let beyond = opening.beyond(&state.rooms[opening.sector], point);
        let gap = whole.within(beyond).within(opening.frame);
        if z > gap.top {
            if index == 0 && scene.is_under_sky(at.ray.sector) && scene.is_under_sky(opening.sector) {
                sky_from = sky_from.min(beyond.top);
            }
            at.heights.bottom = gap.top;
            break;
        }
        if z > gap.bottom {
            let has_pane =
                opening.pane.as_ref().is_some_and(|pane| covered(scene, pane, gap, whole).holds(z));
            (at.part, at.heights) = (if has_pane { Part::Pane(index) } else { Part::Void }, gap);
            return Some(opening);
        }
        (at.part, at.heights.top) = (Part::Lower, gap.bottom);
    }
    at.heights.top = at.heights.top.min(sky_from);
    if z > sky_from {
        at.part = Part::Sky;
    } else if let Some((storey, &floor)) = (0..).zip(&wall.storeys).find(|(_, floor)| z > **floor) {
        (at.part, at.heights.bottom) = (Part::Storey(storey), floor);
    }
    None
}
