//! Converts the input of each frame into the input of each tick, since frames and ticks run at different rates.

use super::rules::Input;

#[derive(Debug, Default)]
pub struct InputBuffer {
    /// The most recent frame's input, which says what is held down now.
    held: Input,
    /// The turning since the last tick, and whatever was pressed since then, even if it has been released again.
    pending: Input,
}

impl InputBuffer {
    pub fn add_frame(&mut self, input: &Input) {
        let Self { held, pending } = self;
        pending.turn += input.turn;
        pending.pitch += input.pitch;
        if held.forward == 0.0 && input.forward != 0.0 {
            pending.forward = input.forward;
        }
        if held.strafe == 0.0 && input.strafe != 0.0 {
            pending.strafe = input.strafe;
        }
        pending.run |= input.run && !held.run;
        pending.jump |= input.jump && !held.jump;
        pending.crouch |= input.crouch && !held.crouch;
        pending.r#use |= input.r#use && !held.r#use;
        pending.fire |= input.fire && !held.fire;
        pending.next_weapon |= input.next_weapon;
        pending.weapon = input.weapon.or(pending.weapon);
        pending.go_to = input.go_to.clone().or(pending.go_to.take());
        *held = Input { go_to: None, ..*input };
    }

    /// Returns the input that the next tick would get, without consuming it. Any `go_to` teleport is left out.
    pub fn peek(&self) -> Input {
        let Self { held, pending } = self;
        // Rounding to a thousandth of a degree keeps recordings short.
        let [turn, pitch] = [pending.turn, pending.pitch].map(|degrees| (degrees * 1000.0).round() / 1000.0);
        Input {
            forward: if held.forward != 0.0 { held.forward } else { pending.forward },
            strafe: if held.strafe != 0.0 { held.strafe } else { pending.strafe },
            turn,
            pitch,
            run: held.run || pending.run,
            jump: held.jump || pending.jump,
            crouch: held.crouch || pending.crouch,
            r#use: held.r#use || pending.r#use,
            fire: held.fire || pending.fire,
            weapon: pending.weapon,
            next_weapon: pending.next_weapon,
            fly: held.fly,
            go_to: None,
        }
    }

    pub fn take_tick(&mut self) -> Input {
        let input = Input { go_to: self.pending.go_to.take(), ..self.peek() };
        self.pending = Input::default();
        input
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_press_between_two_ticks_counts_once_and_turns_add_up() {
        let mut buffer = InputBuffer::default();
        buffer.add_frame(&Input { jump: true, forward: 1.0, turn: 2.0, weapon: Some(3), ..Input::default() });
        buffer.add_frame(&Input { turn: 0.5, ..Input::default() });
        let tapped = Input { jump: true, forward: 1.0, turn: 2.5, weapon: Some(3), ..Input::default() };
        assert_eq!([buffer.take_tick(), buffer.take_tick()], [tapped, Input::default()]);
    }

    #[test]
    fn a_held_button_counts_in_every_tick_until_it_is_released() {
        let mut buffer = InputBuffer::default();
        let held = Input { fire: true, strafe: -1.0, ..Input::default() };
        buffer.add_frame(&held);
        assert_eq!([buffer.take_tick(), buffer.take_tick()], [held.clone(), held.clone()]);
        buffer.add_frame(&held);
        buffer.add_frame(&Input::default());
        assert_eq!(buffer.take_tick(), Input::default());
    }
}
