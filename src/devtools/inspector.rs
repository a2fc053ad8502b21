//! The column inspector, which explains one screen column with its ray on the plan, a table of hits and a side view.

use super::plan::Viewport;
use crate::geometry::{Bounds, Point, Segment, Vector, degrees_of};
use crate::level::{HeightRange, Scene};
use crate::render::fast::{Step, Strip};
use crate::ui::{Canvas, Paint, area, edges_of};

/// The colour that marks the inspected column and its ray.
pub const RAY: Paint = Paint::hex(0xffffff);
/// The number of lines above the table's rows, which do not scroll: the title and the headings.
const HEADER_LINES: usize = 2;
/// The table gets at least this many lines, however small the panel is.
const MIN_LINES: usize = 5;
/// The number of slices in which the side view draws the visible part of each sector.
const SLICES_PER_SECTOR: u8 = 16;
const SIDE_VIEW_LINE_WIDTH: f64 = 1.5;

pub struct Inspector<'a> {
    pub scene: Scene<'a>,
    pub strip: &'a Strip,
    /// The index of the inspected column within the strip.
    pub column: usize,
}

/// A range of heights at some depth along the ray.
#[derive(Clone, Copy)]
struct HeightsAtDepth {
    depth: f64,
    heights: HeightRange,
}

/// Maps depths and heights to the pixels of the side view. The two axes are scaled independently to fill the area.
struct SideView {
    area: Bounds,
    scale: Vector,
    lowest_z: f64,
}

impl SideView {
    fn pixel(&self, depth: f64, z: f64) -> Point {
        let x = self.area.min.x + depth * self.scale.x;
        Point::new(x, self.area.max.y - (z - self.lowest_z) * self.scale.y)
    }

    /// Returns the corners of the shape between two height ranges: near bottom, far bottom, far top and near top.
    fn corners(&self, [near, far]: [HeightsAtDepth; 2]) -> [Point; 4] {
        [
            self.pixel(near.depth, near.heights.bottom),
            self.pixel(far.depth, far.heights.bottom),
            self.pixel(far.depth, far.heights.top),
            self.pixel(near.depth, near.heights.top),
        ]
    }
}

