//! Places things in the sectors that they overlap.

use super::builder::{LevelBuilder, PendingTriggers};
use super::locate::LocationRequest;
use crate::geometry::Vector;
use crate::level::{Kind, Thing, TriggerSite};
use crate::map::expand::Item;
use crate::map::{Code, LimitExceeded, document};

impl<'a> LevelBuilder<'a, '_> {
    /// Gives each thing its id and its location. Its size is not known until its kind is defined.
    pub fn place_things(&mut self, things: &[Item<'a, document::Thing>]) -> Result<(), LimitExceeded> {
        for item in things {
            let keys = item.keys;
            let kind = self.catalogue.kind(&keys.kind);
            let request =
                LocationRequest::at(keys.at, keys.sector.as_ref(), item.path(), "a thing", Code::Outside);
            let Some(location) = self.locate(request.for_copy(item)?) else { continue };
            let id = self.state.add_thing(Thing {
                kind,
                location,
                angle: item.placement.angle(keys.angle.unwrap_or(0.0)),
                is_deaf: keys.ambush == Some(true),
                document_index: Some(item.origin.index() as u32),
                ..Thing::default()
            });
            self.origins.things.push(item.origin.clone());
            if keys.trigger.is_some() {
                let sites = vec![TriggerSite::Thing(id)];
                self.pending_triggers.push(PendingTriggers { keys: &keys.trigger, path: item.path(), sites });
            }
        }
        Ok(())
    }

    /// Gives each thing the size and health of its kind, and lists it in the sectors that it overlaps.
    pub fn finish_things(&mut self) -> Result<(), LimitExceeded> {
        let kinds = &self.catalogue.kinds;
        for id in self.origins.things.ids() {
            let Thing { kind, mut location, angle, is_deaf, document_index, .. } = self.state.things[id];
            let has_own_z = self.context.document.things[self.origins.things[id].index()].at.z().is_some();
            if kinds[kind].hangs && !has_own_z {
                location.z =
                    self.state.sectors[location.sector].ceiling.plane.at(location.at) - kinds[kind].height;
            }
            let Kind { health, is_creature, is_controlled, ref gives, .. } = kinds[kind];
            let mover_group = self.geometry.sectors[location.sector].mover_group;
            let is_on_mover = mover_group.is_some_and(|group| self.rules.mover_groups[group].moves);
            let sector = &self.state.sectors[location.sector];
            let is_on_conveyor =
                sector.motion.as_ref().is_some_and(|motion| motion.conveyor != Vector::zeros());
            let is_fixed = health == 0.0
                && !is_creature
                && !is_controlled
                && gives.is_empty()
                && !is_on_mover
                && !is_on_conveyor;
            self.state.things[id] = Thing {
                original: id,
                is_deaf,
                is_fixed,
                document_index,
                ..Thing::new(kinds, kind, location, angle)
            };
            self.context.budget.spend(4 * self.state.update_sector_lists(&self.geometry, kinds, id))?;
        }
        Ok(())
    }
}
