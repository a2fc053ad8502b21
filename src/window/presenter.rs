//! SDL's renderer, behind a safe interface.
//!
//! The `sdl2` crate's own `Canvas` cannot be built without two functions that came in SDL 2.28, and Debian 12
//! and Ubuntu 22.04 have older ones. These few calls are in every SDL2.

#![allow(unsafe_code)]

use std::ffi::CStr;
use std::ptr::{NonNull, null};

use sdl2::sys;
use sdl2::video::Window;

use crate::Frame;

pub struct Presenter {
    /// It lives as long as `self`, and so does its window.
    renderer: NonNull<sys::SDL_Renderer>,
    /// Of this renderer, with the size of the frame that it is for.
    texture: Option<([u32; 2], NonNull<sys::SDL_Texture>)>,
    /// A GPU turns the frame's columns into rows for nothing. SDL's software renderer does it slowly, and a
    /// pixel out, so for that one they are turned into `rows`.
    rows: Option<Vec<u8>>,
    _window: Window,
}

fn checked(status: i32) -> Result<(), String> {
    if status < 0 { Err(sdl2::get_error()) } else { Ok(()) }
}

impl Presenter {
    /// With vsync.
    pub fn new(window: &Window) -> Result<Self, String> {
        let flags = sys::SDL_RendererFlags::SDL_RENDERER_PRESENTVSYNC as u32;
        // SAFETY: the window is alive, and the clone below keeps it so.
        let renderer = NonNull::new(unsafe { sys::SDL_CreateRenderer(window.raw(), -1, flags) })
            .ok_or_else(sdl2::get_error)?;
        let mut presenter = Self { renderer, texture: None, rows: None, _window: window.clone() };
        // SAFETY: all zeros is a valid info. On success SDL has filled it, and its name is a static C string.
        let name = unsafe {
            let mut info: sys::SDL_RendererInfo = std::mem::zeroed();
            checked(sys::SDL_GetRendererInfo(renderer.as_ptr(), &mut info))?;
            CStr::from_ptr(info.name)
        };
        log::info!("SDL draws with {name:?}");
        presenter.rows = (name == c"software").then(Vec::new);
        Ok(presenter)
    }

    /// In pixels, of which a high-DPI window has more than its size says.
    pub fn size(&self) -> [u32; 2] {
        let (mut width, mut height) = (1, 1);
        // SAFETY: the renderer is alive, and the two are only written to.
        unsafe { sys::SDL_GetRendererOutputSize(self.renderer.as_ptr(), &mut width, &mut height) };
        [width, height].map(|side| side.clamp(1, Frame::MAX_SIDE as i32) as u32)
    }

    pub fn present(&mut self, frame: &Frame) -> Result<(), String> {
        let (renderer, texture) = (self.renderer.as_ptr(), self.texture_for(frame.size())?.as_ptr());
        let [width, height] = self.size().map(|side| side as i32);
        let (pixels, pitch) = match &mut self.rows {
            None => (bytemuck::cast_slice(frame.columns()), 4 * frame.stride() as i32),
            Some(rows) => {
                frame.write_rows(rows);
                (&rows[..], 4 * frame.size()[0] as i32)
            }
        };
        // Turned about its corner, not its middle, which may lie between two pixels.
        let (place, corner) =
            (sys::SDL_Rect { x: width, y: 0, w: height, h: width }, sys::SDL_Point { x: 0, y: 0 });
        // SAFETY: the renderer and its texture are alive. `pixels` holds a line of `pitch` bytes for each line
        // of the texture, which was made for this size of frame and this way round.
        unsafe {
            checked(sys::SDL_UpdateTexture(texture, null(), pixels.as_ptr().cast(), pitch))?;
            checked(match self.rows {
                None => sys::SDL_RenderCopyEx(
                    renderer,
                    texture,
                    null(),
                    &place,
                    90.0,
                    &corner,
                    sys::SDL_RendererFlip::SDL_FLIP_VERTICAL,
                ),
                Some(_) => sys::SDL_RenderCopy(renderer, texture, null(), null()),
            })?;
            sys::SDL_RenderPresent(renderer);
        }
        Ok(())
    }

    fn texture_for(&mut self, size @ [width, height]: [u32; 2]) -> Result<NonNull<sys::SDL_Texture>, String> {
        if let Some((_, old)) = self.texture.take_if(|(known, _)| *known != size) {
            // SAFETY: it is alive, and nothing holds it any more.
            unsafe { sys::SDL_DestroyTexture(old.as_ptr()) };
        }
        if let Some((_, texture)) = self.texture {
            return Ok(texture);
        }
        let [across, down] = if self.rows.is_some() { size } else { [height, width] }.map(|side| side as i32);
        let (format, access) = (
            sys::SDL_PixelFormatEnum::SDL_PIXELFORMAT_XBGR8888 as u32,
            sys::SDL_TextureAccess::SDL_TEXTUREACCESS_STREAMING as i32,
        );
        // SAFETY: the renderer is alive.
        let made = unsafe { sys::SDL_CreateTexture(self.renderer.as_ptr(), format, access, across, down) };
        let texture = NonNull::new(made)
            .ok_or_else(|| format!("cannot make a {width} × {height} picture: {}", sdl2::get_error()))?;
        Ok(self.texture.insert((size, texture)).1)
    }
}

impl Drop for Presenter {
    fn drop(&mut self) {
        // SAFETY: the renderer is alive, and is not used again. Its texture goes with it.
        unsafe { sys::SDL_DestroyRenderer(self.renderer.as_ptr()) };
    }
}
