//! What a span is made of, and how that hangs on it.

use super::{Scene, Span, Step, Strip, SurfaceKind};
use crate::assets::Texture;
use crate::geometry::{Curve, Point, Vector, degrees_of};
use crate::level::{
    Activity, Anchor, HeightRange, Material, MaterialId, SectorId, SectorState, ThingId, WallTexture,
    distance_along_wall,
};

/// A texture on an upright surface, at one column.
pub struct TextureColumn<'a> {
    pub material: &'a Material,
    /// As it is at this moment, from this side.
    pub texture: &'a Texture,
    /// From the left edge of a tile.
    pub along: f64,
    /// The height of a tile's top edge.
    pub top: f64,
    /// A sprite has none: it faces the eye.
    pub normal: Option<Vector>,
}

/// What is the same all along a surface, of how a texture hangs on it.
pub struct TextureMapping<'a> {
    pub material: &'a Material,
    texture: &'a Texture,
    /// How far the texture has moved to the right and up.
    shift: [f64; 2],
    skin: &'a WallTexture,
    normal: Vector,
    arc: Option<&'a Curve>,
    room: &'a SectorState,
}

impl<'a> TextureMapping<'a> {
    /// At a point of the surface, where that has these heights.
    #[inline(always)]
    pub fn at(&self, heights: HeightRange, point: Point) -> TextureColumn<'a> {
        let Self { material, texture, shift: [right, up], skin, normal, arc, room } = *self;
        let (curvature, normal) = arc.map_or((0.0, normal), |arc| (arc.curvature(), arc.normal_at(point)));
        TextureColumn {
            material,
            texture,
            along: distance_along_wall(curvature, normal, point, material.size[0]) - skin.origin[0] - right,
            top: skin.base(heights, || room.heights_at(point)) + up,
            normal: Some(normal),
        }
    }
}

