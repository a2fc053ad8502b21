//! Opens a map file of any format.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::OpenOptions;
use super::assemble::{Assembled, Mentions, assemble, is_map_text};
use super::format::{Format, find_wad};
use super::game::{BrokenGame, Game, GameLocation};
use super::images::{MapAssets, mentioned_files, read_image};
use super::reader::{FileReader, NamedFile, unreadable};
use super::resources::{read_bases, read_resource};
use crate::assets::{Font, Sound, SoundFile, SourceImage};
use crate::files::FileSource;
use crate::map::import::{self, Imported};
use crate::map::source_map::SourceMap;
use crate::map::{Code, Document, KeyPath, Problem, ReadReport, SourceText, limits};

/// The maximum size of the YAML file of a ROS map, which normally has only about seven lines.
const MAX_YAML_BYTES: usize = 16 << 10;
const DEFAULT_SKILL: u8 = 3;

/// A document with its images, and a record of where they came from.
#[derive(Debug, Default)]
pub struct Source {
    /// The whole map, with its includes and instances, or `None` if it could not be read.
    pub document: Option<Document>,
    /// The map's own file as it is written, if that is not the whole map.
    pub own_document: Option<Document>,
    pub source_map: SourceMap,
    pub mentions: Mentions,
    /// The problems that were found while the files were read.
    pub problems: Vec<Problem>,
    pub assets: MapAssets,
    /// The game that the map is a level of, and the variables that last through that game.
    pub game: Option<Arc<Game>>,
    pub lasting_variables: HashSet<String>,
    /// The path and the options that the map was opened with. A map that was given as text has no path.
    pub path: Option<PathBuf>,
    pub options: OpenOptions,
    /// The name of an imported level within its WAD.
    pub level_name: Option<String>,
    /// The reader that read the map's files, which can tell when they change.
    pub reader: FileReader,
}

impl Source {
    /// Opens a map, or a level of a game. This never fails: whatever goes wrong is listed in `problems`. Files that have
    /// not changed are shared with `previous`.
    pub fn open(path: &Path, options: &OpenOptions, previous: &MapAssets) -> Self {
        let mut reader = FileReader::new(options.files.clone());
        let source = Self::open_in_game(path, options.clone(), &mut reader, previous).unwrap_or_else(
            |(text, problems)| {
                let source_map = SourceMap::of_one_file(text, ReadReport::default());
                Self {
                    source_map,
                    problems,
                    path: Some(path.to_owned()),
                    options: options.clone(),
                    ..Self::default()
                }
            },
        );
        Self { reader, ..source }
    }

    fn open_in_game(
        path: &Path,
        mut options: OpenOptions,
        reader: &mut FileReader,
        previous: &MapAssets,
    ) -> Result<Self, BrokenGame> {
        let fail = |path: &Path, problem: Box<Problem>| {
            (SourceText { name: path.display().to_string(), json: None }, vec![*problem])
        };
        let is_first_opening = options.game.is_none();
        if is_first_opening && options.format_of(path) != Format::Wad {
            options.game =
                GameLocation::find(path, &mut options.files).map_err(|problem| fail(path, problem))?;
            reader.source = options.files.clone();
        }
        let game = options.game.clone().map(|location| Game::read(location, reader)).transpose()?;
        let mut level = path.to_owned();
        if let Some(game) = game.as_ref().filter(|_| is_first_opening)
            && (game.location.opened_as.is_some() || options.level.is_some())
        {
            level = game
                .choose_level(options.level.take().as_deref(), &options.files)
                .map_err(|problem| fail(path, problem))?;
        }
        let name = level.display().to_string();
        let source =
            Self::read(&name, &find_wad(&options.files, &level), &options, game.as_deref(), reader, previous);
        let source = source.map_err(|problem| fail(&level, problem))?;
        Ok(Self { path: Some(level), options, game, ..source })
    }

    /// Reads a map that has no file.
    pub fn from_text(name: &str, json: String, files: FileSource) -> Self {
        let mut reader = FileReader::new(files.clone());
        let source = Self::from_json(name, json, Path::new(""), None, &mut reader, &MapAssets::default());
        Self { options: OpenOptions { files, ..OpenOptions::default() }, ..source }
    }

    /// Reads a map that is built into the program, along with the files that it names.
    pub fn built_in(path: &str, files: FileSource, options: &OpenOptions) -> Self {
        let source = Self::open(
            path.as_ref(),
            &OpenOptions { files, ..OpenOptions::default() },
            &MapAssets::default(),
        );
        Self { path: None, reader: FileReader::default(), options: options.clone(), ..source }
    }

    /// Reads a map from the text of the file at `path`.
    fn from_json(
        name: &str,
        json: String,
        path: &Path,
        game: Option<&Game>,
        reader: &mut FileReader,
        previous: &MapAssets,
    ) -> Self {
        let mut source = Self::without_assets(name, json, path, game, reader);
        let Self { document: Some(document), mentions, source_map, problems, .. } = &mut source else {
            return source;
        };
        if let Some(game) = game {
            for (format, key, name) in
                [("texture", "image", &game.keys.image), ("sound", "music", &game.keys.music)]
            {
                if let Some(name) = name {
                    mentions.add(format, name, &KeyPath::top("game").key(key));
                }
            }
        }
        let folder = game.map_or(path.parent().unwrap_or(Path::new("")), Game::folder);
        let files = mentioned_files(document, mentions, &reader.source, folder);
        let mut assets = MapAssets::read(&files, source_map, reader, previous, problems);
        let mut report = |problem: Problem| {
            if !source_map.is_suppressed(problem.code, &problem.path) {
                problems.push(problem);
            }
        };
        assets.sounds = previous.sounds.read_again(mentions, folder, reader, &mut report);
        assets.fonts = previous.fonts.read_again(mentions, folder, reader, &mut report);
        Self { assets, ..source }
    }

