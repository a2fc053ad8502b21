//! Adds up the sounds that are playing, fades them, and keeps their sum from clipping.

use super::listener::{Loop, Voice};
use crate::assets::{Playback, SAMPLES_PER_SECOND, Stereo};

/// When more effects or loops than these are playing, the quietest fade out.
const MAX_EFFECTS: usize = 24;
const MAX_LOOPS: usize = 16;
/// The times that a gain takes to go from 0 to 1. An effect fades only when it makes room for another.
const EFFECT_FADE_SECONDS: f32 = 0.01;
const AMBIENCE_FADE_SECONDS: f32 = 0.3;
const MUSIC_FADE_SECONDS: f32 = 2.0;
/// The number of samples that are mixed at a time, which is also how far the limiter looks ahead.
const BLOCK: usize = 64;
/// The limiter keeps every sample within this, and recovers by this much with each block.
const CEILING: f32 = 0.95;
const RECOVERY: f32 = 0.004;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volumes {
    pub effects: f32,
    pub music: f32,
}

pub struct ChannelMixer {
    pub volumes: Volumes,
    channels: Vec<Channel>,
    /// The block that is being played, with the number of its samples that have been, and the block after it.
    block: [Stereo; BLOCK],
    played: usize,
    next_block: [Stereo; BLOCK],
    limiter_gain: f32,
}

struct Channel {
    playback: Playback,
    gains: Stereo,
    /// The gains that the channel is fading towards. It stops once it has faded to silence.
    target: Stereo,
    is_placed: bool,
    /// What the channel loops, or `None` for an effect.
    looping: Option<Loop>,
}

fn loudness(gains: Stereo) -> f32 {
    gains[0] + gains[1]
}

fn peak(block: &[Stereo]) -> f32 {
    block.as_flattened().iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}

impl ChannelMixer {
    pub fn new(volumes: Volumes) -> Self {
        let silence = [[0.0; 2]; BLOCK];
        Self {
            volumes,
            channels: Vec::new(),
            block: silence,
            played: BLOCK,
            next_block: silence,
            limiter_gain: 1.0,
        }
    }

    pub fn play(&mut self, voices: impl Iterator<Item = Voice>) {
        for Voice { playback, gains, is_placed } in voices {
            let effects = self
                .channels
                .iter_mut()
                .filter(|channel| channel.looping.is_none() && channel.target != [0.0; 2]);
            let mut count = 0;
            let quietest = effects
                .inspect(|_| count += 1)
                .min_by(|a, b| loudness(a.target).total_cmp(&loudness(b.target)));
            match quietest.filter(|_| count >= MAX_EFFECTS) {
                Some(quietest) if loudness(quietest.target) > loudness(gains) => continue,
                Some(quietest) => quietest.target = [0.0; 2],
                None => {}
            }
            if self.channels.len() < 2 * (MAX_EFFECTS + MAX_LOOPS) {
                self.channels.push(Channel { playback, gains, target: gains, is_placed, looping: None });
            }
        }
    }

    /// Fades towards a new set of loops. One that is playing already goes on from where it is.
    pub fn set_loops(&mut self, loops: &mut [Loop]) {
        let rank = |sound: &Loop| if sound.is_music { f32::INFINITY } else { loudness(sound.gains) };
        loops.sort_unstable_by(|a, b| rank(b).total_cmp(&rank(a)));
        for channel in self.channels.iter_mut().filter(|channel| channel.looping.is_some()) {
            channel.target = [0.0; 2];
        }
        for wanted in loops.iter().take(MAX_LOOPS).filter(|wanted| wanted.gains != [0.0; 2]) {
            let is_playing_it = |channel: &&mut Channel| {
                channel.looping.as_ref().is_some_and(|own| own.is_same_sound(wanted))
            };
            match self.channels.iter_mut().find(is_playing_it) {
                Some(channel) => channel.target = wanted.gains,
                None => self.channels.push(Channel {
                    playback: wanted.sound.play(true),
                    gains: [0.0; 2],
                    target: wanted.gains,
                    is_placed: wanted.is_placed,
                    looping: Some(wanted.clone()),
                }),
            }
        }
    }

    /// Writes the next samples.
    pub fn fill(&mut self, out: &mut [Stereo]) {
        for sample in out {
            if self.played == BLOCK {
                self.mix_block();
            }
            *sample = self.block[self.played];
            self.played += 1;
        }
    }

    /// Mixes one block ahead of the one that is played, so that the limiter can turn down smoothly before a peak.
    fn mix_block(&mut self) {
        self.block = std::mem::replace(&mut self.next_block, [[0.0; 2]; BLOCK]);
        self.played = 0;
        self.channels.retain_mut(|channel| channel.add_to(&mut self.next_block, self.volumes));
        let start = self.limiter_gain;
        self.limiter_gain =
            (CEILING / peak(&self.block).max(peak(&self.next_block))).min(start + RECOVERY).min(1.0);
        for (index, sample) in self.block.iter_mut().enumerate() {
            let gain = start + (self.limiter_gain - start) * index as f32 / BLOCK as f32;
            *sample = sample.map(|sample| sample * gain);
        }
    }
}

impl Channel {
    /// Adds the channel's next samples to a block, and returns whether it has more.
    fn add_to(&mut self, block: &mut [Stereo], volumes: Volumes) -> bool {
        let (volume, fade_seconds) = match &self.looping {
            None => (volumes.effects, EFFECT_FADE_SECONDS),
            Some(Loop { is_music: false, .. }) => (volumes.effects, AMBIENCE_FADE_SECONDS),
            Some(_) => (volumes.music, MUSIC_FADE_SECONDS),
        };
        let max_step = 1.0 / (fade_seconds * SAMPLES_PER_SECOND as f32);
        for sum in block {
            let Some(mut sample) = self.playback.next() else { return false };
            if self.is_placed {
                sample = [sample[0].midpoint(sample[1]); 2];
            }
            for ear in 0..2 {
                self.gains[ear] += (self.target[ear] - self.gains[ear]).clamp(-max_step, max_step);
                sum[ear] += sample[ear] * self.gains[ear] * volume;
            }
        }
        self.gains != [0.0; 2] || self.target != [0.0; 2]
    }
}
