//! Divides each ray's open rows among the sector's ceiling, its floor, the solid sections of the wall ahead, and that
//! wall's openings. Solid surfaces become spans, and the rays that see through an opening are queued for the next
//! sector.

use std::ops::Range;

use super::layers::clip_packet_to_texture;
use super::packets::{ColumnMask, F64x4, PacketSlice, RangeX4, RowProjector, SectorProfile, ViewPlane, lane};
use super::strip::{Bundle, HitPacket, RayPacket, Span, SpanPacket, SpanRun, Strip, WallCursor};
use super::visibility::VisibleWall;
use crate::level::{HeightRange, Opening, Scene, Wall, WallTexture};
use crate::query::SurfaceKind;

/// The rays that cross a sector together and hit the same wall. `hits` and `cursors` have one entry for each packet of
/// four columns in `packets`.
struct WallGroup<'a> {
    scene: Scene<'a>,
    bundle: u32,
    packets: Range<usize>,
    hits: &'a [HitPacket],
    cursors: &'a mut [WallCursor],
}

impl WallCursor {
    /// Removes the rows above `bottom` from the remaining rows, and returns them.
    #[inline]
    fn take_rows_above(&mut self, bottom: F64x4) -> RangeX4 {
        RangeX4 { top: std::mem::replace(&mut self.remaining_rows.top, bottom), bottom }
    }

    /// Returns the heights of the solid stretch of wall above the next opening.
    #[inline]
    fn solid_heights(&self) -> RangeX4 {
        RangeX4 { top: self.remaining_top, bottom: self.open_heights.top }
    }
}

impl Strip {
    pub(super) fn emit_surfaces(&mut self, scene: Scene, bundle_index: u32) {
        let mut hits = std::mem::take(&mut self.hits);
        let mut cursors = std::mem::take(&mut self.cursors);
        let bundle = self.bundles[bundle_index as usize];
        self.project_hits(scene, &bundle, &mut hits);
        self.emit_flats(bundle_index, &hits);

        // Each round takes the leftmost remaining column, together with all the others that hit the same wall.
        let first_packet = bundle.columns().packets().start;
        let mut remaining = bundle.columns();
        while let Some(leftmost) = remaining.iter().next() {
            let rays = |packet: usize| &self.ray_packets[bundle.slice.index_of(packet)];
            let wall = lane(&rays(leftmost / 4).wall, leftmost);
            let mut columns = ColumnMask::default();
            for packet in remaining.packets() {
                columns.add(packet, rays(packet).wall.simd_eq(wall) & rays(packet).rows.has_rows());
            }
            let packets = columns.packets();
            let hits = &hits[packets.start - first_packet..packets.end - first_packet];
            cursors.clear();
            cursors.extend(packets.clone().zip(hits).map(|(packet, hit)| {
                let bottom = rays(packet).wall.simd_eq(wall).select(hit.rows.bottom, hit.rows.top);
                let rows = RangeX4 { bottom, ..hit.rows };
                WallCursor {
                    remaining_rows: rows,
                    remaining_top: hit.heights.top,
                    open_rows: rows,
                    open_heights: hit.heights,
                    heights_behind: hit.heights,
                }
            }));
            let group = &mut WallGroup { scene, bundle: bundle_index, packets, hits, cursors: &mut cursors };
            if wall < 0.0 {
                let unbounded = HeightRange::UNBOUNDED.into();
                self.emit_section(group, SurfaceKind::Void, |_, cursor| (cursor.remaining_rows, unbounded));
            } else {
                let wall = self.visibility.walls(bundle.visible_sector)[wall as usize];
                self.emit_wall(group, &wall);
            }
            remaining = remaining.without(columns);
        }
        self.hits = hits;
        self.cursors = cursors;
    }

