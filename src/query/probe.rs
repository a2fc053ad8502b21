//! One short ray for the rules of play: a glance, a shot, or a projectile's flight in a tick.

use super::{Budget, Projection, Scene, Span, Step, Strip, SurfaceKind, View};
use crate::geometry::{Point, Vector, degrees_of};
use crate::level::{Location, TriggerSite};

#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub from: Location,
    pub angle: f64,
    /// Rise over distance.
    pub slope: f64,
    /// In the plan.
    pub reach: f64,
}

/// Which panes and panels are in the way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stops {
    Sight,
    Shots,
}

/// Where a probe ended.
#[derive(Clone, Copy, Debug)]
pub struct Landing {
    /// In the plan.
    pub distance: f64,
    /// What it met, and the way that faces; nothing if it went as far as it could reach.
    pub met: Option<(SurfaceKind, nalgebra::Vector3<f64>)>,
    /// The wall or panel that it met.
    pub site: Option<TriggerSite>,
}

impl Strip {
    /// It follows portals and links, and ends at a mirror. It takes no notice of things.
    pub fn probe(&mut self, scene: Scene, aim: Aim, stops: Stops) -> Landing {
        let budget =
            Budget { steps: 4096, links: 64, depth: aim.reach, sprites: false, ..super::scan::BUDGET };
        let gap = scene.state.sectors[aim.from.sector].heights_at(aim.from.at);
        let margin = scene.level.tolerance() / 8.0;
        let from = Location { z: aim.from.z.min(gap.top - margin).max(gap.bottom + margin), ..aim.from };
        self.walk(scene, View::new(from, aim.angle), Projection::ray(aim.slope), 0..1, budget);
        let is_in_the_way = |layer: &Span| {
            let material = scene.material(&self.step(layer), layer.kind);
            material.is_some_and(|material| {
                material.is_opaque() || (stops == Stops::Shots && material.stops_shots())
            })
        };
        let span = self.shown_at(0, 0, is_in_the_way).expect("each row has a span");
        let mut last = span.bundle;
        let mut part = span.kind;
        let mut distance = self.depth_at(scene, &span, 0);
        if let Some(mirrored) =
            self.steps().take(last as usize + 1).find(|step| self.view(step).handedness < 0.0)
        {
            last = mirrored.bundle - 1;
            part = SurfaceKind::Wall;
            distance = mirrored.near;
        }
        self.bundles.truncate(last as usize + 1);
        if distance > aim.reach {
            return Landing { distance: aim.reach, met: None, site: None };
        }
        let step = &self.step_at(last, 0);
        let room = scene.sector_state(step);
        let (site, normal) = match (part, step.wall) {
            (SurfaceKind::Floor, _) => (None, room.floor.plane.normal()),
            (SurfaceKind::Ceiling, _) => (None, -room.ceiling.plane.normal()),
            (SurfaceKind::Panel(panel), _) => {
                (Some(TriggerSite::Panel(panel)), scene.state.panels[panel].segment.normal().push(0.0))
            }
            (_, Some(wall)) => (
                Some(TriggerSite::Wall(wall)),
                scene.level.walls[wall].curve.normal_at(self.point(step, distance)).push(0.0),
            ),
            (_, None) => (None, self.way(step).push(0.0)),
        };
        let is_sky = scene.material(step, part).is_none_or(|material| material.is_sky());
        Landing {
            distance,
            met: Some((if is_sky { SurfaceKind::Sky } else { part }, normal.normalize())),
            site,
        }
    }

    /// Where the last probe was at some distance, and the angle that it had there.
    pub fn spot_at(&self, distance: f64) -> (Location, f64) {
        let step = &self
            .steps()
            .find(|step| distance < step.far)
            .unwrap_or_else(|| self.step_at(self.bundles.len() as u32 - 1, 0));
        let z = self.view(step).eye.z + self.projection.slope(0) * distance;
        (Location { sector: step.sector, at: self.point(step, distance), z }, degrees_of(self.way(step)))
    }

    /// Of the last probe, in the space of one of its steps.
    pub fn point(&self, step: &Step, distance: f64) -> Point {
        self.view(step).eye.at + self.way(step) * distance
    }

    pub fn way(&self, step: &Step) -> Vector {
        self.view(step).forward
    }
}
