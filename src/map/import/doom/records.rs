//! A level's records, whichever of the three formats they were read from.

use std::collections::BTreeMap;

use super::wad::Name;
use crate::assets::Color;
use crate::geometry::{Plane, Segment};

#[derive(Default)]
pub struct Level {
    /// Its specials have Hexen's numbers and arguments, not Doom's.
    pub is_hexen: bool,
    pub lines: Vec<Line>,
    pub sectors: Vec<Sector>,
    pub things: Vec<Thing>,
    /// The heights of floors and of ceilings at corners, by the bits of x and y.
    pub corner_heights: BTreeMap<[u64; 2], [Option<f64>; 2]>,
    /// How often each key was met that is not read.
    pub unread: BTreeMap<String, usize>,
}

#[derive(Clone)]
pub struct Line {
    pub segment: Segment,
    pub blocks: bool,
    pub upper_unpegged: bool,
    pub lower_unpegged: bool,
    /// The front, on its right, and the back.
    pub sides: [Option<Side>; 2],
    pub special: Special,
    pub id: i32,
    pub opacity: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Special {
    pub number: i32,
    /// In Doom's format, the first is the tag.
    pub arguments: [i32; 5],
    /// In Doom's format, the number says these.
    pub way: Option<Way>,
    pub repeats: bool,
    pub by_player: bool,
    pub by_monsters: bool,
    pub lock: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Cross,
    Use,
    Shoot,
}

#[derive(Clone, Copy)]
pub struct Side {
    pub upper: Patch,
    pub lower: Patch,
    pub middle: Patch,
    pub sector: usize,
}

/// A picture as it is laid on.
#[derive(Clone, Copy)]
pub struct Patch {
    pub name: Name,
    pub offset: [f64; 2],
    /// Texels to the unit.
    pub scale: [f64; 2],
}

#[derive(Clone)]
pub struct Sector {
    /// The floor, and the ceiling.
    pub planes: [Plane; 2],
    pub flats: [Patch; 2],
    pub light: i32,
    pub color: Option<Color>,
    pub fade: Option<Color>,
    pub special: i32,
    /// Health a second.
    pub damage: f64,
    pub tags: Vec<i32>,
}

#[derive(Clone, Default)]
pub struct Thing {
    pub at: [f64; 2],
    /// Above the floor.
    pub height: f64,
    pub angle: f64,
    pub number: i32,
    pub id: i32,
    /// It is there for one player on the middle skill.
    pub is_usual: bool,
    pub ambush: bool,
    pub has_special: bool,
}

impl Patch {
    pub fn new(name: Name, offset: [f64; 2]) -> Self {
        Self { name, offset, scale: [1.0; 2] }
    }
}

impl Line {
    pub fn sector(&self, side: usize) -> Option<usize> {
        self.sides[side].map(|side| side.sector)
    }
}

impl Sector {
    /// Of a level floor; and of a sloped one, at the origin.
    pub fn floor(&self) -> f64 {
        self.planes[0].height_at_origin
    }

    pub fn ceiling(&self) -> f64 {
        self.planes[1].height_at_origin
    }
}
