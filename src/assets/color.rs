//! Colours, and their conversions from a map's text and to a frame's pixels.

use serde::{Deserialize, Serialize};

/// An sRGB colour: red, green and blue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Color(pub [u8; 3]);

impl Color {
    /// Parses `#rrggbb`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits =
            text.strip_prefix('#').filter(|d| d.len() == 6 && d.bytes().all(|b| b.is_ascii_hexdigit()))?;
        u32::from_str_radix(digits, 16).ok().map(Self::hex)
    }

    /// Parses `#rrggbb` or `#rrggbbaa`. Returns the colour and its opacity from 0 to 1.
    pub fn parse_translucent(text: &str) -> Option<(Self, f64)> {
        let (color, alpha) = text.split_at_checked(7)?;
        let alpha = if alpha.is_empty() { 255 } else { Self::parse(&format!("#{alpha}0000"))?.0[0] };
        Some((Self::parse(color)?, f64::from(alpha) / 255.0))
    }

    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    /// Samples a gradient of evenly spaced `0xrrggbb` stops, at a `fraction` from 0 to 1.
    pub fn gradient(stops: &[u32], fraction: f32) -> Self {
        let position = fraction.clamp(0.0, 0.9999) * (stops.len() - 1) as f32;
        let index = position as usize;
        let blend = position - index as f32;
        let [from, to] = [0, 1].map(|next| Self::hex(stops[index + next]).0.map(f32::from));
        Self(std::array::from_fn(|i| (from[i] + (to[i] - from[i]) * blend + 0.5) as u8))
    }

    /// Returns red, green and blue as factors from 0 to 1.
    pub fn factors(self) -> nalgebra::Vector3<f32> {
        self.0.map(|channel| f32::from(channel) / 255.0).into()
    }

    /// Packs the colour into an opaque RGBA pixel, with red in the lowest byte.
    pub const fn pixel(self) -> u32 {
        u32::from_le_bytes([self.0[0], self.0[1], self.0[2], 255])
    }
}

impl std::fmt::Display for Color {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}
