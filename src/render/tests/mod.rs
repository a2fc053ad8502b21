//! Tests that compare the renderers with each other and with stored images, and tests of the lightmap cache.

mod agreement;
mod lightmaps;
mod stored_images;
