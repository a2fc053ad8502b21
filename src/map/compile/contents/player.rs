//! The player's size and starting point.

use super::LevelBuilder;
use crate::level::{Body, Location};
use crate::map::Code;
use crate::map::compile::context::Context;
use crate::map::document;
use crate::map::key_path::KeyPath;
use crate::map::problem::Problem;

pub fn player_body(context: &Context) -> Body {
    let key = |get: fn(&document::Player) -> Option<f64>| context.document.player.as_ref().and_then(get);
    let height = key(|keys| keys.height).unwrap_or(1.75 * context.scale);
    // If the map sets a short height but no eye, the eye keeps its usual proportion of the height.
    let eye =
        key(|keys| keys.eye).unwrap_or((1.6 * context.scale).min(height / 1.75 * 1.6 + 1e-9 * context.scale));
    Body {
        radius: key(|keys| keys.radius).unwrap_or(0.3 * context.scale),
        height,
        eye,
        step: key(|keys| keys.step).unwrap_or(0.4 * context.scale),
        speed: key(|keys| keys.speed).unwrap_or(4.0 * context.scale),
    }
}

impl LevelBuilder<'_, '_> {
    /// Returns where the player starts. If the map does not say, that is the first sector with room for them.
    pub fn place_player(&self) -> Location {
        let level = &self.geometry;
        let state = &self.state;
        let player = self.context.document.player.as_ref();
        let sector = player.and_then(|player| player.sector.as_ref());
        let path = KeyPath::top("player");
        let written = player
            .and_then(|player| player.at)
            .filter(|_| !self.context.source.source_map.has_placeholder_at(&path));
        let placed = self.destination(written, sector, path, "the player", Code::PlayerOutside);
        let anywhere = || level.sectors.ids().find_map(|sector| level.standing_location(state, sector));
        placed.or_else(anywhere).unwrap_or_else(|| {
            let message = "no sector has room for the player";
            let help = "add a larger one, or give \"player\" an \"at\"";
            self.context.report(Problem::new(Code::PlayerOutside, KeyPath::top("sectors"), message, help));
            Location::default()
        })
    }
}
