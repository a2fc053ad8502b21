//! Finds the place in the level where each texel of a chart is measured.
//!
//! A texel near the edge of a surface may lie outside it, and still affects the interpolated light inside. If the
//! surface carries on into the next sector, the texel is measured there, so that the two show no seam. Otherwise it is
//! moved back inside, so that no light leaks through the wall.

use std::cell::Cell;

use nalgebra::Vector3;

use super::chart::{Chart, ChartShape, Face};
use super::grid::Lattice;
use crate::geometry::{Bounds, Curve, Point, Segment, Vector};
use crate::level::{HeightRange, Location, Scene, SectorId, WallId};
use crate::query::{
    Blocking, Leg, PortalWalk, RayLimits, SectorRay, Surface, SurfaceKind, WallHit, follow_ray, move_point,
};
use crate::render::lighting::Receiver;

/// How far outside its sector a point may be, in lattice spacings, to be measured in the next sector, and to be moved
/// back inside. Points that are further out have no effect on what is seen.
const MAX_CONTINUED_SPACINGS: f64 = 2.3;
const MAX_CLAMPED_SPACINGS: f64 = 1.5;
/// A point that is moved back inside goes this many spacings from the edge, because the very corner is darker than the
/// area that the point stands for.
const INSET_SPACINGS: f64 = 0.25;
/// The radius, in spacings, of the discs that are tested for being wholly inside the sector.
const INNER_DISC_SPACINGS: f64 = 4.0;
/// A point in front of a wall is taken to be inside the sector if it is this far from the wall's ends.
const CORNER_METRES: f64 = 0.05;
/// Barriers between two points are looked for this far off the surface.
const BARRIER_HEIGHT_METRES: f64 = 0.02;
const BARRIER_RAY_LIMITS: RayLimits = RayLimits { distance: 1.0, sectors: 16, links: 1 };
/// Two neighbouring points whose receivers are further apart than this have a link between them.
const MAX_NEIGHBOUR_SPACINGS: f64 = 4.0;

/// Finds the receivers for the points of one lattice on one chart.
pub struct ReceiverFinder<'a> {
    scene: Scene<'a>,
    shape: &'a ChartShape,
    /// The distance between the lattice's points.
    spacing: f64,
    /// The centre and the radius of a disc that is known to lie inside the sector, which saves most tests for that.
    inner_disc: Cell<(Point, f64)>,
}

impl<'a> ReceiverFinder<'a> {
    pub fn new(scene: Scene<'a>, shape: &'a ChartShape, lattice: &Lattice) -> Self {
        let receivers = Self { scene, shape, spacing: lattice.spacing.max(), inner_disc: Cell::default() };
        if shape.curve.is_none() {
            let half_diagonal = (lattice.point(lattice.len() - 1) - lattice.origin) / 2.0;
            receivers
                .try_inner_disc(lattice.origin + half_diagonal, half_diagonal.norm() + receivers.spacing);
        }
        receivers
    }

    /// Returns whether a point is inside the chart's sector, and not on one of its walls.
    fn is_inside(&self, point: Point) -> bool {
        let (centre, radius) = self.inner_disc.get();
        (point - centre).norm_squared() < radius * radius
            || (self.shape.curve.is_none() && self.try_inner_disc(point, INNER_DISC_SPACINGS * self.spacing))
            || self.try_inner_disc(point, self.scene.level.tolerance() / 4.0)
    }

    fn try_inner_disc(&self, centre: Point, radius: f64) -> bool {
        let level = self.scene.level;
        let sector = self.shape.chart.sector;
        let is_clear = level.walls_near(sector, Segment::new(centre, centre), radius).next().is_none();
        let is_inside = is_clear && level.contains(sector, centre);
        if is_inside {
            self.inner_disc.set((centre, 0.9 * radius));
        }
        is_inside
    }

    /// Returns the receiver for some coordinates of the chart, or `None` if they are too far outside the surface.
    pub fn at(&self, coordinates: Point) -> Option<Receiver> {
        match &self.shape.curve {
            Some(curve) => self.on_vertical(curve, coordinates),
            None => self.on_horizontal(coordinates),
        }
    }

    fn on_vertical(&self, curve: &Curve, coordinates: Point) -> Option<Receiver> {
        let tolerance = self.scene.level.tolerance();
        let length = self.shape.bounds.max.x;
        if !(-tolerance..=length + tolerance).contains(&coordinates.x) {
            return None;
        }
        let end_margin = (4.0 * tolerance).min(length / 2.0);
        let on_curve = curve.at(coordinates.x.min(length - end_margin).max(end_margin) / length);
        let normal = curve.normal_at(on_curve);
        let at = on_curve + normal * tolerance;
        let Chart { sector, face } = self.shape.chart;
        let is_near_corner =
            coordinates.x.min(length - coordinates.x) < CORNER_METRES * self.scene.level.scale;
        let (location, turned_normal) = if matches!(face, Face::Wall(_)) && !is_near_corner {
            (Location { sector, at, z: coordinates.y }, normal)
        } else {
            self.settle(at, |_| coordinates.y, normal)?
        };

        let heights = self.scene.state.sectors[location.sector].heights_at(location.at);
        let inset = (INSET_SPACINGS * self.spacing).min(heights.height() / 4.0);
        let z = location.z.min(heights.top - inset).max(heights.bottom + inset);
        let is_near = heights.height() > 0.0 && (z - location.z).abs() <= MAX_CLAMPED_SPACINGS * self.spacing;
        let position = location.at.coords.push(z);
        is_near.then_some(Receiver {
            sector: location.sector,
            position,
            normal: Some(turned_normal.push(0.0)),
        })
    }

