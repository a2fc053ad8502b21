//! Builds a BSP tree in O(n log n) time.
//!
//! The classic splitter runs along one of the walls. In a convex room such as a round one, every wall has all the
//! others on the same side, so those splitters would turn the tree into a list. Where no wall gives a balanced split,
//! the splitter is instead a vertical or horizontal line through the median wall.

use super::tree::{Bsp, Node, Split};
use crate::geometry::line::Line;
use crate::geometry::{Bounds, Curve, Segment, Vector};

/// Testing this many walls directly is faster than dividing them further.
const LEAF_SIZE: usize = 8;
/// How many walls are tried as the splitter of each node.
const WALL_CANDIDATES: usize = 6;
/// A splitter is rejected if either side gets more than this fraction of the node's wall fragments.
const MAX_IMBALANCE: f64 = 0.75;
/// On average, no wall is cut more often than this. The limit keeps the tree's size proportional to the wall count.
const MAX_CUTS_PER_WALL: usize = 3;
/// An arc enters the tree as fragments of at most this many degrees, so that each stays close to its chord.
const ARC_FRAGMENT_DEGREES: f64 = 22.5;

/// The part of a wall that lies in one node's region.
#[derive(Clone, Copy)]
struct Fragment {
    wall: u32,
    chord: Segment,
    /// How far the wall strays from the chord. This is zero for a straight wall.
    thickness: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Front,
    Back,
    Both,
}

/// How a splitter would divide a node's wall fragments. A fragment that it cuts counts on both sides.
struct Division {
    splitter: Line,
    front: usize,
    back: usize,
    cuts: usize,
}

struct Builder {
    nodes: Vec<Node>,
    walls: Vec<u32>,
    /// A point that is nearer than this to a splitter lies on it.
    epsilon: f64,
}

impl Bsp {
    /// Builds the tree of some walls. `tolerance` is a distance well above the rounding error of their coordinates.
    pub fn new(walls: impl IntoIterator<Item = Curve>, tolerance: f64) -> Self {
        let mut fragments = Vec::new();
        for (wall, curve) in (0..).zip(walls) {
            let parts = curve.parts(ARC_FRAGMENT_DEGREES);
            fragments.extend(parts.map(|part| Fragment {
                wall,
                chord: part.chord(),
                thickness: part.bulge().abs(),
            }));
        }
        let mut builder = Builder { nodes: Vec::new(), walls: Vec::new(), epsilon: tolerance / 4.0 };
        let cut_budget = MAX_CUTS_PER_WALL * fragments.len();
        builder.add_subtree(fragments, cut_budget);
        Self { nodes: builder.nodes.into(), walls: builder.walls.into(), margin: tolerance }
    }
}

impl Builder {
    /// Builds the subtree for some wall fragments with at most `cut_budget` cuts, and returns the index of its root.
    fn add_subtree(&mut self, fragments: Vec<Fragment>, cut_budget: usize) -> u32 {
        let bounds: Bounds =
            fragments.iter().map(|fragment| fragment.chord.bounds().expanded(fragment.thickness)).collect();
        let Some(division) = self.choose_splitter(&fragments, bounds, cut_budget) else {
            return self.add_node(bounds, &fragments);
        };
        let splitter = division.splitter;
        let mut front = Vec::with_capacity(division.front);
        let mut back = Vec::with_capacity(division.back);
        for fragment in fragments {
            match self.side_of(&fragment, &splitter) {
                Side::Front => front.push(fragment),
                Side::Back => back.push(fragment),
                Side::Both => {
                    front.extend(fragment.clipped(splitter));
                    back.extend(fragment.clipped(splitter.flipped()));
                }
            }
        }
        let node = self.add_node(bounds, &[]);
        // The children divide the rest of the budget in proportion to their sizes.
        let cuts_left = cut_budget - division.cuts;
        let front_budget = cuts_left * front.len() / (front.len() + back.len()).max(1);
        let front = self.add_subtree(front, front_budget);
        let back = self.add_subtree(back, cuts_left - front_budget);
        self.nodes[node as usize].split = Some(Split { splitter, front, back });
        node
    }

