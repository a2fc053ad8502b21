//! Camera roll. Columns must stay upright, so a larger upright picture is drawn, and each pixel of the frame
//! is looked up in it. Looking up leaves no holes at any angle.

use super::Frame;
use crate::geometry::{Vector, heading, rotated};

#[derive(Clone, Copy, Debug)]
pub struct Roll {
    /// Of the rolled picture.
    size: [u32; 2],
    rotation: Vector,
}

impl Roll {
    /// Nothing for a level camera.
    pub fn new(roll: f64, size: [u32; 2]) -> Option<Self> {
        Some(Self { size, rotation: heading(roll) }).filter(|tilt| tilt.rotation != Vector::x())
    }

    /// Of the upright picture that covers the rolled one.
    pub fn upright_size(&self) -> [u32; 2] {
        let size = Vector::from(self.size.map(f64::from));
        let turn = self.rotation.abs();
        [size.dot(&turn), size.dot(&turn.yx())].map(|side| side.ceil() as u32)
    }

    /// Where a pixel of the rolled picture is in the upright one.
    pub fn source(&self, x: u32, y: u32) -> [u32; 2] {
        self.source_in(self.upright_size(), x, y)
    }

    #[inline]
    fn source_in(&self, upright: [u32; 2], x: u32, y: u32) -> [u32; 2] {
        let from_middle = Vector::new(f64::from(x) + 0.5, f64::from(y) + 0.5)
            - Vector::from(self.size.map(f64::from)) / 2.0;
        let offset = rotated(from_middle, self.rotation);
        [0, 1].map(|axis| ((offset[axis] + f64::from(upright[axis]) / 2.0) as u32).min(upright[axis] - 1))
    }

    /// Fills one column of the rolled picture.
    pub fn fill(&self, upright: &Frame, x: u32, column: &mut [u32]) {
        let size = upright.size();
        let stride = upright.stride();
        for (y, pixel) in (0..self.size[1]).zip(column) {
            let [x, y] = self.source_in(size, x, y);
            *pixel = upright.columns()[x as usize * stride + y as usize];
        }
    }
}
