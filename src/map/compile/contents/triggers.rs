//! Compiles the document's triggers, and attaches each to the walls, sectors, panels and things where it is written or
//! referred to by name.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::LevelBuilder;
use super::builder::PendingTriggers;
use crate::geometry::WorkBudget;
use crate::level::{Action, Activation, ItemId, Trigger, TriggerId, TriggerSite, WallId, ticks_in};
use crate::map::compile::document_keys::with_paths;
use crate::map::compile::sectors::wall_drafts::OpeningDraft;
use crate::map::document::{self, By, Hook, Several};
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, KeyPath, Problem, did_you_mean};

/// Returns the events that can fire a trigger which is attached to `site`, such as a wall or a sector. The first is the
/// default for a trigger that has no `on`.
fn activations_at(site: TriggerSite) -> &'static [Activation] {
    match site {
        TriggerSite::Wall(_) | TriggerSite::Panel(_) => {
            &[Activation::Use, Activation::Cross, Activation::Shoot]
        }
        TriggerSite::Sector(_) | TriggerSite::Slab(_) => {
            &[Activation::Enter, Activation::Use, Activation::Shoot]
        }
        TriggerSite::Thing(_) | TriggerSite::Spawn(_) | TriggerSite::Program => {
            &[Activation::Gone, Activation::Use, Activation::Shoot]
        }
        TriggerSite::Last(_) => &[Activation::Gone],
        TriggerSite::Map => &[Activation::Start],
    }
}

