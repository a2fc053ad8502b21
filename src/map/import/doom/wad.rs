//! Parses the WAD container format, which is a list of named lumps. Every count and offset in the file is
//! checked before use.

use crate::map::Problem;
use crate::map::import::unreadable;

/// The name of a lump or texture: up to eight characters in upper case, padded with zero bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub [u8; 8]);

/// One named block of data in a WAD file.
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
        for (slot, letter) in name.iter_mut().zip(letters) {
            *slot = letter.to_ascii_uppercase();
        }
        Self(name)
    }

    pub fn is(self, text: &str) -> bool {
        self == Self::new(text)
    }

    /// Returns whether the name is `-` or empty, which in a sidedef means "no texture".
    pub fn is_blank(self) -> bool {
        self.is("-") || self.is("")
    }
}

/// Formats a lump name so that it is safe as a file name on any system. Characters other than letters,
/// digits, `_` and `-` are written as `%XX`.
impl std::fmt::Display for Name {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.iter().take_while(|&&letter| letter != 0).try_for_each(|&letter| match letter {
            b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-' => write!(out, "{}", char::from(letter)),
            _ => write!(out, "%{letter:02X}"),
        })
    }
}

/// Reads a little-endian `i16`, or returns `None` if it lies outside `bytes`.
pub fn i16_at(bytes: &[u8], offset: usize) -> Option<i16> {
    Some(i16::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

/// Reads a little-endian `u32` as a count or offset, or returns `None` if it lies outside `bytes`.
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
        // The WAD's header holds the number of lumps at byte 4, and the directory's offset at byte 8.
        let directory = || bytes.get(u32_at(bytes, 8)?..)?.as_chunks().0.get(..u32_at(bytes, 4)?);
        let lumps = directory().and_then(|entries| entries.iter().map(lump).collect());
        let truncated = || {
            unreadable("this WAD is cut off: its directory points past its end", "save or download it again")
        };
        Ok(Self { lumps: lumps.ok_or_else(truncated)? })
    }

    /// Returns each level's name and lumps. A level is a marker lump, which gives the name, followed by
    /// lumps with standard names such as `THINGS`.
    pub fn levels(&self) -> impl Iterator<Item = (Name, &[Lump<'a>])> {
        const LEVEL_LUMPS: [&str; 12] = [
            "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS", "REJECT",
            "BLOCKMAP", "BEHAVIOR", "TEXTMAP",
        ];
        let is_level_lump = |lump: &&Lump| LEVEL_LUMPS.iter().any(|name| lump.name.is(name));
        self.lumps.iter().enumerate().filter(move |(_, marker)| !is_level_lump(marker)).filter_map(
            move |(index, marker)| {
                let after = &self.lumps[index + 1..];
                let lumps = &after[..after.iter().take_while(is_level_lump).count()];
                (!lumps.is_empty()).then_some((marker.name, lumps))
            },
        )
    }
}
