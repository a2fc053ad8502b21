//! The audio device.

use sdl2::audio::{AudioCallback, AudioDevice, AudioSpecDesired};

use crate::World;
use crate::assets::SAMPLES_PER_SECOND;
use crate::game::audio::{Listener, Mixer};

pub struct Speaker {
    device: AudioDevice<Feed>,
    listener: Listener,
}

struct Feed(Mixer);

impl AudioCallback for Feed {
    type Channel = f32;

    fn callback(&mut self, out: &mut [f32]) {
        self.0.fill(out);
    }
}

impl Speaker {
    /// Without a device, the game is silent.
    pub fn open(sdl: &sdl2::Sdl, volume: f32) -> Option<Self> {
        let wanted = AudioSpecDesired {
            freq: Some(SAMPLES_PER_SECOND as i32),
            channels: Some(2),
            samples: Some(1024),
        };
        let open = || sdl.audio()?.open_playback(None, &wanted, |_| Feed(Mixer::new(volume)));
        let device =
            (volume > 0.0).then(open)?.inspect_err(|why: &String| log::info!("no sound: {why}")).ok()?;
        device.resume();
        Some(Self { device, listener: Listener::default() })
    }

    /// Those of the last tick.
    pub fn play(&mut self, world: &World) {
        if !world.sounds().is_empty() {
            let voices =
                self.listener.hear(world.scene(), world.feet(), world.camera().angle, world.sounds());
            self.device.lock().0.add(voices);
        }
    }
}
