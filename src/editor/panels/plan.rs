//! The mouse on the plan: selecting, dragging and drawing.

use egui::{Color32, Key, PointerButton, Response, Sense, Stroke, Ui};

use super::plan_drawing::{HIGHLIGHT, PlanPainter};
use super::plan_view::PlanView;
use crate::editor::connections::{connect_trigger, link_walls};
use crate::editor::draft::Address;
use crate::editor::items::Item;
use crate::editor::motion::Motion;
use crate::editor::operations::{SAME_POINT, bend_wall, move_corners, move_entries, split_wall};
use crate::editor::tools::Tool;
use crate::editor::workspace::Workspace;
use crate::geometry::{Bounds, Curve, Point};
use crate::map::{format_point, tidy_number};

/// The zoom changes by a factor of e for each this many points of scrolling.
const SCROLL_PER_ZOOM: f64 = 250.0;

/// A decal that is written within this distance of a wall is taken to be on it.
const MAX_DECAL_GAP_METRES: f64 = 0.3;

#[derive(Default)]
pub struct Plan {
    view: Option<PlanView>,
    /// What the left button is doing while it is held, and where it was pressed.
    drag: Option<(Drag, Point)>,
    /// The points that have been clicked so far, for a tool that takes several, and that tool.
    clicks: Vec<Point>,
    clicking_tool: Tool,
}

enum Drag {
    Box,
    Tool,
    Selection,
    /// Moves one corner or the two of a wall, in all the entries that have them.
    Corners(Vec<Address>, Vec<Point>),
    Bend(Vec<Address>, [Point; 2]),
}

/// The part of an item that is under the pointer.
#[derive(Clone, Copy)]
enum Part {
    Whole,
    Corner(Point),
    Wall(usize),
    Inside,
}

/// Returns what is at a point. Markers come first, then corners, then walls, and then the smallest shape around it.
fn pick(items: &[Item], at: Point, reach: f64) -> Option<(&Item, Part)> {
    let near = items.iter().filter(|item| item.bounds.expanded(reach).intersects(&Bounds::at(at)));
    let ranked = near.filter_map(|item| {
        let handle = item.handles.iter().copied().find(|handle| (handle - at).norm() < reach);
        let wall = item.walls.iter().position(|wall| wall.distance(at) < reach);
        let (rank, part) = match (handle, wall) {
            (Some(_), _) if !item.has_corners() => (0, Part::Whole),
            (Some(corner), _) => (1, Part::Corner(corner)),
            (_, Some(wall)) => (2, if item.has_corners() { Part::Wall(wall) } else { Part::Whole }),
            _ => item.contains(at).then_some((3, Part::Inside))?,
        };
        Some((rank, item, part))
    });
    ranked
        .min_by(|a, b| a.0.cmp(&b.0).then(a.1.size().total_cmp(&b.1.size())))
        .map(|(_, item, part)| (item, part))
}

/// If the selection is one of several equal shapes that are the smallest at a point, returns the next of them.
fn next_shape_at(workspace: &Workspace, at: Point) -> Option<Address> {
    let around = || workspace.items.iter().filter(|item| item.contains(at));
    let smallest = around().map(Item::size).reduce(f64::min)?;
    let stack: Vec<&Item> = around().filter(|item| item.size() == smallest).collect();
    let selected = stack.iter().position(|item| workspace.selection == [item.address.clone()])?;
    Some(stack[(selected + 1) % stack.len()].address.clone())
}

/// Moves a point onto a corner nearby, or else onto the grid, and from there onto any wall nearby. `moving` is left out.
fn snapped(workspace: &Workspace, at: Point, reach: f64, moving: &[Address]) -> Point {
    let near = || {
        let shapes = workspace.items.iter().filter(|item| !item.is_marker());
        shapes.filter(|item| {
            item.bounds.expanded(reach).intersects(&Bounds::at(at)) && !moving.contains(&item.address)
        })
    };
    let corner = near().flat_map(|item| &item.handles).find(|&corner| (corner - at).norm() < reach);
    let on_grid = workspace.on_grid(at);
    let wall = near().flat_map(|item| &item.walls).find(|wall| wall.distance(at) < reach);
    corner.copied().or(wall.map(|wall| wall.nearest(on_grid))).unwrap_or(on_grid)
}

