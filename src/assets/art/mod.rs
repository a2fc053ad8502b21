//! The built-in materials. Their images are generated procedurally on first use.

mod capsules;
mod creatures;
mod effects;
mod ground;
mod items;
mod masonry;
mod models;
mod noise;
mod paint;
mod panes;
mod sky;
mod sprites;

use std::sync::{Arc, LazyLock, OnceLock};

use creatures::{ATTACK, DIE, GOLD, GUARD_CELL, PAIN, REST, SPIDER_CELL, WALK, WISP_CELL, sheet_grid};
use effects::{BLOB_CELL, BURST_GRID, PROJECTILE_GRID};
use items::{BLUE, FIRE, GREEN, HELD_CELL, HELD_GRID, PICKUP_CELL, PICKUP_GRID, RED, VIOLET};
pub use noise::hash;

use super::{Image, SourceImage};

/// The default animation speed, in frames per second.
pub const FPS: f64 = 8.0;

/// A built-in material: the function that draws its image, and the defaults for its settings.
pub struct Art {
    name: &'static str,
    /// The width of one tile or sprite, in metres.
    pub metres: f64,
    /// The material's minimum brightness in any light, from 0 to 1.
    pub glow: f64,
    /// The layout of the sprite sheet: the number of columns (viewing directions) and rows (animation
    /// frames).
    pub grid: [u32; 2],
    pub fps: f64,
    /// How far the texture sways to each side, as water does, in metres.
    pub wave: f64,
    /// The sprite's upward offset, as a fraction of its height.
    pub lift: f64,
    /// Whether one tile is stretched over each door or panel.
    pub fits: bool,
    /// The material that replaces this one when a trigger on its wall or panel fires.
    pub switch: Option<&'static str>,
    /// The size of one cell in pixels, which a map needs to know before the image is drawn.
    cell: [u32; 2],
    draw: fn() -> Image,
    image: OnceLock<Arc<SourceImage>>,
}

const fn art(name: &'static str, metres: f64, glow: f64, draw: fn() -> Image) -> Art {
    Art {
        name,
        metres,
        glow,
        grid: [1, 1],
        fps: FPS,
        wave: 0.0,
        lift: 0.0,
        fits: false,
        switch: None,
        cell: [paint::TILE_SIZE; 2],
        draw,
        image: OnceLock::new(),
    }
}

impl Art {
    const fn sized(mut self, cell: [u32; 2]) -> Self {
        self.cell = cell;
        self
    }

    const fn waving(mut self, metres: f64) -> Self {
        self.wave = metres;
        self
    }

    const fn seen_from(mut self, directions: u32) -> Self {
        self.grid = [directions, 1];
        self
    }

    const fn fitted(mut self, switch: Option<&'static str>) -> Self {
        self.fits = true;
        self.switch = switch;
        self
    }

    /// Marks the image as a sprite sheet from [`capsules`], and lowers it so that the figure's feet touch the
    /// floor.
    const fn standing_sprite(mut self, grid: [u32; 2], fps: f64) -> Self {
        self.grid = grid;
        self.fps = fps;
        self.lift = -capsules::BELOW_FEET as f64;
        self
    }

    /// Marks the image as a sprite sheet that is centred on its thing's position instead of standing on it.
    const fn centred_sprite(mut self, grid: [u32; 2], fps: f64) -> Self {
        self.grid = grid;
        self.fps = fps;
        self.lift = -0.5;
        self
    }
}

