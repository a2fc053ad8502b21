//! Splits the text lumps of Doom's source ports, such as `MAPINFO` and `TEXTURES`, into tokens.

/// A word, a number, a brace, or the inside of a quoted string. Commas and equals signs count as spaces.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub is_quoted: bool,
    /// The number of braces that the token is inside.
    pub depth: u32,
}

impl Token<'_> {
    pub fn is(&self, keyword: &str) -> bool {
        !self.is_quoted && self.text.eq_ignore_ascii_case(keyword)
    }
}

pub fn tokens(mut rest: &str) -> Vec<Token<'_>> {
    let is_space = |letter: char| letter.is_whitespace() || matches!(letter, ',' | '=');
    let mut tokens = Vec::new();
    let mut depth = 0_u32;
    loop {
        rest = rest.trim_start_matches(is_space);
        let Some(first) = rest.chars().next() else { return tokens };
        let after = |end: &str| rest.split_once(end).map_or("", |(_, after)| after);
        if first == ';' || rest.starts_with("//") {
            rest = after("\n");
        } else if rest.starts_with("/*") {
            rest = after("*/");
        } else if first == '"' {
            let mut is_escaped = false;
            let is_end = |letter: char| !std::mem::replace(&mut is_escaped, letter == '\\') && letter == '"';
            let (text, after) = rest[1..].split_once(is_end).unwrap_or((&rest[1..], ""));
            tokens.push(Token { text, is_quoted: true, depth });
            rest = after;
        } else {
            let ends_word = |letter: char| is_space(letter) || "{}\";".contains(letter);
            let (text, after) =
                rest.split_at(rest.find(ends_word).unwrap_or(rest.len()).max(first.len_utf8()));
            depth = depth.saturating_sub((first == '}').into());
            tokens.push(Token { text, is_quoted: false, depth });
            depth = depth.saturating_add((first == '{').into());
            rest = after;
        }
    }
}
