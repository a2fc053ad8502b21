//! The text of the HUD: messages, dialogue, and the words that end a map.

use std::hash::{Hash, Hasher};

use super::painter::{CENTRE, LEFT, Painter, RIGHT, opaque};
use super::seconds_since;
use crate::World;
use crate::geometry::{Point, Vector};
use crate::level::{Dialogue, TICKS_PER_SECOND, pages_of};
use crate::ui::{Canvas, area};

/// A page of a message stays on the screen for this long, plus some more time for each of its letters and lines.
const MESSAGE_SECONDS: f64 = 2.5;
const SECONDS_PER_LETTER: f64 = 0.06;
const SECONDS_PER_LINE: f64 = 0.3;
/// These sizes are in the painter's units.
const TEXT_SIZE: f64 = 28.0;
const SMALL_SIZE: f64 = 20.0;
const MAX_WIDTH: f64 = 820.0;
const STATUS_SIZE: [f64; 2] = [208.0, 120.0];
const PADDING: [f64; 2] = [20.0, 12.0];

pub fn hash_shown(world: &World, hasher: &mut impl Hasher) {
    let status = world.status();
    (message_page(world), status.died, status.exited).hash(hasher);
    if let Some((dialogue, page, marked)) = world.dialogue() {
        (dialogue, page, marked).hash(hasher);
        world.offered_choices().for_each(|choice| choice.hash(hasher));
    }
}

/// Returns the page of the latest message that is due, and whether more follow. The exit's message stays for good.
fn message_page(world: &World) -> Option<(&str, bool)> {
    let status = world.status();
    let (text, shown_at) = status.message.as_ref()?;
    let mut seconds = seconds_since(world, Some(*shown_at));
    let mut pages = pages_of(text).peekable();
    while let Some(page) = pages.next() {
        seconds -= MESSAGE_SECONDS
            + SECONDS_PER_LETTER * page.chars().count() as f64
            + SECONDS_PER_LINE * page.lines().count() as f64;
        let has_more = pages.peek().is_some();
        if seconds < 0.0 || (!has_more && status.exited == Some(*shown_at)) {
            return Some((page, has_more)).filter(|_| !page.trim().is_empty());
        }
    }
    None
}

/// Returns the time that the whole game took, and its secrets and creatures if it has any.
pub fn totals_text(world: &World) -> String {
    let seconds =
        world.status().exit.as_ref().map_or(world.ticks(), |&(_, ticks)| ticks) / u64::from(TICKS_PER_SECOND);
    let totals = world.totals();
    let counts = [("Secrets", totals.secrets), ("Creatures", totals.kills)]
        .into_iter()
        .filter(|(_, [_, all])| *all > 0);
    let counts = counts.map(|(name, [got, all])| format!("   ·   {name} {got} of {all}"));
    format!("Time {}:{:02}{}", seconds / 60, seconds % 60, counts.collect::<String>())
}

pub fn draw(painter: &mut Painter, world: &World, use_key: &str) {
    let status = world.status();
    let height = painter.view.size().y;
    if let Some((page, has_more)) = message_page(world) {
        let room = if world.has_ended() || world.is_in_dialogue() { 0.3 } else { 0.6 };
        draw_card(
            painter,
            &format!("{page}{}", if has_more { " …" } else { "" }),
            0.12 * height,
            room * height,
        );
    }
    if let Some((dialogue, page, marked)) = world.dialogue() {
        draw_dialogue(painter, world, dialogue, page, marked, use_key);
    } else if world.has_ended() {
        let outcome = if status.died.is_some() {
            "You died.".into()
        } else {
            format!("The end\n{}", totals_text(world))
        };
        draw_card(
            painter,
            &format!("{outcome}\nPress {use_key} to start again."),
            0.52 * height,
            0.3 * height,
        );
    }
}

fn text_width(painter: &Painter) -> f64 {
    (MAX_WIDTH * painter.unit).min(0.94 * painter.view.size().x - 2.0 * PADDING[0] * painter.unit)
}

