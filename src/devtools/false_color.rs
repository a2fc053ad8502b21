//! False-colour views, which replace the textures with data from the renderer: depth, sectors, portal depth or cost.

use crate::assets::Color;
use crate::level::{Scene, SectorId};
use crate::query::SurfaceKind;
use crate::render::fast::{STRIP_WIDTH, Span, Strip, StripPainter};
use crate::render::{Columns, FalseColor};
use crate::ui::Paint;

/// The quantity that the colour of each pixel shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum FalseColorMode {
    /// The cosine-corrected distance: white at the eye, mid-grey at 8 m, and black for the sky
    Depth,
    /// A different colour for each sector
    Sectors,
    /// The number of portals in front of each pixel: dark blue for none, through green to yellow for 12 or more
    PortalDepth,
    /// Each column's total of wall tests, spans and sectors: dark blue for 4, through green to yellow for 512
    Cost,
}

/// The depth that is shown as mid-grey.
const MID_GREY_METRES: f64 = 8.0;
/// The colour ramp from dark blue to yellow. Its lightness rises steadily, so it can be read without seeing hues.
const RAMP: [u32; 5] = [0x30206c, 0x2f6490, 0x20988c, 0x6cc860, 0xfce828];
/// The portal depth at the yellow end of the ramp.
const MAX_RAMP_PORTALS: f32 = 12.0;
/// The base-2 logarithms of the costs at the two ends of the ramp.
const MIN_RAMP_LOG_COST: f32 = 2.0;
const MAX_RAMP_LOG_COST: f32 = 9.0;

impl FalseColorMode {
    #[cfg(feature = "app")]
    pub const ALL: [Self; 4] = [Self::Depth, Self::Sectors, Self::PortalDepth, Self::Cost];

    /// Returns the name that `--show` accepts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Depth => "depth",
            Self::Sectors => "sectors",
            Self::PortalDepth => "portal-depth",
            Self::Cost => "cost",
        }
    }

    /// Returns some sample values with their colours. The list is empty if the colours have no scale.
    pub fn legend(self) -> Vec<(String, Paint)> {
        let entry = |label: String, color: Color| (label, Paint { color, alpha: 1.0 });
        match self {
            Self::Depth => {
                [0.0, 2.0, 8.0, 32.0].map(|metres| entry(format!("{metres} m"), depth_color(metres))).into()
            }
            Self::Sectors => Vec::new(),
            Self::PortalDepth => {
                [0, 3, 6, 9, 12].map(|portals| entry(portals.to_string(), portal_depth_color(portals))).into()
            }
            Self::Cost => [4, 16, 64, 512].map(|cost| entry(cost.to_string(), cost_color(cost))).into(),
        }
    }

    /// Returns the functions with which the renderer draws this mode.
    pub fn painter(self) -> FalseColor {
        // A function pointer cannot capture `self`, so each mode has its own closure.
        let paint_strip: StripPainter = match self {
            Self::Depth => |scene, strip, columns| Self::Depth.paint(scene, strip, columns),
            Self::Sectors => |scene, strip, columns| Self::Sectors.paint(scene, strip, columns),
            Self::PortalDepth => |scene, strip, columns| Self::PortalDepth.paint(scene, strip, columns),
            Self::Cost => |scene, strip, columns| Self::Cost.paint(scene, strip, columns),
        };
        FalseColor { paint_strip, color_of_depth: (self == Self::Depth).then_some(depth_color) }
    }

    /// Paints a strip of columns in false colours: first the opaque surfaces, and then the see-through ones from back
    /// to front, wherever they are at least half opaque.
    fn paint(self, scene: Scene, strip: &Strip, columns: &mut Columns) {
        let costs = column_costs(strip);
        let mut paint_span = |span: &Span, is_layer: bool| {
            let color_at = |row: i32| self.color(scene, strip, span, row, costs[span.column]).pixel();
            let is_flat = matches!(span.kind, SurfaceKind::Floor | SurfaceKind::Ceiling);
            let is_tilted = strip.projection.facing.to_camera_depth.y != 0.0;
            let varies_by_row = self == Self::Depth && (is_flat || is_tilted);
            let top_color = color_at(span.rows.top);
            let column = columns.column(span.column);
            for row in span.rows.top..span.rows.bottom {
                if !is_layer || strip.layer_hides(scene, span, row) {
                    column[row as usize] = if varies_by_row { color_at(row) } else { top_color };
                }
            }
        };
        for span in strip.spans() {
            paint_span(&span, false);
        }
        for layer in strip.layers.iter().rev() {
            paint_span(layer, true);
        }
    }

    fn color(self, scene: Scene, strip: &Strip, span: &Span, row: i32, cost: u32) -> Color {
        let step = &strip.step(span);
        let color = match self {
            Self::Depth => {
                let material = step.surface(span.kind).material(scene);
                if material.is_none_or(|material| material.is_sky()) {
                    return Color::default();
                }
                let depth = strip.projection.camera_depth(
                    strip.depth_at(scene, span, row),
                    strip.k(span.column),
                    row,
                );
                return depth_color(depth / scene.level.scale);
            }
            Self::Sectors => sector_color(step.sector),
            Self::PortalDepth => portal_depth_color(strip.portals_before(step)),
            Self::Cost => cost_color(cost),
        };
        // Without some shading, the walls, floor and ceiling of one sector could not be told apart.
        let shade = match span.kind {
            SurfaceKind::Floor => 0.82,
            SurfaceKind::Ceiling | SurfaceKind::Sky => 0.66,
            SurfaceKind::Void => 0.0,
            _ => 1.0,
        };
        Color(color.0.map(|channel| (f64::from(channel) * shade) as u8))
    }
}

/// Returns the cost of each column: one for each sector that it crosses and each span, plus its share of wall tests.
fn column_costs(strip: &Strip) -> [u32; STRIP_WIDTH] {
    let mut costs = [0; STRIP_WIDTH];
    for bundle in &strip.bundles {
        for column in bundle.columns().iter() {
            costs[column] += 1 + bundle.wall_tests / bundle.columns().count() as u32;
        }
    }
    for span in strip.spans().chain(strip.layers.iter().copied()) {
        costs[span.column] += 1;
    }
    costs
}

/// Returns the grey for a depth. It is white at the eye, and approaches black with distance.
pub fn depth_color(metres: f64) -> Color {
    Color([(255.0 * MID_GREY_METRES / (MID_GREY_METRES + metres) + 0.5) as u8; 3])
}

/// Hashes a sector's id to a colour in which no channel is darker than 0x40.
fn sector_color(sector: SectorId) -> Color {
    const FIBONACCI_HASH: u32 = 0x9e37_79b1;
    Color::hex(0x40_4040 + ((sector.0 + 1).wrapping_mul(FIBONACCI_HASH) >> 7 & 0xbf_bfbf))
}

fn portal_depth_color(portals: u32) -> Color {
    Color::gradient(&RAMP, portals as f32 / MAX_RAMP_PORTALS)
}

fn cost_color(cost: u32) -> Color {
    let log_cost = (cost as f32).log2();
    Color::gradient(&RAMP, (log_cost - MIN_RAMP_LOG_COST) / (MAX_RAMP_LOG_COST - MIN_RAMP_LOG_COST))
}
