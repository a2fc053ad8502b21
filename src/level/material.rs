//! Materials, which give surfaces and sprites their textures and animations.

use std::sync::Arc;

use super::MaterialId;
use crate::assets::{Texture, Voxels};
use crate::geometry::{Vector, heading};

/// The periods of a material's horizontal and vertical sway. They differ so that the motion does not visibly repeat.
const WAVE_SECONDS: [f64; 2] = [4.0, 5.3];

#[derive(Clone, Debug)]
pub struct Material {
    pub name: String,
    /// The texture of the first frame, as seen from the front.
    pub texture: Arc<Texture>,
    /// The material's frames, viewing directions and motion. `None` if it is a single still image.
    pub animation: Option<Box<Animation>>,
    /// The width and height of one repeat of the texture, in map units. A sky's width is in degrees, and its height is
    /// a slope (rise over distance).
    pub size: [f64; 2],
    /// The reciprocal of `size`.
    pub tiles_per_unit: [f64; 2],
    /// The texel density along whichever axis is denser, which selects the mip level.
    pub texels_per_unit: f64,
    /// On a floor or ceiling, the unit vector that the texture's right points along.
    pub right: Vector,
    pub opacity: f32,
    /// The minimum brightness of the material, however dark its sector is.
    pub glow: f32,
    /// The fraction of a sky's image that is above the horizon. `None` if the material is not a sky.
    pub horizon: Option<f64>,
    /// The offset (right, up) from a thing's feet to the middle of its sprite's bottom edge.
    pub offset: [f64; 2],
    pub is_stretched_to_fit: bool,
    /// The material that replaces this one while its switch is pressed.
    pub switch: Option<MaterialId>,
    /// The material's voxel model and the size of one voxel, if it has a model. Its textures are then
    /// images of that model.
    pub model: Option<(Arc<Voxels>, f64)>,
    pub reflectance: Reflectance,
}

/// How a material reflects and refracts. The column renderers use only the reflection of a level floor.
#[derive(Clone, Copy, Debug)]
pub struct Reflectance {
    pub gloss: f32,
    pub reflect: f32,
    pub refract: f64,
}

#[derive(Clone, Debug)]
pub struct Animation {
    /// The texture for frame `f` and direction `d` is at index `f * directions + d`.
    pub cells: Arc<[Arc<Texture>]>,
    pub directions: usize,
    pub fps: f64,
    pub pan: [f64; 2],
    pub scroll: [f64; 2],
    pub wave: f64,
}

impl Material {
    pub fn is_sky(&self) -> bool {
        self.horizon.is_some()
    }

    /// Returns whether the material hides everything behind it.
    pub fn is_opaque(&self) -> bool {
        self.texture.opaque && self.opacity >= 1.0
    }

    /// Returns whether a pane or a panel of the material shows nothing at some moment, like one that only holds a trigger.
    pub fn is_invisible_at(&self, seconds: f64) -> bool {
        !self.is_sky() && (self.opacity == 0.0 || self.texture_at(seconds).0.is_blank)
    }

    /// Returns whether the material has no holes for a shot to pass through. Glass stops a shot, but a fence does not.
    pub fn stops_shots(&self) -> bool {
        !self.texture.has_holes && self.opacity > 0.0
    }

    /// Returns how far the texture sways to each side, in map units.
    pub fn wave(&self) -> f64 {
        self.animation.as_ref().map_or(0.0, |animation| animation.wave)
    }

    /// Converts a vector on the map to the axes of a floor's texture, which point to its right and its top.
    #[inline]
    pub fn on_flat_axes(&self, vector: Vector) -> Vector {
        Vector::new(vector.dot(&self.right), self.right.perp(&vector))
    }

    pub fn resize(&mut self, size: [f64; 2]) {
        let [width, height] = self.texture.size.map(f64::from);
        self.size = size;
        self.tiles_per_unit = size.map(|side| 1.0 / side);
        self.texels_per_unit = (width / size[0]).max(height / size[1]);
    }

    /// Returns the texture that a surface shows at a time, and how far it has scrolled to the right and up.
    #[inline(always)]
    pub fn texture_at(&self, seconds: f64) -> (&Texture, [f64; 2]) {
        match &self.animation {
            None => (&self.texture, [0.0; 2]),
            Some(animation) => {
                (self.cell(self.frame_at(seconds) % self.frames(), 0.0), animation.shift(seconds))
            }
        }
    }

    /// Builds the mipmaps of all the material's textures.
    pub fn prepare(&self) {
        self.texture.prepare();
        self.animation.iter().flat_map(|animation| animation.cells.iter()).for_each(|cell| cell.prepare());
    }

    pub fn frames(&self) -> usize {
        self.animation.as_ref().map_or(1, |animation| animation.cells.len() / animation.directions)
    }

    /// Returns the number of frames that have elapsed after some seconds, without looping.
    pub fn frame_at(&self, seconds: f64) -> usize {
        self.animation.as_ref().map_or(0, |animation| (seconds * animation.fps + 1e-9) as usize)
    }

    /// Returns the seconds that the animation takes to play once.
    pub fn duration(&self) -> f64 {
        self.animation
            .as_ref()
            .filter(|animation| animation.fps > 0.0)
            .map_or(0.0, |animation| self.frames() as f64 / animation.fps)
    }

    /// Returns the texture of an animation frame as seen from an angle, in degrees counter-clockwise from the front. A
    /// frame number past the end gives the last frame.
    pub fn cell(&self, frame: usize, degrees: f64) -> &Texture {
        let Some(Animation { cells, directions, .. }) = self.animation.as_deref() else {
            return &self.texture;
        };
        let direction = (degrees.rem_euclid(360.0) / 360.0 * *directions as f64 + 0.5) as usize % directions;
        &cells[frame.min(self.frames() - 1) * directions + direction]
    }
}

impl Animation {
    #[inline(never)]
    fn shift(&self, seconds: f64) -> [f64; 2] {
        let sway = |axis: usize| {
            if self.wave == 0.0 { 0.0 } else { heading(360.0 * seconds / WAVE_SECONDS[axis]).y }
        };
        [0, 1].map(|axis| self.pan[axis] + self.scroll[axis] * seconds + self.wave * sway(axis))
    }
}
