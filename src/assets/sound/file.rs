//! A WAV, OGG or FLAC file in memory.

use std::sync::Arc;

use super::stream::Stream;
use super::{Playback, SAMPLES_PER_SECOND, Stereo};

/// A sound that is shorter than this many samples is decoded once. A longer one is decoded while it plays.
const MAX_CLIP_SAMPLES: usize = 4 * SAMPLES_PER_SECOND as usize;

pub struct SoundFile {
    pub name: String,
    bytes: Arc<[u8]>,
    clip: Option<Arc<[Stereo]>>,
}

impl SoundFile {
    /// Decodes the start of a file, or all of a short one. The error says why it cannot be played.
    pub fn new(name: &str, bytes: Arc<[u8]>) -> Result<Self, String> {
        let mut stream = Stream::open(bytes.clone(), false)?;
        let samples: Arc<[Stereo]> = stream.by_ref().take(MAX_CLIP_SAMPLES).collect();
        if samples.is_empty() {
            return Err(stream.error.unwrap_or_else(|| "it has no samples".into()));
        }
        Ok(Self { name: name.to_owned(), bytes, clip: (samples.len() < MAX_CLIP_SAMPLES).then_some(samples) })
    }

    /// Returns the number of bytes of memory that the sound takes.
    pub fn memory(&self) -> usize {
        self.bytes.len() + self.clip.as_deref().map_or(0, size_of_val)
    }

    /// A loop is always streamed, so that it is resampled across its seam and does not click there.
    pub fn play(&self, is_looped: bool) -> Playback {
        let clip = |samples| Playback::Clip { samples, position: 0, is_looped: false };
        match &self.clip {
            Some(samples) if !is_looped => clip(samples.clone()),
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
