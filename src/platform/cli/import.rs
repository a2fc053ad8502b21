//! `sectorcast import`, which converts a level from another format into a JSON map with its images.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::WadFlags;
use super::outcome::{Failure, Outcome};
use super::output::{check_output, print_problems, text_line};
use crate::files::{check_absent, create_folder, save};
use crate::{Map, World};

pub const MAP_FILE: &str = "map.json";

#[derive(Args)]
pub struct Import {
    /// A Doom, Hexen or UDMF .wad or .pk3, a Build .map, a grid as .txt or an image, or a ROS .yaml
    file: PathBuf,
    #[command(flatten)]
    wad: WadFlags,
    /// The folder for map.json and its images
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Overwrite files that are there already
    #[arg(long)]
    force: bool,
}

impl Import {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let map = self.wad.open(&self.file);
        let images = save_as_json(&map, &self.output, self.force)?;
        text_line(out, format_args!("wrote {} and {images} images", self.output.join(MAP_FILE).display()))
    }
}

/// Writes an imported level with its images and sounds into a folder, and returns the number of images.
pub fn save_as_json(map: &Map, folder: &Path, overwrite: bool) -> Result<usize, Failure> {
    World::new(map)?;
    let (true, Some(document)) = (map.source.is_imported(), map.document()) else {
        return Err(format!("{} is a JSON map already", map.source.text().name).into());
    };
    print_problems(map.problems());
    let images = map.source.assets.textures.iter();
    let mut files: Vec<_> =
        images.map(|(name, image)| (folder.join(name), crate::assets::png(&image.image))).collect();
    let image_count = files.len();
    files.extend(
        map.source.assets.sounds.iter().map(|sound| (folder.join(&sound.name), sound.bytes.to_vec())),
    );
    // The map is written last, so that it never exists without its images.
    files.push((folder.join(MAP_FILE), document.to_json().into_bytes()));
    if !overwrite {
        files.iter().rev().try_for_each(|(path, _)| check_absent(path))?;
    }
    for (path, _) in &files {
        create_folder(path.parent().unwrap_or(folder))?;
        check_output(path, map)?;
    }
    for (path, bytes) in &files {
        save(path, bytes, overwrite)?;
    }
    Ok(image_count)
}
