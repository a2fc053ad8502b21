//! Sectors that can be neither reached nor seen, and portals that look meant for walking but are not.
//!
//! Ledges, windows, plinths and roofs cannot be walked into either, and are no mistake. So a portal is reported
//! only if it is the way to somewhere worth going, and misses by little.

use std::collections::{BTreeMap, HashSet};

use super::Checker;
use crate::geometry::{Bounds, Point};
use crate::level::{Action, HeightRange, IdVec, Location, Opening, SectorId, Wall, WallId};
use crate::map::{Code, KeyPath, Problem, tidy_number};
use crate::query::{Scene, move_point};

/// A step up to this many times the body's looks like a step; a higher one, like a ledge or a sill.
const STEP_LIKE: f64 = 2.0;
/// A gap from this share of the body's height, or of its radius across, looks like a doorway; a smaller one, like a slit.
const DOOR_LIKE: f64 = 0.6;
/// A place worth going is this many bodies across, each way.
const ROOM_LIKE: f64 = 2.5;

/// Fewer than this are a box on a table.
const STAIR_STEPS: usize = 3;

/// An opening out of a sector.
struct Passage {
    to: SectorId,
    wall: WallId,
    at: Point,
    blocks: bool,
    /// It is an entry of `openings` that starts at the floor.
    is_door: bool,
    obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy)]
enum Obstacle {
    Step(f64),
    Low(f64),
    Narrow(f64),
}

pub fn report(checker: &mut Checker, near_misses: &[[SectorId; 2]]) {
    if checker.is_off(Code::Unreachable) && checker.is_off(Code::Impassable) {
        return;
    }
    let level = checker.scene.level;
    let passages: IdVec<SectorId, Vec<Passage>> =
        level.sectors.ids().map(|sector| passages(checker.scene, sector)).collect();
    let start = level.start.sector;

    let mut missed: BTreeMap<SectorId, Vec<SectorId>> = BTreeMap::new();
    for &[a, b] in near_misses {
        missed.entry(a).or_default().push(b);
        missed.entry(b).or_default().push(a);
    }
    // Wherever a teleport leads counts as beside the start.
    let actions = level.rules.triggers.iter().flat_map(|trigger| &trigger.actions);
    let landings: Vec<SectorId> = actions
        .filter_map(|action| if let Action::Teleport(spot, _) = action { Some(spot.sector) } else { None })
        .collect();
    missed.entry(start).or_default().extend(&landings);
    let neighbours = |sector: SectorId| {
        passages[sector].iter().map(|way| way.to).chain(missed.get(&sector).into_iter().flatten().copied())
    };
    let mut seen = level.sectors.ids().map(|_| false).collect();
    spread(&mut seen, start, neighbours);
    for sector in level.sectors.ids() {
        if !seen[sector] && !checker.is_full() {
            let others = match spread(&mut seen, sector, neighbours).len() - 1 {
                0 => String::new(),
                count => format!(", and {count} more joined to it,"),
            };
            let message =
                format!("{:?}{others} can be neither reached nor seen from the start", checker.id(sector));
            let help = "let it share a wall and some height with a sector that can; an enclosed one needs an opening";
            let at = level.sectors[sector].bvh.bounds().centre();
            checker.report(Problem::new(Code::Unreachable, checker.path(sector), message, help).at(at));
        }
    }

    let walkable = |sector: SectorId| {
        passages[sector]
            .iter()
            .filter(|way| !way.blocks && way.obstacle.is_none())
            .map(|way| way.to)
            .chain(landings.iter().copied().filter(move |_| sector == start))
    };
    let mut reached = level.sectors.ids().map(|_| false).collect();
    let mut pending = spread(&mut reached, start, walkable);
    while let Some(sector) = pending.pop() {
        for way in passages[sector].iter().filter(|way| !way.blocks) {
            if let Some(obstacle) = way.obstacle.filter(|&obstacle| {
                !reached[way.to] && (way.is_door || is_near_miss(checker.scene, obstacle))
            }) {
                let beyond = spread(&mut reached, way.to, walkable);
                if is_worth_going(checker.scene, &passages, sector, &beyond) {
                    checker.report(impassable(checker, sector, way, obstacle));
                }
                pending.extend(beyond);
            }
        }
    }
}

