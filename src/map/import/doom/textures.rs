//! Reads the definitions of wall textures, which are composed of pictures called *patches*.

use super::tokens::{Token, tokens};
use super::wad::{Name, i16_at, u32_at};

/// The most patches that are read for one texture.
const MAX_PATCHES: usize = 256;

#[derive(Clone)]
pub enum Definition<'a> {
    /// An entry of `TEXTURE1` or `TEXTURE2` with the rest of its lump, and the names in `PNAMES` that it refers to by index.
    Binary {
        entry: &'a [u8],
        patch_names: &'a [u8],
    },
    Text(Composite),
    Picture(&'a [u8]),
}

#[derive(Clone)]
pub struct Composite {
    pub size: [i16; 2],
    /// The texels in a map unit, across and up.
    pub scale: [f64; 2],
    pub patches: Vec<Patch>,
}

#[derive(Clone)]
pub struct Patch {
    pub name: Name,
    pub at: [i16; 2],
    pub flips: [bool; 2],
    /// The number of clockwise quarter turns.
    pub quarter_turns: i16,
}

/// Yields the name and the definition of each entry in a `TEXTURE1` or `TEXTURE2` lump.
pub fn read_binary<'a>(
    lump: &'a [u8],
    patch_names: &'a [u8],
) -> impl Iterator<Item = (Name, Definition<'a>)> {
    let count = u32_at(lump, 0).unwrap_or(0).min(lump.len() / 4);
    let entries = (1..=count).filter_map(|index| lump.get(u32_at(lump, 4 * index)?..));
    entries.map(move |entry| (Name::short(entry), Definition::Binary { entry, patch_names }))
}

/// Returns the textures and flats that a `TEXTURES` lump defines.
pub fn read_text(lump: &[u8]) -> Vec<(Name, Definition<'static>)> {
    let text = encoding_rs::UTF_8.decode(lump).0;
    let is_header = |token: &Token| {
        token.depth == 0 && ["texture", "walltexture", "flat"].iter().any(|word| token.is(word))
    };
    let definition = |tokens: &[Token]| {
        let tokens = &tokens[1 + usize::from(tokens.get(1)?.is("optional"))..];
        let [name, width, height, rest @ ..] = tokens else { return None };
        let body = rest.iter().skip(1).take_while(|token| token.depth > 0).count();
        let size = [width.text.parse().ok()?, height.text.parse().ok()?];
        Some((
            Name::new(name.text),
            Definition::Text(read_body(size, rest.get(1..1 + body).unwrap_or_default())),
        ))
    };
    tokens(&text)
        .chunk_by(|_, next| !is_header(next))
        .filter(|chunk| is_header(&chunk[0]))
        .filter_map(definition)
        .collect()
}

fn read_body(size: [i16; 2], body: &[Token]) -> Composite {
    let mut composite = Composite { size, scale: [1.0; 2], patches: Vec::new() };
    for (index, key) in body.iter().enumerate().filter(|(_, key)| !key.is_quoted) {
        let text = |offset: usize| body.get(index + offset).map_or("", |token| token.text);
        let integer = |offset: usize| text(offset).parse().unwrap_or(0);
        let scale = || text(1).parse().ok().filter(|scale| (0.001..1000.0).contains(scale)).unwrap_or(1.0);
        match (&*key.text.to_lowercase(), composite.patches.last_mut()) {
            ("xscale", _) => composite.scale[0] = scale(),
            ("yscale", _) => composite.scale[1] = scale(),
            ("patch" | "graphic" | "sprite", _) => {
                composite.patches.push(Patch::new(Name::new(text(1)), [2, 3].map(integer)))
            }
            ("flipx", Some(patch)) => patch.flips[0] = true,
            ("flipy", Some(patch)) => patch.flips[1] = true,
            ("rotate", Some(patch)) => patch.quarter_turns = (integer(1) / 90).rem_euclid(4),
            _ => {}
        }
    }
    composite.patches.truncate(MAX_PATCHES);
    composite
}

impl Patch {
    fn new(name: Name, at: [i16; 2]) -> Self {
        Self { name, at, flips: [false; 2], quarter_turns: 0 }
    }
}

impl Definition<'_> {
    /// Returns the texels in a map unit, across and up.
    pub fn scale(&self) -> [f64; 2] {
        match self {
            // A binary entry counts its scale in eighths, and leaves it at 0 for none.
            Self::Binary { entry, .. } => [10, 11].map(|offset| {
                entry.get(offset).filter(|&&scale| scale > 0).map_or(1.0, |&scale| f64::from(scale) / 8.0)
            }),
            Self::Text(composite) => composite.scale,
            Self::Picture(_) => [1.0; 2],
        }
    }

    /// Returns the height in texels of a texture that is composed of patches.
    pub fn height(&self) -> Option<i16> {
        match self {
            Self::Binary { entry, .. } => i16_at(entry, 14),
            Self::Text(composite) => Some(composite.size[1]),
            Self::Picture(_) => None,
        }
    }

    pub fn composite(&self) -> Option<Composite> {
        let (entry, patch_names) = match self {
            Self::Binary { entry, patch_names } => (entry, patch_names),
            Self::Text(composite) => return Some(composite.clone()),
            Self::Picture(_) => return None,
        };
        let patch = |placement: &[u8]| {
            let name = patch_names.chunks_exact(8).nth(i16_at(placement, 4)? as u16 as usize)?;
            Some(Patch::new(Name::short(name), [i16_at(placement, 0)?, i16_at(placement, 2)?]))
        };
        let count = usize::try_from(i16_at(entry, 20)?).ok()?.min(MAX_PATCHES);
        let mut patches: Vec<Patch> =
            entry.get(22..)?.chunks_exact(10).take(count).map(patch).collect::<Option<_>>()?;
        // Doom draws a column that has only one patch without its vertical offset. Two of its own textures rely on that.
        let name = Name::short(entry);
        let is_sky = name.0.starts_with(b"SKY") && patches.len() == 1;
        if is_sky || (name.is("BIGDOOR7") && patches.iter().all(|patch| patch.at[1] == -4)) {
            patches.iter_mut().for_each(|patch| patch.at[1] = 0);
        }
        Some(Composite { size: [i16_at(entry, 12)?, i16_at(entry, 14)?], scale: self.scale(), patches })
    }
}
