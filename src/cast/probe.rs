//! One short ray for the rules of play: a glance, a shot, or a projectile's flight in a tick.

use super::{Budget, Lens, Part, Scene, Span, Step, Strip, View};
use crate::geometry::{Point, Vector, degrees_of};
use crate::level::{Site, Spot};

#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub from: Spot,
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
    pub met: Option<(Part, nalgebra::Vector3<f64>)>,
    /// The wall or panel that it met.
    pub site: Option<Site>,
}

impl Strip {
    /// It follows portals and links, and ends at a mirror. It takes no notice of things.
    pub fn probe(&mut self, scene: Scene, aim: Aim, stops: Stops) -> Landing {
        let budget =
            Budget { steps: 4096, warps: 64, depth: aim.reach, sprites: false, ..super::scan::BUDGET };
        let (gap, margin) =
            (scene.state.rooms[aim.from.sector].gap(aim.from.at), scene.level.tolerance() / 8.0);
        let from = Spot { z: aim.from.z.min(gap.top - margin).max(gap.bottom + margin), ..aim.from };
        self.walk(scene, View::new(from, aim.angle), Lens::ray(aim.slope), 0..1, budget);
        let is_in_the_way = |layer: &Span| {
            let material = scene.material(&self.step(layer), layer.part);
            material.is_some_and(|material| {
                material.is_opaque() || (stops == Stops::Shots && material.is_unbroken())
            })
        };
        let span = self.shown_at(0, 0, is_in_the_way).expect("each row has a span");
        let (mut last, mut part, mut distance) = (span.bundle, span.part, self.depth_at(scene, &span, 0));
        if let Some(mirrored) =
            self.steps().take(last as usize + 1).find(|step| self.view(step).handedness < 0.0)
        {
            (last, part, distance) = (mirrored.bundle - 1, Part::Wall, mirrored.near);
        }
        self.bundles.truncate(last as usize + 1);
        if distance > aim.reach {
            return Landing { distance: aim.reach, met: None, site: None };
        }
        let step = &self.step_at(last, 0);
        let room = scene.room(step);
        let (site, normal) = match (part, step.wall) {
            (Part::Floor, _) => (None, room.floor.plane.normal()),
            (Part::Ceiling, _) => (None, -room.ceiling.plane.normal()),
            (Part::Panel(panel), _) => {
                (Some(Site::Panel(panel)), scene.state.panels[panel].segment.normal().push(0.0))
            }
            (_, Some(wall)) => (
                Some(Site::Wall(wall)),
                scene.level.walls[wall].curve.normal_at(self.point(step, distance)).push(0.0),
            ),
            (_, None) => (None, self.way(step).push(0.0)),
        };
        let is_sky = scene.material(step, part).is_none_or(|material| material.is_sky());
        Landing { distance, met: Some((if is_sky { Part::Sky } else { part }, normal.normalize())), site }
    }

    /// Where the last probe was at some distance, and the angle that it had there.
    pub fn spot_at(&self, distance: f64) -> (Spot, f64) {
        let step = &self
            .steps()
            .find(|step| distance < step.far)
            .unwrap_or_else(|| self.step_at(self.bundles.len() as u32 - 1, 0));
        let z = self.view(step).eye.z + self.lens.slope(0) * distance;
        (Spot { sector: step.sector, at: self.point(step, distance), z }, degrees_of(self.way(step)))
    }

    /// Of the last probe, in the space of one of its steps.
    pub fn point(&self, step: &Step, distance: f64) -> Point {
        self.view(step).eye.at + self.way(step) * distance
    }

    pub fn way(&self, step: &Step) -> Vector {
        self.view(step).forward
    }
}
