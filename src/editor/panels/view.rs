//! The 3D view: the game's own picture of the draft, in which surfaces can be selected, raised and painted.

use std::collections::HashMap;

use egui::{
    Button, Color32, ColorImage, Event, Image, Key, Pos2, Rect, Response, ScrollArea, Sense, TextureHandle,
    TextureOptions, Ui, pos2,
};

use super::plan_drawing::HIGHLIGHT;
use crate::assets::art;
use crate::devtools::pick_in_view;
use crate::editor::surfaces::Surface;
use crate::editor::workspace::Workspace;
use crate::geometry::{Bounds, Point, Vector, heading, left_of};
use crate::level::Scene;
use crate::map::KeyPath;
use crate::query::SurfaceKind;
use crate::render::{DrawOptions, FrameRecord, Waiting};
use crate::{Camera, Frame, Pose, Renderer};

const DEGREES_PER_POINT: f64 = 0.25;
const METRES_PER_SECOND: f64 = 5.0;
const METRES_PER_WHEEL_STEP: f64 = 0.1;
const LIGHT_PER_WHEEL_STEP: f64 = 0.05;
const THUMBNAIL_SIZE: u32 = 28;
/// The surface under the pointer is marked with a dot in every this many pixels each way.
const STIPPLE: usize = 5;
const PALETTE: [&str; 15] = [
    "brick",
    "stone",
    "sandstone",
    "plaster",
    "marble",
    "tiles",
    "wood",
    "metal",
    "cobbles",
    "hedge",
    "carpet",
    "grass",
    "water",
    "lava",
    "sky",
];
const USAGE: &str = "Drag to look, W A S D Q E to fly. Point at a surface to change it.";
const FLAT_USAGE: &str = "Wheel: raise; Shift: slope; Ctrl: light.";
const WALL_USAGE: &str = "Wheel: nudge; Shift: sideways; Ctrl: light.";

#[derive(Default)]
pub struct View {
    /// The camera, once the user has moved it. Until then it is at the player's start.
    moved_camera: Option<Camera>,
    shown_camera: Option<Camera>,
    record: FrameRecord,
    picture: Option<TextureHandle>,
    thumbnails: HashMap<&'static str, TextureHandle>,
}

/// The surface under the pointer.
struct Target {
    surface: Surface,
    description: String,
    material: Option<String>,
    /// The height that a floor or a ceiling would be written with.
    height: f64,
    /// The level of the light in its sector, and the direction that it is seen in.
    light: f64,
    angle: f64,
}

fn is_flat(kind: SurfaceKind) -> bool {
    matches!(kind, SurfaceKind::Floor | SurfaceKind::Ceiling)
}

impl View {
    pub fn position(&self) -> Option<(Point, f64)> {
        self.shown_camera.map(|camera| (Point::new(camera.eye[0], camera.eye[1]), camera.angle))
    }

    /// Returns the pose to start playing from, which is empty if the camera is still at the player's start.
    pub fn pose(&self) -> Pose {
        let pose_of = |Camera { eye: [x, y, z], angle, .. }| Pose {
            at: Some([x, y]),
            z: Some(z),
            angle: Some(angle),
            ..Pose::default()
        };
        self.moved_camera.map(pose_of).unwrap_or_default()
    }

    pub fn look_from(&mut self, camera: Camera) {
        self.moved_camera = Some(camera);
    }

