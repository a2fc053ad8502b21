//! Parses JSON syntax. Comments and trailing commas are allowed, but no other extensions are.

use std::collections::HashMap;
use std::ops::Range;

use jsonc_parser::errors::{ParseError, ParseErrorKind as Kind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, ast};

use crate::map::{Code, Key, KeyPath, Problem, limits};

const STRICT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn parse(text: &str) -> Result<ast::Value<'_>, Box<Problem>> {
    check_limits(text)?;
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &STRICT);
    parsed.map_err(|error| syntax_problem(&error, text))?.value.ok_or_else(|| {
        let help = "it should hold a JSON object; for a map, `sectorcast new FILE` writes one to start from";
        Box::new(Problem::new(Code::Syntax, KeyPath::default(), "the file is empty", help).spanning(0..0))
    })
}

/// Returns each token with its byte range, skipping comments and stopping at the first invalid token.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token<'_>, Range<usize>)> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    std::iter::from_fn(move || Some((scanner.scan().ok()??, scanner.token_start()..scanner.token_end())))
        .filter(|(token, _)| !matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)))
}

/// Checks the nesting depth and the number of values, before the parser spends stack or memory on them.
fn check_limits(text: &str) -> Result<(), Box<Problem>> {
    let mut depth = 0_usize;
    let mut values = 0_usize;
    for (token, span) in tokens(text) {
        match token {
            Token::OpenBrace | Token::OpenBracket => {
                depth += 1;
                values += 1;
            }
            Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
            // The string before a colon was counted as a value, but is a key.
            Token::Colon => values = values.saturating_sub(1),
            Token::Comma => {}
            _ => values += 1,
        }
        let (message, help) = if depth > limits::MAX_NESTING {
            (format!("this is nested deeper than the limit of {} levels", limits::MAX_NESTING), "flatten it")
        } else if values > limits::MAX_JSON_VALUES {
            (format!("the file holds more than the limit of {} values", limits::MAX_JSON_VALUES), "split it")
        } else {
            continue;
        };
        return Err(Box::new(Problem::new(Code::Limit, KeyPath::default(), message, help).spanning(span)));
    }
    Ok(())
}

/// Converts a parser error to a problem, with advice on the likely cause.
fn syntax_problem(error: &ParseError, text: &str) -> Box<Problem> {
    let start = text.floor_char_boundary(error.range().start);
    let mut span = start..text.ceil_char_boundary(error.range().end.max(start));
    let help = match error.kind() {
        _ if text[start..].starts_with(['“', '”', '„', '‘', '’']) => "use straight quotes: \"",
        _ if text[start..].starts_with(['−', '–']) => "use a plain minus sign: -",
        _ if text[start..].starts_with("```") => "remove the Markdown fence round the JSON",
        _ if ["NaN", "Inf", "-Inf"].iter().any(|word| text[start..].starts_with(word)) => {
            "write a finite number"
        }
        _ if text[start..].starts_with('#') => "a comment starts with //, and a colour goes in quotes",
        Kind::ExpectedComma => "add a comma, or close the list or object that ends here",
        Kind::UnexpectedComma => "remove this comma, or put a value before it",
        Kind::ExpectedColonAfterObjectKey => "put a colon between the key and its value",
        Kind::SingleQuotedStringsNotAllowed => "use double quotes",
        Kind::ExpectedStringObjectProperty | Kind::UnexpectedWord => "put keys and names in double quotes",
        Kind::UnterminatedArray => "close this list with ]; is the file cut off?",
        Kind::UnterminatedObject => "close this object with }; is the file cut off?",
        Kind::UnterminatedCommentBlock => "close this comment with */",
        Kind::UnexpectedCloseBrace | Kind::UnexpectedCloseBracket | Kind::MultipleRootJsonValues => {
            "check that the brackets before this pair up"
        }
        Kind::String(_) => "close the string with \", and write / in paths, not \\",
        Kind::BareDecimalPointNumbersNotAllowed
        | Kind::ExpectedDigit
        | Kind::ExpectedDigitFollowingNegativeSign
        | Kind::HexadecimalNumbersNotAllowed
        | Kind::NonFiniteNumbersNotAllowed
        | Kind::UnaryPlusNumbersNotAllowed => "write numbers like 0.5, 12 or -3",
        _ => "this is not JSON here",
    };
    if matches!(error.kind(), Kind::UnterminatedArray | Kind::UnterminatedObject) {
        span = innermost_unclosed_bracket(text).unwrap_or(span);
    }
    let message = error.kind().to_string().to_lowercase().replace("json", "JSON");
    Box::new(Problem::new(Code::Syntax, KeyPath::default(), message, help).spanning(span))
}

fn innermost_unclosed_bracket(text: &str) -> Option<Range<usize>> {
    let mut open = Vec::new();
    for (token, span) in tokens(text) {
        match token {
            Token::OpenBrace | Token::OpenBracket => open.push(span),
            Token::CloseBrace | Token::CloseBracket => {
                open.pop();
            }
            _ => {}
        }
    }
    open.pop()
}

/// Returns the byte range of the value at each path, or of its nearest ancestor if the value is absent. Scans
/// the text once, and builds no syntax tree.
pub fn spans(text: &str, paths: &[&KeyPath]) -> Vec<Option<Range<usize>>> {
    let mut found: HashMap<&[Key], Option<Range<usize>>> =
        paths.iter().flat_map(|path| path.outwards()).map(|prefix| (prefix, None)).collect();
    let mut record = |path: &[Key], span: Range<usize>| {
        if let Some(slot) = found.get_mut(path) {
            slot.get_or_insert(span);
        }
    };
    let mut path = Vec::new();
    let mut starts = Vec::new();
    let mut tokens = tokens(text).peekable();
    while let Some((token, span)) = tokens.next() {
        match (token, path.last_mut()) {
            (Token::OpenBrace | Token::OpenBracket, _) => {
                starts.push(span.start);
                path.push(Key::Index(0));
            }
            (Token::CloseBrace | Token::CloseBracket, _) => {
                path.pop();
                record(&path, starts.pop().unwrap_or(0)..span.end);
            }
            (Token::Comma, Some(Key::Index(index))) => *index += 1,
            (Token::Comma | Token::Colon, _) => {}
            (Token::String(name), Some(key)) if matches!(tokens.peek(), Some((Token::Colon, _))) => {
                *key = Key::Name(name.into_owned().into());
            }
            _ => record(&path, span),
        }
    }
    paths.iter().map(|path| path.outwards().find_map(|prefix| found[prefix].clone())).collect()
}
