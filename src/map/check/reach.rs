//! Warns about sectors that can be neither reached nor seen, and about portals that look meant for walking
//! but that the player cannot get through.
//!
//! Ledges, windows, plinths and roofs cannot be walked into either, and are not mistakes. So a portal is
//! reported only if it leads to a room or a stair, and is only slightly too high, too low or too narrow.

use std::collections::{BTreeMap, HashSet};

use super::Checker;
use crate::geometry::{Bounds, Point};
use crate::level::{
    Action, DrawnHeight, HeightRange, IdVec, Location, Opening, Scene, SectorId, Side, Wall, WallId,
};
use crate::map::{Code, Problem, tidy_number};
use crate::query::move_point;

/// A rise of up to this multiple of the player's step height looks like a step. A higher rise looks like a
/// ledge or a window sill.
const MAX_STEP_RATIO: f64 = 2.0;
/// A gap looks like a doorway if its height is at least this fraction of the player's height, or its width at
/// least this fraction of the player's radius. A smaller gap looks like a slit.
const MIN_DOORWAY_RATIO: f64 = 0.6;
/// An area counts as a room if it measures at least this many player diameters along both x and y.
const MIN_ROOM_DIAMETERS: f64 = 2.5;

/// The number of rising steps that make a stair. Fewer steps may be just a box on a table.
const MIN_STAIR_STEPS: usize = 3;

/// An opening out of a sector, with whatever stops the player from walking through it.
struct Passage {
    to: SectorId,
    wall: WallId,
    /// The midpoint of the wall, where a warning is marked.
    at: Point,
    blocks: bool,
    /// Whether the passage is an entry of the map's `openings` that starts at the floor.
    is_doorway: bool,
    obstacle: Option<Obstacle>,
}

/// The passages out of each sector.
type Passages = IdVec<SectorId, Vec<Passage>>;

/// The reason that the player cannot walk through a passage, with the offending size in map units.
#[derive(Clone, Copy)]
enum Obstacle {
    Step(f64),
    Low(f64),
    Narrow(f64),
}

/// Reports unreachable sectors and impassable portals. `near_misses` lists the pairs of sectors that almost
/// touch.
pub fn report(checker: &mut Checker, near_misses: &[[SectorId; 2]]) {
    if checker.is_disabled(Code::Unreachable) && checker.is_disabled(Code::Impassable) {
        return;
    }
    let level = checker.scene.level;
    let passages: Passages = level.sectors.ids().map(|sector| passages(checker.scene, sector)).collect();
    let actions = level.rules.triggers.iter().flat_map(|trigger| &trigger.actions);
    let things = checker.scene.state.things.iter();
    let doll_sectors =
        things.filter(|thing| level.kinds[thing.kind].is_doll).map(|thing| thing.location.sector);
    // A doll is a second body of the player's, so its sector counts as one that they can get to.
    let teleport_targets: Vec<SectorId> = actions
        .filter_map(|action| if let Action::Teleport(to, _) = action { Some(to.sector) } else { None })
        .chain(doll_sectors)
        .collect();
    report_unreachable(checker, &passages, &teleport_targets, near_misses);
    report_impassable(checker, &passages, &teleport_targets);
}

