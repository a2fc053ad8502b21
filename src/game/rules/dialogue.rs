//! Pages of text that wait for the player, and the answers that end them.

use super::state::{Cause, Firing};
use super::{Event, Input, World};
use crate::assets::Sound;
use crate::level::{Dialogue, TriggerId};

/// Looking up or down by this much moves the mark to another answer, which is how the mouse chooses.
const DEGREES_PER_CHOICE: f64 = 5.0;
/// The click that closes a dialogue must not also fire the weapon, so that waits for this many ticks.
const HOLD_FIRE_TICKS: u64 = 20;

impl World {
    /// Returns whether pages of a trigger's `say` are on the screen. Meanwhile the world stands still: `use` or `fire`
    /// turns the page, `forward` marks an answer, and `weapon` chooses one by its number.
    pub fn is_in_dialogue(&self) -> bool {
        !self.game.dialogue.queue.is_empty()
    }

    /// Returns the dialogue that is on the screen, the index of its page, and the position of the marked answer.
    pub(crate) fn dialogue(&self) -> Option<(&Dialogue, usize, usize)> {
        let state = &self.game.dialogue;
        let dialogue = state.queue.front()?;
        Some((
            dialogue,
            (state.page as usize).min(dialogue.pages.len().checked_sub(1)?),
            state.choice as usize,
        ))
    }

    /// Yields the answers that are on offer now.
    pub(crate) fn offered_choices(&self) -> impl Iterator<Item = &(String, Option<TriggerId>)> {
        let is_on_offer = |id: TriggerId| {
            let trigger = &self.level.rules.triggers[id];
            !self.game.triggers.spent[id]
                && (trigger.otherwise.is_some() || self.all_hold(&trigger.conditions))
        };
        let last_page = self.dialogue().filter(|(dialogue, page, _)| page + 1 == dialogue.pages.len());
        let choices = last_page.into_iter().flat_map(|(dialogue, ..)| &dialogue.choices);
        choices.filter(move |(_, trigger)| trigger.is_none_or(is_on_offer))
    }

    /// Shows some pages, after any that are waiting.
    pub(super) fn queue_dialogue(&mut self, dialogue: &Dialogue) {
        if !self.game.dialogue.queue.contains(dialogue) && !self.has_ended() {
            self.game.dialogue.queue.push_back(dialogue.clone());
            if self.game.dialogue.queue.len() == 1 {
                self.show_page(0);
            }
        }
    }

    fn show_page(&mut self, page: u32) {
        let state = &mut self.game.dialogue;
        state.page = page;
        state.choice = 0;
        state.pitch = 0.0;
        // Whatever is held down now has to be released first.
        state.was_pressed = true;
        state.direction = 1;
        if let Some((dialogue, page, _)) = self.dialogue() {
            self.output.events.push(Event::Say { text: dialogue.pages[page].clone() });
        }
    }

    pub(super) fn run_dialogue(&mut self, input: &Input) {
        let count = self.offered_choices().count() as u32;
        let state = &mut self.game.dialogue;
        let direction = i8::from(input.forward > 0.5) - i8::from(input.forward < -0.5);
        state.pitch += if input.pitch.is_finite() { input.pitch } else { 0.0 };
        let mut steps_up = if direction == state.direction { 0 } else { direction };
        if state.pitch.abs() >= DEGREES_PER_CHOICE {
            steps_up = std::mem::take(&mut state.pitch).signum() as i8;
        }
        state.direction = direction;
        state.choice = state.choice.saturating_add_signed((-steps_up).into()).min(count.saturating_sub(1));

        let numbered = input.weapon.filter(|number| (1..=count).contains(number));
        let is_pressed = input.r#use || input.fire;
        let confirms = is_pressed && !state.was_pressed;
        state.was_pressed = is_pressed;
        if let Some(number) = numbered {
            state.choice = number - 1;
        }
        if confirms || numbered.is_some() {
            self.turn_page();
        }
    }

    fn turn_page(&mut self) {
        self.output.sounds.push((Sound::Click, None));
        let (page_count, page, marked) = self
            .dialogue()
            .map_or((0, 0, 0), |(dialogue, page, marked)| (dialogue.pages.len(), page, marked));
        if page + 1 < page_count {
            return self.show_page(page as u32 + 1);
        }
        let answer = self.offered_choices().nth(marked).cloned();
        if let Some((text, trigger)) = answer {
            self.output.events.push(Event::Choose { text });
            let by = self.game.player.thing;
            self.game.logic.chain.extend(trigger.map(|trigger| Firing { trigger, by, cause: Cause::Play }));
        }
        self.game.dialogue.queue.pop_front();
        self.show_page(0);
        self.game.status.has_used = true;
        self.game.status.next_attack = self.game.status.next_attack.max(self.game.age + HOLD_FIRE_TICKS);
        self.fire_triggers();
        if let Some(exit) = self.game.dialogue.exit.take()
            && self.game.status.died.is_none()
        {
            self.take_exit(exit);
        }
    }
}
