//! The text that the window draws on top of everything else: the help, temporary messages, and the problems of a map
//! file that failed to reload.

use std::time::Duration;

use super::help::Help;
use crate::devtools::draw_problems;
use crate::geometry::{Bounds, Point};
use crate::map::escaped;
use crate::render::ThreadPool;
use crate::ui::{Canvas, DrawList, Memo, Paint};
use crate::{Frame, Problem};

const MESSAGE_TIME: Duration = Duration::from_secs(4);

/// What the text depends on: the frame's size, whether a message and the word "paused" are shown, and the help's page.
type LayerKey = ([u32; 2], [bool; 2], Option<usize>);

#[derive(Default)]
pub struct Notices {
    pub help: Help,
    /// The page of the help that is shown, or `None` while the help is hidden.
    pub help_page: Option<usize>,
    /// The current message, and how much longer it shows.
    message: Option<(String, Duration)>,
    /// The problems of a map file that failed to reload.
    broken: Option<Vec<Problem>>,
    /// The cached draw list of all the text.
    layer: Memo<LayerKey, DrawList>,
}

impl Notices {
    pub fn say(&mut self, message: String) {
        log::info!("{}", escaped(&message));
        self.message = Some((message, MESSAGE_TIME));
        self.layer = Memo::default();
    }

    /// Shows the problems of a map file that failed to reload, until this is called again with an empty list.
    pub fn show_problems(&mut self, problems: &[Problem]) {
        self.broken = (!problems.is_empty()).then(|| problems.to_vec());
        self.layer = Memo::default();
    }

    /// Shows the next page of the help in a frame of some size, or hides the help after its last page.
    pub fn next_help_page(&mut self, size: [u32; 2]) {
        let mut canvas = DrawList::default();
        canvas.begin(size);
        let next = self.help_page.map_or(0, |page| page + 1);
        self.help_page = (next < self.help.page_count(&canvas, canvas.bounds())).then_some(next);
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
            self.layer.get((frame.size(), [self.message.is_some(), is_paused], self.help_page), || {
                let mut canvas = DrawList::default();
                canvas.begin(frame.size());
                let whole = canvas.bounds();
                let latest = self.message.as_ref().map(|message| message.0.as_str());
                if let Some(found) = &self.broken {
                    let top = Bounds { max: Point::new(whole.max.x, 0.6 * whole.max.y), ..whole };
                    draw_problems(
                        &mut canvas,
                        top,
                        "The map has errors. Its last good version runs until they are fixed.",
                        found,
                    );
                } else if let Some(text) = latest.or(is_paused.then_some("paused"))
                    && self.help_page.is_none()
                {
                    draw_message(&mut canvas, whole, text);
                }
                if let Some(page) = self.help_page {
                    self.help.draw(&mut canvas, whole, page);
                }
                canvas
            });
        DrawList::rasterize(&[layer], frame, pool);
    }
}

/// Draws a message at the top centre.
fn draw_message(canvas: &mut dyn Canvas, within: Bounds, text: &str) {
    let lines = canvas.wrap(text, within.size().x, 6, Paint::TEXT);
    let at = Point::new(within.centre().x - canvas.card_size(&lines).x / 2.0, within.min.y + canvas.cell().y);
    canvas.clip(within);
    canvas.card(at, within, &lines);
}
