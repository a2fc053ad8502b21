//! Chooses which implementation of the SIMD operations to paint with.

#[cfg(target_arch = "x86_64")]
use super::lanes_avx2::Avx2;

#[derive(Clone, Copy, Debug)]
pub enum InstructionSet {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl InstructionSet {
    /// Yields every instruction set that this processor supports, from the slowest to the fastest.
    pub fn supported() -> impl Iterator<Item = Self> {
        let portable = std::iter::once(Self::Portable);
        #[cfg(target_arch = "x86_64")]
        return portable.chain(Avx2::detect().map(Self::Avx2));
        #[cfg(not(target_arch = "x86_64"))]
        return portable;
    }

    /// Returns the instruction set that `SECTORCAST_SIMD` names, if it is supported, or else the fastest one.
    pub fn best() -> Self {
        let requested = std::env::var("SECTORCAST_SIMD").unwrap_or_default();
        let named = Self::supported().find(|set| set.name() == requested);
        named.or(Self::supported().last()).unwrap_or(Self::Portable)
    }

    pub fn name(self) -> &'static str {
        if matches!(self, Self::Portable) { "portable" } else { "avx2" }
    }
}
