//! Slopes, and the storeys that 3D floors cut a sector into.

use std::collections::BTreeSet;

use super::hexen::{SLAB, SLOPE};
use super::records::{Patch, Side};
use super::survey::Survey;
use crate::geometry::{BudgetExceeded, Plane, Point, WorkBudget};
use crate::map::import::Imported;

/// The air between two slabs, or the floor or the ceiling.
#[derive(Clone, Copy)]
pub struct Storey {
    pub planes: [Plane; 2],
    pub flats: [Patch; 2],
    /// What is on the sides of the slabs under and over it.
    pub slabs: [Option<Patch>; 2],
}

/// A solid 3D floor.
#[derive(Clone, Copy)]
struct Slab {
    /// Its underside and its top.
    planes: [Plane; 2],
    flats: [Patch; 2],
    side: Patch,
}

impl Slab {
    /// From its control sector, which in Vavoom's manner has its floor over its ceiling.
    fn new(side: Side, [floor, ceiling]: [Plane; 2], [under, over]: [Patch; 2], is_vavoom: bool) -> Self {
        let (planes, flats) =
            if is_vavoom { ([ceiling, floor], [over, under]) } else { ([floor, ceiling], [under, over]) };
        Self { planes, flats, side: side.middle }
    }
}

/// By sector, from the lowest up. Each has at least one.
pub fn find(survey: &Survey, out: &mut Imported) -> Result<Vec<Vec<Storey>>, BudgetExceeded> {
    let level = survey.level;
    let planes = planes(survey)?;
    let mut slabs = vec![Vec::new(); planes.len()];
    for line in &level.lines {
        let Some(([tag, kind, _, _, high], side)) = survey.shaping(line, SLAB).zip(line.sides[0]) else {
            continue;
        };
        let is_solid = kind & 3 <= 1;
        out.leave_out("3D floors that are not solid", (!is_solid).into());
        let tag = if kind & 8 == 0 && tag < 256 { tag.saturating_add(high.saturating_mul(256)) } else { tag };
        for &sector in survey.tagged(tag).iter().filter(|_| is_solid) {
            survey.work.spend(WorkBudget::ALLOCATION_COST * (8 + survey.lines[sector].len()))?;
            slabs[sector].push(Slab::new(
                side,
                planes[side.sector],
                level.sectors[side.sector].flats,
                kind & 3 == 0,
            ));
        }
    }
    let storeys = |(sector, mut slabs): (usize, Vec<Slab>)| {
        let whole = Storey { planes: planes[sector], flats: level.sectors[sector].flats, slabs: [None; 2] };
        if slabs.is_empty() {
            return vec![whole];
        }
        let corners: Vec<Point> = survey.lines_of(sector).map(|line| line.segment.at(0.5)).collect();
        let middle = Point::from(
            corners.iter().map(|corner| corner.coords).sum::<crate::geometry::Vector>()
                / corners.len() as f64,
        );
        slabs.sort_by(|a, b| a.planes[0].at(middle).total_cmp(&b.planes[0].at(middle)));
        let mut storeys = Vec::new();
        let mut rest = whole;
        for Slab { planes: [bottom, top], flats: [underside, upperside], side } in slabs {
            if bottom.at(middle) >= rest.planes[1].at(middle) {
                break;
            }
            storeys.push(Storey {
                planes: [rest.planes[0], bottom],
                flats: [rest.flats[0], underside],
                slabs: [rest.slabs[0], Some(side)],
            });
            let mut rises = corners.iter().map(|&corner| top.at(corner) - rest.planes[0].at(corner));
            let is_crossing = rises.clone().any(|rise| rise > 0.5) && rises.any(|rise| rise < -0.5);
            out.leave_out("the crossings of sloped 3D floors with the floor", is_crossing.into());
            if top.at(middle) >= rest.planes[0].at(middle) {
                (rest.planes[0], rest.flats[0], rest.slabs[0]) = (top, upperside, Some(side));
            }
        }
        storeys.push(rest);
        storeys.retain(|storey| {
            corners.iter().any(|&corner| storey.planes[1].at(corner) > storey.planes[0].at(corner))
        });
        if storeys.is_empty() { vec![Storey { planes: [whole.planes[0]; 2], ..whole }] } else { storeys }
    };
    Ok(slabs.into_iter().enumerate().map(storeys).collect())
}

/// Each sector's floor and ceiling, sloped by its lines and its corners.
fn planes(survey: &Survey) -> Result<Vec<[Plane; 2]>, BudgetExceeded> {
    let level = survey.level;
    let mut planes: Vec<[Plane; 2]> = level.sectors.iter().map(|sector| sector.planes).collect();
    let corners = |sector: usize| survey.lines_of(sector).flat_map(|line| [line.segment.a, line.segment.b]);
    for line in level.lines.iter().filter(|line| line.segment.a != line.segment.b) {
        let Some(([floor, ceiling, ..], (front, back))) =
            survey.shaping(line, SLOPE).zip(line.sector(0).zip(line.sector(1)))
        else {
            continue;
        };
        // It meets the other sector along the line, and keeps its own height at the corner farthest from that.
        for (part, side) in [floor & 3, if ceiling & 3 == 0 { floor >> 2 & 3 } else { ceiling & 3 }]
            .into_iter()
            .enumerate()
            .filter(|(_, side)| (1..=2).contains(side))
        {
            let (own, other) = if side == 1 { (front, back) } else { (back, front) };
            survey.work.spend(survey.lines[own].len())?;
            let normal = line.segment.normal();
            let from = line.segment.a;
            let farthest = corners(own)
                .map(|corner| normal.dot(&(corner - from)))
                .max_by(|a, b| a.abs().total_cmp(&b.abs()));
            let [near, far] = [other, own].map(|sector| level.sectors[sector].planes[part].height_at_origin);
            if let Some(distance) = farthest.filter(|distance| distance.abs() > 0.1) {
                planes[own][part] = Plane::through(from, near, normal * (far - near) / distance);
            }
        }
    }
    for sector in (0..planes.len())
        .filter(|&sector| survey.lines[sector].len() == 3 && !level.corner_heights.is_empty())
    {
        let keys: BTreeSet<[u64; 2]> =
            corners(sector).map(|corner| [corner.x, corner.y].map(f64::to_bits)).collect();
        let Ok(keys) = <[[u64; 2]; 3]>::try_from(Vec::from_iter(keys)) else { continue };
        for part in 0..2 {
            let heights = keys.map(|key| level.corner_heights.get(&key).and_then(|heights| heights[part]));
            let [a, b, c] = [0, 1, 2].map(|corner| {
                let [x, y] = keys[corner].map(f64::from_bits);
                nalgebra::Vector3::new(
                    x,
                    y,
                    heights[corner].unwrap_or(level.sectors[sector].planes[part].height_at_origin),
                )
            });
            let normal = (b - a).cross(&(c - a));
            if heights != [None; 3] && normal.z.abs() > 1e-3 * normal.norm() {
                planes[sector][part] = Plane::through(a.xy().into(), a.z, -normal.xy() / normal.z);
            }
        }
    }
    Ok(planes)
}
