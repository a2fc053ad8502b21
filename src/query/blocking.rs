//! Which see-through surfaces stop sight, shots and touch.

use crate::level::Material;

/// Selects which materials stop a ray when they fill an opening or cover a free-standing panel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blocking {
    /// Only opaque materials stop the ray.
    Sight,
    /// Opaque materials and glass stop the ray, but a material with holes, such as a fence, does not.
    Shots,
    /// Whatever stops a body stops the ray, unless it is invisible.
    Touch,
    /// Whatever stops a body stops the ray.
    Bodies,
}

impl Blocking {
    /// Returns whether a pane or a panel of some material stops the ray. `blocks` says whether it stops bodies.
    pub fn stops_at(self, material: &Material, blocks: bool) -> bool {
        match self {
            Self::Sight => material.is_opaque(),
            Self::Shots => material.is_opaque() || material.stops_shots(),
            Self::Touch => blocks && material.opacity > 0.0,
            Self::Bodies => blocks,
        }
    }
}
