//! Gives an id to each kind (type of thing), weapon and item that is used, and fills in the keys that it inherits from
//! the entry that its `like` key names.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use super::materials::Materials;
use crate::assets::Sound;
use crate::level::{Extent, Gift, IdVec, Item, ItemId, Kind, KindId, Weapon, WeaponId, ticks_in};
use crate::map::compile::context::Context;
use crate::map::compile::document_keys::carried_light;
use crate::map::document::{self, MaterialName, Several};
use crate::map::load::is_file_path;
use crate::map::{BUILT_IN, Code, KeyPath, Problem, did_you_mean};

const DEFAULT_HEALTH: f64 = 100.0;
/// The longest allowed chain of inheritance through `like` keys. This limit also catches a chain that forms a cycle.
const MAX_LIKE_CHAIN: usize = 16;

pub struct Catalogue<'a, 'b> {
    context: &'b Context<'a>,
    pub materials: Materials<'a>,
    pub kinds: IdVec<KindId, Kind>,
    pub weapons: IdVec<WeaponId, Weapon>,
    pub items: IdVec<ItemId, Item>,
    kind_ids: HashMap<&'a str, KindId>,
    weapon_ids: HashMap<&'a str, WeaponId>,
    item_ids: HashMap<String, ItemId>,
    /// The names of the kinds and weapons that are in use, in the order in which they were first asked for.
    used_kinds: IndexSet<&'a str>,
    used_weapons: IndexSet<&'a str>,
    /// How many of the used kinds and weapons have been defined so far.
    defined_kinds: usize,
    defined_weapons: usize,
}

/// A kind or a weapon, followed by its ancestors through `like`. Each has the factor that converts its lengths to map
/// units, because the built-in definitions are in metres.
struct Inheritance<'a, T>(Vec<(&'a T, f64)>);

impl<'a, T> Inheritance<'a, T> {
    fn of(
        name: &'a str,
        own: &'a IndexMap<String, T>,
        built_in: &'a IndexMap<String, T>,
        scale: f64,
        like: fn(&T) -> Option<&str>,
    ) -> Self {
        let mut chain = Vec::new();
        let mut next = Some(name);
        while chain.len() <= MAX_LIKE_CHAIN
            && let Some(name) = next
        {
            if let Some(entry) = own.get(name) {
                chain.push((entry, 1.0));
            }
            next = own.get(name).and_then(like).filter(|other| *other != name);
            // An entry whose `like` key names no other entry inherits from the built-in entry of the same name.
            if next.is_none()
                && let Some(entry) = built_in.get(name)
            {
                chain.push((entry, scale));
            }
        }
        Self(chain)
    }

