//! The mouse on the plan: selecting, dragging and drawing.

use egui::{Key, PointerButton, Response, Sense, Ui, Vec2, vec2};

use super::background::Background;
use super::plan_drawing::{HIGHLIGHT, PlanPainter};
use super::plan_view::PlanView;
use crate::editor::draft::Entries;
use crate::editor::dragging::{Drag, DragKeys};
use crate::editor::items::SAME_POINT;
use crate::editor::pointing::{Part, Pointer};
use crate::editor::tools::Tool;
use crate::editor::workspace::Workspace;
use crate::geometry::{Bounds, Curve, Point, Vector, degrees_of, heading};
use crate::map::{format_point, tidy_number};
use crate::ui::Paint;

/// The zoom changes by a factor of e for each this many points of scrolling.
const SCROLL_PER_ZOOM: f64 = 250.0;
const CAMERA: Paint = Paint::hex(0xff5a5a);
const CAMERA_CONE_POINTS: f64 = 20.0;
const NOTE_OFFSET: Vec2 = vec2(14.0, -10.0);
/// A decal is placed on a grid of this many metres, whatever the plan's grid is.
const DECAL_GRID_METRES: f64 = 0.05;

#[derive(Default)]
pub struct Plan {
    view: Option<PlanView>,
    /// Whether the view was chosen with a compiled level to go by, or by the user.
    is_view_settled: bool,
    gesture: Option<Gesture>,
    /// The points that have been clicked so far, for a tool that takes several, and that tool.
    clicks: Vec<Point>,
    clicking_tool: Tool,
}

/// What the left button is doing while it is held.
enum Gesture {
    SelectBox(Point),
    Draw(Point),
    Drag(Box<Drag>),
}

fn snapped(pointer: Pointer, workspace: &Workspace) -> Point {
    pointer.snapped(workspace, &Entries::new())
}

fn describe(line: Vector) -> String {
    format!("{:.2} at {:.0}°", line.norm(), degrees_of(line).rem_euclid(360.0))
}

fn path(points: &[Point]) -> Vec<Curve> {
    points.windows(2).map(|ends| Curve::arc(ends[0], ends[1], 0.0)).collect()
}

fn rectangle(a: Point, b: Point) -> Vec<Curve> {
    path(&[a, Point::new(b.x, a.y), b, Point::new(a.x, b.y), a])
}

/// Returns the bounds of the whole map with a margin, or an area to start drawing in if the map is empty.
fn whole_plan(workspace: &Workspace) -> Bounds {
    let margin = 2.0 * workspace.metre();
    let level = workspace.build.as_ref().and_then(|build| build.map.level());
    let walls = level.into_iter().flat_map(|level| level.walls.iter()).map(|wall| wall.curve.bounds());
    let items = workspace.items.iter().filter(|_| workspace.open_prefabs.is_empty()).map(|item| item.bounds);
    let empty_area = Bounds::at(Point::new(4.0, 3.0) * margin).expanded(3.0 * margin);
    items.chain(walls).reduce(Bounds::union).unwrap_or(empty_area).expanded(margin)
}

impl Plan {
    pub fn centre_on(&mut self, point: Point) {
        if let Some(view) = &mut self.view {
            view.centre = point;
        }
    }

    /// Returns whether a drag or a series of clicks is under way, which Esc would cancel.
    pub fn is_in_use(&self) -> bool {
        self.gesture.is_some() || !self.clicks.is_empty()
    }

    pub fn cancel_gesture(&mut self) {
        self.gesture = None;
    }

