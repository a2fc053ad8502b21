//! Builds closed sector outlines from an unordered set of lines.
//!
//! In another engine's map, a sector may be only a number on the sides of lines, and its outline need not be
//! closed. So the lines are split where they meet, and each face between them goes to the sector that is
//! named along the greatest length of its boundary.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use smallvec::SmallVec;

use crate::geometry::{
    Bounds, BudgetExceeded, Bvh, Edge, Face, HalfEdge, Mesh, Point, Segment, WorkBudget, faces, signed_area,
};
use crate::map::document::{Corner, Outline, Wall, WallKeys};

/// The maximum number of rounds of splitting lines at their crossings. A split bends lines slightly, which
/// can create a new crossing.
const MAX_SPLIT_ROUNDS: usize = 3;

/// A line of the source map, with the sectors on its right and on its left.
pub type Border = (Segment, [Option<usize>; 2]);

/// The closed regions that the lines of a source map form, each assigned to a sector.
pub struct Regions {
    borders: Vec<Border>,
    /// A bounding volume hierarchy over the sectors' connected regions in `parts`.
    index: Bvh,
    mesh: Mesh,
    /// The mesh's edges, with coincident edges merged into one.
    edges: Vec<Edge>,
    /// The points at which lines crossed and were split.
    pub crossings: Vec<Point>,
    /// The source sectors that compete for a face, because the lines around that face do not all name the same sector.
    pub disputed: BTreeSet<usize>,
    /// For each edge, the source lines that run along it, and whether each runs in the opposite direction.
    lines: Vec<SmallVec<[(usize, bool); 1]>>,
    /// The connected regions of all the sectors, sorted by sector. Each sector's largest region comes first.
    pub parts: Vec<Part>,
    /// The index in `parts` of the region on the left of each half-edge, or `None` if no sector lies there.
    part_of: Vec<Option<usize>>,
    /// For each edge, whether it bounds a face. This is false for a loose edge, which has the same face on both sides.
    is_boundary: Vec<bool>,
}

/// One connected region of a source sector. Each part becomes a sector of the imported map.
pub struct Part {
    /// The imported sector's id: `7` for the largest part of source sector 7, then `7.2`, `7.3` and so on.
    pub id: String,
    pub sector: usize,
    /// Whether the source sector has other connected regions besides this one.
    pub has_siblings: bool,
    pub face: Face,
}

/// Welds the lines, splits them where they cross, and assigns each face between them to a sector.
pub fn find(borders: Vec<Border>, tolerance: f64, budget: &WorkBudget) -> Result<Regions, BudgetExceeded> {
    let mut mesh = Mesh::weld(borders.iter().map(|border| border.0), tolerance, budget)?;
    let mut crossings = Vec::new();
    for _ in 0..MAX_SPLIT_ROUNDS {
        let points: Vec<_> = mesh.crossings(&mesh.edges, budget)?.iter().map(|crossing| crossing.2).collect();
        if points.is_empty() {
            break;
        }
        mesh.split_at(&points, budget)?;
        crossings.extend(points);
    }
    let mut edges = Vec::<Edge>::new();
    let mut lines = Vec::<SmallVec<_>>::new();
    let mut edge_indices = HashMap::new();
    for &edge in &mesh.edges {
        let index = *edge_indices.entry(edge.undirected()).or_insert(edges.len());
        if index == edges.len() {
            edges.push(edge);
            lines.push(SmallVec::new());
        }
        lines[index].push((edge.source as usize, edge.from != edges[index].from));
    }
    let faces = faces(&mesh, &edges, budget)?;
    let part_of = vec![None; 2 * edges.len()];
    let is_boundary = vec![false; edges.len()];
    let mut regions = Regions {
        crossings,
        disputed: BTreeSet::new(),
        borders,
        index: Bvh::default(),
        mesh,
        edges,
        lines,
        parts: Vec::new(),
        part_of,
        is_boundary,
    };
    regions.assign_faces(faces);
    regions.index = Bvh::new(
        regions
            .parts
            .iter()
            .map(|part| part.face.outline.iter().map(|&half| regions.segment(half).bounds()).collect()),
    );
    Ok(regions)
}

