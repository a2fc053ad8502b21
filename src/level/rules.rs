//! A level's triggers, their actions, and the groups of sectors and panels that those actions move. Times are in ticks.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    Condition, Dialogue, DimmerChange, DimmerId, Exit, Flat, HeightRange, IdVec, Item, ItemId, KindId,
    LevelGeometry, LevelState, Location, MaterialId, MoverGroupId, Panel, PanelId, Power, PrismId, SectorId,
    SectorLight, Side, Spawn, SpawnId, ThingId, TriggerId, Variable, VariableId, WallId, Weapon, WeaponId,
};
use crate::assets::Sound;
use crate::geometry::{Point, Segment, Vector};

#[derive(Debug, Default)]
pub struct Rules {
    pub mover_groups: IdVec<MoverGroupId, MoverGroup>,
    /// The number of mover groups that the map's own triggers use, once that is known. The rest are for a program.
    pub map_group_count: Option<usize>,
    /// The mover groups that each id or group name stands for.
    pub groups_by_name: FxHashMap<String, SmallVec<[MoverGroupId; 1]>>,
    pub triggers: IdVec<TriggerId, Trigger>,
    pub triggers_by_site: BTreeMap<TriggerSite, SmallVec<[TriggerId; 1]>>,
    /// The slabs with triggers whose sides each wall may show.
    pub slabs_behind: BTreeMap<WallId, SmallVec<[PrismId; 1]>>,
    /// For each panel that is only a part of a decal, the range of all the parts.
    pub panel_parts: BTreeMap<PanelId, Range<u32>>,
    /// The triggers that fire when their `watched` conditions become true.
    pub watchers: Vec<TriggerId>,
    pub variables: IdVec<VariableId, Variable>,
    pub spawns: IdVec<SpawnId, Spawn>,
    pub items: IdVec<ItemId, Item>,
    pub weapons: IdVec<WeaponId, Weapon>,
    /// The weapons that the player can hold, in the order of the number keys.
    pub player_weapons: Vec<WeaponId>,
    /// How many of those the map offers. Only a program can give the rest.
    pub offered_weapons: usize,
    /// The names of the items that the player carried into the level from an earlier map.
    pub carried_items: Vec<String>,
    pub player: KindId,
    pub powers: Vec<Power>,
    /// How far creatures hear the player's weapons, which may be infinite.
    pub noise_range: f64,
    /// For each sector of a `group`, the next one. The last leads back to the first.
    pub next_in_group: FxHashMap<SectorId, SectorId>,
    pub uses_at_any_height: bool,
    pub secrets: usize,
}

/// The part of the level that a trigger is attached to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum TriggerSite {
    Map,
    Wall(WallId),
    /// A written sector, by its first piece.
    Sector(SectorId),
    Slab(PrismId),
    Panel(PanelId),
    Thing(ThingId),
    /// Any of the things that one entry of a `spawn` has added.
    Spawn(SpawnId),
    /// Any thing that a program has added. No trigger is attached here.
    Program,
    /// The last remaining thing of a kind. Its triggers fire when that thing is killed or picked up.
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
    /// The trigger's name, if it is listed in the map's `triggers`.
    pub name: Option<String>,
    /// The event that fires the trigger. `None` if only its conditions, another trigger or a program can fire it.
    pub activation: Option<Activation>,
    pub by_player: bool,
    pub by_creatures: bool,
    pub once: bool,
    pub one_way: bool,
    /// The keys that unlock the trigger, of which the player needs any one. An empty list means that it has no lock.
    pub keys: Vec<ItemId>,
    /// Whether the player needs all of the keys instead.
    pub needs_all_keys: bool,
    /// The conditions of `when`, and those of `if`.
    pub watched: Vec<Condition>,
    pub conditions: Vec<Condition>,
    /// The trigger that fires instead if the `conditions` do not hold.
    pub otherwise: Option<TriggerId>,
    /// The time from firing to acting.
    pub delay: u64,
    pub actions: Vec<Action>,
    /// What the HUD says while the player can use the trigger.
    pub hint: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Action {
    Move(MoverGroupId, Move),
    Stop(MoverGroupId),
    Change(MoverGroupId, Change),
    Teleport(Location, TeleportStyle),
    Give(ItemId, f64),
    Set(VariableId, f64),
    Add(VariableId, f64),
    Spawn(SpawnId),
    Message(String),
    Say(Dialogue),
    Sound(Sound),
    /// Changes the music, or stops it.
    Music(Option<Sound>),
    Fire(TriggerId),
    /// Marks the secret with this index as found. Each secret counts only once.
    Secret(u32),
    Exit(Exit),
}

#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub light: Option<SectorLight>,
    pub dimmer: DimmerChange,
    pub floor: Option<MaterialId>,
    pub ceiling: Option<MaterialId>,
    pub walls: Option<MaterialId>,
    pub damage: Option<f64>,
    pub conveyor: Option<Vector>,
}

