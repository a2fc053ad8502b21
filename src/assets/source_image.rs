//! An image as it was loaded or drawn, and the textures that materials cut from it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::{Color, Image, Texture, Voxels};

/// A tint, and the numbers of columns and rows of a sprite sheet.
type Variant = (Option<Color>, [u32; 2]);

#[derive(Debug)]
pub struct SourceImage {
    pub image: Image,
    /// The voxel model that the image is a sprite sheet of, if any.
    pub model: Option<Arc<Voxels>>,
    /// The textures that have been made from the image. They are shared for as long as some level uses them, so a
    /// reload, during which the old level still exists, builds none of them again.
    textures: Mutex<HashMap<Variant, Vec<Weak<Texture>>>>,
}

impl SourceImage {
    pub fn new(image: Image) -> Self {
        Self { image, model: None, textures: Mutex::default() }
    }

    pub fn of_model(model: Voxels) -> Self {
        Self { image: model.bake(), model: Some(model.into()), textures: Mutex::default() }
    }

    /// Tints the image, cuts it into a grid of columns and rows, and returns one texture for each cell.
    pub fn cells(&self, tint: Option<Color>, grid: [u32; 2]) -> Arc<[Arc<Texture>]> {
        // The lock is not held while the textures are built, because the thread pool may meanwhile run other work
        // on this thread.
        let lock = || self.textures.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().get(&(tint, grid)).and_then(|cells| cells.iter().map(Weak::upgrade).collect());
        known.unwrap_or_else(|| {
            let cells = match tint {
                Some(tint) => Texture::from_sheet(&tinted(self.image.clone(), tint), grid),
                None => Texture::from_sheet(&self.image, grid),
            };
            lock().insert((tint, grid), cells.iter().map(Arc::downgrade).collect());
            cells.into()
        })
    }
}

fn tinted(mut image: Image, tint: Color) -> Image {
    for pixel in image.pixels_mut() {
        for (channel, factor) in pixel.0.iter_mut().zip(tint.0) {
            *channel = (u16::from(*channel) * u16::from(factor) / 255) as u8;
        }
    }
    image
}
