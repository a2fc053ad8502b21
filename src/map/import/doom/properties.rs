//! Applies the line specials that nothing activates. They give walls and sectors lasting properties, such as scrolling,
//! friction, deep water and skies of their own.

use super::hexen::TRANSLUCENT_LINE;
use super::level_index::LevelIndex;
use super::material_cache::{NO_EFFECTS, Sky, TextureEffects};
use super::records::{CEILING, FLOOR, FRONT, Linedef, Sidedef, Special};
use super::sector_specials;
use super::units::TICS_PER_SECOND;
use crate::geometry::{BudgetExceeded, Vector, heading, left_of};

/// A scroller moves by a 32nd of its linedef's vector in each tic.
const SCROLL_FACTOR: f64 = TICS_PER_SECOND / 32.0;
/// The fraction of its velocity that a body keeps in each tic on an ordinary floor.
const NORMAL_FRICTION: f64 = 0.90625;
/// A wind or a current adds a 128th of its linedef's vector to the player's velocity in each tic, against friction.
const PUSH_FACTOR: f64 = TICS_PER_SECOND / 128.0 / (1.0 - NORMAL_FRICTION);
const BOOM_OPACITY: f64 = 0.66;

#[derive(Clone, Copy)]
pub enum Property {
    /// Scrolls the linedef's own front to the right and up.
    ScrollWall(Vector),
    /// Scrolls by the sidedef's offsets times a factor: the linedef's own front, or else those of the tagged linedefs.
    ScrollByOffsets {
        factor: f64,
        is_own: bool,
    },
    /// Scrolls the tagged linedefs along this one's vector.
    ScrollOtherWalls,
    ScrollSectors(Scroller),
    /// The strength of friction, a wind or a current. `None` means that the linedef's length gives it.
    Friction(Option<f64>),
    Wind(Option<Vector>),
    Current(Option<Vector>),
    /// Draws the floor, and perhaps the ceiling, at the heights of the sector in front of the linedef.
    FakeHeights {
        includes_ceiling: bool,
    },
    /// Gives the floor or the ceiling the light of the sector in front of the linedef.
    FlatLight(usize),
    Opacity(f64),
    Sky {
        is_flipped: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Scroller {
    /// Whether it scrolls the floor and the ceiling, and whether it carries things.
    pub scrolls: [bool; 2],
    pub carries: bool,
    /// The vector that stands in for the linedef's.
    vector: Option<Vector>,
    pub drive: Drive,
}

/// What makes a scroller run, given the sector in front of its linedef.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drive {
    Constant,
    /// It runs while that sector's floor or ceiling moves.
    Displacement,
    /// Its speed grows with the distance that they have moved.
    Acceleration,
}

#[derive(Clone, Default)]
pub struct SectorProperties {
    pub scroll: [Vector; 2],
    pub conveyor: Vector,
    pub wind: Vector,
    /// The fraction of its velocity that a body keeps in each tic.
    pub friction: Option<f64>,
    /// The sectors at whose heights the floor and the ceiling are drawn.
    pub drawn_like: [Option<usize>; 2],
    pub flat_lights: [Option<i32>; 2],
    pub sky: Option<Sky>,
}

/// A scroller that the moves of a control sector drive.
pub struct DrivenScroller {
    pub control: usize,
    pub tag: i32,
    pub scroller: Scroller,
    pub velocity: Vector,
}

pub struct Properties {
    pub sectors: Vec<SectorProperties>,
    /// The scrolling of each linedef's front, and the opacity of its middle textures.
    pub linedefs: Vec<TextureEffects>,
    pub driven_scrollers: Vec<DrivenScroller>,
}

/// Returns the property that a special gives, or `None` if it is not that kind of special.
pub fn decode(special: &Special, is_hexen: bool) -> Option<Property> {
    if is_hexen { decode_hexen(special) } else { decode_boom(special.number) }
}

fn decode_boom(number: i32) -> Option<Property> {
    let scroller = |kind: i32, drive| {
        Property::ScrollSectors(Scroller {
            scrolls: [kind % 2 == 1, kind == 0],
            carries: kind >= 2,
            vector: None,
            drive,
        })
    };
    Some(match number {
        48 => Property::ScrollWall(Vector::new(-TICS_PER_SECOND, 0.0)),
        85 => Property::ScrollWall(Vector::new(TICS_PER_SECOND, 0.0)),
        255 => Property::ScrollByOffsets { factor: 1.0, is_own: true },
        1024 => Property::ScrollByOffsets { factor: 0.125, is_own: false },
        254 => Property::ScrollOtherWalls,
        250..=253 => scroller(number - 250, Drive::Constant),
        245..=248 => scroller(number - 245, Drive::Displacement),
        214..=217 => scroller(number - 214, Drive::Acceleration),
        223 => Property::Friction(None),
        224 => Property::Wind(None),
        225 => Property::Current(None),
        242 => Property::FakeHeights { includes_ceiling: true },
        213 => Property::FlatLight(FLOOR),
        261 => Property::FlatLight(CEILING),
        260 => Property::Opacity(BOOM_OPACITY),
        271 | 272 => Property::Sky { is_flipped: number == 272 },
        _ => return None,
    })
}

fn decode_hexen(special: &Special) -> Option<Property> {
    let [first, second, third, fourth, fifth] =
        special.arguments.map(|argument| f64::from(argument.clamp(-100_000, 100_000)));
    let flags = special.arguments[1];
    // A wall scrolls in 64ths of a map unit per tic.
    let wall = |right: f64, up: f64| Property::ScrollWall(Vector::new(right, up) * TICS_PER_SECOND / 64.0);
    let scroller = |scrolls, carries| {
        let vector = (flags & 4 == 0).then(|| Vector::new(fourth - 128.0, fifth - 128.0));
        let drive = [Drive::Constant, Drive::Displacement, Drive::Acceleration, Drive::Acceleration]
            [flags as usize & 3];
        Property::ScrollSectors(Scroller { scrolls, carries, vector, drive })
    };
    // A push has a strength, and an angle in 256ths of a turn, unless its fourth argument says to use the linedef.
    let push = (fourth == 0.0).then(|| heading(third * 360.0 / 256.0) * second);
    Some(match special.number {
        100 => wall(0.0 - first, 0.0),
        101 => wall(first, 0.0),
        102 => wall(0.0, first),
        103 => wall(0.0, 0.0 - first),
        221 if first == 0.0 => wall(third - second, fifth - fourth),
        225 => Property::ScrollByOffsets { factor: 1.0, is_own: true },
        222 if flags & 3 == 0 => Property::ScrollOtherWalls,
        223 => scroller([third != 1.0, false], third > 0.0),
        224 => scroller([false, true], false),
        219 => Property::Friction((second > 0.0).then_some(second)),
        218 => Property::Wind(push),
        220 => Property::Current(push),
        209 => Property::FakeHeights { includes_ceiling: flags & 2 == 0 },
        210 => Property::FlatLight(FLOOR),
        211 => Property::FlatLight(CEILING),
        TRANSLUCENT_LINE => Property::Opacity(second.clamp(0.0, 255.0) / 255.0),
        190 if second == 255.0 => Property::Sky { is_flipped: third != 0.0 },
        _ => return None,
    })
}

impl Properties {
    pub fn find(index: &LevelIndex) -> Result<Self, BudgetExceeded> {
        let level = index.level;
        let mut found = Self {
            sectors: (0..level.sectors.len())
                .map(|sector| sector_specials::properties(index, sector))
                .collect(),
            linedefs: level
                .linedefs
                .iter()
                .map(|line| TextureEffects { opacity: line.opacity, ..NO_EFFECTS })
                .collect(),
            driven_scrollers: Vec::new(),
        };
        // A linedef that only controls something may have no sides. Boom's ports then lend it one.
        let spare_side = level.linedefs.iter().find_map(|linedef| linedef.sidedefs[FRONT].as_ref());
        let specials = || {
            level.linedefs.iter().enumerate().filter_map(|(number, linedef)| {
                Some((
                    number,
                    linedef,
                    linedef.sidedefs[FRONT].as_ref().or(spare_side)?,
                    decode(&linedef.special, level.is_hexen)?,
                ))
            })
        };
        // The walls come first, because a sky drifts as its linedef scrolls.
        for (number, linedef, front, property) in specials() {
            index.budget.spend(8 * index.tagged_linedefs(linedef.special.arguments[0]).len())?;
            found.apply_to_walls(index, number, front, property);
        }
        for (number, linedef, front, property) in specials() {
            index.budget.spend(8 * index.tagged_sectors(linedef.special.arguments[0]).len())?;
            found.apply_to_sectors(index, linedef, front, property, found.linedefs[number].scroll[0]);
        }
        Ok(found)
    }