/// Reports each connected group of sectors that no chain of portals joins to the start.
fn report_unreachable(
    checker: &mut Checker,
    passages: &Passages,
    teleport_targets: &[SectorId],
    near_misses: &[[SectorId; 2]],
) {
    let level = checker.scene.level;
    let start = level.start.sector;
    // Sectors that almost touch already have a warning of their own, so they count as joined.
    let mut extra_neighbours: BTreeMap<SectorId, Vec<SectorId>> = BTreeMap::new();
    for &[a, b] in near_misses {
        extra_neighbours.entry(a).or_default().push(b);
        extra_neighbours.entry(b).or_default().push(a);
    }
    // A written sector counts as seen if any of its pieces is.
    for (piece, sector) in
        level.sectors.ids().zip(level.sectors.iter()).filter(|(piece, sector)| sector.whole != *piece)
    {
        extra_neighbours.entry(piece).or_default().push(sector.whole);
        extra_neighbours.entry(sector.whole).or_default().push(piece);
    }
    // Every teleport's destination counts as a neighbour of the start.
    extra_neighbours.entry(start).or_default().extend(teleport_targets);
    // A sector that sets the drawn height of another has a use without being seen.
    for flat in &level.drawn_flats {
        if let DrawnHeight::Like(model) = flat.height {
            extra_neighbours.entry(flat.sector).or_default().push(model);
        }
    }
    let neighbours = |sector: SectorId| {
        passages[sector]
            .iter()
            .map(|passage| passage.to)
            .chain(extra_neighbours.get(&sector).into_iter().flatten().copied())
    };
    let mut seen = level.sectors.ids().map(|_| false).collect();
    flood_fill(&mut seen, start, neighbours);
    for sector in level.sectors.ids() {
        if !seen[sector] && !checker.is_full() {
            let joined = flood_fill(&mut seen, sector, neighbours);
            let others = match joined.iter().filter(|&&piece| level.sectors[piece].whole == piece).count() - 1
            {
                0 => String::new(),
                count => format!(", and {count} more joined to it,"),
            };
            let message = format!(
                "{:?}{others} can be neither reached nor seen from the start",
                checker.sector_name(sector)
            );
            let help = "let it share a wall and some height with a sector that can; \
                        an enclosed one needs an opening";
            let at = level.sectors[sector].bvh.bounds().centre();
            let path = checker.sector_path(sector);
            checker.report(Problem::new(Code::Unreachable, path, message, help).at(at));
        }
    }
}

/// Reports the obstacles that only just keep the player out of a room or a stair. The search continues past
/// each one, so that one run reports them all.
fn report_impassable(checker: &mut Checker, passages: &Passages, teleport_targets: &[SectorId]) {
    let level = checker.scene.level;
    let start = level.start.sector;
    let walkable = |sector: SectorId| {
        let clear = passages[sector].iter().filter(|passage| !passage.blocks && passage.obstacle.is_none());
        let teleports = if sector == start { teleport_targets } else { &[] };
        clear.map(|passage| passage.to).chain(teleports.iter().copied())
    };
    let mut reached = level.sectors.ids().map(|_| false).collect();
    let mut pending = flood_fill(&mut reached, start, walkable);
    while let Some(sector) = pending.pop() {
        for passage in passages[sector].iter().filter(|passage| !passage.blocks) {
            if let Some(obstacle) = passage.obstacle
                && !reached[passage.to]
                && (passage.is_doorway || is_near_miss(checker.scene, obstacle))
            {
                let beyond = flood_fill(&mut reached, passage.to, walkable);
                // A space that is too low under a slab is no mistake.
                let is_under_slab = level.are_one_sector(sector, passage.to)
                    && checker.scene.slab_at(passage.to, Side::Floor).is_none();
                if !is_under_slab && is_room_or_stair(checker.scene, passages, sector, &beyond) {
                    checker.report(impassable(checker, sector, passage, obstacle));
                }
                pending.extend(beyond);
            }
        }
    }
}

/// Marks `start` and every unmarked sector that `next` leads to from there, breadth first. Returns those
/// sectors, with `start` first.
fn flood_fill<I: Iterator<Item = SectorId>>(
    marked: &mut IdVec<SectorId, bool>,
    start: SectorId,
    next: impl Fn(SectorId) -> I,
) -> Vec<SectorId> {
    let mut found = vec![start];
    let mut done = 0;
    marked[start] = true;
    while let Some(&sector) = found.get(done) {
        found.extend(next(sector).filter(|&other| !std::mem::replace(&mut marked[other], true)));
        done += 1;
    }
    found
}

