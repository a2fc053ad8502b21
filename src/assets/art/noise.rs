//! Noise functions for procedural textures. The noise tiles, with a period of 1 in both u and v.

/// Hashes the arguments to a pseudo-random number from 0 to 1, which is the same on every platform.
pub fn hash(x: i32, y: i32, seed: u32) -> f32 {
    let mut bits = (x as u32).wrapping_mul(0x9e37_79b1)
        ^ (y as u32).wrapping_mul(0x85eb_ca77)
        ^ seed.wrapping_mul(0xc2b2_ae3d);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Splits a value into its whole part and its non-negative fractional part.
pub fn split_fraction(value: f32) -> (i32, f32) {
    let whole = value as i32 - i32::from(value < 0.0);
    (whole, value - whole as f32)
}

/// Wraps an index into `0..count`. Most indices are already in range, and skip the division.
#[inline]
fn wrap(index: i32, count: i32) -> i32 {
    if (0..count).contains(&index) { index } else { index.rem_euclid(count) }
}

/// Returns 0 at `from`, 1 at `to`, and an S-shaped curve between them. `from` may be greater than `to`.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Returns smooth value noise from 0 to 1, on a lattice of `across` by `down` cells per tile.
#[inline]
pub fn value_noise(u: f32, v: f32, [across, down]: [i32; 2], seed: u32) -> f32 {
    let (x, s) = split_fraction(u * across as f32);
    let (y, t) = split_fraction(v * down as f32);
    let x = wrap(x, across);
    let y = wrap(y, down);
    let s = smoothstep(0.0, 1.0, s);
    let t = smoothstep(0.0, 1.0, t);
    let next = |index: i32, count: i32| if index + 1 == count { 0 } else { index + 1 };
    let row = |y: i32| hash(x, y, seed) * (1.0 - s) + hash(next(x, across), y, seed) * s;
    row(y) * (1.0 - t) + row(next(y, down)) * t
}

/// Returns fractal noise (fractional Brownian motion), mostly from -0.3 to 0.3. It sums octaves of
/// [`value_noise`], each with twice the frequency and half the amplitude of the one before.
pub fn fbm(u: f32, v: f32, frequency: [i32; 2], octaves: u32, seed: u32) -> f32 {
    let octave = |index: u32| {
        (value_noise(u, v, frequency.map(|count| count << index), seed + index) - 0.5) / (1 << index) as f32
    };
    (0..octaves).map(octave).sum::<f32>() * 0.6
}

/// The Voronoi cell that contains a sample point.
pub struct VoronoiSample {
    /// The distance to the cell's centre, in lattice cells.
    pub to_centre: f32,
    /// The approximate distance to the cell's border, in lattice cells.
    pub to_border: f32,
    /// A random number from 0 to 1 that is constant over the cell.
    pub random: f32,
}

/// Samples Voronoi (Worley) noise that has one random centre in each of `across` by `down` lattice cells.
pub fn voronoi(u: f32, v: f32, [across, down]: [i32; 2], seed: u32) -> VoronoiSample {
    let (x, s) = split_fraction(u * across as f32);
    let (y, t) = split_fraction(v * down as f32);
    let mut nearest = 9.0;
    let mut second = 9.0;
    let mut random = 0.0;
    for (dx, dy) in (0..9).map(|index| (index % 3 - 1, index / 3 - 1)) {
        let column = wrap(x + dx, across);
        let row = wrap(y + dy, down);
        let cell_hash = |salt: u32| hash(column, row, seed + salt);
        let ox = dx as f32 + 0.15 + 0.7 * cell_hash(0) - s;
        let oy = dy as f32 + 0.15 + 0.7 * cell_hash(1) - t;
        let distance = (ox * ox + oy * oy).sqrt();
        second = distance.max(nearest).min(second);
        if distance < nearest {
            nearest = distance;
            random = cell_hash(2);
        }
    }
    VoronoiSample { to_centre: nearest, to_border: (second - nearest) / 2.0, random }
}
