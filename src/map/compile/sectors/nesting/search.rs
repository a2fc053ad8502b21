//! Visits the sectors from the largest to the smallest, and gives each its *host* (the sector that it lies inside) and
//! its *style* (its heights, materials, light and fog).
//!
//! A sector inside a host is an *island*, and inherits keys from the host. A host is always larger than its islands, so
//! this order resolves each host before it is needed.

use std::collections::HashMap;

use crate::geometry::{BudgetExceeded, Point};
use crate::level::{HeightRange, PrismIndex};
use crate::map::compile::context::Context;
use crate::map::compile::sectors::drafts::Drafts;
use crate::map::compile::sectors::outlines::Outlines;
use crate::map::compile::sectors::planes::SectorPlanes;
use crate::map::compile::sectors::style::{ResolvedStyle, check_surfaces, explicit_planes, resolve_style};
use crate::map::document::Light;
use crate::map::{Code, Document, KeyPath, Problem, tidy_number};

/// A sector inside another counts as a roof if it is not `enclosed`, and its floor is at least this far
/// above the outer sector's floor.
const MIN_ROOF_HEIGHT_METRES: f64 = 2.0;

/// Which sectors lie inside which, and the heights, materials, light and fog that each has as a result.
pub struct Nesting<'a> {
    /// Each sector's final heights, materials, light and fog, or `None` if the sector is invalid.
    pub styles: Vec<Option<ResolvedStyle<'a>>>,
    /// For each sector, the sectors to cut out of it: those directly inside it, and the stairs and lifts
    /// that go `through` it.
    pub islands: Vec<Vec<usize>>,
    /// The valid sectors from the largest to the smallest, so that each comes before the sectors inside it.
    pub order: Vec<usize>,
}

impl<'a> Nesting<'a> {
    pub fn is_valid(&self, draft: usize) -> bool {
        self.styles[draft].is_some()
    }

    /// Returns a sector's final heights, materials, light and fog. Panics if the sector is invalid.
    pub fn style(&self, draft: usize) -> &ResolvedStyle<'a> {
        self.styles[draft].as_ref().expect("only valid drafts get this far")
    }
}

/// The working state of [`find_nesting`]. Each list has one entry for each sector.
pub struct NestingSearch<'a, 'b> {
    pub context: &'b Context<'a>,
    pub drafts: &'b Drafts<'a>,
    pub outlines: &'b Outlines,
    /// The sectors' bounding boxes, and their heights as far as their own keys give them. The index is empty for a map
    /// with explicit portals, whose sectors are never nested and may overlap freely.
    pub index: PrismIndex,
    /// Each sector's area in units of the tolerance squared, rounded so that equal outlines compare
    /// equal however they are written.
    pub sizes: Vec<f64>,
    /// The range of heights that each sector occupies, including the moves of its floor and ceiling that
    /// the map states in numbers.
    pub height_bounds: Vec<HeightRange>,
    pub hosts: Vec<Option<usize>>,
    /// For each sector, the storeys that it cuts through because its `through` key names them.
    pub through_storeys: Vec<Vec<usize>>,
    /// The nesting of the sectors that have been visited so far.
    pub nesting: Nesting<'a>,
}

/// Finds which sector each sector lies inside, and resolves the keys that it inherits. Reports the sectors that overlap
/// or whose heights are invalid.
pub fn find_nesting<'a>(
    context: &Context<'a>,
    drafts: &Drafts<'a>,
    outlines: &Outlines,
) -> Result<Nesting<'a>, BudgetExceeded> {
    let document = context.document;
    for (index, sector) in document.sectors.iter().enumerate() {
        check_surfaces(context, &sector.style, &KeyPath::item("sectors", index));
    }
    if let Some(defaults) = &document.defaults {
        check_surfaces(context, defaults, &KeyPath::top("defaults"));
    }

    let search = NestingSearch::run(context, drafts, outlines)?;
    search.report_overlaps()?;

    // A stair or lift is also cut out of each storey that it goes through.
    let mut nesting = search.nesting;
    for &draft in &nesting.order {
        for &storey in &search.through_storeys[draft] {
            nesting.islands[storey].push(draft);
        }
    }
    Ok(nesting)
}

