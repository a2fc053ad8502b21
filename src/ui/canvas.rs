//! What the overlay draws with, whether onto a frame or into an SVG.

use crate::assets::Color;
use crate::geometry::{Bounds, Point, Segment, Vector, heading};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    pub color: Color,
    pub alpha: f32,
}

/// The hues are Okabe and Ito's, which stay apart under every common kind of colour blindness.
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

    pub const fn hex(rgb: u32) -> Self {
        Self { color: Color::hex(rgb), alpha: 1.0 }
    }

    pub const fn faded(self, share: f32) -> Self {
        Self { alpha: self.alpha * share, ..self }
    }
}

/// Coordinates are pixels from the top left corner.
pub trait Canvas {
    /// The width and height of a character.
    fn cell(&self) -> Vector;
    /// Nothing is drawn outside this area, until the next call.
    fn clip(&mut self, area: Bounds);
    fn line(&mut self, line: Segment, width: f64, ink: Paint);
    /// All that the edges wind round. They form closed loops, in any order.
    fn fill(&mut self, edges: &[Segment], ink: Paint);
    fn rect(&mut self, area: Bounds, ink: Paint);
    /// One line, from its top left corner.
    fn text(&mut self, at: Point, text: &str, ink: Paint);

    /// How much heavier than on a small screen lines and marks are.
    fn weight(&self) -> f64 {
        self.cell().y / 16.0
    }

    fn text_size(&self, text: &str) -> Vector {
        Vector::new(text.chars().count() as f64 * self.cell().x, self.cell().y)
    }

    /// Returns how many characters fit on one line of a [`card`](Self::card) that is as wide as an area.
    fn characters_across(&self, area: Bounds) -> usize {
        (area.size().x / self.cell().x - 2.0) as usize
    }

    fn outline(&mut self, corners: &[Point], width: f64, ink: Paint) {
        edges_of(corners).for_each(|edge| self.line(edge, width, ink));
    }

    fn ring(&mut self, centre: Point, radius: f64, width: f64, ink: Paint) {
        let corners: [Point; 24] =
            std::array::from_fn(|index| centre + heading(15.0 * index as f64) * radius);
        self.outline(&corners, width, ink);
    }

    fn dot(&mut self, centre: Point, radius: f64, ink: Paint) {
        self.line(Segment::new(centre, centre), 2.0 * radius, ink);
    }

    /// The size of a [`card`](Self::card).
    fn card_size(&self, lines: &[(String, Paint)]) -> Vector {
        let widest = lines.iter().map(|line| self.text_size(&line.0).x).fold(0.0, f64::max);
        Vector::new(widest + 2.0 * self.cell().x, (lines.len() as f64 + 0.5) * self.cell().y)
    }

    /// Lines of text on a dark ground, as near to `at` as fits `within`. Returns the area that it took.
    fn card(&mut self, at: Point, within: Bounds, lines: &[(String, Paint)]) -> Bounds {
        let size = self.card_size(lines);
        let cell = self.cell();
        let min = at.inf(&(within.max - size)).sup(&within.min);
        self.rect(area(min, size), Paint::BACKGROUND.faded(0.88));
        for (index, (line, ink)) in lines.iter().enumerate() {
            self.text(min + Vector::new(cell.x, (index as f64 + 0.25) * cell.y), line, *ink);
        }
        area(min, size)
    }
}

pub fn area(min: Point, size: Vector) -> Bounds {
    Bounds { min, max: min + size }
}

pub fn edges_of(corners: &[Point]) -> impl Iterator<Item = Segment> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&a, &b)| Segment::new(a, b))
}

/// Breaks text at spaces into lines of at most `width` characters, and inside a word that is longer.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in text.split(' ') {
        for part in word.chars().collect::<Vec<_>>().chunks(width.max(1)) {
            match lines.last_mut().filter(|line| line.is_empty() || line.chars().count() + part.len() < width)
            {
                Some(line) => line.extend((!line.is_empty()).then_some(&' ').into_iter().chain(part)),
                None => lines.push(part.iter().collect()),
            }
        }
    }
    lines
}
