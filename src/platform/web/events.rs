//! The events that the page sends with each frame.

use serde::Deserialize;

use crate::geometry::{Point, Vector};
use crate::platform::input::{Axis, Button, InputEvent, Modifiers};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PageEvent {
    /// A key or a button has gone down or up. It has the name that the settings file gives it.
    Button {
        name: String,
        is_down: bool,
        #[serde(default)]
        modifiers: Modifiers,
        #[serde(default)]
        is_repeat: bool,
    },
    Touch {
        action: String,
        is_down: bool,
    },
    /// The pointer has moved. Its position runs from 0 to 1 across the frame's width and height.
    Point([f64; 2]),
    PointerLeft,
    Look([f64; 2]),
    Wheel(i32),
    Axis(Axis, f64),
    PadUnplugged,
    FocusLost,
    /// The browser has captured or freed the mouse.
    Captured(bool),
    Fullscreen(bool),
    /// The user wants to see the JSON of what is at a position, which is given as for `Point`.
    Select([f64; 2]),
}

pub fn pixel_at([x, y]: [f64; 2], [width, height]: [u32; 2]) -> Point {
    Point::new(x * f64::from(width), y * f64::from(height))
}

impl PageEvent {
    /// Returns the event that the controller should get, if any.
    pub fn input(&self, frame_size: [u32; 2]) -> Option<InputEvent> {
        let change = |button, is_down, modifiers, is_repeat| {
            if is_down {
                InputEvent::Press { button, modifiers, is_repeat }
            } else {
                InputEvent::Release(button)
            }
        };
        Some(match *self {
            Self::Button { ref name, is_down, modifiers, is_repeat } => {
                change(Button::named(name)?, is_down, modifiers, is_repeat)
            }
            Self::Touch { ref action, is_down } => {
                change(Button::touch(action)?, is_down, Modifiers::default(), false)
            }
            Self::Point(fractions) => InputEvent::Point(pixel_at(fractions, frame_size)),
            Self::PointerLeft => InputEvent::PointerLeft,
            Self::Look(counts) => InputEvent::Look(Vector::from(counts)),
            Self::Wheel(notches) => InputEvent::Wheel(notches),
            Self::Axis(axis, position) => InputEvent::Axis(axis, position),
            Self::PadUnplugged => InputEvent::PadUnplugged,
            Self::FocusLost => InputEvent::FocusLost,
            Self::Captured(_) | Self::Fullscreen(_) | Self::Select(_) => return None,
        })
    }
}
