//! Gives each material that is used an id and a texture.

use std::collections::HashMap;
use std::sync::Arc;

use crate::assets::{Color, DIRECTIONS, TextImage, Texture, art};
use crate::geometry::heading;
use crate::level::{Animation, IdVec, Material, MaterialId, Reflectance};
use crate::map::Document;
use crate::map::compile::context::Context;
use crate::map::document::{self, Frames, Size};
use crate::map::load::Source;

const TILE_METRES: f64 = 2.0;
const VOXEL_METRES: f64 = 0.05;
const TEXT_LINE_METRES: f64 = 0.3;
const SKY_HORIZON: f64 = 0.8;
/// The colour of a material whose image failed to load.
const MISSING: Color = Color::hex(0xff00ff);

pub struct Materials<'a> {
    source: &'a Source,
    document: &'a Document,
    scale: f64,
    ids: HashMap<&'a str, MaterialId>,
    /// The stretched copies of materials, keyed by the original and the bits of the size.
    fitted: HashMap<(MaterialId, [u64; 2]), MaterialId>,
    pub list: IdVec<MaterialId, Material>,
}

impl<'a> Materials<'a> {
    pub fn new(context: &Context<'a>) -> Self {
        let source = context.source;
        let document = context.document;
        let scale = context.scale;
        Self { source, document, scale, ids: HashMap::new(), fitted: HashMap::new(), list: IdVec::default() }
    }

    /// Returns the id of a material, and creates the material on first use.
    pub fn id(&mut self, name: &'a str) -> MaterialId {
        let (id, is_new) = self.without_switch(name);
        // Each material's `switch` key can name another material. The chain can be very long, so it is followed by a
        // loop and not by recursion.
        let mut last = is_new.then_some((id, name));
        while let Some((from, name)) = last
            && let Some(to) = self.switch_of(name)
        {
            let (next, is_new) = self.without_switch(to);
            self.list[from].switch = Some(next);
            self.list[next].switch.get_or_insert(from);
            last = is_new.then_some((next, to));
        }
        id
    }

    /// Returns a material's id and whether this call created the material. Unlike `id`, it leaves `switch` unset.
    fn without_switch(&mut self, name: &'a str) -> (MaterialId, bool) {
        if let Some(&id) = self.ids.get(name) {
            return (id, false);
        }
        let material = self.make(name);
        (*self.ids.entry(name).or_insert(self.list.push(material)), true)
    }