    /// Projects the sector's floor and ceiling heights, at the wall ahead of each ray, to screen rows.
    fn project_hits(&self, scene: Scene, bundle: &Bundle, hits: &mut Vec<HitPacket>) {
        let view = &self.visibility.views[bundle.view as usize];
        let profile = SectorProfile::new(&scene.state.sectors[bundle.sector], view, 0.0);
        let columns = &self.column_packets[bundle.columns().packets()];
        hits.clear();
        hits.extend(columns.iter().zip(&self.ray_packets[bundle.slice.range()]).map(|(columns, rays)| {
            let k = columns.k;
            let heights = profile.at(k, rays.far);
            let mut visible_heights = heights;
            let mut visible_depth = rays.far;
            let is_pinched = heights.top.simd_lt(heights.bottom);
            if is_pinched.any() {
                // A sloping floor has passed through the ceiling before the wall. Nothing is visible beyond where they
                // meet.
                let at_entry = profile.at(k, rays.near);
                let headroom = (at_entry.top - at_entry.bottom).fast_max(F64x4::ZERO);
                let pinch_depth =
                    rays.near + (rays.far - rays.near) * headroom / (headroom + heights.bottom - heights.top);
                visible_depth = is_pinched.select(pinch_depth, rays.far);
                let z = profile.at(k, visible_depth).bottom;
                visible_heights = RangeX4 { top: is_pinched.select(z, heights.top), bottom: z };
            }
            let projector = RowProjector::new(&self.projection, view, visible_depth);
            let has_wall = rays.wall.simd_ge(0.0);
            let rows = RangeX4::select(has_wall, projector.rows(visible_heights, rays.rows), rays.rows);
            HitPacket { k, depth: rays.far, projector, heights, rows }
        }));
    }

    /// Emits the ceiling, which fills the open rows above the wall, and the floor, which fills those below it.
    fn emit_flats(&mut self, bundle: u32, hits: &[HitPacket]) {
        let slice = self.bundles[bundle as usize].slice;
        let packets = slice.columns.packets();
        let with_rays = hits.iter().zip(&self.ray_packets[slice.range()]);
        let spans = |hit: &HitPacket, top: F64x4, bottom: F64x4| SpanPacket {
            rows: RangeX4 { top, bottom },
            heights: hit.heights,
            depth: hit.depth,
        };
        let ceiling = with_rays.clone().map(|(hit, rays)| spans(hit, rays.rows.top, hit.rows.top));
        push_run(
            &mut self.runs,
            &mut self.span_packets,
            bundle,
            SurfaceKind::Ceiling,
            packets.clone(),
            ceiling,
        );
        let floor = with_rays.map(|(hit, rays)| spans(hit, hit.rows.bottom, rays.rows.bottom));
        push_run(&mut self.runs, &mut self.span_packets, bundle, SurfaceKind::Floor, packets, floor);
    }

    /// Emits a wall's sections from the top down, and queues the rays that pass through each visible opening.
    fn emit_wall(&mut self, group: &mut WallGroup, visible_wall: &VisibleWall) {
        let scene = group.scene;
        let wall = &scene.level.walls[visible_wall.wall];
        let sector = self.bundles[group.bundle as usize].sector;
        let mut kind = if wall.openings.is_empty() { SurfaceKind::Wall } else { SurfaceKind::Upper };
        for (index, opening) in wall.openings.iter().enumerate() {
            self.project_opening(group, opening);
            let is_between_skies =
                index == 0 && scene.is_under_sky(sector) && scene.is_under_sky(opening.sector);
            self.emit_solid_sections(group, wall, kind, is_between_skies);
            if let Some(pane) = &opening.pane
                && !scene.level.materials[pane.material].is_invisible_at(scene.state.seconds)
            {
                self.emit_pane(group, SurfaceKind::Pane(index as u32), pane);
            }
            self.enter_opening(group, visible_wall, index);
            kind = SurfaceKind::Lower;
        }
        // The last solid stretch reaches down to the floor, as if there were an empty opening there.
        for (hit, cursor) in group.hits.iter().zip(&mut *group.cursors) {
            cursor.open_rows.top = cursor.remaining_rows.bottom;
            cursor.open_heights.top = hit.heights.bottom;
        }
        self.emit_solid_sections(group, wall, kind, false);
    }

