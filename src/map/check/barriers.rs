//! Finds the panels that shut a way completely, such as a grate across a corridor.
//!
//! A panel counts only if no body could pass under it, over it or around it within its sector. Such a panel's line
//! divides the sector in two, and the player stays on one side until the panel opens.

use std::collections::HashMap;

use crate::geometry::{Curve, Point, Segment, WorkBudget};
use crate::level::{IdVec, MoverGroupId, PanelId, Scene, SectorId};

/// A set of `Sides` has one bit for each barrier, so a sector's further barriers are ignored.
const MAX_PER_SECTOR: usize = u32::BITS as usize;

pub struct Barriers(IdVec<SectorId, Vec<Barrier>>);

struct Barrier {
    segment: Segment,
    /// The door or push wall that the panel belongs to.
    group: Option<MoverGroupId>,
    /// Whether the panel reaches right across the sector. If not, it may still lie along one of its portals.
    divides_sector: bool,
}

/// For each shut barrier of a sector, whether something touches the area on its left, and that on its right.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Sides {
    left: u32,
    right: u32,
}

impl Sides {
    /// Returns whether no barrier has the one wholly on its left and the other wholly on its right.
    pub fn meets(self, other: Self) -> bool {
        (self.left & other.left) | (self.right & other.right) == u32::MAX
    }
}

impl Barriers {
    pub fn find(scene: Scene) -> Self {
        let Scene { level, state } = scene;
        let groups = &level.rules.mover_groups;
        let group_of: HashMap<PanelId, MoverGroupId> = groups
            .ids()
            .flat_map(|group| groups[group].panels.iter().map(move |panel| (panel.id, group)))
            .collect();
        let budget = WorkBudget::new();
        let barriers_of = |sector: SectorId| {
            let moves = level.sectors[sector].mover_group.is_some_and(|group| groups[group].moves);
            let panels = state.sectors[sector]
                .panels
                .iter()
                .filter(|&&panel| !moves && is_full_height(scene, sector, panel));
            let barrier = |&panel: &PanelId| {
                let segment = state.panels[panel].segment;
                let divides_sector = budget.spend(level.sectors[sector].walls.len()).is_ok()
                    && divides(scene, sector, segment);
                Barrier { segment, group: group_of.get(&panel).copied(), divides_sector }
            };
            panels.take(MAX_PER_SECTOR).map(barrier).collect()
        };
        Self(level.sectors.ids().map(barriers_of).collect())
    }

    /// Returns the sides of a sector's barriers that some points are on. A barrier that is `moving` has no sides,
    /// and an empty list of points stands for the whole sector.
    pub fn sides(&self, sector: SectorId, points: &[Point], moving: &IdVec<MoverGroupId, bool>) -> Sides {
        let mut sides = Sides { left: u32::MAX, right: u32::MAX };
        for (bit, barrier) in self.0[sector]
            .iter()
            .enumerate()
            .filter(|(_, barrier)| barrier.divides_sector && barrier.is_shut(moving) && !points.is_empty())
        {
            let is_on_left = |&point: &Point| barrier.segment.side(point) > 0.0;
            if points.iter().all(is_on_left) {
                sides.right &= !(1 << bit);
            } else if !points.iter().any(is_on_left) {
                sides.left &= !(1 << bit);
            }
        }
        sides
    }

    /// Returns whether a shut panel lies along all of a portal wall, but for gaps that a body cannot pass.
    pub fn covers(
        &self,
        scene: Scene,
        sector: SectorId,
        wall: &Curve,
        moving: &IdVec<MoverGroupId, bool>,
    ) -> bool {
        let level = scene.level;
        self.0[sector].iter().filter(|barrier| barrier.is_shut(moving) && wall.is_straight()).any(|barrier| {
            [wall.a, wall.b].into_iter().all(|end| {
                let from_line = barrier.segment.normal().dot(&(end - barrier.segment.a)).abs();
                from_line <= level.tolerance() && barrier.segment.distance(end) < level.body.radius
            })
        })
    }
}

impl Barrier {
    fn is_shut(&self, moving: &IdVec<MoverGroupId, bool>) -> bool {
        self.group.is_none_or(|group| !moving[group])
    }
}

/// Returns whether a panel blocks, and leaves too little room above and below it for a crouching player.
fn is_full_height(Scene { level, state }: Scene, sector: SectorId, panel: PanelId) -> bool {
    let panel = &state.panels[panel];
    let crouching = level.body.height / 2.0;
    panel.blocks
        && [panel.segment.a, panel.segment.b].into_iter().all(|end| {
            let room = state.sectors[sector].heights_at(end);
            panel.heights.bottom - room.bottom < crouching && room.top - panel.heights.top < crouching
        })
}

/// Returns whether a segment's line is inside a sector only where a body on it would touch the segment.
fn divides(Scene { level, .. }: Scene, sector: SectorId, segment: Segment) -> bool {
    let chords =
        level.walls_of(sector).flat_map(|wall| level.walls[wall].curve.chords(10.0 * level.tolerance()));
    let crossing_of = |chord: Segment| {
        let [a, b] = [chord.a, chord.b].map(|end| segment.side(end));
        ((a > 0.0) != (b > 0.0)).then(|| chord.at(a / (a - b)))
    };
    chords.filter_map(crossing_of).all(|crossing| segment.distance(crossing) < level.body.radius)
}
