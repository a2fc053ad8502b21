//! Floors and ceilings. Their spans are joined across a strip into patches, and each patch is set up once.

use super::{Brush, SLANT, fraction};
use crate::cast::{Part, Rows, Scene, Span, Step, Strip};
use crate::geometry::Vector;
use crate::level::{Material, Surface};
use crate::render::light::Lighting;
use crate::render::paint::{self, Flat, Lanes, Outline};

#[derive(Debug, Default)]
pub struct Patches {
    list: Vec<Patch>,
    /// For the floor and the ceiling of each sight: its first patch, and the one that was last added to.
    chains: Vec<[Option<(u32, u32)>; 2]>,
}

/// At most one span of a floor or ceiling in each column.
#[derive(Debug)]
struct Patch {
    /// Any that is in its sector and its view.
    step: u32,
    is_floor: bool,
    outline: Outline,
    /// For a ray that comes into the sector once more.
    next: Option<u32>,
}

impl Patches {
    pub fn restart(&mut self, strip: &Strip) {
        self.list.clear();
        self.chains.clear();
        self.chains.resize(strip.sights.sectors().len(), [None; 2]);
    }

    /// The columns come from left to right, counted from the strip's first.
    #[inline(always)]
    pub fn add(&mut self, strip: &Strip, column: usize, span: &Span) {
        let (is_floor, fresh) = (span.part == Part::Floor, self.list.len() as u32);
        let chain = &mut self.chains[strip.steps[span.step as usize].sight as usize][usize::from(is_floor)];
        let (first, last) = chain.get_or_insert((fresh, fresh));
        *last = match self.list.get_mut(*last as usize) {
            Some(patch) if patch.outline.columns.end > column => *patch.next.get_or_insert(fresh),
            _ => *first,
        };
        if *last == fresh {
            let outline = Outline { columns: column..column, ..Outline::default() };
            self.list.push(Patch { step: span.step, is_floor, outline, next: None });
        }
        let Outline { tops, bottoms, columns } = &mut self.list[*last as usize].outline;
        (tops[column], bottoms[column], columns.end) = (span.rows.top, span.rows.bottom, column + 1);
    }

    pub fn paint<L: Lanes>(&self, lanes: L, scene: Scene, strip: &Strip, pixels: &mut [u32], stride: usize) {
        for Patch { step, is_floor, outline, .. } in &self.list {
            let step = &strip.steps[*step as usize];
            let surface = if *is_floor { &scene.room(step).floor } else { &scene.room(step).ceiling };
            let material = &scene.level.materials[surface.material];
            if !material.is_sky() {
                lanes.run(
                    #[inline(always)]
                    || {
                        paint::flat(
                            lanes,
                            pixels,
                            stride,
                            outline,
                            &flat(scene, strip, step, surface, material),
                        )
                    },
                );
                continue;
            }
            for place in outline.columns.clone() {
                let rows = Rows { top: outline.tops[place], bottom: outline.bottoms[place] };
                Brush::new(
                    lanes,
                    scene,
                    strip,
                    &[],
                    &strip.columns[place],
                    &mut pixels[place * stride..][..stride],
                )
                .sky(material, step.view, rows);
            }
        }
    }
}

#[inline(always)]
fn flat<'a>(
    scene: Scene,
    strip: &Strip,
    step: &Step,
    Surface { plane, .. }: &Surface,
    material: &'a Material,
) -> Flat<'a> {
    let (view, lens) = (strip.view(step), &strip.lens);
    let (direction, per_column) = (view.direction(strip.columns[0].k), view.right * lens.pixel[0]);
    let (at_top, per_row) = lens.nearness(&view.eye, direction, plane, 0);
    let ([across, up], (texture, [east, north])) =
        (material.tiles_per_unit, material.at(scene.state.seconds));
    let on_texture = |way: Vector| [(way.x * across * 65536.0) as f32, (-way.y * up * 65536.0) as f32];
    // Where point lights reach, a surface is painted at full brightness and lit afterwards.
    let is_shone_on = !scene.level.lights_in(step.sector).is_empty();
    Flat {
        texture,
        vanishing_row: -at_top / per_row,
        vanishing_drift: (-plane.gradient.dot(&per_column) * lens.rows_per_slope) as f32,
        per_row: per_row as f32,
        origin: [fraction((view.eye.at.x - east) * across), fraction((north - view.eye.at.y) * up)]
            .map(|part| (part >> 16) as f32),
        way: on_texture(direction),
        way_drift: on_texture(per_column),
        wide: (material.texels_per_unit * lens.pixel[0]) as f32,
        long: (material.texels_per_unit * per_row.abs() / SLANT) as f32,
        lighting: if is_shone_on {
            Lighting::FULL
        } else {
            Lighting::new(scene.room(step), scene.level.scale, material)
        },
    }
}
