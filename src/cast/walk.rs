//! For each column: find the nearest wall ahead, yield this sector's spans, and go on through its openings.

use std::ops::Range;

use super::camera::Ruler;
use super::sight::{Facing, Sights};
use super::{Lens, Part, Rows, Scene, Span, Step, View};
use crate::geometry::{Point, Vector};
use crate::level::{Anchor, Content, Gap, Room, Skin, Spot, Wall};

/// All that the rays of some neighbouring columns met. It keeps its memory from one walk to the next.
#[derive(Clone, Debug, Default)]
pub struct Strip {
    pub lens: Lens,
    pub columns: Vec<Column>,
    pub steps: Vec<Step>,
    /// Those of a column cover each of its rows once.
    pub spans: Vec<Span>,
    /// Panes, panels and sprites, to be laid over the spans. Those of a column run from far to near.
    pub layers: Vec<Span>,
    pub sights: Sights,
    /// Openings that the column has yet to go through, where a wall has several.
    pending: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub struct Column {
    /// On the screen.
    pub index: u32,
    pub k: f64,
    pub steps: Range<usize>,
    pub spans: Range<usize>,
    pub layers: Range<usize>,
    pub wall_tests: u32,
    pub ran_out: bool,
}

/// How far each column may go.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Sectors passed through, in all its branches.
    pub steps: usize,
    /// Portals between the eye and a sector.
    pub portals: u32,
    /// Links and mirrors among those.
    pub warps: u32,
    /// No sector is entered beyond this.
    pub depth: f64,
    /// Whether to look for sprites at all.
    pub sprites: bool,
}

/// A ray on its way into a sector.
#[derive(Clone, Copy, Debug)]
struct Entry {
    sight: u32,
    near: f64,
    rows: Rows,
    /// As `rows`, but not narrowed where the floor or ceiling runs on level: sprites reach below their feet.
    sprite_rows: Rows,
    parent: u32,
    portals: u32,
}

/// What holds along one column.
struct Ray<'a> {
    scene: Scene<'a>,
    k: f64,
    /// The view that it is in now, and there its origin and direction.
    view: u32,
    eye: Spot,
    direction: Vector,
    slack: f64,
    wall_tests: u32,
}

impl Strip {
    pub fn walk(&mut self, scene: Scene, view: View, lens: Lens, columns: Range<u32>, budget: Budget) {
        self.lens = lens;
        self.columns.clear();
        self.steps.clear();
        self.spans.clear();
        self.layers.clear();
        self.sights.restart(view, [lens.k(columns.start), lens.k(columns.end - 1)], budget.sprites);
        let sight = self.sights.of(scene, 0, view.eye.sector);
        let slack = scene.level.slack();
        for index in columns {
            let k = lens.k(index);
            let mut ray =
                Ray { scene, k, view: 0, eye: view.eye, direction: view.direction(k), slack, wall_tests: 0 };
            let (steps, spans, layers) = (self.steps.len(), self.spans.len(), self.layers.len());
            let mut next = Some(Entry {
                sight,
                near: 0.0,
                rows: lens.rows,
                sprite_rows: lens.rows,
                parent: steps as u32,
                portals: 0,
            });
            let (mut ran_out, mut is_too_deep) = (false, false);
            while let Some(entry) = next.or_else(|| self.pending.pop()) {
                let view = self.sights.get(entry.sight).0.view;
                if view != ray.view {
                    let seen_by = &self.sights.views[view as usize];
                    (ray.view, ray.eye, ray.direction) = (view, seen_by.eye, seen_by.direction(k));
                    is_too_deep = seen_by.warps > budget.warps;
                }
                let is_spent = is_too_deep || self.steps.len() - steps >= budget.steps;
                ran_out |= is_spent;
                next = self.step(
                    &mut ray,
                    entry,
                    is_spent || entry.portals > budget.portals || entry.near > budget.depth,
                );
            }
            if self.layers.len() > layers + 1 {
                // Of two at one depth, the first found is on top.
                self.layers[layers..].reverse();
                self.layers[layers..].sort_by(|a, b| b.depth.total_cmp(&a.depth));
            }
            let (steps, spans, layers) =
                (steps..self.steps.len(), spans..self.spans.len(), layers..self.layers.len());
            self.columns.push(Column { index, k, steps, spans, layers, wall_tests: ray.wall_tests, ran_out });
        }
    }

