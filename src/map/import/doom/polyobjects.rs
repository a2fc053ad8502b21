//! Converts Hexen's polyobject doors, which are loops of linedefs that slide or swing, to sliding panels.
//!
//! A polyobject is drawn away from the level, beside an *anchor* thing. It belongs at its *start spot*, and both things
//! have its number for their angle.

use std::collections::BTreeMap;

use super::hexen::{DOOR_SLIDE, DOOR_SWING, POLYOBJECT_START_LINE};
use super::level_index::LevelIndex;
use super::material_cache::{MaterialCache, NO_EFFECTS};
use super::records::{FRONT, Linedef, linedef_name};
use super::units::TICS_PER_SECOND;
use crate::geometry::{BudgetExceeded, Point, Segment, Vector};
use crate::map::document::{Anchor, Door, Drive, Flag, Hook, Id, Panel, Several, Skin, SkinKeys};
use crate::map::import::{axis_through, source};

const ANCHOR: i32 = 9300;
pub const THING_TYPES: std::ops::RangeInclusive<i32> = 9300..=9303;
const MAX_LINEDEFS: usize = 64;

/// A polyobject, with its linedefs' numbers.
struct Polyobject {
    linedefs: Vec<usize>,
    /// The number of the polyobject that moves along with this one.
    mirror: i32,
    /// The vector from where it is drawn to where it belongs.
    shift: Vector,
}

/// The polyobjects by their numbers.
pub struct Polyobjects(BTreeMap<i32, Polyobject>);

fn id_of(number: i32) -> Id {
    Id(format!("polyobject {number}"))
}

impl Polyobjects {
    pub fn find(index: &LevelIndex) -> Result<Self, BudgetExceeded> {
        let level = index.level;
        let mut found = BTreeMap::new();
        for (first, linedef) in level.linedefs.iter().enumerate() {
            let Some([number, mirror, ..]) = index.hexen_arguments(linedef, POLYOBJECT_START_LINE) else {
                continue;
            };
            let Some(sector) = linedef.sector(FRONT) else { continue };
            index.budget.spend(level.things.len() + MAX_LINEDEFS * index.linedef_count(sector))?;
            let next = |&last: &usize| {
                let follows =
                    |&other: &usize| level.linedefs[other].segment.a == level.linedefs[last].segment.b;
                index.sector_linedefs[sector].iter().copied().find(follows).filter(|&other| other != first)
            };
            let place = |is_anchor: bool| {
                let mut things = level.things.iter().filter(|thing| THING_TYPES.contains(&thing.type_number));
                things
                    .find(|thing| {
                        thing.angle == f64::from(number) && (thing.type_number == ANCHOR) == is_anchor
                    })
                    .map(|thing| Point::from(thing.position))
            };
            if let Some((anchor, spot)) = place(true).zip(place(false)) {
                let linedefs = std::iter::successors(Some(first), next).take(MAX_LINEDEFS).collect();
                let polyobject = Polyobject { linedefs, mirror, shift: spot - anchor };
                if polyobject.axis(index).is_some() {
                    found.insert(number, polyobject);
                }
            }
        }
        Ok(Self(found))
    }

    /// Returns the ids of the doors that open when the polyobject with some number does.
    pub fn doors(&self, number: i32) -> Option<Several<Id>> {
        let mirror = Some(self.0.get(&number)?.mirror).filter(|mirror| self.0.contains_key(mirror));
        Some(mirror.into_iter().chain([number]).map(id_of).collect::<Vec<_>>().into())
    }

    /// Adds a panel for each polyobject that is a door, and counts the others as left out.
    pub fn write(&self, index: &LevelIndex, cache: &mut MaterialCache) {
        let mut waits = BTreeMap::new();
        for linedef in &index.level.linedefs {
            let swing =
                index.hexen_arguments(linedef, DOOR_SWING).map(|[number, _, _, tics, _]| (number, tics));
            let slide = index.hexen_arguments(linedef, DOOR_SLIDE).map(|[number, .., tics]| (number, tics));
            if let Some((number, tics)) = swing.or(slide)
                && let Some(polyobject) = self.0.get(&number)
            {
                waits.extend(
                    [number, polyobject.mirror]
                        .map(|number| (number, f64::from(tics.clamp(0, 100_000)) / TICS_PER_SECOND)),
                );
            }
        }
        for (number, polyobject) in &self.0 {
            let door = waits.get(number).and_then(|&wait| polyobject.door(index, *number, wait, cache));
            cache.output.leave_out("polyobjects that are not doors", door.is_none().into());
            cache.output.document.panels.extend(door);
        }
    }
}

impl Polyobject {
    /// Returns the longest linedef, and the line through the polyobject's middle along that, if that is in the level.
    fn axis<'a>(&self, index: &LevelIndex<'a>) -> Option<(&'a Linedef, Segment)> {
        let linedefs = || self.linedefs.iter().map(|&number| &index.level.linedefs[number]);
        let longest = linedefs().max_by(|a, b| a.segment.length().total_cmp(&b.segment.length()))?;
        let corners: Vec<Point> = linedefs()
            .flat_map(|linedef| [linedef.segment.a + self.shift, linedef.segment.b + self.shift])
            .collect();
        let axis = axis_through(&corners, longest.segment.vector().try_normalize(0.0)?)?;
        index.regions.part_at(axis.at(0.5)).map(|_| (longest, axis))
    }

    fn door(&self, index: &LevelIndex, number: i32, wait: f64, cache: &mut MaterialCache) -> Option<Panel> {
        let (face, axis) = self.axis(index)?;
        let material = cache.wall_texture(face.sidedefs[FRONT]?.middle, NO_EFFECTS);
        let mut names = self.linedefs.iter().map(|&linedef| linedef_name(linedef));
        let trigger = names.find(|name| cache.output.document.triggers.contains_key(name));
        let drive = Drive { remote: Some(true), wait: Some(wait), ..Drive::default() };
        Some(Panel {
            id: Some(id_of(number)),
            from: axis.b.into(),
            to: axis.a.into(),
            material: Some(Skin::Keys(
                SkinKeys { material, anchor: Some(Anchor::Top), ..SkinKeys::default() }.into(),
            )),
            door: Some(Flag::With(Door { slides: Some(true), drive, ..Door::default() }.into())),
            trigger: trigger.map(|name| Several::One(Hook::Name(name))),
            notes: source("line", self.linedefs[0]),
            ..Panel::default()
        })
    }
}
