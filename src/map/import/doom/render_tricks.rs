//! Recognises the tricks that levels play on Doom's renderer, which make a floor or ceiling appear at another height.

use super::level_index::LevelIndex;
use super::records::{BACK, CEILING, FLOOR, FRONT};
use crate::geometry::HalfEdge;
use crate::map::import::regions::{self, Part};

/// Returns the sectors whose floor and ceiling are drawn in place of those of a part of a sector, if any are.
pub fn stand_ins(index: &LevelIndex, part: &Part) -> [Option<usize>; 2] {
    match host_of_hidden(index, part) {
        Some(host) => [Some(host); 2],
        None => [FLOOR, CEILING].map(|plane| flooding_neighbour(index, part, plane)),
    }
}

/// Returns the sector around a *self-referencing* one, whose linedefs name it on both sides. Doom draws nothing for such
/// a linedef, so the outer sector's flats run on across it.
pub fn host_of_hidden(index: &LevelIndex, part: &Part) -> Option<usize> {
    let is_self_referencing = |half: &HalfEdge| {
        let linedef = index.regions.side(*half).map(|(number, _)| &index.level.linedefs[number]);
        linedef.is_some_and(|linedef| linedef.sector(FRONT) == linedef.sector(BACK))
    };
    if !part.face.outline.iter().all(is_self_referencing) {
        return None;
    }
    let outside = part.face.outline.iter().filter_map(|half| index.regions.part(half.twin()));
    outside
        .filter(|other| other.sector != part.sector)
        .find(|other| !other.face.outline.iter().all(is_self_referencing))
        .map(|host| host.sector)
}

/// Returns a neighbour of a pit, or of a recess in a ceiling, whose sides all lack textures and have one height. Doom
/// then lets the neighbour's flat flood the gap. A sector with a tag is left alone, because it may come into view.
fn flooding_neighbour(index: &LevelIndex, part: &Part, plane: usize) -> Option<usize> {
    let sectors = &index.level.sectors;
    let own = &sectors[part.sector];
    if own.tags.iter().any(|&tag| tag != 0) || own.flats[plane].is_sky() {
        return None;
    }
    let inwards = if plane == FLOOR { 1.0 } else { -1.0 };
    let flooding = |half: HalfEdge| {
        let neighbour = index.regions.part(half.twin())?.sector;
        let (number, is_back) = index.regions.side(half)?;
        let sidedef = index.level.linedefs[number].sidedefs[usize::from(is_back)].as_ref()?;
        let [floor, ceiling] = sectors[neighbour].heights;
        let is_step =
            (sectors[neighbour].heights[plane] - own.heights[plane]) * inwards > 0.0 && floor < ceiling;
        (is_step && [sidedef.lower, sidedef.upper][plane].name.is_blank()).then_some(neighbour)
    };
    let first = flooding(*part.face.outline.first()?)?;
    let is_level = |other: usize| sectors[other].heights[plane] == sectors[first].heights[plane];
    regions::halves(&part.face).all(|half| flooding(half).is_some_and(is_level)).then_some(first)
}

/// Returns the height to which each sector's sky is raised when it is drawn, if it is. In Doom, a low sky does not hide
/// what rises above it in the sectors beyond, so each is drawn as high as the highest sky that it is joined to.
pub fn raised_skies(index: &LevelIndex, may_be_raised: impl Fn(usize) -> bool) -> Vec<Option<f64>> {
    let sectors = &index.level.sectors;
    let ceiling = |sector: usize| sectors[sector].heights[CEILING];
    let is_open_sky = |sector: usize| {
        sectors[sector].flats[CEILING].is_sky() && ceiling(sector) > sectors[sector].heights[FLOOR]
    };
    let mut highest_first: Vec<usize> = (0..sectors.len()).filter(|&sector| is_open_sky(sector)).collect();
    highest_first.sort_by(|&a, &b| ceiling(b).total_cmp(&ceiling(a)));
    let mut heights = vec![None; sectors.len()];
    for highest in highest_first {
        let mut pending = vec![highest];
        while let Some(sector) = pending.pop() {
            if is_open_sky(sector) && heights[sector].is_none() {
                heights[sector] = Some(ceiling(highest));
                pending.extend(index.neighbours(sector));
            }
        }
    }
    // Raising a sky beside a taller room would show the top of that room.
    let hides_a_room = |sector: usize| {
        index
            .neighbours(sector)
            .any(|other| !sectors[other].flats[CEILING].is_sky() && ceiling(other) > ceiling(sector))
    };
    let raised = |(sector, height): (usize, Option<f64>)| {
        height.filter(|&height| height > ceiling(sector) && may_be_raised(sector) && !hides_a_room(sector))
    };
    heights.into_iter().enumerate().map(raised).collect()
}
