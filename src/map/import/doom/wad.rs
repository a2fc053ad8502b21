//! The WAD container: a list of named lumps. No count or offset in it is trusted.

use super::unreadable;
use crate::map::Problem;

/// Up to eight characters, in upper case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub [u8; 8]);

#[derive(Clone, Copy, Debug)]
pub struct Lump<'a> {
    pub name: Name,
    pub bytes: &'a [u8],
}

pub struct Wad<'a> {
    pub lumps: Vec<Lump<'a>>,
}

impl Name {
    pub fn new(text: impl AsRef<[u8]>) -> Self {
        let mut name = [0; 8];
        let letters = text.as_ref().iter().take_while(|&&letter| letter != 0);
        name.iter_mut().zip(letters).for_each(|(slot, letter)| *slot = letter.to_ascii_uppercase());
        Self(name)
    }

    pub fn is(self, text: &str) -> bool {
        self == Self::new(text)
    }

    /// What a sidedef has where it has no texture.
    pub fn is_blank(self) -> bool {
        self.is("-") || self.is("")
    }
}

/// Safe as a file name anywhere: other characters are written as %XX.
impl std::fmt::Display for Name {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.iter().take_while(|&&letter| letter != 0).try_for_each(|&letter| match letter {
            b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-' => write!(out, "{}", char::from(letter)),
            _ => write!(out, "%{letter:02X}"),
        })
    }
}

pub fn i16_at(bytes: &[u8], offset: usize) -> Option<i16> {
    Some(i16::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

pub fn u32_at(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}

impl<'a> Wad<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Box<Problem>> {
        if bytes.is_empty() {
            return Err(unreadable("the file is empty", "save or download it again"));
        }
        if !bytes.starts_with(b"IWAD") && !bytes.starts_with(b"PWAD") {
            return Err(unreadable(
                "this is not a WAD: it starts with neither IWAD nor PWAD",
                "if it is an archive, unpack it",
            ));
        }
        let lump = |entry: &'a [u8; 16]| {
            let start = u32_at(entry, 0)?;
            let size = u32_at(entry, 4)?;
            let bytes = if size == 0 { &[] } else { bytes.get(start..)?.get(..size)? };
            Some(Lump { name: Name::new(&entry[8..]), bytes })
        };
        let directory = || bytes.get(u32_at(bytes, 8)?..)?.as_chunks().0.get(..u32_at(bytes, 4)?);
        let lumps = directory().and_then(|entries| entries.iter().map(lump).collect());
        let cut_off = || {
            unreadable("this WAD is cut off: its directory points past its end", "save or download it again")
        };
        Ok(Self { lumps: lumps.ok_or_else(cut_off)? })
    }

    /// Each level's name, and the lumps that belong to it.
    pub fn levels(&self) -> impl Iterator<Item = (Name, &[Lump<'a>])> {
        const PARTS: [&str; 12] = [
            "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS", "REJECT",
            "BLOCKMAP", "BEHAVIOR", "TEXTMAP",
        ];
        let is_part = |lump: &&Lump| PARTS.iter().any(|part| lump.name.is(part));
        self.lumps.iter().enumerate().filter(move |(_, marker)| !is_part(marker)).filter_map(
            move |(index, marker)| {
                let after = &self.lumps[index + 1..];
                let parts = &after[..after.iter().take_while(is_part).count()];
                (!parts.is_empty()).then_some((marker.name, parts))
            },
        )
    }
}
