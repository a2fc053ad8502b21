//! Turns the document's triggers into the level's, and hooks each to the places where it is written or named.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::stage::Stage;
use super::{Refused, looks, shapes};
use crate::geometry::Work;
use crate::level::{Action, Blocked, Datum, Goal, ItemId, On, Site, Trigger, TriggerId, WallId};
use crate::map::document::{self, By, Height, Hook, Several};
use crate::map::{Code, Document, KeyPath, Problem, did_you_mean};

/// Wherever they are written.
pub fn all_triggers(document: &Document) -> impl Iterator<Item = &document::Trigger> {
    let styles = document.sectors.iter().map(|sector| &sector.style).chain(&document.defaults);
    let outlines = document.sectors.iter().flat_map(|sector| sector.holes.iter().chain([&sector.outline]));
    let walls = outlines
        .flat_map(shapes::corners)
        .filter_map(|knot| knot.keys)
        .chain(styles.filter_map(looks::wall_keys));
    let keys = walls.map(|keys| &keys.trigger).chain(document.sectors.iter().map(|sector| &sector.trigger));
    let keys = keys
        .chain(document.panels.iter().map(|panel| &panel.trigger))
        .chain(document.things.iter().map(|thing| &thing.trigger));
    let own = keys
        .flat_map(Several::of)
        .filter_map(|hook| if let Hook::Keys(trigger) = hook { Some(&**trigger) } else { None });
    own.chain(document.triggers.values())
}

pub fn goal(height: &Height) -> Goal {
    let datum = |datum: document::Datum| match datum {
        document::Datum::Floor => Datum::Floor,
        document::Datum::Ceiling => Datum::Ceiling,
        document::Datum::LowestFloor => Datum::LowestFloor,
        document::Datum::HighestFloor => Datum::HighestFloor,
        document::Datum::NextFloorUp => Datum::NextFloorUp,
        document::Datum::NextFloorDown => Datum::NextFloorDown,
        document::Datum::LowestCeiling => Datum::LowestCeiling,
        document::Datum::HighestCeiling => Datum::HighestCeiling,
    };
    match height {
        Height::Absolute(height) => Goal(Datum::Zero, *height),
        Height::Of(of) => Goal(datum(*of), 0.0),
        Height::Relative(relative) => Goal(relative.of.map_or(Datum::Here, datum), relative.plus),
    }
}

pub fn blocked(written: document::Blocked) -> Blocked {
    match written {
        document::Blocked::Stop => Blocked::Stop,
        document::Blocked::Reopen => Blocked::Reopen,
        document::Blocked::Crush => Blocked::Crush,
    }
}

/// What can set off a trigger at a site; the usual way first.
fn ways_at(site: Site) -> &'static [On] {
    match site {
        Site::Wall(_) | Site::Panel(_) => &[On::Use, On::Cross, On::Shoot],
        Site::Sector(_) => &[On::Enter, On::Use, On::Shoot],
        Site::Thing(_) => &[On::Gone, On::Use, On::Shoot],
        Site::Last(_) => &[On::Gone],
        Site::Map => &[On::Start],
    }
}

