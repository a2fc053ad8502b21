//! Computes the light of one tile.

use std::sync::Arc;

use smallvec::SmallVec;
use wide::f32x4;

use super::changes::Snapshot;
use super::chart::{ChartShape, Face, TEXELS_PER_NODE, TileKey};
use super::grid::{Grid, Lattice};
use super::receivers::{ReceiverFinder, used_bounds};
use super::tile::{Bounced, Direct, Stage, Tile};
use crate::assets::hash;
use crate::geometry::{Bounds, Point, Vector, heading};
use crate::level::{DimmerId, Scene};
use crate::render::lighting::{Footprint, Illumination, MAX_SHADOW_RAYS, Receiver, Rgb, Transport};

/// The number of paths that are traced from each node for a first impression of the bounced light, and for the final one.
const ROUGH_RAYS: u32 = 8;
const FULL_RAYS: u32 = 56;
/// Nodes in the same cube of this size use the same random numbers.
const SEED_CELL_METRES: f64 = 0.03;
/// A change further away than this does not cause bounced light to be baked again.
const BOUNCE_UPDATE_METRES: f64 = 16.0;
/// Two neighbouring texels are on the edge of a shadow if it makes them differ by more than this much light.
const EDGE_CONTRAST: f32 = 0.02;
/// A texel on the edge of a shadow is the mean of this many samples, within this many texels of its centre.
const EDGE_SAMPLES: u32 = 8;
const EDGE_RADIUS: f64 = 0.7;
/// A tile follows this many dimmers, and only those that give it at least this much light. It holds the others' mean.
const MAX_DIMMERS_PER_TILE: usize = 8;
const MIN_DIMMED_LIGHT: f32 = 0.01;

#[derive(Clone)]
pub struct Job {
    pub key: TileKey,
    pub stage: Stage,
    /// The direct light that the tile already has, if that is up to date.
    pub direct: Option<Arc<Direct>>,
    /// The bounced light that the tile already has, which a job for the direct light keeps.
    pub bounced: Option<Arc<Bounced>>,
}

/// The points of a lattice with an apron, while their light is being computed.
struct Baking<'a> {
    transport: Transport<'a>,
    finder: ReceiverFinder<'a>,
    receivers: Vec<Option<Receiver>>,
    grid: Grid,
    /// The dimmers whose light was added at their mean, because the grid had no layer left for them.
    averaged_dimmers: Footprint,
}

/// The direct light at a point, with and without shadows, and without any dimmers.
#[derive(Clone, Copy, Default)]
struct Exposure {
    light: Rgb,
    unshadowed: Rgb,
}

impl Job {
    /// Bakes the tile. `checkpoint` is called often, so that the caller can make the thread pause.
    pub fn run(&self, snapshot: &Snapshot, checkpoint: &mut impl FnMut()) -> Tile {
        let scene = snapshot.scene();
        let shape = self.key.chart.shape(scene);
        let whole = shape.texels_of(self.key, shape.bounds);
        let used = used_bounds(scene, &shape, [whole.origin.x, whole.point(whole.len() - 1).x]);
        let texels = shape.texels_of(self.key, used);

        let bounced = match self.stage {
            Stage::Direct => self.bounced.clone(),
            stage => {
                let rays = if stage == Stage::Rough { ROUGH_RAYS } else { FULL_RAYS };
                let nodes = Baking::new(scene, &shape, texels.thinned(TEXELS_PER_NODE));
                let (grid, footprint) = nodes.bounced_light(rays, checkpoint);
                Some(Arc::new(Bounced { grid, stage, footprint, version: snapshot.version.into() }))
            }
        };
        let direct = self.direct.clone().unwrap_or_else(|| {
            let (grid, footprint) = Baking::new(scene, &shape, texels).direct_light(checkpoint);
            Arc::new(Direct { grid, footprint, version: snapshot.version })
        });
        let Direct { mut footprint, version, .. } = *direct;
        let mut grid = direct.grid.clone();
        match &bounced {
            Some(bounced) => grid.add_grid(&bounced.grid, scene.state, &mut footprint),
            None => grid.steady.iter_mut().for_each(|value| *value += Illumination::SECTOR_ONLY.0),
        }
        grid.keep_brightest(MAX_DIMMERS_PER_TILE, MIN_DIMMED_LIGHT, scene.state, &mut footprint);
        let stage = bounced.as_ref().map_or(Stage::Direct, |bounced| bounced.stage);
        let kept_direct = (stage != Stage::last(scene.level)).then_some(direct);
        Tile::new(grid, kept_direct, bounced, footprint, version)
    }
}