    fn on_horizontal(&self, point: Point) -> Option<Receiver> {
        let own_sector = self.shape.chart.sector;
        let (location, _) =
            self.settle(point, |at| self.in_sector(own_sector, at).position.z, Vector::x())?;
        let is_open = self.scene.state.sectors[location.sector].heights_at(location.at).height() > 0.0;
        is_open.then(|| self.in_sector(location.sector, self.off_panels(location)))
    }

    /// Moves a point that lies on a panel to one side of it. Otherwise it would take the light of both sides.
    fn off_panels(&self, Location { sector, at, .. }: Location) -> Point {
        let Scene { level, state } = self.scene;
        let margin = level.tolerance();
        let nearby = self.scene.panels_near(sector, Segment::new(at, at), margin);
        let touched =
            nearby.map(|panel| state.panels[panel].segment).filter(|panel| panel.distance(at) < margin);
        let mut beside =
            touched.flat_map(|panel| [2.0, -2.0].map(|side| at + panel.normal() * side * margin));
        beside.find(|&point| level.contains(sector, point)).unwrap_or(at)
    }

    /// Returns the receiver on a sector's floor or ceiling or in its air, whichever the chart is.
    fn in_sector(&self, sector: SectorId, at: Point) -> Receiver {
        let state = &self.scene.state.sectors[sector];
        let (plane, facing) = match self.shape.chart.face {
            Face::Air(layer) => {
                let z = state.floor.plane.at(at) + (f64::from(layer) + 0.5) * self.scene.level.scale;
                return Receiver::probe(self.scene, Location { sector, at, z });
            }
            Face::Ceiling => (&state.ceiling.plane, -1.0),
            _ => (&state.floor.plane, 1.0),
        };
        let z = plane.at(at) + facing * self.scene.level.tolerance() / 10.0;
        Receiver { sector, position: at.coords.push(z), normal: Some(plane.normal() * facing) }
    }

