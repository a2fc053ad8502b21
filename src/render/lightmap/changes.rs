//! Notices when doors, lifts and triggers change a level, and keeps the copy of its state that tiles are baked from.
//!
//! Only the sectors, panels and dimmers of mover groups can change in a way that affects baked light, so only those are
//! compared and copied. Every frame in which any has changed starts a new *version* of the state.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::level::{Level, LevelState, MoverGroup, MoverGroupId, Scene};
use crate::render::lighting::{Change, Footprint};

/// One version of a level's state, which the background threads can read while the game goes on.
pub struct Snapshot {
    level: Arc<Level>,
    state: LevelState,
    pub version: u64,
}

pub struct ChangeLog {
    /// The current snapshot comes last. The others are kept to be reused once no thread reads them.
    snapshots: Vec<Arc<Snapshot>>,
    /// The latest change of each mover group that has ever changed, with its version, from the oldest to the newest.
    changes: Vec<(u64, MoverGroupId, Change)>,
    /// Everything that was baked before this version belongs to an earlier level.
    first_version: u64,
    /// The mover groups that a program has ever changed.
    program_groups: BTreeSet<MoverGroupId>,
}

impl Snapshot {
    fn initial(level: Arc<Level>, version: u64) -> Arc<Self> {
        Arc::new(Self { state: level.initial_state.clone(), level, version })
    }

    pub fn scene(&self) -> Scene<'_> {
        Scene { level: &self.level, state: &self.state }
    }
}

impl ChangeLog {
    pub fn new(level: &Level, first_version: u64) -> Self {
        let level = level.shared.upgrade().expect("a level that is borrowed is still alive");
        Self {
            snapshots: vec![Snapshot::initial(level, first_version)],
            changes: Vec::new(),
            first_version,
            program_groups: BTreeSet::new(),
        }
    }

    pub fn current(&self) -> &Arc<Snapshot> {
        self.snapshots.last().expect("there is always a current snapshot")
    }

    pub fn is_from_earlier_level(&self, version: u64) -> bool {
        version < self.first_version
    }

    /// Compares a state of the level with the current snapshot, and starts a new version if they differ. Returns
    /// whether they did.
    pub fn update(&mut self, scene: Scene) -> bool {
        let groups = &scene.level.rules.mover_groups;
        let previous = Arc::clone(self.current());
        let version = previous.version + 1;
        let mut has_changed = false;
        // After a restart, a group that a program had changed is no longer listed in the state.
        self.program_groups.extend(&scene.state.program_groups);
        let map_groups = groups.ids().take(scene.level.rules.map_groups().len());
        for id in map_groups.chain(self.program_groups.iter().copied()) {
            let index = || self.changes.iter().position(|&(_, other, _)| other == id);
            if differs(scene, &groups[id], &previous.state) {
                let mut change = index().map(|index| self.changes.remove(index).2).unwrap_or_default();
                add_group(&mut change, previous.scene(), &groups[id]);
                add_group(&mut change, scene, &groups[id]);
                self.changes.push((version, id, change));
                has_changed = true;
            }
        }
        if !has_changed {
            return false;
        }
        let unused = self.snapshots.iter().position(|snapshot| Arc::strong_count(snapshot) == 1);
        let mut snapshot = match unused {
            Some(index) => self.snapshots.remove(index),
            None => Snapshot::initial(Arc::clone(&previous.level), self.first_version),
        };
        let reused = Arc::get_mut(&mut snapshot).expect("nothing else refers to the snapshot");
        for &(_, id, _) in self.changes.iter().rev().take_while(|change| change.0 > reused.version) {
            copy_group(scene, &groups[id], &mut reused.state);
        }
        reused.version = version;
        self.snapshots.push(snapshot);
        true
    }

    /// Returns whether light with some footprint is still right. `version` is the latest version for which that is
    /// known, and is advanced if it is, so that the same changes are not examined again.
    pub fn is_up_to_date(&self, footprint: &Footprint, version: &AtomicU64) -> bool {
        let known = version.load(Ordering::Relaxed);
        let mut later = self.changes.iter().rev().take_while(|change| change.0 > known);
        let is_right =
            !self.is_from_earlier_level(known) && !later.any(|change| footprint.is_affected_by(&change.2));
        if is_right {
            version.store(self.current().version, Ordering::Relaxed);
        }
        is_right
    }
}

/// Returns whether a mover group is different in a scene and in an earlier state.
fn differs(Scene { level, state }: Scene, group: &MoverGroup, earlier: &LevelState) -> bool {
    let sector_differs = |&id| {
        let [now, before] = [state, earlier].map(|state| {
            let sector = &state.sectors[id];
            // A trigger changes all of a sector's walls at once, so the first stands for them all.
            let walls = level.walls_of(id).next().map(|wall| state.walls[wall].whole.material);
            (sector.floor, sector.ceiling, sector.light, walls)
        });
        now != before
    };
    group.sectors.iter().any(sector_differs)
        || group.panels.iter().any(|panel| state.panels[panel.id] != earlier.panels[panel.id])
        || group.dimmers.iter().any(|&dimmer| state.dimmers[dimmer] != earlier.dimmers[dimmer])
}

fn copy_group(Scene { level, state }: Scene, group: &MoverGroup, copy: &mut LevelState) {
    for &id in &group.sectors {
        copy.sectors[id].floor = state.sectors[id].floor;
        copy.sectors[id].ceiling = state.sectors[id].ceiling;
        copy.sectors[id].light = state.sectors[id].light;
        for wall in level.walls_of(id) {
            copy.walls[wall].clone_from(&state.walls[wall]);
        }
    }
    for panel in &group.panels {
        copy.panels[panel.id] = state.panels[panel.id];
    }
    for &dimmer in &group.dimmers {
        copy.dimmers[dimmer] = state.dimmers[dimmer];
    }
}

/// Adds the space that a mover group takes up in a scene to a change.
fn add_group(change: &mut Change, Scene { level, state }: Scene, group: &MoverGroup) {
    let margin = 10.0 * level.tolerance();
    for &sector in &group.sectors {
        change.add(sector, level.sectors[sector].bvh.bounds().expanded(margin));
    }
    for panel in &group.panels {
        for &sector in &panel.sectors {
            change.add(sector, state.panels[panel.id].segment.bounds().expanded(margin));
        }
    }
    for &dimmer in &group.dimmers {
        change.add_dimmer(dimmer);
    }
}