/// Uses the Trigger tool or the Link tool on what is at two points.
fn connect(workspace: &mut Workspace, points: [Point; 2], reach: f64) {
    let outcome = match (workspace.tool, points.map(|point| pick(&workspace.items, point, reach))) {
        (Tool::Trigger, [Some((source, _)), Some((target, _))]) => {
            workspace.selection = vec![source.address.clone()];
            workspace.project.edit(|draft| connect_trigger(draft, &source.address, &target.address))
        }
        (Tool::Link, [Some((first, Part::Wall(from))), Some((second, Part::Wall(to)))]) => {
            workspace.project.edit(|draft| link_walls(draft, (&first.address, from), (&second.address, to)))
        }
        _ => Err("One of the two clicks missed."),
    };
    workspace.say(outcome.err().unwrap_or("Connected."));
}

impl Plan {
    pub fn centre_on(&mut self, point: Point) {
        self.view.iter_mut().for_each(|view| view.centre = point);
    }

    /// Shows the plan with the 3D view's position and angle on it. Returns the point to move that view to, if any.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        camera: Option<(Point, f64)>,
    ) -> Option<Point> {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let view = self.pan_and_zoom(ui, &response, workspace);
        let pointer =
            response.interact_pointer_pos().or(response.hover_pos()).map(|position| view.to_map(position));
        if std::mem::replace(&mut self.clicking_tool, workspace.tool) != workspace.tool {
            self.clicks.clear();
        }
        if let Some(at) = pointer {
            self.follow_drag(ui, &response, workspace, view, at);
            if response.clicked() {
                self.click(ui, &response, workspace, view.reach(), at);
            }
        }
        workspace.refresh();

        let painter = PlanPainter { painter, view };
        painter.draw_map(workspace);
        if let Some((at, angle)) = camera {
            painter.marker(at, Some(angle), Color32::from_rgb(255, 90, 90));
        }
        if let Some(at) = pointer {
            self.draw_gesture(&painter, workspace, at);
        }
        pointer.filter(|_| response.secondary_clicked())
    }

    fn pan_and_zoom(&mut self, ui: &Ui, response: &Response, workspace: &Workspace) -> PlanView {
        let view = self.view.get_or_insert_with(|| {
            let margin = 2.0 * workspace.metre();
            let everything = workspace.items.iter().map(|item| item.bounds).reduce(|a, b| a.union(b));
            let bounds =
                everything.unwrap_or(Bounds::at(Point::new(4.0, 3.0) * margin).expanded(3.0 * margin));
            PlanView::showing(bounds.expanded(margin), response.rect)
        });
        view.area = response.rect;
        if response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle) {
            view.centre = view.to_map(view.area.center() - response.drag_delta());
        }
        if let Some(pointer) = response.hover_pos() {
            view.zoom_about(
                pointer,
                (f64::from(ui.input(|input| input.smooth_scroll_delta.y)) / SCROLL_PER_ZOOM).exp(),
            );
        }
        *view
    }

    fn click(&mut self, ui: &Ui, response: &Response, workspace: &mut Workspace, reach: f64, at: Point) {
        workspace.project.notice = None;
        let point = snapped(workspace, at, reach, &[]);
        match workspace.tool {
            Tool::Select => {
                let picked =
                    pick(&workspace.items, at, reach).map(|(item, part)| (item.address.clone(), part));
                if let (Some((entry, Part::Wall(wall))), true) = (&picked, response.double_clicked()) {
                    workspace.project.edit(|draft| split_wall(draft, entry, *wall, point));
                }
                let adds = ui.input(|input| input.modifiers.shift);
                if !adds
                    && matches!(picked, Some((_, Part::Inside)))
                    && let Some(next) = next_shape_at(workspace, at)
                {
                    workspace.selection = vec![next];
                    return;
                }
                let selection = &mut workspace.selection;
                if !adds {
                    selection.clear();
                }
                match picked {
                    Some((entry, _)) if selection.contains(&entry) => {
                        selection.retain(|other| *other != entry)
                    }
                    picked => selection.extend(picked.map(|(entry, _)| entry)),
                }
            }
            Tool::Polygon if self.clicks.len() >= 3 && (self.clicks[0] - point).norm() < reach => {
                workspace.use_tool(&std::mem::take(&mut self.clicks));
            }
            Tool::Polygon => {
                self.clicks.extend(Some(point).filter(|point| self.clicks.last() != Some(point)))
            }
            Tool::Trigger | Tool::Link => match self.clicks.pop() {
                Some(first) => connect(workspace, [first, at], reach),
                None => self.clicks.push(at),
            },
            // A decal goes on the side of the wall that was clicked, so its point must not snap onto the wall.
            Tool::Decal => workspace.use_tool(&[at.map(|coordinate| (coordinate * 20.0).round() / 20.0)]),
            _ => workspace.use_tool(&[point]),
        }
    }

    fn start_drag(workspace: &mut Workspace, at: Point, reach: f64, bends: bool) -> Option<(Drag, Point)> {
        workspace.project.notice = None;
        if workspace.tool != Tool::Select {
            return workspace.tool.is_dragged().then(|| (Drag::Tool, snapped(workspace, at, reach, &[])));
        }
        let sharing = |corners: &[Point]| -> Vec<Address> {
            let is_shared =
                |handle: &Point| corners.iter().any(|corner| (corner - handle).norm() < SAME_POINT);
            let items = workspace
                .items
                .iter()
                .filter(|item| item.has_corners() && item.handles.iter().any(is_shared));
            items.map(|item| item.address.clone()).collect()
        };
        let is_in_selection = workspace
            .items
            .iter()
            .any(|item| item.contains(at) && workspace.selection.contains(&item.address));
        Some(match pick(&workspace.items, at, reach) {
            Some((_, Part::Corner(corner))) => (Drag::Corners(sharing(&[corner]), vec![corner]), corner),
            Some((item, Part::Wall(wall))) => {
                let wall = item.walls[wall];
                let mut corners = vec![wall.a, wall.b];
                let mut entries = sharing(&corners);
                if bends {
                    return Some((Drag::Bend(entries, [wall.a, wall.b]), at));
                }
                // Doors, windows and decals go with their wall.
                for other in &workspace.items {
                    let gap = if other.address.kind() == "decals" {
                        MAX_DECAL_GAP_METRES * workspace.metre()
                    } else {
                        SAME_POINT
                    };
                    if matches!(other.address.kind(), "openings" | "decals")
                        && wall.distance(other.handles[0]) < gap
                    {
                        entries.push(other.address.clone());
                        corners.push(other.handles[0]);
                    }
                }
                (Drag::Corners(entries, corners), at)
            }
            Some((item, Part::Whole)) => {
                if !workspace.selection.contains(&item.address) {
                    workspace.selection = vec![item.address.clone()];
                }
                (Drag::Selection, at)
            }
            _ => (if is_in_selection { Drag::Selection } else { Drag::Box }, at),
        })
    }

    fn follow_drag(
        &mut self,
        ui: &Ui,
        response: &Response,
        workspace: &mut Workspace,
        view: PlanView,
        at: Point,
    ) {
        let (origin, modifiers, cancels) =
            ui.input(|input| (input.pointer.press_origin(), input.modifiers, input.key_pressed(Key::Escape)));
        if let (true, Some(origin)) = (response.drag_started_by(PointerButton::Primary), origin) {
            self.drag = Self::start_drag(workspace, view.to_map(origin), view.reach(), modifiers.alt);
        }
        let Some((drag, start)) = &self.drag else { return };
        let is_finished = !response.dragged();
        let shift = workspace.on_grid(Point::from(at - start)).coords;
        match drag {
            _ if cancels => workspace.project.preview(|_| {}),
            Drag::Selection => workspace
                .project
                .preview(|draft| move_entries(draft, &workspace.selection, Motion::shift(shift))),
            Drag::Corners(entries, corners) => {
                let shift = if corners.len() == 1 {
                    snapped(workspace, at, view.reach(), entries) - start
                } else {
                    shift
                };
                workspace.project.preview(|draft| move_corners(draft, entries, corners, shift));
            }
            Drag::Bend(entries, ends) => {
                workspace.project.preview(|draft| bend_wall(draft, entries, *ends, at))
            }
            Drag::Tool if is_finished => {
                workspace.use_tool(&[*start, snapped(workspace, at, view.reach(), &[])])
            }
            Drag::Box if is_finished => {
                let area = Bounds::at(*start).union(Bounds::at(at));
                let kept =
                    if modifiers.shift { std::mem::take(&mut workspace.selection) } else { Vec::new() };
                let inside = workspace
                    .items
                    .iter()
                    .filter(|item| area.contains(&item.bounds) || kept.contains(&item.address));
                workspace.selection = inside.map(|item| item.address.clone()).collect();
            }
            Drag::Tool | Drag::Box => {}
        }
        if is_finished || cancels {
            workspace.project.commit();
            self.drag = None;
        }
    }

    /// Draws the shape that is being made, or else what a press would grab, and the measurements.
    fn draw_gesture(&self, painter: &PlanPainter, workspace: &Workspace, at: Point) {
        let stroke = Stroke::new(2.0, HIGHLIGHT);
        let point = snapped(workspace, at, painter.view.reach(), &[]);
        let path = |points: &[Point]| {
            points.windows(2).for_each(|ends| painter.curve(Curve::arc(ends[0], ends[1], 0.0), stroke))
        };
        let rectangle = |a: Point, b: Point| path(&[a, Point::new(b.x, a.y), b, Point::new(a.x, b.y), a]);
        let measure = |from: Point| {
            let line = point - from;
            format!("{:.2} at {:.0}°", line.norm(), line.y.atan2(line.x).to_degrees().rem_euclid(360.0))
        };
        let text = match (&self.drag, workspace.tool) {
            (Some((Drag::Box, start)), _) => return rectangle(*start, at),
            (Some((Drag::Tool, start)), Tool::Room | Tool::Slab) => {
                rectangle(*start, point);
                let size = (point - start).abs().map(tidy_number);
                format!("{} × {}", size.x, size.y)
            }
            (Some((Drag::Tool, start)), Tool::Circle) => {
                let opposite = start - (point - start);
                [(point, opposite), (opposite, point)]
                    .into_iter()
                    .for_each(|(a, b)| painter.curve(Curve::arc(a, b, 180.0), stroke));
                format!("radius {:.2}", (point - start).norm())
            }
            (Some((Drag::Tool, start)), _) => {
                path(&[*start, point]);
                measure(*start)
            }
            (Some((_, start)), _) => measure(workspace.on_grid(*start)),
            (None, Tool::Select) => {
                match pick(&workspace.items, at, painter.view.reach()) {
                    Some((item, Part::Wall(wall))) => painter.curve(item.walls[wall], stroke),
                    Some((_, Part::Corner(corner))) => painter.marker(corner, None, HIGHLIGHT),
                    _ => {}
                }
                return;
            }
            (None, _) => {
                path(&[&self.clicks[..], &[point]].concat());
                painter.marker(point, None, HIGHLIGHT);
                self.clicks.last().map_or_else(|| format_point(point), |&last| measure(last))
            }
        };
        painter.note(at, text);
    }
}
