//! Converts the 3D floors of `Sector_Set3DFloor` specials: solid ones to slabs, and pools to floors that are drawn higher.

use std::collections::BTreeMap;

use super::flats::flat_material;
use super::hexen::SECTOR_SET_3D_FLOOR;
use super::level_index::LevelIndex;
use super::material_cache::{MaterialCache, NO_EFFECTS};
use super::properties::Properties;
use super::records::{CEILING, FLOOR, FRONT, Sidedef, TextureRef};
use super::sector_specials;
use crate::geometry::{BudgetExceeded, HalfEdge, Plane, WorkBudget};
use crate::map::document::{Anchor, MaterialName, Skin, SkinKeys, Slab, WallKeys};
use crate::map::import::regions::Part;
use crate::map::import::{source, surface};

/// The types of 3D floor that are solid. The control sector's floor is the 3D floor's bottom, except in Vavoom's
/// style, where it is the top.
const VAVOOM_STYLE: i32 = 0;
const SOLID: i32 = 1;
/// The flag in the type that makes the special's last argument a line ID instead of the tag's high byte.
const SETS_LINE_ID: i32 = 8;
/// The flags in the third argument. The first two keep the control sector's light from the space below.
const KEEPS_LIGHT: i32 = 1 | 2;
const USES_UPPER_TEXTURES: i32 = 16;
const USES_LOWER_TEXTURES: i32 = 32;

/// A 3D floor, as its control linedef describes it.
struct ExtraFloor<'a> {
    linedef: usize,
    sidedef: &'a Sidedef,
    /// The control sector's planes that are its bottom and its top.
    faces: [usize; 2],
    flags: i32,
}

/// Adds a slab for each solid 3D floor in each connected part of the sectors that it is tagged to. Returns the height
/// and the material of the surface in each sector that a 3D floor fills like a pool.
pub fn write(
    index: &LevelIndex,
    planes: &[[Plane; 2]],
    properties: &Properties,
    cache: &mut MaterialCache,
) -> Result<BTreeMap<usize, (f64, MaterialName)>, BudgetExceeded> {
    let sectors = &index.level.sectors;
    let mut parts_of_sector: Vec<Vec<&Part>> = vec![Vec::new(); planes.len()];
    for part in &index.regions.parts {
        parts_of_sector[part.sector].push(part);
    }
    let mut pools = BTreeMap::new();
    for (number, linedef) in index.level.linedefs.iter().enumerate() {
        let Some([mut tag, type_and_flags, flags, alpha, tag_high_byte]) =
            index.hexen_arguments(linedef, SECTOR_SET_3D_FLOOR)
        else {
            continue;
        };
        let Some(sidedef) = &linedef.sidedefs[FRONT] else { continue };
        if type_and_flags & SETS_LINE_ID == 0 && tag < 256 {
            tag = tag.saturating_add(tag_high_byte.saturating_mul(256));
        }
        let floor_type = type_and_flags & 3;
        let is_solid = matches!(floor_type, VAVOOM_STYLE | SOLID);
        let control = &sectors[sidedef.sector];
        let faces = if floor_type == VAVOOM_STYLE { [CEILING, FLOOR] } else { [FLOOR, CEILING] };
        let materials = faces.map(|face| {
            flat_material(
                cache,
                control.flats[face],
                face,
                control.light,
                &properties.sectors[sidedef.sector],
            )
        });
        let floor = ExtraFloor { linedef: number, sidedef, faces, flags };
        let mut is_left_out = false;
        for &part in index.tagged_sectors(tag).iter().flat_map(|&sector| &parts_of_sector[sector]) {
            index.budget.spend(WorkBudget::ALLOCATION_COST * (8 + index.linedef_count(part.sector)))?;
            let ground = sectors[part.sector].heights[FLOOR];
            if is_solid {
                let slab = floor.slab(index, part, planes[sidedef.sector], materials.clone(), cache);
                cache.output.document.slabs.extend(slab);
            } else if alpha > 0 && control.heights[FLOOR] <= ground && ground < control.heights[CEILING] {
                pools.insert(part.sector, (control.heights[CEILING], materials[1].clone()));
            } else {
                is_left_out = true;
            }
        }
        cache.output.leave_out("3D floors that are neither solid nor pools", is_left_out.into());
        let is_translucent = alpha < 255 && floor_type != VAVOOM_STYLE;
        cache.output.leave_out("the translucency of 3D floors", (is_translucent && !is_left_out).into());
    }
    Ok(pools)
}

impl ExtraFloor<'_> {
    fn slab(
        &self,
        index: &LevelIndex,
        part: &Part,
        planes: [Plane; 2],
        materials: [MaterialName; 2],
        cache: &mut MaterialCache,
    ) -> Option<Slab> {
        let corner = index.regions.corners(part).next()?;
        let skin = |material| {
            Skin::Keys(SkinKeys { material, anchor: Some(Anchor::Top), ..SkinKeys::default() }.into())
        };
        let mut wall_skin = |texture: TextureRef| {
            (!texture.name.is_blank()).then(|| skin(cache.wall_texture(texture, NO_EFFECTS)))
        };
        let sides = wall_skin(self.sidedef.middle).unwrap_or_else(|| skin(materials[1].clone()));
        let mut own_side = |half: HalfEdge| {
            let (number, is_back) = index.regions.side(half.twin())?;
            let outside = index.level.linedefs[number].sidedefs[usize::from(is_back)]?;
            let choices = [(USES_UPPER_TEXTURES, outside.upper), (USES_LOWER_TEXTURES, outside.lower)];
            wall_skin(choices.into_iter().find(|(flag, _)| self.flags & flag != 0)?.1)
        };
        let (outline, holes) =
            index.regions.outlines(part, |half| WallKeys { material: own_side(half), ..WallKeys::default() });
        let [bottom, top] =
            [0, 1].map(|face| Some(surface(planes[self.faces[face]], materials[face].clone(), corner, 64.0)));
        let control = self.sidedef.sector;
        let light = || {
            sector_specials::light(
                index,
                control,
                index.level.sectors[control].light,
                sector_specials::special(index, control),
            )
        };
        Some(Slab {
            outline,
            holes,
            bottom,
            top,
            material: Some(sides),
            light: (self.flags & KEEPS_LIGHT == 0).then(light),
            sector: Some(part.id.as_str().into()),
            notes: source("line", self.linedef),
            ..Slab::default()
        })
    }
}
