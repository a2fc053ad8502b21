//! Images in memory, the textures made from them, the fonts, and the built-in art and sounds.

pub mod art;
mod color;
pub mod font;
mod sound;
mod source_image;
mod text_image;
mod texture;
mod voxel_file;
mod voxels;

pub use art::hash;
pub use color::Color;
pub use font::Font;
pub use image::RgbaImage as Image;
pub use sound::{Playback, SAMPLES_PER_SECOND, Sound, SoundFile, Stereo};
pub use source_image::SourceImage;
pub use text_image::TextImage;
pub use texture::{Mip, MipLayout, Mipmaps, Texture};
pub use voxels::{DIRECTIONS, VoxelHit, Voxels};

/// The maximum width or height of an image, in pixels.
pub const MAX_IMAGE_SIDE: u32 = 8192;

/// Encodes an image as the bytes of a PNG file.
pub fn png(image: &Image) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).expect("an image with pixels encodes into memory");
    bytes.into_inner()
}

/// Encodes samples as the bytes of a WAV file. The format has to match the samples' type.
pub fn wav<S: hound::Sample>(
    format: hound::WavSpec,
    samples: impl IntoIterator<Item = S>,
) -> hound::Result<Vec<u8>> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, format)?;
    samples.into_iter().try_for_each(|sample| writer.write_sample(sample))?;
    writer.finalize()?;
    Ok(bytes.into_inner())
}
