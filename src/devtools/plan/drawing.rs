//! Draws the plan's floors and walls, the player, and what the renderer did in the frame.

use super::{PlanGeometry, Viewport, WallKind};
use crate::devtools::frame_stats::{FrameStats, WallVisibility};
use crate::devtools::subject::Subject;
use crate::game::rules::World;
use crate::geometry::{Point, Segment, heading, left_of};
use crate::level::{HeightRange, Scene, SectorId};
use crate::ui::{Canvas, Paint};

pub const SOLID: Paint = Paint::TEXT;
pub const PORTAL: Paint = Paint::BLUE.faded(0.8);
pub const IMPASSABLE: Paint = Paint::ORANGE;
pub const PANEL: Paint = Paint::GREEN;
pub const LINK: Paint = Paint::PURPLE;
pub const MIRROR: Paint = Paint::BLUE;
pub const DRAWN: Paint = Paint::YELLOW;
pub const FACES_AWAY: Paint = Paint::PURPLE;
pub const PLAYER_SECTOR: Paint = Paint::hex(0x24466a);
const SWEPT_AREA: Paint = Paint::YELLOW.faded(0.1);
const VISIBLE_FLOOR: Paint = Paint::YELLOW.faded(0.2);
const DIMMED_FLOOR: Paint = Paint::hex(0x1a1f2a);

/// The opacity of everything that is on another storey than the player.
const DIMMED_OPACITY: f32 = 0.35;
/// Anything that starts this many body heights above the player's floor counts as being on another storey.
const STOREY_IN_BODY_HEIGHTS: f64 = 1.5;
/// Floors are filled only on a background that is at least this opaque. Otherwise they would hide the view behind it.
const MIN_OPACITY_FOR_FLOORS: f32 = 0.9;
/// A floor is filled only if its sector is more than this many pixels across. A smaller one is covered by its walls.
const MIN_FLOOR_PIXELS: f64 = 12.0;
/// With fewer pixels to the metre than this, lines are drawn thinner so that they do not merge.
const ZOOMED_OUT_PIXELS_PER_METRE: f64 = 10.0;
/// The length in pixels of a dash together with its gap.
const DASH_PERIOD: f64 = 7.0;

/// A top-down view of a level, ready to be drawn.
pub struct Plan<'a> {
    pub subject: &'a Subject<'a>,
    pub geometry: &'a PlanGeometry,
    pub viewport: Viewport,
    /// The opacity of the plan's background. Below 1, the game's view shows through.
    pub background_opacity: f32,
    /// The sectors and walls that the renderer visited in the frame. `None` if the plan does not show them.
    pub stats: Option<&'a FrameStats>,
    /// Whether the plan shows the BSP tree of the player's sector.
    pub has_splitters: bool,
}

