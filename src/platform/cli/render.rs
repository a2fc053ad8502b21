//! `sectorcast render`

use std::path::PathBuf;

use clap::Args;

use super::flags::{CameraFlags, MapFlags, PictureFlags, PlayFlags};
use super::{Failure, Outcome};
use crate::devtools::{FalseColorMode, grey};
use crate::render::FrameRecord;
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
    /// Ray trace it: true pitch, shadows, reflections and voxel models
    #[arg(long)]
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
}

impl Render {
    pub fn run(self) -> Outcome {
        super::extension_of(&self.output, &["png"])?;
        let (mut world, camera) = self.camera.view(&self.map.open(), &self.play)?;
        for _ in 0..(self.time * f64::from(crate::TICKS_PER_SECOND)).round() as u32 {
            world.tick(&Default::default());
        }
        let mut frame = self.picture.frame(PictureFlags::SIZE);
        let mut record = FrameRecord::default();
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
            let progress = super::progress(frame.size()[0].into(), "columns")?;
            trace(&mut self.picture.renderer(), world.scene(), &camera, &mut frame, picture, || {
                progress.inc(1)
            });
            progress.finish_and_clear();
        } else {
            record.false_color = self.show.map(FalseColorMode::painter);
            self.picture.renderer().draw(world.scene(), &camera, &mut frame, self.show.map(|_| &mut record));
        }
        Ok(crate::game::save(&self.output, &frame.to_png(), true)?)
    }
}
