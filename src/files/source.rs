//! The place that files are read from: a folder on disk, or memory.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::normalised;

/// The place that a map, its images and the maps after it are read from. The default is the working folder.
///
/// ```
/// use sectorcast::{FileSource, Map, OpenOptions};
///
/// let json = r#"{ "sectors": [{ "outline": { "rect": [0, 0, 8, 6] } }] }"#;
/// let mut options = OpenOptions::default();
/// options.files = FileSource::memory([("levels/hall.json", json)]);
/// assert_eq!(Map::open_with("levels/hall.json", &options).problems(), []);
/// assert!(Map::open_with("levels/cellar.json", &options).has_errors());
/// ```
#[derive(Clone)]
pub struct FileSource(Storage);

#[derive(Clone)]
enum Storage {
    Folder(PathBuf),
    /// The contents of each file, by its normalised path.
    Memory(Arc<BTreeMap<PathBuf, Vec<u8>>>),
    Layers(Arc<Layers>),
}

/// Two sources, of which the upper one's files hide those of the lower.
#[derive(Debug)]
struct Layers {
    upper: FileSource,
    lower: FileSource,
}

impl Layers {
    fn source_of(&self, path: &Path) -> &FileSource {
        if self.upper.has_file(path) { &self.upper } else { &self.lower }
    }
}

/// A file's metadata, which is compared to detect that the file has changed. Two versions of a file are very unlikely
/// to have equal metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileInfo {
    /// Whether the path names an ordinary file, and not a folder, a pipe or a device.
    pub is_regular_file: bool,
    pub size: u64,
    pub modified: Option<SystemTime>,
    created: Option<SystemTime>,
}

impl FileSource {
    /// Returns a source that reads from disk. Relative paths start at `folder`, but they may lead out of it.
    pub fn folder(folder: impl Into<PathBuf>) -> Self {
        Self(Storage::Folder(folder.into()))
    }

    /// Returns a source that holds only the given files, each a path and its contents, and never touches the disk.
    pub fn memory(files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Vec<u8>>)>) -> Self {
        let files = files.into_iter().map(|(path, contents)| (normalised(path.as_ref()), contents.into()));
        Self(Storage::Memory(Arc::new(files.collect())))
    }

    /// Returns the source with one more file, which is in memory and hides any other of the same path.
    #[must_use]
    pub fn with(self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> Self {
        Self::memory([(path, contents)]).over(self)
    }

    /// Returns a source in which this one's files hide those of another.
    pub(crate) fn over(self, lower: Self) -> Self {
        Self(Storage::Layers(Layers { upper: self, lower }.into()))
    }

    pub(crate) fn info(&self, path: &Path) -> io::Result<FileInfo> {
        match &self.0 {
            Storage::Layers(layers) => layers.upper.info(path).or_else(|_| layers.lower.info(path)),
            Storage::Folder(root) => {
                // A running game polls its map's files for changes many times a second, so the usual case, an empty
                // root path, must not allocate.
                let metadata =
                    if root.as_os_str().is_empty() { path.metadata() } else { root.join(path).metadata() }?;
                Ok(FileInfo {
                    is_regular_file: metadata.is_file(),
                    size: metadata.len(),
                    modified: metadata.modified().ok(),
                    created: metadata.created().ok(),
                })
            }
            Storage::Memory(files) => {
                let contents = files.get(&normalised(path)).ok_or(io::ErrorKind::NotFound)?;
                Ok(FileInfo {
                    is_regular_file: true,
                    size: contents.len() as u64,
                    modified: None,
                    created: None,
                })
            }
        }
    }

    pub(crate) fn has_file(&self, path: &Path) -> bool {
        self.info(path).is_ok_and(|info| info.is_regular_file)
    }

    /// Returns whether a path names a folder that is not empty.
    pub(crate) fn has_folder(&self, path: &Path) -> bool {
        !self.has_file(path) && !self.list(path, 1).is_empty()
    }

    /// Returns whether a path that starts from `folder` leads out of that folder, by its spelling or by a symbolic link.
    pub(crate) fn leaves_folder(&self, folder: &Path, relative: &Path) -> bool {
        let is_spelt_inside =
            normalised(relative).components().all(|part| matches!(part, Component::Normal(_)));
        let root = match &self.0 {
            Storage::Folder(root) => root,
            Storage::Memory(_) => return !is_spelt_inside,
            Storage::Layers(layers) => return layers.lower.leaves_folder(folder, relative),
        };
        let folder = Path::new(".").join(root).join(folder);
        let path = folder.join(relative);
        let existing_part = path.ancestors().find_map(|ancestor| ancestor.canonicalize().ok());
        let is_linked_outside = existing_part
            .zip(folder.canonicalize().ok())
            .is_some_and(|(real, folder)| !real.starts_with(folder));
        !is_spelt_inside || is_linked_outside
    }

    /// Reads a file, but no more than `max_size` bytes of it.
    pub(crate) fn read(&self, path: &Path, max_size: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.info(path)?.size.min(max_size) as usize);
        match &self.0 {
            Storage::Folder(root) => {
                std::fs::File::open(root.join(path))?.take(max_size).read_to_end(&mut bytes)?
            }
            Storage::Layers(layers) => return layers.source_of(path).read(path, max_size),
            Storage::Memory(files) => files[&normalised(path)].take(max_size).read_to_end(&mut bytes)?,
        };
        Ok(bytes)
    }

    /// Returns whether a file ends with some bytes, without reading the rest of it.
    pub(crate) fn ends_with(&self, path: &Path, ending: &[u8]) -> bool {
        match &self.0 {
            Storage::Folder(root) => {
                let mut found = vec![0; ending.len()];
                let read = std::fs::File::open(root.join(path)).and_then(|mut file| {
                    file.seek(SeekFrom::End(-(ending.len() as i64)))?;
                    file.read_exact(&mut found)
                });
                read.is_ok() && found == ending
            }
            Storage::Layers(layers) => layers.source_of(path).ends_with(path, ending),
            Storage::Memory(files) => {
                files.get(&normalised(path)).is_some_and(|bytes| bytes.ends_with(ending))
            }
        }
    }

    /// Returns the sorted names of at most `max_count` entries of a folder, or none if it cannot be read.
    pub(crate) fn list(&self, folder: &Path, max_count: usize) -> Vec<String> {
        let names: Vec<_> = match &self.0 {
            Storage::Layers(layers) => {
                let names = [&layers.upper, &layers.lower].map(|layer| layer.list(folder, max_count));
                names.into_iter().flatten().take(max_count).map(Into::into).collect()
            }
            Storage::Folder(root) => {
                let entries =
                    Path::new(".").join(root).join(folder).read_dir().into_iter().flatten().flatten();
                entries.take(max_count).map(|entry| entry.file_name()).collect()
            }
            Storage::Memory(files) => {
                let folder = normalised(folder);
                let paths = files.keys().filter(|path| path.parent() == Some(&folder));
                paths.take(max_count).filter_map(|path| Some(path.file_name()?.to_owned())).collect()
            }
        };
        let mut names: Vec<String> = names.iter().map(|name| name.to_string_lossy().into_owned()).collect();
        names.sort();
        names.dedup();
        names
    }
}

impl Default for FileSource {
    fn default() -> Self {
        Self::folder("")
    }
}

impl std::fmt::Debug for FileSource {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.0 {
            Storage::Folder(root) => out.debug_tuple("Folder").field(root).finish(),
            Storage::Layers(layers) => layers.fmt(out),
            Storage::Memory(files) => out.debug_tuple("Memory").field(&files.keys()).finish(),
        }
    }
}
