//! Draws a few lines of text into an image, for a sign.

use unicode_normalization::UnicodeNormalization;

use super::{Color, Font, Image, MAX_IMAGE_SIDE};

/// The height of a line in pixels, and the margin on either side of the longest.
const LINE_HEIGHT: f64 = 32.0;
const MARGIN: f64 = 8.0;

/// The layout of a text, with each line centred.
pub struct TextImage<'a> {
    font: &'a Font,
    lines: Vec<String>,
}

impl<'a> TextImage<'a> {
    pub fn new(text: &str, font: &'a Font) -> Self {
        // A whole letter such as "é" looks better than an accent that is put on another.
        let text: String = text.nfc().collect();
        Self { font, lines: text.split('\n').map(str::to_owned).collect() }
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// Returns the image's width and height in pixels.
    pub fn size(&self) -> [usize; 2] {
        let widest = self.lines.iter().map(|line| self.font.width(line, LINE_HEIGHT)).fold(0.0, f64::max);
        let sides = [widest + 2.0 * MARGIN, self.lines.len() as f64 * LINE_HEIGHT];
        sides.map(|side| side.ceil().min(MAX_IMAGE_SIDE.into()) as usize)
    }

    /// Draws the text. Without a `background`, everything around the letters is transparent.
    pub fn draw(&self, color: Color, background: Option<Color>) -> Image {
        let [width, height] = self.size().map(|side| side as u32);
        let mut mask = image::GrayImage::new(width, height);
        for (row, line) in self.lines.iter().enumerate() {
            let start = (f64::from(width) - self.font.width(line, LINE_HEIGHT)) / 2.0;
            self.font.lay_out(line, LINE_HEIGHT, |glyph, _, pen| {
                let left = (start + pen).round() as i32 + glyph.offset[0];
                let top = row as i32 * LINE_HEIGHT as i32 + glyph.offset[1];
                for (x, column) in (left..).zip(0..glyph.size[0]) {
                    for (y, &coverage) in (top..).zip(glyph.column(column)) {
                        if let Some(pixel) = mask.get_pixel_mut_checked(x as u32, y as u32) {
                            pixel[0] = pixel[0].max(coverage);
                        }
                    }
                }
            });
        }
        Image::from_fn(width, height, |x, y| {
            let coverage = f32::from(mask[(x, y)][0]) / 255.0;
            let mix = |from: u8, to: u8| {
                (f32::from(from) + (f32::from(to) - f32::from(from)) * coverage).round() as u8
            };
            let [red, green, blue] =
                [0, 1, 2].map(|channel| mix(background.unwrap_or(color).0[channel], color.0[channel]));
            image::Rgba([red, green, blue, if background.is_some() { 255 } else { mix(0, 255) }])
        })
    }
}
