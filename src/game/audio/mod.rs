//! From the sounds of a tick to samples. A sound comes from where its shortest way through the portals reaches the
//! listener, and is as faint as that way is long.

use crate::assets::Sound;
use crate::geometry::{heading, left_of};
use crate::level::{Location, Scene};
use crate::query::PathTree;

const HEARD_METRES: f64 = 60.0;
/// At this distance a sound is half as loud.
const HALF_METRES: f64 = 6.0;
/// A new sound takes the place of the faintest.
const MOST_VOICES: usize = 24;

/// A sound as it reaches the left and the right ear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Voice {
    samples: &'static [f32],
    gains: [f32; 2],
}

/// It keeps its memory from one tick to the next.
#[derive(Default)]
pub struct Listener(PathTree);

impl Listener {
    /// A sound without a place is the listener's own.
    pub fn hear(
        &mut self,
        scene: Scene,
        ear: Location,
        angle: f64,
        sounds: &[(Sound, Option<Location>)],
    ) -> impl Iterator<Item = Voice> {
        let level = scene.level;
        let state = scene.state;
        if sounds.iter().any(|sound| sound.1.is_some()) {
            // A shut door is heard from both sides, but nothing is heard through it.
            self.0.search(scene, ear, HEARD_METRES * level.scale, |sector, way, point| {
                let is_open = state.opening_heights(sector, way, point).height() > 0.0
                    && !way.door.is_some_and(|door| scene.is_closed(door));
                let is_shut = |sector| state.sectors[sector].heights_at(point).height() <= 0.0;
                is_open
                    || (!is_shut(sector)
                        && sounds.iter().any(|sound| {
                            sound.1.is_some_and(|spot| {
                                spot.sector == way.sector
                                    && (is_shut(way.sector)
                                        || way.door.is_some_and(|door| {
                                            level.rules.mover_groups[door].centre == spot
                                        }))
                            })
                        }))
            });
        }
        let gains = move |place: Option<Location>| {
            let Some(place) = place else { return Some([0.7; 2]) };
            let route = self.0.to(place.sector)?;
            let metres = route.length_to(place.at) / level.scale;
            let way = route.first_portal.unwrap_or(place.at) - ear.at;
            let leftward = way.dot(&left_of(heading(angle))) / way.norm().max(level.scale);
            let loudness = HALF_METRES / (HALF_METRES + metres) * (1.0 - metres / HEARD_METRES).max(0.0);
            Some([leftward, -leftward].map(|side| (loudness * (0.5 + 0.45 * side).sqrt()) as f32))
        };
        sounds
            .iter()
            .filter_map(move |&(sound, place)| Some(Voice { gains: gains(place)?, samples: sound.samples() }))
    }
}

pub struct Mixer {
    volume: f32,
    voices: Vec<Voice>,
}

impl Mixer {
    pub fn new(volume: f32) -> Self {
        Self { volume, voices: Vec::new() }
    }

    pub fn add(&mut self, voices: impl Iterator<Item = Voice>) {
        self.voices.extend(voices);
        self.voices.sort_unstable_by(|a, b| (b.gains[0] + b.gains[1]).total_cmp(&(a.gains[0] + a.gains[1])));
        self.voices.truncate(MOST_VOICES);
    }

    /// The next samples, left and right in turn.
    pub fn fill(&mut self, out: &mut [f32]) {
        out.fill(0.0);
        self.voices.retain_mut(|Voice { samples, gains }| {
            for (pair, sample) in out.as_chunks_mut::<2>().0.iter_mut().zip(samples.iter()) {
                *pair = [pair[0] + sample * gains[0], pair[1] + sample * gains[1]];
            }
            *samples = samples.get(out.len() / 2..).unwrap_or_default();
            !samples.is_empty()
        });
        // Many at once are squeezed, not clipped.
        out.iter_mut().for_each(|sample| *sample = libm::tanhf(*sample * self.volume));
    }
}

#[cfg(test)]
mod tests;
