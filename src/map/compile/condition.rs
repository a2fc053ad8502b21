//! Parses a condition: `NAME`, `not NAME`, or `NAME OP NUMBER`.

use crate::level::Comparison;

/// The longer signs come first, because the shorter ones are their starts.
const SIGNS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::NotEqual),
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];
/// The characters that a name cannot have, because they are or look like a part of a sign.
const SIGN_CHARACTERS: [char; 9] = ['=', '!', '<', '>', '≤', '≥', '≠', '&', '|'];

/// Returns the name in a condition and what it is compared with, or else advice on how to write it.
pub fn parse_condition(text: &str) -> Result<(&str, Comparison, f64), &'static str> {
    let text = text.trim();
    if text.split_whitespace().any(|word| ["and", "or"].contains(&word)) || text.contains(['&', '|']) {
        return Err(
            "write a list of conditions that must all hold; for \"or\", use \"else\" or two triggers",
        );
    }
    let negated =
        text.strip_prefix("not").filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace));
    let (name, comparison, number) = match (negated, text.find(SIGN_CHARACTERS)) {
        (None, None) => (text, Comparison::NotEqual, 0.0),
        (Some(name), None) => (name, Comparison::Equal, 0.0),
        (Some(_), Some(_)) => return Err("\"not\" goes before a name alone; use the opposite comparison"),
        (None, Some(0)) if text.starts_with('!') => return Err("write \"not NAME\""),
        (None, Some(index)) => {
            let (name, rest) = text.split_at(index);
            let signed =
                SIGNS.iter().find_map(|&(sign, comparison)| Some((comparison, rest.strip_prefix(sign)?)));
            let (comparison, number) = signed.ok_or("the comparisons are == != < <= > >=")?;
            let number = number.trim().parse().ok().filter(|number: &f64| number.is_finite());
            (name, comparison, number.ok_or("a comparison ends with one number, as in \"levers >= 3\"")?)
        }
    };
    let name = name.trim();
    if name.is_empty() || name.parse::<f64>().is_ok_and(f64::is_finite) {
        return Err("a condition starts with the name of a variable or an item");
    }
    Ok((name, comparison, number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conditions_are_read_with_any_spacing_and_near_misses_are_refused() {
        assert_eq!(parse_condition(" red-key "), Ok(("red-key", Comparison::NotEqual, 0.0)));
        assert_eq!(parse_condition("not  alarm"), Ok(("alarm", Comparison::Equal, 0.0)));
        assert_eq!(parse_condition("notes>=-1.5"), Ok(("notes", Comparison::AtLeast, -1.5)));
        for text in [
            "",
            "not",
            "a = 1",
            "a => 1",
            "a ≥ 1",
            "!a",
            "a > b",
            "a > NaN",
            "1 < a",
            "not a > 1",
            "a and b",
            "a > 1,5",
        ] {
            assert!(parse_condition(text).is_err(), "{text}");
        }
    }
}
