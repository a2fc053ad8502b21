//! Reads the sound files and the font that a document refers to.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::assemble::Mentions;
use super::reader::{FileReader, NamedFile, is_file_path, suggest_file};
use crate::assets::{Font, SoundFile};
use crate::files::FileInfo;
use crate::map::{Code, KeyPath, Problem, limits};

/// Files of one type by the paths that the document gives them, each with its info from when it was read.
#[derive(Debug)]
pub struct LoadedFiles<T>(HashMap<String, (Option<FileInfo>, Arc<T>)>);

/// A type of file that a map can name.
pub trait Loadable: Sized {
    /// The format that the schema gives such a file's name, which is also the word for it in messages.
    const FORMAT: &'static str;
    const CODE: Code;
    const HELP: &'static str;

    /// Returns the loaded file and the bytes of memory that it takes, or why it cannot be used.
    fn load(name: &str, bytes: Vec<u8>) -> Result<(Self, usize), String>;
}

impl Loadable for SoundFile {
    const FORMAT: &'static str = "sound";
    const CODE: Code = Code::BadSound;
    const HELP: &'static str = "save it as WAV, Ogg Vorbis or FLAC";

    fn load(name: &str, bytes: Vec<u8>) -> Result<(Self, usize), String> {
        let sound = Self::new(name, bytes.into())?;
        let memory = sound.memory();
        Ok((sound, memory))
    }
}

impl Loadable for Font {
    const FORMAT: &'static str = "font";
    const CODE: Code = Code::BadFont;
    const HELP: &'static str = "use a .ttf or .otf file";

    fn load(_: &str, bytes: Vec<u8>) -> Result<(Self, usize), String> {
        let memory = bytes.len();
        Ok((Self::from_file(bytes).ok_or("it is not a TrueType or OpenType font")?, memory))
    }
}

impl<T> Default for LoadedFiles<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T> FromIterator<(String, T)> for LoadedFiles<T> {
    fn from_iter<Files: IntoIterator<Item = (String, T)>>(files: Files) -> Self {
        Self(files.into_iter().map(|(name, file)| (name, (None, file.into()))).collect())
    }
}

impl<T: Loadable> LoadedFiles<T> {
    pub fn get(&self, name: &str) -> Option<&Arc<T>> {
        self.0.get(name).map(|(_, file)| file)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<T>> {
        self.0.values().map(|(_, file)| file)
    }

    /// Reads the files that the document mentions, and passes any problems to `report`. A file that has not changed
    /// since `self` was read is shared.
    pub fn read_again(
        &self,
        mentions: &Mentions,
        folder: &Path,
        reader: &mut FileReader,
        mut report: impl FnMut(Problem),
    ) -> Self {
        let mut loaded = Self::default();
        let mut memory = 0;
        let is_file =
            |format: &str, name: &str| format == T::FORMAT && (format == "font" || is_file_path(name));
        for ((_, name), places) in mentions.places.iter().filter(|((format, name), _)| is_file(format, name))
        {
            let file = NamedFile::new(&reader.source, folder, name);
            file.warning(name, places[0].clone()).into_iter().for_each(&mut report);
            let info = reader.watch(&file.path);
            let unchanged =
                self.0.get(name).filter(|(old, _)| *old == info).map(|(_, known)| Ok((known.clone(), 0)));
            match unchanged.unwrap_or_else(|| load(name, &file, reader, places[0].clone())) {
                Ok((contents, size)) => {
                    memory += size;
                    loaded.0.insert(name.clone(), (info, contents));
                }
                Err(problem) => report(*problem),
            }
            if memory > limits::MAX_SOUND_MEMORY || loaded.0.len() > limits::MAX_FILES {
                let (count, size) = (limits::MAX_FILES, limits::MAX_SOUND_MEMORY >> 20);
                let message =
                    format!("the map's {}s pass the limit of {count} files or {size} MiB in all", T::FORMAT);
                report(Problem::new(Code::Limit, places[0].clone(), message, "use fewer, or compress them"));
                break;
            }
        }
        loaded
    }
}

fn load<T: Loadable>(
    name: &str,
    file: &NamedFile,
    reader: &mut FileReader,
    place: KeyPath,
) -> Result<(Arc<T>, usize), Box<Problem>> {
    let problem = |code, cause: &str, help: &str| {
        Box::new(Problem::new(code, place.clone(), format!("the {} {name:?}: {cause}", T::FORMAT), help))
    };
    let bytes = reader.read(&file.path, limits::MAX_SOUND_BYTES).map_err(|error| {
        let similar = suggest_file(&reader.source, &file.path, |_| !file.is_outside, []);
        match error.code {
            Code::Limit => problem(Code::Limit, &error.message, &error.help),
            _ => problem(
                T::CODE,
                &error.message,
                similar.as_deref().unwrap_or("its path starts from the file that names it"),
            ),
        }
    })?;
    let (contents, memory) = T::load(name, bytes).map_err(|cause| problem(T::CODE, &cause, T::HELP))?;
    Ok((contents.into(), memory))
}