#[rustfmt::skip]
static ALL: [Art; 67] = [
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
    art("water", 4.0, 0.0, ground::water).waving(0.12),
    art("lava", 4.0, 1.0, ground::lava).waving(0.06),
    art("glass", 1.0, 0.0, panes::glass).sized([128, 128]),
    art("stained-glass", 1.0, 1.0, panes::stained_glass).sized([128, 128]),
    art("fence", 1.0, 0.0, panes::fence).sized([128, 128]),
    art("banner", 1.0, 0.0, panes::banner).sized([128, 320]),
    art("sky", 0.0, 0.0, sky::sky).sized([2048, 512]),
    art("tree", 4.4, 0.0, sprites::tree).sized([288, 360]),
    art("cypress", 1.6, 0.0, sprites::cypress).sized([112, 420]),
    art("bush", 1.2, 0.0, sprites::bush).sized([112, 84]),
    art("barrel", 0.7, 0.0, sprites::barrel).sized([80, 104]),
    art("lamp", 0.7, 0.9, sprites::lamp).sized([72, 288]),
    art("brazier", 0.8, 1.0, sprites::brazier).sized([80, 160]),
    art("crystal", 0.8, 1.0, sprites::crystal).sized([96, 128]),
    art("player", 0.7, 0.0, sprites::player).seen_from(sprites::PLAYER_DIRECTIONS).sized([80, 200]),
    art("door", 1.2, 0.0, effects::door).fitted(None),
    art("switch", 0.4, 0.6, effects::switch::<false>).fitted(Some("switch-on")),
    art("switch-on", 0.4, 0.6, effects::switch::<true>).fitted(Some("switch")),
    art("keg", 0.8, 0.0, items::keg).standing_sprite([1, 1], FPS).sized([96, 128]),
    art("red-key", 0.8, 0.8, items::key::<RED>).standing_sprite(PICKUP_GRID, FPS).sized(PICKUP_CELL),
    art("blue-key", 0.8, 0.8, items::key::<BLUE>).standing_sprite(PICKUP_GRID, FPS).sized(PICKUP_CELL),
    art("gold-key", 0.8, 0.8, items::key::<GOLD>).standing_sprite(PICKUP_GRID, FPS).sized(PICKUP_CELL),
    art("potion", 0.8, 0.8, items::flask::<RED>).standing_sprite(PICKUP_GRID, FPS).sized(PICKUP_CELL),
    art("mana", 0.8, 0.8, items::flask::<BLUE>).standing_sprite(PICKUP_GRID, FPS).sized(PICKUP_CELL),
    art("coin", 0.8, 0.8, items::coin).standing_sprite(PICKUP_GRID, FPS).sized(PICKUP_CELL),
    art("bullets", 0.8, 0.8, items::bullets).standing_sprite(PICKUP_GRID, FPS).sized(PICKUP_CELL),
    art("sword", 0.8, 0.8, items::sword).standing_sprite(PICKUP_GRID, FPS).sized(PICKUP_CELL),
    art("pistol", 0.8, 0.8, items::pistol).standing_sprite(PICKUP_GRID, FPS).sized(PICKUP_CELL),
    art("fire-wand", 0.8, 0.8, items::wand::<FIRE>).standing_sprite(PICKUP_GRID, FPS).sized(PICKUP_CELL),
    art("orb-wand", 0.8, 0.8, items::wand::<GREEN>).standing_sprite(PICKUP_GRID, FPS).sized(PICKUP_CELL),
    art("seeker-wand", 0.8, 0.8, items::wand::<VIOLET>).standing_sprite(PICKUP_GRID, FPS).sized(PICKUP_CELL),
    art("held-sword", 1.1, 0.0, items::held_sword).standing_sprite(HELD_GRID, 12.0).sized(HELD_CELL),
    art("held-pistol", 1.1, 0.0, items::held_pistol).standing_sprite(HELD_GRID, 12.0).sized(HELD_CELL),
    art("held-fire-wand", 1.1, 0.0, items::held_wand::<FIRE>).standing_sprite(HELD_GRID, 12.0).sized(HELD_CELL),
    art("held-orb-wand", 1.1, 0.0, items::held_wand::<GREEN>).standing_sprite(HELD_GRID, 12.0).sized(HELD_CELL),
    art("held-seeker-wand", 1.1, 0.0, items::held_wand::<VIOLET>).standing_sprite(HELD_GRID, 12.0).sized(HELD_CELL),
    art("guard", 2.0, 0.0, creatures::guard::<REST>).standing_sprite(sheet_grid(REST), 6.0).sized(GUARD_CELL),
    art("guard-walk", 2.0, 0.0, creatures::guard::<WALK>).standing_sprite(sheet_grid(WALK), 6.0).sized(GUARD_CELL),
    art("guard-attack", 2.0, 0.0, creatures::guard::<ATTACK>).standing_sprite(sheet_grid(ATTACK), 3.0).sized(GUARD_CELL),
    art("guard-pain", 2.0, 0.0, creatures::guard::<PAIN>).standing_sprite(sheet_grid(PAIN), 8.0).sized(GUARD_CELL),
    art("guard-die", 2.0, 0.0, creatures::guard::<DIE>).standing_sprite(sheet_grid(DIE), 10.0).sized(GUARD_CELL),
    art("spider", 2.0, 0.0, creatures::spider::<REST>).standing_sprite(sheet_grid(REST), 6.0).sized(SPIDER_CELL),
    art("spider-walk", 2.0, 0.0, creatures::spider::<WALK>).standing_sprite(sheet_grid(WALK), 12.0).sized(SPIDER_CELL),
    art("spider-attack", 2.0, 0.0, creatures::spider::<ATTACK>).standing_sprite(sheet_grid(ATTACK), 3.0).sized(SPIDER_CELL),
    art("spider-pain", 2.0, 0.0, creatures::spider::<PAIN>).standing_sprite(sheet_grid(PAIN), 8.0).sized(SPIDER_CELL),
    art("spider-die", 2.0, 0.0, creatures::spider::<DIE>).standing_sprite(sheet_grid(DIE), 10.0).sized(SPIDER_CELL),
    art("wisp", 1.3, 0.9, creatures::wisp::<WALK>).standing_sprite(sheet_grid(WALK), 6.0).sized(WISP_CELL),
    art("wisp-attack", 1.3, 0.9, creatures::wisp::<ATTACK>).standing_sprite(sheet_grid(ATTACK), 3.0).sized(WISP_CELL),
    art("wisp-pain", 1.3, 0.9, creatures::wisp::<PAIN>).standing_sprite(sheet_grid(PAIN), 8.0).sized(WISP_CELL),
    art("wisp-die", 1.3, 0.9, creatures::wisp::<DIE>).standing_sprite(sheet_grid(DIE), 10.0).sized(WISP_CELL),
    art("fireball", 0.5, 1.0, effects::projectile::<FIRE>).centred_sprite(PROJECTILE_GRID, 15.0).sized(BLOB_CELL),
    art("orb", 0.4, 1.0, effects::projectile::<GREEN>).centred_sprite(PROJECTILE_GRID, 15.0).sized(BLOB_CELL),
    art("spark", 0.4, 1.0, effects::projectile::<VIOLET>).centred_sprite(PROJECTILE_GRID, 15.0).sized(BLOB_CELL),
    art("burst", 1.8, 1.0, effects::burst).centred_sprite(BURST_GRID, 15.0).sized(BLOB_CELL),
    art("puff", 0.35, 0.7, effects::puff).centred_sprite(BURST_GRID, 20.0).sized(BLOB_CELL),
];

