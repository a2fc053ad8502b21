//! A rectangular grid of light values, kept in one layer for each dimmer so that the layers can be scaled separately.

use wide::f32x4;

use super::chart::TEXELS_PER_NODE;
use crate::geometry::{Point, Vector};
use crate::level::{DimmerId, LevelState};
use crate::render::lighting::{Footprint, Illumination};
use crate::render::real::Real;

/// The most dimmers that have a layer of their own while a grid is being filled.
const MAX_LAYERS: usize = 32;
/// Light has to be sampled at every texel if it strays from a smooth ramp by this much, plus this fraction of itself.
const DETAIL_TOLERANCE: f32 = 0.015;
const RELATIVE_DETAIL_TOLERANCE: f32 = 0.03;

/// Evenly spaced points in a chart's coordinates, numbered row by row.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    pub origin: Point,
    pub spacing: Vector,
    /// The number of points along each axis, which is at least 2.
    pub size: [usize; 2],
}

/// An `Illumination` for each point of a lattice.
#[derive(Clone)]
pub struct Grid {
    pub lattice: Lattice,
    /// The light that no dimmer scales, and the ambient term.
    pub steady: Vec<f32x4>,
    pub dimmed: Vec<(DimmerId, Vec<f32x4>)>,
}

/// Marks the parts of a tile in which the light changes abruptly, as it does at the edge of a shadow. There is one bit
/// for each of the tile's 8 × 8 squares between nodes.
#[derive(Clone, Copy, Default)]
pub struct DetailMask(u64);

impl DetailMask {
    #[inline(always)]
    fn bit([x, y]: [usize; 2]) -> u64 {
        1 << ((y / TEXELS_PER_NODE * 8 + x / TEXELS_PER_NODE) % 64)
    }

    #[inline(always)]
    pub fn contains(self, cell: [usize; 2]) -> bool {
        self.0 & Self::bit(cell) != 0
    }
}

impl Lattice {
    pub fn len(&self) -> usize {
        self.size[0] * self.size[1]
    }

    pub fn point(&self, index: usize) -> Point {
        let steps = Vector::new((index % self.size[0]) as f64, (index / self.size[0]) as f64);
        self.origin + steps.component_mul(&self.spacing)
    }

    /// Returns the lattice of every `step`th point along each axis.
    pub fn thinned(&self, step: usize) -> Self {
        Self { spacing: self.spacing * step as f64, size: self.size.map(|size| size / step + 1), ..*self }
    }

    /// Returns the lattice with one more point on every side. That border is called the *apron*.
    pub fn with_apron(&self) -> Self {
        Self { origin: self.origin - self.spacing, size: self.size.map(|size| size + 2), ..*self }
    }

    /// Yields the numbers of the points that are not on the border.
    pub fn interior(&self) -> impl Iterator<Item = usize> + use<> {
        let [width, height] = self.size;
        (1..height - 1).flat_map(move |y| (1..width - 1).map(move |x| y * width + x))
    }
}

/// Interpolates values on a lattice bilinearly. Beyond the lattice, the values at its edge continue.
#[derive(Clone, Copy)]
pub struct Bilinear<'a> {
    values: &'a [f32x4],
    origin: Point,
    inverse_spacing: Vector,
    /// The greatest position along each axis, which is just short of the last point.
    limit: [f32; 2],
    width: usize,
}

impl<'a> Bilinear<'a> {
    #[inline]
    pub fn new(lattice: &Lattice, values: &'a [f32x4]) -> Self {
        Self {
            values,
            origin: lattice.origin,
            inverse_spacing: lattice.spacing.map(f64::recip),
            limit: lattice.size.map(|size| size as f32 - 1.000_01),
            width: lattice.size[0],
        }
    }

    /// Returns the value at a point, and the cell of the lattice that the point is in.
    #[inline(always)]
    pub fn at(&self, point: Point) -> (f32x4, [usize; 2]) {
        let split = |axis: usize| {
            let position = ((point[axis] - self.origin[axis]) * self.inverse_spacing[axis]) as f32;
            let position = position.at_least(0.0).at_most(self.limit[axis]);
            let whole = position as i32;
            (whole as usize, position - whole as f32)
        };
        let (x, across) = split(0);
        let (y, down) = split(1);
        let cell = &self.values[y * self.width + x..][..self.width + 2];
        let upper = cell[0] + (cell[1] - cell[0]) * across;
        let lower = cell[self.width] + (cell[self.width + 1] - cell[self.width]) * across;
        (upper + (lower - upper) * down, [x, y])
    }
}

impl Grid {
    pub fn new(lattice: Lattice) -> Self {
        Self { lattice, steady: vec![f32x4::ZERO; lattice.len()], dimmed: Vec::new() }
    }

    pub fn layers_mut(&mut self) -> impl Iterator<Item = &mut Vec<f32x4>> {
        std::iter::once(&mut self.steady).chain(self.dimmed.iter_mut().map(|(_, values)| values))
    }

    pub fn bytes(&self) -> usize {
        (1 + self.dimmed.len())
            * (self.lattice.len() * size_of::<f32x4>() + size_of::<(DimmerId, Vec<f32x4>)>())
    }

