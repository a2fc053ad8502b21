//! The entry point for drawing: it sets up the projection, handles camera roll, and runs the chosen algorithm.

use super::fast::{Blit, FastRenderer, RecordedStrip, StripJob, StripOutput, StripPainter};
use super::frame::Columns;
use super::projection::Projection;
use super::reference::ReferenceRenderer;
use super::roll::Roll;
use super::shading::Pixel;
use super::{Camera, Frame, ThreadPool};
use crate::assets::Color;
use crate::level::Scene;

const MAX_THREADS: usize = 256;

/// Draws frames. A renderer keeps only its threads and its buffers from one frame to the next. It draws the world
/// alone, without the held weapon, the status display or messages.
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
    /// The larger, unrotated picture that a rolled camera's frame is sampled from.
    unrolled: Option<Frame>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Algorithm {
    /// The optimised renderer
    #[default]
    Fast,
    /// The plain recursive renderer, which draws the same picture much more slowly
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line selects it"))]
    Reference,
}

/// The ways in which debugging tools can change or observe a frame. The default is an ordinary frame.
#[derive(Default)]
pub struct DrawOptions<'a> {
    /// Restricts the picture to this many of the frame's columns, starting from the left.
    pub width: Option<u32>,
    /// Stops every ray after this many portals.
    pub max_portals: Option<u32>,
    pub false_color: Option<FalseColor>,
    /// Receives the results of the fast renderer's portal traversal, for every strip of columns.
    pub record: Option<&'a mut FrameRecord>,
}

/// Replaces the picture with a visualisation of the data behind it.
#[derive(Clone, Copy)]
pub struct FalseColor {
    /// Paints the visualisation for a strip of columns, from the results of the fast renderer's portal traversal.
    pub paint_strip: StripPainter,
    /// For a visualisation of depth, the colour of each depth in metres. The reference renderer uses this to show its
    /// own depths, instead of those of the fast renderer.
    pub color_of_depth: Option<fn(f64) -> Color>,
}

/// The results of the fast renderer's portal traversal for a whole frame, kept for the debugging overlay.
#[derive(Debug, Default)]
pub struct FrameRecord {
    /// The results for each strip of columns, from left to right.
    pub strips: Vec<RecordedStrip>,
    /// The rotation from the unrolled picture that was recorded to the final frame, if the camera was rolled.
    pub roll: Option<Roll>,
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
        Self { algorithm: Algorithm::default(), fast: FastRenderer::new(pool.size()), pool, unrolled: None }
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
        let roll = Roll::new(camera.roll, [width, height]);
        if let Some(record) = &mut options.record {
            record.roll = roll;
        }
        let projection = |size| Projection::new(camera, size, width, scene.level.vertical_stretch);
        let mut columns = frame.columns_mut(0..width);
        let Some(roll) = roll else {
            return self.draw_unrolled(scene, camera, projection([width, height]), columns, options);
        };

        let size = roll.unrolled_size();
        let reusable = self.unrolled.take().filter(|unrolled| unrolled.size() == size);
        let mut unrolled = reusable.unwrap_or_else(|| Frame::of_any_size(size));
        self.draw_unrolled(scene, camera, projection(size), unrolled.columns_mut(0..size[0]), options);
        self.pool.for_each(columns.iter_mut(), |(x, column)| roll.fill_column(&unrolled, x, column));
        self.unrolled = Some(unrolled);
    }

    fn draw_unrolled(
        &mut self,
        scene: Scene,
        camera: &Camera,
        projection: Projection,
        mut columns: Columns,
        options: DrawOptions,
    ) {
        let record = options.record.map(|record| &mut record.strips);
        let Some(eye) = camera.eye_location(scene) else {
            if let Some(strips) = record {
                strips.clear();
            }
            return columns.pixels.fill(0);
        };
        let angle = camera.angle;
        let max_portals = options.max_portals.unwrap_or(u32::MAX);
        let color_of_depth = options.false_color.and_then(|false_color| false_color.color_of_depth);
        let output = match (self.algorithm, options.false_color) {
            (Algorithm::Fast, None) => StripOutput::Textured,
            (Algorithm::Reference, None | Some(FalseColor { color_of_depth: Some(_), .. })) => {
                let reference = ReferenceRenderer { scene, eye, angle, projection, max_portals };
                self.draw_reference(&reference, &mut columns, color_of_depth);
                if record.is_none() {
                    return;
                }
                StripOutput::Nothing
            }
            (_, Some(false_color)) => StripOutput::Custom(false_color.paint_strip),
        };
        let job = StripJob { scene, eye, angle, projection, max_portals, output };
        self.fast.draw(&mut self.pool, &job, columns, record);
    }

    fn draw_reference(
        &mut self,
        reference: &ReferenceRenderer,
        columns: &mut Columns,
        color_of_depth: Option<fn(f64) -> Color>,
    ) {
        let to_color = |Pixel { color, depth }| match color_of_depth {
            Some(color_of) => {
                depth.map_or(Color::default(), |depth| color_of(depth / reference.scene.level.scale))
            }
            None => Color(color.map(|channel| channel as u8).into()),
        };
        // The recursion can go thousands of sectors deep, which may not fit on the calling thread's stack.
        ThreadPool::with_large_stack(|| {
            self.pool.for_each(columns.iter_mut(), |(x, column)| {
                for (output, pixel) in column.iter_mut().zip(reference.draw_column(x)) {
                    *output = to_color(pixel).pixel();
                }
            });
        });
    }

    /// Blends an image over the first `width` columns of a frame.
    pub(crate) fn blit(&mut self, frame: &mut Frame, width: u32, blit: &Blit) {
        self.fast.blit(&mut self.pool, frame, width, blit);
    }
}
