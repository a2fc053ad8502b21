//! Resolves a sector's *style*: its heights, materials, light and fog. A key that the sector leaves out comes from the
//! sector that it lies inside, if any, then from the map's `defaults`, and then from the format's own defaults.

use super::drafts::Draft;
use super::planes::SectorPlanes;
use crate::assets::Color;
use crate::geometry::{Plane, Point, Vector};
use crate::level::{Fog, SectorLight, SectorMotion};
use crate::map::compile::context::Context;
use crate::map::compile::document_keys::light_effect;
use crate::map::document::{self, Skin, Slope, Style, Surface, SurfaceKeys, Walls};
use crate::map::placement::Placement;
use crate::map::{Code, KeyPath, Problem};

const DEFAULT_FLOOR_MATERIAL: &str = "tiles";
const DEFAULT_CEILING_MATERIAL: &str = "plaster";
pub const DEFAULT_WALL_TEXTURE: TextureRef = TextureRef { material: "stone", keys: None };
const DEFAULT_HEADROOM_METRES: f64 = 3.0;
const DEFAULT_FOG_DISTANCE_METRES: f64 = 10.0;
const DEFAULT_FOG_COLOR: Color = Color::hex(0xb4bcc4);

/// A sector's heights, materials, light and fog, with every inherited and default value filled in.
#[derive(Clone)]
pub struct ResolvedStyle<'a> {
    /// The floor and ceiling before anything moves them.
    pub planes: SectorPlanes,
    /// The floor and ceiling at the far ends of the moves that the map states in numbers. These planes decide which
    /// sectors are nested or overlap.
    pub known_extent: SectorPlanes,
    /// The floor and ceiling at the far ends of all the moves that they might make. These planes decide
    /// which sectors get portals.
    pub possible_extent: SectorPlanes,
    pub floor_material: &'a str,
    pub ceiling_material: &'a str,
    pub wall_texture: TextureRef<'a>,
    pub light: SectorLight,
    pub damage: f64,
    pub motion: SectorMotion,
    pub fog: Option<Fog>,
    pub enclosed: bool,
    pub is_island: bool,
}

/// A wall's material as the document refers to it: a name, and optionally the keys that position its texture.
#[derive(Clone, Copy)]
pub struct TextureRef<'a> {
    pub material: &'a str,
    pub keys: Option<&'a document::SkinKeys>,
}

impl<'a> TextureRef<'a> {
    /// Refers to a material by its name alone, so that its texture has the default position.
    pub fn plain(material: &'a str) -> Self {
        Self { material, keys: None }
    }

    /// Converts either of the forms in which the document can give a wall's material.
    pub fn of(texture: &'a Skin) -> Self {
        match texture {
            Skin::Material(name) => Self::plain(&name.0),
            Skin::Keys(keys) => Self { material: &keys.material.0, keys: Some(keys) },
        }
    }
}

/// The keys of a floor or a ceiling, whether it is written as a height, a material or an object.
#[derive(Clone, Copy, Default)]
pub struct FlatKeys<'a> {
    pub height: Option<f64>,
    pub above: Option<f64>,
    pub material: Option<&'a str>,
    pub slope: Option<&'a Slope>,
}

impl<'a> FlatKeys<'a> {
    pub fn of(surface: Option<&'a Surface>) -> Self {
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

/// Resolves a sector's heights, materials, light and fog. `host` holds those of the sector that it lies inside, if any,
/// and `group_light` is the light that a sector of its group specifies.
pub fn resolve_style<'a>(
    context: &Context<'a>,
    draft: &Draft<'a>,
    centre: Point,
    corners: impl Iterator<Item = Point>,
    host: Option<&ResolvedStyle<'a>>,
    group_light: Option<&document::Light>,
) -> ResolvedStyle<'a> {
    let own = &draft.keys.style;
    let defaults = draft.defaults;
    let enclosed = own.enclosed.or(defaults.and_then(|style| style.enclosed)).unwrap_or(false);
    // An `enclosed` sector inside another, such as a hut in a yard, inherits only the plane of the outer
    // sector's floor.
    let parent = if enclosed { None } else { host };

    let own_floor = FlatKeys::of(own.floor.as_ref());
    let default_floor = FlatKeys::of(defaults.and_then(|style| style.floor.as_ref()));
    let floor = resolve_floor(draft, own_floor, default_floor, host);
    let floor_material =
        own_floor.material.or(parent.map(|host| host.floor_material)).or(default_floor.material);

    let own_ceiling = FlatKeys::of(own.ceiling.as_ref());
    let default_ceiling = FlatKeys::of(defaults.and_then(|style| style.ceiling.as_ref()));
    let ceiling =
        resolve_ceiling(context, draft, own_ceiling, default_ceiling, parent, || max_height(&floor, corners));
    let ceiling_material =
        own_ceiling.material.or(parent.map(|host| host.ceiling_material)).or(default_ceiling.material);

