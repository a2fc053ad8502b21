//! How sectors lie to each other in plan: islands, rooms over rooms, and overlaps that are errors.

use std::collections::HashMap;

use super::Job;
use super::expand::Drafts;
use super::looks::{self, Look};
use super::outlines::Outlines;
use crate::geometry::{Bounds, Bsp, Point, TooTangled};
use crate::level::Gap;
use crate::map::{Code, KeyPath, Problem, figure, spot};

/// By draft.
pub struct Layout<'a> {
    /// Nothing for a draft that is not sound.
    pub looks: Vec<Option<Look<'a>>>,
    pub islands: Vec<Vec<usize>>,
    /// The sound drafts, the largest first, so each host comes before its islands.
    pub order: Vec<usize>,
}

impl<'a> Layout<'a> {
    pub fn is_sound(&self, draft: usize) -> bool {
        self.looks[draft].is_some()
    }

    pub fn look(&self, draft: usize) -> &Look<'a> {
        self.looks[draft].as_ref().expect("only sound drafts get this far")
    }
}

/// What two sectors have in common in plan.
#[derive(Default)]
struct Common {
    /// The corners of the common region. None if they are apart.
    corners: Vec<Point>,
    /// Some of the one lies outside the other.
    sticks_out: bool,
}

struct Survey<'a, 'b> {
    job: &'b Job<'a>,
    drafts: &'b Drafts<'a>,
    outlines: &'b Outlines,
    index: Bsp,
    /// In square tolerances, so that equal outlines compare equal however they were written.
    sizes: Vec<f64>,
    ranges: Vec<Gap>,
    layout: Layout<'a>,
}

pub fn lay_out<'a>(
    job: &Job<'a>,
    drafts: &Drafts<'a>,
    outlines: &Outlines,
) -> Result<Layout<'a>, TooTangled> {
    let mut group_lights = HashMap::new();
    for (index, sector) in job.document.sectors.iter().enumerate() {
        looks::check_surfaces(job, &sector.style, &KeyPath::item("sectors", index));
        if let (Some(group), Some(light)) = (&sector.style.group, sector.style.light) {
            group_lights.entry(group).or_insert(light);
        }
    }
    job.document
        .defaults
        .iter()
        .for_each(|style| looks::check_surfaces(job, style, &KeyPath::top("defaults")));

    let count = drafts.sectors.len();
    let size = |area: &Option<f64>| area.map_or(0.0, |area| f64::from((area / job.tolerance.powi(2)) as f32));
    let sizes: Vec<f64> = outlines.areas.iter().map(size).collect();
    let mut order: Vec<usize> = (0..count).filter(|&draft| outlines.areas[draft].is_some()).collect();
    order.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
    let mut survey = Survey {
        job,
        drafts,
        outlines,
        index: Bsp::new(outlines.trees.iter().filter(|_| job.infers).map(Bsp::bounds)),
        sizes,
        ranges: vec![Gap::ENDLESS; count],
        layout: Layout { looks: vec![None; count], islands: vec![Vec::new(); count], order: Vec::new() },
    };
    let default_group = job.document.defaults.as_ref().and_then(|style| style.group.as_ref());
    for draft in order {
        let group = drafts.sectors[draft].written.style.group.as_ref().or(default_group);
        survey.add(draft, group.and_then(|group| group_lights.get(group)).copied())?;
    }
    survey.report_overlaps()?;
    Ok(survey.layout)
}

impl Survey<'_, '_> {
    fn corners(&self, draft: usize) -> impl Iterator<Item = Point> + Clone {
        self.outlines.segments(draft).map(|side| side.a)
    }

