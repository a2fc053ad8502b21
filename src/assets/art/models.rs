//! The built-in voxel models.

use super::noise::hash;
use crate::assets::Voxels;

/// Converts voxel indices to offsets (left, back, up) from the centre of the base of a model that is `width`
/// by `depth` voxels.
fn from_base_centre([x, y, z]: [usize; 3], [width, depth]: [f32; 2]) -> [f32; 3] {
    [x as f32 + 0.5 - width / 2.0, y as f32 + 0.5 - depth / 2.0, z as f32]
}

/// Picks one of `shades` consecutive palette entries, starting at `first`, by hashing a position.
fn random_shade([x, y, z]: [usize; 3], first: u8, shades: f32) -> u8 {
    first + (hash(x as i32, y as i32, z as u32) * shades) as u8
}

/// Builds a stone well, with a windlass and a bucket under a tiled roof.
pub fn well() -> Voxels {
    const PALETTE: [u32; 10] =
        [0x9a9892, 0x85878a, 0xaaa59a, 0x7a4e2c, 0x94643a, 0xa14e36, 0xb86844, 0x2890b4, 0xd8c8a0, 0x50565c];
    Voxels::from_fn([36, 36, 50], &PALETTE, |cell| {
        let [x, y, z] = from_base_centre(cell, [36.0; 2]);
        let radius = libm::hypotf(x, y);
        let ridge = 49.0 - 0.65 * y.abs();
        let stone = [(libm::atan2f(y, x) * 2.5 + 8.0 + (z / 4.0).floor() * 0.5) as usize, 0, cell[2] / 4];
        let has_rope_coil = x.abs() < 5.0;
        let is_roof = z <= ridge && z > ridge - 2.0 && y.abs() < 16.0;
        let is_post = (12.0..15.0).contains(&x.abs()) && y.abs() < 1.6 && (16.0..ridge).contains(&z);
        let is_windlass = libm::hypotf(y, z - 32.0) < if has_rope_coil { 2.6 } else { 1.5 } && x.abs() < 17.0;
        let is_rope = radius < 1.0 && (24.0..32.0).contains(&z);
        let is_bucket = radius < 2.5 + 0.2 * (z - 18.0) && (18.0..24.0).contains(&z);
        let is_wall = radius > 10.5 && z < 16.0 && radius < if z > 13.0 { 16.0 } else { 15.0 };
        let is_water = radius < 11.0 && z < 9.0;
        if is_roof {
            random_shade([cell[0] / 3, cell[1] / 2, 0], 6, 2.0)
        } else if is_post {
            random_shade([cell[0], cell[1], 0], 4, 2.0)
        } else if is_windlass {
            if has_rope_coil { 9 } else { 4 }
        } else if is_rope {
            9
        } else if is_bucket {
            if z == 22.0 { 10 } else { 5 }
        } else if is_wall {
            random_shade(stone, 1, 3.0)
        } else if is_water {
            8
        } else {
            0
        }
    })
}

/// Builds a chest with a round lid, iron bands, and a lock on its front.
pub fn chest() -> Voxels {
    const PALETTE: [u32; 5] = [0x7a4e2c, 0x94643a, 0x484c54, 0xe0b454, 0x20140c];
    Voxels::from_fn([22, 16, 15], &PALETTE, |cell| {
        let [x, y, z] = from_base_centre(cell, [22.0, 16.0]);
        let radius = libm::hypotf(y, (z - 7.0).max(0.0));
        let is_band = (6.0..8.0).contains(&x.abs());
        let is_lock = x.abs() < 2.0 && y < -7.0 && (5.0..10.0).contains(&z);
        let is_keyhole = x.abs() < 1.0 && z == 7.0;
        let is_lid_gap = z == 8.0;
        let is_rim = x.abs() > 10.0 && (radius > 5.8 || z < 1.0);
        if is_lock {
            if is_keyhole { 5 } else { 4 }
        } else if is_band && radius < 8.0 {
            3
        } else if radius > 7.0 {
            0
        } else if is_lid_gap {
            5
        } else if is_rim {
            3
        } else {
            random_shade([0, cell[1] / 3, cell[2] / 2], 1, 2.0)
        }
    })
}
