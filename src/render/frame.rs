//! The picture in memory. It is stored column by column, because that is the order in which walls are painted.

use std::ops::Range;

use wide::u32x4;

/// The number of pixels in a cache line.
const BLOCK: usize = 16;
/// Each column has at least this many spare pixels after its end, so that a SIMD store may overrun the last row.
pub const COLUMN_PADDING: usize = 8;

/// A picture for a [`Renderer`](super::Renderer) to draw into.
#[derive(Clone)]
pub struct Frame {
    size: [u32; 2],
    /// The columns from left to right, each `stride` pixels long. Red is the lowest byte, and the highest is unused.
    pixels: Vec<u32>,
}

/// Some neighbouring columns of a frame, borrowed for drawing.
pub struct Columns<'a> {
    pub pixels: &'a mut [u32],
    /// The number of pixels from the start of one column to the start of the next.
    pub stride: usize,
    /// The frame's x coordinate of the first of these columns.
    pub first: u32,
}

impl std::fmt::Debug for Frame {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Frame").field("size", &self.size).finish_non_exhaustive()
    }
}

impl Frame {
    /// The greatest width or height of a frame.
    pub const MAX_SIDE: u32 = 16384;

    /// Creates a black frame. The width and height are clamped to lie from 1 to [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn new(width: u32, height: u32) -> Self {
        let size = [width, height].map(|side| side.clamp(1, Self::MAX_SIDE));
        Self { size, pixels: vec![0; size[0] as usize * column_stride(size[1])] }
    }

    /// Returns the width and the height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Returns the pixels row by row from the top, with four bytes each: red, green, blue and alpha.
    pub fn to_rgba(&self) -> Vec<u8> {
        let mut bytes = vec![0; 4 * self.size[0] as usize * self.size[1] as usize];
        self.write_rgba(&mut bytes);
        bytes
    }

    /// Writes the same bytes as [`to_rgba`](Self::to_rgba) into a buffer of your own.
    ///
    /// # Panics
    ///
    /// Panics unless the buffer has exactly four bytes for each pixel.
    pub fn write_rgba(&self, bytes: &mut [u8]) {
        let [width, height] = self.size.map(|side| side as usize);
        assert_eq!(
            bytes.len(),
            4 * width * height,
            "a frame of {width} × {height} needs four bytes for each pixel"
        );
        let opaque = |pixels: u32x4| pixels.to_array().map(|pixel| (pixel | 0xff00_0000).to_le()).into();
        self.write_rows(0, bytes.as_chunks_mut().0, width, opaque);
    }

    /// Encodes the picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let image = crate::assets::Image::from_raw(self.size[0], self.size[1], self.to_rgba());
        crate::assets::png(&image.expect("a frame has as many pixels as its size says"))
    }

    pub(crate) fn stride(&self) -> usize {
        column_stride(self.size[1])
    }

    /// Copies a smaller picture into this one. Whatever does not fit is left out.
    #[cfg(feature = "editor")]
    pub(crate) fn paste(&mut self, picture: &Self, [left, top]: [u32; 2]) {
        let [width, height] = self.size;
        let top = top.min(height);
        let rows = picture.size[1].min(height - top) as usize;
        let mut columns = self.columns_mut(left.min(width)..width);
        for ((_, column), source) in columns.iter_mut().zip(picture.pixels.chunks(picture.stride())) {
            column[top as usize..][..rows].copy_from_slice(&source[..rows]);
        }
    }

    /// Replaces the picture with one that is given row by row.
    #[cfg(feature = "editor")]
    pub(crate) fn read_rgba(&mut self, rows: &[[u8; 4]]) {
        let [width, height] = self.size.map(|side| side as usize);
        let stride = self.stride();
        // A block of rows is copied at a time, so that both pictures stay in the cache.
        for top in (0..height).step_by(BLOCK) {
            // The last block may reach past the picture's bottom edge, so it repeats the last row.
            let block: [&[[u8; 4]]; BLOCK] =
                std::array::from_fn(|row| &rows[(top + row).min(height - 1) * width..][..width]);
            for (x, column) in self.pixels.chunks_exact_mut(stride).enumerate().take(width) {
                for (pixel, row) in column[top..top + BLOCK].iter_mut().zip(&block) {
                    *pixel = u32::from_le_bytes(row[x]);
                }
            }
        }
    }

    #[cfg(feature = "window")]
    pub(crate) fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    pub(crate) fn columns_mut(&mut self, range: Range<u32>) -> Columns<'_> {
        let stride = self.stride();
        let pixels = &mut self.pixels[range.start as usize * stride..range.end as usize * stride];
        Columns { pixels, stride, first: range.start }
    }

    /// Transposes the picture into `rows`, which are `pitch` pixels apart, and passes the pixels through `convert`.
    /// The copy starts at the row `top`, which must be a multiple of 16.
    pub(crate) fn write_rows(
        &self,
        top: usize,
        rows: &mut [[u8; 4]],
        pitch: usize,
        convert: impl Fn(u32x4) -> u32x4,
    ) {
        let stride = self.stride();
        let width = self.size[0] as usize;
        for (top, rows) in (top..).step_by(BLOCK).zip(rows.chunks_mut(BLOCK * pitch)) {
            for x in (0..width).step_by(4) {
                // The last group of four columns may reach past the picture's right edge, so it repeats the last one.
                let columns: [&[u32; BLOCK]; 4] = std::array::from_fn(|offset| {
                    self.pixels[(x + offset).min(width - 1) * stride + top..]
                        .first_chunk()
                        .expect("a column is a whole number of blocks")
                });
                let transposed_square = |square: usize| {
                    u32x4::transpose(
                        columns.map(|column| convert(u32x4::from_array(column.as_chunks().0[square]))),
                    )
                };
                for (row, pixels) in
                    rows.chunks_mut(pitch).zip([0, 1, 2, 3].map(transposed_square).as_flattened())
                {
                    let pixels = pixels.to_array().map(u32::to_ne_bytes);
                    match row[x..width].first_chunk_mut() {
                        Some(whole) => *whole = pixels,
                        None => row[x..width].copy_from_slice(&pixels[..width - x]),
                    }
                }
            }
        }
    }
}

/// Returns the number of pixels from the start of one column to the start of the next, in a picture of some height. It
/// is an odd number of cache lines, so that the pixels of one row do not all compete for the same cache sets.
pub fn column_stride(height: u32) -> usize {
    ((height as usize + COLUMN_PADDING).div_ceil(BLOCK) | 1) * BLOCK
}

impl Columns<'_> {
    /// Returns the frame's x coordinates of these columns.
    pub fn range(&self) -> Range<u32> {
        self.first..self.first + (self.pixels.len() / self.stride) as u32
    }

    /// Returns the pixels of one column. Index 0 is the first borrowed column, which need not be the frame's first.
    #[inline(always)]
    pub fn column(&mut self, index: usize) -> &mut [u32] {
        &mut self.pixels[index * self.stride..][..self.stride]
    }

    /// Yields each column with its x coordinate in the frame.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u32, &mut [u32])> {
        (self.first..).zip(self.pixels.chunks_mut(self.stride))
    }

    /// Divides the columns into groups of `width`, which different threads can draw. The last group may be narrower.
    pub fn into_chunks(self, width: usize) -> impl Iterator<Item = Self> {
        let stride = self.stride;
        let chunks = (self.first..).step_by(width).zip(self.pixels.chunks_mut(width * stride));
        chunks.map(move |(first, pixels)| Columns { pixels, stride, first })
    }
}
