//! One frame of the editor: its input goes in, and its pixels come out. Nothing here waits or touches a device.

use std::path::Path;

use egui::{CentralPanel, Context, Id, Key, Modal, Modifiers, Panel, RawInput, Ui};
use egui_software_backend::{BufferMutRef, ColorFieldOrder, EguiSoftwareRender};

use super::plan::Plan;
use super::properties::Properties;
use super::view::View;
use super::{menus, problems};
use crate::editor::commands::Command;
use crate::editor::images::add_image;
use crate::editor::workspace::{Request, Workspace};
use crate::{Frame, Map, OpenOptions, Pose, Renderer};

pub struct Editor {
    workspace: Workspace,
    plan: Plan,
    view: View,
    properties: Properties,
    is_asking_to_save: bool,
    context: Context,
    painter: EguiSoftwareRender,
    pixels: Vec<[u8; 4]>,
}

impl Editor {
    pub fn open(path: &Path) -> Result<Self, String> {
        let context = Context::default();
        context.set_theme(egui::Theme::Dark);
        Ok(Self {
            workspace: Workspace::open(path)?,
            plan: Plan::default(),
            view: View::default(),
            properties: Properties::default(),
            is_asking_to_save: false,
            context,
            painter: EguiSoftwareRender::new(ColorFieldOrder::Rgba).with_caching(false),
            pixels: Vec::new(),
        })
    }

    pub fn title(&self) -> String {
        let project = &self.workspace.project;
        let state = if project.is_modified() { " (unsaved)" } else { "" };
        format!("{:.80}{state} - Sectorcast", crate::map::escaped(&project.path(0).to_string_lossy()))
    }

    /// Returns whether the keys should type into a text field.
    pub fn wants_text(&self) -> bool {
        self.context.egui_wants_keyboard_input()
    }

    /// Returns the factor by which the user has enlarged the whole interface.
    pub fn zoom(&self) -> f32 {
        self.context.zoom_factor()
    }

    /// Makes a material of an image that was dropped on the window, and takes it as the brush.
    pub fn drop_file(&mut self, path: &Path) {
        let workspace = &mut self.workspace;
        match add_image(&mut workspace.project, workspace.target_file, path) {
            Ok(name) => {
                workspace.say(format!("Click a surface in the 3D view to paint it with {name:?}."));
                workspace.brush = Some(name);
            }
            Err(message) => workspace.say(message),
        }
    }

    /// Loads any changes from outside, and returns whether a frame would differ from the last even without input.
    pub fn poll(&mut self) -> bool {
        if self.workspace.project.load_outside_changes() {
            self.workspace.selection.clear();
            return true;
        }
        self.workspace.is_compiling() || self.context.has_requested_repaint()
    }

    /// Acts as the Quit command does, for the window's close button.
    pub fn ask_to_quit(&mut self) {
        self.workspace.request = Some(Request::Quit);
    }

    pub fn say(&mut self, message: String) {
        self.workspace.say(message);
    }

    /// Returns the map as it is being edited, and the pose of the 3D view, for playing from there.
    pub fn map_and_pose(&self) -> (Map, Pose) {
        let snapshot = self.workspace.project.snapshot();
        let options = OpenOptions { files: snapshot.file_source(), ..OpenOptions::default() };
        let previous = self.workspace.build.as_ref().map(|build| &*build.map);
        (Map::open_sharing_images(snapshot.path(), &options, previous), self.view.pose())
    }

    /// Moves the 3D view to where the player stopped.
    pub fn look_from(&mut self, camera: crate::Camera) {
        self.view.look_from(camera);
    }

    /// Handles the input, draws the whole window into `frame`, and returns anything that the window has to do.
    pub fn step(&mut self, input: RawInput, renderer: &mut Renderer, frame: &mut Frame) -> Option<Request> {
        let mut request = None;
        let output = self.context.clone().run_ui(input, |ui| {
            self.lay_out(ui, renderer);
            request = request.or(self.confirmed_request(ui));
        });
        let shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
        let [width, height] = frame.size().map(|side| side as usize);
        self.pixels.resize(width * height, [0; 4]);
        let mut buffer = BufferMutRef::new(&mut self.pixels, width, height);
        self.painter.render(&mut buffer, &shapes, &output.textures_delta, output.pixels_per_point);
        frame.read_rgba(&self.pixels);
        request
    }

    fn lay_out(&mut self, ui: &mut Ui, renderer: &mut Renderer) {
        let Self { workspace, plan, view, properties, .. } = self;
        if !self.is_asking_to_save
            && !ui.ctx().egui_wants_keyboard_input()
            && !ui.input(|input| input.pointer.any_down())
        {
            menus::run_keys(ui, workspace);
        }
        // Saving has to work while a field is being typed in, and to include what is typed.
        if ui.ctx().egui_wants_keyboard_input()
            && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S))
        {
            properties.finish_typing(workspace);
            Command::Save.run(workspace);
        }
        workspace.refresh();
        Panel::top("menus").show_inside(ui, |ui| menus::show(ui, workspace));
        Panel::bottom("status").show_inside(ui, |ui| menus::show_status(ui, workspace));
        Panel::right("details").default_size(0.4 * ui.available_width()).show_inside(ui, |ui| {
            let view_height = 0.55 * ui.available_height();
            Panel::top("view")
                .exact_size(view_height)
                .show_inside(ui, |ui| view.show(ui, workspace, renderer));
            CentralPanel::default().show_inside(ui, |ui| properties.show(ui, workspace));
        });
        Panel::bottom("problems").exact_size(84.0).show_inside(ui, |ui| {
            if let Some(point) = problems::show(ui, workspace) {
                plan.centre_on(point);
            }
        });
        CentralPanel::no_frame().show_inside(ui, |ui| {
            if let Some(point) = plan.show(ui, workspace, view.position()) {
                view.go_to(point, workspace);
            }
        });
        workspace.refresh();
    }

    /// Returns the workspace's request. A request to quit waits until the user has decided about any unsaved work.
    fn confirmed_request(&mut self, ui: &Ui) -> Option<Request> {
        let workspace = &mut self.workspace;
        match workspace.request.take() {
            Some(Request::Quit) if workspace.project.is_modified() => self.is_asking_to_save = true,
            Some(request) => return Some(request),
            None => {}
        }
        let mut quits = false;
        if self.is_asking_to_save {
            let modal = Modal::new(Id::new("quit")).show(ui.ctx(), |ui| {
                ui.heading("Save your changes?");
                ui.horizontal(|ui| ["Save", "Don't save", "Cancel"].map(|label| ui.button(label).clicked()))
                    .inner
            });
            let [saves, discards, cancels] = modal.inner;
            if saves {
                Command::Save.run(workspace);
            } else if discards {
                workspace.project.discard();
            }
            quits = discards || (saves && !workspace.project.is_modified());
            self.is_asking_to_save = !(saves || cancels || modal.should_close());
        }
        quits.then_some(Request::Quit)
    }
}
