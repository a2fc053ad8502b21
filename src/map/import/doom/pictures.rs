//! Doom's textures, flats and sprites, as images.

use std::cell::Cell;

use image::Rgba;
use indexmap::IndexMap;

use super::wad::{Name, Wad, i16_at, u32_at};
use crate::assets::{Image, MAX_IMAGE_SIDE};

/// Of texels made and copied, for one level. Pictures beyond it count as missing.
const TEXEL_ALLOWANCE: usize = 1 << 27;
const PNG_SIGNATURE: &[u8] = b"\x89PNG";

/// The pictures of several WADs. Of two with one name, the first WAD's counts.
#[derive(Default)]
pub struct Pictures<'a> {
    lumps: IndexMap<Name, &'a [u8]>,
    flats: IndexMap<Name, &'a [u8]>,
    sprites: IndexMap<Name, &'a [u8]>,
    /// By a sprite, its frame and its rotation: the lump, and whether it is drawn flipped.
    views: IndexMap<[u8; 6], (&'a [u8], bool)>,
    /// Each definition, with the list of patch names that it counts in.
    textures: IndexMap<Name, (&'a [u8], &'a [u8])>,
    texels_spent: Cell<usize>,
}

pub struct Sheet {
    pub image: Image,
    pub directions: u32,
    /// Of one cell; and from the origin to the middle of its bottom edge, right and up.
    pub size: [f64; 2],
    pub offset: [f64; 2],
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
                    Some(_) => {
                        let [a, b, c, d, frame, rotation, other_frame, other_rotation] = lump.name.0;
                        pictures.sprites.insert(lump.name, lump.bytes);
                        pictures.views.insert([a, b, c, d, frame, rotation], (lump.bytes, false));
                        pictures.views.insert([a, b, c, d, other_frame, other_rotation], (lump.bytes, true));
                    }
                    None => drop(pictures.lumps.insert(lump.name, lump.bytes)),
                }
            }
            let names =
                pictures.lumps.get(&Name::new("PNAMES")).and_then(|names| names.get(4..)).unwrap_or_default();
            for list in ["TEXTURE1", "TEXTURE2"]
                .iter()
                .filter_map(|list| wad.lumps.iter().rfind(|lump| lump.name.is(list)))
            {
                let count = u32_at(list.bytes, 0).unwrap_or(0).min(list.bytes.len() / 4);
                let definitions =
                    (1..=count).filter_map(|index| list.bytes.get(u32_at(list.bytes, 4 * index)?..));
                // Of two in one list, the first counts.
                let mut own = IndexMap::new();
                definitions.for_each(|bytes| _ = own.entry(Name::new(bytes)).or_insert((bytes, names)));
                pictures.textures.extend(own);
            }
        }
        pictures
    }

    /// Later engines take a flat, a texture or a lone picture for either.
    pub fn surface(&self, name: Name, is_flat: bool) -> Option<Image> {
        let flat = || self.flat(name);
        let texture = || self.texture(name);
        if is_flat { flat().or_else(texture) } else { texture().or_else(flat) }
            .or_else(|| Some(self.picture(self.lumps.get(&name)?)?.0))
    }

    pub fn height_of(&self, texture: Name) -> Option<f64> {
        i16_at(self.textures.get(&texture)?.0, 14).map(f64::from)
    }

    /// The frames of the animation that a picture is in, from itself on; or itself alone.
    pub fn animation(&self, name: Name, is_flat: bool, ends: &[[&str; 2]]) -> Vec<Name> {
        const MOST_FRAMES: usize = 32;
        let index = |name: Name| {
            if is_flat { self.flats.get_index_of(&name) } else { self.textures.get_index_of(&name) }
        };
        let name_at = |index: usize| {
            if is_flat {
                self.flats.get_index(index).map(|entry| *entry.0)
            } else {
                self.textures.get_index(index).map(|entry| *entry.0)
            }
        };
        let mut ranges = ends
            .iter()
            .filter_map(|ends| Some((index(Name::new(ends[0]))?, index(name)?, index(Name::new(ends[1]))?)));
        let found =
            ranges.find(|&(first, own, last)| (first..=last).contains(&own) && last - first < MOST_FRAMES);
        found.map_or(vec![name], |(first, own, last)| {
            (own..=last).chain(first..own).filter_map(name_at).collect()
        })
    }

    fn flat(&self, name: Name) -> Option<Image> {
        let bytes = self.flats.get(&name)?;
        if bytes.starts_with(PNG_SIGNATURE) {
            return Some(self.picture(bytes)?.0);
        }
        let side = [256, 128, 64].into_iter().find(|side| side * side <= bytes.len() as u32)?;
        let palette = self.palette()?;
        self.spend(bytes.len())?;
        Some(Image::from_fn(side, side, |x, y| color(palette, bytes[(y * side + x) as usize])))
    }

    /// A patch or a PNG, and how far its origin is from its left and top edges.
    fn picture(&self, bytes: &[u8]) -> Option<(Image, [i32; 2])> {
        if bytes.starts_with(PNG_SIGNATURE) {
            let number = |at: usize| Some(i32::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
            let [width, height] = [number(16)?, number(20)?].map(|side| i16::try_from(side).unwrap_or(0));
            self.canvas(width, height)?;
            let origin = (bytes.get(37..41) == Some(b"grAb"))
                .then(|| Some([number(41)?, number(45)?].map(|part| part.clamp(-4096, 4096))))
                .flatten();
            return Some((
                image::load_from_memory(bytes).ok()?.into_rgba8(),
                origin.unwrap_or([i32::from(width) / 2, height.into()]),
            ));
        }
        let mut image = self.canvas(i16_at(bytes, 0)?, i16_at(bytes, 2)?)?;
        self.draw(bytes, [0, 0], &mut image)?;
        Some((image, [i16_at(bytes, 4)?, i16_at(bytes, 6)?].map(i32::from)))
    }

    /// A wall's texture, put together from its patches.
    fn texture(&self, name: Name) -> Option<Image> {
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

    /// Some frames of a sprite, such as `ABCD` of `POSS`: a row for each, and a column for each direction.
    pub fn sheet(&self, sprite: &str, frames: &str) -> Option<Sheet> {
        let view = |frame: u8, rotation: u8| {
            self.views.get(&<[u8; 6]>::try_from([sprite.as_bytes(), &[frame, rotation]].concat()).ok()?)
        };
        let directions = if frames.bytes().all(|frame| view(frame, b'0').is_some()) { 1 } else { 8 };
        let cell = |(frame, direction): (u8, u8)| {
            let &(bytes, is_flipped) = view(frame, b'0').or(view(frame, b'1' + direction))?;
            let (image, origin) = self.picture(bytes)?;
            Some((if is_flipped { image::imageops::flip_horizontal(&image) } else { image }, origin))
        };
        let cells: Vec<_> = frames
            .bytes()
            .flat_map(|frame| (0..directions).map(move |direction| (frame, direction)))
            .map(cell)
            .collect::<Option<_>>()?;
        let [left, top] = [0, 1].map(|axis| cells.iter().map(|cell| cell.1[axis]).max().unwrap_or(0));
        let [width, height] = [(0, left), (1, top)].map(|(axis, before)| {
            before
                + cells
                    .iter()
                    .map(|(image, origin)| [image.width(), image.height()][axis] as i32 - origin[axis])
                    .max()
                    .unwrap_or(0)
        });
        let mut image = self.canvas(
            i16::try_from(width * i32::from(directions)).ok()?,
            i16::try_from(height * frames.len() as i32).ok()?,
        )?;
        for (index, (cell, origin)) in (0..).zip(&cells) {
            let [x, y] = [
                index % i32::from(directions) * width + left - origin[0],
                index / i32::from(directions) * height + top - origin[1],
            ];
            image::imageops::replace(&mut image, cell, x.into(), y.into());
        }
        let size = [width, height].map(f64::from);
        let offset = [f64::from(width) / 2.0 - f64::from(left), f64::from(top - height)];
        Some(Sheet { image, directions: directions.into(), size, offset })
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
        if patch.starts_with(PNG_SIGNATURE) {
            image::imageops::overlay(image, &self.picture(patch)?.0, left.into(), top.into());
            return Some(());
        }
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
