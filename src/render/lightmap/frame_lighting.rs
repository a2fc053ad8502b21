//! All the light of one frame, baked and moving, as the column renderers read it.

use nalgebra::Vector3;

use super::cache::TileCache;
use super::chart::{Chart, Face};
use super::sampler::Sampler;
use crate::geometry::Vector;
use crate::level::{Location, Scene};
use crate::query::{Surface, SurfaceKind};
use crate::render::lighting::{ContactShadow, Illumination, MovingLights};

#[derive(Clone, Copy)]
pub struct FrameLighting<'a> {
    pub(super) cache: &'a TileCache,
    pub moving: &'a MovingLights,
}

impl<'a> FrameLighting<'a> {
    pub fn sampler(&self, scene: Scene, chart: Chart) -> Sampler<'a> {
        Sampler::new(self.cache, scene, chart)
    }

    /// Returns the largest angle, in radians, that a texel covers beyond the nearest level of detail.
    pub fn texel_angle(&self) -> f64 {
        self.cache.texel_angle
    }

    /// Returns the light at one point of a floor, a ceiling, a wall, a pane or a panel, as seen from `eye`. The fast
    /// renderer has an optimised twin of this in `fast::spans::knots`.
    pub fn on_surface(
        &self,
        scene: Scene,
        surface: Surface,
        point: Vector3<f64>,
        normal: Vector3<f64>,
        eye: Vector3<f64>,
    ) -> Illumination {
        let Some(chart) = Chart::of(scene, surface, eye.xy().into()) else {
            return Illumination::SECTOR_ONLY;
        };
        let at = point.xy().into();
        let mut sampler = self.sampler(scene, chart);
        let baked = sampler.at(sampler.shape.coordinates(at, point.z), (point - eye).norm_squared());
        let light = baked.light.plus(self.moving.at(surface.sector, point, Some(normal)));
        if surface.kind != SurfaceKind::Floor {
            return light;
        }
        light.times(ContactShadow::factor_on_floor(scene, surface.sector, at))
    }

    /// Returns the light on a thing's sprite, or on that of the player, whose eye is at `player`.
    pub fn on_sprite(&self, scene: Scene, kind: SurfaceKind, player: Location) -> Illumination {
        let SurfaceKind::Thing(id) = kind else { return self.in_air(scene, player) };
        self.in_air(scene, scene.state.centre_of(id))
    }

    /// Returns the light on a sprite whose centre is at a location. It is interpolated between two layers of probes.
    pub fn in_air(&self, scene: Scene, centre: Location) -> Illumination {
        let Location { sector, at, z } = centre;
        let layers =
            ((z - scene.state.sectors[sector].floor.plane.at(at)) / scene.level.scale - 0.5).max(0.0);
        let [below, above] = [layers.floor(), layers.ceil()].map(|layer| {
            self.sampler(scene, Chart { sector, face: Face::Air(layer as u32) }).at(at, 0.0).light.0
        });
        let baked = Illumination(below + (above - below) * layers.fract() as f32);
        baked.plus(self.moving.at(sector, at.coords.push(z), None))
    }

    /// Asks for the probes around a location, so that they are baked before the player walks into them.
    pub fn request_air_around(&self, scene: Scene, centre: Location) {
        for [x, y] in [[-0.5, -0.5], [-0.5, 0.5], [0.5, -0.5], [0.5, 0.5]] {
            self.in_air(scene, Location { at: centre.at + Vector::new(x, y) * scene.level.scale, ..centre });
        }
    }
}
