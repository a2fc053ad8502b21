//! Reads the tiles and the palette of a Build game from its GRP, ART and `PALETTE.DAT` files.

use std::collections::HashMap;

use image::Rgba;

use crate::assets::{Image, MAX_IMAGE_SIDE};
use crate::map::Problem;
use crate::map::import::{Contents, Resource, unreadable};

const GRP_SIGNATURE: &[u8] = b"KenSilverman";
const TRANSPARENT_INDEX: u8 = 255;

#[derive(Default)]
pub struct Art<'a> {
    tiles: HashMap<u16, Tile<'a>>,
    palette: Option<&'a [u8; 768]>,
}

#[derive(Clone, Copy)]
pub struct Tile<'a> {
    pub size: [u32; 2],
    /// The palette indices, column by column.
    texels: &'a [u8],
    /// The bit fields that describe the tile's animation and its offset as a sprite.
    attributes: u32,
}

fn u32_at(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

impl<'a> Art<'a> {
    /// Indexes the art of some bases, among which the later ones override the earlier.
    pub fn new(bases: &'a [Resource]) -> Result<Self, Box<Problem>> {
        let mut art = Self::default();
        for base in bases {
            let is_whole = match &base.contents {
                Contents::File(bytes) => art.add_file(&base.name, bytes),
                Contents::Tree(files) => files.iter().try_for_each(|(name, bytes)| art.add_file(name, bytes)),
            };
            is_whole.ok_or_else(|| {
                Resource::blame(
                    &base.name,
                    unreadable("a GRP or ART file is cut off or damaged", "copy it again"),
                )
            })?;
        }
        if !bases.is_empty() && art.tiles.is_empty() {
            return Err(unreadable(
                "the bases hold no tiles",
                "name a GRP file, an ART file or a folder with some",
            ));
        }
        if !bases.is_empty() && art.palette.is_none() {
            return Err(unreadable(
                "the bases hold no PALETTE.DAT",
                "name that file or its folder with another --base",
            ));
        }
        Ok(art)
    }

    fn add_file(&mut self, name: &str, bytes: &'a [u8]) -> Option<()> {
        if !bytes.starts_with(GRP_SIGNATURE) {
            return self.add_plain_file(name, bytes);
        }
        // A GRP has a directory of names and sizes, and then the files one after another.
        let (directory, mut contents) =
            bytes.get(16..)?.split_at_checked((u32_at(bytes, 12)? as usize).checked_mul(16)?)?;
        directory.chunks_exact(16).try_for_each(|entry| {
            let name = String::from_utf8_lossy(&entry[..12]);
            self.add_plain_file(
                name.trim_end_matches(['\0', ' ']),
                contents.split_off(..u32_at(entry, 12)? as usize)?,
            )
        })
    }

    fn add_plain_file(&mut self, name: &str, bytes: &'a [u8]) -> Option<()> {
        let name = name.to_lowercase();
        if name.ends_with("palette.dat") {
            self.palette = Some(bytes.first_chunk()?);
        } else if name.ends_with(".art") {
            self.add_tiles(bytes.strip_prefix(b"BUILDART").unwrap_or(bytes))?;
        }
        Some(())
    }

    /// Reads an ART file. After the numbers of its first and last tile come all the widths, heights, attributes and texels.
    fn add_tiles(&mut self, bytes: &'a [u8]) -> Option<()> {
        let [first, last] = [u16::try_from(u32_at(bytes, 8)?).ok()?, u16::try_from(u32_at(bytes, 12)?).ok()?];
        let count = usize::from(last.checked_sub(first)?) + 1;
        let (header, mut texels) = bytes.get(16..)?.split_at_checked(8 * count)?;
        for (index, number) in (first..=last).enumerate() {
            let size = [index, count + index]
                .map(|at| u32::from(u16::from_le_bytes([header[2 * at], header[2 * at + 1]])));
            let tile = Tile {
                size,
                texels: texels.split_off(..(size[0] * size[1]) as usize)?,
                attributes: u32_at(header, 4 * (count + index))?,
            };
            if size.iter().all(|side| (1..=MAX_IMAGE_SIDE).contains(side)) {
                self.tiles.insert(number, tile);
            }
        }
        Some(())
    }

    pub fn tile(&self, number: u16) -> Option<Tile<'a>> {
        self.tiles.get(&number).copied()
    }

    /// Decodes a tile. Only on a masked wall or a sprite is the palette's last colour transparent.
    pub fn image(&self, number: u16, is_masked: bool) -> Option<Image> {
        let Tile { size: [width, height], texels, .. } = self.tile(number)?;
        let palette = self.palette?.as_chunks::<3>().0;
        Some(Image::from_fn(width, height, |x, y| {
            let index = texels[(x * height + y) as usize];
            // The palette has six bits for each channel.
            let [red, green, blue] =
                palette[usize::from(index)].map(|value| (u32::from(value & 63) * 255 / 63) as u8);
            Rgba(if is_masked && index == TRANSPARENT_INDEX { [0; 4] } else { [red, green, blue, 255] })
        }))
    }
}

impl Tile<'_> {
    pub fn has_holes(&self) -> bool {
        self.texels.contains(&TRANSPARENT_INDEX)
    }

    /// Returns how far a sprite of this tile is shifted left and up, in texels.
    pub fn offset(&self) -> [f64; 2] {
        [8, 16].map(|shift| f64::from((self.attributes >> shift) as i8))
    }

    /// Returns the numbers of the frames of the animation that starts at this tile, and its frames per second.
    pub fn animation(&self, number: u16) -> (Vec<u16>, f64) {
        let steps = 0..=self.attributes as u16 & 63;
        let frames = match self.attributes >> 6 & 3 {
            1 => steps.clone().chain((1..*steps.end()).rev()).map(|step| number.wrapping_add(step)).collect(),
            2 => steps.map(|step| number.wrapping_add(step)).collect(),
            3 => steps.map(|step| number.wrapping_sub(step)).collect(),
            _ => vec![number],
        };
        (frames, 120.0 / f64::from(1 << (self.attributes >> 24 & 15)))
    }
}
