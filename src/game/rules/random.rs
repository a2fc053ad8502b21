//! The world's random numbers. The generator is implemented here, and not taken from a library, because recordings
//! depend on its exact output.

use serde::{Deserialize, Serialize};

/// The SplitMix64 generator.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Random(pub u64);

impl Random {
    /// Returns a uniform random number that is at least 0 and less than 1.
    pub fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ bits >> 31) >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Returns a random number between -1 and 1, which is most likely to be near 0.
    pub fn triangular(&mut self) -> f64 {
        self.fraction() - self.fraction()
    }
}
