//! Importers that convert Doom, Build and grid maps into a map document and its images. No code outside this
//! module depends on the contents of those formats.

pub mod build;
pub mod doom;
pub mod grid;
mod regions;
mod resource;

use std::collections::{BTreeMap, HashMap};

pub use resource::{Contents, Resource};

use crate::assets::Image;
use crate::geometry::{Plane, Point, Segment, Vector, left_of};
use crate::map::document::{MaterialName, Notes, Portals, Slope, Surface, SurfaceKeys};
use crate::map::{Code, Document, KeyPath, Problem, limits};

/// The result of an import.
#[derive(Debug, Default)]
pub struct Imported {
    pub document: Document,
    /// The imported images, keyed by the paths that the document uses for them.
    pub images: HashMap<String, Image>,
    /// The imported sound files, keyed in the same way.
    pub sounds: BTreeMap<String, Vec<u8>>,
    /// The name of the level within its file.
    pub level: Option<String>,
    pub warnings: Vec<Problem>,
    /// The number of occurrences of each unsupported feature that the import left out.
    left_out: BTreeMap<String, usize>,
}

impl Imported {
    /// Starts an empty import. Its document uses explicit portals, as the source gives them, and suppresses
    /// the warnings that other engines' levels routinely cause.
    fn new(name: Option<String>, scale: f64) -> Self {
        let allowed = [
            Code::AlmostTouches,
            Code::Unreachable,
            Code::Impassable,
            Code::Outside,
            Code::Stuck,
            Code::NoKey,
            Code::UnusedTrigger,
            Code::UnusedMaterial,
            Code::Sealed,
            Code::SkyUnderside,
            Code::MisspeltItem,
        ];
        let document = Document {
            version: Some(limits::MAX_VERSION),
            name: name.clone(),
            scale: Some(scale),
            portals: Some(Portals::Explicit),
            notes: Notes { allow: allowed.map(|code| code.name().to_owned()).into(), data: None },
            ..Document::default()
        };
        Self { document, level: name, ..Self::default() }
    }

    /// Adds one warning that lists the first few `cases` of a problem. Does nothing if there are no cases.
    fn warn(&mut self, what: &str, cases: impl IntoIterator<Item = impl ToString>, help: &str) {
        self.warn_with_limit(what, 6, cases, help);
    }

    fn warn_with_limit(
        &mut self,
        what: &str,
        max_listed: usize,
        cases: impl IntoIterator<Item = impl ToString>,
        help: &str,
    ) {
        let cases: Vec<String> = cases.into_iter().map(|case| case.to_string()).collect();
        if !cases.is_empty() {
            let more = if cases.len() > max_listed {
                format!(" and {} more", cases.len() - max_listed)
            } else {
                String::new()
            };
            let message = format!("{what}: {}{more}", cases[..cases.len().min(max_listed)].join(", "));
            self.warnings.push(Problem::new(Code::Imported, KeyPath::default(), message, help));
        }
    }

    /// Counts occurrences of an unsupported feature, for the warning that [`Self::finish`] adds.
    fn leave_out(&mut self, what: impl Into<String>, count: usize) {
        if count > 0 {
            *self.left_out.entry(what.into()).or_default() += count;
        }
    }

    /// Suppresses the warning about exits that cannot be reached, because something that was left out may open the way.
    fn doubt_exits(&mut self) {
        let allowed = &mut self.document.notes.allow;
        if !allowed.iter().any(|name| name == Code::NoExit.name()) {
            allowed.push(Code::NoExit.name().to_owned());
        }
    }

    /// Ends the import by adding one warning that lists everything that was left out.
    fn finish(mut self) -> Self {
        let counted =
            std::mem::take(&mut self.left_out).into_iter().map(|(what, count)| format!("{what} ({count})"));
        self.warn_with_limit(
            "left out",
            100,
            counted,
            "the level runs without them; the docs on importing list what comes across",
        );
        self
    }
}

/// Returns a `data` key that names the record which an object was imported from, such as `line 12`.
fn source(kind: &str, number: usize) -> Notes {
    Notes {
        data: Some(serde_json::json!({ "source": format!("{kind} {number}") }).into()),
        allow: Vec::new(),
    }
}

/// Converts a plane to a floor or ceiling of the document. A slope is written as its rise over `distance`,
/// which should be a round number, from the point `from` in its sector.
fn surface_keys(plane: Plane, material: MaterialName, from: Point, distance: f64) -> SurfaceKeys {
    let slope = plane.gradient.try_normalize(1e-9).map(|uphill| Slope {
        from: from.into(),
        to: (from + uphill * distance).into(),
        rise: plane.gradient.norm() * distance,
        notes: Notes::default(),
    });
    SurfaceKeys { height: Some(plane.at(from)), material: Some(material), slope, ..SurfaceKeys::default() }
}

fn surface(plane: Plane, material: MaterialName, from: Point, distance: f64) -> Surface {
    Surface::Keys(surface_keys(plane, material, from, distance).into())
}

fn unreadable(message: impl Into<String>, help: impl Into<String>) -> Box<Problem> {
    Box::new(Problem::new(Code::Unreadable, KeyPath::default(), message, help))
}

/// Returns the error for a source file that exceeds a limit.
fn too_much(message: impl Into<String>, help: &str) -> Box<Problem> {
    Box::new(Problem::new(Code::Limit, KeyPath::default(), message, help))
}

/// Mirrors an image from left to right, from top to bottom, or both.
fn flipped(mut image: Image, [across, down]: [bool; 2]) -> Image {
    if across {
        image::imageops::flip_horizontal_in_place(&mut image);
    }
    if down {
        image::imageops::flip_vertical_in_place(&mut image);
    }
    image
}

/// Returns the segment that runs through the middle of some points along a unit vector, as far as they reach.
fn axis_through(points: &[Point], along: Vector) -> Option<Segment> {
    let across = left_of(along);
    let extent = |axis: Vector| {
        let distances = || points.iter().map(|point| point.coords.dot(&axis));
        distances().reduce(f64::min).zip(distances().reduce(f64::max))
    };
    let ((start, end), (near, far)) = extent(along).zip(extent(across))?;
    let middle = Point::from(across * near.midpoint(far));
    Some(Segment::new(middle + along * start, middle + along * end))
}