impl<'a> LevelBuilder<'a, '_> {
    pub fn attach_triggers(&mut self) -> Result<(), LimitExceeded> {
        let document = self.context.document;
        // Every name gets its id first, because one trigger may fire another that is written later.
        for (name, written) in &document.triggers {
            let trigger = Trigger {
                name: Some(name.clone()),
                activation: activation_of(written),
                ..Trigger::default()
            };
            let id = self.add_trigger(trigger, KeyPath::top("triggers").key(name.clone()));
            self.named_triggers.insert(name, id);
        }
        for (name, written) in &document.triggers {
            let id = self.named_triggers[name.as_str()];
            self.define_trigger(id, written)?;
            if let Some(kind) = &written.kind {
                let site = TriggerSite::Last(self.catalogue.kind(kind));
                self.attach(site, id);
            } else if written.on == Some(document::On::Start) {
                self.attach(TriggerSite::Map, id);
            }
        }
        self.attach_sector_triggers()?;
        self.attach_wall_triggers()?;
        for PendingTriggers { keys, path, sites } in std::mem::take(&mut self.pending_triggers) {
            for trigger in self.resolve(keys, path)? {
                for &site in &sites {
                    self.attach(site, trigger);
                }
            }
        }
        self.list_slabs_with_triggers();
        let rules = &mut self.rules;
        for trigger in rules.triggers.iter() {
            for action in &trigger.actions {
                if let Action::Move(mover_group, _) = *action {
                    rules.mover_groups[mover_group].moves = true;
                    rules.mover_groups[mover_group].opens_for_creatures |=
                        trigger.by_creatures && trigger.activation == Some(Activation::Use);
                }
            }
        }
        Ok(())
    }

    fn attach_sector_triggers(&mut self) -> Result<(), LimitExceeded> {
        let mut secrets = HashMap::new();
        for sector in self.written_sectors() {
            let draft = self.draft_of(sector);
            let mut triggers = if draft.keys.trigger.is_some() {
                self.resolve(&draft.keys.trigger, draft.path())?
            } else {
                Vec::new()
            };
            if draft.keys.secret == Some(true) {
                triggers.push(*secrets.entry(draft.group.ok_or(sector)).or_insert_with(|| {
                    let trigger = Trigger {
                        by_player: true,
                        once: true,
                        actions: vec![self.new_secret()],
                        ..Trigger::default()
                    };
                    self.add_trigger(trigger, draft.path().key("secret"))
                }));
            }
            for trigger in triggers {
                self.attach(TriggerSite::Sector(sector), trigger);
            }
        }
        Ok(())
    }

    /// Attaches the triggers that are written on walls. If a wall was split, its pieces share one trigger, so that
    /// `once` holds for them all.
    fn attach_wall_triggers(&mut self) -> Result<(), LimitExceeded> {
        let walls = self.walls;
        let mut compiled = HashMap::<_, Vec<TriggerId>>::new();
        for wall in 0..walls.all.len() {
            let Some(hooks) = walls.key(wall, |keys| keys.trigger.is_some().then_some(&keys.trigger)) else {
                continue;
            };
            let corner = walls
                .sides(wall)
                .find(|side| side.keys.is_some_and(|keys| std::ptr::eq(&keys.trigger, hooks)));
            let draft = corner.unwrap_or(walls.side(wall)).draft;
            let key = (std::ptr::from_ref(hooks), draft);
            if let Entry::Vacant(entry) = compiled.entry(key) {
                let path = corner.map_or_else(
                    || walls.drafts.sectors[draft].path().key("walls"),
                    |side| side.origin.path(),
                );
                entry.insert(self.resolve(hooks, path)?);
            }
            for &trigger in &compiled[&key] {
                self.context.budget.spend(WorkBudget::ALLOCATION_COST)?;
                let Trigger { activation, one_way, .. } = self.rules.triggers[trigger];
                // A line that can be crossed both ways needs the trigger on the walls of both of its sides.
                let is_two_way = activation == Some(Activation::Cross) && !one_way;
                let behind = if is_two_way { self.walls_leading_back(wall) } else { Vec::new() };
                let own = self.parts.walls_of(wall).filter(|_| !(one_way && walls.all[wall].is_outer_face));
                for wall in behind.into_iter().chain(own).collect::<Vec<_>>() {
                    self.attach(TriggerSite::Wall(wall), trigger);
                }
            }
        }
        Ok(())
    }

    /// Returns the walls by which a body crosses a wall in the opposite direction: those that lie back to back with it,
    /// or those at the far end of its link.
    fn walls_leading_back(&self, wall: usize) -> Vec<WallId> {
        let drafts = &self.walls.all;
        let leads_back =
            |&other: &usize| drafts[other].openings.iter().any(|opening| opening.to == drafts[wall].draft);
        let is_link =
            |opening: &&OpeningDraft| opening.link.as_ref().is_some_and(|link| !link.transform.reflects());
        let link_exits = drafts[wall].openings.iter().filter(is_link).map(|opening| opening.back);
        let found = self.walls.behind(wall).chain(link_exits).filter(leads_back);
        found.flat_map(|other| self.parts.walls_of(other)).collect()
    }

    /// Compiles or looks up the triggers in the `trigger` key of the object at `path`.
    pub fn resolve(
        &mut self,
        hooks: &'a Option<Several<Hook>>,
        path: KeyPath,
    ) -> Result<Vec<TriggerId>, LimitExceeded> {
        let mut triggers = Vec::new();
        for (hook, path) in with_paths(hooks, &path.key("trigger")) {
            triggers.extend(self.resolve_hook(hook, path)?);
        }
        Ok(triggers)
    }

    fn resolve_hook(&mut self, hook: &'a Hook, path: KeyPath) -> Result<Option<TriggerId>, LimitExceeded> {
        match hook {
            Hook::Keys(written) => self.compile_trigger(written, path).map(Some),
            Hook::Name(name) => Ok(self.named_trigger(name, path)),
        }
    }

    /// Looks up an entry of `triggers`, and reports it if there is none.
    pub fn named_trigger(&self, name: &str, path: KeyPath) -> Option<TriggerId> {
        let found = self.named_triggers.get(name).copied();
        if found.is_none() && !self.context.is_suppressed(Code::UnknownName, &path) {
            let help = did_you_mean(name, self.context.document.triggers.keys().map(String::as_str));
            self.context.report(Problem::new(
                Code::UnknownName,
                path,
                format!("\"triggers\" has no {name:?}"),
                help,
            ));
        }
        found
    }

    pub fn add_trigger(&mut self, trigger: Trigger, path: KeyPath) -> TriggerId {
        self.origins.triggers.push(path);
        self.rules.triggers.push(trigger)
    }

    /// Attaches a trigger to a part of the level, such as a wall or a sector. A trigger without an `on` takes the
    /// default event of the first part that it is attached to.
    pub fn attach(&mut self, site: TriggerSite, id: TriggerId) {
        let rules = &mut self.rules;
        let possible = activations_at(site);
        let on = *rules.triggers[id].activation.get_or_insert(possible[0]);
        if !possible.contains(&on) {
            let name = |on: &Activation| format!("{:?}", format!("{on:?}").to_lowercase());
            let help =
                format!("here it can be {}", possible.iter().map(name).collect::<Vec<_>>().join(" or "));
            let message = format!("this trigger is on {}, which cannot happen where it is", name(&on));
            self.context.report(Problem::new(
                Code::BadTrigger,
                self.origins.triggers[id].clone().key("on"),
                message,
                help,
            ));
        }
        let attached = rules.triggers_by_site.entry(site).or_default();
        if !attached.contains(&id) {
            attached.push(id);
        }
    }

    pub fn key_items(&mut self, names: &[String]) -> Vec<ItemId> {
        let keys: Vec<ItemId> = names.iter().map(|name| self.catalogue.item(name)).collect();
        for &key in &keys {
            self.catalogue.items[key].is_key = true;
        }
        keys
    }

    /// Compiles a trigger that is written in place.
    pub fn compile_trigger(
        &mut self,
        written: &'a document::Trigger,
        path: KeyPath,
    ) -> Result<TriggerId, LimitExceeded> {
        for (key, is_given) in [("kind", written.kind.is_some()), ("when", written.when.is_some())] {
            if is_given {
                let message = format!("only a trigger in \"triggers\" can wait for a {key:?}");
                self.context.report(Problem::new(
                    Code::BadTrigger,
                    path.clone().key(key),
                    message,
                    "move it there",
                ));
            }
        }
        let id = self.add_trigger(Trigger { activation: activation_of(written), ..Trigger::default() }, path);
        self.define_trigger(id, written)?;
        Ok(id)
    }

    /// Fills in a trigger that has its id, its name and its activation already.
    fn define_trigger(&mut self, id: TriggerId, written: &'a document::Trigger) -> Result<(), LimitExceeded> {
        let path = self.origins.triggers[id].clone();
        let path_of = |key: &'static str| path.clone().key(key);
        let needs = [
            ("else", "if", written.otherwise.is_some() && written.condition.is_none()),
            ("keep", "exit", written.keep.is_some() && written.exit.is_none()),
        ];
        for (key, needed, is_missing) in needs {
            if is_missing && !self.context.source.source_map.has_mistake_at(&path) {
                let message = format!("{key:?} has no effect without {needed:?}");
                self.context.report(Problem::new(
                    Code::BadTrigger,
                    path_of(key),
                    message,
                    format!("add {needed:?}"),
                ));
            }
        }
        let trigger = Trigger {
            by_player: written.by != Some(By::Creatures),
            by_creatures: written.by.is_some_and(|by| by != By::Player),
            once: written.once == Some(true),
            one_way: written.one_way == Some(true),
            keys: self.key_items(Several::of(&written.key)),
            needs_all_keys: written.all_keys == Some(true),
            watched: self.conditions(&written.when, path_of("when")),
            conditions: self.conditions(&written.condition, path_of("if")),
            otherwise: written
                .otherwise
                .as_ref()
                .map_or(Ok(None), |hook| self.resolve_hook(hook, path_of("else")))?,
            delay: written.after.map_or(0, ticks_in),
            actions: self.actions(written, &path)?,
            hint: written.hint.clone(),
            ..std::mem::take(&mut self.rules.triggers[id])
        };
        let parts =
            2 + trigger.actions.len() + trigger.keys.len() + trigger.watched.len() + trigger.conditions.len();
        let text = written.message.as_ref().map_or(0, String::len);
        self.context.budget.spend(parts * WorkBudget::ALLOCATION_COST + text)?;
        if !trigger.watched.is_empty() {
            self.rules.watchers.push(id);
        }
        self.rules.triggers[id] = trigger;
        Ok(())
    }
}

fn activation_of(written: &document::Trigger) -> Option<Activation> {
    written.on.map(|on| match on {
        document::On::Use => Activation::Use,
        document::On::Cross => Activation::Cross,
        document::On::Enter => Activation::Enter,
        document::On::Shoot => Activation::Shoot,
        document::On::Gone => Activation::Gone,
        document::On::Start => Activation::Start,
    })
}
