//! Traces every pixel of a frame.

use std::ops::ControlFlow;

use super::TraceOptions;
use super::hits::{TraceHit, trace_ray};
use super::material::sample_material;
use super::shade::Shader;
use crate::assets::Color;
use crate::geometry::Vector;
use crate::level::Scene;
use crate::query::SectorRay;
use crate::render::facing::DepthScale;
use crate::render::lighting::{MovingLights, Rgb};
use crate::render::pinhole::PinholeCamera;
use crate::render::{Camera, Frame, ThreadPool};

/// Selects what a traced picture shows.
#[derive(Clone, Copy)]
pub enum Picture {
    Lit(TraceOptions),
    /// Each pixel has the colour that this function gives for its depth in metres. The sky is black.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line selects it"))]
    Depth(fn(f64) -> Color),
}

/// Writes every pixel of a frame, and calls `progress` after each column.
pub fn trace(
    pool: &mut ThreadPool,
    scene: Scene,
    camera: &Camera,
    frame: &mut Frame,
    picture: Picture,
    progress: impl Fn() + Sync,
) {
    let [width, height] = frame.size();
    let mut columns = frame.columns_mut(0..width);
    let Some(eye) = camera.eye_location(scene) else { return columns.pixels.fill(0) };
    let camera = PinholeCamera::new(camera, [width, height], scene.level.vertical_stretch);
    let forward = camera.forward;
    let ray_through = |point: Vector| SectorRay::new(eye, camera.direction(point));
    let mut moving_lights = MovingLights::default();
    moving_lights.update(scene, eye.at);
    pool.for_each(columns.iter_mut(), |(x, column)| {
        for (y, pixel) in (0..height).zip(column) {
            let corner = Vector::new(x.into(), y.into());
            let color = match picture {
                Picture::Depth(color_of) => depth(scene, ray_through(corner.add_scalar(0.5)), forward)
                    .map_or(Color::default(), |depth| color_of(depth / scene.level.scale)),
                Picture::Lit(options) => {
                    let samples = options.samples.max(1);
                    let mut shader = Shader::new(scene, &moving_lights, options, [x, y], &camera);
                    let sum: Rgb = (0..samples)
                        .map(|sample| shader.pixel(ray_through(corner + sample_offset(sample)), forward))
                        .sum();
                    Color((sum / samples as f32).map(|channel| (channel + 0.5) as u8).into())
                }
            };
            *pixel = color.pixel();
        }
        progress();
    });
}

/// Returns a sample's position within its pixel. The first is the centre, and the rest follow the R2 low-discrepancy
/// sequence, which covers the pixel evenly however many samples are taken.
fn sample_offset(sample: u32) -> Vector {
    const PLASTIC_NUMBER: f64 = 1.324_717_957_244_746;
    Vector::new(1.0 / PLASTIC_NUMBER, 1.0 / (PLASTIC_NUMBER * PLASTIC_NUMBER))
        .map(|step| (0.5 + step * f64::from(sample)).fract())
}

/// Returns the distance to the first surface that hides at least half of what is behind it, or `None` for the sky.
pub fn depth(scene: Scene, ray: SectorRay, forward: Vector) -> Option<f64> {
    let hiding_sample = |hit: &TraceHit| {
        sample_material(scene, hit, 0.0, DepthScale::ONE).filter(|sample| sample.texel.hides())
    };
    let last = trace_ray(scene, ray, forward, true, |layer| {
        if hiding_sample(layer).is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    hiding_sample(&last).filter(|sample| !sample.material.is_sky()).map(|_| last.distance)
}
