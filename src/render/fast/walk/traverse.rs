//! The main loop of the packet walk, and its search for the nearest wall ahead of each ray.

use std::array::from_fn;
use std::ops::Range;

use super::View;
use super::packets::{ColumnMask, F64x4, PacketSlice, RangeX4, lane};
use super::strip::{Bundle, ColumnPacket, RayPacket, SpanRun, Strip};
use super::visibility::VisibleWall;
use crate::level::{Location, Scene};
use crate::render::limits::{MAX_LINKS, MAX_SECTORS_PER_RAY};
use crate::render::projection::Projection;
use crate::render::real::Real;
use crate::render::reflection::FloorMirror;

impl Strip {
    /// Follows the rays of up to `STRIP_WIDTH` screen columns through at most `max_portals` portals, and stores the
    /// spans that they show.
    pub fn walk(
        &mut self,
        scene: Scene,
        view: View,
        projection: Projection,
        columns: Range<u32>,
        max_portals: u32,
    ) {
        let first_column = columns.start;
        self.max_portals = max_portals;
        self.start(scene, view, projection, columns, |packet| {
            let rows = projection.outline.as_ref().map_or(RangeX4::from(projection.rows), |outline| {
                let rows: [_; 4] =
                    from_fn(|lane| outline.rows(first_column + (4 * packet + lane) as u32, projection.rows));
                RangeX4 {
                    top: rows.map(|rows| f64::from(rows.top)).into(),
                    bottom: rows.map(|rows| f64::from(rows.bottom)).into(),
                }
            });
            RayPacket::entering(F64x4::ZERO, rows, rows)
        });
        self.follow_rays(scene);
    }

    /// Follows the rays that a level floor in another strip reflects, from the mirror image of that strip's eye. The
    /// spans are upside down, as in `Projection::flipped`.
    pub fn walk_reflection(&mut self, scene: Scene, source: &Strip, floor: &SpanRun, mirror: &FloorMirror) {
        let bundle = &source.bundles[floor.bundle as usize];
        let view = source.visibility.views[bundle.view as usize];
        let view = View { eye: Location { sector: bundle.sector, ..mirror.mirrored(view.eye) }, ..view };
        let height = f64::from(source.projection.rows.bottom);
        self.max_portals = source.max_portals.saturating_sub(bundle.portals);
        self.start(scene, view, source.projection.flipped(), source.columns.clone(), |packet| {
            if !floor.columns().packets().contains(&packet) {
                return RayPacket::entering(F64x4::ZERO, RangeX4::default(), RangeX4::default());
            }
            let rows = source.span_packets[floor.slice.index_of(packet)].rows;
            let rows = RangeX4 { top: height - rows.bottom, bottom: height - rows.top };
            RayPacket::entering(source.ray_packets[bundle.slice.index_of(packet)].near, rows, rows)
        });
        self.follow_rays(scene);
    }

    fn follow_rays(&mut self, scene: Scene) {
        // `bundles` is a queue of ray groups, each in one sector. Emitting a wall queues the rays that pass through
        // each of its openings.
        let mut index = 0;
        while let Some(&bundle) = self.bundles.get(index as usize) {
            self.apply_limits(&bundle);
            self.bundles[index as usize].wall_tests = self.find_nearest_walls(scene, &bundle);
            self.emit_panels_and_sprites(scene, index);
            self.emit_surfaces(scene, index);
            index += 1;
        }
    }

    /// Clears the buffers, and queues the rays that `rays_of` gives for each packet as one group in the eye's sector.
    fn start(
        &mut self,
        scene: Scene,
        view: View,
        projection: Projection,
        columns: Range<u32>,
        rays_of: impl Fn(usize) -> RayPacket,
    ) {
        self.bundles.clear();
        self.runs.clear();
        self.layers.clear();
        self.column_packets.clear();
        self.ray_packets.clear();
        self.span_packets.clear();
        self.visibility.restart(view, [projection.k(columns.start), projection.k(columns.end - 1)]);
        let packets = 0..columns.len().div_ceil(4);
        let mut slice = PacketSlice::at_end(&self.ray_packets, &packets);
        for packet in packets {
            let screen_x =
                f64::from(columns.start + 4 * packet as u32) + F64x4::from_array([0.0, 1.0, 2.0, 3.0]);
            let is_in_strip = screen_x.simd_lt(f64::from(columns.end));
            let RayPacket { near, mut rows, .. } = rays_of(packet);
            rows.bottom = is_in_strip.select(rows.bottom, rows.top);
            slice.columns.add(packet, rows.has_rows());
            let k = (screen_x - projection.centre_column) / projection.columns_per_k;
            self.column_packets.push(ColumnPacket { k, sectors_crossed: F64x4::ZERO });
            self.ray_packets.push(RayPacket::entering(near, rows, rows));
        }
        let sector = view.eye.sector;
        let visible_sector = self.visibility.find_or_add(scene, 0, sector);
        self.bundles.push(Bundle {
            sector,
            view: 0,
            parent: 0,
            portals: 0,
            wall_tests: 0,
            visible_sector,
            slice,
        });
        self.projection = projection;
        self.columns = columns;
        self.out_of_budget = ColumnMask::default();
    }

