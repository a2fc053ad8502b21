//! What can happen in a level: triggers, their actions, and what those move. Times are in ticks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    IdVec, Item, ItemId, KindId, Location, MaterialId, MoverGroupId, Panel, PanelId, SectorId, SectorLight,
    ThingId, TriggerId, WallId, Weapon, WeaponId,
};
use crate::assets::Sound;
use crate::geometry::{Point, Segment, Vector};

#[derive(Debug, Default)]
pub struct Rules {
    pub mover_groups: IdVec<MoverGroupId, MoverGroup>,
    pub triggers: IdVec<TriggerId, Trigger>,
    pub triggers_by_site: BTreeMap<TriggerSite, SmallVec<[TriggerId; 1]>>,
    pub items: IdVec<ItemId, Item>,
    pub weapons: IdVec<WeaponId, Weapon>,
    /// Those that the player can come by, in the order of the number keys.
    pub player_weapons: Vec<WeaponId>,
    /// The names of the items that the player carried into the level from an earlier map.
    pub carried_items: Vec<String>,
    pub player: KindId,
    pub secrets: usize,
}

/// Where a trigger is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum TriggerSite {
    Map,
    Wall(WallId),
    Sector(SectorId),
    Panel(PanelId),
    Thing(ThingId),
    /// The last thing of a kind.
    Last(KindId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activation {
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
    pub activation: Option<Activation>,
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
    Move(MoverGroupId, Move),
    Stop(MoverGroupId),
    Change(MoverGroupId, Change),
    Teleport(Location, Option<f64>),
    Give(ItemId, f64),
    Message(String),
    Sound(Sound),
    /// Numbered from 0. Each counts once.
    Secret(u32),
    Exit(Option<String>),
}

#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub light: Option<SectorLight>,
    pub floor: Option<MaterialId>,
    pub ceiling: Option<MaterialId>,
    pub walls: Option<MaterialId>,
    pub damage: Option<f64>,
}

/// Sectors, or panels, that move and change as one.
#[derive(Debug, Default)]
pub struct MoverGroup {
    pub name: String,
    pub sectors: Vec<SectorId>,
    /// Each with the middle of a wall that it shares, where its heights count.
    pub neighbours: Vec<(SectorId, Point)>,
    pub panels: Vec<MovingPanel>,
    /// Where its heights are measured, and its sounds come from.
    pub centre: Location,
    /// What a door, lift or push wall does when it is opened.
    pub default_move: Option<Move>,
    /// Some trigger moves it.
    pub moves: bool,
    /// A creature can get it out of its way.
    pub opens_for_creatures: bool,
}

/// A panel of a unit, as it stands before it moves.
#[derive(Clone, Debug)]
pub struct MovingPanel {
    pub id: PanelId,
    pub closed: Panel,
    pub motion: PanelMotion,
    /// Every sector that it can come to reach.
    pub sectors: Vec<SectorId>,
}

#[derive(Clone, Copy, Debug)]
pub enum PanelMotion {
    /// Into the lintel.
    Rise,
    /// Into the jamb at its end `a`.
    Slide,
    /// As a whole, along this unit vector.
    Shift(Vector),
}

/// What of a unit moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum MovingPart {
    Floor,
    Ceiling,
    Panels,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub part: MovingPart,
    pub to: TargetHeight,
    pub back: TargetHeight,
    /// Units a second.
    pub speed: f64,
    /// Without one, it stays.
    pub wait: Option<u64>,
    pub forever: bool,
    pub blocked: WhenBlocked,
    /// The floor and the ceiling move together, so neither stops at the other.
    pub is_paired: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WhenBlocked {
    Stop,
    Reopen,
    Crush,
}

/// So much above something, as that is when the move starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TargetHeight(pub HeightReference, pub f64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HeightReference {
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
    pub fn triggers_at(&self, site: TriggerSite) -> &[TriggerId] {
        self.triggers_by_site.get(&site).map_or(&[], |triggers| triggers)
    }

    pub fn item_named(&self, name: &str) -> Option<ItemId> {
        self.items.ids().find(|&item| self.items[item].is_in_use && self.items[item].name == name)
    }

    /// The weapon of the player's that an item is, if it is one.
    pub fn weapon_of(&self, item: ItemId) -> Option<WeaponId> {
        self.player_weapons.iter().copied().find(|&weapon| self.weapons[weapon].item == item)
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

    pub fn mover_group(&self) -> Option<MoverGroupId> {
        match *self {
            Self::Move(unit, _) | Self::Stop(unit) | Self::Change(unit, _) => Some(unit),
            _ => None,
        }
    }
}

impl MovingPanel {
    /// Puts a panel where this is after it has gone so far. Its texture goes with it.
    pub fn place(&self, panel: &mut Panel, distance: f64) {
        let Panel { segment, heights, texture: skin, .. } = self.closed;
        let mut carried = Vector::zeros();
        match self.motion {
            PanelMotion::Rise => panel.heights.bottom = (heights.bottom + distance).min(heights.top),
            PanelMotion::Slide => {
                // A sliver stays in the jamb, so that the panel keeps a direction.
                carried = -segment.vector() * (distance / segment.length()).min(0.9999);
                panel.segment.b = segment.b + carried;
            }
            PanelMotion::Shift(way) => {
                carried = way * distance;
                panel.segment = Segment::new(segment.a + carried, segment.b + carried);
            }
        }
        panel.texture.origin[0] = skin.origin[0] + super::rightwards(segment.normal()).dot(&carried);
    }
}
