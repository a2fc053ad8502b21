//! All the tests that go through the public API or the program, as one binary so that it links once.

mod arcs;
mod brute_force;
mod collision;
mod command_line;
mod creatures;
mod docs;
mod files;
mod freedoom;
mod imports;
mod layers;
mod limits;
mod links;
mod maps;
mod movers;
mod overlay;
mod ray_tracing;
mod rays;
mod released;
mod rendering;
mod support;
mod triggers;
mod weapons;
mod window;
