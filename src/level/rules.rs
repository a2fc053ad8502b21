//! What can happen in a level: triggers, their actions, and what those move. Times are in ticks.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::{
    Item, ItemId, KindId, Light, List, MaterialId, Panel, PanelId, SectorId, Spot, ThingId, TriggerId,
    UnitId, WallId, Weapon, WeaponId,
};
use crate::assets::Sound;
use crate::geometry::{Point, Segment, Vector};

#[derive(Debug, Default)]
pub struct Rules {
    pub units: List<UnitId, Unit>,
    pub triggers: List<TriggerId, Trigger>,
    pub sites: BTreeMap<Site, SmallVec<[TriggerId; 1]>>,
    pub items: List<ItemId, Item>,
    pub weapons: List<WeaponId, Weapon>,
    /// Those that the player can come by, in the order of the number keys.
    pub arsenal: Vec<WeaponId>,
    pub player: KindId,
    pub secrets: usize,
}

/// Where a trigger is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Site {
    Map,
    Wall(WallId),
    Sector(SectorId),
    Panel(PanelId),
    Thing(ThingId),
    /// The last thing of a kind.
    Last(KindId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum On {
    Use,
    Cross,
    Enter,
    Shoot,
    Gone,
    Start,
}

#[derive(Debug, Default)]
pub struct Trigger {
    /// In the map's `triggers`.
    pub name: Option<String>,
    /// Nothing for one that only a program sets off.
    pub on: Option<On>,
    pub by_player: bool,
    pub by_creatures: bool,
    pub once: bool,
    pub one_way: bool,
    /// Any of these will do.
    pub keys: Vec<ItemId>,
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug)]
pub enum Action {
    Move(UnitId, Move),
    Stop(UnitId),
    Change(UnitId, Change),
    Teleport(Spot, Option<f64>),
    Give(ItemId, f64),
    Message(String),
    Sound(Sound),
    /// Numbered from 0. Each counts once.
    Secret(u32),
    Exit(Option<String>),
}

#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub light: Option<Light>,
    pub floor: Option<MaterialId>,
    pub ceiling: Option<MaterialId>,
    pub walls: Option<MaterialId>,
    pub damage: Option<f64>,
}

/// Sectors, or panels, that move and change as one.
#[derive(Debug, Default)]
pub struct Unit {
    pub name: String,
    pub sectors: Vec<SectorId>,
    /// Each with the middle of a wall that it shares, where its heights count.
    pub neighbours: Vec<(SectorId, Point)>,
    pub leaves: Vec<Leaf>,
    /// Where its heights are measured, and its sounds come from.
    pub middle: Spot,
    /// What a door, lift or push wall does when it is opened.
    pub own: Option<Move>,
    /// Some trigger moves it.
    pub moves: bool,
    /// A creature can get it out of its way.
    pub yields: bool,
}

/// A panel of a unit, as it stands before it moves.
#[derive(Clone, Debug)]
pub struct Leaf {
    pub id: PanelId,
    pub shut: Panel,
    pub motion: Motion,
    /// Every sector that it can come to reach.
    pub sectors: Vec<SectorId>,
}

#[derive(Clone, Copy, Debug)]
pub enum Motion {
    /// Into the lintel.
    Rise,
    /// Into the jamb at its end `a`.
    Slide,
    /// As a whole, along this unit vector.
    Shift(Vector),
}

/// What of a unit moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Track {
    Floor,
    Ceiling,
    Leaves,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    pub track: Track,
    pub to: Goal,
    pub back: Goal,
    /// Units a second.
    pub speed: f64,
    /// Without one, it stays.
    pub wait: Option<u64>,
    pub forever: bool,
    pub blocked: Blocked,
    /// The floor and the ceiling move together, so neither stops at the other.
    pub is_paired: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocked {
    Stop,
    Reopen,
    Crush,
}

/// So much above something, as that is when the move starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal(pub Datum, pub f64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Datum {
    Zero,
    Here,
    Floor,
    Ceiling,
    LowestFloor,
    HighestFloor,
    NextFloorUp,
    NextFloorDown,
    LowestCeiling,
    HighestCeiling,
}

impl Rules {
    pub fn at(&self, site: Site) -> &[TriggerId] {
        self.sites.get(&site).map_or(&[], |triggers| triggers)
    }

    pub fn item_named(&self, name: &str) -> Option<ItemId> {
        self.items.ids().find(|&item| self.items[item].name == name)
    }

    /// The weapon of the player's that an item is, if it is one.
    pub fn weapon_of(&self, item: ItemId) -> Option<WeaponId> {
        self.arsenal.iter().copied().find(|&weapon| self.weapons[weapon].item == item)
    }
}

impl Action {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Move(..) => "move",
            Self::Stop(_) => "stop",
            Self::Change(..) => "change",
            Self::Teleport(..) => "teleport",
            Self::Give(..) => "give",
            Self::Message(_) => "message",
            Self::Sound(_) => "sound",
            Self::Secret(_) => "secret",
            Self::Exit(_) => "exit",
        }
    }

    pub fn unit(&self) -> Option<UnitId> {
        match *self {
            Self::Move(unit, _) | Self::Stop(unit) | Self::Change(unit, _) => Some(unit),
            _ => None,
        }
    }
}

impl Leaf {
    /// Puts a panel where this is after it has gone so far. Its texture goes with it.
    pub fn place(&self, panel: &mut Panel, distance: f64) {
        let Panel { segment, heights, skin, .. } = self.shut;
        let mut carried = Vector::zeros();
        match self.motion {
            Motion::Rise => panel.heights.bottom = (heights.bottom + distance).min(heights.top),
            Motion::Slide => {
                // A sliver stays in the jamb, so that the panel keeps a direction.
                carried = -segment.vector() * (distance / segment.length()).min(0.9999);
                panel.segment.b = segment.b + carried;
            }
            Motion::Shift(way) => {
                carried = way * distance;
                panel.segment = Segment::new(segment.a + carried, segment.b + carried);
            }
        }
        panel.skin.origin[0] = skin.origin[0] + super::rightwards(segment.normal()).dot(&carried);
    }
}
