//! Lone rays, as a laser scanner casts them.

use serde::Serialize;

use super::{Budget, Camera, Projection, Scene, Span, Strip, SurfaceKind, View};
use crate::geometry::heading;

/// A lone ray can afford to cross every sector that a map may have.
pub const BUDGET: Budget =
    Budget { steps: 1 << 20, portals: u32::MAX, links: 1000, depth: f64::INFINITY, sprites: true };

/// What a ray ended on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Hit {
    /// Any part of a wall, or a panel or pane that cannot be seen through.
    Wall,
    /// A floor.
    Floor,
    /// A ceiling.
    Ceiling,
    /// A surface that is drawn as sky.
    Sky,
    /// A thing's sprite. Only `sectorcast cast --things` stops at those.
    Thing,
    /// Nothing: the eye is outside the level, or the ray ran out of budget.
    None,
}

/// One ray, from the eye to what it hit. It serializes as a line of `sectorcast cast --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ray {
    /// Degrees counter-clockwise from east.
    pub angle: f64,
    /// What it ended on.
    pub hit: Hit,
    /// The length that it travelled.
    pub distance: f64,
    /// The cosine-corrected distance: how far it went the way that the camera faces.
    pub depth: f64,
    /// Where it ended.
    pub point: [f64; 3],
    /// The ids of the sectors that it passed through, in order.
    pub sectors: Vec<String>,
    /// In a map that was made from a grid: the cell that it hit, counted along x and y from the grid's origin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<[i64; 2]>,
}

/// `count` rays at equal angles across the camera's field of view, from right to left.
pub fn scan<'a>(
    scene: Scene<'a>,
    camera: &Camera,
    count: u32,
    things: bool,
) -> impl Iterator<Item = Ray> + use<'a> {
    let (camera, eye, mut strip) = (*camera, camera.eye_location(scene), Strip::default());
    (0..count).map(move |index| {
        let aside = camera.fov * ((f64::from(index) + 0.5) / f64::from(count) - 0.5);
        let angle = camera.angle + aside;
        let slope = camera.slope();
        let mut ray = Ray {
            angle,
            hit: Hit::None,
            distance: 0.0,
            depth: 0.0,
            point: camera.eye,
            sectors: Vec::new(),
            cell: None,
        };
        let Some(eye) = eye else { return ray };
        strip.walk(scene, View::new(eye, angle), Projection::ray(slope), 0..1, BUDGET);
        let material = |span: &Span| scene.material(&strip.step(span), span.kind);
        let stops = |layer: &Span| match layer.kind {
            SurfaceKind::Thing(_) => things,
            SurfaceKind::Player => false,
            _ => material(layer).is_some_and(|material| material.is_opaque()),
        };
        let span = &strip.shown_at(0, 0, stops).expect("each row has a span");
        ray.hit = match span.kind {
            SurfaceKind::Void => Hit::None,
            SurfaceKind::Thing(_) => Hit::Thing,
            _ if material(span).is_some_and(|material| material.is_sky()) => Hit::Sky,
            SurfaceKind::Floor => Hit::Floor,
            SurfaceKind::Ceiling => Hit::Ceiling,
            _ => Hit::Wall,
        };
        let across = strip.depth_at(scene, span, 0);
        let view = strip.view(&strip.step(span));
        let end = view.eye.at + view.forward * across;
        ray.distance = across * slope.hypot(1.0);
        ray.depth = across * heading(aside).x;
        ray.point = [end.x, end.y, view.eye.z + across * slope];
        let wall = strip
            .step(span)
            .wall
            .filter(|_| matches!(span.kind, SurfaceKind::Wall | SurfaceKind::Upper | SurfaceKind::Lower));
        ray.cell = scene.level.grid.map(|(origin, side)| {
            // Just behind the wall, and just short of its ends.
            let hair = 1e-6 * side.norm();
            let wall = wall.map(|wall| &scene.level.walls[wall]);
            let inside = wall.map_or(end, |wall| {
                end + (wall.curve.at(0.5) - end).cap_magnitude(hair) - wall.normal * hair
            }) - origin;
            [side.dot(&inside), side.perp(&inside)].map(|along| (along / side.norm_squared()).floor() as i64)
        });
        let steps = strip.steps().take(span.bundle as usize + 1);
        ray.sectors = steps.map(|step| scene.level.sectors[step.sector].id.clone()).collect();
        ray
    })
}
