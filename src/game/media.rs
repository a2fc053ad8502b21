//! Images, sounds and fonts that a program makes or reads from memory.

use std::sync::Arc;

use crate::assets::{self, MAX_IMAGE_SIDE, SoundFile, SourceImage, Texture, art};
use crate::game::rules::Error;
use crate::map::compile::running::unknown;
use crate::map::load::decode_image;

/// An image to draw on a [`Canvas`](crate::Canvas), or to use as a texture. Cloning it is cheap.
///
/// ```
/// use sectorcast::{FileSource, Image, Map};
///
/// let checks = Image::from_fn(8, 8, |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
/// let json = r#"{ "sectors": [{ "outline": { "rect": [0, 0, 8, 6] }, "floor": "checks.png" }] }"#;
/// let map = Map::from_json_with(json, FileSource::default().with("checks.png", checks.to_png()));
/// assert_eq!(map.problems(), []);
/// ```
#[derive(Clone)]
pub struct Image {
    source: Arc<SourceImage>,
    pub(super) texture: Arc<Texture>,
}

/// A sound for [`World::play`](crate::World::play). Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Sound(pub(super) assets::Sound);

/// A font for [`Canvas::set_font`](crate::Canvas::set_font). Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Font(pub(super) Arc<assets::Font>);

impl Image {
    /// Makes an image from the red, green, blue and alpha of each pixel, where 0, 0 is at the top left. The width and the
    /// height are clamped to lie from 1 to 8,192.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let [width, height] = [width, height].map(|side| side.clamp(1, MAX_IMAGE_SIDE));
        Self::of(assets::Image::from_fn(width, height, |x, y| pixel(x, y).into()))
    }

    /// Decodes a PNG, JPEG or BMP file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        decode_image(bytes).map(Self::of).map_err(Error::of)
    }

    /// Returns the image of a built-in material, such as `coin`. Of an animation, it is the first frame.
    pub fn built_in(name: &str) -> Result<Self, Error> {
        let sheet = art::image(name)
            .ok_or_else(|| Error::of(unknown("built-in material", name, art::names(), "")))?;
        let [columns, rows] = art::find(name).map_or([assets::DIRECTIONS, 1], |art| art.grid);
        let cell =
            image::imageops::crop_imm(&*sheet.image, 0, 0, sheet.size[0] / columns, sheet.size[1] / rows);
        Ok(Self::of(cell.to_image()))
    }

    fn of(image: assets::Image) -> Self {
        let source = Arc::new(SourceImage::new(image));
        Self { texture: source.cells(None, [1, 1])[0].clone(), source }
    }

    /// Returns the width and the height.
    pub fn size(&self) -> [u32; 2] {
        self.source.size
    }

    /// Encodes the image as a PNG file, which [`FileSource::with`](crate::FileSource::with) can give to a map.
    pub fn to_png(&self) -> Vec<u8> {
        assets::png(&self.source.image)
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Image").field("size", &self.size()).finish_non_exhaustive()
    }
}

impl Sound {
    /// Returns a built-in sound, such as `chime`, `hurt`, `take` or `secret`.
    pub fn built_in(name: &str) -> Result<Self, Error> {
        let found = assets::Sound::named(name).map(Self);
        found.ok_or_else(|| Error::of(unknown("built-in sound", name, assets::Sound::names(), "")))
    }

    /// Decodes a WAV, Ogg Vorbis or FLAC file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let file = SoundFile::new("", bytes.into())
            .map_err(|cause| Error::Invalid(format!("the sound: {cause}")))?;
        Ok(Self(assets::Sound::File(file.into())))
    }

    /// Makes a sound from mono samples between -1 and 1, of which there are `sample_rate` in a second.
    pub fn from_samples(sample_rate: u32, samples: impl IntoIterator<Item = f32>) -> Result<Self, Error> {
        let sample_format = hound::SampleFormat::Float;
        let format = hound::WavSpec {
            channels: 1,
            sample_rate: sample_rate.clamp(1, 1 << 24),
            bits_per_sample: 32,
            sample_format,
        };
        Self::from_bytes(
            &crate::assets::wav(format, samples).map_err(|error| Error::Invalid(error.to_string()))?,
        )
    }
}

impl Font {
    /// Reads a TrueType or OpenType file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let font = assets::Font::from_file(bytes.to_vec());
        font.map(|font| Self(font.into()))
            .ok_or_else(|| Error::Invalid("this is not a TrueType or OpenType font".into()))
    }
}
