//! The picture in memory.

use super::paint::LANES;

/// A picture, stored column after column, as it is painted.
#[derive(Clone, Debug)]
pub struct Frame {
    size: [u32; 2],
    /// Red is the lowest byte, and the highest means nothing. Each column is followed by room for a painter to run
    /// over its end.
    pixels: Vec<u32>,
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
        let mut bytes = Vec::new();
        self.write_rows(&mut bytes);
        bytes
    }

    /// The picture as the bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let image = crate::assets::Image::from_raw(self.size[0], self.size[1], self.to_rgba());
        crate::assets::png(&image.expect("a frame has as many pixels as its size says"))
    }

    /// Pixels from the start of one column to the start of the next.
    pub(crate) fn stride(&self) -> usize {
        (self.size[1] as usize + LANES).next_multiple_of(2 * LANES)
    }

    pub(crate) fn columns(&self) -> &[u32] {
        &self.pixels
    }

    pub(crate) fn columns_mut(&mut self) -> &mut [u32] {
        &mut self.pixels
    }

    /// Transposes into rows, a cache line's worth of columns at a time.
    pub(crate) fn write_rows(&self, rows: &mut Vec<u8>) {
        const BLOCK: usize = 16;
        let (stride, pitch) = (self.stride(), 4 * self.size[0] as usize);
        rows.resize(pitch * self.size[1] as usize, 0);
        for (block, columns) in self.pixels.chunks(BLOCK * stride).enumerate() {
            for (y, row) in rows.chunks_mut(pitch).enumerate() {
                let out = row[4 * BLOCK * block..].as_chunks_mut::<4>().0;
                out.iter_mut()
                    .zip(columns.chunks_exact(stride))
                    .for_each(|(out, column)| *out = (column[y] | 0xff00_0000).to_le_bytes());
            }
        }
    }
}
