//! Divides the rows that rays bring into a sector among its ceiling, its floor, the parts of the wall ahead, and
//! that wall's openings.

use std::ops::Range;

use super::fours::{ColumnMask, Four, PacketSlice, RangeX4, RowProjector, SectorProfile, lane};
use super::layers::clip_packet_to_texture;
use super::sight::VisibleWall;
use super::strip::{Bundle, RayPacket, SpanPacket, SpanRun};
use super::{Scene, Span, Strip, SurfaceKind};
use crate::level::{HeightRange, Opening, Wall, WallTexture};

/// Where four rays meet the walls ahead of them.
#[derive(Clone, Debug)]
pub struct HitPacket {
    k: Four,
    depth: Four,
    projector: RowProjector,
    /// From the floor to the ceiling, and the rows between them.
    heights: RangeX4,
    rows: RangeX4,
}

/// How far down one wall those four have come.
#[derive(Clone, Debug)]
pub struct WallCursor {
    /// The rows that are not given out yet, and the height that they start at.
    rest: RangeX4,
    rest_top: Four,
    /// What is open below the solid part in hand, and the sector behind that.
    open_rows: RangeX4,
    open: RangeX4,
    beyond: RangeX4,
}

/// The rays of a bundle that meet one wall.
struct WallGroup<'a> {
    scene: Scene<'a>,
    bundle: u32,
    packets: Range<usize>,
    hits: &'a [HitPacket],
    cursors: &'a mut [WallCursor],
}

impl WallCursor {
    /// Gives out the rows above these.
    #[inline]
    fn take_down_to(&mut self, bottom: Four) -> RangeX4 {
        RangeX4 { top: std::mem::replace(&mut self.rest.top, bottom), bottom }
    }

    #[inline]
    fn solid_heights(&self) -> RangeX4 {
        RangeX4 { top: self.rest_top, bottom: self.open.top }
    }
}

impl Strip {
    pub(super) fn emit_surfaces(&mut self, scene: Scene, index: u32) {
        let mut faces = std::mem::take(&mut self.hits);
        let mut cuts = std::mem::take(&mut self.cursors);
        let bundle = self.bundles[index as usize];
        self.project_hits(scene, &bundle, &mut faces);
        self.emit_flats(index, &faces);
        let all = bundle.columns().packets();
        let mut left = bundle.columns();
        while let Some(first) = left.iter().next() {
            let beam = |four: usize| &self.ray_packets[bundle.slice.index_of(four)];
            let facing = lane(&beam(first / 4).wall, first);
            let mut columns = ColumnMask::default();
            left.packets().for_each(|four| {
                columns.add(four, beam(four).wall.simd_eq(facing) & beam(four).rows.has_rows())
            });
            let fours = columns.packets();
            let faces = &faces[fours.start - all.start..fours.end - all.start];
            cuts.clear();
            cuts.extend(fours.clone().zip(faces).map(|(four, face)| {
                let rest = RangeX4 {
                    bottom: beam(four).wall.simd_eq(facing).select(face.rows.bottom, face.rows.top),
                    ..face.rows
                };
                WallCursor {
                    rest,
                    rest_top: face.heights.top,
                    open_rows: rest,
                    open: face.heights,
                    beyond: face.heights,
                }
            }));
            let meeting =
                &mut WallGroup { scene, bundle: index, packets: fours, hits: faces, cursors: &mut cuts };
            if facing < 0.0 {
                self.emit_section(meeting, SurfaceKind::Void, |_, cut| {
                    (cut.rest, HeightRange::UNBOUNDED.into())
                });
            } else {
                self.emit_wall(meeting, &{ self.visibility.walls(bundle.visible_sector)[facing as usize] });
            }
            left = left.without(columns);
        }
        self.hits = faces;
        self.cursors = cuts;
    }