/// How a body arrives at the end of a teleport.
#[derive(Clone, Copy, Debug)]
pub struct TeleportStyle {
    /// The direction to face. Without one, the body is turned by `turn`.
    pub angle: Option<f64>,
    pub turn: f64,
    /// The point at the entrance that the destination corresponds to, if the body keeps its offset from that.
    pub from: Option<Point>,
    pub is_silent: bool,
    pub kills: bool,
}

/// A slab, or a set of sectors, panels or point lights, that triggers move and change together, such as a door or a lift.
#[derive(Debug, Default)]
pub struct MoverGroup {
    pub name: String,
    /// The group's sectors with all their pieces, or the pieces that its slab bounds, in ascending order.
    pub sectors: Vec<SectorId>,
    /// The group's slab, or those of its sectors that are cut into pieces. The pieces follow these.
    pub prisms: Vec<PrismId>,
    pub is_slab: bool,
    /// The adjoining sectors, each with the midpoint of a shared wall, where that sector's heights are measured.
    pub neighbours: Vec<(SectorId, Point)>,
    pub panels: Vec<MovingPanel>,
    /// The dimmers of the group's point lights.
    pub dimmers: Vec<DimmerId>,
    /// If the group is a push wall, the sides of its block before it moves, in clockwise order. Otherwise empty.
    pub push_wall_outline: Vec<Segment>,
    /// The place where the group's heights are measured, and where its sounds come from.
    pub centre: Location,
    /// The move that the group makes when it is opened, if it is a door, a lift or a push wall (a sliding secret wall).
    pub default_move: Option<Move>,
    /// Whether any trigger moves the group.
    pub moves: bool,
    /// Whether a creature can open this door or lift, as the player does with the use key.
    pub opens_for_creatures: bool,
}

/// A panel (a free-standing rectangle, such as a door leaf) that a mover group moves, with its closed position.
#[derive(Clone, Debug)]
pub struct MovingPanel {
    pub id: PanelId,
    pub closed: Panel,
    pub motion: PanelMotion,
    /// Every sector that the panel overlaps at some point of its move.
    pub sectors: Vec<SectorId>,
}

#[derive(Clone, Copy, Debug)]
pub enum PanelMotion {
    /// The panel's bottom edge rises to meet its top edge, like a shutter.
    Rise,
    /// The panel slides sideways into its end point `a`, like a pocket door.
    Slide,
    /// The whole panel moves along this unit vector.
    Shift(Vector),
}

/// The part of a mover group that a move affects.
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
    /// The speed in map units per second.
    pub speed: f64,
    /// How long the mover rests at the far end before it moves back. `None` means that it stays there.
    pub wait: Option<u64>,
    pub forever: bool,
    pub blocked: WhenBlocked,
    /// Whether the floor and the ceiling move together, in which case neither stops at the other.
    pub is_paired: bool,
    /// 1 if the move is meant to go up, -1 if down, and otherwise 0. A move that goes the other way is instant.
    pub direction: i8,
    /// Whether the move may take over a mover that is busy.
    pub interrupts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WhenBlocked {
    Stop,
    Reopen,
    Crush,
}

/// The height that a mover travels to: a reference, such as the lowest neighbouring floor, and an offset above it. The
/// reference is measured when the move starts.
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
    NextCeilingUp,
    NextCeilingDown,
}

impl MoverGroup {
    /// Returns the heights of the group's floor and ceiling. The top of a slab counts as a floor with nothing above it.
    pub fn heights(&self, level: &LevelGeometry, state: &LevelState) -> HeightRange {
        let Location { sector, at, .. } = self.centre;
        if self.is_slab {
            HeightRange { bottom: state.prisms[self.prisms[0]].floor.plane.at(at), top: f64::INFINITY }
        } else if let (Some(_), Some(&prism)) = (&level.sectors[sector].piece, self.prisms.first()) {
            state.prisms[prism].heights_at(at)
        } else {
            state.sectors[sector].heights_at(at)
        }
    }

    /// Raises the group's floors or ceilings by `step`. A slab moves as a whole.
    pub fn raise(&self, level: &LevelGeometry, state: &mut LevelState, side: Side, step: f64) {
        self.edit_flats(level, state, |floor, ceiling, _| {
            if side == Side::Floor || self.is_slab {
                floor.plane.height_at_origin += step;
            }
            if side == Side::Ceiling || self.is_slab {
                ceiling.plane.height_at_origin += step;
            }
        });
    }

    /// Passes the floor, the ceiling and the floor's damage of each written sector or slab to `edit`, and then brings
    /// their pieces up to date.
    pub fn edit_flats(
        &self,
        level: &LevelGeometry,
        state: &mut LevelState,
        edit: impl Fn(&mut Flat, &mut Flat, &mut f64),
    ) {
        for &id in &self.prisms {
            let prism = &mut state.prisms[id];
            edit(&mut prism.floor, &mut prism.ceiling, &mut prism.damage);
        }
        for &id in &self.sectors {
            let sector = &mut state.sectors[id];
            match &level.sectors[id].piece {
                None => edit(&mut sector.floor, &mut sector.ceiling, &mut sector.damage),
                Some(piece) => state.fit_piece(id, piece, level.tolerance()),
            }
        }
    }
}

