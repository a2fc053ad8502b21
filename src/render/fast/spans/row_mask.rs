//! A coarse set of screen rows, which marks where a column's light has fine detail.

use crate::render::projection::Rows;

/// Divides a picture's rows into at most 64 equal bands, and holds one bit for each.
#[derive(Clone, Copy)]
pub struct RowMask {
    bands: u64,
    /// The base-2 logarithm of a band's height.
    band_shift: u32,
}

impl RowMask {
    /// Returns an empty mask for a picture whose rows end at `height`.
    pub fn empty(height: i32) -> Self {
        Self { bands: 0, band_shift: (height as u32 / u64::BITS + 1).next_power_of_two().ilog2() }
    }

    pub fn is_empty(self) -> bool {
        self.bands == 0
    }

    pub fn union(self, other: Self) -> Self {
        Self { bands: self.bands | other.bands, ..self }
    }

    /// Adds the rows from `first` to `last`, including both.
    #[inline(always)]
    pub fn add(&mut self, first: i32, last: i32) {
        let [first, last] = [first, last].map(|row| (row as u32 >> self.band_shift).min(u64::BITS - 1));
        self.bands |= (u64::MAX << first) & (u64::MAX >> (u64::BITS - 1 - last));
    }

    /// Yields the unbroken ranges of rows in the mask, from the top down, cut to those `within` a range.
    #[inline(always)]
    pub fn ranges(self, within: Rows) -> impl Iterator<Item = Rows> {
        let mut bands = self.bands;
        let all = std::iter::from_fn(move || {
            let first = std::num::NonZero::new(bands)?.trailing_zeros();
            let end = first + (bands >> first).trailing_ones();
            bands &= u64::MAX.unbounded_shl(end);
            let [top, bottom] = [first, end].map(|band| (band << self.band_shift) as i32);
            Some(Rows { top: top.max(within.top), bottom: bottom.min(within.bottom) })
        });
        all.filter(|rows| rows.top < rows.bottom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_rounded_out_to_whole_bands() {
        let mut mask = RowMask::empty(1080);
        mask.add(40, 70);
        mask.add(1079, 1079);
        let ranges: Vec<_> = mask.ranges(Rows { top: 35, bottom: 1080 }).map(Rows::iter).collect();
        assert_eq!(ranges, [35..96, 1056..1080]);
    }
}
