//! Writes Doom's lines as the document's walls and panels.

use std::collections::BTreeMap;

use super::hexen::{MIRROR, PORTAL, TRANSLUCENT};
use super::records::{Line, Patch, Side, Way};
use super::sectors::storey_id;
use super::specials::Effect;
use super::storeys::Storey;
use super::survey::Survey;
use super::triggers::name_of;
use super::wardrobe::{Finish, SKY_FLAT, Wardrobe};
use crate::geometry::{HalfEdge, Segment};
use crate::map::document::{Anchor, Hook, Id, Panel, Several, Skin, SkinKeys, WallKeys};
use crate::map::import::{regions, source};

pub struct Walls<'a, 'b> {
    survey: &'a Survey<'a>,
    storeys: &'a [Vec<Storey>],
    pub wardrobe: &'a mut Wardrobe<'b>,
    /// The lines at either end of a line portal, each with the one that it leads to, if any.
    links: BTreeMap<usize, Option<usize>>,
}

/// One side of a line, along a piece of it.
struct Face<'a> {
    index: usize,
    line: &'a Line,
    side: &'a Side,
    is_back: bool,
    piece: Segment,
}

impl<'a, 'b> Walls<'a, 'b> {
    pub fn new(survey: &'a Survey<'a>, storeys: &'a [Vec<Storey>], wardrobe: &'a mut Wardrobe<'b>) -> Self {
        let lines = &survey.level.lines;
        let mut links = BTreeMap::new();
        // A link joins two whole walls.
        let halves = survey.regions.parts.iter().flat_map(|part| regions::halves(&part.face));
        let fronts = halves.filter_map(|half| {
            survey.regions.side(half).filter(|&(line, is_back)| {
                !is_back
                    && lines[line].id != 0
                    && lines[line].segment == survey.regions.segment(half).reversed()
            })
        });
        let mut by_id = BTreeMap::<i32, Vec<usize>>::new();
        fronts.for_each(|(line, _)| by_id.entry(lines[line].id).or_default().push(line));
        for (from, [target, ..]) in
            lines.iter().enumerate().filter_map(|(index, line)| Some((index, survey.shaping(line, PORTAL)?)))
        {
            let fits = |&&to: &&usize| {
                to != from && (lines[to].segment.length() - lines[from].segment.length()).abs() < 0.03
            };
            match by_id.get(&target).and_then(|ends| ends.iter().take(2).find(fits)) {
                Some(&to) => {
                    links.entry(to).or_default();
                    links.insert(from, Some(to));
                }
                None => wardrobe.out.leave_out(
                    "line portals without a line of their length to lead to",
                    (target != 0).into(),
                ),
            }
        }
        Self { survey, storeys, wardrobe, links }
    }

