//! The last passes, which define the kinds and weapons that were used, and assemble the level.

use std::collections::HashSet;
use std::sync::Arc;

use super::builder::LevelBuilder;
use crate::geometry::heading;
use crate::level::{Action, Body, Extent, ItemId, Kind, Level, Lighting, Location, Presentation, Rules};
use crate::map::compile::Origins;
use crate::map::compile::resources::catalogue::Catalogue;

const SKY: &str = "sky";
const PLAYER_SPRITE: &str = "player";

impl<'a> LevelBuilder<'a, '_> {
    /// Adds the materials that the engine needs without the map naming them. Drawing built-in art takes time, so each
    /// is added only if it can be seen.
    pub fn add_implicit_materials(&mut self) {
        let walls = &self.geometry.walls;
        if walls.iter().any(|wall| wall.top.is_finite()) {
            self.sky = self.catalogue.materials.id(SKY);
        }
        if walls.iter().flat_map(|wall| &wall.openings).any(|opening| opening.link.is_some()) {
            self.player_sprite = Some(self.catalogue.materials.id(PLAYER_SPRITE));
        }
    }

    /// Defines every kind and weapon that the map uses, and then those that the player carries into it.
    ///
    /// The map's own get their ids first, and the ids of all the others are reserved before any of them is defined. So
    /// the ids of the items, kinds and weapons are the same whatever the player brought.
    pub fn define_kinds_and_weapons(&mut self, carried_items: &'a [String]) {
        let catalogue = &mut self.catalogue;
        catalogue.define_pending();
        let Body { radius, height, .. } = self.geometry.body;
        self.rules.player = catalogue.kinds.push(Kind {
            name: "player".into(),
            radius,
            height,
            extent: Extent { radius, below: 0.0, above: height },
            blocks: true,
            stops_movers: true,
            is_in_use: true,
            health: 1.0,
            ..Kind::default()
        });
        catalogue.reserve_remaining_ids();
        let mut obtainable: HashSet<ItemId> =
            carried_items.iter().filter_map(|name| catalogue.carried(name)).collect();
        catalogue.define_pending();

        obtainable.extend(catalogue.kinds.iter().flat_map(|kind| &kind.gives).map(|gift| gift.item));
        for action in self.rules.triggers.iter().flat_map(|trigger| &trigger.actions) {
            if let Action::Give(item, _) = action {
                obtainable.insert(*item);
            }
        }
        self.rules.player_weapons =
            catalogue.player_weapons(|item| obtainable.contains(&item) || catalogue.items[item].start > 0.0);
        self.rules.carried_items = carried_items.to_vec();
    }

    /// Finds the images with which the HUD shows the keys, the ammunition and the counters.
    pub fn add_icons(&mut self, counters: &[ItemId]) {
        const MAX_ICONS: usize = 64;
        let Catalogue { items, weapons, .. } = &self.catalogue;
        let keys = items.ids().filter(|&item| items[item].is_in_use && items[item].is_shown_as_key());
        let ammunition = self.rules.player_weapons.iter().filter_map(|&weapon| weapons[weapon].ammo);
        let shown: Vec<ItemId> =
            keys.chain(ammunition).chain(counters.iter().copied()).take(MAX_ICONS).collect();
        for item in shown {
            self.catalogue.find_icon(item);
        }
    }

    /// Adds whatever the map could have used but does not, for a program to use while the level runs.
    fn add_unused(&mut self) {
        self.catalogue.define_unused();
        let Catalogue { weapons, .. } = &self.catalogue;
        let rules = &mut self.rules;
        rules.offered_weapons = rules.player_weapons.len();
        let others: Vec<_> = weapons
            .ids()
            .filter(|&id| weapons[id].sprite.is_some() && !rules.player_weapons.contains(&id))
            .collect();
        rules.player_weapons.extend(others);
        self.add_unused_groups();
    }

    pub fn into_level(
        mut self,
        start: Location,
        lighting: Lighting,
        presentation: Presentation,
    ) -> (Arc<Level>, Origins) {
        let used_materials = self.catalogue.materials.list.len();
        let drawn_flats = self.drawn_flats();
        self.add_unused();
        let Self { context, solids, geometry, state, rules, origins, catalogue, sky, player_sprite, .. } =
            self;
        let document = context.document;
        let grid = document.grid.as_ref().map(|grid| {
            (grid.origin.unwrap_or_default().into(), heading(grid.angle.unwrap_or(0.0)) * grid.cell)
        });
        let level = Arc::new_cyclic(|shared| Level {
            geometry,
            materials: catalogue.materials.list,
            used_materials,
            drawn_flats,
            kinds: catalogue.kinds,
            rules: Rules { weapons: catalogue.weapons, items: catalogue.items, ..rules },
            lighting,
            presentation,
            sky,
            player_sprite,
            vertical_stretch: document.vertical_stretch.unwrap_or(1.0),
            grid,
            slab_centres: solids.reaches.iter().map(|(bounds, _)| bounds.centre()).collect(),
            own_things: context.source.own_document.as_ref().unwrap_or(document).things.len(),
            start,
            start_angle: document.player.as_ref().and_then(|player| player.angle).unwrap_or(0.0),
            initial_state: state,
            shared: shared.clone(),
        });
        (level, origins)
    }
}
