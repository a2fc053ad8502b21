//! Makes the copies that each `repeat` asks for, and enforces the limits on their number.

use std::sync::Arc;

use super::placement::{copy_count, placements};
use super::{Item, Origin, Placement, outline_corners};
use crate::map::document::{Outline, Panel, PointLight, Repeat, Sector, Thing};
use crate::map::{Code, Document, Key, KeyPath, LimitExceeded, Problem, limits};

/// The lists of a document that can have a `repeat`, with every copy as an item of its own.
pub struct ExpandedMap<'a> {
    pub sectors: Vec<ExpandedSector<'a>>,
    pub panels: Vec<Item<'a, Panel>>,
    pub things: Vec<Item<'a, Thing>>,
    pub lights: Vec<Item<'a, PointLight>>,
}

pub struct ExpandedSector<'a> {
    pub item: Item<'a, Sector>,
    /// Every copy of every hole: its index in the sector's `holes`, and its placement within the sector.
    pub holes: Vec<(usize, Placement)>,
}

/// Expands a document that was read from `file`. Each total is checked against its limit before any copies are made.
pub fn expand<'a>(document: &'a Document, file: &str) -> Result<ExpandedMap<'a>, LimitExceeded> {
    let file = &Arc::from(file);
    let sectors = expand_list(file, "sectors", &document.sectors, |sector| &sector.repeat)?;
    check_total("sectors", "walls", limits::MAX_WALLS, document.sectors.iter().map(wall_count))?;
    Ok(ExpandedMap {
        sectors: sectors.map(|item| ExpandedSector { holes: expand_holes(item.keys), item }).collect(),
        panels: expand_list(file, "panels", &document.panels, |panel| &panel.repeat)?.collect(),
        things: expand_list(file, "things", &document.things, |thing| &thing.repeat)?.collect(),
        lights: expand_list(file, "lights", &document.lights, |light| &light.repeat)?.collect(),
    })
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
    file: &Arc<str>,
    list_name: &'static str,
    list: &'a [T],
    repeat: fn(&T) -> &Option<Box<Repeat>>,
) -> Result<impl Iterator<Item = Item<'a, T>>, LimitExceeded> {
    let counts = list.iter().map(|keys| copy_count(repeat(keys).as_deref()));
    check_total(list_name, list_name, limits::MAX_SECTORS, counts)?;
    Ok(list.iter().enumerate().flat_map(move |(index, keys)| {
        let path = Arc::new(KeyPath(vec![Key::Name(list_name.into()), Key::Index(index)]));
        (0..).zip(placements(repeat(keys).as_deref())).map(move |(copy, placement)| Item {
            keys,
            placement,
            origin: Origin { file: file.clone(), path: path.clone(), copy },
        })
    }))
}

fn expand_holes(sector: &Sector) -> Vec<(usize, Placement)> {
    let holes = sector.holes.iter().enumerate();
    holes
        .flat_map(|(index, hole)| placements(repeat_of(hole)).map(move |placement| (index, placement)))
        .collect()
}

/// Returns the number of walls in all the copies of a sector, including those of its holes.
fn wall_count(sector: &Sector) -> usize {
    let in_holes =
        sector.holes.iter().map(|hole| outline_corners(hole).len().max(1) * copy_count(repeat_of(hole)));
    let per_copy = outline_corners(&sector.outline).len() + in_holes.sum::<usize>();
    per_copy.saturating_mul(copy_count(sector.repeat.as_deref()))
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
