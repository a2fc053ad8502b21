//! The heads-up display, which is drawn over the 3D view: the weapon in hand, the player's status, and text.

mod captions;
pub mod painter;
mod status;

use std::hash::{Hash, Hasher};

use painter::{CENTRE, Layer, Painter, opaque};

use crate::geometry::{Bounds, Point, Segment, Vector, heading};
use crate::level::{Material, TICKS_PER_SECOND};
use crate::query::RayPath;
use crate::render::fast::Blit;
use crate::ui::{Canvas, Paint, area};
use crate::{Frame, Renderer, World};
#[cfg(feature = "app")]
pub use captions::totals_text;

/// The screen flashes red for this long when the player is hurt.
const FLASH_SECONDS: f64 = 0.3;
/// The search for something to use casts many rays, so it runs only once in this many ticks.
const HINT_TICKS: u64 = 6;

/// The standard heads-up display: the weapon in hand, health, ammunition, keys, messages and dialogue. A
/// [`Session`](crate::Session) has its own, so this is for a program that ticks a [`World`] itself.
#[derive(Default)]
pub struct Hud {
    /// The name of the use key, where that is not the default.
    pub(crate) use_key: Option<String>,
    /// Whether the program shows its own screens for death and for the ending.
    pub(crate) hides_endings: bool,
    /// What may change with every frame.
    moving: Layer,
    /// The rest, which is painted again only when the hash of what it shows changes. A steady frame allocates nothing.
    steady: Layer,
    steady_hash: Option<u64>,
    /// The words for what can be used, and the tick in which they were found.
    hint: String,
    hint_tick: Option<u64>,
    ray: RayPath,
}

impl std::fmt::Debug for Hud {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Hud").finish_non_exhaustive()
    }
}

impl Hud {
    /// Forgets what has been painted, after the world has been replaced.
    pub(crate) fn forget_world(&mut self) {
        self.steady_hash = None;
        self.hint_tick = None;
    }

    /// Draws the HUD over a frame that the renderer has just drawn.
    pub fn draw(&mut self, world: &World, frame: &mut Frame, renderer: &mut Renderer) {
        self.draw_within(world, frame, frame.size()[0], renderer);
    }

    /// Draws the HUD over the first `width` columns of a frame.
    pub(crate) fn draw_within(
        &mut self,
        world: &World,
        frame: &mut Frame,
        width: u32,
        renderer: &mut Renderer,
    ) {
        let level = world.scene().level;
        let style = &level.presentation.hud;
        let status = world.status();
        let is_playing = !world.has_ended() && !world.is_in_dialogue();
        self.update_hint(world, is_playing && style.has_hints);
        let use_key = self.use_key.as_deref().unwrap_or("E");

        let mut painter = self.moving.begin(style, frame.size(), width);
        let view = painter.view;
        let weapon_sprite = status.weapon.and_then(|weapon| level.rules.weapons[weapon].sprite);
        if let Some(sprite) = weapon_sprite.filter(|_| !world.has_ended()) {
            let weapon = weapon_in_hand(world, renderer, &level.materials[sprite], view);
            renderer.blit(frame, width, &weapon);
        }
        let flash =
            if status.died.is_some() { 1.0 } else { 1.0 - seconds_since(world, status.hurt) / FLASH_SECONDS };
        if flash > 0.0 {
            painter.shapes().rect(view, Paint::hex(0xc01010).faded(0.3 * flash as f32));
        }
        if is_playing && style.has_crosshair.unwrap_or(weapon_sprite.is_some()) {
            draw_crosshair(&mut painter, world);
        }
        if !self.hint.is_empty() {
            draw_hint(&mut painter, use_key, &self.hint);
        }
        self.moving.draw(frame, width, renderer);

        let mut hasher = rustc_hash::FxHasher::default();
        (std::ptr::from_ref(level), frame.size(), width, use_key, self.hides_endings).hash(&mut hasher);
        status::hash_shown(world, &mut hasher);
        captions::hash_shown(world, &mut hasher);
        if self.steady_hash.replace(hasher.finish()) != Some(hasher.finish()) {
            let mut painter = self.steady.begin(style, frame.size(), width);
            status::draw(&mut painter, world);
            if !(self.hides_endings && world.has_ended()) {
                captions::draw(&mut painter, world, use_key);
            }
        }
        self.steady.draw(frame, width, renderer);
    }

