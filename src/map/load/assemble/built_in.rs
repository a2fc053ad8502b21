//! The built-in prefabs. Each is made of slabs or things, so it can stand anywhere, across any sectors.

use serde_json::{Value, json};

use crate::geometry::heading;
use crate::map::document::Instance;

/// A stair whose number of steps is not given has steps that are no higher than this.
const MAX_RISER_METRES: f64 = 0.25;
const TREAD_METRES: f64 = 0.35;
const MAX_STEPS: f64 = 1000.0;
/// The number of straight faces that make the curve of an arch.
const ARCH_FACES: u32 = 12;

pub struct BuiltInPrefab {
    pub name: &'static str,
    pub parameters: &'static [&'static str],
    /// Returns the prefab's JSON for an instance, given the number of map units in a metre.
    pub build: fn(&Instance, f64) -> Value,
}

pub const PREFABS: [BuiltInPrefab; 5] = [
    BuiltInPrefab { name: "stair", parameters: &["width", "length", "height", "steps"], build: stair },
    BuiltInPrefab {
        name: "spiral-stair",
        parameters: &["radius", "height", "steps", "sweep"],
        build: spiral_stair,
    },
    BuiltInPrefab { name: "archway", parameters: &["width", "length", "height"], build: archway },
    BuiltInPrefab { name: "column", parameters: &["radius", "height"], build: column },
    BuiltInPrefab { name: "wall-torch", parameters: &[], build: wall_torch },
];

#[cfg(feature = "editor")]
pub fn built_in_prefabs<'a>() -> impl Iterator<Item = &'a str> {
    PREFABS.iter().map(|prefab| prefab.name)
}

/// Yields the names of the size parameters that an instance gives.
pub fn parameters_given(keys: &Instance) -> impl Iterator<Item = &'static str> {
    let Instance { width, length, height, radius, steps, sweep, .. } = *keys;
    let steps = steps.map(f64::from);
    let all = [
        ("width", width),
        ("length", length),
        ("height", height),
        ("radius", radius),
        ("steps", steps),
        ("sweep", sweep),
    ];
    all.into_iter().filter_map(|(name, value)| value.and(Some(name)))
}

fn step_count(keys: &Instance, height: f64, metre: f64) -> u32 {
    keys.steps.unwrap_or((height / (MAX_RISER_METRES * metre) - 1e-9).ceil().clamp(1.0, MAX_STEPS) as u32)
}

/// A solid stair that climbs along the x axis. The origin is the middle of the foot of its first step.
fn stair(keys: &Instance, metre: f64) -> Value {
    let height = keys.height.unwrap_or(3.0 * metre);
    let steps = step_count(keys, height, metre);
    let tread = keys.length.map_or(TREAD_METRES * metre, |length| length / f64::from(steps));
    let half_width = keys.width.unwrap_or(1.5 * metre) / 2.0;
    let step = |number: u32| {
        let end = tread * f64::from(number);
        let top = height * f64::from(number) / f64::from(steps);
        json!({ "outline": { "rect": [end - tread, -half_width, end, half_width] }, "bottom": 0, "top": top, "material": "stone" })
    };
    json!({ "slabs": Vec::from_iter((1..=steps).map(step)) })
}

/// Floating steps that wind counter-clockwise around a post at the origin, starting from the x axis.
fn spiral_stair(keys: &Instance, metre: f64) -> Value {
    const DEGREES_PER_STEP: f64 = 22.5;
    const MAX_DEGREES_PER_STEP: f64 = 180.0;
    let height = keys.height.unwrap_or(3.0 * metre);
    let steps = step_count(keys, height, metre);
    let riser = height / f64::from(steps);
    let turn =
        keys.sweep.map_or(DEGREES_PER_STEP, |sweep| sweep / f64::from(steps)).min(MAX_DEGREES_PER_STEP);
    let radius = keys.radius.unwrap_or(1.8 * metre);
    let post = radius / 10.0;
    json!({ "slabs": [
        { "outline": { "circle": [0, 0], "radius": post }, "bottom": 0, "top": height, "material": "stone" },
        {
            "outline": { "circle": [0, 0], "radius": radius, "inner": post, "slice": [0, turn] },
            "bottom": 0, "top": riser, "material": "wood",
            "repeat": { "count": steps, "turn": turn, "move": [0, 0, riser] },
        },
    ] })
}

/// Two piers and a round arch, which one walks through along the x axis. The width and the height are the opening's.
fn archway(keys: &Instance, metre: f64) -> Value {
    let half_width = keys.width.unwrap_or(2.0 * metre) / 2.0;
    let half_length = keys.length.unwrap_or(0.6 * metre) / 2.0;
    let height = keys.height.unwrap_or(3.0 * metre);
    let thickness = 0.5 * metre;
    let rise = half_width.min(height / 2.0);
    let block = |[from, to]: [f64; 2], bottom: Value| {
        let outline = json!({ "rect": [-half_length, from, half_length, to] });
        json!({ "outline": outline, "bottom": bottom, "top": height + thickness, "material": "stone" })
    };
    let piers = [-1.0, 1.0].map(|side| block([side * half_width, side * (half_width + thickness)], 0.into()));
    let faces = (0..ARCH_FACES).map(|face| {
        let [from, to] =
            [face, face + 1].map(|edge| heading(180.0 * f64::from(edge) / f64::from(ARCH_FACES)));
        let [from_y, to_y] = [from, to].map(|edge| edge.x * half_width);
        let slope = json!({ "from": [0, from_y], "to": [0, to_y], "rise": (to.y - from.y) * rise });
        block([from_y, to_y], json!({ "height": height - rise + from.y * rise, "slope": slope }))
    });
    json!({ "slabs": Vec::from_iter(piers.into_iter().chain(faces)) })
}

/// A round shaft between a square base and a square capital.
fn column(keys: &Instance, metre: f64) -> Value {
    let height = keys.height.unwrap_or(3.0 * metre);
    let radius = keys.radius.unwrap_or(0.3 * metre);
    let square = json!({ "rect": ([-1.0, -1.0, 1.0, 1.0].map(|side| side * 1.3 * radius)) });
    let block = (0.7 * radius).min(height / 4.0);
    json!({ "slabs": [
        { "outline": square, "bottom": 0, "top": block, "material": "marble" },
        { "outline": { "circle": [0, 0], "radius": radius }, "bottom": 0, "top": height, "material": "marble" },
        { "outline": square, "bottom": height - block, "top": height, "material": "marble" },
    ] })
}

/// A flickering flame in front of a wall. The origin is on the wall, and the x axis points away from it. An instance
/// without a z hangs above the player's head.
fn wall_torch(keys: &Instance, metre: f64) -> Value {
    let z = if keys.at.is_some_and(|at| at.z().is_some()) { 0.0 } else { 1.7 * metre };
    let light = json!({ "color": "#ffa858", "reach": 6.0 * metre, "strength": 1.3, "effect": "flicker", "low": 0.85 });
    json!({
        "materials": { "wall-torch": { "texture": "brazier", "size": 0.4 * metre } },
        "kinds": { "wall-torch": { "sprite": "wall-torch", "light": light } },
        "things": [{ "kind": "wall-torch", "at": [0.3 * metre, 0, z] }],
    })
}
