//! The one path from a document to a level.
//!
//! Each stage reports what it finds and goes on with the sectors that are sound, so one run shows every problem.

mod actions;
mod contents;
mod cuts;
mod doors;
mod drives;
mod expand;
mod hooks;
mod islands;
mod kinds;
mod lights;
mod links;
mod looks;
mod materials;
mod names;
mod outlines;
mod pieces;
mod portals;
mod push_walls;
mod shapes;
mod stage;
mod travel;
mod units;
mod walls;

use std::collections::HashMap;
use std::sync::Arc;

use expand::Drafts;
use materials::Materials;
use outlines::Outlines;

use crate::geometry::{BudgetExceeded, Bvh, Curve, Point, WorkBudget};
use crate::level::{IdVec, Level, PanelId, SectorId, TriggerId, WallId};
use crate::map::document::Portals;
use crate::map::load::Source;
use crate::map::{Code, Document, KeyPath, Problem, limits};

#[derive(Debug, Default)]
pub struct Compiled {
    /// Made of the sound sectors, if there are any. It is fit to run only if there is no error.
    pub level: Option<Arc<Level>>,
    /// No sector is missing from the level or differs from what was written.
    pub is_complete: bool,
    pub origins: Origins,
    /// The outlines of the sectors that are not in the level.
    pub rejected: Vec<Curve>,
    pub problems: Vec<Problem>,
}

/// Where each part of a level is written.
#[derive(Debug, Default)]
pub struct Origins {
    pub sectors: IdVec<SectorId, usize>,
    pub walls: IdVec<WallId, WallOrigin>,
    /// The entry of `openings` that leads through a wall into a sector.
    pub openings: HashMap<(WallId, SectorId), usize>,
    pub panels: IdVec<PanelId, KeyPath>,
    pub triggers: IdVec<TriggerId, KeyPath>,
}

/// An outline, and the corner of it that a wall starts from as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WallOrigin {
    sector: u32,
    hole: Option<u32>,
    /// A shape has none.
    corner: Option<u32>,
}

impl WallOrigin {
    pub fn outline(&self) -> KeyPath {
        let sector = KeyPath::item("sectors", self.sector as usize);
        match self.hole {
            Some(hole) => sector.key("holes").index(hole as usize),
            None => sector.key("outline"),
        }
    }

    pub fn path(&self) -> KeyPath {
        self.corner.map_or_else(|| self.outline(), |corner| self.outline().index(corner as usize))
    }

    /// The path of the end of this wall that is written at `point`, if either is.
    pub fn corner_at(&self, document: &Document, point: Point, tolerance: f64) -> Option<KeyPath> {
        let sector = &document.sectors[self.sector as usize];
        let corners = shapes::corners(self.hole.map_or(&sector.outline, |hole| &sector.holes[hole as usize]));
        let mut ends =
            [self.corner?, self.corner? + 1].into_iter().map(|corner| corner as usize % corners.len());
        ends.find(|&end| (Point::from(corners[end].at) - point).norm() <= tolerance)
            .map(|end| self.outline().index(end))
    }
}

/// What every stage needs, and where it reports.
struct Context<'a> {
    source: &'a Source,
    document: &'a Document,
    scale: f64,
    tolerance: f64,
    infers_portals: bool,
    budget: WorkBudget,
    problems: std::cell::RefCell<Vec<Problem>>,
}

impl Context<'_> {
    fn report(&self, problem: Problem) {
        if !self.is_suppressed(problem.code, &problem.path) {
            self.problems.borrow_mut().push(problem);
        }
    }

    /// Whether there is no need to work such a problem out: the author allows it, another copy that `repeat` made has
    /// had it, or the limit is passed.
    fn is_suppressed(&self, code: Code, path: &KeyPath) -> bool {
        let problems = self.problems.borrow();
        problems.len() > limits::PROBLEMS
            || self.source.report.is_suppressed(code, path)
            || problems.iter().any(|said| said.code == code && said.path == *path)
    }
}

