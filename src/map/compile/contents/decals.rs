//! Lays decals on walls. A decal is a panel a millimetre in front of its wall, or a row of panels along an arc.

use std::cmp::Ordering;

use super::builder::{LevelBuilder, PendingTriggers};
use crate::geometry::{Bounds, Point, Segment, WorkBudget};
use crate::level::{
    Anchor, HeightRange, Location, Panel, PanelId, PanelMotion, SectorId, TriggerSite, WallId, WallTexture,
    rightwards,
};
use crate::map::document::{Decal, Flag, Size};
use crate::map::expand::Item;
use crate::map::{Code, LimitExceeded, Problem, format_point};

const DEFAULT_HEIGHT_METRES: f64 = 1.4;
/// The search for a wall starts within this distance, and doubles it as often as the limits below allow.
const FIRST_SEARCH_METRES: f64 = 0.25;
/// The limit for a point in open space, and that for a point that is in a wall or above a ceiling.
const MAX_SEARCH_METRES: f64 = 64.0;
const MAX_SEARCH_FROM_OUTSIDE_METRES: f64 = 1.0;
/// The length by which a decal may pass the end of its wall without a warning.
const OVERHANG_METRES: f64 = 0.02;
/// The largest angle that a decal may span on a curved wall, which is just under a full circle.
const MAX_SWEEP_RADIANS: f64 = 6.2;

/// A search for the solid wall that is nearest to a point.
struct Search {
    at: Point,
    z: Option<f64>,
    /// The height of the floor to prefer, if there is no z.
    storey: Option<f64>,
    wanted: Option<SectorId>,
    /// The distance to search, in metres.
    limit: f64,
}

/// A place on a wall for the centre of a decal. The fields are compared in order, and the smallest spot wins.
#[derive(PartialEq, PartialOrd)]
struct Spot {
    /// The distance from the written point, in whole millimetres.
    distance: i64,
    is_behind_wall: bool,
    /// How far the floor is from that of the wanted storey.
    storey_error: f64,
    is_at_corner: bool,
    wall: WallId,
    sector: SectorId,
    z: f64,
    is_on_door: bool,
}