    fn read(
        name: &str,
        path: &Path,
        options: &OpenOptions,
        game: Option<&Game>,
        reader: &mut FileReader,
        previous: &MapAssets,
    ) -> Result<Self, Box<Problem>> {
        let format = options.format_of(path);
        let folder = path.parent().unwrap_or(Path::new(""));
        let has_wad_options =
            options.level.is_some() || (options.bases().next().is_some() && format != Format::Build);
        if format != Format::Wad && has_wad_options && options.files.has_file(path) {
            return Err(unreadable("this is not a WAD or a game", "leave out --level and --base"));
        }
        let grid_image = |file: &NamedFile, reader: &mut FileReader| {
            let mut pixels_left = limits::MAX_PIXELS;
            read_image(file, reader, &mut pixels_left).map_err(|error| {
                Box::new(error.to_problem(&file.path.display().to_string(), KeyPath::default()))
            })
        };
        let imported = match format {
            Format::Json => {
                return Ok(Self::from_json(
                    name,
                    reader.read_text(path, limits::MAX_JSON_BYTES)?,
                    path,
                    game,
                    reader,
                    previous,
                ));
            }
            Format::Wad => {
                let skill = options.skill.unwrap_or(DEFAULT_SKILL).clamp(1, 5).into();
                import::doom::import(
                    &read_resource(reader, path)?,
                    &read_bases(reader, options)?,
                    options.level.as_deref(),
                    skill,
                )?
            }
            Format::Build => import::build::import(
                &reader.read(path, limits::MAX_JSON_BYTES)?,
                &read_bases(reader, options)?,
            )?,
            Format::TextGrid => {
                import::grid::from_text(&reader.read_text(path, limits::MAX_JSON_BYTES)?)?.import()?
            }
            Format::ImageGrid => {
                let file = NamedFile { path: path.to_owned(), is_outside: false };
                import::grid::from_image(&grid_image(&file, reader)?).import()?
            }
            Format::Ros => {
                let yaml = import::grid::Yaml::parse(&reader.read_text(path, MAX_YAML_BYTES)?)?;
                let file = NamedFile::new(&options.files, folder, &yaml.image);
                let mut imported = yaml.grid(&grid_image(&file, reader)?).import()?;
                imported.warnings.extend(file.warning(&yaml.image, KeyPath::default()));
                imported
            }
        };
        Self::from_import(name, imported)
    }

    /// An imported document is written out as JSON and read back, like a hand-written map. That guarantees that the
    /// file which `sectorcast import` saves behaves exactly like the original.
    fn from_import(name: &str, imported: Imported) -> Result<Self, Box<Problem>> {
        let name = imported.level.as_ref().map_or(name.to_owned(), |level| format!("{name} ({level})"));
        let json = serde_json::to_string(&imported.document).expect("documents have only string keys");
        if json.len() > limits::MAX_JSON_BYTES {
            let message = format!(
                "as a map, this would be larger than the limit of {} MiB",
                limits::MAX_JSON_BYTES >> 20
            );
            return Err(Problem::new(Code::Limit, KeyPath::default(), message, "split it").into());
        }
        drop(imported.document);
        let mut source = Self::without_assets(&name, json, Path::new(""), None, &mut FileReader::default());
        source.problems.extend(imported.warnings);
        source.level_name = imported.level;
        source.source_map.files[0].text.json = None;
        source.assets.sounds = imported
            .sounds
            .into_iter()
            .map(|(name, bytes)| (name.clone(), SoundFile::trusted(name, bytes.into())))
            .collect();
        source.assets.textures =
            imported.images.into_iter().map(|(name, image)| (name, SourceImage::new(image).into())).collect();
        Ok(source)
    }

    fn without_assets(
        name: &str,
        json: String,
        path: &Path,
        game: Option<&Game>,
        reader: &mut FileReader,
    ) -> Self {
        let Assembled { document, own_document, source_map, mentions, problems, lasting_variables } =
            assemble(name, json, path, game, reader);
        Self { document, own_document, source_map, mentions, problems, lasting_variables, ..Self::default() }
    }

    /// Returns the name and the text of the map's own file.
    pub fn text(&self) -> &SourceText {
        &self.source_map.files[0].text
    }

    pub fn font(&self) -> &Arc<Font> {
        let name = self.document.as_ref().and_then(|document| document.hud.as_ref()?.font.as_ref());
        name.and_then(|name| self.assets.fonts.get(name)).unwrap_or(Font::built_in())
    }

    /// Returns a built-in sound, or one of the map's files.
    pub fn sound(&self, name: &str) -> Option<Sound> {
        Sound::named(name).or_else(|| self.assets.sounds.get(name).cloned().map(Sound::File))
    }

    /// Returns the folder that the paths in the assembled document start from, if the map has a file.
    pub fn folder(&self) -> Option<&Path> {
        let own = self.path.as_deref()?.parent()?;
        Some(self.game.as_deref().map_or(own, Game::folder))
    }

    /// Returns whether the file is recognisably a map, even if it has errors.
    pub fn is_map(&self) -> bool {
        self.is_imported() || self.text().json.as_deref().is_some_and(is_map_text)
    }

    /// Returns whether the map was converted from another format, and so has no JSON text of its own.
    pub fn is_imported(&self) -> bool {
        self.document.is_some() && self.text().json.is_none()
    }
}
