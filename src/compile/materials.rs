//! Gives each material that is used an id and a texture, and checks the names.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Job, Refused};
use crate::assets::{Color, Image, Texture, art};
use crate::level::{List, Material, MaterialId};
use crate::load::{Source, is_image_path};
use crate::map::document::{self, Size};
use crate::map::{Code, Document, KeyPath, Problem, limits, suggest};

const TILE_METRES: f64 = 2.0;
const SKY_HORIZON: f64 = 0.8;
/// Shown where an error leaves a material without an image.
const MISSING: Color = Color::hex(0xff00ff);

pub struct Materials<'a> {
    source: &'a Source,
    document: &'a Document,
    scale: f64,
    ids: HashMap<&'a str, MaterialId>,
    textures: HashMap<(&'a str, Option<Color>), Arc<Texture>>,
    pub list: List<MaterialId, Material>,
}

impl<'a> Materials<'a> {
    pub fn new(job: &Job<'a>) -> Self {
        let (source, document, scale) = (job.source, job.document, job.scale);
        Self { source, document, scale, ids: HashMap::new(), textures: HashMap::new(), list: List::default() }
    }

    pub fn id(&mut self, name: &'a str) -> MaterialId {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let material = self.make(name);
        *self.ids.entry(name).or_insert(self.list.push(material))
    }

    fn make(&mut self, name: &'a str) -> Material {
        let written = self.document.materials.get(name);
        let key = |get: fn(&document::Material) -> Option<f64>| written.and_then(get);
        let (color, alpha) = written
            .map_or(Some(name), |written| written.color.as_deref())
            .and_then(Color::parse_translucent)
            .unzip();
        let image = written.and_then(|written| written.texture.as_deref()).unwrap_or(if color.is_some() {
            ""
        } else {
            name
        });
        let built_in = art::find(image);
        let texture = self.textures.entry((image, color)).or_insert_with(|| {
            match (built_in, self.source.images.get(image), color) {
                (Some(art), _, None) => art.texture(),
                (Some(art), _, Some(tint)) => Arc::new(Texture::new(&tinted(art.image(), tint))),
                (None, Some(image), None) => Arc::new(Texture::new(image)),
                (None, Some(image), Some(tint)) => Arc::new(Texture::new(&tinted(image.clone(), tint))),
                (None, None, color) => Arc::new(Texture::plain(color.unwrap_or(MISSING))),
            }
        });

        let is_sky = written.and_then(|written| written.sky).unwrap_or(name == "sky" || image == "sky");
        let aspect = f64::from(texture.mip(0).height()) / f64::from(texture.mip(0).width());
        let default_width =
            if is_sky { 360.0 } else { built_in.map_or(TILE_METRES, |art| art.metres) * self.scale };
        let with_height = |width: f64| [width, aspect * if is_sky { width.to_radians() } else { width }];
        let size = match written.and_then(|written| written.size) {
            Some(Size::Both(size)) => size,
            Some(Size::Width(width)) => with_height(width),
            None => with_height(default_width),
        };
        Material {
            name: name.to_owned(),
            texture: texture.clone(),
            size,
            tiles_per_unit: size.map(|side| 1.0 / side),
            texels_per_unit: f64::from(texture.mip(0).width()) * (1.0 / size[0]).max(aspect / size[1]),
            opacity: key(|keys| keys.opacity).or(alpha).unwrap_or(1.0) as f32,
            glow: key(|keys| keys.glow).or(built_in.map(|art| art.glow)).unwrap_or(0.0) as f32,
            horizon: is_sky.then(|| key(|keys| keys.horizon).unwrap_or(SKY_HORIZON)),
        }
    }
}

fn tinted(mut image: Image, tint: Color) -> Image {
    for pixel in image.pixels_mut() {
        pixel
            .0
            .iter_mut()
            .zip(tint.0)
            .for_each(|(channel, by)| *channel = (u16::from(*channel) * u16::from(by) / 255) as u8);
    }
    image
}

/// Reports names that refer to nothing, and materials that nothing refers to.
pub fn check_names(job: &Job) -> Result<(), Refused> {
    let Document { materials, kinds, .. } = job.document;
    let mut used: HashSet<&str> = job.source.reading.skipped.iter().map(String::as_str).collect();
    for ((format, name), places) in
        job.source.reading.mentions.iter().filter(|((format, _), _)| format != "texture")
    {
        let kinds = || kinds.keys().filter(|_| format == "kind");
        if format == "kind" && job.document.kinds.contains_key(name) {
            continue;
        }
        used.insert(name.as_str());
        let is_known = materials.contains_key(name)
            || art::find(name).is_some()
            || Color::parse_translucent(name).is_some();
        if is_known || is_image_path(name) || job.problems.borrow().len() > limits::PROBLEMS {
            continue;
        }
        let (code, message, help) = if name.starts_with('#') {
            (
                Code::BadValue,
                format!("{name:?} is not a colour"),
                "write six hexadecimal digits, as in \"#ff8800\"".to_owned(),
            )
        } else if name.trim().parse::<f64>().is_ok() {
            (
                Code::WrongType,
                format!("{name:?} is in quotes, so it is taken for a {format}"),
                "write a height without quotes".to_owned(),
            )
        } else {
            let valid = kinds()
                .chain(materials.keys())
                .map(String::as_str)
                .chain(art::names().filter(|name| !materials.contains_key(*name)));
            let (meant, help) = suggest(name, valid);
            used.extend(meant);
            (Code::UnknownName, format!("there is no {format} {name:?}"), help)
        };
        places.iter().for_each(|place| job.report(Problem::new(code, place.clone(), &message, &help)));
    }

    let mut tinted_pixels = 0;
    for (name, material) in materials {
        let path = KeyPath::top("materials").key(name.clone());
        let image = material.texture.as_deref().filter(|_| material.color.is_some());
        tinted_pixels += image
            .map_or(0, |image| job.source.images.get(image).map_or(1 << 18, |image| image.len() as u64 / 4));
        if tinted_pixels > limits::PIXELS {
            let message =
                format!("the map's tinted images pass the limit of {} pixels in all", limits::PIXELS);
            return Err(Refused(
                Problem::new(Code::Limit, path, message, "use fewer tints, or smaller images").into(),
            ));
        }
        if material.texture.is_none()
            && material.color.is_none()
            && art::find(name).is_none()
            && !job.source.reading.is_mended(&path)
        {
            job.report(Problem::new(
                Code::MissingKey,
                path,
                format!("the material {name:?} has no look"),
                "add \"texture\" or \"color\"",
            ));
        } else if !used.contains(name.as_str()) && !super::looks::IMPLIED_MATERIALS.contains(&name.as_str()) {
            job.report(Problem::new(
                Code::UnusedMaterial,
                path,
                format!("the material {name:?} is never used"),
                "use it, or remove it",
            ));
        }
    }
    Ok(())
}