/// Draws a text on a panel in the middle of the view. A long one is aligned to the left, which is easier to read.
fn draw_card(painter: &mut Painter, text: &str, top: f64, max_height: f64) {
    const MAX_CENTRED_CHARACTERS: usize = 160;
    let padding = painter.units(PADDING[0], PADDING[1]);
    let paragraph = painter.fit(text, TEXT_SIZE, Vector::new(text_width(painter), max_height));
    let corner = Point::new(painter.view.centre().x - paragraph.size.x / 2.0, top + padding.y);
    painter.panel(area(corner - padding, paragraph.size + 2.0 * padding));
    let align = if text.chars().count() > MAX_CENTRED_CHARACTERS { LEFT } else { CENTRE };
    painter.paragraph(
        corner + Vector::x() * align * paragraph.size.x,
        align,
        &paragraph,
        opaque(painter.style.text),
    );
}

fn draw_dialogue(
    painter: &mut Painter,
    world: &World,
    dialogue: &Dialogue,
    page: usize,
    marked: usize,
    use_key: &str,
) {
    let padding = painter.units(PADDING[0], PADDING[1]);
    let width = text_width(painter);
    let [text, accent] = [painter.style.text, painter.style.accent].map(opaque);
    // In a narrow window, the panel stays above the health and the keys.
    let is_narrow = painter.view.size().x < width + 2.0 * (padding.x + STATUS_SIZE[0] * painter.unit);
    let view_height = painter.view.size().y - if is_narrow { STATUS_SIZE[1] * painter.unit } else { 0.0 };
    let answers: Vec<String> =
        (1..).zip(world.offered_choices()).map(|(number, (text, _))| format!("{number}.  {text}")).collect();
    let answer_room = Vector::new(width, 0.4 * view_height / answers.len().max(1) as f64);
    let answers: Vec<_> = answers.iter().map(|answer| painter.fit(answer, TEXT_SIZE, answer_room)).collect();
    let speaker_height = if dialogue.speaker.is_some() { (TEXT_SIZE + 4.0) * painter.unit } else { 0.0 };
    let answers_height: f64 = answers.iter().map(|answer| answer.size.y).sum();
    let others = speaker_height + answers_height + SMALL_SIZE * painter.unit + 2.0 * padding.y;
    let body = painter.fit(
        &dialogue.pages[page],
        TEXT_SIZE,
        Vector::new(width, 0.94 * view_height - others - 2.0 * padding.y),
    );

    let size = Vector::new(width, body.size.y + others);
    let mut at = Point::new(painter.view.centre().x - width / 2.0, 0.97 * view_height - padding.y - size.y);
    let panel = area(at - padding, size + 2.0 * padding);
    painter.panel(panel);
    let rule = area(panel.min, Vector::new(panel.size().x, (2.0 * painter.unit).ceil()));
    painter.shapes().rect(rule, accent);
    if let Some(speaker) = &dialogue.speaker {
        painter.label(at, LEFT, speaker, TEXT_SIZE, width, accent);
    }
    at.y += speaker_height;
    painter.paragraph(at, LEFT, &body, text);
    at.y += body.size.y + padding.y;
    for (index, answer) in answers.iter().enumerate() {
        if index == marked {
            painter.shapes().rect(
                area(Point::new(panel.min.x, at.y), Vector::new(panel.size().x, answer.size.y)),
                accent.faded(0.18),
            );
        }
        painter.paragraph(at, LEFT, answer, if index == marked { accent } else { text.faded(0.8) });
        at.y += answer.size.y;
    }
    let count = dialogue.pages.len();
    let verb = if !answers.is_empty() {
        "choose"
    } else if page + 1 < count {
        "next"
    } else {
        "close"
    };
    let position = if count > 1 { format!("{} / {count}     ", page + 1) } else { String::new() };
    let footer_at = at + Vector::new(width, padding.y);
    painter.label(
        footer_at,
        RIGHT,
        &format!("{position}{use_key}: {verb}"),
        SMALL_SIZE,
        width,
        text.faded(0.65),
    );
}