    /// Crosses one sector. Returns the way on, if there is one.
    #[inline]
    fn step(&mut self, ray: &mut Ray, entry: Entry, gives_up: bool) -> Option<Entry> {
        let Entry { near, rows, parent, portals, .. } = entry;
        let (sight, _, standing) = self.sights.get(entry.sight);
        let (sector, has_contents) = (sight.sector, !standing.is_empty());
        let hit = if gives_up { None } else { self.nearest_wall(ray, &entry) };
        let (wall, far) = hit.map_or((None, near), |(facing, depth)| (Some(facing.wall), depth));
        self.steps.push(Step {
            sector,
            view: ray.view,
            sight: entry.sight,
            wall,
            near,
            far,
            rows,
            parent,
            portals,
        });
        let Some((facing, _)) = hit else {
            self.span(Part::Void, rows, near, Gap::ENDLESS);
            return None;
        };
        if has_contents {
            self.contents(ray, &entry, far);
        }

        let (room, point) = (&ray.scene.state.rooms[sector], ray.eye.at + ray.direction * far);
        let gap = room.gap(point);
        let (ruler, open) = if gap.height() >= 0.0 {
            (self.lens.ruler(ray.eye.z, far), gap)
        } else {
            // A slope has passed through the ceiling on the way, and the two close the view where they meet.
            let entered = room.gap(ray.eye.at + ray.direction * near).height().max(0.0);
            let meeting = near + (far - near) * entered / (entered - gap.height());
            let z = room.floor.plane.at(ray.eye.at + ray.direction * meeting);
            (self.lens.ruler(ray.eye.z, meeting), Gap { bottom: z, top: z })
        };
        let upright = ruler.rows(open, rows);
        self.span(Part::Ceiling, Rows { top: rows.top, bottom: upright.top }, far, gap);
        self.span(Part::Floor, Rows { top: upright.bottom, bottom: rows.bottom }, far, gap);
        self.wall(ray, &entry, &facing, ruler, Face { point, gap, rows: upright })
    }

    /// The nearest wall that is no nearer than the last crossing, and that this ray has not crossed.
    ///
    /// "Ahead" is a positive depth: the test that a hit lies in the ray's own quadrant.
    #[inline]
    fn nearest_wall(&self, ray: &mut Ray, entry: &Entry) -> Option<(Facing, f64)> {
        let least = if entry.near > ray.slack { entry.near - ray.slack } else { 0.0 };
        let (mut best, mut best_depth) = (None, f64::INFINITY);
        for facing in self.sights.get(entry.sight).1 {
            if facing.nearest >= best_depth {
                break;
            }
            ray.wall_tests += 1;
            let depth = if facing.is_arc { self.depth_of_arc(ray, facing) } else { facing.line.depth(ray.k) };
            let Some(depth) = depth.filter(|&depth| depth > least && depth < best_depth) else {
                continue;
            };
            if depth > entry.near + ray.slack || !self.has_crossed(ray.view, entry, facing, least) {
                (best, best_depth) = (Some(facing), depth);
            }
        }
        best.map(|facing| (*facing, if best_depth > entry.near { best_depth } else { entry.near }))
    }

    #[inline(never)]
    fn depth_of_arc(&self, ray: &Ray, facing: &Facing) -> Option<f64> {
        let [a, b] = facing.line.ends_are_right(ray.k);
        // In a mirror, the view has left and right exchanged, and the wall's ends too.
        let are_right = if self.sights.views[ray.view as usize].handedness > 0.0 { [a, b] } else { [!b, !a] };
        ray.scene.level.walls[facing.wall].curve.exit(ray.eye.at, ray.direction, are_right)
    }