    /// Stands the camera on the floor at a point, if that is in a sector.
    pub fn go_to(&mut self, at: Point, workspace: &Workspace) {
        let Some(world) = workspace.world() else { return };
        let Scene { level, state } = world.scene();
        if let Some((place, camera)) = level.locate(state, at, workspace.storey, None).zip(self.shown_camera)
        {
            let room = state.sectors[place.sector].heights_at(at);
            let z = room.bottom + level.body.eye.min(0.9 * room.height());
            self.moved_camera = Some(Camera { eye: [at.x, at.y, z], sector: place.sector, ..camera });
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, renderer: &mut Renderer) {
        self.show_palette(ui, workspace);
        let caption_height = ui.spacing().interact_size.y + ui.spacing().item_spacing.y;
        let size = (ui.available_size() - egui::vec2(0.0, caption_height)).max(egui::Vec2::splat(1.0));
        let (area, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        self.steer(ui, &response, workspace.metre());
        let pixel = response
            .hover_pos()
            .filter(|_| !response.dragged())
            .map(|position| ((position - area.min) * ui.pixels_per_point()).to_pos2());
        let target = self.draw(ui, area, workspace, renderer, pixel);
        ui.add(egui::Label::new(target.as_ref().map_or(USAGE, |target| &target.description)).truncate());
        if let Some(target) = target {
            act_on(target, ui, &response, workspace);
        }
    }

    fn show_palette(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        // Drawing a built-in texture takes a while, so each frame makes only one thumbnail.
        if let Some(name) = PALETTE.into_iter().find(|name| !self.thumbnails.contains_key(name))
            && let Some(source) = art::image(name)
        {
            let small = image::imageops::thumbnail(&source.image, THUMBNAIL_SIZE, THUMBNAIL_SIZE);
            let image = ColorImage::from_rgba_unmultiplied([THUMBNAIL_SIZE as usize; 2], &small);
            self.thumbnails.insert(name, ui.ctx().load_texture(name, image, TextureOptions::NEAREST));
            ui.ctx().request_repaint();
        }
        let own = workspace.project.draft().names_in("materials");
        let names = PALETTE.into_iter().chain(own.filter(|name| !PALETTE.contains(name)));
        ScrollArea::horizontal().show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.spacing_mut().button_padding = egui::Vec2::splat(2.0);
                ui.set_height(THUMBNAIL_SIZE as f32 + 4.0);
                for name in names {
                    let is_chosen = workspace.brush.as_deref() == Some(name);
                    let button = self
                        .thumbnails
                        .get(name)
                        .map_or(Button::new(name), |thumbnail| Button::new(Image::new(thumbnail)));
                    let advice = format!(
                        "{name}: choose it, and click a surface to paint that. Alt+click picks up a material."
                    );
                    if ui.add(button.selected(is_chosen)).on_hover_text(advice).clicked() {
                        workspace.brush = (!is_chosen).then(|| name.to_owned());
                    }
                }
            });
        });
    }

    fn steer(&mut self, ui: &Ui, response: &Response, metre: f64) {
        let Some(mut camera) = self.shown_camera.filter(|_| response.hovered() || response.dragged()) else {
            return;
        };
        let is_typing = ui.ctx().egui_wants_keyboard_input();
        let [forward, left, up] =
            [(Key::W, Key::S), (Key::A, Key::D), (Key::E, Key::Q)].map(|(more, less)| {
                ui.input(|input| {
                    let axis = f64::from(i8::from(input.key_down(more)) - i8::from(input.key_down(less)));
                    if is_typing || input.modifiers.command {
                        0.0
                    } else {
                        axis * METRES_PER_SECOND * metre * f64::from(input.stable_dt.min(0.1))
                    }
                })
            });
        if response.dragged() || [forward, left, up] != [0.0; 3] {
            camera.angle -= f64::from(response.drag_delta().x) * DEGREES_PER_POINT;
            camera.pitch =
                (camera.pitch - f64::from(response.drag_delta().y) * DEGREES_PER_POINT).clamp(-89.0, 89.0);
            let step = heading(camera.angle) * forward + left_of(heading(camera.angle)) * left;
            camera.eye = [camera.eye[0] + step.x, camera.eye[1] + step.y, camera.eye[2] + up];
            self.moved_camera = Some(camera);
            ui.ctx().request_repaint();
        }
    }

    /// Draws the picture, with the surface at one of its pixels highlighted, and returns that surface.
    fn draw(
        &mut self,
        ui: &Ui,
        area: Rect,
        workspace: &Workspace,
        renderer: &mut Renderer,
        pixel: Option<Pos2>,
    ) -> Option<Target> {
        ui.painter().rect_filled(area, 0.0, Color32::BLACK);
        let world = workspace.world()?;
        let scene = world.scene();
        let camera = *self.shown_camera.insert(self.moved_camera.unwrap_or(world.camera()));
        let [width, height] = [area.width(), area.height()]
            .map(|side| ((side * ui.pixels_per_point()) as u32).clamp(1, Frame::MAX_SIDE));
        let mut frame = Frame::new(width, height);
        let options =
            DrawOptions { record: Some(&mut self.record), waiting: Waiting::Never, ..DrawOptions::default() };
        renderer.draw(scene, &camera, &mut frame, options);
        if renderer.unfinished_lighting().is_some() {
            ui.ctx().request_repaint();
        }

        let mut image =
            ColorImage::from_rgba_premultiplied([width as usize, height as usize], &frame.to_rgba());
        let identity = |x: usize, y: usize| {
            let hit = self.record.pick(scene, x as u32, y as u32)?;
            let step = hit.strip.step(&hit.span);

            Some((hit.span.kind, step.sector, step.wall.filter(|_| !is_flat(hit.span.kind))))
        };
        let pixel = pixel.filter(|pixel| pixel.x < width as f32 && pixel.y < height as f32);
        if let Some(hovered) = pixel.and_then(|pixel| identity(pixel.x as usize, pixel.y as usize)) {
            let dots = (0..image.size[0])
                .step_by(STIPPLE)
                .flat_map(|x| (0..height as usize).step_by(STIPPLE).map(move |y| (x, y)));
            dots.filter(|&(x, y)| identity(x, y) == Some(hovered)).for_each(|dot| image[dot] = HIGHLIGHT);
        }
        let picture = self.picture.insert(ui.ctx().load_texture("view", image, TextureOptions::NEAREST));
        ui.painter().image(
            picture.id(),
            area,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        self.target_at(workspace, scene, pixel?)
    }

    fn target_at(&self, workspace: &Workspace, scene: Scene, pixel: Pos2) -> Option<Target> {
        let map = &workspace.build.as_ref()?.map;
        let (picked, _) = pick_in_view(
            scene,
            &map.compiled.origins,
            &self.record,
            Point::new(pixel.x.into(), pixel.y.into()),
        )?;
        let hit = self.record.pick(scene, pixel.x as u32, pixel.y as u32)?;
        let step = hit.strip.step(&hit.span);
        let (entry, part) = picked.path.0.split_at_checked(2)?;
        let written = map.source.source_map.written(&KeyPath(entry.to_vec()));
        // The parts of a built-in prefab are written nowhere, so they stand for the instance as a whole.
        let is_built_in = written.instance.as_ref().is_some_and(|instance| instance.is_built_in);
        let sector = &scene.state.sectors[step.sector];
        let flat = if hit.span.kind == SurfaceKind::Ceiling { sector.ceiling } else { sector.floor };
        let z_offset = written.instance.as_ref().map_or(0.0, |instance| instance.placement.z_offset);
        Some(Target {
            surface: Surface {
                entry: workspace.address_in_build(written.file, written.path)?,
                part: if is_built_in { Vec::new() } else { part.to_vec() },
            },
            description: format!(
                "{}. {}",
                picked.what,
                if is_flat(hit.span.kind) { FLAT_USAGE } else { WALL_USAGE }
            ),
            light: (f64::from(sector.brightness) / LIGHT_PER_WHEEL_STEP).round() * LIGHT_PER_WHEEL_STEP,
            angle: self.shown_camera?.angle,
            material: step.surface(hit.span.kind).material(scene).map(|material| material.name.clone()),
            height: flat.plane.at(scene.level.sectors[step.sector].bvh.bounds().centre()) - z_offset,
        })
    }
}

