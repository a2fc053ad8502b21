//! Builds small WADs from the formats' specifications, for the tests of importing.

use sectorcast::{Map, World};

use crate::support::*;

/// Packs named lumps into a PWAD.
pub fn wad(lumps: &[(&str, &[u8])]) -> Vec<u8> {
    let mut body = Vec::new();
    let mut directory = Vec::new();
    for (name, lump) in lumps {
        directory.extend([12 + body.len() as u32, lump.len() as u32].map(u32::to_le_bytes).concat());
        directory.extend(format!("{name:\0<8}").bytes());
        body.extend_from_slice(lump);
    }
    [
        b"PWAD".as_slice(),
        &(lumps.len() as u32).to_le_bytes(),
        &(12 + body.len() as u32).to_le_bytes(),
        &body,
        &directory,
    ]
    .concat()
}

/// Returns a WAD with a UDMF level: a west-to-east row of square rooms 128 units wide, one for each entry of
/// `sectors`, which holds that room's extra keys. A room's first linedef is its west wall, whose front faces
/// the previous room. Each entry of `lines` adds keys to one wall, given by its room and by `w`, `n`, `s` or,
/// in the last room, `e`.
pub fn udmf(sectors: &[&str], lines: &[(usize, char, &str)]) -> Vec<u8> {
    level_wad(&textmap(sectors, lines), &[])
}

/// Returns a WAD with a UDMF level and some other lumps.
pub fn level_wad(textmap: &str, others: &[(&str, &[u8])]) -> Vec<u8> {
    wad(&[&[("MAP01", &[][..]), ("TEXTMAP", textmap.as_bytes()), ("ENDMAP", &[])], others].concat())
}

/// Returns the text of the level that [`udmf`] describes.
pub fn textmap(sectors: &[&str], lines: &[(usize, char, &str)]) -> String {
    let mut text =
        "// a test\nNamespace = \"ZDoom\"; /* any case */ thing { x = 64.0; y = 64; type = 1; }".to_owned();
    for room in 0..=sectors.len() {
        text += &format!("vertex {{ x = {0}; y = 0; }} vertex {{ x = {0}; y = 0x80; }}", 128 * room);
    }
    for (room, keys) in sectors.iter().enumerate() {
        text += &format!(
            "sidedef {{ sector = {room}; texturemiddle = \"-\"; }} sector {{ heightceiling = 128; {keys} }}"
        );
        let [south, north] = [2 * room, 2 * room + 1];
        let west = if room == 0 {
            (south, north, "sidefront = 0;".into())
        } else {
            (north, south, format!("sidefront = {}; sideback = {room};", room - 1))
        };
        let one_sided = format!("sidefront = {room};");
        let walls = [
            ('w', west),
            ('n', (north, north + 2, one_sided.clone())),
            ('s', (south + 2, south, one_sided.clone())),
            ('e', (north + 2, south + 2, one_sided)),
        ];
        for (name, (from, to, sides)) in walls.into_iter().take(if room + 1 == sectors.len() { 4 } else { 3 })
        {
            let keys = lines.iter().find(|line| (line.0, line.1) == (room, name)).map_or("", |line| line.2);
            text += &format!("linedef {{ v1 = {from}; v2 = {to}; {sides} {keys} }}\n");
        }
    }
    text
}

/// Opens a level file, and returns its world and its problem messages. Also asserts that the map which
/// `sectorcast import` makes from the file renders the same image.
pub fn open_level(name: &str, bytes: impl AsRef<[u8]>) -> (World, Vec<String>) {
    let folder = Folder::new();
    folder.write(name, bytes);
    folder.ok(&format!(
        "sectorcast import {name} -o out && \
        sectorcast render {name} --size 64x40 -o a.png && \
        sectorcast render out/map.json --size 64x40 -o b.png"
    ));
    assert!(folder.image("a.png") == folder.image("b.png"));
    let map = Map::open(folder.path(name));
    (World::new(&map).unwrap(), map.problems().iter().map(|problem| problem.message().to_owned()).collect())
}

/// Returns the height of the floor below the point (`x`, 64, `z`).
pub fn floor_at(world: &World, x: f64, z: f64) -> f64 {
    let mut world = world.clone();
    world.place(&pose([x, 64.0], Some(z), 0.0)).unwrap();
    cast_ray(&world, [x, 64.0, z], 0.0, -90.0).point[2]
}
