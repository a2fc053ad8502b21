//! Follows one ray from sector to sector, and reports all that it meets, the nearest first.

use std::ops::ControlFlow;

use nalgebra::Vector3;
use smallvec::SmallVec;

use crate::geometry::{Point, Segment};
use crate::level::{HeightRange, Opening, SectorId, SectorState, WallId};
use crate::query::{Scene, Step, SurfaceKind, clip_to_texture};
use crate::render::{MAX_LINKS, MAX_SECTORS_PER_RAY, RayFog};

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
    pub part: SurfaceKind,
    pub wall: Option<WallId>,
    /// Of an upright part.
    pub heights: HeightRange,
    /// Of the way so far.
    pub haze: RayFog,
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
        matches!(self.part, SurfaceKind::Pane(_) | SurfaceKind::Panel(_) | SurfaceKind::Thing(_))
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
        part: SurfaceKind::Void,
        wall: None,
        heights: HeightRange::UNBOUNDED,
        haze: RayFog::CLEAR,
        warps: 0,
        is_mirrored: false,
    };
    let speed = ray.direction.norm();
    let slack = level.epsilon() / ray.direction.norm();
    let mut crossed = SmallVec::<[WallId; 4]>::new();
    for _ in 0..MAX_SECTORS_PER_RAY {
        let ray = at.ray;
        let near = at.time;
        let room = &state.sectors[at.ray.sector];
        let (flat, until) = leaving_by_plane(room, &ray, near, limit);
        let exit = nearest_wall(scene, &ray, [near - slack, until], &crossed);
        let far = exit.map_or(until, |exit| exit.1.max(near));
        if far.is_infinite() {
            break;
        }
        let hazed = |time: f64| Meeting { time, haze: at.haze.after(room.fog, (time - near) * speed), ..at };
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
        if at.part != SurfaceKind::Void && visit(&at).is_break() {
            return at;
        }
        if far > near + slack {
            crossed.clear();
        }
        crossed.push(wall);
        at.ray.sector = opening.sector;
        if let Some(transform) = opening.link.as_ref().map(|link| &link.transform) {
            at.ray.origin =
                transform.point(ray.origin.xy().into()).coords.push(ray.origin.z + transform.z_offset);
            at.ray.direction = transform.vector(ray.direction.xy()).push(ray.direction.z);
            (at.warps, at.haze, at.is_mirrored) =
                (at.warps + 1, at.haze.after_link(at.warps + 1), at.is_mirrored | transform.reflects());
            crossed.clear();
            if at.warps > MAX_LINKS {
                break;
            }
        }
    }
    Meeting { part: SurfaceKind::Void, ..at }
}

/// The floor or the ceiling, and when; or void at the limit.
fn leaving_by_plane(room: &SectorState, ray: &Ray, near: f64, limit: f64) -> (SurfaceKind, f64) {
    let mut first = (SurfaceKind::Void, limit);
    for (part, plane, up) in
        [(SurfaceKind::Floor, &room.floor.plane, 1.0), (SurfaceKind::Ceiling, &room.ceiling.plane, -1.0)]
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
    let sector = &level.sectors[ray.sector];
    let origin = Point::from(ray.origin.xy());
    let way = ray.direction.xy();
    let nearest = std::cell::Cell::new((
        None,
        until.min(sector.bvh.bounds().max_along(origin, way) / way.norm_squared() + level.tolerance()),
    ));
    let start = origin + way * from;
    for id in sector
        .bvh
        .search(|bounds| {
            Segment::new(start, origin + way * nearest.get().1).may_come_within(bounds, level.tolerance())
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
fn contents(scene: Scene, ray: &Ray, near: f64, far: f64) -> SmallVec<[(f64, SurfaceKind, HeightRange); 4]> {
    let Scene { level, state } = scene;
    let origin = Point::from(ray.origin.xy());
    let way = ray.direction.xy();
    let room = &state.sectors[ray.sector];
    let margin = level.tolerance() / 2.0 / ray.direction.norm();
    let mut found = SmallVec::<[_; 4]>::new();
    // One that lies along a wall belongs to the near side of it.
    let is_here = |time: f64| time > if near > 0.0 { near + margin } else { 0.0 } && time <= far + margin;
    for &id in &room.panels {
        let panel = &state.panels[id];
        let [a, b] = [panel.segment.a, panel.segment.b].map(|end| way.perp(&(end - origin)));
        let time = (panel.segment.at(a / (a - b)) - origin).dot(&way) / way.norm_squared();
        if (a <= 0.0) != (b <= 0.0)
            && is_here(time)
            && clip_to_texture(scene, &panel.texture, panel.heights, room.heights_at(ray.plan_at(time)))
                .contains(ray.at(time).z)
        {
            found.push((time, SurfaceKind::Panel(id), panel.heights));
        }
    }
    for &id in &room.things {
        let thing = &state.things[id];
        let offset = state.things[id].drawn_at() - origin;
        if way.perp(&offset).powi(2)
            <= (level.kinds[thing.kind].extent[0].max(level.body.height)).powi(2) * way.norm_squared()
        {
            let time = super::surface::time_of_thing(scene, ray, id);
            found.extend(
                time.filter(|&time| is_here(time))
                    .map(|time| (time, SurfaceKind::Thing(id), HeightRange::UNBOUNDED)),
            );
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found
}

/// The opening that the ray goes through, if any. It sets the part that is there: the wall's, a pane, or void for air.
fn pass<'a>(scene: Scene<'a>, wall: WallId, at: &mut Meeting) -> Option<&'a Opening> {
    let Scene { level, state } = scene;
    let wall = &level.walls[wall];
    let room = &state.sectors[at.ray.sector];
    let point = at.ray.plan_at(at.time);
    let z = at.ray.at(at.time).z;
    let whole = room.heights_at(point);
    let mut sky_from = wall.top;
    at.part = if wall.openings.is_empty() { SurfaceKind::Wall } else { SurfaceKind::Upper };
    at.heights = whole;
    for (index, opening) in (0..).zip(&wall.openings) {
        let beyond = opening.heights_behind(&state.sectors[opening.sector], point);
        let gap = whole.intersection(beyond).intersection(opening.frame);
        if z > gap.top {
            if index == 0 && scene.is_under_sky(at.ray.sector) && scene.is_under_sky(opening.sector) {
                sky_from = sky_from.min(beyond.top);
            }
            at.heights.bottom = gap.top;
            break;
        }
        if z > gap.bottom {
            let has_pane = opening
                .pane
                .as_ref()
                .is_some_and(|pane| clip_to_texture(scene, pane, gap, whole).contains(z));
            at.part = if has_pane { SurfaceKind::Pane(index) } else { SurfaceKind::Void };
            at.heights = gap;
            return Some(opening);
        }
        at.part = SurfaceKind::Lower;
        at.heights.top = gap.bottom;
    }
    at.heights.top = at.heights.top.min(sky_from);
    if z > sky_from {
        at.part = SurfaceKind::Sky;
    } else if let Some((storey, &floor)) = (0..).zip(&wall.storeys).find(|(_, floor)| z > **floor) {
        at.part = SurfaceKind::Storey(storey);
        at.heights.bottom = floor;
    }
    None
}
