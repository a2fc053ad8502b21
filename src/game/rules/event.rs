//! The events that `World::tick` returns, which tell a program what happened in the game.

use std::sync::Arc;

use serde::Serialize;

use super::ThingHandle;

/// Something that happened in a tick. It serializes as an event of `sectorcast replay --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Event {
    /// The player entered a sector.
    #[non_exhaustive]
    Enter {
        /// The sector's id.
        sector: String,
    },
    /// A trigger from the map's `triggers` fired.
    #[non_exhaustive]
    Trigger {
        /// The trigger's name.
        name: String,
    },
    /// A door, lift, push wall, floor or ceiling started to move, or reversed.
    #[non_exhaustive]
    Move {
        /// The id of what moved, or the name of its group.
        target: String,
    },
    /// A door, lift, push wall, floor or ceiling reached the end of its move.
    #[non_exhaustive]
    Rest {
        /// The id of what moved, or the name of its group.
        target: String,
    },
    /// The player lacked the key for something.
    #[non_exhaustive]
    Locked {
        /// The missing item. If any of several keys would do, this is the first of them.
        key: String,
    },
    /// The player was teleported.
    #[non_exhaustive]
    Teleport {},
    /// A trigger showed a message.
    #[non_exhaustive]
    Message {
        /// The text of the message.
        text: String,
    },
    /// A page of dialogue appeared. The world stands still until the last page has been read.
    #[non_exhaustive]
    Say {
        /// The text of the page.
        text: String,
    },
    /// The player chose an answer in a dialogue.
    #[non_exhaustive]
    Choose {
        /// The text of the answer.
        text: String,
    },
    /// A trigger added a thing.
    #[non_exhaustive]
    Spawn {
        /// The kind of the thing.
        kind: String,
        /// The new thing.
        #[serde(skip)]
        thing: ThingHandle,
    },
    /// Triggers kept firing one another, and were stopped.
    #[non_exhaustive]
    Loop {
        /// The name of one of them, if it has one.
        name: Option<String>,
    },
    /// The player found a secret.
    #[non_exhaustive]
    Secret {
        /// The number of secrets found so far, including this one.
        found: usize,
        /// The number of secrets in the map.
        total: usize,
    },
    /// The player picked something up.
    #[non_exhaustive]
    Take {
        /// The kind of the pick-up.
        kind: String,
        /// The pick-up, which is gone now.
        #[serde(skip)]
        thing: ThingHandle,
    },
    /// A creature noticed the player.
    #[non_exhaustive]
    Notice {
        /// The kind of the creature.
        kind: String,
        /// The creature.
        #[serde(skip)]
        thing: ThingHandle,
    },
    /// The player or a creature attacked.
    #[non_exhaustive]
    Attack {
        /// The kind of the creature, or `player`.
        by: String,
        /// The name of the weapon.
        weapon: String,
        /// The attacker.
        #[serde(skip)]
        thing: ThingHandle,
    },
    /// The player or a thing was hurt.
    #[non_exhaustive]
    Hurt {
        /// The kind of the thing, or `player`.
        kind: String,
        /// The damage that was dealt.
        damage: f64,
        /// The health that remains.
        health: f64,
        /// The thing, or the player.
        #[serde(skip)]
        thing: ThingHandle,
    },
    /// The player or a thing died.
    #[non_exhaustive]
    Die {
        /// The kind of the thing, or `player`.
        kind: String,
        /// The thing, or the player.
        #[serde(skip)]
        thing: ThingHandle,
    },
    /// The map started again.
    #[non_exhaustive]
    Restart {},
    /// The map ended. A [`World`](crate::World) does not open the next map itself, but a
    /// [`Session`](crate::Session) does.
    #[non_exhaustive]
    Exit {
        /// The next map, as the trigger names it.
        next: Option<String>,
    },
}

/// Describes the event in words, such as `enter alcove`.
impl std::fmt::Display for Event {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let fields = serde_json::to_value(self).map_err(|_| std::fmt::Error)?;
        let words = fields
            .as_object()
            .into_iter()
            .flat_map(|fields| fields.values())
            .filter(|value| !value.is_null());
        let words: Vec<String> =
            words.map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned)).collect();
        out.write_str(&words.join(" "))
    }
}

/// The events of one tick, from [`World::events`](crate::World::events). It can be used as a slice.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Events(pub(super) Arc<Vec<Event>>);

impl std::ops::Deref for Events {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.0
    }
}

impl<'a> IntoIterator for &'a Events {
    type Item = &'a Event;
    type IntoIter = std::slice::Iter<'a, Event>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
