//! Plays the game's sounds on SDL's audio device.

use sdl2::audio::{AudioCallback, AudioDevice, AudioSpecDesired};

use crate::assets::SAMPLES_PER_SECOND;
use crate::game::audio::{ChannelMixer, Volumes};
use crate::platform::app::App;

pub struct Speaker {
    device: AudioDevice<MixerCallback>,
}

struct MixerCallback(ChannelMixer);

impl AudioCallback for MixerCallback {
    type Channel = f32;

    fn callback(&mut self, out: &mut [f32]) {
        self.0.fill(out.as_chunks_mut().0);
    }
}

impl Speaker {
    /// Opens the default audio device and starts playback. Returns `None` if there is no device, and the game then runs
    /// silently.
    pub fn open(sdl: &sdl2::Sdl) -> Option<Self> {
        let wanted = AudioSpecDesired {
            freq: Some(SAMPLES_PER_SECOND as i32),
            channels: Some(2),
            samples: Some(1024),
        };
        let silent = |_| MixerCallback(ChannelMixer::new(Volumes { effects: 0.0, music: 0.0 }));
        let device = sdl.audio().and_then(|audio| audio.open_playback(None, &wanted, silent));
        let device = device.inspect_err(|why| log::info!("no sound: {why}")).ok()?;
        device.resume();
        Some(Self { device })
    }

    pub fn play(&mut self, app: &mut App) {
        // Synthesising a sound takes a while the first time, which must not be while the device waits for the lock.
        app.loops.iter().for_each(|sound| sound.sound.prepare());
        app.play_sounds(&mut self.device.lock().0);
    }
}
