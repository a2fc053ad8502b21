//! Works out each span's texture coordinates, mipmap, light and fog, and passes the span to a painter.

mod flats;
mod fog;
mod knots;
mod lights;
mod painter;
mod reflection;
mod row_mask;
mod strip;
mod vertical;

pub use painter::PaintBuffers;
pub use reflection::ReflectionBuffers;
pub use strip::paint_strip;
pub use vertical::TileCoordinates;
