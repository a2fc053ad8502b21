//! Cuts sectors into *pieces* around the slabs in them. The level knows no slabs: each piece is an ordinary sector, whose
//! floor and ceiling are those of the written sector or the faces of slabs.
//!
//! Seen from above, the outlines of the slabs divide a sector into *cells*, in each of which the same slabs lie in the
//! same order. Where two sloping faces pass through each other the order changes, so that line, a *crease*, divides
//! cells too. Every cell has a *stack* of open spaces between its slabs. All the spaces that have the same floor and the
//! same ceiling make one piece, and an edge is a wall of a piece if the piece is on only one side of it.
//!
//! 1. [`solids`] finds each slab's planes and materials, and the sectors that it reaches into.
//! 2. [`creases`] adds the creases to the mesh, and splits the edges wherever they cross.
//! 3. [`cells`] finds the cells of a sector, and [`stack`] the spaces of each.
//! 4. [`pieces`] collects the pieces and their walls, and [`bands`] chooses the textures where a wall shows slabs.

pub mod bands;
mod cells;
pub mod creases;
pub mod pieces;
pub mod solids;
pub mod stack;
