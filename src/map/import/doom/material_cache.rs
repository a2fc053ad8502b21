//! Creates a map material for each texture, flat and sprite that a Doom level uses, once for each.

use std::collections::BTreeSet;

use super::graphics::Graphics;
use super::records::TextureRef;
use super::wad::Name;
use crate::assets::{Color, Image};
use crate::map::document::{Frames, Material, MaterialName, Size, TextureName};
use crate::map::import::Imported;

/// The name of the flat that Doom draws as sky.
pub const SKY_FLAT: &str = "F_SKY1";

/// The number of texel columns of Doom's sky in a full turn of the view.
const SKY_TEXELS_PER_TURN: f64 = 1024.0;
/// The number of texel rows of Doom's sky between the horizon and a view ray with a slope of 1.
const SKY_TEXELS_PER_SLOPE: f64 = 160.0;
/// The number of texel rows of Doom's sky that lie above the horizon.
const SKY_TEXELS_ABOVE_HORIZON: f64 = 100.0;

/// The first and last frames of each of Doom's animated flats and textures. The other frames lie between
/// those two in the WAD.
#[rustfmt::skip]
const ANIMATIONS: [[&str; 2]; 22] = [
    ["NUKAGE1", "NUKAGE3"], ["FWATER1", "FWATER4"], ["SWATER1", "SWATER4"], ["LAVA1", "LAVA4"],
    ["BLOOD1", "BLOOD3"], ["RROCK05", "RROCK08"], ["SLIME01", "SLIME04"], ["SLIME05", "SLIME08"],
    ["SLIME09", "SLIME12"], ["BLODGR1", "BLODGR4"], ["SLADRIP1", "SLADRIP3"], ["BLODRIP1", "BLODRIP4"],
    ["FIREWALA", "FIREWALL"], ["GSTFONT1", "GSTFONT3"], ["FIRELAV3", "FIRELAVA"], ["FIREMAG1", "FIREMAG3"],
    ["FIREBLU1", "FIREBLU2"], ["ROCKRED1", "ROCKRED3"], ["BFALL1", "BFALL4"], ["SFALL1", "SFALL4"],
    ["WFALL1", "WFALL4"], ["DBRAIN1", "DBRAIN4"],
];
/// The frame rate of Doom's animated flats and textures, which advance every eight tics.
const ANIMATION_FPS: f64 = 4.375;

/// The scrolling and translucency that a linedef applies to its textures.
#[derive(Clone, Copy, PartialEq)]
pub struct TextureEffects {
    /// The texture's velocity to the right and up, in map units per second.
    pub scroll: [f64; 2],
    pub opacity: f64,
}

const NO_EFFECTS: TextureEffects = TextureEffects { scroll: [0.0; 2], opacity: 1.0 };

/// Owns the map that is being imported, and adds each material and image to it on first use.
pub struct MaterialCache<'a> {
    pub graphics: Graphics<'a>,
    /// The map document, images and warnings that the import has produced so far.
    pub output: Imported,
    pub level_name: Name,
    /// The names of the textures and flats that could not be loaded.
    missing: BTreeSet<String>,
}

impl<'a> MaterialCache<'a> {
    pub fn new(graphics: Graphics<'a>, level_name: Name, output: Imported) -> Self {
        Self { graphics, output, level_name, missing: BTreeSet::new() }
    }

    /// Warns about missing textures, and returns the finished import.
    pub fn finish(mut self) -> Imported {
        let help = "name the WAD that holds them with --base";
        self.output.warn("plain colours stand in for pictures that are missing", self.missing, help);
        self.output.document.materials.sort_keys();
        self.output.finish()
    }

    /// Returns the material for a wall texture. A switch texture, whose name starts with `SW1` or `SW2`,
    /// also gets the material for the switch's other state.
    pub fn wall_texture(&mut self, texture: TextureRef, effects: TextureEffects) -> MaterialName {
        let name = self.material(texture, false, effects);
        if let [b'S', b'W', state @ (b'1' | b'2'), ..] = texture.name.0
            && self.output.document.materials[&name.0].switch.is_none()
        {
            let mut other_state = texture;
            other_state.name.0[2] = if state == b'1' { b'2' } else { b'1' };
            if self.graphics.texture_height(other_state.name).is_some() {
                self.output.document.materials[&name.0].switch =
                    Some(self.material(other_state, false, effects));
            }
        }
        name
    }

    /// Returns the material for a floor or ceiling texture, which may be the sky.
    pub fn flat(&mut self, flat: TextureRef) -> MaterialName {
        if flat.name.is(SKY_FLAT) { self.sky() } else { self.material(flat, true, NO_EFFECTS) }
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
        let scale = texture.scale;
        let TextureEffects { scroll, opacity } = effects;
        let base_name = image_name(texture.name, is_flat);
        let mut name = base_name.clone();
        if scale != [1.0; 2] {
            name += &format!(" scale {} {}", scale[0], scale[1]);
        }
        if effects != NO_EFFECTS {
            name += &format!(" scroll {} {} opacity {opacity}", scroll[0], scroll[1]);
        }
        if self.output.document.materials.contains_key(&name) {
            return name.into();
        }
        let mut paths = self.load_frames(texture.name, is_flat);
        let size = paths
            .first()
            .map(|path| self.output.images[path].dimensions())
            .map(|(width, height)| Size::Both([f64::from(width) / scale[0], f64::from(height) / scale[1]]));
        let mut material = Material {
            size,
            scroll: (scroll != NO_EFFECTS.scroll).then_some(scroll),
            opacity: (opacity < 1.0).then_some(opacity),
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
                material.fps = Some(ANIMATION_FPS);
            }
        }
        self.output.document.materials.insert(name.clone(), material);
        name.into()
    }

    /// Adds the image of a wall texture or flat to the output, with all its frames if it is animated.
    /// Returns the paths of the frames that could be loaded.
    fn load_frames(&mut self, name: Name, is_flat: bool) -> Vec<String> {
        let folder = if is_flat { "flats" } else { "textures" };
        let mut paths = Vec::new();
        for frame in self.graphics.animation_frames(name, is_flat, &ANIMATIONS) {
            let path = format!("{folder}/{}.png", image_name(frame, is_flat));
            if !self.output.images.contains_key(&path) {
                let Some(image) = self.graphics.surface_image(frame, is_flat) else { continue };
                self.output.images.insert(path.clone(), image);
            }
            paths.push(path);
        }
        paths
    }

    /// Returns the sky material, with the texture that Doom uses for this level. If the WADs lack that
    /// texture, the engine's built-in sky is used.
    fn sky(&mut self) -> MaterialName {
        let number = match self.level_name.0 {
            [b'E', episode @ b'1'..=b'4', b'M', ..] => episode - b'0',
            [b'M', b'A', b'P', ref digits @ ..] if digits[..2] > b"20"[..] => 3,
            [b'M', b'A', b'P', ref digits @ ..] if digits[..2] > b"11"[..] => 2,
            _ => 1,
        };
        if !self.output.document.materials.contains_key("sky")
            && let Some(image) = self.graphics.surface_image(Name::new(format!("SKY{number}")), false)
        {
            let [width, height] = [image.width(), image.height()].map(f64::from);
            // The image is flipped because Doom draws its sky from right to left.
            let sky = self.add_image("sky", "textures", image::imageops::flip_horizontal(&image));
            sky.size = Some(Size::Both([360.0 * width / SKY_TEXELS_PER_TURN, height / SKY_TEXELS_PER_SLOPE]));
            sky.horizon = Some((SKY_TEXELS_ABOVE_HORIZON / height).min(1.0));
        }
        "sky".into()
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
