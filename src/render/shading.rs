//! Computes the colour of one pixel at a time for the reference renderer, from the shared textures, lighting and fog.

use nalgebra::Vector3;

use super::fog::RayFog;
use super::lighting::{Illumination, Rgb, SurfaceResponse, lit};
use super::lightmap::FrameLighting;
use super::projection::{Projection, Rows};
use super::reflection::{FloorMirror, Ripple};
use super::texturing::{MAX_ANISOTROPY, Texel, TextureColumn};
use crate::level::{Location, Material, Scene, SectorState};
use crate::query::{SectorRay, Surface, SurfaceKind};

#[derive(Clone, Copy, Default)]
pub struct Pixel {
    pub color: Rgb,
    /// The cosine-corrected distance of the surface that the pixel shows. `None` for the sky and the void.
    pub depth: Option<f64>,
}

/// The place where a column's ray crosses a wall section, a pane, a panel or a sprite.
pub struct VerticalHit<'a> {
    pub surface: Surface,
    pub distance: f64,
    pub texture: TextureColumn<'a>,
}

/// Shades the pixels that one screen column shows of one sector.
pub struct PixelShader<'a> {
    pub scene: Scene<'a>,
    pub projection: &'a Projection,
    pub lighting: Option<FrameLighting<'a>>,
    /// The real eye, before any link or mirror.
    pub player: Location,
    /// The column's horizontal ray, whose direction is a unit vector.
    pub ray: SectorRay,
    /// The cosine of the angle between the ray and the direction that the camera faces.
    pub cosine: f64,
    /// The distance at which the ray entered the sector, and the fog up to there.
    pub entered_at: f64,
    pub fog: RayFog,
}