    fn project_hits(&self, scene: Scene, bundle: &Bundle, faces: &mut Vec<HitPacket>) {
        let view = &self.visibility.views[bundle.view as usize];
        let profile = SectorProfile::new(&scene.state.sectors[bundle.sector], view, 0.0);
        faces.clear();
        faces.extend(
            self.column_packets[bundle.columns().packets()]
                .iter()
                .zip(&self.ray_packets[bundle.slice.range()])
                .map(|(fan, beam)| {
                    let k = fan.k;
                    let gap = profile.at(fan.k, beam.far);
                    let mut open = gap;
                    let mut depth = beam.far;
                    let is_shut = gap.top.simd_lt(gap.bottom);
                    if is_shut.any() {
                        // A slope has passed through the ceiling on the way, and the two close the view where they meet.
                        let entered = profile.at(k, beam.near);
                        let height = (entered.top - entered.bottom).fast_max(Four::ZERO);
                        depth = is_shut.select(
                            beam.near + (depth - beam.near) * height / (height + gap.bottom - gap.top),
                            depth,
                        );
                        let z = profile.at(k, depth).bottom;
                        open = RangeX4 { top: is_shut.select(z, gap.top), bottom: z };
                    }
                    let ruler = RowProjector::new(&self.projection, view, depth);
                    let has_wall = beam.wall.simd_ge(0.0);
                    HitPacket {
                        k,
                        depth: beam.far,
                        projector: ruler,
                        heights: gap,
                        rows: ruler.rows(open, beam.rows).or(has_wall, beam.rows),
                    }
                }),
        );
    }

    fn emit_flats(&mut self, bundle: u32, faces: &[HitPacket]) {
        let place = self.bundles[bundle as usize].slice;
        let fours = place.columns.packets();
        let beams = &self.ray_packets[place.range()];
        let piece = |face: &HitPacket, top: Four, bottom: Four| SpanPacket {
            rows: RangeX4 { top, bottom },
            heights: face.heights,
            depth: face.depth,
        };
        let ceiling = faces.iter().zip(beams).map(|(face, beam)| piece(face, beam.rows.top, face.rows.top));
        self.runs.extend(push_run(
            &mut self.span_packets,
            bundle,
            SurfaceKind::Ceiling,
            fours.clone(),
            ceiling,
        ));
        let floor =
            faces.iter().zip(beams).map(|(face, beam)| piece(face, face.rows.bottom, beam.rows.bottom));
        self.runs.extend(push_run(&mut self.span_packets, bundle, SurfaceKind::Floor, fours, floor));
    }

    /// Yields the parts of a wall from the top down, and sends the rays on through its openings.
    fn emit_wall(&mut self, meeting: &mut WallGroup, facing: &VisibleWall) {
        let wall = &meeting.scene.level.walls[facing.wall];
        let bundle = self.bundles[meeting.bundle as usize];
        let mut part = if wall.openings.is_empty() { SurfaceKind::Wall } else { SurfaceKind::Upper };
        for (index, opening) in wall.openings.iter().enumerate() {
            self.clip_to_opening(meeting, opening);
            let is_between_skies = index == 0
                && meeting.scene.is_under_sky(bundle.sector)
                && meeting.scene.is_under_sky(opening.sector);
            self.emit_solid_sections(meeting, wall, part, is_between_skies);
            opening
                .pane
                .iter()
                .for_each(|pane| self.emit_pane(meeting, SurfaceKind::Pane(index as u32), pane));
            self.enter_opening(meeting, facing, index);
            part = SurfaceKind::Lower;
        }
        for (face, cut) in meeting.hits.iter().zip(&mut *meeting.cursors) {
            cut.open_rows.top = cut.rest.bottom;
            cut.open.top = face.heights.bottom;
        }
        self.emit_solid_sections(meeting, wall, part, false);
    }

    /// Finds what is open through an opening.
    fn clip_to_opening(&self, meeting: &mut WallGroup, opening: &Opening) {
        let view = &self.visibility.views[self.bundles[meeting.bundle as usize].view as usize];
        let behind = &meeting.scene.state.sectors[opening.sector];
        let profile = match &opening.link {
            None => SectorProfile::new(behind, view, 0.0),
            Some(link) => {
                SectorProfile::new(behind, &view.through(&link.transform), -link.transform.z_offset)
            }
        };
        for (face, cut) in meeting.hits.iter().zip(&mut *meeting.cursors) {
            cut.beyond = profile.at(face.k, face.depth);
            cut.open = face.heights.intersection(cut.beyond).intersection(opening.frame.into());
            cut.open_rows = face.projector.rows(cut.open, cut.rest);
        }
    }

