//! Moves the points of one entry, whatever form they are written in.

use serde_json::{Value, json};

use super::draft::{number, point_json, point_of};
use crate::geometry::{Point, Vector, heading, rotated};

/// A coordinate that moves by less than this keeps all the digits that it was written with.
const UNMOVED: f64 = 1e-9;

/// A rigid motion: a reflection from left to right if there is one, then a turn, both about `centre`, and then a shift.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    pub centre: Point,
    pub is_mirrored: bool,
    pub degrees: f64,
    pub shift: Vector,
}

impl Motion {
    pub fn shift(shift: Vector) -> Self {
        Self { shift, ..Self::default() }
    }

    fn vector(&self, vector: Vector) -> Vector {
        rotated(
            Vector::new(if self.is_mirrored { -vector.x } else { vector.x }, vector.y),
            heading(self.degrees),
        )
    }

    fn point(&self, point: Point) -> Point {
        self.centre + self.vector(point - self.centre) + self.shift
    }

    fn angle(&self, degrees: f64) -> f64 {
        (self.degrees + if self.is_mirrored { 180.0 - degrees } else { degrees }).rem_euclid(360.0)
    }

    /// Moves a whole entry, with its slopes, its copies and its direction. `kind` is the name of its list.
    pub fn apply(&self, entry: &mut Value, kind: &str) {
        let Some(keys) = entry.as_object_mut() else { return };
        if kind == "instances" {
            keys.entry("at").or_insert(json!([0, 0]));
        }
        let turns = self.is_mirrored || self.degrees != 0.0;
        if turns && matches!(kind, "things" | "player" | "instances") {
            let angle = keys.get("angle").and_then(Value::as_f64).unwrap_or(0.0);
            // An instance is mirrored before it is turned, and the mirroring already accounts for half a turn.
            let is_flipped = kind == "instances" && self.is_mirrored;
            keys.insert("angle".into(), number(self.angle(if is_flipped { angle + 180.0 } else { angle })));
            if is_flipped {
                keys.insert("mirror".into(), (keys.get("mirror") != Some(&json!(true))).into());
            }
        }
        move_points(entry, &|point| self.point(point));
        self.apply_to_details(entry);
    }

    /// Moves everything but the corners and the position, in a value and in all the values inside it.
    fn apply_to_details(&self, value: &mut Value) {
        let Some(keys) = value.as_object_mut() else {
            return value.as_array_mut().into_iter().flatten().for_each(|inner| self.apply_to_details(inner));
        };
        if keys.contains_key("turn") {
            keys.entry("about").or_insert(json!([0, 0]));
        }
        for (key, inner) in keys {
            match (key.as_str(), inner.as_f64(), point_of(inner)) {
                ("data" | "trigger", ..) => {}
                ("arc" | "turn", Some(degrees), _) if self.is_mirrored => *inner = (-degrees).into(),
                ("slope", ..) => move_points(inner, &|point| self.point(point)),
                ("about", ..) => move_point(inner, &|point| self.point(point)),
                ("move", ..) => move_point(inner, &|step| self.vector(step.coords).into()),
                ("slice", _, Some(range)) if self.is_mirrored || self.degrees != 0.0 => {
                    let start = self.angle(if self.is_mirrored { range.y } else { range.x });
                    *inner = json!([number(start), number(start + range.y - range.x)]);
                }
                _ => self.apply_to_details(inner),
            }
        }
    }
}

/// Passes an entry's position, its ends, and the corners of its outline and holes through `place`.
pub fn move_points(entry: &mut Value, place: &impl Fn(Point) -> Point) {
    for (key, value) in entry.as_object_mut().into_iter().flatten() {
        match key.as_str() {
            "at" | "from" | "to" | "circle" => move_point(value, place),
            "outline" => move_outline(value, place),
            "holes" => value.as_array_mut().into_iter().flatten().for_each(|hole| move_outline(hole, place)),
            _ => {}
        }
    }
}

fn move_point(value: &mut Value, place: &impl Fn(Point) -> Point) {
    let Some(old) = point_of(value) else { return };
    let new = place(old);
    for axis in (0..2).filter(|&axis| (new[axis] - old[axis]).abs() > UNMOVED) {
        value[axis] = number(new[axis]);
    }
}

/// A `rect` stays one for as long as its sides stay parallel to the axes.
fn move_outline(outline: &mut Value, place: &impl Fn(Point) -> Point) {
    if let Some(old) = rect_corners(outline) {
        let new @ [a, b, c, d] = old.map(place);
        let is_rect = |b: Point, d: Point| {
            [b.y - a.y, b.x - c.x, d.y - c.y, d.x - a.x].iter().all(|gap| gap.abs() <= UNMOVED)
        };
        if is_rect(b, d) || is_rect(d, b) {
            let pairs =
                [(old[0].x, a.x), (old[0].y, a.y), (old[2].x, c.x), (old[2].y, c.y)].into_iter().enumerate();
            pairs
                .filter(|(_, (old, new))| (new - old).abs() > UNMOVED)
                .for_each(|(index, (_, new))| outline["rect"][index] = number(new));
        } else if outline["repeat"].is_null() {
            *outline = new.map(point_json).into();
        }
    } else if let Value::Array(corners) = outline {
        for corner in corners {
            move_point(corner, place);
            move_points(corner, place);
        }
    } else {
        move_points(outline, place);
    }
}

pub fn rect_corners(outline: &Value) -> Option<[Point; 4]> {
    let [x0, y0, x1, y1] = [0, 1, 2, 3].map(|index| outline["rect"][index].as_f64());
    Some([[x0?, y0?], [x1?, y0?], [x1?, y1?], [x0?, y1?]].map(Point::from))
}
