//! Works out, for each span, which texels it shows and how they are lit, and hands it to a painter.
//!
//! All of this is inlined into one function for each instruction set.

use nalgebra::Vector3;

use super::light::{Haze, Lighting, gather_glows};
use super::paint::{self, Flat, Glow, Lanes, Mist, Shine, Upright};
use crate::assets::Texture;
use crate::cast::{Hanging, Lens, Part, Rows, Scene, Span, Step, Strip};
use crate::geometry::{Vector, degrees_of};
use crate::level::{Material, PointLight, Room, Spot, Surface};

pub const VOID: u32 = 0xff00_0000;

/// A surface seen at a slant has a footprint this many times too long before it takes a smaller mipmap.
/// Less would blur it; more would shimmer.
const SLANT: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub scene: Scene<'a>,
    pub strip: &'a Strip,
    /// By step; empty where there is no fog.
    pub hazes: &'a [Haze],
}

struct Brush<'a, L> {
    lanes: L,
    job: Job<'a>,
    lens: Lens,
    /// One over the lens's two scales.
    pixel: [f64; 2],
    k: f64,
    /// The view that is being painted, and this column's ray in it.
    view: u32,
    eye: &'a Spot,
    direction: Vector,
    /// Of this column's ray, once a sky has needed it.
    degrees: Option<f64>,
    pixels: &'a mut [u32],
}

/// Neighbouring spans of one plane, which are painted as one.
struct Run<'a> {
    rows: Rows,
    surface: &'a Surface,
    room: &'a Room,
    /// Point lights reach it, so it is painted at full brightness and lit afterwards.
    is_shone_on: bool,
    view: u32,
}

#[inline(always)]
pub fn paint_strip<L: Lanes>(lanes: L, job: Job, pixels: &mut [u32], stride: usize) {
    let Job { scene, strip, .. } = job;
    let pixel = [1.0 / strip.lens.columns_per_k, 1.0 / strip.lens.rows_per_slope];
    for (column, pixels) in strip.columns.iter().zip(pixels.chunks_exact_mut(stride)) {
        let (k, direction) = (column.k, strip.first_view().direction(column.k));
        let mut brush = Brush {
            lanes,
            job,
            lens: strip.lens,
            pixel,
            k,
            view: 0,
            eye: &strip.first_view().eye,
            direction,
            degrees: None,
            pixels,
        };
        let spans = &strip.spans[column.spans.clone()];
        let mut runs: [Option<Run>; 2] = [None, None];
        // Two more turns than there are spans, to paint the last runs by the same inlined code.
        for turn in 0..spans.len() + 2 {
            let finished = match spans.get(turn) {
                None => runs[turn - spans.len()].take(),
                Some(span) => {
                    let step = &strip.steps[span.step as usize];
                    let (room, is_shone_on) =
                        (scene.room(step), !scene.level.lights_in(step.sector).is_empty());
                    match span.part {
                        Part::Floor => extend(
                            &mut runs[0],
                            Run { rows: span.rows, surface: &room.floor, room, is_shone_on, view: step.view },
                        ),
                        Part::Ceiling => extend(
                            &mut runs[1],
                            Run {
                                rows: span.rows,
                                surface: &room.ceiling,
                                room,
                                is_shone_on,
                                view: step.view,
                            },
                        ),
                        _ => {
                            brush.upright::<false>(span, step);
                            None
                        }
                    }
                }
            };
            if let Some(run) = finished {
                brush.flat(&run);
            }
        }
        if !scene.level.point_lights.is_empty() {
            for span in spans {
                brush.shine(span);
            }
        }
        if !job.hazes.is_empty() {
            for span in spans {
                brush.mist(span);
            }
        }
        for layer in &strip.layers[column.layers.clone()] {
            brush.upright::<true>(layer, &strip.steps[layer.step as usize]);
        }
    }
}

