//! Plays the game's sounds on SDL's audio device.

use sdl2::audio::{AudioCallback, AudioDevice, AudioSpecDesired};

use crate::assets::SAMPLES_PER_SECOND;
use crate::game::audio::{Mixer, Voice};

pub struct Speaker {
    device: AudioDevice<MixerCallback>,
}

struct MixerCallback(Mixer);

impl AudioCallback for MixerCallback {
    type Channel = f32;

    fn callback(&mut self, out: &mut [f32]) {
        self.0.fill(out);
    }
}

impl Speaker {
    /// Opens the default audio device and starts playback. Returns `None` if the volume is zero or there is no device,
    /// and the game then runs silently.
    pub fn open(sdl: &sdl2::Sdl, volume: f32) -> Option<Self> {
        let wanted = AudioSpecDesired {
            freq: Some(SAMPLES_PER_SECOND as i32),
            channels: Some(2),
            samples: Some(1024),
        };
        let open = || sdl.audio()?.open_playback(None, &wanted, |_| MixerCallback(Mixer::new(volume)));
        let device =
            (volume > 0.0).then(open)?.inspect_err(|why: &String| log::info!("no sound: {why}")).ok()?;
        device.resume();
        Some(Self { device })
    }

    pub fn play(&mut self, voices: &[Voice]) {
        if !voices.is_empty() {
            self.device.lock().0.add(voices.iter().copied());
        }
    }
}
