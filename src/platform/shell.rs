//! Writes the commands that are printed for the user to copy.

/// Quotes a word, if necessary, so that the system's shell reads it as one argument.
pub fn shell_quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.:/\\".contains(letter);
    if !cfg!(windows) {
        shlex::try_quote(word).unwrap_or_default().into_owned()
    } else if word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("\"{}\"", word.replace('"', "\"\""))
    }
}
