//! The panel of frame times and counts.

use std::collections::VecDeque;
use std::time::Duration;

use crate::devtools::frame_stats::{FrameStats, WallVisibility};
use crate::geometry::{Bounds, Point, Vector};
use crate::render::FrameRecord;
use crate::ui::{Canvas, Paint, area};

/// The graph shows this many of the latest frames.
const FRAMES: usize = 120;

/// How long each stage of one frame took.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrameTimes {
    pub ticks: Duration,
    pub render: Duration,
    pub overlay: Duration,
    /// The time spent handing the frame to the display, including the wait for vsync.
    pub present: Duration,
}

#[derive(Debug)]
pub struct Counters(VecDeque<FrameTimes>);

impl Default for Counters {
    fn default() -> Self {
        Self(VecDeque::with_capacity(FRAMES))
    }
}

impl Counters {
    #[cfg(feature = "app")]
    pub fn add(&mut self, stages: FrameTimes) {
        if self.0.len() == FRAMES {
            self.0.pop_front();
        }
        self.0.push_back(stages);
    }

    /// Returns the mean times of the frames in about the last half second.
    pub fn mean(&self) -> FrameTimes {
        let recent = self.0.iter().rev().take(FRAMES / 4);
        let of = |stage: fn(&FrameTimes) -> Duration| {
            recent.clone().map(stage).sum::<Duration>() / recent.len().max(1) as u32
        };
        FrameTimes {
            ticks: of(|times| times.ticks),
            render: of(|times| times.render),
            overlay: of(|times| times.overlay),
            present: of(|times| times.present),
        }
    }

    /// Draws the panel in the top left corner of `within`, and returns the area that it covers.
    pub fn draw(
        &self,
        canvas: &mut dyn Canvas,
        within: Bounds,
        record: &FrameRecord,
        stats: &FrameStats,
    ) -> Bounds {
        let ms = |time: Duration| time.as_secs_f64() * 1e3;
        let mean = self.mean();
        let busy = |stages: &FrameTimes| stages.ticks + stages.render + stages.overlay;
        let walking: f64 = record.strips.iter().map(|strip| ms(strip.walk_time)).sum();
        let painting =
            ms(record.strips.iter().map(|strip| strip.paint_time).sum::<Duration>()
                + record.other_paint_time);
        let render = ms(mean.render);
        let walk_share = walking / (walking + painting).max(1e-9);
        let tallest = self.0.iter().map(|stages| ms(busy(stages))).fold(1.0, f64::max).ceil();
        let lines = [
            (format!("frame\t{:.2} ms (graph to {tallest})", ms(busy(&mean))), Paint::TEXT),
            (String::new(), Paint::TEXT),
            (String::new(), Paint::TEXT),
            (
                format!(
                    "walk\t{:\u{2007}>5.2}\tpaint\t{:\u{2007}>5.2}",
                    render * walk_share,
                    render * (1.0 - walk_share)
                ),
                Paint::BLUE,
            ),
            (
                format!("ticks\t{:\u{2007}>5.2}\toverlay\t{:\u{2007}>5.2}", ms(mean.ticks), ms(mean.overlay)),
                Paint::ORANGE,
            ),
            (format!("display and wait {:.2}", ms(mean.present)), Paint::FAINT),
            (
                format!("sectors {}, {} portals deep", stats.portal_depths.len(), stats.max_portal_depth),
                Paint::TEXT,
            ),
            (
                format!(
                    "walls {} drawn, {} away",
                    stats.count_walls(WallVisibility::Drawn),
                    stats.count_walls(WallVisibility::FacesAway)
                ),
                Paint::TEXT,
            ),
            (format!("wall tests {}", stats.wall_tests), Paint::TEXT),
            (format!("steps {}, spans {}", stats.steps, stats.spans), Paint::TEXT),
            (
                format!("budgets hit {}", stats.columns_out_of_budget),
                if stats.columns_out_of_budget > 0 { Paint::RED } else { Paint::TEXT },
            ),
        ];
        let card = canvas.card(within.min, within, &lines);
        let cell = canvas.cell();
        let base = card.min + Vector::new(cell.x, 3.15 * cell.y);
        let width = 26.0 * cell.x / FRAMES as f64;
        for (index, stages) in self.0.iter().enumerate() {
            for (time, paint) in [(busy(stages), Paint::ORANGE), (stages.render, Paint::BLUE)] {
                let height = 1.8 * cell.y * ms(time) / tallest;
                canvas.rect(
                    area(
                        Point::new(base.x + index as f64 * width, base.y - height),
                        Vector::new(width, height),
                    ),
                    paint,
                );
            }
        }
        card
    }
}
