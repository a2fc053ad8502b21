//! Pictures of what the renderer knows, in place of what it paints.

use super::canvas::Ink;

use crate::assets::Color;
use crate::cast::{Column, Part, Scene, Span, Strip};
use crate::render::FalseColor;

/// What each pixel shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Show {
    /// The cosine-corrected distance: white at the eye, mid-grey at 8 m, and the sky black
    Depth,
    /// A colour for each sector
    Sectors,
    /// How many portals lie before it: dark blue for none, through green to yellow at 12 or more
    PortalDepth,
    /// The work of its column, in wall tests, spans and sectors: dark blue for 4, through green to yellow at 512
    Cost,
}

const HALF_GREY_METRES: f64 = 8.0;
/// Lighter all the way along, so that it reads without hue too.
const RAMP: [u32; 5] = [0x30206c, 0x2f6490, 0x20988c, 0x6cc860, 0xfce828];

impl Show {
    pub const ALL: [Self; 4] = [Self::Depth, Self::Sectors, Self::PortalDepth, Self::Cost];

    pub fn name(self) -> &'static str {
        ["depth", "sectors", "portal-depth", "cost"][self as usize]
    }

    /// What the colours stand for.
    pub fn key(self) -> Vec<(String, Ink)> {
        let ink = |color: Color| Ink { color, alpha: 1.0 };
        match self {
            Self::Depth => {
                [0.0, 2.0, 8.0, 32.0].map(|metres| (format!("{metres} m"), ink(grey(metres)))).into()
            }
            Self::Sectors => Vec::new(),
            Self::PortalDepth => {
                [0, 3, 6, 9, 12].map(|portals| (portals.to_string(), ink(of_portals(portals)))).into()
            }
            Self::Cost => [4, 16, 64, 512].map(|work| (work.to_string(), ink(of_work(work)))).into(),
        }
    }

    pub fn painter(self) -> FalseColor {
        match self {
            Self::Depth => |scene, strip, column, pixels| Self::Depth.paint(scene, strip, column, pixels),
            Self::Sectors => |scene, strip, column, pixels| Self::Sectors.paint(scene, strip, column, pixels),
            Self::PortalDepth => {
                |scene, strip, column, pixels| Self::PortalDepth.paint(scene, strip, column, pixels)
            }
            Self::Cost => |scene, strip, column, pixels| Self::Cost.paint(scene, strip, column, pixels),
        }
    }

    fn paint(self, scene: Scene, strip: &Strip, column: &Column, pixels: &mut [u32]) {
        let spans = strip.spans[column.spans.clone()].iter().map(|span| (span, false));
        for (span, is_layer) in
            spans.chain(strip.layers[column.layers.clone()].iter().map(|layer| (layer, true)))
        {
            let varies = self == Self::Depth && matches!(span.part, Part::Floor | Part::Ceiling);
            let first = self.color(scene, strip, column, span, span.rows.top);
            for row in (span.rows.top..span.rows.bottom)
                .filter(|&row| !is_layer || scene.shows(strip, column.k, span, row))
            {
                pixels[row as usize] =
                    if varies { self.color(scene, strip, column, span, row) } else { first }.pixel();
            }
        }
    }

    fn color(self, scene: Scene, strip: &Strip, column: &Column, span: &Span, row: i32) -> Color {
        let step = &strip.steps[span.step as usize];
        // Without some shading, the surfaces of one sector would run together.
        let shade = match span.part {
            Part::Floor => 0.82,
            Part::Ceiling | Part::Sky => 0.66,
            Part::Void => 0.0,
            _ => 1.0,
        };
        let color = match self {
            Self::Depth if scene.material(step, span.part).is_none_or(|material| material.is_sky()) => {
                return Color::default();
            }
            Self::Depth => return grey(strip.depth_at(scene, column.k, span, row) / scene.level.scale),
            Self::Sectors => {
                Color::hex(0x40_4040 + ((step.sector.0 + 1).wrapping_mul(0x9e37_79b1) >> 7 & 0xbf_bfbf))
            }
            Self::PortalDepth => of_portals(step.portals),
            Self::Cost => of_work(
                column.wall_tests as usize + column.steps.len() + column.spans.len() + column.layers.len(),
            ),
        };
        Color(color.0.map(|channel| (f64::from(channel) * shade) as u8))
    }
}

pub fn grey(metres: f64) -> Color {
    Color([(255.0 * HALF_GREY_METRES / (HALF_GREY_METRES + metres) + 0.5) as u8; 3])
}

fn of_portals(portals: u32) -> Color {
    Color::along(&RAMP, portals as f32 / 12.0)
}

fn of_work(work: usize) -> Color {
    Color::along(&RAMP, ((work as f32).log2() - 2.0) / 7.0)
}
