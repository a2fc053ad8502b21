//! Reads and writes input files, which hold the inputs of a recorded game or of a hand-written test.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::map::document::{Id, Place};
use crate::map::{self, Code, KeyPath, Problem};
use crate::{Input, PlayOptions, Pose};

const VERSION: u32 = 1;
/// The most ticks that an input file may hold, which is one day of play.
const MAX_TICKS: u64 = 24 * 60 * 60 * 60;

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Recording {
    #[schemars(range(min = 1))]
    version: Option<u32>,
    #[schemars(range(min = 0, max = u32::MAX))]
    seed: Option<u32>,
    peaceful: Option<bool>,
    start: Option<WrittenPose>,
    inputs: Vec<Entry>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Entry {
    #[schemars(range(min = 0, max = MAX_TICKS))]
    ticks: Option<u32>,
    #[schemars(range(min = -1, max = 1))]
    forward: Option<f64>,
    #[schemars(range(min = -1, max = 1))]
    strafe: Option<f64>,
    turn: Option<f64>,
    pitch: Option<f64>,
    run: Option<bool>,
    jump: Option<bool>,
    crouch: Option<bool>,
    r#use: Option<bool>,
    fire: Option<bool>,
    #[schemars(range(min = 1))]
    weapon: Option<u32>,
    next_weapon: Option<bool>,
    fly: Option<bool>,
    go_to: Option<Box<WrittenPose>>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
struct WrittenPose {
    at: Option<Place>,
    sector: Option<Id>,
    angle: Option<f64>,
    pitch: Option<f64>,
}

impl Recording {
    pub fn starting_at(start: &Pose, options: PlayOptions) -> Self {
        Self {
            version: Some(VERSION),
            seed: Some(options.seed),
            peaceful: options.peaceful.then_some(true),
            start: Some(start.into()),
            inputs: Vec::new(),
        }
    }

    pub fn open(path: &Path) -> Result<Self, Vec<Problem>> {
        crate::map::load::read_json(path, VERSION, |inputs: &Self| {
            if inputs.ticks() <= MAX_TICKS {
                return Vec::new();
            }
            let message = format!("the inputs last longer than the limit of {MAX_TICKS} ticks");
            vec![Problem::new(Code::Limit, KeyPath::top("inputs"), message, "shorten them")]
        })
    }

    pub fn to_json(&self) -> String {
        map::tidy_json(self)
    }

    pub fn start(&self) -> Option<Pose> {
        self.start.as_ref().map(Pose::from)
    }

    pub fn options(&self) -> PlayOptions {
        PlayOptions { peaceful: self.peaceful == Some(true), seed: self.seed.unwrap_or(0) }
    }

    pub fn ticks(&self) -> u64 {
        self.inputs.iter().map(|entry| u64::from(entry.ticks.unwrap_or(1))).sum()
    }

    /// Yields the input of each tick in turn.
    pub fn each_tick(&self) -> impl Iterator<Item = Input> {
        self.inputs
            .iter()
            .flat_map(|entry| std::iter::repeat_n(entry.into(), entry.ticks.unwrap_or(1) as usize))
    }

    /// Appends one tick. A run of equal inputs is stored as one entry.
    pub fn push(&mut self, input: &Input) {
        match self.inputs.last_mut().filter(|last| Input::from(&**last) == *input) {
            Some(last) => last.ticks = Some(last.ticks.unwrap_or(1).saturating_add(1)),
            None => self.inputs.push(input.into()),
        }
    }
}

impl From<&Entry> for Input {
    fn from(entry: &Entry) -> Self {
        let [forward, strafe, turn, pitch] =
            [entry.forward, entry.strafe, entry.turn, entry.pitch].map(Option::unwrap_or_default);
        let [run, jump, crouch, r#use, fire, next_weapon, fly] =
            [entry.run, entry.jump, entry.crouch, entry.r#use, entry.fire, entry.next_weapon, entry.fly]
                .map(Option::unwrap_or_default);
        let go_to = entry.go_to.as_deref().map(|pose| Box::new(pose.into()));
        Self {
            forward,
            strafe,
            turn,
            pitch,
            run,
            jump,
            crouch,
            r#use,
            fire,
            weapon: entry.weapon,
            next_weapon,
            fly,
            go_to,
        }
    }
}

impl From<&Input> for Entry {
    fn from(input: &Input) -> Self {
        let [forward, strafe, turn, pitch] = [input.forward, input.strafe, input.turn, input.pitch]
            .map(|value| (value != 0.0).then_some(value));
        let [run, jump, crouch, r#use, fire, next_weapon, fly] =
            [input.run, input.jump, input.crouch, input.r#use, input.fire, input.next_weapon, input.fly]
                .map(|held| held.then_some(true));
        let go_to = input.go_to.as_deref().map(|pose| Box::new(pose.into()));
        Self {
            ticks: None,
            forward,
            strafe,
            turn,
            pitch,
            run,
            jump,
            crouch,
            r#use,
            fire,
            weapon: input.weapon,
            next_weapon,
            fly,
            go_to,
        }
    }
}

impl From<&WrittenPose> for Pose {
    fn from(pose: &WrittenPose) -> Self {
        let at = pose.at.map(|at| at.plan().into());
        let z = pose.at.and_then(Place::z);
        Self { at, z, sector: pose.sector.clone().map(|id| id.0), angle: pose.angle, pitch: pose.pitch }
    }
}

impl From<&Pose> for WrittenPose {
    fn from(pose: &Pose) -> Self {
        let at = pose.at.map(|[x, y]| pose.z.map_or(Place::Plan([x, y]), |z| Place::Space([x, y, z])));
        Self { at, sector: pose.sector.clone().map(Id), angle: pose.angle, pitch: pose.pitch }
    }
}
