//! Helpers for what the commands print and write.

use std::io::Write;

use super::outcome::{Failure, Outcome};

/// Writes to stderr. If even that is closed, there is nobody left to tell.
pub fn tell(message: impl std::fmt::Display) {
    drop(writeln!(std::io::stderr(), "{message}"));
}

/// It shows on stderr, if that is a terminal.
pub fn progress(count: u64, what: &str) -> Outcome<indicatif::ProgressBar> {
    let style = indicatif::ProgressStyle::with_template(&format!(
        "{{wide_bar}} {{pos}}/{{len}} {what}, {{eta}} left"
    ));
    Ok(indicatif::ProgressBar::new(count).with_style(style.map_err(|error| error.to_string())?))
}

pub fn json_line(out: &mut impl Write, value: &impl serde::Serialize) -> Outcome {
    serde_json::to_writer(&mut *out, value).map_err(std::io::Error::from)?;
    Ok(writeln!(out)?)
}

/// To a millionth, which hides the rounding of the arithmetic and nothing else.
pub fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

/// Refuses an output whose name promises another format. Returns which of the extensions it has.
pub fn extension_of(path: &std::path::Path, extensions: &[&str]) -> Outcome<usize> {
    let is = |wanted: &&str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    let wrong =
        || Failure::Usage(format!("the name {} must end in .{}", path.display(), extensions.join(" or .")));
    extensions.iter().position(is).ok_or_else(wrong)
}
