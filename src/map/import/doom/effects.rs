//! What a line special does, in a form that is the same for Doom's numbering, Boom's and Hexen's. Speeds are in map units
//! per second, and waits are in seconds.

use super::records::{Activation, CEILING, FLOOR};
use crate::map::document::{By, Datum, Direction};

pub const KEYS: [&str; 3] = ["red-key", "blue-key", "yellow-key"];
/// A speed that is high enough to finish any move within one tick.
pub const INSTANT: f64 = 1e6;

pub const UP: Direction = Direction::Up;
pub const DOWN: Direction = Direction::Down;
pub const LOWEST_FLOOR: Target = Target::Of(Datum::LowestFloor, 0.0);
pub const HIGHEST_FLOOR: Target = Target::Of(Datum::HighestFloor, 0.0);
pub const LOWEST_CEILING: Target = Target::Of(Datum::LowestCeiling, 0.0);
pub const HIGHEST_CEILING: Target = Target::Of(Datum::HighestCeiling, 0.0);
pub const OWN_FLOOR: Target = Target::Of(Datum::Floor, 0.0);
pub const OWN_CEILING: Target = Target::Of(Datum::Ceiling, 0.0);

#[derive(Clone, Copy)]
pub struct LineAction {
    pub effect: Effect,
    pub activation: Activation,
    pub repeats: bool,
    pub by: By,
    /// The tag of the affected sectors, or `None` if the special affects the sector behind the linedef.
    pub tag: Option<i32>,
    pub lock: Lock,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lock {
    None,
    /// The key with this index in `KEYS`. The keycard and the skull key of one colour count as the same key.
    Key(usize),
    AnyKey,
    AllKeys,
}

#[derive(Clone, Copy)]
pub enum Effect {
    Move(PlaneMove),
    /// Raises the ceiling to the highest one around it, and lowers the floor to the lowest, at the two given speeds.
    Widen([f64; 2]),
    /// Moves the ceiling along with the floor.
    Elevator(PlaneMove),
    /// Moves a floor back and forth between the lowest and highest neighbouring floors.
    PerpetualLift {
        speed: f64,
        wait: f64,
    },
    /// Moves a crushing ceiling down and up, until it is stopped if it repeats.
    Crusher {
        speed: f64,
        repeats: bool,
    },
    /// Stops a crusher or a perpetual lift.
    Stop,
    /// Puts a floor at its ceiling at once, and back again the next time.
    Toggle,
    Stairs(Stairs),
    /// Moves the floors of a pillar and of the ring around it to the height of the floor outside the ring.
    Donut {
        speed: f64,
    },
    /// Changes a floor without moving it.
    Copy(Model),
    Light(LightChange),
    /// Teleports to the thing with the given ID, or, if the ID is 0, to any teleport destination in the tagged sectors.
    Teleport {
        thing_id: i32,
        style: TeleportStyle,
    },
    /// Teleports silently to the same point of the linedef with the given ID.
    LineTeleport {
        line_id: i32,
        is_reversed: bool,
    },
    /// Opens the polyobject door with this number.
    OpenPolyobject(i32),
    Exit(NextLevel),
}

/// The move of a floor, a ceiling, a door or a lift.
#[derive(Clone, Copy)]
pub struct PlaneMove {
    pub plane: usize,
    pub direction: Direction,
    pub target: Target,
    pub speed: f64,
    /// The time after which the plane goes back, if it does.
    pub wait: Option<f64>,
    pub crushes: bool,
    /// The sector that the plane takes its texture from, and what happens to its damage.
    pub copies: Option<(Model, Damage)>,
}

/// The height that a plane moves to.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// A reference height, and an offset above it.
    Of(Datum, f64),
    At(f64),
    /// This far in the direction of the move.
    By(f64),
    /// As far as the shortest texture around the plane is high.
    ByTexture,
    /// The nearest neighbour's height in the direction of the move.
    Next,
    /// This far above the highest neighbouring floor, unless the floor is level with that already.
    AboveHighestFloor(f64),
    /// The height of the floor in front of the linedef.
    FrontFloor,
}

#[derive(Clone, Copy)]
pub struct Stairs {
    /// The height of each step, which is negative for stairs that sink.
    pub step: f64,
    pub speed: f64,
    /// Whether the stairs go on over sectors with other floor textures than the first.
    pub ignores_flats: bool,
    /// Whether they are built in the other direction the next time.
    pub alternates: bool,
}

/// The sector from which a plane copies its texture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Model {
    /// The sector in front of the linedef that has the special.
    FrontSector,
    /// The first neighbour that is at the height where the plane ends.
    Neighbour,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Damage {
    Kept,
    Cleared,
    Copied,
}

#[derive(Clone, Copy)]
pub enum LightChange {
    /// Sets a Doom light level, from 0 to 255.
    To(i32),
    By(i32),
    BrightestNeighbour,
    DarkestNeighbour,
    StartBlinking,
}

/// Where an exit leads.
#[derive(Clone, Copy)]
pub enum NextLevel {
    Normal,
    Secret,
    /// The level with the given number, such as 7 for `MAP07`.
    Map(i32),
    EndGame,
}

pub const fn floor(direction: Direction, target: Target, speed: f64) -> PlaneMove {
    PlaneMove { plane: FLOOR, direction, target, speed, wait: None, crushes: false, copies: None }
}

pub const fn ceiling(direction: Direction, target: Target, speed: f64) -> PlaneMove {
    PlaneMove { plane: CEILING, ..floor(direction, target, speed) }
}

pub const fn open_door(speed: f64) -> PlaneMove {
    ceiling(UP, Target::Of(Datum::LowestCeiling, -4.0), speed)
}

pub const fn close_door(speed: f64) -> PlaneMove {
    ceiling(DOWN, OWN_FLOOR, speed)
}

pub const fn stairs(step: f64, speed: f64) -> Stairs {
    Stairs { step, speed, ignores_flats: false, alternates: false }
}

impl PlaneMove {
    pub const fn waiting(self, seconds: f64) -> Self {
        Self { wait: Some(seconds), ..self }
    }

    pub const fn crushing(self) -> Self {
        Self { crushes: true, ..self }
    }

    pub const fn copying(self, model: Model, damage: Damage) -> Self {
        Self { copies: Some((model, damage)), ..self }
    }

    /// Returns 1 for a move that goes up, and -1 for one that goes down.
    pub fn sign(&self) -> f64 {
        if self.direction == UP { 1.0 } else { -1.0 }
    }
}

/// Whether a teleport to a thing is silent, and which way a body faces after it.
#[derive(Clone, Copy, PartialEq)]
pub enum TeleportStyle {
    /// The body faces as the destination does. This is Doom's teleport, and the only one that is not silent.
    Loud,
    FacingDestination,
    KeepingHeading,
    /// The body turns by the angle from the way across the linedef to the destination's direction.
    Turning,
    /// The body turns as far the opposite way. This is a mistake in Boom, but levels are made to suit it.
    TurningAsBoom,
}
