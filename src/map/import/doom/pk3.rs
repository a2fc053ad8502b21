//! Presents a PK3 archive or a folder as a WAD. Its folders stand for the WAD's sections.

use super::wad::{Lump, Name, Namespace, Wad};
use crate::map::Problem;
use crate::map::import::{Contents, Resource};

/// Returns the WADs that a resource amounts to, from the lowest in priority to the highest.
pub fn wads_of(resource: &Resource) -> Result<Vec<Wad<'_>>, Box<Problem>> {
    let files = match &resource.contents {
        Contents::File(bytes) => return Ok(vec![Wad::parse(bytes)?]),
        Contents::Tree(files) => files,
    };
    let mut wads = vec![Wad::default()];
    for (path, bytes) in files {
        let lower_case = path.to_lowercase();
        let folder = lower_case.split_once('/').map_or("", |(folder, _)| folder);
        let file_name = path.rsplit('/').next().unwrap_or(path);
        let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
        // A backslash in a sprite's name cannot be in a file's, so it is written as a caret.
        let name = Name::short(stem.replace('^', "\\").as_bytes());
        if lower_case.ends_with(".wad") && matches!(folder, "" | "maps") {
            let mut wad = Wad::parse(bytes).map_err(|mut problem| {
                problem.message = format!("{path}: {}", problem.message);
                problem
            })?;
            // A level in the `maps` folder is named by its file.
            if let Some(marker) = wad.lumps.first_mut().filter(|_| folder == "maps") {
                marker.name = name;
            }
            wads.push(wad);
            continue;
        }
        let namespace = match folder {
            "" | "patches" | "graphics" | "sounds" => Some(Namespace::Global),
            "flats" => Some(Namespace::Flats),
            "sprites" => Some(Namespace::Sprites),
            "textures" => Some(Namespace::Textures),
            _ => None,
        };
        wads[0].lumps.extend(namespace.map(|namespace| Lump { name, namespace, bytes }));
        if !folder.is_empty() {
            wads[0].lumps.push(Lump { name: Name::new(path), namespace: Namespace::Global, bytes });
        }
    }
    Ok(wads)
}
