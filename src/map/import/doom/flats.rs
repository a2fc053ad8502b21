//! Chooses the material for a sector's floor or ceiling.

use super::material_cache::{MaterialCache, TextureEffects};
use super::properties::SectorProperties;
use super::records::TextureRef;
use super::sector_specials::convert_light_level;
use crate::map::document::MaterialName;

/// Returns the material for a flat as the floor or the ceiling of a sector with some light level and properties.
pub fn flat_material(
    cache: &mut MaterialCache,
    flat: TextureRef,
    plane: usize,
    light: i32,
    properties: &SectorProperties,
) -> MaterialName {
    if flat.is_sky() {
        return cache.sky(properties.sky);
    }
    let own_light = properties.flat_lights[plane].map(|own| [own, light].map(convert_light_level));
    cache.flat(flat, TextureEffects { scroll: properties.scroll[plane].into(), opacity: 1.0, own_light })
}
