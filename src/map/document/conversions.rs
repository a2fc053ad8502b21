//! Converts plain values to the types of a document, so that `.into()` fits most fields.

use super::{
    Corner, Flag, Height, Hook, Id, Outline, Place, Several, Size, Surface, TextureName, Thing, Trigger,
    Walls,
};

macro_rules! conversions {
    ($($from:ty => $to:ty: $convert:expr,)*) => {$(
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                let convert: fn($from) -> Self = $convert;
                convert(value)
            }
        }
    )*};
}

conversions! {
    [f64; 2] => Place: Place::Plan,
    [f64; 3] => Place: Place::Space,
    f64 => Height: Height::Absolute,
    f64 => Size: Size::Width,
    [f64; 2] => Size: Size::Both,
    f64 => Surface: Surface::Height,
    &str => Surface: |name| Surface::Material(name.into()),
    &str => Walls: |name| Walls::Material(name.into()),
    &str => TextureName: |name| TextureName(name.into()),
    Vec<[f64; 2]> => Outline: |corners| Outline::Corners(corners.into_iter().map(Corner::At).collect()),
    &str => Several<String>: |name| Several::One(name.into()),
    &str => Several<Id>: |name| Several::One(name.into()),
    &str => Several<Hook>: |name| Several::One(Hook::Name(name.into())),
    Trigger => Several<Hook>: |trigger| Several::One(Hook::Keys(trigger.into())),
}

impl<T> From<bool> for Flag<T> {
    fn from(is_on: bool) -> Self {
        Self::Is(is_on)
    }
}

impl Thing {
    /// Creates a thing of some kind at `[x, y]` or `[x, y, z]`.
    pub fn new(kind: impl Into<String>, at: impl Into<Place>) -> Self {
        Self { kind: kind.into(), at: at.into(), ..Self::default() }
    }
}

/// Prints the trigger as JSON, which is what [`World::apply`](crate::World::apply) takes.
impl std::fmt::Display for Trigger {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&serde_json::to_string(self).map_err(|_| std::fmt::Error)?)
    }
}
