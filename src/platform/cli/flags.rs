//! The flags that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;

use super::outcome::{Failure, Outcome};
use crate::game::{SavedGame, Session};
use crate::map::{did_you_mean, limits};
use crate::render::Algorithm;
use crate::{Camera, Frame, Map, OpenOptions, PlaceError, PlayOptions, Pose, Renderer, World};

#[derive(Args, Clone)]
pub struct WadFlags {
    /// The level of a WAD or a game [default: its first; for `check`, all]
    #[arg(long, value_name = "NAME")]
    pub level: Option<String>,
    /// A WAD, PK3, folder, GRP or ART file with the art that the level lacks; of several, the later ones are on top
    #[arg(long, value_name = "FILE")]
    pub base: Vec<PathBuf>,
    /// The skill level of a WAD's level, from 1 to 5 [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=5))]
    pub skill: Option<u8>,
}

impl WadFlags {
    pub fn options(&self) -> OpenOptions {
        OpenOptions {
            level: self.level.clone(),
            more_bases: self.base.clone(),
            skill: self.skill,
            ..OpenOptions::default()
        }
    }

    /// Opens a map. The name `demo` means the built-in map, unless there is a file of that name.
    pub fn open(&self, path: &Path) -> Map {
        self.open_for_play(path, None, Vec::new())
    }

    /// Opens a map with the sun of `--sun`, for a player who arrives from another map with these items.
    pub fn open_for_play(&self, path: &Path, sun: Option<[f64; 2]>, carried_items: Vec<String>) -> Map {
        let options = OpenOptions { sun, ..self.options() };
        if path == Path::new(DEMO) && !path.is_file() {
            Map::demo_with(&options)
        } else {
            Map::open_carrying(path, &options, carried_items)
        }
    }
}

pub const DEMO: &str = "demo";

#[derive(Args)]
pub struct MapFlags {
    /// A JSON map, a game, any file that `import` reads, or `demo`
    pub map: PathBuf,
    #[command(flatten)]
    pub wad: WadFlags,
}

impl MapFlags {
    pub fn open(&self) -> Map {
        self.wad.open(&self.map)
    }

    pub fn open_for_play(&self, play: &PlayFlags) -> Map {
        self.wad.open_for_play(&self.map, play.sun, Vec::new())
    }
}

/// Resumes the saved game of `--load`.
pub fn load(session: &mut Session, path: &Path) -> Outcome {
    let loaded = SavedGame::open(path).and_then(|saved| session.resume(&saved));
    Ok(loaded.map_err(|error| format!("{}: {error}", path.display()))?)
}

#[derive(Args)]
pub struct PlayFlags {
    /// Leave the creatures out
    #[arg(long)]
    peaceful: bool,
    /// The seed of the random numbers, in play and in ray tracing [default: 0, or a recording's own]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Relight the level with a sun, sky light and one bounce; the degrees towards the sun, and above the horizon
    #[arg(long, value_name = "ANGLE,ELEVATION", allow_hyphen_values = true, value_parser = sun)]
    pub sun: Option<[f64; 2]>,
    /// Look up and down by shearing the image, as classic engines do
    #[arg(long)]
    shear: bool,
}

impl PlayFlags {
    /// Returns the default options, overridden by the flags that were given.
    pub fn applied_to(&self, defaults: PlayOptions) -> PlayOptions {
        PlayOptions {
            peaceful: self.peaceful || defaults.peaceful,
            seed: self.seed.unwrap_or(defaults.seed),
            shear: self.shear || defaults.shear,
        }
    }
}

/// The flags that place and aim the camera. The position and direction default to those of the map's `player`.
#[derive(Args)]
#[command(next_help_heading = "Camera")]
pub struct CameraFlags {
    /// The position of the feet; without Z, they are on the floor
    #[arg(long, value_name = "X,Y[,Z]", allow_hyphen_values = true, value_parser = place)]
    at: Option<([f64; 2], Option<f64>)>,
    /// The sector to be in, where several overlap [default: by Z, else the lowest]
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    sector: Option<String>,
    /// The height of the eye above the feet
    #[arg(long, value_name = "H", allow_hyphen_values = true, value_parser = number)]
    pub eye: Option<f64>,
    /// Degrees counter-clockwise from east
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = number)]
    angle: Option<f64>,
    /// Degrees above the horizon, from -90 to 90
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = |text: &str| within(text, -90.0, 90.0))]
    pitch: Option<f64>,
    /// Degrees that the camera leans to the right
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = number)]
    pub roll: Option<f64>,
    /// The horizontal field of view; under 180 for an image, and up to 360 for `cast` [default: 90]
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = |text: &str| within(text, 0.0, 360.0))]
    pub fov: Option<f64>,
}

