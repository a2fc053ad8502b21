//! Turns each expanded sector into a *draft*: a sector with an id and a list of sides, before any welding or cutting.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use super::travel::{Travel, Travels};
use crate::geometry::{Curve, Point, signed_area};
use crate::map::compile::context::Context;
use crate::map::compile::document_keys::wall_keys;
use crate::map::compile::origins::WallOrigin;
use crate::map::document::{Id, Outline, Sector, WallKeys};
use crate::map::expand::{
    ExpandedSector, Item, Origin, OutlineCorner, Placement, outline_corners, repeat_of,
};
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, KeyPath, Problem, did_you_mean};

/// Every sector and wall, with each copy on its own.
pub struct Drafts<'a> {
    pub sectors: Vec<Draft<'a>>,
    pub sides: Vec<Side<'a>>,
    by_id: HashMap<String, usize>,
}

pub struct Draft<'a> {
    pub id: String,
    pub written: &'a Sector,
    pub origin: Origin,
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

impl<'a> Drafts<'a> {
    pub fn new(context: &Context<'a>, sectors: &[ExpandedSector<'a>]) -> Result<Self, LimitExceeded> {
        let travels = Travels::survey(context);
        let mut drafts = Self { sectors: Vec::new(), sides: Vec::new(), by_id: HashMap::new() };
        for sector in sectors {
            let Item { keys: written, placement, ref origin } = sector.item;
            let path = origin.path();
            if repeat_of(&written.outline).is_some() {
                let message = "only a hole's shape can be repeated";
                let help = "move \"repeat\" out to the sector";
                context.report(Problem::new(
                    Code::BadValue,
                    path.clone().key("outline").key("repeat"),
                    message,
                    help,
                ));
            }
            let shapes = ["id", "outline", "holes", "floor", "ceiling", "enclosed", "repeat"];
            let reading = &context.source.report;
            let is_guess = reading.has_mistake_at(&path)
                && (reading.has_placeholder_at(&path)
                    || shapes.iter().any(|&key| reading.has_mistake_at(&path.clone().key(key))));
            let name = written.id.as_ref().map_or_else(|| origin.index().to_string(), |id| id.0.clone());
            let group = written
                .style
                .group
                .as_ref()
                .or(context.document.defaults.as_ref().and_then(|style| style.group.as_ref()))
                .map(|group| &*group.0);
            context.budget.spend(name.len())?;
            let id = if origin.copy == 0 { name } else { format!("{name}.{}", origin.copy + 1) };
            let travel = travels.of(&id, group, written);
            let origin = origin.clone();
            let draft =
                Draft { id, written, origin, group, travel, placement, sides: 0..0, is_unreliable: is_guess };
            drafts.add(context, draft, sector)?;
        }
        Ok(drafts)
    }

    fn add(
        &mut self,
        context: &Context,
        mut draft: Draft<'a>,
        sector: &ExpandedSector,
    ) -> Result<(), LimitExceeded> {
        match self.by_id.entry(draft.id.clone()) {
            Entry::Vacant(free) => drop(free.insert(self.sectors.len())),
            Entry::Occupied(taken) => {
                let message = format!(
                    "the id {:?} is taken by sectors[{}]",
                    draft.id,
                    self.sectors[*taken.get()].origin.index()
                );
                context.report(Problem::new(
                    Code::RepeatedId,
                    draft.path().key("id"),
                    message,
                    "give this sector another",
                ));
            }
        }
        let first = self.sides.len();
        let written = draft.written;
        self.add_ring(context, &draft, &written.outline, 0, None, |corner| sector.item.position(corner))?;
        for (ring, &(index, placement)) in (1..).zip(&sector.holes) {
            let place = |corner| sector.item.position(placement.apply(corner));
            self.add_ring(context, &draft, &written.holes[index], ring, Some(index as u32), place)?;
        }
        draft.sides = first..self.sides.len();
        self.sectors.push(draft);
        Ok(())
    }

    fn add_ring(
        &mut self,
        context: &Context,
        draft: &Draft,
        outline: &'a Outline,
        ring: u32,
        hole: Option<u32>,
        place: impl Fn([f64; 2]) -> Result<Point, LimitExceeded>,
    ) -> Result<(), LimitExceeded> {
        if let Outline::Circle(circle) = outline
            && let Some(inner) = circle.inner
            && (inner >= circle.radius || circle.slice.is_none_or(|[from, to]| to - from >= 360.0))
        {
            let path =
                WallOrigin { sector: draft.origin.index() as u32, hole, corner: None }.outline().key("inner");
            context.report(Problem::new(
                Code::BadValue,
                path,
                "an inner radius needs a \"slice\" of less than 360 degrees, and a larger \"radius\"",
                "for a whole ring, put a round hole, or a second round sector, in a circle",
            ));
        }
        let mut corners = outline_corners(outline);
        if corners.is_empty() {
            // One side of no length, so that the ring is there to be found without area.
            corners.push(OutlineCorner::default());
        }
        let styles = [Some(&draft.written.style), context.document.defaults.as_ref()];
        let usual_arc = styles.into_iter().flatten().find_map(|style| wall_keys(style)?.arc);
        let first = self.sides.len();
        for (index, &OutlineCorner { at, keys, arc }) in corners.iter().enumerate() {
            let next = (index + 1) % corners.len();
            let corner = matches!(outline, Outline::Corners(_)).then_some(index as u32);
            let origin = WallOrigin { sector: draft.origin.index() as u32, hole, corner };
            let arc = arc.or(usual_arc).unwrap_or(0.0);
            let curve = Curve::arc(place(at)?, place(corners[next].at)?, arc);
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
    pub fn named(&self, context: &Context, id: &Id, path: impl Fn() -> KeyPath) -> Option<usize> {
        let found = self.find(id);
        if found.is_none() && !context.is_suppressed(Code::UnknownName, &path()) {
            let help = did_you_mean(&id.0, self.sectors.iter().map(|draft| draft.id.as_str()));
            context.report(Problem::new(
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
        self.origin.path()
    }
}
