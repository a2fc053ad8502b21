//! What the writers of sectors and of triggers both need to look up.

use std::collections::BTreeMap;

use super::records::{Level, Line};
use super::specials::{self, Meaning};
use super::{UNITS_PER_METRE, hexen};
use crate::geometry::{BudgetExceeded, WorkBudget};
use crate::map::import::regions::{self, Regions};
use crate::map::limits;

pub struct Survey<'a> {
    pub level: &'a Level,
    pub regions: Regions,
    /// By sector: its lines, and whether any face went to it.
    pub lines: Vec<Vec<usize>>,
    pub exists: Vec<bool>,
    tagged: BTreeMap<i32, Vec<usize>>,
    /// Bounds all that grows faster than the file: tags that name many sectors, named by many lines.
    pub work: WorkBudget,
}

impl<'a> Survey<'a> {
    pub fn of(level: &'a Level) -> Result<Self, BudgetExceeded> {
        let borders = level.lines.iter().map(|line| (line.segment, [line.sector(0), line.sector(1)]));
        let work = WorkBudget::new();
        let regions = regions::find(borders.collect(), limits::TOLERANCE * UNITS_PER_METRE, &work)?;
        let mut survey = Self {
            level,
            regions,
            lines: vec![Vec::new(); level.sectors.len()],
            exists: vec![false; level.sectors.len()],
            tagged: BTreeMap::new(),
            work,
        };
        survey.regions.parts.iter().for_each(|part| survey.exists[part.sector] = true);
        for (index, line) in level.lines.iter().enumerate() {
            line.sides.iter().flatten().for_each(|side| survey.lines[side.sector].push(index));
        }
        for (index, sector) in level.sectors.iter().enumerate().filter(|(index, _)| survey.exists[*index]) {
            sector
                .tags
                .iter()
                .filter(|&&tag| tag != 0)
                .for_each(|&tag| survey.tagged.entry(tag).or_default().push(index));
        }
        Ok(survey)
    }

    pub fn tagged(&self, tag: i32) -> &[usize] {
        self.tagged.get(&tag).map_or(&[], Vec::as_slice)
    }

    pub fn lines_of(&self, sector: usize) -> impl Iterator<Item = &Line> {
        self.lines[sector].iter().map(|&line| &self.level.lines[line])
    }

    pub fn neighbours(&self, sector: usize) -> impl Iterator<Item = usize> {
        self.lines_of(sector)
            .flat_map(|line| [line.sector(0), line.sector(1)])
            .flatten()
            .filter(move |&other| other != sector)
    }

    pub fn meaning(&self, line: &Line) -> Option<Meaning> {
        match line.special.number {
            0 => None,
            _ if self.level.is_hexen => hexen::meaning(&line.special),
            _ => specials::meaning(&line.special),
        }
    }

    /// Its arguments, if a line has this special of Hexen's numbering.
    pub fn shaping(&self, line: &Line, number: i32) -> Option<[i32; 5]> {
        (self.level.is_hexen && line.special.number == number).then_some(line.special.arguments)
    }
}
