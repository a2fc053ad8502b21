//! Every limit on a map. Each is refused by name before the work or memory that it guards is spent.

/// The newest map format that this program reads.
pub const VERSION: u32 = 1;

pub const JSON_BYTES: usize = 32 << 20;
pub const NESTING: usize = 64;
/// Numbers, strings, lists and objects. Each takes a hundred bytes or more while it is read.
pub const JSON_VALUES: usize = 6_000_000;
/// After `repeat`. Things, panels and openings each have the same limit.
pub const SECTORS: usize = 250_000;
/// After `repeat`.
pub const WALLS: usize = 1_000_000;
/// Of every number outside `data`. Beyond it, a millimetre is too near the rounding of a coordinate.
pub const MAGNITUDE: f64 = 10_000_000.0;
/// Of all the images of a map together: two of the largest.
pub const PIXELS: u64 = 1 << 27;
/// More than anyone reads; finding where each is written takes time.
pub const PROBLEMS: usize = 1000;

/// In metres: what is this near is the same.
pub const TOLERANCE: f64 = 0.001;
