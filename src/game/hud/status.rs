//! The corners of the HUD: health, the weapon and its ammunition, keys, counters, and the author's images.

use std::hash::{Hash, Hasher};

use super::painter::{CENTRE, LEFT, Painter, RIGHT, opaque};
use crate::World;
use crate::geometry::{Bounds, Point, Vector};
use crate::level::{Item, ItemId, MaterialId};
use crate::ui::{Canvas, Paint, area};

/// These sizes are in the painter's units.
const MARGIN: f64 = 18.0;
const PANEL: [f64; 2] = [190.0, 66.0];
const CHIP_HEIGHT: f64 = 44.0;
const DANGER: Paint = Paint::hex(0xf05a48);

/// A key, a power or a counter.
struct Chip {
    icon: Option<MaterialId>,
    text: String,
}

pub fn hash_shown(world: &World, hasher: &mut impl Hasher) {
    world.status().weapon.hash(hasher);
    for (name, count) in world.items() {
        (name, count.to_bits()).hash(hasher);
    }
}

pub fn draw(painter: &mut Painter, world: &World) {
    let level = world.scene().level;
    let view = painter.view;
    for image in &level.presentation.hud.images {
        let material = &level.materials[image.material];
        let size = Vector::new(material.size[0] / material.size[1], 1.0) * image.height * view.size().y;
        painter.image(
            &material.texture,
            area(view.min + (view.size() - size).component_mul(&Vector::from(image.at)), size),
        );
    }

    let margin = MARGIN * painter.unit;
    let size = painter.units(PANEL[0], PANEL[1]);
    let top = view.max.y - margin - size.y;
    let health = world.count_of(ItemId::HEALTH);
    let full_health = level.rules.items[ItemId::HEALTH].start;
    // In a map without weapons, full health is not shown.
    let shows_health =
        level.rules.offered_weapons > 0 || world.status().weapon.is_some() || health < full_health;
    if shows_health {
        draw_health(painter, world, area(Point::new(margin, top), size), health, health / full_health);
    }
    draw_weapon(painter, world, area(Point::new(view.max.x - margin - size.x, top), size));
    draw_chips(
        painter,
        world,
        Point::new(margin, if shows_health { top - margin / 3.0 } else { view.max.y - margin }),
    );
}

fn draw_health(painter: &mut Painter, world: &World, panel: Bounds, health: f64, fraction: f64) {
    painter.panel(panel);
    let icon = area(panel.min + painter.units(8.0, 6.0), painter.units(44.0, 44.0));
    match painter.style.health_icon {
        Some(image) => painter.image(&world.scene().level.materials[image].texture, icon),
        None => painter.label(
            Point::new(icon.centre().x, icon.min.y - 2.0 * painter.unit),
            CENTRE,
            "♥",
            48.0,
            icon.size().x,
            DANGER,
        ),
    }
    let is_low = fraction <= 0.25;
    let paint = if is_low { DANGER } else { opaque(painter.style.text) };
    let room = panel.size().x - 70.0 * painter.unit;
    painter.label(panel.min + painter.units(60.0, 4.0), LEFT, &health.ceil().to_string(), 48.0, room, paint);
    let bar = area(panel.min + painter.units(10.0, 54.0), painter.units(PANEL[0] - 20.0, 5.0));
    painter.shapes().rect(bar, paint.faded(0.2));
    let filled = area(bar.min, Vector::new(bar.size().x * fraction.min(1.0), bar.size().y));
    let bar_paint = if is_low { DANGER } else { opaque(painter.style.accent) };
    painter.shapes().rect(filled, bar_paint);
}