impl<'a> Scene<'a> {
    #[inline]
    pub fn sector_state(&self, step: &Step) -> &'a SectorState {
        &self.state.sectors[step.sector]
    }

    #[inline]
    pub fn is_under_sky(&self, sector: SectorId) -> bool {
        self.level.materials[self.state.sectors[sector].ceiling.material].is_sky()
    }

    /// What hangs on an upright part, with the normal of the face that the skin is measured on, and its arc if it has one.
    #[inline(always)]
    fn skin(&self, step: &Step, part: SurfaceKind) -> Option<(&'a WallTexture, Vector, Option<&'a Curve>)> {
        if let SurfaceKind::Panel(panel) = part {
            let panel = &self.state.panels[panel];
            return Some((&panel.texture, panel.segment.normal(), None));
        }
        let (wall, skins) = step.wall.map(|wall| (&self.level.walls[wall], &self.state.walls[wall]))?;
        let skin = match part {
            SurfaceKind::Wall => &skins.whole,
            SurfaceKind::Upper => &skins.upper,
            SurfaceKind::Lower => &skins.lower,
            SurfaceKind::Storey(storey) => &skins.storeys[storey as usize],
            SurfaceKind::Pane(opening) => wall.openings[opening as usize].pane.as_ref()?,
            _ => return None,
        };
        Some((skin, wall.normal, (!wall.curve.is_straight()).then_some(&wall.curve)))
    }

    /// How the texture of a wall, pane, panel or sprite hangs at a span.
    #[inline(always)]
    pub fn hanging(&self, strip: &Strip, step: &Step, span: &Span) -> Option<TextureColumn<'a>> {
        let k = strip.k(span.column);
        let view = strip.view(step);
        let sprite = match span.kind {
            SurfaceKind::Thing(thing) => {
                Some((self.state.things[thing].drawn_at(), self.sprite_texture(thing, view.eye.at)?))
            }
            SurfaceKind::Player => Some((
                strip.first_view().eye.at,
                self.material(step, span.kind)
                    .map(|figure| (figure, figure.texture_at(self.state.seconds).0))?,
            )),
            _ => None,
        };
        if let Some((at, (material, texture))) = sprite {
            let along = (k * span.depth - view.project(at).x) * view.handedness - material.offset[0]
                + material.size[0] / 2.0;
            let along = along.clamp(0.0, material.size[0] * 0.999_999);
            return Some(TextureColumn { material, texture, along, top: span.heights.top, normal: None });
        }
        Some(
            self.texture_mapping(step, span.kind)?
                .at(span.heights, view.eye.at + view.direction(k) * span.depth),
        )
    }

    /// That of a wall, pane or panel.
    #[inline(always)]
    pub fn texture_mapping(&self, step: &Step, part: SurfaceKind) -> Option<TextureMapping<'a>> {
        let (skin, normal, arc) = self.skin(step, part)?;
        let material = &self.level.materials[skin.material];
        let (texture, shift) = material.texture_at(self.state.seconds);
        Some(TextureMapping { material, texture, shift, skin, normal, arc, room: self.sector_state(step) })
    }

    /// The frame and the side of a thing that are seen from a point.
    #[inline]
    pub fn sprite_texture(&self, id: ThingId, eye: Point) -> Option<(&'a Material, &'a Texture)> {
        let material = self.state.sprite(self.level, id)?;
        let thing = &self.state.things[id];
        let Some(animation) = &material.animation else { return Some((material, &material.texture)) };
        let original = &self.state.things[thing.original];
        let frame = material.frame_at(self.state.seconds - original.activity_start);
        let frame = if matches!(original.activity, Activity::Attack | Activity::Die) {
            frame
        } else {
            frame % material.frames()
        };
        let side =
            if animation.directions > 1 { degrees_of(eye - thing.drawn_at()) - thing.angle } else { 0.0 };
        Some((material, material.cell(frame, side)))
    }

    /// Whether a layer hides at least half of what is behind it at one of its rows.
    pub fn shows(&self, strip: &Strip, layer: &Span, row: i32) -> bool {
        let step = &strip.step(layer);
        let is_covered = |TextureColumn { material, texture, along, top: base, .. }| {
            let mip = texture.mip(0);
            let z = strip.view(step).eye.z + strip.projection.slope(row) * layer.depth;
            let texel =
                |tiles: f64, side: u32| ((tiles.rem_euclid(1.0) * f64::from(side)) as u32).min(side - 1);
            let x = texel(along / material.size[0], mip.width());
            let y = texel((base - z) / material.size[1], mip.height());
            (mip.column(x)[y as usize] >> 24) as f32 * material.opacity >= 127.0
        };
        self.hanging(strip, step, layer).is_some_and(is_covered)
    }

    pub fn material(&self, step: &Step, part: SurfaceKind) -> Option<&'a Material> {
        let id = match part {
            SurfaceKind::Floor => self.sector_state(step).floor.material,
            SurfaceKind::Ceiling => self.sector_state(step).ceiling.material,
            SurfaceKind::Sky => self.sky_over(step),
            SurfaceKind::Player => self.level.player_sprite?,
            SurfaceKind::Thing(thing) => return self.state.sprite(self.level, thing),
            _ => self.skin(step, part)?.0.material,
        };
        Some(&self.level.materials[id])
    }

    /// The sector's own sky if its ceiling is one, else the level's.
    fn sky_over(&self, step: &Step) -> MaterialId {
        if self.is_under_sky(step.sector) { self.sector_state(step).ceiling.material } else { self.level.sky }
    }
}

impl WallTexture {
    /// The height at which a tile starts, on a part with these heights in a sector with those.
    #[inline]
    pub fn base(&self, part: HeightRange, sector: impl Fn() -> HeightRange) -> f64 {
        let anchor = match self.anchor {
            Anchor::World => 0.0,
            Anchor::Floor => sector().bottom,
            Anchor::Ceiling => sector().top,
            Anchor::Bottom => part.bottom,
            Anchor::Top => part.top,
        };
        anchor + self.origin[1]
    }
}
