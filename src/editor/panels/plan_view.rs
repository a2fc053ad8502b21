//! The part of the map that the plan shows, and the conversions between the map and the screen.

use egui::{Pos2, Rect, vec2};

use crate::editor::pointing::Pointer;
use crate::geometry::{Bounds, Point, Vector};
use crate::map::Placement;

/// The pointer grabs or snaps to anything within this many points of the screen.
const REACH: f64 = 7.0;

#[derive(Clone, Copy)]
pub struct PlanView {
    pub area: Rect,
    /// The point of the map that is in the middle of the area.
    pub centre: Point,
    /// The number of the screen's points in one map unit.
    pub zoom: f64,
    /// The way from the coordinates that the conversions use to the map's. They differ inside a prefab.
    pub placement: Placement,
}

impl PlanView {
    pub fn showing(bounds: Bounds, area: Rect) -> Self {
        let room = Vector::new(area.width().into(), area.height().into());
        let zoom = room.component_div(&bounds.size()).min().max(1e-4);
        Self { area, centre: bounds.centre(), zoom, placement: Placement::default() }
    }

    /// Returns the same view, with conversions that use the map's own coordinates.
    pub fn of_map(self) -> Self {
        Self { placement: Placement::default(), ..self }
    }

    /// Returns the function that converts a point to a position on the screen.
    pub fn to_screen(self) -> impl Fn(Point) -> Pos2 + Copy {
        let origin = self.placement.apply(Point::origin()) - self.centre;
        let [east, north] = [Vector::x(), Vector::y()].map(|axis| self.placement.vector(axis));
        move |point| {
            let offset = (origin + east * point.x + north * point.y) * self.zoom;
            self.area.center() + vec2(offset.x as f32, -offset.y as f32)
        }
    }

    pub fn to_map(self, position: Pos2) -> Point {
        let offset = position - self.area.center();
        self.placement
            .inverse()
            .apply(self.centre + Vector::new(offset.x.into(), (-offset.y).into()) / self.zoom)
    }

    pub fn pointer_at(self, position: Pos2) -> Pointer {
        Pointer { at: self.to_map(position), reach: REACH / self.zoom }
    }

    pub fn visible(&self) -> Bounds {
        let corners = [Rect::left_top, Rect::right_top, Rect::left_bottom, Rect::right_bottom];
        corners.into_iter().map(|corner| Bounds::at(self.to_map(corner(&self.area)))).collect()
    }

    /// Zooms by a factor, keeping the point under the pointer where it is.
    pub fn zoom_about(&mut self, pointer: Pos2, factor: f64) {
        let before = self.of_map().to_map(pointer);
        self.zoom = (self.zoom * factor).clamp(1e-4, 1e4);
        self.centre += before - self.of_map().to_map(pointer);
    }
}
