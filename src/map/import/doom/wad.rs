//! Parses the WAD container format, which is a list of named lumps. Every count and offset in the file is
//! checked before use.

use crate::map::Problem;
use crate::map::import::unreadable;

/// The name of a lump or texture, in upper case and padded with zero bytes. A WAD's own names have up to eight
/// characters, but a text lump may give a longer one, such as a path. Anything past 64 is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub [u8; 64]);

/// One named block of data in a WAD file.
#[derive(Clone, Copy, Debug)]
pub struct Lump<'a> {
    pub name: Name,
    pub namespace: Namespace,
    pub bytes: &'a [u8],
}

/// The section that a lump is in. In a WAD, marker lumps such as `F_START` and `F_END` delimit the sections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Global,
    Flats,
    Sprites,
    /// Pictures that are wall textures by themselves.
    Textures,
}

#[derive(Default)]
pub struct Wad<'a> {
    pub lumps: Vec<Lump<'a>>,
    /// Whether this is an IWAD, which holds a whole game.
    pub is_game: bool,
}

impl Name {
    pub fn new(text: impl AsRef<[u8]>) -> Self {
        let mut name = [0; 64];
        let letters = text.as_ref().iter().take_while(|&&letter| letter != 0);
        for (slot, letter) in name.iter_mut().zip(letters) {
            *slot = letter.to_ascii_uppercase();
        }
        Self(name)
    }

    /// Reads a name from the eight bytes at the start of a binary field.
    pub fn short(bytes: &[u8]) -> Self {
        Self::new(&bytes[..bytes.len().min(8)])
    }

    /// Returns whether this is the name `text`, which must be in upper case.
    pub fn is(&self, text: &str) -> bool {
        self.0.starts_with(text.as_bytes()) && self.0.get(text.len()) == Some(&0)
    }

    /// Returns whether the name is empty or starts with `-`, which in a sidedef means "no texture".
    pub fn is_blank(&self) -> bool {
        matches!(self.0[0], 0 | b'-')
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
        let mut namespace = Namespace::Global;
        let lump = |entry: &'a [u8; 16]| {
            let start = u32_at(entry, 0)?;
            let size = u32_at(entry, 4)?;
            let bytes = if size == 0 { &[] } else { bytes.get(start..)?.get(..size)? };
            let name = Name::short(&entry[8..]);
            let section = section_after(&name);
            namespace = section.unwrap_or(namespace);
            Some(Lump {
                name,
                namespace: if section.is_some() { Namespace::Global } else { namespace },
                bytes,
            })
        };
        // The WAD's header holds the number of lumps at byte 4, and the directory's offset at byte 8.
        let directory = || bytes.get(u32_at(bytes, 8)?..)?.as_chunks().0.get(..u32_at(bytes, 4)?);
        let lumps = directory().and_then(|entries| entries.iter().map(lump).collect());
        let truncated = || {
            unreadable("this WAD is cut off: its directory points past its end", "save or download it again")
        };
        Ok(Self { lumps: lumps.ok_or_else(truncated)?, is_game: bytes.starts_with(b"IWAD") })
    }

    /// Returns the last lump of a name that is in no section.
    pub fn find(&self, name: &str) -> Option<&'a [u8]> {
        let is_wanted = |lump: &&Lump| lump.namespace == Namespace::Global && lump.name.is(name);
        self.lumps.iter().rfind(is_wanted).map(|lump| lump.bytes)
    }

    /// Returns each level's name and lumps. A level is a marker lump, which gives the name, followed by
    /// lumps with standard names such as `THINGS`, or by everything from `TEXTMAP` to `ENDMAP`.
    pub fn levels(&self) -> impl Iterator<Item = (Name, &[Lump<'a>])> {
        const LEVEL_LUMPS: [&str; 11] = [
            "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS", "REJECT",
            "BLOCKMAP", "BEHAVIOR",
        ];
        let is_level_lump = |lump: &&Lump| LEVEL_LUMPS.iter().any(|name| lump.name.is(name));
        let mut rest = &self.lumps[..];
        std::iter::from_fn(move || {
            loop {
                let marker = rest.split_off_first()?;
                let length = if rest.first()?.name.is("TEXTMAP") {
                    1 + rest[1..]
                        .iter()
                        .take_while(|lump| !lump.name.is("ENDMAP") && !lump.name.is("TEXTMAP"))
                        .count()
                } else {
                    rest.iter().take_while(is_level_lump).count()
                };
                let lumps = rest.split_off(..length)?;
                // Compiled scripts are also stored outside any level, under the name `BEHAVIOR`.
                if !is_level_lump(&marker) && lumps.iter().any(|lump| !lump.name.is("BEHAVIOR")) {
                    return Some((marker.name, lumps));
                }
            }
        })
    }
}

/// Returns the section that begins after a marker lump, or `None` if the name is not a marker's.
fn section_after(name: &Name) -> Option<Namespace> {
    let markers = [
        (Namespace::Flats, &["F_START", "FF_START"][..]),
        (Namespace::Sprites, &["S_START", "SS_START"]),
        (Namespace::Textures, &["TX_START"]),
        (Namespace::Global, &["F_END", "FF_END", "S_END", "SS_END", "TX_END"]),
    ];
    markers
        .iter()
        .find(|(_, names)| names.iter().any(|marker| name.is(marker)))
        .map(|&(namespace, _)| namespace)
}
