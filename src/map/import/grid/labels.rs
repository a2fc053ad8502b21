//! Finds the parts of a text that label a grid, and are not its cells: a title, a header row and an index column.
//!
//! A label that can hardly be anything else is skipped, and a doubtful one is kept. Either way the user is told. The
//! messages never quote the text, because an exit may have named a file that is not a map at all.

use std::collections::HashSet;

use super::table::{BRACKETS, Layout, Line, Table, parse_cell};

/// A title or a footer has at most this many lines.
const MAX_CAPTION_LINES: usize = 8;
/// A word has at least this many different letters, and a run of labels at least this many labels.
const MIN_LENGTH: usize = 3;

/// Removes the lines of words above and below a grid.
pub fn skip_captions(lines: &mut Vec<Line>, doubts: &mut Vec<String>) {
    let written: Vec<Line> = lines.iter().copied().filter(|line| !line.text.trim().is_empty()).collect();
    let above = written.iter().take(MAX_CAPTION_LINES).take_while(|line| has_word(line.text)).count();
    let below =
        written[above..].iter().rev().take(MAX_CAPTION_LINES).take_while(|line| has_word(line.text)).count();
    let body = &written[above..written.len() - below];
    let Some(first_row) = body.first() else { return };
    // A row of cells can look like a word too, but its letters are materials that other rows also use.
    let materials: HashSet<char> =
        body.iter().flat_map(|line| line.text.chars()).filter(|letter| letter.is_alphabetic()).collect();
    let is_caption = |line: &&Line| {
        let new_letters: HashSet<char> = line
            .text
            .chars()
            .filter(|letter| letter.is_alphabetic() && !materials.contains(letter))
            .collect();
        let fits_as_row = line.text.chars().count() == first_row.text.chars().count()
            && !line.text.contains(|character: char| character == ' ' || character.is_lowercase());
        let is_walled_like_row = !line.text.contains(' ')
            && first_row.text.chars().next().is_some_and(|wall| {
                wall.is_ascii_punctuation() && line.text.starts_with(wall) && line.text.ends_with(wall)
            });
        let is_declaration =
            line.text.contains('=') && (line.text.contains(BRACKETS) || line.text.trim_end().ends_with('='));
        new_letters.len() >= MIN_LENGTH && !fits_as_row && !is_walled_like_row && !is_declaration
    };
    let captions = written[..above].iter().chain(&written[written.len() - below..]).filter(is_caption);
    for caption in captions {
        doubts.push(format!("line {} looks like a title or a header, and was skipped", caption.number));
        lines.retain(|line| line.number != caption.number);
    }
}

fn has_word(text: &str) -> bool {
    let mut words = text.split(|character: char| !character.is_alphabetic());
    words.any(|word| word.chars().take(32).collect::<HashSet<_>>().len() >= MIN_LENGTH)
}

/// Removes a table's header row and index column.
pub fn skip_header_and_index(table: &mut Table, doubts: &mut Vec<String>) {
    let [first, second, ..] = table.rows[..] else { return };
    let header = table.tokens(&first);
    if table.layout == Layout::Characters {
        return report_odd_first_row(table, doubts);
    }
    let first_column = |from_row: usize| {
        table.rows[from_row..].iter().map(|row| table.tokens(row).first().copied().unwrap_or_default())
    };
    let index_below_header = first_label(first_column(1));
    // A table that has both labels either leaves out the cell in the corner between them, or has no number there.
    let column_labels = match header.split_first() {
        _ if header.len() != table.tokens(&second).len() => &header[..],
        Some((corner, rest)) if corner.parse::<f64>().is_err() => rest,
        _ => &[],
    };
    let min_length = if header.first() == Some(&"") { 2 } else { MIN_LENGTH };
    let has_both = is_sequence(column_labels, min_length)
        && is_sequence(&first_column(1).collect::<Vec<_>>(), min_length);
    let has_names = header.len() == table.tokens(&second).len()
        && header.iter().all(|token| token.is_empty() || parse_cell(token).is_none())
        && header.iter().any(|token| !token.is_empty());
    let header_start = first_label(header.iter().copied());
    let has_header = has_both || has_names || header_start == Some("0");
    let index_start = if has_header { index_below_header } else { first_label(first_column(0)) };
    let has_index = has_both || index_start == Some("0") || (has_names && index_start.is_some());

    let verdict = |is_skipped| if is_skipped { "and was skipped" } else { "but was read as cells" };
    if has_header || header_start.is_some() {
        doubts.push(format!("line {} looks like a header, {}", first.number, verdict(has_header)));
    } else {
        report_odd_first_row(table, doubts);
    }
    if has_index || index_start.is_some() {
        doubts.push(format!("the first column looks like row numbers, {}", verdict(has_index)));
    }
    table.rows.drain(..usize::from(has_header));
    table.skipped_columns = has_index.into();
}

/// Warns about a first row that is the only one of its length, as a line with the grid's size or number would be.
fn report_odd_first_row(table: &Table, doubts: &mut Vec<String>) {
    let widths: Vec<usize> = table.rows.iter().map(|row| table.tokens(row).len()).collect();
    if let [first, second, rest @ ..] = &widths[..]
        && rest.len() >= 2
        && first != second
        && table.width_of(&table.rows[0]) != table.width_of(&table.rows[1])
        && rest.iter().all(|width| width == second)
    {
        doubts.push(format!(
            "line {} differs in length from all the others, but was read as cells",
            table.rows[0].number
        ));
    }
}

/// Returns the first of some tokens if they count upwards from 0, 1 or A, as the labels of rows or columns do.
fn first_label<'a>(tokens: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let tokens: Vec<&str> = tokens.collect();
    let starts_well = matches!(tokens[..], ["0", "1", ..] | ["1", "2", ..] | ["A", "B", ..]);
    (starts_well && is_sequence(&tokens, MIN_LENGTH)).then(|| tokens[0])
}

/// Returns whether there are at least `min_length` tokens, and they are consecutive numbers or letters in either order.
fn is_sequence(tokens: &[&str], min_length: usize) -> bool {
    let value = |token: &&str| match token.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(i64::from(*letter)),
        _ => token.parse::<i32>().ok().map(i64::from),
    };
    // A spreadsheet's columns go on from Z to AA, which need not be checked.
    let checked = if tokens.first() == Some(&"A") { 26 } else { usize::MAX };
    let values: Option<Vec<i64>> = tokens.iter().take(checked).map(value).collect();
    values.is_some_and(|values| {
        values.len() >= min_length
            && [1, -1].iter().any(|&step| values.windows(2).all(|pair| pair[1] - pair[0] == step))
    })
}
