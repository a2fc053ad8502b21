//! Tests of Build maps with their art, sprites and doors, and of the scenes in voxel files.

use sectorcast::{Map, World};

use crate::support::*;

fn shorts(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as i16).to_le_bytes()).collect()
}

fn longs(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// Returns a map of one sector with a low tag, in which the player faces east. Its walls show tile 11, and its sprites tile 12.
fn one_sector(corners: &[[i32; 2]], low_tag: i32, sprite_flags: &[i32]) -> Vec<u8> {
    let count = corners.len() as i32;
    let mut bytes = [
        longs(&[7, 512, 1024, 0]),
        shorts(&[0, 0, 1, 0, count]),
        longs(&[-32_768, 0]),
        vec![0; 22],
        shorts(&[low_tag, 0, 0, count]),
    ]
    .concat();
    for (index, corner) in (1..).zip(corners) {
        bytes.extend(
            [longs(corner), shorts(&[index % count, -1, -1, 0, 11, 0]), vec![0, 0, 1, 1], vec![0; 8]]
                .concat(),
        );
    }
    bytes.extend(shorts(&[sprite_flags.len() as i32]));
    for &flags in sprite_flags {
        bytes.extend(
            [
                longs(&[2048, 1024, -9728]),
                shorts(&[flags | 128, 12, 0, 0]),
                vec![255, 255, 0, 0],
                shorts(&[0, 0, 1024]),
                vec![0; 14],
            ]
            .concat(),
        );
    }
    bytes
}

#[test]
fn a_build_map_takes_its_tiles_and_its_three_kinds_of_sprite_from_a_grp() {
    // Tile 11 has a red column and a green one, and tile 12 is blue.
    let art =
        [longs(&[1, 13, 11, 12]), shorts(&[2, 4, 1, 4]), longs(&[0, 0]), vec![0, 1], vec![2; 16]].concat();
    let palette = [vec![63, 0, 0, 0, 63, 0, 0, 0, 63], vec![0; 759]].concat();
    let directory =
        [&b"TILES000.ART"[..], &longs(&[art.len() as i32]), b"PALETTE.DAT\0", &longs(&[768])].concat();
    let folder = Folder::new();
    folder.write("game.grp", [&b"KenSilverman"[..], &longs(&[2]), &directory, &art, &palette].concat());
    folder.write("tiles.art", &art);
    let room = [[0, 0], [4096, 0], [4096, 2048], [0, 2048]];
    let brightest = |flags: &[i32]| {
        folder.write("a.map", one_sector(&room, 0, flags));
        folder.ok("sectorcast render a.map --base game.grp --size 256x160 -o a.png");
        let image = folder.image("a.png");
        [124, 131].map(|x| (0..3).max_by_key(|&channel| image.get_pixel(x, 80)[channel]).unwrap())
    };
    // The wall is eight texels across, so a green one ends at its middle.
    assert_eq!([brightest(&[]), brightest(&[0]), brightest(&[16])], [[1, 0], [2, 2], [2, 2]]);

    folder.write("a.map", one_sector(&room, 0, &[1, 16, 32]));
    folder.ok("sectorcast import a.map --base game.grp -o out && sectorcast check out/map.json");
    let map = Map::open(folder.path("out/map.json"));
    let document = map.document().unwrap();
    assert_eq!([document.things.len(), document.panels.len(), document.slabs.len()], [1; 3]);
    folder.fails("sectorcast check a.map --base tiles.art", 1, "no PALETTE.DAT");
}

#[test]
fn a_build_door_whose_leaves_slide_is_a_panel_that_opens() {
    let corners = [
        [0, 0],
        [2000, 0],
        [2000, 1024],
        [2100, 1024],
        [2100, 0],
        [4096, 0],
        [4096, 2048],
        [2100, 2048],
        [2100, 1030],
        [2000, 1030],
        [2000, 2048],
        [0, 2048],
    ];
    let folder = Folder::new();
    folder.write("a.map", one_sector(&corners, 16, &[]));
    let mut world = World::new(&Map::open(folder.path("a.map"))).unwrap();
    assert!(walk(&mut world, 60)[0] < 2050.0);
    press_use(&mut world, 120);
    assert!(walk(&mut world, 30)[0] > 3000.0);
}

#[test]
fn a_voxel_files_scene_turns_and_joins_its_models() {
    let chunk = |name: &[u8], content: Vec<u8>| [name, &longs(&[content.len() as i32, 0]), &content].concat();
    let text = |text: &str| [&longs(&[text.len() as i32]), text.as_bytes()].concat();
    let transform = |id, child, rotation: &str, at: &str| {
        chunk(
            b"nTRN",
            [longs(&[id, 0, child, -1, 0, 1, 2]), text("_r"), text(rotation), text("_t"), text(at)].concat(),
        )
    };
    let bar = [
        chunk(b"SIZE", longs(&[8, 1, 1])),
        chunk(b"XYZI", [longs(&[8]), (0..8).flat_map(|x| [x, 0, 0, 1]).collect()].concat()),
    ]
    .concat();
    let height = |placed: &[(&str, &str)]| {
        let ids: Vec<i32> = (2..).take(placed.len()).collect();
        let mut file =
            [b"VOX ".to_vec(), longs(&[150]), bar.clone(), chunk(b"nSHP", longs(&[1, 0, 1, 0, 0]))].concat();
        file.extend(chunk(b"nGRP", [longs(&[0, 0, ids.len() as i32]), longs(&ids)].concat()));
        file.extend(ids.iter().zip(placed).flat_map(|(&id, &(rotation, at))| transform(id, 1, rotation, at)));
        let json = r#"{ "sectors": [{ "outline": { "rect": [0, 0, 8, 8] } }], "things": [{ "kind": "a.vox", "at": [2, 2] }] }"#;
        let map = Map::from_json_with(json, sectorcast::FileSource::default().with("a.vox", file));
        World::new(&map).ok().map(|world| (world.things().next().unwrap().height / 0.05).round())
    };
    assert_eq!(height(&[("4", "0 0 0")]), Some(1.0));
    assert_eq!(height(&[("6", "0 0 0")]), Some(8.0));
    assert_eq!(height(&[("4", "0 0 0"), ("4", "0 0 20")]), Some(21.0));
    assert_eq!([height(&[("4", "0 0 0"), ("4", "0 0 999")]), height(&[("5", "0 0 0")])], [None; 2]);
}
