//! The state that the editor's panels share: the project, its latest build, the selection and the current tool.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::compiler::{Build, Compiler, Progress};
use super::draft::{Address, Entries};
use super::items::{Item, items_in};
use super::project::Project;
use super::tools::{Tool, ToolContext};
use crate::geometry::{Bounds, Point};
use crate::map::document::Instance;
use crate::map::{KeyPath, Placement};
use crate::{Map, World};

/// Something that only the window can do for the editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Play,
    Quit,
}

/// A prefab that is being edited where one of its instances stands.
pub struct OpenPrefab {
    pub name: String,
    root: Address,
    placement: Placement,
}

/// The choices that change what the window shows, and not the map.
#[derive(Default)]
pub struct Layout {
    pub shows_help: bool,
    /// Whether the 3D view and the plan have changed places.
    pub is_view_large: bool,
    /// Whether the plan is to be zoomed so that it shows everything.
    pub wants_whole_plan: bool,
}

pub struct Workspace {
    pub project: Project,
    compiler: Compiler,
    /// The latest build, which may be a little behind the draft, and the latest one whose problems are known.
    pub build: Option<Arc<Build>>,
    pub checked_build: Option<Arc<Build>>,
    /// The revisions of the draft that `items` shows, and that the compiler was last given.
    shown_revision: Option<u64>,
    requested_revision: Option<u64>,
    /// The entries that are on the plan.
    pub items: Vec<Item>,
    pub selection: Entries,
    /// The wall that the selection was made by, as its entry and its index in the outline.
    pub selected_wall: Option<(Address, usize)>,
    /// The prefabs that have been opened, each from inside the one before it. The plan edits the last.
    pub open_prefabs: Vec<OpenPrefab>,
    pub clipboard: String,
    /// The point of the plan that the pointer is over.
    pub pointer: Option<Point>,
    pub tool: Tool,
    /// The file that new entries go in, unless a prefab is open.
    pub target_file: usize,
    pub thing_kind: String,
    pub prefab: String,
    /// The material that a click in the 3D view paints, if any.
    pub brush: Option<String>,
    pub grid_metres: f64,
    /// If it is set, the plan shows only the entries that reach this height.
    pub storey: Option<f64>,
    pub layout: Layout,
    pub request: Option<Request>,
}

impl Workspace {
    pub fn open(path: &Path) -> Result<Self, String> {
        let mut workspace = Self {
            project: Project::open(path)?,
            compiler: Compiler::start(),
            build: None,
            checked_build: None,
            shown_revision: None,
            requested_revision: None,
            items: Vec::new(),
            selection: Entries::new(),
            selected_wall: None,
            open_prefabs: Vec::new(),
            clipboard: String::new(),
            pointer: None,
            tool: Tool::Select,
            target_file: 0,
            thing_kind: "lamp".into(),
            prefab: "column".into(),
            brush: None,
            grid_metres: 0.5,
            storey: None,
            layout: Layout::default(),
            request: None,
        };
        workspace.refresh();
        if workspace.items.is_empty() {
            workspace.tool = Tool::Room;
        }
        Ok(workspace)
    }

    /// Brings the items up to date with the draft, and asks for it to be compiled.
    pub fn refresh(&mut self) {
        let revision = Some(self.project.revision);
        if self.requested_revision != revision {
            self.requested_revision = revision;
            self.compiler.request(self.project.snapshot());
        }
        if self.shown_revision != revision {
            self.shown_revision = revision;
            let draft = self.project.draft();
            self.open_prefabs.retain(|prefab| draft.get(&prefab.root).is_object());
            let roots = match self.open_prefabs.last() {
                Some(prefab) => vec![prefab.root.clone()],
                None => self.project.included_files().into_iter().map(Address::of_file).collect(),
            };
            self.items = items_in(draft, &roots);
            self.selection.retain(|entry| draft.get(entry).is_object());
            if let Some(z) = self.storey {
                self.keep_storey(z);
            }
        }
    }

    /// Takes whatever the compiler has finished, without waiting, and returns whether there was anything.
    pub fn take_builds(&mut self) -> bool {
        let mut has_new_build = false;
        while let Some(progress) = self.compiler.take_progress() {
            has_new_build = true;
            match progress {
                Progress::Compiled(build) => self.build = Some(build),
                Progress::Checked(build) => self.checked_build = Some(build),
            }
        }
        if has_new_build && self.storey.is_some() {
            self.shown_revision = None;
        }
        has_new_build
    }

