//! Detects the movements of the player and of creatures that can fire triggers: entering a sector and crossing a line.

use smallvec::SmallVec;

use super::state::{Cause, TriggerEvent};
use super::{Event, World};
use crate::geometry::Segment;
use crate::level::{Activation, HeightRange, PanelId, SectorId, Side, ThingId, TriggerSite};
use crate::query::{Leg, Movement};

impl World {
    /// Queues an event for [`fire_triggers`](Self::fire_triggers), if any triggers are attached to `site` (the wall,
    /// sector or other part of the level where the event happened).
    pub(super) fn queue_event(&mut self, site: TriggerSite, activation: Activation, by: ThingId) {
        if !self.level.rules.triggers_at(site).is_empty() {
            self.game.triggers.queue.push_back(TriggerEvent { site, activation, by, cause: Cause::Play });
        }
    }

    /// Runs `action`, and gives a cause to the events that it queues.
    pub(super) fn with_cause(&mut self, cause: Cause, action: impl FnOnce(&mut Self)) {
        let first = self.game.triggers.queue.len();
        action(self);
        for event in self.game.triggers.queue.range_mut(first..) {
            event.cause = cause;
        }
    }

    /// Queues the events for a body that enters a sector. `from` is the sector that it steps out of, or `None` if it
    /// arrives by a link or a teleport. A step between two pieces of one written sector does not enter that sector.
    pub(super) fn enter(&mut self, body: ThingId, from: Option<SectorId>, sector: SectorId) {
        let is_player = body == self.game.player.thing;
        if is_player {
            self.game.paths.next_search = 0;
        }
        if !from.is_some_and(|from| self.level.are_one_sector(from, sector)) {
            if is_player {
                self.output.events.push(Event::Enter { sector: self.level.sectors[sector].id.clone() });
            }
            self.queue_event(TriggerSite::Sector(self.level.sectors[sector].whole), Activation::Enter, body);
        }
        let slab_under = |sector| self.scene().slab_at(sector, Side::Floor);
        if let Some(slab) = slab_under(sector).filter(|&slab| from.and_then(slab_under) != Some(slab)) {
            self.queue_event(TriggerSite::Slab(slab), Activation::Enter, body);
        }
    }

    /// Queues the events for the panels and walls that a body has just crossed, and the sectors that it has entered,
    /// in the order of its path.
    pub(super) fn report_movement(&mut self, body: ThingId, movement: &Movement) {
        let mut before_link = SmallVec::<[PanelId; 2]>::new();
        for leg in &movement.legs {
            let crossed = self.panels_crossed(body, leg);
            for &panel in &crossed {
                // A panel that lies along a link has a copy on the far side, and only one of the two may count.
                let triggers_of = |panel| self.level.rules.triggers_at(TriggerSite::Panel(panel));
                if !before_link
                    .iter()
                    .any(|&other| other != panel && triggers_of(other) == triggers_of(panel))
                {
                    self.queue_event(TriggerSite::Panel(panel), Activation::Cross, body);
                }
            }
            before_link = if leg.links[1] { crossed } else { SmallVec::new() };
            if let Some((wall, sector)) = leg.exit {
                self.queue_event(TriggerSite::Wall(wall), Activation::Cross, body);
                self.enter(body, Some(leg.from.sector).filter(|_| !leg.links[1]), sector);
            }
        }
        if let Some([from, to]) = movement.skipped {
            self.enter(body, Some(from), to);
        }
    }

    /// Returns the panels that a body passes through on one leg of its path, in order, if one of their triggers
    /// accepts the direction.
    fn panels_crossed(&self, body: ThingId, leg: &Leg) -> SmallVec<[PanelId; 2]> {
        let rules = &self.level.rules;
        // The leg is lengthened at a link, where rounding could leave a gap between it and the next leg.
        let overlap =
            (leg.to - leg.from.at).try_normalize(0.0).unwrap_or_default() * self.level.tolerance() / 1000.0;
        let [before, after] = leg.links.map(|is_link| overlap * f64::from(is_link));
        let path = Segment::new(leg.from.at - before, leg.to + after);
        let heights = HeightRange { bottom: leg.from.z, top: leg.from.z + self.state.things[body].height };

        let mut crossed = SmallVec::<[(f64, PanelId); 2]>::new();
        for id in self.scene().panels_near(leg.from.sector, path, self.level.tolerance()) {
            let panel = &self.state.panels[id];
            let [start_side, end_side] = [path.a, path.b].map(|end| panel.segment.side(end));
            let was_in_front = start_side > 0.0;
            let mut triggers = rules.triggers_at(TriggerSite::Panel(id)).iter();
            if was_in_front != (end_side > 0.0)
                && path.side(panel.segment.a) * path.side(panel.segment.b) <= 0.0
                && panel.heights.intersection(heights).height() > 0.0
                && triggers.any(|&trigger| was_in_front || !rules.triggers[trigger].one_way)
            {
                crossed.push((start_side / (start_side - end_side), id));
            }
        }
        crossed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        crossed.into_iter().map(|(_, panel)| panel).collect()
    }
}
