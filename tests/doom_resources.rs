//! Tests of the art, sounds and level lists that Doom levels take from WADs, PK3s and folders.

use std::io::Write;

use sectorcast::Image;
use serde_json::{Value, json};

use crate::support::*;
use crate::wads::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

fn png(color: [u8; 4]) -> Vec<u8> {
    Image::from_fn(8, 4, |_, _| color).to_png()
}

/// Returns the text of a bright room whose walls have a texture, with an exit in its east wall.
fn room(texture: &str) -> String {
    let text = textmap(
        &[r#"lightlevel = 255; textureceiling = "F_SKY1";"#],
        &[(0, 'e', "special = 243; playeruse = true;")],
    );
    text.replace(r#""-""#, &format!("{texture:?}"))
}

fn pk3(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn imported(folder: &Folder, arguments: &str) -> Value {
    folder.ok(&format!("sectorcast import {arguments} -o out --force && sectorcast check out/map.json"));
    serde_json::from_str(&folder.text("out/map.json")).unwrap()
}

#[test]
fn later_bases_are_on_top_in_every_editors_command_line() {
    let folder = Folder::new();
    folder.write("temp.wad", level_wad(&room("WALL"), &[]));
    folder.write("red.wad", wad(&[("TX_START", &[]), ("WALL", &png(RED)), ("TX_END", &[])]));
    folder.write("green.pk3", pk3(&[("textures/stone/wall.png", &png(GREEN))]));
    folder.write("green/textures/wall.png", png(GREEN));
    folder.write("green.zip", pk3(&[("textures/wall.png", &png(GREEN))]));
    folder.write("project/maps/map01.wad", level_wad(&room("WALL"), &[]));
    for (arguments, expected) in [
        ("temp.wad --base green.pk3 --base red.wad", RED),
        ("temp.wad --base red.wad --base green.pk3", GREEN),
        ("temp.wad --base red.wad --base green", GREEN),
        ("-iwad red.wad -skill 3 -file green.pk3 '' temp.wad -warp 01 -nomonsters", GREEN),
        ("-file temp.wad red.wad -iwad green.pk3 +map MAP01 -complevel 9", RED),
        ("-iwad red.wad -file temp.wad green +map map01 +warp -100 200 0", GREEN),
        ("-iwad red.wad -file temp.wad green.zip -warp 1", GREEN),
        ("-iwad red.wad -file green.pk3 project +map map01", GREEN),
        ("-nomusic temp.wad --base red.wad", RED),
        ("-warp 1 temp.wad --base red.wad", RED),
    ] {
        folder.ok(&format!("sectorcast render {arguments} --size 32x20 -o a.png"));
        assert_eq!(folder.image("a.png").get_pixel(16, 10).0, expected, "{arguments}");
    }
    folder.fails(
        "sectorcast check temp.wad --base missing.wad",
        1,
        "the base missing.wad: there is no such file",
    );
}

#[test]
fn a_pk3_has_levels_long_names_and_a_textures_lump() {
    let folder = Folder::new();
    let textures = br#"// A comment.
        Sprite "IGNORED", 1, 1 { Patch "NONE", 0, 0 }
        WallTexture "A_rather_long_name", 8, 12 { XScale 0.5 Patch "art/red.png", 0, 0 Patch GREEN, 0, 4 { Rotate 90 } }"#;
    let level = level_wad(&room("a_rather_LONG_name"), &[("ZNODES", b"XGLN")]);
    let files = [
        ("maps/crypt.wad", &level[..]),
        ("TEXTURES.txt", textures),
        ("art/red.png", &png(RED)),
        ("patches/green.png", &png(GREEN)),
    ];
    folder.write("a.pk3", pk3(&files));
    assert_eq!(
        folder.json("sectorcast check a.pk3 --json").iter().map(|line| &line["level"]).collect::<Vec<_>>(),
        ["CRYPT"]
    );
    assert_eq!(imported(&folder, "a.pk3")["materials"]["A_RATHER_LONG_NAME"]["size"], json!([16, 12]));
    let image = folder.image("out/textures/A_RATHER_LONG_NAME.png");
    assert_eq!([(7, 0), (3, 11), (7, 11)].map(|(x, y)| image.get_pixel(x, y).0), [RED, GREEN, [0; 4]]);
}

#[test]
fn an_archive_past_the_limits_is_refused() {
    let folder = Folder::new();
    let names: Vec<String> = (0..10_001).map(|number| number.to_string()).collect();
    folder.write("a.pk3", pk3(&names.iter().map(|name| (&**name, &[][..])).collect::<Vec<_>>()));
    folder.fails("sectorcast check a.pk3", 1, "limit of 10000 files");
}

#[test]
fn both_kinds_of_level_list_give_the_title_the_sky_and_the_next_level() {
    let folder = Folder::new();
    for (lump, text) in [
        (
            "UMAPINFO",
            r#"map MAP02 { next = "MAP09" } MAP map01 { levelname = "Crypt" skytexture = "DUSK" next = "MAP07" }"#,
        ),
        ("MAPINFO", "; Hexen's\nmap 1 \"Crypt\"\nsky1 DUSK 0\nnext 7\nmap 2 \"Other\"\nnext 9"),
    ] {
        folder.write("a.wad", level_wad(&room("-"), &[(lump, text.as_bytes()), ("DUSK", &png(RED))]));
        let map = imported(&folder, "a.wad");
        assert_eq!([&map["name"], &map["triggers"]["line 3"]["exit"]], ["MAP01: Crypt", "MAP07"]);
        assert_eq!(folder.image("out/textures/sky.png").get_pixel(0, 0).0, RED);
    }
}

#[test]
fn only_the_names_of_endings_end_the_game() {
    let folder = Folder::new();
    for (next, exit) in [("EndGameC", serde_json::json!(true)), ("ENDMAP1", serde_json::json!("ENDMAP1"))] {
        let list = format!("map MAP01 {{ next = \"{next}\" }}");
        folder.write("a.wad", level_wad(&room("-"), &[("UMAPINFO", list.as_bytes())]));
        assert_eq!(imported(&folder, "a.wad")["triggers"]["line 3"]["exit"], exit);
    }
}

#[test]
fn a_patch_in_a_base_is_reported_unless_that_is_a_whole_game() {
    let folder = Folder::new();
    folder.write("a.wad", level_wad(&room("-"), &[]));
    let patch = wad(&[("DEHACKED", b"Patch File for DeHackEd v3.0"), ("PLAYPAL", &[0; 768])]);
    for (kind, is_reported) in [(b"PWAD", true), (b"IWAD", false)] {
        folder.write("base.wad", [kind, &patch[4..]].concat());
        let report = folder.ok("sectorcast check a.wad --base base.wad --json");
        assert_eq!(report.contains("DeHackEd patches (1)"), is_reported, "{report}");
    }
}

#[test]
fn booms_lumps_add_animations_and_switches_and_a_wads_sounds_are_used() {
    let name = |name: &str| format!("{name:\0<9}").into_bytes();
    let animated = [vec![1], name("TWO"), name("ONE"), vec![7, 0, 0, 0]].concat();
    let switches = [name("ONE"), name("LIT"), vec![1, 0]].concat();
    let sound = [&[3, 0][..], &11_025_u16.to_le_bytes(), &500_u32.to_le_bytes(), &[150; 500]].concat();
    let image = png(RED);
    let lumps = [
        ("ANIMATED", &animated[..]),
        ("SWITCHES", &switches),
        ("DSDOROPN", &sound),
        ("TX_START", &[]),
        ("ONE", &image),
        ("TWO", &image),
        ("LIT", &image),
    ];
    let folder = Folder::new();
    folder.write("a.wad", level_wad(&room("TWO").replacen("TWO", "ONE", 1), &lumps));
    let map = imported(&folder, "a.wad");
    let material = &map["materials"]["ONE"];
    assert_eq!(material["frames"], json!(["textures/ONE.png", "textures/TWO.png"]));
    assert_eq!(
        [&material["fps"], &material["switch"], &map["sounds"]["door"]],
        [&json!(5), &json!("LIT"), &json!("sounds/DSDOROPN.wav")]
    );
}

#[test]
fn the_skill_level_chooses_the_things() {
    let folder = Folder::new();
    let things = "thing { type = 3001; x = 9; y = 9; single = true; skill4 = true; } thing { type = 2007; x = 9; y = 99; single = true; skill1 = true; skill3 = true; }";
    folder.write("a.wad", level_wad(&(room("-") + things), &[]));
    for (flag, kind, bullets) in
        [("--skill 1", "clip", json!(20)), ("", "clip", json!(10)), ("--skill 4", "fiend", json!(10))]
    {
        let map = imported(&folder, &format!("a.wad {flag}"));
        assert_eq!((map["things"].as_array().unwrap().len(), &map["things"][0]["kind"]), (1, &json!(kind)));
        assert!(kind != "clip" || map["kinds"]["clip"]["gives"]["bullets"] == bullets);
    }
}

#[test]
fn scrollers_transfers_and_flats_that_are_panned_become_materials() {
    let rooms = [
        r#"id = 7; texturefloor = "A"; textureceiling = "F_SKY1"; lightlevel = 96; xpanningfloor = 8; rotationfloor = 30;"#,
        "lightlevel = 255;",
    ];
    let lines = [
        (1, 'n', "special = 251; id = 7;"),
        (1, 's', "special = 213; id = 7;"),
        (1, 'e', "special = 271; id = 7;"),
        (1, 'w', "special = 260;"),
    ];
    let text = textmap(&rooms, &lines)
        .replace("ZDoom", "Doom")
        .replace(r#"texturemiddle = "-";"#, r#"texturemiddle = "A"; texturetop = "A";"#);
    let folder = Folder::new();
    folder.write("a.wad", level_wad(&text, &[("A", &png(RED))]));
    let map = imported(&folder, "a.wad");
    let material = |surface: &Value| &map["materials"][surface["material"].as_str().unwrap()];
    let sector = &map["sectors"][0];
    let floor = material(&sector["floor"]);
    assert_eq!(
        ["scroll", "pan", "turn", "glow"].map(|key| floor[key].clone()),
        [json!([140, 0]), json!([-8, 0]), json!(-30), json!(1)]
    );
    assert_eq!(material(&sector["ceiling"])["sky"], true);
    let pane = sector["outline"].as_array().unwrap().iter().find_map(|corner| corner.get("pane")).unwrap();
    assert_eq!(material(pane)["opacity"], 0.66);
}
