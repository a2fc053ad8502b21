//! Sounds: the built-in ones, which are synthesised, and those that are decoded from a map's files.

mod built_in;
mod file;
mod playback;
mod sample;
mod stream;
mod synthesis;

use std::sync::{Arc, OnceLock};

use built_in::BUILT_IN;
pub use built_in::Sound;
pub use file::SoundFile;
pub use playback::Playback;
pub use sample::{SAMPLES_PER_SECOND, Stereo};

impl Sound {
    pub fn named(name: &str) -> Option<Self> {
        BUILT_IN.iter().find(|(_, recipe)| recipe.name == name).map(|(sound, _)| sound.clone())
    }

    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        BUILT_IN.iter().map(|(_, recipe)| recipe.name)
    }

    /// Returns the name of a built-in sound, or the path of a file.
    pub fn name(&self) -> &str {
        match self {
            Self::File(file) => &file.name,
            _ => BUILT_IN[self.index()].1.name,
        }
    }

    /// Starts the sound. A built-in one is synthesised on first use, and cached.
    pub fn play(&self, is_looped: bool) -> Playback {
        static CACHE: [OnceLock<Arc<[Stereo]>>; BUILT_IN.len()] = [const { OnceLock::new() }; BUILT_IN.len()];
        if let Self::File(file) = self {
            return file.play(is_looped);
        }
        let samples = CACHE[self.index()].get_or_init(|| {
            let recipe = &BUILT_IN[self.index()].1;
            let samples = synthesis::synthesise(recipe.tones, recipe.swells, recipe.loop_seconds);
            samples.into_iter().map(|sample| [sample; 2]).collect()
        });
        Playback::Clip { samples: samples.clone(), position: 0, is_looped }
    }

    /// Does the slow part of starting the sound for the first time.
    #[cfg(feature = "app")]
    pub fn prepare(&self) {
        if !matches!(self, Self::File(_)) {
            self.play(false);
        }
    }

    fn index(&self) -> usize {
        let is_this = |(sound, _): &(Self, _)| std::mem::discriminant(sound) == std::mem::discriminant(self);
        BUILT_IN.iter().position(is_this).expect("the sound is built in")
    }
}
