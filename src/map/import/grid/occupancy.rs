//! Reads an occupancy grid from an image, either alone or with the YAML file of ROS's `map_server`.

use serde::Deserialize;
use serde_norway::Value;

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
    resolution: Number,
    /// The x and y of the image's lower left corner, and the map's rotation about that corner in radians.
    origin: Vec<Number>,
    negate: Option<Number>,
    free_thresh: Option<Number>,
    mode: Option<String>,
}

/// A number as ROS's tools write and read it: plain or in quotes, as `true` or `false`, or as C prints it, like `-nan`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
struct Number(f64);

impl TryFrom<Value> for Number {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let number = match &value {
            Value::Bool(flag) => Some(f64::from(*flag)),
            Value::String(text) => {
                text.trim().parse().ok().or(text.to_lowercase().parse::<bool>().ok().map(f64::from))
            }
            _ => value.as_f64(),
        };
        number.map(Self).ok_or("expected a number")
    }
}

/// Converts an image to a grid in which the opaque, nearly white pixels are free.
pub fn from_image(image: &Image) -> Grid {
    threshold(image, |grey, alpha| alpha == 255.0 && 1.0 - grey / 255.0 < DEFAULT_FREE_THRESHOLD)
}

/// Converts an image to a grid. `is_free` receives each pixel's grey level and alpha, both from 0 to 255.
fn threshold(image: &Image, is_free: impl Fn(f64, f64) -> bool) -> Grid {
    let cell = |pixel: &image::Rgba<u8>| {
        let [red, green, blue, alpha] = pixel.0.map(f64::from);
        if is_free((red + green + blue) / 3.0, alpha) { FREE } else { 1 }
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
        if !(5.0 * limits::TOLERANCE_METRES..=1000.0).contains(&self.resolution.0) {
            return Err("its resolution must be from 0.005 to 1000");
        }
        if !(2..=3).contains(&self.origin.len())
            || !(0..).zip(&self.origin).all(|(axis, value)| {
                value.0.abs() <= limits::MAX_MAGNITUDE || (axis == 2 && value.0.is_nan())
            })
        {
            return Err("its origin must be three numbers within ±10,000,000");
        }
        if self.free_thresh.is_some_and(|threshold| !(0.0..=1.0).contains(&threshold.0)) {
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
        let is_negated = self.negate.is_some_and(|negate| negate.0 != 0.0);
        let mode = self.mode.as_deref().unwrap_or("trinary").to_lowercase();
        let occupancy = |grey: f64| if is_negated { grey / 255.0 } else { 1.0 - grey / 255.0 };
        let free_threshold = self.free_thresh.map_or(DEFAULT_FREE_THRESHOLD, |threshold| threshold.0);
        let is_free = |grey: f64, alpha: f64| match &*mode {
            "raw" => grey / 100.0 < free_threshold,
            "scale" => alpha == 255.0 && occupancy(grey) < free_threshold,
            // In trinary mode, ROS takes any transparency as a fourth colour channel.
            _ if alpha < 255.0 => occupancy((3.0 * grey + alpha) / 4.0) < free_threshold,
            _ => occupancy(grey) < free_threshold,
        };
        // Some versions of ROS write a yaw of zero as `-nan`.
        let yaw = self.origin.get(2).map(|yaw| yaw.0).filter(|&yaw| yaw != 0.0 && !yaw.is_nan());
        let placement = document::Grid {
            cell: self.resolution.0,
            origin: Some([self.origin[0].0, self.origin[1].0]),
            angle: yaw.map(|yaw| yaw.to_degrees() % 360.0),
            ..Default::default()
        };
        Grid { placement, scale: 1.0, ..threshold(image, is_free) }
    }
}
