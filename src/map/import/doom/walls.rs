//! Converts Doom's linedefs to the map document's walls and panels.

use std::collections::BTreeMap;

use super::hexen::{LINE_HORIZON, LINE_MIRROR, LINE_SET_PORTAL};
use super::level_index::LevelIndex;
use super::material_cache::{MaterialCache, NO_EFFECTS, TextureEffects};
use super::properties::Properties;
use super::records::{Activation, CEILING, FLOOR, Linedef, Sidedef, TextureRef, linedef_name};
use super::units::EYE_HEIGHT;
use crate::geometry::{HalfEdge, Plane, Segment};
use crate::map::document::{Anchor, Hook, Panel, Several, Skin, SkinKeys, WallKeys};
use crate::map::import::regions::{self, Part};
use crate::map::import::{Imported, source};

/// Converts a Doom level's linedefs to the map's walls and panels (free-standing thin walls), with their textures,
/// portals and triggers.
pub struct WallWriter<'a, 'b> {
    index: &'a LevelIndex<'a>,
    /// Each Doom sector's floor plane and ceiling plane.
    planes: &'a [[Plane; 2]],
    properties: &'a Properties,
    /// The height at which each sector's sky is drawn, if that is above its ceiling.
    raised_skies: &'a [Option<f64>],
    pub cache: &'a mut MaterialCache<'b>,
    /// The destination of each linedef at either end of a line portal, or `None` for a linedef that is only
    /// a destination itself.
    links: BTreeMap<usize, Option<usize>>,
}

/// One side of a linedef, or of a piece of a linedef that was split where it meets other linedefs.
struct WallSide<'a> {
    linedef_number: usize,
    linedef: &'a Linedef,
    sidedef: &'a Sidedef,
    is_back: bool,
    /// The piece of the linedef, directed so that the sidedef's sector is on its left.
    segment: Segment,
}

impl<'a, 'b> WallWriter<'a, 'b> {
    pub fn new(
        index: &'a LevelIndex<'a>,
        planes: &'a [[Plane; 2]],
        properties: &'a Properties,
        raised_skies: &'a [Option<f64>],
        cache: &'a mut MaterialCache<'b>,
    ) -> Self {
        let links = find_links(index, &mut cache.output);
        Self { index, planes, properties, raised_skies, cache, links }
    }

    /// Returns the keys of the wall along `half_edge`, in a Doom sector.
    pub fn wall_keys(&mut self, half_edge: HalfEdge, sector: usize) -> WallKeys {
        let Some(side) = self.wall_side(half_edge) else { return WallKeys::default() };
        let WallSide { linedef, sidedef, .. } = side;
        let is_mirror = !side.is_back && self.index.hexen_arguments(linedef, LINE_MIRROR).is_some();
        let mut keys = WallKeys {
            trigger: self.trigger(&side),
            notes: source("line", side.linedef_number),
            mirror: is_mirror.then_some(true),
            top: self.top(half_edge, linedef, sector),
            ..WallKeys::default()
        };
        let is_whole_front = side.segment == linedef.segment.reversed();
        if is_whole_front && let Some(destination) = self.links.get(&side.linedef_number) {
            keys.id = Some(linedef_name(side.linedef_number).into());
            keys.link = destination.map(|destination| linedef_name(destination).into());
            keys.one_way = destination.map(|_| true);
        }
        match self.index.regions.part(half_edge.twin()) {
            Some(behind) if linedef.is_two_sided() => self.add_opening(&mut keys, &side, sector, behind),
            _ if self.index.hexen_arguments(linedef, LINE_HORIZON).is_some() => {
                keys.material = Some(Skin::Material(
                    self.cache.flat(self.index.level.sectors[sector].flats[FLOOR], NO_EFFECTS),
                ));
            }
            _ => {
                let texture = [sidedef.middle, sidedef.lower]
                    .into_iter()
                    .find(|texture| !texture.name.is_blank())
                    .unwrap_or(sidedef.upper);
                keys.material = to_skin(self.middle_skin(&side, texture, false));
            }
        }
        keys
    }

    /// Returns the height above which a wall is drawn as sky: the eye's height at a horizon, or the real ceiling under a raised sky.
    fn top(&self, half_edge: HalfEdge, linedef: &Linedef, sector: usize) -> Option<f64> {
        let sectors = &self.index.level.sectors;
        if self.index.hexen_arguments(linedef, LINE_HORIZON).is_some() {
            return Some(sectors[sector].heights[FLOOR] + EYE_HEIGHT);
        }
        let behind = self.index.regions.part(half_edge.twin()).filter(|_| linedef.is_two_sided());
        let is_sky_behind = behind.is_some_and(|part| sectors[part.sector].flats[CEILING].is_sky());
        (self.raised_skies[sector].is_some() && !is_sky_behind).then_some(sectors[sector].heights[CEILING])
    }

