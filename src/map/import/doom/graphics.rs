//! Decodes a WAD's wall textures, flats (floor and ceiling textures) and sprites into RGBA images.

use std::cell::Cell;

use image::Rgba;
use indexmap::IndexMap;

use super::wad::{Lump, Name, Wad, i16_at, u32_at};
use crate::assets::{Image, MAX_IMAGE_SIDE};

/// The limit on texels allocated and copied for one level. Images past the limit are treated as missing.
const TEXEL_BUDGET: usize = 1 << 27;
const PNG_SIGNATURE: &[u8] = b"\x89PNG";

/// An index of the graphics in several WADs. If two WADs use the same name, the earlier WAD wins.
#[derive(Default)]
pub struct Graphics<'a> {
    /// The lumps that are neither flats nor sprites, such as wall patches and the palette.
    lumps: IndexMap<Name, &'a [u8]>,
    flats: IndexMap<Name, &'a [u8]>,
    sprites: IndexMap<Name, &'a [u8]>,
    /// The lump for each frame and rotation of a sprite, and whether the lump is drawn mirrored. The key is the
    /// sprite's four letters, the frame's letter and the rotation's digit.
    sprite_views: IndexMap<[u8; 6], (&'a [u8], bool)>,
    textures: IndexMap<Name, TextureDefinition<'a>>,
    texels_spent: Cell<usize>,
}

/// An entry of a `TEXTURE1` or `TEXTURE2` lump, which describes a wall texture as a list of patches.
struct TextureDefinition<'a> {
    /// The lump's bytes from the start of this entry onwards.
    bytes: &'a [u8],
    /// The eight-byte names in the `PNAMES` lump, which the entry refers to by index.
    patch_names: &'a [u8],
}

/// The section of a WAD that a lump is in. Marker lumps such as `F_START` and `F_END` delimit the sections.
#[derive(Clone, Copy)]
enum Namespace {
    Global,
    Flats,
    Sprites,
}

/// An image of a sprite's animation, with a row of cells for each frame and a column for each direction.
pub struct SpriteSheet {
    pub image: Image,
    pub directions: u32,
    /// The width and height of one cell in texels.
    pub cell_size: [f64; 2],
    /// The distance right and up from the sprite's origin to the middle of a cell's bottom edge, in texels.
    pub offset: [f64; 2],
}