impl<'a> Baking<'a> {
    fn new(scene: Scene<'a>, shape: &'a ChartShape, lattice: Lattice) -> Self {
        let lattice = lattice.with_apron();
        let finder = ReceiverFinder::new(scene, shape, &lattice);
        let receivers: Vec<_> = (0..lattice.len()).map(|index| finder.at(lattice.point(index))).collect();
        let mut transport = Transport::new(scene);
        add_own_surface(&mut transport.footprint, scene, shape, &lattice);
        Self {
            transport,
            finder,
            receivers,
            grid: Grid::new(lattice),
            averaged_dimmers: Footprint::default(),
        }
    }

    /// Measures each texel at its centre, and then smooths the edges of shadows with more samples.
    fn direct_light(mut self, checkpoint: &mut impl FnMut()) -> (Grid, Footprint) {
        let mut exposures = vec![Exposure::default(); self.receivers.len()];
        for (index, exposure) in exposures.iter_mut().enumerate() {
            if let Some(receiver) = self.receivers[index] {
                checkpoint();
                *exposure = self.add_direct_light(index, &receiver, 1.0);
            }
        }
        let mut barriers = Vec::new();
        for index in self.grid.lattice.interior() {
            let is_edge = |&other: &usize| {
                self.receivers[other].is_some() && exposures[index].is_edge_to(&exposures[other])
            };
            let across_edge = self.neighbours(index).into_iter().filter(is_edge);
            if self.receivers[index].is_none() || across_edge.clone().next().is_none() {
                continue;
            }
            checkpoint();
            let barriers_before = barriers.len();
            barriers.extend(
                across_edge.filter(|&other| self.are_separated(index, other)).map(|other| (index, other)),
            );
            if barriers.len() == barriers_before {
                self.supersample(index);
            }
        }
        self.finish(&barriers)
    }

    fn add_direct_light(&mut self, index: usize, receiver: &Receiver, weight: f32) -> Exposure {
        let Self { transport, grid, averaged_dimmers, .. } = self;
        let scene = transport.scene;
        let mut exposure = Exposure::default();
        transport.direct(receiver, MAX_SHADOW_RAYS, |arrival| {
            exposure.light += arrival.light;
            exposure.unshadowed += arrival.unshadowed;
            add_light(grid, index, arrival.dimmer, arrival.light * weight, scene, averaged_dimmers);
        });
        exposure
    }

    /// Replaces a texel by the mean of the light on a small disc around it.
    fn supersample(&mut self, index: usize) {
        const GOLDEN_ANGLE: f64 = 137.507_764;
        let lattice = self.grid.lattice;
        let samples = (0..EDGE_SAMPLES).map(f64::from).filter_map(|sample| {
            let radius = EDGE_RADIUS * ((sample + 0.5) / f64::from(EDGE_SAMPLES)).sqrt();
            let offset: Vector = heading(sample * GOLDEN_ANGLE) * radius;
            self.finder.at(lattice.point(index) + offset.component_mul(&lattice.spacing))
        });
        let samples: SmallVec<[Receiver; EDGE_SAMPLES as usize]> = samples.collect();
        if samples.is_empty() {
            return;
        }
        for layer in self.grid.layers_mut() {
            layer[index] = f32x4::ZERO;
        }
        for receiver in &samples {
            self.add_direct_light(index, receiver, 1.0 / samples.len() as f32);
        }
    }

    /// Gathers the bounced light at each node, and blurs it with its neighbours' to remove the noise.
    fn bounced_light(mut self, rays: u32, checkpoint: &mut impl FnMut()) -> (Grid, Footprint) {
        let scene = self.transport.scene;
        let level = scene.level;
        self.transport.footprint_range = BOUNCE_UPDATE_METRES * level.scale;
        for (index, receiver) in self.receivers.iter().enumerate() {
            let Some(receiver) = receiver else { continue };
            checkpoint();
            // The seed depends only on the place, so that two tiles that share a node get the same light there.
            let [x, y, z] = (receiver.position / (SEED_CELL_METRES * level.scale))
                .map(|side| side.round() as i64 as i32)
                .into();
            let seed = hash(x, y, z as u32).to_bits();
            let add = |dimmer, light| {
                add_light(&mut self.grid, index, dimmer, light, scene, &mut self.averaged_dimmers)
            };
            let ambient = self.transport.gather(receiver, rays, level.lighting.bounces, seed, add);
            self.grid.steady[index] += Illumination::new(Rgb::zeros(), ambient).0;
        }
        let barriers = self.blur();
        self.finish(&barriers)
    }