impl CameraFlags {
    pub fn are_given(&self) -> bool {
        self.at.is_some()
            || self.sector.is_some()
            || [self.eye, self.angle, self.pitch, self.roll, self.fov].iter().any(Option::is_some)
    }

    /// Puts the player where the flags say. Without any, a player from a saved game keeps their jump or slide.
    pub fn place(&self, world: &mut World) -> Outcome {
        if self.at.is_none() && self.sector.is_none() && self.angle.is_none() && self.pitch.is_none() {
            return Ok(());
        }
        let at = self.at.map(|(at, _)| at);
        let z = self.at.and_then(|(_, z)| z);
        let pose = Pose { at, z, sector: self.sector.clone(), angle: self.angle, pitch: self.pitch };
        let Err(error) = world.place(&pose) else { return Ok(()) };
        let advice = match &error {
            PlaceError::UnknownSector { id } => format!(
                "; {}",
                did_you_mean(id, world.scene().level.sectors.iter().map(|sector| &*sector.id))
            ),
            _ => String::new(),
        };
        Err(format!("cannot put the camera there: {error}{advice}").into())
    }

    /// Returns the player's camera, with `--eye`, `--roll` and `--fov` applied.
    pub fn adjust(&self, world: &World) -> Camera {
        let mut camera = world.camera();
        camera.roll = self.roll.unwrap_or(0.0);
        camera.fov = self.fov.unwrap_or(camera.fov);
        camera.eye[2] = self.eye.map_or(camera.eye[2], |eye| world.player_position()[2] + eye);
        camera
    }

    /// Returns the field of view for an image. A perspective projection cannot cover 180 degrees or more.
    pub fn image_fov(&self) -> Outcome<f64> {
        let fov = Some(self.fov.unwrap_or(Camera::DEFAULT_FOV)).filter(|&fov| fov > 0.0 && fov < 180.0);
        fov.ok_or_else(|| Failure::Usage("for an image, --fov must be above 0 and below 180".into()))
    }

    /// Starts a map, and returns its world with the camera that the flags describe.
    pub fn view(&self, map: &Map, play: &PlayFlags) -> Outcome<(World, Camera)> {
        self.image_fov()?;
        let mut world = World::with_options(map, &play.applied_to(PlayOptions::default()))?;
        self.place(&mut world)?;
        let camera = self.adjust(&world);
        Ok((world, camera))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Image")]
pub struct RendererFlags {
    /// Which renderer draws the view
    #[arg(long, value_name = "NAME", default_value = "fast")]
    pub renderer: Algorithm,
}

#[derive(Args)]
#[command(next_help_heading = "Image")]
pub struct ImageFlags {
    /// The size in pixels [default: 1280x720; for `bench` 1920x1080, and for a GIF 480x270]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// How many threads draw [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl ImageFlags {
    pub const SIZE: [u32; 2] = [1280, 720];

    pub fn renderer(&self) -> Renderer {
        self.threads.map_or_else(Renderer::new, |threads| Renderer::with_threads(threads.into()))
    }

    pub fn renderer_with(&self, flags: &RendererFlags) -> Renderer {
        let mut renderer = self.renderer();
        renderer.algorithm = flags.renderer;
        renderer
    }

    pub fn frame(&self, default: [u32; 2]) -> Frame {
        let [width, height] = self.size.unwrap_or(default);
        Frame::new(width, height)
    }
}

pub fn within(text: &str, least: f64, most: f64) -> Result<f64, String> {
    let value = text.trim().parse().ok().filter(|value| (least..=most).contains(value));
    value.ok_or_else(|| format!("expected a number from {least} to {most}"))
}

fn number(text: &str) -> Result<f64, String> {
    within(text, -limits::MAX_MAGNITUDE, limits::MAX_MAGNITUDE)
}

pub fn numbers(text: &str) -> Result<Vec<f64>, String> {
    text.split(',').map(number).collect()
}

fn place(text: &str) -> Result<([f64; 2], Option<f64>), String> {
    match numbers(text)?[..] {
        [x, y] => Ok(([x, y], None)),
        [x, y, z] => Ok(([x, y], Some(z))),
        _ => Err("expected X,Y or X,Y,Z".into()),
    }
}

fn sun(text: &str) -> Result<[f64; 2], String> {
    match numbers(text)?[..] {
        [angle, elevation] if (0.0..=90.0).contains(&elevation) => Ok([angle, elevation]),
        _ => Err("expected ANGLE,ELEVATION, such as 135,40, with an elevation from 0 to 90".into()),
    }
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=Frame::MAX_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("expected a size such as 1280x720, with sides from 1 to {}", Frame::MAX_SIDE))
}
