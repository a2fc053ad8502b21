//! One frame of the editor: its input goes in, and its pixels come out. Nothing here waits or touches a device.

use std::path::Path;

use egui::{
    CentralPanel, Color32, Context, Event, Id, Key, Modal, Modifiers, OutputCommand, Panel, RawInput, Ui,
};
use egui_software_backend::{BufferMutRef, ColorFieldOrder, EguiSoftwareRender};

use super::background::Background;
use super::plan::Plan;
use super::properties::Properties;
use super::view::View;
use super::{help, menus, problems};
use crate::editor::commands::Command;
use crate::editor::images::add_image;
use crate::editor::project::Project;
use crate::editor::workspace::{Request, Workspace};
use crate::ui::DrawList;
use crate::{Frame, Map, Pose, Renderer};

pub struct Editor {
    workspace: Workspace,
    plan: Plan,
    view: View,
    properties: Properties,
    is_asking_to_save: bool,
    context: Context,
    painter: EguiSoftwareRender,
    shapes: DrawList,
    /// The window's pixels row by row, which is how the UI library draws them.
    rows: Vec<[u8; 4]>,
}

impl Editor {
    pub fn open(path: &Path) -> Result<Self, String> {
        let context = Context::default();
        context.set_theme(egui::Theme::Dark);
        context.global_style_mut(|style| {
            style.visuals.panel_fill = Color32::TRANSPARENT;
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(180);
        });
        Ok(Self {
            workspace: Workspace::open(path)?,
            plan: Plan::default(),
            view: View::default(),
            properties: Properties::default(),
            is_asking_to_save: false,
            context,
            painter: EguiSoftwareRender::new(ColorFieldOrder::Rgba).with_caching(false),
            shapes: DrawList::default(),
            rows: Vec::new(),
        })
    }

    /// Returns the text that was last copied, which the window keeps in step with the system's clipboard.
    pub fn clipboard(&mut self) -> &mut String {
        &mut self.workspace.clipboard
    }

    /// Returns whether a build is on its way, and so [`poll`](Self::poll) should be called again soon.
    pub fn is_compiling(&self) -> bool {
        self.workspace.is_compiling()
    }

    pub fn title(&self) -> String {
        let project = &self.workspace.project;
        let state = if project.is_modified() { " (unsaved)" } else { "" };
        format!("{:.80}{state} - Sectorcast", crate::map::escaped(&project.path(0).to_string_lossy()))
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
        if self.workspace.project.has_outside_changes() {
            // A drag or a field that is in use would go on changing whichever entry has taken the old one's place.
            let selection = self.workspace.selection.clone();
            self.plan.cancel_gesture();
            self.workspace.project.preview(|_| {});
            self.workspace.keeping_selection(Project::load_outside_changes);
            if self.workspace.selection != selection {
                self.properties.cancel_typing();
            }
            return true;
        }
        self.workspace.take_builds() || self.context.has_requested_repaint()
    }

    /// Acts as the Quit command does, for the window's close button.
    pub fn ask_to_quit(&mut self) {
        self.workspace.request = Some(Request::Quit);
    }

    /// Shows a message in the status line, after any that is there.
    pub fn say(&mut self, message: String) {
        let earlier = self.workspace.project.notice.take().map(|notice| notice + " ");
        self.workspace.say(earlier.unwrap_or_default() + &message);
    }

    /// Returns the map as it is being edited, and the pose of the 3D view, for playing from there.
    pub fn map_and_pose(&self) -> (Map, Pose) {
        let earlier = self.workspace.build.as_ref().map(|build| &build.map);
        (self.workspace.project.snapshot().compile(earlier), self.view.pose())
    }

    /// Moves the 3D view to where the player stopped.
    pub fn look_from(&mut self, camera: crate::Camera) {
        self.view.look_from(camera);
    }

