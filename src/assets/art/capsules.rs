//! Renders figures that are modelled from tapered capsules into sprite sheets.
//!
//! Each capsule is drawn as a row of overlapping spheres into a depth buffer, with an orthographic camera.
//! The samples are then lit and averaged into pixels.

use nalgebra::{Rotation3, Vector3};

use super::noise::hash;
use super::paint::{Rgb, in_parallel, pixel, rgb};
use crate::assets::Image;

/// A point in a figure: forward, left and up, in metres from the figure's feet.
pub type Position = [f32; 3];

/// A surface's appearance as `0xssrrggbb`: the strength of its specular highlight, and then its colour.
pub type Finish = u32;

/// The fraction of a sprite's height that lies below the figure's feet. The camera looks down, so parts in
/// front of the feet appear there.
pub const BELOW_FEET: f32 = 0.06;
/// The angle by which the camera looks down on a figure, in radians.
const CAMERA_PITCH: f32 = 0.12;
/// The number of samples along each side of a pixel.
const SUPERSAMPLING: u32 = 2;

/// A 3D model made of capsules.
#[derive(Default)]
pub struct Figure(Vec<Capsule>);

/// A tapered capsule: a cone with a sphere at each end.
struct Capsule {
    ends: [Vector3<f32>; 2],
    radii: [f32; 2],
    finish: Finish,
}

impl Figure {
    pub fn capsule(&mut self, from: Position, to: Position, radii: [f32; 2], finish: Finish) {
        self.0.push(Capsule { ends: [from.into(), to.into()], radii, finish });
    }

    pub fn sphere(&mut self, at: Position, radius: f32, finish: Finish) {
        self.capsule(at, at, [radius; 2], finish);
    }

    /// Adds capsules that join the points in order, tapering from the first radius to the last.
    pub fn chain(&mut self, points: &[Position], [first, last]: [f32; 2], finish: Finish) {
        let radius = |index: usize| first + (last - first) * index as f32 / (points.len() - 1) as f32;
        for (index, pair) in points.windows(2).enumerate() {
            self.capsule(pair[0], pair[1], [radius(index), radius(index + 1)], finish);
        }
    }

    /// Adds an elliptical ring with the two given semi-axes. `radius` is the radius of its tube.
    pub fn ring(
        &mut self,
        centre: Position,
        [cos_axis, sin_axis]: [Position; 2],
        radius: f32,
        finish: Finish,
    ) {
        let at = |step: usize| {
            let (sin, cos) = libm::sincosf(step as f32 * std::f32::consts::TAU / 16.0);
            std::array::from_fn(|axis| centre[axis] + cos_axis[axis] * cos + sin_axis[axis] * sin)
        };
        self.chain(&std::array::from_fn::<_, 17, _>(at), [radius; 2], finish);
    }

    /// Rotates the capsules added so far about the feet, and then translates them. `roll` is about the
    /// forward axis and `pitch` about the left axis, both in radians.
    pub fn transform(&mut self, [roll, pitch]: [f32; 2], shift: Position) {
        let rotation = Rotation3::from_euler_angles(roll, pitch, 0.0);
        for end in self.0.iter_mut().flat_map(|capsule| &mut capsule.ends) {
            *end = rotation * *end + Vector3::from(shift);
        }
    }

    /// Renders the figure from `yaw` radians round it, in an image that spans a width of `metres`. Returns the RGBA
    /// pixels, row by row.
    fn render(&self, [width, height]: [u32; 2], metres: f32, yaw: f32) -> Vec<[u8; 4]> {
        let mut buffer = SampleBuffer::new(width * SUPERSAMPLING, height * SUPERSAMPLING, metres);
        let view = Rotation3::from_euler_angles(0.0, CAMERA_PITCH, 0.0)
            * Rotation3::from_euler_angles(0.0, 0.0, -yaw);
        for capsule in &self.0 {
            buffer.draw_capsule(capsule, view);
        }
        (0..width * height).map(|index| buffer.resolve_pixel(index % width, index / width)).collect()
    }
}

/// The surface that is nearest to the camera at one sample position.
#[derive(Clone, Copy)]
struct Sample {
    /// The surface's offset towards the camera, in samples. It is negative infinity if nothing was drawn.
    towards_camera: f32,
    /// The rightward and upward components of the surface's unit normal.
    normal: [f32; 2],
    finish: Finish,
}

/// A supersampled depth buffer that also holds the normals, colours and specular strengths needed for lighting.
struct SampleBuffer {
    width: u32,
    height: u32,
    samples_per_metre: f32,
    samples: Vec<Sample>,
}

impl SampleBuffer {
    fn new(width: u32, height: u32, metres: f32) -> Self {
        let empty = Sample { towards_camera: f32::NEG_INFINITY, normal: [0.0; 2], finish: 0 };
        let samples = vec![empty; (width * height) as usize];
        Self { width, height, samples_per_metre: width as f32 / metres, samples }
    }

