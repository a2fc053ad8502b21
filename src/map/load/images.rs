//! Reads the images and voxel models that a document refers to.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::assemble::Mentions;
use super::loaded_files::LoadedFiles;
use super::reader::{FileReader, NamedFile, is_file_path, suggest_file};
use crate::assets::{Font, Image, MAX_IMAGE_SIDE, SoundFile, SourceImage, Voxels, art};
use crate::files::{FileInfo, FileSource};
use crate::map::source_map::SourceMap;
use crate::map::{Code, Document, KeyPath, Problem, limits};

/// The maximum size of an image or model file: a little more than the largest allowed image as an uncompressed BMP.
const MAX_IMAGE_BYTES: usize = 260 << 20;
/// An image's size is read from this many bytes at the start of its file.
const MAX_HEADER_BYTES: u64 = 256 << 10;

/// A map's images, models, sounds and font, by their paths as the document writes them.
#[derive(Debug, Default)]
pub struct MapAssets {
    pub textures: HashMap<String, Arc<SourceImage>>,
    pub sounds: LoadedFiles<SoundFile>,
    pub fonts: LoadedFiles<Font>,
    /// For each image that came from a file, that file's info, and the pixels that it counts against the map's limit.
    files: HashMap<String, (FileInfo, u64)>,
}

/// A file that the document mentions, and the places where it does.
pub struct Mention<'a> {
    name: &'a str,
    file: NamedFile,
    places: &'a [KeyPath],
}

/// The reason why an image or a model could not be read.
pub struct ImageError {
    code: Code,
    reason: String,
    help: String,
}

impl MapAssets {
    /// Returns the built-in image of this name, or else the map's own.
    pub fn get(&self, name: &str) -> Option<&Arc<SourceImage>> {
        art::image(name).or(self.textures.get(name))
    }

    /// Reads the files that the document mentions, and adds any failures to `problems`. A file that has not
    /// changed since the `previous` version of the map read it is not read again.
    pub fn read(
        mentions: &[Mention],
        source_map: &SourceMap,
        reader: &mut FileReader,
        previous: &Self,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let mut images = Self::default();
        let first_too_many = first_past_pixel_limit(mentions, &reader.source);
        let mut pixels_left = limits::MAX_PIXELS;
        for (index, mention) in mentions.iter().enumerate() {
            let Mention { name, file, places } = mention;
            let warnings =
                places.iter().filter(|place| !source_map.is_suppressed(Code::OutsideFolder, place));
            problems.extend(warnings.filter_map(|place| file.warning(name, place.clone())).take(1));
            let outcome = match first_too_many {
                None if problems.len() <= limits::MAX_PROBLEMS => {
                    images.add(mention, reader, previous, &mut pixels_left)
                }
                Some(first) if first == index => Err(ImageError::too_many_pixels()),
                _ => Ok(()),
            };
            if first_too_many.is_some() {
                reader.watch(&file.path);
            }
            if let Err(error) = outcome {
                let places = source_map.distinct(places);
                problems.extend(places.map(|place| error.to_problem(&format!("{name:?}"), place.clone())));
            }
        }
        images
    }

    fn add(
        &mut self,
        mention: &Mention,
        reader: &mut FileReader,
        previous: &Self,
        pixels_left: &mut u64,
    ) -> Result<(), ImageError> {
        let Mention { name, file, .. } = mention;
        if self.textures.contains_key(*name) {
            return Ok(());
        }
        let info = reader.watch(&file.path);
        let pixels_before = *pixels_left;
        let image = match previous.files.get(*name) {
            Some(&(old_info, pixels)) if Some(old_info) == info => {
                spend_pixels(pixels_left, pixels)?;
                previous.textures[*name].clone()
            }
            _ if file.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vox")) => {
                SourceImage::of_model(read_model(&file.path, reader, pixels_left)?).into()
            }
            _ => SourceImage::new(read_image(file, reader, pixels_left)?).into(),
        };
        self.textures.insert((*name).to_owned(), image);
        self.files.extend(info.map(|info| ((*name).to_owned(), (info, pixels_before - *pixels_left))));
        Ok(())
    }
}

pub fn mentioned_files<'a>(
    document: &Document,
    mentions: &'a Mentions,
    files: &FileSource,
    folder: &Path,
) -> Vec<Mention<'a>> {
    let is_file = |format: &str, name: &str| match format {
        "texture" => !art::has(name),
        "sound" | "font" => false,
        "kind" if document.kinds.contains_key(name) => false,
        _ => is_file_path(name) && !document.materials.contains_key(name),
    };
    let mentions = mentions.places.iter().filter(|((format, name), _)| is_file(format, name));
    mentions
        .map(|((_, name), places)| Mention { name, file: NamedFile::new(files, folder, name), places })
        .collect()
}