/// Adds to a run if it can; else starts another, and returns the one that ended.
#[inline(always)]
fn extend<'a>(run: &mut Option<Run<'a>>, next: Run<'a>) -> Option<Run<'a>> {
    match run {
        Some(Run { rows, surface, room, is_shone_on, view })
            if (rows.top == next.rows.bottom || rows.bottom == next.rows.top)
                && **surface == *next.surface
                && *view == next.view
                && *is_shone_on == next.is_shone_on
                && room.light == next.room.light
                && room.lamp.color == next.room.lamp.color =>
        {
            *rows = Rows { top: rows.top.min(next.rows.top), bottom: rows.bottom.max(next.rows.bottom) };
            None
        }
        _ => run.replace(next),
    }
}

/// The fraction of a number, in 32 bits.
#[inline(always)]
fn fraction(tiles: f64) -> u32 {
    (tiles * 4_294_967_296.0) as i64 as u32
}

/// The first mipmap level at which a footprint of so many texels is at most one.
#[inline(always)]
fn level_for(texels: f64) -> usize {
    let exponent = (texels.to_bits().wrapping_sub(1) >> 52) as i32 - 1022;
    exponent.max(0) as usize
}

impl<L: Lanes> Brush<'_, L> {
    #[inline(always)]
    fn turn_to(&mut self, view: u32) {
        if view != self.view {
            let seen_by = &self.job.strip.sights.views[view as usize];
            (self.view, self.eye, self.direction, self.degrees) =
                (view, &seen_by.eye, seen_by.direction(self.k), None);
        }
    }

    /// A wall, or with `OVER`, a pane, panel or sprite laid over what is there.
    #[inline(always)]
    fn upright<const OVER: bool>(&mut self, span: &Span, step: &Step) {
        let Job { scene, strip, hazes } = self.job;
        self.turn_to(step.view);
        let (room, eye, depth) = (scene.room(step), self.eye, span.depth);
        let Some(Hanging { material, texture, along, base, normal }) =
            scene.hanging(strip, self.k, step, span)
        else {
            return match scene.material(step, span.part) {
                Some(sky) => self.sky(sky, span.rows),
                None => self.pixels[span.rows.range()].fill(VOID),
            };
        };
        if material.is_sky() {
            return self.sky(material, span.rows);
        }
        let lighting = Lighting::new(room, scene.level.scale, material);
        let level = normal.map_or(lighting, |normal| lighting.facing(normal)).at(depth);
        let mut gains = lighting.tint.map_or([level; 3], |tint| tint.map(|share| share * level));
        match scene.level.lights_in(step.sector) {
            [] => {}
            lights if OVER => gains = self.add_point_lights(gains, lights, span),
            _ => gains = [1.0; 3],
        }
        let mut over = None;
        if OVER {
            let haze = hazes
                .get(span.step as usize)
                .map(|haze| haze.beyond(room.fog, (depth - step.near) * self.direction.norm()));
            let haze = haze.unwrap_or(Haze::CLEAR);
            gains = gains.map(|gain| gain * haze.through * material.opacity);
            over = Some((material.opacity, haze.added_pixel()));
        }

        let [across, up] = material.tiles_per_unit;
        let tiles_per_row = depth * self.pixel[1] * up;
        let squareness = normal.map_or(1.0, |normal| normal.dot(&self.direction).abs() * SLANT);
        let tiles_per_column = depth * self.pixel[0] * across / squareness;
        let first_row =
            (base - eye.z) * up + (f64::from(span.rows.top) - self.lens.horizon_row) * tiles_per_row;
        let tiles =
            Tiles { u: along * across, v: first_row, per_column: tiles_per_column, per_row: tiles_per_row };
        paint::upright(self.lanes, self.pixels, span.rows, tiles.on(texture), gains, over);
    }

    /// A sky goes by the angle across and by the row up, as Doom's does, with plain colour beyond its image.
    #[inline(always)]
    fn sky(&mut self, material: &Material, rows: Rows) {
        let degrees = *self.degrees.get_or_insert_with(|| degrees_of(self.direction));
        let ([across, up], (texture, [drift, _])) =
            (material.tiles_per_unit, material.at(self.job.scene.state.seconds));
        let per_row = self.pixel[1] * up;
        let top_row = self.lens.horizon_row - material.horizon.unwrap_or_default() / per_row;
        let row = |row: f64| (row.ceil() as i32).clamp(rows.top, rows.bottom);
        let image = Rows { top: row(top_row), bottom: row(top_row + 1.0 / per_row) };
        self.pixels[rows.top as usize..image.top as usize].fill(texture.rim[0] | VOID);
        self.pixels[image.bottom as usize..rows.bottom as usize].fill(texture.rim[1] | VOID);
        let per_column = self.pixel[0].to_degrees() * across / SLANT;
        let tiles = Tiles {
            u: -(degrees + drift) * across,
            v: (f64::from(image.top) - top_row) * per_row,
            per_column,
            per_row,
        };
        paint::upright(self.lanes, self.pixels, image, tiles.on(texture), [1.0; 3], None);
    }

    /// A floor or a ceiling, in a stretch for each mipmap level that it passes through.
    #[inline(always)]
    fn flat(&mut self, run: &Run) {
        self.turn_to(run.view);
        let scene = self.job.scene;
        let (material, eye) = (&scene.level.materials[run.surface.material], self.eye);
        if material.is_sky() {
            return self.sky(material, run.rows);
        }
        let (nearness, per_row) = self.lens.nearness(eye, self.direction, &run.surface.plane, run.rows.top);
        let ([across, up], (texture, [east, north])) =
            (material.tiles_per_unit, material.at(scene.state.seconds));
        let mut flat = Flat {
            mip: texture.mip(0),
            nearness: 0.0,
            per_row: per_row as f32,
            origin: [fraction((eye.at.x - east) * across), fraction((north - eye.at.y) * up)]
                .map(|part| (part >> 16) as f32),
            per_depth: [self.direction.x * across, -self.direction.y * up]
                .map(|tiles| (tiles * 65536.0) as f32),
            lighting: if run.is_shone_on {
                Lighting::FULL
            } else {
                Lighting::new(run.room, scene.level.scale, material)
            },
        };
        // At depth t a pixel covers t * wide texels across the view, and t * t * long along it.
        let wide = material.texels_per_unit * self.pixel[0];
        let long = material.texels_per_unit * per_row.abs() / SLANT;
        let mut top = run.rows.top;
        while top < run.rows.bottom {
            let here = nearness + per_row * f64::from(top - run.rows.top);
            let depth = 1.0 / here;
            let (sideways, lengthways) = (wide * depth, long * depth * depth);
            let level = if here > 0.0 {
                level_for(if sideways > lengthways { sideways } else { lengthways })
            } else {
                usize::MAX
            };
            let level = level.min(texture.last_level());
            let mut bottom = run.rows.bottom;
            // A floor comes nearer down the screen, and a ceiling goes away.
            let (border, has_border) = if per_row > 0.0 {
                (level.wrapping_sub(1), level > 0)
            } else {
                (level, level < texture.last_level())
            };
            if has_border {
                let shrink = 1.0 / f64::from(1_u32 << border);
                let border_nearness = (wide * shrink).max((long * shrink).sqrt());
                let rows_left = ((border_nearness - here) / per_row) as i32;
                bottom = bottom.min(top.saturating_add(rows_left.max(0)).saturating_add(1));
            }
            (flat.mip, flat.nearness) = (texture.mip(level), here as f32);
            paint::flat(self.lanes, self.pixels, Rows { top, bottom }, &flat);
            top = bottom;
        }
    }

    /// A layer is lit as its middle is, from either side.
    #[inline(never)]
    fn add_point_lights(&self, gains: [f32; 3], lights: &[PointLight], layer: &Span) -> [f32; 3] {
        let middle = (self.eye.at.coords + self.direction * layer.depth)
            .push((layer.heights.bottom + layer.heights.top) / 2.0);
        lights
            .iter()
            .fold(Vector3::from(gains), |sum, light| sum + light.on(middle, None))
            .map(|gain| gain.min(1.0))
            .into()
    }

    /// Lights a span in a sector that point lights reach.
    #[inline(always)]
    fn shine(&mut self, span: &Span) {
        /// Of those that touch one span.
        const MOST_LIGHTS: usize = 12;
        let Job { scene, strip, .. } = self.job;
        let step = &strip.steps[span.step as usize];
        let (room, lights) = (scene.room(step), scene.level.lights_in(step.sector));
        let Some(material) =
            scene.material(step, span.part).filter(|material| !lights.is_empty() && !material.is_sky())
        else {
            return;
        };
        self.turn_to(step.view);
        let (point, mut lighting) =
            (self.eye.at + self.direction * span.depth, Lighting::new(room, scene.level.scale, material));
        let (plane, (nearness, per_row)) = match (span.part, step.wall) {
            (Part::Floor | Part::Ceiling, _) | (_, None) => {
                let (plane, up) = if span.part == Part::Floor {
                    (&room.floor.plane, 1.0)
                } else {
                    (&room.ceiling.plane, -1.0)
                };
                (
                    (point.coords.push(plane.at(point)), plane.normal() * up),
                    self.lens.nearness(self.eye, self.direction, plane, span.rows.top),
                )
            }
            (_, Some(wall)) => {
                let normal = scene.level.walls[wall].curve.normal_at(point);
                lighting = lighting.facing(normal);
                ((point.coords.push(0.0), normal.push(0.0)), (1.0 / span.depth, 0.0))
            }
        };
        let mut glows = [Glow::default(); MOST_LIGHTS];
        let count = gather_glows(lights, self.eye, self.direction, plane, &mut glows);
        let (slope, stretch) =
            ([self.lens.slope(span.rows.top) as f32, -self.pixel[1] as f32], self.direction.norm() as f32);
        paint::shine(
            self.lanes,
            self.pixels,
            span.rows,
            &Shine {
                nearness: nearness as f32,
                per_row: per_row as f32,
                slope,
                stretch,
                lighting,
                glows: &glows[..count],
            },
        );
    }

    /// Lays the fog over a span that is painted.
    #[inline(always)]
    fn mist(&mut self, span: &Span) {
        let Job { scene, strip, hazes } = self.job;
        let (step, haze) = (&strip.steps[span.step as usize], hazes[span.step as usize]);
        let room = scene.room(step);
        if room.fog.is_none() && haze == Haze::CLEAR {
            return;
        }
        self.turn_to(step.view);
        let on =
            |surface: &Surface| self.lens.nearness(self.eye, self.direction, &surface.plane, span.rows.top);
        let (nearness, per_row) = match span.part {
            Part::Floor => on(&room.floor),
            Part::Ceiling => on(&room.ceiling),
            _ => (1.0 / span.depth, 0.0),
        };
        let mist = Mist {
            nearness: nearness as f32,
            per_row: per_row as f32,
            entered: step.near as f32,
            halvings_per_depth: room
                .fog
                .map_or(0.0, |fog| (self.direction.norm() / fog.distance).min(1e9) as f32),
            color: room.fog.map_or(0, |fog| fog.color.pixel()),
            before: haze,
        };
        paint::mist(self.lanes, self.pixels, span.rows, &mist);
    }
}

/// Where a column of pixels starts on a texture and how fast it moves over it, in tiles.
struct Tiles {
    u: f64,
    v: f64,
    per_column: f64,
    per_row: f64,
}

impl Tiles {
    /// On the largest mipmap that has no more than one texel to a row.
    #[inline(always)]
    fn on<'a>(&self, texture: &'a Texture) -> Upright<'a> {
        let full = texture.mip(0);
        let (wide, high) =
            (self.per_column * f64::from(full.width()), self.per_row * f64::from(full.height()));
        let mip = texture.mip(level_for(if wide > high { wide } else { high }));
        let x = (u64::from(fraction(self.u)) * u64::from(mip.width())) >> 32;
        let per_row =
            ((self.per_row * f64::from(mip.height()) * 4_294_967_296.0) as i64).clamp(0, 1 << 32) as u64;
        Upright {
            texels: mip.column(x as u32),
            first: u64::from(fraction(self.v)) * u64::from(mip.height()),
            per_row,
        }
    }
}
