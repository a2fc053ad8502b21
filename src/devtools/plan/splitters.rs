//! Draws the BSP tree of the sector that the player is in.

use super::Plan;
use crate::geometry::{Frustum, Point, Vector, heading};
use crate::level::{Level, SectorId};
use crate::render::Camera;
use crate::ui::{Canvas, Paint};

/// The colour of the BSP tree's splitting lines, which nothing else on the plan has.
pub const SPLITTER: Paint = Paint::hex(0xb8f060);
/// Only this many of the walls in view are numbered, since more numbers would hide the plan.
const MAX_NUMBERED_WALLS: usize = 40;

impl Plan<'_> {
    /// Draws the BSP tree's splitting lines, thinner with depth, and numbers the walls in the camera's frustum from
    /// front to back.
    pub fn draw_splitters(&self, canvas: &mut dyn Canvas) {
        let Some(world) = self.subject.world else { return };
        let level = world.scene().level;
        let sector = world.feet().sector;
        canvas.clip(self.viewport.area);
        for (splitter, depth) in level.sectors[sector].bsp.splitters() {
            let width = (3.5 - depth as f64).max(1.0) * canvas.weight();
            canvas.line(self.viewport.line(splitter), width, SPLITTER.faded(0.85));
        }
        if self.stats.is_some()
            && let Some(camera) = self.subject.camera
        {
            self.number_walls_in_view(canvas, level, sector, &camera);
        }
    }

    fn number_walls_in_view(
        &self,
        canvas: &mut dyn Canvas,
        level: &Level,
        sector: SectorId,
        camera: &Camera,
    ) {
        let inward_turn = 90.0 - camera.fov / 2.0;
        let frustum = Frustum {
            apex: Point::new(camera.eye[0], camera.eye[1]),
            normals: [-inward_turn, inward_turn, 0.0].map(|turn| heading(camera.angle + turn)),
            margin: level.tolerance(),
        };
        let sector = &level.sectors[sector];
        let wall_of = |item| &level.walls[sector.bsp_wall(item)];
        let in_view = sector.bsp.in_view(&frustum, |item| wall_of(item).curve);
        for (number, wall) in (1..).zip(in_view.into_iter().map(wall_of).take(MAX_NUMBERED_WALLS)) {
            let text = u32::to_string(&number);
            let size = canvas.text_size(&text);
            let inset: Vector = self.viewport.direction(wall.normal) * 0.7 * canvas.cell().y;
            let centre = self.viewport.pixel(wall.curve.at(0.5)) + inset;
            canvas.text(centre - size / 2.0, &text, Paint::YELLOW);
        }
    }
}
