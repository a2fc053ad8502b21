//! Helpers for what the commands print and write.

use std::io::Write;

use super::outcome::{Failure, Outcome};

/// Prints a line to stderr. Unlike `eprintln!`, this does not panic if stderr is closed.
pub fn print_to_stderr(message: impl std::fmt::Display) {
    drop(writeln!(std::io::stderr(), "{message}"));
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

pub fn json_line(out: &mut impl Write, value: &impl serde::Serialize) -> Outcome {
    serde_json::to_writer(&mut *out, value).map_err(std::io::Error::from)?;
    Ok(writeln!(out)?)
}

/// Rounds to six decimal places, which hides floating-point noise. Adding zero turns -0 into 0.
pub fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

/// Returns the index of a path's extension in a list, or a usage error if the path has none of those extensions.
pub fn extension_of(path: &std::path::Path, extensions: &[&str]) -> Outcome<usize> {
    let is = |wanted: &&str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    let wrong =
        || Failure::Usage(format!("the name {} must end in .{}", path.display(), extensions.join(" or .")));
    extensions.iter().position(is).ok_or_else(wrong)
}
