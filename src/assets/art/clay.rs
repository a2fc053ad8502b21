//! Figures modelled from rolls of clay, and drawn from all round.

use nalgebra::{Rotation3, Vector3};
use rayon::prelude::*;

use super::noise::hash;
use super::paint::{Rgb, pixel, rgb};
use crate::assets::Image;

/// Forward, left and up, in metres from the feet.
pub type Place = [f32; 3];

/// The share of a cell's height that lies below the feet, for what is nearer than they are.
pub const BELOW_FEET: f32 = 0.06;
/// Figures are seen from a little above.
const LOOK_DOWN: f32 = 0.12;
/// Samples across a pixel.
const FINE: u32 = 2;

#[derive(Default)]
pub struct Figure(Vec<Roll>);

/// A cone with round ends.
struct Roll {
    ends: [Vector3<f32>; 2],
    radii: [f32; 2],
    /// Above the colour, a byte says how much it shines.
    finish: u32,
}

impl Figure {
    pub fn roll(&mut self, from: Place, to: Place, radii: [f32; 2], finish: u32) {
        self.0.push(Roll { ends: [from.into(), to.into()], radii, finish });
    }

    pub fn ball(&mut self, at: Place, radius: f32, finish: u32) {
        self.roll(at, at, [radius; 2], finish);
    }

    /// Through some places, tapering from the first radius to the second.
    pub fn chain(&mut self, places: &[Place], [first, last]: [f32; 2], finish: u32) {
        let radius = |index: usize| first + (last - first) * index as f32 / (places.len() - 1) as f32;
        places.windows(2).enumerate().for_each(|(index, pair)| {
            self.roll(pair[0], pair[1], [radius(index), radius(index + 1)], finish)
        });
    }

    /// A ring that lies between two radii of it.
    pub fn ring(&mut self, centre: Place, [one, other]: [Place; 2], radius: f32, finish: u32) {
        let at = |step: usize| {
            let (sin, cos) = libm::sincosf(step as f32 * std::f32::consts::TAU / 16.0);
            std::array::from_fn(|axis| centre[axis] + one[axis] * cos + other[axis] * sin)
        };
        self.chain(&std::array::from_fn::<_, 17, _>(at), [radius; 2], finish);
    }

    /// Turns all of it by radians about the forward and the left axis through its feet, and then shifts it.
    pub fn tip(&mut self, [roll, pitch]: [f32; 2], shift: Place) {
        let turn = Rotation3::from_euler_angles(roll, pitch, 0.0);
        self.0
            .iter_mut()
            .flat_map(|roll| &mut roll.ends)
            .for_each(|end| *end = turn * *end + Vector3::from(shift));
    }

    fn draw(&self, [width, height]: [u32; 2], metres: f32, radians: f32) -> Vec<[u8; 4]> {
        let wide = width * FINE;
        let high = height * FINE;
        let density = (width * FINE) as f32 / metres;
        let turn = Rotation3::from_euler_angles(0.0, LOOK_DOWN, 0.0)
            * Rotation3::from_euler_angles(0.0, 0.0, -radians);
        // How near each sample's surface is, how far right and up it faces, and its finish.
        let mut nearest = vec![(f32::NEG_INFINITY, [0.0; 2], 0); (wide * high) as usize];
        for Roll { ends, radii, finish } in &self.0 {
            let [from, to] = ends.map(|end| turn * end * density);
            let count = ((to - from).norm() / (0.45 * radii[0].min(radii[1]) * density).max(0.8)) as u32 + 1;
            for share in (0..=count).map(|step| step as f32 / count as f32) {
                let centre = from.lerp(&to, share);
                let radius = (radii[0] + (radii[1] - radii[0]) * share) * density;
                let x = wide as f32 / 2.0 + centre.y;
                let y = high as f32 * (1.0 - BELOW_FEET) - centre.z;
                for row in (y - radius) as u32..((y + radius) as u32 + 1).min(high) {
                    for column in (x - radius) as u32..((x + radius) as u32 + 1).min(wide) {
                        let facing = [(column as f32 + 0.5 - x) / radius, (y - row as f32 - 0.5) / radius];
                        let front = 1.0 - facing[0] * facing[0] - facing[1] * facing[1];
                        let sample = &mut nearest[(row * wide + column) as usize];
                        if front > 0.0 && centre.x + radius * front.sqrt() > sample.0 {
                            *sample = (centre.x + radius * front.sqrt(), facing, *finish);
                        }
                    }
                }
            }
        }
        let shade = |column: u32, row: u32| {
            let (near, [right, up], finish) =
                Some(nearest[(row * wide + column) as usize]).filter(|sample| sample.0.is_finite())?;
            let front = (1.0 - right * right - up * up).max(0.0).sqrt();
            let grain = 0.93 + 0.14 * hash(column as i32 / 4, row as i32 / 4, finish);
            // What stands just in front casts a little shadow.
            let over =
                nearest[(row.saturating_sub(2 * FINE) * wide + column.saturating_sub(FINE)) as usize].0;
            let light = (0.4 + 0.75 * (0.6 * front - 0.45 * right + 0.62 * up).max(0.0))
                * if over > near + 0.06 * density { 0.68 } else { 1.0 };
            let gleam = (0.89 * front - 0.26 * right + 0.37 * up).max(0.0).powi(24) * (finish >> 24) as f32;
            Some((rgb(finish) * light * grain).add_scalar(gleam))
        };
        let texel = |index: u32| {
            let samples = (0..FINE * FINE).filter_map(|part| {
                shade(index % width * FINE + part % FINE, index / width * FINE + part / FINE)
            });
            let (sum, count) =
                samples.fold((Rgb::zeros(), 0.0_f32), |(sum, count), color| (sum + color, count + 1.0));
            pixel(sum / count.max(1.0), count / (FINE * FINE) as f32)
        };
        (0..width * height).map(texel).collect()
    }
}

/// A column for each direction and a row for each frame, in cells of so many pixels that are `metres` wide.
pub fn sheet(
    cell: [u32; 2],
    metres: f32,
    [directions, frames]: [u32; 2],
    model: impl Fn(&mut Figure, u32) + Sync,
) -> Image {
    let draw = |index: u32| {
        let mut figure = Figure::default();
        model(&mut figure, index / directions);
        figure.draw(cell, metres, std::f32::consts::TAU * (index % directions) as f32 / directions as f32)
    };
    let cells: Vec<_> = (0..directions * frames).into_par_iter().map(draw).collect();
    Image::from_fn(cell[0] * directions, cell[1] * frames, |x, y| {
        cells[(y / cell[1] * directions + x / cell[0]) as usize]
            [(y % cell[1] * cell[0] + x % cell[0]) as usize]
            .into()
    })
}
