//! Accepts a command line in the style of Doom's source ports, which is what level editors pass to their test engine.

use std::ffi::OsString;

use crate::map::load::Format;

/// The ports' flags that have no counterpart here, with the greatest number of values that each takes. They are skipped.
const IGNORED: [(&str, usize); 11] = [
    ("-deh", usize::MAX),
    ("-bex", usize::MAX),
    ("-complevel", 1),
    ("-cl", 1),
    ("+warp", 3),
    ("-fast", 0),
    ("-respawn", 0),
    ("-nomouse", 0),
    ("-nomusic", 0),
    ("-nosound", 0),
    ("-window", 0),
];

/// Rewrites any flags in the ports' style as this program's own. The last `-file`, or else the `-iwad`, becomes the map,
/// unless the command line names one already.
pub fn translate(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments = arguments.peekable();
    let mut translated = Vec::new();
    let mut files = Vec::new();
    while let Some(argument) = arguments.next() {
        let flag = argument.to_string_lossy().to_lowercase();
        let is_value = |next: &OsString| is_number(next) || !next.to_string_lossy().starts_with(['-', '+']);
        // An editor passes an empty value for a list that has nothing in it.
        let mut values = std::iter::from_fn(|| arguments.next_if(is_value)).filter(|value| !value.is_empty());
        if let Some(&(_, count)) = IGNORED.iter().find(|(ignored, _)| *ignored == flag) {
            values.take(count).for_each(drop);
            log::warn!("{flag} is ignored");
            continue;
        }
        match &*flag {
            "-iwad" => _ = files.splice(..0, values.next()),
            "-file" | "-merge" => files.extend(values),
            "-warp" | "+map" => {
                let first = values.next().unwrap_or_default();
                translated.extend(["--level".into(), level_name(first, arguments.next_if(is_number))]);
            }
            "-skill" => translated.push("--skill".into()),
            "-nomonsters" => translated.push("--peaceful".into()),
            _ => translated.push(argument),
        }
    }
    let names_a_map = translated.windows(2).any(|pair| {
        let is_wad = Format::of(pair[1].as_ref()) == Format::Wad;
        is_wad && !pair[0].to_string_lossy().starts_with("--base")
    });
    translated.extend(files.pop_if(|_| !names_a_map));
    translated.extend(files.into_iter().flat_map(|file| ["--base".into(), file]));
    translated
}

fn is_number(argument: &OsString) -> bool {
    argument.to_string_lossy().parse::<f64>().is_ok()
}

/// Converts the values of `-warp`: a number for `MAP01`, two for `E1M1`, or a name.
fn level_name(first: OsString, second: Option<OsString>) -> OsString {
    let number = |value: &OsString| value.to_str()?.parse::<u32>().ok();
    match (number(&first), second.as_ref().and_then(number)) {
        (Some(map), None) => format!("MAP{map:02}").into(),
        (Some(episode), Some(map)) => format!("E{episode}M{map}").into(),
        (None, _) => first,
    }
}
