//! Draws the contents of the sectors on the plan: panels, lights, things, and triggers with their targets.

use super::drawing::PANEL;
use super::trigger_marks::TriggerMark;
use super::{Labels, Plan};
use crate::geometry::{Bounds, Point, Segment, Vector, heading};
use crate::level::{Action, Activation, Activity, Level, Scene};
use crate::ui::{Canvas, Paint, area};

pub const TRIGGER: Paint = Paint::hex(0xffb0d8);
pub const CREATURE: Paint = Paint::RED;
/// Only this many creatures and this many triggers are labelled, since more labels would hide the plan.
const MAX_LABELS: usize = 60;
const MAX_LIGHT_MARKS: usize = 4096;
/// The radii of the marks in metres, before they are clamped to a readable number of pixels.
const TRIGGER_MARK_RADIUS: f64 = 0.2;
const THING_MARK_RADIUS: f64 = 0.18;

impl Plan<'_> {
    /// Draws a diamond for each trigger, with a line to a ring on each target that is more than a metre away.
    pub fn draw_trigger_marks(&self, canvas: &mut dyn Canvas, Scene { level, .. }: Scene) {
        let radius = TRIGGER_MARK_RADIUS * level.scale * self.viewport.pixels_per_unit;
        let radius = radius.clamp(1.5, 5.0 * canvas.weight());
        for TriggerMark { at, targets, .. } in &self.geometry.trigger_marks {
            for &target in targets {
                if (target - at).norm() > level.scale {
                    canvas.line(self.viewport.line(Segment::new(*at, target)), 1.0, TRIGGER.faded(0.5));
                    canvas.ring(self.viewport.pixel(target), radius, 1.0, TRIGGER);
                }
            }
            let centre = self.viewport.pixel(*at);
            let diamond = [0.0, 90.0, 180.0, 270.0].map(|degrees| centre + heading(degrees) * 1.3 * radius);
            canvas.outline(&diamond, 1.0, TRIGGER);
        }
    }

    pub fn draw_panels(&self, canvas: &mut dyn Canvas, scene: Scene) {
        for panel in scene.state.panels.iter().filter(|panel| panel.heights.height() > 0.0) {
            let paint = PANEL.faded(self.opacity_at(panel.heights));
            canvas.line(self.viewport.line(panel.segment), 1.8 * canvas.weight(), paint);
        }
    }

    /// Draws a square for each point light, but not for the copies that shine through links.
    pub fn draw_lights(&self, canvas: &mut dyn Canvas, scene: Scene) {
        let lights = scene.level.lighting.sectors.iter().flat_map(|sector| &sector.lights);
        for light in lights.filter(|light| light.position == light.real_position).take(MAX_LIGHT_MARKS) {
            let centre = self.viewport.pixel(light.position.xy().into());
            canvas.rect(Bounds::at(centre).expanded(2.0 * canvas.weight()), Paint::YELLOW);
        }
    }

    /// Draws each thing but the player as a dot with a line for its heading, or as a tiny square when zoomed out.
    pub fn draw_things(&self, canvas: &mut dyn Canvas, Scene { level, state }: Scene) {
        let radius = THING_MARK_RADIUS * level.scale * self.viewport.pixels_per_unit;
        let radius = radius.clamp(1.0, 4.0 * canvas.weight());
        let visible = self.viewport.visible_bounds().expanded(level.scale);
        for thing in state.real_things().map(|id| &state.things[id]) {
            if thing.kind == level.rules.player || !visible.contains(&Bounds::at(thing.location.at)) {
                continue;
            }
            let is_alive = level.kinds[thing.kind].is_creature && thing.activity != Activity::Die;
            let paint = if is_alive { CREATURE } else { PANEL };
            let paint = paint.faded(self.opacity_at(thing.body_heights()));
            let centre = self.viewport.pixel(thing.drawn_at());
            if radius <= 2.0 {
                canvas.rect(Bounds::at(centre).expanded(1.0), paint);
            } else {
                let tip = centre + self.viewport.direction(heading(thing.angle)) * 2.0 * radius;
                canvas.dot(centre, radius, paint);
                canvas.line(Segment::new(centre, tip), 1.0, paint);
            }
        }
    }

    /// Labels the creatures with their activities, and the triggers with their actions. Nothing is labelled while a
    /// metre is shorter on the screen than a line of text is tall.
    pub fn label_creatures_and_triggers(&self, canvas: &mut dyn Canvas, labels: &mut Labels) {
        let Some(Scene { level, state }) = self.subject.world.map(|world| world.scene()) else { return };
        if level.scale * self.viewport.pixels_per_unit < canvas.cell().y {
            return;
        }
        let is_in_view = |at: Point| self.viewport.area.contains(&Bounds::at(self.viewport.pixel(at)));

        let things = state.real_things().map(|id| &state.things[id]);
        let creatures =
            things.filter(|thing| level.kinds[thing.kind].is_creature && is_in_view(thing.location.at));
        for creature in creatures.take(MAX_LABELS) {
            let text = format!("{:.20} {}", level.kinds[creature.kind].name, creature.activity.name());
            self.label_point(canvas, labels, creature.drawn_at(), &text, Paint::ORANGE);
        }

        let marks = self.geometry.trigger_marks.iter().filter(|mark| is_in_view(mark.at));
        for mark in marks.take(MAX_LABELS) {
            self.label_point(canvas, labels, mark.at, &describe_trigger(level, mark), TRIGGER);
        }
    }

    /// Draws text to the right of a point on the map, if that space is free.
    fn label_point(&self, canvas: &mut dyn Canvas, labels: &mut Labels, at: Point, text: &str, paint: Paint) {
        let offset = Vector::new(1.2 * canvas.cell().x, -canvas.cell().y / 2.0);
        let label = area(self.viewport.pixel(at) + offset, canvas.text_size(text));
        if labels.claim(label) {
            canvas.rect(label, Paint::BACKGROUND.faded(0.6));
            canvas.text(label.min, text, paint);
        }
    }
}

/// Returns a trigger's label, such as `use: move`: how it is activated, its first key if it needs one, and its first
/// action.
fn describe_trigger(level: &Level, mark: &TriggerMark) -> String {
    let trigger = &level.rules.triggers[mark.trigger];
    let mut text = format!("{:?}", trigger.activation.unwrap_or(Activation::Use)).to_lowercase();
    if let Some(&key) = trigger.keys.first() {
        text += &format!(" ({:.20})", level.rules.items[key].name);
    }
    format!("{text}: {}", trigger.actions.first().map_or("nothing", Action::name))
}
