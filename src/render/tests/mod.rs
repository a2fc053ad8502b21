//! Tests that compare the renderers with each other, and with stored images.

mod agreement;
mod stored_images;
