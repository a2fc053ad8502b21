//! The monospace fonts. Noto Sans Mono draws the Latin alphabets, and GNU Unifont draws nearly everything else.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, RasterizedChar, get_raster, get_raster_width};
use unicode_width::UnicodeWidthChar;

use crate::geometry::Vector;

/// The coverage of a pixel that a glyph fills completely.
pub const FULL_COVERAGE: f32 = 256.0;
/// The coverage of glyphs is multiplied by this, because thin light strokes on a dark background are hard to read.
const COVERAGE_BOOST: f32 = 1.25;
/// The height of every glyph of Unifont, in pixels.
const UNIFONT_HEIGHT: usize = 16;

pub enum Glyph {
    /// A glyph that is anti-aliased for the size at which it is drawn.
    Smooth(RasterizedChar),
    /// A glyph with one bit for each pixel, which is scaled to fit.
    Bitmap(&'static unifont::Glyph),
}

/// Returns the font size for a frame of the given height.
pub fn font_for(height: u32) -> RasterHeight {
    match height {
        ..1000 => RasterHeight::Size16,
        1000..1600 => RasterHeight::Size20,
        _ => RasterHeight::Size32,
    }
}

/// Returns the width and height of one character of a font.
pub fn cell_size(font: RasterHeight) -> Vector {
    Vector::new(get_raster_width(FontWeight::Regular, font) as f64, font.val() as f64)
}

/// Returns how many character cells a character takes: two for Chinese, for example, and none for a combining accent.
pub fn columns_of_character(character: char) -> usize {
    character.width().unwrap_or(1)
}

/// Returns how many character cells a text takes.
pub fn columns_of(text: &str) -> usize {
    text.chars().map(columns_of_character).sum()
}

impl Glyph {
    /// Returns the glyph of a character, or that of the replacement character if neither font has one.
    pub fn new(character: char, font: RasterHeight) -> Self {
        let smooth = |character| get_raster(character, FontWeight::Regular, font).map(Self::Smooth);
        let bitmap = || unifont::get_glyph(character).filter(|_| !character.is_control()).map(Self::Bitmap);
        let glyph = smooth(character).or_else(bitmap).or_else(|| smooth(char::REPLACEMENT_CHARACTER));
        glyph.expect("the font has the replacement character")
    }

    /// Returns how much of one pixel the glyph covers, from 0 to 256, when it is drawn in a box of some size.
    pub fn coverage(&self, [x, y]: [usize; 2], [width, height]: [usize; 2]) -> f32 {
        /// The number of samples along each side of a pixel with which a bitmap is scaled.
        const SAMPLES: usize = 3;
        let coverage = match self {
            Self::Smooth(glyph) => {
                glyph.rows().nth(y).and_then(|row| row.get(x)).map_or(0.0, |&value| f32::from(value))
            }
            Self::Bitmap(glyph) => {
                let scaled = |pixel: usize, sample: usize, from: usize, to: usize| {
                    (2 * (SAMPLES * pixel + sample) + 1) * to / (2 * SAMPLES * from)
                };
                let is_set = |sample: &usize| {
                    glyph.get_pixel(
                        scaled(x, sample % SAMPLES, width, glyph.get_width()),
                        scaled(y, sample / SAMPLES, height, UNIFONT_HEIGHT),
                    )
                };
                FULL_COVERAGE * (0..SAMPLES * SAMPLES).filter(is_set).count() as f32
                    / (SAMPLES * SAMPLES) as f32
            }
        };
        (coverage * COVERAGE_BOOST).min(FULL_COVERAGE)
    }
}
