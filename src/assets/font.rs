//! Proportional text at any size. A character comes from the author's font, or else from DejaVu Sans, or else from the
//! coarse bitmaps of GNU Unifont.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use ab_glyph::{Font as _, FontArc, GlyphId, PxScale, point};
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthChar;

/// A text's *size* is the height of one of its lines in pixels. The em and the baseline are these fractions of that.
pub const EM: f64 = 0.8;
pub const BASELINE: f64 = 0.78;
const MAX_SIZE: f64 = 512.0;
/// The cache is emptied when its glyphs cover this many pixels.
const MAX_CACHED_PIXELS: usize = 8 << 20;
const UNIFONT_HEIGHT: usize = 16;

static BUILT_IN: LazyLock<Arc<Font>> = LazyLock::new(|| Arc::new(Font::with_faces(None)));

#[derive(Debug)]
pub struct Font {
    /// The outline fonts, in the order in which they are tried.
    faces: Vec<FontArc>,
    cache: Mutex<GlyphCache>,
}

#[derive(Debug, Default)]
struct GlyphCache {
    glyphs: FxHashMap<(char, u32), Arc<Glyph>>,
    pixels: usize,
}

/// One character, drawn at one size.
#[derive(Debug, Default)]
pub struct Glyph {
    /// The position of the image's top left pixel, from the pen at the top of the line.
    pub offset: [i32; 2],
    pub size: [usize; 2],
    /// How much of each pixel is covered, column by column.
    coverage: Vec<u8>,
    advance: f64,
    /// The index of the face that the glyph comes from, and its id there.
    source: Option<(usize, GlyphId)>,
}

impl Font {
    pub fn built_in() -> &'static Arc<Self> {
        &BUILT_IN
    }

    /// Reads a TrueType or OpenType file. Returns `None` if it is neither.
    pub fn from_file(bytes: Vec<u8>) -> Option<Self> {
        Some(Self::with_faces(Some(FontArc::try_from_vec(bytes).ok()?)))
    }

    fn with_faces(own: Option<FontArc>) -> Self {
        let built_in = FontArc::try_from_slice(dejavu::sans::regular()).expect("DejaVu Sans is a font");
        Self { faces: own.into_iter().chain([built_in]).collect(), cache: Mutex::default() }
    }

    /// Returns whether a character can be drawn without falling back on a bitmap.
    pub fn has_glyph(&self, character: char) -> bool {
        is_invisible(character) || self.find(character).is_some()
    }

    fn find(&self, character: char) -> Option<(usize, GlyphId)> {
        self.faces.iter().map(|face| face.glyph_id(character)).enumerate().find(|(_, id)| id.0 != 0)
    }

    /// Passes each glyph of one line of text to `place`, with its byte index and the pen's x. Returns the line's width.
    pub fn lay_out(&self, text: &str, size: f64, mut place: impl FnMut(&Arc<Glyph>, usize, f64)) -> f64 {
        let size = size.clamp(1.0, MAX_SIZE).round();
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if cache.pixels > MAX_CACHED_PIXELS {
            *cache = GlyphCache::default();
        }
        let GlyphCache { glyphs, pixels } = &mut *cache;
        let mut x = 0.0;
        let mut previous: Option<(usize, GlyphId)> = None;
        for (index, character) in text.char_indices() {
            let glyph: &Arc<Glyph> = glyphs.entry((character, size as u32)).or_insert_with(|| {
                let glyph = self.draw(character, size);
                *pixels += glyph.coverage.len() + size_of::<Glyph>();
                Arc::new(glyph)
            });
            if let (Some((face, left)), Some((other_face, right))) = (previous, glyph.source)
                && face == other_face
            {
                x +=
                    f64::from(self.faces[face].kern_unscaled(left, right)) * self.pixels_per_unit(face, size);
            }
            place(glyph, index, x);
            x += glyph.advance;
            previous = glyph.source;
        }
        x
    }

    pub fn width(&self, text: &str, size: f64) -> f64 {
        self.lay_out(text, size, |_, _, _| {})
    }

    /// Breaks a text into lines, at its line ends and at spaces. A word that is wider than a line is split.
    pub fn wrap<'t>(&self, text: &'t str, size: f64, width: f64) -> Vec<&'t str> {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            // These are byte indices, each with the pen's x there.
            let mut start = (0, 0.0);
            let mut word_start = start;
            self.lay_out(paragraph, size, |glyph, index, x| {
                if paragraph[index..].starts_with([' ', '\t']) {
                    word_start = (index + 1, x + glyph.advance);
                    return;
                }
                for next in [word_start, (index, x)] {
                    if x + glyph.advance - start.1 > width && next.0 > start.0 && glyph.advance > 0.0 {
                        lines.push(paragraph[start.0..next.0].trim_end());
                        start = next;
                    }
                }
            });
            lines.push(paragraph[start.0..].trim_end());
        }
        lines
    }

    fn pixels_per_unit(&self, face: usize, size: f64) -> f64 {
        EM * size / f64::from(self.faces[face].units_per_em().unwrap_or(1000.0))
    }

    fn draw(&self, character: char, size: f64) -> Glyph {
        let character = if character == '\t' { ' ' } else { character };
        if is_invisible(character) {
            return Glyph::default();
        }
        match (self.find(character), unifont::get_glyph(character)) {
            (Some((face, id)), _) => self.draw_outline(face, id, size),
            (None, Some(bitmap)) if !character.is_control() => draw_bitmap(bitmap, size),
            _ => self.draw(char::REPLACEMENT_CHARACTER, size),
        }
    }

    fn draw_outline(&self, index: usize, id: GlyphId, size: f64) -> Glyph {
        /// A damaged font may claim that a glyph is larger than this many lines, and such a glyph is left blank.
        const MAX_EXTENT: f64 = 4.0;
        /// Thin light strokes on a dark background are hard to read, so partly covered pixels are made stronger.
        const GAMMA: f32 = 0.75;
        let face = &self.faces[index];
        let scale = self.pixels_per_unit(index, size);
        let advance = (f64::from(face.h_advance_unscaled(id)) * scale).min(MAX_EXTENT * size);
        let blank = Glyph { advance, source: Some((index, id)), ..Glyph::default() };
        let height = PxScale::from(face.height_unscaled() * scale as f32);
        let placed = id.with_scale_and_position(height, point(0.0, (BASELINE * size).round() as f32));
        let Some(outline) = face.outline_glyph(placed) else { return blank };
        let bounds = outline.px_bounds();
        let sides = [bounds.width(), bounds.height()];
        if !sides.iter().all(|&side| (1.0..MAX_EXTENT * size + 1.0).contains(&side.into())) {
            return blank;
        }
        let [width, height] = sides.map(|side| side as usize);
        let mut coverage = vec![0; width * height];
        outline.draw(|x, y, covered| {
            coverage[x as usize * height + y as usize] = (255.0 * libm::powf(covered, GAMMA)) as u8;
        });
        Glyph { offset: [bounds.min.x as i32, bounds.min.y as i32], size: [width, height], coverage, ..blank }
    }
}

