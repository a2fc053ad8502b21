//! Draws a few lines of text into an image, for a sign.

use noto_sans_mono_bitmap::RasterHeight;
use unicode_normalization::UnicodeNormalization;

use super::font::{FULL_COVERAGE, Glyph, cell_size, columns_of, columns_of_character};
use super::{Color, Image};

const FONT: RasterHeight = RasterHeight::Size32;

/// The layout of a text: each line is centred, with a margin of half a character on either side.
pub struct TextImage {
    lines: Vec<String>,
}

impl TextImage {
    pub fn new(text: &str) -> Self {
        // The font has whole letters such as "é", and no accents to put on others.
        let text: String = text.nfc().collect();
        Self { lines: text.split('\n').map(|line| line.trim_end_matches('\r').replace('\t', " ")).collect() }
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// Returns the image's width and height in pixels.
    pub fn size(&self) -> [usize; 2] {
        let [cell_width, cell_height] = cell();
        let columns = self.lines.iter().map(|line| columns_of(line)).max().unwrap_or(0);
        [(columns + 1) * cell_width, self.lines.len() * cell_height]
    }

    /// Draws the text. Without a `background`, everything around the letters is transparent.
    pub fn draw(&self, color: Color, background: Option<Color>) -> Image {
        let pixel_of = |coverage: f32| {
            let mix = |from: u8, to: u8| {
                (f32::from(from) + (f32::from(to) - f32::from(from)) * coverage).round() as u8
            };
            let [red, green, blue] =
                [0, 1, 2].map(|channel| mix(background.unwrap_or(color).0[channel], color.0[channel]));
            image::Rgba([red, green, blue, if background.is_some() { 255 } else { mix(0, 255) }])
        };
        let [cell_width, cell_height] = cell();
        let [width, height] = self.size();
        let mut image = Image::from_pixel(width as u32, height as u32, pixel_of(0.0));
        for (row, line) in self.lines.iter().enumerate() {
            let mut left = (width - columns_of(line) * cell_width) / 2;
            for character in line.chars() {
                let glyph = Glyph::new(character, FONT);
                let size = [columns_of_character(character) * cell_width, cell_height];
                for [x, y] in (0..size[0]).flat_map(|x| (0..size[1]).map(move |y| [x, y])) {
                    let pixel = pixel_of(glyph.coverage([x, y], size) / FULL_COVERAGE);
                    image.put_pixel((left + x) as u32, (row * cell_height + y) as u32, pixel);
                }
                left += size[0];
            }
        }
        image
    }
}

fn cell() -> [usize; 2] {
    cell_size(FONT).map(|side| side as usize).into()
}
