//! Opens gamepads as they are plugged in, and turns their events into buttons and sticks.

use std::collections::HashMap;

use sdl2::GameControllerSubsystem;
use sdl2::controller::{Axis, Button, GameController};
use sdl2::event::Event;

use crate::geometry::Vector;

/// A stick that is pushed less than this far counts as centred, because few return exactly to the middle.
const DEAD_ZONE: f64 = 0.2;
/// A trigger or a stick counts as a button from the first of these positions, until it is back at the second.
const THRESHOLDS: [f64; 2] = [0.6, 0.4];

pub const BUTTONS: [(&str, Button); 14] = [
    ("Pad A", Button::A),
    ("Pad B", Button::B),
    ("Pad X", Button::X),
    ("Pad Y", Button::Y),
    ("Pad Back", Button::Back),
    ("Pad Start", Button::Start),
    ("Pad Left Stick", Button::LeftStick),
    ("Pad Right Stick", Button::RightStick),
    ("Pad Left Shoulder", Button::LeftShoulder),
    ("Pad Right Shoulder", Button::RightShoulder),
    ("Pad Up", Button::DPadUp),
    ("Pad Down", Button::DPadDown),
    ("Pad Left", Button::DPadLeft),
    ("Pad Right", Button::DPadRight),
];
pub const TRIGGERS: [(&str, Axis); 2] =
    [("Pad Left Trigger", Axis::TriggerLeft), ("Pad Right Trigger", Axis::TriggerRight)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadEvent {
    /// A button or a trigger, by its name in the settings file.
    Pressed(&'static str),
    Released(&'static str),
    /// The left stick has been pushed in the direction of one of the four arrow buttons.
    Pushed(&'static str),
    Unplugged,
}

#[derive(Default)]
pub struct Gamepads {
    subsystem: Option<GameControllerSubsystem>,
    open: Vec<GameController>,
    /// Each axis's position from -1 to 1, and the sign of the direction in which it counts as pressed.
    axes: HashMap<Axis, (f64, i8)>,
}

pub fn button_names() -> impl Iterator<Item = &'static str> {
    BUTTONS.iter().map(|button| button.0).chain(TRIGGERS.iter().map(|trigger| trigger.0))
}

impl Gamepads {
    pub fn new(sdl: &sdl2::Sdl) -> Self {
        let subsystem = sdl.game_controller().inspect_err(|why| log::info!("no gamepads: {why}")).ok();
        let mut gamepads = Self { subsystem, ..Self::default() };
        let count = gamepads.subsystem.as_ref().and_then(|subsystem| subsystem.num_joysticks().ok());
        (0..count.unwrap_or(0)).for_each(|index| gamepads.open(index));
        gamepads
    }

    fn open(&mut self, index: u32) {
        let pad = self.subsystem.as_ref().and_then(|subsystem| subsystem.open(index).ok());
        if let Some(pad) =
            pad.filter(|pad| self.open.iter().all(|known| known.instance_id() != pad.instance_id()))
        {
            log::info!("a gamepad is plugged in");
            self.open.push(pad);
        }
    }

    pub fn handle(&mut self, event: &Event) -> Option<PadEvent> {
        let name_of = |button: Button| Some(BUTTONS.iter().find(|named| named.1 == button)?.0);
        match *event {
            Event::ControllerDeviceAdded { which, .. } => self.open(which),
            Event::ControllerDeviceRemoved { which, .. } => {
                self.open.retain(|pad| pad.instance_id() != which);
                self.axes.clear();
                return Some(PadEvent::Unplugged);
            }
            Event::ControllerButtonDown { button, .. } => return name_of(button).map(PadEvent::Pressed),
            Event::ControllerButtonUp { button, .. } => return name_of(button).map(PadEvent::Released),
            Event::ControllerAxisMotion { axis, value, .. } => {
                return self.move_axis(axis, f64::from(value) / f64::from(i16::MAX));
            }
            _ => {}
        }
        None
    }

    fn move_axis(&mut self, axis: Axis, position: f64) -> Option<PadEvent> {
        let before = self.axes.get(&axis).map_or(0, |&(_, sign)| sign);
        let sign =
            if position.abs() > THRESHOLDS[usize::from(before != 0)] { position.signum() as i8 } else { 0 };
        self.axes.insert(axis, (position, sign));
        let trigger = TRIGGERS.iter().find(|trigger| trigger.1 == axis).map(|trigger| trigger.0);
        match (axis, sign) {
            _ if sign == before => None,
            (Axis::LeftX, -1) => Some(PadEvent::Pushed("Pad Left")),
            (Axis::LeftX, 1) => Some(PadEvent::Pushed("Pad Right")),
            (Axis::LeftY, -1) => Some(PadEvent::Pushed("Pad Up")),
            (Axis::LeftY, 1) => Some(PadEvent::Pushed("Pad Down")),
            (_, 1) => trigger.map(PadEvent::Pressed),
            _ => trigger.map(PadEvent::Released),
        }
    }

    /// Returns the left stick and the right one, each with x to the right and y up, and no longer than 1.
    pub fn sticks(&self) -> [Vector; 2] {
        let position = |axis| self.axes.get(&axis).map_or(0.0, |&(position, _)| position);
        [[Axis::LeftX, Axis::LeftY], [Axis::RightX, Axis::RightY]].map(|[x, y]| {
            let stick = Vector::new(position(x), -position(y));
            let length = ((stick.norm() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
            stick.try_normalize(0.0).unwrap_or_default() * length
        })
    }
}
