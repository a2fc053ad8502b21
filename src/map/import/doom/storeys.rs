//! Computes sloped floors and ceilings, and splits sectors into storeys at their 3D floors.

use std::collections::BTreeSet;

use nalgebra::Vector3;

use super::hexen::{PLANE_ALIGN, SECTOR_SET_3D_FLOOR};
use super::level_index::LevelIndex;
use super::records::{BACK, CEILING, FLOOR, FRONT, Sidedef, TextureRef};
use crate::geometry::{BudgetExceeded, Plane, Point, Vector, WorkBudget};
use crate::map::document::Id;
use crate::map::import::Imported;

/// One open layer of a sector, bounded by 3D floors or by the sector's own floor and ceiling.
#[derive(Clone, Copy)]
pub struct Storey {
    /// The storey's floor plane and ceiling plane.
    pub planes: [Plane; 2],
    /// The storey's floor texture and ceiling texture.
    pub flats: [TextureRef; 2],
    /// The side textures of the 3D floors below and above the storey, or `None` where there is no 3D floor.
    pub slab_sides: [Option<TextureRef>; 2],
}

/// A solid 3D floor: a slab that spans a sector.
#[derive(Clone, Copy)]
struct Slab {
    /// The planes of the slab's bottom and top.
    planes: [Plane; 2],
    /// The textures of the slab's bottom and top.
    flats: [TextureRef; 2],
    side_texture: TextureRef,
}

impl Slab {
    /// Creates a slab from the sidedef, planes and flats of its control sector. The control sector's floor
    /// is the slab's bottom, except in a Vavoom-style 3D floor, where the floor is the slab's top.
    fn new(sidedef: Sidedef, mut planes: [Plane; 2], mut flats: [TextureRef; 2], is_vavoom: bool) -> Self {
        if is_vavoom {
            planes.reverse();
            flats.reverse();
        }
        Self { planes, flats, side_texture: sidedef.middle }
    }
}

/// Returns the map ID of a storey, such as `12@2`, given a sector's number or the ID of a sector's part.
/// The lowest storey keeps the plain name, so it is the storey that line specials move.
pub fn storey_id(name: &str, storey: usize) -> Id {
    Id(if storey == 0 { name.to_owned() } else { format!("{name}@{}", storey + 1) })
}

/// Returns each sector's storeys, from the lowest to the highest. Every sector has at least one storey.
pub fn find(index: &LevelIndex, output: &mut Imported) -> Result<Vec<Vec<Storey>>, BudgetExceeded> {
    let mut planes: Vec<[Plane; 2]> = index.level.sectors.iter().map(|sector| sector.planes).collect();
    apply_plane_align(index, &mut planes)?;
    apply_vertex_heights(index, &mut planes);
    let mut storeys = Vec::new();
    for (sector, slabs) in find_slabs(index, &planes, output)?.into_iter().enumerate() {
        let whole = Storey {
            planes: planes[sector],
            flats: index.level.sectors[sector].flats,
            slab_sides: [None; 2],
        };
        if slabs.is_empty() {
            storeys.push(vec![whole]);
        } else {
            let samples: Vec<Point> = index.linedefs_of(sector).map(|line| line.segment.at(0.5)).collect();
            storeys.push(split_at_slabs(whole, slabs, &samples, output));
        }
    }
    Ok(storeys)
}

/// Returns the solid 3D floors that `Sector_Set3DFloor` specials put in each sector.
fn find_slabs(
    index: &LevelIndex,
    planes: &[[Plane; 2]],
    output: &mut Imported,
) -> Result<Vec<Vec<Slab>>, BudgetExceeded> {
    const VAVOOM_STYLE: i32 = 0;
    const SOLID: i32 = 1;
    /// The flag that makes the special's last argument a line ID instead of the tag's high byte.
    const SETS_LINE_ID: i32 = 8;
    let mut slabs = vec![Vec::new(); planes.len()];
    for linedef in &index.level.linedefs {
        let Some([mut tag, type_and_flags, _, _, tag_high_byte]) =
            index.hexen_arguments(linedef, SECTOR_SET_3D_FLOOR)
        else {
            continue;
        };
        let Some(sidedef) = linedef.sidedefs[FRONT] else { continue };
        let floor_type = type_and_flags & 3;
        if !matches!(floor_type, VAVOOM_STYLE | SOLID) {
            output.leave_out("3D floors that are not solid", 1);
            continue;
        }
        if type_and_flags & SETS_LINE_ID == 0 && tag < 256 {
            tag = tag.saturating_add(tag_high_byte.saturating_mul(256));
        }
        let control_sector = sidedef.sector;
        let flats = index.level.sectors[control_sector].flats;
        let slab = Slab::new(sidedef, planes[control_sector], flats, floor_type == VAVOOM_STYLE);
        for &sector in index.tagged_sectors(tag) {
            index.budget.spend(WorkBudget::ALLOCATION_COST * (8 + index.linedef_count(sector)))?;
            slabs[sector].push(slab);
        }
    }
    Ok(slabs)
}

