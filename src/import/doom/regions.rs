//! From loose lines to closed outlines.
//!
//! A Doom sector is only a number on the sides of lines, and need not be closed. So the lines are split where
//! they meet, and each face between them goes to the sector that most of its sides' length names.

use std::collections::{BTreeMap, HashMap};

use smallvec::SmallVec;

use super::UNITS_PER_METRE;
use super::records::{Level, Line, Side};
use crate::geometry::{Edge, Face, HalfEdge, Mesh, Segment, TooTangled, Work, faces, signed_area};
use crate::map::limits;

/// Splitting at one crossing can bend lines into another.
const UNTANGLING_ROUNDS: usize = 3;

pub struct Regions {
    mesh: Mesh,
    pub edges: Vec<Edge>,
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

pub fn find(level: &Level) -> Result<Regions, TooTangled> {
    let work = Work::new();
    let mut mesh =
        Mesh::weld(level.lines.iter().map(|line| line.segment), limits::TOLERANCE * UNITS_PER_METRE, &work)?;
    for _ in 0..UNTANGLING_ROUNDS {
        let points: Vec<_> = mesh.crossings(&mesh.edges, &work)?.iter().map(|crossing| crossing.2).collect();
        if points.is_empty() {
            break;
        }
        mesh.split_at(&points, &work)?;
    }
    let (mut edges, mut lines, mut known) = (Vec::<Edge>::new(), Vec::<SmallVec<_>>::new(), HashMap::new());
    for &edge in &mesh.edges {
        let index = *known.entry(edge.undirected()).or_insert(edges.len());
        if index == edges.len() {
            edges.push(edge);
            lines.push(SmallVec::new());
        }
        lines[index].push((edge.source as usize, edge.from != edges[index].from));
    }
    let faces = faces(&mesh, &edges, &work)?;
    let (part_of, is_boundary) = (vec![None; 2 * edges.len()], vec![false; edges.len()]);
    let mut regions = Regions { mesh, edges, lines, parts: Vec::new(), part_of, is_boundary };
    regions.assign(level, faces);
    Ok(regions)
}

fn halves(face: &Face) -> impl Iterator<Item = HalfEdge> {
    face.outline.iter().chain(face.holes.iter().flatten()).copied()
}

impl Regions {
    pub fn segment(&self, half: HalfEdge) -> Segment {
        self.mesh.curve(half.of(&self.edges)).chord()
    }

    /// The sidedef that faces the left of a half-edge, with its line, and whether it is the line's back.
    pub fn side<'a>(&self, level: &'a Level, half: HalfEdge) -> Option<(&'a Line, &'a Side, bool)> {
        self.lines[half.edge()].iter().find_map(|&(line, against)| {
            let (line, is_back) = (&level.lines[line], half.is_reversed() == against);
            Some((line, line.sides[usize::from(is_back)].as_ref()?, is_back))
        })
    }

    pub fn part(&self, half: HalfEdge) -> Option<&Part> {
        self.part_of[half.0].map(|part| &self.parts[part])
    }

    /// The edges with one face on both sides.
    pub fn loose_edges(&self) -> impl Iterator<Item = usize> {
        (0..self.edges.len()).filter(|&edge| !self.is_boundary[edge])
    }

    fn assign(&mut self, level: &Level, faces: Vec<Face>) {
        faces.iter().flat_map(halves).for_each(|half| self.is_boundary[half.edge()] = true);
        let mut owned: Vec<(usize, f64, Face)> = Vec::new();
        for face in faces {
            let mut votes = BTreeMap::new();
            for half in halves(&face) {
                *votes.entry(self.side(level, half).map(|(_, side, _)| side.sector)).or_insert(0.0) +=
                    self.segment(half).length();
            }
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
