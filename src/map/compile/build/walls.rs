//! Makes a wall of the level from each wall of a piece, with its openings and its textures.

use smallvec::SmallVec;

use crate::geometry::{BudgetExceeded, Curve, Edge, Plane, Point, Vector, WorkBudget};
use crate::level::{Anchor, HeightRange, Link, Opening, SectorId, Wall, WallState, WallTexture};
use crate::map::compile::context::Context;
use crate::map::compile::origins::WallOrigin;
use crate::map::compile::resources::materials::Materials;
use crate::map::compile::sectors::drafts::Side;
use crate::map::compile::sectors::planes::SectorPlanes;
use crate::map::compile::sectors::style::TextureRef;
use crate::map::compile::sectors::textures::{Appearance, floor_at_wall, place_texture, wall_textures};
use crate::map::compile::sectors::wall_drafts::{OpeningDraft, WallDrafts};
use crate::map::compile::slabs::bands::{Bands, Layer, bands};
use crate::map::compile::slabs::pieces::{PieceWall, Pieces};
use crate::map::compile::slabs::solids::Solids;

const BELOW_ALL: Plane = Plane { height_at_origin: f64::NEG_INFINITY, gradient: Vector::new(0.0, 0.0) };
const ABOVE_ALL: Plane = Plane { height_at_origin: f64::INFINITY, ..BELOW_ALL };

pub struct WallBuilder<'a, 'b> {
    pub context: &'b Context<'b>,
    pub walls: &'b WallDrafts<'a, 'b>,
    pub solids: &'b Solids<'a>,
    pub pieces: &'b Pieces,
    pub materials: &'b mut Materials<'a>,
}

pub struct BuiltWall {
    pub wall: Wall,
    pub textures: WallState,
    pub origin: WallOrigin,
    /// The sector behind each of the wall's doorways and windows, and the cutout that made it.
    pub cutouts: Vec<(SectorId, usize)>,
    /// The slabs whose sides the wall may show.
    pub slabs: Vec<usize>,
}

impl<'a, 'b> WallBuilder<'a, 'b> {
    pub fn build(&mut self, piece: usize, wall: PieceWall) -> Result<BuiltWall, BudgetExceeded> {
        match wall {
            PieceWall::Outer(wall) => self.outer_wall(piece, wall),
            PieceWall::Inner { edge, front, behind } => self.inner_wall(piece, edge, front, behind),
        }
    }

    /// Builds a wall along the side of a slab, or along a crease. It is open to each piece behind that it shares height
    /// with.
    fn inner_wall(
        &mut self,
        piece: usize,
        edge: Edge,
        front: usize,
        behind: usize,
    ) -> Result<BuiltWall, BudgetExceeded> {
        let curve = self.walls.outlines.mesh.curve(edge);
        let [front, behind] = [front, behind].map(|stack| &self.pieces.stacks[stack]);
        self.context.budget.spend(behind.pieces.len() + behind.slabs.len())?;
        let is_open_to = |&&other: &&usize| {
            self.shares_height(piece, &self.pieces.all[other].extent, curve) && !front.pieces.contains(&other)
        };
        let portal_to = |&other: &usize| Opening {
            sector: SectorId(other as u32),
            frame: HeightRange::UNBOUNDED,
            blocks: false,
            traits: Default::default(),
            door: None,
            pane: None,
            link: None,
        };
        let openings = behind.pieces.iter().rev().filter(is_open_to).map(portal_to).collect();

        let slabs = self.slabs_in_view(piece, &behind.slabs, None, curve);
        let unbounded = SectorPlanes { floor: BELOW_ALL, ceiling: ABOVE_ALL };
        let layers: Vec<Layer> =
            slabs.iter().map(|&slab| self.slab_layer(slab, edge, None, &unbounded)).collect();
        // Where no slab shows, the wall is all opening, and takes its texture and its origin from any slab beside it.
        let beside = slabs.iter().chain(&behind.slabs).chain(&front.slabs).copied();
        let slab = beside
            .clone()
            .find(|&slab| self.side_of(slab, edge).is_some())
            .or(beside.clone().next())
            .unwrap_or(0);
        let (bands, textures) = self.bands(piece, &layers, curve)?.unwrap_or_else(|| {
            let texture = self.slab_texture(slab, edge);
            (
                Box::default(),
                WallState { whole: texture, upper: texture, lower: texture, bands: Box::default() },
            )
        });
        let first_side = self.walls.drafts.sides_of(self.walls.drafts.shape_of_slab(slab))[0].origin;
        Ok(BuiltWall {
            wall: Wall {
                curve,
                normal: curve.normal(),
                openings,
                top: f64::INFINITY,
                bands,
                is_slab_side: true,
            },
            textures,
            origin: self
                .side_of(slab, edge)
                .map_or(WallOrigin { corner: None, ..first_side }, |side| side.origin),
            cutouts: Vec::new(),
            slabs,
        })
    }

