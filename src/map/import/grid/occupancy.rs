//! Reads an occupancy grid from an image, either alone or with the YAML file of ROS's `map_server`.

use serde::Deserialize;

use super::{FREE, Grid};
use crate::assets::Image;
use crate::map::import::unreadable;
use crate::map::{Problem, document, limits};

/// The occupancy below which a cell is free. This is the usual value in ROS, and it keeps the grey that ROS
/// uses for "unknown" solid.
const DEFAULT_FREE_THRESHOLD: f64 = 0.196;

/// The YAML file that describes a ROS map.
#[derive(Deserialize)]
pub struct Yaml {
    /// The path of the image, relative to the YAML file's folder.
    pub image: String,
    /// The width of one pixel, in metres.
    resolution: f64,
    /// The x and y of the image's lower left corner, and the map's rotation about that corner in radians.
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

/// Converts an image to a grid in which the opaque, nearly white pixels are free.
pub fn from_image(image: &Image) -> Grid {
    threshold(image, |grey| 1.0 - grey / 255.0 < DEFAULT_FREE_THRESHOLD)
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
        match yaml.validate() {
            Ok(()) => Ok(yaml),
            Err(fault) => Err(unreadable(format!("this is not a ROS map: {fault}"), help)),
        }
    }

    fn validate(&self) -> Result<(), &'static str> {
        if !(5.0 * limits::TOLERANCE_METRES..=1000.0).contains(&self.resolution) {
            return Err("its resolution must be from 0.005 to 1000");
        }
        if !(2..=3).contains(&self.origin.len())
            || !self.origin.iter().all(|value| value.abs() <= limits::MAX_MAGNITUDE)
        {
            return Err("its origin must be three numbers within ±10,000,000");
        }
        if self.free_thresh.is_some_and(|threshold| !(0.0..=1.0).contains(&threshold)) {
            return Err("its free_thresh must be from 0 to 1");
        }
        if self
            .mode
            .as_ref()
            .is_some_and(|mode| !["trinary", "scale", "raw"].contains(&&*mode.to_lowercase()))
        {
            return Err("its mode must be trinary, scale or raw");
        }
        Ok(())
    }

    /// Converts the map's image to a grid whose map unit is one metre. Occupied and unknown cells are solid.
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
        let placement = document::Grid {
            cell: self.resolution,
            origin: Some([self.origin[0], self.origin[1]]),
            angle,
            ..Default::default()
        };
        Grid {
            placement,
            scale: 1.0,
            ..threshold(image, |grey| occupancy(grey) < self.free_thresh.unwrap_or(DEFAULT_FREE_THRESHOLD))
        }
    }
}
