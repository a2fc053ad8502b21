//! What each screen of the menus says and offers.

use web_time::SystemTime;

use super::{Choice, Page, Row};
use crate::TICKS_PER_SECOND;
use crate::game::Session;
use crate::game::hud::totals_text;
use crate::level::pages_of;
use crate::map::document::Several;
use crate::platform::help::Help;
use crate::platform::options::{Options, SETTINGS};
use crate::platform::slots::{Contents, Slot, Slots};

#[derive(Clone, Debug, PartialEq)]
pub enum Screen {
    Title,
    Pause,
    Options,
    Keys,
    Save,
    Load,
    Death,
    /// One page of the ending.
    Ending(usize),
    /// A question, and what its first answer says and does.
    Confirm(String, &'static str, Box<Choice>),
}

/// Everything that the screens show.
pub struct Sources<'a> {
    pub session: &'a Session,
    pub options: &'a Options,
    pub help: &'a Help,
    pub slots: Option<&'a Slots>,
    pub is_game: bool,
    pub can_quit: bool,
}

impl Screen {
    pub fn can_go_back(&self) -> bool {
        !matches!(self, Self::Title | Self::Death | Self::Ending(_))
    }

    pub fn page(&self, sources: &Sources) -> Page {
        let open = |label: &str, screen: Self| Row::new(label, Choice::Open(screen));
        let back = Row::new("Back", Choice::Back);
        let latest = sources.slots.and_then(Slots::latest);
        let load = latest.map(|_| open("Load a game", Self::Load));
        let leave = if sources.is_game {
            Some(Row::new("Quit to the title", Choice::ToTitle))
        } else {
            sources.quit_row()
        };
        let page = |heading: &str, rows: Vec<Option<Row>>| Page {
            heading: heading.to_owned(),
            rows: rows.into_iter().flatten().collect(),
            ..Page::default()
        };
        match self {
            Self::Title => {
                let resume = latest.map(|slot| Row::new("Continue", Choice::Load(slot)));
                let start = if latest == Some(Slot::Automatic) {
                    let question = "A new game replaces the autosave, which is your latest saved game.";
                    open(
                        "New game",
                        Self::Confirm(question.into(), "Start a new game", Choice::NewGame.into()),
                    )
                } else {
                    Row::new("New game", Choice::NewGame)
                };
                let rows =
                    vec![resume, Some(start), load, Some(open("Options", Self::Options)), sources.quit_row()];
                sources.title_page(page("", rows))
            }
            Self::Pause => {
                let save = sources
                    .slots
                    .filter(|_| !sources.session.world.has_ended())
                    .map(|_| open("Save the game", Self::Save));
                page(
                    "Paused",
                    vec![
                        Some(Row::new("Resume", Choice::Back)),
                        save,
                        load,
                        Some(open("Options", Self::Options)),
                        leave,
                    ],
                )
            }
            Self::Options => {
                let rows = SETTINGS.map(|(setting, label, _)| Row {
                    value: Some(sources.options.describe(setting)),
                    ..Row::new(label, Choice::Adjust(setting, 1))
                });
                let keys = open("Keys and buttons", Self::Keys);
                page("Options", [keys].into_iter().chain(rows).chain([back]).map(Some).collect())
            }
            Self::Keys => {
                let rows = sources.help.rebindable.iter().map(|(action, keys)| {
                    let label = action[..1].to_uppercase() + &action[1..].replace('_', " ");
                    Row { value: Some(keys.clone()), ..Row::new(&label, Choice::Rebind(action)) }
                });
                let reset = open(
                    "Restore the defaults",
                    Self::Confirm(
                        "Restore all the default keys?".into(),
                        "Restore them",
                        Choice::ResetKeys.into(),
                    ),
                );
                page("Keys and buttons", rows.chain([reset, back]).map(Some).collect())
            }
            Self::Save => page(
                "Save the game",
                Slot::ALL[2..].iter().map(|&slot| sources.slot_row(slot, true)).chain([Some(back)]).collect(),
            ),
            Self::Load => page(
                "Load a game",
                Slot::ALL.iter().map(|&slot| sources.slot_row(slot, false)).chain([Some(back)]).collect(),
            ),
            Self::Death => {
                let resume = latest.map(|slot| Row::new("Load the latest save", Choice::Load(slot)));
                page(
                    "You died",
                    vec![Some(Row::new("Try the level again", Choice::Retry)), resume, load, leave],
                )
            }
            Self::Ending(index) => sources.ending_page(*index),
            Self::Confirm(question, answer, choice) => Page {
                text: question.clone(),
                ..page(
                    "",
                    vec![Some(Row::new(answer, (**choice).clone())), Some(Row::new("Cancel", Choice::Back))],
                )
            },
        }
    }
}

impl Sources<'_> {
    fn title_page(&self, page: Page) -> Page {
        let source = &self.session.map.source;
        let Some(game) = &source.game else { return page };
        let image = game.keys.image.as_ref().and_then(|name| source.assets.get(name));
        let background = image.map(|image| image.cells(None, [1, 1])[0].clone());
        // An author's image has the title on it, if they want it there.
        let [heading, text] = [Some(&game.keys.title), game.keys.subtitle.as_ref()]
            .map(|text| text.filter(|_| background.is_none()).cloned().unwrap_or_default());
        Page { heading, text, background, ..page }
    }

    fn ending_page(&self, index: usize) -> Page {
        let world = &self.session.world;
        let status = world.status();
        let last_message =
            status.message.iter().filter(|(_, time)| Some(*time) == status.exited).map(|(text, _)| text);
        let own = self.session.map.source.game.iter().flat_map(|game| Several::of(&game.keys.ending));
        let pages: Vec<&str> = last_message.chain(own).flat_map(|text| pages_of(text)).collect();
        let text = pages.get(index).copied().unwrap_or_default().to_owned();
        if index + 1 < pages.len() {
            return Page {
                text,
                rows: vec![Row::new("Next", Choice::Replace(Screen::Ending(index + 1)))],
                ..Page::default()
            };
        }
        let rows =
            [Row::new("Back to the title", Choice::ToTitle)].into_iter().chain(self.quit_row()).collect();
        Page { heading: "The end".into(), text, footnote: totals_text(world), rows, background: None }
    }

    fn quit_row(&self) -> Option<Row> {
        self.can_quit.then(|| Row::new("Quit", Choice::Quit))
    }

    /// Returns the row of a slot to save in or to load from. An empty slot cannot be loaded, and has no row.
    fn slot_row(&self, slot: Slot, is_saving: bool) -> Option<Row> {
        let label = slot.label();
        let Some(Contents { saved, thumbnail, time }) = self.slots?.read(slot) else {
            return is_saving
                .then(|| Row { value: Some("Empty".into()), ..Row::new(&label, Choice::Save(slot)) });
        };
        let value = saved.map_or("Cannot be read".into(), |saved| {
            let seconds = saved.ticks() / u64::from(TICKS_PER_SECOND);
            format!(
                "{:.32}  ·  {}:{:02}  ·  {}",
                saved.level_name,
                seconds / 60,
                seconds % 60,
                how_long_ago(time)
            )
        });
        let overwrite = Screen::Confirm(
            format!("Replace the game in {}?", label.to_lowercase()),
            "Replace it",
            Choice::Save(slot).into(),
        );
        let choice = if is_saving { Choice::Open(overwrite) } else { Choice::Load(slot) };
        Some(Row { label, value: Some(value), thumbnail, choice: Some(choice) })
    }
}

fn how_long_ago(time: SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() / 60 {
        0 => "just now".into(),
        minutes @ 1..120 => format!("{minutes} min ago"),
        minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
