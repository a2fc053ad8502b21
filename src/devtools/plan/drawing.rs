//! The level from above.

use super::{PlanGeometry, Viewport, WallKind};
use crate::devtools::frame_stats::{FrameStats, WallVisibility};
use crate::devtools::subject::Subject;
use crate::geometry::{Point, Segment, heading, left_of};
use crate::level::{HeightRange, Scene, SectorId};
use crate::ui::{Canvas, Paint};

pub const SOLID: Paint = Paint::TEXT;
pub const PORTAL: Paint = Paint::BLUE.faded(0.8);
pub const IMPASSABLE: Paint = Paint::ORANGE;
pub const PANEL: Paint = Paint::GREEN;
pub const LINK: Paint = Paint::PURPLE;
pub const MIRROR: Paint = Paint::BLUE;
const SWEPT: Paint = Paint::YELLOW.faded(0.1);
const FLOOR_SEEN: Paint = Paint::YELLOW.faded(0.2);
pub const DRAWN: Paint = Paint::YELLOW;
pub const FACES_AWAY: Paint = Paint::PURPLE;
pub const PLAYER_SECTOR: Paint = Paint::hex(0x24466a);
const DIMMED: f32 = 0.35;

pub struct Plan<'a> {
    pub subject: &'a Subject<'a>,
    pub tracing: &'a PlanGeometry,
    pub chart: Viewport,
    /// Of the ground under the plan, which may let the view show through.
    pub opacity: f32,
    pub seen: Option<&'a FrameStats>,
}

