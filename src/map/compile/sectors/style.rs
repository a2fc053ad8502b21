//! Fills in what a sector is silent about: from its host, then from `defaults`, then from the format.

use super::drafts::Draft;
use super::planes::SectorPlanes;
use crate::assets::Color;
use crate::geometry::{Plane, Point};
use crate::level::{Fog, LightEffect, SectorLight};
use crate::map::compile::context::Context;
use crate::map::document::{self, Skin, Slope, Style, Surface, SurfaceKeys, Walls};
use crate::map::{Code, KeyPath, Problem};

const FLOOR: &str = "tiles";
const CEILING: &str = "plaster";
const WALL: &str = "stone";
pub const PANEL: &str = "wood";
pub const DOOR: &str = "door";
const HEADROOM_METRES: f64 = 3.0;
const FOG_METRES: f64 = 10.0;
const FOG_COLOR: Color = Color::hex(0xb4bcc4);

#[derive(Clone)]
pub struct ResolvedStyle<'a> {
    pub planes: SectorPlanes,
    /// Over the travel that the map gives in numbers, and over all that it may have.
    pub travel_planes: [SectorPlanes; 2],
    pub floor: &'a str,
    pub ceiling: &'a str,
    pub wall: TextureRef<'a>,
    pub light: SectorLight,
    pub damage: f64,
    pub fog: Option<Fog>,
    pub enclosed: bool,
    pub is_island: bool,
}

/// A material on a wall, in either of its written forms.
#[derive(Clone, Copy)]
pub struct TextureRef<'a> {
    pub material: &'a str,
    pub keys: Option<&'a document::SkinKeys>,
}

impl<'a> TextureRef<'a> {
    pub fn plain(material: &'a str) -> Self {
        Self { material, keys: None }
    }

    pub fn of(skin: &'a Skin) -> Self {
        match skin {
            Skin::Material(name) => Self::plain(&name.0),
            Skin::Keys(keys) => Self { material: &keys.material.0, keys: Some(keys) },
        }
    }
}

/// A floor or a ceiling with its short form written out.
#[derive(Clone, Copy, Default)]
struct FlatKeys<'a> {
    height: Option<f64>,
    above: Option<f64>,
    material: Option<&'a str>,
    slope: Option<&'a Slope>,
}

impl<'a> FlatKeys<'a> {
    fn of(surface: Option<&'a Surface>) -> Self {
        match surface {
            None => Self::default(),
            Some(Surface::Height(height)) => Self { height: Some(*height), ..Self::default() },
            Some(Surface::Material(name)) => Self { material: Some(&name.0), ..Self::default() },
            Some(Surface::Keys(keys)) => {
                let SurfaceKeys { height, above, material, slope, .. } = &**keys;
                let material = material.as_ref().map(|name| name.0.as_str());
                Self { height: *height, above: *above, material, slope: slope.as_ref() }
            }
        }
    }

    fn has_height(&self) -> bool {
        self.height.is_some() || self.above.is_some()
    }
}

fn plane(draft: &Draft, height: f64, slope: Option<&Slope>) -> Plane {
    let Some(slope) = slope.filter(|slope| slope.from != slope.to) else { return Plane::horizontal(height) };
    let (from, to) = (draft.placement.apply(slope.from), draft.placement.apply(slope.to));
    let gradient = (to - from) * slope.rise / (to - from).norm_squared();
    Plane::through(from, height, gradient)
}

fn highest(plane: &Plane, corners: impl Iterator<Item = Point>) -> f64 {
    corners.map(|corner| plane.at(corner)).fold(f64::NEG_INFINITY, f64::max)
}

/// The heights that a sector itself gives. One that it leaves out is without end.
pub fn own_heights(draft: &Draft, corners: impl Iterator<Item = Point>) -> SectorPlanes {
    let style = &draft.written.style;
    let floor = FlatKeys::of(style.floor.as_ref());
    let ceiling = FlatKeys::of(style.ceiling.as_ref());
    let lifted = |height: f64| height + draft.placement.z_offset;
    let floor = floor.height.map(|height| plane(draft, lifted(height), floor.slope));
    let over_floor = || Some(highest(&floor?, corners) + ceiling.above?);
    let ceiling =
        ceiling.height.map(lifted).or_else(over_floor).map(|height| plane(draft, height, ceiling.slope));
    SectorPlanes {
        floor: floor.unwrap_or(Plane::horizontal(f64::NEG_INFINITY)),
        ceiling: ceiling.unwrap_or(Plane::horizontal(f64::INFINITY)),
    }
}

pub fn wall_material(style: &Style) -> Option<TextureRef<'_>> {
    match style.walls.as_ref()? {
        Walls::Material(name) => Some(TextureRef::plain(&name.0)),
        Walls::Keys(keys) => keys.material.as_ref().map(TextureRef::of),
    }
}

