//! The mixer as a program with its own audio device uses it.

use super::listener::{Listener, Loop, Voice};
use super::mixer::{ChannelMixer, Volumes};
use crate::World;
use crate::assets::SAMPLES_PER_SECOND;

/// Turns what happens in a world into samples, for a program that has its own audio device. To share it with the
/// device's thread, put it in a `Mutex`.
///
/// ```
/// use sectorcast::{Input, Mixer, Sound, World};
/// # let map = sectorcast::Map::from_json(r#"{ "sectors": [{ "outline": { "rect": [0, 0, 8, 6] } }] }"#);
/// # let mut world = World::new(&map)?;
///
/// let mut mixer = Mixer::default();
/// world.play(&Sound::built_in("chime")?);
/// world.tick(&Input::default());
/// mixer.hear(&world); // Call this once after every tick.
/// let mut samples = [0.0; 2048];
/// mixer.fill(&mut samples); // Call this whenever the device needs more.
/// assert!(samples.iter().any(|&sample| sample > 0.01));
/// # Ok::<(), sectorcast::Error>(())
/// ```
pub struct Mixer {
    listener: Listener,
    channels: ChannelMixer,
    voices: Vec<Voice>,
    loops: Vec<Loop>,
}

impl Default for Mixer {
    fn default() -> Self {
        let channels = ChannelMixer::new(Volumes { effects: 1.0, music: 1.0 });
        Self { listener: Listener::default(), channels, voices: Vec::new(), loops: Vec::new() }
    }
}

impl std::fmt::Debug for Mixer {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Mixer").finish_non_exhaustive()
    }
}

impl Mixer {
    /// The number of samples in a second, for each ear. Open the device at this rate.
    pub const SAMPLE_RATE: u32 = SAMPLES_PER_SECOND;

    /// Starts the sounds of a world's latest tick, and follows its music and its ambience.
    pub fn hear(&mut self, world: &World) {
        self.listener.hear_effects(world, &mut self.voices);
        self.listener.hear_loops(world, &mut self.loops);
        self.channels.play(self.voices.drain(..));
        self.channels.set_loops(&mut self.loops);
    }

    /// Writes the next samples, from -1 to 1, for the left and the right ear in turn.
    pub fn fill(&mut self, samples: &mut [f32]) {
        self.channels.fill(samples.as_chunks_mut().0);
    }

    /// Sets the volume of the effects and the ambience, and that of the music, each from 0 to 1.
    pub fn set_volumes(&mut self, effects: f32, music: f32) {
        self.channels.volumes = Volumes { effects, music };
    }
}
