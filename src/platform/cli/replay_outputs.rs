//! The files that `replay -o` can write: what the player sees, as a GIF, and what they hear, as a WAV.

use indicatif::ProgressBar;

use super::flags::ImageFlags;
use super::outcome::Outcome;
use super::output::progress;
use crate::assets::SAMPLES_PER_SECOND;
use crate::game::Session;
use crate::render::{DrawOptions, Waiting};
use crate::{Camera, Frame, Mixer, Renderer, TICKS_PER_SECOND, World};

/// The number of ticks between the frames of a GIF. A GIF counts time in hundredths of a second, and three ticks are
/// exactly five of those.
pub const TICKS_PER_FRAME: u64 = 3;
/// The limit on the pixels in all frames of a GIF together, which allows about six minutes at the default size.
const MAX_CLIP_PIXELS: u64 = 1 << 30;
const MAX_SOUND_MINUTES: u64 = 30;
const SAMPLES_PER_TICK: usize = (SAMPLES_PER_SECOND / TICKS_PER_SECOND) as usize;

pub struct Clip {
    encoder: gif::Encoder<Vec<u8>>,
    renderer: Renderer,
    frame: Frame,
    progress: ProgressBar,
}

pub struct Soundtrack {
    mixer: Mixer,
    samples: Vec<i16>,
}

impl Clip {
    pub fn new(ticks: u64, flags: &ImageFlags) -> Outcome<Self> {
        let frame = flags.frame([480, 270]);
        let frames = ticks / TICKS_PER_FRAME + 1;
        let [width, height] = frame.size();
        if frames * u64::from(width * height) > MAX_CLIP_PIXELS {
            return Err(format!("the clip would pass the limit of {MAX_CLIP_PIXELS} pixels in all; shorten the inputs, or lower --size").into());
        }
        let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, &[])
            .map_err(|error| error.to_string())?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(|error| error.to_string())?;
        Ok(Self { encoder, renderer: flags.renderer(), frame, progress: progress(frames, "frames")? })
    }

    pub fn add_frame(&mut self, session: &mut Session, camera: &Camera) -> Outcome {
        /// The colour quantiser's setting, from 1 (the best colours) to 30 (the fastest).
        const QUANTISER_SPEED: i32 = 20;
        let options = DrawOptions { waiting: Waiting::UnlessMoving, ..DrawOptions::default() };
        session.draw(&mut self.renderer, camera, &mut self.frame, options);
        let [width, height] = self.frame.size().map(|side| side as u16);
        let mut gif_frame =
            gif::Frame::from_rgba_speed(width, height, &mut self.frame.to_rgba(), QUANTISER_SPEED);
        gif_frame.delay = (100 * TICKS_PER_FRAME / u64::from(TICKS_PER_SECOND)) as u16;
        self.progress.inc(1);
        Ok(self.encoder.write_frame(&gif_frame).map_err(|error| error.to_string())?)
    }

    pub fn finish(self) -> Result<Vec<u8>, String> {
        self.progress.finish_and_clear();
        self.encoder.into_inner().map_err(|error| error.to_string())
    }
}

impl Soundtrack {
    pub fn new(ticks: u64) -> Outcome<Self> {
        if ticks > MAX_SOUND_MINUTES * 60 * u64::from(TICKS_PER_SECOND) {
            return Err(format!(
                "the sound would pass the limit of {MAX_SOUND_MINUTES} minutes; shorten the inputs"
            )
            .into());
        }
        Ok(Self { mixer: Mixer::default(), samples: Vec::new() })
    }

    /// Adds what is heard from a world's latest tick until its next.
    pub fn add_tick(&mut self, world: &World) {
        self.mixer.hear(world);
        let mut samples = [0.0; 2 * SAMPLES_PER_TICK];
        self.mixer.fill(&mut samples);
        self.samples.extend(samples.iter().map(|sample| (sample * f32::from(i16::MAX)).round() as i16));
    }

    pub fn finish(self) -> Result<Vec<u8>, String> {
        let format = hound::WavSpec {
            channels: 2,
            sample_rate: SAMPLES_PER_SECOND,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        crate::assets::wav(format, self.samples).map_err(|error| error.to_string())
    }
}