    /// Returns the value of a key from the first entry in the chain of inheritance that sets it.
    fn key<V>(&self, get: impl Fn(&'a T) -> Option<V>) -> Option<V> {
        self.0.iter().find_map(|(entry, _)| get(entry))
    }

    /// Returns the value of a key that holds lengths, with the factor that converts them to map units.
    fn key_with_unit<V>(&self, get: fn(&'a T) -> Option<V>) -> Option<(V, f64)> {
        self.0.iter().find_map(|&(entry, unit)| Some((get(entry)?, unit)))
    }

    fn length(&self, get: fn(&T) -> Option<f64>) -> Option<f64> {
        self.0.iter().find_map(|(entry, scale)| Some(get(entry)? * scale))
    }
}

impl<'a, 'b> Catalogue<'a, 'b> {
    pub fn new(context: &'b Context<'a>, materials: Materials<'a>) -> Self {
        let mut catalogue = Self {
            context,
            materials,
            kinds: IdVec::default(),
            weapons: IdVec::default(),
            items: IdVec::default(),
            kind_ids: HashMap::new(),
            weapon_ids: HashMap::new(),
            item_ids: HashMap::new(),
            used_kinds: IndexSet::new(),
            used_weapons: IndexSet::new(),
            defined_kinds: 0,
            defined_weapons: 0,
        };
        let player = context.document.player.as_ref();
        let health = catalogue.item("health");
        catalogue.items[health].start = player.and_then(|player| player.health).unwrap_or(DEFAULT_HEALTH);
        for (name, &count) in player.iter().filter_map(|player| player.has.as_ref()).flatten() {
            let item = catalogue.obtainable_item(name);
            catalogue.items[item].start = count;
        }

        catalogue.check_names();
        catalogue
    }

    pub fn item(&mut self, name: &str) -> ItemId {
        let id = self.reserve_item(name);
        self.items[id].is_in_use = true;
        id
    }

    /// Marks an item that the player brings from an earlier map as used, and returns its id. Returns `None` if the
    /// level has no id for it.
    pub fn carried(&mut self, name: &'a str) -> Option<ItemId> {
        self.item_ids.contains_key(name).then(|| self.obtainable_item(name))
    }

    /// Marks an item that the player can obtain as used, along with any weapon of the same name, and returns its id.
    pub fn obtainable_item(&mut self, name: &'a str) -> ItemId {
        if self.context.document.weapons.contains_key(name) || BUILT_IN.weapons.contains_key(name) {
            self.weapon(name);
        }
        self.item(name)
    }

    /// Returns a kind's id. The kind itself is filled in by [`define_pending`](Self::define_pending).
    pub fn kind(&mut self, name: &'a str) -> KindId {
        self.used_kinds.insert(name);
        self.reserve_kind(name)
    }

    fn weapon(&mut self, name: &'a str) -> WeaponId {
        self.used_weapons.insert(name);
        self.reserve_weapon(name)
    }

    fn reserve_item(&mut self, name: &str) -> ItemId {
        let new_item = || self.items.push(Item { name: name.to_owned(), ..Item::default() });
        *self.item_ids.entry(name.to_owned()).or_insert_with(new_item)
    }

    fn reserve_kind(&mut self, name: &'a str) -> KindId {
        let new_kind = || self.kinds.push(Kind { name: name.to_owned(), ..Kind::default() });
        *self.kind_ids.entry(name).or_insert_with(new_kind)
    }

    fn reserve_weapon(&mut self, name: &'a str) -> WeaponId {
        *self
            .weapon_ids
            .entry(name)
            .or_insert_with(|| self.weapons.push(Weapon { name: name.to_owned(), ..Weapon::default() }))
    }

    /// Gives an id to every kind, weapon and item that could be needed by an item that the player brings from an
    /// earlier map. They stay empty until they are asked for.
    pub fn reserve_remaining_ids(&mut self) {
        let document = self.context.document;
        for (name, weapon) in BUILT_IN.weapons.iter().chain(&document.weapons) {
            self.reserve_weapon(name);
            for item in std::iter::once(name).chain(&weapon.ammo) {
                self.reserve_item(item);
            }
            if let Some(projectile) = &weapon.projectile {
                self.reserve_kind(projectile);
            }
        }
        for (name, kind) in BUILT_IN.kinds.iter().chain(&document.kinds) {
            for kind in std::iter::once(name).chain(&kind.drops) {
                self.reserve_kind(kind);
            }
            for (item, _) in kind.gives.iter().flatten() {
                self.reserve_item(item);
            }
        }
    }

    /// Defines all the kinds and weapons that have been asked for, and all those that they refer to in turn.
    pub fn define_pending(&mut self) {
        loop {
            if let Some(&name) = self.used_kinds.get_index(self.defined_kinds) {
                self.defined_kinds += 1;
                let id = self.kind_ids[name];
                self.kinds[id] = self.make_kind(name);
            } else if let Some(&name) = self.used_weapons.get_index(self.defined_weapons) {
                self.defined_weapons += 1;
                let id = self.weapon_ids[name];
                self.weapons[id] = self.make_weapon(name);
            } else {
                return;
            }
        }
    }

    /// Defines the kinds, weapons and materials that the map does not use, so that a program can.
    pub fn define_unused(&mut self) {
        let items_in_use: Vec<bool> = self.items.iter().map(|item| item.is_in_use).collect();
        let used_count = self.used_kinds.len();
        let document = self.context.document;
        self.used_kinds.extend(BUILT_IN.kinds.keys().chain(document.kinds.keys()).map(String::as_str));
        self.used_weapons.extend(BUILT_IN.weapons.keys().chain(document.weapons.keys()).map(String::as_str));
        self.define_pending();
        self.materials.add_unused();

        for name in &self.used_kinds[used_count..] {
            self.kinds[self.kind_ids[name]].is_in_use = false;
        }
        for (index, item) in self.items.iter_mut().enumerate() {
            item.is_in_use = items_in_use.get(index) == Some(&true);
        }
    }

    /// Returns the weapons that the player can obtain: first the built-in ones, and then the map's in its own order.
    pub fn player_weapons(&self, is_obtainable: impl Fn(ItemId) -> bool) -> Vec<WeaponId> {
        let own = &self.context.document.weapons;
        let names = BUILT_IN.weapons.keys().filter(|name| !own.contains_key(*name)).chain(own.keys());
        names
            .filter(|name| self.used_weapons.contains(name.as_str()))
            .map(|name| self.weapon_ids[name.as_str()])
            .filter(|&id| is_obtainable(self.weapons[id].item))
            .collect()
    }

    /// Gives an item that has no icon the sprite of a kind that gives it, even if the map has no thing of that kind.
    pub fn find_icon(&mut self, item: ItemId) {
        let mut names = self.context.document.kinds.keys().chain(BUILT_IN.kinds.keys());
        if self.items[item].icon.is_none() {
            let sprite = names.find_map(|name| {
                let keys = self.kind_inheritance(name);
                keys.key(|kind| kind.gives.as_ref())?.get(&self.items[item].name)?;
                keys.key(|kind| kind.sprite.as_ref())
            });
            self.items[item].icon = sprite.map(|name| self.materials.id(&name.0));
        }
    }

    fn kind_inheritance(&self, name: &'a str) -> Inheritance<'a, document::Kind> {
        Inheritance::of(name, &self.context.document.kinds, &BUILT_IN.kinds, self.context.scale, |kind| {
            kind.like.as_deref()
        })
    }

    fn weapon_inheritance(&self, name: &'a str) -> Inheritance<'a, document::Weapon> {
        Inheritance::of(
            name,
            &self.context.document.weapons,
            &BUILT_IN.weapons,
            self.context.scale,
            |weapon| weapon.like.as_deref(),
        )
    }

    fn make_kind(&mut self, name: &'a str) -> Kind {
        let keys = self.kind_inheritance(name);
        let scale = self.context.scale;
        let mut material = |get: fn(&document::Kind) -> &Option<MaterialName>| {
            keys.key(|kind| get(kind).as_ref()).map(|name| self.materials.id(&name.0))
        };
        let [own, walk, attack, pain, die] = [
            material(|kind| &kind.sprite),
            material(|kind| &kind.walk),
            material(|kind| &kind.attack),
            material(|kind| &kind.pain),
            material(|kind| &kind.die),
        ];
        // A name that is not a kind is a material, which serves as the sprite of a plain decoration.
        let own = own.or_else(|| keys.0.is_empty().then(|| self.materials.id(name)));
        let sprites = [own, walk.or(own), attack.or(own), pain.or(own), die];
        let radius = keys.length(|kind| kind.radius).unwrap_or(0.35 * scale);
        let height = keys
            .length(|kind| kind.height)
            .unwrap_or(own.map_or(scale, |own| self.materials.list[own].size[1]));
        let body = Extent { radius, below: 0.0, above: height };
        let extent =
            sprites.iter().flatten().fold(body, |extent, &id| extent.including(&self.materials.list[id]));
        let sprite = own.map(|own| &self.materials.list[own]);
        let light_height = sprite.map_or(0.0, |sprite| sprite.offset[1] + 0.8 * sprite.size[1]);
        let light = keys.key_with_unit(|kind| kind.light.as_ref());
        let mut gift = |(name, &count): (&'a String, &f64)| {
            let item = self.obtainable_item(name);
            self.items[item].icon = self.items[item].icon.or(own);
            let default_limit = if item == ItemId::HEALTH { self.items[item].start } else { f64::INFINITY };
            Gift { item, count, limit: keys.key(|kind| kind.up_to).unwrap_or(default_limit) }
        };
        let gives = keys.key(|kind| kind.gives.as_ref()).into_iter().flatten().map(&mut gift).collect();
        let health = keys.key(|kind| kind.health);
        let speed = keys.length(|kind| kind.speed);
        let is_controlled = keys.key(|kind| kind.controlled) == Some(true);
        let is_doll = keys.key(|kind| kind.doll) == Some(true);
        // A doll never loses health, but it needs some in order to be hit.
        let health = health.or(is_doll.then_some(1.0));
        let sound = |get: fn(&document::Kind) -> Option<&str>| self.context.source.sound(keys.key(get)?);
        let [sound, pain_sound, die_sound] = [
            sound(|kind| kind.sound.as_deref()),
            sound(|kind| kind.pain_sound.as_deref()),
            sound(|kind| kind.die_sound.as_deref()),
        ];
        let weapons = keys.key(|kind| kind.weapon.as_ref()).map_or(&[][..], Several::as_slice);
        Kind {
            name: name.to_owned(),
            sprites,
            extent,
            radius,
            height,
            gives,
            blocks: keys.key(|kind| kind.blocks).unwrap_or(health.is_some()),
            stops_movers: keys.key(|kind| kind.stops_movers) != Some(false),
            hangs: keys.key(|kind| kind.hangs) == Some(true),
            health: health.unwrap_or(0.0),
            is_creature: speed.is_some() || !weapons.is_empty() || (is_controlled && health.is_some()),
            is_controlled,
            is_doll,
            is_in_use: true,
            speed: speed.unwrap_or(0.0),
            weapons: weapons.iter().map(|name| self.weapon(name)).collect(),
            flies: keys.key(|kind| kind.flies) == Some(true),
            flinch_chance: keys.key(|kind| kind.flinch).unwrap_or(0.6),
            drops: keys.key(|kind| kind.drops.as_deref()).map(|name| self.kind(name)),
            explodes: keys.key(|kind| kind.explodes.as_deref()).map(|name| self.weapon(name)),
            light: light.map(|(light, unit)| carried_light(light, unit, scale, light_height)),
            sound,
            pain_sound,
            die_sound,
        }
    }

    fn make_weapon(&mut self, name: &'a str) -> Weapon {
        let keys = self.weapon_inheritance(name);
        let scale = self.context.scale;
        let blast = keys.length(|weapon| weapon.blast).unwrap_or(0.0);
        let light = keys.key_with_unit(|weapon| weapon.light.as_ref());
        Weapon {
            name: name.to_owned(),
            item: self.item(name),
            damage: keys.key(|weapon| weapon.damage).unwrap_or(10.0),
            range: keys.length(|weapon| weapon.range).unwrap_or(100.0 * scale),
            aim_tolerance: keys.length(|weapon| weapon.leeway).unwrap_or(0.0),
            delay: ticks_in(keys.key(|weapon| weapon.delay).unwrap_or(0.5)).max(1),
            shots: keys.key(|weapon| weapon.shots).unwrap_or(1),
            spread: keys.key(|weapon| weapon.spread).unwrap_or(0.0),
            ammo: keys.key(|weapon| weapon.ammo.as_deref()).map(|name| self.item(name)),
            projectile: keys.key(|weapon| weapon.projectile.as_deref()).map(|name| self.kind(name)),
            speed: keys.length(|weapon| weapon.speed).unwrap_or(15.0 * scale),
            bounces: keys.key(|weapon| weapon.bounces).unwrap_or(0),
            homing: keys.key(|weapon| weapon.homing).unwrap_or(0.0),
            blast,
            impact: self.kind(if blast > 0.0 { "burst" } else { "puff" }),
            sprite: keys.key(|weapon| weapon.sprite.as_ref()).map(|name| self.materials.id(&name.0)),
            light: light.map(|(light, unit)| carried_light(light, unit, scale, 0.0)),
            sound: keys
                .key(|weapon| weapon.sound.as_deref())
                .and_then(|name| self.context.source.sound(name)),
        }
    }

    /// Reports unknown names and bad `like` chains in all kinds and weapons, whether or not they are used.
    fn check_names(&self) {
        let context = self.context;
        let document = self.context.document;
        let weapons = || document.weapons.keys().chain(BUILT_IN.weapons.keys()).map(String::as_str);
        let check_weapon = |name: &String, path: KeyPath| {
            if !document.weapons.contains_key(name)
                && !BUILT_IN.weapons.contains_key(name)
                && !context.is_suppressed(Code::UnknownName, &path)
            {
                context.report(Problem::new(
                    Code::UnknownName,
                    path,
                    format!("there is no weapon {name:?}"),
                    did_you_mean(name, weapons()),
                ));
            }
        };
        let check_chain = |length: usize, path: KeyPath| {
            if length > MAX_LIKE_CHAIN {
                let message =
                    format!("this is like itself, or like more than {MAX_LIKE_CHAIN} others in a row");
                context.report(Problem::new(Code::BadValue, path.key("like"), message, "end the chain"));
            }
        };
        for (name, kind) in &document.kinds {
            let path = KeyPath::top("kinds").key(name.clone());
            let inheritance = self.kind_inheritance(name);
            for weapon in Several::of(&kind.weapon) {
                check_weapon(weapon, path.clone().key("weapon"));
            }
            if let Some(weapon) = &kind.explodes {
                check_weapon(weapon, path.clone().key("explodes"));
            }
            for (key, name) in
                [("sound", &kind.sound), ("pain_sound", &kind.pain_sound), ("die_sound", &kind.die_sound)]
            {
                find_sound(context, name.as_deref(), path.clone().key(key));
            }
            check_chain(inheritance.0.len(), path.clone());
            if inheritance.key(|kind| kind.sprite.as_ref()).is_none()
                && kind.like.is_none()
                && !context.source.source_map.has_mistake_at(&path)
            {
                context.report(Problem::new(
                    Code::MissingKey,
                    path,
                    format!("the kind {name:?} has no sprite"),
                    "add \"sprite\", or a kind with one that it is \"like\"",
                ));
            }
        }
        for (name, weapon) in &document.weapons {
            let path = KeyPath::top("weapons").key(name.clone());
            if let Some(parent) = &weapon.like {
                check_weapon(parent, path.clone().key("like"));
            }
            find_sound(context, weapon.sound.as_deref(), path.clone().key("sound"));
            check_chain(self.weapon_inheritance(name).0.len(), path);
        }
    }
}

/// Looks up the sound that is named at `path`, and reports an unknown name. The loader reports a file that is missing.
pub fn find_sound(context: &Context, name: Option<&str>, path: KeyPath) -> Option<Sound> {
    let name = name?;
    let found = context.source.sound(name);
    if found.is_none() && !is_file_path(name) {
        let help = did_you_mean(name, Sound::names());
        context.report(Problem::new(Code::UnknownName, path, format!("there is no sound {name:?}"), help));
    }
    found
}
