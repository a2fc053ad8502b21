//! Charts give each surface two coordinates, and divide it into tiles of texels.

use super::grid::Lattice;
use crate::geometry::{Bounds, Curve, Point, Vector};
use crate::level::{PanelId, Scene, SectorId, WallId};
use crate::query::{Surface, SurfaceKind};

/// Bounced light is smooth, so it is computed only at *nodes* that are this many texels apart.
pub const TEXELS_PER_NODE: usize = 4;
const CELLS_PER_TILE: usize = 32;
/// The distance between the probes that light sprites. Each sprite needs only four, so their tiles are small.
const PROBE_SPACING_METRES: f64 = 0.25;

/// One surface, as it is seen from one sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Chart {
    pub sector: SectorId,
    pub face: Face,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Face {
    Floor,
    Ceiling,
    /// A layer of the probes that light sprites. The layer `n` is `n + 0.5` metres above the floor.
    Air(u32),
    /// All the sections and panes of a wall.
    Wall(WallId),
    PanelFront(PanelId),
    PanelBack(PanelId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileKey {
    /// The level of detail. Each level's texels are twice as large as the last one's.
    pub level: u32,
    pub chart: Chart,
    pub index: [i64; 2],
}

/// A chart's geometry at one moment. A floor, a ceiling or the air has the coordinates x and y. A vertical face has the
/// distance along it, and z.
#[derive(Clone, Copy)]
pub struct ChartShape {
    pub chart: Chart,
    /// The line or arc of a vertical face, whose lit side is on its left.
    pub curve: Option<Curve>,
    /// The range of the coordinates. It sets no limit on z.
    pub bounds: Bounds,
    /// The unit normal at the middle of a vertical face.
    normal: Vector,
    /// The side of a texel at level 0.
    texel_size: f64,
}

impl Face {
    #[inline]
    pub fn is_air(self) -> bool {
        matches!(self, Self::Air(_))
    }
}

impl Chart {
    /// Returns the chart of a surface that is seen from `eye`, or `None` for a sprite, the sky and the void.
    #[inline]
    pub fn of(scene: Scene, surface: Surface, eye: Point) -> Option<Self> {
        let face = match surface.kind {
            SurfaceKind::Floor => Face::Floor,
            SurfaceKind::Ceiling => Face::Ceiling,
            SurfaceKind::Panel(id) if scene.state.panels[id].segment.side(eye) > 0.0 => Face::PanelFront(id),
            SurfaceKind::Panel(id) => Face::PanelBack(id),
            SurfaceKind::Sky | SurfaceKind::Void | SurfaceKind::Thing(_) | SurfaceKind::Player => {
                return None;
            }
            _ => Face::Wall(surface.wall?),
        };
        Some(Self { sector: surface.sector, face })
    }

    pub fn shape(self, Scene { level, state }: Scene) -> ChartShape {
        let curve = match self.face {
            Face::Floor | Face::Ceiling | Face::Air(_) => None,
            Face::Wall(wall) => Some(level.walls[wall].curve),
            Face::PanelFront(panel) => Some(state.panels[panel].segment.into()),
            Face::PanelBack(panel) => Some(state.panels[panel].segment.reversed().into()),
        };
        let bounds = curve.map_or_else(
            || level.sectors[self.sector].bvh.bounds(),
            |curve| Bounds { min: Point::new(0.0, f64::MIN), max: Point::new(curve.length(), f64::MAX) },
        );
        let texel_size =
            if self.face.is_air() { PROBE_SPACING_METRES * level.scale } else { level.lighting.texel_size };
        let normal = match (self.face, curve) {
            (Face::Wall(wall), _) => level.walls[wall].normal,
            (_, curve) => curve.map_or(Vector::zeros(), |curve| curve.normal()),
        };
        ChartShape { chart: self, curve, bounds, normal, texel_size }
    }
}

impl TileKey {
    /// Returns the tile that covers this one, some levels coarser. On a vertical face it may cover only most of it.
    pub fn coarser(self, levels: u32) -> Self {
        Self { level: self.level + levels, index: self.index.map(|index| index >> levels), ..self }
    }
}

impl ChartShape {
    /// Returns the chart's coordinates of a point on its surface.
    #[inline]
    pub fn coordinates(&self, point: Point, z: f64) -> Point {
        match &self.curve {
            None => point,
            Some(line) if line.is_straight() => Point::new((point - line.a).perp(&self.normal), z),
            Some(arc) => Point::new(arc.fraction_at(point) * self.bounds.max.x, z),
        }
    }

    /// Returns the normal of a vertical face at one of its points.
    #[inline]
    pub fn normal_at(&self, point: Point) -> Vector {
        match &self.curve {
            Some(arc) if !arc.is_straight() => arc.normal_at(point),
            _ => self.normal,
        }
    }

    /// Returns the size of a texel. A vertical face is a whole number of nodes long, so that two walls that meet both
    /// have a node at their corner, and show no seam there.
    #[inline]
    pub fn texel_size(&self, level: u32) -> Vector {
        let side = self.texel_size * (1_u64 << level) as f64;
        if self.curve.is_none() {
            return Vector::repeat(side);
        }
        let length = self.bounds.max.x;
        let nodes = (length / (side * TEXELS_PER_NODE as f64) - 1e-9).ceil().max(1.0);
        Vector::new(length / (nodes * TEXELS_PER_NODE as f64), side)
    }

    fn cells_per_tile(&self) -> f64 {
        (if self.chart.face.is_air() { TEXELS_PER_NODE } else { CELLS_PER_TILE }) as f64
    }

    /// Returns the tile that holds some coordinates, and the range of all the coordinates that it holds. A tile at the
    /// edge of the chart also holds everything beyond that edge.
    #[inline]
    pub fn tile_at(&self, level: u32, at: Point) -> (TileKey, Bounds) {
        let size = self.texel_size(level) * self.cells_per_tile();
        let mut index = [0; 2];
        let mut range = Bounds { min: Point::new(f64::MIN, f64::MIN), max: Point::new(f64::MAX, f64::MAX) };
        for axis in 0..2 {
            let first = (self.bounds.min[axis] / size[axis] + 1e-6).floor();
            let last = (self.bounds.max[axis] / size[axis] - 1e-6).floor();
            let tile = (at[axis] / size[axis]).floor().min(last).max(first);
            index[axis] = tile as i64;
            if tile > first {
                range.min[axis] = tile * size[axis];
            }
            if tile < last {
                range.max[axis] = (tile + 1.0) * size[axis];
            }
        }
        (TileKey { level, chart: self.chart, index }, range)
    }

    /// Returns the texels of a tile, cropped to the whole nodes that cover `used`. The texels along a tile's edges are
    /// at the same places as its neighbours', so interpolation never needs two tiles.
    pub fn texels_of(&self, key: TileKey, used: Bounds) -> Lattice {
        let spacing = self.texel_size(key.level);
        let per_node = TEXELS_PER_NODE as f64;
        let nodes_per_tile = self.cells_per_tile() / per_node;
        let mut lattice = Lattice { origin: Point::origin(), spacing, size: [0; 2] };
        for axis in 0..2 {
            let node_size = spacing[axis] * per_node;
            let start = key.index[axis] as f64 * nodes_per_tile;
            let end = start + nodes_per_tile;
            let first = (used.min[axis] / node_size + 1e-6).floor().max(start).min(end - 1.0);
            let last = (used.max[axis] / node_size - 1e-6).ceil().min(end).max(first + 1.0);
            lattice.origin[axis] = first * node_size;
            lattice.size[axis] = (last - first) as usize * TEXELS_PER_NODE + 1;
        }
        lattice
    }
}
