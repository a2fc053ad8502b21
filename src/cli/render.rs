//! `sectorcast render`

use std::path::PathBuf;

use clap::Args;

use super::Outcome;
use super::flags::{CameraFlags, MapFlags, PictureFlags, PlayFlags};
use crate::overlay::Show;
use crate::render::Record;

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    map: MapFlags,
    /// The PNG to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    /// Show this in false colours
    #[arg(long, value_name = "WHAT")]
    show: Option<Show>,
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
        let (mut frame, mut record) = (self.picture.frame(PictureFlags::SIZE), Record::default());
        record.false_color = self.show.map(Show::painter);
        self.picture.renderer().draw(world.scene(), &camera, &mut frame, self.show.map(|_| &mut record));

        Ok(crate::game::save(&self.output, &frame.to_png(), true)?)
    }
}
