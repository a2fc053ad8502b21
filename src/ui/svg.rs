//! A canvas that writes SVG.

use std::collections::HashMap;

use super::canvas::{Canvas, Paint};
use super::raster::{cell_of, font_for};
use crate::geometry::{Bounds, Point, Segment, Vector};

pub struct Svg {
    out: String,
    cell: Vector,
    clip: Bounds,
    /// The lines that are not yet written. They share these attributes, and become one path.
    strokes: (String, String),
}

impl Svg {
    pub fn new([width, height]: [u32; 2]) -> Self {
        let cell = cell_of(font_for(height));
        // A monospace glyph is six tenths of its size wide.
        let font = format!("font-family=\"monospace\" font-size=\"{:.2}\"", cell.x / 0.6);
        let size = format!("width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\"");
        let out = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} {font} stroke-linecap=\"round\">\n<g>\n"
        );
        let clip = Bounds { min: Point::origin(), max: Point::new(width.into(), height.into()) };
        Self { out, cell, clip, strokes: Default::default() }
    }

    pub fn finish(mut self) -> String {
        self.add("</g>\n</svg>");
        self.out
    }

    fn add(&mut self, element: &str) {
        let (attributes, path) = std::mem::take(&mut self.strokes);
        if !path.is_empty() {
            self.out += &format!("<path fill=\"none\" {attributes} d=\"{path}\"/>\n");
        }
        if !element.is_empty() {
            self.out += element;
            self.out.push('\n');
        }
    }
}

fn paint(kind: &str, ink: Paint) -> String {
    let opacity =
        if ink.alpha < 1.0 { format!(" {kind}-opacity=\"{:.2}\"", ink.alpha) } else { String::new() };
    format!("{kind}=\"{}\"{opacity}", ink.color)
}

fn pair(point: Point) -> String {
    format!("{:.1} {:.1}", point.x, point.y)
}

fn placed(area: Bounds) -> String {
    format!(
        "x=\"{:.1}\" y=\"{:.1}\" width=\"{:.1}\" height=\"{:.1}\"",
        area.min.x,
        area.min.y,
        area.size().x,
        area.size().y
    )
}

/// Text stays text: markup is escaped, and what XML cannot hold at all is replaced.
fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.to_string(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

impl Canvas for Svg {
    fn cell(&self) -> Vector {
        self.cell
    }

    fn clip(&mut self, area: Bounds) {
        let id = self.out.len();
        self.clip = area;
        self.add(&format!(
            "</g>\n<clipPath id=\"c{id}\"><rect {}/></clipPath>\n<g clip-path=\"url(#c{id})\">",
            placed(area)
        ));
    }

    fn line(&mut self, line: Segment, width: f64, ink: Paint) {
        let Some(line) = line.clipped(&self.clip.expanded(width)) else { return };
        let attributes = format!("{} stroke-width=\"{width:.1}\"", paint("stroke", ink));
        if attributes != self.strokes.0 {
            self.add("");
            self.strokes.0 = attributes;
        }
        self.strokes.1 += &format!("M{}L{}", pair(line.a), pair(line.b));
    }

    fn fill(&mut self, edges: &[Segment], ink: Paint) {
        let key = |point: Point| [point.x.to_bits(), point.y.to_bits()];
        let mut onward: HashMap<_, Vec<Point>> = HashMap::new();
        edges.iter().for_each(|edge| onward.entry(key(edge.a)).or_default().push(edge.b));
        let mut path = String::new();
        for edge in edges {
            let mut at = edge.a;
            let mut ring = String::new();
            while let Some(next) = onward.get_mut(&key(at)).and_then(Vec::pop) {
                ring += &format!("L{}", pair(next));
                at = next;
            }
            if !ring.is_empty() {
                path += &format!("M{}{ring}Z", pair(edge.a));
            }
        }
        if !path.is_empty() {
            self.add(&format!("<path {} d=\"{path}\"/>", paint("fill", ink)));
        }
    }

    fn rect(&mut self, area: Bounds, ink: Paint) {
        self.add(&format!("<rect {} {}/>", placed(area), paint("fill", ink)));
    }

    fn text(&mut self, at: Point, text: &str, ink: Paint) {
        let x = at.x;
        let baseline = at.y + 0.75 * self.cell.y;
        let fill = paint("fill", ink);
        self.add(&format!(
            "<text x=\"{x:.1}\" y=\"{baseline:.1}\" {fill} xml:space=\"preserve\">{}</text>",
            escaped(text)
        ));
    }
}
