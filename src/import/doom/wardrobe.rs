//! Adds each picture that a level uses to the document's materials, once.

use std::collections::BTreeSet;

use super::pictures::Pictures;
use super::wad::Name;
use crate::assets::{Color, Image};
use crate::import::Imported;
use crate::map::document::{Material, MaterialName, Size};

pub const SKY_FLAT: &str = "F_SKY1";

/// Doom's sky has so many texels all round; this many to a slope of one; and this many above the horizon.
const SKY_TEXELS_ROUND: f64 = 1024.0;
const SKY_TEXELS_PER_SLOPE: f64 = 160.0;
const SKY_TEXELS_ABOVE: f64 = 100.0;

pub struct Wardrobe<'a> {
    pub pictures: Pictures<'a>,
    pub out: Imported,
    level: Name,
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
        self.out
    }

    pub fn texture(&mut self, name: Name) -> MaterialName {
        self.material(name.to_string(), "textures", |pictures| pictures.texture(name))
    }

    /// A flat may have the name of a texture, so its material's name says which it is.
    pub fn flat(&mut self, name: Name) -> MaterialName {
        if name.is(SKY_FLAT) {
            self.sky()
        } else {
            self.material(format!("flat-{name}"), "flats", |pictures| pictures.flat(name))
        }
    }

    pub fn invisible(&mut self) -> MaterialName {
        let material =
            Material { color: Some(Color::default().to_string()), opacity: Some(0.0), ..Material::default() };
        self.out.document.materials.insert("invisible".into(), material);
        "invisible".into()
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

    fn material(
        &mut self,
        name: String,
        folder: &str,
        make: impl FnOnce(&Pictures) -> Option<Image>,
    ) -> MaterialName {
        if !self.out.document.materials.contains_key(&name) {
            match make(&self.pictures) {
                Some(image) => drop(self.add(&name, folder, image)),
                None => {
                    // A different muted colour for each name, so that the level can still be read.
                    let hash = name
                        .bytes()
                        .fold(7_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
                    let color = Some(Color::hex(0x60_6060 + (hash >> 8 & 0x3f_3f3f)).to_string());
                    self.out
                        .document
                        .materials
                        .insert(name.clone(), Material { color, ..Material::default() });
                    self.missing.insert(name.clone());
                }
            }
        }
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
            && let Some(image) = self.pictures.texture(Name::new(format!("SKY{number}")))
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
