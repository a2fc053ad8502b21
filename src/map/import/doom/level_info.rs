//! A level's title, sky, following levels and boss actions: from `UMAPINFO` or `MAPINFO`, or else as Doom has them.

use super::effects::NextLevel;
use super::tokens::{Token, tokens};
use super::wad::{Name, Wad};
use crate::map::document::Flag;

/// The words that begin a section of `MAPINFO`. In its older syntax, nothing else ends the section before.
const SECTIONS: [&str; 8] =
    ["map", "defaultmap", "adddefaultmap", "cluster", "clusterdef", "episode", "gameinfo", "skill"];

/// The values of `next` in `MAPINFO` that end the game instead of naming a level.
const ENDINGS: [&str; 17] = [
    "ENDGAME",
    "ENDGAME1",
    "ENDGAME2",
    "ENDGAME3",
    "ENDGAME4",
    "ENDGAMEC",
    "ENDGAMES",
    "ENDGAMEW",
    "ENDBUNNY",
    "ENDBUYSTRIFE",
    "ENDCAST",
    "ENDCHESS",
    "ENDDEMON",
    "ENDPIC",
    "ENDSEQUENCE",
    "ENDTITLE",
    "ENDUNDERWATER",
];

pub struct LevelInfo {
    pub name: Name,
    pub title: Option<String>,
    pub sky: Name,
    /// The levels that the normal exit and the secret one lead to. `None` ends the game.
    next: Option<String>,
    after_secret_exit: Option<String>,
    /// What happens when the last monster of a class dies, if that replaces Doom's own rules: the class, a line special
    /// and a tag.
    pub boss_actions: Option<Vec<(String, i32, i32)>>,
}

impl LevelInfo {
    /// `wads` runs from the lowest in priority to the highest.
    pub fn new(name: Name, wads: &[Wad]) -> Self {
        let mut info = Self {
            name,
            title: None,
            sky: standard_sky(name),
            next: standard_next(name, false),
            after_secret_exit: standard_next(name, true),
            boss_actions: None,
        };
        for wad in wads {
            if let Some(bytes) = ["UMAPINFO", "ZMAPINFO", "MAPINFO"].iter().find_map(|lump| wad.find(lump)) {
                info.read(&tokens(&encoding_rs::UTF_8.decode(bytes).0));
            }
        }
        info
    }

    /// Returns the value of a trigger's `exit` key.
    pub fn exit_to(&self, next: NextLevel) -> Flag<String> {
        let name = match next {
            NextLevel::Normal => self.next.clone(),
            NextLevel::Secret => self.after_secret_exit.clone(),
            NextLevel::Map(number) => Some(format!("MAP{number:02}")),
            NextLevel::EndGame => None,
        };
        name.map_or(Flag::Is(true), Flag::With)
    }

    fn read(&mut self, tokens: &[Token]) {
        let continues =
            |_: &Token, next: &Token| next.depth > 0 || !SECTIONS.iter().any(|word| next.is(word));
        for section in tokens.chunk_by(continues) {
            if let [keyword, name, keys @ ..] = section
                && keyword.is("map")
                && level_name(name.text) == self.name.to_string()
            {
                self.read_level(keys);
            }
        }
    }

    fn read_level(&mut self, keys: &[Token]) {
        self.title =
            keys.first().filter(|title| title.is_quoted).map(|title| title.text.into()).or(self.title.take());
        let standard = standard_next(self.name, false);
        let mut secret = Some(self.after_secret_exit.take()).filter(|secret| *secret != standard);
        for (index, key) in keys.iter().enumerate().filter(|(_, key)| !key.is_quoted) {
            let Some(value) = keys.get(index + 1) else { break };
            let level = || Some(level_name(value.text)).filter(|name| !ENDINGS.contains(&&**name));
            match &*key.text.to_lowercase() {
                "levelname" => self.title = Some(value.text.replace("\\\"", "\"")),
                "skytexture" | "sky1" => self.sky = Name::new(value.text),
                "next" => self.next = level(),
                "nextsecret" | "secretnext" => secret = Some(level()),
                "endgame" | "endcast" | "endbunny" | "endpic" if !value.is("false") => self.next = None,
                "bossaction" => {
                    let number = |offset: usize| keys.get(index + offset)?.text.parse().ok();
                    let actions = self.boss_actions.get_or_insert_default();
                    match number(2).zip(number(3)) {
                        Some((special, tag)) => actions.push((value.text.to_lowercase(), special, tag)),
                        None => actions.clear(),
                    }
                }
                _ => {}
            }
        }
        self.after_secret_exit = secret.unwrap_or_else(|| self.next.clone());
    }
}

/// Returns the name of a level's marker lump. Hexen's `MAPINFO` gives only the level's number.
fn level_name(text: &str) -> String {
    text.parse::<u32>().map_or_else(|_| Name::new(text).to_string(), |number| format!("MAP{number:02}"))
}

fn standard_sky(level: Name) -> Name {
    let number = match level.0 {
        [b'E', episode @ b'1'..=b'4', b'M', ..] => episode - b'0',
        [b'M', b'A', b'P', ref digits @ ..] if digits[..2] > b"20"[..] => 3,
        [b'M', b'A', b'P', ref digits @ ..] if digits[..2] > b"11"[..] => 2,
        _ => 1,
    };
    Name::new(format!("SKY{number}"))
}

/// Returns the name of the level that an exit leads to in Doom. Returns `None` after the last level of an episode or
/// game, and if the name has neither the form `E1M1` nor the form `MAP01`.
fn standard_next(level: Name, is_secret: bool) -> Option<String> {
    /// The map that follows the secret level (map 9) in each of Doom's four episodes.
    const AFTER_SECRET_LEVEL: [u8; 4] = [4, 6, 7, 3];
    let name = level.to_string();
    if let [b'E', episode @ b'1'..=b'9', b'M', map @ b'1'..=b'9'] = *name.as_bytes() {
        let map = match (map - b'0', is_secret) {
            (8, _) => return None,
            (9, _) => *AFTER_SECRET_LEVEL.get(usize::from(episode - b'1'))?,
            (_, true) => 9,
            (map, false) => map + 1,
        };
        return Some(format!("E{}M{map}", char::from(episode)));
    }
    let map = match (name.strip_prefix("MAP")?.parse::<u16>().ok()?, is_secret) {
        (30, _) => return None,
        (15, true) => 31,
        (31, true) => 32,
        (31 | 32, _) => 16,
        (map, _) => map.checked_add(1)?,
    };
    Some(format!("MAP{map:02}"))
}
