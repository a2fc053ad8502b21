//! Compiles the keys of a trigger into its list of actions.

use super::LevelBuilder;
use crate::level::{
    Action, Change, DimmerChange, HeightReference, Move, MoverGroupId, MovingPart, TargetHeight, WhenBlocked,
    ticks_in,
};
use crate::map::compile::document_keys::{dimmer_change, target_height, when_blocked, with_paths};
use crate::map::compile::resources::catalogue::find_sound;
use crate::map::compile::sectors::style::sector_light;
use crate::map::document::{self, Flag, Several};
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, KeyPath, Problem};

impl<'a> LevelBuilder<'a, '_> {
    /// Returns a trigger's actions in the order in which they run.
    pub fn actions(
        &mut self,
        written: &'a document::Trigger,
        path: &KeyPath,
    ) -> Result<Vec<Action>, LimitExceeded> {
        let path_of = |key: &'static str| path.clone().key(key);
        let mut actions = Vec::new();
        for (group, opening) in self.default_moves(Several::of(&written.open), path_of("open"))? {
            actions.push(Action::Move(group, opening));
        }
        for (group, opening) in self.default_moves(Several::of(&written.close), path_of("close"))? {
            let blocked =
                if opening.blocked == WhenBlocked::Reopen { WhenBlocked::Stop } else { opening.blocked };
            actions.push(Action::Move(group, Move { to: opening.back, wait: None, blocked, ..opening }));
        }
        for group in self.groups_named(Several::of(&written.stop), &path_of("stop"))? {
            actions.push(Action::Stop(group));
        }
        for (keys, path) in with_paths(&written.moves, &path_of("move")) {
            actions.extend(self.moves(keys, path)?);
        }
        for (keys, path) in with_paths(&written.change, &path_of("change")) {
            actions.extend(self.changes(keys, path)?);
        }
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
            actions.push(Action::Exit((!next_map.is_empty()).then(|| next_map.into_owned())));
        }
        Ok(actions)
    }

    /// Returns the move that opens each door, lift or push wall in `ids`, and reports the ids that name anything else.
    fn default_moves(
        &mut self,
        ids: &[document::Id],
        path: KeyPath,
    ) -> Result<Vec<(MoverGroupId, Move)>, LimitExceeded> {
        let mut moves = Vec::new();
        for id in self.groups_named(ids, &path)? {
            let group = &self.rules.mover_groups[id];
            if let Some(default_move) = group.default_move {
                moves.push((id, default_move));
            } else {
                let message = format!("{:?} is not a door, a lift or a push wall", group.name);
                let help = "give it \"door\" or \"lift\", or use \"move\"";
                self.context.report(Problem::new(Code::BadTrigger, path.clone(), message, help));
            }
        }
        Ok(moves)
    }

    fn changes(
        &mut self,
        written: &'a document::Change,
        path: KeyPath,
    ) -> Result<Vec<Action>, LimitExceeded> {
        let [floor, ceiling, walls] = [&written.floor, &written.ceiling, &written.walls]
            .map(|name| name.as_ref().map(|name| self.catalogue.materials.id(&name.0)));
        let groups = self.groups_named(written.target.as_slice(), &path.clone().key("target"))?;
        let has_slab = groups.iter().any(|&group| self.rules.mover_groups[group].is_slab);
        if has_slab && (written.light.is_some() || written.walls.is_some()) {
            let message = "a trigger cannot change the light or the sides of a slab";
            let help =
                "it can change its top as the \"floor\", its bottom as the \"ceiling\", and its \"damage\"";
            self.context.report(Problem::new(Code::BadTrigger, path, message, help));
        }
        let dimmer = written.light.as_ref().map_or_else(DimmerChange::default, point_light_change);
        let actions = groups.into_iter().map(|group| {
            let name = &self.rules.mover_groups[group].name;
            let light = written.light.as_ref().map(|light| sector_light(light, name));
            Action::Change(group, Change { light, dimmer, floor, ceiling, walls, damage: written.damage })
        });
        Ok(actions.collect())
    }

    fn moves(&mut self, written: &document::Move, path: KeyPath) -> Result<Vec<Action>, LimitExceeded> {
        let parts = [(MovingPart::Floor, &written.floor), (MovingPart::Ceiling, &written.ceiling)];
        let mover_groups = self.groups_named(written.target.as_slice(), &path.clone().key("target"))?;
        let report = |message: String, help: &str| {
            self.context.report(Problem::new(Code::BadTrigger, path.clone(), message, help))
        };
        if parts.iter().all(|(_, to)| to.is_none()) && !self.context.source.source_map.has_mistake_at(&path) {
            report("this move goes nowhere".into(), "give it a \"floor\" or a \"ceiling\"");
        }
        if let Some(mover_group) = mover_groups
            .iter()
            .map(|&mover_group| &self.rules.mover_groups[mover_group])
            .find(|mover_group| mover_group.sectors.is_empty() && !mover_group.is_slab)
        {
            report(
                format!("{:?} has no floor or ceiling to move", mover_group.name),
                "use \"open\" or \"close\"",
            );
        }
        if written.ceiling.is_some()
            && mover_groups.iter().any(|&group| self.rules.mover_groups[group].is_slab)
        {
            report("a slab has no ceiling to move".into(), "give the height of its top as \"floor\"");
        }
        let z_offset = self.context.placement_at(&path).z_offset;
        let target_height = |height| target_height(height, z_offset);
        let forever = written.forever == Some(true);
        let moves = parts.into_iter().filter_map(|(part, to)| {
            Some(Move {
                part,
                to: target_height(to.as_ref()?),
                back: written.back.as_ref().map_or(TargetHeight(HeightReference::Here, 0.0), target_height),
                speed: written.speed.unwrap_or(self.context.scale),
                wait: written.wait.or(forever.then_some(0.0)).map(ticks_in),
                forever,
                blocked: written.blocked.map_or(WhenBlocked::Stop, when_blocked),
                is_paired: parts.iter().all(|(_, to)| to.is_some()),
            })
        });
        Ok(moves
            .flat_map(|plan| mover_groups.iter().map(move |&mover_group| Action::Move(mover_group, plan)))
            .collect())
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
        let angle = written.angle.map(|angle| self.context.placement_at(&path).angle(angle));
        let location =
            self.destination(written.at, written.sector.as_ref(), path, "a teleport's end", Code::BadTrigger);
        Some(Action::Teleport(location?, angle))
    }
}

/// Converts the `light` key of a `change`, for a target that is a point light.
fn point_light_change(light: &document::Light) -> DimmerChange {
    let (level, rest) = match light {
        document::Light::Level(level) => (Some(*level), DimmerChange::default()),
        document::Light::Keys(keys) => {
            (keys.level, dimmer_change(&keys.color, keys.effect, keys.low, keys.period))
        }
    };
    DimmerChange { level: level.map(|level| level as f32), ..rest }
}
