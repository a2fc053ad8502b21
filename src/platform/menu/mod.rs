//! The menus: a stack of [`screens`], each of which is a heading and a list of rows. The same few inputs work them from the
//! keyboard, the mouse and a gamepad.

mod drawing;
mod page;
pub mod screens;

use std::time::Duration;

pub use page::{Choice, Page, Row};
use screens::Screen;

use crate::game::hud::painter::Layer;
use crate::geometry::{Bounds, Point};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MenuInput {
    Up,
    Down,
    Left,
    Right,
    Confirm,
    Back,
    /// The mouse has moved to a pixel, or its left button has been pressed there.
    Point(Point),
    Click(Point),
}

#[derive(Default)]
pub struct Menu {
    /// The stack of open screens, each with its selected row. The last is shown.
    stack: Vec<(Screen, usize)>,
    pub page: Page,
    /// A line that says how the latest choice went.
    pub message: Option<String>,
    /// The action whose new key the menu is waiting for.
    pub awaited_action: Option<&'static str>,
    /// How long the shown screen has been open.
    pub age: Duration,
    /// The first of the rows that fit the window, and the area that each of those was drawn in.
    first_row: usize,
    row_areas: Vec<Bounds>,
    layer: Layer,
}

impl Menu {
    pub fn screen(&self) -> Option<&Screen> {
        self.stack.last().map(|(screen, _)| screen)
    }

    /// Returns the screen that the others were opened from.
    pub fn root(&self) -> Option<&Screen> {
        self.stack.first().map(|(screen, _)| screen)
    }

    pub fn open(&mut self, screen: Screen) {
        self.stack.push((screen, 0));
        self.reset();
    }

    pub fn back(&mut self) {
        self.stack.pop();
        self.reset();
    }

    pub fn close(&mut self) {
        self.stack.clear();
        self.reset();
    }

    fn reset(&mut self) {
        self.message = None;
        self.awaited_action = None;
        self.age = Duration::ZERO;
        self.first_row = 0;
        self.row_areas.clear();
    }

    /// Shows a page for the current screen, and moves the selection off a row that cannot be chosen.
    pub fn set_page(&mut self, page: Page) {
        self.page = page;
        if self.selected_choice().is_none() {
            self.step(1);
        }
    }

    fn selected(&self) -> usize {
        self.stack.last().map_or(0, |&(_, row)| row)
    }

    fn selected_choice(&self) -> Option<&Choice> {
        self.page.rows.get(self.selected())?.choice.as_ref()
    }

    /// Selects the next row that can be chosen, downwards or upwards, going round at the ends.
    fn step(&mut self, direction: isize) {
        let rows = &self.page.rows;
        let Some((_, selected)) = self.stack.last_mut() else { return };
        let after = |steps: usize| {
            (*selected as isize + direction * steps as isize).rem_euclid(rows.len() as isize) as usize
        };
        *selected = (1..=rows.len()).map(after).find(|&row| rows[row].choice.is_some()).unwrap_or(0);
    }

    /// Selects the row at a pixel, and returns its area.
    fn point_at(&mut self, pixel: Point) -> Option<Bounds> {
        let (row, area) =
            (self.first_row..).zip(&self.row_areas).find(|(_, area)| area.contains(&Bounds::at(pixel)))?;
        self.page.rows.get(row)?.choice.as_ref()?;
        self.stack.last_mut()?.1 = row;
        Some(*area)
    }

    /// Moves the selection, or returns what the player has chosen.
    pub fn handle(&mut self, input: MenuInput) -> Option<Choice> {
        let steps = match input {
            MenuInput::Up | MenuInput::Down => {
                self.step(if input == MenuInput::Up { -1 } else { 1 });
                return None;
            }
            MenuInput::Point(pixel) => return self.point_at(pixel).and(None),
            MenuInput::Back => return self.screen()?.can_go_back().then_some(Choice::Back),
            MenuInput::Click(pixel) => {
                let row = self.point_at(pixel)?;
                if pixel.x < drawing::middle_of_value(row) { -1 } else { 1 }
            }
            MenuInput::Left => -1,
            MenuInput::Right | MenuInput::Confirm => 1,
        };
        match self.selected_choice()? {
            Choice::Adjust(setting, _) => Some(Choice::Adjust(*setting, steps)),
            _ if matches!(input, MenuInput::Left | MenuInput::Right) => None,
            choice => Some(choice.clone()),
        }
    }
}