    /// Stores the heights and the screen rows of a wall's next opening in `group.cursors`.
    fn project_opening(&self, group: &mut WallGroup, opening: &Opening) {
        let view = &self.visibility.views[self.bundles[group.bundle as usize].view as usize];
        let behind = &group.scene.state.sectors[opening.sector];
        let profile = match &opening.link {
            None => SectorProfile::new(behind, view, 0.0),
            Some(link) => {
                SectorProfile::new(behind, &view.through(&link.transform), -link.transform.z_offset)
            }
        };
        for (hit, cursor) in group.hits.iter().zip(&mut *group.cursors) {
            cursor.heights_behind = profile.at(hit.k, hit.depth);
            cursor.open_heights =
                hit.heights.intersection(cursor.heights_behind).intersection(opening.frame.into());
            cursor.open_rows = hit.projector.rows(cursor.open_heights, cursor.remaining_rows);
        }
    }

    /// Emits the stretch of wall above the next opening: first any sky, then each band, and then the rest.
    fn emit_solid_sections(
        &mut self,
        group: &mut WallGroup,
        wall: &Wall,
        kind: SurfaceKind,
        is_between_skies: bool,
    ) {
        let row_at = |hit: &HitPacket, cursor: &WallCursor, z: F64x4| {
            hit.projector.row(z, cursor.remaining_rows.top, cursor.open_rows.top)
        };
        if is_between_skies || wall.top < f64::INFINITY {
            self.emit_section(group, SurfaceKind::Sky, |hit, cursor| {
                let heights = cursor.solid_heights();
                let top = F64x4::splat(wall.top);
                let skyline = if is_between_skies { top.fast_min(cursor.heights_behind.top) } else { top };
                cursor.remaining_top = cursor.remaining_top.fast_min(skyline);
                (cursor.take_rows_above(row_at(hit, cursor, skyline)), heights)
            });
        }
        for (band, edge) in (0..).zip(&wall.bands) {
            let edge = ViewPlane::new(
                edge,
                &self.visibility.views[self.bundles[group.bundle as usize].view as usize],
                0.0,
            );
            self.emit_section(group, SurfaceKind::Band(band), |hit, cursor| {
                let heights = RangeX4 { bottom: edge.at(hit.k, hit.depth), ..cursor.solid_heights() };
                (cursor.take_rows_above(row_at(hit, cursor, heights.bottom)), heights)
            });
        }
        self.emit_section(group, kind, |_, cursor| {
            (cursor.take_rows_above(cursor.open_rows.top), cursor.solid_heights())
        });
    }

    /// Emits the spans of one section of a wall. `take` returns the section's rows and heights for each packet of four
    /// columns.
    #[inline(always)]
    fn emit_section(
        &mut self,
        group: &mut WallGroup,
        kind: SurfaceKind,
        mut take: impl FnMut(&HitPacket, &mut WallCursor) -> (RangeX4, RangeX4),
    ) {
        let spans = group.hits.iter().zip(&mut *group.cursors).map(|(hit, cursor)| {
            let (rows, heights) = take(hit, cursor);
            SpanPacket { rows, heights, depth: hit.depth }
        });
        push_run(&mut self.runs, &mut self.span_packets, group.bundle, kind, group.packets.clone(), spans);
    }

    fn emit_pane(&mut self, group: &WallGroup, kind: SurfaceKind, pane: &WallTexture) {
        for ((packet, hit), cursor) in group.packets.clone().zip(group.hits).zip(&*group.cursors) {
            let covered = clip_packet_to_texture(group.scene, pane, cursor.open_heights, hit.heights);
            let rows = hit.projector.rows(covered, cursor.open_rows);
            let mut columns = ColumnMask::default();
            columns.add(packet, rows.has_rows());
            self.layers.extend(columns.iter().map(|column| Span {
                bundle: group.bundle,
                column,
                kind,
                rows: rows.rows(column),
                depth: lane(&hit.depth, column),
                heights: cursor.open_heights.heights(column),
            }));
        }
    }