/// A limit was passed, and compiling stopped.
struct LimitExceeded(Box<Problem>);

impl From<BudgetExceeded> for LimitExceeded {
    fn from(_: BudgetExceeded) -> Self {
        let message =
            "the map passes the limit on how much its sectors, walls and things may overlap in plan";
        let help = "look for a \"repeat\" that piles its copies on one spot";
        Self(Problem::new(Code::Limit, KeyPath::top("sectors"), message, help).into())
    }
}

pub fn compile(source: &Source) -> Compiled {
    let Some(document) = &source.document else { return Compiled::default() };
    let scale = document.scale.unwrap_or(1.0);
    let job = Context {
        source,
        document,
        scale,
        tolerance: limits::TOLERANCE * scale,
        infers_portals: document.portals.unwrap_or_default() == Portals::Inferred,
        budget: WorkBudget::new(),
        problems: Default::default(),
    };
    let compiled = stages(&job).unwrap_or_else(|refused| {
        job.problems.borrow_mut().insert(0, *refused.0);
        Compiled::default()
    });
    Compiled { problems: job.problems.into_inner(), ..compiled }
}

fn stages(job: &Context) -> Result<Compiled, LimitExceeded> {
    names::check(job)?;
    let drafts = Drafts::expand(job)?;
    let mut outlines = Outlines::weld(job, &drafts)?;
    let layout = islands::find_nesting(job, &drafts, &outlines)?;
    let cuts = cuts::place(job, &drafts, &outlines)?;
    let mut splits = pieces::island_crossings(job, &outlines, &layout)?;
    splits.extend(cuts.iter().flat_map(|cut| [cut.curve.a, cut.curve.b]));
    outlines.split_at(job, &drafts, &splits)?;
    let links = links::Links::find(job, &drafts);
    outlines.split_at(job, &drafts, &links.splits(&drafts, &outlines))?;
    let mut pieces = pieces::WallDrafts::cut_out(job, &drafts, &outlines, &layout)?;
    portals::join(job, &mut pieces)?;
    cuts::open(job, &cuts, &mut pieces)?;
    links.open(job, &mut pieces)?;

    let mut materials = Materials::new(job);
    let built = walls::build(job, &pieces, &mut materials);
    let rejected = drafts.sides.iter().filter(|side| !layout.is_valid(side.draft));
    let rejected = rejected.map(|side| side.curve).collect();
    if built.sectors.is_empty() {
        return Ok(Compiled { rejected, ..Compiled::default() });
    }
    let level = Level {
        sector_bvh: Bvh::new(built.sectors.iter().map(|sector| sector.bvh.bounds())),
        sky: if built.walls.iter().any(|wall| wall.top.is_finite()) {
            materials.id("sky")
        } else {
            Default::default()
        },
        player_sprite: built
            .walls
            .iter()
            .flat_map(|wall| &wall.openings)
            .any(|opening| opening.link.is_some())
            .then(|| materials.id(looks::FIGURE)),
        sectors: built.sectors,
        walls: built.walls,
        materials: IdVec::default(),
        kinds: IdVec::default(),
        rules: Default::default(),
        point_lights: IdVec::default(),
        scale: job.scale,
        vertical_stretch: job.document.vertical_stretch.unwrap_or(1.0),
        grid: job.document.grid.as_ref().map(|grid| {
            (
                grid.origin.unwrap_or_default().into(),
                crate::geometry::heading(grid.angle.unwrap_or(0.0)) * grid.cell,
            )
        }),
        body: contents::body(job),
        start: Default::default(),
        start_angle: 0.0,
        initial_state: built.state,
    };
    let stage = stage::LevelBuilder::new(job, &pieces, &built.sector_of, level, built.origins, materials);
    let whole = stage.is_complete;
    let (level, origins) = stage.fill(&cuts)?;
    Ok(Compiled { level: Some(level.into()), is_complete: whole, origins, rejected, problems: Vec::new() })
}