    /// Handles the input, draws the whole window into `frame`, and returns anything that the window has to do.
    pub fn step(
        &mut self,
        mut input: RawInput,
        renderer: &mut Renderer,
        frame: &mut Frame,
    ) -> Option<Request> {
        if self.context.egui_wants_keyboard_input() {
            let commands: Vec<Event> =
                input.events.iter().filter_map(|event| self.clipboard_command(event)).collect();
            input.events.extend(commands);
        }
        self.workspace.take_builds();
        let mut request = None;
        let mut shapes = std::mem::take(&mut self.shapes);
        let mut background = Background { frame, renderer, shapes: &mut shapes, pixels_per_point: 1.0 };
        let output = self.context.clone().run_ui(input, |ui| {
            background.pixels_per_point = ui.pixels_per_point().into();
            background.clear();
            self.run_keys(ui);
            self.lay_out(ui, &mut background);
            request = request.or(self.confirmed_request(ui));
        });
        background.finish();
        self.shapes = shapes;
        for command in output.platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.workspace.clipboard = text;
            }
        }

        let widgets = self.context.tessellate(output.shapes, output.pixels_per_point);
        let [width, height] = frame.size().map(|side| side as usize);
        self.rows.resize(width * height, [0; 4]);
        frame.write_rgba(self.rows.as_flattened_mut());
        let mut buffer = BufferMutRef::new(&mut self.rows, width, height);
        self.painter.render(&mut buffer, &widgets, &output.textures_delta, output.pixels_per_point);
        frame.read_rgba(&self.rows);
        request
    }

    /// Returns the event with which a text field cuts, copies or pastes, if a key asks for that.
    fn clipboard_command(&self, event: &Event) -> Option<Event> {
        let Event::Key { key, pressed: true, modifiers: Modifiers { command: true, .. }, .. } = event else {
            return None;
        };
        match key {
            Key::X => Some(Event::Cut),
            Key::C => Some(Event::Copy),
            Key::V => Some(Event::Paste(self.workspace.clipboard.clone())),
            _ => None,
        }
    }

    fn run_keys(&mut self, ui: &Ui) {
        let workspace = &mut self.workspace;
        let is_cancelling = (self.plan.is_in_use() || egui::Popup::is_any_open(ui.ctx()))
            && ui.input(|input| input.key_pressed(Key::Escape));
        if ui.ctx().egui_wants_keyboard_input() {
            // Saving has to work while a field is being typed in, and to include what is typed.
            if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S)) {
                self.properties.finish_typing(workspace);
                Command::Save.run(workspace);
            }
        } else if !self.is_asking_to_save && !is_cancelling && !ui.input(|input| input.pointer.any_down()) {
            menus::run_keys(ui, workspace);
        }
        workspace.refresh();
    }

    fn lay_out(&mut self, ui: &mut Ui, background: &mut Background) {
        let Self { workspace, plan, view, properties, .. } = self;
        Panel::top("menus").show_inside(ui, |ui| menus::show(ui, workspace));
        Panel::bottom("status").show_inside(ui, |ui| menus::show_status(ui, workspace));
        let is_view_large = workspace.layout.is_view_large;
        let mut clicked_problem = None;
        let mut show_plan_or_view = |ui: &mut Ui, workspace: &mut Workspace, is_view: bool| {
            if is_view {
                view.show(ui, workspace, background);
            } else if let Some(point) = plan.show(ui, workspace, background, view.position()) {
                view.go_to(point, workspace);
                ui.ctx().request_repaint();
            }
        };
        Panel::right("details").default_size(0.4 * ui.available_width()).show_inside(ui, |ui| {
            let height = 0.55 * ui.available_height();
            Panel::top("picture")
                .exact_size(height)
                .show_inside(ui, |ui| show_plan_or_view(ui, workspace, !is_view_large));
            CentralPanel::default().show_inside(ui, |ui| properties.show(ui, workspace));
        });
        Panel::bottom("problems")
            .exact_size(84.0)
            .show_inside(ui, |ui| clicked_problem = problems::show(ui, workspace));
        CentralPanel::no_frame().show_inside(ui, |ui| show_plan_or_view(ui, workspace, is_view_large));
        if let Some(point) = clicked_problem {
            plan.centre_on(point);
        }
        help::show(ui, &mut workspace.layout.shows_help);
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
