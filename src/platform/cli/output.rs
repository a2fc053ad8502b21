//! Helpers for what the commands print and write.

use std::io::Write;
use std::path::Path;

use super::outcome::{Failure, Outcome};
use crate::Map;
use crate::files::{check_writable, is_same_file};
use crate::map::{escaped, escaped_lines, is_unprintable};

/// Prints to stderr, with any control characters escaped. Unlike `eprintln!`, this does not panic if stderr is closed.
pub fn print_to_stderr(message: impl std::fmt::Display) {
    drop(writeln!(std::io::stderr(), "{}", escaped_lines(&message.to_string())));
}

pub fn print_problems(problems: &[crate::Problem]) {
    for problem in problems {
        print_to_stderr(format_args!("{problem}\n"));
    }
}

/// Creates a progress bar, which is visible only if stderr is a terminal.
pub fn progress(count: u64, what: &str) -> Outcome<indicatif::ProgressBar> {
    let style = indicatif::ProgressStyle::with_template(&format!(
        "{{wide_bar}} {{pos}}/{{len}} {what}, {{eta}} left"
    ));
    Ok(indicatif::ProgressBar::new(count).with_style(style.map_err(|error| error.to_string())?))
}

/// Prints one line, with any control characters escaped.
pub fn text_line(out: &mut impl Write, line: std::fmt::Arguments) -> Outcome {
    Ok(writeln!(out, "{}", escaped(&line.to_string()))?)
}

/// Prints a value as one line of JSON. The characters that JSON allows but a terminal would obey are escaped too.
pub fn json_line(out: &mut impl Write, value: &impl serde::Serialize) -> Outcome {
    let json = serde_json::to_string(value).map_err(std::io::Error::from)?;
    let mut rest = json.as_str();
    while let Some((index, character)) = rest.char_indices().find(|&(_, character)| is_unprintable(character))
    {
        write!(out, "{}\\u{:04x}", &rest[..index], u32::from(character))?;
        rest = &rest[index + character.len_utf8()..];
    }
    Ok(writeln!(out, "{rest}")?)
}

/// Checks, before any long work, that a file can be written and is not one that the map was read from.
pub fn check_output(path: &Path, map: &Map) -> Outcome {
    if map.source.reader.paths().any(|input| is_same_file(input, path)) {
        return Err(
            format!("{} is a file that the map was read from; choose another name", path.display()).into()
        );
    }
    Ok(check_writable(path)?)
}

/// Rounds to six decimal places, which hides floating-point noise. Adding zero turns -0 into 0.
pub fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

/// Returns the one of `extensions` that a path ends in, or a usage error if it ends in none of them.
pub fn extension_of(path: &Path, extensions: &[&'static str]) -> Outcome<&'static str> {
    let is = |wanted: &&str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    let wrong =
        || Failure::Usage(format!("the name {} must end in .{}", path.display(), extensions.join(" or .")));
    extensions.iter().copied().find(is).ok_or_else(wrong)
}