    let wall_texture =
        wall_texture(own).or(parent.map(|host| host.wall_texture)).or(defaults.and_then(wall_texture));
    let planes = SectorPlanes { floor, ceiling };
    ResolvedStyle {
        planes,
        known_extent: draft.travel.known_extent(planes, centre),
        possible_extent: draft.travel.possible_extent(planes, centre),
        floor_material: floor_material.unwrap_or(DEFAULT_FLOOR_MATERIAL),
        ceiling_material: ceiling_material.unwrap_or(DEFAULT_CEILING_MATERIAL),
        wall_texture: wall_texture.unwrap_or(DEFAULT_WALL_TEXTURE),
        light: resolve_light(draft, group_light, parent, defaults),
        damage: own.damage.or(defaults.and_then(|style| style.damage)).unwrap_or(0.0),
        motion: resolve_motion(draft),
        fog: resolve_fog(context, draft, parent).filter(|fog| fog.distance > 0.0),
        enclosed,
        is_island: host.is_some(),
    }
}

fn resolve_floor(draft: &Draft, own: FlatKeys, default: FlatKeys, host: Option<&ResolvedStyle>) -> Plane {
    let z_offset = draft.placement.z_offset;
    if own.height.is_none()
        && let Some(host) = host
    {
        // The host is at the height of the instance already, so only a `repeat` raises the floor.
        return inherited_plane(draft, host.planes.floor, z_offset - draft.storey.unwrap_or(0.0), own.slope);
    }
    let height = own.height.or(default.height).unwrap_or(0.0);
    sloped_plane(&draft.placement, height + z_offset, own.slope.or(default.slope))
}

/// Returns a sector's ceiling plane. `floor_top` returns the height of the floor's highest point, which
/// the `above` key starts from.
fn resolve_ceiling(
    context: &Context,
    draft: &Draft,
    own: FlatKeys,
    default: FlatKeys,
    host: Option<&ResolvedStyle>,
    floor_top: impl FnOnce() -> f64,
) -> Plane {
    if !own.has_height()
        && let Some(host) = host
    {
        return inherited_plane(draft, host.planes.ceiling, 0.0, own.slope);
    }
    let keys = if own.has_height() { own } else { default };
    let height = match keys.height {
        Some(height) => height + draft.placement.z_offset,
        None => floor_top() + keys.above.unwrap_or(DEFAULT_HEADROOM_METRES * context.scale),
    };
    sloped_plane(&draft.placement, height, own.slope.or(default.slope))
}

fn resolve_light(
    draft: &Draft,
    group_light: Option<&document::Light>,
    host: Option<&ResolvedStyle>,
    defaults: Option<&Style>,
) -> SectorLight {
    let seed_name = draft.group.unwrap_or(&draft.id);
    if let Some(light) = draft.keys.style.light.as_ref().or(group_light) {
        sector_light(light, seed_name)
    } else if let Some(host) = host {
        host.light
    } else {
        let default = defaults.and_then(|style| style.light.as_ref());
        sector_light(default.unwrap_or(&document::Light::Level(1.0)), seed_name)
    }
}

fn resolve_motion(draft: &Draft) -> SectorMotion {
    let styles = || std::iter::once(&draft.keys.style).chain(draft.defaults);
    let velocity =
        |key: Option<[f64; 2]>| key.map_or(Vector::zeros(), |key| draft.placement.vector(key.into()));
    SectorMotion {
        conveyor: velocity(styles().find_map(|style| style.conveyor)),
        wind: velocity(styles().find_map(|style| style.wind)),
        inertia: styles().find_map(|style| style.inertia).unwrap_or(0.0),
        pace: styles().find_map(|style| style.pace).unwrap_or(1.0),
    }
}

fn resolve_fog(context: &Context, draft: &Draft, host: Option<&ResolvedStyle>) -> Option<Fog> {
    let own = &draft.keys.style;
    if own.fog.is_none()
        && let Some(host) = host
    {
        return host.fog;
    }
    let default = draft.defaults.and_then(|style| style.fog.as_deref());
    if own.fog.is_none() && default.is_none() {
        return None;
    }
    let fogs = || own.fog.as_deref().into_iter().chain(default);
    Some(Fog {
        color: fogs().find_map(|fog| Color::parse(fog.color.as_ref()?)).unwrap_or(DEFAULT_FOG_COLOR),
        distance: fogs().find_map(|fog| fog.distance).unwrap_or(DEFAULT_FOG_DISTANCE_METRES * context.scale),
    })
}

/// Returns the material that a sector, or the map's `defaults`, gives to all its walls, if it gives one.
pub fn wall_texture(style: &Style) -> Option<TextureRef<'_>> {
    match style.walls.as_ref()? {
        Walls::Material(name) => Some(TextureRef::plain(&name.0)),
        Walls::Keys(keys) => keys.material.as_ref().map(TextureRef::of),
    }
}

