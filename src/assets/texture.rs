//! Mipmapped textures, stored column by column because the renderer draws in columns.

use std::ops::{Deref, Range};
use std::panic::UnwindSafe;
use std::sync::LazyLock;

use super::{Color, Image, MAX_IMAGE_SIDE};

/// A value that is computed when it is first used.
pub type Lazy<T> = LazyLock<T, Box<dyn FnOnce() -> T + Send + UnwindSafe>>;

/// An image whose mipmaps are built when they are first needed, so that opening a map does not wait for art that is
/// out of sight.
#[derive(Debug)]
pub struct Texture {
    pub size: [u32; 2],
    mipmaps: Lazy<Mipmaps>,
}

/// An image with its mipmaps, down to one texel. Texels are RGBA with premultiplied alpha, and red is the
/// lowest byte.
#[derive(Debug)]
pub struct Mipmaps {
    /// The texels of all the mipmaps in one buffer, so that the renderer can read from several mipmaps at
    /// once.
    texels: Vec<u32>,
    layouts: Vec<MipLayout>,
    /// For each column of each mipmap, its first texel that is not transparent, and the one after its last. It is empty
    /// unless the texture has holes.
    visible_texels: Vec<[u16; 2]>,
    /// Whether every texel is fully opaque.
    pub opaque: bool,
    /// Whether any texel is fully transparent.
    pub has_holes: bool,
    /// Whether every texel is fully transparent.
    pub is_blank: bool,
    /// The mean colours of the top row and the bottom row. A sky shows them above and below its image.
    pub edge_colors: [u32; 2],
    /// The greatest red, green and blue in a small mipmap, which ignores single bright texels. It says how much light
    /// the texture can take before it saturates.
    pub highlight: Color,
}

/// The position and size of one mipmap in a texture's buffer. The mipmap is stored column by column.
#[derive(Clone, Copy, Debug)]
pub struct MipLayout {
    /// The index of the mipmap's first texel.
    pub start: u32,
    /// The width in texels. Both it and the height are from 1 to [`MAX_IMAGE_SIDE`].
    pub width: u32,
    pub height: u32,
    /// Whether every texel is either fully opaque or fully transparent.
    pub is_cutout: bool,
    /// The index of the mipmap's first column in `Mipmaps::visible_texels`.
    first_column: u16,
}

/// One mipmap of a texture: its layout, and a borrowed slice of texels.
#[derive(Clone, Copy, Debug)]
pub struct Mip<'a> {
    pub layout: MipLayout,
    mipmaps: &'a Mipmaps,
}

impl Texture {
    pub fn new(image: &Image) -> Self {
        let mipmaps = Mipmaps::new(image);
        Self::lazy([image.width(), image.height()], || mipmaps)
    }

    pub fn lazy(size: [u32; 2], build: impl FnOnce() -> Mipmaps + Send + UnwindSafe + 'static) -> Self {
        Self { size, mipmaps: Lazy::new(Box::new(build)) }
    }

    pub fn solid_color(color: Color) -> Self {
        Self::new(&Image::from_pixel(1, 1, image::Rgba(color.pixel().to_le_bytes())))
    }

    /// Builds the mipmaps now, unless they have been built.
    pub fn prepare(&self) {
        Lazy::force(&self.mipmaps);
    }
}

impl Deref for Texture {
    type Target = Mipmaps;

    #[inline(always)]
    fn deref(&self) -> &Mipmaps {
        &self.mipmaps
    }
}

impl Mipmaps {
    /// Panics if the image is empty or has a side above [`MAX_IMAGE_SIDE`].
    pub fn new(image: &Image) -> Self {
        let size = [image.width(), image.height()];
        assert!(size.iter().all(|side| (1..=MAX_IMAGE_SIDE).contains(side)));
        let sizes = std::iter::successors(Some(size), |&size| {
            (size != [1, 1]).then(|| size.map(|side| (side / 2).max(1)))
        });
        let count =
            sizes.clone().map(|[width, height]| (width * (height + MipLayout::PADDING)) as usize).sum();
        let mut texture = Self {
            texels: Vec::with_capacity(count),
            layouts: Vec::new(),
            visible_texels: Vec::new(),
            opaque: image.pixels().all(|pixel| pixel[3] == 255),
            has_holes: image.pixels().any(|pixel| pixel[3] == 0),
            is_blank: image.pixels().all(|pixel| pixel[3] == 0),
            edge_colors: [0; 2],
            highlight: Color::default(),
        };
        texture.add_mip(size, |_, x, y| premultiplied(image.get_pixel(x, y).0));
        for (level, [width, height]) in sizes.skip(1).enumerate() {
            let source_range =
                |index: u32, small: u32, large: u32| index * large / small..(index + 1) * large / small;
            texture.add_mip([width, height], |texture, x, y| {
                let large = texture.mip(level);
                large.mean(source_range(x, width, large.width()), source_range(y, height, large.height()))
            });
        }
        texture.edge_colors = [0, size[1] - 1].map(|y| texture.mip(0).mean(0..size[0], y..y + 1));
        texture.highlight = texture.find_highlight();
        texture
    }

