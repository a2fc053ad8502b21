//! The built-in materials. All are drawn by code, when they are first used.

mod clay;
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

use creatures::{GOLD, grid};
use effects::{BURSTING, FLYING};
use items::{BLUE, BOBBING, FIRE, GREEN, HELD, RED, VIOLET};
pub use noise::hash;

use super::{Image, Texture, Voxels};

/// The usual frames a second.
pub const FPS: f64 = 8.0;

pub struct Art {
    name: &'static str,
    /// The width of a tile.
    pub metres: f64,
    pub glow: f64,
    /// Its columns of directions, and its rows of frames.
    pub grid: [u32; 2],
    pub fps: f64,
    /// In metres.
    pub wave: f64,
    /// The share of its height by which a sprite is raised.
    pub lift: f64,
    pub fits: bool,
    pub switch: Option<&'static str>,
    draw: fn() -> Image,
    cells: OnceLock<Arc<[Arc<Texture>]>>,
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
        draw,
        cells: OnceLock::new(),
    }
}

impl Art {
    const fn waving(mut self, metres: f64) -> Self {
        self.wave = metres;
        self
    }

    const fn fitted(mut self, switch: Option<&'static str>) -> Self {
        self.fits = true;
        self.switch = switch;
        self
    }

    const fn of_clay(mut self, grid: [u32; 2], fps: f64) -> Self {
        self.grid = grid;
        self.fps = fps;
        self.lift = -clay::BELOW_FEET as f64;
        self
    }

    /// It is drawn round its place, and does not stand on it.
    const fn centred(mut self, grid: [u32; 2], fps: f64) -> Self {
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
    art("door", 1.2, 0.0, effects::door).fitted(None),
    art("switch", 0.4, 0.6, effects::switch::<false>).fitted(Some("switch-on")),
    art("switch-on", 0.4, 0.6, effects::switch::<true>).fitted(Some("switch")),
    art("keg", 0.8, 0.0, items::keg).of_clay([1, 1], FPS),
    art("red-key", 0.8, 0.8, items::key::<RED>).of_clay(BOBBING, FPS),
    art("blue-key", 0.8, 0.8, items::key::<BLUE>).of_clay(BOBBING, FPS),
    art("gold-key", 0.8, 0.8, items::key::<GOLD>).of_clay(BOBBING, FPS),
    art("potion", 0.8, 0.8, items::flask::<RED>).of_clay(BOBBING, FPS),
    art("mana", 0.8, 0.8, items::flask::<BLUE>).of_clay(BOBBING, FPS),
    art("coin", 0.8, 0.8, items::coin).of_clay(BOBBING, FPS),
    art("bullets", 0.8, 0.8, items::bullets).of_clay(BOBBING, FPS),
    art("sword", 0.8, 0.8, items::sword).of_clay(BOBBING, FPS),
    art("pistol", 0.8, 0.8, items::pistol).of_clay(BOBBING, FPS),
    art("fire-wand", 0.8, 0.8, items::wand::<FIRE>).of_clay(BOBBING, FPS),
    art("orb-wand", 0.8, 0.8, items::wand::<GREEN>).of_clay(BOBBING, FPS),
    art("seeker-wand", 0.8, 0.8, items::wand::<VIOLET>).of_clay(BOBBING, FPS),
    art("held-sword", 1.1, 0.0, items::held_sword).of_clay(HELD, 12.0),
    art("held-pistol", 1.1, 0.0, items::held_pistol).of_clay(HELD, 12.0),
    art("held-fire-wand", 1.1, 0.0, items::held_wand::<FIRE>).of_clay(HELD, 12.0),
    art("held-orb-wand", 1.1, 0.0, items::held_wand::<GREEN>).of_clay(HELD, 12.0),
    art("held-seeker-wand", 1.1, 0.0, items::held_wand::<VIOLET>).of_clay(HELD, 12.0),
    art("guard", 2.0, 0.0, creatures::guard::<b'r'>).of_clay(grid(b'r'), 6.0),
    art("guard-walk", 2.0, 0.0, creatures::guard::<b'w'>).of_clay(grid(b'w'), 6.0),
    art("guard-attack", 2.0, 0.0, creatures::guard::<b'a'>).of_clay(grid(b'a'), 3.0),
    art("guard-pain", 2.0, 0.0, creatures::guard::<b'p'>).of_clay(grid(b'p'), 8.0),
    art("guard-die", 2.0, 0.0, creatures::guard::<b'd'>).of_clay(grid(b'd'), 10.0),
    art("spider", 2.0, 0.0, creatures::spider::<b'r'>).of_clay(grid(b'r'), 6.0),
    art("spider-walk", 2.0, 0.0, creatures::spider::<b'w'>).of_clay(grid(b'w'), 12.0),
    art("spider-attack", 2.0, 0.0, creatures::spider::<b'a'>).of_clay(grid(b'a'), 3.0),
    art("spider-pain", 2.0, 0.0, creatures::spider::<b'p'>).of_clay(grid(b'p'), 8.0),
    art("spider-die", 2.0, 0.0, creatures::spider::<b'd'>).of_clay(grid(b'd'), 10.0),
    art("wisp", 1.3, 0.9, creatures::wisp::<b'w'>).of_clay(grid(b'w'), 6.0),
    art("wisp-attack", 1.3, 0.9, creatures::wisp::<b'a'>).of_clay(grid(b'a'), 3.0),
    art("wisp-pain", 1.3, 0.9, creatures::wisp::<b'p'>).of_clay(grid(b'p'), 8.0),
    art("wisp-die", 1.3, 0.9, creatures::wisp::<b'd'>).of_clay(grid(b'd'), 10.0),
    art("fireball", 0.5, 1.0, effects::bolt::<FIRE>).centred(FLYING, 15.0),
    art("orb", 0.4, 1.0, effects::bolt::<GREEN>).centred(FLYING, 15.0),
    art("spark", 0.4, 1.0, effects::bolt::<VIOLET>).centred(FLYING, 15.0),
    art("burst", 1.8, 1.0, effects::burst).centred(BURSTING, 15.0),
    art("puff", 0.35, 0.7, effects::puff).centred(BURSTING, 20.0),
];

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    ALL.iter().map(|art| art.name).chain(MODELS.iter().map(|model| model.0))
}

static MODELS: [(&str, LazyLock<Arc<Voxels>>); 2] =
    [("well", LazyLock::new(|| models::well().into())), ("chest", LazyLock::new(|| models::chest().into()))];

pub fn model(name: &str) -> Option<&'static Arc<Voxels>> {
    MODELS.iter().find(|model| model.0 == name).map(|model| &*model.1)
}

pub fn has(name: &str) -> bool {
    names().any(|own| own == name)
}

pub fn find(name: &str) -> Option<&'static Art> {
    ALL.iter().find(|art| art.name == name)
}

impl Art {
    pub fn image(&self) -> Image {
        (self.draw)()
    }

    /// Made once, so that reloading a map does not draw it again.
    pub fn cells(&self) -> Arc<[Arc<Texture>]> {
        self.cells.get_or_init(|| Texture::from_sheet(&self.image(), self.grid).into()).clone()
    }
}
