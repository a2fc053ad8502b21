//! The state that the editor's panels share: the project, its latest build, the selection and the current tool.

use std::path::Path;

use super::compiler::{Build, Compiler};
use super::draft::Address;
use super::items::{Item, items_in};
use super::operations::Clipboard;
use super::project::Project;
use super::tools::{Setting, Tool};
use crate::World;
use crate::geometry::{Bounds, Point};
use crate::map::KeyPath;

/// Something that only the window can do for the editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Play,
    Quit,
}

pub struct Workspace {
    pub project: Project,
    compiler: Compiler,
    /// The latest build, which may be a little behind the draft.
    pub build: Option<Build>,

    /// The revisions of the draft that `items` shows, and that the compiler was last given.
    shown_revision: Option<u64>,
    compiled_revision: Option<u64>,
    /// The entries that are on the plan.
    pub items: Vec<Item>,
    pub selection: Vec<Address>,
    pub clipboard: Clipboard,
    pub tool: Tool,
    /// The file that new entries go in.
    pub target_file: usize,
    pub thing_kind: String,
    pub prefab: String,
    /// The material that a click in the 3D view paints, if any.
    pub brush: Option<String>,
    pub grid_metres: f64,
    /// If it is set, the plan shows only the entries that reach this height.
    pub storey: Option<f64>,
    pub request: Option<Request>,
}

impl Workspace {
    pub fn open(path: &Path) -> Result<Self, String> {
        let mut workspace = Self {
            project: Project::open(path)?,
            compiler: Compiler::start(),
            build: None,

            shown_revision: None,
            compiled_revision: None,
            items: Vec::new(),
            selection: Vec::new(),
            clipboard: Clipboard::new(),
            tool: Tool::Select,
            target_file: 0,
            thing_kind: "lamp".into(),
            prefab: "column".into(),
            brush: None,
            grid_metres: 0.5,
            storey: None,
            request: None,
        };
        workspace.refresh();
        if workspace.items.is_empty() {
            workspace.tool = Tool::Room;
        }
        Ok(workspace)
    }

    /// Brings the items and the build up to date with the draft, without waiting for the compiler.
    pub fn refresh(&mut self) {
        let revision = Some(self.project.revision);
        if self.shown_revision != revision {
            self.shown_revision = revision;
            self.items = items_in(self.project.draft(), &self.project.included_files());
            self.items.retain(|item| self.storey.is_none_or(|z| item.heights.contains(z)));
            self.selection.retain(|entry| self.project.draft().get(entry).is_object());
        }
        if let Some(build) = self.compiler.take_result() {
            self.build = Some(build);
        }
        if self.compiled_revision != revision && !self.compiler.is_busy {
            self.compiled_revision = revision;
            self.compiler.request(self.project.snapshot());
        }
    }

    /// Returns the world of the latest build, if that has any valid sectors.
    pub fn world(&self) -> Option<&World> {
        self.build.as_ref()?.world.as_ref()
    }

    pub fn is_compiling(&self) -> bool {
        self.compiler.is_busy
    }

    pub fn set_storey(&mut self, storey: Option<f64>) {
        self.storey = storey;
        self.shown_revision = None;
    }

    pub fn say(&mut self, message: impl Into<String>) {
        self.project.notice = Some(message.into());
    }

    /// Returns the number of map units in a metre.
    pub fn metre(&self) -> f64 {
        self.project.draft().0[0]["scale"].as_f64().filter(|scale| *scale > 0.0).unwrap_or(1.0)
    }

    pub fn grid(&self) -> f64 {
        self.grid_metres * self.metre()
    }

    pub fn on_grid(&self, point: Point) -> Point {
        point.map(|coordinate| (coordinate / self.grid()).round() * self.grid())
    }

    pub fn selection_bounds(&self) -> Option<Bounds> {
        let selected = self.items.iter().filter(|item| self.selection.contains(&item.address));
        selected.map(|item| item.bounds).reduce(|a, b| a.union(b))
    }

    /// Converts a place in the files of the latest build to an address.
    pub fn address_in_build(&self, file: usize, path: KeyPath) -> Option<Address> {
        let name = &self.build.as_ref()?.map.source.source_map.files.get(file)?.text.name;
        Some(Address { file: self.project.index_of(name.as_ref())?, path })
    }

    /// Uses the current tool at some points, and selects what it adds.
    pub fn use_tool(&mut self, points: &[Point]) {
        let scene = self.world().map(|world| world.scene());
        let floor = scene.zip(points.first()).and_then(|(scene, &at)| {
            let sector = scene.level.locate(scene.state, at, self.storey, None)?.sector;
            Some(scene.state.sectors[sector].floor.plane.at(at))
        });
        let setting = Setting {
            file: self.target_file,
            sectors: self.items.iter().filter(|item| item.address.kind() == "sectors").collect(),
            floor: floor.unwrap_or(0.0),
            metre: self.metre(),
            choice: if self.tool == Tool::Prefab { &self.prefab } else { &self.thing_kind },
        };
        match self.project.edit(|draft| self.tool.apply(draft, points, &setting)) {
            Ok(added) => self.selection = vec![added],
            Err(message) => self.say(message),
        }
    }
}
