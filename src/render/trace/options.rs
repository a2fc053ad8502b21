//! The quality settings of the ray tracer.

/// The quality of a ray-traced picture. The time that it takes grows with the number of samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TraceOptions {
    /// The number of rays for each pixel. More rays smooth the edges, and the noise from bounces and gloss.
    pub samples: u32,
    /// The number of times that light bounces from one surface to another. If the map's `lighting` has more bounces,
    /// those are used.
    pub bounces: u32,
    /// The seed of the random numbers. The same seed gives the same picture with any number of threads.
    pub seed: u32,
    /// Whether `bounces` applies even if the map has more.
    pub(crate) overrides_bounces: bool,
}

impl Default for TraceOptions {
    fn default() -> Self {
        Self { samples: 1, bounces: 0, seed: 0, overrides_bounces: false }
    }
}
