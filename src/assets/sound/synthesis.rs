//! Makes samples from tones: oscillators with a gliding pitch, a low-pass filter and an envelope.

use std::f32::consts::{PI, TAU};

use super::SAMPLES_PER_SECOND;
use crate::assets::hash;

const RATE: f32 = SAMPLES_PER_SECOND as f32;
/// The length of a tone's fade-in. A sound that starts at full volume makes a click.
const ATTACK_SECONDS: f32 = 0.006;
/// No built-in sound is louder than this, which leaves room for others beside it.
const MAX_PEAK: f32 = 0.7;

#[derive(Clone, Copy)]
pub enum Wave {
    Sine,
    /// A sawtooth wave, which buzzes like a voice or a motor.
    Saw,
    /// White noise, passed through a low-pass filter whose cutoff is the tone's pitch.
    Noise,
}

/// `Tone(wave, [start pitch, end pitch], [start time, duration], loudness)`. Pitches are in hertz, and times in seconds.
pub struct Tone(pub Wave, pub [f32; 2], pub [f32; 2], pub f32);

/// Mixes tones that die away with tones that swell. In a loop, whatever runs past the end continues at the start.
pub fn synthesise(tones: &[Tone], swells: &[Tone], loop_seconds: Option<f32>) -> Vec<f32> {
    let end = tones.iter().map(|Tone(_, _, [start, duration], _)| start + duration).fold(0.0, f32::max);
    let mut samples = vec![0.0; (loop_seconds.unwrap_or(end) * RATE).ceil() as usize];
    for tone in tones {
        tone.add_to(&mut samples, |seconds, progress| {
            libm::sinf(PI / 2.0 * (seconds / ATTACK_SECONDS).min(1.0)).powi(2) * (1.0 - progress).powi(2)
        });
    }
    for tone in swells {
        tone.add_to(&mut samples, |_, progress| libm::sinf(PI * progress));
    }
    let peak = samples.iter().fold(MAX_PEAK, |peak, sample| peak.max(sample.abs()));
    samples.iter().map(|sample| sample * MAX_PEAK / peak).collect()
}

/// Returns a sawtooth whose jump is spread over two samples (a polynomial band-limited step). A sharp jump would alias.
fn saw(phase: f32, step: f32) -> f32 {
    let after_jump = (1.0 - phase / step).max(0.0);
    let before_jump = (1.0 - (1.0 - phase) / step).max(0.0);
    2.0 * phase - 1.0 + after_jump.powi(2) - before_jump.powi(2)
}

impl Tone {
    /// Mixes the tone into `samples`. `envelope` receives the seconds since its start, and its progress from 0 to 1.
    fn add_to(&self, samples: &mut [f32], envelope: impl Fn(f32, f32) -> f32) {
        /// Anything below this pitch is removed. It cannot be heard, and only uses up the speaker's range.
        const LOWEST_PITCH: f32 = 25.0;
        let &Self(wave, [start_pitch, end_pitch], times, loudness) = self;
        let [start, count] = times.map(|seconds| (seconds * RATE) as usize);
        let glide = libm::pow((end_pitch / start_pitch).into(), 1.0 / count as f64);
        let smoothing = |cutoff: f32| (TAU * cutoff / (RATE + TAU * cutoff)).min(1.0);
        let mut exact_pitch = f64::from(start_pitch);
        let mut phase = 0.0_f32;
        let mut filtered = [0.0; 2];
        let mut rumble = 0.0;
        for index in 0..count {
            exact_pitch *= glide;
            let pitch = exact_pitch as f32;
            phase = (phase + pitch / RATE).fract();
            let (raw, cutoff) = match wave {
                Wave::Sine => (libm::sinf(TAU * phase), RATE),
                Wave::Saw => (saw(phase, pitch / RATE), 8.0 * pitch),
                // The square root makes up for the loudness that the low-pass filter removes.
                Wave::Noise => {
                    ((2.0 * hash(index as i32, 0, start as u32) - 1.0) * (0.25 * RATE / pitch).sqrt(), pitch)
                }
            };
            // Two one-pole low-pass filters run in series.
            filtered[0] += (raw - filtered[0]) * smoothing(cutoff);
            filtered[1] += (filtered[0] - filtered[1]) * smoothing(cutoff);
            rumble += (filtered[1] - rumble) * smoothing(LOWEST_PITCH);
            let gain = loudness * envelope(index as f32 / RATE, index as f32 / count as f32);
            samples[(start + index) % samples.len()] += (filtered[1] - rumble) * gain;
        }
    }
}
