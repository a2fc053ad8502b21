//! The syntax of UDMF: blocks of keys with values. Names know no case.

use std::borrow::Cow;

/// A top-level key is a block of that name with one key, which has no name.
pub struct Block<'a> {
    pub kind: Cow<'a, str>,
    pub keys: Vec<(Cow<'a, str>, &'a str)>,
}

pub struct Reader<'a> {
    whole: &'a str,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { whole: text, rest: text }
    }

    /// Nothing at the end of the text. An error says where and what.
    pub fn block(&mut self) -> Result<Option<Block<'a>>, String> {
        /// No engine knows a tenth as many.
        const MOST_KEYS: usize = 1024;
        let Some(kind) = self.token()? else { return Ok(None) };
        let mut block = Block { kind: lower(kind), keys: Vec::new() };
        match self.token()? {
            Some("=") => block.keys.push((Cow::Borrowed(""), self.value()?)),
            Some("{") => loop {
                match self.token()? {
                    Some("}") => break,
                    Some(_) if block.keys.len() == MOST_KEYS => {
                        return Err(self.fault(&format!("no more than the limit of {MOST_KEYS} keys")));
                    }
                    Some(key) if self.token()? == Some("=") => block.keys.push((lower(key), self.value()?)),
                    _ => return Err(self.fault("a key and =, or }")),
                }
            },
            _ => return Err(self.fault("= or {")),
        }
        Ok(Some(block))
    }

    fn value(&mut self) -> Result<&'a str, String> {
        match (self.token()?, self.token()?) {
            (Some(value), Some(";")) => {
                Ok(value.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(value))
            }
            _ => Err(self.fault("a value and ;")),
        }
    }

    fn token(&mut self) -> Result<Option<&'a str>, String> {
        loop {
            self.rest = self.rest.trim_start_matches(|letter: char| letter <= ' ');
            self.rest = match self.rest.split_at_checked(2) {
                Some(("//", comment)) => comment.split_once('\n').map_or("", |split| split.1),
                Some(("/*", comment)) => comment.split_once("*/").ok_or_else(|| self.fault("*/"))?.1,
                _ => break,
            };
        }
        let bytes = self.rest.as_bytes();
        let length = match bytes.first() {
            None => return Ok(None),
            Some(b'{' | b'}' | b'=' | b';') => 1,
            Some(b'"') => {
                let mut is_escaped = false;
                let is_end = |&byte: &u8| {
                    let was_escaped = std::mem::replace(&mut is_escaped, byte == b'\\');
                    is_escaped &= !was_escaped;
                    byte == b'"' && !was_escaped
                };
                2 + bytes[1..].iter().position(is_end).ok_or_else(|| self.fault("a closing quote"))?
            }
            Some(_) => {
                1 + bytes[1..].iter().take_while(|byte| **byte > b' ' && !b"{}=;\"/".contains(byte)).count()
            }
        };
        let token;
        (token, self.rest) = self.rest.split_at(length);
        Ok(Some(token))
    }

    fn fault(&self, wanted: &str) -> String {
        let line = self.whole[..self.whole.len() - self.rest.len()].matches('\n').count() + 1;
        format!("line {line} of its TEXTMAP should have {wanted}")
    }
}

fn lower(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        name.to_ascii_lowercase().into()
    } else {
        name.into()
    }
}

impl<'a> Block<'a> {
    /// Takes a key out, so that what is left in the end is what was not read.
    pub fn text(&mut self, key: &str) -> Option<&'a str> {
        self.keys.extract_if(.., |entry| entry.0 == key).last().map(|entry| entry.1)
    }

    /// One that is no number, or is out of range, counts as left out.
    pub fn number(&mut self, key: &str) -> Option<f64> {
        let text = self.text(key)?;
        let hexadecimal = text.strip_prefix("0x").or(text.strip_prefix("0X"));
        let number = hexadecimal
            .map_or_else(|| text.parse().ok(), |digits| u32::from_str_radix(digits, 16).ok().map(f64::from));
        number.filter(|number: &f64| number.abs() <= u32::MAX.into())
    }

    pub fn whole(&mut self, key: &str) -> i32 {
        self.number(key).unwrap_or(0.0) as i32
    }

    pub fn flag(&mut self, key: &str) -> bool {
        self.text(key).is_some_and(|text| text.eq_ignore_ascii_case("true"))
    }
}
