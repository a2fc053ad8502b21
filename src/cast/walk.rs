//! For each column: find the nearest wall ahead, yield this sector's spans, and go on through its openings.
//!
//! Neighbouring columns mostly meet the same walls, so they go together, as a bundle, until a corner parts them.

use std::array::from_fn;
use std::ops::Range;

use super::fours::{Band, Columns, Four, Place, lane};
use super::sight::Facing;
use super::strip::{Beam, Bundle, Fan};
use super::{Lens, Scene, Strip, View};

/// How far each column may go.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Sectors passed through, in all its branches.
    pub steps: u32,
    /// Portals between the eye and a sector.
    pub portals: u32,
    /// Links and mirrors among those.
    pub warps: u32,
    /// No sector is entered beyond this.
    pub depth: f64,
    /// Whether to look for sprites at all.
    pub sprites: bool,
}

impl Strip {
    /// There are from one to [`Columns::MOST`] columns.
    pub fn walk(&mut self, scene: Scene, view: View, lens: Lens, columns: Range<u32>, budget: Budget) {
        self.start(scene, view, lens, columns, budget.sprites);
        let (mut index, slack) = (0, scene.level.slack());
        while let Some(&bundle) = self.bundles.get(index as usize) {
            self.spend(&bundle, budget);
            self.bundles[index as usize].wall_tests = self.find_walls(scene, &bundle, slack);
            self.yield_contents(scene, index);
            self.yield_surfaces(scene, index);
            index += 1;
        }
    }

    fn start(&mut self, scene: Scene, view: View, lens: Lens, columns: Range<u32>, has_sprites: bool) {
        self.bundles.clear();
        self.runs.clear();
        self.layers.clear();
        self.fans.clear();
        self.beams.clear();
        self.pieces.clear();
        self.sights.restart(view, [lens.k(columns.start), lens.k(columns.end - 1)], has_sprites);
        let fours = 0..columns.len().div_ceil(4);
        let mut place = Place::at_end(&self.beams, &fours);
        for four in fours {
            let on_screen =
                f64::from(columns.start + 4 * four as u32) + Four::from_array([0.0, 1.0, 2.0, 3.0]);
            let is_there = on_screen.simd_lt(f64::from(columns.end));
            let mut rows = Band::from(lens.rows);
            rows.bottom = is_there.select(rows.bottom, rows.top);
            place.columns.add(four, is_there);
            self.fans
                .push(Fan { k: (on_screen - lens.centre_column) / lens.columns_per_k, steps: Four::ZERO });
            self.beams.push(Beam::new(Four::ZERO, rows, rows));
        }
        let (sector, sight) = (view.eye.sector, self.sights.of(scene, 0, view.eye.sector));
        self.bundles.push(Bundle { sector, view: 0, parent: 0, portals: 0, wall_tests: 0, sight, place });
        (self.lens, self.columns, self.ran_out) = (lens, columns, Columns::default());
    }

    /// Makes a bundle of beams that leave one for a sight. Rays that a corner has parted join again if both its walls
    /// lead there; otherwise a flight of curved steps would wear a bundle down to single rays.
    pub(super) fn send_on(&mut self, parent: u32, sight: u32, place: Place) {
        let mut siblings =
            self.bundles[parent as usize + 1..].iter_mut().rev().take_while(|other| other.parent == parent);
        if let Some(sibling) =
            siblings.find(|other| other.sight == sight && !other.columns().meets(place.columns))
        {
            let columns = sibling.columns().with(place.columns);
            let joined = Place { columns, ..Place::at_end(&self.beams, &columns.fours()) };
            for four in columns.fours() {
                let beam = |place: Place| {
                    place.columns.fours().contains(&four).then(|| self.beams[place.of_four(four)])
                };
                let both = [beam(sibling.place), beam(place)].into_iter().flatten().reduce(Beam::or);
                self.beams.push(both.unwrap_or(Beam::new(Four::ZERO, Band::default(), Band::default())));
            }
            return sibling.place = joined;
        }
        let (entered, portals) = (self.sights.get(sight), self.bundles[parent as usize].portals + 1);
        self.bundles.push(Bundle {
            sector: entered.sector,
            view: entered.view,
            parent,
            portals,
            wall_tests: 0,
            sight,
            place,
        });
    }

    /// Sets each ray's `far` to the depth that it may look to: without end, or if it gives up here, none at all.
    fn spend(&mut self, bundle: &Bundle, budget: Budget) {
        let steps = if self.sights.views[bundle.view as usize].warps > budget.warps {
            0.0
        } else {
            f64::from(budget.steps)
        };
        let depth = if bundle.portals > budget.portals { -1.0 } else { budget.depth };
        for (four, beam) in bundle.columns().fours().zip(&mut self.beams[bundle.place.range()]) {
            let (fan, is_there) = (&mut self.fans[four], beam.rows.has_rows());
            let can_go = fan.steps.simd_lt(steps);
            self.ran_out.add(four, is_there & !can_go);
            fan.steps += is_there & Four::ONE;
            beam.far = is_there & can_go & beam.near.simd_le(depth) & Four::splat(f64::INFINITY);
        }
    }

    /// For each ray, the nearest wall that is no nearer than its last crossing, and that it has not crossed.
    /// Returns how many tests that took.
    ///
    /// "Ahead" is a positive depth: the test that a hit lies in the ray's own quadrant.
    fn find_walls(&mut self, scene: Scene, bundle: &Bundle, slack: f64) -> u32 {
        let (walls, view, mut tests) =
            (self.sights.walls(bundle.sight), &self.sights.views[bundle.view as usize], 0);
        for four in bundle.columns().fours() {
            let (k, Beam { near, mut far, mut facing, rows, .. }) =
                (self.fans[four].k, self.beams[bundle.place.of_four(four)]);
            let (least, rays) =
                ((near - slack).fast_max(Four::ZERO), rows.has_rows().to_bitmask().count_ones());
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
                (far, facing) =
                    (is_nearest.select(depth, far), is_nearest.select(Four::splat(index.into()), facing));
            }
            let beam = &mut self.beams[bundle.place.of_four(four)];
            (beam.far, beam.facing) = ((far & facing.simd_ge(0.0)).fast_max(near), facing);
        }
        tests
    }

    /// Through a corner, several crossings have one depth, and the depth alone cannot rule them out.
    #[cold]
    fn have_crossed(&self, bundle: &Bundle, four: usize, asked: Four, wall: &Facing, least: Four) -> Four {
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
fn depths_of_arc(scene: Scene, view: &View, wall: &Facing, k: Four) -> Four {
    Four::from_array(k.to_array().map(|k| {
        let [a, b] = wall.line.ends_are_right(k);
        // In a mirror, the view has left and right exchanged, and the wall's ends too.
        let are_right = if view.handedness > 0.0 { [a, b] } else { [!b, !a] };
        scene.level.walls[wall.wall].curve.exit(view.eye.at, view.direction(k), are_right).unwrap_or(0.0)
    }))
}
