//! Writes out the short forms: `repeat`, shapes, and ids that were left out.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use super::shapes::{self, OutlineCorner};
use super::travel::{Travel, Travels};
use super::{Context, LimitExceeded, WallOrigin};
use crate::geometry::{Curve, Point, Vector, heading, rotated, signed_area};
use crate::map::document::{Id, Outline, Repeat, Sector, WallKeys};
use crate::map::{Code, KeyPath, Problem, did_you_mean, limits};

/// Every sector and wall, with each copy on its own.
pub struct Drafts<'a> {
    pub sectors: Vec<Draft<'a>>,
    pub sides: Vec<Side<'a>>,
    by_id: HashMap<String, usize>,
}

pub struct Draft<'a> {
    pub id: String,
    pub written: &'a Sector,
    /// In the document's `sectors`.
    pub index: usize,
    pub group: Option<&'a str>,
    pub travel: Travel,
    pub placement: Placement,
    pub sides: Range<usize>,
    /// A wrong key was left out of it, so its shape may not be what the author meant.
    pub is_unreliable: bool,
}

/// A wall as written, before it is welded or split.
pub struct Side<'a> {
    /// With its sector on the left.
    pub curve: Curve,
    pub draft: usize,
    /// 0 for the outline; each hole has a number of its own.
    pub ring: u32,
    pub origin: WallOrigin,
    pub keys: Option<&'a WallKeys>,
}

/// Takes what is written to one of its copies.
#[derive(Clone, Copy)]
pub struct Placement {
    pub degrees: f64,
    shift: Vector,
    pub z_offset: f64,
}

impl Placement {
    pub fn apply(&self, point: impl Into<Point>) -> Point {
        Point::from(rotated(point.into().coords, heading(self.degrees)) + self.shift)
    }
}

pub fn count(repeat: Option<&Repeat>) -> usize {
    repeat.map_or(1, |repeat| repeat.count as usize)
}

/// The original, then each copy.
pub fn copies(repeat: Option<&Repeat>) -> impl Iterator<Item = Placement> {
    let step = repeat.and_then(|repeat| repeat.step).unwrap_or_default();
    let turn = repeat.and_then(|repeat| repeat.turn).unwrap_or(0.0);
    let about = Vector::from(repeat.and_then(|repeat| repeat.about).unwrap_or_default());
    let mut moved = Vector::zeros();
    (0..count(repeat)).map(move |copy| {
        let degrees = turn * copy as f64;
        // Multiplying keeps a straight row exact where adding up would drift.
        let so_far = if turn == 0.0 { step.plan().coords * copy as f64 } else { moved };
        moved = rotated(moved, heading(turn)) + step.plan().coords;
        let shift = about - rotated(about, heading(degrees)) + so_far;
        Placement { degrees, shift, z_offset: step.z().unwrap_or(0.0) * copy as f64 }
    })
}

/// Refuses a list whose items, with their copies, add up to more than `limit`.
pub fn check_total(
    list: &'static str,
    what: &str,
    limit: usize,
    counts: impl Iterator<Item = usize>,
) -> Result<(), LimitExceeded> {
    let mut total = 0_usize;
    for (index, count) in counts.enumerate() {
        total = total.saturating_add(count);
        if total > limit {
            let message = format!("with this, the map has more than the limit of {limit} {what}");
            let help = "lower a \"count\", or split the map";
            return Err(LimitExceeded(
                Problem::new(Code::Limit, KeyPath::item(list, index), message, help).into(),
            ));
        }
    }
    Ok(())
}

/// Refuses a copy that has left the range of coordinates.
pub fn check_range(point: Point, path: impl FnOnce() -> KeyPath) -> Result<Point, LimitExceeded> {
    if point.coords.amax() <= limits::MAGNITUDE {
        return Ok(point);
    }
    let message = format!("a copy lies beyond the limit of ±{} on coordinates", limits::MAGNITUDE);
    Err(LimitExceeded(
        Problem::new(Code::Limit, path().key("repeat"), message, "lower \"count\" or \"move\"").into(),
    ))
}

fn repeat_of(outline: &Outline) -> Option<&Repeat> {
    match outline {
        Outline::Corners(_) => None,
        Outline::Rect(shape) => shape.repeat.as_deref(),
        Outline::Circle(shape) => shape.repeat.as_deref(),
    }
}

