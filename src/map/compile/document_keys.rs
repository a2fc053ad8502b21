//! Small helpers that read or convert parts of a document, for the passes that need them.

use crate::level::{HeightReference, TargetHeight, WhenBlocked};
use crate::map::Document;
use crate::map::document::{self, Height, Hook, Several, Style, WallKeys, Walls};
use crate::map::expand::outline_corners;
use crate::map::key_path::KeyPath;

pub fn wall_keys(style: &Style) -> Option<&WallKeys> {
    if let Some(Walls::Keys(keys)) = &style.walls { Some(keys) } else { None }
}

/// Wherever they are written.
pub fn all_triggers(document: &Document) -> impl Iterator<Item = &document::Trigger> {
    let styles = document.sectors.iter().map(|sector| &sector.style).chain(&document.defaults);
    let outlines = document.sectors.iter().flat_map(|sector| sector.holes.iter().chain([&sector.outline]));
    let walls =
        outlines.flat_map(outline_corners).filter_map(|knot| knot.keys).chain(styles.filter_map(wall_keys));
    let keys = walls.map(|keys| &keys.trigger).chain(document.sectors.iter().map(|sector| &sector.trigger));
    let keys = keys
        .chain(document.panels.iter().map(|panel| &panel.trigger))
        .chain(document.things.iter().map(|thing| &thing.trigger));
    let own = keys
        .flat_map(Several::of)
        .filter_map(|hook| if let Hook::Keys(trigger) = hook { Some(&**trigger) } else { None });
    own.chain(document.triggers.values())
}

pub fn target_height(height: &Height) -> TargetHeight {
    let datum = |datum: document::Datum| match datum {
        document::Datum::Floor => HeightReference::Floor,
        document::Datum::Ceiling => HeightReference::Ceiling,
        document::Datum::LowestFloor => HeightReference::LowestFloor,
        document::Datum::HighestFloor => HeightReference::HighestFloor,
        document::Datum::NextFloorUp => HeightReference::NextFloorUp,
        document::Datum::NextFloorDown => HeightReference::NextFloorDown,
        document::Datum::LowestCeiling => HeightReference::LowestCeiling,
        document::Datum::HighestCeiling => HeightReference::HighestCeiling,
    };
    match height {
        Height::Absolute(height) => TargetHeight(HeightReference::Zero, *height),
        Height::Of(of) => TargetHeight(datum(*of), 0.0),
        Height::Relative(relative) => {
            TargetHeight(relative.of.map_or(HeightReference::Here, datum), relative.plus)
        }
    }
}

pub fn when_blocked(written: document::Blocked) -> WhenBlocked {
    match written {
        document::Blocked::Stop => WhenBlocked::Stop,
        document::Blocked::Reopen => WhenBlocked::Reopen,
        document::Blocked::Crush => WhenBlocked::Crush,
    }
}

/// Each with its own path, given that of the key.
pub fn with_paths<'a, T>(key: &'a Option<Several<T>>, path: &KeyPath) -> Vec<(&'a T, KeyPath)> {
    let at = |index: usize| {
        if matches!(key, Some(Several::Many(_))) { path.clone().index(index) } else { path.clone() }
    };
    Several::of(key).iter().enumerate().map(|(index, item)| (item, at(index))).collect()
}
