//! The words on the plan: its legend, problems, coordinates and sectors.

use super::contents::{CREATURE, TRIGGER};
use super::drawing::{
    DRAWN, FACES_AWAY, IMPASSABLE, LINK, MIRROR, PANEL, PLAYER_SECTOR, PORTAL, SOLID, dashed,
};
use super::{Labels, Plan};
use crate::geometry::{Bounds, Point, Segment, Vector};
use crate::level::SectorId;
use crate::map::tidy_number;
use crate::ui::{Canvas, Paint, area};

/// Of sectors. More would hide the plan.
const MOST_LABELS: usize = 150;

impl Plan<'_> {
    /// Each kind of label takes the room that the kinds before it have left.
    pub fn annotate(&self, canvas: &mut dyn Canvas, labels: &mut Labels, has_grid: bool) {
        canvas.clip(self.chart.area);
        if self.chart.area.size().y > 16.0 * canvas.cell().y {
            labels.reserve(self.legend(canvas));
        }
        self.mark_problems(canvas, labels);
        if has_grid {
            self.chart.label_grid(canvas, labels);
        }
        self.label_life(canvas, labels);
        self.label_sectors(canvas, labels);
    }

    /// A numbered ring on each problem.
    pub fn mark_problems(&self, canvas: &mut dyn Canvas, labels: &mut Labels) {
        for (index, problem) in self.subject.problems.iter().enumerate() {
            let Some(centre) = self.subject.place_of(problem).map(|at| self.chart.pixel(at)) else {
                continue;
            };
            let radius = 8.0 * canvas.weight();
            let text = format!("{} {}", index + 1, problem.code());
            let label =
                area(centre + Vector::new(radius + 4.0, -canvas.cell().y / 2.0), canvas.text_size(&text));
            canvas.ring(
                centre,
                radius,
                if problem.is_error() { 3.5 } else { 2.0 } * canvas.weight(),
                Paint::RED,
            );
            if labels.claim(label) {
                canvas.rect(label.expanded(1.0), Paint::RED);
                canvas.text(label.min, &text, Paint::TEXT);
            }
        }
    }

    /// Each sector's id, its heights, and the portals that it is seen through, as far as there is room.
    fn label_sectors(&self, canvas: &mut dyn Canvas, labels: &mut Labels) {
        let Some(world) = self.subject.world else { return };
        let level = world.scene().level;
        let cell = canvas.cell();
        if let Some(camera) = self.subject.camera {
            labels.reserve(
                Bounds::at(self.chart.pixel(Point::new(camera.eye[0], camera.eye[1]))).expanded(cell.x),
            );
        }
        let visible = self.chart.visible();
        let tall = |units: f64| units * self.chart.pixels_per_unit / cell.y;
        let found = level
            .sector_bvh
            .search(|bounds| tall(bounds.size().max()) > 2.0 && bounds.intersects(&visible))
            .map(|item| SectorId(item as u32));
        let large = found
            .filter(|&sector| tall(self.tracing.sectors[sector].extent) > 2.0)
            .map(|sector| (sector, self.fade(self.tracing.sectors[sector].heights)));
        let spots =
            large.filter_map(|(sector, fade)| Some((sector, fade, self.tracing.label_spot(level, sector)?)));
        let mut spots: Vec<_> = spots
            .map(|(sector, fade, (spot, room))| (sector, fade, spot, 2.0 * tall(room)))
            .filter(|entry| entry.3 > 1.1)
            .collect();
        spots.sort_by_key(|&(sector, fade, _, room)| {
            (sector != world.feet().sector, fade < 1.0, std::cmp::Reverse(room as u32), sector)
        });
        // `room` is how many lines of text fit between the walls.
        for (sector, fade, spot, room) in spots.into_iter().take(MOST_LABELS) {
            let gap = world.scene().state.sectors[sector].heights_at(spot);
            let depth =
                self.seen.and_then(|seen| seen.depths.get(&sector)).map(|depth| format!(" ({depth})"));
            let id: String = level.sectors[sector].id.chars().take(40).collect();
            let lines = [
                (id + &depth.unwrap_or_default(), Paint::TEXT),
                (format!("{}..{}", tidy_number(gap.bottom), tidy_number(gap.top)), Paint::FAINT),
            ];
            let size_of =
                |lines: &[(String, Paint)]| canvas.card_size(lines) - Vector::new(2.0 * cell.x, 0.5 * cell.y);
            let width = self.tracing.sectors[sector].extent * self.chart.pixels_per_unit;
            let fitting = [&lines[..], &lines[..1]]
                .into_iter()
                .filter(|lines| size_of(lines).x < 1.3 * width && lines.len() as f64 * 1.1 < room);
            let mut places = fitting.flat_map(|lines| [0.0, 1.1, -1.1].map(|shift| (lines, shift))).map(
                |(lines, shift)| {
                    let size = size_of(lines);
                    (
                        lines,
                        area(
                            self.chart.pixel(spot) + Vector::new(-size.x / 2.0, size.y * (shift - 0.5)),
                            size,
                        ),
                    )
                },
            );
            let is_home = |place: &Bounds| {
                self.chart.area.contains(place) && level.contains(sector, self.chart.point(place.centre()))
            };
            let Some((lines, place)) = places.find(|(_, place)| is_home(place) && labels.claim(*place))
            else {
                continue;
            };
            for (row, (text, ink)) in lines.iter().enumerate() {
                let at = Point::new(
                    place.centre().x - canvas.text_size(text).x / 2.0,
                    place.min.y + row as f64 * cell.y,
                );
                canvas.rect(area(at, canvas.text_size(text)), Paint::BACKGROUND.faded(0.45));
                canvas.text(at, text, ink.faded(fade.max(0.6)));
            }
        }
    }

    /// Along the bottom of the chart. Returns the area that it took.
    fn legend(&self, canvas: &mut dyn Canvas) -> Bounds {
        let mut entries = vec![
            ("wall", SOLID, 2.0),
            ("portal", PORTAL, 1.0),
            ("can't pass", IMPASSABLE, 2.0),
            ("panel, thing", PANEL, 2.0),
            ("player_sector", PLAYER_SECTOR, 10.0),
        ];
        if self.subject.map.level().is_some_and(|level| level.player_sprite.is_some()) {
            entries.extend([("link", LINK, 3.6), ("mirror", MIRROR, 3.6)]);
        }
        if self.subject.map.level().is_some_and(|level| level.kinds.iter().any(|kind| kind.is_creature)) {
            entries.push(("creature", CREATURE, 4.0));
        }
        if !self.tracing.trigger_marks.is_empty() {
            entries.push(("trigger, target", TRIGGER, 1.0));
        }
        if self.seen.is_some() {
            entries.extend([
                ("floor seen", Paint::YELLOW.faded(0.35), 10.0),
                ("drawn", DRAWN, 1.0),
                ("faces away", FACES_AWAY, 0.0),
            ]);
        }
        entries.push((
            if self.seen.is_some() { "id (portal depth), floor..ceiling" } else { "id, floor..ceiling" },
            Paint::BACKGROUND.faded(0.0),
            1.0,
        ));
        let cell = canvas.cell();
        let within = self.chart.area;
        let mut next = Vector::zeros();
        let mut placed = Vec::new();
        for entry in entries {
            let width = canvas.text_size(entry.0).x + if entry.1.alpha > 0.0 { 4.5 } else { 1.0 } * cell.x;
            if next.x + width > within.size().x && next.x > 0.0 {
                next = Vector::new(0.0, next.y + cell.y);
            }
            placed.push((next, entry));
            next.x += width;
        }
        let taken =
            Bounds { min: Point::new(within.min.x, within.max.y - next.y - 1.25 * cell.y), max: within.max };
        canvas.rect(taken, Paint::BACKGROUND.faded(0.9));
        for (offset, (name, ink, width)) in placed {
            let at = taken.min + offset + Vector::new(cell.x, 0.125 * cell.y);
            let sample = Segment::new(
                at + Vector::new(0.3 * cell.x, cell.y / 2.0),
                at + Vector::new(2.0 * cell.x, cell.y / 2.0),
            );
            if width > 0.0 {
                canvas.line(sample, width * canvas.weight(), ink)
            } else {
                dashed(canvas, sample, &self.chart, ink)
            }
            canvas.text(
                at + Vector::new(if ink.alpha > 0.0 { 3.0 * cell.x } else { 0.0 }, 0.0),
                name,
                Paint::FAINT,
            );
        }
        taken
    }
}