fn draw_weapon(painter: &mut Painter, world: &World, mut panel: Bounds) {
    let level = world.scene().level;
    let rules = &level.rules;
    let Some(index) = rules.player_weapons.iter().position(|&weapon| Some(weapon) == world.status().weapon)
    else {
        return;
    };
    let weapon = &rules.weapons[rules.player_weapons[index]];
    if weapon.ammo.is_none() {
        panel.min.y = panel.max.y - 28.0 * painter.unit;
    }
    painter.panel(panel);
    let name = format!("{}  {}", index + 1, spoken(&rules.items[weapon.item].name));
    let room = panel.size().x - 20.0 * painter.unit;
    painter.label(
        panel.max - painter.units(10.0, 24.0),
        RIGHT,
        &name,
        20.0,
        room,
        opaque(painter.style.text),
    );
    if let Some(ammo) = weapon.ammo {
        let count = world.count_of(ammo).floor();
        let paint = if count > 0.0 { opaque(painter.style.accent) } else { DANGER };
        let top_right = Point::new(panel.max.x, panel.min.y) + painter.units(-10.0, 0.0);
        painter.label(top_right, RIGHT, &count.to_string(), 44.0, 0.7 * room, paint);
        if let Some(icon) = rules.items[ammo].icon {
            painter.image(
                &level.materials[icon].texture,
                area(panel.min + painter.units(6.0, 2.0), painter.units(44.0, 40.0)),
            );
        }
    }
}

/// Turns a name such as `red-key` into words.
fn spoken(name: &str) -> String {
    name.replace(['-', '_'], " ")
}

fn chips(world: &World) -> Vec<Chip> {
    let level = world.scene().level;
    let rules = &level.rules;
    let counters = &level.presentation.hud.counters;
    let chip = |name: &str, icon: Option<MaterialId>, count: Option<f64>| {
        let words =
            icon.is_none().then(|| spoken(name)).into_iter().chain(count.map(|count| count.to_string()));
        Chip { icon, text: words.collect::<Vec<_>>().join(" ") }
    };
    let keys = world.items().filter(|&(_, count)| count > 0.0).filter_map(|(name, count)| {
        let id = rules.any_item_named(name);
        let is_key = id.map_or(Item::is_name_of_key(name), |id| {
            rules.items[id].is_shown_as_key() && !counters.contains(&id)
        });
        is_key.then(|| chip(name, id.and_then(|id| rules.items[id].icon), (count > 1.0).then_some(count)))
    });
    let powers = rules
        .powers
        .iter()
        .filter(|power| world.count_of(power.item) > 0.0 && !counters.contains(&power.item));
    let powers = powers.map(|power| {
        let item = &rules.items[power.item];
        chip(
            &item.name,
            item.icon,
            (power.is_timed || power.absorbs > 0.0).then(|| world.count_of(power.item).ceil()),
        )
    });
    let counted = counters
        .iter()
        .map(|&id| chip(&rules.items[id].name, rules.items[id].icon, Some(world.count_of(id))));
    keys.chain(powers).chain(counted).collect()
}

/// Draws the keys and the counters in rows, which stack upwards from a bottom left corner.
fn draw_chips(painter: &mut Painter, world: &World, corner: Point) {
    const TEXT_SIZE: f64 = 22.0;
    let height = CHIP_HEIGHT * painter.unit;
    let gap = 6.0 * painter.unit;
    let max_width = 0.4 * painter.view.size().x;
    let mut at = corner - Vector::y() * height;
    for Chip { icon, text } in chips(world) {
        let icon_width = if icon.is_some() { height } else { gap };
        let text_width = painter.width_of(&text, TEXT_SIZE).min(max_width);
        let width = icon_width + if text.is_empty() { 0.0 } else { text_width + gap };
        if at.x > corner.x && at.x + width > max_width {
            at = Point::new(corner.x, at.y - height - gap);
        }
        painter.panel(area(at, Vector::new(width, height)));
        if let Some(icon) = icon {
            painter.image(
                &world.scene().level.materials[icon].texture,
                area(at, Vector::repeat(height)).expanded(-gap / 3.0),
            );
        }
        let text_at = at + Vector::new(icon_width, (height - TEXT_SIZE * painter.unit) / 2.0);
        painter.label(text_at, LEFT, &text, TEXT_SIZE, max_width, opaque(painter.style.text));
        at.x += width + gap;
    }
}
