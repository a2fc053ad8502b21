//! Creates a map material for each texture, flat and sprite that a Doom level uses, once for each.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::animations::Animations;
use super::graphics::Graphics;
use super::level_info::LevelInfo;
use super::records::TextureRef;
use super::wad::Name;
use crate::assets::{Color, Image};
use crate::map::document::{Frames, Material, MaterialName, Size, TextureName};
use crate::map::import::{Imported, flipped};

/// The number of texel columns of Doom's sky in a full turn of the view.
const SKY_TEXELS_PER_TURN: f64 = 1024.0;
/// The number of texel rows of Doom's sky between the horizon and a view ray with a slope of 1.
const SKY_TEXELS_PER_SLOPE: f64 = 160.0;
/// The number of texel rows of Doom's sky that lie above the horizon.
const SKY_TEXELS_ABOVE_HORIZON: f64 = 100.0;
/// Doom repeats its sky upwards and downwards. These many rows are added above it and below it.
const SKY_MARGINS: [u32; 2] = [256, 128];

/// What a level does to a texture on one surface.
#[derive(Clone, Copy, PartialEq)]
pub struct TextureEffects {
    /// The texture's velocity to the right and up, in map units per second.
    pub scroll: [f64; 2],
    pub opacity: f64,
    /// The light level of the surface and that of its sector, if the two differ.
    pub own_light: Option<[f64; 2]>,
}

pub const NO_EFFECTS: TextureEffects = TextureEffects { scroll: [0.0; 2], opacity: 1.0, own_light: None };

/// A sky that a linedef gives to some sectors, in place of the level's.
#[derive(Clone, Copy)]
pub struct Sky {
    pub texture: TextureRef,
    pub is_flipped: bool,
    /// How fast it drifts to the right, in 64ths of a texel per second.
    pub drift: f64,
}

/// Owns the map that is being imported, and adds each material and image to it on first use.
pub struct MaterialCache<'a> {
    pub graphics: Graphics<'a>,
    animations: Animations,
    /// The map document, images and warnings that the import has produced so far.
    pub output: Imported,
    pub info: LevelInfo,
    /// The names of the textures and flats that could not be loaded.
    missing: BTreeSet<String>,
}

impl<'a> MaterialCache<'a> {
    pub fn new(graphics: Graphics<'a>, info: LevelInfo, output: Imported) -> Self {
        Self { animations: Animations::new(&graphics), graphics, output, info, missing: BTreeSet::new() }
    }

    /// Warns about missing textures, and returns the finished import.
    pub fn finish(mut self) -> Imported {
        let help = "give the WAD, PK3 or folder that holds them as --base; a PK3 has its `textures` and `flats` folders at its top";
        self.output.warn("plain colours stand in for images that are missing", self.missing, help);
        self.output.document.materials.sort_keys();
        self.output.finish()
    }

    /// Returns the material for a wall texture. A switch also gets the material for its other state.
    pub fn wall_texture(&mut self, texture: TextureRef, effects: TextureEffects) -> MaterialName {
        let name = self.material(texture, false, effects);
        if let Some(other) =
            self.animations.other_state(texture.name).filter(|&other| self.graphics.has_texture(other))
            && self.output.document.materials[&name.0].switch.is_none()
        {
            self.output.document.materials[&name.0].switch =
                Some(self.material(TextureRef { name: other, ..texture }, false, effects));
        }
        name
    }

    /// Returns the material for a floor or ceiling texture, which may be the level's sky.
    pub fn flat(&mut self, flat: TextureRef, effects: TextureEffects) -> MaterialName {
        if flat.is_sky() { self.sky(None) } else { self.material(flat, true, effects) }
    }

    /// Adds an image, and returns a material that shows the image at one texel per map unit.
    pub fn add_image(&mut self, name: &str, folder: &str, image: Image) -> &mut Material {
        let path = format!("{folder}/{name}.png");
        let size = Some(Size::Both([image.width(), image.height()].map(f64::from)));
        self.output.images.insert(path.clone(), image);
        self.output.document.materials.entry(name.to_owned()).or_insert(Material {
            texture: Some(path),
            size,
            ..Material::default()
        })
    }

