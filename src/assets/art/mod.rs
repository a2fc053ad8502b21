//! The built-in materials. All are drawn by code, when they are first used.

mod ground;
mod masonry;
mod noise;
mod paint;
mod panes;
mod sky;
mod sprites;

use std::sync::{Arc, OnceLock};

use super::{Image, Texture};

pub struct Art {
    name: &'static str,
    /// The width of a tile.
    pub metres: f64,
    pub glow: f64,
    draw: fn() -> Image,
    texture: OnceLock<Arc<Texture>>,
}

const fn art(name: &'static str, metres: f64, glow: f64, draw: fn() -> Image) -> Art {
    Art { name, metres, glow, draw, texture: OnceLock::new() }
}

static ALL: [Art; 27] = [
    art("brick", 2.0, 0.0, masonry::brick),
    art("stone", 2.0, 0.0, masonry::stone),
    art("sandstone", 2.0, 0.0, masonry::sandstone),
    art("plaster", 2.0, 0.0, masonry::plaster),
    art("marble", 2.0, 0.0, masonry::marble),
    art("tiles", 2.0, 0.0, masonry::tiles),
    art("wood", 2.0, 0.0, masonry::wood),
    art("metal", 2.0, 0.0, masonry::metal),
    art("cobbles", 2.0, 0.0, ground::cobbles),
    art("grass", 4.0, 0.0, ground::grass),
    art("hedge", 2.0, 0.0, ground::hedge),
    art("carpet", 1.0, 0.0, ground::carpet),
    art("water", 4.0, 0.0, ground::water),
    art("lava", 4.0, 1.0, ground::lava),
    art("glass", 1.0, 0.0, panes::glass),
    art("stained-glass", 1.0, 1.0, panes::stained_glass),
    art("fence", 1.0, 0.0, panes::fence),
    art("banner", 1.0, 0.0, panes::banner),
    art("sky", 0.0, 0.0, sky::sky),
    art("tree", 4.4, 0.0, sprites::tree),
    art("cypress", 1.6, 0.0, sprites::cypress),
    art("bush", 1.2, 0.0, sprites::bush),
    art("barrel", 0.7, 0.0, sprites::barrel),
    art("lamp", 0.7, 0.9, sprites::lamp),
    art("brazier", 0.8, 1.0, sprites::brazier),
    art("crystal", 0.8, 1.0, sprites::crystal),
    art("player", 0.7, 0.0, sprites::player),
];

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    ALL.iter().map(|art| art.name)
}

pub fn find(name: &str) -> Option<&'static Art> {
    ALL.iter().find(|art| art.name == name)
}

impl Art {
    pub fn image(&self) -> Image {
        (self.draw)()
    }

    /// Made once, so that reloading a map does not draw it again.
    pub fn texture(&self) -> Arc<Texture> {
        self.texture.get_or_init(|| Arc::new(Texture::new(&self.image()))).clone()
    }
}