    /// Blurs the grid with a 3 × 3 tent filter that does not reach across barriers, and returns those barriers. The
    /// neighbours are taken in opposite pairs, so that the filter stays centred at the edge of a surface.
    fn blur(&mut self) -> Vec<(usize, usize)> {
        const PAIR_WEIGHTS: [f32; 4] = [0.5, 0.5, 0.25, 0.25];
        let mut barriers = Vec::new();
        let mut taps = Vec::new();
        for index in self.grid.lattice.interior().filter(|&index| self.receivers[index].is_some()) {
            let neighbours = self.neighbours(index);
            let is_open = neighbours.map(|other| {
                let is_separated = self.are_separated(index, other);
                if is_separated {
                    barriers.push((index, other));
                }
                self.receivers[other].is_some() && !is_separated
            });
            let weight_of = |pair: usize| {
                if is_open[2 * pair] && is_open[2 * pair + 1] { PAIR_WEIGHTS[pair] } else { 0.0 }
            };
            taps.push((index, neighbours, [0, 1, 2, 3].map(weight_of)));
        }
        for layer in self.grid.layers_mut() {
            let noisy = layer.clone();
            for &(index, neighbours, weights) in &taps {
                let pairs = neighbours.as_chunks().0.iter().zip(weights);
                let sum =
                    pairs.fold(noisy[index], |sum, (&[a, b], weight)| sum + (noisy[a] + noisy[b]) * weight);
                layer[index] = sum / (1.0 + 2.0 * weights.iter().sum::<f32>());
            }
        }
        barriers
    }

    /// Gives each point beside a barrier the lesser of its own light and that on the other side, because interpolation
    /// would otherwise leak light through the barrier. Then removes the apron.
    fn finish(mut self, barriers: &[(usize, usize)]) -> (Grid, Footprint) {
        if !barriers.is_empty() {
            for layer in self.grid.layers_mut() {
                let before = layer.clone();
                for &(index, other) in barriers {
                    layer[index] = layer[index].min(before[other]);
                }
            }
        }
        let footprint = self.transport.footprint.with_dimmers_of(&self.averaged_dimmers);
        (self.grid.without_apron(|index| self.receivers[index].is_some()), footprint)
    }

    /// Returns the eight points around one that is not on the apron, in opposite pairs, with the diagonal ones last.
    fn neighbours(&self, index: usize) -> [usize; 8] {
        let width = self.grid.lattice.size[0];
        let [left, right, above, below] = [index - 1, index + 1, index - width, index + width];
        [left, right, above, below, above - 1, below + 1, above + 1, below - 1]
    }

    fn are_separated(&self, index: usize, other: usize) -> bool {
        match (&self.receivers[index], &self.receivers[other]) {
            (Some(a), Some(b)) => self.finder.are_separated(a, b),
            _ => false,
        }
    }
}

impl Exposure {
    /// Returns whether shadows make two points differ. The smooth falloff of a light does not count.
    fn is_edge_to(&self, other: &Self) -> bool {
        let difference =
            self.light.component_mul(&other.unshadowed) - other.light.component_mul(&self.unshadowed);
        let unshadowed = self.unshadowed.max().min(other.unshadowed.max());
        difference.amax() > EDGE_CONTRAST * unshadowed
    }
}

fn add_light(
    grid: &mut Grid,
    index: usize,
    dimmer: Option<DimmerId>,
    light: Rgb,
    scene: Scene,
    averaged_dimmers: &mut Footprint,
) {
    if light != Rgb::zeros() {
        let (layer, factors) = grid.layer_for(dimmer, scene.state, averaged_dimmers);
        layer[index] += Illumination::new(light, 0.0).0 * factors;
    }
}

/// Adds a tile's own surface to a footprint, along with the sectors whose heights decide which parts of it are solid.
fn add_own_surface(footprint: &mut Footprint, scene: Scene, shape: &ChartShape, lattice: &Lattice) {
    let corners: [Point; 2] = [lattice.origin, lattice.point(lattice.len() - 1)];
    let area = match shape.curve {
        None => Bounds::at(corners[0]).union(Bounds::at(corners[1])),
        Some(curve) => {
            let [from, to] = corners.map(|corner| (corner.x / shape.bounds.max.x).clamp(0.0, 1.0));
            curve.part(from, to).bounds()
        }
    };
    footprint.add(shape.chart.sector, area);
    if let Face::Wall(wall) = shape.chart.face {
        for opening in &scene.level.walls[wall].openings {
            footprint.add(opening.sector, opening.link.as_ref().map_or(area, |link| link.exit.bounds()));
        }
    }
}
