//! Finds a WAD's wall textures, flats (floor and ceiling textures) and sprites by name, and assembles their images.

use image::imageops;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::pictures::Decoder;
use super::textures::{self, Composite, Definition, Patch};
use super::wad::{Lump, Name, Namespace, Wad};
use crate::assets::Image;
use crate::map::import::flipped;

/// A table in the order of the WADs, which decides the frames of animations.
type Table<T> = IndexMap<Name, T, FxBuildHasher>;

/// An index of the graphics in several WADs. If two WADs use the same name, the later WAD wins.
#[derive(Default)]
pub struct Graphics<'a> {
    /// The lumps that are neither flats nor sprites, such as wall patches, the palette and sounds.
    pub lumps: FxHashMap<Name, &'a [u8]>,
    flats: Table<&'a [u8]>,
    sprites: FxHashMap<Name, &'a [u8]>,
    /// The lump for each frame and rotation of a sprite, and whether the lump is drawn mirrored. The key is the
    /// sprite's four letters, the frame's letter and the rotation's digit.
    sprite_views: FxHashMap<[u8; 6], (&'a [u8], bool)>,
    textures: Table<Definition<'a>>,
    /// The first texture of `TEXTURE1`. Its number is 0, which Doom takes to mean "no texture".
    pub null_texture: Option<Name>,
    decoder: Decoder<'a>,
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
        for wad in wads {
            wad.lumps.iter().for_each(|lump| graphics.index_lump(lump));
            graphics.index_textures(wad);
        }
        graphics.decoder.palette =
            graphics.lumps.get(&Name::new("PLAYPAL")).and_then(|bytes| bytes.first_chunk());
        graphics
    }

    fn index_lump(&mut self, lump: &Lump<'a>) {
        match lump.namespace {
            Namespace::Global | Namespace::Textures => _ = self.lumps.insert(lump.name, lump.bytes),
            Namespace::Flats => _ = self.flats.insert(lump.name, lump.bytes),
            Namespace::Sprites => {
                // A sprite lump such as `POSSA2A8` holds frame A at rotation 2, and its mirror image is
                // frame A at rotation 8.
                let [a, b, c, d, frame, rotation, mirrored_frame, mirrored_rotation, ..] = lump.name.0;
                self.sprites.insert(lump.name, lump.bytes);
                self.sprite_views.insert([a, b, c, d, frame, rotation], (lump.bytes, false));
                self.sprite_views.insert([a, b, c, d, mirrored_frame, mirrored_rotation], (lump.bytes, true));
            }
        }
    }

    fn index_textures(&mut self, wad: &Wad<'a>) {
        let patch_names =
            self.lumps.get(&Name::new("PNAMES")).and_then(|bytes| bytes.get(4..)).unwrap_or_default();
        let binary = |lump_name| textures::read_binary(wad.find(lump_name).unwrap_or_default(), patch_names);
        self.null_texture = binary("TEXTURE1").next().map(|(name, _)| name).or(self.null_texture);
        // If the binary lumps define a name twice, the first definition wins. The other kinds override them.
        let mut added = Table::default();
        for (name, definition) in binary("TEXTURE1").chain(binary("TEXTURE2")) {
            added.entry(name).or_insert(definition);
        }
        let pictures = wad.lumps.iter().filter(|lump| lump.namespace == Namespace::Textures);
        added.extend(pictures.map(|lump| (lump.name, Definition::Picture(lump.bytes))));
        let texts =
            wad.lumps.iter().filter(|lump| lump.name.is("TEXTURES") && lump.namespace == Namespace::Global);
        added.extend(texts.flat_map(|lump| textures::read_text(lump.bytes)));
        if !added.is_empty() {
            self.textures.retain(|name, _| !added.contains_key(name));
            self.textures.extend(added);
        }
    }

    /// Returns the image for a wall, floor or ceiling. As in later Doom engines, any surface may use a
    /// flat, a wall texture or a single picture lump. `is_flat` selects whether flats are searched first.
    pub fn surface_image(&self, name: Name, is_flat: bool) -> Option<Image> {
        let flat = || self.decoder.flat(self.flats.get(&name)?);
        let texture = || self.compose(&self.textures.get(&name)?.composite()?);
        let picture = || Some(self.decoder.picture(self.lumps.get(&name)?)?.0);
        match self.textures.get(&name) {
            Some(Definition::Picture(bytes)) => Some(self.decoder.picture(bytes)?.0),
            Some(Definition::Binary { .. }) | None if is_flat => flat().or_else(texture).or_else(picture),
            _ => texture().or_else(flat).or_else(picture),
        }
    }

    /// Returns the texels in a map unit that the definition of a surface's image asks for.
    pub fn scale(&self, name: Name, is_flat: bool) -> [f64; 2] {
        match self.textures.get(&name) {
            Some(Definition::Binary { .. }) if is_flat && self.flats.contains_key(&name) => [1.0; 2],
            definition => definition.map_or([1.0; 2], Definition::scale),
        }
    }

    pub fn has_texture(&self, name: Name) -> bool {
        self.textures.contains_key(&name)
    }

    /// Returns the height in map units of a wall texture that is composed of patches.
    pub fn texture_height(&self, name: Name) -> Option<f64> {
        let definition = self.textures.get(&name)?;
        Some(f64::from(definition.height()?) / definition.scale()[1])
    }

    /// Returns the names of the flats or the wall textures from `first` to `last`, or none if they are too many.
    pub fn names_between(&self, [first, last]: [Name; 2], is_flat: bool) -> Option<Vec<Name>> {
        fn between<T>(table: &Table<T>, first: Name, last: Name) -> Option<Vec<Name>> {
            const MAX_FRAMES: usize = 128;
            let range = table.get_range(table.get_index_of(&first)?..=table.get_index_of(&last)?)?;
            (range.len() <= MAX_FRAMES).then(|| range.keys().copied().collect())
        }
        if is_flat { between(&self.flats, first, last) } else { between(&self.textures, first, last) }
    }

    fn compose(&self, composite: &Composite) -> Option<Image> {
        let mut image = self.decoder.blank_image(composite.size[0], composite.size[1])?;
        for patch @ Patch { name, at, .. } in &composite.patches {
            match self.lumps.get(name).or(self.sprites.get(name)) {
                Some(bytes) if patch.flips == [false; 2] && patch.quarter_turns == 0 => {
                    self.decoder.draw_patch(bytes, *at, &mut image)?
                }
                bytes => {
                    let picture = bytes.and_then(|bytes| Some(self.decoder.picture(bytes)?.0));
                    let picture = picture.or_else(|| self.decoder.flat(self.flats.get(name)?))?;
                    let turned = (0..patch.quarter_turns)
                        .fold(flipped(picture, patch.flips), |picture, _| imageops::rotate90(&picture));
                    imageops::overlay(&mut image, &turned, at[0].into(), at[1].into());
                }
            }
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
            let (image, origin) = self.decoder.picture(bytes)?;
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
        let mut image = self.decoder.blank_image(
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
}
