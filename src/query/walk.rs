//! For each column: find the nearest wall ahead, yield this sector's spans, and go on through its openings.
//!
//! Neighbouring columns mostly meet the same walls, so they go together, as a bundle, until a corner parts them.

use std::array::from_fn;
use std::ops::Range;

use super::fours::{ColumnMask, Four, PacketSlice, RangeX4, lane};
use super::sight::VisibleWall;
use super::strip::{Bundle, ColumnPacket, RayPacket};
use super::{Projection, Scene, Strip, View};

/// How far each column may go.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Sectors passed through, in all its branches.
    pub steps: u32,
    /// Portals between the eye and a sector.
    pub portals: u32,
    /// Links and mirrors among those.
    pub links: u32,
    /// No sector is entered beyond this.
    pub depth: f64,
    /// Whether to look for sprites at all.
    pub sprites: bool,
}

impl Strip {
    /// There are from one to [`Columns::MOST`] columns.
    pub fn walk(&mut self, scene: Scene, view: View, lens: Projection, columns: Range<u32>, budget: Budget) {
        self.start(scene, view, lens, columns, budget.sprites);
        let mut index = 0;
        let slack = scene.level.epsilon();
        while let Some(&bundle) = self.bundles.get(index as usize) {
            self.apply_budget(&bundle, budget);
            self.bundles[index as usize].wall_tests = self.find_nearest_walls(scene, &bundle, slack);
            self.emit_panels_and_sprites(scene, index);
            self.emit_surfaces(scene, index);
            index += 1;
        }
    }

    fn start(&mut self, scene: Scene, view: View, lens: Projection, columns: Range<u32>, has_sprites: bool) {
        self.bundles.clear();
        self.runs.clear();
        self.layers.clear();
        self.column_packets.clear();
        self.ray_packets.clear();
        self.span_packets.clear();
        self.visibility.restart(view, [lens.k(columns.start), lens.k(columns.end - 1)], has_sprites);
        let fours = 0..columns.len().div_ceil(4);
        let mut place = PacketSlice::at_end(&self.ray_packets, &fours);
        for four in fours {
            let on_screen =
                f64::from(columns.start + 4 * four as u32) + Four::from_array([0.0, 1.0, 2.0, 3.0]);
            let is_there = on_screen.simd_lt(f64::from(columns.end));
            let mut rows = RangeX4::from(lens.rows);
            rows.bottom = is_there.select(rows.bottom, rows.top);
            place.columns.add(four, is_there);
            self.column_packets.push(ColumnPacket {
                k: (on_screen - lens.centre_column) / lens.columns_per_k,
                steps: Four::ZERO,
            });
            self.ray_packets.push(RayPacket::new(Four::ZERO, rows, rows));
        }
        let sector = view.eye.sector;
        let sight = self.visibility.find_or_add(scene, 0, view.eye.sector);
        self.bundles.push(Bundle {
            sector,
            view: 0,
            parent: 0,
            portals: 0,
            wall_tests: 0,
            visible_sector: sight,
            slice: place,
        });
        self.projection = lens;
        self.columns = columns;
        self.out_of_budget = ColumnMask::default();
    }

    /// Makes a bundle of beams that leave one for a sight. Rays that a corner has parted join again if both its walls
    /// lead there; otherwise a flight of curved steps would wear a bundle down to single rays.
    pub(super) fn push_bundle(&mut self, parent: u32, sight: u32, place: PacketSlice) {
        let mut siblings =
            self.bundles[parent as usize + 1..].iter_mut().rev().take_while(|other| other.parent == parent);
        if let Some(sibling) =
            siblings.find(|other| other.visible_sector == sight && !other.columns().intersects(place.columns))
        {
            let columns = sibling.columns().union(place.columns);
            let joined =
                PacketSlice { columns, ..PacketSlice::at_end(&self.ray_packets, &columns.packets()) };
            for four in columns.packets() {
                let beam = |place: PacketSlice| {
                    place.columns.packets().contains(&four).then(|| self.ray_packets[place.index_of(four)])
                };
                let both = [beam(sibling.slice), beam(place)].into_iter().flatten().reduce(RayPacket::or);
                self.ray_packets.push(both.unwrap_or(RayPacket::new(
                    Four::ZERO,
                    RangeX4::default(),
                    RangeX4::default(),
                )));
            }
            return sibling.slice = joined;
        }
        let entered = self.visibility.get(sight);
        let portals = self.bundles[parent as usize].portals + 1;
        self.bundles.push(Bundle {
            sector: entered.sector,
            view: entered.view,
            parent,
            portals,
            wall_tests: 0,
            visible_sector: sight,
            slice: place,
        });
    }

