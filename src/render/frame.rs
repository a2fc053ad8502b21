//! The picture in memory.

use wide::u32x4;

use super::paint::LANES;

/// The pixels in a cache line.
const BLOCK: usize = 16;

/// A picture for a [`Renderer`](super::Renderer) to draw into.
#[derive(Clone)]
pub struct Frame {
    size: [u32; 2],
    /// Column after column, as they are painted, each with room for a painter to run over its end. Red is the lowest
    /// byte, and the highest means nothing.
    pixels: Vec<u32>,
}

impl std::fmt::Debug for Frame {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Frame").field("size", &self.size).finish_non_exhaustive()
    }
}

impl Frame {
    /// The longest side of a frame.
    pub const MAX_SIDE: u32 = 16384;

    /// A frame of this size, with each side brought within 1 to [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn new(width: u32, height: u32) -> Self {
        Self::of_any_size([width, height].map(|side| side.clamp(1, Self::MAX_SIDE)))
    }

    pub(super) fn of_any_size(size: [u32; 2]) -> Self {
        let mut frame = Self { size, pixels: Vec::new() };
        frame.pixels = vec![0; frame.size[0] as usize * frame.stride()];
        frame
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The pixels row after row from the top, four bytes each: red, green, blue and alpha.
    pub fn to_rgba(&self) -> Vec<u8> {
        let mut bytes = vec![0; 4 * self.size[0] as usize * self.size[1] as usize];
        self.write_rgba(&mut bytes);
        bytes
    }

    /// The same as [`to_rgba`](Self::to_rgba), into memory that you keep.
    ///
    /// # Panics
    ///
    /// If there are not exactly four bytes for each pixel.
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

    /// The picture as the bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let image = crate::assets::Image::from_raw(self.size[0], self.size[1], self.to_rgba());
        crate::assets::png(&image.expect("a frame has as many pixels as its size says"))
    }

    /// Pixels from the start of one column to the start of the next. With an odd number of blocks, the pixels of
    /// a row do not crowd each other out of the cache.
    pub(crate) fn stride(&self) -> usize {
        ((self.size[1] as usize + LANES).div_ceil(BLOCK) | 1) * BLOCK
    }

    pub(crate) fn columns(&self) -> &[u32] {
        &self.pixels
    }

    pub(crate) fn columns_mut(&mut self) -> &mut [u32] {
        &mut self.pixels
    }

    /// Fills rows that are `pitch` pixels apart with the picture from the row `top` on, with its colours rearranged by `convert`..
    /// `top` is a multiple of a block.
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
                // The last four may reach past the picture's side, and past its bottom.
                let columns: [&[u32; BLOCK]; 4] = std::array::from_fn(|right| {
                    self.pixels[(x + right).min(width - 1) * stride + top..]
                        .first_chunk()
                        .expect("a column is a whole number of blocks")
                });
                let square = |four: usize| {
                    u32x4::transpose(
                        columns.map(|column| convert(u32x4::from_array(column.as_chunks().0[four]))),
                    )
                };
                for (row, four) in rows.chunks_mut(pitch).zip([0, 1, 2, 3].map(square).as_flattened()) {
                    let four = four.to_array().map(u32::to_ne_bytes);
                    match row[x..width].first_chunk_mut() {
                        Some(whole) => *whole = four,
                        None => row[x..width].copy_from_slice(&four[..width - x]),
                    }
                }
            }
        }
    }
}
