//! Turns each copy of a sector in the document into a *draft*: a sector with an id and a list of *sides*, which are its
//! walls as they are written, before any welding or cutting.

use std::collections::HashMap;
use std::ops::Range;

use super::travel::{Travel, TriggerTravel};
use crate::geometry::{Curve, Point, signed_area};
use crate::map::compile::context::Context;
use crate::map::compile::document_keys::wall_keys;
use crate::map::compile::origins::WallOrigin;
use crate::map::document::{Flag, Id, Outline, Sector, Slab, Style, WallKeys};
use crate::map::expand::{ExpandedMap, Item, Origin, OutlineCorner, Shape, outline_corners, repeat_of};
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::placement::Placement;
use crate::map::{Code, KeyPath, Problem, did_you_mean};

/// All of a map's sectors and slabs and their sides as they are written, with a separate entry for each copy from a
/// `repeat`. Other passes refer to them by their indices in these lists.
///
/// Sectors and slabs are both *shapes*. The shapes are numbered with the sectors first, and then the slabs.
pub struct Drafts<'a> {
    pub sectors: Vec<Draft<'a>>,
    pub slabs: Vec<SlabDraft<'a>>,
    /// The sides of all the shapes, in the order of the shapes.
    pub sides: Vec<Side<'a>>,
    /// Each shape's range in `sides`: those of its outline, and then those of each hole.
    pub side_ranges: Vec<Range<usize>>,
    by_id: HashMap<String, usize>,
}

pub struct Draft<'a> {
    pub id: String,
    /// The sector's entry in the document, which all its copies share.
    pub keys: &'a Sector,
    /// The `defaults` of the sector's prefab, or else those of the map.
    pub defaults: Option<&'a Style>,
    pub origin: Origin,
    pub group: Option<&'a str>,
    pub travel: Travel,
    pub placement: Placement,
    /// The height of the sector's instance, if that has one.
    pub storey: Option<f64>,
    /// Whether the JSON reader dropped or replaced an invalid key of the sector, so that its shape may
    /// not be what the author meant.
    pub is_unreliable: bool,
}

pub struct SlabDraft<'a> {
    /// The slab's id, or else its path.
    pub name: String,
    pub keys: &'a Slab,
    pub defaults: Option<&'a Style>,
    pub origin: Origin,
    pub placement: Placement,
    /// Whether the slab is a lift, or a trigger moves it.
    pub moves: bool,
    pub is_unreliable: bool,
}

/// A wall as written, before it is welded or split.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    /// The wall's shape, directed so that its sector is on the left.
    pub curve: Curve,
    /// The shape that the wall belongs to.
    pub draft: usize,
    /// The closed loop that the wall belongs to: 0 for the sector's outline, and a number from 1 up for each hole.
    pub ring: u32,
    pub origin: WallOrigin,
    /// The wall's settings, if the map gives any on the corner where the wall starts.
    pub keys: Option<&'a WallKeys>,
}

impl<'a> Drafts<'a> {
    pub fn new(context: &Context<'a>, expanded: &ExpandedMap<'a>) -> Result<Self, LimitExceeded> {
        let trigger_travel = TriggerTravel::collect(context);
        let mut drafts = Self {
            sectors: Vec::new(),
            slabs: Vec::new(),
            sides: Vec::new(),
            side_ranges: Vec::new(),
            by_id: HashMap::new(),
        };
        for sector in &expanded.sectors {
            let draft = Draft::new(context, &sector.item, &trigger_travel)?;
            drafts.register_id(context, &draft);
            let styles = [Some(&draft.keys.style), draft.defaults];
            let default_arc = styles.into_iter().flatten().find_map(|style| wall_keys(style)?.arc);
            drafts.add_shape(context, sector, false, default_arc.unwrap_or(0.0))?;
            drafts.sectors.push(draft);
        }
        for slab in &expanded.slabs {
            drafts.slabs.push(SlabDraft::new(context, &slab.item, &trigger_travel)?);
            drafts.add_shape(context, slab, true, 0.0)?;
        }
        Ok(drafts)
    }

    /// Records the id of the sector that is about to be added, or reports that an earlier sector has the same id.
    fn register_id(&mut self, context: &Context, draft: &Draft) {
        if let Some(&earlier) = self.by_id.get(&draft.id) {
            let source_map = &context.source.source_map;
            let [own, earlier] =
                [draft, &self.sectors[earlier]].map(|draft| source_map.written(&draft.origin.path));
            let mut message = format!("the id {:?} is taken by {}", draft.id, earlier.path);
            if earlier.file != own.file {
                message += &format!(" of {}", source_map.files[earlier.file].text.name);
            }
            let help = "give this sector a different id";
            context.report(Problem::new(Code::RepeatedId, draft.path().key("id"), message, help));
        } else {
            self.by_id.insert(draft.id.clone(), self.sectors.len());
        }
    }

