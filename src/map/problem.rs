//! The errors and warnings that a map can have, and helpers for wording their messages.

use std::fmt;
use std::ops::Range;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::KeyPath;
use crate::geometry::Point;

/// Whether a problem stops the map from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The map does not run.
    Error,
    /// The map runs, but probably not as its author intended.
    Warning,
}

macro_rules! codes {
    ($($severity:ident $variant:ident $name:literal,)*) => {
        /// The kinds of problem. Their names are stable, and each has an entry in `docs/problems.md`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($variant,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub fn severity(self) -> Severity {
                match self {
                    $(Self::$variant => Severity::$severity,)*
                }
            }
        }
    };
}

codes! {
    Error Unreadable "unreadable",
    Error Syntax "syntax",
    Error NewerVersion "newer-version",
    Error Limit "limit",
    Error WrongType "wrong-type",
    Error BadValue "bad-value",
    Error MissingKey "missing-key",
    Error UnknownKey "unknown-key",
    Error RepeatedKey "repeated-key",
    Error UnknownName "unknown-name",
    Error RepeatedId "repeated-id",
    Error Cycle "cycle",
    Error BadImage "bad-image",
    Error BadSound "bad-sound",
    Error BadFont "bad-font",
    Error BadCondition "bad-condition",
    Error NoArea "no-area",
    Error SelfCrossing "self-crossing",
    Error HoleOutside "hole-outside",
    Error Overlap "overlap",
    Error CeilingBelowFloor "ceiling-below-floor",
    Error NothingBehind "nothing-behind",
    Error BadOpening "bad-opening",
    Error BadLink "bad-link",
    Error BadTrigger "bad-trigger",
    Error PlayerOutside "player-outside",
    Warning AlmostTouches "almost-touches",
    Warning Unreachable "unreachable",
    Warning Impassable "impassable",
    Warning AlreadyOpen "already-open",
    Warning OnRoof "on-roof",
    Warning Outside "outside",
    Warning Stuck "stuck",
    Warning NoTarget "no-target",
    Warning NoKey "no-key",
    Warning NoExit "no-exit",
    Warning NeverTrue "never-true",
    Warning TriggerLoop "trigger-loop",
    Warning MissingGlyph "missing-glyph",
    Warning UnusedTrigger "unused-trigger",
    Warning NeverOpens "never-opens",
    Warning MisspeltItem "misspelt-item",
    Warning Sealed "sealed",
    Warning SkyUnderside "sky-underside",
    Warning UnusedMaterial "unused-material",
    Warning OutsideFolder "outside-folder",
    Warning SharedKey "shared-key",
    Warning Imported "imported",
}

/// An error or warning about a map. A problem displays like a compiler diagnostic, quoting the line that it
/// refers to, and serializes as an entry of `sectorcast check --json`.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub(crate) code: Code,
    pub(crate) message: String,
    pub(crate) help: String,
    pub(crate) path: KeyPath,
    /// The index of the map's file in which `path` is written. `None` if the path is that of the assembled document.
    pub(crate) file_index: Option<usize>,
    /// The name of that file. Empty until `SourceText::annotate` fills it in.
    pub(crate) file: String,
    /// The problem's position in the xy plane, if it has one.
    pub(crate) at: Option<Point>,
    /// The position that whatever is at `at` should move to, if that would fix the problem.
    pub(crate) destination: Option<Point>,
    /// The byte range to underline in the file. If `None`, the range is looked up from `path`.
    pub(crate) span: Option<Range<usize>>,
    pub(crate) line_and_column: Option<(usize, usize)>,
    /// The formatted text that `Display` prints. Empty until `SourceText::annotate` fills it in.
    pub(crate) report: String,
}

impl Problem {
    /// Creates a problem. `message` says what is wrong, and `help` says how to fix it.
    pub(crate) fn new(
        code: Code,
        path: KeyPath,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        let message = message.into();
        let help = help.into();
        let report = String::new();
        Self {
            code,
            message,
            help,
            path,
            file_index: None,
            file: String::new(),
            at: None,
            destination: None,
            span: None,
            line_and_column: None,
            report,
        }
    }

    pub(crate) fn at(self, point: Point) -> Self {
        Self { at: Some(point), ..self }
    }

    pub(crate) fn fixed_by_moving_to(self, destination: Option<Point>) -> Self {
        Self { destination, ..self }
    }

