//! The entry point for drawing. It prepares a frame's lighting, and draws the picture until that is good enough.

use std::sync::Mutex;

use super::fast::{Blit, FastRenderer, StripJob, StripOutput};
use super::lighting::{Illumination, SurfaceLight, SurfaceResponse};
use super::lightmap::{Lightmaps, Purpose, Waiting};
use super::options::{Algorithm, DrawOptions};
use super::picture::Picture;
use super::projection::Projection;
use super::{Camera, Frame, ThreadPool};
use crate::level::{Material, Scene};

const MAX_THREADS: usize = 256;
/// Distant lightmap texels are chosen so that at least this many span the view, unless they would then be narrower than
/// the given number of pixels.
const TEXELS_ACROSS_VIEW: f64 = 192.0;
const MIN_TEXEL_PIXELS: f64 = 2.0;
/// The size of the small pictures that find the lightmap tiles beside and behind the player.
const PREFETCH_SIZE: [u32; 2] = [64, 48];

/// Draws frames. From one frame to the next, a renderer keeps its threads, its buffers and the light that it has
/// computed, so use the same one for all the frames of a game. It draws the world alone, without the held weapon, the status display or messages.
///
/// ```
/// use sectorcast::{Frame, Input, Renderer, World};
/// # let map = sectorcast::Map::from_json(r#"{ "player": { "at": [2, 3] }, "sectors": [{ "outline": { "rect": [0, 0, 8, 6] } }] }"#);
///
/// let mut world = World::new(&map)?;
/// let mut renderer = Renderer::new();
/// let mut frame = Frame::new(320, 180);
/// let mut screen = vec![0; 320 * 180 * 4]; // This stands for the texture of your own window.
/// for _ in 0..3 {
///     world.tick(&Input::default());
///     renderer.render(&world, &world.camera(), &mut frame);
///     frame.write_rgba(&mut screen);
/// }
/// assert_eq!(screen, frame.to_rgba());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Renderer {
    pub(crate) algorithm: Algorithm,
    pub(crate) pool: ThreadPool,
    pub(crate) fast: FastRenderer,
    /// For each thread, the upright picture of the patch that it is drawing, when the camera is tilted or rolled.
    pub(super) patch_pictures: Vec<Mutex<Vec<u32>>>,
    /// Whether frames wait for their lighting, if the program has chosen.
    pub(crate) waiting: Option<Waiting>,
    /// The factor on the size of distant lightmap texels, which trades sharp shadows for speed.
    pub(crate) light_coarseness: f64,
    /// The lighting of the latest level that was drawn, if it has any.
    pub(crate) lightmaps: Option<Lightmaps>,
    /// The light at the eye in the latest frame, which the weapon in hand takes.
    light_at_eye: Illumination,
    prefetch_frame: Frame,
    /// How many right angles from the view the latest prefetch was turned.
    prefetch_turns: u32,
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Renderer").field("threads", &self.pool.size()).finish_non_exhaustive()
    }
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}