    /// Adds the sides of a shape's outline and holes. A side without an `arc` of its own has `default_arc`.
    fn add_shape<T>(
        &mut self,
        context: &Context,
        shape: &Shape<'a, T>,
        is_slab: bool,
        default_arc: f64,
    ) -> Result<(), LimitExceeded> {
        let item = &shape.item;
        if repeat_of(shape.outline).is_some() {
            let path = item.path().key("outline").key("repeat");
            let help = format!("move \"repeat\" out to the {}", if is_slab { "slab" } else { "sector" });
            context.report(Problem::new(Code::BadValue, path, "only a hole's shape can be repeated", help));
        }
        let first = self.sides.len();
        let holes = shape
            .holes
            .iter()
            .map(|&(index, outline, placement)| (Some(index as u32), outline, Some(placement)));
        for (ring, (hole, outline, placement)) in
            (0..).zip([(None, shape.outline, None)].into_iter().chain(holes))
        {
            let origin = WallOrigin { is_slab, entry: item.origin.index() as u32, hole, corner: None };
            check_inner_radius(context, outline, origin);
            let position =
                |at: [f64; 2]| item.position(placement.map_or(Point::from(at), |within| within.apply(at)));
            let curve = |from: &OutlineCorner, to: &OutlineCorner| {
                let degrees = from.arc.unwrap_or(default_arc) * item.placement.handedness();
                Ok(Curve::arc(position(from.at)?, position(to.at)?, degrees))
            };
            self.add_ring(outline, ring, origin, curve)?;
        }
        self.side_ranges.push(first..self.sides.len());
        Ok(())
    }

    /// Adds the sides of one outline or hole. `curve_between` returns the placed shape of a side from its two corners.
    fn add_ring(
        &mut self,
        outline: &'a Outline,
        ring: u32,
        ring_origin: WallOrigin,
        curve_between: impl Fn(&OutlineCorner, &OutlineCorner) -> Result<Curve, LimitExceeded>,
    ) -> Result<(), LimitExceeded> {
        let mut corners = outline_corners(outline);
        if corners.is_empty() {
            // An outline or hole without corners gets one wall of zero length, so that a later pass can
            // report that it has no area.
            corners.push(OutlineCorner::default());
        }
        let first = self.sides.len();
        for (index, from) in corners.iter().enumerate() {
            let corner = matches!(outline, Outline::Corners(_)).then_some(index as u32);
            let origin = WallOrigin { corner, ..ring_origin };
            let curve = curve_between(from, &corners[(index + 1) % corners.len()])?;
            self.sides.push(Side { curve, draft: self.side_ranges.len(), ring, origin, keys: from.keys });
        }

        // To have the shape on its left, an outline must run counter-clockwise, and a hole clockwise.
        let sides = &mut self.sides[first..];
        let is_clockwise = signed_area(sides.iter().map(|side| side.curve)) < 0.0;
        if is_clockwise != ring_origin.hole.is_some() {
            sides.reverse();
            for side in sides {
                side.curve = side.curve.reversed();
            }
        }
        Ok(())
    }

    /// Gives some shapes other sides.
    pub fn replace_sides(&mut self, mut replacements: HashMap<usize, Vec<Side<'a>>>) {
        let old = std::mem::take(&mut self.sides);
        for (shape, range) in self.side_ranges.iter_mut().enumerate() {
            let first = self.sides.len();
            self.sides.extend(replacements.remove(&shape).unwrap_or_else(|| old[range.clone()].to_vec()));
            *range = first..self.sides.len();
        }
    }

    /// Returns the written walls of a shape's outline and holes.
    pub fn sides_of(&self, shape: usize) -> &[Side<'a>] {
        &self.sides[self.side_ranges[shape].clone()]
    }

    /// Returns the written walls of all the sectors, which come before those of the slabs.
    pub fn sector_sides(&self) -> &[Side<'a>] {
        &self.sides[..self.side_ranges[..self.sectors.len()].last().map_or(0, |range| range.end)]
    }

    pub fn shape_of_slab(&self, slab: usize) -> usize {
        self.sectors.len() + slab
    }

    /// Returns how a message refers to a shape.
    pub fn describe(&self, shape: usize) -> String {
        match self.sectors.get(shape) {
            Some(sector) => format!("{:?}", sector.id),
            None => "this slab".to_owned(),
        }
    }

    pub fn is_unreliable(&self, shape: usize) -> bool {
        self.sectors.get(shape).map_or_else(
            || self.slabs[shape - self.sectors.len()].is_unreliable,
            |sector| sector.is_unreliable,
        )
    }