    /// Returns where a point is measured: in the chart's sector, in a sector into which the surface continues, or moved
    /// back inside. `height_at` gives the surface's height, and `direction` is returned as any links turn it.
    fn settle(
        &self,
        point: Point,
        height_at: impl Fn(Point) -> f64,
        direction: Vector,
    ) -> Option<(Location, Vector)> {
        let level = self.scene.level;
        let sector = self.shape.chart.sector;
        let location_at = |at: Point| Location { sector, at, z: height_at(at) };
        if self.is_inside(point) {
            return Some((location_at(point), direction));
        }
        let walls =
            level.walls_near(sector, Segment::new(point, point), MAX_CONTINUED_SPACINGS * self.spacing);
        let curves = walls.map(|wall| &level.walls[wall].curve);
        let (distance, curve) =
            curves.map(|curve| (curve.distance(point), curve)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        // Returns a point in front of the nearest wall, which is also kept away from that wall's ends.
        let inside = |inset: f64| {
            let margin = (inset / curve.length()).min(0.5);
            let on_wall = curve.at(curve.fraction_at(point).clamp(margin, 1.0 - margin));
            Some(on_wall + curve.normal_at(on_wall) * inset).filter(|&at| level.contains(sector, at))
        };
        let at_edge =
            inside(2.0 * level.tolerance()).or_else(|| level.nudge_inside(sector, curve.nearest(point)))?;
        if let Some(continued) = self.continue_to(location_at(at_edge), location_at(point), direction) {
            return Some(continued);
        }
        let is_near = distance <= MAX_CLAMPED_SPACINGS * self.spacing;
        is_near.then(|| (location_at(inside(INSET_SPACINGS * self.spacing).unwrap_or(at_edge)), direction))
    }

    /// Moves from a place in the chart's sector to a point outside it, if the surface continues all the way there.
    fn continue_to(&self, from: Location, to: Location, direction: Vector) -> Option<(Location, Vector)> {
        let Scene { level, state } = self.scene;
        let moved = move_point(self.scene, from, to.at, from.z)?;
        let is_in_open_air = |leg: &Leg| {
            let Some((wall, behind)) = leg.exit else { return true };
            level.walls[wall].openings.iter().filter(|opening| opening.sector == behind).any(|opening| {
                let gap = state.opening_heights(leg.from.sector, opening, leg.to);
                let z = leg.from.z.min(gap.top).max(gap.bottom);
                let is_covered = opening.pane.is_some() || opening.door.is_some();
                !is_covered && gap.height() > 0.0 && (z - leg.from.z).abs() <= 10.0 * level.tolerance()
            })
        };
        let location = Location { z: to.z + moved.transform.z_offset, ..moved.location };
        let is_same_plane = self.shape.chart.face.is_air()
            || self.shape.curve.is_some()
            || (self.in_sector(location.sector, location.at).position.z - location.z).abs()
                <= level.tolerance();
        // A point on a solid wall is left a rounding error away from it, where half of its rays would be stopped.
        let has_left = location.sector != from.sector || moved.legs.len() > 1;
        let is_on_portal = || {
            let mut walls = level.walls_near(from.sector, Segment::new(to.at, to.at), level.tolerance());
            walls.all(|wall| !level.walls[wall].openings.is_empty())
        };
        (is_same_plane && moved.legs.iter().all(is_in_open_air) && (has_left || is_on_portal()))
            .then(|| (location, moved.transform.vector(direction).normalize()))
    }

    /// Returns whether something opaque stands between two neighbouring receivers, such as a thin wall or a panel.
    pub fn are_separated(&self, a: &Receiver, b: &Receiver) -> bool {
        let level = self.scene.level;
        // Only a panel can stand across a wall, or in a part of a floor that has no walls near it.
        let (centre, radius) = self.inner_disc.get();
        let is_clear_of_walls = |receiver: &Receiver| {
            self.shape.curve.is_some() || (receiver.location().at - centre).norm_squared() < radius * radius
        };
        let has_panels = |receiver: &Receiver| !self.scene.state.sectors[receiver.sector].panels.is_empty();
        if [a, b].into_iter().all(|receiver| is_clear_of_walls(receiver) && !has_panels(receiver)) {
            return false;
        }
        let lifted = |receiver: &Receiver| {
            receiver.position + receiver.normal.unwrap_or_default() * BARRIER_HEIGHT_METRES * level.scale
        };
        let direction = lifted(b) - lifted(a);
        // The coordinates of two receivers on opposite sides of a link cannot be compared.
        if direction.xy().norm() > MAX_NEIGHBOUR_SPACINGS * self.spacing || direction.xy() == Vector::zeros()
        {
            return false;
        }
        let origin = if self.shape.curve.is_some() { a.position } else { lifted(a) };
        let ray = SectorRay { sector: a.sector, origin, direction };
        let mut steps = follow_ray(self.scene, ray, BARRIER_RAY_LIMITS);
        match steps.find_map(|step| step.first_obstacle(self.scene, Blocking::Sight)) {
            None | Some((SurfaceKind::Void | SurfaceKind::Floor | SurfaceKind::Ceiling, _)) => false,
            Some((SurfaceKind::Panel(panel), _)) => {
                let is_own =
                    [Face::PanelFront(panel), Face::PanelBack(panel)].contains(&self.shape.chart.face);
                !is_own && !self.scene.state.panels[panel].is_decal
            }
            // The straight line between two points of a pillar goes through the pillar itself.
            Some(_) => self.shape.curve.is_none(),
        }
    }
}

/// Returns the range of a chart's coordinates in which there is something to light, within one tile's `range`.
pub fn used_bounds(scene: Scene, shape: &ChartShape, range: [f64; 2]) -> Bounds {
    const SAMPLES: u32 = 4;
    let Some(curve) = shape.curve else { return shape.bounds };
    let length = shape.bounds.max.x;
    let sector = shape.chart.sector;
    let heights_at = |sample: u32| {
        let along = range[0] + (range[1] - range[0]) * f64::from(sample) / f64::from(SAMPLES);
        let point = curve.at((along / length).clamp(0.0, 1.0));
        let heights = match shape.chart.face {
            Face::Wall(wall) => textured_heights(scene, sector, wall, point)?,
            Face::PanelFront(panel) | Face::PanelBack(panel) => scene.state.panels[panel].heights,
            _ => return None,
        };
        Some(heights.intersection(scene.state.sectors[sector].heights_at(point)))
    };
    let heights =
        (0..=SAMPLES).filter_map(heights_at).reduce(HeightRange::hull).unwrap_or(HeightRange::UNBOUNDED);
    Bounds { min: Point::new(0.0, heights.bottom), max: Point::new(length, heights.top) }
}

/// Returns the range of heights that holds all the solid sections and panes of a wall, at one point of it.
fn textured_heights(scene: Scene, sector: SectorId, wall: WallId, point: Point) -> Option<HeightRange> {
    let ray = SectorRay { sector, origin: point.coords.push(0.0), direction: Vector3::x() };
    let sections = PortalWalk::new(scene.level, ray).wall_sections(scene, WallHit { wall, distance: 0.0 });
    let textured = sections.iter().filter(|section| {
        let material = Surface { kind: section.kind, sector, wall: Some(wall) }.material(scene);
        section.heights.height() > 0.0 && material.is_some_and(|material| !material.is_sky())
    });
    textured.map(|section| section.heights).reduce(HeightRange::hull)
}
