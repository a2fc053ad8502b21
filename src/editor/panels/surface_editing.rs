//! The wheel and the clicks in the 3D view, which change the surface under the pointer.

use egui::{Event, Key, Modifiers, Response, Ui};

use crate::devtools::pick_in_view;
use crate::editor::draft::{Address, Draft};
use crate::editor::items::walls_of;
use crate::editor::surfaces::{Face, Surface, Wall};
use crate::editor::workspace::Workspace;
use crate::geometry::{Bounds, Curve, Point, Vector, heading};
use crate::map::{Key as PathKey, KeyPath};
use crate::query::SurfaceKind;
use crate::render::FrameRecord;

const METRES_PER_WHEEL_STEP: f64 = 0.1;
const LIGHT_PER_WHEEL_STEP: f64 = 0.05;
/// Turns of the wheel that are less than this many seconds apart are one gesture.
const WHEEL_PAUSE: f64 = 1.0;
/// A compiled wall is taken to be part of a written one if it is within this many metres of it.
const MAX_WALL_GAP_METRES: f64 = 0.01;

/// The surface under the pointer.
pub struct Target {
    surface: Surface,
    pub description: String,
    material: String,
    /// The height that a floor or a ceiling would be written with.
    height: f64,
    /// The level of the light in its sector.
    light: f64,
    /// The direction that it is seen in, in the coordinates that it is written in.
    angle: f64,
}

#[derive(Default)]
pub struct SurfaceEditor {
    latest_turn: Option<WheelTurn>,
}

/// A use of the wheel, which a later one continues if nothing else has happened in between.
struct WheelTurn {
    target: Target,
    modifiers: Modifiers,
    pointer: Option<egui::Pos2>,
    time: f64,
    revision: u64,
}

impl Target {
    /// Finds what a pixel of a picture of the latest build shows, and where that is written.
    pub fn at(workspace: &Workspace, record: &FrameRecord, pixel: Point) -> Option<Self> {
        let map = &workspace.build.as_ref()?.map;
        let scene = workspace.world()?.scene();
        let (picked, _) = pick_in_view(scene, &map.compiled.origins, record, pixel)?;
        let hit = record.pick(scene, pixel.x as u32, pixel.y as u32)?;
        let (kind, step) = (hit.span.kind, hit.strip.step(&hit.span));
        let (entry_path, part) = picked.path.0.split_at_checked(2)?;
        let written = map.source.source_map.written(&KeyPath(entry_path.to_vec()));
        let to_written =
            written.instance.as_ref().map(|instance| instance.placement.inverse()).unwrap_or_default();
        let is_built_in = written.instance.as_ref().is_some_and(|instance| instance.is_built_in);
        let entry = workspace.address_in(map, written.file, written.path)?;

        let (face, usage) = match (kind, part, step.wall) {
            // The parts of a built-in prefab are written nowhere, so they stand for the instance as a whole.
            _ if is_built_in => (Face::Whole, "Click: select it."),
            (SurfaceKind::Floor | SurfaceKind::Ceiling, [PathKey::Name(key)], _) => {
                (Face::Flat(key.to_string()), "Wheel: raise; Shift: slope; Ctrl: light.")
            }
            (SurfaceKind::Thing(_), ..) => (Face::Whole, "Click: select it."),
            (_, [_, ..], Some(wall)) if entry.kind() == "sectors" => {
                let is_outside = map.compiled.origins.sectors[step.sector].path().0 != entry_path;
                let section = match kind {
                    SurfaceKind::Upper => Some("upper"),
                    SurfaceKind::Lower => Some("lower"),
                    SurfaceKind::Pane(_) => Some("pane"),
                    _ => None,
                };
                let middle = to_written.apply(scene.level.walls[wall].curve.at(0.5));
                let wall = Wall {
                    place: place_of_wall(workspace.project.draft(), &entry, part, middle, workspace.metre()),
                    section_keys: is_outside.then_some("outside").into_iter().chain(section).collect(),
                };
                (Face::Wall(wall), "Wheel: shift up; Shift: sideways; X: align.")
            }
            _ => (Face::Whole, "Wheel: shift up; Shift: sideways; X: align."),
        };
        let sector = &scene.state.sectors[step.sector];
        let flat = if kind == SurfaceKind::Ceiling { sector.ceiling } else { sector.floor };
        Some(Self {
            surface: Surface { entry, face },
            description: format!("{}. {usage}", picked.what),
            light: (f64::from(sector.brightness) / LIGHT_PER_WHEEL_STEP).round() * LIGHT_PER_WHEEL_STEP,
            angle: to_written.angle(record.view?.angle),
            material: step.surface(kind).material(scene)?.name.clone(),
            height: flat.plane.at(scene.level.sectors[step.sector].bvh.bounds().centre())
                + to_written.z_offset,
        })
    }

