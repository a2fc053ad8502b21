//! Turns an image file into one of the map's materials.

use std::path::Path;

use serde_json::json;

use super::draft::Address;
use super::operations::unused_name;
use super::project::Project;
use crate::assets::art;
use crate::files::{FileSource, save};

const MAX_IMAGE_BYTES: u64 = 256 << 20;

/// Adds a material to one of the map's files, and returns its name. An image from elsewhere is copied beside that file,
/// so that the map's folder can be shared on its own.
pub fn add_image(project: &mut Project, file: usize, image: &Path) -> Result<String, String> {
    let disk = FileSource::default();
    let name = image.file_name().unwrap_or_default().to_string_lossy();
    let read = |path: &Path| disk.read(path, MAX_IMAGE_BYTES);
    let is_readable = disk.info(image).is_ok_and(|info| info.is_regular_file && info.size <= MAX_IMAGE_BYTES);
    let bytes = is_readable.then(|| read(image).ok()).flatten();
    let bytes = bytes
        .filter(|bytes| image::guess_format(bytes).is_ok_and(|format| format.reading_enabled()))
        .ok_or_else(|| format!("{name} is not a PNG, JPEG or BMP image that a map can use."))?;
    let copy = project.path(file).with_file_name(&*name);
    if !disk.has_file(&copy) {
        save(&copy, &bytes, false)?;
    } else if !read(&copy).is_ok_and(|other| other == bytes) {
        return Err(format!("The map's folder has another image that is called {name}. Rename one of them."));
    }

    let taken = project.draft().names_in("materials").chain(art::names()).map(str::to_owned).collect();
    let material = unused_name(&taken, &image.file_stem().unwrap_or_default().to_string_lossy());
    let table = Address::of_file(file).key("materials");
    project.edit(|draft| {
        draft.get_or_insert(&table, json!({}));
        draft.set(&table.key(&material), Some(json!({ "texture": name })));
    });
    Ok(material)
}
