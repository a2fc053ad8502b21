//! The scale of Doom's world.

/// The number of Doom map units that count as one metre.
pub const UNITS_PER_METRE: f64 = 32.0;
/// The ratio of a pixel's height to its width on Doom's original display.
pub const VERTICAL_STRETCH: f64 = 1.2;
/// The rate of Doom's game clock, whose steps are called tics.
pub const TICS_PER_SECOND: f64 = 35.0;
/// The height of the player's eye above their feet.
pub const EYE_HEIGHT: f64 = 41.0;
