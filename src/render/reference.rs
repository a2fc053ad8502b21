//! The reference renderer: the portal algorithm in its plain, recursive form.
//!
//! Each screen column casts one horizontal ray. In the sector that the ray is in, it does five things:
//!
//! 1. It finds the nearest wall ahead.
//! 2. It corrects the distance to that wall by the cosine of the ray's angle.
//! 3. It projects the sector's ceiling and floor heights at that wall to screen rows.
//! 4. It draws the ceiling above those rows, the floor below them, and the wall between them.
//! 5. Where the wall has an opening, it recurses into the sector behind, with only the opening's rows to draw in.
//!
//! [`Column::draw_sector`] takes all five steps. It needs no depth buffer, because it divides up the rows of the
//! column so that each opaque pixel is drawn once. The geometry of a ray is in `query/walk.rs`, the colour of a pixel
//! is in `shading.rs`, and docs/how-it-works.md explains it all with pictures.
//!
//! `--renderer reference` plays with this renderer, and the tests use it as the oracle for the fast one.

use super::fog::RayFog;
use super::lightmap::FrameLighting;
use super::limits::{MAX_LINKS, MAX_SECTORS_PER_RAY};
use super::projection::{Projection, Rows};
use super::reflection::FloorMirror;
use super::shading::{Pixel, PixelShader, VerticalHit};
use super::texturing::{TextureColumn, TextureMapping, sprite_frame};
use crate::geometry::{Vector, heading, left_of};
use crate::level::{HeightRange, Location, Opening, Scene, SectorState, WallId};
use crate::query::{Billboard, PanelHit, PortalWalk, SectorRay, Surface, SurfaceKind, WallHit};

/// What all the columns of a frame have in common.
#[derive(Clone, Copy)]
pub struct ReferenceRenderer<'a> {
    pub scene: Scene<'a>,
    pub eye: Location,
    /// The direction that the camera faces, in degrees counter-clockwise from east.
    pub angle: f64,
    pub projection: Projection,
    /// The recursion stops after this many portals. The overlay lowers it to show the picture being built.
    pub max_portals: u32,
    /// The lightmaps and the moving lights, if the level has any light besides its sectors' own.
    pub lighting: Option<FrameLighting<'a>>,
}

/// One column of the screen while it is being drawn.
struct Column<'a> {
    frame: &'a ReferenceRenderer<'a>,
    /// The cosine of the angle between this column's ray and the direction that the camera faces.
    cosine: f64,
    sectors_crossed: u32,
    /// Whether this is the picture in a reflecting floor, which shows no further reflections.
    is_reflection: bool,
    pixels: Vec<Pixel>,
}

/// One level of the recursion: the ray as it enters a sector, and the part of the column that it may draw in.
#[derive(Clone)]
struct Visit {
    walk: PortalWalk,
    /// The rows that are visible through all the portals so far.
    rows: Rows,
    /// The rows that sprites may cover. A level floor or ceiling that continues through a portal without a step does
    /// not narrow these, because a sprite may reach slightly below its feet.
    sprite_rows: Rows,
    /// The direction that the camera faces, turned by any links on the way.
    forward: Vector,
    /// The fog between the eye and this sector.
    fog: RayFog,
    portals_crossed: u32,
}

impl ReferenceRenderer<'_> {
    /// Returns the pixels of the screen column `x`, from the top down.
    pub fn draw_column(&self, x: u32) -> Vec<Pixel> {
        // The ray passes through the column's position on a projection plane one unit in front of the eye.
        let axis = heading(self.angle + 90.0 * f64::from(self.projection.facing.quarter_turns));
        let direction = (axis - left_of(axis) * self.projection.k(x)).normalize();
        let walk = PortalWalk::new(self.scene.level, SectorRay::new(self.eye, direction.push(0.0)));

        let rows = self.projection.rows;
        let pixels = vec![Pixel::default(); rows.range().len()];
        let cosine = direction.dot(&axis);
        let mut column = Column { frame: self, cosine, sectors_crossed: 0, is_reflection: false, pixels };
        column.draw_sector(&Visit {
            walk,
            rows,
            sprite_rows: rows,
            forward: heading(self.angle),
            fog: RayFog::CLEAR,
            portals_crossed: 0,
        });
        column.pixels
    }
}

