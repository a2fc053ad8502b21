//! The only reader of a map's files.

mod files;
mod images;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use files::Files;
use files::read_text;
pub use images::is_image_path;

use crate::assets::Image;
use crate::import::{self, Imported};
use crate::map::{self, Code, Document, KeyPath, Problem, Reading, Text, limits};

/// The largest WAD that is read.
const WAD_BYTES: usize = 512 << 20;

/// Which part of a file to open, where it holds more than one map or needs another file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpenOptions {
    /// The level of a WAD, such as `MAP01`. Default: its first.
    pub level: Option<String>,
    /// The WAD that holds the textures which this one lacks.
    pub base: Option<PathBuf>,
}

/// A document with its images, and where all of it came from.
#[derive(Debug, Default)]
pub struct Source {
    /// Nothing if reading stopped early.
    pub document: Option<Document>,
    pub reading: Reading,
    /// By their paths as the document writes them.
    pub images: HashMap<String, Image>,
    pub text: Text,
    pub files: Files,
    /// The items that the player comes with from the map before.
    pub brought: Vec<String>,
}

impl Source {
    /// Never fails: what goes wrong is among the reading's problems.
    pub fn open(path: &Path, options: &OpenOptions) -> Self {
        let mut files = Files::default();
        let name = path.display().to_string();
        let source = Self::read(&name, &find(path), options, &mut files).unwrap_or_else(|problem| {
            let mut source = Self { text: Text { name, json: None }, ..Self::default() };
            source.reading.problems.push(*problem);
            source
        });
        Self { files, ..source }
    }

    /// Images are read from `folder`.
    pub fn from_json(name: &str, json: String, folder: &Path, files: &mut Files) -> Self {
        let mut source = Self::without_images(name, json);
        images::read_all(&mut source, folder, files);
        source
    }

    fn read(name: &str, path: &Path, options: &OpenOptions, files: &mut Files) -> Result<Self, Box<Problem>> {
        if !is_wad(path) {
            let json = read_text(path, files)?;
            if options.level.is_some() || options.base.is_some() {
                return Err(unreadable("this is not a WAD", "leave out --level and --base"));
            }
            return Ok(Self::from_json(name, json, path.parent().unwrap_or(Path::new("")), files));
        }
        let wad = files.read(path, WAD_BYTES)?;
        let base = options.base.as_deref().map(|base| {
            files.read(&find(base), WAD_BYTES).map_err(|mut problem| {
                problem.message = format!("the base {}: {}", base.display(), problem.message);
                problem
            })
        });
        let imported = import::doom::import(&wad, base.transpose()?.as_deref(), options.level.as_deref())?;
        Ok(Self::from_import(name, imported))
    }

    /// An import takes the same path as a typed map, text and all, so that saving it changes nothing.
    fn from_import(name: &str, imported: Imported) -> Self {
        let name = format!("{name} ({})", imported.document.name.as_deref().unwrap_or_default());
        let json = serde_json::to_string(&imported.document).expect("documents have only string keys");
        let mut source = Self::without_images(&name, json);
        source.reading.problems.extend(imported.warnings);
        source.text.json = None;
        Self { images: imported.images, ..source }
    }

    fn without_images(name: &str, json: String) -> Self {
        let (document, reading) = map::read(&json, limits::VERSION);
        Self { document, reading, text: Text { name: name.to_owned(), json: Some(json) }, ..Self::default() }
    }
}

/// A JSON file other than a map, or all that is wrong with it.
pub fn read_json<T: schemars::JsonSchema + serde::de::DeserializeOwned>(
    path: &Path,
    newest: u32,
    check: impl Fn(&T) -> Vec<Problem>,
) -> Result<T, Vec<Problem>> {
    let mut text = Text { name: path.display().to_string(), json: None };
    let (value, mut problems) = match read_text(path, &mut Files::default()) {
        Ok(json) => {
            let (value, reading) = map::read::<T>(text.json.insert(json), newest);
            (value, reading.problems)
        }
        Err(problem) => (None, vec![*problem]),
    };
    problems.extend(value.iter().flat_map(check));
    text.annotate(&mut problems);
    value.filter(|_| problems.is_empty()).ok_or(problems)
}

/// The names of the levels in a WAD; none for a file of another kind, or one that cannot be read.
pub fn levels(path: &Path) -> Vec<String> {
    let path = find(path);
    let bytes = is_wad(&path).then(|| Files::default().read(&path, WAD_BYTES).ok()).flatten();
    bytes.map(|bytes| import::doom::levels(&bytes)).unwrap_or_default()
}

/// What an exit names: with an extension, a file from this map's folder; else a level of this file, if it has that.
pub fn next_map(path: &Path, options: &OpenOptions, name: &str) -> Option<(PathBuf, OpenOptions)> {
    if Path::new(name).extension().is_some() {
        return Some((path.with_file_name(name.replace('\\', "/")), OpenOptions::default()));
    }
    let level = levels(path).into_iter().find(|level| level.eq_ignore_ascii_case(name))?;
    Some((path.to_owned(), OpenOptions { level: Some(level), ..options.clone() }))
}

fn is_wad(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wad"))
}

/// A WAD that is named without a folder, and is not in this one, is looked for where Doom engines look.
fn find(path: &Path) -> PathBuf {
    if path.exists() || !is_wad(path) || path.components().count() > 1 {
        return path.to_owned();
    }
    let listed = ["DOOMWADDIR", "DOOMWADPATH"].into_iter().filter_map(std::env::var_os);
    let usual =
        ["/usr/share/games/doom", "/usr/local/share/games/doom", "/usr/share/doom"].map(PathBuf::from);
    let folders = listed.flat_map(|list| std::env::split_paths(&list).collect::<Vec<_>>()).chain(usual);
    folders.map(|folder| folder.join(path)).find(|found| found.exists()).unwrap_or_else(|| path.to_owned())
}

fn unreadable(message: impl Into<String>, help: &str) -> Box<Problem> {
    Box::new(Problem::new(Code::Unreadable, KeyPath::default(), message, help))
}
