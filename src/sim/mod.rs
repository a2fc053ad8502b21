//! One tick: an input in, a changed state and events out.

mod input;
mod mover;
mod player;

use std::sync::Arc;

pub use input::{Input, Pose};
pub use mover::Shape;
use player::Player;
pub use player::looking;
use serde::Serialize;

use crate::cast::{self, Camera, Crossed, Ray, Scene};
use crate::geometry::{Transform, heading};
use crate::level::{Level, SectorId, Spot, State};

/// The world always runs at this rate, whatever the frame rate.
pub const TICKS_PER_SECOND: u32 = 60;

/// A level in play.
#[derive(Clone, Debug)]
pub struct World {
    level: Arc<Level>,
    state: State,
    player: Player,
    /// The player's eye a tick ago.
    eye_before: Spot,
    /// Of the links that the player has gone through since.
    warp: Transform,
    ticks: u64,
    events: Vec<Event>,
}

/// Something that happened in a tick.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Event {
    /// The player came into a sector.
    #[non_exhaustive]
    Enter {
        /// Its id.
        sector: String,
    },
}

/// Why the player cannot be put somewhere.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlaceError {
    /// No sector has this id.
    #[error("there is no sector {0:?}")]
    UnknownSector(String),
    /// The x and y are in no sector.
    #[error("[{}, {}] is outside every sector", .0[0], .0[1])]
    Outside([f64; 2]),
    /// The x and y are not in the sector that was named.
    #[error("[{}, {}] is outside {:?}", .0[0], .0[1], .1)]
    OutsideSector([f64; 2], String),
}

impl World {
    pub(crate) fn start(level: Arc<Level>) -> Self {
        let player = Player::new(&level, level.start, level.start_angle, 0.0);
        Self {
            state: level.initial.clone(),
            eye_before: player.eye(),
            warp: Transform::IDENTITY,
            player,
            level,
            ticks: 0,
            events: Vec::new(),
        }
    }

    /// Runs the world for a sixtieth of a second. The same inputs always give the same states.
    pub fn tick(&mut self, input: &Input) -> &[Event] {
        self.ticks += 1;
        self.events.clear();
        if let Some(pose) = &input.go_to {
            let before = self.player.feet.sector;
            match self.place(pose) {
                Ok(()) if self.player.feet.sector != before => self.enter(self.player.feet.sector),
                Ok(()) => {}
                Err(error) => log::warn!("tick {}: {error}", self.ticks),
            }
        }
        self.eye_before = self.player.eye();
        let scene = Scene { level: &self.level, state: &self.state };
        let journey = self.player.tick(scene, input);
        self.warp = journey.warp;
        for sector in journey.entered {
            self.enter(sector);
        }
        &self.events
    }

    fn enter(&mut self, sector: SectorId) {
        self.events.push(Event::Enter { sector: self.level.sectors[sector].id.clone() });
    }

    /// Puts the player somewhere, at rest. What the pose leaves out stays as it is.
    pub fn place(&mut self, pose: &Pose) -> Result<(), PlaceError> {
        let (level, state) = (&self.level, &self.state);
        let named = |id: &String| level.sector_named(id).ok_or_else(|| PlaceError::UnknownSector(id.clone()));
        let sector = pose.sector.as_ref().map(named).transpose()?;
        let here = self.player.feet;
        let at = pose.at.unwrap_or(here.at.into());
        let feet = match (pose.at, sector) {
            (None, None) => {
                level.locate(state, here.at, pose.z.or(Some(here.z)), pose.z.is_none().then_some(here.sector))
            }
            (None, Some(sector)) => {
                level.locate(state, here.at, pose.z, Some(sector)).or_else(|| level.stand_in(state, sector))
            }
            (Some(_), _) => level.locate(state, at.into(), pose.z, sector),
        };
        let outside =
            || pose.sector.clone().map_or(PlaceError::Outside(at), |id| PlaceError::OutsideSector(at, id));
        let finite = |value: Option<f64>| value.filter(|value| value.is_finite());
        let (angle, pitch) = (
            finite(pose.angle).unwrap_or(self.player.angle),
            finite(pose.pitch).unwrap_or(self.player.pitch),
        );
        self.player = Player::new(level, feet.ok_or_else(outside)?, angle, pitch);
        (self.eye_before, self.warp) = (self.player.eye(), Transform::IDENTITY);
        Ok(())
    }