    /// Runs something that replaces the text, such as undo, and keeps the same entries selected if it moves them.
    pub fn keeping_selection<T>(&mut self, change: impl FnOnce(&mut Project) -> T) -> T {
        let list_of = |project: &Project, entry: &Address| {
            let (list, _) = entry.split()?;
            Some((project.draft().get(&list).as_array()?.len(), list))
        };
        let before: Vec<_> = (self.selection.iter())
            .map(|entry| {
                (entry.clone(), list_of(&self.project, entry), self.project.draft().get(entry).clone())
            })
            .collect();
        let result = change(&mut self.project);
        let draft = self.project.draft();
        let follow = |(entry, old_list, value): (Address, Option<(usize, Address)>, Value)| {
            if list_of(&self.project, &entry) == old_list {
                return Some(entry);
            }
            let (_, list) = old_list?;
            Some(list.index(draft.get(&list).as_array()?.iter().position(|other| *other == value)?))
        };
        self.selection = before.into_iter().filter_map(follow).collect();
        result
    }

    /// Returns the world of the latest build, if that has any valid sectors.
    pub fn world(&self) -> Option<&World> {
        self.build.as_ref()?.world.as_ref()
    }

    /// Returns whether the draft has changed since the build whose problems are known.
    pub fn is_compiling(&self) -> bool {
        self.checked_build.as_ref().is_none_or(|build| build.revision != self.project.revision)
    }

    pub fn set_storey(&mut self, storey: Option<f64>) {
        self.storey = storey;
        self.shown_revision = None;
    }

    /// Returns the file or the prefab that new entries go in.
    pub fn root(&self) -> Address {
        self.open_prefabs.last().map_or(Address::of_file(self.target_file), |prefab| prefab.root.clone())
    }

    /// Returns the transform from the items' coordinates to the map's. It is the identity unless a prefab is open.
    pub fn placement(&self) -> Placement {
        self.open_prefabs.last().map(|prefab| prefab.placement).unwrap_or_default()
    }

    /// Makes the plan edit the prefab of the selected instance.
    pub fn open_prefab(&mut self) -> Result<(), &'static str> {
        let entry = self.selection.iter().find(|entry| entry.kind() == "instances");
        let instance = entry.and_then(|entry| Instance::deserialize(self.project.draft().get(entry)).ok());
        let instance = instance.ok_or("Select an instance first.")?;
        let root = self.project.prefab_root(&instance.prefab);
        let root =
            root.ok_or("A built-in prefab has no shapes to edit. Change the instance's keys instead.")?;
        let placement = Placement::of_instance(&instance).then(&self.placement());
        self.open_prefabs.push(OpenPrefab { name: instance.prefab, root, placement });
        self.selection.clear();
        self.shown_revision = None;
        Ok(())
    }

    pub fn close_prefab(&mut self) {
        self.open_prefabs.pop();
        self.selection.clear();
        self.shown_revision = None;
    }

    pub fn say(&mut self, message: impl Into<String>) {
        self.project.notice = Some(message.into());
    }

    /// Returns the number of map units in a metre.
    pub fn metre(&self) -> f64 {
        let mut scales = self.project.draft().files().iter().filter_map(|file| file["scale"].as_f64());
        scales.find(|scale| *scale > 0.0).unwrap_or(1.0)
    }

    pub fn grid(&self) -> f64 {
        self.grid_metres * self.metre()
    }

    pub fn on_grid(&self, point: Point) -> Point {
        let grid = self.grid();
        point.map(|coordinate| (coordinate / grid).round() * grid)
    }

    pub fn selected_items(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| self.selection.contains(&item.address))
    }

    /// Returns the index of the selected wall, if the selection is still that wall's room alone.
    pub fn wall_of_selection(&self) -> Option<usize> {
        let (room, wall) = self.selected_wall.as_ref()?;
        self.selection.iter().eq([room]).then_some(*wall)
    }

    pub fn selection_bounds(&self) -> Option<Bounds> {
        self.selected_items().map(|item| item.bounds).reduce(Bounds::union)
    }

    /// Converts a place in the files of a compiled map to an address.
    pub fn address_in(&self, map: &Map, file: usize, path: KeyPath) -> Option<Address> {
        let name = &map.source.source_map.files.get(file)?.text.name;
        Some(Address { file: self.project.index_of(name.as_ref())?, path })
    }

    /// Uses the current tool at some points, and selects what it adds.
    pub fn use_tool(&mut self, points: &[Point]) {
        if self.tool == Tool::Start && !self.open_prefabs.is_empty() {
            return self.say("A prefab has no start. Press Esc to go back to the map.");
        }
        let Some((&first, &last)) = points.first().zip(points.last()) else { return };
        let is_outline = matches!(self.tool, Tool::Room | Tool::Polygon | Tool::Slab);
        let middle = points.iter().copied().map(Bounds::at).collect::<Bounds>().centre();
        let context = ToolContext {
            root: &self.root(),
            sectors: self.items.iter().filter(|item| item.address.kind() == "sectors").collect(),
            ground: self.ground_at(if is_outline { middle } else { first }),
            landing: self.landing(first, last),
            metre: self.metre(),
            choice: if self.tool == Tool::Prefab { &self.prefab } else { &self.thing_kind },
        };
        match self.project.edit(|draft| self.tool.apply(draft, points, &context)) {
            Ok(added) => self.selection = [added].into(),
            Err(message) => self.say(message),
        }
    }
}
