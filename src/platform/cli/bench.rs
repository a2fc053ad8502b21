//! `sectorcast bench`, which times the frames of one full turn of the camera.

use std::io::Write;
use std::time::Instant;

use clap::Args;
use serde_json::json;

use super::bench_baking::Baking;
use super::flags::{CameraFlags, ImageFlags, MapFlags, PlayFlags, RendererFlags};
use super::outcome::Outcome;
use super::output::{json_line, rounded};
use crate::devtools::{Overlay, PlanMode};
use crate::render::Algorithm;

const WARM_UP_FRAMES: u32 = 8;

#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    map: MapFlags,
    /// How many equal steps the turn takes
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// Draw the overlay too, with the whole map on it, and time it separately
    #[arg(long, value_name = "MODE", default_value = "off")]
    overlay: PlanMode,
    /// Then ray trace the first view once, and time that too
    #[arg(long)]
    trace: bool,
    /// Then run this many ticks, with the player standing still and unhurt, and time those too
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    ticks: u32,
    /// First hold the view still at 60 frames a second while its light is baked in the background, and time that too
    #[arg(long)]
    baking: bool,
    /// Print every frame's time, as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    camera: CameraFlags,
    #[command(flatten)]
    image: ImageFlags,
    #[command(flatten)]
    renderer: RendererFlags,
}

impl Bench {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let map = self.map.open_for_play(&self.play);
        let (mut world, mut camera) = self.camera.view(&map, &self.play)?;
        let mut renderer = self.image.renderer_with(&self.renderer);
        let mut frame = self.image.frame([1920, 1080]);

        let baking = self.baking.then(|| Baking::measure(&mut renderer, &world, &camera, &mut frame));

        let mut overlay = Overlay::default();
        overlay.mode = self.overlay;
        overlay.show_whole_map();
        let start = camera.angle;
        let mut time = |step: f64| {
            camera.angle = start + 360.0 * step / f64::from(self.frames);
            let started = Instant::now();
            let options = overlay.draw_options(frame.size());
            renderer.draw(world.drawn_scene(), &camera, &mut frame, options);
            let render_time = started.elapsed();
            overlay.draw(&map, &world, &camera, &mut frame, &mut renderer.pool);
            std::hint::black_box(&frame);
            [render_time, started.elapsed() - render_time]
                .map(|time| rounded(time.as_secs_f64() * 1e3))
                .into()
        };
        world.scene().level.prepare_textures();
        // A first turn bakes all the light that the timed one will see.
        if world.scene().level.lighting.is_used {
            for step in 0..self.frames {
                time(step.into());
            }
        }
        for early in (1..=WARM_UP_FRAMES).rev() {
            time(-f64::from(early));
        }
        let (frame_ms, overlay_ms): (Vec<f64>, Vec<f64>) =
            (0..self.frames).map(|step| time(step.into())).unzip();

        let trace_ms = self.trace.then(|| {
            let started = Instant::now();
            renderer.trace(
                &world,
                &crate::Camera { angle: start, ..camera },
                &mut frame,
                &Default::default(),
            );
            rounded(started.elapsed().as_secs_f64() * 1e3)
        });
        let mut tick = |_| {
            world.give("health", 1e6 - world.count("health"));
            let started = Instant::now();
            world.tick(&Default::default());
            rounded(started.elapsed().as_secs_f64() * 1e3)
        };
        let tick_ms: Vec<f64> = (0..self.ticks).map(&mut tick).collect();
        let awake = world
            .things()
            .filter(|thing| thing.doing.is_some_and(|doing| !["waiting", "dead"].contains(&doing)))
            .count();
        let threads = renderer.pool.size();
        let simd =
            if renderer.algorithm == Algorithm::Fast { renderer.fast.instruction_set.name() } else { "none" };
        let [width, height] = frame.size();
        if self.json {
            let mut line =
                json!({ "frame_ms": frame_ms, "threads": threads, "simd": simd, "size": [width, height] });
            if self.overlay != PlanMode::Off {
                line["overlay_ms"] = overlay_ms.into();
            }
            if self.ticks > 0 {
                line["tick_ms"] = tick_ms.into();
                line["awake"] = awake.into();
            }
            if let Some(time) = trace_ms {
                line["trace_ms"] = time.into();
            }
            if let Some(baking) = &baking {
                line["baking"] = json!(baking);
            }
            return json_line(out, &line);
        }
        let mean = |times: &[f64]| times.iter().sum::<f64>() / times.len() as f64;
        let mean_ms = mean(&frame_ms);
        let worst = frame_ms.iter().copied().fold(0.0, f64::max);
        writeln!(out, "{width}x{height}, {simd}, threads: {threads}")?;
        writeln!(out, "frame: mean {mean_ms:.2} ms ({:.0} a second), worst {worst:.2} ms", 1e3 / mean_ms)?;
        if self.overlay != PlanMode::Off {
            writeln!(
                out,
                "overlay: mean {:.2} ms, {:.2} times the frame",
                mean(&overlay_ms),
                mean(&overlay_ms) / mean_ms
            )?;
        }
        if self.ticks > 0 {
            writeln!(
                out,
                "tick: mean {:.2} ms, {:.2} times the frame, with {awake} creatures awake",
                mean(&tick_ms),
                mean(&tick_ms) / mean_ms
            )?;
        }
        if let Some(baking) = &baking {
            writeln!(out, "{baking}")?;
        }
        if let Some(time) = trace_ms {
            writeln!(out, "traced: {time:.0} ms, {:.0} times the first frame", time / frame_ms[0])?;
        }
        Ok(())
    }
}
