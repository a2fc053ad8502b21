//! Compares the fast renderer with the reference renderer and with the ray tracer, from random poses.
//!
//! The fast renderer has its own portal walk and its own painting, so a difference means that one side is wrong.

use std::path::Path;

use crate::geometry::{Point, Vector};
use crate::level::{Location, Scene, SectorId, ThingId};
use crate::query::{SectorRay, SurfaceKind};
use crate::render::fast::STRIP_WIDTH;
use crate::render::pinhole::PinholeCamera;
use crate::render::projection::Projection;
use crate::render::reference::ReferenceRenderer;
use crate::render::trace::depth as traced_depth;
use crate::render::{Algorithm, Camera, DrawOptions, FalseColor, Frame, FrameRecord, Renderer};
use crate::{Input, Map, OpenOptions, World};

const SIZE: [u32; 2] = [160, 90];

/// Returns a camera at a random point of a random sector that has at least a metre of headroom there.
fn random_camera(world: &World, random: &mut fastrand::Rng) -> Camera {
    let Scene { level, state } = world.scene();
    loop {
        let sector = SectorId(random.u32(..level.sectors.len() as u32));
        let bounds = level.sectors[sector].bvh.bounds();
        let at: Point = bounds.min + bounds.size().map(|side| side * random.f64());
        let heights = state.sectors[sector].heights_at(at);
        if level.contains(sector, at) && heights.height() > level.scale {
            let z = heights.bottom + (0.1 + 0.8 * random.f64()) * heights.height().min(3.0 * level.scale);
            return Camera { eye: [at.x, at.y, z], angle: 360.0 * random.f64(), sector, ..world.camera() };
        }
    }
}

/// Yields the column and the row of every pixel, column by column.
fn all_pixels() -> impl Iterator<Item = (u32, i32)> {
    (0..SIZE[0]).flat_map(|x| (0..SIZE[1] as i32).map(move |row| (x, row)))
}

/// Draws a view with the fast renderer, and returns the record of its walk.
fn record_of(scene: Scene, camera: &Camera) -> FrameRecord {
    let mut record = FrameRecord::default();
    // Asking for false colours saves computing the light.
    let false_color = Some(FalseColor { paint_strip: |_, _, _| {}, color_of_depth: None });
    let options = DrawOptions { record: Some(&mut record), false_color, ..Default::default() };
    Renderer::with_threads(1).draw(scene, camera, &mut Frame::new(SIZE[0], SIZE[1]), options);
    record
}

/// Returns the depth of each pixel according to the fast renderer, or `None` for the sky and the void.
fn fast_depths(scene: Scene, camera: &Camera, shows_player: bool) -> Vec<Option<f64>> {
    let mut record = record_of(scene, camera);
    for recorded in &mut record.strips {
        recorded.strip.layers.retain(|layer| shows_player || layer.kind != SurfaceKind::Player);
    }
    let depth_of = |(x, row): (u32, i32)| {
        let strip = &record.strips[x as usize / STRIP_WIDTH].strip;
        let span = strip.span_at_pixel(scene, x as usize % STRIP_WIDTH, row)?;
        let material = strip.step(&span).surface(span.kind).material(scene);
        let is_sprite = matches!(span.kind, SurfaceKind::Thing(_) | SurfaceKind::Player);
        (is_sprite || !material?.is_sky()).then(|| strip.depth_at(scene, &span, row))
    };
    all_pixels().map(depth_of).collect()
}

fn reference_depths(scene: Scene, camera: &Camera) -> Vec<Option<f64>> {
    let eye: Location = camera.eye_location(scene).unwrap();
    let projection = Projection::new(camera, SIZE, scene.level.vertical_stretch);
    let reference = ReferenceRenderer {
        scene,
        eye,
        angle: camera.angle,
        projection,
        max_portals: u32::MAX,
        lighting: None,
    };
    (0..SIZE[0]).flat_map(|x| reference.draw_column(x)).map(|pixel| pixel.depth).collect()
}

fn traced_depths(scene: Scene, camera: &Camera) -> Vec<Option<f64>> {
    let eye = camera.eye_location(scene).unwrap();
    let pinhole = PinholeCamera::new(camera, SIZE, scene.level.vertical_stretch);
    let centre = |(x, row): (u32, i32)| Vector::new(x.into(), row.into()).add_scalar(0.5);
    all_pixels()
        .map(|pixel| {
            traced_depth(scene, SectorRay::new(eye, pinhole.direction(centre(pixel))), pinhole.forward)
        })
        .collect()
}

/// Returns the fraction of pixels whose two depths are within 0.1% of each other.
fn depth_agreement(first: &[Option<f64>], second: &[Option<f64>]) -> f64 {
    let agree = |pair: &(&Option<f64>, &Option<f64>)| match *pair {
        (Some(a), Some(b)) => (a / b - 1.0).abs() <= 0.001,
        (a, b) => a == b,
    };
    first.iter().zip(second).filter(agree).count() as f64 / first.len() as f64
}

/// Returns the mean difference between the two renderers' colour channels, which range from 0 to 255.
fn color_difference(renderer: &mut Renderer, scene: Scene, camera: &Camera) -> f64 {
    let [fast, reference] = [Algorithm::Fast, Algorithm::Reference].map(|algorithm| {
        renderer.algorithm = algorithm;
        let mut frame = Frame::new(SIZE[0], SIZE[1]);
        renderer.draw(scene, camera, &mut frame, DrawOptions::default());
        frame.to_rgba()
    });
    let total: f64 = fast.iter().zip(&reference).map(|(a, b)| f64::from(a.abs_diff(*b))).sum();
    total / f64::from(3 * SIZE[0] * SIZE[1])
}

