//! `sectorcast plan`, which draws a plan: a diagram of a map as seen from above.

use std::path::PathBuf;

use clap::Args;

use super::flags::{CameraFlags, ImageFlags, MapFlags, numbers};
use super::outcome::{Failure, Outcome};
use super::output::{check_output, extension_of, print_problems};
use crate::World;
use crate::devtools::{PlanImage, Section, Subject};
use crate::files::save;
use crate::geometry::{Bounds, Segment};
use crate::render::Frame;
use crate::ui::{Canvas, DrawList, Svg};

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
    /// Inspect this column of the camera's view, counted from 0 at the left
    #[arg(long, value_name = "N")]
    column: Option<u32>,
    /// Show the BSP tree of the sector that the camera is in
    #[arg(long)]
    splitters: bool,
    /// Draw a side view instead: a vertical cut along the line that the camera faces
    #[arg(long, conflicts_with_all = ["area", "column", "splitters"])]
    section: bool,
    #[command(flatten)]
    camera: CameraFlags,
    #[command(flatten)]
    image: ImageFlags,
}

impl Plan {
    pub fn run(self) -> Outcome {
        let is_svg = extension_of(&self.output, &["png", "svg"])? == "svg";
        let size = self.image.size.unwrap_or(ImageFlags::SIZE);
        self.camera.image_fov()?;
        if self.column.is_some_and(|column| column >= size[0]) {
            return Err(Failure::Usage(format!("--column must be less than the width, {}", size[0])));
        }
        let map = self.map.open();
        // Even a map with errors can be drawn from above: the diagram shows its valid sectors and the
        // outlines of the others.
        let mut world = match map.level() {
            None if map.compiled.rejected.is_empty() => Some(World::new(&map)?),
            level => level.cloned().map(|level| World::start(level, Default::default())),
        };
        check_output(&self.output, &map)?;
        print_problems(map.problems());
        let has_view = self.camera.are_given() || self.column.is_some();
        if has_view && let Some(world) = &mut world {
            self.camera.place(world)?;
        }
        let camera = world.as_ref().map(|world| self.camera.adjust(world));
        let subject = Subject { map: &map, world: world.as_ref(), camera, problems: map.problems() };
        if self.section {
            let Some((world, camera)) = world.as_ref().zip(camera) else {
                return Err("the map has no valid sector to cut through".to_owned().into());
            };
            let section = Section { scene: world.scene(), camera, size };
            return self.write(is_svg, size, |canvas| section.draw(canvas));
        }
        let plan = PlanImage {
            subject,
            size,
            map_area: self.area,
            has_view,
            has_splitters: self.splitters,
            column: self.column,
        };
        self.write(is_svg, size, |canvas| plan.draw(canvas))
    }

    fn write(&self, is_svg: bool, size: [u32; 2], draw: impl Fn(&mut dyn Canvas)) -> Outcome {
        let bytes = if is_svg {
            let mut svg = Svg::new(size);
            draw(&mut svg);
            svg.finish().into_bytes()
        } else {
            let mut frame = Frame::new(size[0], size[1]);
            let mut commands = DrawList::default();
            commands.begin(size);
            draw(&mut commands);
            DrawList::rasterize(&[&commands], &mut frame, &mut self.image.renderer().pool);
            frame.to_png()
        };
        Ok(save(&self.output, &bytes, true)?)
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