/// Returns the width of the passage through each of a sector's `walls`. A passage is as wide as the whole run
/// of adjacent portals that it is part of, whichever sectors they lead to. The width is infinite unless the
/// run has a solid wall at both ends.
fn passage_widths(scene: Scene, sector: SectorId, walls: &[WallId]) -> Vec<f64> {
    let Scene { level, state } = scene;
    let mut widths = Vec::with_capacity(walls.len());
    let is_open = |wall: WallId| {
        let middle = level.walls[wall].curve.at(0.5);
        let is_low_enough = |opening: &Opening| {
            let floor = state.sectors[sector].floor.plane.at(middle);
            let rise = state.opening_heights(sector, opening, middle).bottom - floor;
            is_near_miss(scene, Obstacle::Step(rise))
        };
        level.walls[wall].openings.iter().any(|opening| !opening.blocks && is_low_enough(opening))
    };
    let point_key = |point: Point| [point.x.to_bits(), point.y.to_bits()];
    let solid_ends: HashSet<_> = walls
        .iter()
        .filter(|&&wall| !is_open(wall))
        .flat_map(|&wall| [point_key(level.walls[wall].curve.a), point_key(level.walls[wall].curve.b)])
        .collect();
    let continues_run = |&a: &WallId, &b: &WallId| {
        is_open(a) && is_open(b) && level.walls[a].curve.b == level.walls[b].curve.a
    };
    for run in walls.chunk_by(continues_run) {
        let first = level.walls[run[0]].curve;
        let last = level.walls[run[run.len() - 1]].curve;
        let has_jambs = solid_ends.contains(&point_key(first.a)) && solid_ends.contains(&point_key(last.b));
        let width = if has_jambs {
            run.iter().map(|&wall| level.walls[wall].curve.length()).sum()
        } else {
            f64::INFINITY
        };
        widths.extend(run.iter().map(|_| width));
    }
    widths
}

/// Returns a passage for each opening in a sector's walls.
fn passages(scene: Scene, sector: SectorId) -> Vec<Passage> {
    let Scene { level, state } = scene;
    let body = level.body;
    let tolerance = level.tolerance();
    let walls: Vec<WallId> = level.walls_of(sector).collect();
    let widths = passage_widths(scene, sector, &walls);
    let moves = |side: SectorId| {
        level.sectors[side].mover_group.is_some_and(|group| level.rules.mover_groups[group].moves)
    };
    let mut passages = Vec::new();
    for (&id, width) in walls.iter().zip(widths) {
        let wall = &level.walls[id];
        for opening in &wall.openings {
            let is_doorway = opening.frame.top.is_finite() && !opening.frame.bottom.is_finite();
            let obstacle_at = |point: Point| {
                let heights = state.opening_heights(sector, opening, point);
                let floor = state.sectors[sector].floor.plane.at(point);
                let rise = heights.bottom - floor;
                let step = (rise > body.step + tolerance).then_some(Obstacle::Step(rise));
                let headroom = if heights.bottom > floor && step.is_none() {
                    headroom(scene, sector, wall, point, heights)
                } else {
                    heights.height()
                };
                let low = (headroom < body.height - tolerance).then_some(Obstacle::Low(headroom));
                let narrow = (width < 2.0 * body.radius - tolerance).then_some(Obstacle::Narrow(width));
                // A gap that is both high up and small is a window or a niche. An infinite height keeps it from being
                // reported as a step that is only slightly too high.
                if !is_doorway && step.is_some() && (low.is_some() || narrow.is_some()) {
                    Some(Obstacle::Step(f64::INFINITY))
                } else {
                    step.or(low).or(narrow)
                }
            };
            let at = wall.curve.at(0.5);
            // The passage is clear if a sector on either side can move, or if the player fits at either end.
            let is_clear = moves(sector)
                || moves(opening.sector)
                || [0.02, 0.98].into_iter().any(|fraction| obstacle_at(wall.curve.at(fraction)).is_none());
            let obstacle = if is_clear { None } else { obstacle_at(at) };
            passages.push(Passage {
                to: opening.sector,
                wall: id,
                at,
                blocks: opening.blocks,
                is_doorway,
                obstacle,
            });
        }
    }
    passages
}

/// Returns the headroom for stepping up through an opening. On a stair the player's body spans several steps,
/// and stands on the highest of them while its back is still under the top of this opening.
fn headroom(scene: Scene, sector: SectorId, wall: &Wall, point: Point, heights: HeightRange) -> f64 {
    let Scene { level, state } = scene;
    let back =
        Location { sector, at: point + wall.curve.normal_at(point) * level.tolerance(), z: heights.bottom };
    let front = back.at - wall.curve.normal_at(point) * 2.0 * level.body.radius;
    let legs_under_body = move_point(scene, back, front, (heights.bottom + heights.top) / 2.0)
        .filter(|crossed| crossed.transform.z_offset == 0.0)
        .map(|crossed| crossed.legs)
        .unwrap_or_default();
    let floors =
        legs_under_body.iter().skip(1).map(|leg| state.sectors[leg.from.sector].floor.plane.at(point));
    heights.top
        - floors.fold(
            heights.bottom,
            |last, floor| if floor - last <= level.body.step { last.max(floor) } else { last },
        )
}

