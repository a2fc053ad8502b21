//! Look-up tables over a parsed Doom level, shared by the code that writes sectors, things and triggers.

use std::collections::BTreeMap;

use super::effects::LineAction;
use super::records::{BACK, FRONT, Level, Linedef};
use super::units::UNITS_PER_METRE;
use super::{hexen, line_specials, pass_use};
use crate::geometry::{BudgetExceeded, WorkBudget};
use crate::map::import::regions::{self, Regions};
use crate::map::limits;

/// A parsed Doom level, with its sectors' polygons and tables for finding linedefs and tagged sectors.
pub struct LevelIndex<'a> {
    pub level: &'a Level,
    /// The closed polygons that the linedefs form, each assigned to a sector.
    pub regions: Regions,
    /// The indices of each sector's linedefs. A linedef with the same sector on both sides appears twice.
    pub sector_linedefs: Vec<Vec<usize>>,
    /// Whether each sector has at least one polygon. Sectors without a polygon are left out of the map.
    pub has_area: Vec<bool>,
    sectors_by_tag: BTreeMap<i32, Vec<usize>>,
    linedefs_by_id: BTreeMap<i32, Vec<usize>>,
    /// For each linedef with Boom's PassThru flag, the switches behind it that using it also fires.
    pub used_along: BTreeMap<usize, Vec<usize>>,
    /// The limit on work that can grow faster than the file's size, as when many linedefs use a tag that
    /// many sectors have.
    pub budget: WorkBudget,
}

impl<'a> LevelIndex<'a> {
    pub fn new(level: &'a Level) -> Result<Self, BudgetExceeded> {
        let borders =
            level.linedefs.iter().map(|line| (line.segment, [line.sector(FRONT), line.sector(BACK)]));
        let budget = WorkBudget::new();
        let regions = regions::find(borders.collect(), limits::TOLERANCE_METRES * UNITS_PER_METRE, &budget)?;
        let mut has_area = vec![false; level.sectors.len()];
        for part in &regions.parts {
            has_area[part.sector] = true;
        }
        let mut sector_linedefs = vec![Vec::new(); level.sectors.len()];
        for (number, linedef) in level.linedefs.iter().enumerate() {
            for sidedef in linedef.sidedefs.iter().flatten() {
                sector_linedefs[sidedef.sector].push(number);
            }
        }
        let mut sectors_by_tag = BTreeMap::<i32, Vec<usize>>::new();
        for (number, sector) in level.sectors.iter().enumerate().filter(|&(number, _)| has_area[number]) {
            for &tag in sector.tags.iter().filter(|&&tag| tag != 0) {
                sectors_by_tag.entry(tag).or_default().push(number);
            }
        }
        let mut linedefs_by_id = BTreeMap::<i32, Vec<usize>>::new();
        for (number, linedef) in level.linedefs.iter().enumerate().filter(|(_, linedef)| linedef.id > 0) {
            linedefs_by_id.entry(linedef.id).or_default().push(number);
        }
        let used_along = BTreeMap::new();
        let index = Self {
            level,
            regions,
            sector_linedefs,
            has_area,
            sectors_by_tag,
            linedefs_by_id,
            used_along,
            budget,
        };
        Ok(Self { used_along: pass_use::linedefs_behind(&index)?, ..index })
    }

    /// Returns the sectors that have `tag` and enclose some area. Tag 0 matches no sector.
    pub fn tagged_sectors(&self, tag: i32) -> &[usize] {
        self.sectors_by_tag.get(&tag).map_or(&[], Vec::as_slice)
    }

    pub fn tagged_linedefs(&self, id: i32) -> &[usize] {
        self.linedefs_by_id.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn linedefs_of(&self, sector: usize) -> impl Iterator<Item = &Linedef> {
        self.sector_linedefs[sector].iter().map(|&number| &self.level.linedefs[number])
    }

    pub fn linedef_count(&self, sector: usize) -> usize {
        self.sector_linedefs[sector].len()
    }

    /// Returns the sectors next to `sector`, once for each linedef that they share with it.
    pub fn neighbours(&self, sector: usize) -> impl Iterator<Item = usize> {
        self.linedefs_of(sector)
            .flat_map(|linedef| [linedef.sector(FRONT), linedef.sector(BACK)])
            .flatten()
            .filter(move |&other| other != sector)
    }

    /// Decodes a linedef's special. Returns `None` if the linedef has no supported action.
    pub fn action(&self, linedef: &Linedef) -> Option<LineAction> {
        match linedef.special.number {
            0 => None,
            _ if self.level.is_hexen => hexen::decode(&linedef.special),
            _ => line_specials::decode(&linedef.special),
        }
    }

    /// Returns the five arguments of a linedef's special if it is the Hexen special `number`, and otherwise `None`.
    pub fn hexen_arguments(&self, linedef: &Linedef, number: i32) -> Option<[i32; 5]> {
        (self.level.is_hexen && linedef.special.number == number).then_some(linedef.special.arguments)
    }
}
