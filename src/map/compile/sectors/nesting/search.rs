//! How sectors lie to each other in plan: islands, rooms over rooms, and overlaps that are errors.

use std::collections::HashMap;

use crate::geometry::{BudgetExceeded, Bvh, Point};
use crate::level::HeightRange;
use crate::map::compile::context::Context;
use crate::map::compile::sectors::drafts::Drafts;
use crate::map::compile::sectors::outlines::Outlines;
use crate::map::compile::sectors::style::{ResolvedStyle, check_surfaces, own_heights, resolve_style};
use crate::map::{Code, KeyPath, Problem, tidy_number};

/// By draft.
pub struct Nesting<'a> {
    /// Nothing for a draft that is not sound.
    pub styles: Vec<Option<ResolvedStyle<'a>>>,
    pub islands: Vec<Vec<usize>>,
    /// The sound drafts, the largest first, so each host comes before its islands.
    pub order: Vec<usize>,
}

impl<'a> Nesting<'a> {
    pub fn is_valid(&self, draft: usize) -> bool {
        self.styles[draft].is_some()
    }

    pub fn style(&self, draft: usize) -> &ResolvedStyle<'a> {
        self.styles[draft].as_ref().expect("only sound drafts get this far")
    }
}

pub struct NestingSearch<'a, 'b> {
    pub context: &'b Context<'a>,
    pub drafts: &'b Drafts<'a>,
    pub outlines: &'b Outlines,
    pub index: Bvh,
    /// In square tolerances, so that equal outlines compare equal however they were written.
    pub sizes: Vec<f64>,
    pub ranges: Vec<HeightRange>,
    pub hosts: Vec<Option<usize>>,
    /// The storeys that each goes `through`.
    pub pierced: Vec<Vec<usize>>,
    pub layout: Nesting<'a>,
}

pub fn find_nesting<'a>(
    context: &Context<'a>,
    drafts: &Drafts<'a>,
    outlines: &Outlines,
) -> Result<Nesting<'a>, BudgetExceeded> {
    let mut group_lights = HashMap::new();
    for (index, sector) in context.document.sectors.iter().enumerate() {
        check_surfaces(context, &sector.style, &KeyPath::item("sectors", index));
        if let (Some(group), Some(light)) = (&sector.style.group, &sector.style.light) {
            group_lights.entry(&*group.0).or_insert(light);
        }
    }
    context
        .document
        .defaults
        .iter()
        .for_each(|style| check_surfaces(context, style, &KeyPath::top("defaults")));

    let count = drafts.sectors.len();
    let size =
        |area: &Option<f64>| area.map_or(0.0, |area| f64::from((area / context.tolerance.powi(2)) as f32));
    let sizes: Vec<f64> = outlines.areas.iter().map(size).collect();
    let mut order: Vec<usize> = (0..count).filter(|&draft| outlines.areas[draft].is_some()).collect();
    order.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
    let mut survey = NestingSearch {
        context,
        drafts,
        outlines,
        index: Bvh::new(outlines.trees.iter().filter(|_| context.infers_portals).map(Bvh::bounds)),
        sizes,
        ranges: vec![HeightRange::UNBOUNDED; count],
        hosts: vec![None; count],
        pierced: vec![Vec::new(); count],
        layout: Nesting { styles: vec![None; count], islands: vec![Vec::new(); count], order: Vec::new() },
    };
    for draft in order {
        survey.add(draft, drafts.sectors[draft].group.and_then(|group| group_lights.get(group)).copied())?;
    }
    survey.report_overlaps()?;
    for &shaft in &survey.layout.order {
        survey.pierced[shaft].iter().for_each(|&storey| survey.layout.islands[storey].push(shaft));
    }
    Ok(survey.layout)
}

impl NestingSearch<'_, '_> {
    /// With points along its arcs, where a slope may be highest.
    fn corners(&self, draft: usize) -> impl Iterator<Item = Point> + Clone {
        let tolerance = self.context.tolerance;
        self.outlines.curves(draft).flat_map(move |side| side.chords(tolerance)).map(|chord| chord.a)
    }

    fn add(
        &mut self,
        index: usize,
        group_light: Option<&crate::map::document::Light>,
    ) -> Result<(), BudgetExceeded> {
        let context = self.context;
        let draft = &self.drafts.sectors[index];
        let host = self.host_of(index)?;
        let mut storeys = self.storeys_of(index)?;
        let mut lent = host.map(|host| self.layout.style(host).clone());
        if let Some((lent, &top)) = lent.as_mut().zip(storeys.last()) {
            let top = self.layout.style(top);
            (lent.planes.ceiling, lent.ceiling) = (top.planes.ceiling, top.ceiling);
        }
        let look = resolve_style(
            context,
            draft,
            self.outlines.trees[index].bounds().centre(),
            self.corners(index),
            lent.as_ref(),
            group_light,
        );
        storeys.retain(|&storey| {
            let corners: Vec<Point> = self.corners(index).collect();
            Some(storey) != host
                && look.travel_planes[1].shared(
                    &self.layout.style(storey).planes,
                    &corners,
                    context.tolerance,
                )
        });
        self.pierced[index] = storeys;
        let floor = look.planes.floor;
        let ceiling = look.planes.ceiling;
        if self.corners(index).all(|corner| ceiling.at(corner) < floor.at(corner) - context.tolerance) {
            let corner = self.corners(index).next().unwrap_or_default();
            let (low, high) = (tidy_number(ceiling.at(corner)), tidy_number(floor.at(corner)));
            let message = format!("the ceiling of {:?}, at {low}, is below its floor, at {high}", draft.id);
            let help = format!("heights are absolute: raise the ceiling above {high}, or give it \"above\"");
            let key = if draft.written.style.ceiling.is_some() { "ceiling" } else { "floor" };
            context.report(
                Problem::new(Code::CeilingBelowFloor, draft.path().key(key), message, help).at(corner),
            );
            return Ok(());
        }
        if let Some(host) = host.filter(|&host| look.enclosed && self.is_high_up(host)) {
            self.report_on_roof(index, host);
        }
        self.hosts[index] = host;
        self.ranges[index] = look.travel_planes[0].range(self.corners(index), context.tolerance);
        self.layout.styles[index] = Some(look);
        self.layout.order.push(index);
        host.into_iter().for_each(|host| self.layout.islands[host].push(index));
        Ok(())
    }

