//! What one page of a menu shows, and what its rows do.

use std::sync::Arc;

use super::screens::Screen;
use crate::assets::Texture;
use crate::platform::options::Setting;
use crate::platform::slots::Slot;

/// What choosing a row does.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Open(Screen),
    Replace(Screen),
    Back,
    NewGame,
    Retry,
    Save(Slot),
    Load(Slot),
    RestartSavedLevel(Slot),
    ToTitle,
    Quit,
    /// Changes a setting by some steps.
    Adjust(Setting, i32),
    /// Waits for the key or the button to give an action.
    Rebind(&'static str),
    ResetKeys,
}

#[derive(Default)]
pub struct Page {
    pub heading: String,
    pub text: String,
    /// A smaller line under the text.
    pub footnote: String,
    pub rows: Vec<Row>,
    /// An image that fills the window behind the page.
    pub background: Option<Arc<Texture>>,
}

pub struct Row {
    pub label: String,
    /// What is shown at the row's right end.
    pub value: Option<String>,
    pub thumbnail: Option<Arc<Texture>>,
    /// `None` if the row cannot be chosen.
    pub choice: Option<Choice>,
}

impl Row {
    pub fn new(label: &str, choice: Choice) -> Self {
        Self { label: label.to_owned(), value: None, thumbnail: None, choice: Some(choice) }
    }
}
