//! Computes sloped floors and ceilings.

use std::collections::BTreeSet;

use nalgebra::Vector3;

use super::hexen::PLANE_ALIGN;
use super::level_index::LevelIndex;
use super::records::{BACK, CEILING, FLOOR, FRONT};
use crate::geometry::{BudgetExceeded, Plane, Point};

/// Returns each sector's floor plane and ceiling plane.
pub fn find(index: &LevelIndex) -> Result<Vec<[Plane; 2]>, BudgetExceeded> {
    let mut planes: Vec<[Plane; 2]> = index.level.sectors.iter().map(|sector| sector.planes).collect();
    apply_plane_align(index, &mut planes)?;
    apply_vertex_heights(index, &mut planes);
    Ok(planes)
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
            let near_height = level.sectors[neighbour].heights[plane];
            let far_height = level.sectors[sloped].heights[plane];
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
            let default_height = level.sectors[sector].heights[plane];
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
