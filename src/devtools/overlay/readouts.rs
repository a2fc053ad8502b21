//! What the debugger says in words: where the player is, and what is under the pointer.

use super::Overlay;
use super::pointer::{find_in_view, find_on_plan};
use crate::devtools::problem_list::describe_problem;
use crate::devtools::subject::Subject;
use crate::geometry::{Bounds, Point, Vector};
use crate::map::tidy_number;
use crate::ui::{Canvas, DrawList, Paint, area, wrap};
use crate::{Map, World};

impl Overlay {
    /// Where the player is, and what the picture means. Returns the area that it took.
    pub fn status(
        &self,
        canvas: &mut dyn Canvas,
        subject: &Subject,
        world: &World,
        within: Bounds,
    ) -> Bounds {
        let [x, y, z] = world.player_position();
        let angle = subject.camera.map_or(0.0, |camera| camera.angle);
        let mut lines = vec![
            (format!("player_sector {:.40}", world.player_sector()), Paint::TEXT),
            (format!("at {x:.2}, {y:.2}, {z:.2}  angle {angle:.0}"), Paint::FAINT),
        ];
        lines.extend(
            self.max_portals.map(|deepest| (format!("drawn to portal depth {deepest}"), Paint::YELLOW)),
        );
        let width = canvas.characters_across(within).min(72);
        match self.problem.and_then(|index| Some((index, subject.problems.get(index)?))) {
            Some((index, problem)) => {
                lines.extend(describe_problem(index + 1, problem, &subject.map.source.text.name, width))
            }
            None if !subject.problems.is_empty() => lines
                .push((format!("problems: {}; J jumps to the next", subject.problems.len()), Paint::ORANGE)),
            None => {}
        }
        let Some(show) = self.show else { return canvas.card(within.min, within, &lines) };
        lines.push((format!("showing {}", show.name()), Paint::YELLOW));
        lines.extend((!show.key().is_empty()).then(|| (" ".repeat(30), Paint::TEXT)));
        let card = canvas.card(within.min, within, &lines);
        let cell = canvas.cell();
        let mut at = Point::new(card.min.x + cell.x, card.max.y - 1.25 * cell.y);
        for (name, ink) in show.key() {
            canvas.rect(area(at, Vector::new(1.5 * cell.x, cell.y)).expanded(-1.0), ink);
            canvas.text(at + Vector::new(2.0 * cell.x, 0.0), &name, Paint::TEXT);
            at.x += canvas.text_size(&name).x + 3.0 * cell.x;
        }
        card
    }

    /// Says what is under the pointer, and where it is written.
    pub fn explain(&mut self, canvas: &mut DrawList, map: &Map, world: &World, pointer: Point) {
        let origins = &map.compiled.origins;
        let (first, finding) = match self.plan_under_pointer() {
            Some((chart, _)) => {
                // No finer than the pointer can tell, so that it reads as a number to type.
                let step = chart.round_step(3.0);
                let at = chart.point(pointer).map(|value| tidy_number((value / step).round() * step));
                (format!("[{}, {}]", at.x, at.y), find_on_plan(world, origins, &chart, pointer))
            }
            None => {
                let Some((finding, depth)) = find_in_view(world.scene(), origins, &self.record, pointer)
                else {
                    return;
                };
                (
                    format!("column {}, row {}, depth {depth:.2}", pointer.x as u32, pointer.y as u32),
                    Some(finding),
                )
            }
        };
        let mut lines = vec![(first, Paint::YELLOW)];
        if let Some(finding) = finding {
            let what = match finding.origin.as_ref().map_or(0, |origin| origin.copy) {
                0 => finding.what,
                copy => format!("{} (copy {})", finding.what, copy + 1),
            };
            let known = self.written.take().filter(|(path, _)| *path == finding.path);
            let (_, written) = self.written.insert(known.unwrap_or_else(|| {
                let line =
                    map.source.text.line_of(&finding.path).map_or(String::new(), |line| format!(":{line}"));
                let source = map
                    .document()
                    .filter(|_| map.source.is_imported())
                    .and_then(|document| document.source_of(&finding.path));
                let written = format!(
                    "{}{line}  {}",
                    finding.origin.as_ref().map_or(&*map.source.text.name, |origin| &origin.file),
                    source.unwrap_or_else(|| finding.path.to_string())
                );
                log::info!("pointing at {what}, {written}");
                (finding.path, written)
            }));
            let width = canvas.characters_across(canvas.bounds());
            for (text, ink) in [(&what, Paint::TEXT), (&*written, Paint::BLUE)] {
                lines.extend(wrap(text, width).into_iter().take(3).map(|line| (line, ink)));
            }
        }
        let whole = canvas.bounds();
        let size = canvas.card_size(&lines);
        let gap = canvas.cell().y;
        let below = pointer.y + gap + size.y < whole.max.y;
        canvas.clip(whole);
        canvas.card(pointer + Vector::new(gap, if below { gap } else { -gap - size.y }), whole, &lines);
    }
}
