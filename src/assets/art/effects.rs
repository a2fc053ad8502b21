//! What glows, flies and bursts; and the door and the switch.

use super::noise::{ramp, rough, split};
use super::paint::{Rgb, gradient, image, mix, relief, rgb};
use crate::assets::Image;

pub const FLYING: [u32; 2] = [1, 4];
pub const BURSTING: [u32; 2] = [1, 6];

/// From how far through its frames it is, how far a point is from the middle, and some roughness there.
fn cloud(frames: u32, texel: impl Fn(f32, f32, f32) -> (Rgb, f32) + Sync) -> Image {
    image([96, 96 * frames], |u, v| {
        let (frame, v) = split(v * frames as f32);
        let radius = 2.0 * libm::hypotf(u - 0.5, v - 0.5);
        let (color, alpha) =
            texel(frame as f32 / frames as f32, radius, rough(u, v, [6, 6], 3, 400 + 3 * frame as u32));
        (color, alpha * ramp(1.0, 0.85, radius))
    })
}

pub fn bolt<const COLOR: u32>() -> Image {
    cloud(FLYING[1], |_, radius, roughness| {
        let heat = 1.0 - radius + 0.7 * roughness;
        (mix(rgb(COLOR), rgb(0xfffff0), ramp(0.5, 0.85, heat)), ramp(0.0, 0.55, heat))
    })
}

pub fn burst() -> Image {
    cloud(BURSTING[1], |time, radius, roughness| {
        let heat = 1.0 - radius / (0.45 + 0.7 * time.sqrt()) + 1.2 * roughness;
        (
            gradient(&[0x382820, 0xc83810, 0xff9828, 0xfff0b0], 1.6 * heat - 0.9 * time + 0.2),
            ramp(0.0, 0.25, heat) * (1.0 - time * time),
        )
    })
}

pub fn puff() -> Image {
    cloud(BURSTING[1], |time, radius, roughness| {
        let thick = 1.0 - radius / (0.4 + 0.7 * time) + 1.4 * roughness;
        (mix(rgb(0xffe8a0), rgb(0xa8a49c), 4.0 * time), ramp(0.0, 0.5, thick) * (1.0 - time))
    })
}

/// Planks in an iron frame, with two bands and a ring.
pub fn door() -> Image {
    let planks = super::masonry::wood();
    relief(|u, v| {
        let [red, green, blue, _] = planks.get_pixel((u * 192.0) as u32, (v * 255.0) as u32).0.map(f32::from);
        let edge = (0.5 - (u - 0.5).abs()).min(1.7 * (0.5 - (v - 0.5).abs()));
        let band = ((v - 0.5).abs() - 0.28).abs();
        let stud = ramp(0.022, 0.01, libm::hypotf((split(u * 6.0).1 - 0.5) / 6.0, 1.7 * band));
        let ring = ramp(0.016, 0.008, (libm::hypotf(u - 0.78, 1.7 * (v - 0.54)) - 0.06).abs());
        let iron = ramp(0.055, 0.045, edge).max(ramp(0.034, 0.028, band));
        let color = mix(
            Rgb::new(red, green, blue) * 0.85,
            rgb(0x484c54) * (1.0 + rough(u, v, [12, 12], 3, 421)),
            iron,
        );
        (mix(color, rgb(0xd0a44c), ring), 0.3 * iron + 0.4 * stud + 0.4 * ring)
    })
}

/// A lever on a plate, under a lamp.
pub fn switch<const IS_ON: bool>() -> Image {
    relief(|u, v| {
        let x = (u - 0.5).abs();
        let knob = if IS_ON { 0.42 } else { 0.8 };
        let edge = 0.5 - (u - 0.5).abs().max((v - 0.5).abs());
        let dome =
            |radius: f32, height: f32| (1.0 - (libm::hypotf(x, v - height) / radius).powi(2)).max(0.0).sqrt();
        match () {
            () if dome(0.1, 0.19) > 0.0 => {
                (rgb(if IS_ON { 0x50ff60 } else { 0xf03020 }), 2.0 * dome(0.1, 0.19))
            }
            () if dome(0.09, knob) > 0.0 => (rgb(0xe0b454), 1.0 + 3.0 * dome(0.09, knob)),
            () if x < 0.028 && (v - 0.61) * (v - knob) < 0.0 => (rgb(0xc0c8d0), 1.0 - 20.0 * x),
            () if x < 0.05 && (0.4..0.82).contains(&v) => (rgb(0x14161a), -0.3),
            () => (
                rgb(if edge < 0.06 { 0xa88438 } else { 0x505860 })
                    * (1.0 + 0.5 * rough(u, v, [8, 8], 3, 431)),
                ramp(0.0, 0.04, edge) - 0.5 * ramp(0.05, 0.08, edge),
            ),
        }
    })
}
