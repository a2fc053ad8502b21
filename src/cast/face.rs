//! Divides the rows that rays bring into a sector among its ceiling, its floor, the parts of the wall ahead, and
//! that wall's openings.

use std::ops::Range;

use super::fours::{Band, Columns, Four, Place, Profile, Ruler, lane};
use super::layers::covered_in;
use super::sight::Facing;
use super::strip::{Beam, Bundle, Piece, Run};
use super::{Part, Scene, Span, Strip};
use crate::level::{Gap, Opening, Skin, Wall};

/// Where four rays meet the walls ahead of them.
#[derive(Clone, Debug)]
pub struct Face {
    k: Four,
    depth: Four,
    ruler: Ruler,
    /// From the floor to the ceiling, and the rows between them.
    gap: Band,
    rows: Band,
}

/// How far down one wall those four have come.
#[derive(Clone, Debug)]
pub struct Cut {
    /// The rows that are not given out yet, and the height that they start at.
    rest: Band,
    rest_top: Four,
    /// What is open below the solid part in hand, and the sector behind that.
    open_rows: Band,
    open: Band,
    beyond: Band,
}

/// The rays of a bundle that meet one wall.
struct Meeting<'a> {
    scene: Scene<'a>,
    bundle: u32,
    fours: Range<usize>,
    faces: &'a [Face],
    cuts: &'a mut [Cut],
}

impl Cut {
    /// Gives out the rows above these.
    #[inline]
    fn take_down_to(&mut self, bottom: Four) -> Band {
        Band { top: std::mem::replace(&mut self.rest.top, bottom), bottom }
    }

    #[inline]
    fn solid_heights(&self) -> Band {
        Band { top: self.rest_top, bottom: self.open.top }
    }
}

impl Strip {
    pub(super) fn yield_surfaces(&mut self, scene: Scene, index: u32) {
        let (mut faces, mut cuts) = (std::mem::take(&mut self.faces), std::mem::take(&mut self.cuts));
        let bundle = self.bundles[index as usize];
        self.find_faces(scene, &bundle, &mut faces);
        self.yield_flats(index, &faces);
        let (all, mut left) = (bundle.columns().fours(), bundle.columns());
        while let Some(first) = left.iter().next() {
            let beam = |four: usize| &self.beams[bundle.place.of_four(four)];
            let (facing, mut columns) = (lane(&beam(first / 4).facing, first), Columns::default());
            left.fours().for_each(|four| {
                columns.add(four, beam(four).facing.simd_eq(facing) & beam(four).rows.has_rows())
            });
            let fours = columns.fours();
            let faces = &faces[fours.start - all.start..fours.end - all.start];
            cuts.clear();
            cuts.extend(fours.clone().zip(faces).map(|(four, face)| {
                let rest = Band {
                    bottom: beam(four).facing.simd_eq(facing).select(face.rows.bottom, face.rows.top),
                    ..face.rows
                };
                Cut { rest, rest_top: face.gap.top, open_rows: rest, open: face.gap, beyond: face.gap }
            }));
            let meeting = &mut Meeting { scene, bundle: index, fours, faces, cuts: &mut cuts };
            if facing < 0.0 {
                self.yield_cut(meeting, Part::Void, |_, cut| (cut.rest, Gap::ENDLESS.into()));
            } else {
                self.yield_wall(meeting, &{ self.sights.walls(bundle.sight)[facing as usize] });
            }
            left = left.without(columns);
        }
        (self.faces, self.cuts) = (faces, cuts);
    }

