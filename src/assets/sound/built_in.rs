//! The built-in sounds, each as a list of the tones that make it up.

use std::sync::Arc;

use super::file::SoundFile;
use super::synthesis::Tone;
use super::synthesis::Wave::{Noise, Saw, Sine};

/// How a built-in sound is made.
pub struct Recipe {
    pub name: &'static str,
    pub tones: &'static [Tone],
    /// The length in seconds, if the sound is made to loop.
    pub loop_seconds: Option<f32>,
    /// Tones that swell and fade evenly. Those that overlap by half make a steady sound.
    pub swells: &'static [Tone],
}

macro_rules! sounds {
    ($($variant:ident $name:literal $tones:tt $(repeats every $seconds:literal over $swells:tt)?,)*) => {
        #[derive(Clone, Debug)]
        pub enum Sound { $($variant,)* File(Arc<SoundFile>) }

        pub const BUILT_IN: &[(Sound, Recipe)] = &[$((Sound::$variant, Recipe {
            name: $name,
            tones: &$tones,
            loop_seconds: [$(Some($seconds),)? None][0],
            swells: [$(&$swells as &[Tone],)? &[]][0],
        }),)*];
    };
}

/// A plucked note, by its pitch and its start.
const fn note(pitch: f32, start: f32) -> Tone {
    Tone(Sine, [pitch; 2], [start, 2.4], 0.13)
}

/// A rising blip, like that of a bubble.
const fn bubble(pitch: f32, start: f32) -> Tone {
    Tone(Sine, [pitch, 1.7 * pitch], [start, 0.07], 0.05)
}

const fn crackle(start: f32, loudness: f32) -> Tone {
    Tone(Noise, [3500.0, 1200.0], [start, 0.025], loudness)
}

