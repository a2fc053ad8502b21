//! `sectorcast cast`, which casts rays from the camera and prints what they hit.

use std::io::Write;

use clap::Args;

use super::flags::{CameraFlags, MapFlags};
use super::outcome::Outcome;
use super::output::{json_line, rounded, text_line};
use crate::{Ray, World};

#[derive(Args)]
pub struct Cast {
    #[command(flatten)]
    map: MapFlags,
    /// The number of rays, at equal angles across the field of view, from right to left
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    rays: u32,
    /// Stop at things too
    #[arg(long)]
    things: bool,
    /// Print a line of JSON for each ray
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    camera: CameraFlags,
}

impl Cast {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let mut world = World::new(&self.map.open())?;
        self.camera.place(&mut world)?;
        for mut ray in world.scan(self.camera.adjust(&world), self.rays, self.things) {
            ray.distance = rounded(ray.distance);
            ray.depth = rounded(ray.depth);
            ray.point = ray.point.map(rounded);
            if self.json {
                json_line(out, &ray)?;
            } else {
                let hit = format!("{:?}", ray.hit).to_lowercase();
                let [x, y, z] = ray.point;
                let cell = ray.cell.map_or(String::new(), |cell| format!(", cell {cell:?}"));
                let angle = rounded(ray.angle);
                let path = ray.sectors.join(" > ") + &cell;
                let Ray { distance, depth, .. } = ray;
                text_line(
                    out,
                    format_args!(
                        "{angle}°: {hit} at [{x}, {y}, {z}], distance {distance}, depth {depth}, through {path}"
                    ),
                )?;
            }
        }
        Ok(())
    }
}
