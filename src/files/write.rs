//! Writes files to disk. Every error is a message for the user.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Creates a folder and any missing folders above it.
pub fn create_folder(folder: &Path) -> Result<(), String> {
    std::fs::create_dir_all(folder)
        .map_err(|error| format!("cannot make the folder {}: {error}", folder.display()))
}

/// Checks that [`save`] could write a file, without changing anything.
pub fn check_writable(path: &Path) -> Result<(), String> {
    prepare(path).map(drop).map_err(|error| describe(path, error))
}

/// Checks that a file is not there yet. A command that writes several files does this for all of them first.
pub fn check_absent(path: &Path) -> Result<(), String> {
    if path.symlink_metadata().is_ok() {
        Err(describe(path, ErrorKind::AlreadyExists.into()))
    } else {
        Ok(())
    }
}

/// Writes a file atomically: either all of it is written, or nothing changes. Without `overwrite`, it is an error if
/// the file exists.
pub fn save(path: &Path, bytes: &[u8], overwrite: bool) -> Result<(), String> {
    write(path, bytes, overwrite).map(drop).map_err(|error| describe(path, error))
}

/// Lets a file be run as a program, on the systems where that takes a permission.
pub fn make_executable(path: &Path) -> Result<(), String> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o755))
            .map_err(|error| describe(path, error))?;
    }
    #[cfg(not(unix))]
    let _ = path;
    Ok(())
}

/// Removes a file of the program's own. If that fails the file stays, which does no harm.
#[cfg(feature = "editor")]
pub fn remove(path: &Path) {
    _ = std::fs::remove_file(path);
}

fn write(path: &Path, bytes: &[u8], overwrite: bool) -> io::Result<File> {
    let (mut file, target) = prepare(path)?;
    file.write_all(bytes)?;
    if overwrite { file.persist(target) } else { file.persist_noclobber(target) }.map_err(|error| error.error)
}

/// Returns a temporary file that can replace the one at `path`, and the real path to move it to.
fn prepare(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    // If the path is a symbolic link, its target is replaced, and the link stays.
    let link_target = || path.read_link().map(|target| path.with_file_name("").join(target));
    let target = path.canonicalize().or_else(|_| link_target()).unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let existing = target.metadata().ok();
    if let Some(existing) = &existing {
        if !existing.is_file() {
            return Err(io::Error::other("it is a folder or a device"));
        }
        // Replacing a file needs only the folder's permission, so the file's own must be checked here.
        if existing.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        OpenOptions::new().write(true).open(&target)?;
    }
    let file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok((file, target))
}

fn describe(path: &Path, error: io::Error) -> String {
    let path = path.display();
    match error.kind() {
        ErrorKind::AlreadyExists => format!("{path} is there already; --force overwrites it"),
        ErrorKind::NotFound => format!("cannot write {path}: its folder is not there"),
        ErrorKind::PermissionDenied => format!("cannot write {path}: permission denied"),
        _ => format!("cannot write {path}: {error}"),
    }
}

/// A file that is complete after every write, however suddenly the program ends. It has a body that only grows, and an
/// ending that each write replaces.
#[cfg(feature = "app")]
pub struct GrowingFile {
    path: PathBuf,
    file: File,
    body_length: u64,
}

#[cfg(feature = "app")]
impl GrowingFile {
    /// Creates the file, or replaces it atomically if it exists.
    pub fn create(path: &Path, body: &str, ending: &str) -> Result<Self, String> {
        let file =
            write(path, [body, ending].concat().as_bytes(), true).map_err(|error| describe(path, error))?;
        Ok(Self { path: path.to_owned(), file, body_length: body.len() as u64 })
    }

    /// Adds the first `body_length` bytes of `text` to the body, and makes the rest the new ending. `text` must be at
    /// least as long as the old ending.
    pub fn extend(&mut self, text: &[u8], body_length: usize) -> Result<(), String> {
        use std::io::{Seek, SeekFrom};
        let written =
            self.file.seek(SeekFrom::Start(self.body_length)).and_then(|_| self.file.write_all(text));
        self.body_length += body_length as u64;
        written.map_err(|error| describe(&self.path, error))
    }
}
