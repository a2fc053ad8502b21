//! Computes the colour of one pixel at a time for the reference renderer, from the shared textures, lighting and fog.

use nalgebra::Vector3;

use super::fog::RayFog;
use super::lighting::{Rgb, SurfaceLight, add_point_lights};
use super::projection::Projection;
use super::texturing::{MAX_ANISOTROPY, Texel, TextureColumn};
use crate::level::{HeightRange, Material, Scene, SectorState};
use crate::query::{SectorRay, SurfaceKind};

#[derive(Clone, Copy, Default)]
pub struct Pixel {
    pub color: Rgb,
    /// The cosine-corrected distance of the surface that the pixel shows. `None` for the sky and the void.
    pub depth: Option<f64>,
}

/// The place where a column's ray crosses a wall section, a pane, a panel or a sprite.
pub struct VerticalHit<'a> {
    pub kind: SurfaceKind,
    pub distance: f64,
    pub heights: HeightRange,
    pub texture: TextureColumn<'a>,
}

/// Shades the pixels that one screen column shows of one sector.
pub struct PixelShader<'a> {
    pub scene: Scene<'a>,
    pub projection: &'a Projection,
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

        let light = SurfaceLight::new(self.sector(), scene.level.scale, material).rgb(None, depth);
        let position = point.coords.push(flat.plane.at(point));
        let light = self.with_point_lights(light, position, Some(flat.plane.normal() * facing));
        Pixel {
            color: self.fog_at(distance).apply(texel.color.component_mul(&light), 1.0),
            depth: Some(depth),
        }
    }

    /// Shades a pixel of a vertical surface, which has the same depth in every row. If the surface can be see-through,
    /// it is blended over the pixel `behind` it.
    pub fn vertical(&self, hit: &VerticalHit, row: i32, behind: Pixel) -> Pixel {
        let Self { scene, projection, ray, cosine, .. } = *self;
        let VerticalHit { kind, distance, heights, ref texture } = *hit;
        if texture.material.is_sky() {
            return self.sky(texture.material, distance, row);
        }
        let depth = distance * cosine;
        let point = ray.xy_at(distance).coords;
        let z = ray.origin.z + projection.slope(row) * depth;
        let pixel_size = projection.pixel_size.map(|size| size * depth);
        let texel = texture.sample(z, texture.footprint(pixel_size, ray.direction.xy() / cosine));
        let light =
            SurfaceLight::new(self.sector(), scene.level.scale, texture.material).rgb(texture.normal, depth);
        let fog = self.fog_at(distance);

        if !kind.is_layer() {
            let light =
                self.with_point_lights(light, point.push(z), texture.normal.map(|normal| normal.push(0.0)));
            return Pixel { color: fog.apply(texel.color.component_mul(&light), 1.0), depth: Some(depth) };
        }
        // A see-through surface samples the point lights once, at half its height, and is lit from both sides.
        let light = self.with_point_lights(light, point.push(heights.bottom.midpoint(heights.top)), None);
        let Texel { color, alpha } = texel.faded(texture.material.opacity);
        Pixel {
            color: fog.apply(color.component_mul(&light), alpha) + behind.color * (1.0 - alpha),
            depth: if texture.hides(z) { Some(depth) } else { behind.depth },
        }
    }

    /// Shades a pixel of sky. Its texel depends only on the direction, so the sky seems infinitely far away, but it is
    /// fogged like the surface at `distance` that it is drawn on.
    pub fn sky(&self, sky: &Material, distance: f64, row: i32) -> Pixel {
        let Self { scene, projection, ray, .. } = *self;
        let slope = projection.slope(row);
        let texel =
            Texel::of_sky(sky, scene.state.seconds, ray.direction.xy(), slope, projection.pixel_size[1]);
        Pixel { color: self.fog_at(distance).apply(texel.color, 1.0), depth: None }
    }

    /// Returns the fog between the eye and a point on the ray inside this sector.
    pub fn fog_at(&self, distance: f64) -> RayFog {
        self.fog.after(self.sector().fog, distance - self.entered_at)
    }

    fn with_point_lights(&self, light: Rgb, point: Vector3<f64>, normal: Option<Vector3<f64>>) -> Rgb {
        add_point_lights(light, self.scene.level.lights_in(self.ray.sector), point, normal)
    }

    fn sector(&self) -> &SectorState {
        &self.scene.state.sectors[self.ray.sector]
    }
}
