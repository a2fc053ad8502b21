//! Recognises a map's file format, and finds WAD files.

use std::path::{Path, PathBuf};

use super::reader::MAX_FOLDER_ENTRIES;
use crate::files::FileSource;

pub const MAX_WAD_BYTES: usize = 512 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Json,
    /// A WAD or a PK3.
    Wad,
    Build,
    TextGrid,
    ImageGrid,
    /// The YAML file of an occupancy grid from ROS, the Robot Operating System.
    Ros,
}

impl Format {
    /// Chooses the format by the file name's extension. Anything unknown is taken to be JSON.
    pub fn of(path: &Path) -> Self {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "wad" | "iwad" | "pk3" | "ipk3" => Self::Wad,
            "map" => Self::Build,
            "txt" | "csv" | "tsv" | "grid" => Self::TextGrid,
            "png" | "pgm" | "pbm" | "ppm" | "pnm" | "bmp" | "jpg" | "jpeg" | "tif" | "tiff" => {
                Self::ImageGrid
            }
            "yaml" | "yml" => Self::Ros,
            _ => Self::Json,
        }
    }
}

/// Looks for a WAD that is named without a folder in the places where Doom source ports look. Returns any other path,
/// and that of a WAD which is not found, unchanged.
pub fn find_wad(files: &FileSource, path: &Path) -> PathBuf {
    if Format::of(path) != Format::Wad || path.components().count() > 1 || files.info(path).is_ok() {
        return path.to_owned();
    }
    let from_environment = ["DOOMWADDIR", "DOOMWADPATH"]
        .into_iter()
        .filter_map(std::env::var_os)
        .flat_map(|list| std::env::split_paths(&list).collect::<Vec<_>>());
    let standard =
        ["/usr/share/games/doom", "/usr/local/share/games/doom", "/usr/share/doom"].map(PathBuf::from);
    // WADs come from DOS, so their names are often written in another case than the one on disk.
    let find_in = |folder: PathBuf| {
        let in_any_case = || {
            files
                .list(&folder, MAX_FOLDER_ENTRIES)
                .into_iter()
                .find(|name| path.as_os_str().eq_ignore_ascii_case(name))
        };
        Some(folder.join(path))
            .filter(|exact| files.info(exact).is_ok())
            .or_else(|| Some(folder.join(in_any_case()?)))
    };
    let mut folders = std::iter::once(PathBuf::new()).chain(from_environment).chain(standard);
    folders.find_map(find_in).unwrap_or_else(|| path.to_owned())
}
