//! The painters, which turn spans into pixels eight at a time.
//!
//! Each painter is written once, against the [`Lanes`] trait, so every instruction set gives exactly the same pixels.

mod common;
mod flat;
mod fog;
mod gather;
mod instruction_set;
mod lanes;
#[cfg(target_arch = "x86_64")]
mod lanes_avx2;
mod lanes_portable;
mod lights;
mod resample;
mod vertical;

pub use common::mip_level;
pub use flat::{FlatMapping, RowCoverage, flat};
pub use fog::{FoggedSpan, apply_fog, inscatter_pixel};
pub use instruction_set::InstructionSet;
pub use lanes::Lanes;
pub use lanes_portable::Portable;
pub use lights::{GainColumn, apply_gains};
pub use resample::{IndexBuffer, ReflectedSpan, blend_reflection, warp};
pub use vertical::{TexelColumn, layer, lit_layer, wall};
