//! Tests of the rules that need to see inside a world.

mod generator;
mod properties;
mod state;
