//! The tracer against the column renderer. They share no walk, so where they differ, one of them is wrong.

use super::*;
use crate::query::Span;
use crate::render::FrameRecord;
use crate::{Map, OpenOptions, World};

const SIZE: [u32; 2] = [160, 90];

/// Over views from random sectors, without their sprites: the largest share of pixels on whose depth the two differ by 0.1%.
fn worst_disagreement(map: &Map, random: &mut fastrand::Rng, views: usize) -> (f64, String) {
    let world = World::new(map).unwrap();
    let level = world.scene().level;
    let mut state = world.scene().state.clone();
    state.sectors.iter_mut().for_each(|room| room.things.clear());
    let scene = Scene { level, state: &state };
    let mut worst = (0.0, String::new());
    let spots = std::iter::repeat_with(|| {
        (
            level.standing_location(&state, crate::level::SectorId(random.u32(..level.sectors.len() as u32))),
            random.f64(),
        )
    });
    let roomy = spots.filter_map(|(spot, luck)| {
        Some((
            spot.filter(|spot| state.sectors[spot.sector].heights_at(spot.at).height() > level.scale)?,
            luck,
        ))
    });
    for (spot, luck) in roomy.take(views) {
        let camera = Camera {
            eye: [spot.at.x, spot.at.y, spot.z + (0.5 + 0.4 * luck) * level.scale],
            angle: 36_000.0 * luck,
            sector: spot.sector,
            ..world.camera()
        };
        let mut record = FrameRecord::default();
        let eye = Eye::new(scene, &camera, SIZE).unwrap();
        Renderer::with_threads(1).draw(scene, &camera, &mut Frame::new(SIZE[0], SIZE[1]), Some(&mut record));
        let differs = |&index: &u32| {
            let (strip, column) = record.column(index / SIZE[1]).unwrap();
            let row = (index % SIZE[1]) as i32;
            let span = strip.shown_at(column, row, |layer| {
                layer.kind != crate::query::SurfaceKind::Player && scene.shows(strip, layer, row)
            });
            let is_solid = |span: &Span| {
                scene.material(&strip.step(span), span.kind).is_some_and(|material| !material.is_sky())
            };
            match (
                span.filter(is_solid).map(|span| strip.depth_at(scene, &span, row)),
                surface::depth(
                    scene,
                    eye.ray(Vector::new((index / SIZE[1]).into(), row.into()).add_scalar(0.5)),
                ),
            ) {
                (Some(drawn), Some(traced)) => (drawn / traced - 1.0).abs() > 0.001,
                (drawn, traced) => drawn != traced,
            }
        };
        let share = (0..SIZE[0] * SIZE[1]).filter(differs).count() as f64 / f64::from(SIZE[0] * SIZE[1]);
        if share >= worst.0 {
            worst = (share, format!("{} from {camera:?}", map.source.text.name));
        }
    }
    worst
}

#[test]
fn the_two_renderers_agree_on_depth_in_every_shipped_map() {
    let mut random = fastrand::Rng::with_seed(1);
    let paths = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("maps")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut maps: Vec<_> = paths.filter(|path| !path.ends_with("map.schema.json")).collect();
    maps.sort();
    assert!(maps.len() > 15);
    for path in maps {
        let (share, view) = worst_disagreement(
            &Map::open(&path),
            &mut random,
            if path.ends_with("demo.json") { 60 } else { 8 },
        );
        assert!(share <= 0.001, "{share} of {view}");
    }
}

#[test]
#[ignore = "needs Freedoom"]
fn the_two_renderers_agree_on_depth_in_freedoom() {
    let mut random = fastrand::Rng::with_seed(2);
    for wad in ["freedoom1.wad", "freedoom2.wad"] {
        for level in crate::map::load::levels(wad.as_ref()).into_iter().step_by(3) {
            let (share, view) = worst_disagreement(
                &Map::open_with(wad, &OpenOptions { level: Some(level), base: None }),
                &mut random,
                8,
            );
            assert!(share <= 0.001, "{share} of {view}");
        }
    }
}