    /// Shows the plan with the 3D view's position and angle on it. Returns the point to move that view to, if any.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        background: &mut Background,
        camera: Option<(Point, f64)>,
    ) -> Option<Point> {
        let (response, text_painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let view = self.pan_and_zoom(ui, &response, workspace);
        let pointer = response
            .interact_pointer_pos()
            .or(response.hover_pos())
            .map(|position| view.pointer_at(position));
        workspace.pointer = pointer.map(|pointer| pointer.at);
        let cancels = ui.input(|input| input.key_pressed(Key::Escape));
        if self.clicking_tool != workspace.tool || cancels {
            self.clicking_tool = workspace.tool;
            self.clicks.clear();
        }
        self.follow_gesture(ui, &response, workspace, view, pointer.filter(|_| !cancels));
        if let Some(pointer) = pointer.filter(|_| response.clicked()) {
            self.click(ui, &response, workspace, pointer);
        }
        workspace.refresh();

        let view = PlanView { placement: workspace.placement(), ..view };
        let mut painter = PlanPainter { text_painter, background, view, metre: workspace.metre() };
        painter.draw_map(workspace);
        if let Some(pointer) = pointer {
            self.draw_gesture(&mut painter, workspace, pointer);
        }
        if let Some((at, angle)) = camera {
            painter.view = view.of_map();
            let [left, right] =
                [45.0, -45.0].map(|side| at + heading(angle + side) * CAMERA_CONE_POINTS / view.zoom);
            painter.curves(path(&[at, left, right, at]), 1.5, CAMERA);
        }
        pointer.filter(|_| response.secondary_clicked()).map(|pointer| view.placement.apply(pointer.at))
    }

    fn pan_and_zoom(&mut self, ui: &Ui, response: &Response, workspace: &mut Workspace) -> PlanView {
        // The first build shows how far the instances and the copies reach.
        if std::mem::take(&mut workspace.layout.wants_whole_plan) || !self.is_view_settled {
            self.view = None;
        }
        let scroll = if response.hovered() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
        self.is_view_settled |=
            workspace.build.is_some() || scroll != 0.0 || response.is_pointer_button_down_on();
        let view = self.view.get_or_insert_with(|| PlanView::showing(whole_plan(workspace), response.rect));
        view.area = response.rect;
        view.placement = workspace.placement();
        if response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle) {
            view.centre = view.of_map().to_map(view.area.center() - response.drag_delta());
        }
        if let Some(pointer) = response.hover_pos() {
            view.zoom_about(pointer, (f64::from(scroll) / SCROLL_PER_ZOOM).exp());
        }
        *view
    }

    fn click(&mut self, ui: &Ui, response: &Response, workspace: &mut Workspace, pointer: Pointer) {
        workspace.project.notice = None;
        let point = snapped(pointer, workspace);
        match workspace.tool {
            Tool::Select if response.double_clicked() => pointer.double_click(workspace),
            Tool::Select => pointer.select(workspace, ui.input(|input| input.modifiers.shift)),
            Tool::Polygon if self.clicks.len() >= 3 && (self.clicks[0] - point).norm() < pointer.reach => {
                workspace.use_tool(&std::mem::take(&mut self.clicks));
            }
            Tool::Polygon if self.clicks.last() == Some(&point) => {}
            Tool::Polygon => self.clicks.push(point),
            Tool::Trigger | Tool::Link => match self.clicks.pop() {
                Some(first) => pointer.connect_from(first, workspace),
                None => self.clicks.push(pointer.at),
            },
            // A decal goes on the side of the wall that was clicked, so its point must not snap onto the wall.
            Tool::Decal => {
                let grid = DECAL_GRID_METRES * workspace.metre();
                workspace.use_tool(&[pointer.at.map(|coordinate| (coordinate / grid).round() * grid)]);
            }
            _ => workspace.use_tool(&[point]),
        }
    }

    /// Starts, continues or ends what the left button does. Without a pointer, the gesture is cancelled.
    fn follow_gesture(
        &mut self,
        ui: &Ui,
        response: &Response,
        workspace: &mut Workspace,
        view: PlanView,
        pointer: Option<Pointer>,
    ) {
        let (origin, held) = ui.input(|input| (input.pointer.press_origin(), input.modifiers));
        if let Some(origin) = origin.filter(|_| response.drag_started_by(PointerButton::Primary)) {
            let start = view.pointer_at(origin);
            workspace.project.notice = None;
            self.gesture = if workspace.tool == Tool::Select {
                let drag =
                    Drag::start(workspace, start, DragKeys { bends: held.alt, detaches: held.command });
                Some(drag.map_or(Gesture::SelectBox(start.at), |drag| Gesture::Drag(drag.into())))
            } else {
                workspace.tool.is_dragged().then(|| Gesture::Draw(snapped(start, workspace)))
            };
        }
        let Some(mut gesture) = self.gesture.take() else { return };
        let Some(pointer) = pointer else { return workspace.project.preview(|_| {}) };
        if let Gesture::Drag(drag) = &mut gesture {
            drag.preview(workspace, pointer);
        }
        match gesture {
            _ if response.dragged() => self.gesture = Some(gesture),
            Gesture::Drag(_) => workspace.project.commit(),
            Gesture::Draw(start) => workspace.use_tool(&[start, snapped(pointer, workspace)]),
            Gesture::SelectBox(start) => {
                if !held.shift {
                    workspace.selection.clear();
                }
                let area = Bounds::at(start).union(Bounds::at(pointer.at));
                let inside = workspace.items.iter().filter(|item| area.contains(&item.bounds));
                workspace.selection.extend(inside.map(|item| item.address.clone()));
            }
        }
    }

    /// Draws the shape that is being made, or else what a press would grab, and the measurements.
    fn draw_gesture(&self, painter: &mut PlanPainter, workspace: &Workspace, pointer: Pointer) {
        let point = snapped(pointer, workspace);
        let (curves, text) = match (&self.gesture, workspace.tool) {
            (Some(Gesture::SelectBox(start)), _) => (rectangle(*start, pointer.at), String::new()),
            (Some(Gesture::Draw(start)), Tool::Room | Tool::Slab) => {
                let size = (point - start).abs().map(tidy_number);
                (rectangle(*start, point), format!("{} × {}", size.x, size.y))
            }
            (Some(Gesture::Draw(start)), Tool::Circle) => {
                let opposite = start - (point - start);
                let halves = vec![Curve::arc(point, opposite, 180.0), Curve::arc(opposite, point, 180.0)];
                (halves, format!("radius {:.2}", (point - start).norm()))
            }
            (Some(Gesture::Draw(start)), _) => (path(&[*start, point]), describe(point - start)),
            (Some(Gesture::Drag(drag)), _) => {
                draw_changed_walls(painter, workspace, drag);
                (Vec::new(), describe(drag.end - drag.start))
            }
            (None, Tool::Select) => match pointer.pick(&workspace.items) {
                Some((item, Part::Wall(wall))) => {
                    (vec![item.walls[wall]], format!("{:.2}", item.walls[wall].length()))
                }
                Some((_, Part::Corner(corner))) => {
                    painter.marker(corner, None, HIGHLIGHT);
                    (Vec::new(), format_point(corner))
                }
                Some((item, Part::Whole)) => {
                    let keys = workspace.project.draft().get(&item.address);
                    let name = ["kind", "prefab", "id"].into_iter().find_map(|key| keys[key].as_str());
                    (Vec::new(), name.unwrap_or(item.address.kind().trim_end_matches('s')).to_owned())
                }
                _ => return,
            },
            (None, _) => {
                painter.marker(point, None, HIGHLIGHT);
                let text =
                    self.clicks.last().map_or_else(|| format_point(point), |last| describe(point - last));
                (path(&[&self.clicks[..], &[point]].concat()), text)
            }
        };
        painter.curves(curves, 2.0, HIGHLIGHT);
        painter.note(pointer.at, NOTE_OFFSET, text);
    }
}

/// Writes the lengths and the angles of the walls that end at a corner which is being dragged.
fn draw_changed_walls(painter: &PlanPainter, workspace: &Workspace, drag: &Drag) {
    let items = workspace.items.iter().filter(|item| drag.reshaped().contains(&item.address));
    let mut middles: Vec<Point> = Vec::new();
    for wall in
        items.flat_map(|item| &item.walls).filter(|wall| drag.has_moved(wall.a) != drag.has_moved(wall.b))
    {
        if middles.iter().all(|middle| (middle - wall.at(0.5)).norm() > SAME_POINT) {
            middles.push(wall.at(0.5));
            painter.note(wall.at(0.5), vec2(4.0, -2.0), describe(wall.b - wall.a));
        }
    }
}
