//! Finds the sector that a position in the document lies in, and explains the problem if there is none.

use super::LevelBuilder;
use crate::geometry::{Point, Segment};
use crate::level::{LevelGeometry, Location, SectorId};
use crate::map::document::{Id, Place};
use crate::map::expand::Item;
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, KeyPath, Problem, format_point, tidy_number};

const SUNK_METRES: f64 = 2.0;

/// Something to be placed.
pub struct LocationRequest<'a> {
    pub at: Point,
    pub z: Option<f64>,
    pub sector: Option<&'a Id>,
    pub path: KeyPath,
    /// The key that says where it is.
    pub key: &'static str,
    pub what: &'a str,
    pub code: Code,
}

impl<'a> LocationRequest<'a> {
    /// For what the key "at" places.
    pub fn at(place: Place, sector: Option<&'a Id>, path: KeyPath, what: &'a str, code: Code) -> Self {
        Self { at: place.plan(), z: place.z(), sector, path, key: "at", what, code }
    }

    /// Moves the request to one of the copies of a repeated item.
    pub fn for_copy<T>(self, item: &Item<T>) -> Result<Self, LimitExceeded> {
        Ok(Self { at: item.position(self.at)?, z: self.z.map(|z| z + item.placement.z_offset), ..self })
    }
}

impl LevelBuilder<'_, '_> {
    /// Where the player is put: at a place, or else at an open spot of a sector.
    pub fn landing(
        &self,
        at: Option<Place>,
        sector: Option<&Id>,
        path: KeyPath,
        what: &str,
        code: Code,
    ) -> Option<Location> {
        match at {
            Some(at) => self.locate(LocationRequest::at(at, sector, path, what, code)),
            None => self.geometry.standing_location(&self.state, self.sector_named(sector?, &path)?),
        }
    }

    /// That of the key "sector" in the object at `path`.
    fn sector_named(&self, id: &Id, path: &KeyPath) -> Option<SectorId> {
        self.sector_of[self.pieces.drafts.named(self.context, id, || path.clone().key("sector"))?]
    }

    pub fn locate(&self, request: LocationRequest) -> Option<Location> {
        let Self { geometry: level, state, .. } = self;
        let LocationRequest { at, z, path, key, what, code, .. } = request;
        let sector = match request.sector {
            Some(id) => Some(self.sector_named(id, &path)?),
            None => None,
        };
        let found = level.locate(state, at, z, sector);
        let place = path.key(key);
        // A z a little under the floor is a fair way to name a storey.
        if let Some((z, found)) = z.zip(found).filter(|&(z, found)| {
            z > found.z + self.context.tolerance || z < found.z - SUNK_METRES * level.scale
        }) {
            let gap = state.sectors[found.sector].heights_at(at);
            let message = format!("{what} at a height of {} is in no sector", tidy_number(z));
            let help = format!(
                "heights are absolute, and {:?} is from {} to {}",
                level.sectors[found.sector].id,
                tidy_number(gap.bottom),
                tidy_number(gap.top)
            );
            self.context.report(Problem::new(Code::Outside, place.clone(), message, help).at(at));
        }
        if found.is_none() && self.is_complete && !self.context.is_suppressed(code, &place) {
            let id = |sector: SectorId| &level.sectors[sector].id;
            let region = sector.map_or("every sector".to_owned(), |sector| format!("{:?}", id(sector)));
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

/// The nearest sector, and a point near this one that is well inside it.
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
