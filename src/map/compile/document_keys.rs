//! Reads and converts the parts of a document that several passes need.

use crate::assets::Color;
use crate::level::{
    CarriedLight, Dimmer, DimmerChange, HeightReference, LightEffect, TargetHeight, TeleportStyle,
    WhenBlocked,
};
use crate::map::Document;
use crate::map::document::{self, Height, Hook, Several, Style, WallKeys, Walls};
use crate::map::expand::outline_corners;
use crate::map::key_path::KeyPath;
use crate::map::placement::Placement;

/// Returns the object of wall settings in the `walls` key of a sector or of the map's `defaults`. Returns `None` if the
/// key is absent or only names a material.
pub fn wall_keys(style: &Style) -> Option<&WallKeys> {
    if let Some(Walls::Keys(keys)) = &style.walls { Some(keys) } else { None }
}

/// Passes every trigger in a document to `visit`, with the path of the entry that it is written in.
pub fn for_each_trigger<'a>(document: &'a Document, mut visit: impl FnMut(&'a document::Trigger, KeyPath)) {
    let mut visit_hooks = |hooks: &'a Option<Several<Hook>>, list, index| {
        for hook in Several::of(hooks) {
            if let Hook::Keys(trigger) = hook {
                visit(trigger, KeyPath::item(list, index));
            }
        }
    };
    for (index, sector) in document.sectors.iter().enumerate() {
        let corners = sector.holes.iter().chain([&sector.outline]).flat_map(outline_corners);
        for keys in corners.filter_map(|corner| corner.keys).chain(wall_keys(&sector.style)) {
            visit_hooks(&keys.trigger, "sectors", index);
        }
        visit_hooks(&sector.trigger, "sectors", index);
    }
    if let Some(keys) = document.defaults.as_ref().and_then(wall_keys) {
        visit_hooks(&keys.trigger, "defaults", 0);
    }
    let others: [(_, Vec<_>); 4] = [
        ("slabs", document.slabs.iter().map(|slab| &slab.trigger).collect()),
        ("panels", document.panels.iter().map(|panel| &panel.trigger).collect()),
        ("decals", document.decals.iter().map(|decal| &decal.trigger).collect()),
        ("things", document.things.iter().map(|thing| &thing.trigger).collect()),
    ];
    for (list, entries) in others {
        for (index, hooks) in entries.into_iter().enumerate() {
            visit_hooks(hooks, list, index);
        }
    }
    for (name, trigger) in &document.triggers {
        visit(trigger, KeyPath::top("triggers").key(name.clone()));
    }
}

/// Converts the height that a mover goes to from the document's form to the level's. An absolute height is raised by
/// `z_offset`, which is the height of its instance.
pub fn target_height(height: &Height, z_offset: f64) -> TargetHeight {
    let reference = |datum: document::Datum| match datum {
        document::Datum::Floor => HeightReference::Floor,
        document::Datum::Ceiling => HeightReference::Ceiling,
        document::Datum::LowestFloor => HeightReference::LowestFloor,
        document::Datum::HighestFloor => HeightReference::HighestFloor,
        document::Datum::NextFloorUp => HeightReference::NextFloorUp,
        document::Datum::NextFloorDown => HeightReference::NextFloorDown,
        document::Datum::LowestCeiling => HeightReference::LowestCeiling,
        document::Datum::HighestCeiling => HeightReference::HighestCeiling,
        document::Datum::NextCeilingUp => HeightReference::NextCeilingUp,
        document::Datum::NextCeilingDown => HeightReference::NextCeilingDown,
    };
    match height {
        Height::Absolute(height) => TargetHeight(HeightReference::Zero, height + z_offset),
        Height::Of(datum) => TargetHeight(reference(*datum), 0.0),
        Height::Relative(relative) => {
            TargetHeight(relative.of.map_or(HeightReference::Here, reference), relative.plus)
        }
    }
}

/// Converts the keys of a teleport other than its destination. `placement` is that of its instance.
pub fn teleport_style(keys: &document::Teleport, placement: &Placement) -> TeleportStyle {
    TeleportStyle {
        angle: keys.angle.map(|angle| placement.angle(angle)),
        turn: keys.turn.unwrap_or(0.0) * placement.handedness(),
        from: keys.from.map(|from| placement.apply(from)),
        is_silent: keys.silent == Some(true),
        kills: keys.kills == Some(true),
    }
}

pub fn when_blocked(blocked: document::Blocked) -> WhenBlocked {
    match blocked {
        document::Blocked::Stop => WhenBlocked::Stop,
        document::Blocked::Reopen => WhenBlocked::Reopen,
        document::Blocked::Crush => WhenBlocked::Crush,
    }
}

/// The reach of a point light that does not give its own.
pub const DEFAULT_REACH_METRES: f64 = 8.0;

pub fn light_effect(effect: document::Effect) -> LightEffect {
    match effect {
        document::Effect::Flicker => LightEffect::Flicker,
        document::Effect::Pulse => LightEffect::Pulse,
        document::Effect::Blink => LightEffect::Blink,
        document::Effect::Fail => LightEffect::Fail,
    }
}

/// Converts the keys that colour and animate a point light. They have the same names wherever they are written.
pub fn dimmer_change(
    color: &Option<String>,
    effect: Option<document::Effect>,
    low: Option<f64>,
    period: Option<f64>,
) -> DimmerChange {
    DimmerChange {
        level: None,
        color: color.as_deref().and_then(Color::parse),
        effect: effect.map(light_effect),
        low: low.map(|low| low as f32),
        period: period.map(|period| period as f32),
    }
}

/// Converts the `light` of a kind or a weapon. `unit` is the number of map units in the unit of its lengths, and
/// `scale` the number in a metre.
pub fn carried_light(
    keys: &document::CarriedLight,
    unit: f64,
    scale: f64,
    default_height: f64,
) -> CarriedLight {
    CarriedLight {
        height: keys.height.map_or(default_height, |height| height * unit),
        reach: keys.reach.map_or(DEFAULT_REACH_METRES * scale, |reach| reach * unit),
        strength: keys.strength.unwrap_or(1.0) as f32,
        dimmer: Dimmer::FULL.changed(dimmer_change(&keys.color, keys.effect, keys.low, keys.period)),
    }
}

/// Pairs each value of a key that holds one value or a list with the value's path. `path` is the path of the key.
pub fn with_paths<'a, T>(key: &'a Option<Several<T>>, path: &KeyPath) -> Vec<(&'a T, KeyPath)> {
    let path_of = |index: usize| {
        if matches!(key, Some(Several::Many(_))) { path.clone().index(index) } else { path.clone() }
    };
    Several::of(key).iter().enumerate().map(|(index, item)| (item, path_of(index))).collect()
}