impl<'a> Graphics<'a> {
    pub fn new(wads: &[Wad<'a>]) -> Self {
        let mut graphics = Self::default();
        for wad in wads.iter().rev() {
            graphics.index_lumps(wad);
            graphics.index_textures(wad);
        }
        graphics
    }

    fn index_lumps(&mut self, wad: &Wad<'a>) {
        let mut namespace = Namespace::Global;
        for lump in &wad.lumps {
            let is_any_of = |names: &[&str]| names.iter().any(|name| lump.name.is(name));
            if is_any_of(&["F_START", "FF_START"]) {
                namespace = Namespace::Flats;
            } else if is_any_of(&["S_START", "SS_START"]) {
                namespace = Namespace::Sprites;
            } else if is_any_of(&["F_END", "FF_END", "S_END", "SS_END"]) {
                namespace = Namespace::Global;
            } else {
                self.index_lump(lump, namespace);
            }
        }
    }

    fn index_lump(&mut self, lump: &Lump<'a>, namespace: Namespace) {
        match namespace {
            Namespace::Global => {
                self.lumps.insert(lump.name, lump.bytes);
            }
            Namespace::Flats => {
                self.flats.insert(lump.name, lump.bytes);
            }
            Namespace::Sprites => {
                // A sprite lump such as `POSSA2A8` holds frame A at rotation 2, and its mirror image is
                // frame A at rotation 8.
                let [a, b, c, d, frame, rotation, mirrored_frame, mirrored_rotation] = lump.name.0;
                self.sprites.insert(lump.name, lump.bytes);
                self.sprite_views.insert([a, b, c, d, frame, rotation], (lump.bytes, false));
                self.sprite_views.insert([a, b, c, d, mirrored_frame, mirrored_rotation], (lump.bytes, true));
            }
        }
    }

    fn index_textures(&mut self, wad: &Wad<'a>) {
        let patch_names =
            self.lumps.get(&Name::new("PNAMES")).and_then(|bytes| bytes.get(4..)).unwrap_or_default();
        for lump_name in ["TEXTURE1", "TEXTURE2"] {
            let Some(lump) = wad.lumps.iter().rfind(|lump| lump.name.is(lump_name)) else { continue };
            let count = u32_at(lump.bytes, 0).unwrap_or(0).min(lump.bytes.len() / 4);
            let entries = (1..=count).filter_map(|index| lump.bytes.get(u32_at(lump.bytes, 4 * index)?..));
            // If one lump defines a texture name twice, the first definition wins.
            let mut definitions = IndexMap::new();
            for bytes in entries {
                definitions.entry(Name::new(bytes)).or_insert(TextureDefinition { bytes, patch_names });
            }
            self.textures.extend(definitions);
        }
    }

    /// Returns the image for a wall, floor or ceiling. As in later Doom engines, any surface may use a
    /// flat, a wall texture or a single picture lump. `is_flat` selects whether flats are searched first.
    pub fn surface_image(&self, name: Name, is_flat: bool) -> Option<Image> {
        let flat = || self.flat(name);
        let texture = || self.texture(name);
        let image = if is_flat { flat().or_else(texture) } else { texture().or_else(flat) };
        image.or_else(|| Some(self.decode_picture(self.lumps.get(&name)?)?.0))
    }

    /// Returns a wall texture's height in texels, or `None` if no WAD defines the texture.
    pub fn texture_height(&self, name: Name) -> Option<f64> {
        i16_at(self.textures.get(&name)?.bytes, 14).map(f64::from)
    }

    /// Returns the frames of the animation that contains `name`, starting at `name`, or only `name` if it
    /// is not animated. `animations` lists the first and last frames of each animation.
    pub fn animation_frames(&self, name: Name, is_flat: bool, animations: &[[&str; 2]]) -> Vec<Name> {
        const MAX_FRAMES: usize = 32;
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
        let mut ranges = animations.iter().filter_map(|[first, last]| {
            Some((index(Name::new(first))?, index(name)?, index(Name::new(last))?))
        });
        let found = ranges
            .find(|&(first, current, last)| (first..=last).contains(&current) && last - first < MAX_FRAMES);
        found.map_or(vec![name], |(first, current, last)| {
            (current..=last).chain(first..current).filter_map(name_at).collect()
        })
    }

    /// Decodes a flat, which is either a PNG or a square of palette indices with no header.
    fn flat(&self, name: Name) -> Option<Image> {
        let bytes = self.flats.get(&name)?;
        if bytes.starts_with(PNG_SIGNATURE) {
            return Some(self.decode_picture(bytes)?.0);
        }
        let side = [256, 128, 64].into_iter().find(|side| side * side <= bytes.len() as u32)?;
        let palette = self.palette()?;
        self.spend_texels(bytes.len())?;
        Some(Image::from_fn(side, side, |x, y| palette_color(palette, bytes[(y * side + x) as usize])))
    }

    /// Decodes a lump in Doom's picture (patch) format or in PNG. Returns the image, and the distance of
    /// its origin from its left and top edges in texels.
    fn decode_picture(&self, bytes: &[u8]) -> Option<(Image, [i32; 2])> {
        if bytes.starts_with(PNG_SIGNATURE) {
            let i32_at = |offset: usize| Some(i32::from_be_bytes(*bytes.get(offset..)?.first_chunk()?));
            let [width, height] = [i32_at(16)?, i32_at(20)?].map(|side| i16::try_from(side).unwrap_or(0));
            // Before the PNG is decoded, the size in its header is checked and charged to the texel budget.
            self.blank_image(width, height)?;
            // Doom editors store a PNG's origin in a `grAb` chunk directly after the header.
            let origin = match (bytes.get(37..41), i32_at(41), i32_at(45)) {
                (Some(b"grAb"), Some(x), Some(y)) => [x, y].map(|distance| distance.clamp(-4096, 4096)),
                _ => [i32::from(width) / 2, height.into()],
            };
            return Some((image::load_from_memory(bytes).ok()?.into_rgba8(), origin));
        }
        let mut image = self.blank_image(i16_at(bytes, 0)?, i16_at(bytes, 2)?)?;
        self.draw_patch(bytes, [0, 0], &mut image)?;
        Some((image, [i16_at(bytes, 4)?, i16_at(bytes, 6)?].map(i32::from)))
    }

    /// Composes a wall texture from its patches.
    fn texture(&self, name: Name) -> Option<Image> {
        let TextureDefinition { bytes: definition, patch_names } = self.textures.get(&name)?;
        let mut image = self.blank_image(i16_at(definition, 12)?, i16_at(definition, 14)?)?;
        let count = usize::try_from(i16_at(definition, 20)?).ok()?;
        for placement in definition.get(22..)?.chunks_exact(10).take(count) {
            let patch_index = i16_at(placement, 4)? as u16 as usize;
            let patch_name = Name::new(patch_names.chunks_exact(8).nth(patch_index)?);
            let patch = self.lumps.get(&patch_name).or(self.sprites.get(&patch_name))?;
            self.draw_patch(patch, [i16_at(placement, 0)?, i16_at(placement, 2)?], &mut image)?;
        }
        Some(image)
    }

    /// Builds a sprite sheet from some frames of a sprite, such as frames `ABCD` of `POSS`. Returns `None` if any
    /// rotation of a frame is missing or cannot be decoded.
    pub fn sprite_sheet(&self, sprite: &str, frames: &str) -> Option<SpriteSheet> {
        let view = |frame: u8, rotation: u8| {
            self.sprite_views
                .get(&<[u8; 6]>::try_from([sprite.as_bytes(), &[frame, rotation]].concat()).ok()?)
        };
        // Rotation 0 means that a frame looks the same from every direction.
        let directions = if frames.bytes().all(|frame| view(frame, b'0').is_some()) { 1 } else { 8 };
        let cell = |(frame, direction): (u8, u8)| {
            let &(bytes, is_flipped) = view(frame, b'0').or(view(frame, b'1' + direction))?;
            let (image, origin) = self.decode_picture(bytes)?;
            Some((if is_flipped { image::imageops::flip_horizontal(&image) } else { image }, origin))
        };
        let cells: Vec<_> = frames
            .bytes()
            .flat_map(|frame| (0..directions).map(move |direction| (frame, direction)))
            .map(cell)
            .collect::<Option<_>>()?;
        // All cells of the sprite sheet share one size and origin, with enough room on each side of the
        // origin for every image.
        let [left, top] = [0, 1].map(|axis| cells.iter().map(|(_, origin)| origin[axis]).max().unwrap_or(0));
        let [right, bottom] = [0, 1].map(|axis| {
            let extents = cells
                .iter()
                .map(|(image, origin)| [image.width(), image.height()][axis] as i32 - origin[axis]);
            extents.max().unwrap_or(0)
        });
        let width = left + right;
        let height = top + bottom;
        let mut image = self.blank_image(
            i16::try_from(width * i32::from(directions)).ok()?,
            i16::try_from(height * frames.len() as i32).ok()?,
        )?;
        for (index, (cell, origin)) in (0..).zip(&cells) {
            let x = index % i32::from(directions) * width + left - origin[0];
            let y = index / i32::from(directions) * height + top - origin[1];
            image::imageops::replace(&mut image, cell, x.into(), y.into());
        }
        let cell_size = [width, height].map(f64::from);
        let offset = [f64::from(width) / 2.0 - f64::from(left), f64::from(top - height)];
        Some(SpriteSheet { image, directions: directions.into(), cell_size, offset })
    }

    fn palette(&self) -> Option<&'a [u8; 768]> {
        self.lumps.get(&Name::new("PLAYPAL"))?.first_chunk()
    }

