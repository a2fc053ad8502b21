//! Compares paths, and converts between a path on this system and a file's name in a map, a save or an archive.

use std::path::{Component, Path, PathBuf};

/// Resolves each `.` and `..` in a path, so that all the ways to write a path in memory find the same file.
pub fn normalised(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => _ = result.pop(),
            _ => result.push(component),
        }
    }
    result
}

/// Returns whether two paths name one existing file on the disk, however they are spelt.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Returns whether two paths are spelt alike. Their case may differ if the disk ignores it, as on Windows and macOS.
pub fn is_same_path(a: &Path, b: &Path) -> bool {
    let (a, b) = (normalised(a), normalised(b));
    a == b || (a.as_os_str().eq_ignore_ascii_case(&b) && is_same_file(&a, &b))
}

/// Returns the path that a name stands for. A name may separate its folders with either kind of slash, on any system.
pub fn path_from_name(name: &str) -> PathBuf {
    name.replace('\\', "/").into()
}

/// Returns the name that stands for a path on every system.
pub fn name_from_path(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}