sounds! {
    Step "step" [
        Tone(Noise, [900.0, 200.0], [0.0, 0.09], 0.16),
        Tone(Sine, [110.0, 60.0], [0.0, 0.07], 0.12),
    ],
    Door "door" [Tone(Noise, [300.0, 500.0], [0.0, 0.9], 0.45), Tone(Saw, [55.0, 70.0], [0.0, 0.9], 0.12)],
    Lift "lift" [Tone(Saw, [45.0, 62.0], [0.0, 1.3], 0.2), Tone(Noise, [160.0, 220.0], [0.0, 1.3], 0.4)],
    Thud "thud" [Tone(Sine, [90.0, 40.0], [0.0, 0.25], 0.5), Tone(Noise, [600.0, 100.0], [0.0, 0.15], 0.3)],
    Switch "switch" [
        Tone(Noise, [5000.0, 2000.0], [0.0, 0.03], 0.4),
        Tone(Noise, [2500.0, 600.0], [0.09, 0.08], 0.5),
    ],
    Locked "locked" [
        Tone(Saw, [130.0, 120.0], [0.0, 0.14], 0.25),
        Tone(Saw, [100.0, 90.0], [0.16, 0.22], 0.25),
    ],
    Click "click" [
        Tone(Noise, [6000.0, 3000.0], [0.0, 0.03], 0.3),
        Tone(Sine, [900.0, 500.0], [0.0, 0.06], 0.2),
    ],
    Take "take" [
        Tone(Sine, [660.0, 660.0], [0.0, 0.1], 0.3),
        Tone(Sine, [990.0, 990.0], [0.07, 0.18], 0.3),
    ],
    Chime "chime" [
        Tone(Sine, [784.0, 784.0], [0.0, 0.5], 0.25),
        Tone(Sine, [1175.0, 1175.0], [0.1, 0.6], 0.2),
        Tone(Sine, [1568.0, 1568.0], [0.2, 0.8], 0.15),
    ],
    Secret "secret" [
        Tone(Sine, [587.0, 587.0], [0.0, 0.4], 0.25),
        Tone(Sine, [740.0, 740.0], [0.14, 0.4], 0.25),
        Tone(Sine, [831.0, 831.0], [0.28, 0.4], 0.25),
        Tone(Sine, [1109.0, 1109.0], [0.42, 1.0], 0.25),
    ],
    Exit "exit" [
        Tone(Saw, [262.0, 262.0], [0.0, 1.6], 0.1),
        Tone(Sine, [330.0, 330.0], [0.15, 1.5], 0.2),
        Tone(Sine, [392.0, 392.0], [0.3, 1.4], 0.2),
        Tone(Sine, [523.0, 523.0], [0.45, 1.5], 0.25),
    ],
    Teleport "teleport" [
        Tone(Sine, [200.0, 1800.0], [0.0, 0.6], 0.25),
        Tone(Noise, [800.0, 7000.0], [0.0, 0.6], 0.15),
    ],
    Swish "swish" [Tone(Noise, [800.0, 4500.0], [0.0, 0.2], 0.35)],
    Shot "shot" [
        Tone(Noise, [7000.0, 400.0], [0.0, 0.35], 0.55),
        Tone(Sine, [180.0, 45.0], [0.0, 0.2], 0.4),
    ],
    Whoosh "whoosh" [
        Tone(Noise, [2500.0, 400.0], [0.0, 0.45], 0.4),
        Tone(Sine, [500.0, 160.0], [0.0, 0.35], 0.2),
    ],
    Blast "blast" [Tone(Noise, [2500.0, 70.0], [0.0, 1.1], 0.7), Tone(Sine, [80.0, 28.0], [0.0, 0.8], 0.4)],
    Hurt "hurt" [
        Tone(Saw, [190.0, 120.0], [0.0, 0.2], 0.35),
        Tone(Noise, [900.0, 400.0], [0.0, 0.12], 0.25),
    ],
    Pain "pain" [Tone(Saw, [320.0, 210.0], [0.0, 0.2], 0.3)],
    Die "die" [Tone(Saw, [260.0, 60.0], [0.0, 0.75], 0.35), Tone(Noise, [500.0, 100.0], [0.45, 0.3], 0.4)],
    Shout "shout" [
        Tone(Saw, [150.0, 215.0], [0.0, 0.16], 0.35),
        Tone(Saw, [215.0, 130.0], [0.13, 0.3], 0.35),
    ],
    Hiss "hiss" [Tone(Noise, [9000.0, 5000.0], [0.0, 0.55], 0.3)],
    Wail "wail" [Tone(Sine, [520.0, 780.0], [0.0, 0.9], 0.2), Tone(Sine, [530.0, 765.0], [0.0, 0.9], 0.2)],
    Wind "wind" [] repeats every 8.0 over [
        Tone(Noise, [180.0, 420.0], [0.0, 5.5], 0.2),
        Tone(Noise, [520.0, 240.0], [2.4, 4.5], 0.16),
        Tone(Noise, [260.0, 190.0], [5.0, 5.8], 0.18),
    ],
    Water "water" [
        bubble(620.0, 0.2), bubble(840.0, 0.75), bubble(510.0, 1.1), bubble(930.0, 1.9), bubble(700.0, 2.15),
        bubble(560.0, 3.0), bubble(880.0, 3.4), bubble(760.0, 4.3), bubble(480.0, 4.6), bubble(990.0, 5.4),
    ] repeats every 6.0 over [
        Tone(Noise, [1100.0, 1500.0], [0.0, 6.0], 0.11),
        Tone(Noise, [1500.0, 1100.0], [3.0, 6.0], 0.11),
    ],
    Fire "fire" [
        crackle(0.3, 0.2), crackle(0.42, 0.1), crackle(1.3, 0.25), crackle(2.1, 0.12), crackle(2.16, 0.18),
        crackle(3.2, 0.22), crackle(3.9, 0.1), crackle(4.55, 0.16),
    ] repeats every 5.0 over [
        Tone(Noise, [120.0, 200.0], [0.0, 5.0], 0.17),
        Tone(Noise, [200.0, 120.0], [2.5, 5.0], 0.17),
    ],
    Hum "hum" [] repeats every 4.0 over [
        Tone(Saw, [55.0, 55.0], [0.0, 4.0], 0.12),
        Tone(Saw, [55.0, 55.0], [2.0, 4.0], 0.12),
        Tone(Sine, [165.0, 165.0], [1.0, 4.0], 0.04),
    ],
    Calm "calm" [
        note(440.0, 0.0), note(523.3, 1.0), note(659.3, 1.5), note(587.3, 3.0),
        note(523.3, 4.0), note(440.0, 5.0), note(392.0, 5.5), note(440.0, 7.0),
        note(392.0, 8.0), note(523.3, 9.0), note(784.0, 9.5), note(659.3, 11.0),
        note(587.3, 12.0), note(493.9, 13.0), note(392.0, 14.0),
    ] repeats every 16.0 over [
        Tone(Sine, [110.0; 2], [15.0, 6.0], 0.1), Tone(Sine, [164.8; 2], [15.0, 6.0], 0.06),
        Tone(Sine, [87.3; 2], [3.0, 6.0], 0.1), Tone(Sine, [174.6; 2], [3.0, 6.0], 0.06),
        Tone(Sine, [130.8; 2], [7.0, 6.0], 0.1), Tone(Sine, [196.0; 2], [7.0, 6.0], 0.06),
        Tone(Sine, [98.0; 2], [11.0, 6.0], 0.1), Tone(Sine, [146.8; 2], [11.0, 6.0], 0.06),
    ],
}