/// Returns whether an obstacle is so slight that the author probably meant the player to get past it.
fn is_near_miss(scene: Scene, obstacle: Obstacle) -> bool {
    let body = scene.level.body;
    match obstacle {
        Obstacle::Step(rise) => rise <= MAX_STEP_RATIO * body.step + scene.level.tolerance(),
        Obstacle::Low(height) => height >= MIN_DOORWAY_RATIO * body.height,
        Obstacle::Narrow(width) => width >= MIN_DOORWAY_RATIO * body.radius,
    }
}

/// Returns whether the sectors in `beyond` form a room or a stair, rather than furniture or a niche of the
/// sector `from`.
fn is_room_or_stair(scene: Scene, passages: &Passages, from: SectorId, beyond: &[SectorId]) -> bool {
    let level = scene.level;
    let bounds = |sector: SectorId| level.sectors[sector].bvh.bounds();
    let total_bounds: Bounds = beyond.iter().map(|&sector| bounds(sector)).collect();
    let mut onward = beyond.iter().flat_map(|&sector| &passages[sector]).filter(|passage| passage.to != from);
    if !bounds(from).contains(&total_bounds) {
        return total_bounds.size().min() >= MIN_ROOM_DIAMETERS * 2.0 * level.body.radius
            || onward.any(|passage| !bounds(from).contains(&bounds(passage.to)));
    }
    // Sectors within the bounds of `from` are furniture, unless they form a stair or have walls with a
    // doorway or window.
    let floor = |sector: SectorId| scene.state.sectors[sector].floor.plane.at(bounds(sector).centre());
    let is_next_step = |from: SectorId, passage: &Passage| {
        floor(passage.to) > floor(from)
            && passage.obstacle.is_none_or(|obstacle| is_near_miss(scene, obstacle))
    };
    let steps = std::iter::successors(Some(beyond[0]), |&step| {
        passages[step].iter().find(|passage| is_next_step(step, passage)).map(|passage| passage.to)
    });
    let has_doorway = |&sector: &SectorId| {
        level
            .walls_of(sector)
            .flat_map(|wall| &level.walls[wall].openings)
            .any(|opening| opening.frame != HeightRange::UNBOUNDED)
    };
    steps.take(MIN_STAIR_STEPS).count() == MIN_STAIR_STEPS || beyond.iter().any(has_doorway)
}

/// Builds the warning for a passage that the player cannot walk through.
fn impassable(checker: &Checker, from: SectorId, passage: &Passage, obstacle: Obstacle) -> Problem {
    let body = checker.scene.level.body;
    let (why, help) = match obstacle {
        Obstacle::Step(rise) => (
            format!("the step of {} is too high", tidy_number(rise)),
            format!("keep steps to {}", tidy_number(body.step)),
        ),
        Obstacle::Low(height) => (
            format!("the gap of {} is too low", tidy_number(height)),
            format!("make it {} high", tidy_number(body.height)),
        ),
        Obstacle::Narrow(width) => (
            format!("the gap of {} is too narrow", tidy_number(width)),
            format!("make it wider than {}", tidy_number(2.0 * body.radius)),
        ),
    };
    let slab = checker.scene.slab_at(passage.to, Side::Floor).map(|slab| checker.origins.slabs[slab].path());
    let goal = if slab.is_some() {
        "onto this slab".to_owned()
    } else {
        format!("into {:?}", checker.sector_name(passage.to))
    };
    let message = format!("the player cannot walk from {:?} {goal}: {why}", checker.sector_name(from));
    let opening = checker
        .origins
        .openings
        .get(&(passage.wall, passage.to))
        .map(|&cutout| checker.origins.cutouts[cutout].path());
    let path = opening.or(slab).unwrap_or_else(|| checker.sector_path(passage.to));
    Problem::new(
        Code::Impassable,
        path,
        message,
        format!("{help}; or if it is meant, add \"allow\": [\"impassable\"]"),
    )
    .at(passage.at)
}
