//! Turns the document's triggers into the level's, and hooks each to the places where it is written or named.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::LevelBuilder;
use super::builder::PendingTriggers;
use crate::geometry::WorkBudget;
use crate::level::{Action, Activation, ItemId, Trigger, TriggerId, TriggerSite, WallId};
use crate::map::compile::document_keys::with_paths;
use crate::map::document::{self, By, Hook, Several};
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, KeyPath, Problem, did_you_mean};

/// What can set off a trigger at a site; the usual way first.
fn ways_at(site: TriggerSite) -> &'static [Activation] {
    match site {
        TriggerSite::Wall(_) | TriggerSite::Panel(_) => {
            &[Activation::Use, Activation::Cross, Activation::Shoot]
        }
        TriggerSite::Sector(_) => &[Activation::Enter, Activation::Use, Activation::Shoot],
        TriggerSite::Thing(_) => &[Activation::Gone, Activation::Use, Activation::Shoot],
        TriggerSite::Last(_) => &[Activation::Gone],
        TriggerSite::Map => &[Activation::Start],
    }
}

impl<'a> LevelBuilder<'a, '_> {
    pub fn hook_triggers(&mut self) -> Result<(), LimitExceeded> {
        let document = self.context.document;
        for (name, written) in &document.triggers {
            let id = self.compile(written, KeyPath::top("triggers").key(name.clone()))?;
            self.rules.triggers[id].name = Some(name.clone());
            self.named.insert(name, id);
            let last = written.kind.as_deref().map(|kind| TriggerSite::Last(self.catalogue.kind(kind)));
            last.or((written.on == Some(document::On::Start)).then_some(TriggerSite::Map))
                .into_iter()
                .for_each(|site| self.hook(site, id));
        }
        self.hook_sectors()?;
        self.hook_walls()?;
        for PendingTriggers { keys, path, sites } in std::mem::take(&mut self.pending_triggers) {
            for trigger in self.resolve(keys, path)? {
                sites.iter().for_each(|&site| self.hook(site, trigger));
            }
        }
        let rules = &mut self.rules;
        for trigger in rules.triggers.iter() {
            for action in &trigger.actions {
                if let Action::Move(unit, _) = *action {
                    rules.mover_groups[unit].moves = true;
                    rules.mover_groups[unit].opens_for_creatures |=
                        trigger.by_creatures && trigger.activation == Some(Activation::Use);
                }
            }
        }
        Ok(())
    }

    fn hook_sectors(&mut self) -> Result<(), LimitExceeded> {
        let mut secrets = HashMap::new();
        for sector in self.geometry.sectors.ids() {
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
            triggers.into_iter().for_each(|trigger| self.hook(TriggerSite::Sector(sector), trigger));
        }
        Ok(())
    }

    /// All the pieces of what is written as one wall share its trigger.
    fn hook_walls(&mut self) -> Result<(), LimitExceeded> {
        let pieces = self.pieces;
        let mut made = HashMap::<_, Vec<TriggerId>>::new();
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
                self.context.budget.spend(WorkBudget::ALLOCATION_COST)?;
                let Trigger { activation: on, one_way, .. } = self.rules.triggers[trigger];
                let behind = pieces.behind(piece).filter(|&other| {
                    on == Some(Activation::Cross)
                        && !one_way
                        && pieces.all[other].openings.iter().any(|way| way.to == pieces.all[piece].draft)
                });
                let own = (!(one_way && pieces.all[piece].is_outer)).then_some(piece);
                behind
                    .chain(own)
                    .for_each(|piece| self.hook(TriggerSite::Wall(WallId(piece as u32)), trigger));
            }
        }
        Ok(())
    }

    /// The `trigger` of the object at `path`.
    fn resolve(
        &mut self,
        hooks: &'a Option<Several<Hook>>,
        path: KeyPath,
    ) -> Result<Vec<TriggerId>, LimitExceeded> {
        let mut triggers = Vec::new();
        for (hook, path) in with_paths(hooks, &path.key("trigger")) {
            match hook {
                Hook::Keys(written) => triggers.push(self.compile(written, path)?),
                Hook::Name(name) if self.named.contains_key(name.as_str()) => {
                    triggers.push(self.named[name.as_str()])
                }
                Hook::Name(_) if self.context.is_suppressed(Code::UnknownName, &path) => {}
                Hook::Name(name) => {
                    let help = did_you_mean(name, self.context.document.triggers.keys().map(String::as_str));
                    self.context.report(Problem::new(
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

    pub fn add_trigger(&mut self, trigger: Trigger, path: KeyPath) -> TriggerId {
        self.origins.triggers.push(path);
        self.rules.triggers.push(trigger)
    }

    /// One that does not say what sets it off takes that from its first site.
    pub fn hook(&mut self, site: TriggerSite, id: TriggerId) {
        let rules = &mut self.rules;
        let ways = ways_at(site);
        let on = *rules.triggers[id].activation.get_or_insert(ways[0]);
        if !ways.contains(&on) {
            let name = |on: &Activation| format!("{:?}", format!("{on:?}").to_lowercase());
            let help = format!("here it can be {}", ways.iter().map(name).collect::<Vec<_>>().join(" or "));
            let message = format!("this trigger is on {}, which cannot happen where it is", name(&on));
            self.context.report(Problem::new(
                Code::BadTrigger,
                self.origins.triggers[id].clone().key("on"),
                message,
                help,
            ));
        }
        let hooked = rules.triggers_by_site.entry(site).or_default();
        if !hooked.contains(&id) {
            hooked.push(id);
        }
    }

    pub fn keys(&mut self, names: &[String]) -> Vec<ItemId> {
        let keys: Vec<ItemId> = names.iter().map(|name| self.catalogue.item(name)).collect();
        keys.iter().for_each(|&key| self.catalogue.items[key].is_key = true);
        keys
    }

    fn compile(&mut self, written: &'a document::Trigger, path: KeyPath) -> Result<TriggerId, LimitExceeded> {
        let on = written.on.map(|on| match on {
            document::On::Use => Activation::Use,
            document::On::Cross => Activation::Cross,
            document::On::Enter => Activation::Enter,
            document::On::Shoot => Activation::Shoot,
            document::On::Gone => Activation::Gone,
            document::On::Start => Activation::Start,
        });
        if written.kind.is_some() && path.0.len() > 2 {
            let message = "only a trigger in \"triggers\" can wait for a \"kind\"";
            let help = "move it there";
            self.context.report(Problem::new(Code::BadTrigger, path.clone().key("kind"), message, help));
        }
        let trigger = Trigger {
            name: None,
            activation: on,
            by_player: written.by != Some(By::Creatures),
            by_creatures: written.by.is_some_and(|by| by != By::Player),
            once: written.once == Some(true),
            one_way: written.one_way == Some(true),
            keys: self.keys(Several::of(&written.key)),
            actions: self.actions(written, &path)?,
        };
        let text = written.message.as_ref().map_or(0, String::len);
        self.context
            .budget
            .spend((2 + trigger.actions.len() + trigger.keys.len()) * WorkBudget::ALLOCATION_COST + text)?;
        Ok(self.add_trigger(trigger, path))
    }
}
