//! A WAV, OGG or FLAC file in memory.

use std::sync::{Arc, OnceLock};

use super::stream::Stream;
use super::{Playback, SAMPLES_PER_SECOND, Stereo};

/// A sound that is shorter than this many samples is decoded once. A longer one is decoded while it plays.
const MAX_CLIP_SAMPLES: usize = 4 * SAMPLES_PER_SECOND as usize;

pub struct SoundFile {
    pub name: String,
    pub bytes: Arc<[u8]>,
    /// All the samples of a short sound, or why it cannot be played.
    clip: OnceLock<Result<Option<Arc<[Stereo]>>, String>>,
}

impl SoundFile {
    /// Decodes the start of a file, or all of a short one. The error says why it cannot be played.
    pub fn new(name: &str, bytes: Arc<[u8]>) -> Result<Self, String> {
        let file = Self::trusted(name.to_owned(), bytes);
        file.clip()?;
        Ok(file)
    }

    /// Takes a file that is known to be valid, and decodes it only when it is first played.
    pub fn trusted(name: String, bytes: Arc<[u8]>) -> Self {
        Self { name, bytes, clip: OnceLock::new() }
    }

    fn clip(&self) -> Result<Option<Arc<[Stereo]>>, String> {
        let decode = || {
            let mut stream = Stream::open(self.bytes.clone(), false)?;
            let samples: Arc<[Stereo]> = stream.by_ref().take(MAX_CLIP_SAMPLES).collect();
            if samples.is_empty() {
                return Err(stream.error.unwrap_or_else(|| "it has no samples".into()));
            }
            Ok((samples.len() < MAX_CLIP_SAMPLES).then_some(samples))
        };
        self.clip.get_or_init(decode).clone()
    }

    /// Returns the number of bytes of memory that the sound takes.
    pub fn memory(&self) -> usize {
        self.bytes.len() + self.clip().ok().flatten().as_deref().map_or(0, size_of_val)
    }

    /// A loop is always streamed, so that it is resampled across its seam and does not click there.
    pub fn play(&self, is_looped: bool) -> Playback {
        let clip = |samples| Playback::Clip { samples, position: 0, is_looped: false };
        match self.clip() {
            Ok(Some(samples)) if !is_looped => clip(samples),
            _ => Stream::open(self.bytes.clone(), is_looped)
                .map_or_else(|_| clip(Arc::default()), |stream| Playback::Stream(stream.into())),
        }
    }
}

impl std::fmt::Debug for SoundFile {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_tuple("SoundFile").field(&self.name).finish()
    }
}
