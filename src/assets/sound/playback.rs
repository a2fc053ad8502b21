//! Yields the samples of a sound, from memory or from a decoder.

use std::sync::Arc;

use super::Stereo;
use super::stream::Stream;

/// A sound that is being played. It yields the remaining samples.
pub enum Playback {
    Clip { samples: Arc<[Stereo]>, position: usize, is_looped: bool },
    Stream(Box<Stream>),
}

impl Iterator for Playback {
    type Item = Stereo;

    fn next(&mut self) -> Option<Stereo> {
        match self {
            Self::Clip { samples, position, is_looped } => {
                if *is_looped && *position == samples.len() {
                    *position = 0;
                }
                *position += 1;
                samples.get(*position - 1).copied()
            }
            Self::Stream(stream) => stream.next(),
        }
    }
}
