//! What the player is shown over the view: the weapon in hand, health and ammunition, messages, and the end.

use crate::geometry::{Bounds, Point, Segment, Vector, heading};
use crate::level::{ItemId, Material, TICKS_PER_SECOND, WeaponId};
use crate::render::fast::Blit;
use crate::ui::{Canvas, DrawList, Memo, Paint, area, wrap};
use crate::{Frame, Renderer, World};

/// A message shows for so long, and so much longer for each letter.
const MESSAGE_SECONDS: [f64; 2] = [2.5, 0.06];
const FLASH_SECONDS: f64 = 0.3;
const MOST_KEYS: usize = 12;

type Lines = Vec<(String, Paint)>;

/// For one map. It keeps its memory from one frame to the next.
#[derive(Debug, Default)]
pub struct Hud {
    layer: DrawList,
    /// By the health, the weapon and its ammunition.
    figures: Memo<(f64, Option<WeaponId>, Option<f64>), Lines>,
    /// By its width, and the ages of the message, the death and the exit.
    caption: Memo<(usize, [Option<u64>; 3]), Lines>,
}

impl Hud {
    /// Over the first `width` columns. In a map without weapons, a player in full health sees only messages.
    pub fn draw(&mut self, world: &World, frame: &mut Frame, width: u32, renderer: &mut Renderer) {
        let level = world.scene().level;
        let status = world.status();
        let canvas = &mut self.layer;
        canvas.begin(frame.size());
        let view = area(Point::origin(), Vector::new(width.into(), frame.size()[1].into()));
        let cell = canvas.cell();
        let weapon = status.weapon.map(|weapon| &level.rules.weapons[weapon]);
        if let Some(sprite) = weapon.and_then(|weapon| weapon.sprite).filter(|_| !world.has_ended()) {
            renderer.blit(frame, width, &in_hand(world, &level.materials[sprite], view));
            crosshair(canvas, view.centre());
        }
        let flash = if status.died.is_some() { 1.0 } else { 1.0 - since(world, status.hurt) / FLASH_SECONDS };
        if flash > 0.0 {
            canvas.rect(view, Paint::hex(0xc01010).faded(0.3 * flash as f32));
        }

        let health = world.count_of(ItemId::HEALTH);
        let ammo = weapon.and_then(|weapon| weapon.ammo).map(|ammo| world.count_of(ammo));
        let lines = self.figures.get((health, status.weapon, ammo), || figures(world, health, ammo));
        let mut corner = Point::new(view.min.x + cell.x, view.max.y - cell.x);
        if !lines.is_empty() {
            corner.x = canvas.card(corner - Vector::y() * canvas.card_size(lines).y, view, lines).max.x;
        }
        let keys = level
            .rules
            .items
            .ids()
            .filter(|&item| level.rules.items[item].is_key && world.count_of(item) > 0.0);
        for icon in keys
            .filter_map(|key| level.rules.items[key].icon)
            .map(|icon| &level.materials[icon])
            .take(MOST_KEYS)
        {
            let size = Vector::new(icon.size[0] / icon.size[1], 1.0) * 3.0 * cell.y;
            renderer.blit(
                frame,
                width,
                &Blit {
                    texture: &icon.texture,
                    area: area(corner - Vector::y() * size.y, size),
                    brightness: 1.0,
                },
            );
            corner.x += size.x;
        }

        let message = status.message.as_ref().filter(|(text, age)| {
            since(world, Some(*age)) < MESSAGE_SECONDS[0] + MESSAGE_SECONDS[1] * text.len() as f64
        });
        let letters = (view.size().x / cell.x - 4.0).min(70.0) as usize;
        let lines = self.caption.get(
            (letters, [message.map(|message| message.1), status.died, status.exited]),
            || {
                let text =
                    ending(world).or_else(|| message.map(|message| message.0.clone())).unwrap_or_default();
                text.lines()
                    .flat_map(|line| wrap(line, letters))
                    .take(8)
                    .map(|line| (line, Paint::TEXT))
                    .collect()
            },
        );
        if !lines.is_empty() {
            canvas.card(
                Point::new(view.centre().x - canvas.card_size(lines).x / 2.0, 0.16 * view.max.y),
                view,
                lines,
            );
        }
        DrawList::rasterize(&[canvas], frame, &mut renderer.pool);
    }
}

/// The seconds since the world had an age.
fn since(world: &World, age: Option<u64>) -> f64 {
    age.map_or(f64::INFINITY, |age| (world.age() - age) as f64 / f64::from(TICKS_PER_SECOND))
}

/// It sways with each stride, and plays its other frames after an attack.
fn in_hand<'a>(world: &World, sprite: &'a Material, view: Bounds) -> Blit<'a> {
    let scene = world.scene();
    let status = world.status();
    let frame = Some(sprite.frame_at(since(world, status.attacked).min(1e6)) + 1)
        .filter(|&frame| frame < sprite.frames());
    let sway = heading(180.0 * status.walked).y;
    let pixels = view.max.y / scene.level.scale;
    let foot =
        Point::new(view.centre().x, view.max.y) + Vector::new(0.015 * sway, 0.012 * sway * sway) * view.max.y;
    let size = Vector::from(sprite.size) * pixels;
    let [right, up] = sprite.offset;
    Blit {
        texture: sprite.cell(frame.unwrap_or(0), 0.0),
        area: area(foot + Vector::new(right * pixels - size.x / 2.0, -up * pixels - size.y), size),
        brightness: scene.state.sectors[world.feet().sector].brightness.sqrt().max(0.35).max(sprite.glow),
    }
}

fn crosshair(canvas: &mut dyn Canvas, centre: Point) {
    for way in [Vector::x(), -Vector::x(), Vector::y(), -Vector::y()].map(|way| way * canvas.weight()) {
        canvas.line(
            Segment::new(centre + way * 3.0, centre + way * 7.0),
            1.5 * canvas.weight(),
            Paint::TEXT.faded(0.7),
        );
    }
}

fn figures(world: &World, health: f64, ammo: Option<f64>) -> Lines {
    let rules = &world.scene().level.rules;
    let full = rules.items[ItemId::HEALTH].start;
    let ink = if health > full / 4.0 { Paint::TEXT } else { Paint::RED };
    let health = (!rules.player_weapons.is_empty() || health < full)
        .then(|| (format!("health {}", health.ceil()), ink));
    let ammo = ammo.map_or(String::new(), |ammo| format!(" {}", ammo.floor()));
    let number = rules.player_weapons.iter().position(|&weapon| Some(weapon) == world.status().weapon);
    let weapon = world
        .weapon()
        .zip(number)
        .map(|(name, number)| (format!("[{}] {name:.24}{ammo}", number + 1), Paint::YELLOW));
    health.into_iter().chain(weapon).collect()
}

fn ending(world: &World) -> Option<String> {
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