    /// Adds the portal and the textures of a two-sided linedef to a wall's keys.
    fn add_opening(&mut self, keys: &mut WallKeys, side: &WallSide, sector: usize, behind: &Part) {
        keys.portal = Some(Several::One(behind.id.as_str().into()));
        keys.blocks = side.linedef.blocks.then_some(true);
        keys.blocks_creatures = side.linedef.blocks_monsters.then_some(true);
        keys.muffles = side.linedef.blocks_sound.then_some(true);
        let pane = self.middle_skin(side, side.sidedef.middle, true);
        keys.pane = to_skin(pane.map(|pane| SkinKeys { one_sided: Some(true), ..pane }));
        [keys.lower, keys.upper] = self.lower_and_upper_skins(side, sector, behind.sector).map(to_skin);
    }

    /// Returns a panel (a free-standing thin wall) for an edge that has the same polygon on both sides. Returns `None`
    /// if the edge's linedef has no middle texture and no trigger, and does not block movement.
    pub fn panel(&mut self, edge: usize) -> Option<Panel> {
        let sides = [2 * edge, 2 * edge + 1].map(|half_edge| self.wall_side(HalfEdge(half_edge)));
        // A panel is built from one sidedef: preferably one with a trigger, or else one with a texture.
        let side = sides
            .into_iter()
            .flatten()
            .min_by_key(|side| (self.trigger(side).is_none(), side.sidedef.middle.name.is_blank()))?;
        let is_two_sided = side.linedef.is_two_sided();
        let trigger = self.trigger(&side);
        let blocks = side.linedef.blocks || !is_two_sided;
        let material = match to_skin(self.middle_skin(&side, side.sidedef.middle, is_two_sided)) {
            None if blocks || side.linedef.blocks_monsters || trigger.is_some() => {
                Skin::Material("#00000000".into())
            }
            material => material?,
        };
        Some(Panel {
            from: side.segment.a.into(),
            to: side.segment.b.into(),
            material: Some(material),
            blocks: (!blocks).then_some(false),
            blocks_creatures: (side.linedef.blocks_monsters && !blocks).then_some(true),
            trigger,
            notes: source("line", side.linedef_number),
            ..Panel::default()
        })
    }