    fn find_faces(&self, scene: Scene, bundle: &Bundle, faces: &mut Vec<Face>) {
        let view = &self.sights.views[bundle.view as usize];
        let profile = Profile::new(&scene.state.rooms[bundle.sector], view, 0.0);
        faces.clear();
        faces.extend(self.fans[bundle.columns().fours()].iter().zip(&self.beams[bundle.place.range()]).map(
            |(fan, beam)| {
                let (k, gap) = (fan.k, profile.at(fan.k, beam.far));
                let (mut open, mut depth, is_shut) = (gap, beam.far, gap.top.simd_lt(gap.bottom));
                if is_shut.any() {
                    // A slope has passed through the ceiling on the way, and the two close the view where they meet.
                    let entered = profile.at(k, beam.near);
                    let height = (entered.top - entered.bottom).fast_max(Four::ZERO);
                    depth = is_shut.select(
                        beam.near + (depth - beam.near) * height / (height + gap.bottom - gap.top),
                        depth,
                    );
                    let z = profile.at(k, depth).bottom;
                    open = Band { top: is_shut.select(z, gap.top), bottom: z };
                }
                let (ruler, has_wall) = (Ruler::new(&self.lens, view, depth), beam.facing.simd_ge(0.0));
                Face {
                    k,
                    depth: beam.far,
                    ruler,
                    gap,
                    rows: ruler.rows(open, beam.rows).or(has_wall, beam.rows),
                }
            },
        ));
    }

    fn yield_flats(&mut self, bundle: u32, faces: &[Face]) {
        let place = self.bundles[bundle as usize].place;
        let (fours, beams) = (place.columns.fours(), &self.beams[place.range()]);
        let piece = |face: &Face, top: Four, bottom: Four| Piece {
            rows: Band { top, bottom },
            heights: face.gap,
            depth: face.depth,
        };
        let ceiling = faces.iter().zip(beams).map(|(face, beam)| piece(face, beam.rows.top, face.rows.top));
        self.runs.extend(run(&mut self.pieces, bundle, Part::Ceiling, fours.clone(), ceiling));
        let floor =
            faces.iter().zip(beams).map(|(face, beam)| piece(face, face.rows.bottom, beam.rows.bottom));
        self.runs.extend(run(&mut self.pieces, bundle, Part::Floor, fours, floor));
    }

    /// Yields the parts of a wall from the top down, and sends the rays on through its openings.
    fn yield_wall(&mut self, meeting: &mut Meeting, facing: &Facing) {
        let (wall, bundle) = (&meeting.scene.level.walls[facing.wall], self.bundles[meeting.bundle as usize]);
        let mut part = if wall.openings.is_empty() { Part::Wall } else { Part::Upper };
        for (index, opening) in wall.openings.iter().enumerate() {
            self.open(meeting, opening);
            let is_between_skies = index == 0
                && meeting.scene.is_under_sky(bundle.sector)
                && meeting.scene.is_under_sky(opening.sector);
            self.yield_solid(meeting, wall, part, is_between_skies);
            opening.pane.iter().for_each(|pane| self.yield_pane(meeting, Part::Pane(index as u32), pane));
            self.go_through(meeting, facing, index);
            part = Part::Lower;
        }
        for (face, cut) in meeting.faces.iter().zip(&mut *meeting.cuts) {
            (cut.open_rows.top, cut.open.top) = (cut.rest.bottom, face.gap.bottom);
        }
        self.yield_solid(meeting, wall, part, false);
    }

    /// Finds what is open through an opening.
    fn open(&self, meeting: &mut Meeting, opening: &Opening) {
        let view = &self.sights.views[self.bundles[meeting.bundle as usize].view as usize];
        let behind = &meeting.scene.state.rooms[opening.sector];
        let profile = match &opening.link {
            None => Profile::new(behind, view, 0.0),
            Some(link) => Profile::new(behind, &view.through(&link.transform), -link.transform.lift),
        };
        for (face, cut) in meeting.faces.iter().zip(&mut *meeting.cuts) {
            cut.beyond = profile.at(face.k, face.depth);
            cut.open = face.gap.within(cut.beyond).within(opening.frame.into());
            cut.open_rows = face.ruler.rows(cut.open, cut.rest);
        }
    }

