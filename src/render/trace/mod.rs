//! The ray tracer: a ray in three dimensions for each pixel, through the same sectors that the columns go through.

mod path;
mod shade;
mod surface;

use nalgebra::Vector3;
use path::Ray;
use shade::Shader;

use crate::assets::Color;
use crate::geometry::{Vector, heading, left_of, rotated};
use crate::level::Location;
use crate::query::{Camera, Projection, Scene};
use crate::render::{Frame, Renderer};

/// How well a picture is traced. The time grows with the samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TraceOptions {
    /// Rays for each pixel. One goes through its centre; more smooth its edges, and the noise of bounces and gloss.
    pub samples: u32,
    /// How often light is followed from one surface to the next.
    pub bounces: u32,
    /// The same seed gives the same picture, with any number of threads.
    pub seed: u32,
}

impl Default for TraceOptions {
    fn default() -> Self {
        Self { samples: 1, bounces: 0, seed: 0 }
    }
}

/// A camera in true perspective.
struct Eye {
    spot: Location,
    lens: Projection,
    middle: Vector,
    roll: Vector,
    /// Forward, right and up. The part of a ray that is forward is always 1, so its time is the cosine-corrected distance.
    axes: [Vector3<f64>; 3],
}

impl Eye {
    fn new(scene: Scene, camera: &Camera, size: [u32; 2]) -> Option<Self> {
        let lens = Projection::screen(camera, size, size[0], 1.0);
        let ahead = heading(camera.angle);
        let tilt = heading(camera.pitch);
        let squeeze = 1.0 / scene.level.vertical_stretch;
        // It is turned in the space that the picture shows, which is taller than the level's.
        let tilt = Vector::new(tilt.x, tilt.y / squeeze).normalize();
        let axes = [
            (ahead * tilt.x).push(tilt.y * squeeze),
            (-left_of(ahead)).push(0.0),
            (ahead * -tilt.y).push(tilt.x * squeeze),
        ];
        Some(Self {
            spot: camera.eye_location(scene)?,
            lens,
            middle: Vector::from(size.map(f64::from)) / 2.0,
            roll: heading(camera.roll),
            axes,
        })
    }

    /// Through a point of the picture, in pixels from its top left corner.
    fn ray(&self, point: Vector) -> Ray {
        let offset = rotated(point - self.middle, self.roll) / self.lens.columns_per_k;
        let [forward, right, up] = self.axes;
        Ray {
            sector: self.spot.sector,
            origin: self.spot.at.coords.push(self.spot.z),
            direction: forward + right * offset.x - up * offset.y,
        }
    }
}

/// What a traced picture shows.
#[derive(Clone, Copy)]
pub enum Picture {
    Lit(TraceOptions),
    /// This colour for each depth in metres, and black for the sky.
    Depth(fn(f64) -> Color),
}

/// Writes every pixel, and calls `progress` after each column.
pub fn trace(
    renderer: &mut Renderer,
    scene: Scene,
    camera: &Camera,
    frame: &mut Frame,
    picture: Picture,
    progress: impl Fn() + Sync,
) {
    let size = frame.size();
    let stride = frame.stride();
    let Some(eye) = Eye::new(scene, camera, size) else {
        return frame.columns_mut().fill(Color::default().pixel());
    };
    renderer.for_each_parallel((0_u32..).zip(frame.columns_mut().chunks_mut(stride)), |_, (x, column)| {
        for (y, pixel) in (0..size[1]).zip(column) {
            let corner = Vector::new(x.into(), y.into());
            *pixel = match picture {
                Picture::Depth(color) => surface::depth(scene, eye.ray(corner.add_scalar(0.5)))
                    .map_or(Color::default(), |depth| color(depth / scene.level.scale)),
                Picture::Lit(options) => {
                    let samples = options.samples.max(1);
                    let mut shader = Shader::new(scene, options, [x, y], 1.0 / eye.lens.columns_per_k);
                    let sum: Vector3<f32> =
                        (0..samples).map(|sample| shader.pixel(eye.ray(corner + within_pixel(sample)))).sum();
                    Color((sum / samples as f32).map(|channel| (channel + 0.5) as u8).into())
                }
            }
            .pixel();
        }
        progress();
    });
}

/// The centre first, and then points that cover the pixel evenly however many are taken.
fn within_pixel(sample: u32) -> Vector {
    const PLASTIC_NUMBER: f64 = 1.324_717_957_244_746;
    Vector::new(1.0 / PLASTIC_NUMBER, 1.0 / (PLASTIC_NUMBER * PLASTIC_NUMBER))
        .map(|step| (0.5 + step * f64::from(sample)).fract())
}

#[cfg(test)]
mod tests;
