//! The part of the map that the plan shows, and the conversions between the map and the screen.

use egui::{Pos2, Rect, vec2};

use crate::geometry::{Bounds, Point, Vector};

/// The pointer grabs or snaps to anything within this many points of the screen.
const REACH: f64 = 7.0;

#[derive(Clone, Copy)]
pub struct PlanView {
    pub area: Rect,
    pub centre: Point,
    /// The number of the screen's points in one map unit.
    pub zoom: f64,
}

impl PlanView {
    pub fn showing(bounds: Bounds, area: Rect) -> Self {
        let room = Vector::new(area.width().into(), area.height().into());
        Self { area, centre: bounds.centre(), zoom: room.component_div(&bounds.size()).min().max(1e-4) }
    }

    pub fn to_screen(self, point: Point) -> Pos2 {
        let offset = (point - self.centre) * self.zoom;
        self.area.center() + vec2(offset.x as f32, -offset.y as f32)
    }

    pub fn to_map(self, position: Pos2) -> Point {
        let offset = position - self.area.center();
        self.centre + Vector::new(offset.x.into(), (-offset.y).into()) / self.zoom
    }

    pub fn visible(&self) -> Bounds {
        Bounds::at(self.to_map(self.area.min)).union(Bounds::at(self.to_map(self.area.max)))
    }

    /// Returns the distance in the map from which the pointer grabs something.
    pub fn reach(&self) -> f64 {
        REACH / self.zoom
    }

    /// Zooms by a factor, keeping the point under the pointer where it is.
    pub fn zoom_about(&mut self, pointer: Pos2, factor: f64) {
        let before = self.to_map(pointer);
        self.zoom = (self.zoom * factor).clamp(1e-4, 1e4);
        self.centre += before - self.to_map(pointer);
    }
}
