//! `sectorcast replay`, which runs recorded or hand-written inputs without a window.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::flags::{CameraFlags, ImageFlags, MapFlags, PlayFlags, WadFlags, load};
use super::outcome::{Failure, Outcome};
use super::output::{check_output, extension_of, json_line, print_to_stderr, rounded, text_line};
use super::replay_outputs::{Clip, Soundtrack, TICKS_PER_FRAME};
use crate::files::{is_same_file, save};
use crate::game::{LoadError, Recording, SavedGame, Session};
use crate::map::escaped;
use crate::map::load::is_game;
use crate::{Event, World};

#[derive(Args)]
pub struct Replay {
    #[command(flatten)]
    map: MapFlags,
    /// A file from `play --record`, or one written by hand
    #[arg(value_name = "INPUTS.json")]
    inputs: PathBuf,
    /// Print the state after each tick, not only the last
    #[arg(long)]
    every_tick: bool,
    /// Also write a clip, or what the player hears
    #[arg(short, long, value_name = "FILE.gif|FILE.wav")]
    output: Option<PathBuf>,
    /// Start from a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Write a saved game after the last tick
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print each state as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    camera: CameraFlags,
    #[command(flatten)]
    image: ImageFlags,
}

#[derive(Serialize)]
struct TimedEvent {
    tick: u64,
    #[serde(flatten)]
    event: Event,
}

impl Replay {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let format = self.output.as_ref().map(|path| extension_of(path, &["gif", "wav"])).transpose()?;
        if format == Some("gif") {
            self.camera.image_fov()?;
        }
        let describe = |problems: Vec<crate::Problem>| {
            problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n")
        };
        let inputs = Recording::open(&self.inputs).map_err(|problems| Failure::Input(describe(problems)))?;
        let mut session = self.start(&inputs)?;
        self.check_outputs(&session)?;
        self.camera.place(&mut session.world)?;
        let mut clip = (format == Some("gif")).then(|| Clip::new(inputs.ticks(), &self.image)).transpose()?;
        let mut soundtrack = (format == Some("wav")).then(|| Soundtrack::new(inputs.ticks())).transpose()?;
        let mut add_frame = |session: &mut Session| match &mut clip {
            Some(clip) => clip.add_frame(session, &self.camera.adjust(&session.world)),
            None => Ok(()),
        };

