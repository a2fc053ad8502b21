//! `sectorcast plan`

use std::path::PathBuf;

use clap::Args;

use super::flags::{CameraFlags, MapFlags, PictureFlags, numbers};
use super::{Failure, Outcome};
use crate::World;
use crate::devtools::{PlanImage, Subject};
use crate::geometry::{Bounds, Segment};

#[derive(Args)]
pub struct Plan {
    #[command(flatten)]
    map: MapFlags,
    /// The PNG or SVG to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The part of the map to show [default: all of it]
    #[arg(long, value_name = "X0,Y0,X1,Y1", allow_hyphen_values = true, value_parser = area)]
    area: Option<Bounds>,
    /// Inspect this column of the camera's picture, counted from 0 at the left
    #[arg(long, value_name = "N")]
    column: Option<u32>,
    #[command(flatten)]
    camera: CameraFlags,
    #[command(flatten)]
    picture: PictureFlags,
}

impl Plan {
    pub fn run(self) -> Outcome {
        let is_svg = super::extension_of(&self.output, &["png", "svg"])? == 1;
        let size = self.picture.size.unwrap_or(PictureFlags::SIZE);
        self.camera.picture_fov()?;
        if self.column.is_some_and(|column| column >= size[0]) {
            return Err(Failure::Usage(format!("--column must be less than the width, {}", size[0])));
        }
        let map = self.map.open();
        // Even a map with errors has a plan, of its sound sectors and the outlines of the rest.
        let mut world = match map.level() {
            None if map.compiled.rejected.is_empty() => Some(World::new(&map)?),
            level => level.cloned().map(|level| World::start(level, Default::default())),
        };
        map.problems().iter().for_each(|problem| super::tell(format_args!("{problem}\n")));
        let has_view = self.camera.are_given() || self.column.is_some();
        if let Some(world) = world.as_mut().filter(|_| has_view) {
            self.camera.place(world)?;
        }
        let camera = world.as_ref().map(|world| self.camera.adjust(world));
        let subject = Subject { map: &map, world: world.as_ref(), camera, problems: map.problems() };
        let sheet = PlanImage { subject, size, part: self.area, has_view, column: self.column };
        let bytes = if is_svg {
            sheet.to_svg().into_bytes()
        } else {
            sheet.to_frame(&mut self.picture.renderer()).to_png()
        };
        Ok(crate::game::save(&self.output, &bytes, true)?)
    }
}

fn area(text: &str) -> Result<Bounds, String> {
    match numbers(text)?[..] {
        [x0, y0, x1, y1] if x0 != x1 && y0 != y1 => {
            Ok(Segment::new([x0, y0].into(), [x1, y1].into()).bounds())
        }
        _ => Err("expected two opposite corners, as X0,Y0,X1,Y1".into()),
    }
}
