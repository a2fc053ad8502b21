//! The level from above.

use super::Subject;
use super::canvas::{Canvas, Ink};
use super::chart::Chart;
use super::seen::{Seen, Verdict};
use crate::cast::Scene;
use crate::geometry::{Point, Segment, heading, left_of};
use crate::level::{Gap, SectorId, Wall};
use crate::sim::Shape;

pub const SOLID: Ink = Ink::TEXT;
pub const PORTAL: Ink = Ink::BLUE.faded(0.6);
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
                        && level.sectors[sector].tree.bounds().size().min() * self.chart.pixels_per_unit
                            > 3.0)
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

    /// Those in the chart, each with how strongly it is drawn: first those above or below the player's, dimmed.
    pub fn sectors(&self) -> Vec<(SectorId, f32)> {
        let Some(world) = self.subject.world else { return Vec::new() };
        let level = world.scene().level;
        let found = level.index.meeting(self.chart.visible()).map(|item| SectorId(item as u32));
        let mut sectors: Vec<_> =
            found.map(|sector| (sector, self.fade(self.heights(world.scene(), sector)))).collect();
        sectors.sort_by_key(|&(sector, fade)| (fade == 1.0, sector == world.feet().sector));
        sectors
    }

    fn heights(&self, Scene { level, state }: Scene, sector: SectorId) -> Gap {
        state.rooms[sector].gap(level.sectors[sector].tree.bounds().centre())
    }

    fn fade(&self, heights: Gap) -> f32 {
        let own = self.subject.world.map_or(Gap::ENDLESS, |world| {
            world.scene().state.rooms[world.feet().sector].gap(world.feet().at)
        });
        let is_apart =
            heights.bottom >= own.top || (heights.top <= own.bottom && heights.bottom < own.bottom);
        if is_apart { DIMMED } else { 1.0 }
    }

    fn walls(&self, canvas: &mut dyn Canvas, scene: Scene, sectors: &[(SectorId, f32)]) {
        let (level, weight) = (scene.level, canvas.weight());
        // Far out, a level's lines would run together.
        let is_far = level.scale * self.chart.pixels_per_unit < 10.0;
        let (thin, thick) = if is_far { (0.8, 1.0) } else { (weight, 1.8 * weight) };
        for is_solid in [false, true] {
            for &(sector, fade) in sectors {
                for wall in level
                    .walls_of(sector)
                    .map(|wall| &level.walls[wall])
                    .filter(|wall| wall.openings.is_empty() == is_solid)
                {
                    // A portal is drawn from one of its sides alone: the one that is not dimmed.
                    let is_others = |to: SectorId| (self.fade(self.heights(scene, to)), sector) > (fade, to);
                    if !is_solid && wall.openings.iter().all(|opening| is_others(opening.sector)) {
                        continue;
                    }
                    let (width, ink) = match () {
                        () if is_solid => (thick, SOLID),
                        () if is_passable(scene, sector, wall) => (thin, PORTAL),
                        () => (if is_far { thin } else { thick }, IMPASSABLE),
                    };
                    canvas.line(self.chart.line(wall.segment), width, ink.faded(fade));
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
                dotted(canvas, line, &self.chart, ink)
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
        for id in state.things.ids() {
            let (centre, ink) = (
                self.chart.pixel(state.things[id].spot.at),
                PANEL.faded(self.fade(state.extent(level, id).1)),
            );
            canvas.dot(centre, radius, ink);
            if radius > 2.0 {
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

/// Whether the player walks through a portal both ways.
pub fn is_passable(Scene { level, state }: Scene, sector: SectorId, wall: &Wall) -> bool {
    let (middle, shape) = (wall.segment.at(0.5), Shape::of(&level.body));
    wall.openings.iter().any(|opening| {
        let lower_floor = state.rooms[sector]
            .floor
            .plane
            .at(middle)
            .min(state.rooms[opening.sector].floor.plane.at(middle));
        !opening.blocks && shape.fits(lower_floor, state.gap(sector, opening, middle), level.tolerance())
    })
}

pub fn dotted(canvas: &mut dyn Canvas, line: Segment, chart: &Chart, ink: Ink) {
    let Some(line) = line.clipped(&chart.area) else { return };
    let count = (line.length() / (5.0 * canvas.weight())).ceil().max(1.0);
    (0..count as u32)
        .for_each(|index| canvas.dot(line.at((f64::from(index) + 0.5) / count), 1.1 * canvas.weight(), ink));
}
