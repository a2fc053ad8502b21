//! Reads the images and voxel models that a document refers to.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::reader::{FileReader, suggest_file};
use crate::assets::{Image, MAX_IMAGE_SIDE, Voxels, art};
use crate::map::{Code, Document, KeyPath, Problem, ReadReport, limits};

/// The maximum size of an image or model file: a little more than the largest allowed image as an uncompressed BMP.
const MAX_IMAGE_BYTES: usize = 260 << 20;

/// A map's images and models, by their paths as the document writes them.
#[derive(Debug, Default)]
pub struct MapImages {
    pub textures: HashMap<String, Image>,
    pub models: HashMap<String, Arc<Voxels>>,
}

/// The reason why an image or a model could not be read.
pub struct ImageError {
    code: Code,
    reason: String,
    help: String,
}

/// Returns whether a string is a path, which has an extension or a folder, and not a name, a colour or a number.
pub fn is_image_path(name: &str) -> bool {
    name.contains(['.', '/', '\\']) && !name.starts_with('#') && name.trim().parse::<f64>().is_err()
}

impl MapImages {
    /// Reads every file that the document mentions as a texture, and adds any failures to `report`.
    pub fn read(
        document: &Document,
        report: &mut ReadReport,
        folder: &Path,
        reader: &mut FileReader,
    ) -> Self {
        let mut images = Self::default();
        let mut pixels_left = limits::MAX_PIXELS;
        for ((format, name), places) in &report.mentions {
            let is_file = match format.as_str() {
                "texture" => !art::names().any(|built_in| built_in == name),
                "kind" if document.kinds.contains_key(name) => false,
                _ => is_image_path(name) && !document.materials.contains_key(name),
            };
            let is_loaded = images.textures.contains_key(name) || images.models.contains_key(name);
            if !is_file || is_loaded || report.problems.len() > limits::MAX_PROBLEMS {
                continue;
            }
            let path = folder.join(name.replace('\\', "/"));
            if let Err(error) = images.add(name, &path, reader, &mut pixels_left) {
                report
                    .problems
                    .extend(places.iter().map(|place| error.to_problem(&format!("{name:?}"), place.clone())));
            }
        }
        images
    }

    fn add(
        &mut self,
        name: &str,
        path: &Path,
        reader: &mut FileReader,
        pixels_left: &mut u64,
    ) -> Result<(), ImageError> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vox")) {
            self.models.insert(name.to_owned(), read_model(path, reader, pixels_left)?.into());
        } else {
            self.textures.insert(name.to_owned(), read_image(path, reader, pixels_left)?);
        }
        Ok(())
    }
}

impl ImageError {
    fn new(code: Code, reason: impl Into<String>, help: impl Into<String>) -> Self {
        Self { code, reason: reason.into(), help: help.into() }
    }

    pub fn to_problem(&self, image_name: &str, path: KeyPath) -> Problem {
        Problem::new(self.code, path, format!("the image {image_name}: {}", self.reason), &self.help)
    }
}

/// Reads an image, and subtracts its size from `pixels_left` before it is decoded.
pub fn read_image(path: &Path, reader: &mut FileReader, pixels_left: &mut u64) -> Result<Image, ImageError> {
    let bytes = reader.read(path, MAX_IMAGE_BYTES).map_err(|problem| {
        if problem.code == Code::Limit {
            return ImageError::new(Code::Limit, problem.message, problem.help);
        }
        let help =
            suggest_file(&reader.source, path, |name| ImageFormat::from_path(name).is_ok(), art::names());
        let help = help.as_deref().unwrap_or("an image's path starts from the map's folder");
        ImageError::new(Code::BadImage, problem.message, help)
    })?;
    let undecodable = |error: image::ImageError| {
        let reason = format!("it cannot be decoded ({})", error.to_string().trim_end_matches(['.', '\n']));
        ImageError::new(Code::BadImage, reason, "save it as a PNG, JPEG or BMP")
    };
    let too_large = |reason: String| ImageError::new(Code::Limit, reason, "scale it down");

    let format_reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    let mut decoder =
        format_reader.map_err(|error| undecodable(error.into()))?.into_decoder().map_err(undecodable)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_IMAGE_SIDE || width.min(height) == 0 {
        return Err(too_large(format!(
            "it is {width} × {height}, and the limit is {MAX_IMAGE_SIDE} × {MAX_IMAGE_SIDE}"
        )));
    }
    *pixels_left = pixels_left.checked_sub(u64::from(width * height)).ok_or_else(|| {
        too_large(format!("the map's images pass the limit of {} pixels in all", limits::MAX_PIXELS))
    })?;
    let orientation = decoder.orientation().map_err(undecodable)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(undecodable)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

fn read_model(path: &Path, reader: &mut FileReader, pixels_left: &mut u64) -> Result<Voxels, ImageError> {
    /// The number of pixels that the sprite sheet drawn from a voxel model counts against the map's limit on pixels.
    const SPRITE_PIXELS: u64 = 1 << 20;
    let bytes = reader.read(path, MAX_IMAGE_BYTES).map_err(|problem| {
        ImageError::new(Code::BadImage, problem.message, "a model's path starts from the map's folder")
    })?;
    let model = Voxels::parse(&bytes)
        .map_err(|reason| ImageError::new(Code::BadImage, reason, "save it again in MagicaVoxel"))?;
    // A voxel takes a quarter of the memory of a pixel.
    let cost = SPRITE_PIXELS + model.size.iter().product::<usize>() as u64 / 4;
    *pixels_left = pixels_left.checked_sub(cost).ok_or_else(|| {
        let reason =
            format!("the map's images and models pass the limit of {} pixels in all", limits::MAX_PIXELS);
        ImageError::new(Code::Limit, reason, "use fewer")
    })?;
    Ok(model)
}