    /// Takes over the player of another world: where they stood if that is safe, else at the nearest place that is.
    pub(crate) fn adopt_player(&mut self, old: &World) {
        let (scene, was) = (self.scene(), old.player.feet);
        let Scene { level, state } = scene;
        let shape = Shape { height: old.player.height.min(level.body.height), ..Shape::of(&level.body) };
        let is_safe = |spot: &Spot| shape.is_clear(scene, *spot);
        let in_same_sector = level
            .sector_named(old.player_sector())
            .and_then(|sector| level.locate(state, was.at, Some(was.z), Some(sector)));
        let rings = (0..=64)
            .flat_map(|ring| (0..32).map(move |part| heading(11.25 * f64::from(part)) * f64::from(ring)));
        let nearby = rings.filter_map(|offset| {
            level.locate(state, was.at + offset * level.body.radius / 2.0, Some(was.z), None)
        });
        let farther = level.sectors_by_distance(was.at).filter_map(|sector| level.stand_in(state, sector));
        let feet =
            in_same_sector.into_iter().chain(nearby).chain(farther).find(is_safe).unwrap_or(level.start);
        self.player = Player::new(level, feet, old.player.angle, old.player.pitch);
        (self.eye_before, self.warp) = (self.player.eye(), Transform::IDENTITY);
    }

    /// Where the player is, in full.
    pub fn pose(&self) -> Pose {
        let Player { feet, angle, pitch, .. } = self.player;
        let sector = Some(self.player_sector().to_owned());
        Pose { at: Some(feet.at.into()), z: Some(feet.z), sector, angle: Some(angle), pitch: Some(pitch) }
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The x, y and z of the player's feet.
    pub fn player_position(&self) -> [f64; 3] {
        [self.player.feet.at.x, self.player.feet.at.y, self.player.feet.z]
    }

    /// The id of the sector that the player is in.
    pub fn player_sector(&self) -> &str {
        &self.level.sectors[self.player.feet.sector].id
    }

    /// What the player sees.
    pub fn camera(&self) -> Camera {
        self.camera_at(self.player.eye())
    }

    /// The camera part of the way through the last tick, from 0 to 1, for smooth motion at any frame rate.
    /// It faces as the player does now.
    pub fn camera_between_ticks(&self, fraction: f64) -> Camera {
        // The way is followed from where it started, so the camera goes through a link just when the eye does.
        let (from, to, back) = (self.eye_before, self.player.eye(), self.warp.inverse());
        let z = from.z + (to.z + back.lift - from.z) * fraction;
        let between = cast::cross(
            self.scene(),
            Spot { z, ..from },
            from.at + (back.point(to.at) - from.at) * fraction,
            z,
        );
        let Some(Crossed { spot, warp, .. }) = between else { return self.camera() };
        let angle =
            if warp == self.warp { self.player.angle } else { warp.angle(back.angle(self.player.angle)) };
        Camera { angle, ..self.camera_at(spot) }
    }

    fn camera_at(&self, Spot { sector, at, z }: Spot) -> Camera {
        Camera {
            eye: [at.x, at.y, z],
            angle: self.player.angle,
            pitch: self.player.pitch,
            roll: 0.0,
            fov: Camera::FOV,
            sector,
        }
    }

    /// Casts `count` rays at equal angles across the camera's field of view, which here may be 360, from right
    /// to left. They pass things, and whatever can be seen through.
    pub fn cast(&self, camera: &Camera, count: u32) -> Vec<Ray> {
        cast::scan(self.scene(), camera, count, false).collect()
    }

    pub(crate) fn scene(&self) -> Scene<'_> {
        Scene { level: &self.level, state: &self.state }
    }

    pub(crate) fn feet(&self) -> Spot {
        self.player.feet
    }
}
