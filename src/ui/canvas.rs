//! The 2D drawing interface that the HUD and the debugging tools use, whether they draw onto a frame or into an SVG.

use crate::assets::Color;
use crate::assets::font::{columns_of, columns_of_character};
use crate::geometry::{Bounds, Point, Segment, Vector, heading};

/// The height in pixels of the smallest font, at which lines and marks have their nominal size.
const BASE_CELL_HEIGHT: f64 = 16.0;
/// The number of sides of the polygon that approximates a ring.
const RING_SIDES: usize = 24;
const CARD_BACKGROUND: Paint = Paint::BACKGROUND.faded(0.88);

/// A colour with an opacity from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    pub color: Color,
    pub alpha: f32,
}

/// The hues come from Okabe and Ito's palette, and can be told apart with every common kind of colour blindness.
impl Paint {
    pub const BACKGROUND: Self = Self::hex(0x10141c);
    pub const FLOOR: Self = Self::hex(0x2a3140);
    pub const TEXT: Self = Self::hex(0xf0f2f5);
    pub const FAINT: Self = Self::hex(0x98a2b3);
    pub const BLUE: Self = Self::hex(0x56b4e9);
    pub const ORANGE: Self = Self::hex(0xe69f00);
    pub const YELLOW: Self = Self::hex(0xf0e442);
    pub const GREEN: Self = Self::hex(0x009e73);
    pub const PURPLE: Self = Self::hex(0xcc79a7);
    pub const RED: Self = Self::hex(0xd55e00);

    /// Returns an opaque paint with the colour `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self { color: Color::hex(rgb), alpha: 1.0 }
    }

    /// Returns this paint with its opacity multiplied by `factor`.
    pub const fn faded(self, factor: f32) -> Self {
        Self { alpha: self.alpha * factor, ..self }
    }
}

/// A surface for lines, shapes and monospace text. Coordinates are in pixels from the top left corner.
pub trait Canvas {
    /// Returns the size of a character cell: the width and height of one character.
    fn cell(&self) -> Vector;

    /// Restricts all drawing to an area, until the next call replaces it.
    fn clip(&mut self, area: Bounds);

    /// Draws a line with round ends.
    fn line(&mut self, line: Segment, width: f64, paint: Paint);

    /// Fills a polygon by the non-zero winding rule. The edges must form closed loops, but may come in any order.
    fn fill(&mut self, edges: &[Segment], paint: Paint);

    /// Fills a rectangle.
    fn rect(&mut self, area: Bounds, paint: Paint);

    /// Draws one line of text.
    fn text(&mut self, top_left: Point, text: &str, paint: Paint);

    /// Returns the scale factor for line widths and marks. It is 1 on a small screen, and grows with the font.
    fn weight(&self) -> f64 {
        self.cell().y / BASE_CELL_HEIGHT
    }

    fn text_size(&self, text: &str) -> Vector {
        Vector::new(columns_of(text) as f64 * self.cell().x, self.cell().y)
    }

    /// Returns how many characters fit on one line of a [`card`](Self::card) that is as wide as an area.
    fn characters_across(&self, area: Bounds) -> usize {
        (area.size().x / self.cell().x - 2.0) as usize
    }

    /// Draws the edges of a closed polygon.
    fn outline(&mut self, corners: &[Point], width: f64, paint: Paint) {
        for edge in edges_of(corners) {
            self.line(edge, width, paint);
        }
    }

    /// Draws the outline of a circle.
    fn ring(&mut self, centre: Point, radius: f64, width: f64, paint: Paint) {
        let degrees_per_side = 360.0 / RING_SIDES as f64;
        let corners: [Point; RING_SIDES] =
            std::array::from_fn(|index| centre + heading(degrees_per_side * index as f64) * radius);
        self.outline(&corners, width, paint);
    }

    /// Draws a filled circle, as a line of zero length with round ends.
    fn dot(&mut self, centre: Point, radius: f64, paint: Paint) {
        self.line(Segment::new(centre, centre), 2.0 * radius, paint);
    }

    /// Returns the size of a [`card`](Self::card), including its padding.
    fn card_size(&self, lines: &[(String, Paint)]) -> Vector {
        let text_width = lines.iter().map(|(text, _)| self.text_size(text).x).fold(0.0, f64::max);
        Vector::new(text_width + 2.0 * self.cell().x, (lines.len() as f64 + 0.5) * self.cell().y)
    }

    /// Draws a card, which is a dark box with lines of text in it, and returns the area that it covers. The card is
    /// moved from `top_left` as far as is needed to keep it inside `within`.
    fn card(&mut self, top_left: Point, within: Bounds, lines: &[(String, Paint)]) -> Bounds {
        let size = self.card_size(lines);
        let cell = self.cell();
        let card = area(top_left.inf(&(within.max - size)).sup(&within.min), size);
        self.rect(card, CARD_BACKGROUND);
        for (index, (text, paint)) in lines.iter().enumerate() {
            self.text(card.min + Vector::new(cell.x, (index as f64 + 0.25) * cell.y), text, *paint);
        }
        card
    }
}

/// Returns the rectangle with a given top left corner and size.
pub fn area(min: Point, size: Vector) -> Bounds {
    Bounds { min, max: min + size }
}

/// Yields the edges of the closed polygon with the given corners.
pub fn edges_of(corners: &[Point]) -> impl Iterator<Item = Segment> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&a, &b)| Segment::new(a, b))
}

/// Breaks text at spaces into lines of at most `width` character cells. A word that is longer than a line is split.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    let mut used = 0;
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        if used > 0 && used + columns_of(word) < width {
            line.push(' ');
            used += 1;
        } else if used > 0 {
            lines.push(std::mem::take(&mut line));
            used = 0;
        }
        for character in word.chars() {
            let columns = columns_of_character(character);
            if used > 0 && used + columns > width {
                lines.push(std::mem::take(&mut line));
                used = 0;
            }
            line.push(character);
            used += columns;
        }
    }
    lines.push(line);
    lines
}
