//! Blends a scaled image over the picture, such as the weapon in the player's hand.

use super::paint::{self, InstructionSet, Lanes, Portable, TexelColumn};
use super::spans::TileCoordinates;
use super::strips::FastRenderer;
use super::walk::STRIP_WIDTH;
use crate::assets::Texture;
use crate::geometry::Bounds;
use crate::render::projection::Rows;
use crate::render::{Frame, ThreadPool};

pub struct Blit<'a> {
    pub texture: &'a Texture,
    /// The rectangle that the image fills, in pixels.
    pub area: Bounds,
    /// The factors for red, green and blue.
    pub gains: [f32; 3],
}

impl FastRenderer {
    /// Draws an image, clipped to the first `width` columns of the frame.
    pub fn blit(&self, pool: &mut ThreadPool, frame: &mut Frame, width: u32, blit: &Blit) {
        let Blit { texture, area, gains } = *blit;
        let first_pixel_from = |coordinate: f64, max: u32| ((coordinate - 0.5).ceil() as u32).min(max);
        let [top, bottom] = [area.min.y, area.max.y].map(|y| first_pixel_from(y, frame.size()[1]) as i32);
        let [left, right] = [area.min.x, area.max.x].map(|x| first_pixel_from(x, width));
        let rows = Rows { top, bottom };
        let size = area.size();
        pool.for_each(frame.columns_mut(left..right).into_chunks(STRIP_WIDTH), |mut strip| {
            for (x, column) in strip.iter_mut() {
                let tiles = TileCoordinates {
                    u: (f64::from(x) + 0.5 - area.min.x) / size.x,
                    v: (f64::from(top) + 0.5 - area.min.y) / size.y,
                    per_column: 1.0 / size.x,
                    per_row: 1.0 / size.y,
                };
                let source = tiles.texel_column(texture, gains);
                match self.instruction_set {
                    InstructionSet::Portable => blend_column(Portable, column, rows, &source),
                    #[cfg(target_arch = "x86_64")]
                    InstructionSet::Avx2(lanes) => blend_column(lanes, column, rows, &source),
                }
            }
        });
    }
}

fn blend_column(lanes: impl Lanes, column: &mut [u32], rows: Rows, source: &TexelColumn) {
    lanes.run(
        #[inline(always)]
        || paint::layer(lanes, column, rows, source, 1.0, 0),
    );
}