impl Inspector<'_> {
    /// Draws the column's ray on the plan.
    pub fn draw_ray(&self, canvas: &mut dyn Canvas, viewport: &Viewport, width: f64, paint: Paint) {
        for step in self.steps() {
            let segment = Segment::new(self.point_at(&step, step.near), self.point_at(&step, step.far));
            canvas.line(viewport.line(segment), width, paint);
        }
    }

    /// Draws the column's ray on the plan, with a dot wherever it hits a wall.
    pub fn draw_ray_and_hits(&self, canvas: &mut dyn Canvas, viewport: &Viewport) {
        let radius = 3.0 * canvas.weight();
        self.draw_ray(canvas, viewport, radius / 2.0, RAY);
        for step in self.steps() {
            canvas.dot(viewport.pixel(self.point_at(&step, step.far)), radius, RAY);
        }
    }

    /// Returns a line of headings, and then a line for each hit. "raw" is the distance along the ray, and "depth" is
    /// that distance after the cosine correction.
    pub fn table(&self) -> Vec<String> {
        let mut lines = vec!["\tsector\twall\tquad\traw\tdepth\trows".to_owned()];
        for (index, step) in self.steps().enumerate() {
            lines.push(self.table_row(index + 1, &step));
        }
        lines
    }

    fn table_row(&self, number: usize, step: &Step) -> String {
        let sector = &self.scene.level.sectors[step.sector];
        let wall = step.wall.map_or(0, |wall| wall.0 - sector.walls.start);
        let angle = degrees_of(self.direction_in(step)).rem_euclid(360.0);
        let quadrant = ["I", "II", "III", "IV"][(angle / 90.0) as usize % 4];
        let depth = step.far;
        let raw = depth * self.direction().norm();
        let rows = self.strip.open_rows(step);
        format!(
            "{number}\t{:.12}\t{wall}\t{quadrant}\t{raw:\u{2007}>6.2}\t{depth:\u{2007}>6.2}\t{}-{}",
            sector.id,
            rows.top,
            rows.bottom - 1
        )
    }

    /// Draws the table on the left of `panel`, and the side view on its right. The table skips its first `scroll` rows.
    /// Returns `scroll`, clamped to the length of the table.
    pub fn draw_panel(&self, canvas: &mut dyn Canvas, panel: Bounds, scroll: usize) -> usize {
        canvas.clip(panel);
        canvas.rect(panel, Paint::BACKGROUND.faded(0.95));
        let cell = canvas.cell();

        let mut lines = vec![(self.title(), Paint::YELLOW)];
        for (index, line) in self.table().into_iter().enumerate() {
            lines.push((line, if index == 0 { Paint::FAINT } else { Paint::TEXT }));
        }
        let max_lines = ((panel.size().y / cell.y - 0.5) as usize).max(MIN_LINES);
        let scroll = scroll.min(lines.len().saturating_sub(max_lines));
        lines.drain(HEADER_LINES..HEADER_LINES + scroll);
        if lines.len() > max_lines {
            let hidden = lines.len() + 1 - max_lines;
            lines.truncate(max_lines - 1);
            lines.push((format!("\tand {hidden} more"), Paint::FAINT));
        }
        let table = canvas.card(panel.min, panel, &lines);

        let beside_table = Bounds { min: Point::new(table.max.x, panel.min.y), max: panel.max };
        self.draw_side_view(canvas, beside_table.expanded(-cell.x));
        scroll
    }

    fn title(&self) -> String {
        let screen_column = self.strip.columns.start as usize + self.column;
        let angle = degrees_of(self.direction()).rem_euclid(360.0);
        let cosine = 1.0 / self.direction().norm();
        format!("column {screen_column}, at {angle:.1}°: depth = raw × {cosine:.4}")
    }

    /// Draws the floors, ceilings and walls along the ray, and the visible range that narrows at each portal.
    fn draw_side_view(&self, canvas: &mut dyn Canvas, within: Bounds) {
        let view = self.fit_side_view(within);
        let mut previous_label_end = f64::NEG_INFINITY;
        for (index, step) in self.steps().enumerate() {
            let corners = view.corners(self.sector_ends(&step));
            let [floor_near, floor_far, ceiling_far, ceiling_near] = corners;
            canvas.fill(&edges_of(&corners).collect::<Vec<_>>(), Paint::FLOOR);
            canvas.fill(&self.visible_range_edges(&view, &step), Paint::YELLOW.faded(0.3));

            let is_solid = step.wall.is_some_and(|wall| self.scene.level.walls[wall].openings.is_empty());
            let wall_paint = if is_solid { Paint::TEXT } else { Paint::BLUE };
            canvas.line(Segment::new(floor_far, ceiling_far), SIDE_VIEW_LINE_WIDTH, wall_paint);
            canvas.line(Segment::new(floor_near, floor_far), SIDE_VIEW_LINE_WIDTH, Paint::TEXT);
            canvas.line(Segment::new(ceiling_near, ceiling_far), SIDE_VIEW_LINE_WIDTH, Paint::TEXT);

            let number = (index + 1).to_string();
            let size = canvas.text_size(&number);
            let label = area(ceiling_far - Vector::new(size.x + 2.0, -1.0), size);
            if label.min.x > previous_label_end {
                canvas.text(label.min, &number, Paint::TEXT);
                previous_label_end = label.max.x;
            }
        }
        canvas.dot(view.pixel(0.0, self.strip.camera_view().eye.z), 3.0 * canvas.weight(), RAY);
    }

    /// Returns the side view that just fits all the sectors along the ray into an area.
    fn fit_side_view(&self, area: Bounds) -> SideView {
        let mut extent = Bounds::EMPTY;
        for HeightsAtDepth { depth, heights } in self.steps().flat_map(|step| self.sector_ends(&step)) {
            for z in [heights.bottom, heights.top] {
                extent = extent.union(Bounds::at(Point::new(depth, z)));
            }
        }
        let scale = area.size().component_div(&extent.size().add_scalar(1e-9));
        SideView { area, scale, lowest_z: extent.min.y }
    }

    /// Returns the edges, in the side view, of the part of a sector that the column can see. That shape bends where it
    /// meets the floor or the ceiling, so it is approximated by slices.
    fn visible_range_edges(&self, view: &SideView, step: &Step) -> Vec<Segment> {
        let depth_of =
            |slice: u8| step.near + (step.far - step.near) * f64::from(slice) / f64::from(SLICES_PER_SECTOR);
        let mut edges = Vec::new();
        for slice in 0..SLICES_PER_SECTOR {
            let ends = [slice, slice + 1].map(|slice| self.visible_heights(step, depth_of(slice)));
            if ends.iter().all(|end| end.heights.height() >= 0.0) {
                edges.extend(edges_of(&view.corners(ends)));
            }
        }
        edges
    }

    /// Returns the range of heights in a sector that the column can see through the portals before it, at some depth.
    fn visible_heights(&self, step: &Step, depth: f64) -> HeightsAtDepth {
        let eye = self.strip.camera_view().eye;
        let projection = self.strip.projection;
        let z_at_top_of =
            |row: i32| eye.z + (projection.slope(row) + 0.5 / projection.rows_per_slope) * depth;
        let rows = self.strip.open_rows(step);
        let open = HeightRange { bottom: z_at_top_of(rows.bottom), top: z_at_top_of(rows.top) };
        HeightsAtDepth { depth, heights: open.intersection(self.sector_heights(step, depth)) }
    }

    /// Returns a sector's heights where the ray enters it and where the ray leaves it.
    fn sector_ends(&self, step: &Step) -> [HeightsAtDepth; 2] {
        [step.near, step.far].map(|depth| HeightsAtDepth { depth, heights: self.sector_heights(step, depth) })
    }

    /// Returns the floor and ceiling heights at a depth, without the vertical offset of any links on the way.
    fn sector_heights(&self, step: &Step, depth: f64) -> HeightRange {
        let offset = self.strip.camera_view().eye.z - self.strip.view(step).eye.z;
        self.scene.state.sectors[step.sector].heights_at(self.point_at(step, depth)).raised(offset)
    }

    /// Yields the steps of the column's ray, nearest first. Each crosses one sector, and ends at a wall.
    fn steps(&self) -> impl Iterator<Item = Step> + Clone {
        self.strip.steps_of(self.column).filter(|step| step.wall.is_some())
    }

    /// Returns the ray's direction at the camera. Its length is the distance along the ray for each unit of depth.
    fn direction(&self) -> Vector {
        self.strip.camera_view().direction(self.strip.k(self.column))
    }

    /// Returns the ray's direction in the sector that it is crossing, after any links and mirrors on the way.
    fn direction_in(&self, step: &Step) -> Vector {
        self.strip.view(step).direction(self.strip.k(self.column))
    }

    /// Returns the point on the map that the ray reaches at a depth, in the sector that it is crossing.
    fn point_at(&self, step: &Step, depth: f64) -> Point {
        self.strip.view(step).eye.at + self.direction_in(step) * depth
    }
}
