//! The images and voxel models that a document names.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};

use super::files::look_alike;
use super::{Files, Source};
use crate::assets::{Image, MAX_IMAGE_SIDE, Voxels, art};
use crate::map::{Code, Problem, limits};

/// A little more than the largest image takes as a BMP.
const IMAGE_BYTES: usize = 260 << 20;

/// A path has an extension or a folder; a name has neither.
pub fn is_image_path(name: &str) -> bool {
    name.contains(['.', '/', '\\']) && !name.starts_with('#') && name.trim().parse::<f64>().is_err()
}

pub fn read_all(source: &mut Source, folder: &Path, files: &mut Files) {
    let Some(document) = &source.document else { return };
    let mut pixels_left = limits::PIXELS;
    for ((format, name), places) in &source.report.mentions {
        let is_image = match format.as_str() {
            "texture" => !art::names().any(|built_in| built_in == name),
            "kind" if document.kinds.contains_key(name) => false,
            _ => is_image_path(name) && !document.materials.contains_key(name),
        };
        if !is_image
            || source.images.contains_key(name)
            || source.models.contains_key(name)
            || source.report.problems.len() > limits::PROBLEMS
        {
            continue;
        }
        let path = folder.join(name.replace('\\', "/"));
        let read = match path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vox")) {
            true => read_model(&path, files, &mut pixels_left)
                .map(|model| drop(source.models.insert(name.clone(), model.into()))),
            false => read(&path, files, &mut pixels_left)
                .map(|image| drop(source.images.insert(name.clone(), image))),
        };
        match read {
            Ok(()) => {}
            Err((code, why, help)) => {
                source.report.problems.extend(places.iter().map(|place| {
                    Problem::new(code, place.clone(), format!("the image {name:?}: {why}"), &help)
                }))
            }
        }
    }
}

pub fn read(path: &Path, files: &mut Files, pixels_left: &mut u64) -> Result<Image, (Code, String, String)> {
    let bytes = files.read(path, IMAGE_BYTES).map_err(|problem| match problem.code {
        Code::Limit => (Code::Limit, problem.message, problem.help),
        _ => (Code::BadImage, problem.message, advice_on_missing(path)),
    })?;
    let broken = |error: ImageError| {
        let why = format!("it cannot be decoded ({})", error.to_string().trim_end_matches(['.', '\n']));
        (Code::BadImage, why, "save it as a PNG, JPEG or BMP".to_owned())
    };
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|e| broken(e.into()))?;
    let mut decoder = reader.into_decoder().map_err(broken)?;
    let (width, height) = decoder.dimensions();
    let too_large = |why: String| (Code::Limit, why, "scale it down".to_owned());
    if width.max(height) > MAX_IMAGE_SIDE || width.min(height) == 0 {
        return Err(too_large(format!(
            "it is {width} × {height}, and the limit is {0} × {0}",
            MAX_IMAGE_SIDE
        )));
    }
    *pixels_left = (pixels_left.checked_sub(u64::from(width * height))).ok_or_else(|| {
        too_large(format!("the map's images pass the limit of {} pixels in all", limits::PIXELS))
    })?;
    let orientation = decoder.orientation().map_err(broken)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(broken)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

fn read_model(
    path: &Path,
    files: &mut Files,
    pixels_left: &mut u64,
) -> Result<Voxels, (Code, String, String)> {
    /// What a model counts as, beside its voxels, for its sprite.
    const SPRITE_PIXELS: u64 = 1 << 20;
    let bytes = files.read(path, IMAGE_BYTES).map_err(|problem| {
        (Code::BadImage, problem.message, "a model's path starts from the map's folder".into())
    })?;
    let model = Voxels::parse(&bytes)
        .map_err(|why| (Code::BadImage, why.into(), "save it again in MagicaVoxel".into()))?;
    let left = pixels_left.checked_sub(SPRITE_PIXELS + model.size.iter().product::<usize>() as u64 / 4);
    *pixels_left = left.ok_or_else(|| {
        (
            Code::Limit,
            format!("the map's images and models pass the limit of {} pixels in all", limits::PIXELS),
            "use fewer".into(),
        )
    })?;
    Ok(model)
}

fn advice_on_missing(path: &Path) -> String {
    look_alike(path, |name| image::ImageFormat::from_path(name).is_ok(), art::names())
        .unwrap_or_else(|| "an image's path starts from the map's folder".to_owned())
}
