//! The built-in sky: an afternoon with clouds over distant hills.

use super::noise::{fbm, smoothstep};
use super::paint::{gradient, image, mix, rgb};
use crate::assets::Image;

/// The fraction of the image's height that lies above the horizon.
const HORIZON: f32 = 0.8;

pub fn sky() -> Image {
    image([2048, 512], |u, v| {
        let elevation = (HORIZON - v) / HORIZON;
        let mut color = gradient(&[0xf4e4c8, 0xa8cce8, 0x6ca4dc, 0x4c86cc, 0x3c70bc, 0x3464b0], elevation);
        if (0.0..0.9).contains(&elevation) {
            // Bands of cloud crowd together towards the horizon, as a flat layer would.
            let distance = 0.3 / (elevation + 0.22);
            let cloud = |distance: f32, octaves| fbm(u, distance, [12, 7], octaves, 301);
            let density = cloud(distance, 6);
            let thinning = 0.3 * smoothstep(0.45, 0.9, elevation) + 0.12 * smoothstep(0.12, 0.0, elevation);
            let cover = smoothstep(0.03, 0.17, density - thinning) * smoothstep(0.9, 0.75, elevation);
            if cover > 0.0 {
                let shade = 0.3 + 4.5 * (cloud(distance - 0.025, 3) - density);
                color = mix(color, gradient(&[0xfffcf4, 0xf4ece8, 0xb4bcd4], shade), 0.94 * cover);
            }
        }
        if elevation < 0.3 {
            for (range, hue, height, peaks) in
                [(0, 0xa0b4d4, 0.15, 14), (1, 0x809cbc, 0.085, 20), (2, 0x64888c, 0.03, 28)]
            {
                let ridge = height * (1.0 + 2.2 * fbm(u, 0.0, [peaks, 1], 5, 311 + 10 * range));
                let fogged = mix(rgb(hue), rgb(0xc8d4d8), (ridge - elevation) * 4.0);
                color = mix(color, fogged, smoothstep(0.004, -0.004, elevation - ridge));
            }
        }
        (mix(color, rgb(0x7c9878), smoothstep(-0.02, -0.2, elevation)), 1.0)
    })
}
