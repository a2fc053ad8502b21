//! The animated textures and the switches: Doom's own, or those of Boom's `ANIMATED` and `SWITCHES` lumps.

use rustc_hash::FxHashMap;

use super::graphics::Graphics;
use super::units::TICS_PER_SECOND;
use super::wad::{Name, i16_at, u32_at};

/// The first and last frames of each of Doom's animated flats and textures. The other frames lie between
/// those two in the WAD.
#[rustfmt::skip]
const ANIMATIONS: [[&str; 2]; 22] = [
    ["NUKAGE1", "NUKAGE3"], ["FWATER1", "FWATER4"], ["SWATER1", "SWATER4"], ["LAVA1", "LAVA4"],
    ["BLOOD1", "BLOOD3"], ["RROCK05", "RROCK08"], ["SLIME01", "SLIME04"], ["SLIME05", "SLIME08"],
    ["SLIME09", "SLIME12"], ["BLODGR1", "BLODGR4"], ["SLADRIP1", "SLADRIP3"], ["BLODRIP1", "BLODRIP4"],
    ["FIREWALA", "FIREWALL"], ["GSTFONT1", "GSTFONT3"], ["FIRELAV3", "FIRELAVA"], ["FIREMAG1", "FIREMAG3"],
    ["FIREBLU1", "FIREBLU2"], ["ROCKRED1", "ROCKRED3"], ["BFALL1", "BFALL4"], ["SFALL1", "SFALL4"],
    ["WFALL1", "WFALL4"], ["DBRAIN1", "DBRAIN4"],
];
const TICS_PER_FRAME: usize = 8;
/// The most entries that are read from either lump.
const MAX_ENTRIES: usize = 1000;

pub struct Animations {
    /// The frames of each animation, and its frames per second.
    all: Vec<(Vec<Name>, f64)>,
    /// For each frame, and whether it is a flat, its animation and its place in that.
    frames: FxHashMap<(Name, bool), (usize, usize)>,
    switches: FxHashMap<Name, Name>,
}

impl Animations {
    pub fn new(graphics: &Graphics) -> Self {
        let lump = |name: &str| graphics.lumps.get(&Name::new(name));
        let ranges: Vec<([Name; 2], bool, usize)> = match lump("ANIMATED") {
            // An entry has its kind, the last and the first name in nine bytes each, and the tics for each frame.
            Some(bytes) => (bytes.chunks_exact(23).take(MAX_ENTRIES).take_while(|entry| entry[0] != 255))
                .map(|entry| {
                    (
                        [10, 1].map(|at| Name::short(&entry[at..])),
                        entry[0] & 1 == 0,
                        u32_at(entry, 19).unwrap_or(0),
                    )
                })
                .collect(),
            None => (ANIMATIONS.iter())
                .flat_map(|range| {
                    [true, false].map(|is_flat| (range.map(Name::new), is_flat, TICS_PER_FRAME))
                })
                .collect(),
        };
        let mut animations =
            Self { all: Vec::new(), frames: FxHashMap::default(), switches: FxHashMap::default() };
        for (range, is_flat, tics) in ranges {
            let names = graphics.names_between(range, is_flat).unwrap_or_default();
            let places = names
                .iter()
                .enumerate()
                .map(|(place, &name)| ((name, is_flat), (animations.all.len(), place)));
            animations.frames.extend(places);
            animations.all.push((names, TICS_PER_SECOND / tics.max(1) as f64));
        }
        // An entry has two names in nine bytes each, and then a number that is 0 at the end of the list.
        let entries = lump("SWITCHES").into_iter().flat_map(|bytes| bytes.chunks_exact(20)).take(MAX_ENTRIES);
        for entry in entries.take_while(|entry| i16_at(entry, 18) != Some(0)) {
            let [off, on] = [0, 9].map(|at| Name::short(&entry[at..]));
            animations.switches.extend([(off, on), (on, off)]);
        }
        animations
    }

    /// Returns the frames of the animation that contains `name`, starting at `name`, and its frames per second.
    pub fn frames_from(&self, name: Name, is_flat: bool) -> (Vec<Name>, f64) {
        self.frames.get(&(name, is_flat)).map_or((vec![name], 0.0), |&(animation, place)| {
            let (names, fps) = &self.all[animation];
            ([&names[place..], &names[..place]].concat(), *fps)
        })
    }

    /// Returns the name of a switch's other state. Doom's own switches have names that start with `SW1` and `SW2`.
    pub fn other_state(&self, mut name: Name) -> Option<Name> {
        self.switches.get(&name).copied().or_else(|| {
            let [b'S', b'W', state @ (b'1' | b'2'), ..] = &mut name.0 else { return None };
            *state = if *state == b'1' { b'2' } else { b'1' };
            Some(name)
        })
    }
}
