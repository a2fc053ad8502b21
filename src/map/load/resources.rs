//! Reads the stack of files, archives and folders that an imported level takes its art from.

use std::path::{Path, PathBuf};

use super::OpenOptions;
use super::format::{MAX_WAD_BYTES, find_wad};
use super::reader::{FileReader, unreadable};
use crate::files::archive::{self, MAX_ARCHIVE_BYTES, MAX_ARCHIVE_FILES};
use crate::files::{FileSource, name_from_path};
use crate::map::import::{self, Contents, Resource};
use crate::map::{Code, KeyPath, Problem};

/// The limit on the number of bases.
const MAX_BASES: usize = 64;

/// Reads a file, a zip archive or a folder.
pub fn read_resource(reader: &mut FileReader, path: &Path) -> Result<Resource, Box<Problem>> {
    let tree = if reader.source.has_folder(path) {
        read_folder(reader, path)?
    } else {
        let bytes = reader.read(path, MAX_WAD_BYTES)?;
        if !bytes.starts_with(b"PK\x03\x04") {
            return Ok(Resource { name: path.display().to_string(), contents: Contents::File(bytes) });
        }
        archive::unpack(&bytes)
            .map_err(|cause| unreadable(cause, "save or download it again, or split it"))?
    };
    let mut files: Vec<_> = tree.into_iter().map(|(path, bytes)| (name_from_path(&path), bytes)).collect();
    files.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(Resource { name: path.display().to_string(), contents: Contents::Tree(files) })
}

/// Reads the bases of a level, from the lowest in priority to the highest.
pub fn read_bases(reader: &mut FileReader, options: &OpenOptions) -> Result<Vec<Resource>, Box<Problem>> {
    if options.bases().count() > MAX_BASES {
        return Err(Problem::new(
            Code::Limit,
            KeyPath::default(),
            format!("there are more bases than the limit of {MAX_BASES}"),
            "merge some",
        )
        .into());
    }
    let read = |path: &PathBuf| {
        read_resource(reader, &find_wad(&options.files, path))
            .map_err(|problem| Resource::blame(&path.display().to_string(), problem))
    };
    options.bases().map(read).collect()
}

/// Returns the files under a folder by their paths within it, leaving out hidden ones. It has the limits of an archive.
fn read_folder(reader: &mut FileReader, root: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>, Box<Problem>> {
    let mut files = Vec::new();
    let mut folders = vec![PathBuf::new()];
    let (mut entries, mut bytes) = (0, 0);
    while let Some(folder) = folders.pop() {
        let names = reader.source.list(&root.join(&folder), MAX_ARCHIVE_FILES + 1);
        for path in names.iter().filter(|name| !name.starts_with('.')).map(|name| folder.join(name)) {
            let info = reader.source.info(&root.join(&path)).ok().filter(|info| info.is_regular_file);
            entries += 1;
            bytes += info.map_or(0, |info| info.size);
            archive::check_limits(entries, bytes).map_err(|cause| {
                Problem::new(Code::Limit, KeyPath::default(), cause, "name a smaller folder")
            })?;
            if info.is_some() { &mut files } else { &mut folders }.push(path);
        }
    }
    files
        .into_iter()
        .map(|path| Ok((path.clone(), reader.read(&root.join(path), MAX_ARCHIVE_BYTES)?)))
        .collect()
}

/// Returns the names of the levels in a WAD, a PK3 or a folder. The list is empty if it cannot be read.
pub fn levels_in(files: &FileSource, path: &Path) -> Vec<String> {
    let resource = read_resource(&mut FileReader::new(files.clone()), &find_wad(files, path));
    resource.map(|resource| import::doom::levels(&resource)).unwrap_or_default()
}

/// Returns the names of the levels in a WAD or a PK3, and none for any other file.
#[cfg(any(feature = "cli", test))]
pub fn wad_levels(files: &FileSource, path: &Path) -> Vec<String> {
    use super::format::Format;
    if Format::of(path) == Format::Wad { levels_in(files, path) } else { Vec::new() }
}
