//! `sectorcast import`, which converts a level from another format into a JSON map with its images.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::flags::WadFlags;
use super::outcome::Outcome;
use super::output::{check_output, print_problems, text_line};
use crate::World;
use crate::files::{create_folder, save};

#[derive(Args)]
pub struct Import {
    /// A Doom, Hexen or UDMF .wad, a Build .map, a grid as .txt or an image, or a ROS .yaml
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
        World::new(&map)?;
        let (true, Some(document)) = (map.source.is_imported(), map.document()) else {
            return Err(format!("{} is a JSON map already", self.file.display()).into());
        };
        print_problems(map.problems());
        let mut files: Vec<_> = map
            .source
            .images
            .textures
            .iter()
            .map(|(name, image)| (self.output.join(name), crate::assets::png(&image.image)))
            .collect();
        // The map is written last, so that it never exists without its images.
        let path = self.output.join("map.json");
        files.push((path.clone(), document.to_json().into_bytes()));
        if let Some((taken, _)) =
            files.iter().rfind(|(path, _)| !self.force && path.symlink_metadata().is_ok())
        {
            return Err(format!("{} is there already; --force overwrites it", taken.display()).into());
        }
        for (path, _) in &files {
            create_folder(path.parent().unwrap_or(&self.output))?;
            check_output(path, &map)?;
        }
        for (path, bytes) in &files {
            save(path, bytes, self.force)?;
        }
        text_line(out, format_args!("wrote {} and {} images", path.display(), files.len() - 1))
    }
}
