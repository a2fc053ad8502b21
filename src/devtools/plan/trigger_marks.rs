//! Works out where the plan marks each trigger, and which targets it draws lines to.

use crate::geometry::Point;
use crate::level::{Action, Scene, TriggerId, TriggerSite};

/// The most targets that are shown for one trigger.
const MAX_TARGETS: usize = 60;

/// A trigger at one of its sites.
#[derive(Debug)]
pub struct TriggerMark {
    pub trigger: TriggerId,
    pub at: Point,
    pub targets: Vec<Point>,
}

/// One for each trigger and place: the pieces and faces of one wall count once.
pub fn trigger_marks(Scene { level, state }: Scene) -> Vec<TriggerMark> {
    let mut trigger_marks: Vec<TriggerMark> = Vec::new();
    for (&site, triggers) in &level.rules.triggers_by_site {
        let at = match site {
            TriggerSite::Wall(wall) => level.walls[wall].curve.at(0.5),
            TriggerSite::Sector(sector) => level.sectors[sector].bvh.bounds().centre(),
            TriggerSite::Panel(panel) => level.initial_state.panels[panel].segment.at(0.5),
            TriggerSite::Thing(thing) if state.things[thing].document_index.is_some() => {
                level.initial_state.things[thing].location.at
            }
            _ => continue,
        };
        for &trigger in triggers {
            let target = |action: &Action| match action {
                Action::Teleport(spot, _) => Some(spot.at),
                _ => action.mover_group().map(|unit| level.rules.mover_groups[unit].centre.at),
            };
            let actions = level.rules.triggers[trigger].actions.iter().take(MAX_TARGETS);
            trigger_marks.push(TriggerMark { trigger, at, targets: actions.filter_map(target).collect() });
        }
    }
    trigger_marks.sort_by_key(|wire| wire.trigger);
    trigger_marks.dedup_by(|later, first| {
        later.trigger == first.trigger && (later.at - first.at).norm() < 2.0 * level.scale
    });
    trigger_marks
}
