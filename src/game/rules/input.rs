//! The inputs to a world: the player's commands for one tick, a pose to put them in, and the options of play.

use crate::map::document::Place;

/// What the player does in one tick. The default does nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// The speed along the direction of view, from -1 (backwards) to 1 (forwards).
    pub forward: f64,
    /// The sideways speed, from -1 (left) to 1 (right).
    pub strafe: f64,
    /// How many degrees the player turns to the left.
    pub turn: f64,
    /// How many degrees the player raises their view.
    pub pitch: f64,
    /// Runs, which doubles the player's speed.
    pub run: bool,
    /// Jumps, or rises while the player is flying.
    pub jump: bool,
    /// Crouches, or sinks while the player is flying.
    pub crouch: bool,
    /// Uses the door, switch or thing ahead, once per press. When the player is dead, this restarts the map.
    pub r#use: bool,
    /// Attacks with the weapon in hand.
    pub fire: bool,
    /// Switches to the weapon with this number, if the player has it. The map's weapons are numbered from 1.
    pub weapon: Option<u32>,
    /// Switches to the next weapon that the player has.
    pub next_weapon: bool,
    /// While this is held the player flies where they look, and can pass through a wall that has a room behind it.
    pub fly: bool,
    /// Moves the player to this pose before the tick runs.
    pub go_to: Option<Box<Pose>>,
}

/// A position and a direction for the player. A field that is `None` keeps its current value.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The x and y of the player's feet.
    pub at: Option<[f64; 2]>,
    /// The height of the feet. If `at` or `sector` is given without it, the player stands on the floor.
    pub z: Option<f64>,
    /// The id of the sector. Where sectors overlap and this is `None`, `z` chooses between them, or else the
    /// lowest wins.
    pub sector: Option<String>,
    /// The direction of view, in degrees counter-clockwise from east.
    pub angle: Option<f64>,
    /// The angle of view above the horizon, in degrees.
    pub pitch: Option<f64>,
}

/// The options that a game starts with: whether it has creatures, its random seed, and how the player looks up and down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayOptions {
    /// Removes all creatures as if they had died at the start: their drops lie in their places, and their
    /// triggers fire.
    pub peaceful: bool,
    /// The seed of the world's random numbers.
    pub seed: u32,
    /// Gives the player's camera the classic [`shear`](crate::Camera::shear)ed view, and limits their pitch to 60
    /// degrees instead of 90.
    pub shear: bool,
}

macro_rules! setters {
    ($($field:ident: $type:ty),*) => {$(
        #[doc = concat!("Returns the input with another `", stringify!($field), "`.")]
        #[must_use]
        pub fn $field(self, $field: $type) -> Self {
            Self { $field, ..self }
        }
    )*};
}

/// An input can be built in one expression: `Input::default().forward(1.0).run(true)`.
impl Input {
    setters!(forward: f64, strafe: f64, turn: f64, pitch: f64, run: bool, jump: bool, crouch: bool, r#use: bool, fire: bool);
}

impl Pose {
    /// Returns the pose at `[x, y]` or `[x, y, z]` that faces some way.
    pub fn new(at: impl Into<Place>, angle: f64) -> Self {
        let at = at.into();
        Self { at: Some(at.plan().into()), z: at.z(), angle: Some(angle), ..Self::default() }
    }
}
