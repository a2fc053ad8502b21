//! The 2D drawing interface that the HUD and the debugging tools use, whether they draw onto a frame or into an SVG.

use smallvec::{SmallVec, smallvec};

use crate::assets::{Color, Font};
use crate::geometry::{Bounds, Point, Segment, Vector, heading};

/// The height in pixels of the smallest font, at which lines and marks have their nominal size.
const BASE_CELL_HEIGHT: f64 = 16.0;
/// The greatest number of sides of the polygon that approximates a ring.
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

/// A surface for lines, shapes and text. Coordinates are in pixels from the top left corner.
pub trait Canvas {
    /// Returns the size of a character cell, which layouts are measured in: the width of a digit and the height of a line.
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
        Vector::new(Font::built_in().width(text, self.cell().y), self.cell().y)
    }

    /// Breaks a text into lines that fit on a [`card`](Self::card) of some width. If there are more than `max_lines`, the
    /// last one that is kept ends in an ellipsis.
    fn wrap(&self, text: &str, card_width: f64, max_lines: usize, paint: Paint) -> Vec<(String, Paint)> {
        let all = Font::built_in().wrap(text, self.cell().y, card_width - 4.0 * self.cell().x);
        let mut lines: Vec<_> = all.iter().take(max_lines).map(|&line| (line.to_owned(), paint)).collect();
        if let Some((last, _)) = lines.last_mut().filter(|_| all.len() > max_lines) {
            last.push('…');
        }
        lines
    }

    /// Draws the edges of a closed polygon.
    fn outline(&mut self, corners: &[Point], width: f64, paint: Paint) {
        for edge in edges_of(corners) {
            self.line(edge, width, paint);
        }
    }

    /// Draws the outline of a circle.
    fn ring(&mut self, centre: Point, radius: f64, width: f64, paint: Paint) {
        // A side is about two pixels long, unless the circle is very small or large.
        let sides = ((3.0 * radius) as usize).clamp(6, RING_SIDES);
        let corner = |index: usize| centre + heading(360.0 * index as f64 / sides as f64) * radius;
        let corners: SmallVec<[Point; RING_SIDES]> = (0..sides).map(corner).collect();
        self.outline(&corners, width, paint);
    }

    /// Draws a filled circle, as a line of zero length with round ends.
    fn dot(&mut self, centre: Point, radius: f64, paint: Paint) {
        self.line(Segment::new(centre, centre), 2.0 * radius, paint);
    }

    /// Returns where each column of a [`card`](Self::card) starts. Tabs separate a line's columns, and the last column of
    /// a line may run on past those of other lines.
    fn tab_stops(&self, lines: &[(String, Paint)]) -> SmallVec<[f64; 8]> {
        let mut stops = smallvec![0.0];
        loop {
            let column = stops.len() - 1;
            let longer_lines = lines.iter().filter(|(line, _)| line.matches('\t').count() > column);
            let widths =
                longer_lines.filter_map(|(line, _)| Some(self.text_size(line.split('\t').nth(column)?).x));
            let Some(width) = widths.reduce(f64::max) else { return stops };
            stops.push(stops[column] + width + 1.5 * self.cell().x);
        }
    }

    /// Returns the size of a [`card`](Self::card), including its padding.
    fn card_size(&self, lines: &[(String, Paint)]) -> Vector {
        let stops = self.tab_stops(lines);
        let line_width = |(line, _): &(String, Paint)| {
            let last_column = line.split('\t').zip(&stops).last();
            last_column.map_or(0.0, |(text, stop)| stop + self.text_size(text).x)
        };
        let text_width = lines.iter().map(line_width).fold(0.0, f64::max);
        Vector::new(text_width + 2.0 * self.cell().x, (lines.len() as f64 + 0.5) * self.cell().y)
    }

    /// Draws a card, which is a dark box with lines of text in it, and returns the area that it covers. The card is
    /// moved from `top_left` as far as is needed to keep it inside `within`.
    fn card(&mut self, top_left: Point, within: Bounds, lines: &[(String, Paint)]) -> Bounds {
        let size = self.card_size(lines);
        let cell = self.cell();
        let card = area(top_left.inf(&(within.max - size)).sup(&within.min), size);
        self.rect(card, CARD_BACKGROUND);
        let stops = self.tab_stops(lines);
        for (index, (line, paint)) in lines.iter().enumerate() {
            for (text, stop) in line.split('\t').zip(&stops) {
                self.text(
                    card.min + Vector::new(cell.x + stop, (index as f64 + 0.25) * cell.y),
                    text,
                    *paint,
                );
            }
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

/// Returns the size of a character cell for a picture of some height.
pub fn cell_for(height: u32) -> Vector {
    let line_height = match height {
        ..1000 => BASE_CELL_HEIGHT,
        1000..1600 => 1.25 * BASE_CELL_HEIGHT,
        _ => 2.0 * BASE_CELL_HEIGHT,
    };
    Vector::new(line_height / 2.0, line_height)
}
