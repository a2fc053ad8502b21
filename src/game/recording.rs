//! Reads and writes input files, which hold the inputs of a recorded game or of a hand-written test.

use std::path::Path;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::files::FileSource;
use crate::map::document::{Id, Place};
use crate::map::load::{FileReader, parse_json_file};
use crate::map::{Code, KeyPath, Problem, read_in_batches};
use crate::{Input, PlayOptions, Pose, World};

const VERSION: u32 = 2;
/// The most ticks that an input file may hold, which is one day of play.
pub const MAX_TICKS: u64 = 24 * 60 * 60 * 60;
/// The largest input file. It has room for a day in which every tick has the longest entry that a player can cause.
const MAX_BYTES: usize = 1 << 30;

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Recording {
    #[schemars(range(min = 1))]
    version: Option<u32>,
    /// The file name of the map that the recording starts in, and the level's name in its WAD or its game.
    pub map: Option<String>,
    pub level: Option<String>,
    #[schemars(range(min = 0, max = u32::MAX))]
    seed: Option<u32>,
    peaceful: Option<bool>,
    #[schemars(range(min = 1, max = 5))]
    pub skill: Option<u8>,
    /// Whether the view was sheared, which limits the pitch. It always was in format 1.
    shear: Option<bool>,
    start: Option<WrittenPose>,
    /// The counts of the items that the player starts with, where they differ from the map's.
    items: Option<IndexMap<String, f64>>,
    /// The name of the weapon in the player's hand at the start.
    weapon: Option<String>,
    /// The names of the items that the player brought from earlier maps, which the map has to be compiled with.
    carried: Option<Vec<String>>,
    /// The values that the game's lasting variables start with.
    variables: Option<IndexMap<String, f64>>,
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
    /// Returns a recording without inputs, which starts with the player as they are in a world of `map`.
    #[cfg(feature = "app")]
    pub fn starting_from(map: &crate::Map, world: &World) -> Self {
        let file_name = map.source.path.as_ref().and_then(|path| path.file_name());
        let items = world.changed_items();
        let is_lasting = |(name, _): &(&str, f64)| map.source.lasting_variables.contains(*name);
        let variables: IndexMap<_, _> =
            world.variables().filter(is_lasting).map(|(name, value)| (name.to_owned(), value)).collect();
        let game = map.source.game.as_ref().zip(map.source.path.as_ref());
        let in_game = game.and_then(|(game, path)| {
            Some(path.strip_prefix(game.folder()).ok()?.to_string_lossy().into_owned())
        });
        Self {
            version: Some(VERSION),
            map: Some(file_name.map_or("demo".into(), |name| name.to_string_lossy().into_owned())),
            level: in_game.or(map.source.options.level.clone()),
            seed: Some(world.options().seed),
            skill: map.source.options.skill,
            peaceful: world.options().peaceful.then_some(true),
            shear: world.options().shear.then_some(true),
            start: Some((&world.pose()).into()),
            items: (!items.is_empty()).then_some(items),
            weapon: world.weapon().map(str::to_owned),
            carried: (!map.carried_items.is_empty()).then(|| map.carried_items.clone()),
            variables: (!variables.is_empty()).then_some(variables),
            inputs: Vec::new(),
        }
    }

    pub fn open(path: &Path) -> Result<Self, Vec<Problem>> {
        Self::open_in(FileSource::default(), path)
    }

    pub fn open_in(files: FileSource, path: &Path) -> Result<Self, Vec<Problem>> {
        let contents = FileReader::new(files).read_text(path, MAX_BYTES);
        let append = |first: &mut Self, next: Self| first.inputs.extend(next.inputs);
        let (recording, problems) = parse_json_file(path.display().to_string(), contents, |text| {
            match read_in_batches(text, VERSION, "inputs", append) {
                (Some(recording), _) if recording.ticks() > MAX_TICKS => {
                    let message = format!("the inputs last longer than the limit of {MAX_TICKS} ticks");
                    (None, vec![Problem::new(Code::Limit, KeyPath::top("inputs"), message, "shorten them")])
                }
                outcome => outcome,
            }
        });
        recording.ok_or(problems)
    }

    /// Puts the player of a new world into the state in which the recording starts. Recording and replaying both begin
    /// with this, which is what makes their ticks equal. The error is a message for the user.
    pub fn apply_start(&self, world: &mut World) -> Result<(), String> {
        if let Some(start) = self.start() {
            world.place(&start).map_err(|error| error.to_string())?;
        }
        world.set_lasting_variables(self.variables.clone().into_iter().flatten());
        world.set_items(self.items.iter().flatten(), self.weapon.as_deref())
    }

    pub fn carried_items(&self) -> Vec<String> {
        self.carried.clone().unwrap_or_default()
    }

    pub fn start(&self) -> Option<Pose> {
        self.start.as_ref().map(Pose::from)
    }

    pub fn options(&self) -> PlayOptions {
        let shear = self.shear.unwrap_or(self.version == Some(1));
        PlayOptions { peaceful: self.peaceful == Some(true), seed: self.seed.unwrap_or(0), shear }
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
}

/// Returns the entry of `inputs` that holds an input for some ticks, as one line of JSON.
#[cfg(feature = "app")]
pub fn entry_json(input: &Input, ticks: u32) -> String {
    crate::map::inline_json(&Entry { ticks: (ticks != 1).then_some(ticks), ..input.into() })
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
