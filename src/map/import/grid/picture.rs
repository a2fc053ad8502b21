//! A grid as an image, alone or with the YAML of ROS's `map_server`.

use serde::Deserialize;

use super::{FREE, Grid};
use crate::assets::Image;
use crate::map::import::unreadable;
use crate::map::{Problem, document, limits};

/// ROS's usual threshold, which keeps its grey for "unknown" shut.
const FREE_BELOW: f64 = 0.196;

#[derive(Deserialize)]
pub struct Yaml {
    /// From the YAML's folder.
    pub image: String,
    resolution: f64,
    /// Of the lower left corner: x, y, and the radians that the map is turned about it.
    origin: Vec<f64>,
    negate: Option<Negate>,
    free_thresh: Option<f64>,
    mode: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "negate must be 0, 1, true or false")]
enum Negate {
    Number(f64),
    Flag(bool),
}

/// Pixels that are opaque and nearly white are free.
pub fn from_image(image: &Image) -> Grid {
    threshold(image, |grey| 1.0 - grey / 255.0 < FREE_BELOW)
}

fn threshold(image: &Image, is_free: impl Fn(f64) -> bool) -> Grid {
    let cell = |&image::Rgba([red, green, blue, alpha]): &image::Rgba<u8>| {
        if alpha == 255 && is_free((f64::from(red) + f64::from(green) + f64::from(blue)) / 3.0) {
            FREE
        } else {
            1
        }
    };
    Grid::new(
        [image.width(), image.height()].map(|side| side as usize),
        image.rows().rev().flatten().map(cell).collect(),
    )
}

impl Yaml {
    pub fn parse(text: &str) -> Result<Self, Box<Problem>> {
        let help = "a ROS map needs \"image\", \"resolution\" and \"origin\": [x, y, yaw]";
        let yaml: Self = serde_norway::from_str(text)
            .map_err(|error| unreadable(format!("this is not a ROS map: {error}"), help))?;
        let fault = match () {
            () if !(5.0 * limits::TOLERANCE..=1000.0).contains(&yaml.resolution) => {
                "its resolution must be from 0.005 to 1000"
            }
            () if !(2..=3).contains(&yaml.origin.len())
                || !yaml.origin.iter().all(|part| part.abs() <= limits::MAGNITUDE) =>
            {
                "its origin must be three numbers within ±10,000,000"
            }
            () if yaml.free_thresh.is_some_and(|share| !(0.0..=1.0).contains(&share)) => {
                "its free_thresh must be from 0 to 1"
            }
            () if yaml
                .mode
                .as_ref()
                .is_some_and(|mode| !["trinary", "scale", "raw"].contains(&&*mode.to_lowercase())) =>
            {
                "its mode must be trinary, scale or raw"
            }
            () => return Ok(yaml),
        };
        Err(unreadable(format!("this is not a ROS map: {fault}"), help))
    }

    /// In metres. What is occupied or unknown is solid.
    pub fn grid(&self, image: &Image) -> Grid {
        let is_negated = matches!(self.negate, Some(Negate::Flag(true)))
            || matches!(self.negate, Some(Negate::Number(number)) if number != 0.0);
        let is_raw = self.mode.as_ref().is_some_and(|mode| mode.eq_ignore_ascii_case("raw"));
        let occupancy = |grey: f64| {
            if is_raw {
                grey / 100.0
            } else if is_negated {
                grey / 255.0
            } else {
                1.0 - grey / 255.0
            }
        };
        let angle = self.origin.get(2).filter(|&&yaw| yaw != 0.0).map(|yaw| yaw.to_degrees() % 360.0);
        let placing = document::Grid {
            cell: self.resolution,
            origin: Some([self.origin[0], self.origin[1]]),
            angle,
            ..Default::default()
        };
        Grid {
            placing,
            scale: 1.0,
            ..threshold(image, |grey| occupancy(grey) < self.free_thresh.unwrap_or(FREE_BELOW))
        }
    }
}
