//! Decides which tiles to bake and in what order, and either waits for them or hands them to the background threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::bake::Job;
use super::bakers::Bakers;
use super::cache::TileCache;
use super::chart::TileKey;
use super::frame_lighting::FrameLighting;
use super::tile::{Stage, Tile};
use crate::level::{Location, Scene};
use crate::render::ThreadPool;
use crate::render::lighting::MovingLights;

/// The most tiles that are baked before the cache is checked against its budget.
const BATCH_SIZE: usize = 512;
/// A missing tile is first baked this many levels coarser, which takes a sixteenth of the time.
const PREVIEW_LEVELS: u32 = 2;
/// A tile that is out of view follows its dimmers only when one has changed by more than a flame's flicker.
const OUT_OF_VIEW_DIMMER_TOLERANCE: f32 = 0.5;

/// What a frame waits for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Waiting {
    /// The frame shows whatever has been baked so far.
    Never,
    /// The frame waits for all its light, but keeps the old bounced light for as long as a door or lift is moving.
    UnlessMoving,
    #[default]
    Always,
}

/// Why a frame was drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    View,
    /// The frame is not shown. It only finds the tiles that will be needed if the player turns around.
    Prefetch,
}

/// A function that is told how many tiles have been baked, and how many are needed.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// The reasons to bake a tile, from the most urgent to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Preview,
    Missing,
    StaleDirect,
    NoBounce,
    OutOfView,
    RoughBounce,
    StaleBounce,
    OutOfViewBounce,
}

pub struct Lightmaps {
    cache: TileCache,
    moving: MovingLights,
    /// The threads are started by the first frame that does not wait.
    bakers: Option<Bakers>,
    has_level_changed: bool,
    in_view: Vec<TileKey>,
    out_of_view: Vec<TileKey>,
    /// Each job with its need, and the version of the tile that it replaces, so that the oldest is baked first.
    jobs: Vec<(Need, u64, Job)>,
}

impl Lightmaps {
    pub fn new(scene: Scene) -> Self {
        Self {
            cache: TileCache::new(scene.level),
            moving: MovingLights::default(),
            bakers: None,
            has_level_changed: false,
            in_view: Vec::new(),
            out_of_view: Vec::new(),
            jobs: Vec::new(),
        }
    }

    /// Takes in the tiles that have been baked, and brings everything else up to date with the scene. A texel should
    /// cover at most `texel_angle` radians of the view.
    pub fn begin_frame(&mut self, scene: Scene, eye: Location, texel_angle: f64) {
        self.cache.use_level(scene.level);
        if let Some(bakers) = &mut self.bakers {
            bakers.pause(|key, tile| self.cache.insert(key, tile, scene));
        }
        self.cache.fit_budget();
        self.cache.relax_bias(&self.in_view);
        self.has_level_changed = self.cache.changes.update(scene);
        self.cache.texel_angle = texel_angle;
        self.cache.apply_dimmers(&self.in_view, scene, 0.0);
        self.cache.next_frame();
        self.moving.update(scene, eye.at);
    }