        let mut events = Vec::new();
        add_frame(&mut session)?;
        for (tick, input) in (session.world.ticks() + 1..).zip(inputs.each_tick()) {
            events.extend(session.tick(&input).iter().map(|event| TimedEvent { tick, event: event.clone() }));
            if self.every_tick {
                self.print(out, &session.world, std::mem::take(&mut events))?;
            }
            if tick % TICKS_PER_FRAME == 0 {
                add_frame(&mut session)?;
            }
            if let Some(soundtrack) = &mut soundtrack {
                soundtrack.add_tick(&session.world);
            }
        }
        let written = clip.map(Clip::finish).or(soundtrack.map(Soundtrack::finish));
        if let Some((bytes, path)) = written.zip(self.output.as_ref()) {
            save(path, &bytes?, true)?;
        }
        if let Some(path) = &self.save {
            let saved =
                session.saved_game_with_thumbnail(&mut self.image.renderer(), &session.world.camera());
            save(path, saved.to_json().as_bytes(), true)?;
        }
        if !self.every_tick || inputs.ticks() == 0 {
            self.print(out, &session.world, events)?;
        }
        let next_map_failure =
            |broken| Err(Failure::Input(format!("error: the next map cannot run\n\n{broken}")));
        session.next_map_error.map_or(Ok(()), next_map_failure)
    }

    fn check_outputs(&self, session: &Session) -> Outcome {
        for path in self.output.iter().chain(&self.save) {
            if is_same_file(path, &self.inputs) {
                return Err(format!("{} holds the inputs; choose another name", path.display()).into());
            }
            check_output(path, &session.map)?;
        }
        // A mistyped path must never overwrite another map.
        if let Some(path) =
            self.save.as_ref().filter(|path| path.metadata().is_ok_and(|about| about.len() > 0))
            && matches!(SavedGame::open(path), Err(LoadError::NotASave | LoadError::Unreadable(_)))
        {
            return Err(format!("{} is there already, and is not a saved game", path.display()).into());
        }
        Ok(())
    }

    /// Opens the map, and puts the player into the state in which the inputs start.
    fn start(&self, inputs: &Recording) -> Outcome<Session> {
        let MapFlags { map: path, wad } = &self.map;
        let open = |level: Option<String>| {
            WadFlags { level, skill: wad.skill.or(inputs.skill), ..wad.clone() }.open_for_play(
                path,
                self.play.sun,
                inputs.carried_items(),
            )
        };
        let is_named_map = |path: &Path| {
            inputs
                .map
                .as_ref()
                .is_none_or(|name| path.file_name().is_some_and(|given| given.eq_ignore_ascii_case(name)))
        };
        let takes_own_level = wad.level.is_none() && (is_named_map(path) || is_game(path));
        let map = open(if takes_own_level { inputs.level.clone() } else { wad.level.clone() });
        let is_own_map = is_named_map(map.source.path.as_deref().unwrap_or(path));
        let levels = map.source.options.level.as_ref().zip(inputs.level.as_ref());
        let is_own_level = levels.is_none_or(|(given, own)| given.eq_ignore_ascii_case(own));
        let level_name = inputs.level.as_ref().map_or(String::new(), |level| format!(" ({level})"));
        let owner = inputs
            .map
            .as_ref()
            .filter(|_| !is_own_map || !is_own_level)
            .map(|name| format!("{name}{level_name}"));

        let mut session = Session::new(map, &self.play.applied_to(inputs.options()))?;
        if let Some(path) = &self.load {
            load(&mut session, path)?;
            return Ok(session);
        }
        if let Err(error) = inputs.apply_start(&mut session.world) {
            let owner = owner.or_else(|| next_map_that_fits(&session, inputs));
            let advice = owner.map_or(String::new(), |owner| format!("; the recording belongs to {owner}"));
            return Err(format!("the inputs' start does not fit this map: {error}{advice}").into());
        }
        if let Some(owner) = owner {
            print_to_stderr(format_args!("warning: this recording was made in {}", escaped(&owner)));
        }
        Ok(session)
    }

    fn print(&self, out: &mut impl Write, world: &World, events: Vec<TimedEvent>) -> Outcome {
        let tick = world.ticks();
        let at = world.player_position().map(rounded);
        let sector = world.player_sector();
        let [angle, pitch] = [world.camera().angle, world.camera().pitch].map(rounded);
        if self.json {
            let items: serde_json::Map<_, _> =
                world.items().map(|(name, count)| (name.to_owned(), count.into())).collect();
            let variables: serde_json::Map<_, _> =
                world.variables().map(|(name, value)| (name.to_owned(), value.into())).collect();
            let health = world.count("health");
            let secrets = world.secrets().0;
            let line = serde_json::json!({
                "tick": tick, "at": at, "angle": angle, "pitch": pitch, "player_sector": sector,
                "health": health, "items": items, "secrets": secrets, "variables": variables, "events": events,
            });
            return json_line(out, &line);
        }
        for TimedEvent { tick, event } in events {
            text_line(out, format_args!("tick {tick}: {event}"))?;
        }
        let [x, y, z] = at;
        text_line(out, format_args!("tick {tick}: at [{x}, {y}, {z}], angle {angle}, player_sector {sector}"))
    }
}

/// Returns the name of a map that an exit leads to, and in which the inputs can start. A recording in format 1 does not
/// name its map, but a reload after an exit may have restarted it there.
fn next_map_that_fits(session: &Session, inputs: &Recording) -> Option<String> {
    const MAX_TRIED: usize = 8;
    let triggers = session.world.scene().level.rules.triggers.iter();
    let names = triggers.filter_map(|trigger| trigger.exit()?.next.clone());
    names.take(MAX_TRIED).find(|name| {
        let next = session.map.open_next(Some(name), Vec::new()).and_then(|map| World::new(&map.ok()?).ok());
        next.is_some_and(|mut world| inputs.apply_start(&mut world).is_ok())
    })
}
