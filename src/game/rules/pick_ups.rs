//! Lets the player pick up the things that they touch.

use smallvec::SmallVec;

use super::{Event, World};
use crate::assets::Sound;
use crate::geometry::Vector;
use crate::level::{Activity, HeightRange, Location, Scene, ThingId};
use crate::query::{Blocking, Looking, Movement, Slice};

impl World {
    /// Picks up each thing that the player or a doll has touched on the way to `end`, unless the player is dead, or already at the limit of
    /// everything that it gives.
    pub(super) fn pick_up(&mut self, movement: &Movement, end: Location) {
        let level = self.level.clone();
        let mut touched = SmallVec::<[ThingId; 4]>::new();
        for feet in movement.legs.iter().skip(1).map(|leg| leg.from).chain([end]) {
            self.add_touched_pick_ups(feet, &mut touched);
        }
        touched.sort_unstable();
        for id in touched {
            let kind = &level.kinds[self.state.things[id].kind];
            let is_lying = self.state.things[id].activity == Activity::Wait && !self.is_in_flight(id);
            let has_effect = kind
                .gives
                .iter()
                .any(|gift| self.game.inventory.counts[gift.item] < gift.limit || gift.count < 0.0);
            if !is_lying
                || kind.is_creature
                || kind.is_controlled
                || !has_effect
                || self.game.status.died.is_some()
            {
                continue;
            }
            for gift in &kind.gives {
                let room = (gift.limit - self.game.inventory.counts[gift.item]).max(0.0);
                self.add_item(gift.item, gift.count.min(room));
            }
            self.show_message(format!("Took: {}", kind.name.replace('-', " ")));
            self.output.events.push(Event::Take { kind: kind.name.clone(), thing: self.handle_of(id) });
            self.output.sounds.push((kind.sound.clone().unwrap_or(Sound::Take), None));
            self.drop_what_stands_on(id);
            self.state.things[id].collision_radius = 0.0;
            self.on_thing_gone(id);
            self.state.remove_thing(id);
        }
    }

    /// Adds the things that give items and touch the player's body at one location, or lie up to a step below it. No
    /// wall, door or pane may be between the two.
    fn add_touched_pick_ups(&mut self, feet: Location, touched: &mut SmallVec<[ThingId; 4]>) {
        let scene = Scene { level: &self.level, state: &self.state };
        let Scene { level, state } = scene;
        // The player reaches out from above the ankles, so the crack under a door lets nothing through.
        let ankle = level.body.step.min(self.game.player.height) / 2.0;
        let heights = HeightRange { bottom: feet.z + ankle, top: feet.z + self.game.player.height };
        self.cache.nearby.search(scene, feet, level.body.radius + level.tolerance(), Looking::Outwards);
        for (sector, transform) in self.cache.nearby.sectors() {
            for thing in state.sectors[sector].things.iter().map(|&id| &state.things[id]) {
                let kind = &level.kinds[thing.kind];
                if kind.gives.is_empty() || touched.contains(&thing.original) {
                    continue;
                }
                let offset = transform.inverse().point(thing.location.at) - feet.at;
                if offset.norm() > kind.radius + level.body.radius + level.tolerance() {
                    continue;
                }
                let direction = offset.try_normalize(0.0).unwrap_or(Vector::x());
                let slice = Slice {
                    from: feet,
                    heights,
                    direction,
                    reach: offset.norm(),
                    blocking: Blocking::Touch,
                    max_post_width: 0.0,
                };
                let original = &state.things[thing.original];
                let mut reachable = original.body_heights();
                reachable.top += level.body.step + ankle;
                if slice.arrives_at(scene, original.location, reachable) {
                    touched.push(thing.original);
                }
            }
        }
    }
}