    /// Through a corner, several crossings have one depth, and the depth alone cannot rule them out.
    #[cold]
    fn has_crossed(&self, view: u32, entry: &Entry, facing: &Facing, least: f64) -> bool {
        let first = (entry.portals > 0).then(|| &self.steps[entry.parent as usize]);
        let before = std::iter::successors(first, |step| {
            (step.portals > 0).then(|| &self.steps[step.parent as usize])
        });
        before
            .take_while(|step| step.far >= least && step.view == view)
            .any(|step| step.wall == Some(facing.wall))
    }

    /// Yields a wall's parts from the top down, and queues its openings.
    #[inline]
    fn wall(&mut self, ray: &Ray, entry: &Entry, facing: &Facing, ruler: Ruler, face: Face) -> Option<Entry> {
        let Scene { level, state } = ray.scene;
        let (wall, step) = (&level.walls[facing.wall], self.steps.len() - 1);
        let room = &state.rooms[self.steps[step].sector];
        let (mut next, mut part) = (None, if wall.openings.is_empty() { Part::Wall } else { Part::Upper });
        let (mut rest, mut rest_top) = (face.rows, face.gap.top);
        for (index, opening) in wall.openings.iter().enumerate() {
            let behind = &state.rooms[opening.sector];
            let beyond = opening.beyond(behind, face.point);
            let gap = face.gap.within(beyond).within(opening.frame);
            let rows = ruler.rows(gap, rest);
            if rows.top > rest.top {
                let is_sky = |room: &Room| level.materials[room.ceiling.material].is_sky();
                let sky_from = if index == 0 && is_sky(room) && is_sky(behind) {
                    wall.top.min(beyond.top)
                } else {
                    wall.top
                };
                self.solid(
                    wall,
                    part,
                    Rows { bottom: rows.top, ..rest },
                    ruler,
                    Gap { bottom: gap.top, top: rest_top },
                    sky_from,
                );
            }
            (part, rest.top, rest_top) = (Part::Lower, rows.bottom, gap.bottom);
            if rows.is_empty() {
                continue;
            }
            if let Some(pane) = &opening.pane {
                let covered = ruler.rows(covered(ray.scene, pane, gap, face.gap), rows);
                self.layer(Part::Pane(index as u32), covered, ruler.depth, gap);
            }
            let sprite_rows = Rows {
                top: if beyond.top == face.gap.top && gap.top == beyond.top {
                    entry.sprite_rows.top
                } else {
                    rows.top
                },
                bottom: if beyond.bottom == face.gap.bottom && gap.bottom == beyond.bottom {
                    entry.sprite_rows.bottom
                } else {
                    rows.bottom
                },
            };
            let sight = self.sights.through(ray.scene, ray.view, facing, index, opening);
            let onward = Entry {
                sight,
                near: ruler.depth,
                rows,
                sprite_rows,
                parent: step as u32,
                portals: entry.portals + 1,
            };
            if let Some(above) = next.replace(onward) {
                self.pending.push(above);
            }
        }
        if !rest.is_empty() {
            self.solid(wall, part, rest, ruler, Gap { bottom: face.gap.bottom, top: rest_top }, wall.top);
        }
        next
    }

    #[inline]
    fn solid(&mut self, wall: &Wall, part: Part, mut rows: Rows, ruler: Ruler, heights: Gap, sky_from: f64) {
        if sky_from < heights.top {
            let skyline = ruler.row(sky_from, rows.top, rows.bottom);
            self.span(Part::Sky, Rows { bottom: skyline, ..rows }, ruler.depth, heights);
            rows.top = skyline;
        }
        let heights = heights.within(Gap { top: sky_from, ..Gap::ENDLESS });
        for (storey, &floor) in (0..).zip(&wall.storeys) {
            let bottom = ruler.row(floor, rows.top, rows.bottom);
            self.span(
                Part::Storey(storey),
                Rows { bottom, ..rows },
                ruler.depth,
                Gap { bottom: floor, ..heights },
            );
            rows.top = bottom;
        }
        self.span(part, rows, ruler.depth, heights);
    }

