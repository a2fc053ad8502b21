//! The built-in sounds. Each is synthesised by mixing a few tones and bursts of noise.

use std::f32::consts::TAU;
use std::sync::OnceLock;

use super::hash;

pub const SAMPLES_PER_SECOND: u32 = 44_100;

#[derive(Clone, Copy)]
enum Wave {
    Sine,
    /// A sawtooth wave, which buzzes like a voice or a motor.
    Saw,
    /// White noise, passed through a low-pass filter whose cutoff is the oscillator's pitch.
    Noise,
}

/// One oscillator of a sound: `Voice(wave, [start pitch, end pitch], [start time, duration], loudness)`.
/// Pitches are in hertz, and times in seconds.
struct Voice(Wave, [f32; 2], [f32; 2], f32);

macro_rules! sounds {
    ($($variant:ident $name:literal $voices:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Sound { $($variant,)* }

        const ALL: &[(Sound, &str, &[Voice])] = &[$((Sound::$variant, $name, &$voices),)*];
    };
}

use Wave::{Noise, Saw, Sine};

sounds! {
    Step "step" [
        Voice(Noise, [900.0, 200.0], [0.0, 0.09], 0.16),
        Voice(Sine, [110.0, 60.0], [0.0, 0.07], 0.12),
    ],
    Door "door" [Voice(Noise, [300.0, 500.0], [0.0, 0.9], 0.45), Voice(Saw, [55.0, 70.0], [0.0, 0.9], 0.12)],
    Lift "lift" [Voice(Saw, [45.0, 62.0], [0.0, 1.3], 0.2), Voice(Noise, [160.0, 220.0], [0.0, 1.3], 0.4)],
    Thud "thud" [Voice(Sine, [90.0, 40.0], [0.0, 0.25], 0.5), Voice(Noise, [600.0, 100.0], [0.0, 0.15], 0.3)],
    Switch "switch" [
        Voice(Noise, [5000.0, 2000.0], [0.0, 0.03], 0.4),
        Voice(Noise, [2500.0, 600.0], [0.09, 0.08], 0.5),
    ],
    Locked "locked" [
        Voice(Saw, [130.0, 120.0], [0.0, 0.14], 0.25),
        Voice(Saw, [100.0, 90.0], [0.16, 0.22], 0.25),
    ],
    Click "click" [
        Voice(Noise, [6000.0, 3000.0], [0.0, 0.03], 0.3),
        Voice(Sine, [900.0, 500.0], [0.0, 0.06], 0.2),
    ],
    Take "take" [
        Voice(Sine, [660.0, 660.0], [0.0, 0.1], 0.3),
        Voice(Sine, [990.0, 990.0], [0.07, 0.18], 0.3),
    ],
    Chime "chime" [
        Voice(Sine, [784.0, 784.0], [0.0, 0.5], 0.25),
        Voice(Sine, [1175.0, 1175.0], [0.1, 0.6], 0.2),
        Voice(Sine, [1568.0, 1568.0], [0.2, 0.8], 0.15),
    ],
    Secret "secret" [
        Voice(Sine, [587.0, 587.0], [0.0, 0.4], 0.25),
        Voice(Sine, [740.0, 740.0], [0.14, 0.4], 0.25),
        Voice(Sine, [831.0, 831.0], [0.28, 0.4], 0.25),
        Voice(Sine, [1109.0, 1109.0], [0.42, 1.0], 0.25),
    ],
    Exit "exit" [
        Voice(Saw, [262.0, 262.0], [0.0, 1.6], 0.1),
        Voice(Sine, [330.0, 330.0], [0.15, 1.5], 0.2),
        Voice(Sine, [392.0, 392.0], [0.3, 1.4], 0.2),
        Voice(Sine, [523.0, 523.0], [0.45, 1.5], 0.25),
    ],
    Teleport "teleport" [
        Voice(Sine, [200.0, 1800.0], [0.0, 0.6], 0.25),
        Voice(Noise, [800.0, 7000.0], [0.0, 0.6], 0.15),
    ],
    Swish "swish" [Voice(Noise, [800.0, 4500.0], [0.0, 0.2], 0.35)],
    Shot "shot" [
        Voice(Noise, [7000.0, 400.0], [0.0, 0.35], 0.55),
        Voice(Sine, [180.0, 45.0], [0.0, 0.2], 0.4),
    ],
    Whoosh "whoosh" [
        Voice(Noise, [2500.0, 400.0], [0.0, 0.45], 0.4),
        Voice(Sine, [500.0, 160.0], [0.0, 0.35], 0.2),
    ],
    Blast "blast" [Voice(Noise, [2500.0, 70.0], [0.0, 1.1], 0.7), Voice(Sine, [80.0, 28.0], [0.0, 0.8], 0.4)],
    Hurt "hurt" [
        Voice(Saw, [190.0, 120.0], [0.0, 0.2], 0.35),
        Voice(Noise, [900.0, 400.0], [0.0, 0.12], 0.25),
    ],
    Pain "pain" [Voice(Saw, [320.0, 210.0], [0.0, 0.2], 0.3)],
    Die "die" [Voice(Saw, [260.0, 60.0], [0.0, 0.75], 0.35), Voice(Noise, [500.0, 100.0], [0.45, 0.3], 0.4)],
    Shout "shout" [
        Voice(Saw, [150.0, 215.0], [0.0, 0.16], 0.35),
        Voice(Saw, [215.0, 130.0], [0.13, 0.3], 0.35),
    ],
    Hiss "hiss" [Voice(Noise, [9000.0, 5000.0], [0.0, 0.55], 0.3)],
    Wail "wail" [Voice(Sine, [520.0, 780.0], [0.0, 0.9], 0.2), Voice(Sine, [530.0, 765.0], [0.0, 0.9], 0.2)],
}

impl Sound {
    pub fn named(name: &str) -> Option<Self> {
        ALL.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }

    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        ALL.iter().map(|entry| entry.1)
    }

    /// Returns the sound's samples, from -1 to 1. They are synthesised on first use and cached.
    pub fn samples(self) -> &'static [f32] {
        static CACHE: [OnceLock<Vec<f32>>; ALL.len()] = [const { OnceLock::new() }; ALL.len()];
        CACHE[self as usize].get_or_init(|| {
            let mut samples = Vec::new();
            let (_, _, voices) = ALL[self as usize];
            for voice in voices {
                voice.add_to(&mut samples);
            }
            // Soft clipping keeps the mix within -1 to 1.
            samples.into_iter().map(libm::tanhf).collect()
        })
    }
}

