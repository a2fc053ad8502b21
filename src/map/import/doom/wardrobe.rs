//! Adds each picture that a level uses to the document's materials, once.

use std::collections::BTreeSet;

use super::pictures::Pictures;
use super::records::Patch;
use super::wad::Name;
use crate::assets::{Color, Image};
use crate::map::document::{Frames, Material, MaterialName, Size, TextureName};
use crate::map::import::Imported;

pub const SKY_FLAT: &str = "F_SKY1";

/// Doom's sky has so many texels all round; this many to a slope of one; and this many above the horizon.
const SKY_TEXELS_ROUND: f64 = 1024.0;
const SKY_TEXELS_PER_SLOPE: f64 = 160.0;
const SKY_TEXELS_ABOVE: f64 = 100.0;

/// The first and the last picture of each animation. The rest lie between them in the WAD.
#[rustfmt::skip]
const ANIMATIONS: [[&str; 2]; 22] = [
    ["NUKAGE1", "NUKAGE3"], ["FWATER1", "FWATER4"], ["SWATER1", "SWATER4"], ["LAVA1", "LAVA4"], ["BLOOD1", "BLOOD3"],
    ["RROCK05", "RROCK08"], ["SLIME01", "SLIME04"], ["SLIME05", "SLIME08"], ["SLIME09", "SLIME12"],
    ["BLODGR1", "BLODGR4"], ["SLADRIP1", "SLADRIP3"], ["BLODRIP1", "BLODRIP4"], ["FIREWALA", "FIREWALL"],
    ["GSTFONT1", "GSTFONT3"], ["FIRELAV3", "FIRELAVA"], ["FIREMAG1", "FIREMAG3"], ["FIREBLU1", "FIREBLU2"],
    ["ROCKRED1", "ROCKRED3"], ["BFALL1", "BFALL4"], ["SFALL1", "SFALL4"], ["WFALL1", "WFALL4"], ["DBRAIN1", "DBRAIN4"],
];
const ANIMATION_FPS: f64 = 4.375;

/// What a line does to its textures.
#[derive(Clone, Copy, PartialEq)]
pub struct Finish {
    pub scroll: [f64; 2],
    pub opacity: f64,
}

const PLAIN: Finish = Finish { scroll: [0.0; 2], opacity: 1.0 };

pub struct Wardrobe<'a> {
    pub pictures: Pictures<'a>,
    pub out: Imported,
    pub level: Name,
    missing: BTreeSet<String>,
}

impl<'a> Wardrobe<'a> {
    pub fn new(pictures: Pictures<'a>, level: Name, out: Imported) -> Self {
        Self { pictures, out, level, missing: BTreeSet::new() }
    }

    pub fn finish(mut self) -> Imported {
        let help = "name the WAD that holds them with --base";
        self.out.warn("plain colours stand in for pictures that are missing", self.missing, help);
        self.out.document.materials.sort_keys();
        self.out.finish()
    }

    pub fn texture(&mut self, patch: Patch, finish: Finish) -> MaterialName {
        let name = self.material(patch, false, finish);
        if let [b'S', b'W', state @ (b'1' | b'2'), ..] = patch.name.0
            && self.out.document.materials[&name.0].switch.is_none()
        {
            let mut other = patch;
            other.name.0[2] = b'1' + b'2' - state;
            if self.pictures.height_of(other.name).is_some() {
                self.out.document.materials[&name.0].switch = Some(self.material(other, false, finish));
            }
        }
        name
    }

    pub fn flat(&mut self, patch: Patch) -> MaterialName {
        if patch.name.is(SKY_FLAT) { self.sky() } else { self.material(patch, true, PLAIN) }
    }

    /// One texel to a unit.
    pub fn add(&mut self, name: &str, folder: &str, image: Image) -> &mut Material {
        let path = format!("{folder}/{name}.png");
        let size = Some(Size::Both([image.width(), image.height()].map(f64::from)));
        self.out.images.insert(path.clone(), image);
        self.out.document.materials.entry(name.to_owned()).or_insert(Material {
            texture: Some(path),
            size,
            ..Material::default()
        })
    }

    /// A flat may have the name of a texture, so its material's name says which it is; and how it is scaled or finished.
    fn material(
        &mut self,
        Patch { name: picture, scale, .. }: Patch,
        is_flat: bool,
        finish: Finish,
    ) -> MaterialName {
        let plain = |picture: Name| if is_flat { format!("flat-{picture}") } else { picture.to_string() };
        let mut name = plain(picture);
        name.extend((scale != [1.0; 2]).then(|| format!(" scale {} {}", scale[0], scale[1])));
        name.extend((finish != PLAIN).then(|| {
            format!(" scroll {} {} opacity {}", finish.scroll[0], finish.scroll[1], finish.opacity)
        }));
        if self.out.document.materials.contains_key(&name) {
            return name.into();
        }
        let mut paths = Vec::new();
        for frame in self.pictures.animation(picture, is_flat, &ANIMATIONS) {
            let path = format!("{}/{}.png", if is_flat { "flats" } else { "textures" }, plain(frame));
            if !self.out.images.contains_key(&path) {
                self.out
                    .images
                    .extend(self.pictures.surface(frame, is_flat).map(|image| (path.clone(), image)));
            }
            paths.extend(self.out.images.contains_key(&path).then_some(path));
        }
        let size = paths
            .first()
            .map(|path| self.out.images[path].dimensions())
            .map(|(width, height)| Size::Both([f64::from(width) / scale[0], f64::from(height) / scale[1]]));
        let mut material = Material {
            size,
            scroll: Some(finish.scroll).filter(|&scroll| scroll != PLAIN.scroll),
            opacity: Some(finish.opacity).filter(|&opacity| opacity < 1.0),
            ..Material::default()
        };
        match paths.len() {
            0 => {
                // A different muted colour for each name, so that the level can still be read.
                let hash = plain(picture)
                    .bytes()
                    .fold(7_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
                material.color = Some(Color::hex(0x60_6060 + (hash >> 8 & 0x3f_3f3f)).to_string());
                self.missing.insert(plain(picture));
            }
            1 => material.texture = paths.pop(),
            _ => {
                (material.frames, material.fps) =
                    (Some(Frames::Images(paths.into_iter().map(TextureName).collect())), Some(ANIMATION_FPS))
            }
        }
        self.out.document.materials.insert(name.clone(), material);
        name.into()
    }

    /// Without its picture, the built-in sky stays.
    fn sky(&mut self) -> MaterialName {
        let number = match self.level.0 {
            [b'E', episode @ b'1'..=b'4', b'M', ..] => episode - b'0',
            [b'M', b'A', b'P', ref digits @ ..] if digits[..2] > b"20"[..] => 3,
            [b'M', b'A', b'P', ref digits @ ..] if digits[..2] > b"11"[..] => 2,
            _ => 1,
        };
        if !self.out.document.materials.contains_key("sky")
            && let Some(image) = self.pictures.surface(Name::new(format!("SKY{number}")), false)
        {
            let [width, height] = [image.width(), image.height()].map(f64::from);
            // Doom draws its sky from right to left.
            let sky = self.add("sky", "textures", image::imageops::flip_horizontal(&image));
            sky.size = Some(Size::Both([360.0 * width / SKY_TEXELS_ROUND, height / SKY_TEXELS_PER_SLOPE]));
            sky.horizon = Some((SKY_TEXELS_ABOVE / height).min(1.0));
        }
        "sky".into()
    }
}
