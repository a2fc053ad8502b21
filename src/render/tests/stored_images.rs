//! Compares every SIMD path of the fast renderer with the small images in tests/images.
//!
//! After a change that is meant to alter the pixels, run the tests with `UPDATE_IMAGES=1`, and look at the new images.

use std::path::Path;

use crate::render::fast::InstructionSet;
use crate::{Camera, Frame, Map, Renderer, World};

/// The size of the images. Neither side is a multiple of the SIMD width or the strip width, so the code for leftover
/// pixels runs too.
const SIZE: [u32; 2] = [131, 75];

/// The scenes to draw. Each is a shipped map, seen from its starting point, with the camera's pitch and roll.
const VIEWS: [(&str, f64, f64); 10] = [
    ("arcs", 0.0, 0.0),
    ("arena", 0.0, 0.0),
    ("demo", 5.0, 0.0),
    ("fog", 0.0, 0.0),
    ("house", 10.0, 15.0),
    ("lights", 0.0, 0.0),
    ("materials", -20.0, 0.0),
    ("mirrors", 0.0, 0.0),
    ("panels", 0.0, 0.0),
    ("slopes", -10.0, 0.0),
];

#[test]
fn every_instruction_set_draws_exactly_the_stored_images() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for (name, pitch, roll) in VIEWS {
        let world = World::new(&Map::open(root.join(format!("maps/{name}.json")))).unwrap();
        let path = root.join(format!("tests/images/{name}.png"));
        for instruction_set in InstructionSet::supported() {
            let mut renderer = Renderer::with_threads(1);
            renderer.fast.instruction_set = instruction_set;
            let mut frame = Frame::new(SIZE[0], SIZE[1]);
            renderer.render(&world, &Camera { pitch, roll, ..world.camera() }, &mut frame);
            if std::env::var_os("UPDATE_IMAGES").is_some() {
                crate::files::save(&path, &frame.to_png(), true).unwrap();
            }
            let stored = image::open(&path).unwrap().into_rgba8();
            assert!(frame.to_rgba() == *stored, "{} differs from {name}.png", instruction_set.name());
        }
    }
}
