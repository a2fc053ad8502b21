//! Detects what the player or a creature does that can fire triggers: entering a sector, crossing a
//! line, and using something.

use smallvec::SmallVec;

use super::state::TriggerEvent;
use super::{Event, World};
use crate::geometry::{Segment, Transform};
use crate::level::{Activation, HeightRange, Location, PanelId, Scene, SectorId, ThingId, TriggerSite};
use crate::query::{Aim, Blocking, Movement, RayStep};

/// The player or a creature can use a door, a switch or a thing up to this far ahead.
const USE_REACH_METRES: f64 = 2.0;

/// The walls, sectors, panels and things that a press of the use key could activate, each with its distance.
type UseCandidates = SmallVec<[(f64, TriggerSite); 8]>;

impl World {
    /// Queues an event for [`fire_triggers`](Self::fire_triggers), if any triggers are attached to `site` (the wall,
    /// sector or other part of the level where the event happened).
    pub(super) fn queue_event(&mut self, site: TriggerSite, activation: Activation, by: ThingId) {
        if !self.level.rules.triggers_at(site).is_empty() {
            let event = TriggerEvent { site, activation, by, is_teleport_arrival: false };
            self.game.triggers.queue.push_back(event);
        }
    }

    pub(super) fn enter(&mut self, body: ThingId, sector: SectorId) {
        if body == self.game.player.thing {
            self.output.events.push(Event::Enter { sector: self.level.sectors[sector].id.clone() });
            self.game.paths.next_search = 0;
        }
        self.queue_event(TriggerSite::Sector(sector), Activation::Enter, body);
    }

    /// Queues the events for the walls and panels that a body has just crossed, and the sectors that it has entered.
    pub(super) fn report_movement(&mut self, body: ThingId, from: Location, movement: &Movement) {
        for &(wall, sector) in &movement.entered {
            if let Some(wall) = wall {
                self.queue_event(TriggerSite::Wall(wall), Activation::Cross, body);
            }
            self.enter(body, sector);
        }
        if self.level.rules.triggers_by_site.is_empty() || movement.transform != Transform::IDENTITY {
            return;
        }
        let at_start = &self.state.sectors[from.sector].panels;
        let at_end = &self.state.sectors[self.state.things[body].location.sector].panels;
        let panels = at_start.iter().chain(at_end.iter().filter(|panel| !at_start.contains(panel)));
        let crossed: SmallVec<[PanelId; 2]> =
            panels.copied().filter(|&panel| self.has_crossed_panel(body, from, panel)).collect();
        for panel in crossed {
            self.queue_event(TriggerSite::Panel(panel), Activation::Cross, body);
        }
    }

    /// Returns whether a body has passed through a panel, in a direction that one of the panel's triggers accepts.
    fn has_crossed_panel(&self, body: ThingId, from: Location, id: PanelId) -> bool {
        let rules = &self.level.rules;
        let thing = &self.state.things[body];
        let panel = &self.state.panels[id];
        let path = Segment::new(from.at, thing.location.at);
        let was_in_front = panel.segment.side(path.a) > 0.0;
        let is_in_front = panel.segment.side(path.b) > 0.0;
        let triggers = rules.triggers_at(TriggerSite::Panel(id));
        was_in_front != is_in_front
            && path.side(panel.segment.a) * path.side(panel.segment.b) <= 0.0
            && panel.heights.intersection(thing.body_heights()).height() > 0.0
            && triggers.iter().any(|&trigger| was_in_front || !rules.triggers[trigger].one_way)
    }

    /// Performs the use action: queues an event for the nearest wall, sector, panel or thing ahead that has a `use`
    /// trigger, and returns whether there was one. It may be at any height of the body, not only at the eye's.
    pub(super) fn use_ahead(&mut self, body: ThingId, eye: Location, angle: f64) -> bool {
        let level = &*self.level;
        let aim = Aim { from: eye, angle, slope: 0.0, reach: USE_REACH_METRES * level.scale };
        let end = self.cache.ray.cast(Scene { level, state: &self.state }, aim, Blocking::Shots);
        let reach = end.distance + level.tolerance();

        // The body's own sector gets a distance beyond reach, so it is used only if nothing ahead can be.
        let mut candidates = UseCandidates::new();
        candidates.push((reach + level.scale, TriggerSite::Sector(eye.sector)));
        for step in self.cache.ray.steps.iter().filter(|step| step.near < reach) {
            let body_heights = self.state.things[body].body_heights().raised(step.ray.origin.z - eye.z);
            self.add_use_candidates(step, reach, body_heights, &mut candidates);
        }
        let usable = candidates.into_iter().filter(|&(_, site)| self.is_usable(site));
        let Some((_, site)) = usable.min_by(|a, b| a.0.total_cmp(&b.0)) else { return false };
        self.queue_event(site, Activation::Use, body);
        true
    }

    /// Adds to `candidates` the panels, things, wall and neighbouring sectors that the ray of a use
    /// action touches in one sector.
    fn add_use_candidates(
        &self,
        step: &RayStep,
        reach: f64,
        body_heights: HeightRange,
        candidates: &mut UseCandidates,
    ) {
        let Scene { level, state } = self.scene();
        let sector = &state.sectors[step.ray.sector];
        let line = Segment::new(step.ray.xy_at(0.0), step.ray.xy_at(reach));
        let reachable = HeightRange { top: body_heights.top + level.body.step, ..body_heights };
        let is_reachable = |heights: HeightRange| heights.intersection(reachable).height() > 0.0;

        for &id in &sector.panels {
            let panel = &state.panels[id];
            if is_reachable(panel.heights)
                && let Some(point) = line.crossing(&panel.segment)
            {
                // The distance is shortened slightly, so that a panel which lies on a wall is chosen over that wall.
                candidates
                    .push((line.fraction_at(point) * reach - level.tolerance(), TriggerSite::Panel(id)));
            }
        }
        for &id in &sector.things {
            let thing = &state.things[id];
            if is_reachable(thing.body_heights())
                && line.distance(thing.location.at) <= level.kinds[thing.kind].radius
                && state.things[thing.original].document_index.is_some()
            {
                candidates
                    .push((line.fraction_at(thing.location.at) * reach, TriggerSite::Thing(thing.original)));
            }
        }
        if let Some(wall) = step.wall
            && step.far < reach
        {
            candidates.push((step.far, TriggerSite::Wall(wall)));
            for opening in level.walls[wall].openings.iter().rev() {
                candidates.push((step.far, TriggerSite::Sector(opening.sector)));
            }
        }
    }

    fn is_usable(&self, site: TriggerSite) -> bool {
        let rules = &self.level.rules;
        let mut triggers = rules.triggers_at(site).iter();
        triggers.any(|&id| {
            rules.triggers[id].activation == Some(Activation::Use) && !self.game.triggers.spent[id]
        })
    }
}
