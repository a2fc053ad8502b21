//! Serialises a height that may be infinite, such as the top of a slab that reaches any ceiling. JSON has no number for
//! that, so it is written as a word.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
enum Height {
    Highest,
    Lowest,
    #[serde(untagged)]
    Finite(f64),
}

pub fn serialize<S: Serializer>(height: &f64, out: S) -> Result<S::Ok, S::Error> {
    let height = match *height {
        f64::INFINITY => Height::Highest,
        f64::NEG_INFINITY => Height::Lowest,
        finite => Height::Finite(finite),
    };
    height.serialize(out)
}

pub fn deserialize<'a, D: Deserializer<'a>>(input: D) -> Result<f64, D::Error> {
    Ok(match Height::deserialize(input)? {
        Height::Highest => f64::INFINITY,
        Height::Lowest => f64::NEG_INFINITY,
        Height::Finite(finite) => finite,
    })
}
