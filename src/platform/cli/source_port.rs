//! Accepts a command line in the style of Doom's source ports, which is what level editors pass to their test engine.

use std::ffi::OsString;

use crate::map::load::Format;

/// The ports' flags that have no counterpart here. They are skipped, along with their values.
const IGNORED: [&str; 9] =
    ["-deh", "-bex", "-complevel", "-cl", "-fast", "-respawn", "-nomusic", "-nosound", "-window"];

/// Rewrites any flags in the ports' style as this program's own. The last `-file`, or else the `-iwad`, becomes the map,
/// unless the command line names one already.
pub fn translate(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments = arguments.peekable();
    let mut translated = Vec::new();
    let mut files = Vec::new();
    while let Some(argument) = arguments.next() {
        let flag = argument.to_string_lossy().to_lowercase();
        let is_value = |next: &OsString| !next.to_string_lossy().starts_with(['-', '+']);
        // An editor passes an empty value for a list that has nothing in it.
        let mut values = std::iter::from_fn(|| arguments.next_if(is_value)).filter(|value| !value.is_empty());
        match &*flag {
            "-iwad" => _ = files.splice(..0, values.next()),
            "-file" | "-merge" => files.extend(values),
            "-warp" | "+map" => {
                translated.extend(["--level".into(), level_name(&values.take(2).collect::<Vec<_>>())])
            }
            "-skill" => translated.push("--skill".into()),
            "-nomonsters" => translated.push("--peaceful".into()),
            _ if IGNORED.contains(&&*flag) => {
                values.for_each(drop);
                log::warn!("{flag} is ignored");
            }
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

/// Converts the values of `-warp`: a number for `MAP01`, two for `E1M1`, or a name.
fn level_name(values: &[OsString]) -> OsString {
    let numbers: Option<Vec<u32>> = values.iter().map(|value| value.to_str()?.parse().ok()).collect();
    match numbers.as_deref() {
        Some([map]) => format!("MAP{map:02}").into(),
        Some([episode, map]) => format!("E{episode}M{map}").into(),
        _ => values.first().cloned().unwrap_or_default(),
    }
}
