//! `sectorcast replay`, which runs recorded or hand-written inputs without a window.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use indicatif::ProgressBar;
use serde::Serialize;

use super::flags::{CameraFlags, ImageFlags, MapFlags, PlayFlags, WadFlags};
use super::outcome::{Failure, Outcome};
use super::output::{check_output, extension_of, json_line, print_to_stderr, progress, rounded, text_line};
use crate::files::is_same_file;
use crate::game::{Recording, Session};
use crate::level::Action;
use crate::map::escaped;
use crate::render::{DrawOptions, Waiting};
use crate::{Event, Frame, Renderer, TICKS_PER_SECOND, World};

/// The number of ticks between the frames of a GIF. A GIF counts time in hundredths of a second, and three ticks are
/// exactly five of those.
const TICKS_PER_FRAME: u64 = 3;
/// The limit on the pixels in all frames of a GIF together, which allows about six minutes at the default size.
const MAX_CLIP_PIXELS: u64 = 1 << 30;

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
    /// Also write a clip
    #[arg(short, long, value_name = "FILE.gif")]
    output: Option<PathBuf>,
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

struct Clip {
    encoder: gif::Encoder<Vec<u8>>,
    renderer: Renderer,
    frame: Frame,
    progress: ProgressBar,
}

impl Replay {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        if let Some(path) = &self.output {
            extension_of(path, &["gif"])?;
            self.camera.image_fov()?;
        }

        let describe = |problems: Vec<crate::Problem>| {
            problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n")
        };
        let inputs = Recording::open(&self.inputs).map_err(|problems| Failure::Input(describe(problems)))?;
        let mut session = self.start(&inputs)?;
        if let Some(path) = &self.output {
            if is_same_file(path, &self.inputs) {
                return Err(format!("{} holds the inputs; choose another name", path.display()).into());
            }
            check_output(path, &session.map)?;
        }
        self.camera.place(&mut session.world)?;
        let mut clip = self.output.as_ref().map(|_| self.start_clip(inputs.ticks())).transpose()?;

        let mut events = Vec::new();
        if let Some(clip) = &mut clip {
            self.add_frame(clip, &mut session)?;
        }
        for (tick, input) in (1..).zip(inputs.each_tick()) {
            events.extend(session.tick(&input).iter().map(|event| TimedEvent { tick, event: event.clone() }));
            if self.every_tick {
                self.print(out, &session.world, std::mem::take(&mut events))?;
            }
            if tick % TICKS_PER_FRAME == 0
                && let Some(clip) = &mut clip
            {
                self.add_frame(clip, &mut session)?;
            }
        }
        if let Some((clip, path)) = clip.zip(self.output.as_ref()) {
            clip.progress.finish_and_clear();
            crate::files::save(path, &clip.encoder.into_inner().map_err(|error| error.to_string())?, true)?;
        }
        if !self.every_tick || session.world.ticks() == 0 {
            self.print(out, &session.world, events)?;
        }
        let next_map_failure =
            |broken| Err(Failure::Input(format!("error: the next map cannot run\n\n{broken}")));
        session.next_map_error.map_or(Ok(()), next_map_failure)
    }

    /// Opens the map, and puts the player into the state in which the inputs start.
    fn start(&self, inputs: &Recording) -> Outcome<Session> {
        let MapFlags { map: path, wad } = &self.map;
        let is_own_map = inputs
            .map
            .as_ref()
            .is_none_or(|name| path.file_name().is_some_and(|given| given.eq_ignore_ascii_case(name)));
        let level = wad.level.clone().or(inputs.level.clone().filter(|_| is_own_map));
        let is_own_level = level
            .as_ref()
            .zip(inputs.level.as_ref())
            .is_none_or(|(given, own)| given.eq_ignore_ascii_case(own));
        let level_name = inputs.level.as_ref().map_or(String::new(), |level| format!(" ({level})"));
        let owner = inputs
            .map
            .as_ref()
            .filter(|_| !is_own_map || !is_own_level)
            .map(|name| format!("{name}{level_name}"));

        let map = WadFlags { level, base: wad.base.clone() }.open_for_play(
            path,
            self.play.sun,
            inputs.carried_items(),
        );
        let mut session = Session::new(map, &self.play.applied_to(inputs.options()))?;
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
            let health = world.count("health");
            let secrets = world.secrets().0;
            let line = serde_json::json!({
                "tick": tick, "at": at, "angle": angle, "pitch": pitch, "player_sector": sector,
                "health": health, "items": items, "secrets": secrets, "events": events,
            });
            return json_line(out, &line);
        }
        for TimedEvent { tick, event } in events {
            text_line(out, format_args!("tick {tick}: {event}"))?;
        }
        let [x, y, z] = at;
        text_line(out, format_args!("tick {tick}: at [{x}, {y}, {z}], angle {angle}, player_sector {sector}"))
    }

    fn start_clip(&self, ticks: u64) -> Outcome<Clip> {
        let frame = self.image.frame([480, 270]);
        let frames = ticks / TICKS_PER_FRAME + 1;
        let [width, height] = frame.size();
        if frames * u64::from(width * height) > MAX_CLIP_PIXELS {
            return Err(format!("the clip would pass the limit of {MAX_CLIP_PIXELS} pixels in all; shorten the inputs, or lower --size").into());
        }
        let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, &[])
            .map_err(|error| error.to_string())?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(|error| error.to_string())?;
        Ok(Clip { encoder, renderer: self.image.renderer(), frame, progress: progress(frames, "frames")? })
    }

    fn add_frame(&self, clip: &mut Clip, session: &mut Session) -> Outcome {
        /// The colour quantiser's setting, from 1 (the best colours) to 30 (the fastest).
        const QUANTISER_SPEED: i32 = 20;
        let camera = self.camera.adjust(&session.world);
        session.draw(
            &mut clip.renderer,
            &camera,
            &mut clip.frame,
            DrawOptions { waiting: Waiting::UnlessMoving, ..DrawOptions::default() },
        );
        let [width, height] = clip.frame.size().map(|side| side as u16);

        let mut gif_frame =
            gif::Frame::from_rgba_speed(width, height, &mut clip.frame.to_rgba(), QUANTISER_SPEED);
        gif_frame.delay = (100 * TICKS_PER_FRAME / u64::from(TICKS_PER_SECOND)) as u16;
        clip.progress.inc(1);
        Ok(clip.encoder.write_frame(&gif_frame).map_err(|error| error.to_string())?)
    }
}

/// Returns the name of a map that an exit leads to, and in which the inputs can start. A recording in format 1 does not
/// name its map, but a reload after an exit may have restarted it there.
fn next_map_that_fits(session: &Session, inputs: &Recording) -> Option<String> {
    const MAX_TRIED: usize = 8;
    let actions = session.world.scene().level.rules.triggers.iter().flat_map(|trigger| &trigger.actions);
    let names =
        actions.filter_map(|action| if let Action::Exit(next) = action { next.clone() } else { None });
    names.take(MAX_TRIED).find(|name| {
        let next = session.map.open_next(name, Vec::new()).and_then(|map| World::new(&map.ok()?).ok());
        next.is_some_and(|mut world| inputs.apply_start(&mut world).is_ok())
    })
}