impl Plan<'_> {
    /// All that stays the same while the chart and the player's sector do.
    pub fn draw_level(&self, canvas: &mut dyn Canvas, has_grid: bool) {
        canvas.clip(self.chart.area);
        canvas.rect(self.chart.area, Paint::BACKGROUND.faded(self.opacity));
        let sectors = self.sectors();
        let mut edges = Vec::new();
        if let Some(world) = self.subject.world {
            let level = world.scene().level;
            for &(sector, fade) in &sectors {
                let is_own = sector == world.feet().sector;
                // Over the view, floors would hide it; and one of a few pixels is all walls.
                if is_own
                    || (self.opacity >= 0.9
                        && self.tracing.sectors[sector].extent * self.chart.pixels_per_unit > 12.0)
                {
                    edges.clear();
                    edges.extend(
                        level.walls_of(sector).flat_map(|wall| self.chart.lines(level.walls[wall].curve)),
                    );
                    let floor = if fade < 1.0 { Paint::hex(0x1a1f2a) } else { Paint::FLOOR };
                    canvas.fill(&edges, if is_own { PLAYER_SECTOR.faded(self.opacity) } else { floor });
                }
            }
        }
        if has_grid {
            self.chart.draw_grid(canvas);
        }
        if let Some(world) = self.subject.world {
            self.walls(canvas, world.scene(), &sectors);
            self.tracing
                .links
                .iter()
                .for_each(|&link| canvas.line(self.chart.line(link), 1.0, LINK.faded(0.4)));
            self.draw_trigger_marks(canvas, world.scene());
        }
        for &side in &self.subject.map.compiled.rejected {
            self.chart.lines(side).for_each(|line| canvas.line(line, 1.5 * canvas.weight(), Paint::RED));
        }
    }

    /// The player, the things, and what the renderer did.
    pub fn draw_view(&self, canvas: &mut dyn Canvas) {
        canvas.clip(self.chart.area);
        let Some(scene) = self.subject.world.map(|world| world.scene()) else { return };
        if let Some(seen) = self.seen {
            for (outlines, ink) in [(&seen.swept, SWEPT), (&seen.floor, FLOOR_SEEN)] {
                canvas.fill(&outlines.iter().map(|&edge| self.chart.line(edge)).collect::<Vec<_>>(), ink);
            }
            let inset = if self.is_far(scene) { 0.0 } else { 3.0 * canvas.weight() };
            for &(wall, verdict) in &seen.verdicts {
                for line in self.chart.lines(scene.level.walls[wall].curve) {
                    // On the canvas y points down, so a wall's sector is on its other hand.
                    let inward = -left_of(line.vector()).try_normalize(0.0).unwrap_or_default() * inset;
                    let line = Segment::new(line.a + inward, line.b + inward);
                    match verdict {
                        WallVisibility::Drawn => canvas.line(line, 1.0, DRAWN),
                        WallVisibility::FacesAway => dashed(canvas, line, &self.chart, FACES_AWAY),
                    }
                }
            }
        }
        self.draw_contents(canvas, scene);
        self.player(canvas, scene);
    }

    /// So far out that heavy lines would run together.
    fn is_far(&self, scene: Scene) -> bool {
        scene.level.scale * self.chart.pixels_per_unit < 10.0
    }

    /// Those in the chart: first those above or below the player's, which are dimmed, and the player's own last.
    fn sectors(&self) -> Vec<(SectorId, f32)> {
        let Some(world) = self.subject.world else { return Vec::new() };
        let found = world.scene().level.sector_bvh.intersecting(self.chart.visible());
        let own = world.feet().sector;
        let others = found.map(|item| SectorId(item as u32)).filter(|&sector| sector != own);
        let (mut dimmed, level): (Vec<_>, Vec<_>) = others
            .map(|sector| (sector, self.fade(self.tracing.sectors[sector].heights)))
            .partition(|entry| entry.1 < 1.0);
        dimmed.extend(level.into_iter().chain([(own, 1.0)]));
        dimmed
    }

    pub fn fade(&self, heights: HeightRange) -> f32 {
        let own = self
            .subject
            .world
            .map_or(HeightRange::UNBOUNDED, |world| self.tracing.sectors[world.feet().sector].heights);
        // Under a high ceiling or the sky, an upper storey is within the player's own sector's heights.
        let storey = self.subject.world.map_or(0.0, |world| 1.5 * world.scene().level.body.height);
        let is_apart = heights.bottom >= own.top.min(own.bottom + storey)
            || (heights.top <= own.bottom && heights.bottom < own.bottom);
        if is_apart { DIMMED } else { 1.0 }
    }

    fn walls(&self, canvas: &mut dyn Canvas, scene: Scene, sectors: &[(SectorId, f32)]) {
        let is_far = self.is_far(scene);
        let weight = canvas.weight();
        let (thin, thick) = if is_far { (0.8, 1.0) } else { (weight, 1.8 * weight) };
        for (kind, width, ink) in [
            (WallKind::Portal, thin, PORTAL),
            (WallKind::Impassable, if is_far { thin } else { thick }, IMPASSABLE),
            (WallKind::Solid, thick, SOLID),
            (WallKind::Link, 2.0 * thick, LINK),
            (WallKind::Mirror, 2.0 * thick, MIRROR),
        ] {
            for &(sector, fade) in sectors {
                for stroke in self.tracing.strokes[self.tracing.sectors[sector].strokes.clone()]
                    .iter()
                    .filter(|stroke| stroke.kind == kind)
                {
                    let fade = if fade < 1.0 {
                        self.fade(self.tracing.sectors[stroke.behind].heights)
                    } else {
                        fade
                    };
                    self.chart.lines(stroke.curve).for_each(|line| canvas.line(line, width, ink.faded(fade)));
                }
            }
        }
    }

    fn player(&self, canvas: &mut dyn Canvas, scene: Scene) {
        let Some(camera) = self.subject.camera else { return };
        let centre = self.chart.pixel(Point::new(camera.eye[0], camera.eye[1]));
        let weight = canvas.weight();
        let radius = (scene.level.body.radius * self.chart.pixels_per_unit).max(3.0 * weight);
        let toward =
            |degrees: f64, length: f64| centre + self.chart.turn(heading(camera.angle + degrees)) * length;
        for edge in [-0.5, 0.5] {
            canvas.line(
                Segment::new(centre, toward(edge * camera.fov, radius + 36.0 * weight)),
                weight,
                Paint::YELLOW.faded(0.7),
            );
        }
        canvas.ring(centre, radius, 1.8 * weight, Paint::TEXT);
        let tip = toward(0.0, radius + 14.0 * weight);
        let ahead = self.chart.turn(heading(camera.angle)) * 5.0 * weight;
        for from in [centre, tip - ahead + left_of(ahead) * 0.7, tip - ahead - left_of(ahead) * 0.7] {
            canvas.line(Segment::new(from, tip), 1.8 * weight, Paint::TEXT);
        }
    }
}

pub fn dashed(canvas: &mut dyn Canvas, line: Segment, chart: &Viewport, ink: Paint) {
    let Some(line) = line.clipped(&chart.area) else { return };
    let count = (line.length() / (7.0 * canvas.weight())).ceil().max(1.0);
    for dash in (0..count as u32).map(f64::from) {
        canvas.line(Segment::new(line.at((dash + 0.2) / count), line.at((dash + 0.8) / count)), 1.0, ink);
    }
}
