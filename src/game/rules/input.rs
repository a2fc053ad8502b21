//! What the player does in one tick, and where they can be put.

/// What the player does in one tick. The default does nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// From -1 (back) to 1.
    pub forward: f64,
    /// From -1 (left) to 1.
    pub strafe: f64,
    /// Degrees to the left.
    pub turn: f64,
    /// Degrees up.
    pub pitch: f64,
    /// Doubles the speed.
    pub run: bool,
    /// Jumps; in flight, rises.
    pub jump: bool,
    /// Crouches; in flight, sinks.
    pub crouch: bool,
    /// Uses what is ahead, once each time that it is held. When the player is dead, it starts the map again.
    pub r#use: bool,
    /// Attacks with the weapon in hand.
    pub fire: bool,
    /// Takes up this weapon, counted from 1 among those that the map has, if the player has it.
    pub weapon: Option<u32>,
    /// Takes up the next weapon that the player has.
    pub next_weapon: bool,
    /// While this is held the player flies where they look, and hops through a wall that has a room behind it.
    pub fly: bool,
    /// Puts the player there before the tick.
    pub go_to: Option<Box<Pose>>,
}

/// Somewhere to put the player. What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// x and y.
    pub at: Option<[f64; 2]>,
    /// The height of the feet. Left out beside `at` or `sector`, they are on the floor.
    pub z: Option<f64>,
    /// Where sectors overlap, this id decides; else `z`, else the lowest.
    pub sector: Option<String>,
    /// Degrees counter-clockwise from east.
    pub angle: Option<f64>,
    /// Degrees above the horizon.
    pub pitch: Option<f64>,
}

/// How a map is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayOptions {
    /// There are no creatures. What they would drop lies there, and what their deaths would set off goes off.
    pub peaceful: bool,
    /// Of the world's own random numbers.
    pub seed: u32,
}
