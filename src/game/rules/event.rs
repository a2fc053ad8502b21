//! What a tick reports.

use serde::Serialize;

/// Something that happened in a tick. It serializes as an event of `sectorcast replay --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Event {
    /// The player came into a sector.
    #[non_exhaustive]
    Enter {
        /// Its id.
        sector: String,
    },
    /// A trigger from the map's `triggers` went off.
    #[non_exhaustive]
    Trigger {
        /// Its name there.
        name: String,
    },
    /// A door, lift, push wall, floor or ceiling set off, or turned round.
    #[non_exhaustive]
    Move {
        /// Its id or group.
        target: String,
    },
    /// One came to the end of its way.
    #[non_exhaustive]
    Rest {
        /// Its id or group.
        target: String,
    },
    /// The player lacked the key for something.
    #[non_exhaustive]
    Locked {
        /// The item, or the first of those that would do.
        key: String,
    },
    /// The player was sent somewhere else.
    #[non_exhaustive]
    Teleport {},
    /// A trigger showed a message.
    #[non_exhaustive]
    Message {
        /// What it says.
        text: String,
    },
    /// The player found a secret.
    #[non_exhaustive]
    Secret {
        /// How many they have found now.
        found: usize,
        /// How many the map has.
        total: usize,
    },
    /// The player picked something up.
    #[non_exhaustive]
    Take {
        /// Its kind.
        kind: String,
    },
    /// A creature noticed the player.
    #[non_exhaustive]
    Notice {
        /// Its kind.
        kind: String,
    },
    /// The player or a creature attacked.
    #[non_exhaustive]
    Attack {
        /// The kind of the creature, or `player`.
        by: String,
        /// The name of the weapon.
        weapon: String,
    },
    /// The player or a thing was hurt.
    #[non_exhaustive]
    Hurt {
        /// The kind of the thing, or `player`.
        kind: String,
        /// The health that it lost.
        damage: f64,
        /// The health that it has left.
        health: f64,
    },
    /// The player or a thing died.
    #[non_exhaustive]
    Die {
        /// The kind of the thing, or `player`.
        kind: String,
    },
    /// The map started again.
    #[non_exhaustive]
    Restart {},
    /// The map ended. A [`World`](crate::World) stays where it is: it is for the program to open the next.
    #[non_exhaustive]
    Exit {
        /// The next map, as the trigger names it.
        next: Option<String>,
    },
}

/// In words, such as `enter alcove`.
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