    /// Draws a capsule as a row of spheres that are close enough together to look smooth.
    fn draw_capsule(&mut self, &Capsule { ends, radii, finish }: &Capsule, view: Rotation3<f32>) {
        let [from, to] = ends.map(|end| view * end * self.samples_per_metre);
        let spacing = (0.45 * radii[0].min(radii[1]) * self.samples_per_metre).max(0.8);
        let steps = ((to - from).norm() / spacing) as u32 + 1;
        for step in 0..=steps {
            let fraction = step as f32 / steps as f32;
            let radius = (radii[0] + (radii[1] - radii[0]) * fraction) * self.samples_per_metre;
            self.draw_sphere(from.lerp(&to, fraction), radius, finish);
        }
    }

    /// Draws a sphere whose centre and radius are measured in samples. The x, y and z of `centre` point
    /// towards the camera, right and up.
    fn draw_sphere(&mut self, centre: Vector3<f32>, radius: f32, finish: Finish) {
        let x = self.width as f32 / 2.0 + centre.y;
        let y = self.height as f32 * (1.0 - BELOW_FEET) - centre.z;
        for row in (y - radius) as u32..((y + radius) as u32 + 1).min(self.height) {
            for column in (x - radius) as u32..((x + radius) as u32 + 1).min(self.width) {
                let normal = [(column as f32 + 0.5 - x) / radius, (y - row as f32 - 0.5) / radius];
                let front_squared = 1.0 - normal[0] * normal[0] - normal[1] * normal[1];
                if front_squared > 0.0 {
                    let towards_camera = centre.x + radius * front_squared.sqrt();
                    let sample = &mut self.samples[(row * self.width + column) as usize];
                    if towards_camera > sample.towards_camera {
                        *sample = Sample { towards_camera, normal, finish };
                    }
                }
            }
        }
    }

    fn at(&self, column: u32, row: u32) -> Sample {
        self.samples[(row * self.width + column) as usize]
    }

    /// Returns a sample's colour under a light at the upper left, or `None` if nothing was drawn there.
    fn shade(&self, column: u32, row: u32) -> Option<Rgb> {
        let Sample { towards_camera, normal: [right, up], finish } = self.at(column, row);
        if !towards_camera.is_finite() {
            return None;
        }
        let front = (1.0 - right * right - up * up).max(0.0).sqrt();
        let grain = 0.93 + 0.14 * hash(column as i32 / 4, row as i32 / 4, finish);
        // A nearer surface just above and to the left casts a small shadow on this sample.
        let occluder = self.at(column.saturating_sub(SUPERSAMPLING), row.saturating_sub(2 * SUPERSAMPLING));
        let is_shadowed = occluder.towards_camera > towards_camera + 0.06 * self.samples_per_metre;
        let diffuse = (0.6 * front - 0.45 * right + 0.62 * up).max(0.0);
        let light = (0.4 + 0.75 * diffuse) * if is_shadowed { 0.68 } else { 1.0 };
        let specular = (0.89 * front - 0.26 * right + 0.37 * up).max(0.0).powi(24) * (finish >> 24) as f32;
        Some((rgb(finish) * light * grain).add_scalar(specular))
    }

    /// Averages the samples of one pixel. The pixel's alpha is the fraction of them that the figure covers.
    fn resolve_pixel(&self, x: u32, y: u32) -> [u8; 4] {
        let mut sum = Rgb::zeros();
        let mut covered = 0.0_f32;
        for row in y * SUPERSAMPLING..(y + 1) * SUPERSAMPLING {
            for column in x * SUPERSAMPLING..(x + 1) * SUPERSAMPLING {
                if let Some(color) = self.shade(column, row) {
                    sum += color;
                    covered += 1.0;
                }
            }
        }
        pixel(sum / covered.max(1.0), covered / (SUPERSAMPLING * SUPERSAMPLING) as f32)
    }
}

/// Renders a sprite sheet with a column for each viewing direction and a row for each animation frame. Each
/// cell is `cell_size` pixels, and shows a width of `metres`. `build_frame` models the figure for a frame
/// number.
pub fn render_sheet(
    cell_size: [u32; 2],
    metres: f32,
    [directions, frames]: [u32; 2],
    build_frame: impl Fn(&mut Figure, u32) + Sync,
) -> Image {
    let draw = |index: u32| {
        let mut figure = Figure::default();
        build_frame(&mut figure, index / directions);
        let yaw = std::f32::consts::TAU * (index % directions) as f32 / directions as f32;
        figure.render(cell_size, metres, yaw)
    };
    let cells = in_parallel(directions * frames, &draw);
    Image::from_fn(cell_size[0] * directions, cell_size[1] * frames, |x, y| {
        let cell = &cells[(y / cell_size[1] * directions + x / cell_size[0]) as usize];
        cell[(y % cell_size[1] * cell_size[0] + x % cell_size[0]) as usize].into()
    })
}
