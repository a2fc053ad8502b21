//! Parses the syntax of a UDMF `TEXTMAP` lump: blocks of keys and values. Names are case-insensitive.

use std::borrow::Cow;

/// A UDMF block, such as `vertex { x = 0; y = 0; }`, with its names in lower case. A top-level assignment,
/// such as `namespace = "doom";`, becomes a block of that kind with a single key whose name is empty.
pub struct Block<'a> {
    pub kind: Cow<'a, str>,
    pub keys: Vec<(Cow<'a, str>, &'a str)>,
}

/// Reads the blocks of a `TEXTMAP` lump one at a time.
pub struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    /// Returns the next block, or `None` at the end of the text. An error gives the line number and what
    /// was expected there.
    pub fn next_block(&mut self) -> Result<Option<Block<'a>>, String> {
        /// The limit on the number of keys in one block, which is far more than any Doom engine defines.
        const MAX_KEYS: usize = 1024;
        let Some(kind) = self.token()? else { return Ok(None) };
        let mut block = Block { kind: to_lowercase(kind), keys: Vec::new() };
        match self.token()? {
            Some("=") => block.keys.push((Cow::Borrowed(""), self.value()?)),
            Some("{") => loop {
                match self.token()? {
                    Some("}") => break,
                    Some(_) if block.keys.len() == MAX_KEYS => {
                        return Err(self.syntax_error(&format!("no more than the limit of {MAX_KEYS} keys")));
                    }
                    Some(key) if self.token()? == Some("=") => {
                        block.keys.push((to_lowercase(key), self.value()?))
                    }
                    _ => return Err(self.syntax_error("a key and =, or }")),
                }
            },
            _ => return Err(self.syntax_error("= or {")),
        }
        Ok(Some(block))
    }

    fn value(&mut self) -> Result<&'a str, String> {
        match (self.token()?, self.token()?) {
            (Some(value), Some(";")) => {
                Ok(value.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(value))
            }
            _ => Err(self.syntax_error("a value and ;")),
        }
    }

    /// Skips white space and comments, and returns the next token, or `None` at the end of the text.
    fn token(&mut self) -> Result<Option<&'a str>, String> {
        loop {
            self.rest = self.rest.trim_start_matches(|letter: char| letter <= ' ');
            self.rest = match self.rest.split_at_checked(2) {
                Some(("//", comment)) => comment.split_once('\n').map_or("", |split| split.1),
                Some(("/*", comment)) => comment.split_once("*/").ok_or_else(|| self.syntax_error("*/"))?.1,
                _ => break,
            };
        }
        let bytes = self.rest.as_bytes();
        let length = match bytes.first() {
            None => return Ok(None),
            Some(b'{' | b'}' | b'=' | b';') => 1,
            Some(b'"') => {
                let mut is_escaped = false;
                let is_closing_quote = |&byte: &u8| {
                    let was_escaped = is_escaped;
                    is_escaped = byte == b'\\' && !was_escaped;
                    byte == b'"' && !was_escaped
                };
                2 + bytes[1..]
                    .iter()
                    .position(is_closing_quote)
                    .ok_or_else(|| self.syntax_error("a closing quote"))?
            }
            Some(_) => {
                1 + bytes[1..].iter().take_while(|byte| **byte > b' ' && !b"{}=;\"/".contains(byte)).count()
            }
        };
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest;
        Ok(Some(token))
    }

    fn syntax_error(&self, expected: &str) -> String {
        let line = self.text[..self.text.len() - self.rest.len()].matches('\n').count() + 1;
        format!("line {line} of its TEXTMAP should have {expected}")
    }
}

fn to_lowercase(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        name.to_ascii_lowercase().into()
    } else {
        name.into()
    }
}

impl<'a> Block<'a> {
    /// Removes a key from the block and returns its last value. The keys that remain after parsing are the
    /// ones that the importer does not support.
    pub fn take_text(&mut self, key: &str) -> Option<&'a str> {
        self.keys.extract_if(.., |entry| entry.0 == key).last().map(|entry| entry.1)
    }

    /// Removes a key and returns its value as a number, or `None` if it is missing, not a number or out of range.
    pub fn take_number(&mut self, key: &str) -> Option<f64> {
        let text = self.take_text(key)?;
        let hexadecimal = text.strip_prefix("0x").or(text.strip_prefix("0X"));
        let number = hexadecimal
            .map_or_else(|| text.parse().ok(), |digits| u32::from_str_radix(digits, 16).ok().map(f64::from));
        number.filter(|number: &f64| number.abs() <= u32::MAX.into())
    }

    /// Removes a key and returns its value as an integer, or 0 if the value is missing or invalid.
    pub fn take_integer(&mut self, key: &str) -> i32 {
        self.take_number(key).unwrap_or(0.0) as i32
    }

    /// Removes a key and returns whether its value is `true`.
    pub fn take_flag(&mut self, key: &str) -> bool {
        self.take_text(key).is_some_and(|text| text.eq_ignore_ascii_case("true"))
    }
}
