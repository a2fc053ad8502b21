//! Arithmetic that works alike on one number and on a SIMD vector, so that a formula is written only once.

use std::ops::{Add, Div, Mul, Sub};

/// A floating-point number, or a SIMD vector of them.
pub trait Real:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// Converts a constant to the type of `self`. It takes `self` because an AVX2 vector may only be made where
    /// another one proves that the processor supports it.
    fn constant(self, value: f32) -> Self;
    /// Returns `self` if it is less than `max`, and otherwise `max`, even if `self` is NaN.
    fn at_most(self, max: Self) -> Self;
    /// Returns `self` if it is greater than `min`, and otherwise `min`, even if `self` is NaN.
    fn at_least(self, min: Self) -> Self;
}

macro_rules! impl_real {
    ($($number:ty),*) => {$(
        impl Real for $number {
            #[inline(always)]
            fn constant(self, value: f32) -> Self {
                value.into()
            }

            #[inline(always)]
            fn at_most(self, max: Self) -> Self {
                if self < max { self } else { max }
            }

            #[inline(always)]
            fn at_least(self, min: Self) -> Self {
                if self > min { self } else { min }
            }
        }
    )*};
}

impl_real!(f32, f64);