impl<'a> Column<'a> {
    /// Draws one sector, and everything that can be seen through it, into the rows that the portals leave visible.
    fn draw_sector(&mut self, visit: &Visit) {
        let scene = self.frame.scene;
        let walk = &visit.walk;
        self.sectors_crossed += 1;
        if self.is_past_limits(visit) {
            return self.draw_void(visit);
        }

        // Step 1: find the nearest wall ahead. The search's quadrant test discards the walls behind the eye.
        let Some(hit) = walk.nearest_wall_ahead(scene.level, f64::INFINITY) else {
            return self.draw_void(visit);
        };

        // Step 2: correct the distance. A ray near the edge of the screen travels further to a flat wall than the
        // central ray does, which would make the wall bulge. Perspective needs the distance along the view direction.
        let depth = hit.distance * self.cosine;

        // Step 3: project this sector's ceiling and floor heights at the wall to rows.
        let heights = self.sector(visit).heights_at(walk.ray.xy_at(hit.distance));
        let wall_rows = if heights.top >= heights.bottom {
            self.project(visit, heights, depth, visit.rows)
        } else {
            self.rows_where_planes_meet(visit, hit, heights)
        };

        // Step 4: draw the ceiling, the floor, and the wall's solid sections from the top down.
        self.draw_flat(visit, SurfaceKind::Ceiling, Rows { top: visit.rows.top, bottom: wall_rows.top });
        self.draw_flat(visit, SurfaceKind::Floor, Rows { top: wall_rows.bottom, bottom: visit.rows.bottom });
        let mut remaining = wall_rows;
        for section in &walk.wall_sections(scene, hit) {
            let rows =
                Rows { top: remaining.top, bottom: self.row_at(visit, section.bottom, depth, remaining) };
            remaining.top = rows.bottom;
            if rows.top == rows.bottom {
                continue;
            }
            let surface = visit.surface(section.kind, Some(hit.wall));
            let Some(opening) = section.opening else {
                self.draw_face(visit, surface, hit.distance, section.heights, rows);
                continue;
            };

            // Step 5: recurse through the opening, with the rows narrowed to it. Its pane is blended over the result.
            self.draw_sector(&self.visit_behind(visit, hit, opening, rows));
            if let Some(covered) = walk.pane_heights(scene, hit, section) {
                let pane_rows = self.project(visit, covered, depth, rows);
                self.draw_face(visit, surface, hit.distance, section.heights, pane_rows);
            }
        }

        // The sector's panels and sprites are nearer than everything drawn so far, so they are blended on top.
        self.draw_panels_and_sprites(visit, hit.distance);
    }

    /// Returns the first row that shows the height `z` or lower at some depth, clamped to `window`. This is the
    /// perspective projection: a height appears above the horizon by its height above the eye, divided by its depth.
    fn row_at(&self, visit: &Visit, z: f64, depth: f64, window: Rows) -> i32 {
        self.frame.projection.row_below((z - visit.walk.ray.origin.z) / depth, window)
    }

    /// Returns the rows within `window` that show a range of heights at some depth.
    fn project(&self, visit: &Visit, heights: HeightRange, depth: f64, window: Rows) -> Rows {
        let top = self.row_at(visit, heights.top, depth, window);
        Rows { top, bottom: self.row_at(visit, heights.bottom, depth, Rows { top, ..window }) }
    }

