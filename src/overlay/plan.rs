//! The level from above.

use super::Subject;
use super::canvas::{Canvas, Ink};
use super::chart::Chart;
use super::seen::{Seen, Verdict};
use super::tracing::{Kind, Tracing};
use crate::cast::Scene;
use crate::geometry::{Bounds, Point, Segment, heading, left_of};
use crate::level::{Gap, SectorId};

pub const SOLID: Ink = Ink::TEXT;
pub const PORTAL: Ink = Ink::BLUE.faded(0.8);
pub const IMPASSABLE: Ink = Ink::ORANGE;
pub const PANEL: Ink = Ink::GREEN;
const SWEPT: Ink = Ink::YELLOW.faded(0.1);
const FLOOR_SEEN: Ink = Ink::YELLOW.faded(0.2);
pub const DRAWN: Ink = Ink::YELLOW;
pub const FACES_AWAY: Ink = Ink::PURPLE;
pub const PLAYER_SECTOR: Ink = Ink::hex(0x24466a);
const DIMMED: f32 = 0.35;

pub struct Plan<'a> {
    pub subject: &'a Subject<'a>,
    pub tracing: &'a Tracing,
    pub chart: Chart,
    /// Of the ground under the plan, which may let the view show through.
    pub opacity: f32,
    pub seen: Option<&'a Seen>,
}

