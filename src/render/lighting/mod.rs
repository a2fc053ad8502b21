//! The lighting model that all three renderers share.
//!
//! A pixel's colour is its texel times a *gain* for each of red, green and blue. The gain is made of:
//!
//! - the sector's own light ([`sector`]);
//! - direct light from the sun and from fixed point lights ([`direct`]), which has shadows ([`transport`]);
//! - light that bounces off other surfaces, or comes from the sky or from glowing materials ([`bounce`]);
//! - the lights and the contact shadows of things that move ([`moving`], [`contact`]).
//!
//! [`response`] adds these up. The ray tracer computes direct and bounced light for every pixel. The other renderers
//! look it up in lightmaps (`render::lightmap`), which the same functions fill.
//!
//! All the arithmetic is done on sRGB values, so that a map looks the same with a dim light added as without it.

mod bounce;
mod contact;
mod direct;
mod footprint;
mod moving;
mod response;
mod sector;
mod transport;

pub use contact::ContactShadow;
pub use direct::{Arrival, MAX_SHADOW_RAYS};
pub use footprint::{Change, Footprint};
pub use moving::{MovingLight, MovingLights};
pub use response::{Illumination, SurfaceResponse, lit};
pub use sector::SurfaceLight;
pub use transport::{Receiver, Transport};

/// Red, green and blue: either a colour from 0 to 255, or factors that multiply a colour.
pub type Rgb = nalgebra::Vector3<f32>;