impl Trigger {
    /// Returns the key that the player lacks, given a test of whether they have one, or `None` if the trigger is unlocked.
    pub fn missing_key(&self, has: impl Fn(ItemId) -> bool) -> Option<ItemId> {
        let is_unlocked = !self.needs_all_keys && self.keys.iter().any(|&key| has(key));
        self.keys.iter().copied().find(|&key| !is_unlocked && !has(key))
    }

    pub fn dialogue(&self) -> Option<&Dialogue> {
        self.actions
            .iter()
            .find_map(|action| if let Action::Say(dialogue) = action { Some(dialogue) } else { None })
    }

    pub fn exit(&self) -> Option<&Exit> {
        self.actions.iter().find_map(|action| if let Action::Exit(exit) = action { Some(exit) } else { None })
    }

    /// Yields the triggers that this one's actions fire or offer as choices.
    pub fn followers(&self) -> impl Iterator<Item = TriggerId> {
        let fired = self
            .actions
            .iter()
            .filter_map(|action| if let Action::Fire(id) = action { Some(*id) } else { None });
        fired.chain(
            self.dialogue().into_iter().flat_map(|dialogue| &dialogue.choices).filter_map(|(_, id)| *id),
        )
    }
}

impl Rules {
    /// Returns the mover groups that the map's own triggers use.
    pub fn map_groups(&self) -> &[MoverGroup] {
        let groups: &[MoverGroup] = &self.mover_groups;
        &groups[..self.map_group_count.unwrap_or(groups.len())]
    }

    pub fn parts_of(&self, panel: PanelId) -> Range<u32> {
        self.panel_parts.get(&panel).cloned().unwrap_or(panel.0..panel.0 + 1)
    }

    pub fn slabs_behind(&self, wall: WallId) -> &[PrismId] {
        self.slabs_behind.get(&wall).map_or(&[], |slabs| slabs)
    }

    pub fn triggers_at(&self, site: TriggerSite) -> &[TriggerId] {
        self.triggers_by_site.get(&site).map_or(&[], |triggers| triggers)
    }

    /// Looks up an item that the map uses, or that the player has brought.
    pub fn item_named(&self, name: &str) -> Option<ItemId> {
        self.any_item_named(name).filter(|&item| self.items[item].is_in_use)
    }

    pub fn any_item_named(&self, name: &str) -> Option<ItemId> {
        self.items.ids().find(|&item| self.items[item].name == name)
    }

    /// Returns the weapon that an item gives the player, if the item is a weapon.
    pub fn weapon_of(&self, item: ItemId) -> Option<WeaponId> {
        self.player_weapons.iter().copied().find(|&weapon| self.weapons[weapon].item == item)
    }
}

#[cfg(feature = "cli")]
impl Action {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Move(..) => "move",
            Self::Stop(_) => "stop",
            Self::Change(..) => "change",
            Self::Teleport(..) => "teleport",
            Self::Give(..) => "give",
            Self::Message(_) => "message",
            Self::Set(..) => "set",
            Self::Add(..) => "add",
            Self::Spawn(_) => "spawn",
            Self::Say(_) => "say",
            Self::Sound(_) => "sound",
            Self::Music(_) => "music",
            Self::Fire(_) => "fire",
            Self::Secret(_) => "secret",
            Self::Exit(_) => "exit",
        }
    }

    pub fn mover_group(&self) -> Option<MoverGroupId> {
        match *self {
            Self::Move(group, _) | Self::Stop(group) | Self::Change(group, _) => Some(group),
            _ => None,
        }
    }
}

impl MovingPanel {
    /// Sets `panel` to the position that it has after moving `distance` from closed. The texture moves with the panel.
    pub fn place(&self, panel: &mut Panel, distance: f64) {
        let Panel { segment, heights, texture, .. } = self.closed;
        let mut texture_shift = Vector::zeros();
        match self.motion {
            PanelMotion::Rise => panel.heights.bottom = (heights.bottom + distance).min(heights.top),
            PanelMotion::Slide => {
                // The panel never shrinks to a point, because it would then have no normal.
                texture_shift = -segment.vector() * (distance / segment.length()).min(0.9999);
                panel.segment.b = segment.b + texture_shift;
            }
            PanelMotion::Shift(direction) => {
                texture_shift = direction * distance;
                panel.segment = Segment::new(segment.a + texture_shift, segment.b + texture_shift);
            }
        }
        panel.texture.origin[0] = texture.origin[0] + super::rightwards(segment.normal()).dot(&texture_shift);
    }
}