fn act_on(target: Target, ui: &Ui, response: &Response, workspace: &mut Workspace) {
    let wheel_steps =
        |event: &Event| if let Event::MouseWheel { delta, .. } = event { f64::from(delta.y) } else { 0.0 };
    let (steps, held) =
        ui.input(|input| (input.events.iter().map(wheel_steps).sum::<f64>(), input.modifiers));
    let Target { surface, material, height, light, .. } = target;
    if steps != 0.0 {
        let step = steps * METRES_PER_WHEEL_STEP * workspace.metre();
        let item = workspace.items.iter().find(|item| item.address == surface.entry);
        let slope_ends = item.map(|item| slope_ends(item.bounds, target.angle));
        workspace.project.edit(|draft| match (surface.flat_key(), held.shift) {
            _ if held.command => surface.brighten(draft, light, steps * LIGHT_PER_WHEEL_STEP),
            (Some(_), false) => surface.raise(draft, height, step),
            (Some(_), true) => {
                slope_ends.into_iter().for_each(|ends| surface.tilt(draft, height, ends, step))
            }
            (None, false) => surface.nudge(draft, Vector::y() * step),
            (None, true) => surface.nudge(draft, Vector::x() * step),
        });
    }
    if response.clicked() {
        match &workspace.brush {
            _ if held.alt => workspace.brush = material,
            Some(material) => workspace.project.edit(|draft| surface.paint(draft, material)),
            None => workspace.selection = vec![surface.entry],
        }
    }
}

/// Returns the middles of the near side and the far side of a box, for a camera that faces `angle` degrees.
fn slope_ends(bounds: Bounds, angle: f64) -> [Point; 2] {
    let half = heading(90.0 * (angle / 90.0).round()).component_mul(&bounds.size()) / 2.0;
    [bounds.centre() - half, bounds.centre() + half]
}
