//! An image as it was loaded or drawn, and the textures that materials cut from it.

use std::collections::HashMap;
use std::panic::UnwindSafe;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::texture::{Lazy, Mipmaps};
use super::{Color, Image, Texture, Voxels};

/// A tint, and the numbers of columns and rows of a sprite sheet.
type Variant = (Option<Color>, [u32; 2]);

#[derive(Debug)]
pub struct SourceImage {
    pub size: [u32; 2],
    pub image: Lazy<Image>,
    /// The voxel model that the image is a sprite sheet of, if any.
    pub model: Option<Arc<Voxels>>,
    /// The textures that have been made from the image. They are shared for as long as some level uses them, so a
    /// reload, during which the old level still exists, builds none of them again.
    textures: Mutex<HashMap<Variant, Vec<Weak<Texture>>>>,
}

impl SourceImage {
    pub fn new(image: Image) -> Self {
        Self::lazy([image.width(), image.height()], || image)
    }

    /// Returns an image of a known size that is drawn on first use.
    pub fn lazy(size: [u32; 2], draw: impl FnOnce() -> Image + Send + UnwindSafe + 'static) -> Self {
        Self { size, image: Lazy::new(Box::new(draw)), model: None, textures: Mutex::default() }
    }

    pub fn of_model(model: Voxels) -> Self {
        let model = Arc::new(model);
        Self { model: Some(model.clone()), ..Self::lazy(model.sheet_size(), move || model.bake()) }
    }

    /// Tints the image, cuts it into a grid of columns and rows, and returns one texture for each cell, row by row.
    pub fn cells(self: &Arc<Self>, tint: Option<Color>, grid: [u32; 2]) -> Arc<[Arc<Texture>]> {
        let mut textures = self.textures.lock().unwrap_or_else(PoisonError::into_inner);
        let known = textures.get(&(tint, grid)).and_then(|cells| cells.iter().map(Weak::upgrade).collect());
        known.unwrap_or_else(|| {
            let cells: Arc<[_]> =
                (0..grid[0] * grid[1]).map(|index| Arc::new(self.cell(tint, grid, index))).collect();
            textures.insert((tint, grid), cells.iter().map(Arc::downgrade).collect());
            cells
        })
    }

    /// Each cell is at least one pixel wide and high.
    fn cell(self: &Arc<Self>, tint: Option<Color>, [columns, rows]: [u32; 2], index: u32) -> Texture {
        let x = index % columns * self.size[0] / columns;
        let y = index / columns * self.size[1] / rows;
        let size = [(self.size[0] / columns).max(1), (self.size[1] / rows).max(1)];
        let source = self.clone();
        Texture::lazy(size, move || {
            if tint.is_none() && size == source.size {
                return Mipmaps::new(&source.image);
            }
            let cell = image::imageops::crop_imm(&*source.image, x, y, size[0], size[1]).to_image();
            Mipmaps::new(&tinted(cell, tint.unwrap_or(Color::hex(0xffffff))))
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
