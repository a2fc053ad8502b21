//! Noise that repeats when u or v grows by one.

/// From 0 to 1, the same for the same arguments everywhere.
pub fn hash(x: i32, y: i32, seed: u32) -> f32 {
    let mut bits = (x as u32).wrapping_mul(0x9e37_79b1)
        ^ (y as u32).wrapping_mul(0x85eb_ca77)
        ^ seed.wrapping_mul(0xc2b2_ae3d);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// The whole part and the fraction.
pub fn split(value: f32) -> (i32, f32) {
    let whole = value as i32 - i32::from(value < 0.0);
    (whole, value - whole as f32)
}

/// Most are in range already, and need no division.
#[inline]
fn wrap(index: i32, count: i32) -> i32 {
    if (0..count).contains(&index) { index } else { index.rem_euclid(count) }
}

/// 0 at `from`, 1 at `to`, and an S between.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Smooth, from 0 to 1, with so many bumps across and down.
#[inline]
pub fn smooth(u: f32, v: f32, [across, down]: [i32; 2], seed: u32) -> f32 {
    let (x, s) = split(u * across as f32);
    let (y, t) = split(v * down as f32);
    let x = wrap(x, across);
    let y = wrap(y, down);
    let s = ramp(0.0, 1.0, s);
    let t = ramp(0.0, 1.0, t);
    let next = |index: i32, count: i32| if index + 1 == count { 0 } else { index + 1 };
    let row = |y: i32| hash(x, y, seed) * (1.0 - s) + hash(next(x, across), y, seed) * s;
    row(y) * (1.0 - t) + row(next(y, down)) * t
}

/// Layers of [`smooth`], each twice as fine. Mostly from -0.3 to 0.3.
pub fn rough(u: f32, v: f32, bumps: [i32; 2], layers: u32, seed: u32) -> f32 {
    let layer = |index: u32| {
        (smooth(u, v, bumps.map(|count| count << index), seed + index) - 0.5) / (1 << index) as f32
    };
    (0..layers).map(layer).sum::<f32>() * 0.6
}

/// One of a field of scattered cells.
pub struct Cell {
    /// To its centre, and to its border, in cells.
    pub to_centre: f32,
    pub to_border: f32,
    /// From 0 to 1, different for each.
    pub luck: f32,
}

pub fn cell(u: f32, v: f32, [across, down]: [i32; 2], seed: u32) -> Cell {
    let (x, s) = split(u * across as f32);
    let (y, t) = split(v * down as f32);
    let mut nearest = 9.0;
    let mut second = 9.0;
    let mut luck = 0.0;
    for (dx, dy) in (0..9).map(|index| (index % 3 - 1, index / 3 - 1)) {
        let column = wrap(x + dx, across);
        let row = wrap(y + dy, down);
        let random = |salt: u32| hash(column, row, seed + salt);
        let ox = dx as f32 + 0.15 + 0.7 * random(0) - s;
        let oy = dy as f32 + 0.15 + 0.7 * random(1) - t;
        let distance = (ox * ox + oy * oy).sqrt();
        second = distance.max(nearest).min(second);
        if distance < nearest {
            nearest = distance;
            luck = random(2);
        }
    }
    Cell { to_centre: nearest, to_border: (second - nearest) / 2.0, luck }
}
