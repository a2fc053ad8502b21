//! The fixed rate of the simulation.

/// The number of simulation steps (ticks) per second, whatever the frame rate.
pub const TICKS_PER_SECOND: u32 = 60;
pub const TICK_SECONDS: f64 = 1.0 / TICKS_PER_SECOND as f64;

/// Converts seconds to the nearest whole number of ticks.
pub fn ticks_in(seconds: f64) -> u64 {
    (seconds * f64::from(TICKS_PER_SECOND)).round() as u64
}
