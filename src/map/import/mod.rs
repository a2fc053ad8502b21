//! Other formats in; a document and its images out. All knowledge of those formats ends here.

pub mod build;
pub mod doom;
pub mod grid;
mod regions;

use std::collections::{BTreeMap, HashMap};

use crate::assets::Image;
use crate::geometry::{Plane, Point};
use crate::map::document::{MaterialName, Notes, Portals, Slope, Surface, SurfaceKeys};
use crate::map::{Code, Document, KeyPath, Problem, limits};

#[derive(Debug, Default)]
pub struct Imported {
    pub document: Document,
    /// By their paths in the document.
    pub images: HashMap<String, Image>,
    pub warnings: Vec<Problem>,
    /// How often each thing was met that has no place in a map.
    left_out: BTreeMap<String, usize>,
}

impl Imported {
    /// With portals as the source names them, and no warnings about how such levels are built.
    fn new(name: Option<String>, scale: f64) -> Self {
        let quiet = [
            Code::AlmostTouches,
            Code::Unreachable,
            Code::Impassable,
            Code::Outside,
            Code::Stuck,
            Code::NoKey,
            Code::NoExit,
        ];
        let document = Document {
            version: Some(limits::VERSION),
            name,
            scale: Some(scale),
            portals: Some(Portals::Explicit),
            notes: Notes { allow: quiet.map(|code| code.name().to_owned()).into(), data: None },
            ..Document::default()
        };
        Self { document, ..Self::default() }
    }

    /// One warning for all the cases of one kind, if there are any.
    fn warn(&mut self, what: &str, cases: impl IntoIterator<Item = impl ToString>, help: &str) {
        self.list(what, 6, cases, help);
    }

    fn list(&mut self, what: &str, named: usize, cases: impl IntoIterator<Item = impl ToString>, help: &str) {
        let cases: Vec<String> = cases.into_iter().map(|case| case.to_string()).collect();
        if !cases.is_empty() {
            let more = if cases.len() > named {
                format!(" and {} more", cases.len() - named)
            } else {
                String::new()
            };
            let message = format!("{what}: {}{more}", cases[..cases.len().min(named)].join(", "));
            self.warnings.push(Problem::new(Code::Imported, KeyPath::default(), message, help));
        }
    }

    fn leave_out(&mut self, what: impl Into<String>, count: usize) {
        if count > 0 {
            *self.left_out.entry(what.into()).or_default() += count;
        }
    }

    /// Sums up what was left out.
    fn finish(mut self) -> Self {
        let counted =
            std::mem::take(&mut self.left_out).into_iter().map(|(what, count)| format!("{what} ({count})"));
        self.list(
            "left out",
            100,
            counted,
            "the level runs without them; the docs on importing list what comes across",
        );
        self
    }
}

/// Says which record of the source a part of the map came from, such as `line 12`.
fn source(kind: &str, number: usize) -> Notes {
    Notes {
        data: Some(serde_json::json!({ "source": format!("{kind} {number}") }).into()),
        allow: Vec::new(),
    }
}

/// A floor or a ceiling. A slope is written from a point of its sector, and over a round distance.
fn surface(plane: Plane, material: MaterialName, from: Point, distance: f64) -> Surface {
    let slope = plane.gradient.try_normalize(1e-9).map(|uphill| Slope {
        from: from.into(),
        to: (from + uphill * distance).into(),
        rise: plane.gradient.norm() * distance,
        notes: Notes::default(),
    });
    Surface::Keys(
        SurfaceKeys {
            height: Some(plane.at(from)),
            material: Some(material),
            slope,
            ..SurfaceKeys::default()
        }
        .into(),
    )
}

fn unreadable(message: impl Into<String>, help: impl Into<String>) -> Box<Problem> {
    Box::new(Problem::new(Code::Unreadable, KeyPath::default(), message, help))
}

fn too_much(message: impl Into<String>, help: &str) -> Box<Problem> {
    Box::new(Problem::new(Code::Limit, KeyPath::default(), message, help))
}
