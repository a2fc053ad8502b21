//! An afternoon sky with clouds, over far hills.

use super::noise::{ramp, rough};
use super::paint::{gradient, image, mix, rgb};
use crate::assets::Image;

/// The share of the image above the horizon.
const HORIZON: f32 = 0.8;

pub fn sky() -> Image {
    image([2048, 512], |u, v| {
        let up = (HORIZON - v) / HORIZON;
        let mut color = gradient(&[0xf4e4c8, 0xa8cce8, 0x6ca4dc, 0x4c86cc, 0x3c70bc, 0x3464b0], up);
        if (0.0..0.9).contains(&up) {
            // Bands of cloud crowd together towards the horizon, as a flat layer would.
            let far = 0.3 / (up + 0.22);
            let cloud = |far: f32, layers| rough(u, far, [12, 7], layers, 301);
            let density = cloud(far, 6);
            let thinning = 0.3 * ramp(0.45, 0.9, up) + 0.12 * ramp(0.12, 0.0, up);
            let cover = ramp(0.03, 0.17, density - thinning) * ramp(0.9, 0.75, up);
            if cover > 0.0 {
                let shade = 0.3 + 4.5 * (cloud(far - 0.025, 3) - density);
                color = mix(color, gradient(&[0xfffcf4, 0xf4ece8, 0xb4bcd4], shade), 0.94 * cover);
            }
        }
        if up < 0.3 {
            for (range, hue, height, peaks) in
                [(0, 0xa0b4d4, 0.15, 14), (1, 0x809cbc, 0.085, 20), (2, 0x64888c, 0.03, 28)]
            {
                let ridge = height * (1.0 + 2.2 * rough(u, 0.0, [peaks, 1], 5, 311 + 10 * range));
                let misted = mix(rgb(hue), rgb(0xc8d4d8), (ridge - up) * 4.0);
                color = mix(color, misted, ramp(0.004, -0.004, up - ridge));
            }
        }
        (mix(color, rgb(0x7c9878), ramp(-0.02, -0.2, up)), 1.0)
    })
}
