//! Reads and writes the zip archives that games and resources are packed in.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::FileSource;

/// The limit on an archive's size, and on the total size of its files once they are unpacked.
pub const MAX_ARCHIVE_BYTES: usize = 512 << 20;
pub const MAX_ARCHIVE_FILES: usize = 10_000;
/// The comment of a packed game. It comes last in the file, so it also shows that a program has a game appended.
const MARK: &str = "A Sectorcast game";

/// Returns whether a file is an archive, or a program with one appended.
pub fn is_archive(files: &FileSource, path: &Path) -> bool {
    files.has_file(path) && (has_zip_extension(path) || files.ends_with(path, MARK.as_bytes()))
}

/// Returns whether a path names a zip file that `sectorcast pack` did not write.
pub fn is_plain_zip(files: &FileSource, path: &Path) -> bool {
    files.has_file(path) && has_zip_extension(path) && !files.ends_with(path, MARK.as_bytes())
}

fn has_zip_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Returns whether an archive was written by `sectorcast pack`.
#[cfg(feature = "web")]
pub fn is_packed_game(bytes: &[u8]) -> bool {
    bytes.ends_with(MARK.as_bytes())
}

/// Returns the path and the contents of each file in an archive. The error is a clause for the user.
pub fn unpack(bytes: &[u8]) -> Result<Vec<(PathBuf, Vec<u8>)>, String> {
    let damaged = |error: &dyn std::fmt::Display| format!("this is not a whole zip archive ({error})");
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let size_of = |index| archive.by_index_data(index).map_or(0, |entry| entry.size());
    check_limits(archive.len(), (0..archive.len()).map(size_of).fold(0, u64::saturating_add))?;
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| damaged(&error))?;
        let Some(path) = entry.enclosed_name().filter(|_| entry.is_file()) else { continue };
        // An entry that holds more than it claims is cut off one byte past its claim.
        let size = entry.size();
        let mut contents = Vec::new();
        entry.take(size + 1).read_to_end(&mut contents).map_err(|error| damaged(&error))?;
        if contents.len() as u64 != size {
            return Err(damaged(&format_args!("{} has the wrong size", path.display())));
        }
        files.push((path, contents));
    }
    Ok(files)
}

pub fn check_limits(file_count: usize, bytes: u64) -> Result<(), String> {
    if file_count > MAX_ARCHIVE_FILES || bytes > MAX_ARCHIVE_BYTES as u64 {
        let mebibytes = MAX_ARCHIVE_BYTES >> 20;
        return Err(format!(
            "its files pass the limit of {MAX_ARCHIVE_FILES} files or {mebibytes} MiB in all"
        ));
    }
    Ok(())
}

/// Returns `prefix` followed by an archive of some named files. The same files always give the same bytes.
#[cfg(feature = "cli")]
pub fn pack(prefix: Vec<u8>, files: &std::collections::BTreeMap<String, Vec<u8>>) -> Result<Vec<u8>, String> {
    use std::io::Write;
    check_limits(files.len(), (prefix.len() + files.values().map(Vec::len).sum::<usize>()) as u64)?;
    let write = || -> zip::result::ZipResult<Vec<u8>> {
        let end = prefix.len() as u64;
        let mut out = Cursor::new(prefix);
        out.set_position(end);
        let mut archive = zip::ZipWriter::new(out);
        archive.set_comment(MARK)?;
        for (name, contents) in files {
            archive.start_file(name, zip::write::SimpleFileOptions::default())?;
            archive.write_all(contents)?;
        }
        Ok(archive.finish()?.into_inner())
    };
    write().map_err(|error| error.to_string())
}