/// `group_light` is the light that another sector of its group gives.
pub fn resolve_style<'a>(
    context: &Context<'a>,
    draft: &Draft<'a>,
    middle: Point,
    corners: impl Iterator<Item = Point>,
    host: Option<&ResolvedStyle<'a>>,
    group_light: Option<&document::Light>,
) -> ResolvedStyle<'a> {
    let own = &draft.written.style;
    let defaults = context.document.defaults.as_ref();
    let enclosed = own.enclosed.or(defaults.and_then(|style| style.enclosed)).unwrap_or(false);
    let open_host = host.filter(|_| !enclosed);
    let lift = draft.placement.z_offset;

    let floors =
        [Some(own), defaults].map(|style| FlatKeys::of(style.and_then(|style| style.floor.as_ref())));
    let floor = match (floors[0].height, host) {
        (None, Some(host)) => inherited(draft, host.planes.floor, lift, floors[0].slope),
        (height, _) => plane(
            draft,
            height.or(floors[1].height).unwrap_or(0.0) + lift,
            floors[0].slope.or(floors[1].slope),
        ),
    };
    let ceilings =
        [Some(own), defaults].map(|style| FlatKeys::of(style.and_then(|style| style.ceiling.as_ref())));
    let ceiling = match open_host.filter(|_| !ceilings[0].has_height()) {
        Some(host) => inherited(draft, host.planes.ceiling, 0.0, ceilings[0].slope),
        None => {
            let given = ceilings.into_iter().find(FlatKeys::has_height).unwrap_or_default();
            let over_floor =
                || highest(&floor, corners) + given.above.unwrap_or(HEADROOM_METRES * context.scale);
            plane(
                draft,
                given.height.map_or_else(over_floor, |h| h + lift),
                ceilings[0].slope.or(ceilings[1].slope),
            )
        }
    };

    let own_fog = own.fog.as_deref();
    let fogs = || own_fog.into_iter().chain(defaults.and_then(|style| style.fog.as_deref()));
    let fog = match open_host.filter(|_| own_fog.is_none()) {
        Some(host) => host.fog,
        None => fogs().next().map(|_| Fog {
            color: fogs().find_map(|fog| Color::parse(fog.color.as_ref()?)).unwrap_or(FOG_COLOR),
            distance: fogs().find_map(|fog| fog.distance).unwrap_or(FOG_METRES * context.scale),
        }),
    };
    let default_wall = || defaults.and_then(wall_material).unwrap_or(TextureRef::plain(WALL));
    let written_light = |written| sector_light(written, draft.group.unwrap_or(&draft.id));
    let default_light = || {
        written_light(defaults.and_then(|style| style.light.as_ref()).unwrap_or(&document::Light::Level(1.0)))
    };
    let heights = SectorPlanes { floor, ceiling };
    ResolvedStyle {
        planes: heights,
        travel_planes: [false, true].map(|is_open| draft.travel.widen(heights, middle, is_open)),
        damage: own.damage.or(defaults.and_then(|style| style.damage)).unwrap_or(0.0),
        floor: floors[0]
            .material
            .or(open_host.map(|host| host.floor))
            .or(floors[1].material)
            .unwrap_or(FLOOR),
        ceiling: ceilings[0]
            .material
            .or(open_host.map(|host| host.ceiling))
            .or(ceilings[1].material)
            .unwrap_or(CEILING),
        wall: wall_material(own).or(open_host.map(|host| host.wall)).unwrap_or_else(default_wall),
        light: own
            .light
            .as_ref()
            .or(group_light)
            .map(written_light)
            .or(open_host.map(|host| host.light))
            .unwrap_or_else(default_light),
        fog: fog.filter(|fog| fog.distance > 0.0),
        enclosed,
        is_island: host.is_some(),
    }
}

/// Those with one `name` waver together.
pub fn sector_light(written: &document::Light, name: &str) -> SectorLight {
    let keys = match written {
        document::Light::Level(level) => &document::LightKeys { level: Some(*level), ..Default::default() },
        document::Light::Keys(keys) => keys,
    };
    let level = keys.level.unwrap_or(1.0) as f32;
    SectorLight {
        level,
        color: keys.color.as_deref().and_then(Color::parse).filter(|color| color.0 != [255; 3]),
        effect: keys.effect.map(|effect| match effect {
            document::Effect::Flicker => LightEffect::Flicker,
            document::Effect::Pulse => LightEffect::Pulse,
            document::Effect::Blink => LightEffect::Blink,
            document::Effect::Fail => LightEffect::Fail,
        }),
        low: keys.low.map_or(level / 2.0, |low| low as f32),
        period: keys.period.unwrap_or(1.0) as f32,
        seed: name.bytes().fold(0, |seed: u32, byte| seed.wrapping_mul(31).wrapping_add(byte.into())),
    }
}

/// A host's plane, lifted. An island's own slope starts from the host's height.
fn inherited(draft: &Draft, host: Plane, lift: f64, slope: Option<&Slope>) -> Plane {
    match slope {
        Some(own) => plane(draft, host.at(draft.placement.apply(own.from)) + lift, slope),
        None => host.raised(lift),
    }
}

/// Reports keys of a floor or ceiling that make no sense together.
pub fn check_surfaces(context: &Context, style: &Style, path: &KeyPath) {
    for (key, surface) in [("floor", &style.floor), ("ceiling", &style.ceiling)] {
        let written = FlatKeys::of(surface.as_ref());
        let report = |at, message, help| {
            context.report(Problem::new(Code::BadValue, path.clone().key(key).key(at), message, help))
        };
        if written.above.is_some() && key == "floor" {
            report("above", "only a ceiling can be \"above\" its floor", "give the floor a \"height\"");
        } else if written.above.is_some() && written.height.is_some() {
            report("above", "this ceiling has both \"height\" and \"above\"", "keep one of the two");
        }
        let is_short =
            |slope: &Slope| (Point::from(slope.to) - Point::from(slope.from)).norm() <= context.tolerance;
        if written.slope.is_some_and(is_short)
            && !context.source.report.has_placeholder_at(&path.clone().key(key))
        {
            report("slope", "this slope's \"from\" and \"to\" are the same point", "move them apart");
        }
    }
}
