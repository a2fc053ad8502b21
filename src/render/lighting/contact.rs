//! Contact shadows: the soft dark patch on the floor under a thing, which shows where it stands.

use crate::geometry::Point;
use crate::level::{Scene, SectorId};

/// The fraction of the light that is taken away at the centre of the shadow.
const DARKNESS: f64 = 0.6;
/// The shadow's radius, relative to that of the thing's body.
const RELATIVE_RADIUS: f64 = 1.8;
/// The shadow fades as a thing rises, and is gone at this height above the floor.
const FADE_METRES: f64 = 1.5;

#[derive(Clone, Copy, Debug)]
pub struct ContactShadow {
    pub centre: Point,
    pub radius: f64,
    darkness: f64,
}

impl ContactShadow {
    /// Yields the contact shadows on a sector's floor. Projectiles and their impacts have none.
    pub fn on_floor(scene: Scene<'_>, sector: SectorId) -> impl Iterator<Item = Self> {
        let sector = &scene.state.sectors[sector];
        sector.things.iter().filter_map(move |&id| {
            let thing = &scene.state.things[id];
            let kind = &scene.level.kinds[thing.kind];
            let is_body = thing.trigger_site().is_some() || kind.is_creature || !kind.gives.is_empty();
            let centre = thing.drawn_at();
            let height = (thing.location.z - sector.floor.plane.at(centre)).abs();
            let darkness = DARKNESS * (1.0 - height / (FADE_METRES * scene.level.scale));
            // A thing is listed only in the sectors that its extent overlaps, so a wider shadow would be cut off.
            let radius = (RELATIVE_RADIUS * kind.radius).min(kind.extent.radius);
            (is_body && darkness > 0.0 && scene.sprite(id).is_some()).then_some(Self {
                centre,
                radius,
                darkness,
            })
        })
    }

    /// Returns the fraction of the light that all the contact shadows leave at a point of a sector's floor.
    pub fn factor_on_floor(scene: Scene, sector: SectorId, point: Point) -> f32 {
        Self::on_floor(scene, sector).map(|shadow| shadow.factor_at(point)).product()
    }

    /// Returns whether a point is in the shadow, or within `margin` of it.
    #[inline(always)]
    pub fn is_near(&self, point: Point, margin: f64) -> bool {
        (point - self.centre).norm_squared() < (self.radius + margin).powi(2)
    }

    /// Returns the fraction of the light that is left at a point of the floor.
    #[inline(always)]
    pub fn factor_at(&self, point: Point) -> f32 {
        let inside = (1.0 - (point - self.centre).norm_squared() / (self.radius * self.radius)).max(0.0);
        (1.0 - self.darkness * inside * inside) as f32
    }
}