/// Returns the half-edges of a face's outline and holes.
pub fn halves(face: &Face) -> impl Iterator<Item = HalfEdge> {
    face.outline.iter().chain(face.holes.iter().flatten()).copied()
}

impl Regions {
    pub fn segment(&self, half: HalfEdge) -> Segment {
        self.mesh.curve(half.of(&self.edges)).chord()
    }

    /// Returns the source line that names a sector on the left of a half-edge, and whether that side is the
    /// line's back (its left side).
    pub fn side(&self, half: HalfEdge) -> Option<(usize, bool)> {
        let mut sides = self.lines[half.edge()]
            .iter()
            .map(|&(line, is_opposite)| (line, half.is_reversed() == is_opposite));
        sides.find(|&(line, is_back)| self.borders[line].1[usize::from(is_back)].is_some())
    }

    pub fn corners(&self, part: &Part) -> impl Iterator<Item = Point> {
        halves(&part.face).map(|half| self.segment(half).a)
    }

    pub fn part_at(&self, point: Point) -> Option<&Part> {
        let mut candidates = self.index.intersecting(Bounds::at(point)).map(|part| &self.parts[part]);
        candidates
            .find(|part| halves(&part.face).map(|half| self.segment(half).winding(point)).sum::<i32>() > 0)
    }

    /// Returns a region's outline and holes for the document. `keys` gives the wall keys for each half-edge.
    pub fn outlines(
        &self,
        part: &Part,
        mut keys: impl FnMut(HalfEdge) -> WallKeys,
    ) -> (Outline, Vec<Outline>) {
        let mut outline = |ring: &Vec<HalfEdge>| {
            Outline::Corners(
                ring.iter()
                    .map(|&half| {
                        Corner::Wall(Wall { at: self.segment(half).a.into(), keys: keys(half) }.into())
                    })
                    .collect(),
            )
        };
        (outline(&part.face.outline), part.face.holes.iter().map(outline).collect())
    }

    /// Returns the region of a sector that lies on the left of a half-edge, if any.
    pub fn part(&self, half: HalfEdge) -> Option<&Part> {
        self.part_of[half.0].map(|part| &self.parts[part])
    }

    /// Returns the indices of the edges that have the same face on both sides.
    pub fn loose_edges(&self) -> impl Iterator<Item = usize> {
        (0..self.edges.len()).filter(|&edge| !self.is_boundary[edge])
    }

    /// Gives each face to a sector by a vote of its sides, weighted by length, and fills in `parts`.
    fn assign_faces(&mut self, faces: Vec<Face>) {
        for half in faces.iter().flat_map(halves) {
            self.is_boundary[half.edge()] = true;
        }
        let mut assigned: Vec<(usize, f64, Face)> = Vec::new();
        for face in faces {
            let [mut votes, mut weak_votes] = [BTreeMap::new(), BTreeMap::new()];
            for half in halves(&face) {
                let side = self.side(half).map(|(line, is_back)| (self.borders[line].1, is_back));
                let sector = side.and_then(|(sectors, is_back)| sectors[usize::from(is_back)]);
                // A line that names one sector on both sides may be a trick that hides that sector inside another.
                let is_weak = side.is_some_and(|([front, back], _)| front == back);
                let votes = if is_weak { &mut weak_votes } else { &mut votes };
                *votes.entry(sector).or_insert(0.0) += self.segment(half).length();
            }
            let votes = if votes.is_empty() { weak_votes } else { votes };
            if votes.len() > 1 {
                self.disputed.extend(votes.keys().flatten());
            }
            if let Some((Some(sector), _)) = votes.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
                assigned.push((sector, signed_area(halves(&face).map(|half| self.segment(half))), face));
            }
        }
        assigned.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        let mut number = 0;
        for (sector, _, face) in assigned {
            match self.parts.last_mut() {
                Some(previous) if previous.sector == sector => {
                    previous.has_siblings = true;
                    number += 1;
                }
                _ => number = 1,
            }
            for half in halves(&face) {
                self.part_of[half.0] = Some(self.parts.len());
            }
            let id = if number == 1 { sector.to_string() } else { format!("{sector}.{number}") };
            self.parts.push(Part { id, sector, has_siblings: number > 1, face });
        }
    }
}
