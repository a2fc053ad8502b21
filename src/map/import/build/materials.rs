//! Creates a map material for each way in which a Build map uses a tile.

use std::collections::HashMap;

use super::art::Art;
use crate::assets::Color;
use crate::map::document::{Frames, Material, MaterialName, TextureName};
use crate::map::import::{Imported, flipped};

const PLACEHOLDERS: [&str; 9] =
    ["stone", "brick", "sandstone", "metal", "tiles", "wood", "plaster", "cobbles", "marble"];
/// The Build shade value at which a surface is completely black.
const BLACK_SHADE: f64 = 32.0;
/// The limit on the texels of one map's images. Past it, tiles are treated as missing.
const TEXEL_BUDGET: usize = 1 << 26;

/// A tile, and what is done to its image.
#[derive(Clone, Copy, Default)]
pub struct TileUse {
    pub number: u16,
    pub is_masked: bool,
    /// Whether the image's rows and columns are swapped, before any flips.
    pub is_transposed: bool,
    pub flips: [bool; 2],
}

pub struct Materials<'a> {
    pub art: Art<'a>,
    pub out: Imported,
    /// The name of each material by its JSON, and the number of materials that each tile has.
    names: HashMap<String, MaterialName>,
    counts: HashMap<u16, usize>,
    texels_spent: usize,
}

pub fn brightness(shade: i8) -> f64 {
    (1.0 - f64::from(shade) / BLACK_SHADE).clamp(0.0, 1.0)
}

/// Returns the tint that darkens a surface to its own shade in a sector that is lit by `sector_shade`.
pub fn tint(shade: i8, sector_shade: i8) -> Option<String> {
    let fraction = brightness(shade) / brightness(sector_shade);
    (fraction < 1.0).then(|| Color([(255.0 * fraction) as u8; 3]).to_string())
}

impl<'a> Materials<'a> {
    pub fn new(art: Art<'a>, out: Imported) -> Self {
        Self { art, out, names: HashMap::new(), counts: HashMap::new(), texels_spent: 0 }
    }

    /// Returns the size of a tile in texels, if the art has it.
    pub fn size_of(&self, number: u16) -> Option<[f64; 2]> {
        Some(self.art.tile(number)?.size.map(f64::from))
    }

    /// Returns a material that shows a tile with some keys, or a placeholder if the art lacks the tile.
    pub fn add(&mut self, tile: TileUse, mut keys: Material) -> MaterialName {
        let (frames, fps) =
            self.art.tile(tile.number).map(|found| found.animation(tile.number)).unwrap_or_default();
        let mut paths: Vec<String> =
            frames.into_iter().filter_map(|number| self.image(TileUse { number, ..tile })).collect();
        match paths.len() {
            0 => return self.placeholder(tile),
            1 => keys.texture = paths.pop(),
            _ => {
                keys.frames = Some(Frames::Images(paths.into_iter().map(TextureName).collect()));
                keys.fps = Some(fps);
            }
        }
        let new_name = || {
            let count = self.counts.entry(tile.number).or_default();
            *count += 1;
            let name = format!("tile-{}-{count}", tile.number);
            self.out.document.materials.insert(name.clone(), keys.clone());
            name.into()
        };
        self.names.entry(serde_json::json!(keys).to_string()).or_insert_with(new_name).clone()
    }

    /// Returns a material with a built-in texture, which the author can replace.
    pub fn placeholder(&mut self, TileUse { number, is_masked, .. }: TileUse) -> MaterialName {
        let (name, texture) = if is_masked {
            (format!("masked-{number}"), "fence")
        } else {
            (format!("tile-{number}"), PLACEHOLDERS[usize::from(number) % PLACEHOLDERS.len()])
        };
        let material = || Material { texture: Some(texture.into()), ..Material::default() };
        self.out.document.materials.entry(name.clone()).or_insert_with(material);
        name.into()
    }

    /// Adds a tile's image to the output, and returns its path.
    fn image(&mut self, tile: TileUse) -> Option<String> {
        let marks = [
            (tile.is_masked, "-masked"),
            (tile.is_transposed, "-swap"),
            (tile.flips[0], "-flip-x"),
            (tile.flips[1], "-flip-y"),
        ];
        let suffix: String = marks.iter().filter(|mark| mark.0).map(|mark| mark.1).collect();
        let path = format!("tiles/{}{suffix}.png", tile.number);
        if !self.out.images.contains_key(&path) {
            self.texels_spent += self.art.tile(tile.number)?.size.iter().product::<u32>() as usize;
            let mut image = (self.texels_spent <= TEXEL_BUDGET)
                .then(|| self.art.image(tile.number, tile.is_masked))??;
            if tile.is_transposed {
                image = flipped(image::imageops::rotate90(&image), [true, false]);
            }
            self.out.images.insert(path.clone(), flipped(image, tile.flips));
        }
        Some(path)
    }
}
