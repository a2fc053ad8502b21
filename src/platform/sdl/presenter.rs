//! SDL's renderer, behind a safe interface.
//!
//! The `sdl2` crate's own `Canvas` cannot be built without two functions that came in SDL 2.28, and Debian 12
//! and Ubuntu 22.04 have older ones. These few calls are in every SDL2.

#![allow(unsafe_code)]

use std::ffi::CStr;
use std::ptr::{NonNull, null, null_mut};

use sdl2::sys;
use sdl2::video::Window;
use wide::u32x4;

use crate::Frame;
use crate::render::ThreadPool;

pub struct Presenter {
    /// SDL's renderer, which stays valid as long as `self` does because `self` also keeps its window alive.
    renderer: NonNull<sys::SDL_Renderer>,
    /// The streaming texture, and the frame size that it was created for.
    texture: Option<([u32; 2], NonNull<sys::SDL_Texture>)>,
    /// Whether the frame, which is stored column by column, must be transposed on the CPU. A GPU does that for free
    /// by rotating the texture, but SDL's software renderer rotates slowly, and is off by one pixel.
    needs_rows: bool,
    _window: Window,
}

fn checked(status: i32) -> Result<(), String> {
    if status < 0 { Err(sdl2::get_error()) } else { Ok(()) }
}

impl Presenter {
    /// Creates a renderer for a window, with vsync.
    pub fn new(window: &Window) -> Result<Self, String> {
        let flags = sys::SDL_RendererFlags::SDL_RENDERER_PRESENTVSYNC as u32;
        // SAFETY: the window is alive, and the clone below keeps it so.
        let renderer = NonNull::new(unsafe { sys::SDL_CreateRenderer(window.raw(), -1, flags) })
            .ok_or_else(sdl2::get_error)?;
        let mut presenter = Self { renderer, texture: None, needs_rows: false, _window: window.clone() };
        // SAFETY: all zeros is a valid `SDL_RendererInfo`. On success SDL has filled it in, and its
        // name is a static C string.
        let name = unsafe {
            let mut info: sys::SDL_RendererInfo = std::mem::zeroed();
            checked(sys::SDL_GetRendererInfo(renderer.as_ptr(), &mut info))?;
            CStr::from_ptr(info.name)
        };
        log::info!("SDL draws with {name:?}");
        presenter.needs_rows = name == c"software";
        Ok(presenter)
    }

    /// Returns the window's size in pixels, which on a high-DPI display is larger than its size in points.
    pub fn size(&self) -> [u32; 2] {
        let mut width = 1;
        let mut height = 1;
        // SAFETY: the renderer is alive, and the two integers are only written to.
        unsafe { sys::SDL_GetRendererOutputSize(self.renderer.as_ptr(), &mut width, &mut height) };
        [width, height].map(|side| side.clamp(1, Frame::MAX_SIDE as i32) as u32)
    }

    pub fn present(&mut self, frame: &Frame, pool: &mut ThreadPool) -> Result<(), String> {
        let renderer = self.renderer.as_ptr();
        let texture = self.texture_for(frame.size())?.as_ptr();
        let [width, height] = self.size().map(|side| side as i32);
        if self.needs_rows {
            let mut start = null_mut();
            let mut pitch = 0;
            // SAFETY: the renderer and its texture are alive. A locked texture of four-byte pixels is `pitch`
            // bytes for each row, all initialised, and nothing else touches them until it is unlocked.
            unsafe {
                checked(sys::SDL_LockTexture(texture, null(), &mut start, &mut pitch))?;
                let pitch = pitch as usize / 4;
                write_rows(
                    frame,
                    std::slice::from_raw_parts_mut(start.cast(), pitch * frame.size()[1] as usize),
                    pitch,
                    pool,
                );
                sys::SDL_UnlockTexture(texture);
                checked(sys::SDL_RenderCopy(renderer, texture, null(), null()))?;
            }
        } else {
            // The texture is rotated around its corner, because its centre may lie between two pixels.
            let place = sys::SDL_Rect { x: width, y: 0, w: height, h: width };
            let corner = sys::SDL_Point { x: 0, y: 0 };
            let flip = sys::SDL_RendererFlip::SDL_FLIP_VERTICAL;
            // SAFETY: the renderer and its texture are alive, and the frame has a column for each line of the texture.
            unsafe {
                checked(sys::SDL_UpdateTexture(
                    texture,
                    null(),
                    frame.pixels().as_ptr().cast(),
                    4 * frame.stride() as i32,
                ))?;
                checked(sys::SDL_RenderCopyEx(renderer, texture, null(), &place, 90.0, &corner, flip))?;
            }
        }
        // SAFETY: the renderer is alive.
        unsafe { sys::SDL_RenderPresent(renderer) };
        Ok(())
    }

    fn texture_for(&mut self, size @ [width, height]: [u32; 2]) -> Result<NonNull<sys::SDL_Texture>, String> {
        if let Some((_, old)) = self.texture.take_if(|(known, _)| *known != size) {
            // SAFETY: the texture is alive, and this was the only pointer to it.
            unsafe { sys::SDL_DestroyTexture(old.as_ptr()) };
        }
        if let Some((_, texture)) = self.texture {
            return Ok(texture);
        }
        let (format, [across, down]) = match self.needs_rows {
            true => (sys::SDL_PixelFormatEnum::SDL_PIXELFORMAT_XRGB8888 as u32, size.map(|side| side as i32)),
            false => {
                (sys::SDL_PixelFormatEnum::SDL_PIXELFORMAT_XBGR8888 as u32, [height as i32, width as i32])
            }
        };
        let access = sys::SDL_TextureAccess::SDL_TEXTUREACCESS_STREAMING as i32;
        // SAFETY: the renderer is alive.
        let made = unsafe { sys::SDL_CreateTexture(self.renderer.as_ptr(), format, access, across, down) };
        let texture = NonNull::new(made)
            .ok_or_else(|| format!("cannot make a {width} × {height} texture: {}", sdl2::get_error()))?;
        Ok(self.texture.insert((size, texture)).1)
    }
}

/// Transposes a frame into rows, and swaps red and blue into the display's byte order so that SDL need not
/// convert them.
fn write_rows(frame: &Frame, rows: &mut [[u8; 4]], pitch: usize, pool: &mut ThreadPool) {
    const BAND: usize = 64;
    let swap_red_and_blue = |pixels: u32x4| {
        pixels & u32x4::splat(0xff00) | (pixels << 16 | pixels >> 16) & u32x4::splat(0x00ff_00ff)
    };
    pool.for_each((0..).step_by(BAND).zip(rows.chunks_mut(BAND * pitch)), |(top, rows)| {
        frame.write_rows(top, rows, pitch, swap_red_and_blue)
    });
}

impl Drop for Presenter {
    fn drop(&mut self) {
        // SAFETY: the renderer is alive, and is not used again. Destroying it destroys its texture too.
        unsafe { sys::SDL_DestroyRenderer(self.renderer.as_ptr()) };
    }
}