    fn turn_wheel(&self, draft: &mut Draft, steps: f64, metre: f64, held: Modifiers) {
        let step = steps * METRES_PER_WHEEL_STEP * metre;
        match (&self.surface.face, held.shift) {
            _ if held.command => self.surface.brighten(draft, self.light, steps * LIGHT_PER_WHEEL_STEP),
            (Face::Flat(_), false) => self.surface.raise(draft, self.height, step),
            (Face::Flat(_), true) => {
                let bounds = walls_of(&draft.get(&self.surface.entry)["outline"])
                    .iter()
                    .map(Curve::bounds)
                    .reduce(Bounds::union);
                if let Some(bounds) = bounds {
                    self.surface.tilt(draft, self.height, slope_ends(bounds, self.angle), step);
                }
            }
            (_, false) => self.surface.shift_texture(draft, &self.material, Vector::y() * step),
            (_, true) => self.surface.shift_texture(draft, &self.material, Vector::x() * step),
        }
    }
}

/// Returns the outline or hole that `part` leads to, and the index of its wall through `middle`. A circle's walls have
/// no index, because they cannot be written separately.
fn place_of_wall(
    draft: &Draft,
    entry: &Address,
    part: &[PathKey],
    middle: Point,
    metre: f64,
) -> Option<(Address, usize)> {
    let (outline, corner) = match part {
        [PathKey::Name(key), PathKey::Index(hole), corner @ ..] if key == "holes" => {
            (entry.key(key).index(*hole), corner)
        }
        _ => (entry.key("outline"), &part[1..]),
    };
    if let [PathKey::Index(corner), ..] = corner {
        return Some((outline, *corner));
    }
    let shape = draft.get(&outline);
    let index =
        walls_of(shape).iter().position(|wall| wall.distance(middle) < MAX_WALL_GAP_METRES * metre)?;
    (shape["circle"].is_null() && shape["repeat"].is_null()).then_some((outline, index))
}

impl SurfaceEditor {
    pub fn act(&mut self, target: Option<Target>, ui: &Ui, response: &Response, workspace: &mut Workspace) {
        let steps_of = |event: &Event| {
            if let Event::MouseWheel { delta, .. } = event { f64::from(delta.y) } else { 0.0 }
        };
        let steps = ui.input(|input| input.events.iter().map(steps_of).sum::<f64>());
        if steps != 0.0 && response.hovered() {
            return self.turn_wheel(target, steps, ui, workspace);
        }
        let Some(Target { mut surface, material, .. }) = target else { return };
        let held = ui.input(|input| input.modifiers);
        let aligns = ui.input(|input| input.key_pressed(Key::X))
            && held.is_none()
            && !ui.ctx().egui_wants_keyboard_input();
        if aligns && !matches!(surface.face, Face::Flat(_)) {
            let anchor = workspace.project.edit(|draft| surface.align(draft, &material));
            workspace
                .say(format!("The texture is aligned with the {anchor}, without its offset. Press X again for the next choice."));
        }
        if !response.clicked() {
            return;
        }
        match (&workspace.brush, &mut surface.face) {
            _ if held.alt => workspace.brush = Some(material),
            (Some(material), face) => {
                if let (Face::Wall(wall), true) = (face, held.shift) {
                    wall.place = None;
                }
                workspace.project.edit(|draft| surface.paint(draft, material));
            }
            (None, face) => {
                workspace.selected_wall = match face {
                    Face::Wall(Wall { place: Some((outline, wall)), .. }) if outline.kind() == "outline" => {
                        Some((surface.entry.clone(), *wall))
                    }
                    _ => None,
                };
                workspace.selection = [surface.entry].into();
            }
        }
    }

    fn turn_wheel(&mut self, target: Option<Target>, steps: f64, ui: &Ui, workspace: &mut Workspace) {
        let (modifiers, pointer, time) =
            ui.input(|input| (input.modifiers, input.pointer.hover_pos(), input.time));
        let metre = workspace.metre();
        let project = &mut workspace.project;
        // A gesture keeps its surface, even when that moves out from under the pointer.
        let continued = self.latest_turn.take().filter(|turn| {
            (turn.modifiers, turn.pointer, turn.revision) == (modifiers, pointer, project.revision)
                && time - turn.time < WHEEL_PAUSE
        });
        let steps_before = project.history_length();
        let target = match (continued, target) {
            (Some(WheelTurn { target, .. }), _) => {
                project.extend_edit(|draft| target.turn_wheel(draft, steps, metre, modifiers));
                target
            }
            (None, Some(target)) => {
                project.edit(|draft| target.turn_wheel(draft, steps, metre, modifiers));
                if project.history_length() == steps_before {
                    return;
                }
                target
            }
            (None, None) => return,
        };
        self.latest_turn = Some(WheelTurn { target, modifiers, pointer, time, revision: project.revision });
    }
}

/// Returns the middles of the near side and the far side of a box, for a camera that faces `angle` degrees.
fn slope_ends(bounds: Bounds, angle: f64) -> [Point; 2] {
    let half = heading(90.0 * (angle / 90.0).round()).component_mul(&bounds.size()) / 2.0;
    [bounds.centre() - half, bounds.centre() + half]
}
