//! A side view of a level: a vertical cross-section along the line that the camera faces.

use super::plan::{Labels, MAX_ID_CHARACTERS, Viewport};
use crate::geometry::{Bounds, Curve, Point, Segment, Vector, heading};
use crate::level::{HeightRange, Scene, SectorId, WallId};
use crate::query::SectorRay;
use crate::render::Camera;
use crate::ui::{Canvas, Paint, area, edges_of};

pub struct Section<'a> {
    pub scene: Scene<'a>,
    pub camera: Camera,
    pub size: [u32; 2],
}

/// A stretch of the cutting line that lies inside one sector.
struct Slice {
    sector: SectorId,
    /// Where the line enters and leaves the sector: the distance from the eye, and the wall that it crosses there.
    ends: [(f64, WallId); 2],
}

impl Section<'_> {
    /// Draws the section to scale. The horizontal axis is the distance ahead of the eye, and the vertical axis is z.
    pub fn draw(&self, canvas: &mut dyn Canvas) {
        let whole = area(Point::origin(), self.size.map(f64::from).into());
        let slices = self.slices();
        let eye = Point::new(0.0, self.camera.eye[2]);
        let corners = slices.iter().flat_map(|slice| self.corners(slice)).chain([eye]);
        let viewport = Viewport::fitting(whole.expanded(-canvas.cell().y), corners.map(Bounds::at).collect());
        let viewport = Viewport { area: whole, ..viewport };

        canvas.rect(whole, Paint::BACKGROUND);
        for slice in &slices {
            let outline = self.corners(slice).map(|corner| viewport.pixel(corner));
            canvas.fill(&edges_of(&outline).collect::<Vec<_>>(), Paint::FLOOR);
        }
        viewport.draw_grid(canvas);
        for slice in &slices {
            self.draw_outline(canvas, &viewport, slice);
        }
        let mut labels = Labels::default();
        let eye_radius = 4.0 * canvas.weight();
        canvas.dot(viewport.pixel(eye), eye_radius, Paint::YELLOW);
        labels.reserve(Bounds::at(viewport.pixel(eye)).expanded(eye_radius));
        for slice in &slices {
            self.draw_label(canvas, &viewport, &mut labels, slice);
        }
        viewport.label_grid(canvas, &mut labels);
    }

    /// Returns the point on the cutting line at a distance ahead of the eye.
    fn point_at(&self, distance: f64) -> Point {
        Point::new(self.camera.eye[0], self.camera.eye[1]) + heading(self.camera.angle) * distance
    }

    /// Returns every stretch of the cutting line that is inside a sector, both ahead of the eye and behind it.
    fn slices(&self) -> Vec<Slice> {
        let level = self.scene.level;
        let origin = self.point_at(0.0);
        let direction = heading(self.camera.angle);
        let mut slices = Vec::new();
        for sector in level.sectors.ids() {
            // The line enters a sector through a wall where it would leave through the same wall reversed.
            let mut entries = Vec::new();
            let mut exits = Vec::new();
            for wall in level.walls_of(sector) {
                let exit_distance = |curve: Curve| {
                    SectorRay { sector, origin: origin.coords.push(0.0), direction: direction.push(0.0) }
                        .exit_distance(&curve)
                };
                let curve = level.walls[wall].curve;
                entries.extend(exit_distance(curve.reversed()).map(|distance| (distance, wall)));
                exits.extend(exit_distance(curve).map(|distance| (distance, wall)));
            }
            entries.sort_by(|a, b| a.0.total_cmp(&b.0));
            exits.sort_by(|a, b| a.0.total_cmp(&b.0));
            slices.extend(
                entries.into_iter().zip(exits).map(|(entry, exit)| Slice { sector, ends: [entry, exit] }),
            );
        }
        slices
    }

    /// Returns the corners of one sector's cross-section as (distance, z): the two ends of its floor, and then those of
    /// its ceiling.
    fn corners(&self, slice: &Slice) -> [Point; 4] {
        let [(near, entry), (far, exit)] =
            slice.ends.map(|(distance, _)| (distance, self.heights_at(slice, distance)));
        [[near, entry.bottom], [far, exit.bottom], [far, exit.top], [near, entry.top]].map(Point::from)
    }

    fn heights_at(&self, slice: &Slice, distance: f64) -> HeightRange {
        self.scene.state.sectors[slice.sector].heights_at(self.point_at(distance))
    }

    /// Draws solid surfaces as thick white lines, and openings and the sky as thin blue ones.
    fn draw_outline(&self, canvas: &mut dyn Canvas, viewport: &Viewport, slice: &Slice) {
        let Scene { level, state } = self.scene;
        let mut draw = |a: Point, b: Point, is_solid: bool| {
            let (width, paint) = if is_solid { (2.5, Paint::TEXT) } else { (1.0, Paint::BLUE) };
            if a != b {
                canvas.line(viewport.line(Segment::new(a, b)), width * canvas.weight(), paint);
            }
        };
        let [floor_near, floor_far, ceiling_far, ceiling_near] = self.corners(slice);
        draw(floor_near, floor_far, true);
        draw(ceiling_near, ceiling_far, !self.scene.is_under_sky(slice.sector));
        for (distance, wall) in slice.ends {
            let at = |z: f64| Point::new(distance, z);
            let heights = self.heights_at(slice, distance);
            let mut top = heights.top;
            for opening in &level.walls[wall].openings {
                let open = state.opening_heights(slice.sector, opening, self.point_at(distance));
                if open.height() > 0.0 {
                    draw(at(top), at(open.top), true);
                    draw(at(open.top), at(open.bottom), false);
                    top = open.bottom;
                }
            }
            draw(at(top), at(heights.bottom), true);
        }
    }

    /// Writes a sector's id in the middle of its cross-section, or a line higher if something else is there.
    fn draw_label(&self, canvas: &mut dyn Canvas, viewport: &Viewport, labels: &mut Labels, slice: &Slice) {
        let id: String = self.scene.level.sectors[slice.sector].id.chars().take(MAX_ID_CHARACTERS).collect();
        let size = canvas.text_size(&id);
        let bounds: Bounds =
            self.corners(slice).map(|corner| Bounds::at(viewport.pixel(corner))).into_iter().collect();
        if size.x > bounds.size().x + canvas.cell().x {
            return;
        }
        let candidates = [0.5, 1.7]
            .map(|lines_up| area(bounds.centre() - Vector::new(size.x / 2.0, lines_up * size.y), size));
        if let Some(label) = candidates.into_iter().find(|&label| labels.claim(label)) {
            canvas.text(label.min, &id, Paint::TEXT);
        }
    }
}
