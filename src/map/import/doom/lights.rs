//! What a sector's own special does: its light, its damage, and its secret.

use super::survey::Survey;
use crate::map::document::{Effect, Light, LightKeys};

pub const SLOW_BLINK: i32 = 3;
/// Doom ends the level when this floor has all but killed the player.
pub const ENDS_THE_LEVEL: i32 = 11;

/// In Doom's numbering; -1 for one that has no place in that.
pub fn special(survey: &Survey, sector: usize) -> i32 {
    match (survey.level.is_hexen, survey.level.sectors[sector].special) {
        (true, special) if special & 255 == 0 => 0,
        (true, special) => {
            Some((special & 255) - 64).filter(|number| (1..=17).contains(number)).unwrap_or(-1)
        }
        (false, special) => Some(special & 31)
            .filter(|number| (0..=17).contains(number) && ![6, 15].contains(number))
            .unwrap_or(-1),
    }
}

/// Above the number, later engines keep two bits for damage and one for a secret.
fn flags(survey: &Survey, sector: usize) -> i32 {
    survey.level.sectors[sector].special >> if survey.level.is_hexen { 8 } else { 5 }
}

pub fn is_secret(survey: &Survey, sector: usize) -> bool {
    special(survey, sector) == 9 || flags(survey, sector) & 4 != 0
}

pub fn damage(survey: &Survey, sector: usize) -> f64 {
    let grade = match special(survey, sector) {
        7 => 1,
        5 => 2,
        4 | 16 => 3,
        _ => flags(survey, sector) & 3,
    };
    survey.level.sectors[sector].damage.max([0.0, 5.0, 10.0, 20.0][grade as usize])
}

/// The light that gives the brightness of Doom's sixteen levels.
fn level(light: i32) -> f64 {
    let share = f64::from(light.clamp(0, 255) / 16) / 16.0;
    ((share / 0.85).powi(2).min(1.0) * 1000.0).round() / 1000.0
}

/// An effect dims it to its darkest neighbour.
pub fn light(survey: &Survey, sector: usize, light: i32, special: i32) -> Light {
    let (effect, period) = match special {
        1 => (Some(Effect::Fail), 1.0),
        2 | 4 | 13 => (Some(Effect::Blink), 0.57),
        SLOW_BLINK | 12 => (Some(Effect::Blink), 1.14),
        8 => (Some(Effect::Pulse), 1.0),
        17 => (Some(Effect::Flicker), 1.0),
        _ => (None, 1.0),
    };
    let color = survey.level.sectors[sector].color.map(|color| color.to_string());
    if effect.is_none() && color.is_none() {
        return Light::Level(level(light));
    }
    let darkest =
        survey.neighbours(sector).map(|other| survey.level.sectors[other].light).fold(light, i32::min);
    let low = match effect {
        Some(Effect::Blink) if darkest == light => 0,
        Some(Effect::Flicker) => darkest.saturating_add(16).max(light.saturating_sub(48)).min(light),
        _ => darkest,
    };
    Light::Keys(
        LightKeys {
            level: Some(level(light)),
            color,
            effect,
            low: effect.map(|_| level(low)),
            period: Some(period).filter(|&period| period != 1.0),
            ..LightKeys::default()
        }
        .into(),
    )
}