    fn apply_to_walls(&mut self, index: &LevelIndex, number: usize, front: &Sidedef, property: Property) {
        let linedefs = &index.level.linedefs;
        let tagged = index.tagged_linedefs(linedefs[number].special.arguments[0]);
        let others = tagged.iter().copied().filter(|&other| other != number);
        let mut scroll = |linedef: usize, velocity: Vector| {
            let scroll = &mut self.linedefs[linedef].scroll;
            *scroll = (Vector::from(*scroll) + velocity).into();
        };
        match property {
            Property::ScrollWall(velocity) => scroll(number, velocity),
            Property::ScrollByOffsets { factor, is_own } => {
                let velocity = Vector::from(front.middle.offset) * factor * TICS_PER_SECOND;
                if is_own {
                    scroll(number, velocity);
                } else {
                    others.for_each(|other| scroll(other, velocity));
                }
            }
            Property::ScrollOtherWalls => {
                let velocity = linedefs[number].segment.vector() * SCROLL_FACTOR;
                for other in others {
                    let along = linedefs[other].segment.vector().try_normalize(0.0).unwrap_or_default();
                    scroll(other, Vector::new(velocity.dot(&along), velocity.dot(&left_of(along))));
                }
            }
            Property::Opacity(opacity) => {
                for linedef in others.chain([number]) {
                    self.linedefs[linedef].opacity = opacity;
                }
            }
            _ => {}
        }
    }

