//! Makes the copies that each `repeat` asks for, and enforces the limits on their number.

use std::sync::Arc;

use super::{Item, Origin, outline_corners};
use crate::map::document::{
    Ambience, Decal, Opening, Outline, Panel, PointLight, PushWall, Repeat, Sector, Slab, Thing,
};
use crate::map::placement::{Placement, copy_count, placements};
use crate::map::source_map::SourceMap;
use crate::map::{Code, Document, KeyPath, LimitExceeded, Problem, limits};

/// The lists of a document, with every copy as an item of its own.
pub struct ExpandedMap<'a> {
    pub sectors: Vec<Shape<'a, Sector>>,
    pub slabs: Vec<Shape<'a, Slab>>,
    pub openings: Vec<Item<'a, Opening>>,
    pub panels: Vec<Item<'a, Panel>>,
    pub decals: Vec<Item<'a, Decal>>,
    pub push_walls: Vec<Item<'a, PushWall>>,
    pub things: Vec<Item<'a, Thing>>,
    pub lights: Vec<Item<'a, PointLight>>,
    pub ambience: Vec<Item<'a, Ambience>>,
}

/// An item that has an outline and may have holes.
pub struct Shape<'a, T> {
    pub item: Item<'a, T>,
    pub outline: &'a Outline,
    /// Every copy of every hole: its index in `holes`, its outline, and its placement within the item.
    pub holes: Vec<(usize, &'a Outline, Placement)>,
}

/// Expands a document. Each total is checked against its limit before any copies are made.
pub fn expand<'a>(document: &'a Document, map: &'a SourceMap) -> Result<ExpandedMap<'a>, LimitExceeded> {
    let sectors = expand_list(map, "sectors", &document.sectors, |sector| sector.repeat.as_deref())?;
    let slabs = expand_list(map, "slabs", &document.slabs, |slab| slab.repeat.as_deref())?;
    let sector_walls =
        document.sectors.iter().map(|keys| wall_count(&keys.outline, &keys.holes, &keys.repeat));
    check_total("sectors", "walls", limits::MAX_WALLS, sector_walls)?;
    let slab_sides = document.slabs.iter().map(|keys| wall_count(&keys.outline, &keys.holes, &keys.repeat));
    check_total("slabs", "sides of slabs", limits::MAX_WALLS, slab_sides)?;
    let sounds = document.ambience.iter().map(|keys| copy_count(keys.repeat.as_deref()));
    check_total("ambience", "looping sounds", limits::MAX_AMBIENCE, sounds)?;
    Ok(ExpandedMap {
        ambience: expand_list(map, "ambience", &document.ambience, |sound| sound.repeat.as_deref())?
            .collect(),
        sectors: sectors.map(|item| Shape::new(&item.keys.outline, &item.keys.holes, item)).collect(),
        slabs: slabs.map(|item| Shape::new(&item.keys.outline, &item.keys.holes, item)).collect(),
        openings: expand_list(map, "openings", &document.openings, |opening| opening.repeat.as_deref())?
            .collect(),
        panels: expand_list(map, "panels", &document.panels, |panel| panel.repeat.as_deref())?.collect(),
        decals: expand_list(map, "decals", &document.decals, |decal| decal.repeat.as_deref())?.collect(),
        push_walls: expand_list(map, "push_walls", &document.push_walls, |_| None)?.collect(),
        things: expand_list(map, "things", &document.things, |thing| thing.repeat.as_deref())?.collect(),
        lights: expand_list(map, "lights", &document.lights, |light| light.repeat.as_deref())?.collect(),
    })
}

impl<'a, T> Shape<'a, T> {
    fn new(outline: &'a Outline, holes: &'a [Outline], item: Item<'a, T>) -> Self {
        let copies_of =
            |(index, hole)| placements(repeat_of(hole)).map(move |placement| (index, hole, placement));
        Self { item, outline, holes: holes.iter().enumerate().flat_map(copies_of).collect() }
    }
}

/// Returns the `repeat` of a rectangle or a circle.
pub fn repeat_of(outline: &Outline) -> Option<&Repeat> {
    match outline {
        Outline::Corners(_) => None,
        Outline::Rect(shape) => shape.repeat.as_deref(),
        Outline::Circle(shape) => shape.repeat.as_deref(),
    }
}

/// Yields every copy of every entry in one of the document's lists. `repeat` returns an entry's `repeat` key.
fn expand_list<'a, T>(
    source_map: &'a SourceMap,
    list_name: &'static str,
    list: &'a [T],
    repeat: fn(&T) -> Option<&Repeat>,
) -> Result<impl Iterator<Item = Item<'a, T>>, LimitExceeded> {
    check_total(list_name, list_name, limits::MAX_SECTORS, list.iter().map(|keys| copy_count(repeat(keys))))?;
    let entries = list.iter().enumerate();
    Ok(entries.flat_map(move |(index, keys)| {
        copies_of(source_map, keys, KeyPath::item(list_name, index), repeat(keys))
    }))
}

/// Yields every copy of the entry at a path.
pub fn copies_of<'a, T>(
    source_map: &'a SourceMap,
    keys: &'a T,
    path: KeyPath,
    repeat: Option<&'a Repeat>,
) -> impl Iterator<Item = Item<'a, T>> {
    let instance = source_map.instance_at(&path);
    let path = Arc::new(path);
    (0..).zip(placements(repeat)).map(move |(copy, placement)| Item {
        keys,
        placement: instance.map_or(placement, |instance| placement.then(&instance.placement)),
        instance,
        origin: Origin { path: path.clone(), copy },
    })
}

/// Returns the number of walls in all the copies of a sector or a slab, including those of its holes.
fn wall_count(outline: &Outline, holes: &[Outline], repeat: &Option<Box<Repeat>>) -> usize {
    let in_holes = holes.iter().map(|hole| outline_corners(hole).len().max(1) * copy_count(repeat_of(hole)));
    let per_copy = outline_corners(outline).len() + in_holes.sum::<usize>();
    per_copy.saturating_mul(copy_count(repeat.as_deref()))
}

/// Adds up a count for each entry of a list, and returns an error at the entry where the sum passes `limit`.
fn check_total(
    list_name: &'static str,
    counted_noun: &str,
    limit: usize,
    counts: impl Iterator<Item = usize>,
) -> Result<(), LimitExceeded> {
    let mut total = 0_usize;
    for (index, count) in counts.enumerate() {
        total = total.saturating_add(count);
        if total > limit {
            let message = format!("with this, the map has more than the limit of {limit} {counted_noun}");
            let help = "lower a \"count\", or split the map";
            return Err(Problem::new(Code::Limit, KeyPath::item(list_name, index), message, help).into());
        }
    }
    Ok(())
}
