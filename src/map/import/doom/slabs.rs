//! Converts the solid 3D floors of `Sector_Set3DFloor` specials to slabs.

use super::hexen::SECTOR_SET_3D_FLOOR;
use super::level_index::LevelIndex;
use super::material_cache::{MaterialCache, TextureEffects};
use super::records::FRONT;
use crate::geometry::{BudgetExceeded, Plane, WorkBudget};
use crate::map::document::{Anchor, Skin, SkinKeys, Slab, WallKeys};
use crate::map::import::regions::Part;
use crate::map::import::{source, surface};

/// The types of 3D floor that are solid. The control sector's floor is the 3D floor's bottom, except in Vavoom's
/// style, where it is the top.
const VAVOOM_STYLE: i32 = 0;
const SOLID: i32 = 1;
/// The flag that makes the special's last argument a line ID instead of the tag's high byte.
const SETS_LINE_ID: i32 = 8;

/// Adds a slab for each 3D floor in each connected part of the sectors that it is tagged to.
pub fn write(
    index: &LevelIndex,
    planes: &[[Plane; 2]],
    cache: &mut MaterialCache,
) -> Result<(), BudgetExceeded> {
    let mut parts_of_sector: Vec<Vec<&Part>> = vec![Vec::new(); planes.len()];
    for part in &index.regions.parts {
        parts_of_sector[part.sector].push(part);
    }
    for (number, linedef) in index.level.linedefs.iter().enumerate() {
        let Some([mut tag, type_and_flags, _, _, tag_high_byte]) =
            index.hexen_arguments(linedef, SECTOR_SET_3D_FLOOR)
        else {
            continue;
        };
        let Some(sidedef) = linedef.sidedefs[FRONT] else { continue };
        let floor_type = type_and_flags & 3;
        if !matches!(floor_type, VAVOOM_STYLE | SOLID) {
            cache.output.leave_out("3D floors that are not solid", 1);
            continue;
        }
        if type_and_flags & SETS_LINE_ID == 0 && tag < 256 {
            tag = tag.saturating_add(tag_high_byte.saturating_mul(256));
        }
        let faces = if floor_type == VAVOOM_STYLE { [1, 0] } else { [0, 1] };
        let flats = index.level.sectors[sidedef.sector].flats;
        for &part in index.tagged_sectors(tag).iter().flat_map(|&sector| &parts_of_sector[sector]) {
            index.budget.spend(WorkBudget::ALLOCATION_COST * (8 + index.linedef_count(part.sector)))?;
            let Some(corner) = index.regions.corners(part).next() else { continue };
            let [bottom, top] = faces.map(|face| {
                Some(surface(planes[sidedef.sector][face], cache.flat(flats[face]), corner, 64.0))
            });
            let sides = if sidedef.middle.name.is_blank() {
                cache.flat(flats[faces[1]])
            } else {
                cache.wall_texture(sidedef.middle, TextureEffects { scroll: [0.0; 2], opacity: 1.0 })
            };
            let material = SkinKeys { material: sides, anchor: Some(Anchor::Top), ..SkinKeys::default() };
            let (outline, holes) = index.regions.outlines(part, |_| WallKeys::default());
            cache.output.document.slabs.push(Slab {
                outline,
                holes,
                bottom,
                top,
                material: Some(Skin::Keys(material.into())),
                sector: Some(part.id.as_str().into()),
                notes: source("line", number),
                ..Slab::default()
            });
        }
    }
    Ok(())
}
