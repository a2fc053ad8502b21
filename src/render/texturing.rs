//! Texture coordinates and texture sampling for walls, sprites, floors, ceilings and the sky.

use super::lighting::Rgb;
use crate::assets::{Mipmaps, Texture};
use crate::geometry::{Curve, Point, Vector, degrees_of};
use crate::level::{Activity, HeightRange, Material, Scene, SectorState, WallTexture, distance_along_wall};
use crate::query::{Surface, SurfaceKind};

/// On a surface that is seen at a slant, a pixel's footprint may be this many texels long before a smaller mipmap is
/// used. A lower value would blur such surfaces, and a higher one would make them shimmer.
pub const MAX_ANISOTROPY: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct Texel {
    /// The colour from 0 to 255, already multiplied by `alpha`.
    pub color: Rgb,
    pub alpha: f32,
}

/// The texture mapping of one wall section, pane or panel at the current moment.
pub struct TextureMapping<'a> {
    pub material: &'a Material,
    texture: &'a Mipmaps,
    /// How far the animation has moved the texture to the right and up.
    shift: [f64; 2],
    placement: &'a WallTexture,
    normal: Vector,
    arc: Option<&'a Curve>,
    sector: &'a SectorState,
}

/// The vertical line of a texture that a wall, pane, panel or sprite shows above one point on the ground.
pub struct TextureColumn<'a> {
    pub material: &'a Material,
    /// The material's current animation frame.
    pub texture: &'a Mipmaps,
    /// The distance from the left edge of a tile, in map units.
    pub u: f64,
    /// The z coordinate of the top edge of a tile.
    pub top: f64,
    /// The surface's normal. `None` for a sprite, which always faces the camera.
    pub normal: Option<Vector>,
}

impl Texel {
    /// Samples a texture at coordinates that are measured in tiles. `footprint` is the size of a pixel in full-size
    /// texels, which selects the mipmap.
    pub fn sample(texture: &Mipmaps, tiles: Vector, footprint: f64) -> Self {
        let mip = texture.mip((footprint as u32).checked_ilog2().map_or(0, |level| level as usize + 1));
        let index =
            |tiles: f64, size: u32| (((tiles - tiles.floor()) * f64::from(size)) as u32).min(size - 1);
        Self::from_pixel(mip.column(index(tiles.x, mip.width()))[index(tiles.y, mip.height()) as usize])
    }

    /// Samples a floor or ceiling at a point. `pixel_size` is the size of a pixel there, in map units.
    pub fn of_flat(material: &Material, seconds: f64, point: Point, pixel_size: f64) -> Self {
        let (texture, [east, north]) = material.texture_at(seconds);
        let point = material.on_flat_axes(point.coords);
        let tiles = Vector::new(point.x - east, north - point.y)
            .component_mul(&Vector::from(material.tiles_per_unit));
        Self::sample(texture, tiles, pixel_size * material.texels_per_unit)
    }

    /// Samples a sky in a horizontal direction and at a slope, which is the line of sight's rise per unit of depth.
    /// `pixel_height` is the change in that slope across one pixel.
    pub fn of_sky(
        material: &Material,
        seconds: f64,
        direction: Vector,
        slope: f64,
        pixel_height: f64,
    ) -> Self {
        let (texture, [drift, _]) = material.texture_at(seconds);
        let [tiles_per_degree, tiles_per_slope] = material.tiles_per_unit;
        let v = material.horizon.unwrap_or_default() - slope * tiles_per_slope;
        if !(0.0..1.0).contains(&v) {
            return Self::from_pixel(texture.edge_colors[usize::from(v > 0.0)]);
        }
        let u = -(degrees_of(direction) + drift) * tiles_per_degree;
        let footprint = pixel_height * tiles_per_slope * f64::from(texture.mip(0).height());
        Self::sample(texture, Vector::new(u, v), footprint)
    }

    fn from_pixel(pixel: u32) -> Self {
        let [red, green, blue, alpha] = pixel.to_le_bytes().map(f32::from);
        Self { color: Rgb::new(red, green, blue), alpha: alpha / 255.0 }
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { color: self.color * opacity, alpha: self.alpha * opacity }
    }

    /// Returns whether the texel hides at least half of what is behind it, and so decides its pixel's depth.
    pub fn hides(&self) -> bool {
        self.alpha >= 127.0 / 255.0
    }
}