    pub fn lighting(&self) -> FrameLighting<'_> {
        FrameLighting { cache: &self.cache, moving: &self.moving }
    }

    /// Bakes the tiles that the frame which has just been drawn needs. Returns whether that frame was final, or has
    /// to be drawn again.
    pub fn bake_now(
        &mut self,
        scene: Scene,
        waiting: Waiting,
        pool: &mut ThreadPool,
        progress: Option<Progress>,
    ) -> bool {
        self.list_jobs(scene, Purpose::View);
        let was_dimmed = self.cache.apply_dimmers(&self.in_view, scene, 0.0);
        let keeps_bounce = waiting == Waiting::UnlessMoving && self.has_level_changed;
        self.jobs.retain(|&(need, ..)| need != Need::Preview && !(keeps_bounce && need == Need::StaleBounce));
        for (need, _, job) in &mut self.jobs {
            if !(keeps_bounce && *need == Need::StaleDirect) {
                job.stage = self.cache.final_stage;
            }
        }
        let is_final = self.jobs.is_empty() && !was_dimmed;

        let snapshot = self.cache.changes.current().clone();
        let done = AtomicUsize::new(0);
        for batch in self.jobs.chunks(BATCH_SIZE) {
            let mut tiles: Vec<Option<Tile>> = batch.iter().map(|_| None).collect();
            pool.for_each(batch.iter().zip(&mut tiles), |((.., job), tile)| {
                *tile = Some(job.run(&snapshot, &mut || {}));
                if let Some(progress) = progress {
                    progress(done.fetch_add(1, Ordering::Relaxed) + 1, self.jobs.len());
                }
            });
            for ((.., job), tile) in batch.iter().zip(tiles.into_iter().flatten()) {
                self.cache.insert(job.key, tile, scene);
            }
            if !self.cache.fit_budget() {
                break;
            }
        }
        self.jobs.clear();
        if !is_final {
            self.cache.next_frame();
        } else if let Some(bakers) = &self.bakers {
            bakers.resume(std::iter::empty(), &snapshot);
        }
        is_final
    }

    /// Lists the jobs for the tiles that the frame which has just been drawn needs.
    pub fn list_jobs(&mut self, scene: Scene, purpose: Purpose) {
        let Self { cache, jobs, .. } = self;
        let keys = if purpose == Purpose::View { &mut self.in_view } else { &mut self.out_of_view };
        cache.take_requests(keys);
        if purpose == Purpose::View {
            jobs.clear();
        } else {
            cache.apply_dimmers(keys, scene, OUT_OF_VIEW_DIMMER_TOLERANCE);
        }
        for &key in &*keys {
            let tile = cache.get(&key);
            let Some((need, version)) = need_of(cache, tile) else { continue };
            let bounced = tile.and_then(|tile| tile.bounced.clone());
            let direct = tile.filter(|_| need != Need::StaleDirect).and_then(|tile| tile.direct.clone());
            let (need, stage) = match (purpose, need) {
                (Purpose::View, Need::Missing) => (need, Stage::Direct),
                (Purpose::View, Need::StaleDirect) => (need, stage_for_stale_tile(cache, tile)),
                (Purpose::View, Need::NoBounce) => (need, Stage::Rough),
                (Purpose::View, _) => (need, Stage::Full),
                (Purpose::Prefetch, Need::StaleDirect) => (Need::OutOfView, Stage::Direct),
                (Purpose::Prefetch, Need::Missing | Need::NoBounce) => {
                    (Need::OutOfView, cache.final_stage.min(Stage::Rough))
                }
                (Purpose::Prefetch, _) => (Need::OutOfViewBounce, Stage::Full),
            };
            jobs.push((need, version, Job { key, stage, direct, bounced }));
            let preview = key.coarser(PREVIEW_LEVELS);
            if need == Need::Missing && cache.get(&preview).is_none() && cache.get(&key.coarser(1)).is_none()
            {
                jobs.push((
                    Need::Preview,
                    0,
                    Job { key: preview, stage: Stage::Direct, direct: None, bounced: None },
                ));
            }
        }
    }

    /// Hands the listed jobs to the background threads, which are started if this is the first time.
    pub fn bake_in_background(&mut self, threads: usize) {
        self.jobs.sort_unstable_by_key(|(need, version, job)| (*need, *version, job.key));
        self.jobs.dedup_by_key(|(need, _, job)| (*need, job.key));
        let bakers = self.bakers.get_or_insert_with(|| Bakers::start(threads));
        let jobs = self.jobs.iter().take(2 * BATCH_SIZE).map(|(.., job)| job.clone());
        bakers.resume(jobs, self.cache.changes.current());
    }

    /// Returns the first stage that some tile in the latest view has not reached, or `None` if the light has converged.
    #[cfg(any(feature = "cli", test))]
    pub fn unfinished_stage(&self) -> Option<Stage> {
        let in_view =
            self.jobs.iter().filter(|(need, ..)| !matches!(need, Need::OutOfView | Need::OutOfViewBounce));
        in_view.map(|(.., job)| job.stage).min()
    }

    #[cfg(any(feature = "cli", test))]
    pub fn bytes(&self) -> usize {
        self.cache.bytes()
    }

    #[cfg(test)]
    pub fn set_max_bytes(&mut self, bytes: usize) {
        self.cache.max_bytes = bytes;
    }
}

/// Returns why a tile has to be baked, and the version that it is right for. Returns `None` if it is finished.
fn need_of(cache: &TileCache, tile: Option<&Tile>) -> Option<(Need, u64)> {
    let Some(tile) = tile else { return Some((Need::Missing, 0)) };
    if !cache.changes.is_up_to_date(&tile.footprint, &tile.version) {
        return Some((Need::StaleDirect, tile.version.load(Ordering::Relaxed)));
    }
    let Some(bounced) = &tile.bounced else {
        return (cache.final_stage != Stage::Direct).then_some((Need::NoBounce, 0));
    };
    if bounced.stage == Stage::Rough {
        return Some((Need::RoughBounce, 0));
    }
    let is_stale = !cache.changes.is_up_to_date(&bounced.footprint, &bounced.version);
    is_stale.then(|| (Need::StaleBounce, bounced.version.load(Ordering::Relaxed)))
}

/// Returns the stage at which to bake a tile whose direct light is out of date. An unfinished tile also advances, or
/// one beside a crusher that never stops would never get its bounced light.
fn stage_for_stale_tile(cache: &TileCache, tile: Option<&Tile>) -> Stage {
    match tile.map_or(Stage::Direct, Tile::stage) {
        Stage::Direct => cache.final_stage.min(Stage::Rough),
        Stage::Rough => Stage::Full,
        Stage::Full => Stage::Direct,
    }
}
