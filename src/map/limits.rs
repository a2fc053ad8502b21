//! Defines the limits on a map's size. A map that exceeds a limit gets an error that names the limit, before the
//! time or memory that the limit protects is spent.

/// The newest version of the map format that this program reads.
pub const MAX_VERSION: u32 = 1;

/// The maximum size of a JSON file, in bytes.
pub const MAX_JSON_BYTES: usize = 32 << 20;
/// The maximum depth of nested JSON lists and objects.
pub const MAX_NESTING: usize = 64;
/// The maximum number of values (numbers, strings, lists and objects) in a file. Each value takes a hundred bytes
/// or more while the file is read.
pub const MAX_JSON_VALUES: usize = 6_000_000;
/// The maximum number of sectors, after `repeat` is expanded. Slabs, things, panels, decals, openings and lights each have
/// the same limit.
pub const MAX_SECTORS: usize = 250_000;
/// The maximum number of files that make up one map, and the greatest depth to which includes or prefabs may nest.
pub const MAX_FILES: usize = 1000;
pub const MAX_PART_DEPTH: usize = 32;
/// The maximum number of characters in the `text` of a material.
pub const MAX_TEXT_CHARACTERS: usize = 200;
/// The maximum number of walls, after `repeat` is expanded.
pub const MAX_WALLS: usize = 1_000_000;
/// The maximum number of different ids on point lights. Unlike other lights, these cannot be merged when they crowd.
pub const MAX_NAMED_LIGHTS: usize = 4096;
/// The maximum absolute value of any number outside `data`. Beyond this, the rounding error of a coordinate
/// comes too close to a millimetre.
pub const MAX_MAGNITUDE: f64 = 10_000_000.0;
/// The maximum number of pixels in all of a map's images together: two images of the largest size.
pub const MAX_PIXELS: u64 = 1 << 27;
/// The maximum number of entries in `ambience`, after `repeat` is expanded.
pub const MAX_AMBIENCE: usize = 4096;
/// The maximum size of one sound file or font, and the memory that all of a map's sounds may take, in bytes.
pub const MAX_SOUND_BYTES: usize = 128 << 20;
pub const MAX_SOUND_MEMORY: usize = 512 << 20;
/// The maximum number of levels in a game.
pub const MAX_LEVELS: usize = 256;
/// The maximum number of problems reported. Nobody reads more, and locating each in the file takes time.
pub const MAX_PROBLEMS: usize = 1000;

/// The distance in metres within which two points or heights count as the same.
pub const TOLERANCE_METRES: f64 = 0.001;