/// Checks that the renderers agree on a map from random camera poses, and prints the measurements for each pose.
fn check_views(map: &Map, random: &mut fastrand::Rng, views: usize) {
    let mut world = World::new(map).unwrap();
    let mut renderer = Renderer::with_threads(1);
    for _ in 0..views {
        // Time passes between the poses, so that moving floors and doors, animations and flickering lights are caught
        // midway.
        for _ in 0..random.u32(..20) {
            world.tick(&Input { r#use: true, ..Input::default() });
        }
        let scene = world.scene();
        let level_camera = random_camera(&world, random);
        let camera = Camera {
            pitch: 80.0 * random.f64() - 40.0,
            fov: 50.0 + 70.0 * random.f64(),
            shear: true,
            ..level_camera
        };
        let depth = depth_agreement(&fast_depths(scene, &camera, true), &reference_depths(scene, &camera));
        let tilted_camera = Camera { pitch: 180.0 * random.f64() - 90.0, shear: false, ..camera };
        let color = color_difference(&mut renderer, scene, &camera).max(color_difference(
            &mut renderer,
            scene,
            &tilted_camera,
        ));

        // The tracer draws voxel models as solids, so those are left out. It agrees less closely at the edges of sprites.
        let traced_agreement = |is_kept: &dyn Fn(ThingId) -> bool| {
            let mut state = scene.state.clone();
            for sector in state.sectors.iter_mut() {
                sector.things.retain(|thing| is_kept(*thing));
            }
            let scene = Scene { state: &state, ..scene };
            depth_agreement(&fast_depths(scene, &camera, false), &traced_depths(scene, &camera))
        };
        let traced = traced_agreement(&|_| false);
        let with_sprites =
            traced_agreement(&|thing| scene.sprite(thing).is_some_and(|sprite| sprite.model.is_none()));

        let report = format!(
            "depth {depth:.5}, colour {color:.3}, traced {traced:.5}, with sprites {with_sprites:.5}: {} {camera:?}",
            map.title()
        );
        println!("{report}");
        assert!(depth >= 0.998 && color <= 2.0 && traced >= 0.999 && with_sprites >= 0.99, "{report}");
    }
}

#[test]
fn the_renderers_agree_in_every_shipped_map() {
    let mut random = fastrand::Rng::with_seed(1);
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("maps").read_dir().unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.is_file() && !path.ends_with("map.schema.json"));
    paths.sort();
    assert!(paths.len() > 15);
    for path in paths {
        let views = if path.ends_with("demo.json") { 60 } else { 8 };
        check_views(&Map::open(&path), &mut random, views);
    }
}

#[test]
fn picking_a_pixel_of_a_tilted_and_rolled_frame_finds_what_the_tracer_does() {
    let mut random = fastrand::Rng::with_seed(3);
    for map in [include_str!("../../../maps/storeys.json"), include_str!("../../../maps/slopes.json")] {
        let world = World::new(&Map::from_json(map)).unwrap();
        for pitch in [-90.0, -70.0, -20.0, 35.0, 80.0, 90.0] {
            let camera = Camera { pitch, roll: 60.0 * random.f64(), ..random_camera(&world, &mut random) };
            let scene = world.scene();
            let record = record_of(scene, &camera);
            let picked = all_pixels().step_by(37).map(|(x, row)| {
                let hit = record.pick(scene, x, row as u32)?;
                let material = hit.strip.step(&hit.span).surface(hit.span.kind).material(scene);
                material.is_none_or(|material| !material.is_sky()).then_some(hit.depth)
            });
            let traced: Vec<_> = traced_depths(scene, &camera).into_iter().step_by(37).collect();
            let agreement = depth_agreement(&picked.collect::<Vec<_>>(), &traced);
            assert!(agreement >= 0.995, "{agreement} {camera:?}");
        }
    }
}

#[test]
#[ignore = "needs Freedoom"]
fn the_renderers_agree_in_freedoom() {
    let mut random = fastrand::Rng::with_seed(2);
    for wad in ["freedoom1.wad", "freedoom2.wad"] {
        let levels = crate::map::load::wad_levels(&Default::default(), wad.as_ref());
        assert!(levels.len() >= 32);
        for level in levels.into_iter().step_by(3) {
            let options = OpenOptions { level: Some(level), ..Default::default() };
            check_views(&Map::open_with(wad, &options), &mut random, 8);
        }
    }
}

#[test]
fn the_reference_renderer_recurses_through_thousands_of_portals() {
    let corridor = r#"{
        "player": { "at": [0.005, 1] },
        "sectors": [{ "outline": { "rect": [0, 0, 0.01, 2] }, "repeat": { "count": 3000, "move": [0.01, 0] } }]
    }"#;
    let world = World::new(&Map::from_json(corridor)).unwrap();
    let camera = Camera { fov: 170.0, ..world.camera() };
    let [fast, reference] = [Algorithm::Fast, Algorithm::Reference].map(|algorithm| {
        let mut renderer = Renderer::with_threads(2);
        renderer.algorithm = algorithm;
        let mut frame = Frame::new(3, 1);
        renderer.render(&world, &camera, &mut frame);
        frame.to_rgba()
    });
    // The middle pixel shows the far wall.
    assert!(fast[4] > 0 && fast[4].abs_diff(reference[4]) <= 2, "{fast:?} {reference:?}");
}
