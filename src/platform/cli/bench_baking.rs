//! `sectorcast bench --baking`, which times how a view's light appears while frames are drawn as in the window.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::output::rounded;
use crate::render::{DrawOptions, Stage, Waiting};
use crate::{Camera, Frame, Renderer, World};

const FRAME_TIME: Duration = Duration::from_micros(16_667);
/// The number of frames that are timed once the light has converged, for comparison.
const STEADY_FRAMES: usize = 120;

#[derive(Serialize)]
pub struct Baking {
    /// The time from the first frame until all the direct light in view was there, and until nothing was left to bake.
    direct_ms: f64,
    converged_ms: f64,
    /// The time of each frame while the light was baked, and afterwards.
    frame_ms: Vec<f64>,
    steady_frame_ms: Vec<f64>,
    lightmap_bytes: usize,
}

impl Baking {
    pub fn measure(renderer: &mut Renderer, world: &World, camera: &Camera, frame: &mut Frame) -> Self {
        let milliseconds_since = |start: Instant| rounded(start.elapsed().as_secs_f64() * 1e3);
        let mut draw = |renderer: &mut Renderer, waiting: Waiting| {
            let started = Instant::now();
            renderer.draw(world.drawn_scene(), camera, frame, DrawOptions { waiting, ..Default::default() });
            let time = milliseconds_since(started);
            std::thread::sleep(FRAME_TIME.saturating_sub(started.elapsed()));
            time
        };
        let started = Instant::now();
        // The first frame of any map is slow, because its memory is new. So it counts only towards the totals.
        draw(renderer, Waiting::Never);
        let mut frame_ms = Vec::new();
        let mut draw_while = |is_unfinished: fn(Option<Stage>) -> bool| {
            while frame_ms.is_empty() || is_unfinished(renderer.unfinished_lighting()) {
                frame_ms.push(draw(renderer, Waiting::Never));
            }
            milliseconds_since(started)
        };
        let direct_ms = draw_while(|stage| stage == Some(Stage::Direct));
        let converged_ms = draw_while(|stage| stage.is_some());
        let lightmap_bytes = renderer.lightmaps.as_ref().map_or(0, |lightmaps| lightmaps.bytes());
        // The threads would go on to the tiles that are out of view, but a frame that waits gives them no work.
        let steady_frame_ms = (0..STEADY_FRAMES).map(|_| draw(renderer, Waiting::Always)).collect();
        Self { direct_ms, converged_ms, frame_ms, steady_frame_ms, lightmap_bytes }
    }
}

impl std::fmt::Display for Baking {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let percentile = |times: &[f64], percent: usize| {
            let mut sorted = times.to_vec();
            sorted.sort_by(f64::total_cmp);
            sorted[(sorted.len() - 1) * percent / 100]
        };
        let Self { direct_ms, converged_ms, .. } = self;
        let megabytes = self.lightmap_bytes >> 20;
        writeln!(
            out,
            "baking: direct light after {direct_ms:.0} ms, converged after {converged_ms:.0} ms, in {megabytes} MB"
        )?;
        let steady = percentile(&self.steady_frame_ms, 50);
        let [median, high, worst] = [50, 99, 100].map(|percent| percentile(&self.frame_ms, percent) / steady);
        write!(
            out,
            "frames meanwhile: median {median:.2} times a steady one, 99th percentile {high:.2}, worst {worst:.2}"
        )
    }
}
