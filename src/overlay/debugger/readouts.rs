//! What the debugger says in words: where the player is, and what is under the pointer.

use super::Debugger;
use crate::geometry::{Bounds, Point, Vector};
use crate::map::figure;
use crate::overlay::canvas::{Canvas, Ink, area, wrap};
use crate::overlay::layer::Layer;
use crate::overlay::{Subject, notices, pointer};
use crate::{Map, World};

impl Debugger {
    /// Where the player is, and what the picture means. Returns the area that it took.
    pub(super) fn status(
        &self,
        canvas: &mut dyn Canvas,
        subject: &Subject,
        world: &World,
        within: Bounds,
    ) -> Bounds {
        let ([x, y, z], angle) = (world.player_position(), subject.camera.map_or(0.0, |camera| camera.angle));
        let mut lines = vec![
            (format!("player_sector {:.40}", world.player_sector()), Ink::TEXT),
            (format!("at {x:.2}, {y:.2}, {z:.2}  angle {angle:.0}"), Ink::FAINT),
        ];
        lines.extend(
            self.record.deepest.map(|deepest| (format!("drawn to portal depth {deepest}"), Ink::YELLOW)),
        );
        let width = (within.size().x / canvas.cell().x - 2.0).min(72.0) as usize;
        match self.problem.and_then(|index| Some((index, subject.problems.get(index)?))) {
            Some((index, problem)) => {
                lines.extend(notices::describe(index + 1, problem, &subject.map.source.text.name, width))
            }
            None if !subject.problems.is_empty() => lines
                .push((format!("problems: {}; J jumps to the next", subject.problems.len()), Ink::ORANGE)),
            None => {}
        }
        let Some(show) = self.show else { return canvas.card(within.min, within, &lines) };
        lines.push((format!("showing {}", show.name()), Ink::YELLOW));
        lines.extend((!show.key().is_empty()).then(|| (" ".repeat(30), Ink::TEXT)));
        let (card, cell) = (canvas.card(within.min, within, &lines), canvas.cell());
        let mut at = Point::new(card.min.x + cell.x, card.max.y - 1.25 * cell.y);
        for (name, ink) in show.key() {
            canvas.rect(area(at, Vector::new(1.5 * cell.x, cell.y)).grown(-1.0), ink);
            canvas.text(at + Vector::new(2.0 * cell.x, 0.0), &name, Ink::TEXT);
            at.x += canvas.text_size(&name).x + 3.0 * cell.x;
        }
        card
    }

    /// Says what is under the pointer, and where it is written.
    pub(super) fn explain(&mut self, canvas: &mut Layer, map: &Map, world: &World, pointer: Point) {
        let origins = &map.compiled.origins;
        let (first, finding) = match self.plan_under_pointer() {
            Some((chart, _)) => {
                // No finer than the pointer can tell, so that it reads as a number to type.
                let step = chart.round_step(3.0);
                let at = chart.point(pointer).map(|value| figure((value / step).round() * step));
                (format!("[{}, {}]", at.x, at.y), pointer::on_plan(world, origins, &chart, pointer))
            }
            None => {
                let Some((finding, depth)) = pointer::in_view(world.scene(), origins, &self.record, pointer)
                else {
                    return;
                };
                (
                    format!("column {}, row {}, depth {depth:.2}", pointer.x as u32, pointer.y as u32),
                    Some(finding),
                )
            }
        };
        let mut lines = vec![(first, Ink::YELLOW)];
        if let Some(finding) = finding {
            let known = self.written.take().filter(|(path, _)| *path == finding.path);
            let (_, written) = self.written.insert(known.unwrap_or_else(|| {
                let line =
                    map.source.text.line_of(&finding.path).map_or(String::new(), |line| format!(":{line}"));
                let source = map
                    .document()
                    .filter(|_| map.source.text.json.is_none())
                    .and_then(|document| document.source_of(&finding.path));
                let written = format!(
                    "{}{line}  {}",
                    map.source.text.name,
                    source.unwrap_or_else(|| finding.path.to_string())
                );
                log::info!("pointing at {}, {written}", finding.what);
                (finding.path, written)
            }));
            let width = (canvas.bounds().size().x / canvas.cell().x - 2.0) as usize;
            for (text, ink) in [(&finding.what, Ink::TEXT), (&*written, Ink::BLUE)] {
                lines.extend(wrap(text, width).into_iter().take(3).map(|line| (line, ink)));
            }
        }
        let (whole, size, gap) = (canvas.bounds(), canvas.card_size(&lines), canvas.cell().y);
        let below = pointer.y + gap + size.y < whole.max.y;
        canvas.clip(whole);
        canvas.card(pointer + Vector::new(gap, if below { gap } else { -gap - size.y }), whole, &lines);
    }
}
