//! A texture laid flat over the picture, such as the weapon in hand.

use super::paint::{self, InstructionSet, Lanes, Portable, TexelColumn};
use super::surfaces::TileCoordinates;
use super::{Frame, Renderer, STRIP_WIDTH};
use crate::assets::Texture;
use crate::geometry::Bounds;
use crate::query::Rows;

pub struct Blit<'a> {
    pub texture: &'a Texture,
    /// In pixels.
    pub area: Bounds,
    pub light: f32,
}

impl Renderer {
    /// Within the frame's first `width` columns.
    pub(crate) fn blit(&mut self, frame: &mut Frame, width: u32, Blit { texture, area: place, light }: Blit) {
        let pixel = |coordinate: f64, most: u32| ((coordinate - 0.5).ceil() as u32).min(most);
        let [top, bottom] = [place.min.y, place.max.y].map(|y| pixel(y, frame.size()[1]) as i32);
        let [left, right] = [place.min.x, place.max.x].map(|x| pixel(x, width) as usize);
        let painters = self.painters;
        let stride = frame.stride();
        let rows = Rows { top, bottom };
        let size = place.size();
        let strips = frame.columns_mut()[left * stride..right * stride].chunks_mut(STRIP_WIDTH * stride);
        self.for_each_parallel((left..).step_by(STRIP_WIDTH).zip(strips), |_, (first, pixels)| {
            for (x, column) in (first..).zip(pixels.chunks_mut(stride)) {
                let u = (x as f64 + 0.5 - place.min.x) / size.x;
                let v = (f64::from(top) + 0.5 - place.min.y) / size.y;
                let source = TileCoordinates { u, v, per_column: 1.0 / size.x, per_row: 1.0 / size.y }
                    .texel_column(texture, [light.min(1.0); 3]);
                match painters {
                    InstructionSet::Portable => lay(Portable, column, rows, &source),
                    #[cfg(target_arch = "x86_64")]
                    InstructionSet::Avx2(lanes) => lay(lanes, column, rows, &source),
                }
            }
        });
    }
}

fn lay(lanes: impl Lanes, column: &mut [u32], rows: Rows, source: &TexelColumn) {
    lanes.run(
        #[inline(always)]
        || paint::layer(lanes, column, rows, source, 1.0, 0),
    );
}
