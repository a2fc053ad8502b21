//! Camera roll. A column renderer can only draw vertical walls, so it draws a larger picture without the roll, and each
//! pixel of the frame is then looked up in that picture. Looking pixels up leaves no holes at any angle.

use super::Frame;
use crate::geometry::{Vector, heading, rotated};

#[derive(Clone, Copy, Debug)]
pub struct Roll {
    /// The size of the final, rolled picture.
    size: [u32; 2],
    unrolled_size: [u32; 2],
    /// The cosine and sine of the roll angle.
    rotation: Vector,
}

impl Roll {
    /// Returns the rotation for a picture of `size` pixels that is rolled by `degrees`. Returns `None` if there is no
    /// roll, or if the angle is not a finite number.
    pub fn new(degrees: f64, size: [u32; 2]) -> Option<Self> {
        let rotation = heading(degrees);
        let sides = Vector::from(size.map(f64::from));
        let unrolled_size = [rotation.abs(), rotation.abs().yx()].map(|axis| sides.dot(&axis).ceil() as u32);
        (degrees.is_finite() && rotation != Vector::x()).then_some(Self { size, unrolled_size, rotation })
    }

    /// Returns the size of the smallest unrolled picture that covers the rolled one.
    pub fn unrolled_size(&self) -> [u32; 2] {
        self.unrolled_size
    }

    /// Returns the pixel of the unrolled picture that a pixel of the rolled picture shows.
    #[inline]
    pub fn source_pixel(&self, x: u32, y: u32) -> [u32; 2] {
        let from_centre = Vector::new(f64::from(x) + 0.5, f64::from(y) + 0.5)
            - Vector::from(self.size.map(f64::from)) / 2.0;
        let offset = rotated(from_centre, self.rotation);
        let size = self.unrolled_size;
        [0, 1].map(|axis| ((offset[axis] + f64::from(size[axis]) / 2.0) as u32).min(size[axis] - 1))
    }

    /// Fills the column `x` of the rolled picture.
    pub fn fill_column(&self, unrolled: &Frame, x: u32, column: &mut [u32]) {
        let stride = unrolled.stride();
        for (y, pixel) in (0..self.size[1]).zip(column) {
            let [x, y] = self.source_pixel(x, y);
            *pixel = unrolled.pixels()[x as usize * stride + y as usize];
        }
    }
}
