//! What the player is shown over the view: the weapon in hand, health and ammunition, messages, and the end.

use super::canvas::{Canvas, Ink, area, wrap};
use super::layer::Layer;
use crate::assets::Texture;
use crate::geometry::{Bounds, Point, Segment, Vector, heading};
use crate::level::{ItemId, TICKS_PER_SECOND};
use crate::{Frame, Renderer, World};

/// A message shows for so long, and so much longer for each letter.
const MESSAGE_SECONDS: [f64; 2] = [2.5, 0.06];
const FLASH_SECONDS: f64 = 0.3;

/// It keeps its memory from one frame to the next.
#[derive(Debug, Default)]
pub struct Hud(Layer);

impl Hud {
    /// Over the first `width` columns. In a map without weapons, a player in full health sees only messages.
    pub fn draw(&mut self, world: &World, frame: &mut Frame, width: u32, renderer: &mut Renderer) {
        let (level, status, canvas) = (world.scene().level, &world.status, &mut self.0);
        canvas.begin(frame.size());
        let (view, cell) =
            (area(Point::origin(), Vector::new(width.into(), frame.size()[1].into())), canvas.cell());
        let since = |tick: Option<u64>| {
            tick.map_or(f64::INFINITY, |tick| (world.age() - tick) as f64 / f64::from(TICKS_PER_SECOND))
        };
        let (weapon, is_over) = (
            status.weapon.map(|weapon| &level.rules.weapons[weapon]),
            status.died.or(status.exited).is_some(),
        );
        if let Some(sprite) = weapon
            .and_then(|weapon| weapon.sprite)
            .filter(|_| !is_over)
            .map(|sprite| &level.materials[sprite])
        {
            let frame_now = Some(sprite.frame_at(since(status.attacked).min(1e6)) + 1)
                .filter(|&frame| frame < sprite.frames())
                .unwrap_or(0);
            let (sway, pixels) = (heading(180.0 * status.walked), view.max.y / level.scale);
            let foot = Point::new(view.centre().x, view.max.y)
                + Vector::new(0.015 * sway.y, 0.012 * sway.y * sway.y) * view.max.y;
            let (size, [right, up]) = (Vector::from(sprite.size) * pixels, sprite.offset);
            let light =
                world.scene().state.rooms[world.feet().sector].light.sqrt().max(0.35).max(sprite.glow);
            let place = area(foot + Vector::new(right * pixels - size.x / 2.0, -up * pixels - size.y), size);
            stamp(frame, renderer, width, sprite.cell(frame_now, 0.0), place, light);
            for way in [Vector::x(), -Vector::x(), Vector::y(), -Vector::y()].map(|way| way * canvas.weight())
            {
                canvas.line(
                    Segment::new(view.centre() + way * 3.0, view.centre() + way * 7.0),
                    1.5 * canvas.weight(),
                    Ink::TEXT.faded(0.7),
                );
            }
        }
        let flash = if status.died.is_some() { 1.0 } else { 1.0 - since(status.hurt) / FLASH_SECONDS };
        if flash > 0.0 {
            canvas.rect(view, Ink::hex(0xc01010).faded(0.3 * flash as f32));
        }

        let (health, full) = (world.count_of(ItemId::HEALTH), level.rules.items[ItemId::HEALTH].start);
        let mut lines = Vec::new();
        if !level.rules.arsenal.is_empty() || health < full {
            lines.push((
                format!("health {}", health.ceil()),
                if health > full / 4.0 { Ink::TEXT } else { Ink::RED },
            ));
        }
        let ammo = weapon
            .and_then(|weapon| weapon.ammo)
            .map_or(String::new(), |ammo| format!(" {}", world.count_of(ammo).floor()));
        let number = level.rules.arsenal.iter().position(|&weapon| Some(weapon) == status.weapon);
        lines.extend(
            world
                .weapon()
                .zip(number)
                .map(|(name, number)| (format!("[{}] {name:.24}{ammo}", number + 1), Ink::YELLOW)),
        );
        let mut corner = Point::new(view.min.x + cell.x, view.max.y - cell.x);
        if !lines.is_empty() {
            corner.x = canvas.card(corner - Vector::y() * canvas.card_size(&lines).y, view, &lines).max.x;
        }
        let keys = level
            .rules
            .items
            .ids()
            .filter(|&item| level.rules.items[item].is_key && world.count_of(item) > 0.0);
        for icon in
            keys.filter_map(|key| level.rules.items[key].icon).map(|icon| &level.materials[icon]).take(12)
        {
            let size = Vector::new(icon.size[0] / icon.size[1], 1.0) * 3.0 * cell.y;
            stamp(frame, renderer, width, &icon.texture, area(corner - Vector::y() * size.y, size), 1.0);
            corner.x += size.x;
        }

        let is_fresh = |(text, tick): &&(String, u64)| {
            since(Some(*tick)) < MESSAGE_SECONDS[0] + MESSAGE_SECONDS[1] * text.len() as f64
        };
        let (found, total) = world.secrets();
        let text = match (status.died, status.exited) {
            (Some(_), _) => "You died. Use or fire to start again.".to_owned(),
            (_, Some(ticks)) => {
                let seconds = ticks / u64::from(TICKS_PER_SECOND);
                format!(
                    "The end, in {}:{:02}, with {found} of {total} secrets. Use or fire to start again.",
                    seconds / 60,
                    seconds % 60
                )
            }
            _ => status.message.as_ref().filter(is_fresh).map_or(String::new(), |message| message.0.clone()),
        };
        if !text.is_empty() {
            caption(canvas, view, &text);
        }
        Layer::put_on(&[canvas], frame, renderer);
    }
}

