//! The player's size, starting point and powers.

use super::LevelBuilder;
use crate::level::{Body, Location, Power};
use crate::map::Code;
use crate::map::compile::context::Context;
use crate::map::document::{self, Flag, Shields};
use crate::map::key_path::KeyPath;
use crate::map::problem::Problem;

const NOISE_METRES: f64 = 30.0;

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
    /// Compiles the player's powers, and the rules for their noise and their reach.
    pub fn define_player_rules(&mut self) {
        let player = self.context.document.player.as_ref();
        self.rules.uses_at_any_height = player.is_some_and(|player| player.uses_at_any_height == Some(true));
        self.rules.noise_range = match player.and_then(|player| player.noise.as_ref()) {
            None => NOISE_METRES * self.context.scale,
            Some(Flag::Is(true)) => f64::INFINITY,
            Some(Flag::Is(false)) => 0.0,
            Some(Flag::With(range)) => *range,
        };
        for (name, keys) in player.and_then(|player| player.powers.as_ref()).into_iter().flatten() {
            self.rules.powers.push(Power {
                item: self.catalogue.item(name),
                is_timed: keys.timed == Some(true),
                absorbs: keys.absorbs.unwrap_or(0.0),
                shields_from_floors: keys.shields.is_some(),
                shields_from_all: keys.shields == Some(Shields::All),
                blur: keys.blurs.unwrap_or(0.0),
                min_brightness: keys.brightens.unwrap_or(0.0) as f32,
            });
        }
    }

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
