//! The 3D view: the game's own picture of the draft, with the surface under the pointer highlighted.

use egui::{Key, Label, Response, Sense, Ui, Vec2, vec2};

use super::background::Background;
use super::palette::Palette;
use super::plan_drawing::HIGHLIGHT;
use super::surface_editing::{SurfaceEditor, Target};
use crate::editor::workspace::Workspace;
use crate::geometry::{Bounds, Point, Vector, heading, left_of};
use crate::level::{Scene, SectorId, WallId};
use crate::query::SurfaceKind;
use crate::render::{DrawOptions, FrameRecord, Waiting};
use crate::ui::{Canvas, Memo, area};
use crate::{Camera, Frame, Pose};

const DEGREES_PER_POINT: f64 = 0.25;
const METRES_PER_SECOND: f64 = 5.0;
/// The surface under the pointer is marked with a grid of dots, which has this many rows over the whole view.
const STIPPLE_ROWS: u32 = 50;
const USAGE: &str = "Drag to look, W A S D Q E to fly. Point at a surface to change it.";

#[derive(Default)]
pub struct View {
    /// The camera, once the user has moved it. Until then it is at the player's start.
    moved_camera: Option<Camera>,
    shown_camera: Option<Camera>,
    picture: Option<(Shot, Frame)>,
    record: FrameRecord,
    stipple: Memo<(Shot, SurfaceId), Vec<Point>>,
    palette: Palette,
    surface_editor: SurfaceEditor,
}

/// Everything that decides what the picture shows, but for the progress of its lighting.
#[derive(Clone, Copy, PartialEq)]
struct Shot {
    revision: u64,
    camera: Camera,
    size: [u32; 2],
}

type SurfaceId = (SurfaceKind, SectorId, Option<WallId>);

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

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, background: &mut Background) {
        self.palette.show(ui, workspace);
        let caption_height = ui.spacing().interact_size.y + ui.spacing().item_spacing.y;
        let size = (ui.available_size() - vec2(0.0, caption_height)).max(Vec2::splat(1.0));
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        self.steer(ui, &response, workspace.metre());
        let [min, max] = [rect.min, rect.max].map(|corner| background.pixel(corner).map(f64::round));
        let pointer = response.hover_pos().filter(|_| !response.dragged());
        let pixel = pointer.map(|position| Point::from(background.pixel(position) - min));

        let shot = self.draw(workspace, background, Bounds { min, max });
        if shot.is_some() && background.renderer.unfinished_lighting().is_some() {
            ui.ctx().request_repaint();
        }
        let target = shot.zip(pixel).and_then(|(shot, pixel)| {
            self.highlight(workspace.world()?.scene(), shot, pixel, background, Bounds { min, max });
            Target::at(workspace, &self.record, pixel)
        });
        let caption = match (&target, shot, self.record.view) {
            (Some(target), ..) => &target.description,
            (_, None, _) => "There is no room to show yet.",
            (_, _, None) => "The view is outside the map. Right-click a room on the plan to go there.",
            _ => USAGE,
        };
        ui.add(Label::new(caption).truncate());
        self.surface_editor.act(target, ui, &response, workspace);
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

    /// Puts the picture in an area of the background. It is drawn again only if it would differ.
    fn draw(&mut self, workspace: &Workspace, background: &mut Background, area: Bounds) -> Option<Shot> {
        let build = workspace.build.as_ref()?;
        let world = build.world.as_ref()?;
        let camera = *self.shown_camera.insert(self.moved_camera.unwrap_or(world.camera()));
        let size = area.size().map(|side| side as u32).into();
        let shot = Shot { revision: build.revision, camera, size };
        let previous = self.picture.as_ref().map(|(shot, _)| *shot);
        self.picture.take_if(|(old, _)| old.size != size);
        let (shown, frame) = self.picture.get_or_insert_with(|| (shot, Frame::new(size[0], size[1])));
        if previous != Some(shot) || background.renderer.unfinished_lighting().is_some() {
            *shown = shot;
            let options = DrawOptions {
                record: Some(&mut self.record),
                waiting: Waiting::Never,
                ..DrawOptions::default()
            };
            background.renderer.draw(world.drawn_scene(), &camera, frame, options);
        }
        if previous.is_some_and(|previous| previous.revision != shot.revision) {
            log::debug!("the change was shown after {:.1?}", build.changed.elapsed());
        }
        background.frame.paste(frame, [area.min.x as u32, area.min.y as u32]);
        Some(shot)
    }

    /// Marks the surface that a pixel of the picture shows.
    fn highlight(
        &mut self,
        scene: Scene,
        shot: Shot,
        pixel: Point,
        background: &mut Background,
        within: Bounds,
    ) {
        let surface_at = |x: u32, y: u32| {
            let hit = self.record.pick(scene, x, y)?;
            let step = hit.strip.step(&hit.span);
            let kind = hit.span.kind;
            let is_free_of_walls = matches!(
                kind,
                SurfaceKind::Floor | SurfaceKind::Ceiling | SurfaceKind::Thing(_) | SurfaceKind::Panel(_)
            );
            Some((kind, step.sector, step.wall.filter(|_| !is_free_of_walls)))
        };
        let Some(surface) = surface_at(pixel.x as u32, pixel.y as u32) else { return };
        let dots = self.stipple.get((shot, surface), || {
            let spacing = (shot.size[1] / STIPPLE_ROWS).max(1) as usize;
            let [columns, rows] = shot.size.map(|side| (0..side).step_by(spacing));
            let grid = columns.flat_map(|x| rows.clone().map(move |y| (x, y)));
            grid.filter(|&(x, y)| surface_at(x, y) == Some(surface))
                .map(|(x, y)| Point::new(x.into(), y.into()))
                .collect()
        });
        background.shapes.clip(within);
        let dot_size = Vector::repeat((1.5 * background.pixels_per_point).round());
        for dot in dots {
            background.shapes.rect(area(within.min + dot.coords, dot_size), HIGHLIGHT.faded(0.7));
        }
    }
}
