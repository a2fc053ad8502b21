//! Fills a tilted or rolled frame from the upright pictures of its patches.

use super::paint::{self, InstructionSet, Lanes, Portable};
use super::strips::FastRenderer;
use super::walk::STRIP_WIDTH;
use crate::render::ThreadPool;
use crate::render::frame::Columns;
use crate::render::warp::Warp;

impl FastRenderer {
    pub fn warp(&self, pool: &mut ThreadPool, warp: &Warp, columns: Columns) {
        pool.for_each(columns.into_chunks(STRIP_WIDTH), |strip| match self.instruction_set {
            InstructionSet::Portable => warp_strip(Portable, warp, strip),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(lanes) => warp_strip(lanes, warp, strip),
        });
    }
}

fn warp_strip(lanes: impl Lanes, warp: &Warp, mut strip: Columns) {
    let range = strip.range();
    lanes.run(
        #[inline(always)]
        || {
            let mut indices = paint::IndexBuffer::default();
            for patch in &warp.patches {
                let picture = &warp.pixels[patch.start..][..patch.len()];
                for x in patch.area[0].start.max(range.start)..patch.area[0].end.min(range.end) {
                    paint::warp(
                        lanes,
                        strip.column((x - range.start) as usize),
                        x,
                        patch,
                        picture,
                        &mut indices,
                    );
                }
            }
        },
    );
}
