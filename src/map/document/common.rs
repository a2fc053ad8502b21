//! The small types that many parts of a map share: ids, positions, repeats and shorthand forms.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;

use crate::map::{Code, Severity, limits};

/// The keys that any object in a map may have.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Notes {
    /// Any JSON of your own. The engine ignores it, and the library returns it unchanged.
    pub data: Option<Box<Value>>,
    /// The codes of warnings to suppress for this object and everything inside it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(schema_with = "warning_codes")]
    pub allow: Vec<String>,
}

/// A single value, or a list of values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
#[non_exhaustive]
pub enum Several<T> {
    /// A list of values.
    Many(Vec<T>),
    /// A single value.
    One(T),
}

impl<T> Several<T> {
    /// Returns the values as a slice, whichever form they were written in.
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }

    /// Returns the values of an optional key, or an empty slice if the key is left out.
    pub(crate) fn of(key: &Option<Self>) -> &[T] {
        key.as_ref().map_or(&[], Self::as_slice)
    }
}

impl<T> Default for Several<T> {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl<T> From<Vec<T>> for Several<T> {
    /// Converts a list, using the single-value form if the list has exactly one item.
    fn from(many: Vec<T>) -> Self {
        <[T; 1]>::try_from(many).map_or_else(Self::Many, |[one]| Self::One(one))
    }
}

/// An identifier: a name or a number. The number 7 and the name "7" are the same id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(from = "NameOrNumber")]
pub struct Id(pub String);

/// An id as the JSON spells it, before a number is converted to a string.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum NameOrNumber {
    Name(#[schemars(extend("format" = "id"))] String),
    Number(f64),
}

impl From<NameOrNumber> for Id {
    fn from(id: NameOrNumber) -> Self {
        match id {
            NameOrNumber::Name(name) => Self(name),
            NameOrNumber::Number(number) => Self(number.to_string()),
        }
    }
}

impl From<&str> for Id {
    fn from(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl From<String> for Id {
    fn from(name: String) -> Self {
        Self(name)
    }
}

/// `true` or `false`, or a value that turns the feature on and gives its settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
#[non_exhaustive]
pub enum Flag<T> {
    /// `true` turns the feature on with its default settings, and `false` turns it off.
    Is(bool),
    /// Turns the feature on with these settings.
    With(T),
}

impl<T: Clone + Default> Flag<T> {
    /// Returns the settings of an optional flag, or `None` if the flag is `false` or left out.
    pub(crate) fn details(flag: &Option<Self>) -> Option<std::borrow::Cow<'_, T>> {
        match flag.as_ref()? {
            Self::Is(is_on) => is_on.then(Default::default),
            Self::With(details) => Some(std::borrow::Cow::Borrowed(details)),
        }
    }
}

/// A position in map units: x and y, with an optional z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Place {
    /// A position given as x and y.
    Plan([f64; 2]),
    /// A position given as x, y and z.
    Space([f64; 3]),
}

impl Place {
    /// Returns the position in the xy plane.
    pub(crate) fn plan(self) -> crate::geometry::Point {
        let (Self::Plan([x, y]) | Self::Space([x, y, _])) = self;
        [x, y].into()
    }

    pub(crate) fn z(self) -> Option<f64> {
        if let Self::Space([_, _, z]) = self { Some(z) } else { None }
    }
}

impl Default for Place {
    fn default() -> Self {
        Self::Plan([0.0; 2])
    }
}

/// Makes copies of an object. Each copy is the previous one, rotated by "turn" and then shifted by "move".
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Repeat {
    /// The total number of copies, including the original.
    #[schemars(range(min = 1, max = limits::MAX_SECTORS))]
    pub count: u32,
    /// The offset from each copy to the next, in map units: x, y and an optional z. The JSON key is `move`.
    /// Default: no offset.
    #[serde(rename = "move")]
    pub step: Option<Place>,
    /// The rotation from each copy to the next, in degrees counter-clockwise. Default: 0.
    pub turn: Option<f64>,
    /// The x and y of the point that the copies rotate about. Default: 0, 0.
    pub about: Option<[f64; 2]>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// Returns the schema of `allow`: a list of the codes of warnings.
fn warning_codes(_: &mut SchemaGenerator) -> Schema {
    let warnings = Code::ALL.iter().filter(|code| code.severity() == Severity::Warning);
    let names: Vec<_> = warnings.map(|code| code.name()).collect();
    json_schema!({ "type": "array", "items": { "type": "string", "enum": names } })
}

/// A number for each variable, by its name.
pub type Values = indexmap::IndexMap<String, f64>;