/// Converts a `light` key. `seed_name` seeds the light's effect, so lights with the same name flicker in step.
pub fn sector_light(light: &document::Light, seed_name: &str) -> SectorLight {
    let keys = match light {
        document::Light::Level(level) => &document::LightKeys { level: Some(*level), ..Default::default() },
        document::Light::Keys(keys) => keys,
    };
    let level = keys.level.unwrap_or(1.0) as f32;
    SectorLight {
        level,
        // White light is stored as no colour, because it tints nothing.
        color: keys.color.as_deref().and_then(Color::parse).filter(|color| color.0 != [255; 3]),
        effect: keys.effect.map(light_effect),
        low: keys.low.map_or(level / 2.0, |low| low as f32),
        period: keys.period.unwrap_or(1.0) as f32,
        seed: seed_name.bytes().fold(0, |hash: u32, byte| hash.wrapping_mul(31).wrapping_add(byte.into())),
    }
}

/// Returns the planes that a sector's own keys specify, without inheritance or defaults. A floor that is left out is
/// infinitely low, or at the height of its instance, and a ceiling that is left out is infinitely high.
pub fn explicit_planes(draft: &Draft, corners: impl Iterator<Item = Point>) -> SectorPlanes {
    let floor_keys = FlatKeys::of(draft.keys.style.floor.as_ref());
    let ceiling_keys = FlatKeys::of(draft.keys.style.ceiling.as_ref());
    let z_offset = draft.placement.z_offset;

    let floor =
        floor_keys.height.map(|height| sloped_plane(&draft.placement, height + z_offset, floor_keys.slope));
    let ceiling_height = match ceiling_keys.height {
        Some(height) => Some(height + z_offset),
        None => floor.zip(ceiling_keys.above).map(|(floor, above)| max_height(&floor, corners) + above),
    };
    let ceiling = ceiling_height.map(|height| sloped_plane(&draft.placement, height, ceiling_keys.slope));
    SectorPlanes {
        floor: floor.unwrap_or(Plane::horizontal(draft.storey.unwrap_or(f64::NEG_INFINITY))),
        ceiling: ceiling.unwrap_or(Plane::horizontal(f64::INFINITY)),
    }
}

/// Returns the plane that has `height` at the start of a slope, or a horizontal plane if there is no usable slope.
pub fn sloped_plane(placement: &Placement, height: f64, slope: Option<&Slope>) -> Plane {
    let Some(slope) = slope.filter(|slope| slope.from != slope.to) else { return Plane::horizontal(height) };
    let from = placement.apply(slope.from);
    let to = placement.apply(slope.to);
    let gradient = (to - from) * slope.rise / (to - from).norm_squared();
    Plane::through(from, height, gradient)
}

/// Returns the floor or ceiling that a sector inherits from the sector around it: the plane `host`, raised by
/// `z_offset`. If the inner sector has a slope of its own, that slope starts from the height of this plane.
fn inherited_plane(draft: &Draft, host: Plane, z_offset: f64, slope: Option<&Slope>) -> Plane {
    match slope {
        Some(own) => {
            sloped_plane(&draft.placement, host.at(draft.placement.apply(own.from)) + z_offset, slope)
        }
        None => host.raised(z_offset),
    }
}

/// Returns a plane's greatest height at any of the corners.
fn max_height(plane: &Plane, corners: impl Iterator<Item = Point>) -> f64 {
    corners.map(|corner| plane.at(corner)).fold(f64::NEG_INFINITY, f64::max)
}

/// Reports contradictory keys in the floor and the ceiling of the sector or the `defaults` at `path`.
pub fn check_surfaces(context: &Context, style: &Style, path: &KeyPath) {
    for (name, surface) in [("floor", &style.floor), ("ceiling", &style.ceiling)] {
        let keys = FlatKeys::of(surface.as_ref());
        let report = |key, message, help| {
            context.report(Problem::new(Code::BadValue, path.clone().key(name).key(key), message, help))
        };
        if keys.above.is_some() && name == "floor" {
            report("above", "only a ceiling can be \"above\" its floor", "give the floor a \"height\"");
        } else if keys.above.is_some() && keys.height.is_some() {
            report("above", "this ceiling has both \"height\" and \"above\"", "keep one of the two");
        }

        check_slope(context, keys.slope, path.clone().key(name));
    }
}

/// Reports a slope that has no direction. `path` is that of its surface.
pub fn check_slope(context: &Context, slope: Option<&Slope>, path: KeyPath) {
    let has_no_length =
        |slope: &Slope| (Point::from(slope.to) - Point::from(slope.from)).norm() <= context.tolerance;
    if slope.is_some_and(has_no_length) && !context.source.source_map.has_placeholder_at(&path) {
        let message = "this slope's \"from\" and \"to\" are the same point";
        context.report(Problem::new(Code::BadValue, path.key("slope"), message, "move them apart"));
    }
}