impl<'a> TextureMapping<'a> {
    /// Returns the current texture mapping of a surface, or `None` unless the surface is a textured wall section, a
    /// pane or a panel.
    #[inline(always)]
    pub fn new(scene: Scene<'a>, surface: Surface) -> Option<Self> {
        let face = surface.vertical_face(scene)?;
        let material = &scene.level.materials[face.texture.material];
        let (texture, shift) = material.texture_at(scene.state.seconds);
        let sector = &scene.state.sectors[surface.sector];
        Some(Self {
            material,
            texture,
            shift,
            placement: face.texture,
            normal: face.normal,
            arc: face.arc,
            sector,
        })
    }

    /// Returns the texture column at a point of the surface. `heights` is the surface's height range at that point.
    #[inline(always)]
    pub fn column_at(&self, point: Point, heights: HeightRange) -> TextureColumn<'a> {
        let Self { material, texture, shift: [right, up], placement, normal, arc, sector } = *self;
        let (curvature, normal) = arc.map_or((0.0, normal), |arc| (arc.curvature(), arc.normal_at(point)));
        TextureColumn {
            material,
            texture,
            u: distance_along_wall(curvature, normal, point, material.size[0]) - placement.origin[0] - right,
            top: placement.tile_edge(heights, || sector.heights_at(point)) + up,
            normal: Some(normal),
        }
    }
}

impl<'a> TextureColumn<'a> {
    /// Returns the column of one frame of a sprite that is `u` map units from its left edge.
    #[inline(always)]
    pub fn of_sprite(material: &'a Material, texture: &'a Texture, u: f64, top: f64) -> Self {
        // Without the clamp, rounding at one edge of the sprite could wrap around to the other.
        Self { material, texture, u: u.clamp(0.0, material.size[0] * 0.999_999), top, normal: None }
    }

    /// Samples the column at the height `z`. `footprint` is the size of a pixel in full-size texels.
    pub fn sample(&self, z: f64, footprint: f64) -> Texel {
        let tiles =
            Vector::new(self.u, self.top - z).component_mul(&Vector::from(self.material.tiles_per_unit));
        Texel::sample(self.texture, tiles, footprint)
    }

    /// Returns the size in full-size texels of a pixel in which the surface is seen. `pixel_size` is the pixel's width
    /// and height in map units at the surface's depth, and `direction` is the ray with a forward component of 1.
    pub fn footprint(&self, pixel_size: [f64; 2], direction: Vector) -> f64 {
        let [tiles_across, tiles_up] = self.material.tiles_per_unit;
        let full_size = self.texture.mip(0);
        let across =
            pixel_size[0] * tiles_across / self.foreshortening(direction) * f64::from(full_size.width());
        across.max(pixel_size[1] * tiles_up * f64::from(full_size.height()))
    }

    /// Returns the factor by which a pixel's horizontal footprint is divided, for a ray that hits at a slant.
    #[inline(always)]
    pub fn foreshortening(&self, direction: Vector) -> f64 {
        self.normal.map_or(1.0, |normal| normal.dot(&direction).abs() * MAX_ANISOTROPY)
    }

    /// Returns whether a see-through surface hides at least half of what is behind it at the height `z`.
    pub fn hides(&self, z: f64) -> bool {
        self.sample(z, 0.0).faded(self.material.opacity).hides()
    }
}

/// Returns the cell of a sprite sheet that shows a thing or the player at this moment, from the side on which `eye` is.
/// `player` holds the player's position and the direction that they face.
#[inline]
pub fn sprite_frame<'a>(
    scene: Scene,
    kind: SurfaceKind,
    sprite: &'a Material,
    eye: Point,
    player: (Point, f64),
) -> &'a Texture {
    let Some(animation) = &sprite.animation else { return &sprite.texture };
    let (position, angle, activity, activity_start) = match kind {
        SurfaceKind::Thing(id) => {
            let thing = &scene.state.things[id];
            let original = &scene.state.things[thing.original];
            (thing.drawn_at(), original.angle + thing.link_turn, original.activity, original.activity_start)
        }
        _ => (player.0, player.1, Activity::Wait, 0.0),
    };
    let mut frame = sprite.frame_at(scene.state.seconds - activity_start);
    // An attack or a death plays once and stays on its last frame. Every other animation loops.
    if !matches!(activity, Activity::Attack | Activity::Die) {
        frame %= sprite.frames();
    }
    let side = if animation.directions > 1 { degrees_of(eye - position) - angle } else { 0.0 };
    sprite.cell(frame, side)
}