    /// Returns the material for a wall texture or flat, and creates the material on first use. Each
    /// combination of scale and effects needs its own material, so the material's name includes them.
    fn material(&mut self, texture: TextureRef, is_flat: bool, effects: TextureEffects) -> MaterialName {
        let TextureRef { scale, turn, .. } = texture;
        let TextureEffects { scroll, opacity, own_light } = effects;
        // A wall's offset is a key of the wall, but a flat's is a key of its material.
        let pan = if is_flat { [0.0 - texture.offset[0], texture.offset[1]] } else { [0.0; 2] };
        let base_name = image_name(texture.name, is_flat);
        let mut name = base_name.clone();
        let mut describe = |applies: bool, text: std::fmt::Arguments| {
            if applies {
                _ = write!(name, " {text}");
            }
        };
        describe(scale != [1.0; 2], format_args!("scale {} {}", scale[0], scale[1]));
        describe(
            scroll != [0.0; 2] || opacity < 1.0,
            format_args!("scroll {} {} opacity {opacity}", scroll[0], scroll[1]),
        );
        describe(pan != [0.0; 2] || turn != 0.0, format_args!("pan {} {} turn {turn}", pan[0], pan[1]));
        let [light, sector_light] = own_light.unwrap_or_default();
        describe(light != sector_light, format_args!("light {light} in {sector_light}"));
        if self.output.document.materials.contains_key(&name) {
            return name.into();
        }

        let (frames, fps) = self.animations.frames_from(texture.name, is_flat);
        let flips = scale.map(|scale| scale < 0.0);
        let mut paths: Vec<String> =
            frames.into_iter().filter_map(|frame| self.load(frame, is_flat, flips)).collect();
        let own_scale = self.graphics.scale(texture.name, is_flat);
        let size_of = |path: &String| {
            let texels = <[u32; 2]>::from(self.output.images[path].dimensions());
            Size::Both([0, 1].map(|axis| f64::from(texels[axis]) / scale[axis].abs() / own_scale[axis]))
        };
        let shade =
            (light < sector_light).then(|| Color([(255.0 * light / sector_light) as u8; 3]).to_string());
        let mut material = Material {
            size: paths.first().map(size_of),
            scroll: (scroll != [0.0; 2]).then_some(scroll),
            pan: (pan != [0.0; 2]).then_some(pan),
            turn: (turn != 0.0).then_some(turn),
            opacity: (opacity < 1.0).then_some(opacity),
            glow: (light > sector_light).then_some(light),
            color: shade,
            ..Material::default()
        };
        match paths.len() {
            0 => {
                material.color = Some(placeholder_color(&base_name).to_string());
                self.missing.insert(base_name);
            }
            1 => material.texture = paths.pop(),
            _ => {
                material.frames = Some(Frames::Images(paths.into_iter().map(TextureName).collect()));
                material.fps = Some(fps);
            }
        }
        self.output.document.materials.insert(name.clone(), material);
        name.into()
    }

    /// Adds the image of a wall texture or flat to the output, and returns its path if it can be loaded.
    fn load(&mut self, name: Name, is_flat: bool, flips: [bool; 2]) -> Option<String> {
        let folder = if is_flat { "flats" } else { "textures" };
        let suffix =
            ["", ".flip-x", ".flip-y", ".flip-xy"][usize::from(flips[0]) + 2 * usize::from(flips[1])];
        let path = format!("{folder}/{}{suffix}.png", image_name(name, is_flat));
        if !self.output.images.contains_key(&path) {
            self.output
                .images
                .insert(path.clone(), flipped(self.graphics.surface_image(name, is_flat)?, flips));
        }
        Some(path)
    }

    /// Returns the material of a sky, or of the level's own. If the WADs lack its texture, the built-in sky is used.
    pub fn sky(&mut self, sky: Option<Sky>) -> MaterialName {
        let name = sky.map_or("sky".into(), |Sky { texture, is_flipped, drift }| {
            format!(
                "sky-{}-{}-{drift}{}",
                texture.name,
                texture.offset[1],
                if is_flipped { "-flipped" } else { "" }
            )
        });
        if self.output.document.materials.contains_key(&name) {
            return name.into();
        }
        let level_sky =
            Sky { texture: TextureRef::new(self.info.sky, [0.0; 2]), is_flipped: true, drift: 0.0 };
        let Sky { texture, is_flipped, drift } = sky.unwrap_or(level_sky);
        let Some(image) = self.graphics.surface_image(texture.name, false) else {
            return if sky.is_some() { self.sky(None) } else { name.into() };
        };
        // Doom draws its sky from right to left.
        let image = flipped(image, [is_flipped, false]);
        let (width, rows) = image.dimensions();
        let horizon_row = SKY_TEXELS_ABOVE_HORIZON + texture.offset[1];
        let [above, below] = SKY_MARGINS.map(|margin| if rows > 1024 { 0 } else { margin });
        let tiled = Image::from_fn(width, above + rows + below, |x, y| {
            *image.get_pixel(x, (y + rows * above - above) % rows)
        });
        let height = f64::from(tiled.height());
        let material = self.add_image(&name, "textures", tiled);
        material.size =
            Some(Size::Both([360.0 * f64::from(width) / SKY_TEXELS_PER_TURN, height / SKY_TEXELS_PER_SLOPE]));
        material.horizon =
            Some(((f64::from(above) + horizon_row.rem_euclid(rows.max(128).into())) / height).min(1.0));
        material.sky = sky.map(|_| true);
        material.scroll = (drift != 0.0).then_some([drift * 360.0 / SKY_TEXELS_PER_TURN / 64.0, 0.0]);
        name.into()
    }
}

/// Returns the map's name for a wall texture or flat. Flats get a prefix, because a flat and a wall texture
/// may have the same name in a WAD.
fn image_name(name: Name, is_flat: bool) -> String {
    if is_flat { format!("flat-{name}") } else { name.to_string() }
}

/// Returns a muted colour for a missing texture. The colour is a hash of the texture's name, so that
/// different surfaces can still be told apart.
fn placeholder_color(name: &str) -> Color {
    let hash = name.bytes().fold(7_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    Color::hex(0x60_6060 + (hash >> 8 & 0x3f_3f3f))
}
