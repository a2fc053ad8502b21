//! Fills a patch of a tilted or rolled frame from its upright picture.

use super::paint::{self, InstructionSet, Lanes, Portable};
use super::strips::FastRenderer;
use crate::render::frame::Columns;
use crate::render::warp::Patch;

impl FastRenderer {
    /// `columns` must include all of the patch's columns.
    pub fn warp(&self, patch: &Patch, picture: &[u32], columns: &mut Columns) {
        match self.instruction_set {
            InstructionSet::Portable => warp_patch(Portable, patch, picture, columns),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(lanes) => warp_patch(lanes, patch, picture, columns),
        }
    }
}

fn warp_patch(lanes: impl Lanes, patch: &Patch, picture: &[u32], columns: &mut Columns) {
    lanes.run(
        #[inline(always)]
        || {
            let mut indices = paint::IndexBuffer::default();
            for x in patch.area[0].clone() {
                paint::warp(
                    lanes,
                    columns.column((x - columns.first) as usize),
                    x,
                    patch,
                    picture,
                    &mut indices,
                );
            }
        },
    );
}
