//! Writes a recording while it is being played. The file is complete after every tick, so it survives a closed
//! terminal, a lost display and even a crash.

use std::path::PathBuf;

use crate::files::GrowingFile;
use crate::game::{MAX_TICKS, Recording, Session, entry_json};
use crate::map::tidy_json;
use crate::{Input, World};

const ENDING: &str = "\n  ]\n}\n";

pub struct Recorder {
    path: PathBuf,
    /// The text of the file up to its first input.
    header: String,
    /// The file is created at the first tick, so that a game which never starts leaves an older recording alone.
    file: Option<GrowingFile>,
    /// The latest input, and for how many ticks in a row it has been given. A run of equal inputs is one entry.
    run: Option<(Input, u32)>,
    ticks: u64,
    /// Whether the recording has been ended on purpose.
    is_stopped: bool,
    /// Why the recording has stopped, if it has.
    pub error: Option<String>,
}

impl Recorder {
    /// Starts the session's map again, with the player's present position and items, and records from there on.
    pub fn start(path: PathBuf, session: &mut Session) -> Self {
        let start = Recording::starting_from(&session.map, &session.world);
        let restart = || {
            let mut world =
                World::with_options(&session.map, &start.options()).map_err(|broken| broken.to_string())?;
            start.apply_start(&mut world).map(|()| world)
        };
        let error = restart().map(|world| session.world = world).err();
        let without_inputs = tidy_json(&start);
        let header = without_inputs.trim_end_matches(['\n', '}', ']']).to_owned();
        Self { path, header, file: None, run: None, ticks: 0, is_stopped: false, error }
    }

    /// Starts the recording again after a reload, because the inputs so far belong to another version of the map.
    pub fn restart(&mut self, session: &mut Session) {
        *self = Self::start(std::mem::take(&mut self.path), session);
    }

    /// Ends the recording, because the game goes on from another world.
    pub fn stop(&mut self) {
        self.is_stopped = true;
    }

    /// Appends one tick, unless the recording has stopped.
    pub fn push(&mut self, input: &Input) {
        if self.error.is_none() && !self.is_stopped {
            self.error = self.write(input).err();
        }
    }

    fn write(&mut self, input: &Input) -> Result<(), String> {
        if self.ticks == MAX_TICKS {
            return Err("the recording has reached its limit of one day".to_owned());
        }
        self.ticks += 1;
        let mut text = String::new();
        let ticks = match self.run.take() {
            Some((latest, ticks)) if latest == *input => ticks + 1,
            Some((latest, ticks)) => {
                text = format!("\n    {},", entry_json(&latest, ticks));
                1
            }
            None => 1,
        };
        let finished_length = text.len();
        text += &format!("\n    {}{ENDING}", entry_json(input, ticks));
        self.run = Some((input.clone(), ticks));
        self.file()?.extend(text.as_bytes(), finished_length)
    }

    fn file(&mut self) -> Result<&mut GrowingFile, String> {
        let file =
            self.file.take().map_or_else(|| GrowingFile::create(&self.path, &self.header, ENDING), Ok)?;
        Ok(self.file.insert(file))
    }

    /// Makes sure that the file exists even if no tick has run, and returns why the recording stopped early, if it did.
    #[cfg(feature = "window")]
    pub fn finish(mut self) -> Result<(), String> {
        self.error.take().map_or_else(|| self.file().map(drop), Err)
    }
}