    /// Builds a piece's share of one of the written sector's walls.
    fn outer_wall(&mut self, piece: usize, wall: usize) -> Result<BuiltWall, BudgetExceeded> {
        let walls = self.walls;
        let curve = walls.curve(wall);
        let appearance = Appearance::of(self.context, walls, wall);
        let source = appearance.source;

        // A wall lists its openings from the highest down.
        let bottom = |opening: &OpeningDraft| {
            walls.nesting.style(opening.to).planes.floor.at(curve.at(0.5)).max(opening.frame.bottom)
        };
        let mut written: SmallVec<[&OpeningDraft; 2]> = walls.all[wall].openings.iter().collect();
        written.sort_by(|a, b| bottom(b).total_cmp(&bottom(a)));
        let offset = walls.key(source, |keys| keys.offset).unwrap_or_default();
        let mut openings = SmallVec::new();
        let mut cutouts = Vec::new();
        for &opening in &written {
            let pane = opening.pane.map(|(texture, whole)| {
                place_texture(self.materials, texture, Anchor::Bottom, offset, curve, whole)
            });
            for sector in self.pieces_behind(piece, opening, curve)? {
                let OpeningDraft { frame, blocks, traits, ref link, cutout, .. } = *opening;
                openings.push(Opening {
                    sector,
                    frame,
                    blocks,
                    traits,
                    door: None,
                    link: link.clone(),
                    pane,
                });
                cutouts.extend(cutout.map(|cutout| (sector, cutout)));
            }
        }

        let z_offset = walls.drafts.sectors[walls.side(source).draft].placement.z_offset;
        let top = walls.key(source, |keys| keys.top).or_else(|| walls.key(wall, |keys| keys.top));
        let top = top.map_or(f64::INFINITY, |top| top + z_offset);
        let bands = appearance
            .upper_storeys
            .iter()
            .map(|&storey| Plane::horizontal(floor_at_wall(walls, storey)))
            .collect();
        let mut built = BuiltWall {
            wall: Wall { curve, normal: curve.normal(), openings, top, bands, is_slab_side: false },
            textures: wall_textures(walls, wall, &appearance, self.materials),
            origin: walls.side(wall).origin,
            cutouts,
            slabs: Vec::new(),
        };
        self.show_slabs_behind(&mut built, piece, walls.all[wall].edge, &written)?;
        Ok(built)
    }

    /// Returns the pieces that one of a written wall's openings joins a piece to, from the highest down.
    fn pieces_behind(
        &self,
        piece: usize,
        opening: &OpeningDraft,
        curve: Curve,
    ) -> Result<SmallVec<[SectorId; 2]>, BudgetExceeded> {
        let all = &self.pieces.all;
        let behind = &self.pieces.stacks[self.pieces.stack_of_wall[opening.back]].pieces;
        self.context.budget.spend(behind.len().saturating_sub(1) * WorkBudget::ALLOCATION_COST / 8)?;
        let frame = SectorPlanes {
            floor: Plane::horizontal(opening.frame.bottom),
            ceiling: Plane::horizontal(opening.frame.top),
        };
        let is_open_to = |&&other: &&usize| {
            let SectorPlanes { floor, ceiling } = all[other].extent;
            let [floor, ceiling] = [floor, ceiling].map(|plane| seen_through(opening.link.as_deref(), plane));
            let are_whole = all[piece].space.is_none() && all[other].space.is_none();
            are_whole
                || [SectorPlanes { floor, ceiling }, frame]
                    .iter()
                    .all(|planes| self.shares_height(piece, planes, curve))
        };
        Ok(behind.iter().rev().filter(is_open_to).map(|&other| SectorId(other as u32)).collect())
    }

    /// Gives a wall new textures if slabs fill some of its written openings, or if the piece has lost them all.
    fn show_slabs_behind(
        &mut self,
        built: &mut BuiltWall,
        piece: usize,
        edge: Edge,
        written: &[&OpeningDraft],
    ) -> Result<(), BudgetExceeded> {
        let curve = built.wall.curve;
        let middle = curve.at(0.5);
        let mut layers = Vec::new();
        let mut solid_top = ABOVE_ALL;
        let mut solid_texture = built.textures.upper;
        for opening in written {
            let link = opening.link.as_deref();
            let planes = self.walls.nesting.style(opening.to).planes;
            let open = SectorPlanes {
                floor: higher(
                    seen_through(link, planes.floor),
                    Plane::horizontal(opening.frame.bottom),
                    middle,
                ),
                ceiling: lower(
                    seen_through(link, planes.ceiling),
                    Plane::horizontal(opening.frame.top),
                    middle,
                ),
            };
            let behind = &self.pieces.stacks[self.pieces.stack_of_wall[opening.back]].slabs;
            for slab in self.slabs_in_view(piece, behind, link, curve) {
                layers.push(self.slab_layer(slab, edge, link, &open));
                built.slabs.push(slab);
            }
            add_written_layers(
                &mut layers,
                built,
                Layer { bottom: open.ceiling, top: solid_top, texture: solid_texture },
            );
            solid_top = open.floor;
            solid_texture = built.textures.lower;
        }
        let has_lost_openings = built.wall.openings.is_empty() && !written.is_empty();
        if built.slabs.is_empty() && !has_lost_openings {
            return Ok(());
        }
        add_written_layers(
            &mut layers,
            built,
            Layer { bottom: BELOW_ALL, top: solid_top, texture: solid_texture },
        );
        if let Some((bands, textures)) = self.bands(piece, &layers, curve)? {
            built.wall.bands = bands;
            built.textures = textures;
        }
        if !built.slabs.is_empty() {
            // The wall's `top` must not turn the side of a slab into sky.
            built.wall.top = f64::INFINITY;
        }
        Ok(())
    }

