//! Makes text from a map safe to print. A control character in an id or a message could otherwise clear the terminal,
//! change its title, or forge a line of output.

use std::borrow::Cow;

/// Returns whether a character controls the terminal, or reorders or breaks the text around it.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Returns a text on one line, with each unprintable character written as an escape such as `\n` or `\u{1b}`.
pub fn escaped(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut result = String::new();
    for character in text.chars() {
        if is_unprintable(character) {
            result.extend(character.escape_default());
        } else {
            result.push(character);
        }
    }
    result.into()
}

/// Works like [`escaped`], but keeps the text's line breaks.
pub fn escaped_lines(text: &str) -> String {
    text.split('\n').map(escaped).collect::<Vec<_>>().join("\n")
}
