//! Decodes single pictures: Doom's own two formats, PNG and JPEG.

use std::cell::Cell;
use std::io::Cursor;

use image::{ImageReader, Rgba};

use super::wad::{i16_at, u32_at};
use crate::assets::{Image, MAX_IMAGE_SIDE};

/// The limit on texels allocated and copied for one level. Images past the limit are treated as missing.
const TEXEL_BUDGET: usize = 1 << 27;

#[derive(Default)]
pub struct Decoder<'a> {
    pub palette: Option<&'a [u8; 768]>,
    texels_spent: Cell<usize>,
}

fn is_image_file(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG") || bytes.starts_with(b"\xff\xd8\xff")
}

/// Returns the origin that Doom editors store in a PNG's `grAb` chunk.
fn png_origin(png: &[u8]) -> Option<[i32; 2]> {
    let i32_at = |bytes: &[u8], offset: usize| Some(i32::from_be_bytes(*bytes.get(offset..)?.first_chunk()?));
    // A chunk has its length, its name, its contents and a checksum.
    let mut chunks = std::iter::successors(png.get(8..), |chunk| {
        chunk.get(12 + usize::try_from(i32_at(chunk, 0)?).ok()?..)
    });
    let chunk = chunks.find(|chunk| chunk.get(4..8) == Some(b"grAb"))?;
    Some([i32_at(chunk, 8)?, i32_at(chunk, 12)?].map(|distance| distance.clamp(-4096, 4096)))
}

impl Decoder<'_> {
    /// Decodes a flat, which is either an image file or a square of palette indices with no header.
    pub fn flat(&self, bytes: &[u8]) -> Option<Image> {
        if is_image_file(bytes) {
            return Some(self.picture(bytes)?.0);
        }
        let fits = |&side: &u32| {
            if side < 64 { side * side == bytes.len() as u32 } else { side * side <= bytes.len() as u32 }
        };
        let side = [256, 128, 64, 32, 16, 8].into_iter().find(fits)?;
        let palette = self.palette?;
        self.spend_texels(bytes.len())?;
        Some(Image::from_fn(side, side, |x, y| palette_color(palette, bytes[(y * side + x) as usize])))
    }

    /// Decodes an image file, or a lump in Doom's picture (patch) format. Returns the image, and the distance of
    /// its origin from its left and top edges in texels.
    pub fn picture(&self, bytes: &[u8]) -> Option<(Image, [i32; 2])> {
        if is_image_file(bytes) {
            let reader = || ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok();
            let [width, height] = <[u32; 2]>::from(reader()?.into_dimensions().ok()?)
                .map(|side| i16::try_from(side).unwrap_or(0));
            // Before the file is decoded, the size in its header is checked and charged to the texel budget.
            self.blank_image(width, height)?;
            let origin = png_origin(bytes).unwrap_or([i32::from(width) / 2, height.into()]);
            return Some((reader()?.decode().ok()?.into_rgba8(), origin));
        }
        let mut image = self.blank_image(i16_at(bytes, 0)?, i16_at(bytes, 2)?)?;
        self.draw_patch(bytes, [0, 0], &mut image)?;
        Some((image, [i16_at(bytes, 4)?, i16_at(bytes, 6)?].map(i32::from)))
    }

    /// Counts `texels` against the limit on texels allocated and copied for one level. Returns `None`
    /// once the limit is exceeded.
    fn spend_texels(&self, texels: usize) -> Option<()> {
        self.texels_spent.set(self.texels_spent.get().saturating_add(texels));
        (self.texels_spent.get() <= TEXEL_BUDGET).then_some(())
    }

    /// Returns a transparent image, or `None` if the size is invalid or exceeds the texel budget.
    pub fn blank_image(&self, width: i16, height: i16) -> Option<Image> {
        let side = |side: i16| u32::try_from(side).ok().filter(|side| (1..=MAX_IMAGE_SIDE).contains(side));
        let width = side(width)?;
        let height = side(height)?;
        self.spend_texels(2 * (width * height) as usize).map(|()| Image::new(width, height))
    }

    /// Draws a patch onto `image`. Doom's patch format stores each column as a list of posts, which are
    /// vertical runs of opaque texels, each with its starting row.
    pub fn draw_patch(&self, patch: &[u8], [left, top]: [i16; 2], image: &mut Image) -> Option<()> {
        const END_OF_COLUMN: u8 = 255;
        if is_image_file(patch) {
            image::imageops::overlay(image, &self.picture(patch)?.0, left.into(), top.into());
            return Some(());
        }
        let palette = self.palette?;
        for column in 0..i32::from(i16_at(patch, 0)?) {
            let mut posts = patch.get(u32_at(patch, 8 + 4 * column as usize)?..)?;
            let mut row = -1;
            self.spend_texels(1)?;
            while let &[start, length, _, ref rest @ ..] = posts
                && start != END_OF_COLUMN
            {
                // A starting row is one byte. To allow taller patches, a row that is not below the previous
                // post's row is relative to that row.
                row = if i32::from(start) <= row { row + i32::from(start) } else { start.into() };
                self.spend_texels(usize::from(length) + 4)?;
                for (y, &index) in (row + i32::from(top)..).zip(rest.get(..length.into())?) {
                    if let Some(pixel) =
                        image.get_pixel_mut_checked((column + i32::from(left)) as u32, y as u32)
                    {
                        *pixel = palette_color(palette, index);
                    }
                }
                posts = rest.get(usize::from(length) + 1..)?;
            }
        }
        Some(())
    }
}

fn palette_color(palette: &[u8; 768], index: u8) -> Rgba<u8> {
    let [red, green, blue] = palette.as_chunks().0[usize::from(index)];
    Rgba([red, green, blue, 255])
}
