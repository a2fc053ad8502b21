//! From loose lines to closed outlines.
//!
//! A sector of another engine may be only a number on the sides of lines, and need not be closed. So the lines are split where
//! they meet, and each face between them goes to the sector that most of its sides' length names.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use smallvec::SmallVec;

use crate::geometry::{
    Bounds, BudgetExceeded, Bvh, Edge, Face, HalfEdge, Mesh, Point, Segment, WorkBudget, faces, signed_area,
};
use crate::map::document::{Corner, Outline, Wall, WallKeys};

/// Splitting at one crossing can bend lines into another.
const UNTANGLING_ROUNDS: usize = 3;

/// A line, with the sector on its right and that on its left.
pub type Border = (Segment, [Option<usize>; 2]);

pub struct Regions {
    borders: Vec<Border>,
    /// Of the parts.
    index: Bvh,
    mesh: Mesh,
    edges: Vec<Edge>,
    pub crossings: Vec<Point>,
    /// The sectors of the faces whose sides do not all agree.
    pub disputed: BTreeSet<usize>,
    /// The lines along each edge, and whether each runs against it.
    lines: Vec<SmallVec<[(usize, bool); 1]>>,
    /// By sector, the largest part of each first.
    pub parts: Vec<Part>,
    /// The part to the left of each half-edge. The void has none.
    part_of: Vec<Option<usize>>,
    is_boundary: Vec<bool>,
}

pub struct Part {
    pub id: String,
    pub sector: usize,
    pub has_siblings: bool,
    pub face: Face,
}

pub fn find(borders: Vec<Border>, tolerance: f64, work: &WorkBudget) -> Result<Regions, BudgetExceeded> {
    let mut mesh = Mesh::weld(borders.iter().map(|border| border.0), tolerance, work)?;
    let mut crossings = Vec::new();
    for _ in 0..UNTANGLING_ROUNDS {
        let points: Vec<_> = mesh.crossings(&mesh.edges, work)?.iter().map(|crossing| crossing.2).collect();
        if points.is_empty() {
            break;
        }
        mesh.split_at(&points, work)?;
        crossings.extend(points);
    }
    let mut edges = Vec::<Edge>::new();
    let mut lines = Vec::<SmallVec<_>>::new();
    let mut known = HashMap::new();
    for &edge in &mesh.edges {
        let index = *known.entry(edge.undirected()).or_insert(edges.len());
        if index == edges.len() {
            edges.push(edge);
            lines.push(SmallVec::new());
        }
        lines[index].push((edge.source as usize, edge.from != edges[index].from));
    }
    let faces = faces(&mesh, &edges, work)?;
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
    regions.assign(faces);
    regions.index = Bvh::new(
        regions
            .parts
            .iter()
            .map(|part| part.face.outline.iter().map(|&half| regions.segment(half).bounds()).collect()),
    );
    Ok(regions)
}

pub fn halves(face: &Face) -> impl Iterator<Item = HalfEdge> {
    face.outline.iter().chain(face.holes.iter().flatten()).copied()
}

impl Regions {
    pub fn segment(&self, half: HalfEdge) -> Segment {
        self.mesh.curve(half.of(&self.edges)).chord()
    }

    /// The line that names a sector to the left of a half-edge, and whether that is the line's own left: its back.
    pub fn side(&self, half: HalfEdge) -> Option<(usize, bool)> {
        let sides =
            self.lines[half.edge()].iter().map(|&(line, against)| (line, half.is_reversed() == against));
        sides.into_iter().find(|&(line, is_back)| self.borders[line].1[usize::from(is_back)].is_some())
    }

    pub fn corners(&self, part: &Part) -> impl Iterator<Item = Point> {
        halves(&part.face).map(|half| self.segment(half).a)
    }

    pub fn part_at(&self, point: Point) -> Option<&Part> {
        let mut near = self.index.intersecting(Bounds::at(point)).map(|part| &self.parts[part]);
        near.find(|part| halves(&part.face).map(|half| self.segment(half).winding(point)).sum::<i32>() > 0)
    }

    /// A part's outline and its holes.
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

    pub fn part(&self, half: HalfEdge) -> Option<&Part> {
        self.part_of[half.0].map(|part| &self.parts[part])
    }

    /// The edges with one face on both sides.
    pub fn loose_edges(&self) -> impl Iterator<Item = usize> {
        (0..self.edges.len()).filter(|&edge| !self.is_boundary[edge])
    }

    fn assign(&mut self, faces: Vec<Face>) {
        faces.iter().flat_map(halves).for_each(|half| self.is_boundary[half.edge()] = true);
        let mut owned: Vec<(usize, f64, Face)> = Vec::new();
        for face in faces {
            let mut votes = BTreeMap::new();
            for half in halves(&face) {
                *votes
                    .entry(
                        self.side(half)
                            .and_then(|(line, is_back)| self.borders[line].1[usize::from(is_back)]),
                    )
                    .or_insert(0.0) += self.segment(half).length();
            }
            self.disputed.extend(votes.keys().flatten().filter(|_| votes.len() > 1));
            if let Some((Some(sector), _)) = votes.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
                owned.push((sector, signed_area(halves(&face).map(|half| self.segment(half))), face));
            }
        }
        owned.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        let mut number = 0;
        for (sector, _, face) in owned {
            let sibling = self.parts.last_mut().filter(|last| last.sector == sector);
            number = sibling.map_or(1, |sibling| {
                sibling.has_siblings = true;
                number + 1
            });
            halves(&face).for_each(|half| self.part_of[half.0] = Some(self.parts.len()));
            let id = if number == 1 { sector.to_string() } else { format!("{sector}.{number}") };
            self.parts.push(Part { id, sector, has_siblings: number > 1, face });
        }
    }
}
