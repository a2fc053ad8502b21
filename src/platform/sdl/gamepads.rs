//! Opens gamepads as they are plugged in, and translates their events.

use sdl2::GameControllerSubsystem;
use sdl2::controller::{self, GameController};
use sdl2::event::Event;

use crate::platform::input::{Axis, Button, InputEvent, Modifiers};

#[derive(Default)]
pub struct Gamepads {
    subsystem: Option<GameControllerSubsystem>,
    open: Vec<GameController>,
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

    pub fn translate(&mut self, event: &Event) -> Option<InputEvent> {
        match *event {
            Event::ControllerDeviceAdded { which, .. } => {
                self.open(which);
                None
            }
            Event::ControllerDeviceRemoved { which, .. } => {
                self.open.retain(|pad| pad.instance_id() != which);
                Some(InputEvent::PadUnplugged)
            }
            Event::ControllerButtonDown { button, .. } => Some(InputEvent::Press {
                button: button_of(button)?,
                modifiers: Modifiers::default(),
                is_repeat: false,
            }),
            Event::ControllerButtonUp { button, .. } => button_of(button).map(InputEvent::Release),
            Event::ControllerAxisMotion { axis, value, .. } => {
                Some(InputEvent::Axis(axis_of(axis), f64::from(value) / f64::from(i16::MAX)))
            }
            _ => None,
        }
    }
}

fn button_of(button: controller::Button) -> Option<Button> {
    Some(Button::Pad(match button {
        controller::Button::A => "Pad A",
        controller::Button::B => "Pad B",
        controller::Button::X => "Pad X",
        controller::Button::Y => "Pad Y",
        controller::Button::Back => "Pad Back",
        controller::Button::Start => "Pad Start",
        controller::Button::LeftStick => "Pad Left Stick",
        controller::Button::RightStick => "Pad Right Stick",
        controller::Button::LeftShoulder => "Pad Left Shoulder",
        controller::Button::RightShoulder => "Pad Right Shoulder",
        controller::Button::DPadUp => "Pad Up",
        controller::Button::DPadDown => "Pad Down",
        controller::Button::DPadLeft => "Pad Left",
        controller::Button::DPadRight => "Pad Right",
        _ => return None,
    }))
}

fn axis_of(axis: controller::Axis) -> Axis {
    match axis {
        controller::Axis::LeftX => Axis::LeftX,
        controller::Axis::LeftY => Axis::LeftY,
        controller::Axis::RightX => Axis::RightX,
        controller::Axis::RightY => Axis::RightY,
        controller::Axis::TriggerLeft => Axis::LeftTrigger,
        controller::Axis::TriggerRight => Axis::RightTrigger,
    }
}