/// Marks all that `next` leads to from `start`, and returns what is newly marked.
fn spread<I: Iterator<Item = SectorId>>(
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

fn passages(scene: Scene, sector: SectorId) -> Vec<Passage> {
    let Scene { level, state } = scene;
    let body = level.body;
    let slack = level.tolerance();
    let walls: Vec<WallId> = level.walls_of(sector).collect();
    // A passage is as wide as the stretch of portals that it is part of, whichever sectors they lead to.
    let mut widths = Vec::with_capacity(walls.len());
    let is_open = |wall: WallId| {
        let middle = level.walls[wall].curve.at(0.5);
        let is_low_enough = |way: &Opening| {
            is_near_miss(
                scene,
                Obstacle::Step(
                    state.opening_heights(sector, way, middle).bottom
                        - state.sectors[sector].floor.plane.at(middle),
                ),
            )
        };
        level.walls[wall].openings.iter().any(|way| !way.blocks && is_low_enough(way))
    };
    let key = |point: Point| [point.x.to_bits(), point.y.to_bits()];
    let solid_ends: HashSet<_> = walls
        .iter()
        .filter(|&&wall| !is_open(wall))
        .flat_map(|&wall| [key(level.walls[wall].curve.a), key(level.walls[wall].curve.b)])
        .collect();
    let runs_on = |&a: &WallId, &b: &WallId| {
        is_open(a) && is_open(b) && level.walls[a].curve.b == level.walls[b].curve.a
    };
    for run in walls.chunk_by(runs_on) {
        let first = level.walls[run[0]].curve;
        let last = level.walls[run[run.len() - 1]].curve;
        let has_jambs = solid_ends.contains(&key(first.a)) && solid_ends.contains(&key(last.b));
        let width = if has_jambs {
            run.iter().map(|&wall| level.walls[wall].curve.length()).sum()
        } else {
            f64::INFINITY
        };
        widths.extend(run.iter().map(|_| width));
    }

    let mut passages = Vec::new();
    for (&id, width) in walls.iter().zip(widths) {
        let wall = &level.walls[id];
        for opening in &wall.openings {
            let is_door = opening.frame.top.is_finite() && !opening.frame.bottom.is_finite();
            let obstacle_at = |point: Point| {
                let (gap, floor): (HeightRange, f64) = (
                    state.opening_heights(sector, opening, point),
                    state.sectors[sector].floor.plane.at(point),
                );
                let step =
                    (gap.bottom - floor > body.step + slack).then_some(Obstacle::Step(gap.bottom - floor));
                let headroom = if gap.bottom > floor && step.is_none() {
                    headroom(scene, sector, wall, point, gap)
                } else {
                    gap.height()
                };
                let low = (headroom < body.height - slack).then_some(Obstacle::Low(headroom));
                let narrow = (width < 2.0 * body.radius - slack).then_some(Obstacle::Narrow(width));
                // Two obstacles at once make a window, or a niche.
                if !is_door && step.is_some() && (low.is_some() || narrow.is_some()) {
                    Some(Obstacle::Step(f64::INFINITY))
                } else {
                    step.or(low).or(narrow)
                }
            };
            let at = wall.curve.at(0.5);
            let obstacle = [wall.curve.at(0.02), wall.curve.at(0.98), at]
                .into_iter()
                .try_fold(None, |_, point| obstacle_at(point).map(Some))
                .flatten()
                .filter(|_| {
                    [sector, opening.sector].iter().all(|&side| {
                        level.sectors[side]
                            .mover_group
                            .is_none_or(|unit| !level.rules.mover_groups[unit].moves)
                    })
                });
            passages.push(Passage {
                to: opening.sector,
                wall: id,
                at,
                blocks: opening.blocks,
                is_door,
                obstacle,
            });
        }
    }
    passages
}

/// On a stair a body spans several steps: it stands on the farthest while its back is still under this ceiling.
fn headroom(scene: Scene, sector: SectorId, wall: &Wall, point: Point, gap: HeightRange) -> f64 {
    let Scene { level, state } = scene;
    let back =
        Location { sector, at: point + wall.curve.normal_at(point) * level.tolerance(), z: gap.bottom };
    let front = back.at - wall.curve.normal_at(point) * 2.0 * level.body.radius;
    let under = move_point(scene, back, front, (gap.bottom + gap.top) / 2.0)
        .filter(|crossed| crossed.transform.z_offset == 0.0)
        .map(|crossed| crossed.entered)
        .unwrap_or_default();
    let floors = under.iter().map(|&(_, step)| state.sectors[step].floor.plane.at(point));
    gap.top
        - floors.fold(
            gap.bottom,
            |last, floor| if floor - last <= level.body.step { last.max(floor) } else { last },
        )
}

fn is_near_miss(scene: Scene, obstacle: Obstacle) -> bool {
    let body = scene.level.body;
    match obstacle {
        Obstacle::Step(rise) => rise <= STEP_LIKE * body.step + scene.level.tolerance(),
        Obstacle::Low(height) => height >= DOOR_LIKE * body.height,
        Obstacle::Narrow(width) => width >= DOOR_LIKE * body.radius,
    }
}

/// Whether some sectors are more than furniture or a niche of `from`.
fn is_worth_going(
    scene: Scene,
    passages: &IdVec<SectorId, Vec<Passage>>,
    from: SectorId,
    beyond: &[SectorId],
) -> bool {
    let level = scene.level;
    let bounds = |sector: SectorId| level.sectors[sector].bvh.bounds();
    let all: Bounds = beyond.iter().map(|&sector| bounds(sector)).collect();
    let mut onward = beyond.iter().flat_map(|&sector| &passages[sector]).filter(|way| way.to != from);
    if !bounds(from).contains(&all) {
        return all.size().min() >= ROOM_LIKE * 2.0 * level.body.radius
            || onward.any(|way| !bounds(from).contains(&bounds(way.to)));
    }
    // What lies inside a room is furniture, unless it is a stair or has walls of its own.
    let floor = |sector: SectorId| scene.state.sectors[sector].floor.plane.at(bounds(sector).centre());
    let is_next_step = |from: SectorId, way: &Passage| {
        floor(way.to) > floor(from) && way.obstacle.is_none_or(|obstacle| is_near_miss(scene, obstacle))
    };
    let steps = std::iter::successors(Some(beyond[0]), |&step| {
        passages[step].iter().find(|way| is_next_step(step, way)).map(|way| way.to)
    });
    let has_doorway = |&sector: &SectorId| {
        level
            .walls_of(sector)
            .flat_map(|wall| &level.walls[wall].openings)
            .any(|way| way.frame != HeightRange::UNBOUNDED)
    };
    steps.take(STAIR_STEPS).count() == STAIR_STEPS || beyond.iter().any(has_doorway)
}

fn impassable(checker: &Checker, from: SectorId, way: &Passage, obstacle: Obstacle) -> Problem {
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
    let message =
        format!("the player cannot walk from {:?} into {:?}: {why}", checker.id(from), checker.id(way.to));
    let opening =
        checker.origins.openings.get(&(way.wall, way.to)).map(|&index| KeyPath::item("openings", index));
    let path = opening.unwrap_or_else(|| checker.path(way.to));
    Problem::new(
        Code::Impassable,
        path,
        message,
        format!("{help}; or if it is meant, add \"allow\": [\"impassable\"]"),
    )
    .at(way.at)
}
