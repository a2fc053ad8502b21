//! Tests of saving, of outside changes and of recovery.

use super::*;
use crate::editor::images::add_image;
use crate::geometry::Point;

#[test]
fn saving_keeps_the_encoding() {
    let encoders: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.as_bytes().into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encoders {
        let sample = Sample::new(encode(&format!("\u{feff}{MAP}")));
        let mut project = Project::open(&sample.map()).unwrap();
        project.edit(|draft| draft.set(&sector(0).key("id"), Some("salle à manger".into())));
        project.save().unwrap();
        let expected = format!("\u{feff}{}", MAP.replace("\"hall\"", "\"salle à manger\""));
        assert_eq!(std::fs::read(sample.map()).unwrap(), encode(&expected));
    }
}

#[test]
fn neither_side_loses_work_to_an_outside_save_or_to_a_crash() {
    let sample = Sample::new(MAP);
    let id = |project: &Project| project.draft().get(&sector(0))["id"].clone();
    let mut project = Project::open(&sample.map()).unwrap();
    project.edit(|draft| draft.set(&sector(0).key("id"), Some("mine".into())));
    std::fs::write(sample.map(), MAP.replace("\"hall\"", "\"theirs\"")).unwrap();
    assert!(project.save().is_err() && sample.texts()[0].contains("theirs") && id(&project) == "theirs");
    assert!(std::fs::read_to_string(sample.0.path().join("map.json.1.bak")).unwrap().contains("mine"));
    assert!(project.undo() && id(&project) == "mine");

    // The project is dropped without being saved or discarded, as in a crash.
    let mut project = Project::open(&sample.map()).unwrap();
    assert!(id(&project) == "mine" && project.is_modified());
    project.discard();
    assert!(project.undo() && id(&project) == "theirs");
    assert!(!Project::open(&sample.map()).unwrap().is_modified());
}

#[test]
fn a_file_with_a_syntax_error_is_never_changed() {
    let sample = Sample::new("{ \"sectors\": [ oops");
    let mut workspace = Workspace::open(&sample.map()).unwrap();
    workspace.use_tool(&[Point::origin(), Point::new(1.0, 1.0)]);
    assert!(!workspace.project.is_modified() && workspace.project.notice.is_some());
}

#[test]
fn a_dropped_image_is_copied_beside_the_map_and_never_over_another() {
    let sample = Sample::new(MAP);
    let mut project = Project::open(&sample.map()).unwrap();
    let image = sample.part().with_file_name("brick.png");
    image::RgbImage::new(2, 2).save(&image).unwrap();
    assert_eq!(add_image(&mut project, 0, &image).unwrap(), "brick-2");
    project.edit(|draft| draft.set(&sector(0).key("walls"), Some("brick-2".into())));
    world_of(&project);
    image::RgbImage::new(3, 3).save(&image).unwrap();
    assert!(
        add_image(&mut project, 0, &image).is_err() && add_image(&mut project, 0, &sample.part()).is_err()
    );
    assert_eq!(image::open(sample.map().with_file_name("brick.png")).unwrap().width(), 2);
}

#[test]
fn work_from_before_a_crash_does_not_replace_a_newer_file() {
    let sample = Sample::new(MAP);
    Project::open(&sample.map()).unwrap().edit(|draft| draft.set(&sector(0).key("id"), Some("mine".into())));
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(5);
    std::fs::File::options().write(true).open(sample.map()).unwrap().set_modified(later).unwrap();
    let project = Project::open(&sample.map()).unwrap();
    assert!(!project.is_modified() && project.notice.unwrap().contains("map.json.1.bak"));
    assert!(std::fs::read_to_string(sample.0.path().join("map.json.1.bak")).unwrap().contains("mine"));
}