/// Splits the full height of a sector into the storeys between its 3D floors. Planes may slope, so their
/// heights are compared at `samples`, which are points on the sector's boundary, and at the samples' mean.
fn split_at_slabs(
    whole: Storey,
    mut slabs: Vec<Slab>,
    samples: &[Point],
    output: &mut Imported,
) -> Vec<Storey> {
    let centre = Point::from(samples.iter().map(|point| point.coords).sum::<Vector>() / samples.len() as f64);
    slabs.sort_by(|a, b| a.planes[0].at(centre).total_cmp(&b.planes[0].at(centre)));
    let mut storeys = Vec::new();
    let mut remaining = whole;
    for Slab { planes: [bottom, top], flats: [bottom_flat, top_flat], side_texture } in slabs {
        let [floor, ceiling] = remaining.planes;
        if bottom.at(centre) >= ceiling.at(centre) {
            break;
        }
        storeys.push(Storey {
            planes: [floor, bottom],
            flats: [remaining.flats[FLOOR], bottom_flat],
            slab_sides: [remaining.slab_sides[FLOOR], Some(side_texture)],
        });
        let mut rises = samples.iter().map(|&point| top.at(point) - floor.at(point));
        if rises.clone().any(|rise| rise > 0.5) && rises.any(|rise| rise < -0.5) {
            output.leave_out("the crossings of sloped 3D floors with the floor", 1);
        }
        if top.at(centre) >= floor.at(centre) {
            remaining.planes[FLOOR] = top;
            remaining.flats[FLOOR] = top_flat;
            remaining.slab_sides[FLOOR] = Some(side_texture);
        }
    }
    storeys.push(remaining);
    storeys.retain(|storey| {
        samples.iter().any(|&point| storey.planes[CEILING].at(point) > storey.planes[FLOOR].at(point))
    });
    // A sector that its 3D floors fill completely keeps one storey of zero height.
    if storeys.is_empty() { vec![Storey { planes: [whole.planes[FLOOR]; 2], ..whole }] } else { storeys }
}

/// Slopes floors and ceilings for the `Plane_Align` special. A sloped plane meets the neighbouring sector's
/// plane along the linedef, and keeps its own height at the vertex farthest from the linedef.
fn apply_plane_align(index: &LevelIndex, planes: &mut [[Plane; 2]]) -> Result<(), BudgetExceeded> {
    let level = index.level;
    for linedef in level.linedefs.iter().filter(|linedef| linedef.segment.a != linedef.segment.b) {
        let Some([floor_bits, ceiling_bits, ..]) = index.hexen_arguments(linedef, PLANE_ALIGN) else {
            continue;
        };
        let (Some(front), Some(back)) = (linedef.sector(FRONT), linedef.sector(BACK)) else { continue };
        // In the arguments of `Plane_Align`, two bits select the side of the linedef to slope. The ceiling's bits may
        // also follow the floor's, in one argument.
        let floor_side = floor_bits & 3;
        let ceiling_side = if ceiling_bits & 3 == 0 { floor_bits >> 2 & 3 } else { ceiling_bits & 3 };
        for (plane, side) in [(FLOOR, floor_side), (CEILING, ceiling_side)] {
            let (sloped, neighbour) = match side {
                1 => (front, back),
                2 => (back, front),
                _ => continue,
            };
            index.budget.spend(index.linedef_count(sloped))?;
            let normal = linedef.segment.normal();
            let start = linedef.segment.a;
            let farthest = vertices(index, sloped)
                .map(|vertex| normal.dot(&(vertex - start)))
                .max_by(|a, b| a.abs().total_cmp(&b.abs()));
            let near_height = level.sectors[neighbour].planes[plane].height_at_origin;
            let far_height = level.sectors[sloped].planes[plane].height_at_origin;
            if let Some(distance) = farthest.filter(|distance| distance.abs() > 0.1) {
                planes[sloped][plane] =
                    Plane::through(start, near_height, normal * (far_height - near_height) / distance);
            }
        }
    }
    Ok(())
}

/// Slopes the floors and ceilings of triangular sectors whose UDMF vertices specify heights.
fn apply_vertex_heights(index: &LevelIndex, planes: &mut [[Plane; 2]]) {
    let level = index.level;
    if level.vertex_heights.is_empty() {
        return;
    }
    for sector in (0..planes.len()).filter(|&sector| index.linedef_count(sector) == 3) {
        let keys: BTreeSet<[u64; 2]> =
            vertices(index, sector).map(|vertex| [vertex.x, vertex.y].map(f64::to_bits)).collect();
        let Ok(keys) = <[[u64; 2]; 3]>::try_from(Vec::from_iter(keys)) else { continue };
        for plane in [FLOOR, CEILING] {
            let heights = keys.map(|key| level.vertex_heights.get(&key).and_then(|heights| heights[plane]));
            let default_height = level.sectors[sector].planes[plane].height_at_origin;
            let [a, b, c] = [0, 1, 2].map(|vertex| {
                let [x, y] = keys[vertex].map(f64::from_bits);
                Vector3::new(x, y, heights[vertex].unwrap_or(default_height))
            });
            let normal = (b - a).cross(&(c - a));
            if heights != [None; 3] && normal.z.abs() > 1e-3 * normal.norm() {
                planes[sector][plane] = Plane::through(a.xy().into(), a.z, -normal.xy() / normal.z);
            }
        }
    }
}

/// Returns both ends of each of a sector's linedefs, so most vertices appear twice.
fn vertices(index: &LevelIndex, sector: usize) -> impl Iterator<Item = Point> {
    index.linedefs_of(sector).flat_map(|linedef| [linedef.segment.a, linedef.segment.b])
}