/// Returns whether a character is a format character or the like, which takes no room and has no shape.
fn is_invisible(character: char) -> bool {
    let is_accent = unicode_normalization::char::is_combining_mark(character);
    matches!(character, '\n' | '\r' | '\u{fe00}'..='\u{fe0f}') || (character.width() == Some(0) && !is_accent)
}

fn draw_bitmap(bitmap: &unifont::Glyph, size: f64) -> Glyph {
    /// The number of samples along each side of a pixel.
    const SAMPLES: usize = 3;
    let height = size as usize;
    let width = (height * bitmap.get_width()).div_ceil(UNIFONT_HEIGHT);
    let scaled = |pixel: usize, sample: usize, from: usize, to: usize| {
        (2 * (SAMPLES * pixel + sample) + 1) * to / (2 * SAMPLES * from)
    };
    let coverage_at = |index: usize| {
        let is_set = |sample: &usize| {
            let x = scaled(index / height, sample % SAMPLES, width, bitmap.get_width());
            bitmap.get_pixel(x, scaled(index % height, sample / SAMPLES, height, UNIFONT_HEIGHT))
        };
        (255 * (0..SAMPLES * SAMPLES).filter(is_set).count() / (SAMPLES * SAMPLES)) as u8
    };
    let coverage = (0..width * height).map(coverage_at).collect();
    Glyph { offset: [0; 2], size: [width, height], coverage, advance: width as f64, source: None }
}

impl Glyph {
    /// Returns how much of each pixel of one column is covered, from 0 to 255.
    pub fn column(&self, x: usize) -> &[u8] {
        &self.coverage[x * self.size[1]..][..self.size[1]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_keeps_every_character_and_no_line_is_too_wide() {
        let font = Font::built_in();
        let text =
            "It’s a “long” note — Привет, κόσμε…\n\nAndAWordThatIsMuchTooLongForOneLine 日本語の文章です。";
        for width in [20.0, 55.0, 130.0, 900.0] {
            let lines = font.wrap(text, 20.0, width);
            assert!(lines.iter().all(|line| font.width(line, 20.0) <= width + 1.0), "{lines:?}");
            assert_eq!(lines.concat().replace(' ', ""), text.replace([' ', '\n'], ""));
        }
        assert_eq!(font.wrap("one two three", 20.0, font.width("one two t", 20.0)), ["one two", "three"]);
        assert!(font.width("iii", 20.0) < font.width("mmm", 20.0) / 2.0);
        assert!("—“’…éЖλ".chars().all(|character| font.has_glyph(character)) && !font.has_glyph('日'));
    }
}
