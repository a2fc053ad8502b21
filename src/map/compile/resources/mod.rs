//! Resolves the names of materials, kinds, weapons and items, and gives an id to each one that is used.

pub mod catalogue;
pub mod materials;
pub mod names;
