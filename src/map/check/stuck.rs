//! Warns when the player or a thing starts inside a wall, or without enough headroom.

use super::Checker;
use crate::geometry::Segment;
use crate::level::{Location, Scene, ThingId};
use crate::map::{Code, KeyPath, Problem, format_point, tidy_number};
use crate::query::Cylinder;

pub fn report(checker: &mut Checker) {
    report_player(checker);
    report_things(checker);
}

fn report_player(checker: &mut Checker) {
    let Scene { level, state } = checker.scene;
    let start = level.start;
    let body = level.body;
    let headroom = state.sectors[start.sector].heights_at(start.at).height();
    let has_explicit_start =
        checker.source.document.as_ref().and_then(|document| document.player.as_ref()?.at).is_some();
    // The player has no thing before play begins, so an id that no thing has stands in for it.
    let with_things = Cylinder { thing: Some(ThingId(u32::MAX)), ..Cylinder::of(&body) };
    let (place, help) = if headroom < body.height - level.tolerance() {
        let place = format!(
            "where there is a height of {} for a body of {}",
            tidy_number(headroom),
            tidy_number(body.height)
        );
        (place, "raise the ceiling, or start elsewhere".to_owned())
    } else if has_explicit_start && with_things.is_embedded(checker.scene, start) {
        ("inside a thing, a panel or a push wall".to_owned(), "start in the open".to_owned())
    } else if has_explicit_start && !Cylinder::of(&body).is_clear(checker.scene, start) {
        let help = format!("start at least the body's radius, {}, from it", tidy_number(body.radius));
        ("in a wall".to_owned(), help)
    } else {
        return;
    };
    let message = format!("the player starts {place}");
    checker.report(Problem::new(Code::Stuck, KeyPath::top("player").key("at"), message, help).at(start.at));
}

fn report_things(checker: &mut Checker) {
    let Scene { level, state } = checker.scene;
    for id in state.real_things() {
        let thing = &state.things[id];
        let Some((sprite, index)) = checker.scene.sprite(id).zip(thing.document_index) else { continue };
        let kind = &level.kinds[thing.kind];
        // A blocking thing needs its whole radius clear. Any other sprite may brush a wall, and is stuck only
        // when a quarter of its width is inside the wall.
        let clearance = if kind.blocks { kind.radius - level.tolerance() } else { sprite.size[0] / 4.0 };
        let body = Cylinder { height: thing.height, ..Cylinder::of(&level.body) };
        let is_in_push_wall = kind.blocks && body.is_in_push_wall(checker.scene, thing.location);
        let why = why_stuck(checker.scene, thing.location, clearance)
            .or(is_in_push_wall.then_some("inside a push wall"));
        if let Some(why) = why {
            let at = thing.location.at;
            let message = format!("{:?} at {} is {why}", kind.name, format_point(at));
            let path = KeyPath::item("things", index as usize).key("at");
            checker.report(Problem::new(Code::Stuck, path, message, "move it into the open").at(at));
        }
    }
}

/// Returns why a thing is stuck: its sector is closed for good, or a solid wall is within `clearance` of it.
/// `None` if the thing is not stuck.
fn why_stuck(scene: Scene, location: Location, clearance: f64) -> Option<&'static str> {
    let Scene { level, state } = scene;
    let Location { sector, at, .. } = location;
    if state.sectors[sector].heights_at(at).height() <= 0.0 && level.sectors[sector].mover_group.is_none() {
        return Some("in a closed sector");
    }
    let mut near = level.walls_near(sector, Segment::new(at, at), clearance);
    near.any(|wall| level.walls[wall].openings.is_empty()).then_some("stuck in a wall")
}
