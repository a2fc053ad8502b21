//! Doom's textures, flats and sprites, as images.

use std::cell::Cell;
use std::collections::HashMap;

use image::Rgba;

use super::wad::{Name, Wad, i16_at, u32_at};
use crate::assets::{Image, MAX_IMAGE_SIDE};

/// Of texels made and copied, for one level. Pictures beyond it count as missing.
const TEXEL_ALLOWANCE: usize = 1 << 27;
const FLAT_SIDE: u32 = 64;

/// The pictures of several WADs. Of two with one name, the first WAD's counts.
#[derive(Default)]
pub struct Pictures<'a> {
    lumps: HashMap<Name, &'a [u8]>,
    flats: HashMap<Name, &'a [u8]>,
    sprites: HashMap<Name, &'a [u8]>,
    /// Each definition, with the list of patch names that it counts in.
    textures: HashMap<Name, (&'a [u8], &'a [u8])>,
    texels_spent: Cell<usize>,
}

impl<'a> Pictures<'a> {
    pub fn new(wads: &[Wad<'a>]) -> Self {
        let mut pictures = Self::default();
        for wad in wads.iter().rev() {
            let mut section = None;
            for lump in &wad.lumps {
                let is = |names: [&str; 2]| names.iter().any(|name| lump.name.is(name));
                match section {
                    _ if is(["F_START", "FF_START"]) => section = Some('F'),
                    _ if is(["S_START", "SS_START"]) => section = Some('S'),
                    _ if is(["F_END", "FF_END"]) || is(["S_END", "SS_END"]) => section = None,
                    Some('F') => drop(pictures.flats.insert(lump.name, lump.bytes)),
                    Some(_) => drop(pictures.sprites.insert(lump.name, lump.bytes)),
                    None => drop(pictures.lumps.insert(lump.name, lump.bytes)),
                }
            }
            let names =
                pictures.lumps.get(&Name::new("PNAMES")).and_then(|names| names.get(4..)).unwrap_or_default();
            for list in ["TEXTURE2", "TEXTURE1"]
                .iter()
                .filter_map(|list| wad.lumps.iter().rfind(|lump| lump.name.is(list)))
            {
                let count = u32_at(list.bytes, 0).unwrap_or(0).min(list.bytes.len() / 4);
                let definitions =
                    (1..=count).rev().filter_map(|index| list.bytes.get(u32_at(list.bytes, 4 * index)?..));
                pictures.textures.extend(definitions.map(|bytes| (Name::new(bytes), (bytes, names))));
            }
        }
        pictures
    }

    pub fn flat(&self, name: Name) -> Option<Image> {
        let (bytes, palette) =
            (self.flats.get(&name)?.get(..(FLAT_SIDE * FLAT_SIDE) as usize)?, self.palette()?);
        self.spend(bytes.len())?;
        Some(Image::from_fn(FLAT_SIDE, FLAT_SIDE, |x, y| color(palette, bytes[(y * FLAT_SIDE + x) as usize])))
    }

    /// A wall's texture, put together from its patches.
    pub fn texture(&self, name: Name) -> Option<Image> {
        let (definition, names) = self.textures.get(&name)?;
        let mut image = self.canvas(i16_at(definition, 12)?, i16_at(definition, 14)?)?;
        let count = usize::try_from(i16_at(definition, 20)?).ok()?;
        for placed in definition.get(22..)?.chunks_exact(10).take(count) {
            let name = Name::new(names.chunks_exact(8).nth(i16_at(placed, 4)? as u16 as usize)?);
            let patch = self.lumps.get(&name).or(self.sprites.get(&name))?;
            self.draw(patch, [i16_at(placed, 0)?, i16_at(placed, 2)?], &mut image)?;
        }
        Some(image)
    }

    /// A frame such as `POSSA` from the front, and how far its origin is from its left and top edges.
    pub fn sprite(&self, frame: &str) -> Option<(Image, [i16; 2])> {
        let patch =
            ["0", "1"].iter().find_map(|rotation| self.sprites.get(&Name::new(format!("{frame}{rotation}"))));
        // A lump that serves two frames has both in its name.
        let shared = || {
            self.sprites
                .iter()
                .filter(|(name, _)| name.0.starts_with(format!("{frame}1").as_bytes()))
                .min()
                .map(|found| found.1)
        };
        let patch = patch.or_else(shared)?;
        let mut image = self.canvas(i16_at(patch, 0)?, i16_at(patch, 2)?)?;
        self.draw(patch, [0, 0], &mut image)?;
        Some((image, [i16_at(patch, 4)?, i16_at(patch, 6)?]))
    }

    fn palette(&self) -> Option<&'a [u8; 768]> {
        self.lumps.get(&Name::new("PLAYPAL"))?.first_chunk()
    }

    fn spend(&self, texels: usize) -> Option<()> {
        self.texels_spent.set(self.texels_spent.get().saturating_add(texels));
        (self.texels_spent.get() <= TEXEL_ALLOWANCE).then_some(())
    }

    fn canvas(&self, width: i16, height: i16) -> Option<Image> {
        let side = |side: i16| u32::try_from(side).ok().filter(|side| (1..=MAX_IMAGE_SIDE).contains(side));
        let (width, height) = (side(width)?, side(height)?);
        self.spend(2 * (width * height) as usize).map(|()| Image::new(width, height))
    }

    /// A patch is columns of posts: runs of texels, each with the row that it starts on.
    fn draw(&self, patch: &[u8], [left, top]: [i16; 2], image: &mut Image) -> Option<()> {
        const END: u8 = 255;
        let palette = self.palette()?;
        for column in 0..i32::from(i16_at(patch, 0)?) {
            let mut posts = patch.get(u32_at(patch, 8 + 4 * column as usize)?..)?;
            let mut row = -1;
            self.spend(1)?;
            while let &[start, length, _, ref rest @ ..] = posts
                && start != END
            {
                // In a tall patch, a post that starts no lower than the last counts on from it.
                row = if i32::from(start) <= row { row + i32::from(start) } else { start.into() };
                self.spend(usize::from(length) + 4)?;
                for (y, &index) in (row + i32::from(top)..).zip(rest.get(..length.into())?) {
                    if let Some(pixel) =
                        image.get_pixel_mut_checked((column + i32::from(left)) as u32, y as u32)
                    {
                        *pixel = color(palette, index);
                    }
                }
                posts = rest.get(usize::from(length) + 1..)?;
            }
        }
        Some(())
    }
}

fn color(palette: &[u8; 768], index: u8) -> Rgba<u8> {
    let [red, green, blue] = palette.as_chunks().0[usize::from(index)];
    Rgba([red, green, blue, 255])
}
