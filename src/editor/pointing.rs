//! What the pointer finds on the plan, what it snaps to, and what a click there does.

use super::connections::{connect_trigger, link_walls};
use super::draft::{Address, Entries};
use super::items::{Item, SAME_POINT};
use super::operations::{remove_corner, split_wall};
use super::tools::Tool;
use super::workspace::Workspace;
use crate::geometry::{Bounds, Point};

/// A point of the plan, and the distance from which it grabs or snaps to something.
#[derive(Clone, Copy)]
pub struct Pointer {
    pub at: Point,
    pub reach: f64,
}

/// The part of an item that is under the pointer.
#[derive(Clone, Copy)]
pub enum Part {
    Whole,
    Corner(Point),
    Wall(usize),
    Inside,
}

impl Pointer {
    fn nearby(self, items: &[Item]) -> impl Iterator<Item = &Item> + Clone {
        items.iter().filter(move |item| item.bounds.expanded(self.reach).intersects(&Bounds::at(self.at)))
    }

    /// Returns what is here. Markers come first, then corners, then walls, and then the smallest shape around it.
    pub fn pick(self, items: &[Item]) -> Option<(&Item, Part)> {
        let Self { at, reach } = self;
        let ranked = self.nearby(items).filter_map(|item| {
            let corner = nearest(item.handles.iter().map(|&handle| ((handle - at).norm(), handle)), reach);
            let wall = nearest(item.walls.iter().map(|wall| wall.distance(at)).zip(0..), reach);
            let (rank, distance, part) = match (corner, wall) {
                (Some((distance, _)), _) if !item.has_corners() => (0, distance, Part::Whole),
                (Some((distance, corner)), _) => (1, distance, Part::Corner(corner)),
                (_, Some((distance, wall))) if item.has_corners() => (2, distance, Part::Wall(wall)),
                (_, Some((distance, _))) => (2, distance, Part::Whole),
                _ => item.contains(at).then_some((3, 0.0, Part::Inside))?,
            };
            Some(((rank, (distance / SAME_POINT) as u64), item, part))
        });
        let best = ranked.min_by(|a, b| a.0.cmp(&b.0).then(a.1.size().total_cmp(&b.1.size())));
        best.map(|(_, item, part)| (item, part))
    }

    /// Returns a corner nearby, or else the nearest point of the grid, moved onto any wall nearby. `moving` is left out.
    pub fn snapped(self, workspace: &Workspace, moving: &Entries) -> Point {
        let Self { at, reach } = self;
        let shapes =
            self.nearby(&workspace.items).filter(|item| !item.is_marker() && !moving.contains(&item.address));
        let corners = shapes.clone().flat_map(|item| &item.handles);
        if let Some((_, corner)) = nearest(corners.map(|&corner| ((corner - at).norm(), corner)), reach) {
            return corner;
        }
        let on_grid = workspace.on_grid(at);
        let walls = shapes.flat_map(|item| &item.walls).map(|wall| (wall.distance(at), wall));
        nearest(walls, reach).map_or(on_grid, |(_, wall)| wall.nearest(on_grid))
    }

    /// Selects what is here. With `toggles`, it is added to the selection or taken out of it.
    pub fn select(self, workspace: &mut Workspace, toggles: bool) {
        let picked = self.pick(&workspace.items).map(|(item, part)| (item.address.clone(), part));
        workspace.selected_wall = None;
        match picked {
            Some((entry, _)) if toggles => {
                if !workspace.selection.shift_remove(&entry) {
                    workspace.selection.insert(entry);
                }
            }
            Some((entry, Part::Inside)) => {
                workspace.selection = [self.next_shape(workspace).unwrap_or(entry)].into()
            }
            Some((entry, part)) => {
                if let (Part::Wall(wall), "sectors") = (part, entry.kind()) {
                    workspace.selected_wall = Some((entry.clone(), wall));
                }
                workspace.selection = [entry].into();
            }
            None if toggles => {}
            None => workspace.selection.clear(),
        }
    }

    /// If the selection is one of several equal shapes that are the smallest here, returns the next of them.
    fn next_shape(self, workspace: &Workspace) -> Option<Address> {
        let around = || workspace.items.iter().filter(|item| item.contains(self.at));
        let smallest = around().map(Item::size).reduce(f64::min)?;
        let stack: Vec<&Item> = around().filter(|item| item.size() == smallest).collect();
        let selected = stack.iter().position(|item| workspace.selection.iter().eq([&item.address]))?;
        Some(stack[(selected + 1) % stack.len()].address.clone())
    }

    /// Splits a wall, removes a corner, or opens the prefab of an instance.
    pub fn double_click(self, workspace: &mut Workspace) {
        let point = self.snapped(workspace, &Entries::new());
        let Some((item, part)) = self.pick(&workspace.items) else { return };
        match part {
            Part::Wall(wall) => workspace.project.edit(|draft| split_wall(draft, &item.address, wall, point)),
            Part::Corner(corner) => {
                let entries = self.nearby(&workspace.items).map(|item| item.address.clone()).collect();
                workspace.project.edit(|draft| remove_corner(draft, &entries, corner));
            }
            Part::Whole if item.address.kind() == "instances" => {
                workspace.selection = [item.address.clone()].into();
                workspace.open_prefab().unwrap_or_else(|message| workspace.say(message));
            }
            Part::Whole | Part::Inside => {}
        }
    }

    /// Uses the Trigger tool or the Link tool, from what is at `first` to what is here.
    pub fn connect_from(self, first: Point, workspace: &mut Workspace) {
        let ends = [Self { at: first, ..self }, self].map(|end| end.pick(&workspace.items));
        let outcome = match (workspace.tool, ends) {
            (Tool::Trigger, [Some((source, _)), Some((target, _))]) => {
                workspace.selection = [source.address.clone()].into();
                workspace.project.edit(|draft| connect_trigger(draft, &source.address, &target.address))
            }
            (Tool::Link, [Some((first, Part::Wall(from))), Some((second, Part::Wall(to)))]) => workspace
                .project
                .edit(|draft| link_walls(draft, (&first.address, from), (&second.address, to))),
            _ => Err("One of the two clicks missed."),
        };
        workspace.say(outcome.err().unwrap_or("Connected."));
    }
}

/// Returns the candidate with the least distance, if that is within reach.
fn nearest<T>(candidates: impl Iterator<Item = (f64, T)>, reach: f64) -> Option<(f64, T)> {
    candidates.filter(|(distance, _)| *distance < reach).min_by(|a, b| a.0.total_cmp(&b.0))
}