/// Returns the names of all the built-in materials, including the voxel models.
pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    ALL.iter().map(|art| art.name).chain(MODELS.iter().map(|model| model.0))
}

static MODELS: [(&str, LazyLock<Arc<SourceImage>>); 2] = [
    ("well", LazyLock::new(|| SourceImage::of_model(models::well()).into())),
    ("chest", LazyLock::new(|| SourceImage::of_model(models::chest()).into())),
];

/// Returns the image of a built-in material or model.
pub fn image(name: &str) -> Option<&'static Arc<SourceImage>> {
    let of_model = || MODELS.iter().find(|model| model.0 == name).map(|model| &*model.1);
    let new_image =
        |art: &Art| SourceImage::lazy([0, 1].map(|axis| art.cell[axis] * art.grid[axis]), art.draw);
    find(name).map(|art| art.image.get_or_init(|| new_image(art).into())).or_else(of_model)
}

pub fn has(name: &str) -> bool {
    names().any(|built_in| built_in == name)
}

pub fn find(name: &str) -> Option<&'static Art> {
    ALL.iter().find(|art| art.name == name)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_image_has_the_size_that_is_declared_for_it() {
        for name in super::names() {
            let source = super::image(name).unwrap();
            assert_eq!([source.image.width(), source.image.height()], source.size, "{name}");
        }
    }
}
