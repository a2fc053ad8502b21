//! The handles by which a program refers to things.

use serde::{Deserialize, Serialize};

use crate::level::ThingId;

/// The stable id of a thing or of the player. Once its thing is gone, or its map has
/// ended, restarted or been reloaded, using it gives [`Error::StaleHandle`](crate::Error::StaleHandle).
///
/// A handle means nothing to a world of another game. It stays valid in a clone of the world and in a saved game, so it can be part of a program's own saved data. It
/// serializes as a string, and so can be the key of a map there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ThingHandle {
    pub(super) epoch: u32,
    pub(super) serial: u32,
    pub(super) slot: ThingId,
}

impl From<ThingHandle> for String {
    fn from(ThingHandle { epoch, serial, slot }: ThingHandle) -> Self {
        format!("{epoch}.{serial}.{}", slot.0)
    }
}

impl TryFrom<String> for ThingHandle {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match text.split('.').map(str::parse).collect::<Result<Vec<u32>, _>>().as_deref() {
            Ok(&[epoch, serial, slot]) => Ok(Self { epoch, serial, slot: ThingId(slot) }),
            _ => Err("this is not the handle of a thing"),
        }
    }
}