impl<'a> LevelBuilder<'a, '_> {
    pub fn place_decals(&mut self, decals: &[Item<'a, Decal>]) -> Result<(), LimitExceeded> {
        for item in
            decals.iter().filter(|item| !self.context.source.source_map.has_placeholder_at(&item.origin.path))
        {
            let at = item.position(item.keys.at.plan())?;
            let report = |code, message: String, help| {
                self.context.report(Problem::new(code, item.path().key("at"), message, help).at(at))
            };
            let z = item.keys.at.z().map(|z| z + item.placement.z_offset);
            let is_in_the_open = self.geometry.locate(&self.state, at, z, None).is_some_and(|found| {
                z.is_none_or(|z| self.state.sectors[found.sector].heights_at(at).contains(z))
            });
            let limit = if is_in_the_open { MAX_SEARCH_METRES } else { MAX_SEARCH_FROM_OUTSIDE_METRES };
            let wanted = item.keys.sector.as_ref().and_then(|id| self.sector_named(id, &item.origin.path));
            match self.find_spot(&Search { at, z, storey: item.storey(), wanted, limit })? {
                Some(spot) if spot.is_on_door => {
                    let message = "this decal is on a door, and would not move with it".into();
                    report(Code::BadValue, message, "put it beside the door, or give the door a material");
                }
                Some(spot) => self.add_decal(item, at, &spot)?,
                None if self.is_complete => {
                    let message = format!("there is no wall for this decal near {}", format_point(at));
                    report(Code::Outside, message, "heights are absolute: move it to a solid part of a wall");
                }
                None => {}
            }
        }
        Ok(())
    }

    fn find_spot(&self, search: &Search) -> Result<Option<Spot>, LimitExceeded> {
        let level = &self.geometry;
        let Search { at, wanted, limit, .. } = *search;
        let mut radius = FIRST_SEARCH_METRES * level.scale;
        while radius <= limit * level.scale {
            let mut best: Option<Spot> = None;
            for sector in level
                .sector_bvh
                .intersecting(Bounds::at(at).expanded(radius))
                .map(|item| SectorId(item as u32))
            {
                self.context.budget.spend(2)?;
                if wanted.is_some_and(|wanted| !level.are_one_sector(wanted, sector)) {
                    continue;
                }
                for wall in level.walls_near(sector, Segment::new(at, at), radius) {
                    self.context.budget.spend(8)?;
                    let spots = best.take().into_iter().chain(self.spot_on(search, sector, wall));
                    best = spots.min_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
                }
            }
            if best.is_some() {
                return Ok(best);
            }
            radius *= 2.0;
        }
        Ok(None)
    }

    /// Returns the spot on a wall that is nearest to a point, or `None` if the wall is not solid at the decal's height.
    fn spot_on(&self, &Search { at, z, storey, .. }: &Search, sector: SectorId, id: WallId) -> Option<Spot> {
        let Self { geometry: level, state, .. } = self;
        let wall = &level.walls[id];
        let nearest = wall.curve.nearest(at);
        let heights = state.sectors[sector].heights_at(nearest);
        let z = z.unwrap_or(heights.bottom + DEFAULT_HEIGHT_METRES * level.scale);
        let mut openings = wall.openings.iter().filter(|opening| !opening.is_mirror());
        let opening = openings.find(|opening| state.opening_heights(sector, opening, nearest).contains(z));
        let is_on_door = opening.is_some_and(|opening| {
            opening.door.is_some() || Flag::details(&self.draft_of(opening.sector).keys.door).is_some()
        });
        let is_solid = heights.contains(z) && z <= wall.top && (opening.is_none() || is_on_door);
        is_solid.then(|| Spot {
            distance: ((at - nearest).norm() / level.tolerance()).round() as i64,
            is_behind_wall: (at - nearest).dot(&wall.curve.normal_at(nearest)) < -level.epsilon(),
            storey_error: storey.map_or(heights.bottom, |storey| (heights.bottom - storey).abs()),
            is_at_corner: nearest == wall.curve.a || nearest == wall.curve.b,
            wall: id,
            sector,
            z,
            is_on_door,
        })
    }

    fn check_ends_are_on_a_wall(
        &self,
        item: &Item<Decal>,
        ends: [Point; 2],
        z: f64,
    ) -> Result<(), LimitExceeded> {
        let allowed = (OVERHANG_METRES * self.geometry.scale / self.geometry.tolerance()).round() as i64;
        for at in ends {
            let search = Search { at, z: Some(z), storey: None, wanted: None, limit: FIRST_SEARCH_METRES };
            if self.is_complete
                && self.find_spot(&search)?.is_none_or(|spot| spot.distance > allowed || spot.is_on_door)
            {
                let message = format!("this decal runs past the end of its wall, to {}", format_point(at));
                let help = "move it along, or give it a smaller \"size\"";
                self.context.report(Problem::new(Code::Outside, item.path().key("at"), message, help).at(at));
                break;
            }
        }
        Ok(())
    }

    fn add_decal(&mut self, item: &Item<'a, Decal>, at: Point, spot: &Spot) -> Result<(), LimitExceeded> {
        let keys = item.keys;
        let tolerance = self.context.tolerance;
        let material = self.catalogue.materials.id(&keys.material.0);
        let tile = self.catalogue.materials.list[material].size;
        let [width, height] = match keys.size {
            None => tile,
            Some(Size::Width(width)) => [width, width * tile[1] / tile[0]],
            Some(Size::Both(size)) => size,
        };
        let curve = self.geometry.walls[spot.wall].curve;
        if width * curve.curvature().abs() > MAX_SWEEP_RADIANS {
            let message = "this decal goes all round its curved wall";
            self.context
                .report(Problem::new(Code::BadValue, item.path().key("size"), message, "narrow it").at(at));
            return Ok(());
        }

        // The chords of an arc stray from it by up to a millimetre, so they are put twice as far in front.
        let gap = if curve.is_straight() { tolerance } else { 2.0 * tolerance };
        let in_front = |point: Point| point + curve.normal_at(point) * gap;
        let centre = curve.fraction_at(curve.nearest(at));
        let half_width = width / 2.0 / curve.length();
        let covered = curve.part(centre - half_width, centre + half_width);
        self.check_ends_are_on_a_wall(item, [covered.a, covered.b], spot.z)?;
        let chords = covered.chords(tolerance);
        let segments: Vec<Segment> =
            chords.map(|chord| Segment::new(in_front(chord.a), in_front(chord.b))).collect();
        self.context.budget.spend(segments.len() * WorkBudget::ALLOCATION_COST)?;
        // Seen from the front, the segments run from right to left.
        let mut from_left: f64 = segments.iter().map(Segment::length).sum();
        let material = self.catalogue.materials.stretched(material, [from_left, height]);
        let heights = HeightRange { bottom: spot.z - height / 2.0, top: spot.z + height / 2.0 };

        let first = self.state.panels.len() as u32;
        for segment in segments {
            from_left -= segment.length();
            let origin = [rightwards(segment.normal()).dot(&segment.b.coords) - from_left, 0.0];
            let texture = WallTexture { material, anchor: Anchor::Bottom, once: false, origin };
            let panel =
                Panel { segment, heights, texture, blocks: false, blocks_creatures: false, is_decal: true };
            let locate = |sector| self.geometry.locate(&self.state, segment.at(0.5), Some(spot.z), sector);
            let home = locate(Some(spot.sector))
                .or_else(|| locate(None))
                .map_or(spot.sector, |Location { sector, .. }| sector);
            self.add_panel(panel, home, PanelMotion::Rise, 0.0, &item.origin)?;
        }
        if keys.trigger.is_some() {
            let parts = first..self.state.panels.len() as u32;
            self.rules.panel_parts.extend(parts.clone().map(|part| (PanelId(part), parts.clone())));
            let sites = parts.map(|part| TriggerSite::Panel(PanelId(part))).collect();
            self.pending_triggers.push(PendingTriggers { keys: &keys.trigger, path: item.path(), sites });
        }
        Ok(())
    }
}
