//! The heads-up display, which is drawn over the 3D view: the weapon in hand, health, ammunition, keys and messages.

use crate::geometry::{Bounds, Point, Segment, Vector, heading};
use crate::level::{ItemId, Material, TICKS_PER_SECOND, WeaponId};
use crate::render::fast::Blit;
use crate::ui::{Canvas, DrawList, Memo, Paint, area};
use crate::{Frame, Renderer, World};

/// A message stays on the screen for this long, plus some more time for each of its letters.
const MESSAGE_SECONDS: f64 = 2.5;
const MESSAGE_SECONDS_PER_LETTER: f64 = 0.06;
/// The screen flashes red for this long when the player is hurt.
const FLASH_SECONDS: f64 = 0.3;
const MAX_KEY_ICONS: usize = 12;

type Lines = Vec<(String, Paint)>;

/// The HUD of one map. It caches its text between frames, so that drawing allocates nothing.
#[derive(Debug, Default)]
pub struct Hud {
    layer: DrawList,
    /// The cached health and weapon text in the corner. The cache key is the health, the weapon and its ammunition.
    status: Memo<(f64, Option<WeaponId>, Option<f64>), Lines>,
    /// The cached message or end-of-game text in the middle of the screen. The cache key is the line width in letters,
    /// and the ticks of the latest message, the player's death and the exit.
    caption: Memo<(usize, [Option<u64>; 3]), Lines>,
}

impl Hud {
    /// Draws the HUD over the first `width` columns of a frame.
    pub fn draw(&mut self, world: &World, frame: &mut Frame, width: u32, renderer: &mut Renderer) {
        let level = world.scene().level;
        let status = world.status();
        self.layer.begin(frame.size());
        let view = area(Point::origin(), Vector::new(width.into(), frame.size()[1].into()));

        let weapon_sprite = status.weapon.and_then(|weapon| level.rules.weapons[weapon].sprite);
        if !world.has_ended()
            && let Some(sprite) = weapon_sprite
        {
            let weapon = weapon_in_hand(world, renderer, &level.materials[sprite], view);
            renderer.blit(frame, width, &weapon);
            draw_crosshair(&mut self.layer, view.centre());
        }
        let flash =
            if status.died.is_some() { 1.0 } else { 1.0 - seconds_since(world, status.hurt) / FLASH_SECONDS };
        if flash > 0.0 {
            self.layer.rect(view, Paint::hex(0xc01010).faded(0.3 * flash as f32));
        }
        let mut corner = self.draw_status(world, view);
        for icon in key_icons(world) {
            let size = Vector::new(icon.size[0] / icon.size[1], 1.0) * 3.0 * self.layer.cell().y;
            let area = area(corner - Vector::y() * size.y, size);
            renderer.blit(frame, width, &Blit { texture: &icon.texture, area, gains: [1.0; 3] });
            corner.x += size.x;
        }
        self.draw_caption(world, view);
        DrawList::rasterize(&[&self.layer], frame, &mut renderer.pool);
    }

    /// Draws the health and the ammunition, and returns the bottom left corner of the free space to their right.
    fn draw_status(&mut self, world: &World, view: Bounds) -> Point {
        let weapon = world.status().weapon;
        let health = world.count_of(ItemId::HEALTH);
        let ammo = weapon.and_then(|weapon| world.scene().level.rules.weapons[weapon].ammo);
        let ammo = ammo.map(|ammo| world.count_of(ammo));
        let lines = self.status.get((health, weapon, ammo), || status_lines(world, health, ammo));
        let margin = self.layer.cell().x;
        let mut corner = Point::new(view.min.x + margin, view.max.y - margin);
        if !lines.is_empty() {
            let top_left = corner - Vector::y() * self.layer.card_size(lines).y;
            corner.x = self.layer.card(top_left, view, lines).max.x;
        }
        corner
    }

    /// Draws the latest message, or the text that ends the game.
    fn draw_caption(&mut self, world: &World, view: Bounds) {
        let status = world.status();
        let message = status.message.as_ref().filter(|(text, shown_at)| {
            seconds_since(world, Some(*shown_at))
                < MESSAGE_SECONDS + MESSAGE_SECONDS_PER_LETTER * text.len() as f64
        });
        let letters = (view.size().x / self.layer.cell().x - 4.0).min(70.0) as usize;
        let times = [message.map(|&(_, shown_at)| shown_at), status.died, status.exited];
        let lines = self.caption.get((letters, times), || {
            let text =
                ending_text(world).or_else(|| message.map(|(text, _)| text.clone())).unwrap_or_default();
            self.layer.wrap(&text, letters as f64 * self.layer.cell().x, 40, Paint::TEXT)
        });
        if !lines.is_empty() {
            let top_left =
                Point::new(view.centre().x - self.layer.card_size(lines).x / 2.0, 0.16 * view.max.y);
            self.layer.card(top_left, view, lines);
        }
    }
}

/// Returns the seconds that have passed since `tick`, which counts from the map's start. `None` gives infinity.
fn seconds_since(world: &World, tick: Option<u64>) -> f64 {
    tick.map_or(f64::INFINITY, |tick| (world.age() - tick) as f64 / f64::from(TICKS_PER_SECOND))
}

fn key_icons(world: &World) -> impl Iterator<Item = &Material> {
    let level = world.scene().level;
    let items = &level.rules.items;
    let keys = items.ids().filter(|&item| items[item].is_key && world.count_of(item) > 0.0);
    keys.filter_map(|key| items[key].icon).map(|icon| &level.materials[icon]).take(MAX_KEY_ICONS)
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

fn draw_crosshair(canvas: &mut dyn Canvas, centre: Point) {
    for direction in [Vector::x(), -Vector::x(), Vector::y(), -Vector::y()] {
        let step = direction * canvas.weight();
        canvas.line(
            Segment::new(centre + step * 3.0, centre + step * 7.0),
            1.5 * canvas.weight(),
            Paint::TEXT.faded(0.7),
        );
    }
}

/// Returns the lines of text that show the health and the weapon. In a map without weapons, full health is not shown.
fn status_lines(world: &World, health: f64, ammo: Option<f64>) -> Lines {
    let rules = &world.scene().level.rules;
    let full_health = rules.items[ItemId::HEALTH].start;
    let mut lines = Lines::new();
    if !rules.player_weapons.is_empty() || health < full_health {
        let paint = if health > full_health / 4.0 { Paint::TEXT } else { Paint::RED };
        lines.push((format!("health {}", health.ceil()), paint));
    }
    let index = rules.player_weapons.iter().position(|&weapon| Some(weapon) == world.status().weapon);
    if let Some(index) = index
        && let Some(name) = world.weapon()
    {
        let ammo = ammo.map_or(String::new(), |ammo| format!(" {}", ammo.floor()));
        lines.push((format!("[{}] {name:.24}{ammo}", index + 1), Paint::YELLOW));
    }
    lines
}

fn ending_text(world: &World) -> Option<String> {
    if world.status().died.is_some() {
        return Some("You died. Use or fire to start again.".to_owned());
    }
    let seconds = world.status().exited? / u64::from(TICKS_PER_SECOND);
    let (found, total) = world.secrets();
    Some(format!(
        "The end, in {}:{:02}, with {found} of {total} secrets. Use or fire to start again.",
        seconds / 60,
        seconds % 60
    ))
}
