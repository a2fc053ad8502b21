//! A binary space partitioning (BSP) tree of the walls of one sector.
//!
//! Each inner node has a *splitter*: a line that divides the node's region into a front and a back half. Each wall
//! goes to the half that it is in, and a wall that crosses the splitter is cut in two. As in Doom, a wall that lies
//! along the splitter goes to the half that it faces, so all the walls end up in the leaves.
//!
//! A query can then skip every half that it does not touch, and a ray can visit the halves in
//! the order in which it enters them.
//!
//! [`build`] chooses the splitters, and [`tree`] holds the queries. A sector with few walls is a single leaf.

mod build;
#[cfg(any(feature = "cli", test))]
mod inspect;
mod tree;

pub use tree::Bsp;

#[cfg(test)]
mod tests;