impl<'a> Drafts<'a> {
    pub fn expand(job: &Context<'a>) -> Result<Self, LimitExceeded> {
        let sectors = &job.document.sectors;
        let copies_of = |sector: &Sector| count(sector.repeat.as_deref());
        let walls_of = |sector: &Sector| {
            let in_holes =
                sector.holes.iter().map(|hole| shapes::corners(hole).len().max(1) * count(repeat_of(hole)));
            (shapes::corners(&sector.outline).len() + in_holes.sum::<usize>())
                .saturating_mul(copies_of(sector))
        };
        check_total("sectors", "sectors", limits::SECTORS, sectors.iter().map(copies_of))?;
        check_total("sectors", "walls", limits::WALLS, sectors.iter().map(walls_of))?;

        let travels = Travels::survey(job);
        let mut drafts = Self { sectors: Vec::new(), sides: Vec::new(), by_id: HashMap::new() };
        for (index, written) in sectors.iter().enumerate() {
            let path = KeyPath::item("sectors", index);
            if repeat_of(&written.outline).is_some() {
                let message = "only a hole's shape can be repeated";
                let help = "move \"repeat\" out to the sector";
                job.report(Problem::new(
                    Code::BadValue,
                    path.clone().key("outline").key("repeat"),
                    message,
                    help,
                ));
            }
            let shapes = ["id", "outline", "holes", "floor", "ceiling", "enclosed", "repeat"];
            let reading = &job.source.report;
            let is_guess = reading.has_mistake_at(&path)
                && (reading.has_placeholder_at(&path)
                    || shapes.iter().any(|&key| reading.has_mistake_at(&path.clone().key(key))));
            let name = written.id.as_ref().map_or_else(|| index.to_string(), |id| id.0.clone());
            let group = written
                .style
                .group
                .as_ref()
                .or(job.document.defaults.as_ref().and_then(|style| style.group.as_ref()))
                .map(|group| &*group.0);
            job.budget.spend(name.len() * copies_of(written))?;
            for (copy, motion) in copies(written.repeat.as_deref()).enumerate() {
                let id = if copy == 0 { name.clone() } else { format!("{name}.{}", copy + 1) };
                let draft = Draft {
                    id,
                    written,
                    index,
                    group,
                    travel: Travel::default(),
                    placement: motion,
                    sides: 0..0,
                    is_unreliable: is_guess,
                };
                drafts.add(job, Draft { travel: travels.of(&draft), ..draft })?;
            }
        }
        Ok(drafts)
    }

    fn add(&mut self, job: &Context, mut draft: Draft<'a>) -> Result<(), LimitExceeded> {
        match self.by_id.entry(draft.id.clone()) {
            Entry::Vacant(free) => drop(free.insert(self.sectors.len())),
            Entry::Occupied(taken) => {
                let message = format!(
                    "the id {:?} is taken by sectors[{}]",
                    draft.id,
                    self.sectors[*taken.get()].index
                );
                job.report(Problem::new(
                    Code::RepeatedId,
                    draft.path().key("id"),
                    message,
                    "give this sector another",
                ));
            }
        }
        let first = self.sides.len();
        let written = draft.written;
        self.add_ring(job, &draft, &written.outline, 0, None, |corner| draft.placement.apply(corner))?;
        let holes = (0..)
            .zip(&written.holes)
            .flat_map(|(index, hole)| copies(repeat_of(hole)).map(move |m| (index, hole, m)));
        for (ring, (index, hole, motion)) in (1..).zip(holes) {
            self.add_ring(job, &draft, hole, ring, Some(index), |corner| {
                draft.placement.apply(motion.apply(corner))
            })?;
        }
        draft.sides = first..self.sides.len();
        self.sectors.push(draft);
        Ok(())
    }

    fn add_ring(
        &mut self,
        job: &Context,
        draft: &Draft,
        outline: &'a Outline,
        ring: u32,
        hole: Option<u32>,
        place: impl Fn([f64; 2]) -> Point,
    ) -> Result<(), LimitExceeded> {
        if let Outline::Circle(circle) = outline
            && let Some(inner) = circle.inner
            && (inner >= circle.radius || circle.slice.is_none_or(|[from, to]| to - from >= 360.0))
        {
            let path = WallOrigin { sector: draft.index as u32, hole, corner: None }.outline().key("inner");
            job.report(Problem::new(
                Code::BadValue,
                path,
                "an inner radius needs a \"slice\" of less than 360 degrees, and a larger \"radius\"",
                "for a whole ring, put a round hole, or a second round sector, in a circle",
            ));
        }
        let mut corners = shapes::corners(outline);
        if corners.is_empty() {
            // One side of no length, so that the ring is there to be found without area.
            corners.push(OutlineCorner::default());
        }
        let styles = [Some(&draft.written.style), job.document.defaults.as_ref()];
        let usual_arc = styles.into_iter().flatten().find_map(|style| super::looks::wall_keys(style)?.arc);
        let first = self.sides.len();
        for (index, &OutlineCorner { at, keys, arc }) in corners.iter().enumerate() {
            let next = (index + 1) % corners.len();
            let corner = matches!(outline, Outline::Corners(_)).then_some(index as u32);
            let origin = WallOrigin { sector: draft.index as u32, hole, corner };
            let arc = arc.or(usual_arc).unwrap_or(0.0);
            let curve = Curve::arc(check_range(place(at), || draft.path())?, place(corners[next].at), arc);
            self.sides.push(Side { curve, draft: self.sectors.len(), ring, origin, keys });
        }
        let sides = &mut self.sides[first..];
        if (signed_area(sides.iter().map(|side| side.curve)) < 0.0) == hole.is_none() {
            sides.reverse();
            sides.iter_mut().for_each(|side| side.curve = side.curve.reversed());
        }
        Ok(())
    }

    pub fn find(&self, id: &Id) -> Option<usize> {
        self.by_id.get(&id.0).copied()
    }

    /// Reports an id that no sector has.
    pub fn named(&self, job: &Context, id: &Id, path: impl Fn() -> KeyPath) -> Option<usize> {
        let found = self.find(id);
        if found.is_none() && !job.is_suppressed(Code::UnknownName, &path()) {
            let help = did_you_mean(&id.0, self.sectors.iter().map(|draft| draft.id.as_str()));
            job.report(Problem::new(
                Code::UnknownName,
                path(),
                format!("there is no sector {:?}", id.0),
                help,
            ));
        }
        found
    }
}

impl Draft<'_> {
    pub fn path(&self) -> KeyPath {
        KeyPath::item("sectors", self.index)
    }
}
