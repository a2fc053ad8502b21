//! The format that all sounds are played in.

pub const SAMPLES_PER_SECOND: u32 = 44_100;

/// One sample for the left ear and one for the right, each from -1 to 1.
pub type Stereo = [f32; 2];