    fn add(&mut self, index: usize, group_light: Option<f64>) -> Result<(), TooTangled> {
        let (job, draft) = (self.job, &self.drafts.sectors[index]);
        let host = self.host_of(index)?;
        let look = looks::resolve(
            job,
            draft,
            self.corners(index),
            host.map(|host| self.layout.look(host)),
            group_light,
        );
        let (floor, ceiling) = (look.heights.floor, look.heights.ceiling);
        if self.corners(index).all(|corner| ceiling.at(corner) < floor.at(corner) - job.tolerance) {
            let corner = self.corners(index).next().unwrap_or_default();
            let (low, high) = (figure(ceiling.at(corner)), figure(floor.at(corner)));
            let message = format!("the ceiling of {:?}, at {low}, is below its floor, at {high}", draft.id);
            let help = format!("heights are absolute: raise the ceiling above {high}, or give it \"above\"");
            let key = if draft.written.style.ceiling.is_some() { "ceiling" } else { "floor" };
            job.report(
                Problem::new(Code::CeilingBelowFloor, draft.path().key(key), message, help).at(corner),
            );
            return Ok(());
        }
        self.ranges[index] = look.heights.range(self.corners(index), job.tolerance);
        self.layout.looks[index] = Some(look);
        self.layout.order.push(index);
        host.into_iter().for_each(|host| self.layout.islands[host].push(index));
        Ok(())
    }

    /// The sound sectors whose boxes overlap this one's, and whose heights may meet `range`.
    fn rivals(
        &self,
        draft: usize,
        range: Gap,
        keep: impl Fn(usize) -> bool,
    ) -> Result<Vec<usize>, TooTangled> {
        let inner = self.outlines.trees[draft].bounds().grown(-self.job.tolerance / 4.0);
        let (mut tested, mut found) = (0, Vec::new());
        for other in self.index.meeting(inner) {
            tested += 1;
            if self.ranges[other].within(range).height() > self.job.tolerance
                && self.layout.is_sound(other)
                && self.outlines.trees[other].bounds().meets(&inner)
                && keep(other)
            {
                found.push(other);
            }
        }
        self.job.work.spend(tested + 4 * found.len()).map(|()| found)
    }

    fn host_of(&self, draft: usize) -> Result<Option<usize>, TooTangled> {
        let own = looks::own_heights(&self.drafts.sectors[draft], self.corners(draft));
        let bounds = self.outlines.trees[draft].bounds();
        let is_larger = |other: usize| {
            self.sizes[other] > self.sizes[draft] && self.outlines.trees[other].bounds().holds(&bounds)
        };
        let mut hosts = self.rivals(draft, own.range(self.corners(draft), self.job.tolerance), is_larger)?;
        let rank = |host: usize| (self.sizes[host], self.ranges[host].bottom);
        hosts.sort_by(|&a, &b| {
            rank(a).0.total_cmp(&rank(b).0).then(rank(a).1.total_cmp(&rank(b).1)).then(a.cmp(&b))
        });
        for host in hosts {
            let common = self.common(draft, host)?;
            if !common.sticks_out
                && own.shared(&self.layout.look(host).heights, &common.corners, self.job.tolerance)
            {
                return Ok(Some(host));
            }
        }
        Ok(None)
    }

    fn common(&self, one: usize, other: usize) -> Result<Common, TooTangled> {
        let mut common = Common::default();
        let shared_box = |draft: usize| self.outlines.trees[draft].bounds();
        common.sticks_out = self.classify(one, other, None, &mut common.corners)?.1;
        if !common.corners.is_empty() {
            // A hole of the other, or a part of its outline, may lie inside the one.
            common.sticks_out |= self.classify(other, one, Some(shared_box(one)), &mut common.corners)?.0;
        }
        Ok(common)
    }

