//! Writes files to disk.

use std::io::Write;
use std::path::Path;

/// Creates a folder and any missing folders above it. The error is a message for the user.
pub fn create_folder(folder: &Path) -> Result<(), String> {
    std::fs::create_dir_all(folder)
        .map_err(|error| format!("cannot make the folder {}: {error}", folder.display()))
}

/// Writes a file atomically: either all of it is written, or nothing changes. Without `overwrite`, it is an error if
/// the file exists. The error is a message for the user.
pub fn save(path: &Path, bytes: &[u8], overwrite: bool) -> Result<(), String> {
    let write = || {
        // If the path is a symbolic link, its target is replaced, and the link stays.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        if path.metadata().is_ok_and(|about| !about.is_file()) {
            return Err(std::io::Error::other("it is a folder or a device"));
        }
        let mut file = tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
        file.write_all(bytes)?;
        if overwrite { file.persist(&path) } else { file.persist_noclobber(&path) }
            .map(drop)
            .map_err(|error| error.error)
    };
    write().map_err(|error| match error.kind() {
        std::io::ErrorKind::AlreadyExists => {
            format!("{} is there already; --force overwrites it", path.display())
        }
        std::io::ErrorKind::NotFound => format!("cannot write {}: its folder is not there", path.display()),
        _ => format!("cannot write {}: {error}", path.display()),
    })
}