/// Returns each group's light, which comes from the first sector of the group that has a `light` key.
fn group_lights(document: &Document) -> HashMap<&str, &Light> {
    let mut lights = HashMap::new();
    for sector in &document.sectors {
        if let (Some(group), Some(light)) = (&sector.style.group, &sector.style.light) {
            lights.entry(&*group.0).or_insert(light);
        }
    }
    lights
}

/// Yields a sector's corners, and also points along its arcs, because a slope may be highest there.
fn corners_of(outlines: &Outlines, draft: usize, tolerance: f64) -> impl Iterator<Item = Point> + Clone {
    outlines.curves(draft).flat_map(move |curve| curve.chords(tolerance)).map(|chord| chord.a)
}

impl<'a, 'b> NestingSearch<'a, 'b> {
    /// Finds the host and the style of every sector.
    pub fn run(
        context: &'b Context<'a>,
        drafts: &'b Drafts<'a>,
        outlines: &'b Outlines,
    ) -> Result<Self, BudgetExceeded> {
        let mut search = Self::new(context, drafts, outlines);
        let mut order: Vec<usize> =
            (0..drafts.sectors.len()).filter(|&draft| outlines.areas[draft].is_some()).collect();
        order.sort_by(|&a, &b| search.sizes[b].total_cmp(&search.sizes[a]));
        let group_lights = group_lights(context.document);
        for draft in order {
            let group_light = drafts.sectors[draft].group.and_then(|group| group_lights.get(group)).copied();
            search.add_draft(draft, group_light)?;
        }
        Ok(search)
    }

    fn new(context: &'b Context<'a>, drafts: &'b Drafts<'a>, outlines: &'b Outlines) -> Self {
        let count = drafts.sectors.len();
        let rounded_size = |area: f64| f64::from((area / context.tolerance.powi(2)) as f32);
        let searched_drafts = if context.infers_portals { 0..count } else { 0..0 };
        let written_heights = |draft: usize| {
            let corners = corners_of(outlines, draft, context.tolerance);
            let planes = explicit_planes(&drafts.sectors[draft], corners.clone());
            let extent = drafts.sectors[draft].travel.known_extent(planes, outlines.bounds(draft).centre());
            extent.height_bounds(corners, context.tolerance)
        };
        Self {
            context,
            drafts,
            outlines,
            index: PrismIndex::new(
                searched_drafts.map(|draft| (outlines.bounds(draft), written_heights(draft))),
            ),
            sizes: outlines.areas.iter().map(|area| area.map_or(0.0, rounded_size)).collect(),
            height_bounds: vec![HeightRange::UNBOUNDED; count],
            hosts: vec![None; count],
            through_storeys: vec![Vec::new(); count],
            nesting: Nesting {
                styles: vec![None; count],
                islands: vec![Vec::new(); count],
                order: Vec::new(),
            },
        }
    }

    pub fn corners(&self, draft: usize) -> impl Iterator<Item = Point> + Clone {
        corners_of(self.outlines, draft, self.context.tolerance)
    }

