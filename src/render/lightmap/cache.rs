//! Stores the baked tiles within a fixed budget of memory, and notes which tiles each frame asks for.

use std::sync::atomic::Ordering;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::changes::ChangeLog;
use super::chart::TileKey;
use super::tile::{Stage, Tile};
use crate::level::{Level, Scene};

/// The memory that the tiles may take up. When they pass it, the least recently used quarter is dropped.
const MAX_BYTES: usize = 192 << 20;
const MAX_LEVEL_BIAS: u32 = 12;

pub struct TileCache {
    tiles: FxHashMap<TileKey, Tile>,
    bytes: usize,
    pub max_bytes: usize,
    pub changes: ChangeLog,
    /// The stage at which a tile of this level is finished.
    pub final_stage: Stage,
    /// The largest angle, in radians, that a texel should cover as seen from the eye.
    pub texel_angle: f64,
    /// The number of levels by which all tiles are made coarser, because one view's tiles did not fit the budget.
    pub level_bias: u32,
    frame: u64,
    /// The tiles that have been asked for since the list was last taken. A missing tile may be listed many times.
    requests: Mutex<Vec<TileKey>>,
}

impl TileCache {
    pub fn new(level: &Level) -> Self {
        Self {
            tiles: FxHashMap::default(),
            bytes: 0,
            max_bytes: MAX_BYTES,
            changes: ChangeLog::new(level, 0),
            final_stage: Stage::last(level),
            texel_angle: 0.0,
            level_bias: 0,
            frame: 0,
            requests: Mutex::default(),
        }
    }

    /// Switches to the level of a scene, if it is another. After a reload that keeps the same surfaces, the old tiles
    /// stay in view until they have been baked again, so that saving a map does not make its light blink.
    pub fn use_level(&mut self, level: &Level) {
        let snapshot = self.changes.current();
        let old = snapshot.scene().level;
        if std::ptr::eq(old, level) {
            return;
        }
        let has_same_surfaces = old.sectors.len() == level.sectors.len()
            && old.walls.iter().map(|wall| wall.curve).eq(level.walls.iter().map(|wall| wall.curve))
            && old.initial_state.panels.len() == level.initial_state.panels.len()
            && old.lighting.texel_size == level.lighting.texel_size
            && Stage::last(old) == Stage::last(level);
        if !has_same_surfaces {
            self.tiles = FxHashMap::default();
            self.bytes = 0;
        }
        self.changes = ChangeLog::new(level, snapshot.version + 1);
        self.final_stage = Stage::last(level);
        self.level_bias = 0;
    }

    /// Starts a new list of requests, in which each tile appears again.
    pub fn next_frame(&mut self) {
        self.frame += 1;
    }

    #[inline]
    pub fn get(&self, key: &TileKey) -> Option<&Tile> {
        self.tiles.get(key)
    }

    /// Returns a tile if it has been baked, and notes that the frame needs it.
    #[inline]
    pub fn request(&self, key: &TileKey) -> Option<&Tile> {
        let tile = self.tiles.get(key);
        if tile.is_none_or(|tile| tile.last_used.load(Ordering::Relaxed) != self.frame) {
            if let Some(tile) = tile {
                tile.last_used.store(self.frame, Ordering::Relaxed);
            }
            self.requests.lock().unwrap_or_else(PoisonError::into_inner).push(*key);
        }
        tile
    }

    /// Replaces `keys` with the tiles that have been requested since the last call, with the finest first.
    pub fn take_requests(&mut self, keys: &mut Vec<TileKey>) {
        keys.clear();
        keys.append(self.requests.get_mut().unwrap_or_else(PoisonError::into_inner));
        keys.sort_unstable();
        keys.dedup();
    }

    /// Brings some tiles' flickering and switched lights up to date. Returns whether any tile changed.
    pub fn apply_dimmers(&mut self, keys: &[TileKey], scene: Scene, tolerance: f32) -> bool {
        let mut has_changed = false;
        if !scene.state.dimmers.is_empty() {
            for key in keys {
                has_changed |=
                    self.tiles.get_mut(key).is_some_and(|tile| tile.apply_dimmers(scene.state, tolerance));
            }
        }
        has_changed
    }

    pub fn insert(&mut self, key: TileKey, mut tile: Tile, scene: Scene) {
        if self.changes.is_from_earlier_level(*tile.version.get_mut()) {
            return;
        }
        tile.apply_dimmers(scene.state, 0.0);
        *tile.last_used.get_mut() = self.frame;
        self.bytes += tile.bytes();
        self.bytes -= self.tiles.insert(key, tile).map_or(0, |old| old.bytes());
    }

    /// Drops the least recently used tiles if the cache is over its budget. If the latest frame's own tiles are too
    /// many, all tiles become a level coarser, and this returns false.
    pub fn fit_budget(&mut self) -> bool {
        if self.bytes <= self.max_bytes {
            return true;
        }
        let mut by_age: Vec<_> =
            self.tiles.iter_mut().map(|(key, tile)| (*tile.last_used.get_mut(), *key)).collect();
        by_age.sort_unstable();
        let mut view_fits = true;
        for (last_used, key) in by_age {
            let is_in_view = last_used == self.frame;
            if self.bytes <= self.max_bytes / 4 * 3 || (is_in_view && self.level_bias == MAX_LEVEL_BIAS) {
                break;
            }
            view_fits &= !is_in_view;
            self.bytes -= self.tiles.remove(&key).map_or(0, |old| old.bytes());
        }
        self.level_bias += u32::from(!view_fits);
        view_fits
    }

    /// Makes the tiles a level finer again, if those of a view are all baked and would fit the budget several times.
    pub fn relax_bias(&mut self, in_view: &[TileKey]) {
        if self.level_bias > 0 {
            let bytes: Option<usize> = in_view.iter().map(|key| self.get(key).map(Tile::bytes)).sum();
            self.level_bias -= u32::from(bytes.is_some_and(|bytes| bytes < self.max_bytes / 16));
        }
    }

    #[cfg(any(feature = "cli", test))]
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
