//! Works out how loud each sound is in each ear.
//!
//! A sound travels along the shortest path through the portals. It seems to come from the last portal on that path,
//! and the longer the path is, the quieter it gets.

use crate::World;
use crate::assets::{Playback, Sound, Stereo};
use crate::geometry::{Point, heading, left_of};
use crate::level::{Location, Opening, Scene, SectorId};
use crate::query::PathTree;

/// An effect cannot be heard beyond this distance.
const AUDIBLE_METRES: f64 = 60.0;
/// At this fraction of its reach, a sound is half as loud.
const HALF_VOLUME_FRACTION: f64 = 0.1;
/// The gain of a sound that has no place.
const CENTRED: f32 = 0.7;
const MUSIC_GAIN: f32 = 0.6;

/// An effect that has just started.
pub struct Voice {
    pub playback: Playback,
    pub gains: Stereo,
    /// Whether the sound comes from one point, so that its two channels are mixed into one.
    pub is_placed: bool,
}

/// A sound that should be looping now.
#[derive(Clone)]
pub struct Loop {
    pub sound: Sound,
    pub gains: Stereo,
    pub is_placed: bool,
    pub is_music: bool,
}

/// Holds the buffers of the search for paths, which are reused from tick to tick.
#[derive(Default)]
pub struct Listener {
    paths: PathTree,
}

impl Loop {
    pub fn music(sound: Sound) -> Self {
        Self { sound, gains: [MUSIC_GAIN; 2], is_placed: false, is_music: true }
    }

    pub fn is_same_sound(&self, other: &Self) -> bool {
        (self.is_music, self.is_placed, self.sound.name())
            == (other.is_music, other.is_placed, other.sound.name())
    }
}

impl Listener {
    /// Adds the audible effects of a world's latest tick to `voices`.
    pub fn hear_effects(&mut self, world: &World, voices: &mut Vec<Voice>) {
        let scene = world.scene();
        let reach = AUDIBLE_METRES * scene.level.scale;
        let sources = || world.latest_sounds().iter().filter_map(|&(_, source)| source);
        if sources().next().is_some() {
            self.paths.search(scene, world.feet(), reach, |sector, opening, point| {
                scene.is_open_to_air(sector, opening, point)
                    || sources().any(|source| is_door_sound(scene, source, sector, opening, point))
            });
        }
        for (sound, source) in world.latest_sounds() {
            if let Some(gains) = self.gains(world, *source, reach) {
                voices.push(Voice { playback: sound.play(false), gains, is_placed: source.is_some() });
            }
        }
    }

    /// Replaces `loops` with the music and the ambience that can be heard. The sources of one sound share one loop.
    pub fn hear_loops(&mut self, world: &World, loops: &mut Vec<Loop>) {
        loops.clear();
        loops.extend(world.music().map(Loop::music));
        let ambience = &world.scene().level.presentation.ambience;
        let playing = || ambience.iter().filter(|ambience| world.all_hold(&ambience.conditions));
        let placed = playing().filter(|ambience| ambience.location.is_some());
        if let Some(reach) = placed.map(|ambience| ambience.reach).reduce(f64::max) {
            self.paths.search_open_air(world.scene(), world.feet(), reach);
        }
        for ambience in playing() {
            let Some(gains) = self.gains(world, ambience.location, ambience.reach) else { continue };
            let gains = gains.map(|gain| gain * ambience.volume as f32);
            let new = Loop {
                sound: ambience.sound.clone(),
                gains,
                is_placed: ambience.location.is_some(),
                is_music: false,
            };
            match loops.iter_mut().find(|other| other.is_same_sound(&new)) {
                // Separate sources add up by their power, and not by their amplitude.
                Some(same) => same.gains = [0, 1].map(|ear| libm::hypotf(same.gains[ear], gains[ear])),
                None => loops.push(new),
            }
        }
    }

    /// Returns a sound's volume in each ear, by the latest search. Returns `None` if it cannot be heard.
    fn gains(&self, world: &World, source: Option<Location>, reach: f64) -> Option<Stereo> {
        let Some(source) = source else { return Some([CENTRED; 2]) };
        let path = self.paths.shortest_to(source)?;
        let fraction = path.length_to(source.at) / reach;
        let direction = path.first_portal.unwrap_or(source.at) - world.feet().at;
        let left = left_of(heading(world.camera().angle));
        let leftward = direction.dot(&left) / direction.norm().max(world.scene().level.scale);
        let volume = HALF_VOLUME_FRACTION / (HALF_VOLUME_FRACTION + fraction) * (1.0 - fraction);
        (volume > 0.0).then(|| [leftward, -leftward].map(|side| (volume * (0.5 + 0.45 * side).sqrt()) as f32))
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
