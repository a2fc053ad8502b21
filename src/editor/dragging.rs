//! The drags that change the map: moving corners, walls and entries, bending a wall and turning a marker.

use super::draft::{Address, Draft, Entries, number};
use super::items::{Item, SAME_POINT};
use super::motion::Motion;
use super::operations::{bend_wall, move_corners, move_entries};
use super::pointing::{Part, Pointer};
use super::workspace::Workspace;
use crate::geometry::{Bounds, Curve, Point, Vector, degrees_of};

/// A decal that is written within this distance of a wall is taken to be on it.
const MAX_DECAL_GAP_METRES: f64 = 0.3;
const TURN_STEP_DEGREES: f64 = 15.0;

/// The keys that are held when a drag starts.
#[derive(Clone, Copy, Default)]
pub struct DragKeys {
    /// Bends a wall or turns a marker, instead of moving it.
    pub bends: bool,
    /// Leaves the neighbours where they are.
    pub detaches: bool,
}

pub struct Drag {
    kind: DragKind,
    /// The entries that move as a whole.
    whole: Entries,
    /// The other entries that have any of the `corners`, and those corners.
    reshaped: Entries,
    corners: Vec<Point>,
    pub start: Point,
    /// The point that `start` has been taken to, after snapping.
    pub end: Point,
}

#[derive(Clone)]
enum DragKind {
    Corner,
    Wall(Curve),
    Selection,
    Bend(Curve),
    Turn(Address),
}

impl Drag {
    /// Takes hold of what is under the pointer. Returns `None` if there is nothing there that can be dragged.
    pub fn start(workspace: &mut Workspace, pointer: Pointer, keys: DragKeys) -> Option<Self> {
        let (item, part) = pointer.pick(&workspace.items)?;
        let is_in_selection = workspace.selected_items().any(|item| item.contains(pointer.at));
        let is_part_of_group = workspace.selection.len() > 1 && workspace.selection.contains(&item.address);
        let grabbed = item.address.clone();
        let (kind, start) = match part {
            Part::Wall(wall) if keys.bends => {
                (DragKind::Bend(item.walls[wall]), item.walls[wall].nearest(pointer.at))
            }
            Part::Whole if keys.bends && item.angle.is_some() => {
                (DragKind::Turn(item.address.clone()), item.handles[0])
            }
            _ if is_part_of_group => (DragKind::Selection, pointer.at),
            Part::Corner(corner) => (DragKind::Corner, corner),
            Part::Wall(wall) => (DragKind::Wall(item.walls[wall]), pointer.at),
            Part::Whole => {
                workspace.selection = [grabbed.clone()].into();
                (DragKind::Selection, pointer.at)
            }
            Part::Inside => is_in_selection.then_some((DragKind::Selection, pointer.at))?,
        };
        let mut drag = Self {
            kind: kind.clone(),
            whole: Entries::new(),
            reshaped: Entries::new(),
            corners: Vec::new(),
            start,
            end: start,
        };
        let is_neighbour = |other: &Item| !keys.detaches || other.address == grabbed;
        match kind {
            DragKind::Corner => {
                let has_corner =
                    |item: &&Item| item.handles.iter().any(|handle| (handle - start).norm() < SAME_POINT);
                let sharing = workspace
                    .items
                    .iter()
                    .filter(|item| item.has_corners() && is_neighbour(item))
                    .filter(has_corner);
                drag.reshaped = sharing.map(|item| item.address.clone()).collect();
                drag.corners = vec![start];
            }
            DragKind::Wall(wall) | DragKind::Bend(wall) => drag.attach(workspace, &[wall], is_neighbour),
            DragKind::Selection => {
                drag.whole = workspace.selection.clone();
                let rooms = workspace.selected_items().filter(|item| item.address.kind() == "sectors");
                for room in rooms.filter(|_| !keys.detaches) {
                    // A storey above or below has the same corners without being joined to the room.
                    let is_beside = |other: &Item| {
                        other.heights.bottom < room.heights.top
                            && room.heights.bottom < other.heights.top
                            && other.bounds != room.bounds
                    };
                    drag.attach(workspace, &room.walls, is_beside);
                }
            }
            DragKind::Turn(_) => {}
        }
        Some(drag)
    }

    /// Adds every corner, door, window and decal that lies on some walls to what the drag moves.
    fn attach(&mut self, workspace: &Workspace, walls: &[Curve], is_wanted: impl Fn(&Item) -> bool) {
        let decal_gap = MAX_DECAL_GAP_METRES * workspace.metre();
        let area = walls.iter().map(Curve::bounds).collect::<Bounds>().expanded(decal_gap);
        for item in workspace.items.iter().filter(|item| item.bounds.intersects(&area) && is_wanted(item)) {
            let gap = match item.address.kind() {
                _ if self.whole.contains(&item.address) => continue,
                _ if item.has_corners() => SAME_POINT,
                "openings" => SAME_POINT,
                "decals" => decal_gap,
                _ => continue,
            };
            for &handle in
                item.handles.iter().filter(|&&handle| walls.iter().any(|wall| wall.distance(handle) < gap))
            {
                self.corners.push(handle);
                self.reshaped.insert(item.address.clone());
            }
        }
    }

    /// Shows the result of dragging as far as the pointer. The draft changes only when the snapped position does.
    pub fn preview(&mut self, workspace: &mut Workspace, pointer: Pointer) {
        let steps = workspace.on_grid((pointer.at - self.start).into()).coords;
        let end = match &self.kind {
            DragKind::Corner => pointer.snapped(workspace, &self.reshaped),
            // A wall that runs along an axis only moves across it, which keeps a rectangle rectangular.
            DragKind::Wall(wall) if wall.a.x == wall.b.x => self.start + Vector::x() * steps.x,
            DragKind::Wall(wall) if wall.a.y == wall.b.y => self.start + Vector::y() * steps.y,
            DragKind::Wall(_) | DragKind::Selection => self.start + steps,
            DragKind::Bend(_) | DragKind::Turn(_) => pointer.at,
        };
        if self.end != end {
            self.end = end;
            workspace.project.preview(|draft| self.apply(draft));
        }
    }

    fn apply(&self, draft: &mut Draft) {
        let shift = self.end - self.start;
        match &self.kind {
            DragKind::Bend(wall) => bend_wall(draft, &self.reshaped, [wall.a, wall.b], self.end),
            DragKind::Turn(entry) => {
                let degrees = (degrees_of(shift) / TURN_STEP_DEGREES).round() * TURN_STEP_DEGREES;
                draft.set(&entry.key("angle"), Some(number(degrees.rem_euclid(360.0))));
            }
            DragKind::Corner | DragKind::Wall(_) | DragKind::Selection => {
                move_entries(draft, &self.whole, Motion::shift(shift));
                move_corners(draft, &self.reshaped, &self.corners, shift);
            }
        }
    }

    /// Returns whether a point is where the drag has taken one of its corners.
    pub fn has_moved(&self, point: Point) -> bool {
        let before = point - (self.end - self.start);
        matches!(self.kind, DragKind::Corner | DragKind::Wall(_))
            && self.corners.iter().any(|corner| (corner - before).norm() < SAME_POINT)
    }

    /// Returns the entries whose shapes the drag changes.
    pub fn reshaped(&self) -> &Entries {
        &self.reshaped
    }
}
