//! Reads a file with one very long list, a part at a time, so that its syntax tree never has to fit in memory.

use std::ops::Range;

use jsonc_parser::tokens::Token;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::read::read;
use super::syntax::tokens;
use crate::map::Problem;

/// A batch ends with the first item that takes it past this many bytes.
const BATCH_BYTES: usize = 1 << 20;

/// Works like [`read`] for an object whose `key` holds a long list. The file is read once for each batch of the list,
/// with the other batches left out, and `append` adds each later result to the first.
pub fn read_in_batches<T: JsonSchema + DeserializeOwned>(
    text: &str,
    newest_version: u32,
    key: &str,
    append: impl Fn(&mut T, T),
) -> (Option<T>, Vec<Problem>) {
    let whole_text = || std::iter::once(0..text.len()).collect();
    let batches: Vec<Range<usize>> = find_batches(text, key).unwrap_or_else(whole_text);
    let before = &text[..batches[0].start];
    let after = &text[batches[batches.len() - 1].end..];
    let mut result = None;
    for batch in batches {
        let (value, mut report) = read(&[before, &text[batch.clone()], after].concat(), newest_version);
        let offset_in_file = |offset: usize| match offset.checked_sub(before.len()) {
            None => offset,
            Some(within) if within <= batch.len() => batch.start + within,
            Some(within) => text.len() - after.len() + within - batch.len(),
        };
        for span in report.problems.iter_mut().filter_map(|problem| problem.span.as_mut()) {
            *span = offset_in_file(span.start)..offset_in_file(span.end);
        }
        match (value, &mut result) {
            (Some(value), Some(first)) if report.problems.is_empty() => append(first, value),
            (Some(value), None) if report.problems.is_empty() => result = Some(value),
            _ => return (None, report.problems),
        }
    }
    (result, Vec::new())
}

/// Divides the contents of the list at a top-level key into byte ranges of whole items. Returns `None` if there is no
/// such list, or if the text around it is too long to be read again with each batch.
fn find_batches(text: &str, key: &str) -> Option<Vec<Range<usize>>> {
    let mut depth = 0;
    let mut last_name = None;
    let mut batch_start = None;
    let mut batches = Vec::new();
    for (token, span) in tokens(text) {
        match (token, batch_start) {
            (Token::String(name), None) if depth == 1 => last_name = Some(name),
            (Token::OpenBracket, None) if depth == 1 && last_name.as_deref() == Some(key) => {
                depth += 1;
                batch_start = Some(span.end);
            }
            (Token::Comma, Some(start)) if depth == 2 && span.end - start > BATCH_BYTES => {
                batches.push(start..span.end);
                batch_start = Some(span.end);
            }
            (Token::CloseBracket, Some(start)) if depth == 2 => {
                batches.push(start..span.start);
                return (batches[0].start + text.len() - span.start <= BATCH_BYTES).then_some(batches);
            }
            (Token::OpenBrace | Token::OpenBracket, _) => depth += 1,
            (Token::CloseBrace | Token::CloseBracket, _) => depth -= 1,
            _ => {}
        }
    }
    None
}