    fn update_hint(&mut self, world: &World, is_wanted: bool) {
        /// Room for a usual hint is made at once, so that showing one allocates nothing.
        const USUAL_BYTES: usize = 64;
        let tick = is_wanted.then_some(world.ticks() / HINT_TICKS);
        if self.hint_tick != tick || tick.is_none() {
            self.hint_tick = tick;
            self.hint.clear();
            self.hint.reserve(USUAL_BYTES);
            self.hint.extend(tick.and_then(|_| world.use_hint(&mut self.ray)));
        }
    }
}

/// Returns the seconds that have passed since `tick`, which counts from the map's start. `None` gives infinity.
fn seconds_since(world: &World, tick: Option<u64>) -> f64 {
    tick.map_or(f64::INFINITY, |tick| world.age().saturating_sub(tick) as f64 / f64::from(TICKS_PER_SECOND))
}

/// Returns the image and the screen rectangle of the weapon in hand, which sways as the player walks. The sprite's
/// first frame shows the weapon at rest, and the other frames play once after an attack.
fn weapon_in_hand<'a>(world: &World, renderer: &Renderer, sprite: &'a Material, view: Bounds) -> Blit<'a> {
    let scene = world.scene();
    let status = world.status();
    let attack_frame = sprite.frame_at(seconds_since(world, status.attacked).min(1e6)) + 1;
    let frame = if attack_frame < sprite.frames() { attack_frame } else { 0 };
    let sway = heading(180.0 * status.walked).y;
    let pixels_per_unit = view.max.y / scene.level.scale;
    let anchor =
        Point::new(view.centre().x, view.max.y) + Vector::new(0.015 * sway, 0.012 * sway * sway) * view.max.y;
    let size = Vector::from(sprite.size) * pixels_per_unit;
    let [right, up] = sprite.offset.map(|offset| offset * pixels_per_unit);
    let brightness = scene.state.sectors[world.feet().sector].brightness.sqrt().max(0.35).max(sprite.glow);
    Blit {
        texture: sprite.cell(frame, 0.0),
        area: area(anchor + Vector::new(right - size.x / 2.0, -up - size.y), size),
        gains: renderer.gains_at_eye(sprite, brightness),
    }
}

fn draw_crosshair(painter: &mut Painter, world: &World) {
    let centre = painter.view.centre();
    let unit = painter.unit;
    let paint = opaque(painter.style.text).faded(0.75);
    if let Some(image) = painter.style.crosshair {
        painter
            .image(&world.scene().level.materials[image].texture, Bounds::at(centre).expanded(16.0 * unit));
    } else if world.status().weapon.is_none() {
        painter.shapes().dot(centre, 2.0 * unit, paint);
    } else {
        for direction in [Vector::x(), -Vector::x(), Vector::y(), -Vector::y()] {
            let line = Segment::new(centre + direction * 4.0 * unit, centre + direction * 9.0 * unit);
            painter.shapes().line(line, 1.8 * unit, paint);
        }
    }
}

/// Draws the name of the use key and what it would do, under the crosshair.
fn draw_hint(painter: &mut Painter, key: &str, hint: &str) {
    const SIZE: f64 = 26.0;
    let padding = painter.units(10.0, 4.0);
    let max_width = 0.4 * painter.view.size().x;
    let [key_width, hint_width] =
        [key, hint].map(|text| painter.width_of(text, SIZE).min(max_width) + 2.0 * padding.x);
    let height = SIZE * painter.unit + 2.0 * padding.y;
    let corner = painter.view.centre() + Vector::new(-(key_width + hint_width) / 2.0, 56.0 * painter.unit);
    painter.panel(area(corner, Vector::new(key_width + hint_width, height)));
    let parts = [
        (key, key_width / 2.0, painter.style.accent),
        (hint, key_width + hint_width / 2.0, painter.style.text),
    ];
    for (text, x, color) in parts {
        painter.label(corner + Vector::new(x, padding.y), CENTRE, text, SIZE, max_width, opaque(color));
    }
}