    /// Sets each ray's `far` to the depth that it may look to: without end, or if it gives up here, none at all.
    fn apply_budget(&mut self, bundle: &Bundle, budget: Budget) {
        let steps = if self.visibility.views[bundle.view as usize].links_crossed > budget.links {
            0.0
        } else {
            f64::from(budget.steps)
        };
        let depth = if bundle.portals > budget.portals { -1.0 } else { budget.depth };
        for (four, beam) in bundle.columns().packets().zip(&mut self.ray_packets[bundle.slice.range()]) {
            let fan = &mut self.column_packets[four];
            let is_there = beam.rows.has_rows();
            let can_go = fan.steps.simd_lt(steps);
            self.out_of_budget.add(four, is_there & !can_go);
            fan.steps += is_there & Four::ONE;
            beam.far = is_there & can_go & beam.near.simd_le(depth) & Four::splat(f64::INFINITY);
        }
    }

    /// For each ray, the nearest wall that is no nearer than its last crossing, and that it has not crossed.
    /// Returns how many tests that took.
    ///
    /// "Ahead" is a positive depth: the test that a hit lies in the ray's own quadrant.
    fn find_nearest_walls(&mut self, scene: Scene, bundle: &Bundle, slack: f64) -> u32 {
        let walls = self.visibility.walls(bundle.visible_sector);
        let view = &self.visibility.views[bundle.view as usize];
        let mut tests = 0;
        for four in bundle.columns().packets() {
            let k = self.column_packets[four].k;
            let RayPacket { near, mut far, wall: mut facing, rows, .. } =
                self.ray_packets[bundle.slice.index_of(four)];
            let least = (near - slack).fast_max(Four::ZERO);
            let rays = rows.has_rows().to_bitmask().count_ones();
            for (index, wall) in (0_u32..).zip(walls) {
                if far.simd_gt(wall.nearest).none() {
                    break;
                }
                tests += rays;
                let depth =
                    if wall.is_arc { depths_of_arc(scene, view, wall, k) } else { wall.line.depths(k) };
                let mut is_nearest = depth.simd_gt(least) & depth.simd_lt(far);
                let is_tied = is_nearest & depth.simd_le(near + slack);
                if is_tied.any() {
                    is_nearest &= !self.have_crossed(bundle, four, is_tied, wall, least);
                }
                far = is_nearest.select(depth, far);
                facing = is_nearest.select(Four::splat(index.into()), facing);
            }
            let beam = &mut self.ray_packets[bundle.slice.index_of(four)];
            beam.far = (far & facing.simd_ge(0.0)).fast_max(near);
            beam.wall = facing;
        }
        tests
    }

    /// Through a corner, several crossings have one depth, and the depth alone cannot rule them out.
    #[cold]
    fn have_crossed(
        &self,
        bundle: &Bundle,
        four: usize,
        asked: Four,
        wall: &VisibleWall,
        least: Four,
    ) -> Four {
        let parent = |bundle: &Bundle| (bundle.portals > 0).then_some(bundle.parent);
        let has_crossed = |column: usize| {
            std::iter::successors(parent(bundle), |&index| parent(&self.bundles[index as usize]))
                .map(|index| self.step_at(index, column))
                .take_while(|step| step.far >= lane(&least, column) && step.view == bundle.view)
                .any(|step| step.wall == Some(wall.wall))
        };
        let answer = |lane: usize| asked.to_bitmask() >> lane & 1 == 1 && has_crossed(4 * four + lane);
        Four::from_array(from_fn(|lane| answer(lane).into())).simd_gt(0.0)
    }
}

/// Zero for a ray that does not leave by it.
#[inline(never)]
fn depths_of_arc(scene: Scene, view: &View, wall: &VisibleWall, k: Four) -> Four {
    Four::from_array(k.to_array().map(|k| {
        let [a, b] = wall.line.ends_are_right(k);
        // In a mirror, the view has left and right exchanged, and the wall's ends too.
        let are_right = if view.handedness > 0.0 { [a, b] } else { [!b, !a] };
        scene.level.walls[wall.wall].curve.exit(view.eye.at, view.direction(k), are_right).unwrap_or(0.0)
    }))
}