    /// Down to what is open. Between two skies, no wall is drawn above the lower one.
    fn yield_solid(&mut self, meeting: &mut Meeting, wall: &Wall, part: Part, is_between_skies: bool) {
        let row = |face: &Face, cut: &Cut, z: Four| face.ruler.row(z, cut.rest.top, cut.open_rows.top);
        if is_between_skies || wall.top < f64::INFINITY {
            self.yield_cut(meeting, Part::Sky, |face, cut| {
                let (top, heights) = (Four::splat(wall.top), cut.solid_heights());
                let skyline = if is_between_skies { top.fast_min(cut.beyond.top) } else { top };
                cut.rest_top = cut.rest_top.fast_min(skyline);
                (cut.take_down_to(row(face, cut, skyline)), heights)
            });
        }
        for (storey, &floor) in (0..).zip(&wall.storeys) {
            self.yield_cut(meeting, Part::Storey(storey), |face, cut| {
                (
                    cut.take_down_to(row(face, cut, floor.into())),
                    Band { bottom: floor.into(), ..cut.solid_heights() },
                )
            });
        }
        self.yield_cut(meeting, part, |_, cut| (cut.take_down_to(cut.open_rows.top), cut.solid_heights()));
    }

    fn yield_pane(&mut self, meeting: &Meeting, part: Part, pane: &Skin) {
        for ((four, face), cut) in meeting.fours.clone().zip(meeting.faces).zip(&*meeting.cuts) {
            let shown = covered_in(meeting.scene, pane, cut.open, face.gap);
            let (rows, mut columns) = (face.ruler.rows(shown, cut.open_rows), Columns::default());
            columns.add(four, rows.has_rows());
            self.layers.extend(columns.iter().map(|column| Span {
                bundle: meeting.bundle,
                column,
                part,
                rows: rows.rows(column),
                depth: lane(&face.depth, column),
                heights: cut.open.gap(column),
            }));
        }
    }

    /// Sends on the rays that find an opening open.
    fn go_through(&mut self, meeting: &mut Meeting, wall: &Facing, opening: usize) {
        let (parent, first) = (self.bundles[meeting.bundle as usize], self.beams.len());
        let mut place = Place::at_end(&self.beams, &meeting.fours);
        for ((four, face), cut) in meeting.fours.clone().zip(meeting.faces).zip(&mut *meeting.cuts) {
            let (Cut { open, open_rows: rows, beyond, .. }, gap) = (&*cut, face.gap);
            let before = self.beams[parent.place.of_four(four)].sprite_rows;
            let sprite_rows = Band {
                top: (beyond.top.simd_eq(gap.top) & open.top.simd_eq(gap.top)).select(before.top, rows.top),
                bottom: (beyond.bottom.simd_eq(gap.bottom) & open.bottom.simd_eq(gap.bottom))
                    .select(before.bottom, rows.bottom),
            };
            place.columns.add(four, rows.has_rows());
            self.beams.push(Beam::new(face.depth, *rows, sprite_rows));
            (cut.rest.top, cut.rest_top) = (rows.bottom, open.bottom);
        }
        if place.columns.is_empty() {
            return self.beams.truncate(first);
        }
        let sight = self.sights.through(meeting.scene, parent.view, wall, opening);
        self.send_on(meeting.bundle, sight, place);
    }

    /// One part of a wall, with the rows and the heights that `take` gives it.
    #[inline(always)]
    fn yield_cut(
        &mut self,
        meeting: &mut Meeting,
        part: Part,
        mut take: impl FnMut(&Face, &mut Cut) -> (Band, Band),
    ) {
        let pieces = meeting.faces.iter().zip(&mut *meeting.cuts).map(|(face, cut)| {
            let (rows, heights) = take(face, cut);
            Piece { rows, heights, depth: face.depth }
        });
        self.runs.extend(run(&mut self.pieces, meeting.bundle, part, meeting.fours.clone(), pieces));
    }
}

/// Adds pieces to the list, and makes a run of them, unless none has any rows.
#[inline(always)]
fn run(
    list: &mut Vec<Piece>,
    bundle: u32,
    part: Part,
    fours: Range<usize>,
    pieces: impl Iterator<Item = Piece>,
) -> Option<Run> {
    let (first, mut place) = (list.len(), Place::at_end(list, &fours));
    for (four, piece) in fours.zip(pieces) {
        place.columns.add(four, piece.rows.has_rows());
        list.push(piece);
    }
    if place.columns.is_empty() {
        list.truncate(first);
    }
    (!place.columns.is_empty()).then_some(Run { bundle, part, place })
}
