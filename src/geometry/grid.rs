//! Grid traversal (DDA): visits the cells that a ray passes through, in 2D or 3D. Each step crosses whichever
//! cell border the ray reaches first.

/// An endless iterator over the cells that a ray enters. Cells are one unit wide, and cell 0 starts at 0.
#[derive(Clone, Debug)]
pub struct GridWalk<const N: usize> {
    cell: [i64; N],
    step: [i64; N],
    /// For each axis, the distance at which the ray next crosses a cell border, in multiples of the ray's direction.
    next: [f64; N],
    /// For each axis, the distance along the ray from one cell border to the next, in multiples of the ray's direction.
    period: [f64; N],
}

/// A ray's entry into a grid cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing<const N: usize> {
    pub cell: [i64; N],
    /// The distance to the entry point, in multiples of the ray's direction.
    pub time: f64,
    /// The axis along which the ray stepped into the cell.
    pub axis: usize,
}

impl<const N: usize> GridWalk<N> {
    /// Starts a traversal at `origin`, which must lie in `cell` or on its border. The iterator does not yield
    /// that first cell.
    pub fn new(cell: [i64; N], origin: [f64; N], direction: [f64; N]) -> Self {
        let border = |axis: usize| (cell[axis] + i64::from(direction[axis] > 0.0)) as f64;
        let next = std::array::from_fn(|axis| {
            if direction[axis] == 0.0 {
                f64::INFINITY
            } else {
                (border(axis) - origin[axis]) / direction[axis]
            }
        });
        Self {
            cell,
            step: direction.map(|speed| if speed > 0.0 { 1 } else { -1 }),
            next,
            period: direction.map(|speed| 1.0 / speed.abs()),
        }
    }
}

impl<const N: usize> Iterator for GridWalk<N> {
    type Item = Crossing<N>;

    #[inline]
    fn next(&mut self) -> Option<Crossing<N>> {
        let axis =
            (1..N).fold(0, |soonest, axis| if self.next[axis] < self.next[soonest] { axis } else { soonest });
        let time = self.next[axis];
        self.cell[axis] += self.step[axis];
        self.next[axis] += self.period[axis];
        Some(Crossing { cell: self.cell, time, axis })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_crosses_the_nearest_border_each_time() {
        let crossings: Vec<_> = GridWalk::new([0, 0, 0], [0.5, 0.25, 0.5], [1.0, -0.125, 0.0])
            .take(4)
            .map(|found| (found.cell, found.time))
            .collect();
        assert_eq!(crossings, [([1, 0, 0], 0.5), ([2, 0, 0], 1.5), ([2, -1, 0], 2.0), ([3, -1, 0], 2.5)]);
    }
}