    /// Returns the index of the sector with the given id, if there is one.
    pub fn find(&self, id: &Id) -> Option<usize> {
        self.by_id.get(&id.0).copied()
    }

    /// Returns the index of the sector with the given id, or reports a problem at `path` if there is no such sector.
    pub fn find_or_report(&self, context: &Context, id: &Id, path: impl Fn() -> KeyPath) -> Option<usize> {
        let found = self.find(id);
        if found.is_none() && !context.is_suppressed(Code::UnknownName, &path()) {
            let message = format!("there is no sector {:?}", id.0);
            let help = did_you_mean(&id.0, self.sectors.iter().map(|draft| draft.id.as_str()));
            context.report(Problem::new(Code::UnknownName, path(), message, help));
        }
        found
    }
}

impl<'a> Draft<'a> {
    /// Creates one copy of a sector from its entry in the document. Its walls are added later.
    fn new(
        context: &Context<'a>,
        item: &Item<'a, Sector>,
        trigger_travel: &TriggerTravel,
    ) -> Result<Self, LimitExceeded> {
        let Item { keys, placement, ref origin, .. } = *item;
        let id = name_of_copy(
            context,
            keys.id.as_ref().map_or_else(|| origin.index().to_string(), |id| id.0.clone()),
            origin,
        )?;
        let defaults = defaults_of(context, item);
        let group = keys
            .style
            .group
            .as_ref()
            .or(defaults.and_then(|style| style.group.as_ref()))
            .map(|group| &*group.0);
        Ok(Self {
            travel: trigger_travel.of_sector(&id, group, keys, context.placement_at(&origin.path).z_offset),
            id,
            keys,
            defaults,
            origin: origin.clone(),
            group,
            placement,
            storey: item.instance.and_then(|instance| instance.storey),
            is_unreliable: has_unreliable_shape(context, &origin.path),
        })
    }

    pub fn path(&self) -> KeyPath {
        self.origin.path()
    }
}

impl<'a> SlabDraft<'a> {
    fn new(
        context: &Context<'a>,
        item: &Item<'a, Slab>,
        trigger_travel: &TriggerTravel,
    ) -> Result<Self, LimitExceeded> {
        let Item { keys, placement, ref origin, .. } = *item;
        let name = name_of_copy(
            context,
            keys.id.as_ref().map_or_else(|| origin.path.to_string(), |id| id.0.clone()),
            origin,
        )?;
        Ok(Self {
            moves: Flag::details(&keys.lift).is_some() || trigger_travel.moves(&name),
            name,
            keys,
            defaults: defaults_of(context, item),
            origin: origin.clone(),
            placement,
            is_unreliable: has_unreliable_shape(context, &origin.path),
        })
    }
}

/// Returns the name of one copy from a `repeat`, such as `step.2`.
fn name_of_copy(context: &Context, name: String, origin: &Origin) -> Result<String, LimitExceeded> {
    context.budget.spend(name.len())?;
    Ok(if origin.copy == 0 { name } else { format!("{name}.{}", origin.copy + 1) })
}

fn defaults_of<'a, T>(context: &Context<'a>, item: &Item<'a, T>) -> Option<&'a Style> {
    item.instance.and_then(|instance| instance.defaults.as_deref()).or(context.document.defaults.as_ref())
}

/// Returns whether the sector or slab at `path` has a mistake in a key that decides its id, its shape or its portals, or has
/// any invalid value that the JSON reader replaced with a placeholder.
fn has_unreliable_shape(context: &Context, path: &KeyPath) -> bool {
    const SHAPE_KEYS: [&str; 10] =
        ["id", "outline", "holes", "floor", "ceiling", "enclosed", "repeat", "trim", "bottom", "top"];
    let report = &context.source.source_map;
    report.has_mistake_at(path)
        && (report.has_placeholder_at(path)
            || SHAPE_KEYS.iter().any(|&key| report.has_mistake_at(&path.clone().key(key))))
}

/// Reports a circle whose `inner` radius does not describe a slice of a ring.
fn check_inner_radius(context: &Context, outline: &Outline, origin: WallOrigin) {
    let Outline::Circle(circle) = outline else { return };
    let Some(inner) = circle.inner else { return };
    let is_full_circle = circle.slice.is_none_or(|[from, to]| to - from >= 360.0);
    if inner >= circle.radius || is_full_circle {
        let message = "an inner radius needs a \"slice\" of less than 360 degrees, and a larger \"radius\"";
        let help = "for a whole ring, put a round hole, or a second round sector, in a circle";
        context.report(Problem::new(Code::BadValue, origin.outline().key("inner"), message, help));
    }
}
