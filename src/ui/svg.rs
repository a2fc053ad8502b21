//! A canvas that writes an SVG document.

use std::collections::HashMap;

use super::canvas::{Canvas, Paint, cell_for};
use crate::assets::font::{BASELINE, EM};
use crate::geometry::{Bounds, Point, Segment, Vector};

pub struct Svg {
    out: String,
    cell: Vector,
    clip: Bounds,
    pending_lines: PendingLines,
}

/// Consecutive lines with the same attributes, which are held back so that they can be written as one path.
#[derive(Default)]
struct PendingLines {
    attributes: String,
    path: String,
}

impl Svg {
    pub fn new([width, height]: [u32; 2]) -> Self {
        let cell = cell_for(height);
        let font =
            format!("font-family=\"DejaVu Sans, Verdana, sans-serif\" font-size=\"{:.2}\"", EM * cell.y);
        let size = format!("width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\"");
        let out = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} {font} stroke-linecap=\"round\">\n<g>\n"
        );
        let clip = Bounds { min: Point::origin(), max: Point::new(width.into(), height.into()) };
        Self { out, cell, clip, pending_lines: PendingLines::default() }
    }

    /// Closes the document and returns its text.
    pub fn finish(mut self) -> String {
        self.write("</g>\n</svg>");
        self.out
    }

    /// Appends markup to the document, after any pending lines.
    fn write(&mut self, markup: &str) {
        self.flush_lines();
        self.out += markup;
        self.out.push('\n');
    }

    fn flush_lines(&mut self) {
        let PendingLines { attributes, path } = std::mem::take(&mut self.pending_lines);
        if !path.is_empty() {
            self.out += &format!("<path fill=\"none\" {attributes} d=\"{path}\"/>\n");
        }
    }
}

/// Returns the colour and opacity attributes for a `property`, which is "fill" or "stroke".
fn paint_attributes(property: &str, paint: Paint) -> String {
    let opacity =
        if paint.alpha < 1.0 { format!(" {property}-opacity=\"{:.2}\"", paint.alpha) } else { String::new() };
    format!("{property}=\"{}\"{opacity}", paint.color)
}

fn rect_attributes(area: Bounds) -> String {
    let size = area.size();
    format!(
        "x=\"{:.1}\" y=\"{:.1}\" width=\"{:.1}\" height=\"{:.1}\"",
        area.min.x, area.min.y, size.x, size.y
    )
}

fn coordinates(point: Point) -> String {
    format!("{:.1} {:.1}", point.x, point.y)
}

/// Escapes the characters that XML would read as markup, and replaces those that XML cannot represent.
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
        // The document only grows, so its length is a unique id for the clip path.
        let id = self.out.len();
        self.clip = area;
        self.write(&format!(
            "</g>\n<clipPath id=\"c{id}\"><rect {}/></clipPath>\n<g clip-path=\"url(#c{id})\">",
            rect_attributes(area)
        ));
    }

    fn line(&mut self, line: Segment, width: f64, paint: Paint) {
        let Some(line) = line.clipped(&self.clip.expanded(width)) else { return };
        let attributes = format!("{} stroke-width=\"{width:.1}\"", paint_attributes("stroke", paint));
        if attributes != self.pending_lines.attributes {
            self.flush_lines();
            self.pending_lines.attributes = attributes;
        }
        self.pending_lines.path += &format!("M{}L{}", coordinates(line.a), coordinates(line.b));
    }

    fn fill(&mut self, edges: &[Segment], paint: Paint) {
        // An SVG path needs its edges in order, so they are chained into loops by matching their end points.
        let key = |point: Point| [point.x.to_bits(), point.y.to_bits()];
        let mut ends_by_start: HashMap<_, Vec<Point>> = HashMap::new();
        for edge in edges {
            ends_by_start.entry(key(edge.a)).or_default().push(edge.b);
        }

        let mut path = String::new();
        for edge in edges {
            let mut corner = edge.a;
            let mut subpath = String::new();
            while let Some(next) = ends_by_start.get_mut(&key(corner)).and_then(Vec::pop) {
                subpath += &format!("L{}", coordinates(next));
                corner = next;
            }
            if !subpath.is_empty() {
                path += &format!("M{}{subpath}Z", coordinates(edge.a));
            }
        }
        if !path.is_empty() {
            self.write(&format!("<path {} d=\"{path}\"/>", paint_attributes("fill", paint)));
        }
    }

    fn rect(&mut self, area: Bounds, paint: Paint) {
        self.write(&format!("<rect {} {}/>", rect_attributes(area), paint_attributes("fill", paint)));
    }

    fn text(&mut self, top_left: Point, text: &str, paint: Paint) {
        let x = top_left.x;
        let baseline = top_left.y + BASELINE * self.cell.y;
        let fill = paint_attributes("fill", paint);
        self.write(&format!(
            "<text x=\"{x:.1}\" y=\"{baseline:.1}\" {fill} xml:space=\"preserve\">{}</text>",
            escaped(text)
        ));
    }
}