    /// Queues the rays that can see through an opening, with their rows narrowed to it.
    fn enter_opening(&mut self, group: &mut WallGroup, wall: &VisibleWall, opening: usize) {
        let parent = self.bundles[group.bundle as usize];
        let first_new_packet = self.ray_packets.len();
        let mut slice = PacketSlice::at_end(&self.ray_packets, &group.packets);
        let sector_behind = group.scene.level.walls[wall.wall].openings[opening].sector;
        let is_level = group.scene.state.are_level(parent.sector, sector_behind);
        for ((packet, hit), cursor) in group.packets.clone().zip(group.hits).zip(&mut *group.cursors) {
            let WallCursor { open_heights: open, open_rows: rows, heights_behind: behind, .. } = *cursor;
            let ceiling_continues = behind.top.simd_eq(hit.heights.top) & open.top.simd_eq(hit.heights.top);
            let floor_continues =
                behind.bottom.simd_eq(hit.heights.bottom) & open.bottom.simd_eq(hit.heights.bottom);
            let sprite_rows_before =
                if is_level { self.ray_packets[parent.slice.index_of(packet)].sprite_rows } else { rows };
            let sprite_rows = RangeX4 {
                top: ceiling_continues.select(sprite_rows_before.top, rows.top),
                bottom: floor_continues.select(sprite_rows_before.bottom, rows.bottom),
            };
            slice.columns.add(packet, rows.has_rows());
            self.ray_packets.push(RayPacket::entering(hit.depth, rows, sprite_rows));
            cursor.remaining_rows.top = rows.bottom;
            cursor.remaining_top = open.bottom;
        }
        if slice.columns.is_empty() {
            self.ray_packets.truncate(first_new_packet);
            return;
        }
        let visible_sector = self.visibility.behind_opening(group.scene, parent.view, wall, opening);
        self.push_bundle(group.bundle, visible_sector, slice);
    }

    /// Queues the rays that enter a sector as a new bundle, or merges them with rays that enter it from the same parent
    /// bundle. Without merging, every corner would split the rays for good, and a curved stair would leave only single
    /// rays.
    fn push_bundle(&mut self, parent: u32, visible_sector: u32, slice: PacketSlice) {
        let mut siblings =
            self.bundles[parent as usize + 1..].iter_mut().rev().take_while(|other| other.parent == parent);
        let can_merge = |other: &&mut Bundle| {
            other.visible_sector == visible_sector && !other.columns().intersects(slice.columns)
        };
        if let Some(sibling) = siblings.find(can_merge) {
            let columns = sibling.columns().union(slice.columns);
            let mut merged = PacketSlice::at_end(&self.ray_packets, &columns.packets());
            merged.columns = columns;
            for packet in columns.packets() {
                let rays_in = |slice: PacketSlice| {
                    slice
                        .columns
                        .packets()
                        .contains(&packet)
                        .then(|| self.ray_packets[slice.index_of(packet)])
                };
                let rays =
                    [rays_in(sibling.slice), rays_in(slice)].into_iter().flatten().reduce(RayPacket::merged);
                let no_rays = RayPacket::entering(F64x4::ZERO, RangeX4::default(), RangeX4::default());
                self.ray_packets.push(rays.unwrap_or(no_rays));
            }
            sibling.slice = merged;
            return;
        }
        let entered = self.visibility.get(visible_sector);
        self.bundles.push(Bundle {
            sector: entered.sector,
            view: entered.view,
            parent,
            portals: self.bundles[parent as usize].portals + 1,
            wall_tests: 0,
            visible_sector,
            slice,
        });
    }
}

/// Appends one surface to `runs` and its spans to `span_packets`, unless all of the spans are empty.
#[inline(always)]
fn push_run(
    runs: &mut Vec<SpanRun>,
    span_packets: &mut Vec<SpanPacket>,
    bundle: u32,
    kind: SurfaceKind,
    packets: Range<usize>,
    spans: impl Iterator<Item = SpanPacket>,
) {
    let first_new_packet = span_packets.len();
    let mut slice = PacketSlice::at_end(span_packets, &packets);
    for (packet, spans) in packets.zip(spans) {
        slice.columns.add(packet, spans.rows.has_rows());
        span_packets.push(spans);
    }
    if slice.columns.is_empty() {
        span_packets.truncate(first_new_packet);
    } else {
        runs.push(SpanRun { bundle, kind, slice });
    }
}