    /// The panels and sprites that the ray meets before it leaves the sector. Each is listed in every sector
    /// that it reaches, and drawn in the one where the ray meets it.
    #[inline(never)]
    fn contents(&mut self, ray: &Ray, entry: &Entry, far: f64) {
        let Scene { level, state } = ray.scene;
        // One that lies along a wall belongs to the near side of it.
        let margin = level.tolerance() / 2.0;
        let near = if entry.portals == 0 { 0.0 } else { entry.near + margin };
        for index in 0..self.sights.get(entry.sight).2.len() {
            let (sight, _, standing) = self.sights.get(entry.sight);
            let (sector, standing) = (sight.sector, standing[index]);
            let Some(depth) =
                standing.line.depth(ray.k).filter(|&depth| depth > near && depth <= far + margin)
            else {
                continue;
            };
            let ruler = self.lens.ruler(ray.eye.z, depth);
            match standing.content {
                Some(Content::Panel(id)) => {
                    let (panel, gap) =
                        (&state.panels[id], state.rooms[sector].gap(ray.eye.at + ray.direction * depth));
                    let rows = ruler
                        .rows(covered(ray.scene, &panel.skin, panel.heights, gap).within(gap), entry.rows);
                    self.layer(Part::Panel(id), rows, depth, panel.heights);
                }
                None => {
                    let top = self.first_view().eye.z + level.body.height - level.body.eye;
                    let heights = Gap {
                        bottom: top - level.figure.map_or(0.0, |figure| level.materials[figure].size[1]),
                        top,
                    };
                    self.layer(Part::Player, ruler.rows(heights, entry.sprite_rows), depth, heights);
                }
                Some(Content::Thing(id)) => {
                    let Some(sprite) = state.sprite(level, id) else { continue };
                    let heights = state.things[id].covered_by(sprite);
                    self.layer(Part::Thing(id), ruler.rows(heights, entry.sprite_rows), depth, heights);
                }
            }
        }
    }

    #[inline]
    fn span(&mut self, part: Part, rows: Rows, depth: f64, heights: Gap) {
        if !rows.is_empty() {
            self.spans.push(Span { rows, step: self.steps.len() as u32 - 1, part, depth, heights });
        }
    }

    fn layer(&mut self, part: Part, rows: Rows, depth: f64, heights: Gap) {
        if !rows.is_empty() {
            self.layers.push(Span { rows, step: self.steps.len() as u32 - 1, part, depth, heights });
        }
    }

    /// The view that a step was taken in.
    #[inline]
    pub fn view(&self, step: &Step) -> &View {
        &self.sights.views[step.view as usize]
    }

    /// The camera's own.
    pub fn first_view(&self) -> &View {
        &self.sights.views[0]
    }

    /// The cosine-corrected distance of what a span shows at one of its rows.
    pub fn depth_at(&self, scene: Scene, k: f64, span: &Span, row: i32) -> f64 {
        let step = &self.steps[span.step as usize];
        let plane = match span.part {
            Part::Floor => &scene.room(step).floor.plane,
            Part::Ceiling => &scene.room(step).ceiling.plane,
            _ => return span.depth,
        };
        let (nearness, _) =
            self.lens.nearness(&self.view(step).eye, self.view(step).direction(k), plane, row);
        (1.0 / nearness).max(step.near).min(step.far)
    }
}

/// Where a ray meets a wall, and the rows between the floor and the ceiling there.
struct Face {
    point: Point,
    gap: Gap,
    rows: Rows,
}

/// The heights that a skin covers, of a part with these in a sector with those.
pub fn covered(scene: Scene, skin: &Skin, part: Gap, sector: Gap) -> Gap {
    if !skin.once {
        return part;
    }
    let (base, height) = (skin.base(part, || sector), scene.level.materials[skin.material].size[1]);
    let bottom = if matches!(skin.anchor, Anchor::Top | Anchor::Ceiling) { base - height } else { base };
    part.within(Gap { bottom, top: bottom + height })
}