fn caption(canvas: &mut dyn Canvas, view: Bounds, text: &str) {
    let width = (view.size().x / canvas.cell().x - 4.0).min(70.0) as usize;
    let lines: Vec<_> =
        text.lines().flat_map(|line| wrap(line, width)).take(8).map(|line| (line, Ink::TEXT)).collect();
    canvas.card(
        Point::new(view.centre().x - canvas.card_size(&lines).x / 2.0, 0.16 * view.max.y),
        view,
        &lines,
    );
}

/// Lays a texture over a place in the frame's first `width` columns.
fn stamp(
    frame: &mut Frame,
    renderer: &mut Renderer,
    width: u32,
    texture: &Texture,
    place: Bounds,
    light: f32,
) {
    const EVEN: u32 = 0x00ff_00ff;
    let scaled =
        |pixel: u32, gain: u32| ((pixel & EVEN) * gain) >> 8 & EVEN | ((pixel >> 8 & EVEN) * gain) & !EVEN;
    let mip = texture.mip((f64::from(texture.mip(0).height()) / place.size().y).log2() as usize);
    let (stride, rows) =
        (frame.stride(), place.min.y.ceil() as usize..(place.max.y as usize).min(frame.size()[1] as usize));
    let (step, gain) = (f64::from(mip.height()) / place.size().y, (light * 256.0) as u32);
    let columns = frame
        .columns_mut()
        .chunks_mut(stride)
        .enumerate()
        .take((place.max.x as usize).min(width as usize))
        .skip(place.min.x.ceil() as usize);
    renderer.share(columns, |_, (x, column)| {
        let texels = mip.column(
            (((x as f64 - place.min.x) / place.size().x * f64::from(mip.width())) as u32)
                .min(mip.width() - 1),
        );
        let Some(first) = texels.iter().position(|&texel| texel != 0) else { return };
        for y in rows.start.max((place.min.y + first as f64 / step) as usize)..rows.end {
            let texel = texels[((y as f64 - place.min.y) * step) as usize];
            if texel != 0 {
                column[y] = (scaled(texel, gain) & 0x00ff_ffff)
                    .wrapping_add(scaled(column[y], 255 - (texel >> 24)) & 0x00ff_ffff);
            }
        }
    });
}
