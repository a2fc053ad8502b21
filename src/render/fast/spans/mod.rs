//! Works out each span's texture coordinates, mipmap, light and fog, and passes the span to a painter.

mod flats;
mod fog;
mod lights;
mod painter;
mod strip;
mod vertical;

pub use strip::paint_strip;
pub use vertical::TileCoordinates;
