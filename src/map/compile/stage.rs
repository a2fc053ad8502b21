//! The last stage: fills a level that has its walls with all that stands, moves and happens in it.

use std::collections::HashMap;

use super::cuts::Cutout;
use super::expand::{Placement, check_range};
use super::kinds::Catalogue;
use super::materials::Materials;
use super::pieces::WallDrafts;
use super::units::Target;
use super::{Context, LimitExceeded, Origins};
use crate::geometry::{Point, Segment};
use crate::level::{Level, LevelState, Location, SectorId, TriggerId, TriggerSite};
use crate::map::document::{Id, Place};
use crate::map::{Code, KeyPath, Problem, format_point, tidy_number};

const SUNK_METRES: f64 = 2.0;

pub struct LevelBuilder<'a, 'b> {
    pub job: &'b Context<'a>,
    pub pieces: &'b WallDrafts<'a, 'b>,
    pub sector_of: &'b [Option<SectorId>],
    /// With a sector missing, a point outside all the rest is no news.
    pub is_complete: bool,
    pub level: Level,
    pub state: LevelState,
    pub origins: Origins,
    pub catalogue: Catalogue<'a, 'b>,
    /// What each name that a trigger can use stands for.
    pub targets: HashMap<String, Vec<Target>>,
    /// The members of each group.
    pub groups: HashMap<&'a str, Vec<SectorId>>,
    /// Each sector's draft.
    pub drafts: Vec<usize>,
    /// Where each copy of the document's panels and things stands, by the list and index that it is written at.
    pub placed: Vec<(&'static str, usize, Vec<TriggerSite>)>,
    pub named: HashMap<&'a str, TriggerId>,
}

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

    /// For a copy that `repeat` makes.
    pub fn moved(self, motion: &Placement) -> Result<Self, LimitExceeded> {
        let at = check_range(motion.apply(self.at), || self.path.clone())?;
        Ok(Self { at, z: self.z.map(|z| z + motion.z_offset), ..self })
    }
}

impl<'a, 'b> LevelBuilder<'a, 'b> {
    pub fn new(
        job: &'b Context<'a>,
        pieces: &'b WallDrafts<'a, 'b>,
        sector_of: &'b [Option<SectorId>],
        mut level: Level,
        origins: Origins,
        materials: Materials<'a>,
    ) -> Self {
        let drafts = &pieces.drafts.sectors;
        Self {
            job,
            pieces,
            sector_of,
            is_complete: level.sectors.len() == drafts.len()
                && !drafts.iter().any(|draft| draft.is_unreliable),
            state: std::mem::take(&mut level.initial_state),
            level,
            origins,
            catalogue: Catalogue::new(job, materials),
            targets: HashMap::new(),
            groups: HashMap::new(),
            drafts: (0..drafts.len()).filter(|&draft| sector_of[draft].is_some()).collect(),
            placed: Vec::new(),
            named: HashMap::new(),
        }
    }

    pub fn fill(mut self, cuts: &[Cutout]) -> Result<(Level, Origins), LimitExceeded> {
        self.name_sectors();
        self.place_player();
        self.place_panels()?;
        self.hang_doors(cuts)?;
        self.place_push_walls()?;
        self.place_things()?;
        self.drive_sectors()?;
        self.hook_triggers()?;
        self.place_lights()?;
        self.finish()?;
        Ok((Level { initial_state: self.state, ..self.level }, self.origins))
    }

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
            None => self.level.standing_location(&self.state, self.sector_named(sector?, &path)?),
        }
    }

    /// That of the key "sector" in the object at `path`.
    fn sector_named(&self, id: &Id, path: &KeyPath) -> Option<SectorId> {
        self.sector_of[self.pieces.drafts.named(self.job, id, || path.clone().key("sector"))?]
    }

    pub fn locate(&self, request: LocationRequest) -> Option<Location> {
        let Self { level, state, .. } = self;
        let LocationRequest { at, z, path, key, what, code, .. } = request;
        let sector = match request.sector {
            Some(id) => Some(self.sector_named(id, &path)?),
            None => None,
        };
        let found = level.locate(state, at, z, sector);
        let place = path.key(key);
        // A z a little under the floor is a fair way to name a storey.
        if let Some((z, found)) = z
            .zip(found)
            .filter(|&(z, found)| z > found.z + self.job.tolerance || z < found.z - SUNK_METRES * level.scale)
        {
            let gap = state.sectors[found.sector].heights_at(at);
            let message = format!("{what} at a height of {} is in no sector", tidy_number(z));
            let help = format!(
                "heights are absolute, and {:?} is from {} to {}",
                level.sectors[found.sector].id,
                tidy_number(gap.bottom),
                tidy_number(gap.top)
            );
            self.job.report(Problem::new(Code::Outside, place.clone(), message, help).at(at));
        }
        if found.is_none() && self.is_complete && !self.job.is_suppressed(code, &place) {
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
            self.job.report(problem.at(at));
        }
        found
    }
}

/// The nearest sector, and a point near this one that is well inside it.
fn nearest_sector(level: &Level, point: Point) -> Option<(SectorId, Point)> {
    let sector = level.sectors_by_distance(point).next()?;
    let walls = level.walls_of(sector).map(|wall| &level.walls[wall]);
    let wall = walls.min_by(|a, b| a.curve.distance(point).total_cmp(&b.curve.distance(point)))?;
    let inside =
        wall.curve.nearest(point) + wall.curve.normal_at(wall.curve.nearest(point)) * level.scale / 2.0;
    let is_roomy = level.contains(sector, inside)
        && level.walls_near(sector, Segment::new(inside, inside), level.body.radius).next().is_none();
    Some((sector, if is_roomy { inside } else { level.open_point(sector)? }))
}
