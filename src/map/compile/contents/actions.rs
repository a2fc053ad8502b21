//! Compiles the keys of a trigger into its list of actions.

use super::LevelBuilder;
use crate::level::{Action, Exit, IdVec, MaterialId, MoverGroup, MoverGroupId, Quantity};
use crate::map::compile::document_keys::{teleport_style, with_paths};
use crate::map::compile::mover_actions::MoverActions;
use crate::map::compile::resources::catalogue::find_sound;
use crate::map::document::{self, Flag, Id};
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::placement::Placement;
use crate::map::{Code, KeyPath, Problem};

impl<'a> LevelBuilder<'a, '_> {
    /// Returns a trigger's actions in the order in which they run.
    pub fn actions(
        &mut self,
        written: &'a document::Trigger,
        path: &KeyPath,
    ) -> Result<Vec<Action>, LimitExceeded> {
        let path_of = |key: &'static str| path.clone().key(key);
        let mut actions = self.mover_actions(written, path)?;
        if let Some(teleport) = &written.teleport {
            actions.extend(self.teleport(teleport, path_of("teleport")));
        }
        for (name, &count) in written.give.iter().flatten() {
            actions.push(Action::Give(self.catalogue.obtainable_item(name), count));
        }
        for (variable, value) in self.variable_values(&written.set, path_of("set")) {
            actions.push(Action::Set(variable, value));
        }
        for (variable, amount) in self.variable_values(&written.add, path_of("add")) {
            actions.push(Action::Add(variable, amount));
        }
        for (keys, path) in with_paths(&written.spawn, &path_of("spawn")) {
            actions.extend(self.spawns(keys, path)?);
        }
        actions.extend(written.message.clone().map(Action::Message));
        actions.extend(self.dialogue(written, path)?.map(Action::Say));
        actions
            .extend(find_sound(self.context, written.sound.as_deref(), path_of("sound")).map(Action::Sound));
        match &written.music {
            Some(Flag::With(name)) => {
                actions.push(Action::Music(find_sound(self.context, Some(name), path_of("music"))))
            }
            Some(Flag::Is(false)) => actions.push(Action::Music(None)),
            Some(Flag::Is(true)) => {
                actions.push(Action::Music(
                    self.context.document.music.as_ref().and_then(|name| self.context.source.sound(name)),
                ));
            }
            None => {}
        }
        for (name, path) in with_paths(&written.fire, &path_of("fire")) {
            actions.extend(self.named_trigger(name, path).map(Action::Fire));
        }
        if let Some(next_map) = Flag::details(&written.exit) {
            let mut kept_keys = Vec::new();
            for (name, path) in with_paths(&written.keep, &path_of("keep")) {
                let item = self.catalogue.item(name);
                self.origins.conditions.push((Quantity::Item(item), path));
                kept_keys.push(item);
            }
            let next = (!next_map.is_empty()).then(|| next_map.into_owned());
            actions.push(Action::Exit(Exit { next, kept_keys }));
        }
        Ok(actions)
    }

    fn teleport(&self, written: &document::Teleport, path: KeyPath) -> Option<Action> {
        if written.at.is_none()
            && written.sector.is_none()
            && !self.context.source.source_map.has_mistake_at(&path)
        {
            let message = "this teleport leads nowhere";
            let help = "give it \"at\" or \"sector\"";
            self.context.report(Problem::new(Code::BadTrigger, path.clone(), message, help));
        }
        let style = teleport_style(written, &self.context.placement_at(&path));
        let location =
            self.destination(written.at, written.sector.as_ref(), path, "a teleport's end", Code::BadTrigger);
        Some(Action::Teleport(location?, style))
    }
}

impl<'a> MoverActions<'a> for LevelBuilder<'a, '_> {
    fn groups_named(&mut self, ids: &[Id], path: &KeyPath) -> Result<Vec<MoverGroupId>, LimitExceeded> {
        self.find_groups(ids, path)
    }

    fn groups(&self) -> &IdVec<MoverGroupId, MoverGroup> {
        &self.rules.mover_groups
    }

    fn material(&mut self, name: &'a str) -> Option<MaterialId> {
        Some(self.catalogue.materials.id(name))
    }

    fn report(&self, problem: Problem) {
        self.context.report(problem);
    }

    fn scale(&self) -> f64 {
        self.context.scale
    }

    fn has_mistake_at(&self, path: &KeyPath) -> bool {
        self.context.source.source_map.has_mistake_at(path)
    }

    fn placement_at(&self, path: &KeyPath) -> Placement {
        self.context.placement_at(path)
    }
}