    /// Finds the sector that a sector lies inside, and resolves the keys that it inherits. Then adds the sector to
    /// `nesting`, unless its ceiling is below its floor.
    fn add_draft(&mut self, draft: usize, group_light: Option<&Light>) -> Result<(), BudgetExceeded> {
        let tolerance = self.context.tolerance;
        let host = self.find_host(draft)?;
        let mut storeys = self.find_through_storeys(draft)?;
        let style = resolve_style(
            self.context,
            &self.drafts.sectors[draft],
            self.outlines.bounds(draft).centre(),
            self.corners(draft),
            host.map(|host| self.inherited_style(host, &storeys)).as_ref(),
            group_light,
        );
        storeys.retain(|&storey| {
            let corners: Vec<Point> = self.corners(draft).collect();
            let storey_planes = &self.nesting.style(storey).planes;
            Some(storey) != host && style.possible_extent.shares_height(storey_planes, &corners, tolerance)
        });
        self.through_storeys[draft] = storeys;

        if !self.check_ceiling_above_floor(draft, &style.planes) {
            return Ok(());
        }
        if let Some(host) = host {
            if style.enclosed && self.is_roof(host) {
                self.check_room_on_roof(draft, host);
            }
            self.nesting.islands[host].push(draft);
        }
        self.hosts[draft] = host;
        self.height_bounds[draft] = style.known_extent.height_bounds(self.corners(draft), tolerance);
        self.nesting.styles[draft] = Some(style);
        self.nesting.order.push(draft);
        Ok(())
    }

    /// Returns the settings that a sector inside `host` inherits: those of `host`, but with the ceiling of the highest
    /// storey that the sector goes through.
    fn inherited_style(&self, host: usize, through_storeys: &[usize]) -> ResolvedStyle<'a> {
        let mut style = self.nesting.style(host).clone();
        if let Some(&highest) = through_storeys.last() {
            let highest = self.nesting.style(highest);
            style.planes.ceiling = highest.planes.ceiling;
            style.ceiling_material = highest.ceiling_material;
        }
        style
    }

    /// Returns whether a sector's ceiling is at or above its floor anywhere. Reports a problem if it is not.
    fn check_ceiling_above_floor(&self, index: usize, planes: &SectorPlanes) -> bool {
        let SectorPlanes { floor, ceiling } = planes;
        let is_inverted = |corner: Point| ceiling.at(corner) < floor.at(corner) - self.context.tolerance;
        if !self.corners(index).all(is_inverted) {
            return true;
        }
        let draft = &self.drafts.sectors[index];
        let corner = self.corners(index).next().unwrap_or_default();
        let ceiling = tidy_number(ceiling.at(corner));
        let floor = tidy_number(floor.at(corner));
        let message = format!("the ceiling of {:?}, at {ceiling}, is below its floor, at {floor}", draft.id);
        let help = format!("heights are absolute: raise the ceiling above {floor}, or give it \"above\"");
        let key = if draft.keys.style.ceiling.is_some() { "ceiling" } else { "floor" };
        self.context
            .report(Problem::new(Code::CeilingBelowFloor, draft.path().key(key), message, help).at(corner));
        false
    }

    /// Returns whether a sector is a roof: it lies inside another sector, is not `enclosed`, and has its floor a storey
    /// above the outer sector's floor.
    fn is_roof(&self, draft: usize) -> bool {
        let Some(host) = self.hosts[draft] else { return false };
        let height_above_host = self.height_bounds[draft].bottom - self.height_bounds[host].bottom;
        !self.nesting.style(draft).enclosed
            && height_above_host >= MIN_ROOF_HEIGHT_METRES * self.context.scale
    }

    /// Warns about a room that was probably meant to be under a roof. A room that is smaller than its roof, and gives
    /// no ceiling height, is nested in the roof's sector instead.
    fn check_room_on_roof(&self, room: usize, roof: usize) {
        let draft = &self.drafts.sectors[room];
        let roof_height = self.height_bounds[roof].bottom;
        let explicit_heights =
            explicit_planes(draft, self.corners(room)).height_bounds(self.corners(room), 0.0);
        if explicit_heights.bottom < roof_height - self.context.tolerance {
            let height = tidy_number(roof_height);
            let roof_id = &self.drafts.sectors[roof].id;
            let message = format!("{:?} is an island of {roof_id:?}, whose floor is at {height}", draft.id);
            let help = format!(
                "to put it underneath, give it a \"ceiling\" below {height}; to put it on top, a \"floor\""
            );
            self.context.report(Problem::new(Code::OnRoof, draft.path(), message, help));
        }
    }
}
