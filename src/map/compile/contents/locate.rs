//! Finds the sector that a position in the document lies in, and explains the problem if there is none.

use super::LevelBuilder;
use crate::geometry::{Bounds, Point, Segment};
use crate::level::{LevelGeometry, Location, SectorId};
use crate::map::document::{Id, Place};
use crate::map::expand::Item;
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, KeyPath, Problem, format_point, tidy_number};

/// How far a position's z may be below a floor without being reported. A rough height is a fair way to name a storey.
const MAX_DEPTH_METRES: f64 = 2.0;

/// A position from the document, and what is needed to report a problem with it.
pub struct LocationRequest<'a> {
    pub at: Point,
    pub z: Option<f64>,
    /// Without a `z`, the position is on the floor of the storey at this height, or else of the lowest.
    pub storey: Option<f64>,
    pub sector: Option<&'a Id>,
    pub path: KeyPath,
    /// The key that holds the position, in the object at `path`.
    pub key: &'static str,
    /// What is being placed, as an error message names it, such as "a light".
    pub what: &'a str,
    pub code: Code,
}

impl<'a> LocationRequest<'a> {
    /// Creates a request to find the sector of an object whose position is in its key `at`.
    pub fn at(place: Place, sector: Option<&'a Id>, path: KeyPath, what: &'a str, code: Code) -> Self {
        Self { at: place.plan(), z: place.z(), storey: None, sector, path, key: "at", what, code }
    }

    /// Moves the position that is to be located to one of the copies of a repeated item.
    pub fn for_copy<T>(self, item: &Item<T>) -> Result<Self, LimitExceeded> {
        let z = self.z.map(|z| z + item.placement.z_offset);
        Ok(Self { at: item.position(self.at)?, z, storey: item.storey(), ..self })
    }
}

impl LevelBuilder<'_, '_> {
    /// Returns where a start or a teleport puts the player: at the position `at` if that is given, or else at an open
    /// point of `sector`.
    pub fn destination(
        &self,
        at: Option<Place>,
        sector: Option<&Id>,
        path: KeyPath,
        what: &str,
        code: Code,
    ) -> Option<Location> {
        match at {
            Some(at) => {
                let placement = self.context.placement_at(&path);
                self.locate(LocationRequest {
                    at: placement.apply(at.plan()),
                    z: at.z().map(|z| z + placement.z_offset),
                    storey: self
                        .context
                        .source
                        .source_map
                        .instance_at(&path)
                        .and_then(|instance| instance.storey),
                    ..LocationRequest::at(at, sector, path, what, code)
                })
            }
            None => self.geometry.standing_location(&self.state, self.sector_named(sector?, &path)?),
        }
    }

    /// Looks up the id in the key `sector` of the object at `path`, and reports it if it is unknown.
    pub fn sector_named(&self, id: &Id, path: &KeyPath) -> Option<SectorId> {
        self.parts.sector_of_draft
            [self.walls.drafts.find_or_report(self.context, id, || path.clone().key("sector"))?]
    }

    pub fn locate(&self, request: LocationRequest) -> Option<Location> {
        let Self { geometry: level, state, .. } = self;
        let LocationRequest { at, z, path, key, what, code, .. } = request;
        let sector = match request.sector {
            Some(id) => Some(self.sector_named(id, &path)?),
            None => None,
        };
        let on_floor =
            |found: Location| Location { z: state.sectors[found.sector].floor.plane.at(at), ..found };
        let found = level
            .locate(state, at, z.or(request.storey), sector)
            .map(|found| if z.is_some() { found } else { on_floor(found) });
        let place = path.key(key);
        if let Some(z) = z
            && let Some(found) = found
            && (z > found.z + self.context.tolerance || z < found.z - MAX_DEPTH_METRES * level.scale)
        {
            let heights = state.sectors[found.sector].heights_at(at);
            let message = format!("{what} at a height of {} is in no sector", tidy_number(z));
            let help = format!(
                "heights are absolute, and {:?} is from {} to {}",
                level.sectors[found.sector].id,
                tidy_number(heights.bottom),
                tidy_number(heights.top)
            );
            self.context.report(Problem::new(Code::Outside, place.clone(), message, help).at(at));
        }
        if found.is_none() && self.is_complete && !self.context.is_suppressed(code, &place) {
            let id = |sector: SectorId| &level.sectors[sector].id;
            let mut region = sector.map_or("every sector".to_owned(), |sector| format!("{:?}", id(sector)));
            if self.solids.index.by_plan.intersecting(Bounds::at(at)).next().is_some() {
                region += ", or inside a slab";
            }
            let help = match (level.locate(state, at, z, None), nearest_sector(level, at)) {
                (Some(other), _) => format!("that point is in {:?}", id(other.sector)),
                (None, Some((sector, open))) => {
                    format!("the nearest is {:?}; try {}", id(sector), format_point(open))
                }
                (None, None) => "move it into one".to_owned(),
            };
            let problem = Problem::new(
                code,
                place,
                format!("{what} at {} is outside {region}", format_point(at)),
                help,
            );
            self.context.report(problem.at(at));
        }
        found
    }
}

/// Returns the sector nearest to a point that is outside the level, and a nearby point well inside that sector.
fn nearest_sector(level: &LevelGeometry, point: Point) -> Option<(SectorId, Point)> {
    let sector = level.sectors_by_distance(point).next()?;
    let walls = level.walls_of(sector).map(|wall| &level.walls[wall]);
    let wall = walls.min_by(|a, b| a.curve.distance(point).total_cmp(&b.curve.distance(point)))?;
    let inside =
        wall.curve.nearest(point) + wall.curve.normal_at(wall.curve.nearest(point)) * level.scale / 2.0;
    let is_roomy = level.contains(sector, inside)
        && level.walls_near(sector, Segment::new(inside, inside), level.body.radius).next().is_none();
    Some((sector, if is_roomy { inside } else { level.open_point(sector)? }))
}
