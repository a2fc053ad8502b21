//! The overlay's text: the status panel, and the tooltip at the mouse pointer.

use super::Overlay;
use super::pointer::{Picked, pick_in_view, pick_on_plan};
use crate::devtools::problem_list::describe_problem;
use crate::devtools::subject::Subject;
use crate::geometry::{Bounds, Point, Vector};
use crate::level::TICK_SECONDS;
use crate::map::Written;
use crate::map::{escaped, tidy_number};
use crate::ui::{Canvas, DrawList, Paint, area};
use crate::{Map, World};

impl Overlay {
    /// Draws the player's position, the selected error or warning, and the legend of any false colours. Returns the
    /// area covered.
    pub fn draw_status(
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
        if let Some(depth) = self.max_portals {
            lines.push((format!("drawn to portal depth {depth}"), Paint::YELLOW));
        }
        lines.extend(logic_lines(subject.map, world));
        let width = within.size().x.min(72.0 * canvas.cell().x);
        match self.problem.and_then(|index| Some((index, subject.problems.get(index)?))) {
            Some((index, problem)) => lines.extend(describe_problem(canvas, index + 1, problem, width)),
            None if !subject.problems.is_empty() => {
                let hint = self
                    .next_problem_key
                    .as_ref()
                    .map_or(String::new(), |key| format!("; {key} jumps to the next"));
                lines.push((format!("problems: {}{hint}", subject.problems.len()), Paint::ORANGE));
            }
            None => {}
        }
        let Some(show) = self.show else { return canvas.card(within.min, within, &lines) };
        lines.push((format!("showing {}", show.name()), Paint::YELLOW));
        if !show.legend().is_empty() {
            // A line of figure spaces reserves room for the legend.
            lines.push(("\u{2007}".repeat(30), Paint::TEXT));
        }
        let card = canvas.card(within.min, within, &lines);
        let cell = canvas.cell();
        let mut at = Point::new(card.min.x + cell.x, card.max.y - 1.25 * cell.y);
        for (name, paint) in show.legend() {
            canvas.rect(area(at, Vector::new(1.5 * cell.x, cell.y)).expanded(-1.0), paint);
            canvas.text(at + Vector::new(2.0 * cell.x, 0.0), &name, Paint::TEXT);
            at.x += canvas.text_size(&name).x + 3.0 * cell.x;
        }
        card
    }

    /// Draws a tooltip that says what is under the pointer, and where the map's file defines it.
    pub fn draw_tooltip(&mut self, canvas: &mut DrawList, map: &Map, world: &World, pointer: Point) {
        let origins = &map.compiled.origins;
        let (position, picked) = if let Some((viewport, _)) = self.plan_under_pointer() {
            // The position is rounded to about three pixels, which gives short numbers that can be typed into a map.
            let step = viewport.round_step(3.0);
            let at = viewport.point(pointer).map(|value| tidy_number((value / step).round() * step));
            (format!("[{}, {}]", at.x, at.y), pick_on_plan(world, origins, &viewport, pointer))
        } else if let Some((picked, depth)) =
            pick_in_view(world.drawn_scene(), origins, &self.record, pointer)
        {
            (format!("column {}, row {}, depth {depth:.2}", pointer.x as u32, pointer.y as u32), Some(picked))
        } else {
            return;
        };
        let whole = canvas.bounds();
        let mut lines = vec![(position, Paint::YELLOW)];
        if let Some(picked) = picked {
            let what = match picked.origin.as_ref().map_or(0, |origin| origin.copy) {
                0 => picked.what.clone(),
                copy => format!("{} (copy {})", picked.what, copy + 1),
            };
            self.source_cache.take_if(|(path, _)| *path != picked.path);
            let (_, source) = self.source_cache.get_or_insert_with(|| {
                let source = describe_source(map, &picked);
                log::info!("pointing at {}, {}", escaped(&what), escaped(&source));
                (picked.path, source)
            });
            for (text, paint) in [(&what, Paint::TEXT), (&*source, Paint::BLUE)] {
                lines.extend(canvas.wrap(text, whole.size().x, 3, paint));
            }
        }
        let size = canvas.card_size(&lines);
        let gap = canvas.cell().y;
        let fits_below = pointer.y + gap + size.y < whole.max.y;
        canvas.clip(whole);
        canvas.card(pointer + Vector::new(gap, if fits_below { gap } else { -gap - size.y }), whole, &lines);
    }
}

/// Lists the variables, and the triggers that have fired lately.
fn logic_lines(map: &Map, world: &World) -> Vec<(String, Paint)> {
    const MAX_VARIABLES: usize = 12;
    const RECENT_SECONDS: f64 = 20.0;
    let mut lines = Vec::new();
    let variables = world.variables();
    let hidden = variables.len().saturating_sub(MAX_VARIABLES);
    lines.extend(
        variables.take(MAX_VARIABLES).map(|(name, value)| (format!("{name:.32} = {value}"), Paint::BLUE)),
    );
    lines.extend((hidden > 0).then(|| (format!("and {hidden} more variables"), Paint::FAINT)));
    for (trigger, ticks) in world.recent_triggers() {
        let seconds = ticks as f64 * TICK_SECONDS;
        let path = || map.source.source_map.written(&map.compiled.origins.triggers[trigger]).path.to_string();
        if seconds < RECENT_SECONDS {
            let name = world.scene().level.rules.triggers[trigger].name.clone().unwrap_or_else(path);
            lines.push((format!("{name:.40} fired {seconds:.0} s ago"), Paint::PURPLE));
        }
    }
    lines
}

/// Returns the file, the line, the key and any instance that define the object under the pointer. For an imported map, the key is
/// replaced by the record of the original file, such as a linedef's number.
fn describe_source(map: &Map, picked: &Picked) -> String {
    let Written { file, path, instance } = map.source.source_map.written(&picked.path);
    let text = &map.source.source_map.files[file].text;
    let line = text.line_of(&path).map_or(String::new(), |line| format!(":{line}"));
    let instance = instance.map_or(String::new(), |instance| format!(", {}", instance.describe()));
    let record = if map.source.is_imported() {
        map.document().and_then(|document| document.source_of(&picked.path))
    } else {
        None
    };
    format!("{}{line}  {}{instance}", text.name, record.unwrap_or_else(|| path.to_string()))
}
