//! How a session writes a saved game, and finds the level again to resume from one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::rules::{Error, RestoreError, Snapshot, World};
use super::saved_game::{LoadError, SavedGame};
use super::session::{Origin, Session};
use crate::files::{is_same_path, name_from_path, normalised};
use crate::level::Level;
use crate::map::load::OpenOptions;
use crate::{Frame, Map};

impl Session {
    /// Returns the text of a saved game, with some data of your own in it. It holds the JSON of a map that has no file, so a
    /// generated level comes back too. Its images and sounds are not saved, so make every generated map with the same
    /// [`FileSource`](crate::FileSource).
    ///
    /// ```
    /// # let map = sectorcast::Map::from_json(r#"{ "sectors": [{ "outline": { "rect": [0, 0, 8, 6] } }] }"#);
    /// let mut session = sectorcast::Session::new(map, &Default::default())?;
    /// let pet = session.world_mut().spawn("spider", [2.0, 2.0])?;
    /// let text = session.save(&("Boris", pet))?;
    /// session.world_mut().remove(pet)?;
    ///
    /// let (name, pet): (String, sectorcast::ThingHandle) = session.load(&text)?;
    /// assert_eq!((&*name, session.world().thing(pet)?.kind), ("Boris", "spider"));
    /// # Ok::<(), sectorcast::Error>(())
    /// ```
    pub fn save(&self, data: &impl Serialize) -> Result<String, Error> {
        let data = serde_json::to_value(data)
            .map_err(|error| Error::Invalid(format!("the data cannot be saved: {error}")))?;
        Ok(SavedGame { data, ..self.saved_game(None) }.to_json())
    }

    /// Resumes a game from the text that [`save`](Self::save) returned, and returns your data. After an error, the session goes
    /// on as it was.
    pub fn load<T: DeserializeOwned>(&mut self, text: &str) -> Result<T, Error> {
        let invalid = |error: LoadError| Error::Invalid(error.to_string());
        let saved = SavedGame::parse(text).map_err(invalid)?;
        let data = T::deserialize(&saved.data)
            .map_err(|error| Error::Invalid(format!("the saved data does not fit: {error}")))?;
        self.resume(&saved).map_err(invalid)?;
        Ok(data)
    }

    /// Returns a saved game with a small image of what a camera sees.
    #[cfg(feature = "cli")]
    pub(crate) fn saved_game_with_thumbnail(
        &self,
        renderer: &mut crate::Renderer,
        camera: &crate::Camera,
    ) -> SavedGame {
        use crate::render::{DrawOptions, Waiting};
        let mut thumbnail = Frame::new(192, 108);
        let options = DrawOptions { waiting: Waiting::Never, ..DrawOptions::default() };
        renderer.draw(self.world.drawn_scene(), camera, &mut thumbnail, options);
        self.saved_game(Some(&thumbnail))
    }

    pub(crate) fn saved_game(&self, thumbnail: Option<&Frame>) -> SavedGame {
        let source = &self.map.source;
        let path = normalised(source.path.as_deref().unwrap_or(Path::new("demo")));
        let file = path.strip_prefix(normalised(self.folder())).unwrap_or(&path);
        SavedGame {
            game: source.game.as_ref().map(|game| game.keys.title.clone()),
            level_name: self.map.title().to_owned(),
            file: name_from_path(file),
            wad_level: source.options.level.clone(),
            is_first_map: source.game.is_none() && source.path == self.origin.path,
            carried: self.map.carried_items.clone(),
            map_text: source.text().json.clone().filter(|_| source.path.is_none() && source.game.is_none()),
            data: Value::Null,
            thumbnail: thumbnail.map(|frame| BASE64_STANDARD.encode(frame.to_png())),
            world: self.world.snapshot(),
        }
    }

    /// Resumes a saved game. If that fails, the session goes on as it was.
    pub(crate) fn resume(&mut self, saved: &SavedGame) -> Result<(), LoadError> {
        self.enter_saved_level(saved, World::restore)
    }

