//! The plan as a picture of its own.

use super::{Labels, Plan, PlanGeometry, Viewport};
use crate::devtools::frame_stats::FrameStats;
use crate::devtools::inspector::Inspector;
use crate::devtools::problem_list::draw_problems;
use crate::devtools::subject::Subject;
use crate::geometry::{Bounds, Point, Vector};
use crate::render::{DrawOptions, FrameRecord};
use crate::ui::{Canvas, Paint, area};
use crate::{Frame, Renderer};

/// Of the camera's rays, about this many are drawn.
const RAYS: u32 = 24;

pub struct PlanImage<'a> {
    pub subject: Subject<'a>,
    pub size: [u32; 2],
    /// The part of the map to show. Default: all of it.
    pub part: Option<Bounds>,
    /// Whether to show what the camera sees.
    pub has_view: bool,
    /// Whether to show the BSP tree of the player's sector.
    pub has_splitters: bool,
    /// The column to inspect.
    pub column: Option<u32>,
}

impl PlanImage<'_> {
    pub fn draw(&self, canvas: &mut dyn Canvas) {
        let subject = &self.subject;
        let cell = canvas.cell();
        let whole = area(Point::origin(), self.size.map(f64::from).into());
        let mut record = FrameRecord::default();
        let mut seen = FrameStats::default();
        let scene = subject.world.map(|world| world.scene());
        if let (Some(scene), Some(camera), true) = (scene, subject.camera, self.has_view) {
            Renderer::with_threads(1).draw(
                scene,
                &camera,
                &mut Frame::new(self.size[0], self.size[1]),
                DrawOptions { record: Some(&mut record), ..DrawOptions::default() },
            );
            seen.gather(scene, &record);
        }
        let inspect = |index: u32| {
            scene.zip(record.column(index)).map(|(scene, (strip, column))| Inspector { scene, strip, column })
        };

        canvas.rect(whole, Paint::BACKGROUND);
        let mut rest = whole;
        if !subject.problems.is_empty() {
            let top = area(whole.min, Vector::new(whole.size().x, whole.size().y / 3.0));
            rest.min.y =
                draw_problems(canvas, top, "Problems", &subject.map.source.text.name, subject.problems).max.y;
        }
        if let Some(inspector) = self.column.and_then(inspect) {
            rest.max.y -= ((inspector.table().len() as f64 + 1.6) * cell.y)
                .clamp(0.25 * rest.size().y, 0.5 * rest.size().y);
            inspector.draw_panel(canvas, Bounds { min: Point::new(0.0, rest.max.y), max: whole.max }, 0);
        }
        let clear_of_legend = Bounds { max: rest.max - Vector::new(0.0, 2.0 * cell.y), ..rest };
        let fitted = Viewport::fitting(clear_of_legend, self.part.unwrap_or_else(|| subject.bounds()));
        let chart = Viewport { area: rest, centre: fitted.point(rest.centre()), ..fitted };
        let tracing = &scene.map(PlanGeometry::of).unwrap_or_default();
        let plan = Plan { subject, tracing, chart, opacity: 1.0, seen: self.has_view.then_some(&seen) };
        plan.draw_level(canvas, true);
        plan.draw_view(canvas);
        if self.has_splitters {
            plan.draw_splitters(canvas);
        }
        for ray in (0..RAYS).filter_map(|ray| inspect((2 * ray + 1) * self.size[0] / (2 * RAYS))) {
            ray.draw_ray(canvas, &chart, 1.0, Paint::YELLOW.faded(0.3));
        }
        self.column.and_then(inspect).iter().for_each(|inspector| inspector.mark_hits(canvas, &chart));
        plan.annotate(canvas, &mut Labels::default(), true);
    }
}