    /// Sets each ray's `far` to the depth up to which it may search: infinity, or zero if it has reached a limit.
    fn apply_limits(&mut self, bundle: &Bundle) {
        let has_too_many_links = self.visibility.views[bundle.view as usize].links_crossed > MAX_LINKS;
        let max_sectors = if has_too_many_links { 0.0 } else { f64::from(MAX_SECTORS_PER_RAY) };
        let max_depth = F64x4::splat(if bundle.portals > self.max_portals { 0.0 } else { f64::INFINITY });
        for (packet, rays) in bundle.columns().packets().zip(&mut self.ray_packets[bundle.slice.range()]) {
            let sectors_crossed = &mut self.column_packets[packet].sectors_crossed;
            let is_active = rays.rows.has_rows();
            let may_continue = sectors_crossed.simd_lt(max_sectors);
            self.out_of_budget.add(packet, is_active & !may_continue);
            *sectors_crossed += is_active & F64x4::ONE;
            rays.far = is_active & may_continue & max_depth;
        }
    }

    /// Finds the wall by which each ray in a bundle leaves its sector, and returns the number of intersection tests.
    fn find_nearest_walls(&mut self, scene: Scene, bundle: &Bundle) -> u32 {
        let walls = self.visibility.walls(bundle.visible_sector);
        let view = &self.visibility.views[bundle.view as usize];
        let epsilon = scene.level.epsilon();
        let mut tests = 0;
        for packet in bundle.columns().packets() {
            let k = self.column_packets[packet].k;
            let RayPacket { near, mut far, wall: mut nearest_wall, rows, .. } =
                self.ray_packets[bundle.slice.index_of(packet)];
            let min_depth = (near - epsilon).fast_max(F64x4::ZERO);
            let active_rays = rows.has_rows().to_bitmask().count_ones();
            // In a hall of many islands, the rays enter it again and again, each time with more of its walls behind them.
            let entry_depths = rows.has_rows().select(min_depth, F64x4::splat(f64::INFINITY));
            let nearest_entry = entry_depths.to_array().into_iter().fold(f64::INFINITY, Real::at_most);
            for (index, wall) in (0_u32..).zip(walls).filter(|(_, wall)| wall.max_depth > nearest_entry) {
                // The walls are sorted by their least depth, so none of the rest can be nearer than the hits so far.
                if far.simd_gt(wall.min_depth).none() {
                    break;
                }
                tests += active_rays;
                let depth =
                    if wall.is_arc { depths_of_arc(scene, view, wall, k) } else { wall.segment.depths(k) };
                // A positive depth is the quadrant test: the hit is ahead of the eye, and not behind it.
                let mut is_nearest = depth.simd_gt(min_depth) & depth.simd_lt(far);
                let is_at_entry = is_nearest & depth.simd_le(near + epsilon);
                if is_at_entry.any() {
                    is_nearest &= !self.have_just_crossed(bundle, packet, is_at_entry, wall, min_depth);
                }
                far = is_nearest.select(depth, far);
                nearest_wall = is_nearest.select(F64x4::splat(index.into()), nearest_wall);
            }
            let rays = &mut self.ray_packets[bundle.slice.index_of(packet)];
            rays.far = (far & nearest_wall.simd_ge(0.0)).fast_max(near);
            rays.wall = nearest_wall;
        }
        tests
    }

    /// Returns a mask of the rays among `lanes` that have already crossed `wall`, at `min_depth` or beyond. A ray
    /// through a corner crosses several walls at one depth, so the depth alone cannot say which of them are behind it.
    #[cold]
    fn have_just_crossed(
        &self,
        bundle: &Bundle,
        packet: usize,
        lanes: F64x4,
        wall: &VisibleWall,
        min_depth: F64x4,
    ) -> F64x4 {
        let parent = |bundle: &Bundle| (bundle.portals > 0).then_some(bundle.parent);
        let has_crossed = |column: usize| {
            std::iter::successors(parent(bundle), |&index| parent(&self.bundles[index as usize]))
                .take_while(|&index| self.bundles[index as usize].view == bundle.view)
                .map(|index| self.step_at(index, column))
                .take_while(|step| step.far >= lane(&min_depth, column))
                .any(|step| step.wall == Some(wall.wall))
        };
        let answer = |lane: usize| lanes.to_bitmask() >> lane & 1 == 1 && has_crossed(4 * packet + lane);
        F64x4::from_array(from_fn(|lane| answer(lane).into())).simd_gt(0.0)
    }
}

/// Returns the depths at which four rays leave their sector through an arc, or zero for a ray that misses it.
#[inline(never)]
fn depths_of_arc(scene: Scene, view: &View, wall: &VisibleWall, k: F64x4) -> F64x4 {
    F64x4::from_array(k.to_array().map(|k| {
        let [a, b] = wall.segment.ends_are_right(k);
        // Seen in a mirror, left and right are exchanged, and the wall's ends are stored in the opposite order.
        let are_right = if view.handedness > 0.0 { [a, b] } else { [!b, !a] };
        scene.level.walls[wall.wall].curve.exit(view.eye.at, view.direction(k), are_right).unwrap_or(0.0)
    }))
}
