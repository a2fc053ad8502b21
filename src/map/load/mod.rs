//! The only reader of a map's files.

mod files;
mod images;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use files::Files;
use files::read_text;
pub use images::is_image_path;

use crate::assets::Image;
use crate::map::import::{self, Imported};
use crate::map::{self, Code, Document, KeyPath, Problem, ReadReport, SourceText, limits};

/// The largest WAD that is read.
const WAD_BYTES: usize = 512 << 20;
/// A ROS map's has seven lines.
const YAML_BYTES: usize = 16 << 10;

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
    pub report: ReadReport,
    /// By their paths as the document writes them.
    pub images: HashMap<String, Image>,
    pub models: HashMap<String, std::sync::Arc<crate::assets::Voxels>>,
    pub text: SourceText,
    /// Of its own file, if it has one.
    pub path: Option<PathBuf>,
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
            let mut source = Self { text: SourceText { name, json: None }, ..Self::default() };
            source.report.problems.push(*problem);
            source
        });
        Self { files, path: Some(path.to_owned()), ..source }
    }

    /// Images are read from `folder`.
    pub fn from_json(name: &str, json: String, folder: &Path, files: &mut Files) -> Self {
        let mut source = Self::without_images(name, json);
        images::read_all(&mut source, folder, files);
        source
    }

    fn read(name: &str, path: &Path, options: &OpenOptions, files: &mut Files) -> Result<Self, Box<Problem>> {
        let format = Format::of(path);
        let folder = path.parent().unwrap_or(Path::new(""));
        if format != Format::Wad && (options.level.is_some() || options.base.is_some()) && path.is_file() {
            return Err(unreadable("this is not a WAD", "leave out --level and --base"));
        }
        let image = |path: &Path, files: &mut Files| {
            images::read(path, files, &mut { limits::PIXELS }).map_err(|(code, why, help)| {
                Box::new(Problem::new(
                    code,
                    KeyPath::default(),
                    format!("the image {}: {why}", path.display()),
                    help,
                ))
            })
        };
        let imported = match format {
            Format::Json => return Ok(Self::from_json(name, read_text(path, files)?, folder, files)),
            Format::Wad => Self::read_wad(path, options, files)?,
            Format::Build => import::build::import(&files.read(path, limits::JSON_BYTES)?)?,
            Format::Text => import::grid::from_text(&read_text(path, files)?)?.import()?,
            Format::Image => import::grid::from_image(&image(path, files)?).import()?,
            Format::Ros => {
                let yaml = import::grid::Yaml::parse(&files::read_text_within(path, files, YAML_BYTES)?)?;
                yaml.grid(&image(&folder.join(&yaml.image), files)?).import()?
            }
        };
        Self::from_import(name, imported)
    }

    fn read_wad(path: &Path, options: &OpenOptions, files: &mut Files) -> Result<Imported, Box<Problem>> {
        let wad = files.read(path, WAD_BYTES)?;
        let base = options.base.as_deref().map(|base| {
            files.read(&find(base), WAD_BYTES).map_err(|mut problem| {
                problem.message = format!("the base {}: {}", base.display(), problem.message);
                problem
            })
        });
        import::doom::import(&wad, base.transpose()?.as_deref(), options.level.as_deref())
    }

    /// An import takes the same path as a typed map, text and all, so that saving it changes nothing.
    fn from_import(name: &str, imported: Imported) -> Result<Self, Box<Problem>> {
        let name =
            imported.document.name.as_ref().map_or(name.to_owned(), |level| format!("{name} ({level})"));
        let json = serde_json::to_string(&imported.document).expect("documents have only string keys");
        if json.len() > limits::JSON_BYTES {
            let message =
                format!("as a map, this would be larger than the limit of {} MiB", limits::JSON_BYTES >> 20);
            return Err(Problem::new(Code::Limit, KeyPath::default(), message, "split it").into());
        }
        drop(imported.document);
        let mut source = Self::without_images(&name, json);
        source.report.problems.extend(imported.warnings);
        source.text.json = None;
        Ok(Self { images: imported.images, ..source })
    }

    fn without_images(name: &str, json: String) -> Self {
        let (document, reading) = map::read(&json, limits::VERSION);
        Self {
            document,
            report: reading,
            text: SourceText { name: name.to_owned(), json: Some(json) },
            ..Self::default()
        }
    }
}

/// A JSON file other than a map, or all that is wrong with it.
pub fn read_json<T: schemars::JsonSchema + serde::de::DeserializeOwned>(
    path: &Path,
    newest: u32,
    check: impl Fn(&T) -> Vec<Problem>,
) -> Result<T, Vec<Problem>> {
    let mut text = SourceText { name: path.display().to_string(), json: None };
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
    if let Some(file) = file_beside(path, name) {
        return Some((file, OpenOptions::default()));
    }
    let level = levels(path).into_iter().find(|level| level.eq_ignore_ascii_case(name))?;
    Some((path.to_owned(), OpenOptions { level: Some(level), ..options.clone() }))
}

/// Why an exit that seems meant for another file will not lead there, and what to do.
pub fn why_no_next_map(path: &Path, name: &str) -> Option<(String, String)> {
    if let Some(next) = file_beside(path, name).map(|next| find(&next)) {
        return (!next.is_file()).then(|| {
            let help = files::look_alike(&next, |_| true, [])
                .unwrap_or_else(|| "its path starts from this map's folder".to_owned());
            (format!("there is no map {name:?}"), help)
        });
    }
    let file = format!("{name}.json");
    (!is_wad(path) && file_beside(path, &file)?.is_file())
        .then(|| (format!("{name:?} has no extension, so the game ends here"), format!("write {file:?}")))
}

/// Only a name with an extension is a file's.
fn file_beside(path: &Path, name: &str) -> Option<PathBuf> {
    Path::new(name).extension().map(|_| path.with_file_name(name.replace('\\', "/")))
}

/// It goes by the name's extension.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Json,
    Wad,
    Build,
    Text,
    Image,
    Ros,
}

impl Format {
    fn of(path: &Path) -> Self {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "wad" => Self::Wad,
            "map" => Self::Build,
            "txt" | "csv" | "grid" => Self::Text,
            "png" | "pgm" | "pbm" | "ppm" | "pnm" | "bmp" | "jpg" | "jpeg" => Self::Image,
            "yaml" | "yml" => Self::Ros,
            _ => Self::Json,
        }
    }
}

fn is_wad(path: &Path) -> bool {
    Format::of(path) == Format::Wad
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