    fn shares_height(&self, piece: usize, other: &SectorPlanes, curve: Curve) -> bool {
        self.pieces.all[piece].extent.shares_height(other, &samples(curve), self.context.tolerance)
    }

    /// Returns those of the slabs behind a wall that a piece may see, in the order in which they hide one another: the
    /// fixed ones from the last to the first, and then those that move.
    fn slabs_in_view(&self, piece: usize, slabs: &[usize], link: Option<&Link>, curve: Curve) -> Vec<usize> {
        let is_in_view = |&slab: &usize| {
            let solid = &self.solids.all[slab];
            let planes = SectorPlanes {
                floor: seen_through(link, solid.bottom),
                ceiling: seen_through(link, solid.top),
            };
            solid.moves || self.shares_height(piece, &planes, curve)
        };
        let mut found: Vec<usize> = slabs.iter().rev().copied().filter(is_in_view).collect();
        found.sort_by_key(|&slab| self.solids.all[slab].moves);
        found
    }

    /// Returns the part of a slab's side that is within an opening. A slab that moves may be anywhere in it.
    fn slab_layer(&mut self, slab: usize, edge: Edge, link: Option<&Link>, open: &SectorPlanes) -> Layer {
        let solid = &self.solids.all[slab];
        let middle = self.walls.outlines.mesh.curve(edge).at(0.5);
        let [bottom, top] = if solid.moves { [BELOW_ALL, ABOVE_ALL] } else { [solid.bottom, solid.top] };
        Layer {
            bottom: higher(seen_through(link, bottom), open.floor, middle),
            top: lower(seen_through(link, top), open.ceiling, middle),
            texture: self.slab_texture(slab, edge),
        }
    }

    fn slab_texture(&mut self, slab: usize, edge: Edge) -> WallTexture {
        let solid = &self.solids.all[slab];
        let curve = self.walls.outlines.mesh.curve(edge);
        let side = self.side_of(slab, edge);
        let keys = side.and_then(|side| side.keys);
        let texture = keys.and_then(|keys| keys.material.as_ref()).map_or(solid.side_texture, TextureRef::of);
        let offset = keys.and_then(|keys| keys.offset).unwrap_or_default();
        let anchor = if solid.moves { Anchor::Top } else { Anchor::World };
        place_texture(self.materials, texture, anchor, offset, curve, side.map_or(curve, |side| side.curve))
    }

    /// Returns the written side of a slab that runs along an edge, if there is one.
    fn side_of(&self, slab: usize, edge: Edge) -> Option<&'b Side<'a>> {
        let own_edge = self.walls.outlines.edges_along(self.walls.drafts.shape_of_slab(slab), edge).next()?;
        Some(&self.walls.drafts.sides[own_edge.source as usize])
    }

    fn bands(&self, piece: usize, layers: &[Layer], curve: Curve) -> Result<Option<Bands>, BudgetExceeded> {
        self.context.budget.spend(layers.len() * layers.len())?;
        let in_view =
            self.pieces.all[piece].extent.height_bounds(samples(curve).into_iter(), self.context.tolerance);
        Ok(bands(layers, curve.at(0.5), in_view, self.context.tolerance))
    }
}

/// Adds one solid section of a written wall to `layers`, under the bands of any upper storeys that cross it.
fn add_written_layers(layers: &mut Vec<Layer>, built: &BuiltWall, section: Layer) {
    let middle = built.wall.curve.at(0.5);
    let storeys = built.wall.bands.iter().zip(&built.textures.bands);
    layers.extend(storeys.map(|(&floor, &texture)| Layer {
        bottom: higher(floor, section.bottom, middle),
        texture,
        ..section
    }));
    layers.push(section);
}

/// Returns the points of a wall at which heights are compared.
fn samples(curve: Curve) -> [Point; 5] {
    [0.0, 0.25, 0.5, 0.75, 1.0].map(|fraction| curve.at(fraction))
}

fn higher(first: Plane, second: Plane, at: Point) -> Plane {
    if first.at(at) >= second.at(at) { first } else { second }
}

fn lower(first: Plane, second: Plane, at: Point) -> Plane {
    if first.at(at) <= second.at(at) { first } else { second }
}

/// Converts a plane behind a link to the coordinates in front of it.
fn seen_through(link: Option<&Link>, plane: Plane) -> Plane {
    let Some(Link { transform, .. }) = link else { return plane };
    let gradient =
        Vector::from([Vector::x(), Vector::y()].map(|axis| plane.gradient.dot(&transform.vector(axis))));
    Plane { height_at_origin: plane.at(transform.point(Point::origin())) - transform.z_offset, gradient }
}
