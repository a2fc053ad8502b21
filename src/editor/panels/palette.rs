//! The row of materials to paint with: the map's own, and then the built-in ones.

use std::collections::HashMap;

use egui::{
    Color32, ColorImage, Rect, ScrollArea, Sense, StrokeKind, TextureHandle, TextureOptions, Ui, Vec2, pos2,
};

use crate::Map;
use crate::assets::{Color, SourceImage};
use crate::editor::workspace::Workspace;

const THUMBNAIL_POINTS: f32 = 30.0;
const THUMBNAIL_TEXELS: u32 = 60;
const BUILT_IN: [&str; 16] = [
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
    "glass",
    "sky",
];

#[derive(Default)]
pub struct Palette {
    /// The small copy of each image that has been in view, by the image's name.
    thumbnails: HashMap<String, TextureHandle>,
}

impl Palette {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let map = workspace.build.as_ref().map(|build| &build.map);
        let documents = map.and_then(|map| map.source.document.as_ref());
        let own: Vec<&str> =
            documents.iter().flat_map(|document| document.materials.keys()).map(String::as_str).collect();
        let names = own.iter().copied().chain(BUILT_IN.into_iter().filter(|name| !own.contains(name)));
        // Drawing a built-in texture takes a while, so each frame makes only one thumbnail.
        let mut may_add = true;
        ui.style_mut().always_scroll_the_only_direction = true;
        ScrollArea::horizontal().show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for name in names {
                    let (area, response) =
                        ui.allocate_exact_size(Vec2::splat(THUMBNAIL_POINTS), Sense::click());
                    let Some(map) = map.filter(|_| ui.is_rect_visible(area)) else { continue };
                    self.draw_material(ui, area, map, name, &mut may_add);
                    let is_chosen = workspace.brush.as_deref() == Some(name);
                    if is_chosen || response.hovered() {
                        let color = if is_chosen { Color32::ORANGE } else { Color32::WHITE };
                        ui.painter().rect_stroke(area, 0.0, (2.0, color), StrokeKind::Inside);
                    }
                    let advice =
                        format!("{name}: choose it, and click a surface in the 3D view to paint that.");
                    if response.on_hover_text(advice).clicked() {
                        workspace.brush = (!is_chosen).then(|| name.to_owned());
                    }
                }
            });
        });
    }

    fn draw_material(&mut self, ui: &Ui, area: Rect, map: &Map, name: &str, may_add: &mut bool) {
        let keys = map.source.document.as_ref().and_then(|document| document.materials.get(name));
        let color = keys.and_then(|keys| Color::parse_translucent(keys.color.as_ref()?));
        let tint = color
            .map_or(Color32::WHITE, |(Color([red, green, blue]), _)| Color32::from_rgb(red, green, blue));
        let texture = keys.and_then(|keys| keys.texture.as_deref()).unwrap_or(name);
        if !self.thumbnails.contains_key(texture)
            && *may_add
            && let Some(source) = map.source.assets.get(texture)
        {
            *may_add = false;
            self.thumbnails.insert(
                texture.to_owned(),
                ui.ctx().load_texture(texture, thumbnail(source), TextureOptions::NEAREST),
            );
            ui.ctx().request_repaint();
        }
        match self.thumbnails.get(texture) {
            Some(small) => {
                ui.painter().image(small.id(), area, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), tint)
            }
            None => {
                ui.painter().rect_filled(area, 0.0, if color.is_some() { tint } else { Color32::DARK_GRAY })
            }
        };
    }
}

fn thumbnail(source: &SourceImage) -> ColorImage {
    let small = image::imageops::thumbnail(&*source.image, THUMBNAIL_TEXELS, THUMBNAIL_TEXELS);
    ColorImage::from_rgba_unmultiplied([THUMBNAIL_TEXELS as usize; 2], &small)
}
