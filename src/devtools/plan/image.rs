//! Lays out the standalone image that `sectorcast plan` writes: the problems, the plan and the column inspector.

use super::{Labels, Plan, PlanGeometry, Viewport};
use crate::devtools::frame_stats::FrameStats;
use crate::devtools::inspector::Inspector;
use crate::devtools::problem_list::draw_problems;
use crate::devtools::subject::Subject;
use crate::geometry::{Bounds, Point, Vector};
use crate::render::{DrawOptions, FrameRecord};
use crate::ui::{Canvas, Paint, area};
use crate::{Frame, Renderer};

/// The number of the camera's rays that are drawn, at evenly spaced columns.
const SAMPLE_RAYS: u32 = 24;

pub struct PlanImage<'a> {
    pub subject: Subject<'a>,
    pub size: [u32; 2],
    /// The part of the map to show. `None` shows the whole map.
    pub map_area: Option<Bounds>,
    /// Whether to show what the camera sees.
    pub has_view: bool,
    /// Whether to show the BSP tree of the player's sector.
    pub has_splitters: bool,
    /// The screen column to inspect.
    pub column: Option<u32>,
}

impl PlanImage<'_> {
    pub fn draw(&self, canvas: &mut dyn Canvas) {
        let subject = &self.subject;
        let scene = subject.world.map(|world| world.scene());
        let (record, stats) = self.render_view();
        let inspect = |x: u32| {
            let (strip, column) = record.column(x)?;
            Some(Inspector { scene: scene?, strip, column })
        };
        let inspector = self.column.and_then(inspect);

        let plan_area = self.draw_surroundings(canvas, inspector.as_ref());
        let viewport = self.fit_viewport(plan_area, canvas.cell());
        let geometry = &scene.map(PlanGeometry::of).unwrap_or_default();
        let stats = self.has_view.then_some(&stats);
        let plan = Plan {
            subject,
            geometry,
            viewport,
            background_opacity: 1.0,
            stats,
            has_splitters: self.has_splitters,
        };
        plan.draw_static_layer(canvas, true);
        plan.draw_dynamic_layer(canvas);
        if plan.has_splitters {
            plan.draw_splitters(canvas);
        }
        for ray in 0..SAMPLE_RAYS {
            if let Some(sample) = inspect((2 * ray + 1) * self.size[0] / (2 * SAMPLE_RAYS)) {
                sample.draw_ray(canvas, &viewport, 1.0, Paint::YELLOW.faded(0.3));
            }
        }
        if let Some(inspector) = &inspector {
            inspector.draw_ray_and_hits(canvas, &viewport);
        }
        plan.annotate(canvas, &mut Labels::default(), true);
    }

    /// Renders a frame from the camera, only to record what the renderer does. The results are empty unless the plan is
    /// to show what the camera sees.
    fn render_view(&self) -> (FrameRecord, FrameStats) {
        let mut record = FrameRecord::default();
        let mut stats = FrameStats::default();
        if self.has_view
            && let (Some(world), Some(camera)) = (self.subject.world, self.subject.camera)
        {
            let mut frame = Frame::new(self.size[0], self.size[1]);
            let options = DrawOptions { record: Some(&mut record), ..DrawOptions::default() };
            Renderer::with_threads(1).draw(world.drawn_scene(), &camera, &mut frame, options);
            stats.gather(world.drawn_scene(), &record);
        }
        (record, stats)
    }

    /// Draws the background, any problems at the top, and any inspector at the bottom. Returns the area between them.
    fn draw_surroundings(&self, canvas: &mut dyn Canvas, inspector: Option<&Inspector>) -> Bounds {
        let Subject { problems, .. } = self.subject;
        let whole = area(Point::origin(), self.size.map(f64::from).into());
        canvas.rect(whole, Paint::BACKGROUND);

        let mut free = whole;
        if !problems.is_empty() {
            let top_third = area(whole.min, Vector::new(whole.size().x, whole.size().y / 3.0));
            free.min.y = draw_problems(canvas, top_third, "Problems", problems).max.y;
        }
        if let Some(inspector) = inspector {
            // The panel needs space for its title and its padding, as well as for the table.
            let wanted_height = (inspector.table().len() as f64 + 1.6) * canvas.cell().y;
            free.max.y -= wanted_height.clamp(0.25 * free.size().y, 0.5 * free.size().y);
            inspector.draw_panel(canvas, Bounds { min: Point::new(0.0, free.max.y), max: whole.max }, 0);
        }
        free
    }

    /// Returns a viewport that fills `plan_area`, and keeps the map clear of two lines of legend at the bottom.
    fn fit_viewport(&self, plan_area: Bounds, cell: Vector) -> Viewport {
        let above_legend = Bounds { max: plan_area.max - Vector::new(0.0, 2.0 * cell.y), ..plan_area };
        let fitted = Viewport::fitting(above_legend, self.map_area.unwrap_or_else(|| self.subject.bounds()));
        Viewport { area: plan_area, centre: fitted.point(plan_area.centre()), ..fitted }
    }
}