    fn apply_to_sectors(
        &mut self,
        index: &LevelIndex,
        linedef: &Linedef,
        front: &Sidedef,
        property: Property,
        drift: f64,
    ) {
        let tag = linedef.special.arguments[0];
        let vector = linedef.segment.vector();
        if let Property::ScrollSectors(scroller) = property
            && scroller.drive != Drive::Constant
        {
            let velocity = scroller.vector.unwrap_or(vector) * SCROLL_FACTOR;
            return self.driven_scrollers.push(DrivenScroller {
                control: front.sector,
                tag,
                scroller,
                velocity,
            });
        }
        for &number in index.tagged_sectors(tag) {
            let sector = &mut self.sectors[number];
            let is_pushed = sector_specials::allows_pushers(index, number);
            match property {
                Property::ScrollSectors(scroller) => {
                    sector.add_scroller(scroller, scroller.vector.unwrap_or(vector) * SCROLL_FACTOR)
                }
                Property::Friction(amount) if sector_specials::allows_friction(index, number) => {
                    // A linedef that is 100 long gives the normal friction.
                    sector.friction =
                        Some(NORMAL_FRICTION + (amount.unwrap_or(vector.norm()) - 100.0) * 0.000_937_5);
                }
                // A wind is only half as strong on the ground.
                Property::Wind(push) if is_pushed => {
                    sector.wind += push.unwrap_or(vector) * PUSH_FACTOR / 2.0
                }
                Property::Current(push) if is_pushed => sector.wind += push.unwrap_or(vector) * PUSH_FACTOR,
                Property::FakeHeights { includes_ceiling } => {
                    sector.drawn_like =
                        [true, includes_ceiling].map(|applies| applies.then_some(front.sector));
                }
                Property::FlatLight(plane) => {
                    sector.flat_lights[plane] = Some(index.level.sectors[front.sector].light)
                }
                Property::Sky { is_flipped } => {
                    sector.sky = Some(Sky { texture: front.upper, is_flipped, drift })
                }
                _ => {}
            }
        }
    }
}

impl SectorProperties {
    pub fn add_scroller(&mut self, scroller: Scroller, velocity: Vector) {
        for (scroll, applies) in self.scroll.iter_mut().zip(scroller.scrolls) {
            *scroll += velocity * f64::from(applies);
        }
        self.conveyor += velocity * f64::from(scroller.carries);
    }

    /// Returns the map's `inertia` and `pace`. A floor with less friction than normal is ice, and one with more is mud.
    pub fn inertia_and_pace(&self) -> [Option<f64>; 2] {
        let round = |value: f64| (value * 100.0).round() / 100.0;
        match self.friction {
            Some(kept) if kept > NORMAL_FRICTION => {
                [Some(round(libm::log(0.5) / libm::log(kept.min(0.998)) / TICS_PER_SECOND)), None]
            }
            // In mud, Boom's acceleration falls in a straight line, to nothing at this friction.
            Some(kept) if kept < NORMAL_FRICTION => [
                None,
                Some(round(
                    ((kept - 0.856) / (NORMAL_FRICTION - 0.856) * (1.0 - NORMAL_FRICTION) / (1.0 - kept))
                        .max(0.1),
                )),
            ],
            _ => [None; 2],
        }
    }
}
