//! Sprites for projectiles, explosions and smoke, and the door and switch textures.

use super::noise::{fbm, smoothstep, split_fraction};
use super::paint::{Rgb, bump_mapped, gradient, image, mix, rgb};
use crate::assets::Image;

/// The numbers of viewing directions and animation frames in a projectile's sprite sheet.
pub const PROJECTILE_GRID: [u32; 2] = [1, 4];
/// The numbers of viewing directions and animation frames in the sprite sheet of an explosion or a puff of smoke.
pub const BURST_GRID: [u32; 2] = [1, 6];
pub const BLOB_CELL: [u32; 2] = [96, 96];

/// Builds a sprite sheet of a round effect. `texel(time, radius, noise)` returns a point's colour and alpha.
/// `time` runs from 0 to 1 over the animation, and `radius` from 0 at the centre to 1 at the sides.
fn animated_blob(frames: u32, texel: impl Fn(f32, f32, f32) -> (Rgb, f32) + Sync) -> Image {
    image([BLOB_CELL[0], BLOB_CELL[1] * frames], |u, v| {
        let (frame, v) = split_fraction(v * frames as f32);
        let radius = 2.0 * libm::hypotf(u - 0.5, v - 0.5);
        let (color, alpha) =
            texel(frame as f32 / frames as f32, radius, fbm(u, v, [6, 6], 3, 400 + 3 * frame as u32));
        (color, alpha * smoothstep(1.0, 0.85, radius))
    })
}

pub fn projectile<const COLOR: u32>() -> Image {
    animated_blob(PROJECTILE_GRID[1], |_, radius, noise| {
        let heat = 1.0 - radius + 0.7 * noise;
        (mix(rgb(COLOR), rgb(0xfffff0), smoothstep(0.5, 0.85, heat)), smoothstep(0.0, 0.55, heat))
    })
}

pub fn burst() -> Image {
    animated_blob(BURST_GRID[1], |time, radius, noise| {
        let heat = 1.0 - radius / (0.45 + 0.7 * time.sqrt()) + 1.2 * noise;
        (
            gradient(&[0x382820, 0xc83810, 0xff9828, 0xfff0b0], 1.6 * heat - 0.9 * time + 0.2),
            smoothstep(0.0, 0.25, heat) * (1.0 - time * time),
        )
    })
}

pub fn puff() -> Image {
    animated_blob(BURST_GRID[1], |time, radius, noise| {
        let density = 1.0 - radius / (0.4 + 0.7 * time) + 1.4 * noise;
        (mix(rgb(0xffe8a0), rgb(0xa8a49c), 4.0 * time), smoothstep(0.0, 0.5, density) * (1.0 - time))
    })
}

/// Draws a door of planks in an iron frame, with two bands and a ring handle.
pub fn door() -> Image {
    let planks = super::masonry::wood();
    bump_mapped(|u, v| {
        let [red, green, blue, _] = planks.get_pixel((u * 192.0) as u32, (v * 255.0) as u32).0.map(f32::from);
        let edge = (0.5 - (u - 0.5).abs()).min(1.7 * (0.5 - (v - 0.5).abs()));
        let band = ((v - 0.5).abs() - 0.28).abs();
        let stud = smoothstep(0.022, 0.01, libm::hypotf((split_fraction(u * 6.0).1 - 0.5) / 6.0, 1.7 * band));
        let ring = smoothstep(0.016, 0.008, (libm::hypotf(u - 0.78, 1.7 * (v - 0.54)) - 0.06).abs());
        let iron = smoothstep(0.055, 0.045, edge).max(smoothstep(0.034, 0.028, band));
        let color =
            mix(Rgb::new(red, green, blue) * 0.85, rgb(0x484c54) * (1.0 + fbm(u, v, [12, 12], 3, 421)), iron);
        (mix(color, rgb(0xd0a44c), ring), 0.3 * iron + 0.4 * stud + 0.4 * ring)
    })
}

/// Draws a switch: a lever on a plate, under an indicator lamp.
pub fn switch<const IS_ON: bool>() -> Image {
    bump_mapped(|u, v| {
        let x = (u - 0.5).abs();
        let knob = if IS_ON { 0.42 } else { 0.8 };
        let edge = 0.5 - (u - 0.5).abs().max((v - 0.5).abs());
        let dome =
            |radius: f32, height: f32| (1.0 - (libm::hypotf(x, v - height) / radius).powi(2)).max(0.0).sqrt();
        let lamp_dome = dome(0.1, 0.19);
        let knob_dome = dome(0.09, knob);
        let is_lever = x < 0.028 && (v - 0.61) * (v - knob) < 0.0;
        let is_slot = x < 0.05 && (0.4..0.82).contains(&v);
        if lamp_dome > 0.0 {
            (rgb(if IS_ON { 0x50ff60 } else { 0xf03020 }), 2.0 * lamp_dome)
        } else if knob_dome > 0.0 {
            (rgb(0xe0b454), 1.0 + 3.0 * knob_dome)
        } else if is_lever {
            (rgb(0xc0c8d0), 1.0 - 20.0 * x)
        } else if is_slot {
            (rgb(0x14161a), -0.3)
        } else {
            let plate = rgb(if edge < 0.06 { 0xa88438 } else { 0x505860 });
            let height = smoothstep(0.0, 0.04, edge) - 0.5 * smoothstep(0.05, 0.08, edge);
            (plate * (1.0 + 0.5 * fbm(u, v, [8, 8], 3, 431)), height)
        }
    })
}
