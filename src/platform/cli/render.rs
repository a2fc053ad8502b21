//! `sectorcast render`, which draws one frame of a map as a PNG.

use std::path::PathBuf;

use clap::Args;

use super::flags::{CameraFlags, ImageFlags, MapFlags, PlayFlags, RendererFlags};
use super::outcome::{Failure, Outcome};
use super::output::{check_output, extension_of, progress};
use crate::devtools::{FalseColorMode, depth_color};
use crate::render::DrawOptions;
use crate::render::trace::{Picture, TraceOptions, trace};

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    map: MapFlags,
    /// The PNG to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    /// Draw this property in false colours
    #[arg(long, value_name = "WHAT")]
    show: Option<FalseColorMode>,
    /// Stop every ray after this many portals, and leave the rest black
    #[arg(long, value_name = "N")]
    max_portals: Option<u32>,
    /// Ray trace the view: exact shadows, reflections in any surface, refraction and voxel models
    #[arg(long, conflicts_with_all = ["renderer", "max_portals"])]
    trace: bool,
    /// With --trace, the number of rays per pixel; more give smoother edges and less noise
    #[arg(long, value_name = "N", default_value_t = 1, requires = "trace", value_parser = clap::value_parser!(u32).range(1..=65536))]
    samples: u32,
    /// With --trace, the number of times that light bounces between surfaces [default: the map's]
    #[arg(long, value_name = "N", requires = "trace", value_parser = clap::value_parser!(u32).range(..=16))]
    bounces: Option<u32>,
    /// Run the world for this long first, with the camera held still
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = |text: &str| super::flags::within(text, 0.0, 3600.0))]
    time: f64,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    camera: CameraFlags,
    #[command(flatten)]
    image: ImageFlags,
    #[command(flatten)]
    renderer: RendererFlags,
}

impl Render {
    pub fn run(self) -> Outcome {
        extension_of(&self.output, &["png"])?;
        let map = self.map.open_for_play(&self.play);
        let (mut world, camera) = self.camera.view(&map, &self.play)?;
        check_output(&self.output, &map)?;
        for _ in 0..(self.time * f64::from(crate::TICKS_PER_SECOND)).round() as u32 {
            world.tick(&Default::default());
        }
        let mut frame = self.image.frame(ImageFlags::SIZE);
        let mut renderer = self.image.renderer_with(&self.renderer);
        if self.trace {
            let picture = match self.show {
                None => Picture::Lit(TraceOptions {
                    samples: self.samples,
                    bounces: self.bounces.unwrap_or(0),
                    overrides_bounces: self.bounces.is_some(),
                    seed: world.options().seed,
                }),
                Some(FalseColorMode::Depth) => Picture::Depth(depth_color),
                Some(_) => return Err(Failure::Usage("with --trace, --show can only be depth".into())),
            };
            let progress = progress(frame.size()[0].into(), "columns")?;
            trace(&mut renderer.pool, world.drawn_scene(), &camera, &mut frame, picture, || progress.inc(1));
            progress.finish_and_clear();
        } else {
            let false_color = self.show.map(FalseColorMode::painter);
            let bar = progress(0, "lightmap tiles")?;
            let report = |done: usize, total: usize| {
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            };
            let max_portals = self.max_portals;
            let options =
                DrawOptions { false_color, max_portals, progress: Some(&report), ..DrawOptions::default() };
            renderer.draw(world.drawn_scene(), &camera, &mut frame, options);
            bar.finish_and_clear();
        }
        Ok(crate::files::save(&self.output, &frame.to_png(), true)?)
    }
}