impl Renderer {
    /// Creates a renderer with one thread for each core.
    pub fn new() -> Self {
        Self::with_threads(std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// Creates a renderer with a number of threads, which includes the calling thread. The number never changes the
    /// pixels.
    ///
    /// The renderer uses AVX2 if the processor has it, unless the environment has `SECTORCAST_SIMD=portable`.
    pub fn with_threads(threads: usize) -> Self {
        let pool = ThreadPool::new(threads.clamp(1, MAX_THREADS) - 1);
        Self {
            algorithm: Algorithm::default(),
            fast: FastRenderer::new(pool.size()),
            patch_pictures: (0..pool.size()).map(|_| Mutex::default()).collect(),
            pool,
            waiting: None,
            light_coarseness: 1.0,
            lightmaps: None,
            light_at_eye: Illumination::SECTOR_ONLY,
            prefetch_frame: Frame::new(PREFETCH_SIZE[0], PREFETCH_SIZE[1]),
            prefetch_turns: 0,
        }
    }

    /// Chooses whether a frame waits until the shadows and the bounced light in its view have been computed.
    ///
    /// A frame that waits always has the same pixels, but the first one of a new view may take seconds. A frame that does
    /// not wait shows the light that is ready, while the rest is computed in the background. By default,
    /// [`render`](Self::render) waits and [`Session::step`](crate::Session::step) does not.
    pub fn wait_for_lighting(&mut self, waits: bool) {
        self.waiting = Some(if waits { Waiting::Always } else { Waiting::Never });
    }

    /// Draws what a camera sees, and writes every pixel of the picture.
    pub(crate) fn draw(
        &mut self,
        scene: Scene,
        camera: &Camera,
        frame: &mut Frame,
        mut options: DrawOptions,
    ) {
        let [frame_width, height] = frame.size();
        let width = options.width.map_or(frame_width, |width| width.clamp(1, frame_width));
        self.light_at_eye = Illumination::SECTOR_ONLY;
        let Some(eye) = camera.eye_location(scene) else {
            if let Some(record) = options.record {
                *record = Default::default();
            }
            return frame.columns_mut(0..width).pixels.fill(0);
        };
        let picture = Picture { scene, camera, eye, size: [width, height] };
        if !scene.level.lighting.is_used || options.false_color.is_some() {
            self.lightmaps = None;
            return self.draw_picture(picture, None, frame, &mut options);
        }

        let mut lightmaps = self.lightmaps.take().unwrap_or_else(|| Lightmaps::new(scene));
        lightmaps.begin_frame(scene, eye, self.light_coarseness * texel_angle(camera, width));
        loop {
            self.draw_picture(picture, Some(lightmaps.lighting()), frame, &mut options);
            self.light_at_eye = lightmaps.lighting().in_air(scene, eye);
            if options.waiting == Waiting::Never {
                self.bake_in_background(picture, &mut lightmaps);
                break;
            }
            if lightmaps.bake_now(scene, options.waiting, &mut self.pool, options.progress) {
                break;
            }
        }
        self.lightmaps = Some(lightmaps);
    }

    /// Hands the tiles that a frame lacked to the background threads. It also draws a small picture in another
    /// direction each time, so that the light there is ready when the player turns around.
    fn bake_in_background(&mut self, Picture { scene, camera, eye, .. }: Picture, lightmaps: &mut Lightmaps) {
        lightmaps.lighting().request_air_around(scene, eye);
        lightmaps.list_jobs(scene, Purpose::View);

        self.prefetch_turns = (self.prefetch_turns + 1) % 4;
        let angle = camera.angle + 90.0 * f64::from(self.prefetch_turns);
        let level_camera = Camera { pitch: 0.0, fov: Camera::DEFAULT_FOV, ..*camera };
        let projection = Projection::new(&level_camera, PREFETCH_SIZE, scene.level.vertical_stretch);
        let output = StripOutput::Textured(Some(lightmaps.lighting()));
        let job = StripJob { scene, eye, angle, max_portals: u32::MAX, output };
        let columns = self.prefetch_frame.columns_mut(0..PREFETCH_SIZE[0]);
        self.fast.draw(0, &job, projection, columns);
        lightmaps.list_jobs(scene, Purpose::Prefetch);

        lightmaps.bake_in_background(self.pool.size());
    }

    /// Returns the gains for a sprite that is held at the eye of the latest frame, in a sector light of some brightness.
    pub(crate) fn gains_at_eye(&self, sprite: &Material, brightness: f32) -> [f32; 3] {
        SurfaceResponse::with_light(SurfaceLight::constant(brightness), sprite)
            .rgb(self.light_at_eye, 1.0)
            .into()
    }

    /// Returns the first stage of the lighting that some part of the latest frame had not reached. Returns `None` if
    /// the light has converged, or if the level has none.
    #[cfg(any(feature = "cli", test))]
    pub(crate) fn unfinished_lighting(&self) -> Option<super::lightmap::Stage> {
        self.lightmaps.as_ref()?.unfinished_stage()
    }

    /// Blends an image over the first `width` columns of a frame.
    pub(crate) fn blit(&mut self, frame: &mut Frame, width: u32, blit: &Blit) {
        self.fast.blit(&mut self.pool, frame, width, blit);
    }
}

/// Returns the largest angle, in radians, that a distant lightmap texel may cover in a picture of some width.
fn texel_angle(camera: &Camera, width: u32) -> f64 {
    let pixel_angle = 1.0 / Projection::focal_length(camera, width);
    let view_width = (pixel_angle * f64::from(width)).min(2.0);
    (view_width / TEXELS_ACROSS_VIEW).max(MIN_TEXEL_PIXELS * pixel_angle)
}