    fn find_highlight(&self) -> Color {
        const MAX_SIDE: u32 = 32;
        let is_small = |layout: &MipLayout| layout.width.max(layout.height) <= MAX_SIDE;
        let mip = self.mip(self.layouts.partition_point(|layout| !is_small(layout)));
        let texels = (0..mip.width()).flat_map(|x| mip.column(x)).map(|texel| texel.to_le_bytes());
        Color(
            texels
                .fold([0; 3], |most, texel| std::array::from_fn(|channel| most[channel].max(texel[channel]))),
        )
    }

    fn add_mip(&mut self, [width, height]: [u32; 2], texel: impl Fn(&Self, u32, u32) -> u32) {
        let start = self.texels.len();
        for x in 0..width {
            for y in 0..height {
                self.texels.push(texel(self, x, y));
            }
            for _ in 0..MipLayout::PADDING {
                self.texels.push(self.texels[self.texels.len() - height as usize]);
            }
        }
        let is_cutout = self.texels[start..].iter().all(|texel| matches!(texel >> 24, 0 | 255));
        let first_column = self.visible_texels.len() as u16;
        let layout = MipLayout { start: start as u32, width, height, is_cutout, first_column };
        if self.has_holes {
            let columns = self.texels[start..].chunks(layout.stride() as usize);
            self.visible_texels.extend(columns.map(|column| visible_range(&column[..height as usize])));
        }
        self.layouts.push(layout);
    }

    /// Returns the mipmap at `level`. Level 0 is the full size, and a level past the last gives the smallest.
    #[inline]
    pub fn mip(&self, level: usize) -> Mip<'_> {
        Mip { layout: self.layouts[level.min(self.layouts.len() - 1)], mipmaps: self }
    }

    /// Returns the buffer that holds the texels of all the mipmaps.
    #[inline]
    pub fn texels(&self) -> &[u32] {
        &self.texels
    }
}

impl MipLayout {
    /// The number of texels after each column that repeat its start, so that the renderer can read eight
    /// texels at once from any row.
    const PADDING: u32 = 8;

    /// Returns the number of texels from the start of one column to the start of the next.
    #[inline]
    pub fn stride(&self) -> u32 {
        self.height + Self::PADDING
    }
}

impl<'a> Mip<'a> {
    #[inline]
    pub fn width(&self) -> u32 {
        self.layout.width
    }

    #[inline]
    pub fn height(&self) -> u32 {
        self.layout.height
    }

    /// Returns the texels of column `x` from the top down, followed by its padding.
    #[inline]
    pub fn column(&self, x: u32) -> &'a [u32] {
        &self.mipmaps.texels[(self.layout.start + x * self.layout.stride()) as usize..]
            [..self.layout.stride() as usize]
    }

    /// Returns the first texel of column `x` that is not transparent, and the one after the last. Returns `None` if the
    /// texture has no holes.
    #[inline]
    pub fn visible_texels(&self, x: u32) -> Option<[u16; 2]> {
        self.mipmaps.visible_texels.get(usize::from(self.layout.first_column) + x as usize).copied()
    }

    /// Returns the rounded mean colour of a rectangle of texels.
    fn mean(&self, columns: Range<u32>, rows: Range<u32>) -> u32 {
        let count = (columns.len() * rows.len()) as u32;
        let mut sums = [count / 2; 4];
        for texel in columns.flat_map(|x| &self.column(x)[rows.start as usize..rows.end as usize]) {
            for (sum, byte) in sums.iter_mut().zip(texel.to_le_bytes()) {
                *sum += u32::from(byte);
            }
        }
        u32::from_le_bytes(sums.map(|sum| (sum / count) as u8))
    }
}

fn visible_range(column: &[u32]) -> [u16; 2] {
    let end = column.iter().rposition(|&texel| texel != 0).map_or(0, |last| last + 1);
    let first = column[..end].iter().position(|&texel| texel != 0).unwrap_or(0);
    [first as u16, end as u16]
}

fn premultiplied([red, green, blue, alpha]: [u8; 4]) -> u32 {
    let scale = |channel: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
    u32::from_le_bytes([scale(red), scale(green), scale(blue), alpha])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_column_knows_where_its_figure_is() {
        let figure = |x, y| image::Rgba(if x == 1 && (2..5).contains(&y) { [255; 4] } else { [0; 4] });
        let texture = Texture::new(&Image::from_fn(2, 8, figure));
        assert_eq!([0, 1].map(|x| texture.mip(0).visible_texels(x)), [Some([0, 0]), Some([2, 5])]);
        assert_eq!(texture.mip(1).visible_texels(0), Some([1, 3]));
    }

    #[test]
    fn a_checkerboard_of_any_size_ends_as_one_grey_texel() {
        let square = |x, y| image::Rgba(if (x + y) % 2 == 0 { [0, 0, 0, 255] } else { [255; 4] });
        let texture = Texture::new(&Image::from_fn(12, 6, square));
        let sizes: Vec<_> = texture.layouts.iter().map(|mip| (mip.width, mip.height)).collect();
        assert_eq!(sizes, [(12, 6), (6, 3), (3, 1), (1, 1)]);
        assert_eq!(texture.mip(9).column(0), [0xff80_8080; 9]);
    }
}