    /// What a sector names in `through`, from the lowest up.
    fn storeys_of(&self, index: usize) -> Result<Vec<usize>, BudgetExceeded> {
        let draft = &self.drafts.sectors[index];
        let mut storeys = Vec::new();
        let path = || draft.path().key("through");
        let named = draft
            .written
            .through
            .iter()
            .flat_map(|ids| ids.as_slice())
            .filter_map(|id| self.drafts.named(self.context, id, path));
        for storey in named.filter(|&storey| self.outlines.areas[storey].is_some()) {
            if self.sizes[storey] <= self.sizes[index] || self.common(index, storey)?.sticks_out {
                let message =
                    format!("{:?} does not lie within {:?}", draft.id, self.drafts.sectors[storey].id);
                self.context.report(Problem::new(
                    Code::BadValue,
                    path(),
                    message,
                    "move it inside, clear of any hole",
                ));
            } else if self.layout.is_valid(storey) && !storeys.contains(&storey) {
                storeys.push(storey);
            }
        }
        storeys.sort_by(|&a, &b| self.ranges[a].top.total_cmp(&self.ranges[b].top));
        Ok(storeys)
    }

    /// Whether an island's floor is a storey above its host's.
    fn is_high_up(&self, draft: usize) -> bool {
        const STOREY_METRES: f64 = 2.0;
        let is_open = !self.layout.style(draft).enclosed;
        is_open
            && self.hosts[draft].is_some_and(|host| {
                self.ranges[draft].bottom - self.ranges[host].bottom >= STOREY_METRES * self.context.scale
            })
    }

    /// A room that is smaller than its roof, and leaves its ceiling out, is an island of that roof.
    fn report_on_roof(&self, room: usize, roof: usize) {
        let draft = &self.drafts.sectors[room];
        let height = tidy_number(self.ranges[roof].bottom);
        let own = own_heights(draft, self.corners(room)).range(self.corners(room), 0.0);
        if own.bottom < self.ranges[roof].bottom - self.context.tolerance {
            let message = format!(
                "{:?} is an island of {:?}, whose floor is at {height}",
                draft.id, self.drafts.sectors[roof].id
            );
            let help = format!(
                "to put it underneath, give it a \"ceiling\" below {height}; to put it on top, a \"floor\""
            );
            self.context.report(Problem::new(Code::OnRoof, draft.path(), message, help));
        }
    }

    /// The sound sectors whose boxes overlap this one's, and whose heights may meet `range`.
    pub fn rivals(
        &self,
        draft: usize,
        range: HeightRange,
        keep: impl Fn(usize) -> bool,
    ) -> Result<Vec<usize>, BudgetExceeded> {
        let inner = self.outlines.trees[draft].bounds().expanded(-self.context.tolerance / 4.0);
        let mut tested = 0;
        let mut found = Vec::new();
        for other in self.index.intersecting(inner) {
            tested += 1;
            if self.ranges[other].intersection(range).height() > self.context.tolerance
                && self.layout.is_valid(other)
                && self.outlines.trees[other].bounds().intersects(&inner)
                && keep(other)
            {
                found.push(other);
            }
        }
        self.context.budget.spend(tested + 4 * found.len()).map(|()| found)
    }

    fn host_of(&self, draft: usize) -> Result<Option<usize>, BudgetExceeded> {
        let own = own_heights(&self.drafts.sectors[draft], self.corners(draft));
        let bounds = self.outlines.trees[draft].bounds();
        let own = self.drafts.sectors[draft].travel.widen(own, bounds.centre(), false);
        let is_larger = |other: usize| {
            self.sizes[other] > self.sizes[draft]
                && self.outlines.trees[other].bounds().expanded(self.context.tolerance).contains(&bounds)
        };
        let mut hosts =
            self.rivals(draft, own.range(self.corners(draft), self.context.tolerance), is_larger)?;
        let rank = |host: usize| (self.sizes[host], self.ranges[host].bottom);
        hosts.sort_by(|&a, &b| {
            rank(a).0.total_cmp(&rank(b).0).then(rank(a).1.total_cmp(&rank(b).1)).then(a.cmp(&b))
        });
        let lowest = own.range(self.corners(draft), 0.0);
        let mut best = None::<usize>;
        let stands_under = |host: usize| {
            lowest.bottom.is_finite() && lowest.top.is_infinite() && lowest.bottom < self.ranges[host].bottom
        };
        for host in hosts {
            // A table under a roof that is smaller than its room belongs to the room; cut out of the roof, it would overlap that.
            let is_storey_below =
                |best: usize| self.ranges[host].top <= self.ranges[best].bottom + self.context.tolerance;
            if best.is_some_and(|best| !is_storey_below(best)) {
                continue;
            }
            let common = self.common(draft, host)?;
            if !common.sticks_out
                && own.shared(
                    &self.layout.style(host).travel_planes[0],
                    &common.corners,
                    self.context.tolerance,
                )
            {
                best = Some(host);
                if !stands_under(host) {
                    break;
                }
            }
        }
        Ok(best)
    }
}