    /// Returns the side of a linedef that faces the left of `half_edge`, or `None` if no sidedef does.
    fn wall_side(&self, half_edge: HalfEdge) -> Option<WallSide<'a>> {
        let (linedef_number, is_back) = self.index.regions.side(half_edge)?;
        let linedef = &self.index.level.linedefs[linedef_number];
        Some(WallSide {
            linedef_number,
            linedef,
            sidedef: linedef.sidedefs[usize::from(is_back)].as_ref()?,
            is_back,
            segment: self.index.regions.segment(half_edge),
        })
    }

    /// Returns the trigger for one side of a linedef. The back side gets only triggers that are fired by
    /// shooting: a switch usually works only from the front, and the map compiler attaches a crossing trigger to
    /// both sides.
    fn trigger(&self, side: &WallSide) -> Option<Several<Hook>> {
        let fires_from_this_side = !side.is_back
            || side.linedef.special.works_from_back
            || self.index.action(side.linedef).is_some_and(|action| action.activation == Activation::Shoot);
        if !fires_from_this_side || side.linedef.special.number == 0 {
            return None;
        }
        let behind = self.index.used_along.get(&side.linedef_number).filter(|_| !side.is_back);
        let names =
            [&side.linedef_number].into_iter().chain(behind.into_iter().flatten()).copied().map(linedef_name);
        let hooks: Vec<_> = names
            .filter(|name| self.cache.output.document.triggers.contains_key(name))
            .map(Hook::Name)
            .collect();
        (!hooks.is_empty()).then(|| hooks.into())
    }

    /// Returns the material and alignment of one wall section, or `None` if its texture name is blank.
    fn skin(
        &mut self,
        side: &WallSide,
        texture: TextureRef,
        anchor: Anchor,
        opacity: f64,
    ) -> Option<SkinKeys> {
        if texture.name.is_blank() {
            return None;
        }
        let scroll =
            if side.is_back { [0.0; 2] } else { self.properties.linedefs[side.linedef_number].scroll };
        let scale = self.cache.graphics.scale(texture.name, false);
        // Doom's offsets shift a texture left and up, from the left end of the whole linedef. The map's
        // offsets shift it right and up, from the left end of this piece of the linedef.
        let left_end = if side.is_back { side.linedef.segment.b } else { side.linedef.segment.a };
        let distance_from_left_end = (side.segment.b - left_end).norm();
        let offset =
            [0.0 - texture.offset[0] / scale[0] - distance_from_left_end, texture.offset[1] / scale[1]];
        Some(SkinKeys {
            material: self.cache.wall_texture(texture, TextureEffects { scroll, opacity, ..NO_EFFECTS }),
            anchor: Some(anchor),
            offset: (offset != [0.0; 2]).then_some(offset),
            ..SkinKeys::default()
        })
    }

    /// Returns a linedef's middle texture. The texture covers the whole of a solid wall, but in an opening
    /// it is one tile high and may be translucent.
    fn middle_skin(&mut self, side: &WallSide, texture: TextureRef, is_opening: bool) -> Option<SkinKeys> {
        let anchor = if side.linedef.lower_unpegged { Anchor::Bottom } else { Anchor::Top };
        let opacity = self.properties.linedefs[side.linedef_number].opacity;
        self.skin(side, texture, anchor, if is_opening { opacity } else { 1.0 })
            .map(|keys| SkinKeys { once: is_opening.then_some(true), ..keys })
    }

    /// Returns the textures of the wall sections below and above the opening between two Doom sectors.
    fn lower_and_upper_skins(&mut self, side: &WallSide, front: usize, back: usize) -> [Option<SkinKeys>; 2] {
        let WallSide { linedef, sidedef, .. } = side;
        let midpoint = side.segment.at(0.5);
        let [floor_rise, ceiling_rise] = [FLOOR, CEILING]
            .map(|plane| self.planes[back][plane].at(midpoint) - self.planes[front][plane].at(midpoint));
        let [front, back] = [front, back].map(|sector| self.index.level.sectors[sector].flats);
        let both_have_sky = [front, back].iter().all(|flats| flats[CEILING].is_sky());
        let mut lower = sidedef.lower;
        // Where both ceilings are sky, Doom aligns an unpegged lower texture with the back sector's ceiling.
        lower.offset[1] += if linedef.lower_unpegged && both_have_sky { ceiling_rise } else { 0.0 };
        let sections = [
            (FLOOR, lower, linedef.lower_unpegged, Anchor::Top, floor_rise > 0.0),
            (
                CEILING,
                sidedef.upper,
                linedef.upper_unpegged,
                Anchor::Bottom,
                ceiling_rise < 0.0 && !both_have_sky,
            ),
        ];
        sections.map(|(plane, texture, is_unpegged, pegged_anchor, is_visible)| {
            let anchor = if is_unpegged { Anchor::Ceiling } else { pegged_anchor };
            // Where a lower or upper texture is missing, Doom lets the back sector's flat bleed over the gap.
            self.skin(side, texture, anchor, 1.0).or_else(|| {
                is_visible.then(|| SkinKeys {
                    material: self.cache.flat(back[plane], NO_EFFECTS),
                    anchor: Some(anchor),
                    ..SkinKeys::default()
                })
            })
        })
    }
}

/// Maps each linedef with a `Line_SetPortal` special to its destination linedef. A destination that leads
/// nowhere itself maps to `None`.
fn find_links(index: &LevelIndex, output: &mut Imported) -> BTreeMap<usize, Option<usize>> {
    let linedefs = &index.level.linedefs;
    // A link joins two whole walls, so only the front of a linedef that was not split can be a destination.
    let mut destinations_by_id = BTreeMap::<i32, Vec<usize>>::new();
    for half_edge in index.regions.parts.iter().flat_map(|part| regions::halves(&part.face)) {
        if let Some((number, is_back)) = index.regions.side(half_edge)
            && !is_back
            && linedefs[number].id != 0
            && linedefs[number].segment == index.regions.segment(half_edge).reversed()
        {
            destinations_by_id.entry(linedefs[number].id).or_default().push(number);
        }
    }
    let mut links = BTreeMap::new();
    for (from, linedef) in linedefs.iter().enumerate() {
        let Some([target_id, ..]) = index.hexen_arguments(linedef, LINE_SET_PORTAL) else { continue };
        let fits = |&to: &usize| {
            to != from && (linedefs[to].segment.length() - linedef.segment.length()).abs() < 0.03
        };
        match destinations_by_id
            .get(&target_id)
            .and_then(|numbers| numbers.iter().copied().take(2).find(fits))
        {
            Some(to) => {
                links.entry(to).or_default();
                links.insert(from, Some(to));
            }
            None if target_id != 0 => {
                output.leave_out("line portals without a line of their length to lead to", 1)
            }
            None => {}
        }
    }
    links
}

fn to_skin(keys: Option<SkinKeys>) -> Option<Skin> {
    keys.map(|keys| Skin::Keys(keys.into()))
}