impl Voice {
    /// Mixes this oscillator's output into `samples`, and lengthens the buffer if it is too short.
    fn add_to(&self, samples: &mut Vec<f32>) {
        /// The length of the fade-in. A sound that starts at full volume makes a click.
        const ATTACK_SAMPLES: f32 = 120.0;
        let &Self(wave, [start_pitch, end_pitch], times, loudness) = self;
        let rate = SAMPLES_PER_SECOND as f32;
        let [start, count] = times.map(|seconds| (seconds * rate) as usize);
        samples.resize(samples.len().max(start + count), 0.0);
        let mut phase = 0.0_f32;
        let mut filtered = [0.0; 2];
        for (index, sample) in samples[start..start + count].iter_mut().enumerate() {
            let progress = index as f32 / count as f32;
            let pitch = start_pitch * libm::powf(end_pitch / start_pitch, progress);
            phase = (phase + pitch / rate).fract();
            let (raw, cutoff) = match wave {
                Sine => (libm::sinf(TAU * phase), rate),
                Saw => (2.0 * phase - 1.0, 8.0 * pitch),
                // The square root makes up for the loudness that the low-pass filter removes.
                Noise => {
                    ((2.0 * hash(index as i32, 0, start as u32) - 1.0) * (0.25 * rate / pitch).sqrt(), pitch)
                }
            };
            // Two one-pole low-pass filters run in series.
            let smoothing = 1.0 - libm::expf(-TAU * cutoff / rate);
            filtered[0] += (raw - filtered[0]) * smoothing;
            filtered[1] += (filtered[0] - filtered[1]) * smoothing;
            let fade_in = (index as f32 / ATTACK_SAMPLES).min(1.0);
            let fade_out = (1.0 - progress).powi(2);
            *sample += filtered[1] * loudness * fade_in * fade_out;
        }
    }
}
