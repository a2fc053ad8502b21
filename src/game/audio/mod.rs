//! Turns the sounds of a tick into stereo samples.
//!
//! A sound travels along the shortest path through the portals. It seems to come from the last portal on that path,
//! and the longer the path is, the quieter it gets.

use crate::assets::Sound;
use crate::geometry::{Point, heading, left_of};
use crate::level::{Location, Opening, Scene, SectorId};
use crate::query::PathTree;

/// A sound cannot be heard beyond this distance.
const AUDIBLE_METRES: f64 = 60.0;
/// At this distance a sound is half as loud.
const HALF_VOLUME_METRES: f64 = 6.0;
/// When more sounds than this are playing, the quietest are dropped.
const MAX_VOICES: usize = 24;

/// A playing sound: its remaining samples, and its volume in the left and the right ear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Voice {
    samples: &'static [f32],
    gains: [f32; 2],
}

/// Works out how loud each sound is in each ear. It reuses its path search's buffers from tick to tick.
#[derive(Default)]
pub struct Listener {
    paths: PathTree,
}

impl Listener {
    /// Returns the samples and the stereo volume of each audible sound. A sound without a location is the listener's
    /// own, and is centred.
    pub fn hear(
        &mut self,
        scene: Scene,
        ear: Location,
        angle: f64,
        sounds: &[(Sound, Option<Location>)],
    ) -> impl Iterator<Item = Voice> {
        let scale = scene.level.scale;
        let sources = || sounds.iter().filter_map(|&(_, source)| source);
        if sources().next().is_some() {
            self.paths.search(scene, ear, AUDIBLE_METRES * scale, |sector, opening, point| {
                scene.is_open_to_air(sector, opening, point)
                    || sources().any(|source| is_door_sound(scene, source, sector, opening, point))
            });
        }
        let gains = move |source: Option<Location>| {
            let Some(source) = source else { return Some([0.7; 2]) };
            let path = self.paths.shortest_to(source)?;
            let metres = path.length_to(source.at) / scale;
            let direction = path.first_portal.unwrap_or(source.at) - ear.at;
            let leftward = direction.dot(&left_of(heading(angle))) / direction.norm().max(scale);
            let volume =
                HALF_VOLUME_METRES / (HALF_VOLUME_METRES + metres) * (1.0 - metres / AUDIBLE_METRES).max(0.0);
            Some([leftward, -leftward].map(|side| (volume * (0.5 + 0.45 * side).sqrt()) as f32))
        };
        sounds.iter().filter_map(move |&(sound, source)| {
            Some(Voice { gains: gains(source)?, samples: sound.samples() })
        })
    }
}

/// Returns whether a sound comes from the door that closes an opening. Nothing is heard through a closed door, but the
/// door itself is heard on both sides.
fn is_door_sound(scene: Scene, source: Location, sector: SectorId, opening: &Opening, point: Point) -> bool {
    let is_closed = |sector: SectorId| scene.state.sectors[sector].heights_at(point).height() <= 0.0;
    let is_at_door_panel =
        opening.door.is_some_and(|door| scene.level.rules.mover_groups[door].centre == source);
    source.sector == opening.sector && !is_closed(sector) && (is_closed(opening.sector) || is_at_door_panel)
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
        self.voices.truncate(MAX_VOICES);
    }

    /// Writes the next samples, interleaved left and right.
    pub fn fill(&mut self, out: &mut [f32]) {
        out.fill(0.0);
        self.voices.retain_mut(|Voice { samples, gains }| {
            for (pair, sample) in out.as_chunks_mut::<2>().0.iter_mut().zip(samples.iter()) {
                *pair = [pair[0] + sample * gains[0], pair[1] + sample * gains[1]];
            }
            *samples = samples.get(out.len() / 2..).unwrap_or_default();
            !samples.is_empty()
        });
        // The soft limiter keeps many loud sounds at once from clipping.
        for sample in out {
            *sample = libm::tanhf(*sample * self.volume);
        }
    }
}

#[cfg(test)]
mod tests;
