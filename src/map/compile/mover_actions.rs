//! Compiles the actions that move and change parts of a level, for a map's triggers and for a running program alike.

use super::document_keys::{dimmer_change, target_height, when_blocked, with_paths};
use super::sectors::style::sector_light;
use crate::level::{
    Action, Change, DimmerChange, HeightReference, IdVec, MaterialId, Move, MoverGroup, MoverGroupId,
    MovingPart, TargetHeight, WhenBlocked, ticks_in,
};
use crate::map::document::{self, Direction, Id, Several};
use crate::map::placement::Placement;
use crate::map::{Code, KeyPath, LimitExceeded, Problem};

/// Whatever can look up the names in such an action: the compiler, or a level that is running.
pub trait MoverActions<'a> {
    /// Returns the mover groups of everything that has one of these names, and reports the names that nothing has.
    fn groups_named(&mut self, ids: &[Id], path: &KeyPath) -> Result<Vec<MoverGroupId>, LimitExceeded>;
    fn groups(&self) -> &IdVec<MoverGroupId, MoverGroup>;
    fn material(&mut self, name: &'a str) -> Option<MaterialId>;
    fn report(&self, problem: Problem);
    fn scale(&self) -> f64;

    fn has_mistake_at(&self, _: &KeyPath) -> bool {
        false
    }

    /// Returns the placement of the instance that the value at a path belongs to.
    fn placement_at(&self, _: &KeyPath) -> Placement {
        Placement::default()
    }

    /// Returns the actions of `open`, `close`, `stop`, `move` and `change`, in that order.
    fn mover_actions(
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
            let group = &self.groups()[id];
            if let Some(default_move) = group.default_move {
                moves.push((id, default_move));
            } else {
                let message = format!("{:?} is not a door, a lift or a push wall", group.name);
                let help = "give it \"door\" or \"lift\", or use \"move\"";
                self.report(Problem::new(Code::BadTrigger, path.clone(), message, help));
            }
        }
        Ok(moves)
    }

    fn changes(
        &mut self,
        written: &'a document::Change,
        path: KeyPath,
    ) -> Result<Vec<Action>, LimitExceeded> {
        let [floor, ceiling, walls] =
            [&written.floor, &written.ceiling, &written.walls].map(|name| self.material(&name.as_ref()?.0));
        let groups = self.groups_named(written.target.as_slice(), &path.clone().key("target"))?;
        let conveyor = written.conveyor.map(|velocity| self.placement_at(&path).vector(velocity.into()));
        let has_slab = groups.iter().any(|&group| self.groups()[group].is_slab);
        if has_slab && (written.light.is_some() || written.walls.is_some()) {
            let message = "a trigger cannot change the light or the sides of a slab";
            let help =
                "it can change its top as the \"floor\", its bottom as the \"ceiling\", and its \"damage\"";
            self.report(Problem::new(Code::BadTrigger, path, message, help));
        }
        let dimmer = written.light.as_ref().map_or_else(DimmerChange::default, point_light_change);
        let actions = groups.into_iter().map(|group| {
            let name = &self.groups()[group].name;
            let light = written.light.as_ref().map(|light| sector_light(light, name));
            Action::Change(
                group,
                Change { light, dimmer, floor, ceiling, walls, damage: written.damage, conveyor },
            )
        });
        Ok(actions.collect())
    }

    fn moves(&mut self, written: &document::Move, path: KeyPath) -> Result<Vec<Action>, LimitExceeded> {
        let parts = [(MovingPart::Floor, &written.floor), (MovingPart::Ceiling, &written.ceiling)];
        let mover_groups = self.groups_named(written.target.as_slice(), &path.clone().key("target"))?;
        let report = |message: String, help: &str| {
            self.report(Problem::new(Code::BadTrigger, path.clone(), message, help))
        };
        if parts.iter().all(|(_, to)| to.is_none()) && !self.has_mistake_at(&path) {
            report("this move goes nowhere".into(), "give it a \"floor\" or a \"ceiling\"");
        }
        if let Some(mover_group) = mover_groups
            .iter()
            .map(|&mover_group| &self.groups()[mover_group])
            .find(|mover_group| mover_group.sectors.is_empty() && !mover_group.is_slab)
        {
            report(
                format!("{:?} has no floor or ceiling to move", mover_group.name),
                "use \"open\" or \"close\"",
            );
        }
        if written.ceiling.is_some() && mover_groups.iter().any(|&group| self.groups()[group].is_slab) {
            report("a slab has no ceiling to move".into(), "give the height of its top as \"floor\"");
        }
        let z_offset = self.placement_at(&path).z_offset;
        let target_height = |height| target_height(height, z_offset);
        let forever = written.forever == Some(true);
        let moves = parts.into_iter().filter_map(|(part, to)| {
            Some(Move {
                part,
                to: target_height(to.as_ref()?),
                back: written.back.as_ref().map_or(TargetHeight(HeightReference::Here, 0.0), target_height),
                speed: written.speed.unwrap_or(self.scale()),
                wait: written.wait.or(forever.then_some(0.0)).map(ticks_in),
                forever,
                blocked: written.blocked.map_or(WhenBlocked::Stop, when_blocked),
                is_paired: parts.iter().all(|(_, to)| to.is_some()),
                direction: written
                    .direction
                    .map_or(0, |direction| if direction == Direction::Up { 1 } else { -1 }),
                interrupts: written.interrupts != Some(false),
            })
        });
        Ok(moves
            .flat_map(|plan| mover_groups.iter().map(move |&mover_group| Action::Move(mover_group, plan)))
            .collect())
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