impl PixelShader<'_> {
    /// Shades a pixel of the floor or the ceiling, which has a different depth in every row.
    pub fn flat(&self, kind: SurfaceKind, row: i32) -> Pixel {
        let Self { scene, projection, ray, cosine, .. } = *self;
        let (flat, facing) = if kind == SurfaceKind::Floor {
            (&self.sector().floor, 1.0)
        } else {
            (&self.sector().ceiling, -1.0)
        };
        let material = &scene.level.materials[flat.material];

        // This is the projection in reverse: it finds the depth at which the row's line of sight meets the plane.
        let eye_height = ray.origin.z - flat.plane.at(ray.xy_at(0.0));
        let plane_slope = flat.plane.gradient.dot(&ray.direction.xy()) / cosine;
        let depth = eye_height / (plane_slope - projection.slope(row));
        let distance = depth / cosine;
        if material.is_sky() {
            return self.sky(material, distance, row);
        }

        // A pixel covers a patch of the plane that is longer than it is wide, and more so with distance.
        let patch_width = depth * projection.pixel_size[0];
        let patch_length = depth * depth * projection.pixel_size[1] / eye_height.abs();
        let point = ray.xy_at(distance);
        let texel = Texel::of_flat(
            material,
            scene.state.seconds,
            point,
            patch_width.max(patch_length / MAX_ANISOTROPY),
        );

        let surface = Surface { kind, sector: ray.sector, wall: None };
        let light = self.light_at(
            surface,
            point.coords.push(flat.plane.at(point)),
            Some(flat.plane.normal() * facing),
        );
        let light = SurfaceResponse::new(self.sector(), scene.level.scale, material)
            .rgb(light, depth * self.depth_scale());
        Pixel { color: self.fog_at(distance).apply(lit(texel.color, light), 1.0), depth: Some(depth) }
    }

    /// Shades a pixel of a vertical surface, which has the same depth in every row. If the surface can be see-through,
    /// it is blended over the pixel `behind` it.
    pub fn vertical(&self, hit: &VerticalHit, row: i32, behind: Pixel) -> Pixel {
        let Self { scene, projection, ray, cosine, .. } = *self;
        let VerticalHit { surface, distance, ref texture } = *hit;
        if texture.material.is_sky() {
            return self.sky(texture.material, distance, row);
        }
        let depth = distance * cosine;
        let point = ray.xy_at(distance).coords;
        let z = ray.origin.z + projection.slope(row) * depth;
        let pixel_size = projection.pixel_size.map(|size| size * depth);
        let texel = texture.sample(z, texture.footprint(pixel_size, ray.direction.xy() / cosine));
        let towards_eye =
            texture.normal.map(|normal| (normal * -normal.dot(&ray.direction.xy()).signum()).push(0.0));
        let response =
            SurfaceResponse::new(self.sector(), scene.level.scale, texture.material).facing(texture.normal);
        let light =
            response.rgb(self.light_at(surface, point.push(z), towards_eye), depth * self.depth_scale());
        let fog = self.fog_at(distance);

        if !surface.kind.is_layer() {
            return Pixel { color: fog.apply(lit(texel.color, light), 1.0), depth: Some(depth) };
        }
        let Texel { color, alpha } = texel.faded(texture.material.opacity);
        Pixel {
            color: fog.apply(lit(color, light), alpha) + behind.color * (1.0 - alpha),
            depth: if texture.hides(z) { Some(depth) } else { behind.depth },
        }
    }

    /// Shades a pixel of sky. Its texel depends only on the direction, so the sky seems infinitely far away, but it is
    /// fogged like the surface at `distance` that it is drawn on.
    pub fn sky(&self, sky: &Material, distance: f64, row: i32) -> Pixel {
        let Self { scene, projection, ray, .. } = *self;
        let [slope, pixel_height] =
            [projection.slope(row), projection.pixel_size[1]].map(|slope| slope / self.depth_scale());
        let texel = Texel::of_sky(sky, scene.state.seconds, ray.direction.xy(), slope, pixel_height);
        Pixel { color: self.fog_at(distance).apply(texel.color, 1.0), depth: None }
    }

    /// Returns the fog between the eye and a point on the ray inside this sector.
    pub fn fog_at(&self, distance: f64) -> RayFog {
        self.fog.after(self.sector().fog, distance - self.entered_at)
    }

    /// Blends the column that was drawn from the eye's mirror image into some rows of a reflecting floor.
    pub fn blend_reflection(
        &self,
        mirror: &FloorMirror,
        reflection: &[Pixel],
        rows: Rows,
        pixels: &mut [Pixel],
    ) {
        let Self { scene, projection, ray, cosine, .. } = *self;
        let ripple = Ripple::along(scene, mirror.material, ray.xy_at(0.0), ray.direction.xy() / cosine);
        for row in rows.iter() {
            let floor = &mut pixels[row as usize];
            let slope = floor.depth.map_or(0.0, |depth| ripple.slope_at(depth as f32));
            let rippled_row =
                row.saturating_add((f64::from(slope) * projection.rows_per_slope).round() as i32);
            let reflected =
                reflection[projection.flip_row(rippled_row.clamp(rows.top, rows.bottom - 1)) as usize];
            floor.color = floor.color.lerp(&reflected.color, mirror.amount);
        }
    }

    /// Returns the light at a point of a surface, besides the sector's own. A sprite has no normal.
    fn light_at(&self, surface: Surface, point: Vector3<f64>, normal: Option<Vector3<f64>>) -> Illumination {
        match (self.lighting, normal) {
            (None, _) => Illumination::SECTOR_ONLY,
            (Some(lighting), None) => lighting.on_sprite(self.scene, surface.kind, self.player),
            (Some(lighting), Some(normal)) => {
                lighting.on_surface(self.scene, surface, point, normal, self.ray.origin)
            }
        }
    }

    /// Returns the factor from this column's depths to its shading depths. It is 1 unless the camera is tilted.
    fn depth_scale(&self) -> f64 {
        let k = (1.0 / (self.cosine * self.cosine) - 1.0).max(0.0).sqrt();
        self.projection.facing.depth_scale.at(k)
    }

    fn sector(&self) -> &SectorState {
        &self.scene.state.sectors[self.ray.sector]
    }
}
