//! On the plan, all that moves or happens: panels, things, what each creature is doing, and triggers with their targets.

use super::drawing::PANEL;
use super::trigger_marks::TriggerMark;
use super::{Labels, Plan};
use crate::geometry::{Bounds, Point, Segment, Vector, heading};
use crate::level::{Action, Activation, Activity, Scene};
use crate::ui::{Canvas, Paint, area};

pub const TRIGGER: Paint = Paint::hex(0xffb0d8);
pub const CREATURE: Paint = Paint::RED;
/// Of creatures and of triggers. More would hide the plan.
const MOST_LABELS: usize = 60;

impl Plan<'_> {
    /// They change only when a mover comes to rest.
    pub fn draw_trigger_marks(&self, canvas: &mut dyn Canvas, Scene { level, .. }: Scene) {
        let radius = (0.2 * level.scale * self.chart.pixels_per_unit).clamp(1.5, 5.0 * canvas.weight());
        for TriggerMark { at, targets, .. } in &self.tracing.trigger_marks {
            for &target in targets.iter().filter(|target| (*target - at).norm() > level.scale) {
                canvas.line(self.chart.line(Segment::new(*at, target)), 1.0, TRIGGER.faded(0.5));
                canvas.ring(self.chart.pixel(target), radius, 1.0, TRIGGER);
            }
            let corners = [0.0, 90.0, 180.0, 270.0]
                .map(|degrees| self.chart.pixel(*at) + heading(degrees) * 1.3 * radius);
            canvas.outline(&corners, 1.0, TRIGGER);
        }
    }

    pub fn draw_contents(&self, canvas: &mut dyn Canvas, Scene { level, state }: Scene) {
        for panel in state.panels.iter().filter(|panel| panel.heights.height() > 0.0) {
            canvas.line(
                self.chart.line(panel.segment),
                1.8 * canvas.weight(),
                PANEL.faded(self.fade(panel.heights)),
            );
        }
        for light in level
            .point_lights
            .iter()
            .flatten()
            .filter(|light| light.position == light.real_position)
            .take(4096)
        {
            canvas.rect(
                Bounds::at(self.chart.pixel(light.position.xy().into())).expanded(2.0 * canvas.weight()),
                Paint::YELLOW,
            );
        }
        let radius = (0.18 * level.scale * self.chart.pixels_per_unit).clamp(1.0, 4.0 * canvas.weight());
        let visible = self.chart.visible().expanded(level.scale);
        let things = state.real_things().map(|id| &state.things[id]);
        for thing in things.filter(|thing| {
            thing.kind != level.rules.player && visible.contains(&Bounds::at(thing.location.at))
        }) {
            let is_alive = level.kinds[thing.kind].is_creature && thing.activity != Activity::Die;
            let centre = self.chart.pixel(thing.drawn_at());
            let ink = if is_alive { CREATURE } else { PANEL }.faded(self.fade(thing.body_heights()));
            if radius <= 2.0 {
                canvas.rect(Bounds::at(centre).expanded(1.0), ink);
            } else {
                canvas.dot(centre, radius, ink);
                canvas.line(
                    Segment::new(centre, centre + self.chart.turn(heading(thing.angle)) * 2.0 * radius),
                    1.0,
                    ink,
                );
            }
        }
    }

    pub fn label_life(&self, canvas: &mut dyn Canvas, labels: &mut Labels) {
        let Some(Scene { level, state }) = self.subject.world.map(|world| world.scene()) else { return };
        if level.scale * self.chart.pixels_per_unit < canvas.cell().y {
            return;
        }
        let is_shown = |at: Point| self.chart.area.contains(&Bounds::at(self.chart.pixel(at)));
        let creatures = state
            .real_things()
            .map(|id| &state.things[id])
            .filter(|thing| level.kinds[thing.kind].is_creature && is_shown(thing.location.at));
        let creatures = creatures.map(|thing| {
            (
                thing.drawn_at(),
                format!("{:.20} {}", level.kinds[thing.kind].name, thing.activity.name()),
                Paint::ORANGE,
            )
        });
        let triggers = self.tracing.trigger_marks.iter().filter(|wire| is_shown(wire.at)).map(|wire| {
            let trigger = &level.rules.triggers[wire.trigger];
            let key = trigger
                .keys
                .first()
                .map_or(String::new(), |&key| format!(" ({:.20})", level.rules.items[key].name));
            let on = format!("{:?}", trigger.activation.unwrap_or(Activation::Use)).to_lowercase();
            (
                wire.at,
                format!("{on}{key}: {}", trigger.actions.first().map_or("nothing", Action::name)),
                TRIGGER,
            )
        });
        for (at, text, ink) in creatures.take(MOST_LABELS).chain(triggers.take(MOST_LABELS)) {
            let place = area(
                self.chart.pixel(at) + Vector::new(1.2 * canvas.cell().x, -canvas.cell().y / 2.0),
                canvas.text_size(&text),
            );
            if labels.claim(place) {
                canvas.rect(place, Paint::BACKGROUND.faded(0.6));
                canvas.text(place.min, &text, ink);
            }
        }
    }
}
