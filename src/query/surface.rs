//! Identifies the surface that a ray hits, and looks up its material.

use crate::geometry::{Curve, Vector};
use crate::level::{Material, PanelId, Scene, SectorId, ThingId, WallId, WallTexture};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SurfaceKind {
    Floor,
    Ceiling,
    /// A wall that has no opening.
    Wall,
    /// The section of a wall above its highest opening.
    Upper,
    /// A section of a wall below one of its openings.
    Lower,
    /// A band of a wall that has its own texture, by its index in `Wall::bands`.
    Band(u32),
    /// A section of a wall that is drawn as sky: above the wall's `top`, or between two sky ceilings.
    Sky,
    /// Nothing at all: the ray reached one of its limits, or found no wall.
    Void,
    /// The see-through texture in an opening, by the opening's index in `Wall::openings`.
    Pane(u32),
    Panel(PanelId),
    Thing(ThingId),
    /// The player's own sprite, seen in a mirror or through a link (a portal to a distant wall).
    Player,
}

#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub kind: SurfaceKind,
    /// The sector that the surface is seen from, whose light and fog apply to it.
    pub sector: SectorId,
    /// The wall that the surface belongs to, if it is a wall section or the see-through pane in an opening.
    pub wall: Option<WallId>,
}

/// The texture and the shape of a vertical surface: a wall section, the pane in an opening, or a free-standing panel.
pub struct VerticalFace<'a> {
    pub texture: &'a WallTexture,
    /// The normal at the middle of the front face.
    pub normal: Vector,
    /// The arc that a curved face follows. `None` if the face is straight.
    pub arc: Option<&'a Curve>,
}

impl Surface {
    /// Returns the surface's material, or `None` if there is nothing to draw: no surface was hit, the opening is empty,
    /// or the thing is invisible.
    pub fn material<'a>(&self, scene: Scene<'a>) -> Option<&'a Material> {
        let sector = &scene.state.sectors[self.sector];
        let id = match self.kind {
            SurfaceKind::Floor => sector.floor.material,
            SurfaceKind::Ceiling => sector.ceiling.material,
            SurfaceKind::Sky if scene.is_under_sky(self.sector) => sector.ceiling.material,
            SurfaceKind::Sky => scene.level.sky,
            SurfaceKind::Player => scene.level.player_sprite?,
            SurfaceKind::Thing(thing) => return scene.sprite(thing),
            _ => self.vertical_face(scene)?.texture.material,
        };
        Some(&scene.level.materials[id])
    }

    /// Returns the texture and the shape of a wall section, of the pane in an opening, or of a free-standing panel.
    /// Returns `None` for any other surface, such as a floor, the sky or a sprite.
    #[inline(always)]
    pub fn vertical_face<'a>(&self, scene: Scene<'a>) -> Option<VerticalFace<'a>> {
        if let SurfaceKind::Panel(panel) = self.kind {
            let panel = &scene.state.panels[panel];
            return Some(VerticalFace { texture: &panel.texture, normal: panel.segment.normal(), arc: None });
        }
        let wall = &scene.level.walls[self.wall?];
        let textures = &scene.state.walls[self.wall?];
        let texture = match self.kind {
            SurfaceKind::Wall => &textures.whole,
            SurfaceKind::Upper => &textures.upper,
            SurfaceKind::Lower => &textures.lower,
            SurfaceKind::Band(band) => &textures.bands[band as usize],
            SurfaceKind::Pane(opening) => wall.openings[opening as usize].pane.as_ref()?,
            _ => return None,
        };
        let arc = (!wall.curve.is_straight()).then_some(&wall.curve);
        Some(VerticalFace { texture, normal: wall.normal, arc })
    }
}

impl SurfaceKind {
    /// Returns whether the surface may be see-through, and so is blended over whatever is behind it.
    pub fn is_layer(self) -> bool {
        matches!(self, Self::Pane(_) | Self::Panel(_) | Self::Thing(_) | Self::Player)
    }
}