    /// Returns the next level of the recursion, for the sector behind an opening that fills `rows`.
    fn visit_behind(&self, visit: &Visit, hit: WallHit, opening: &Opening, rows: Rows) -> Visit {
        let point = visit.walk.ray.xy_at(hit.distance);
        let here = self.sector(visit).heights_at(point);
        let behind = self.frame.scene.state.heights_behind(opening, point);
        let is_level = self.frame.scene.state.are_level(visit.walk.ray.sector, opening.sector);
        let ceiling_continues = is_level && behind.top == here.top && opening.frame.top >= here.top;
        let floor_continues = is_level && behind.bottom == here.bottom && opening.frame.bottom <= here.bottom;
        let sprite_rows = Rows {
            top: if ceiling_continues { visit.sprite_rows.top } else { rows.top },
            bottom: if floor_continues { visit.sprite_rows.bottom } else { rows.bottom },
        };

        let walk = visit.walk.through(hit, opening);
        let mut fog = self.shader(visit).fog_at(hit.distance);
        let mut forward = visit.forward;
        if let Some(link) = &opening.link {
            fog = fog.after_link(walk.links_crossed);
            forward = link.transform.vector(forward);
        }
        Visit { walk, rows, sprite_rows, forward, fog, portals_crossed: visit.portals_crossed + 1 }
    }

    /// Handles a sloping floor that passes through the ceiling before the ray gets to a wall. No wall is visible then,
    /// so this returns an empty range at the row where the two planes meet.
    fn rows_where_planes_meet(&self, visit: &Visit, hit: WallHit, heights_at_wall: HeightRange) -> Rows {
        let PortalWalk { ray, entered_at, .. } = visit.walk;
        let sector = self.sector(visit);
        let headroom = sector.heights_at(ray.xy_at(entered_at)).height().max(0.0);
        let distance =
            entered_at + (hit.distance - entered_at) * headroom / (headroom - heights_at_wall.height());
        let row = self.row_at(
            visit,
            sector.floor.plane.at(ray.xy_at(distance)),
            distance * self.cosine,
            visit.rows,
        );
        Rows { top: row, bottom: row }
    }

    fn is_past_limits(&self, visit: &Visit) -> bool {
        self.sectors_crossed > MAX_SECTORS_PER_RAY
            || visit.walk.links_crossed > MAX_LINKS
            || visit.portals_crossed > self.frame.max_portals
    }

    /// Draws a floor or a ceiling.
    fn draw_flat(&mut self, visit: &Visit, kind: SurfaceKind, rows: Rows) {
        let shader = self.shader(visit);
        for row in rows.iter() {
            self.pixels[row as usize] = shader.flat(kind, row);
        }
        let may_reflect = kind == SurfaceKind::Floor && !self.is_reflection && rows.top < rows.bottom;
        if may_reflect && let Some(mirror) = FloorMirror::of(self.frame.scene, visit.walk.ray.sector) {
            let reflection = self.draw_reflection(visit, &mirror, rows);
            shader.blend_reflection(&mirror, &reflection, rows, &mut self.pixels);
        }
    }

    /// Returns the upside-down column that the eye's mirror image sees through some rows of a reflecting floor.
    fn draw_reflection(&self, visit: &Visit, mirror: &FloorMirror, rows: Rows) -> Vec<Pixel> {
        let projection = self.frame.projection;
        let frame = &ReferenceRenderer { projection: projection.flipped(), ..*self.frame };
        let rows = projection.flip_rows(rows);
        let mut visit = Visit { rows, sprite_rows: rows, ..visit.clone() };
        visit.walk.ray.origin.z = mirror.mirrored(visit.walk.ray.location_at(0.0)).z;
        let pixels = vec![Pixel::default(); self.pixels.len()];
        let mut column = Column { frame, is_reflection: true, pixels, ..*self };
        column.draw_sector(&visit);
        column.pixels
    }

    /// Draws a wall section, a pane or a panel, whose texture is aligned to `heights`.
    fn draw_face(
        &mut self,
        visit: &Visit,
        surface: Surface,
        distance: f64,
        heights: HeightRange,
        rows: Rows,
    ) {
        if let Some(mapping) = TextureMapping::new(self.frame.scene, surface) {
            let texture = mapping.column_at(visit.walk.ray.xy_at(distance), heights);
            self.draw_vertical(visit, &VerticalHit { surface, distance, texture }, rows);
        } else if let Some(sky) = surface.material(self.frame.scene) {
            let shader = self.shader(visit);
            for row in rows.iter() {
                self.pixels[row as usize] = shader.sky(sky, distance, row);
            }
        }
    }