    /// Whether any edge of `draft` runs strictly inside `other`, and whether any runs outside it. Adds the
    /// corners of what they have in common. With `only`, edges away from that box are passed over.
    fn classify(
        &self,
        draft: usize,
        other: usize,
        only: Option<Bounds>,
        corners: &mut Vec<Point>,
    ) -> Result<(bool, bool), TooTangled> {
        let (mesh, edges) = (&self.outlines.mesh, self.outlines.edges(draft));
        let (mut inside, mut outside) = (false, false);
        // Where the last edge ended and whether it was inside. That holds until an edge touches the other.
        let mut last: Option<(u32, bool)> = None;
        let mut chosen: Vec<usize> =
            self.outlines.trees[draft].search(|bounds| only.is_none_or(|only| only.meets(bounds))).collect();
        chosen.sort_unstable();
        for edge in chosen.into_iter().map(|item| edges[item]) {
            let segment = mesh.segment(edge);
            let (mut along, mut against, mut touches, mut crosses) = (false, false, false, false);
            self.job.work.spend(2)?;
            for rival in self.outlines.trees[other]
                .near(segment, self.job.tolerance)
                .map(|item| self.outlines.edges(other)[item])
            {
                self.job.work.spend(1)?;
                along |= rival.ends() == edge.ends();
                against |= rival.reversed().ends() == edge.ends();
                touches |= rival.from == edge.from;
                if let Some(point) = segment.crossing(&mesh.segment(rival)) {
                    crosses = true;
                    corners.push(point);
                }
            }
            let known = last.take().filter(|last| last.0 == edge.from && !touches).map(|last| last.1);
            let is_common = if crosses {
                (inside, outside) = (true, true);
                let ends = [segment.a, segment.b]
                    .map(|end| Ok((end, self.outlines.winding(self.job, other, end)? > 0)));
                for end in ends {
                    corners.extend(Some(end?).filter(|end| end.1).map(|end| end.0));
                }
                false
            } else if along || against {
                outside |= !along;
                along && !against
            } else {
                let within = known.map_or_else(
                    || self.outlines.winding(self.job, other, segment.at(0.5)).map(|w| w > 0),
                    Ok,
                )?;
                last = Some((edge.to, within));
                (inside, outside) = (inside | within, outside | !within);
                within
            };
            if is_common {
                corners.extend([segment.a, segment.b]);
            }
        }
        Ok((inside, outside))
    }

    fn report_overlaps(&self) -> Result<(), TooTangled> {
        let families = self.families();
        let mut position = vec![0; families.len()];
        self.layout.order.iter().enumerate().for_each(|(at, &draft)| position[draft] = at);
        for &draft in &self.layout.order {
            let is_stranger = |other: usize| {
                position[other] < position[draft] && !families[other].contains(&families[draft].start)
            };
            for other in self.rivals(draft, self.ranges[draft], is_stranger)? {
                let corners = self.common(draft, other)?.corners;
                let is_guess = self.drafts.sectors[draft].is_guess || self.drafts.sectors[other].is_guess;
                if !is_guess
                    && self.layout.look(draft).heights.shared(
                        &self.layout.look(other).heights,
                        &corners,
                        self.job.tolerance,
                    )
                {
                    self.job.report(self.overlap(draft.max(other), draft.min(other), &corners));
                    break;
                }
            }
        }
        Ok(())
    }

    /// For each draft, a range that holds the starts of the ranges of its islands, and of theirs.
    fn families(&self) -> Vec<std::ops::Range<usize>> {
        let Layout { islands, order, .. } = &self.layout;
        let mut sizes = vec![1; islands.len()];
        for &host in order.iter().rev() {
            sizes[host] += islands[host].iter().map(|&island| sizes[island]).sum::<usize>();
        }
        let (mut families, mut next_root) = (vec![0..0; islands.len()], 0);
        for &host in order {
            if families[host].is_empty() {
                families[host] = next_root..next_root + sizes[host];
                next_root += sizes[host];
            }
            let mut next = families[host].start + 1;
            for &island in &islands[host] {
                families[island] = next..next + sizes[island];
                next += sizes[island];
            }
        }
        families
    }

    fn overlap(&self, later: usize, earlier: usize, corners: &[Point]) -> Problem {
        let region: Bounds = corners.iter().map(|&corner| Bounds::at(corner)).collect();
        let id = |draft: usize| &self.drafts.sectors[draft].id;
        let floor = |draft: usize| self.layout.look(draft).heights.range(corners.iter().copied(), 0.0).bottom;
        let (low, high) = if floor(later) < floor(earlier) { (later, earlier) } else { (earlier, later) };
        let message = format!(
            "{:?} overlaps {:?} from {} to {}",
            id(later),
            id(earlier),
            spot(region.min),
            spot(region.max)
        );
        let help = if floor(high) - floor(low) > self.job.tolerance {
            format!(
                "move them apart, or stack them: a ceiling of {} in {:?} would fit",
                figure(floor(high)),
                id(low)
            )
        } else {
            let top = figure(self.ranges[low].top);
            format!(
                "move them apart, or stack them: a floor of {top} in {:?} would fit over that ceiling",
                id(high)
            )
        };
        Problem::new(Code::Overlap, self.drafts.sectors[later].path().key("outline"), message, help)
            .at(region.centre())
    }
}