    fn face(&self, half: HalfEdge) -> Option<Face<'a>> {
        let (index, is_back) = self.survey.regions.side(half)?;
        let line = &self.survey.level.lines[index];
        Some(Face {
            index,
            line,
            side: line.sides[usize::from(is_back)].as_ref()?,
            is_back,
            piece: self.survey.regions.segment(half),
        })
    }

    /// A switch works from the front alone. The compiler hooks what is crossed to both sides.
    fn trigger(&self, face: &Face) -> Option<Several<Hook>> {
        let is_its_side =
            !face.is_back || self.survey.meaning(face.line).is_some_and(|meaning| meaning.way == Way::Shoot);
        let name = (is_its_side && face.line.special.number != 0).then(|| name_of(face.index));
        name.filter(|name| self.wardrobe.out.document.triggers.contains_key(name))
            .map(|name| Several::One(Hook::Name(name)))
    }

    /// Doom shifts a texture left and up, from the left end of the whole line.
    fn skin(&mut self, face: &Face, patch: Patch, anchor: Anchor, opacity: f64) -> Option<SkinKeys> {
        let effect = self.survey.meaning(face.line).map(|meaning| meaning.effect).filter(|_| !face.is_back);
        let finish = Finish {
            scroll: if let Some(Effect::Scroll(scroll)) = effect { scroll } else { [0.0; 2] },
            opacity,
        };
        let left_end = if face.is_back { face.line.segment.b } else { face.line.segment.a };
        let offset = Some([0.0 - patch.offset[0] - (face.piece.b - left_end).norm(), patch.offset[1]])
            .filter(|&offset| offset != [0.0; 2]);
        (!patch.name.is_blank()).then(|| SkinKeys {
            material: self.wardrobe.texture(patch, finish),
            anchor: Some(anchor),
            offset,
            ..SkinKeys::default()
        })
    }

    /// The middle texture of a line: all of a solid one, and a single tile of one that is seen through.
    fn middle(&mut self, face: &Face, patch: Patch, is_open: bool) -> Option<SkinKeys> {
        let anchor = if face.line.lower_unpegged { Anchor::Bottom } else { Anchor::Top };
        let opacity = self
            .survey
            .shaping(face.line, TRANSLUCENT)
            .map_or(face.line.opacity, |[_, amount, ..]| f64::from(amount.clamp(0, 255)) / 255.0);
        self.skin(face, patch, anchor, if is_open { opacity } else { 1.0 })
            .map(|keys| SkinKeys { once: is_open.then_some(true), ..keys })
    }

    pub fn keys(&mut self, half: HalfEdge, sector: usize, storey: usize) -> WallKeys {
        let Some(face) = self.face(half) else { return WallKeys::default() };
        let line = face.line;
        let side = face.side;
        let mut keys = WallKeys {
            trigger: self.trigger(&face),
            notes: source("line", face.index),
            ..WallKeys::default()
        };
        keys.mirror = self.survey.shaping(line, MIRROR).filter(|_| !face.is_back).map(|_| true);
        if let Some(to) =
            self.links.get(&face.index).filter(|_| storey == 0 && face.piece == line.segment.reversed())
        {
            keys.id = Some(name_of(face.index).into());
            keys.link = to.map(|to| name_of(to).into());
            keys.one_way = to.map(|_| true);
        }
        let Some(behind) =
            self.survey.regions.part(half.twin()).filter(|_| line.sides.iter().all(Option::is_some))
        else {
            let patch = [side.middle, side.lower]
                .into_iter()
                .find(|patch| !patch.name.is_blank())
                .unwrap_or(side.upper);
            keys.material = boxed(self.middle(&face, patch, false));
            return keys;
        };
        let own = self.storeys[sector][storey];
        let all = &self.storeys[behind.sector];
        let is_plain = all.len() == 1 && self.storeys[sector].len() == 1;
        let meets = |other: &Storey| {
            [face.piece.a, face.piece.b].iter().any(|&end| {
                own.planes[0].at(end) < other.planes[1].at(end)
                    && other.planes[0].at(end) < own.planes[1].at(end)
            })
        };
        let met: Vec<usize> = (0..all.len()).filter(|&index| is_plain || meets(&all[index])).collect();
        let (Some(&lowest), Some(&highest)) = (met.first(), met.last()) else {
            let slab = all.iter().flat_map(|storey| storey.slabs).flatten().next();
            keys.material = boxed(self.skin(&face, slab.unwrap_or(side.lower), Anchor::Top, 1.0));
            return keys;
        };
        keys.portal =
            Some(met.iter().map(|&storey| storey_id(&behind.id, storey)).collect::<Vec<Id>>().into());
        keys.blocks = line.blocks.then_some(true);
        keys.pane = boxed(
            self.middle(&face, side.middle, true).map(|pane| SkinKeys { one_sided: Some(true), ..pane }),
        );
        let back = Storey {
            planes: [all[lowest].planes[0], all[highest].planes[1]],
            flats: [all[lowest].flats[0], all[highest].flats[1]],
            ..all[highest]
        };
        [keys.lower, keys.upper] = self.steps(&face, own, back).map(boxed);
        keys
    }

    /// The lower and the upper part.
    fn steps(&mut self, face: &Face, own: Storey, back: Storey) -> [Option<SkinKeys>; 2] {
        let rise = [0, 1]
            .map(|part| back.planes[part].at(face.piece.at(0.5)) - own.planes[part].at(face.piece.at(0.5)));
        let under_one_sky = [own, back].iter().all(|storey| storey.flats[1].name.is(SKY_FLAT));
        let mut lower = face.side.lower;
        // Between two skies, Doom measures from the ceiling behind.
        lower.offset[1] += if face.line.lower_unpegged && under_one_sky { rise[1] } else { 0.0 };
        let parts = [
            (lower, face.line.lower_unpegged, Anchor::Top, rise[0] > 0.0),
            (face.side.upper, face.line.upper_unpegged, Anchor::Bottom, rise[1] < 0.0 && !under_one_sky),
        ];
        [0, 1].map(|part| {
            let (patch, is_unpegged, anchor, is_seen) = parts[part];
            let anchor = if is_unpegged && back.slabs[part].is_none() { Anchor::Ceiling } else { anchor };
            // Where a step has no texture, Doom lets the flat behind it bleed over the gap.
            self.skin(face, back.slabs[part].unwrap_or(patch), anchor, 1.0).or_else(|| {
                is_seen.then(|| SkinKeys {
                    material: self.wardrobe.flat(back.flats[part]),
                    anchor: Some(anchor),
                    ..SkinKeys::default()
                })
            })
        })
    }

    /// A line that divides nothing can still carry a texture or a special, or block.
    pub fn panel(&mut self, edge: usize) -> Option<Panel> {
        let faces = [2 * edge, 2 * edge + 1].map(|half| self.face(HalfEdge(half)));
        let face = faces
            .into_iter()
            .flatten()
            .min_by_key(|face| (self.trigger(face).is_none(), face.side.middle.name.is_blank()))?;
        let is_open = face.line.sides.iter().all(Option::is_some);
        let trigger = self.trigger(&face);
        let blocks = face.line.blocks || !is_open;
        let material = match boxed(self.middle(&face, face.side.middle, is_open)) {
            None if blocks || trigger.is_some() => Skin::Material("#00000000".into()),
            material => material?,
        };
        let from = face.piece.a.into();
        let to = face.piece.b.into();
        let notes = source("line", face.index);
        Some(Panel {
            from,
            to,
            material: Some(material),
            blocks: (!blocks).then_some(false),
            trigger,
            notes,
            ..Panel::default()
        })
    }
}

fn boxed(keys: Option<SkinKeys>) -> Option<Skin> {
    keys.map(|keys| Skin::Keys(keys.into()))
}