    fn draw_vertical(&mut self, visit: &Visit, hit: &VerticalHit, rows: Rows) {
        let shader = self.shader(visit);
        for row in rows.iter() {
            let behind = self.pixels[row as usize];
            self.pixels[row as usize] = shader.vertical(hit, row, behind);
        }
    }

    /// Draws the panels and sprites that the ray crosses before it leaves the sector at the distance `far`.
    fn draw_panels_and_sprites(&mut self, visit: &Visit, far: f64) {
        let ReferenceRenderer { scene, eye, angle, .. } = *self.frame;
        let PortalWalk { ray, entered_at, links_crossed, .. } = visit.walk;
        let sector = self.sector(visit);
        let mut layers = Vec::new();

        for PanelHit { panel, distance, covered } in ray.panels_crossed(scene, entered_at, far) {
            let kind = SurfaceKind::Panel(panel);
            let Some(mapping) = TextureMapping::new(scene, visit.surface(kind, None)) else { continue };
            let point = ray.xy_at(distance);
            let heights = scene.state.panels[panel].heights;
            let visible = covered.intersection(sector.heights_at(point));
            let rows = self.project(visit, visible, distance * self.cosine, visit.rows);
            layers.push((
                VerticalHit {
                    surface: visit.surface(kind, None),
                    distance,
                    texture: mapping.column_at(point, heights),
                },
                rows,
            ));
        }

        let things = sector.things.iter().filter_map(|&thing| Billboard::of_thing(scene, thing));
        let player = if links_crossed > 0 { Billboard::of_player(scene, eye, ray.sector) } else { None };
        for sprite in things.chain(player) {
            let Billboard { kind, material, heights, .. } = sprite;
            if let Some((distance, u)) = sprite.intersect(&ray, visit.forward)
                && ray.is_in_sector(scene.level, distance, entered_at, far)
            {
                let frame = sprite_frame(scene, kind, material, ray.xy_at(0.0), (eye.at, angle));
                for visible in sprite.visible_heights(scene, visit.forward, ray.sector, ray.xy_at(distance)) {
                    let texture = TextureColumn::of_sprite(material, frame, u, heights.top);
                    let rows = self.project(visit, visible, distance * self.cosine, visit.sprite_rows);
                    layers
                        .push((VerticalHit { surface: visit.surface(kind, None), distance, texture }, rows));
                }
            }
        }

        // These surfaces may be see-through, so they are drawn from the farthest to the nearest.
        layers.sort_by(|(a, _), (b, _)| {
            b.distance.total_cmp(&a.distance).then(b.surface.kind.cmp(&a.surface.kind))
        });
        for (hit, rows) in &layers {
            self.draw_vertical(visit, hit, *rows);
        }
    }

    /// Fills the rows that are still visible with black, as seen through the fog, where the ray can go no further.
    fn draw_void(&mut self, visit: &Visit) {
        self.pixels[visit.rows.range()].fill(Pixel { color: visit.fog.inscatter, depth: None });
    }

    fn shader(&self, visit: &Visit) -> PixelShader<'a> {
        let ReferenceRenderer { scene, ref projection, lighting, eye, .. } = *self.frame;
        let PortalWalk { ray, entered_at, .. } = visit.walk;
        PixelShader {
            scene,
            projection,
            lighting,
            player: eye,
            ray,
            cosine: self.cosine,
            entered_at,
            fog: visit.fog,
        }
    }

    fn sector(&self, visit: &Visit) -> &'a SectorState {
        &self.frame.scene.state.sectors[visit.walk.ray.sector]
    }
}

impl Visit {
    fn surface(&self, kind: SurfaceKind, wall: Option<WallId>) -> Surface {
        Surface { kind, sector: self.walk.ray.sector, wall }
    }
}
