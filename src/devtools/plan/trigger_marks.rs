//! Works out where the plan marks each trigger, and which targets it draws lines to.

use crate::geometry::Point;
use crate::level::{Action, Scene, TriggerId, TriggerSite};

/// The most targets that are shown for one trigger.
const MAX_TARGETS: usize = 60;
/// Consecutive marks of one trigger are merged if they are closer together than this.
const MERGE_DISTANCE_METRES: f64 = 2.0;

/// The plan's mark for a trigger at one wall, sector, panel or thing that fires it, and the positions of its targets.
#[derive(Debug)]
pub struct TriggerMark {
    pub trigger: TriggerId,
    pub at: Point,
    pub targets: Vec<Point>,
}

/// Returns a mark for each wall, sector, panel or thing that fires a trigger. Nearby marks are merged, so that a wall
/// gets one mark even if it has two sides or was split into parts.
pub fn trigger_marks(Scene { level, state }: Scene) -> Vec<TriggerMark> {
    let mut marks: Vec<TriggerMark> = Vec::new();
    for (&site, triggers) in &level.rules.triggers_by_site {
        let at = match site {
            TriggerSite::Wall(wall) => level.walls[wall].curve.at(0.5),
            TriggerSite::Sector(sector) => level.sectors[sector].bvh.bounds().centre(),
            TriggerSite::Slab(slab) => level.slab_centres[slab],
            TriggerSite::Panel(panel) => level.initial_state.panels[panel].segment.at(0.5),
            TriggerSite::Thing(thing) if state.things[thing].document_index.is_some() => {
                level.initial_state.things[thing].location.at
            }
            _ => continue,
        };
        for &trigger in triggers {
            let target_of = |action: &Action| match action {
                Action::Teleport(destination, _) => Some(destination.at),
                _ => action.mover_group().map(|group| level.rules.mover_groups[group].centre.at),
            };
            let actions = level.rules.triggers[trigger].actions.iter().take(MAX_TARGETS);
            marks.push(TriggerMark { trigger, at, targets: actions.filter_map(target_of).collect() });
        }
    }
    marks.sort_by_key(|mark| mark.trigger);
    marks.dedup_by(|later, first| {
        later.trigger == first.trigger && (later.at - first.at).norm() < MERGE_DISTANCE_METRES * level.scale
    });
    marks
}
