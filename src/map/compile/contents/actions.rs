//! What a trigger does.

use super::LevelBuilder;
use crate::level::{Action, Change, HeightReference, Move, MovingPart, TargetHeight, WhenBlocked, ticks_in};
use crate::map::compile::document_keys::{target_height, when_blocked, with_paths};
use crate::map::compile::resources::catalogue::find_sound;
use crate::map::compile::sectors::style::sector_light;
use crate::map::document::{self, Flag, Several};
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, KeyPath, Problem};

impl<'a> LevelBuilder<'a, '_> {
    /// In the order that they are done.
    pub fn actions(
        &mut self,
        written: &'a document::Trigger,
        path: &KeyPath,
    ) -> Result<Vec<Action>, LimitExceeded> {
        let mut actions = Vec::new();
        let at = |key: &'static str| path.clone().key(key);
        for (key, ids) in [("open", &written.open), ("close", &written.close)] {
            for unit in self.units_named(Several::of(ids), &at(key))? {
                match self.rules.mover_groups[unit].default_move {
                    Some(own) if key == "open" => actions.push(Action::Move(unit, own)),
                    Some(own) => actions.push(Action::Move(
                        unit,
                        Move {
                            to: own.back,
                            wait: None,
                            blocked: if own.blocked == WhenBlocked::Reopen {
                                WhenBlocked::Stop
                            } else {
                                own.blocked
                            },
                            ..own
                        },
                    )),
                    None => {
                        let message =
                            format!("{:?} is no door, lift or push wall", self.rules.mover_groups[unit].name);
                        self.context.report(Problem::new(
                            Code::BadTrigger,
                            at(key),
                            message,
                            "give it \"door\" or \"lift\", or use \"move\"",
                        ));
                    }
                }
            }
        }
        actions
            .extend(self.units_named(Several::of(&written.stop), &at("stop"))?.into_iter().map(Action::Stop));
        for (written, path) in with_paths(&written.moves, &at("move")) {
            actions.extend(self.moves(written, path)?);
        }
        for (written, path) in with_paths(&written.change, &at("change")) {
            let mut material = |name: &'a Option<document::MaterialName>| {
                name.as_ref().map(|name| self.catalogue.materials.id(&name.0))
            };
            let floor = material(&written.floor);
            let ceiling = material(&written.ceiling);
            let walls = material(&written.walls);
            for unit in self.units_named(written.target.as_slice(), &path.key("target"))? {
                let light = written
                    .light
                    .as_ref()
                    .map(|light| sector_light(light, &self.rules.mover_groups[unit].name));
                actions.push(Action::Change(
                    unit,
                    Change { light, floor, ceiling, walls, damage: written.damage },
                ));
            }
        }
        actions
            .extend(written.teleport.as_ref().and_then(|teleport| self.teleport(teleport, at("teleport"))));
        actions.extend(
            written
                .give
                .iter()
                .flatten()
                .map(|(name, &count)| Action::Give(self.catalogue.given(name), count)),
        );
        actions.extend(written.message.clone().map(Action::Message));
        actions.extend(find_sound(self.context, written.sound.as_deref(), path).map(Action::Sound));
        actions.extend(
            Flag::details(&written.exit)
                .map(|next| Action::Exit(Some(next.into_owned()).filter(|next| !next.is_empty()))),
        );
        Ok(actions)
    }

    fn moves(&mut self, written: &document::Move, path: KeyPath) -> Result<Vec<Action>, LimitExceeded> {
        let tracks = [(MovingPart::Floor, &written.floor), (MovingPart::Ceiling, &written.ceiling)];
        let units = self.units_named(written.target.as_slice(), &path.clone().key("target"))?;
        let fault = |message: String, help: &str| {
            self.context.report(Problem::new(Code::BadTrigger, path.clone(), message, help))
        };
        if tracks.iter().all(|track| track.1.is_none()) && !self.context.source.report.has_mistake_at(&path) {
            fault("this move goes nowhere".into(), "give it a \"floor\" or a \"ceiling\"");
        }
        if let Some(unit) =
            units.iter().map(|&unit| &self.rules.mover_groups[unit]).find(|unit| unit.sectors.is_empty())
        {
            fault(format!("{:?} has no floor or ceiling to move", unit.name), "use \"open\" or \"close\"");
        }
        let forever = written.forever == Some(true);
        let moves = tracks.into_iter().filter_map(|(track, to)| {
            Some(Move {
                part: track,
                to: target_height(to.as_ref()?),
                back: written.back.as_ref().map_or(TargetHeight(HeightReference::Here, 0.0), target_height),
                speed: written.speed.unwrap_or(self.context.scale),
                wait: written.wait.or(forever.then_some(0.0)).map(ticks_in),
                forever,
                blocked: written.blocked.map_or(WhenBlocked::Stop, when_blocked),
                is_paired: tracks.iter().all(|track| track.1.is_some()),
            })
        });
        Ok(moves.flat_map(|each| units.iter().map(move |&unit| Action::Move(unit, each))).collect())
    }

    fn teleport(&self, written: &document::Teleport, path: KeyPath) -> Option<Action> {
        if written.at.is_none()
            && written.sector.is_none()
            && !self.context.source.report.has_mistake_at(&path)
        {
            let message = "this teleport leads nowhere";
            let help = "give it \"at\" or \"sector\"";
            self.context.report(Problem::new(Code::BadTrigger, path.clone(), message, help));
        }
        let spot =
            self.landing(written.at, written.sector.as_ref(), path, "a teleport's end", Code::BadTrigger);
        Some(Action::Teleport(spot?, written.angle))
    }
}