impl Plan<'_> {
    pub fn draw(&self, canvas: &mut dyn Canvas, has_grid: bool) {
        canvas.clip(self.chart.area);
        canvas.rect(self.chart.area, Ink::PAPER.faded(self.opacity));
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
                        level.walls_of(sector).map(|wall| self.chart.line(level.walls[wall].segment)),
                    );
                    let floor = if fade < 1.0 { Ink::hex(0x1a1f2a) } else { Ink::FLOOR };
                    canvas.fill(&edges, if is_own { PLAYER_SECTOR.faded(self.opacity) } else { floor });
                }
            }
        }
        if has_grid {
            self.chart.draw_grid(canvas);
        }
        for (outlines, ink) in
            self.seen.iter().flat_map(|seen| [(&seen.swept, SWEPT), (&seen.floor, FLOOR_SEEN)])
        {
            edges.clear();
            edges.extend(outlines.iter().map(|&edge| self.chart.line(edge)));
            canvas.fill(&edges, ink);
        }
        if let Some(world) = self.subject.world {
            self.walls(canvas, world.scene(), &sectors);
            self.contents(canvas, world.scene());
            self.player(canvas, world.scene());
        }
        for &side in &self.subject.map.compiled.rejected {
            canvas.line(self.chart.line(side), 1.5 * canvas.weight(), Ink::RED);
        }
    }

    /// Those in the chart: first those above or below the player's, which are dimmed, and the player's own last.
    pub fn sectors(&self) -> Vec<(SectorId, f32)> {
        let Some(world) = self.subject.world else { return Vec::new() };
        let (found, own) = (world.scene().level.index.meeting(self.chart.visible()), world.feet().sector);
        let others = found.map(|item| SectorId(item as u32)).filter(|&sector| sector != own);
        let (mut dimmed, level): (Vec<_>, Vec<_>) = others
            .map(|sector| (sector, self.fade(self.tracing.sectors[sector].heights)))
            .partition(|entry| entry.1 < 1.0);
        dimmed.extend(level.into_iter().chain([(own, 1.0)]));
        dimmed
    }

    fn fade(&self, heights: Gap) -> f32 {
        let own = self
            .subject
            .world
            .map_or(Gap::ENDLESS, |world| self.tracing.sectors[world.feet().sector].heights);
        let is_apart =
            heights.bottom >= own.top || (heights.top <= own.bottom && heights.bottom < own.bottom);
        if is_apart { DIMMED } else { 1.0 }
    }

    fn walls(&self, canvas: &mut dyn Canvas, scene: Scene, sectors: &[(SectorId, f32)]) {
        let (level, weight) = (scene.level, canvas.weight());
        // Far out, a level's lines would run together.
        let is_far = level.scale * self.chart.pixels_per_unit < 10.0;
        let (thin, thick) = if is_far { (0.8, 1.0) } else { (weight, 1.8 * weight) };
        for (kind, width, ink) in [
            (Kind::Portal, thin, PORTAL),
            (Kind::Impassable, if is_far { thin } else { thick }, IMPASSABLE),
            (Kind::Solid, thick, SOLID),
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
                    canvas.line(self.chart.line(stroke.segment), width, ink.faded(fade));
                }
            }
        }
        for &(wall, verdict) in
            self.seen.iter().flat_map(|seen| &seen.verdicts).filter(|entry| entry.1 != Verdict::Hidden)
        {
            let (wall, ink) =
                (&level.walls[wall], if verdict == Verdict::Drawn { DRAWN } else { FACES_AWAY });
            let (line, inward) = (
                self.chart.line(wall.segment),
                self.chart.turn(wall.normal) * if is_far { 0.0 } else { 3.0 * weight },
            );
            let line = Segment::new(line.a + inward, line.b + inward);
            if verdict == Verdict::Drawn {
                canvas.line(line, thin, ink)
            } else {
                dashed(canvas, line, &self.chart, ink)
            }
        }
    }

    fn contents(&self, canvas: &mut dyn Canvas, Scene { level, state }: Scene) {
        for panel in state.panels.iter() {
            canvas.line(
                self.chart.line(panel.segment),
                1.8 * canvas.weight(),
                PANEL.faded(self.fade(panel.heights)),
            );
        }
        let radius = (0.18 * level.scale * self.chart.pixels_per_unit).clamp(1.0, 4.0 * canvas.weight());
        let visible = self.chart.visible().grown(level.scale);
        for id in state.things.ids().filter(|&id| visible.holds(&Bounds::at(state.things[id].spot.at))) {
            let (centre, ink) = (
                self.chart.pixel(state.things[id].spot.at),
                PANEL.faded(self.fade(state.extent(level, id).1)),
            );
            if radius <= 2.0 {
                canvas.rect(Bounds::at(centre).grown(1.0), ink);
            } else {
                canvas.dot(centre, radius, ink);
                canvas.line(
                    Segment::new(
                        centre,
                        centre + self.chart.turn(heading(state.things[id].angle)) * 2.0 * radius,
                    ),
                    1.0,
                    ink,
                );
            }
        }
    }

    fn player(&self, canvas: &mut dyn Canvas, scene: Scene) {
        let Some(camera) = self.subject.camera else { return };
        let (centre, weight) = (self.chart.pixel(Point::new(camera.eye[0], camera.eye[1])), canvas.weight());
        let radius = (scene.level.body.radius * self.chart.pixels_per_unit).max(3.0 * weight);
        let toward =
            |degrees: f64, length: f64| centre + self.chart.turn(heading(camera.angle + degrees)) * length;
        for edge in [-0.5, 0.5] {
            canvas.line(
                Segment::new(centre, toward(edge * camera.fov, radius + 36.0 * weight)),
                weight,
                Ink::YELLOW.faded(0.7),
            );
        }
        canvas.ring(centre, radius, 1.8 * weight, Ink::TEXT);
        let (tip, ahead) =
            (toward(0.0, radius + 14.0 * weight), self.chart.turn(heading(camera.angle)) * 5.0 * weight);
        for from in [centre, tip - ahead + left_of(ahead) * 0.7, tip - ahead - left_of(ahead) * 0.7] {
            canvas.line(Segment::new(from, tip), 1.8 * weight, Ink::TEXT);
        }
    }
}

pub fn dashed(canvas: &mut dyn Canvas, line: Segment, chart: &Chart, ink: Ink) {
    let Some(line) = line.clipped(&chart.area) else { return };
    let count = (line.length() / (7.0 * canvas.weight())).ceil().max(1.0);
    for dash in (0..count as u32).map(f64::from) {
        canvas.line(Segment::new(line.at((dash + 0.2) / count), line.at((dash + 0.8) / count)), 1.0, ink);
    }
}
