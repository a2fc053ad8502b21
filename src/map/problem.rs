//! What can be wrong with a map, and the words to say it in.

use std::fmt;
use std::ops::Range;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::KeyPath;
use crate::geometry::Point;

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The map does not run.
    Error,
    /// The map runs, but probably not as it was meant to.
    Warning,
}

macro_rules! codes {
    ($($severity:ident $variant:ident $name:literal,)*) => {
        /// The kinds of problem. Their names are stable, and each has an entry in the docs.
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
    Error BadImage "bad-image",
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
    Warning UnusedMaterial "unused-material",
    Warning Imported "imported",
}

/// Something wrong with a map. It displays as a compiler's message does, with the line that it is about,
/// and serializes as an entry of `sectorcast check --json`.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub(crate) code: Code,
    pub(crate) message: String,
    pub(crate) help: String,
    pub(crate) path: KeyPath,
    /// Where in the plan.
    pub(crate) at: Option<Point>,
    /// The bytes of the text, where the path alone would not find them.
    pub(crate) span: Option<Range<usize>>,
    pub(crate) line_and_column: Option<(usize, usize)>,
    pub(crate) report: String,
}

impl Problem {
    /// `message` says what is wrong, and `help` what to do.
    pub(crate) fn new(
        code: Code,
        path: KeyPath,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        let message = message.into();
        let help = help.into();
        let report = String::new();
        Self { code, message, help, path, at: None, span: None, line_and_column: None, report }
    }

    pub(crate) fn at(self, point: Point) -> Self {
        Self { at: Some(point), ..self }
    }

    pub(crate) fn spanning(self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self }
    }

    /// Whether the map still runs.
    pub fn severity(&self) -> Severity {
        self.code.severity()
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    /// A stable name for this kind of problem, such as `unknown-key`.
    pub fn code(&self) -> &str {
        self.code.name()
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it.
    pub fn help(&self) -> &str {
        &self.help
    }

    /// Where in the document, such as `sectors[1].ceiling`.
    pub fn path(&self) -> String {
        self.path.to_string()
    }

    /// Where in the plan, if it has a place there.
    pub fn point(&self) -> Option<[f64; 2]> {
        self.at.map(Into::into)
    }

    /// Where in the file, counted from 1, if the map was read from JSON.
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
        entry.serialize_entry("path", &self.path())?;
        entry.serialize_entry("line", &self.line_and_column.map(|place| place.0))?;
        entry.serialize_entry("column", &self.line_and_column.map(|place| place.1))?;
        entry.serialize_entry("at", &self.point())?;
        entry.end()
    }
}

/// Advice that names the valid name nearest to a wrong one.
pub fn did_you_mean<'a>(wrong: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    suggest(wrong, valid).1
}

/// The valid name that was probably meant, if any is that near; and advice.
pub fn suggest<'a>(wrong: &str, valid: impl IntoIterator<Item = &'a str>) -> (Option<&'a str>, String) {
    /// These two keep a thousand wrong names among a million valid ones quick.
    const LETTERS: usize = 32;
    const NAMES: usize = 2000;
    const LISTED: usize = 24;
    let plain = |name: &str| name.chars().take(LETTERS).flat_map(char::to_lowercase).collect::<String>();
    let wrong = plain(wrong);
    let valid = valid.into_iter().take(NAMES).collect::<Vec<_>>();
    let likeness = |name: &str| {
        let name = plain(name);
        let longer = name.chars().count().max(wrong.chars().count()).max(1);
        let part = name.len().min(wrong.len()) > 2 && (name.contains(&wrong) || wrong.contains(&name));
        let by_edits = 1.0 - strsim::osa_distance(&wrong, &name) as f64 / longer as f64;
        if part { by_edits.max(0.65) } else { by_edits }
    };
    let nearest = valid.iter().rev().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((likeness, name)) if likeness > 0.61 => (Some(name), format!("did you mean {name:?}?")),
        Some(_) if valid.len() <= LISTED => (None, format!("the choices are {}", valid.join(", "))),
        Some((_, name)) => (None, format!("the nearest is {name:?}")),
        None => (None, "there is none to choose from".to_owned()),
    }
}

/// A number as a person would type it, to four places.
pub fn tidy_number(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

/// A point as a person would type it.
pub fn format_point(point: Point) -> String {
    format!("[{}, {}]", tidy_number(point.x), tidy_number(point.y))
}