    /// Returns the layer that a dimmer's light is added to, and the factors to multiply that light by first. Once the
    /// layers run out, light goes into the steady layer at its dimmer's mean, and `footprint` notes the assumption.
    #[inline]
    pub fn layer_for(
        &mut self,
        dimmer: Option<DimmerId>,
        state: &LevelState,
        footprint: &mut Footprint,
    ) -> (&mut [f32x4], f32x4) {
        let Some(dimmer) = dimmer else { return (&mut self.steady, f32x4::ONE) };
        let index = self.dimmed.iter().position(|(id, _)| *id == dimmer).unwrap_or(self.dimmed.len());
        if index == MAX_LAYERS {
            footprint.add_dimmer(dimmer);
            return (&mut self.steady, Illumination::new(state.dimmers[dimmer].mean_factors(), 0.0).0);
        }
        if index == self.dimmed.len() {
            self.dimmed.push((dimmer, vec![f32x4::ZERO; self.lattice.len()]));
        }
        (&mut self.dimmed[index].1, f32x4::ONE)
    }

    /// Adds another grid to this one, interpolated at this one's points.
    pub fn add_grid(&mut self, other: &Self, state: &LevelState, footprint: &mut Footprint) {
        let lattice = self.lattice;
        let dimmed = other.dimmed.iter().map(|(dimmer, values)| (Some(*dimmer), values));
        for (dimmer, values) in std::iter::once((None, &other.steady)).chain(dimmed) {
            let source = Bilinear::new(&other.lattice, values);
            let (layer, factors) = self.layer_for(dimmer, state, footprint);
            for (index, value) in layer.iter_mut().enumerate() {
                *value += source.at(lattice.point(index)).0 * factors;
            }
        }
    }

    /// Keeps the `count` brightest dimmed layers that are at least `min_peak` bright somewhere, and moves the light of
    /// the others into the steady layer, at their dimmers' means.
    pub fn keep_brightest(
        &mut self,
        count: usize,
        min_peak: f32,
        state: &LevelState,
        footprint: &mut Footprint,
    ) {
        let peak_of = |values: &[f32x4]| {
            values
                .iter()
                .fold(f32x4::ZERO, |peak, value| peak.max(*value))
                .to_array()
                .into_iter()
                .fold(0.0, f32::max)
        };
        let mut layers: Vec<_> = self.dimmed.drain(..).map(|layer| (peak_of(&layer.1), layer)).collect();
        layers.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (peak, (dimmer, values)) in layers {
            if self.dimmed.len() < count && peak >= min_peak {
                self.dimmed.push((dimmer, values));
                continue;
            }
            footprint.add_dimmer(dimmer);
            let factors = Illumination::new(state.dimmers[dimmer].mean_factors(), 0.0).0;
            for (steady, value) in self.steady.iter_mut().zip(values) {
                *steady += value * factors;
            }
        }
    }

    /// Finds the squares between nodes in which some layer strays from the interpolation of the square's corners by enough
    /// to be seen. The eye notices less of a difference in bright light.
    pub fn find_detail(&self) -> DetailMask {
        let is_visible = |value: f32x4, smooth: f32x4| {
            (value - smooth).abs().simd_gt(smooth * RELATIVE_DETAIL_TOLERANCE + DETAIL_TOLERANCE).any()
        };
        let [width, height] = self.lattice.size;
        let mut mask = DetailMask::default();
        let corners = (0..height - 1)
            .step_by(TEXELS_PER_NODE)
            .flat_map(|y| (0..width - 1).step_by(TEXELS_PER_NODE).map(move |x| [x, y]));
        for [left, top] in corners {
            let strays = |layer: &Vec<f32x4>| {
                let at = |x: usize, y: usize| layer[(top + y) * width + left + x];
                let between = |from: f32x4, to: f32x4, steps: usize| {
                    from + (to - from) * (steps as f32 / TEXELS_PER_NODE as f32)
                };
                (0..=TEXELS_PER_NODE).any(|y| {
                    let [first, last] =
                        [0, TEXELS_PER_NODE].map(|x| between(at(x, 0), at(x, TEXELS_PER_NODE), y));
                    (0..=TEXELS_PER_NODE).any(|x| is_visible(at(x, y), between(first, last, x)))
                })
            };
            if strays(&self.steady) || self.dimmed.iter().any(|(_, layer)| strays(layer)) {
                mask.0 |= DetailMask::bit([left, top]);
            }
        }
        mask
    }

    /// Returns the grid without its apron. Each point that is not `is_known` takes the value of the nearest point in its
    /// row that is, or else of the nearest row that has one.
    pub fn without_apron(mut self, is_known: impl Fn(usize) -> bool) -> Self {
        let [width, height] = self.lattice.size;
        let nearest_in_row = |index: usize| {
            let row = index - index % width;
            nearest(index % width, width, |x| is_known(row + x)).map(|x| row + x)
        };
        let has_known: Vec<bool> = (0..height).map(|y| nearest_in_row(y * width).is_some()).collect();
        let source_of = |index: usize| {
            let y = nearest(index / width, height, |y| has_known[y])?;
            nearest_in_row(y * width + index % width)
        };
        let sources: Vec<usize> =
            self.lattice.interior().map(|index| source_of(index).unwrap_or(index)).collect();
        for layer in self.layers_mut() {
            *layer = sources.iter().map(|&source| layer[source]).collect();
        }
        let Lattice { origin, spacing, .. } = self.lattice;
        Self { lattice: Lattice { origin: origin + spacing, spacing, size: [width - 2, height - 2] }, ..self }
    }
}

/// Returns the accepted number below `end` that is nearest to `start`.
fn nearest(start: usize, end: usize, is_accepted: impl Fn(usize) -> bool) -> Option<usize> {
    let outwards = (0..end).flat_map(|distance| [start.wrapping_sub(distance), start + distance]);
    outwards.filter(|&number| number < end).find(|&number| is_accepted(number))
}
