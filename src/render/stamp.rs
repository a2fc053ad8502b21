//! A texture laid flat over the picture, such as the weapon in hand.

use super::paint::{self, Lanes, Painters, Portable, Upright};
use super::surfaces::Tiles;
use super::{Frame, Renderer, STRIP_WIDTH};
use crate::assets::Texture;
use crate::cast::Rows;
use crate::geometry::Bounds;

pub struct Stamp<'a> {
    pub texture: &'a Texture,
    /// In pixels.
    pub place: Bounds,
    pub light: f32,
}

impl Renderer {
    /// Within the frame's first `width` columns.
    pub(crate) fn stamp(&mut self, frame: &mut Frame, width: u32, Stamp { texture, place, light }: Stamp) {
        let pixel = |coordinate: f64, most: u32| ((coordinate - 0.5).ceil() as u32).min(most);
        let [top, bottom] = [place.min.y, place.max.y].map(|y| pixel(y, frame.size()[1]) as i32);
        let [left, right] = [place.min.x, place.max.x].map(|x| pixel(x, width) as usize);
        let (painters, stride, rows, size) =
            (self.painters, frame.stride(), Rows { top, bottom }, place.size());
        let strips = frame.columns_mut()[left * stride..right * stride].chunks_mut(STRIP_WIDTH * stride);
        self.share((left..).step_by(STRIP_WIDTH).zip(strips), |_, (first, pixels)| {
            for (x, column) in (first..).zip(pixels.chunks_mut(stride)) {
                let (u, v) =
                    ((x as f64 + 0.5 - place.min.x) / size.x, (f64::from(top) + 0.5 - place.min.y) / size.y);
                let source = Tiles { u, v, per_column: 1.0 / size.x, per_row: 1.0 / size.y }
                    .on(texture, [light.min(1.0); 3]);
                match painters {
                    Painters::Portable => lay(Portable, column, rows, &source),
                    #[cfg(target_arch = "x86_64")]
                    Painters::Avx2(lanes) => lay(lanes, column, rows, &source),
                }
            }
        });
    }
}

fn lay(lanes: impl Lanes, column: &mut [u32], rows: Rows, source: &Upright) {
    lanes.run(
        #[inline(always)]
        || paint::layer(lanes, column, rows, source, 1.0, 0),
    );
}