    fn switch_of(&self, name: &str) -> Option<&'a str> {
        let written = self.document.materials.get(name).and_then(|keys| keys.switch.as_ref());
        written.map(|other| &*other.0).or(art::find(name).and_then(|art| art.switch))
    }

    /// Creates the map's own materials and the built-in ones that nothing has asked for.
    pub fn add_unused(&mut self) {
        for name in self.document.materials.keys().map(String::as_str).chain(art::names()) {
            self.id(name);
        }
    }

    /// Returns a copy of a material that is stretched to `size` if its `fit` key is set, or else the material itself.
    pub fn fit(&mut self, id: MaterialId, size: [f64; 2]) -> MaterialId {
        let fits = self.list[id].is_stretched_to_fit && size.iter().all(|&side| side > 0.0);
        if fits { self.stretched(id, size) } else { id }
    }

    /// Returns a copy of a material, and of the one that its `switch` key names, whose tile has another size.
    pub fn stretched(&mut self, id: MaterialId, size: [f64; 2]) -> MaterialId {
        let pair = [id, self.list[id].switch.unwrap_or(id)].map(|id| {
            *self.fitted.entry((id, size.map(f64::to_bits))).or_insert_with(|| {
                let mut material = self.list[id].clone();
                material.resize(size);
                self.list.push(material)
            })
        });
        if pair[0] != pair[1] {
            self.list[pair[0]].switch = Some(pair[1]);
            self.list[pair[1]].switch = Some(pair[0]);
        }
        pair[0]
    }

    /// Cuts an image into a grid of columns and rows, and returns one texture for each cell.
    fn cells(&self, image: &str, tint: Option<Color>, grid: [u32; 2]) -> Arc<[Arc<Texture>]> {
        match self.source.assets.get(image) {
            Some(image) => image.cells(tint, grid),
            None => {
                let plain = Arc::new(Texture::solid_color(tint.unwrap_or(MISSING)));
                std::iter::repeat_n(plain, (grid[0] * grid[1]) as usize).collect()
            }
        }
    }

    fn make(&self, name: &'a str) -> Material {
        let written = self.document.materials.get(name);
        let key = |get: fn(&document::Material) -> Option<f64>| written.and_then(get);
        let (color, alpha) = written
            .map_or(Some(name), |written| written.color.as_deref())
            .and_then(Color::parse_translucent)
            .unzip();
        let text = written
            .and_then(|written| written.text.as_deref())
            .map(|text| TextImage::new(text, self.source.font()));
        let image = written
            .and_then(|written| written.texture.as_deref())
            .unwrap_or(if color.is_some() || text.is_some() { "" } else { name });
        let built_in = art::find(image);
        let [directions, rows] = built_in.map_or([1, 1], |art| art.grid);
        let directions = written.and_then(|written| written.directions).unwrap_or(directions);
        let model = self.source.assets.get(image).and_then(|image| image.model.clone());
        let model = model.map(|model| (model, key(|keys| keys.voxel).unwrap_or(VOXEL_METRES * self.scale)));
        let directions = if model.is_some() { DIRECTIONS } else { directions };
        let cells = match written.and_then(|written| written.frames.as_ref()) {
            _ if let Some(text) = &text => {
                let background = written.and_then(|written| Color::parse(written.background.as_ref()?));
                let texture =
                    Arc::new(Texture::new(&text.draw(color.unwrap_or(Color::hex(0xffffff)), background)));
                std::iter::repeat_n(texture, directions as usize).collect()
            }
            _ if model.is_some() => self.cells(image, color, [directions, 1]),
            Some(Frames::Images(images)) => images
                .iter()
                .flat_map(|image| self.cells(&image.0, color, [directions, 1]).to_vec())
                .collect(),
            Some(Frames::Rows(rows)) => self.cells(image, color, [directions, *rows]),
            None => self.cells(image, color, [directions, rows]),
        };
        let texture = cells[0].clone();
        let is_sky = written.and_then(|written| written.sky).unwrap_or(name == "sky" || image == "sky");
        let aspect = f64::from(texture.size[1]) / f64::from(texture.size[0]);
        let default_width =
            if is_sky { 360.0 } else { built_in.map_or(TILE_METRES, |art| art.metres) * self.scale };
        let with_height = |width: f64| [width, aspect * if is_sky { width.to_radians() } else { width }];
        let size = match written.and_then(|written| written.size) {
            _ if let Some((model, voxel)) = &model => model.extent().map(|side| side * voxel),
            Some(Size::Both(size)) => size,
            Some(Size::Width(width)) => with_height(width),
            None if let Some(text) = &text => {
                with_height(text.line_count() as f64 * TEXT_LINE_METRES * self.scale / aspect)
            }
            None => with_height(default_width),
        };
        let animation = Animation {
            cells,
            directions: directions as usize,
            fps: key(|keys| keys.fps).or(built_in.map(|art| art.fps)).unwrap_or(art::FPS),
            pan: written.and_then(|written| written.pan).unwrap_or_default(),
            scroll: written.and_then(|written| written.scroll).unwrap_or_default(),
            wave: key(|keys| keys.wave).or(built_in.map(|art| art.wave * self.scale)).unwrap_or(0.0),
        };
        let is_still = animation.cells.len() == 1
            && [animation.pan, animation.scroll] == [[0.0; 2]; 2]
            && animation.wave == 0.0;
        let mut material = Material {
            name: name.to_owned(),
            texture,
            animation: (!is_still).then(|| animation.into()),
            size,
            tiles_per_unit: size,
            texels_per_unit: 0.0,
            right: heading(key(|keys| keys.turn).unwrap_or(0.0)),
            opacity: key(|keys| keys.opacity).or(alpha).unwrap_or(1.0) as f32,
            glow: key(|keys| keys.glow).or(built_in.map(|art| art.glow)).unwrap_or(0.0) as f32,
            horizon: is_sky.then(|| key(|keys| keys.horizon).unwrap_or(SKY_HORIZON)),
            offset: written
                .and_then(|written| written.offset)
                .or(built_in.map(|art| [0.0, art.lift * size[1]]))
                .unwrap_or_default(),
            is_stretched_to_fit: written
                .and_then(|written| written.fit)
                .or(built_in.map(|art| art.fits))
                .unwrap_or(text.is_some()),
            switch: None,
            model,
            reflectance: Reflectance {
                gloss: key(|keys| keys.gloss).unwrap_or(0.0) as f32,
                reflect: key(|keys| keys.reflect).unwrap_or(0.0) as f32,
                refract: key(|keys| keys.refract).unwrap_or(1.0),
            },
        };
        material.resize(size);
        material
    }
}