impl<'a> Stage<'a, '_> {
    pub(super) fn hook_triggers(&mut self) -> Result<(), Refused> {
        let document = self.job.document;
        for (name, written) in &document.triggers {
            let id = self.compile(written, KeyPath::top("triggers").key(name.clone()))?;
            self.level.rules.triggers[id].name = Some(name.clone());
            self.named.insert(name, id);
            let last = written.kind.as_deref().map(|kind| Site::Last(self.catalogue.kind(kind)));
            last.or((written.on == Some(document::On::Start)).then_some(Site::Map))
                .into_iter()
                .for_each(|site| self.hook(site, id));
        }
        self.hook_sectors()?;
        self.hook_walls()?;
        for (list, index, sites) in std::mem::take(&mut self.placed) {
            let hooks = if list == "panels" {
                &document.panels[index].trigger
            } else {
                &document.things[index].trigger
            };
            for trigger in self.resolve(hooks, KeyPath::item(list, index))? {
                sites.iter().for_each(|&site| self.hook(site, trigger));
            }
        }
        let rules = &mut self.level.rules;
        for trigger in rules.triggers.iter() {
            for action in &trigger.actions {
                if let Action::Move(unit, _) = *action {
                    rules.units[unit].moves = true;
                    rules.units[unit].yields |= trigger.by_creatures && trigger.on == Some(On::Use);
                }
            }
        }
        Ok(())
    }

    fn hook_sectors(&mut self) -> Result<(), Refused> {
        let mut secrets = HashMap::new();
        for sector in self.level.sectors.ids() {
            let draft = &self.pieces.drafts.sectors[self.drafts[sector.0 as usize]];
            let mut triggers = if draft.written.trigger.is_some() {
                self.resolve(&draft.written.trigger, draft.path())?
            } else {
                Vec::new()
            };
            if draft.written.secret == Some(true) {
                triggers.push(*secrets.entry(draft.group.ok_or(sector)).or_insert_with(|| {
                    let trigger = Trigger {
                        by_player: true,
                        once: true,
                        actions: vec![self.secret()],
                        ..Trigger::default()
                    };
                    self.add_trigger(trigger, draft.path().key("secret"))
                }));
            }
            triggers.into_iter().for_each(|trigger| self.hook(Site::Sector(sector), trigger));
        }
        Ok(())
    }

    /// All the pieces of what is written as one wall share its trigger.
    fn hook_walls(&mut self) -> Result<(), Refused> {
        let (pieces, mut made) = (self.pieces, HashMap::<_, Vec<TriggerId>>::new());
        for piece in 0..pieces.all.len() {
            let Some(hooks) = pieces.key(piece, |keys| keys.trigger.is_some().then_some(&keys.trigger))
            else {
                continue;
            };
            let corner = pieces
                .sides(piece)
                .find(|side| side.keys.is_some_and(|keys| std::ptr::eq(&keys.trigger, hooks)));
            let draft = corner.unwrap_or(pieces.side(piece)).draft;
            let key = (std::ptr::from_ref(hooks), draft);
            if let Entry::Vacant(entry) = made.entry(key) {
                let path = corner.map_or_else(
                    || pieces.drafts.sectors[draft].path().key("walls"),
                    |side| side.origin.path(),
                );
                entry.insert(self.resolve(hooks, path)?);
            }
            for &trigger in &made[&key] {
                self.job.work.spend(Work::NEW_PART)?;
                let Trigger { on, one_way, .. } = self.level.rules.triggers[trigger];
                let behind = pieces.behind(piece).filter(|&other| {
                    on == Some(On::Cross)
                        && !one_way
                        && pieces.all[other].ways.iter().any(|way| way.to == pieces.all[piece].draft)
                });
                let own = (!(one_way && pieces.all[piece].is_outer)).then_some(piece);
                behind.chain(own).for_each(|piece| self.hook(Site::Wall(WallId(piece as u32)), trigger));
            }
        }
        Ok(())
    }

    /// The `trigger` of the object at `path`.
    fn resolve(
        &mut self,
        hooks: &'a Option<Several<Hook>>,
        path: KeyPath,
    ) -> Result<Vec<TriggerId>, Refused> {
        let mut triggers = Vec::new();
        for (hook, path) in each(hooks, &path.key("trigger")) {
            match hook {
                Hook::Keys(written) => triggers.push(self.compile(written, path)?),
                Hook::Name(name) if self.named.contains_key(name.as_str()) => {
                    triggers.push(self.named[name.as_str()])
                }
                Hook::Name(_) if self.job.is_settled(Code::UnknownName, &path) => {}
                Hook::Name(name) => {
                    let help = did_you_mean(name, self.job.document.triggers.keys().map(String::as_str));
                    self.job.report(Problem::new(
                        Code::UnknownName,
                        path,
                        format!("\"triggers\" has no {name:?}"),
                        help,
                    ));
                }
            }
        }
        Ok(triggers)
    }

    pub(super) fn add_trigger(&mut self, trigger: Trigger, path: KeyPath) -> TriggerId {
        self.origins.triggers.push(path);
        self.level.rules.triggers.push(trigger)
    }

    /// One that does not say what sets it off takes that from its first site.
    pub(super) fn hook(&mut self, site: Site, id: TriggerId) {
        let (rules, ways) = (&mut self.level.rules, ways_at(site));
        let on = *rules.triggers[id].on.get_or_insert(ways[0]);
        if !ways.contains(&on) {
            let name = |on: &On| format!("{:?}", format!("{on:?}").to_lowercase());
            let help = format!("here it can be {}", ways.iter().map(name).collect::<Vec<_>>().join(" or "));
            let message = format!("this trigger is on {}, which cannot happen where it is", name(&on));
            self.job.report(Problem::new(
                Code::BadTrigger,
                self.origins.triggers[id].clone().key("on"),
                message,
                help,
            ));
        }
        let hooked = rules.sites.entry(site).or_default();
        if !hooked.contains(&id) {
            hooked.push(id);
        }
    }

    pub(super) fn keys(&mut self, names: &[String]) -> Vec<ItemId> {
        let keys: Vec<ItemId> = names.iter().map(|name| self.catalogue.item(name)).collect();
        keys.iter().for_each(|&key| self.catalogue.items[key].is_key = true);
        keys
    }

    fn compile(&mut self, written: &'a document::Trigger, path: KeyPath) -> Result<TriggerId, Refused> {
        let on = written.on.map(|on| match on {
            document::On::Use => On::Use,
            document::On::Cross => On::Cross,
            document::On::Enter => On::Enter,
            document::On::Shoot => On::Shoot,
            document::On::Gone => On::Gone,
            document::On::Start => On::Start,
        });
        if written.kind.is_some() && path.0.len() > 2 {
            let (message, help) = ("only a trigger in \"triggers\" can wait for a \"kind\"", "move it there");
            self.job.report(Problem::new(Code::BadTrigger, path.clone().key("kind"), message, help));
        }
        let trigger = Trigger {
            name: None,
            on,
            by_player: written.by != Some(By::Creatures),
            by_creatures: written.by.is_some_and(|by| by != By::Player),
            once: written.once == Some(true),
            one_way: written.one_way == Some(true),
            keys: self.keys(Several::of(&written.key)),
            actions: self.actions(written, &path)?,
        };
        let text = written.message.as_ref().map_or(0, String::len);
        self.job.work.spend((2 + trigger.actions.len() + trigger.keys.len()) * Work::NEW_PART + text)?;
        Ok(self.add_trigger(trigger, path))
    }
}

/// Each with its own path, given that of the key.
pub fn each<'a, T>(key: &'a Option<Several<T>>, path: &KeyPath) -> Vec<(&'a T, KeyPath)> {
    let at = |index: usize| {
        if matches!(key, Some(Several::Many(_))) { path.clone().index(index) } else { path.clone() }
    };
    Several::of(key).iter().enumerate().map(|(index, item)| (item, at(index))).collect()
}