    /// Says that the problem's path is that in one of the map's files.
    pub(crate) fn in_file(self, index: usize) -> Self {
        Self { file_index: Some(index), ..self }
    }

    pub(crate) fn spanning(self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self }
    }

    /// Returns whether the problem is an error, which stops the map from running, or a warning.
    pub fn severity(&self) -> Severity {
        self.code.severity()
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    /// Returns the stable name of this kind of problem, such as `unknown-key`.
    pub fn code(&self) -> &str {
        self.code.name()
    }

    /// Returns the description of what is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Returns advice on how to fix the problem.
    pub fn help(&self) -> &str {
        &self.help
    }

    /// Returns the name of the file that has the problem. That may be an included file or a prefab's.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Returns the path of the offending value in its file, such as `sectors[1].ceiling`.
    pub fn path(&self) -> String {
        self.path.to_string()
    }

    /// Returns the x and y of the problem in the map, or `None` if the problem has no position.
    pub fn point(&self) -> Option<[f64; 2]> {
        self.at.map(Into::into)
    }

    /// Returns the problem's line and column in the file, counted from 1. `None` if the map is not JSON.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.line_and_column
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.report)
    }
}

impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entry = serializer.serialize_map(None)?;
        entry.serialize_entry("severity", &self.severity())?;
        entry.serialize_entry("code", self.code())?;
        entry.serialize_entry("message", &self.message)?;
        entry.serialize_entry("help", &self.help)?;
        entry.serialize_entry("file", &self.file)?;
        entry.serialize_entry("path", &self.path())?;
        entry.serialize_entry("line", &self.line_and_column.map(|(line, _)| line))?;
        entry.serialize_entry("column", &self.line_and_column.map(|(_, column)| column))?;
        entry.serialize_entry("at", &self.point())?;
        entry.end()
    }
}

/// Returns advice for an unknown name, which suggests the most similar valid name or lists the choices.
pub fn did_you_mean<'a>(wrong: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    suggest(wrong, valid).1
}

/// Returns the valid name that was probably intended (`None` if no name is similar enough to `wrong`), and
/// the advice to show to the user.
pub fn suggest<'a>(wrong: &str, valid: impl IntoIterator<Item = &'a str>) -> (Option<&'a str>, String) {
    // Comparing only the first characters of the first names keeps the search fast, even for a thousand
    // wrong names among a million valid ones.
    const MAX_CHARS: usize = 32;
    const MAX_CANDIDATES: usize = 2000;
    const MAX_LISTED: usize = 24;
    let normalise =
        |name: &str| name.chars().take(MAX_CHARS).flat_map(char::to_lowercase).collect::<String>();
    let wrong = normalise(wrong);
    let valid = valid.into_iter().take(MAX_CANDIDATES).collect::<Vec<_>>();
    let similarity = |name: &str| {
        let name = normalise(name);
        let longer = name.chars().count().max(wrong.chars().count()).max(1);
        let is_substring =
            name.len().min(wrong.len()) > 2 && (name.contains(&wrong) || wrong.contains(&name));
        let by_edits = 1.0 - strsim::osa_distance(&wrong, &name) as f64 / longer as f64;
        if is_substring { by_edits.max(0.65) } else { by_edits }
    };
    let nearest = valid.iter().rev().map(|name| (similarity(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((similarity, name)) if similarity > 0.61 => (Some(name), format!("did you mean {name:?}?")),
        Some(_) if valid.len() <= MAX_LISTED => (None, format!("the choices are {}", valid.join(", "))),
        Some((_, name)) => (None, format!("the nearest is {name:?}")),
        None => (None, "there is none to choose from".to_owned()),
    }
}

/// Returns the name in the advice that [`suggest`] has written, if it found a similar one.
#[cfg(feature = "editor")]
pub fn suggested_name(help: &str) -> Option<&str> {
    Some(help.strip_prefix("did you mean \"")?.split_once("\"?")?.0)
}

/// Rounds a number to four decimal places for use in a message, and turns -0 into 0.
pub fn tidy_number(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

/// Formats a point as a map would spell it, such as `[8, 2.5]`.
pub fn format_point(point: Point) -> String {
    format!("[{}, {}]", tidy_number(point.x), tidy_number(point.y))
}