    fn add_node(&mut self, bounds: Bounds, fragments: &[Fragment]) -> u32 {
        let first = self.walls.len() as u32;
        self.walls.extend(fragments.chunk_by(|a, b| a.wall == b.wall).map(|same_wall| same_wall[0].wall));
        self.nodes.push(Node { bounds, walls: first..self.walls.len() as u32, split: None });
        self.nodes.len() as u32 - 1
    }

    /// Chooses the line that best divides a node's wall fragments. Returns `None` if the node should become a leaf,
    /// because it has few walls or no line divides them well.
    fn choose_splitter(&self, fragments: &[Fragment], bounds: Bounds, cut_budget: usize) -> Option<Division> {
        // The fragments of one wall stay next to each other in the list.
        if fragments.chunk_by(|a, b| a.wall == b.wall).count() <= LEAF_SIZE {
            return None;
        }
        let max_per_side = (MAX_IMBALANCE * fragments.len() as f64) as usize;
        let best_of = |candidates: &mut dyn Iterator<Item = Line>| {
            candidates
                .map(|splitter| self.divide(fragments, splitter))
                .filter(|division| {
                    division.front.max(division.back) <= max_per_side && division.cuts <= cut_budget
                })
                .min_by_key(|division| division.front.max(division.back) + division.cuts)
        };
        let mut along_walls = (0..WALL_CANDIDATES)
            .map(|candidate| &fragments[(2 * candidate + 1) * fragments.len() / (2 * WALL_CANDIDATES)])
            .filter(|fragment| fragment.thickness == 0.0 && fragment.chord.length() > self.epsilon)
            .map(|fragment| Line::through(fragment.chord.a, fragment.chord.normal()));
        // Dividing the longer side first keeps the regions compact. A ray could cross every one of a row of thin slabs.
        let longer_axis = bounds.size().imax();
        let across = |axis: usize| best_of(&mut std::iter::once(median_line(fragments, axis)));
        best_of(&mut along_walls).or_else(|| across(longer_axis)).or_else(|| across(1 - longer_axis))
    }

    fn divide(&self, fragments: &[Fragment], splitter: Line) -> Division {
        let mut division = Division { splitter, front: 0, back: 0, cuts: 0 };
        for fragment in fragments {
            let side = self.side_of(fragment, &splitter);
            division.front += usize::from(matches!(side, Side::Front | Side::Both));
            division.back += usize::from(matches!(side, Side::Back | Side::Both));
            division.cuts += usize::from(side == Side::Both);
        }
        division
    }

    fn side_of(&self, fragment: &Fragment, splitter: &Line) -> Side {
        let [a, b] = [fragment.chord.a, fragment.chord.b].map(|end| splitter.distance(end));
        let reaches_front = a.max(b) + fragment.thickness > self.epsilon;
        let reaches_back = a.min(b) - fragment.thickness < -self.epsilon;
        match (reaches_front, reaches_back) {
            (true, false) => Side::Front,
            (false, true) => Side::Back,
            (true, true) => Side::Both,
            (false, false) if fragment.chord.normal().dot(&splitter.normal) > 0.0 => Side::Front,
            (false, false) => Side::Back,
        }
    }
}

impl Fragment {
    /// Returns the part of the fragment that is in front of a line.
    fn clipped(self, line: Line) -> Option<Self> {
        Some(Self { chord: line.clip(self.chord, self.thickness)?, ..self })
    }
}

/// Returns the line at right angles to an axis (0 for x, 1 for y) that has half of the fragments on each side.
fn median_line(fragments: &[Fragment], axis: usize) -> Line {
    let mut corners: Vec<_> = fragments.iter().map(|fragment| fragment.chord.a).collect();
    let (_, median, _) =
        corners.select_nth_unstable_by(fragments.len() / 2, |a, b| a[axis].total_cmp(&b[axis]));
    Line::through(*median, Vector::ith(axis, 1.0))
}
