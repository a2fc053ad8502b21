//! Text over the picture: the keys, messages, and problems.

use std::time::{Duration, Instant};

use super::canvas::{Canvas, Paint, wrap};
use super::layer::DrawList;
use super::memo::Memo;
use crate::geometry::{Bounds, Point};
use crate::{Frame, Problem, Renderer};

const MESSAGE_TIME: Duration = Duration::from_secs(4);

/// Two lists of keys, each with what it does.
pub type KeyLists = [&'static [(&'static str, &'static str)]; 2];

/// What the window says over everything else.
#[derive(Default)]
pub struct Notices {
    pub keys: Option<KeyLists>,
    message: Option<(String, Instant)>,
    /// The file of a broken save, and its problems.
    broken: Option<(String, Vec<Problem>)>,
    /// By the frame's size, and whether it has a message, a pause and the keys.
    layer: Memo<([u32; 2], [bool; 3]), DrawList>,
}

impl Notices {
    pub fn say(&mut self, message: String) {
        log::info!("{message}");
        self.message = Some((message, Instant::now()));
        self.layer = Memo::default();
    }

    /// They stay until there are none.
    pub fn show_problems(&mut self, file: &str, problems: &[Problem]) {
        self.broken = (!problems.is_empty()).then(|| (file.to_owned(), problems.to_vec()));
        self.layer = Memo::default();
    }

    /// Whether it has a message that will go by itself.
    pub fn is_passing(&self) -> bool {
        self.message.is_some()
    }

    pub fn draw(&mut self, is_paused: bool, frame: &mut Frame, renderer: &mut Renderer) {
        self.message.take_if(|(_, since)| since.elapsed() > MESSAGE_TIME);
        let layer =
            self.layer.get((frame.size(), [self.message.is_some(), is_paused, self.keys.is_some()]), || {
                let mut canvas = DrawList::default();
                canvas.begin(frame.size());
                let whole = canvas.bounds();
                let news = self.message.as_ref().map(|message| message.0.as_str());
                if let Some((file, found)) = &self.broken {
                    let top = Bounds { max: Point::new(whole.max.x, 0.6 * whole.max.y), ..whole };
                    problems(
                        &mut canvas,
                        top,
                        "This save is broken. The last good one runs until it is mended.",
                        file,
                        found,
                    );
                } else if let Some(text) = news.or(is_paused.then_some("paused")) {
                    message(&mut canvas, whole, text);
                }
                self.keys.into_iter().for_each(|lists| keys(&mut canvas, whole, lists));
                canvas
            });
        DrawList::rasterize(&[layer], frame, renderer);
    }
}

fn columns(canvas: &dyn Canvas, within: Bounds) -> usize {
    (within.size().x / canvas.cell().x - 2.0) as usize
}

/// One line of news, at the top in the middle.
fn message(canvas: &mut dyn Canvas, within: Bounds, text: &str) {
    let lines: Vec<_> =
        wrap(text, columns(canvas, within)).into_iter().take(4).map(|line| (line, Paint::TEXT)).collect();
    let at = Point::new(within.centre().x - canvas.card_size(&lines).x / 2.0, within.min.y + canvas.cell().y);
    canvas.clip(within);
    canvas.card(at, within, &lines);
}

/// Two lists side by side, in the middle.
fn keys(canvas: &mut dyn Canvas, within: Bounds, lists: KeyLists) {
    let entry = |list: &[(&str, &str)], row: usize| {
        list.get(row).map_or(String::new(), |(keys, action)| format!("{keys:12}{action}"))
    };
    let line = |row: usize| {
        (
            format!("{:42}{}", entry(lists[0], row), entry(lists[1], row)),
            if row == 0 { Paint::YELLOW } else { Paint::TEXT },
        )
    };
    let lines: Vec<_> = (0..lists[0].len().max(lists[1].len())).map(line).collect();
    canvas.clip(within);
    canvas.card(within.centre() - canvas.card_size(&lines) / 2.0, within, &lines);
}

/// Where a problem is, what it is, and what to do, in lines of at most `width` characters.
pub fn describe(number: usize, problem: &Problem, file: &str, width: usize) -> Vec<(String, Paint)> {
    let place = problem.line_and_column().map_or(String::new(), |(line, column)| format!(":{line}:{column}"));
    let severity = if problem.is_error() { "error" } else { "warning" };
    let parts = [
        (format!("{number} {severity}[{}] {file}{place}", problem.code()), Paint::ORANGE),
        (problem.message().to_owned(), Paint::TEXT),
        (problem.help().to_owned(), Paint::FAINT),
    ];
    parts
        .into_iter()
        .flat_map(|(text, ink)| wrap(&text, width).into_iter().take(3).map(move |line| (line, ink)))
        .collect()
}

/// As many as fit in the top of `within`, under a heading. Returns the area that they took.
pub fn problems(
    canvas: &mut dyn Canvas,
    within: Bounds,
    heading: &str,
    file: &str,
    problems: &[Problem],
) -> Bounds {
    let width = columns(canvas, within);
    let room = (within.size().y / canvas.cell().y - 1.5) as usize;
    let mut lines = vec![(heading.to_owned(), Paint::YELLOW)];
    for (index, problem) in problems.iter().enumerate() {
        let entry = describe(index + 1, problem, file, width);
        if index > 0 && lines.len() + entry.len() > room {
            lines.push((format!("and {} more", problems.len() - index), Paint::FAINT));
            break;
        }
        lines.extend(entry);
    }
    canvas.card(within.min, within, &lines)
}
