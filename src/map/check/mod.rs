//! Warnings that need the rules of play: what cannot be reached, walked through, stood in, or won.

mod gaps;
mod goals;
mod reach;

use crate::game::rules::Cylinder;
use crate::geometry::Segment;
use crate::level::{Level, SectorId};
use crate::map::compile::{Compiled, Origins};
use crate::map::load::Source;
use crate::map::{Code, Key, KeyPath, Problem, format_point, limits, tidy_number};
use crate::query::Scene;

struct Checker<'a> {
    source: &'a Source,
    scene: Scene<'a>,
    origins: &'a Origins,
    problems: Vec<Problem>,
}

pub fn check(source: &Source, compiled: &Compiled) -> Vec<Problem> {
    let Some(level) = compiled.level.as_deref() else { return Vec::new() };
    let scene = Scene { level, state: &level.initial_state };
    let mut checker = Checker { source, scene, origins: &compiled.origins, problems: Vec::new() };
    let near_misses = gaps::report(&mut checker);
    // With a sector or an opening missing, all behind it would be reported too.
    let breaks_ways = |problem: &Problem| match problem.code {
        Code::BadOpening | Code::BadLink | Code::NothingBehind | Code::PlayerOutside | Code::Overlap => true,
        Code::UnknownName => {
            matches!(problem.path.0.last(), Some(Key::Name(key)) if ["link", "portal", "sector"].contains(&&**key))
        }
        _ => false,
    };
    let has_all_ways = !["openings", "player", "defaults"]
        .iter()
        .any(|key| source.report.has_mistake_at(&KeyPath::top(key)));
    if compiled.is_complete && has_all_ways && !compiled.problems.iter().any(breaks_ways) {
        reach::report(&mut checker, &near_misses);
        checker.report_stuck();
        if !compiled.problems.iter().chain(&source.report.problems).any(Problem::is_error) {
            goals::report(&mut checker);
        }
    }
    checker.problems
}

impl Checker<'_> {
    fn report(&mut self, problem: Problem) {
        let said = |other: &Problem| other.code == problem.code && other.path == problem.path;
        if !self.is_full()
            && !self.source.report.is_suppressed(problem.code, &problem.path)
            && !self.problems.iter().any(said)
        {
            self.problems.push(problem);
        }
    }

    fn is_full(&self) -> bool {
        self.problems.len() > limits::PROBLEMS
    }

    /// Whether the whole map allows this, so that there is no need to look for it.
    fn is_off(&self, code: Code) -> bool {
        self.source.report.is_suppressed(code, &KeyPath::default())
    }

    fn id(&self, sector: SectorId) -> &str {
        &self.scene.level.sectors[sector].id
    }

    fn path(&self, sector: SectorId) -> KeyPath {
        KeyPath::item("sectors", self.origins.sectors[sector])
    }

    fn report_stuck(&mut self) {
        let Scene { level, state } = self.scene;
        let start = level.start;
        let body = level.body;
        let gap = state.sectors[start.sector].heights_at(start.at);
        let shape = Cylinder::of(&body);
        let is_chosen =
            self.source.document.as_ref().and_then(|document| document.player.as_ref()?.at).is_some();
        let trouble = if gap.height() < body.height - level.tolerance() {
            Some((
                format!(
                    "where there is a height of {} for a body of {}",
                    tidy_number(gap.height()),
                    tidy_number(body.height)
                ),
                "raise the ceiling, or start elsewhere".to_owned(),
            ))
        } else if is_chosen && !shape.is_clear(self.scene, start) {
            Some((
                "in a wall".to_owned(),
                format!("start at least the body's radius, {}, from it", tidy_number(body.radius)),
            ))
        } else {
            None
        };
        if let Some((place, help)) = trouble {
            let message = format!("the player starts {place}");
            self.report(
                Problem::new(Code::Stuck, KeyPath::top("player").key("at"), message, help).at(start.at),
            );
        }
        for (id, thing) in state.real_things().map(|id| (id, &state.things[id])) {
            let Some((sprite, index)) = state.sprite(level, id).zip(thing.document_index) else { continue };
            let kind = &level.kinds[thing.kind];
            let half_width =
                if kind.blocks { 2.0 * (kind.radius - level.tolerance()) } else { sprite.size[0] / 2.0 };
            if let Some(why) = why_stuck(self.scene, level, thing.location, half_width) {
                let message = format!(
                    "{:?} at {} is {why}",
                    level.kinds[thing.kind].name,
                    format_point(thing.location.at)
                );
                let path = KeyPath::item("things", index as usize).key("at");
                self.report(
                    Problem::new(Code::Stuck, path, message, "move it into the open").at(thing.location.at),
                );
            }
        }
    }
}

/// A sprite may brush a wall; it is stuck when a quarter of its width is in one.
fn why_stuck(
    scene: Scene,
    level: &Level,
    spot: crate::level::Location,
    half_width: f64,
) -> Option<&'static str> {
    let mut near = level.walls_near(spot.sector, Segment::new(spot.at, spot.at), half_width / 2.0);
    if scene.state.sectors[spot.sector].heights_at(spot.at).height() <= 0.0
        && level.sectors[spot.sector].mover_group.is_none()
    {
        Some("in a closed sector")
    } else {
        near.any(|wall| level.walls[wall].openings.is_empty()).then_some("stuck in a wall")
    }
}
