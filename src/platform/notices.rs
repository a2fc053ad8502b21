//! The text that the window draws on top of everything else: the help, temporary messages, and the problems of a map
//! file that failed to reload.

use std::time::Duration;

use crate::devtools::draw_problems;
use crate::geometry::{Bounds, Point};
use crate::render::ThreadPool;
use crate::ui::{Canvas, DrawList, Memo, Paint, wrap};
use crate::{Frame, Problem};

const MESSAGE_TIME: Duration = Duration::from_secs(4);

/// The two columns of the help. Each row has some keys, and what they do.
pub type KeyLists = [&'static [(&'static str, &'static str)]; 2];

#[derive(Default)]
pub struct Notices {
    /// The lists of keys on the help screen, or `None` while the help is hidden.
    pub keys: Option<KeyLists>,
    /// The current message, and how much longer it shows.
    message: Option<(String, Duration)>,
    /// The name and the problems of a map file that failed to reload.
    broken: Option<(String, Vec<Problem>)>,
    /// The cached draw list of all the text. The cache key is the frame's size, and whether a message, the word
    /// "paused" and the help are shown.
    layer: Memo<([u32; 2], [bool; 3]), DrawList>,
}

impl Notices {
    pub fn say(&mut self, message: String) {
        log::info!("{message}");
        self.message = Some((message, MESSAGE_TIME));
        self.layer = Memo::default();
    }

    /// Shows the problems of a map file that failed to reload, until this is called again with an empty list.
    pub fn show_problems(&mut self, file: &str, problems: &[Problem]) {
        self.broken = (!problems.is_empty()).then(|| (file.to_owned(), problems.to_vec()));
        self.layer = Memo::default();
    }

    /// Returns whether a temporary message is showing.
    pub fn has_message(&self) -> bool {
        self.message.is_some()
    }

    /// Removes the message once its time is up.
    pub fn advance(&mut self, elapsed: Duration) {
        if let Some((_, time_left)) = &mut self.message {
            *time_left = time_left.saturating_sub(elapsed);
        }
        self.message.take_if(|(_, time_left)| time_left.is_zero());
    }

    pub fn draw(&mut self, is_paused: bool, frame: &mut Frame, pool: &mut ThreadPool) {
        let layer =
            self.layer.get((frame.size(), [self.message.is_some(), is_paused, self.keys.is_some()]), || {
                let mut canvas = DrawList::default();
                canvas.begin(frame.size());
                let whole = canvas.bounds();
                let latest = self.message.as_ref().map(|message| message.0.as_str());
                if let Some((file, found)) = &self.broken {
                    let top = Bounds { max: Point::new(whole.max.x, 0.6 * whole.max.y), ..whole };
                    draw_problems(
                        &mut canvas,
                        top,
                        "This save is broken. The last good one runs until it is fixed.",
                        file,
                        found,
                    );
                } else if let Some(text) = latest.or(is_paused.then_some("paused")) {
                    draw_message(&mut canvas, whole, text);
                }
                if let Some(lists) = self.keys {
                    draw_help(&mut canvas, whole, lists);
                }
                canvas
            });
        DrawList::rasterize(&[layer], frame, pool);
    }
}

/// Draws a message at the top centre.
fn draw_message(canvas: &mut dyn Canvas, within: Bounds, text: &str) {
    let lines: Vec<_> = wrap(text, canvas.characters_across(within))
        .into_iter()
        .take(4)
        .map(|line| (line, Paint::TEXT))
        .collect();
    let at = Point::new(within.centre().x - canvas.card_size(&lines).x / 2.0, within.min.y + canvas.cell().y);
    canvas.clip(within);
    canvas.card(at, within, &lines);
}

/// Draws the help screen: two lists of keys side by side in the centre.
fn draw_help(canvas: &mut dyn Canvas, within: Bounds, lists: KeyLists) {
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