impl Plan<'_> {
    /// Draws the parts that can be cached while the viewport, the player's sector and the geometry stay the same.
    pub fn draw_static_layer(&self, canvas: &mut dyn Canvas, has_grid: bool) {
        canvas.clip(self.viewport.area);
        canvas.rect(self.viewport.area, Paint::BACKGROUND.faded(self.background_opacity));
        let sectors = self.sectors_in_drawing_order();
        if let Some(world) = self.subject.world {
            self.draw_floors(canvas, world, &sectors);
        }
        if has_grid {
            self.viewport.draw_grid(canvas);
        }
        if let Some(world) = self.subject.world {
            self.draw_walls(canvas, world.scene(), &sectors);
            for &link in &self.geometry.links {
                canvas.line(self.viewport.line(link), 1.0, LINK.faded(0.4));
            }
            self.draw_trigger_marks(canvas, world.scene());
        }
        for &curve in &self.subject.map.compiled.rejected {
            for line in self.viewport.lines(curve) {
                canvas.line(line, 1.5 * canvas.weight(), Paint::RED);
            }
        }
    }

    /// Draws the parts that may change in every frame: what the renderer did, the sectors' contents and the player.
    pub fn draw_dynamic_layer(&self, canvas: &mut dyn Canvas) {
        canvas.clip(self.viewport.area);
        let Some(scene) = self.subject.world.map(|world| world.scene()) else { return };
        if let Some(stats) = self.stats {
            self.draw_visibility(canvas, scene, stats);
        }
        self.draw_panels(canvas, scene);
        self.draw_lights(canvas, scene);
        self.draw_things(canvas, scene);
        self.draw_player(canvas, scene);
    }

    /// Returns the opacity for something at the given heights, which is reduced if it is on another storey.
    pub fn opacity_at(&self, heights: HeightRange) -> f32 {
        let world = self.subject.world;
        let player_sector =
            world.map_or(HeightRange::UNBOUNDED, |world| self.geometry.sectors[world.feet().sector].heights);
        // Under a high ceiling or the sky, an upper storey can lie within the heights of the player's own sector.
        let storey_height =
            world.map_or(0.0, |world| STOREY_IN_BODY_HEIGHTS * world.scene().level.body.height);
        let is_above = heights.bottom >= player_sector.top.min(player_sector.bottom + storey_height);
        let is_below = heights.top <= player_sector.bottom && heights.bottom < player_sector.bottom;
        if is_above || is_below { DIMMED_OPACITY } else { 1.0 }
    }

    pub fn sector_opacity(&self, sector: SectorId) -> f32 {
        self.opacity_at(self.geometry.sectors[sector].heights)
    }

    fn is_zoomed_out(&self, scene: Scene) -> bool {
        scene.level.scale * self.viewport.pixels_per_unit < ZOOMED_OUT_PIXELS_PER_METRE
    }

    /// Returns the sectors in the viewport with their opacities. The dimmed sectors are first, and the player's is last.
    fn sectors_in_drawing_order(&self) -> Vec<(SectorId, f32)> {
        let Some(world) = self.subject.world else { return Vec::new() };
        let player_sector = world.feet().sector;
        let found = world.scene().level.sector_bvh.intersecting(self.viewport.visible_bounds());
        let others = found.map(|item| SectorId(item as u32)).filter(|&sector| sector != player_sector);
        let (mut sectors, undimmed): (Vec<_>, Vec<_>) = others
            .map(|sector| (sector, self.sector_opacity(sector)))
            .partition(|&(_, opacity)| opacity < 1.0);
        sectors.extend(undimmed.into_iter().chain([(player_sector, 1.0)]));
        sectors
    }

    fn draw_floors(&self, canvas: &mut dyn Canvas, world: &World, sectors: &[(SectorId, f32)]) {
        let level = world.scene().level;
        let mut edges = Vec::new();
        for &(sector, opacity) in sectors {
            let pixels_across = self.geometry.sectors[sector].extent * self.viewport.pixels_per_unit;
            let paint = if sector == world.feet().sector {
                PLAYER_SECTOR.faded(self.background_opacity)
            } else if self.background_opacity >= MIN_OPACITY_FOR_FLOORS && pixels_across > MIN_FLOOR_PIXELS {
                if opacity < 1.0 { DIMMED_FLOOR } else { Paint::FLOOR }
            } else {
                continue;
            };
            edges.clear();
            edges
                .extend(level.walls_of(sector).flat_map(|wall| self.viewport.lines(level.walls[wall].curve)));
            canvas.fill(&edges, paint);
        }
    }

    /// Draws the walls one kind at a time, so that the rarer and heavier kinds end up on top.
    fn draw_walls(&self, canvas: &mut dyn Canvas, scene: Scene, sectors: &[(SectorId, f32)]) {
        let is_zoomed_out = self.is_zoomed_out(scene);
        let weight = canvas.weight();
        let (thin, thick) = if is_zoomed_out { (0.8, 1.0) } else { (weight, 1.8 * weight) };
        let styles = [
            (WallKind::Portal, thin, PORTAL),
            (WallKind::Impassable, if is_zoomed_out { thin } else { thick }, IMPASSABLE),
            (WallKind::Solid, thick, SOLID),
            (WallKind::Link, 2.0 * thick, LINK),
            (WallKind::Mirror, 2.0 * thick, MIRROR),
        ];
        for (kind, width, paint) in styles {
            for &(sector, opacity) in sectors {
                for wall in self.geometry.walls_of(sector).iter().filter(|wall| wall.kind == kind) {
                    // A portal is dimmed only if the sectors on both of its sides are dimmed.
                    let opacity = if opacity < 1.0 { self.sector_opacity(wall.behind) } else { opacity };
                    for line in self.viewport.lines(wall.curve) {
                        canvas.line(line, width, paint.faded(opacity));
                    }
                }
            }
        }
    }

    /// Shades the area that the rays covered, and marks the inner side of each wall that was drawn or culled.
    fn draw_visibility(&self, canvas: &mut dyn Canvas, scene: Scene, stats: &FrameStats) {
        for (edges, paint) in [(&stats.swept_area, SWEPT_AREA), (&stats.visible_floor, VISIBLE_FLOOR)] {
            let edges: Vec<_> = edges.iter().map(|&edge| self.viewport.line(edge)).collect();
            canvas.fill(&edges, paint);
        }
        let inset = if self.is_zoomed_out(scene) { 0.0 } else { 3.0 * canvas.weight() };
        for &(wall, visibility) in &stats.walls {
            for line in self.viewport.lines(scene.level.walls[wall].curve) {
                // A sector is on the left of its walls, but the canvas's y axis points down, which swaps the sides.
                let inward = -left_of(line.vector()).try_normalize(0.0).unwrap_or_default() * inset;
                let line = Segment::new(line.a + inward, line.b + inward);
                match visibility {
                    WallVisibility::Drawn => canvas.line(line, 1.0, DRAWN),
                    WallVisibility::FacesAway => draw_dashed_line(canvas, line, &self.viewport, FACES_AWAY),
                }
            }
        }
    }

    /// Draws the two edges of the field of view, a ring for the player's body, and an arrow for the heading.
    fn draw_player(&self, canvas: &mut dyn Canvas, scene: Scene) {
        let Some(camera) = self.subject.camera else { return };
        let centre = self.viewport.pixel(Point::new(camera.eye[0], camera.eye[1]));
        let weight = canvas.weight();
        let radius = (scene.level.body.radius * self.viewport.pixels_per_unit).max(3.0 * weight);

        for side in [-0.5, 0.5] {
            let direction = self.viewport.direction(heading(camera.angle + side * camera.fov));
            let end = centre + direction * (radius + 36.0 * weight);
            canvas.line(Segment::new(centre, end), weight, Paint::YELLOW.faded(0.7));
        }
        canvas.ring(centre, radius, 1.8 * weight, Paint::TEXT);

        let forward = self.viewport.direction(heading(camera.angle));
        let tip = centre + forward * (radius + 14.0 * weight);
        let arrowhead = forward * 5.0 * weight;
        let half_width = left_of(arrowhead) * 0.7;
        for start in [centre, tip - arrowhead + half_width, tip - arrowhead - half_width] {
            canvas.line(Segment::new(start, tip), 1.8 * weight, Paint::TEXT);
        }
    }
}

/// Draws a dashed line, which is given in pixels. It is clipped first, so a long line needs only its visible dashes.
pub fn draw_dashed_line(canvas: &mut dyn Canvas, line: Segment, viewport: &Viewport, paint: Paint) {
    let Some(line) = line.clipped(&viewport.area) else { return };
    let count = (line.length() / (DASH_PERIOD * canvas.weight())).ceil().max(1.0);
    for dash in (0..count as u32).map(f64::from) {
        canvas.line(Segment::new(line.at((dash + 0.2) / count), line.at((dash + 0.8) / count)), 1.0, paint);
    }
}