/// Returns the index of the image with which the map passes its limit on pixels, if any. Only the files' headers are
/// read, so such a map is refused before any time or memory goes into decoding.
fn first_past_pixel_limit(mentions: &[Mention], files: &FileSource) -> Option<usize> {
    let pixels_in = |path: &Path| {
        let header = files.has_file(path).then(|| files.read(path, MAX_HEADER_BYTES))?.ok()?;
        let (width, height) =
            ImageReader::new(Cursor::new(header)).with_guessed_format().ok()?.into_dimensions().ok()?;
        (width.max(height) <= MAX_IMAGE_SIDE).then(|| u64::from(width * height))
    };
    let mut counted = HashSet::new();
    let mut total = 0;
    mentions.iter().position(|mention| {
        if counted.insert(mention.name) {
            total += pixels_in(&mention.file.path).unwrap_or(0);
        }
        total > limits::MAX_PIXELS
    })
}

fn spend_pixels(pixels_left: &mut u64, pixels: u64) -> Result<(), ImageError> {
    *pixels_left = pixels_left.checked_sub(pixels).ok_or_else(ImageError::too_many_pixels)?;
    Ok(())
}

impl ImageError {
    fn new(code: Code, reason: impl Into<String>, help: impl Into<String>) -> Self {
        Self { code, reason: reason.into(), help: help.into() }
    }

    fn too_many_pixels() -> Self {
        let reason =
            format!("the map's images and models pass the limit of {} pixels in all", limits::MAX_PIXELS);
        Self::new(Code::Limit, reason, "scale them down, or use fewer")
    }

    pub fn to_problem(&self, image_name: &str, path: KeyPath) -> Problem {
        Problem::new(self.code, path, format!("the image {image_name}: {}", self.reason), &self.help)
    }
}

/// Reads an image, and subtracts its size from `pixels_left` before it is decoded.
pub fn read_image(
    file: &NamedFile,
    reader: &mut FileReader,
    pixels_left: &mut u64,
) -> Result<Image, ImageError> {
    let path = &file.path;
    let bytes = reader.read(path, MAX_IMAGE_BYTES).map_err(|problem| {
        if problem.code == Code::Limit {
            return ImageError::new(Code::Limit, problem.message, problem.help);
        }
        let is_candidate = |name: &str| !file.is_outside && ImageFormat::from_path(name).is_ok();
        let help = suggest_file(&reader.source, path, is_candidate, art::names());
        let help = help.as_deref().unwrap_or("an image's path starts from the file that names it");
        ImageError::new(Code::BadImage, problem.message, help)
    })?;
    let undecodable = |error: image::ImageError| {
        let reason = format!("it cannot be decoded ({})", error.to_string().trim_end_matches(['.', '\n']));
        ImageError::new(Code::BadImage, reason, "save it as a PNG, JPEG or BMP")
    };

    let format_reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    let mut decoder =
        format_reader.map_err(|error| undecodable(error.into()))?.into_decoder().map_err(undecodable)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_IMAGE_SIDE || width.min(height) == 0 {
        let reason =
            format!("it is {width} × {height}, and the limit is {MAX_IMAGE_SIDE} × {MAX_IMAGE_SIDE}");
        return Err(ImageError::new(Code::Limit, reason, "scale it down"));
    }
    spend_pixels(pixels_left, u64::from(width * height))?;
    let orientation = decoder.orientation().map_err(undecodable)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(undecodable)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

fn read_model(path: &Path, reader: &mut FileReader, pixels_left: &mut u64) -> Result<Voxels, ImageError> {
    /// The number of pixels that the sprite sheet drawn from a voxel model counts against the map's limit on pixels.
    const SPRITE_PIXELS: u64 = 1 << 20;
    let bytes = reader.read(path, MAX_IMAGE_BYTES).map_err(|problem| {
        ImageError::new(Code::BadImage, problem.message, "a model's path starts from the file that names it")
    })?;
    let model = Voxels::parse(&bytes)
        .map_err(|reason| ImageError::new(Code::BadImage, reason, "save it again in MagicaVoxel"))?;
    // A voxel takes a quarter of the memory of a pixel.
    let cost = SPRITE_PIXELS + model.size.iter().product::<usize>() as u64 / 4;
    spend_pixels(pixels_left, cost)?;
    Ok(model)
}

/// Decodes an image file that is in memory, within the same limits.
pub fn decode_image(bytes: &[u8]) -> Result<Image, Box<Problem>> {
    let file = NamedFile { path: "image".into(), is_outside: false };
    let mut reader = FileReader::new(FileSource::memory([(&file.path, bytes)]));
    let mut pixels_left = limits::MAX_PIXELS;
    read_image(&file, &mut reader, &mut pixels_left)
        .map_err(|error| error.to_problem("in memory", KeyPath::default()).into())
}