    /// Down to what is open. Between two skies, no wall is drawn above the lower one.
    fn emit_solid_sections(
        &mut self,
        meeting: &mut WallGroup,
        wall: &Wall,
        part: SurfaceKind,
        is_between_skies: bool,
    ) {
        let row = |face: &HitPacket, cut: &WallCursor, z: Four| {
            face.projector.row(z, cut.rest.top, cut.open_rows.top)
        };
        if is_between_skies || wall.top < f64::INFINITY {
            self.emit_section(meeting, SurfaceKind::Sky, |face, cut| {
                let top = Four::splat(wall.top);
                let heights = cut.solid_heights();
                let skyline = if is_between_skies { top.fast_min(cut.beyond.top) } else { top };
                cut.rest_top = cut.rest_top.fast_min(skyline);
                (cut.take_down_to(row(face, cut, skyline)), heights)
            });
        }
        for (storey, &floor) in (0..).zip(&wall.storeys) {
            self.emit_section(meeting, SurfaceKind::Storey(storey), |face, cut| {
                (
                    cut.take_down_to(row(face, cut, floor.into())),
                    RangeX4 { bottom: floor.into(), ..cut.solid_heights() },
                )
            });
        }
        self.emit_section(meeting, part, |_, cut| (cut.take_down_to(cut.open_rows.top), cut.solid_heights()));
    }

    fn emit_pane(&mut self, meeting: &WallGroup, part: SurfaceKind, pane: &WallTexture) {
        for ((four, face), cut) in meeting.packets.clone().zip(meeting.hits).zip(&*meeting.cursors) {
            let shown = clip_packet_to_texture(meeting.scene, pane, cut.open, face.heights);
            let rows = face.projector.rows(shown, cut.open_rows);
            let mut columns = ColumnMask::default();
            columns.add(four, rows.has_rows());
            self.layers.extend(columns.iter().map(|column| Span {
                bundle: meeting.bundle,
                column,
                kind: part,
                rows: rows.rows(column),
                depth: lane(&face.depth, column),
                heights: cut.open.heights(column),
            }));
        }
    }

    /// Sends on the rays that find an opening open.
    fn enter_opening(&mut self, meeting: &mut WallGroup, wall: &VisibleWall, opening: usize) {
        let parent = self.bundles[meeting.bundle as usize];
        let first = self.ray_packets.len();
        let mut place = PacketSlice::at_end(&self.ray_packets, &meeting.packets);
        for ((four, face), cut) in meeting.packets.clone().zip(meeting.hits).zip(&mut *meeting.cursors) {
            let WallCursor { open, open_rows: rows, beyond, .. } = &*cut;
            let gap = face.heights;
            let before = self.ray_packets[parent.slice.index_of(four)].sprite_rows;
            let sprite_rows = RangeX4 {
                top: (beyond.top.simd_eq(gap.top) & open.top.simd_eq(gap.top)).select(before.top, rows.top),
                bottom: (beyond.bottom.simd_eq(gap.bottom) & open.bottom.simd_eq(gap.bottom))
                    .select(before.bottom, rows.bottom),
            };
            place.columns.add(four, rows.has_rows());
            self.ray_packets.push(RayPacket::new(face.depth, *rows, sprite_rows));
            (cut.rest.top, cut.rest_top) = (rows.bottom, open.bottom);
        }
        if place.columns.is_empty() {
            return self.ray_packets.truncate(first);
        }
        let sight = self.visibility.through(meeting.scene, parent.view, wall, opening);
        self.push_bundle(meeting.bundle, sight, place);
    }

    /// One part of a wall, with the rows and the heights that `take` gives it.
    #[inline(always)]
    fn emit_section(
        &mut self,
        meeting: &mut WallGroup,
        part: SurfaceKind,
        mut take: impl FnMut(&HitPacket, &mut WallCursor) -> (RangeX4, RangeX4),
    ) {
        let pieces = meeting.hits.iter().zip(&mut *meeting.cursors).map(|(face, cut)| {
            let (rows, heights) = take(face, cut);
            SpanPacket { rows, heights, depth: face.depth }
        });
        self.runs.extend(push_run(
            &mut self.span_packets,
            meeting.bundle,
            part,
            meeting.packets.clone(),
            pieces,
        ));
    }
}

/// Adds pieces to the list, and makes a run of them, unless none has any rows.
#[inline(always)]
fn push_run(
    list: &mut Vec<SpanPacket>,
    bundle: u32,
    part: SurfaceKind,
    fours: Range<usize>,
    pieces: impl Iterator<Item = SpanPacket>,
) -> Option<SpanRun> {
    let first = list.len();
    let mut place = PacketSlice::at_end(list, &fours);
    for (four, piece) in fours.zip(pieces) {
        place.columns.add(four, piece.rows.has_rows());
        list.push(piece);
    }
    if place.columns.is_empty() {
        list.truncate(first);
    }
    (!place.columns.is_empty()).then_some(SpanRun { bundle, kind: part, slice: place })
}