    /// Starts the level of a saved game afresh, with what the player had on entering it.
    #[cfg(feature = "app")]
    pub(crate) fn restart_saved_level(&mut self, saved: &SavedGame) -> Result<(), LoadError> {
        self.enter_saved_level(saved, World::start_as_in)
    }

    /// Starts again from the map that the session began with.
    #[cfg(feature = "app")]
    pub(crate) fn start_new_game(&mut self) -> Result<(), crate::BrokenMap> {
        let Origin { path, options } = &self.origin;
        let map = self.other_map(path.clone(), options, &[]);
        let world = World::with_options(map.as_ref().unwrap_or(&self.map), &self.world.options())?;
        self.switch_to(map, world);
        Ok(())
    }

    /// Returns the folder that a save's `file` starts from.
    fn folder(&self) -> &Path {
        let first = self.origin.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        self.map.source.game.as_deref().map_or(first, |game| game.folder())
    }

    fn enter_saved_level(
        &mut self,
        saved: &SavedGame,
        build: fn(Arc<Level>, &Snapshot) -> Result<World, RestoreError>,
    ) -> Result<(), LoadError> {
        if saved.game.as_ref() != self.map.source.game.as_ref().map(|game| &game.keys.title) {
            let owner = saved
                .game
                .as_ref()
                .map_or(format!("the map {:?}", saved.file), |title| format!("the game {title:?}"));
            return Err(LoadError::OtherGame(owner));
        }
        let (map, name) = match saved.map_text.as_ref().filter(|_| saved.game.is_none()) {
            Some(text) => (self.other_generated_map(text, &saved.carried), format!("{:?}", saved.level_name)),
            None => (self.other_map_of(saved), format!("{:?}", saved.file)),
        };
        let level = map
            .as_ref()
            .unwrap_or(&self.map)
            .playable_level()
            .map_err(|_| LoadError::LevelBroken(name.clone()))?;
        let world = build(level, &saved.world).map_err(|error| match error {
            RestoreError::LevelChanged => LoadError::LevelChanged(name),
            RestoreError::Damaged => LoadError::Damaged,
        })?;
        self.switch_to(map, world);
        Ok(())
    }

    /// Compiles a map that has no file, unless it is the one that is running. Its images come from the running map's files,
    /// or else from the first map's.
    fn other_generated_map(&self, text: &str, carried: &[String]) -> Option<Map> {
        let source = &self.map.source;
        let is_running = source.text().json.as_deref() == Some(text) && self.map.carried_items == carried;
        let files = source.options.files.clone().over(self.origin.options.files.clone());
        (!is_running).then(|| Map::from_json_with(text, files).carrying(carried.to_vec()))
    }

    /// Opens the file of a saved game's level, unless that is running or is built in.
    fn other_map_of(&self, saved: &SavedGame) -> Option<Map> {
        let Origin { path: first, options } = &self.origin;
        let is_built_in = first.is_none() && saved.game.is_some();
        let path = if saved.is_first_map || is_built_in {
            first.clone()
        } else {
            Some(self.folder().join(&saved.file))
        };
        let options = if path == *first { options.clone() } else { options.for_other_file() };
        self.other_map(path, &OpenOptions { level: saved.wad_level.clone(), ..options }, &saved.carried)
    }

    /// Opens a map, unless it is the one that is running or has no file.
    fn other_map(&self, path: Option<PathBuf>, options: &OpenOptions, carried: &[String]) -> Option<Map> {
        let source = &self.map.source;
        let path = path?;
        let is_running = source.path.as_deref().is_some_and(|running| is_same_path(running, &path))
            && source.options.level == options.level
            && self.map.carried_items == carried;
        (!is_running).then(|| Map::open_carrying(&path, options, carried.to_vec()))
    }

    fn switch_to(&mut self, map: Option<Map>, mut world: World) {
        world.avoid_handles_of(&self.world);
        match map {
            Some(map) => self.replace_map(map, world),
            None => self.replace_world(world),
        }
    }
}
