//! `sectorcast render`

use std::path::PathBuf;

use clap::Args;

use super::flags::{CameraFlags, MapFlags, PictureFlags, PlayFlags, RendererFlags};
use super::outcome::{Failure, Outcome};
use super::output::{extension_of, progress};
use crate::devtools::{FalseColorMode, grey};
use crate::render::DrawOptions;
use crate::render::trace::{Picture, TraceOptions, trace};

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    map: MapFlags,
    /// The PNG to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    /// Show this in false colours
    #[arg(long, value_name = "WHAT")]
    show: Option<FalseColorMode>,
    /// Stop every ray after this many portals, and leave the rest black
    #[arg(long, value_name = "N")]
    max_portals: Option<u32>,
    /// Ray trace it: true pitch, shadows, reflections and voxel models
    #[arg(long, conflicts_with_all = ["renderer", "max_portals"])]
    trace: bool,
    /// Rays for each pixel, which smooth edges and noise
    #[arg(long, value_name = "N", default_value_t = 1, requires = "trace", value_parser = clap::value_parser!(u32).range(1..=65536))]
    samples: u32,
    /// How often light is followed from one surface to the next
    #[arg(long, value_name = "N", default_value_t = 0, requires = "trace", value_parser = clap::value_parser!(u32).range(..=16))]
    bounces: u32,
    /// How long the world has run, with the camera held where it is
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = |text: &str| super::flags::within(text, 0.0, 3600.0))]
    time: f64,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    camera: CameraFlags,
    #[command(flatten)]
    picture: PictureFlags,
    #[command(flatten)]
    renderer: RendererFlags,
}

impl Render {
    pub fn run(self) -> Outcome {
        extension_of(&self.output, &["png"])?;
        let (mut world, camera) = self.camera.view(&self.map.open(), &self.play)?;
        for _ in 0..(self.time * f64::from(crate::TICKS_PER_SECOND)).round() as u32 {
            world.tick(&Default::default());
        }
        let mut frame = self.picture.frame(PictureFlags::SIZE);
        let mut renderer = self.picture.renderer_with(&self.renderer);
        if self.trace {
            let picture = match self.show {
                None => Picture::Lit(TraceOptions {
                    samples: self.samples,
                    bounces: self.bounces,
                    seed: world.options().seed,
                }),
                Some(FalseColorMode::Depth) => Picture::Depth(grey),
                Some(_) => return Err(Failure::Usage("with --trace, --show can only be depth".into())),
            };
            let progress = progress(frame.size()[0].into(), "columns")?;
            trace(&mut renderer.pool, world.scene(), &camera, &mut frame, picture, || progress.inc(1));
            progress.finish_and_clear();
        } else {
            let false_color = self.show.map(FalseColorMode::painter);
            let options =
                DrawOptions { false_color, max_portals: self.max_portals, ..DrawOptions::default() };
            renderer.draw(world.scene(), &camera, &mut frame, options);
        }
        Ok(crate::files::save(&self.output, &frame.to_png(), true)?)
    }
}
