//! The limits that keep a frame's cost finite, even between two mirrors that face each other.

/// The most sectors that one column or traced ray may cross.
pub const MAX_SECTORS_PER_RAY: u32 = 4096;
/// The most links and mirrors that one ray may pass. The picture fades to black over the second half of them.
pub const MAX_LINKS: u32 = 24;
