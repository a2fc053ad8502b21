//! Turns the positions of a gamepad's axes into two sticks, and into presses of buttons.

use crate::geometry::Vector;

/// A stick that is pushed less than this far counts as centred, because few return exactly to the middle.
const DEAD_ZONE: f64 = 0.2;
/// A trigger or a stick counts as a button from the first of these positions, until it is back at the second.
const THRESHOLDS: [f64; 2] = [0.6, 0.4];

/// The names of the buttons in the settings file.
#[rustfmt::skip]
pub const PAD_BUTTONS: [&str; 16] = [
    "Pad A", "Pad B", "Pad X", "Pad Y", "Pad Back", "Pad Start", "Pad Left Stick", "Pad Right Stick",
    "Pad Left Shoulder", "Pad Right Shoulder", "Pad Up", "Pad Down", "Pad Left", "Pad Right",
    "Pad Left Trigger", "Pad Right Trigger",
];

/// A stick's axes go from -1 to 1, to the right and downwards. A trigger's goes from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
pub enum Axis {
    LeftX,
    LeftY,
    RightX,
    RightY,
    LeftTrigger,
    RightTrigger,
}

/// What an axis has done by crossing its threshold. Each variant holds the name of a button.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AxisEvent {
    Pressed(&'static str),
    Released(&'static str),
    /// The left stick has been pushed in the direction of one of the four arrow buttons.
    Pushed(&'static str),
}

/// Each axis's position, and the sign of the direction in which it counts as pressed.
#[derive(Default)]
pub struct Axes([(f64, i8); 6]);

impl Axes {
    pub fn move_to(&mut self, axis: Axis, position: f64) -> Option<AxisEvent> {
        let (_, before) = self.0[axis as usize];
        let sign =
            if position.abs() > THRESHOLDS[usize::from(before != 0)] { position.signum() as i8 } else { 0 };
        self.0[axis as usize] = (position, sign);
        let trigger_event = if sign == 1 { AxisEvent::Pressed } else { AxisEvent::Released };
        match (axis, sign) {
            _ if sign == before => None,
            (Axis::LeftX, -1) => Some(AxisEvent::Pushed("Pad Left")),
            (Axis::LeftX, 1) => Some(AxisEvent::Pushed("Pad Right")),
            (Axis::LeftY, -1) => Some(AxisEvent::Pushed("Pad Up")),
            (Axis::LeftY, 1) => Some(AxisEvent::Pushed("Pad Down")),
            (Axis::LeftTrigger, _) => Some(trigger_event("Pad Left Trigger")),
            (Axis::RightTrigger, _) => Some(trigger_event("Pad Right Trigger")),
            _ => None,
        }
    }

    /// Returns the left stick and the right one, each with x to the right and y up, and no longer than 1.
    pub fn sticks(&self) -> [Vector; 2] {
        let position = |axis: Axis| self.0[axis as usize].0;
        [[Axis::LeftX, Axis::LeftY], [Axis::RightX, Axis::RightY]].map(|[x, y]| {
            let stick = Vector::new(position(x), -position(y));
            let length = ((stick.norm() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
            stick.try_normalize(0.0).unwrap_or_default() * length
        })
    }
}
