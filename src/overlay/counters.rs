//! The panel of frame times and counts.

use std::collections::VecDeque;
use std::time::Duration;

use super::canvas::{Canvas, Ink, area};
use super::seen::{Seen, Verdict};
use crate::geometry::{Bounds, Point, Vector};
use crate::render::Record;

const FRAMES: usize = 120;

/// How long each stage of one frame took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stages {
    pub ticks: Duration,
    pub render: Duration,
    pub overlay: Duration,
    /// Handing the frame to the display, and waiting for it.
    pub present: Duration,
}

#[derive(Debug)]
pub struct Counters(VecDeque<Stages>);

impl Default for Counters {
    fn default() -> Self {
        Self(VecDeque::with_capacity(FRAMES))
    }
}

impl Counters {
    pub fn add(&mut self, stages: Stages) {
        if self.0.len() == FRAMES {
            self.0.pop_front();
        }
        self.0.push_back(stages);
    }

    /// Over about half a second.
    pub fn mean(&self) -> Stages {
        let recent = self.0.iter().rev().take(FRAMES / 4);
        let of = |stage: fn(&Stages) -> Duration| {
            recent.clone().map(stage).sum::<Duration>() / recent.len().max(1) as u32
        };
        Stages {
            ticks: of(|one| one.ticks),
            render: of(|one| one.render),
            overlay: of(|one| one.overlay),
            present: of(|one| one.present),
        }
    }

    /// In the top left corner of `within`. Returns the area that it took.
    pub fn draw(&self, canvas: &mut dyn Canvas, within: Bounds, record: &Record, seen: &Seen) -> Bounds {
        let ms = |time: Duration| time.as_secs_f64() * 1e3;
        let mean = self.mean();
        let busy = |stages: &Stages| stages.ticks + stages.render + stages.overlay;
        let [walking, painting] =
            [0, 1].map(|stage| record.strips.iter().map(|kept| ms(kept.times[stage])).sum::<f64>());
        let (render, walk_share) = (ms(mean.render), walking / (walking + painting).max(1e-9));
        let tallest = self.0.iter().map(|stages| ms(busy(stages))).fold(1.0, f64::max).ceil();
        let lines = [
            (format!("frame {:5.2} ms   (graph to {tallest})", ms(busy(&mean))), Ink::TEXT),
            (String::new(), Ink::TEXT),
            (String::new(), Ink::TEXT),
            (
                format!("walk  {:5.2}  paint   {:5.2}", render * walk_share, render * (1.0 - walk_share)),
                Ink::BLUE,
            ),
            (format!("ticks {:5.2}  overlay {:5.2}", ms(mean.ticks), ms(mean.overlay)), Ink::ORANGE),
            (format!("display and wait    {:6.2}", ms(mean.present)), Ink::FAINT),
            (format!("sectors {}, {} portals deep", seen.depths.len(), seen.deepest), Ink::TEXT),
            (
                format!(
                    "walls {} drawn, {} away",
                    seen.count(Verdict::Drawn),
                    seen.count(Verdict::FacesAway)
                ),
                Ink::TEXT,
            ),
            (format!("wall tests {}", seen.wall_tests), Ink::TEXT),
            (format!("steps {}, spans {}", seen.steps, seen.spans), Ink::TEXT),
            (format!("budgets hit {}", seen.ran_out), if seen.ran_out > 0 { Ink::RED } else { Ink::TEXT }),
        ];
        let (card, cell) = (canvas.card(within.min, within, &lines), canvas.cell());
        let (base, width) = (card.min + Vector::new(cell.x, 3.15 * cell.y), 26.0 * cell.x / FRAMES as f64);
        for (index, stages) in self.0.iter().enumerate() {
            for (time, ink) in [(busy(stages), Ink::ORANGE), (stages.render, Ink::BLUE)] {
                let height = 1.8 * cell.y * ms(time) / tallest;
                canvas.rect(
                    area(
                        Point::new(base.x + index as f64 * width, base.y - height),
                        Vector::new(width, height),
                    ),
                    ink,
                );
            }
        }
        card
    }
}