    /// Counts `texels` against the limit on texels allocated and copied for one level. Returns `None`
    /// once the limit is exceeded.
    fn spend_texels(&self, texels: usize) -> Option<()> {
        self.texels_spent.set(self.texels_spent.get().saturating_add(texels));
        (self.texels_spent.get() <= TEXEL_BUDGET).then_some(())
    }

    /// Returns a transparent image, or `None` if the size is invalid or exceeds the texel budget.
    fn blank_image(&self, width: i16, height: i16) -> Option<Image> {
        let side = |side: i16| u32::try_from(side).ok().filter(|side| (1..=MAX_IMAGE_SIDE).contains(side));
        let width = side(width)?;
        let height = side(height)?;
        self.spend_texels(2 * (width * height) as usize).map(|()| Image::new(width, height))
    }

    /// Draws a patch onto `image`. Doom's patch format stores each column as a list of posts, which are
    /// vertical runs of opaque texels, each with its starting row.
    fn draw_patch(&self, patch: &[u8], [left, top]: [i16; 2], image: &mut Image) -> Option<()> {
        const END_OF_COLUMN: u8 = 255;
        if patch.starts_with(PNG_SIGNATURE) {
            image::imageops::overlay(image, &self.decode_picture(patch)?.0, left.into(), top.into());
            return Some(());
        }
        let palette = self.palette()?;
        for column in 0..i32::from(i16_at(patch, 0)?) {
            let mut posts = patch.get(u32_at(patch, 8 + 4 * column as usize)?..)?;
            let mut row = -1;
            self.spend_texels(1)?;
            while let &[start, length, _, ref rest @ ..] = posts
                && start != END_OF_COLUMN
            {
                // A starting row is one byte. To allow taller patches, a row that is not below the previous
                // post's row is relative to that row.
                row = if i32::from(start) <= row { row + i32::from(start) } else { start.into() };
                self.spend_texels(usize::from(length) + 4)?;
                for (y, &index) in (row + i32::from(top)..).zip(rest.get(..length.into())?) {
                    if let Some(pixel) =
                        image.get_pixel_mut_checked((column + i32::from(left)) as u32, y as u32)
                    {
                        *pixel = palette_color(palette, index);
                    }
                }
                posts = rest.get(usize::from(length) + 1..)?;
            }
        }
        Some(())
    }
}

fn palette_color(palette: &[u8; 768], index: u8) -> Rgba<u8> {
    let [red, green, blue] = palette.as_chunks().0[usize::from(index)];
    Rgba([red, green, blue, 255])
}
