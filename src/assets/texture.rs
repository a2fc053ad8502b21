//! Images laid out for the painters.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Color, Image, MAX_IMAGE_SIDE};

/// An image with its mipmaps, down to one texel. Alpha is premultiplied, and red is the lowest byte.
#[derive(Debug)]
pub struct Texture {
    mips: Vec<Mip>,
    /// No texel lets anything through.
    pub opaque: bool,
    /// Some texel lets everything through.
    pub has_holes: bool,
    /// The mean of the top row and of the bottom row: what a sky shows beyond its image.
    pub rim: [u32; 2],
}

/// One size of a texture, column after column.
///
/// The AVX2 painters rely on this: both sides are from 1 to [`MAX_IMAGE_SIDE`], and there are exactly
/// `width * stride` texels.
#[derive(Debug)]
pub struct Mip {
    width: u32,
    height: u32,
    texels: Vec<u32>,
}

impl Texture {
    /// The image has at least one pixel, and no side above [`MAX_IMAGE_SIDE`].
    pub fn new(image: &Image) -> Self {
        let full = Mip::from_fn(image.width(), image.height(), |x, y| premultiplied(image.get_pixel(x, y).0));
        let opaque = full.texels.iter().all(|texel| texel >> 24 == 255);
        let has_holes = full.texels.iter().any(|texel| texel >> 24 == 0);
        let rim = [0, full.height - 1].map(|y| full.mean(0..full.width, y..y + 1));
        let mips =
            std::iter::successors(Some(full), |mip| (mip.width * mip.height > 1).then(|| mip.halved()));
        Self { mips: mips.collect(), opaque, has_holes, rim }
    }

    /// One for each cell of an image with so many columns and rows, row after row. No cell is less than a pixel.
    pub fn cut(image: &Image, [columns, rows]: [u32; 2]) -> Vec<Arc<Self>> {
        if [columns, rows] == [1, 1] {
            return vec![Arc::new(Self::new(image))];
        }
        let cell = |index: u32| {
            let [x, y] = [index % columns * image.width() / columns, index / columns * image.height() / rows];
            image::imageops::crop_imm(
                image,
                x,
                y,
                (image.width() / columns).max(1),
                (image.height() / rows).max(1),
            )
            .to_image()
        };
        (0..columns * rows).into_par_iter().map(|index| Arc::new(Self::new(&cell(index)))).collect()
    }

    pub fn plain(color: Color) -> Self {
        Self::new(&Image::from_pixel(1, 1, image::Rgba(color.pixel().to_le_bytes())))
    }

    /// Level 0 is the full size. Any level past the last is the last.
    #[inline]
    pub fn mip(&self, level: usize) -> &Mip {
        &self.mips[level.min(self.last_level())]
    }

    #[inline]
    pub fn last_level(&self) -> usize {
        self.mips.len() - 1
    }
}

impl Mip {
    /// Each column runs on into its own start for this many texels, so a painter reads eight at once anywhere.
    pub const WRAP: u32 = 8;

    fn from_fn(width: u32, height: u32, texel: impl Fn(u32, u32) -> u32) -> Self {
        assert!([width, height].iter().all(|side| (1..=MAX_IMAGE_SIDE).contains(side)));
        let mut texels = Vec::with_capacity((width * (height + Self::WRAP)) as usize);
        for x in 0..width {
            texels.extend((0..height).map(|y| texel(x, y)));
            (0..Self::WRAP).for_each(|_| texels.push(texels[texels.len() - height as usize]));
        }
        Self { width, height, texels }
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    #[inline]
    pub fn height(&self) -> u32 {
        self.height
    }

    #[inline]
    pub fn stride(&self) -> u32 {
        self.height + Self::WRAP
    }

    #[inline]
    pub fn texels(&self) -> &[u32] {
        &self.texels
    }

    #[inline]
    pub fn column(&self, x: u32) -> &[u32] {
        &self.texels[(x * self.stride()) as usize..][..self.stride() as usize]
    }

    fn halved(&self) -> Self {
        let (width, height) = ((self.width / 2).max(1), (self.height / 2).max(1));
        let covered = |index: u32, small: u32, large: u32| index * large / small..(index + 1) * large / small;
        Self::from_fn(width, height, |x, y| {
            self.mean(covered(x, width, self.width), covered(y, height, self.height))
        })
    }

    fn mean(&self, columns: Range<u32>, rows: Range<u32>) -> u32 {
        let count = (columns.len() * rows.len()) as u32;
        let mut sums = [count / 2; 4];
        for texel in columns.flat_map(|x| &self.column(x)[rows.start as usize..rows.end as usize]) {
            sums.iter_mut().zip(texel.to_le_bytes()).for_each(|(sum, byte)| *sum += u32::from(byte));
        }
        u32::from_le_bytes(sums.map(|sum| (sum / count) as u8))
    }
}

fn premultiplied([red, green, blue, alpha]: [u8; 4]) -> u32 {
    let scale = |channel: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
    u32::from_le_bytes([scale(red), scale(green), scale(blue), alpha])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkerboard_of_any_size_ends_as_one_grey_texel() {
        let square = |x, y| image::Rgba(if (x + y) % 2 == 0 { [0, 0, 0, 255] } else { [255; 4] });
        let texture = Texture::new(&Image::from_fn(12, 6, square));
        let sizes: Vec<_> = texture.mips.iter().map(|mip| (mip.width, mip.height)).collect();
        assert_eq!(sizes, [(12, 6), (6, 3), (3, 1), (1, 1)]);
        assert_eq!(texture.mip(9).column(0), [0xff80_8080; 9]);
    }
}
