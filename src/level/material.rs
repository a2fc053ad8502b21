//! What surfaces and sprites are made of, at each moment.

use std::sync::Arc;

use super::MaterialId;
use crate::assets::{Texture, Voxels};
use crate::geometry::heading;

/// A wave takes this long to sway one way and back, and a little longer the other way, so that it never looks alike.
const WAVE_SECONDS: [f64; 2] = [4.0, 5.3];

#[derive(Clone, Debug)]
pub struct Material {
    pub name: String,
    /// The first frame, from the front.
    pub texture: Arc<Texture>,
    /// Nothing if it always looks the same.
    pub animation: Option<Box<Animation>>,
    /// Of one tile. For a sky: degrees across, and rise over distance.
    pub size: [f64; 2],
    /// One over `size`.
    pub tiles_per_unit: [f64; 2],
    /// Along the side where they are densest.
    pub texels_per_unit: f64,
    pub opacity: f32,
    /// The least brightness that it has.
    pub glow: f32,
    /// Set on a sky alone: the fraction of its image that is above the horizon.
    pub horizon: Option<f64>,
    /// From a thing to the middle of its sprite's bottom edge: right, and up.
    pub offset: [f64; 2],
    pub is_stretched_to_fit: bool,
    pub switch: Option<MaterialId>,
    /// With the side of a voxel. The texture is then drawn from it.
    pub model: Option<(Arc<Voxels>, f64)>,
    pub reflectance: Reflectance,
}

/// What only the ray tracer shows.
#[derive(Clone, Copy, Debug)]
pub struct Reflectance {
    pub gloss: f32,
    pub reflect: f32,
    pub refract: f64,
}

#[derive(Clone, Debug)]
pub struct Animation {
    /// Each direction of the first frame, then of the next.
    pub cells: Arc<[Arc<Texture>]>,
    pub directions: usize,
    pub fps: f64,
    pub scroll: [f64; 2],
    pub wave: f64,
}

impl Material {
    pub fn is_sky(&self) -> bool {
        self.horizon.is_some()
    }

    /// Nothing is seen through it anywhere.
    pub fn is_opaque(&self) -> bool {
        self.texture.opaque && self.opacity >= 1.0
    }

    /// Glass stops a shot; a fence does not.
    pub fn stops_shots(&self) -> bool {
        !self.texture.has_holes && self.opacity > 0.0
    }

    pub fn resize(&mut self, size: [f64; 2]) {
        let full = self.texture.mip(0);
        (self.size, self.tiles_per_unit) = (size, size.map(|side| 1.0 / side));
        self.texels_per_unit = (f64::from(full.width()) / size[0]).max(f64::from(full.height()) / size[1]);
    }

    /// On a surface at some time: its texture, and how far that has moved to the right and up.
    #[inline(always)]
    pub fn texture_at(&self, seconds: f64) -> (&Texture, [f64; 2]) {
        match &self.animation {
            None => (&self.texture, [0.0; 2]),
            Some(animation) => {
                (self.cell(self.frame_at(seconds) % self.frames(), 0.0), animation.shift(seconds))
            }
        }
    }

    pub fn frames(&self) -> usize {
        self.animation.as_ref().map_or(1, |animation| animation.cells.len() / animation.directions)
    }

    /// How many frames have gone by.
    pub fn frame_at(&self, seconds: f64) -> usize {
        self.animation.as_ref().map_or(0, |animation| (seconds * animation.fps + 1e-9) as usize)
    }

    /// How long it takes to play once.
    pub fn duration(&self) -> f64 {
        self.animation
            .as_ref()
            .filter(|animation| animation.fps > 0.0)
            .map_or(0.0, |animation| self.frames() as f64 / animation.fps)
    }

    /// A frame, or the last, as seen from so many degrees counter-clockwise of the front.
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
        [0, 1].map(|axis| self.scroll[axis] * seconds + self.wave * sway(axis))
    }
}
