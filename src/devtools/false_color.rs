//! Pictures of what the renderer knows, in place of what it paints.

use crate::assets::Color;
use crate::level::Scene;
use crate::query::SurfaceKind;
use crate::render::fast::{STRIP_WIDTH, Span, Strip, StripPainter};
use crate::render::{Columns, FalseColor};
use crate::ui::Paint;

/// What each pixel shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum FalseColorMode {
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

impl FalseColorMode {
    pub const ALL: [Self; 4] = [Self::Depth, Self::Sectors, Self::PortalDepth, Self::Cost];

    pub fn name(self) -> &'static str {
        ["depth", "sectors", "portal-depth", "cost"][self as usize]
    }

    /// What the colours stand for.
    pub fn key(self) -> Vec<(String, Paint)> {
        let ink = |color: Color| Paint { color, alpha: 1.0 };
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
        let paint_strip: StripPainter = match self {
            Self::Depth => |scene, strip, columns| Self::Depth.paint(scene, strip, columns),
            Self::Sectors => |scene, strip, columns| Self::Sectors.paint(scene, strip, columns),
            Self::PortalDepth => |scene, strip, columns| Self::PortalDepth.paint(scene, strip, columns),
            Self::Cost => |scene, strip, columns| Self::Cost.paint(scene, strip, columns),
        };
        FalseColor { paint_strip, color_of_depth: (self == Self::Depth).then_some(grey) }
    }

    fn paint(self, scene: Scene, strip: &Strip, columns: &mut Columns) {
        let mut work = [0; STRIP_WIDTH];
        for bundle in &strip.bundles {
            bundle
                .columns()
                .iter()
                .for_each(|column| work[column] += 1 + bundle.wall_tests / bundle.columns().count() as u32);
        }
        strip.spans().chain(strip.layers.iter().copied()).for_each(|span| work[span.column] += 1);
        let layers = strip.layers.iter().rev().map(|&layer| (layer, true));
        for (ref span, is_layer) in strip.spans().map(|span| (span, false)).chain(layers) {
            let color = |row: i32| self.color(scene, strip, span, row, work[span.column]).pixel();
            let varies =
                self == Self::Depth && matches!(span.kind, SurfaceKind::Floor | SurfaceKind::Ceiling);
            let first = color(span.rows.top);
            let column = columns.column(span.column);
            for row in (span.rows.top..span.rows.bottom)
                .filter(|&row| !is_layer || strip.layer_hides(scene, span, row))
            {
                column[row as usize] = if varies { color(row) } else { first };
            }
        }
    }

    fn color(self, scene: Scene, strip: &Strip, span: &Span, row: i32, work: u32) -> Color {
        let step = &strip.step(span);
        // Without some shading, the surfaces of one sector would run together.
        let shade = match span.kind {
            SurfaceKind::Floor => 0.82,
            SurfaceKind::Ceiling | SurfaceKind::Sky => 0.66,
            SurfaceKind::Void => 0.0,
            _ => 1.0,
        };
        let color = match self {
            Self::Depth
                if step.surface(span.kind).material(scene).is_none_or(|material| material.is_sky()) =>
            {
                return Color::default();
            }
            Self::Depth => return grey(strip.depth_at(scene, span, row) / scene.level.scale),
            Self::Sectors => {
                Color::hex(0x40_4040 + ((step.sector.0 + 1).wrapping_mul(0x9e37_79b1) >> 7 & 0xbf_bfbf))
            }
            Self::PortalDepth => of_portals(strip.portals_before(step)),
            Self::Cost => of_work(work),
        };
        Color(color.0.map(|channel| (f64::from(channel) * shade) as u8))
    }
}

pub fn grey(metres: f64) -> Color {
    Color([(255.0 * HALF_GREY_METRES / (HALF_GREY_METRES + metres) + 0.5) as u8; 3])
}

fn of_portals(portals: u32) -> Color {
    Color::gradient(&RAMP, portals as f32 / 12.0)
}

fn of_work(work: u32) -> Color {
    Color::gradient(&RAMP, ((work as f32).log2() - 2.0) / 7.0)
}
