//! The window's loop for the editor: it translates SDL's events for the UI library, and switches to playing and back.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui::{
    Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, RawInput, Rect, TouchPhase, ViewportId, pos2, vec2,
};
use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::{Keycode, Mod, Scancode};
use sdl2::mouse::MouseButton;
use sdl2::{EventPump, Sdl};

use super::event_loop::{EventLoop, ExitReason};
use super::screen::Screen;
use crate::editor::{Editor, Request};
use crate::platform::app::App;
use crate::platform::input::Preferences;
use crate::platform::user_folder::UserFolder;
use crate::{Frame, PlayOptions, Renderer, Session};

/// How long the loop waits for an event when there is nothing to draw, and when a build may be ready at any moment.
const IDLE_MILLISECONDS: u32 = 50;
const COMPILING_MILLISECONDS: u32 = 2;
const MIN_FRAME_TIME: Duration = Duration::from_millis(15);
/// The key that goes from playing back to editing. It is the one that the editor's menu gives for playing.
const SWITCH_KEY: Scancode = Scancode::F5;

pub fn run(editor: &mut Editor, sdl: &Sdl, screen: &mut Screen) -> Result<(), String> {
    let mut events = sdl.event_pump()?;
    let video = sdl.video()?;
    let mut renderer = Renderer::new();
    let mut frame = Frame::new(1, 1);
    let mut modifiers = Modifiers::NONE;
    let mut queue = VecDeque::new();
    let started = Instant::now();
    // Events may wait in the queue, so text input stays on: a letter can be typed before its field has the focus.
    video.text_input().start();
    loop {
        let is_busy = editor.poll() || !queue.is_empty() || frame.size() != screen.presenter.size();
        let wait = if editor.is_compiling() { COMPILING_MILLISECONDS } else { IDLE_MILLISECONDS };
        let event = if is_busy { events.poll_event() } else { events.wait_event_timeout(wait) };
        if event.is_none() && !is_busy {
            continue;
        }
        let frame_start = Instant::now();
        let mut input = blank_input(screen, editor.zoom(), started.elapsed());
        input.modifiers = modifiers;
        for event in event.into_iter().chain(events.poll_iter()) {
            match &event {
                Event::Quit { .. } => editor.ask_to_quit(),
                Event::DropFile { filename, .. } => editor.drop_file(filename.as_ref()),
                Event::KeyDown { keymod, .. } | Event::KeyUp { keymod, .. } => {
                    modifiers = modifiers_of(*keymod)
                }
                _ => {}
            }
            // Another program may have copied something.
            if matches!(
                event,
                Event::KeyDown { keycode: Some(Keycode::V), .. }
                    | Event::Window { win_event: WindowEvent::FocusGained, .. }
            ) && let Ok(text) = video.clipboard().clipboard_text()
                && !text.is_empty()
                && queue.is_empty()
            {
                *editor.clipboard() = text;
            }
            queue.extend(translated(
                event,
                modifiers,
                editor.zoom() * pixels_per_point(screen) / screen.density(),
            ));
        }
        input.events = events_of_one_frame(&mut queue);
        for event in &input.events {
            if let egui::Event::Key { modifiers, .. }
            | egui::Event::PointerButton { modifiers, .. }
            | egui::Event::MouseWheel { modifiers, .. } = *event
            {
                input.modifiers = modifiers;
            }
        }

        let [width, height] = screen.presenter.size();
        if frame.size() != [width, height] {
            frame = Frame::new(width, height);
        }
        let clipboard = editor.clipboard().clone();
        let request = editor.step(input, &mut renderer, &mut frame);
        if *editor.clipboard() != clipboard {
            // If the system has no clipboard, the editor's own still works.
            _ = video.clipboard().set_clipboard_text(&editor.clipboard().replace('\0', ""));
        }
        screen.set_title(&editor.title());
        screen.presenter.present(&frame, &mut renderer.pool)?;
        log::debug!("the frame took {:.1?}", frame_start.elapsed());
        match request {
            Some(Request::Quit) => return Ok(()),
            Some(Request::Play) => {
                video.text_input().stop();
                play(editor, sdl, screen, &mut events)?;
                video.text_input().start();
                modifiers = Modifiers::NONE;
                frame = Frame::new(1, 1);
            }
            None => std::thread::sleep(MIN_FRAME_TIME.saturating_sub(frame_start.elapsed())),
        }
    }
}

/// Takes the events for one frame. Only a run of pointer moves or of wheel turns shares a frame, so that even a quick
/// gesture is seen as a press, a move and a release.
fn events_of_one_frame(queue: &mut VecDeque<egui::Event>) -> Vec<egui::Event> {
    let Some(first) = queue.front() else { return Vec::new() };
    let continues = |event: &&egui::Event| match (first, event) {
        (egui::Event::PointerMoved(_), egui::Event::PointerMoved(_)) => true,
        (egui::Event::MouseWheel { .. }, _) => first == *event,
        _ => false,
    };
    let count = queue.iter().take_while(continues).count().max(1);
    queue.drain(..count).collect()
}

/// Plays the map as it is being edited, until the user switches back.
fn play(editor: &mut Editor, sdl: &Sdl, screen: &mut Screen, events: &mut EventPump) -> Result<(), String> {
    let (map, pose) = editor.map_and_pose();
    let Ok(mut session) = Session::new(map, &PlayOptions::default()) else {
        editor.say("The map has errors, so it cannot be played yet.".into());
        return Ok(());
    };
    // If the 3D view is outside every sector, the game starts at the player's start.
    _ = session.world.place(&pose);
    // The options may have been changed the last time that the map was played.
    let preferences = &Preferences::open(&*UserFolder::for_settings()).0;
    let mut app = App::new(session, Renderer::new(), preferences.options());
    let game = EventLoop::new(&mut app, screen, sdl, preferences, &[]);
    if game.run(events, Some(SWITCH_KEY))? == ExitReason::Closed {
        editor.ask_to_quit();
    }
    if app.session.map_changes == 0 {
        editor.look_from(app.session.camera());
    }
    Ok(())
}

/// Some systems do not say that a display is dense, so a very large window is taken to be on one.
fn pixels_per_point(screen: &Screen) -> f32 {
    const DENSE_HEIGHT: u32 = 1440;
    screen.density().max(if screen.presenter.size()[1] >= DENSE_HEIGHT { 2.0 } else { 1.0 })
}

fn blank_input(screen: &Screen, zoom: f32, time: Duration) -> RawInput {
    let [width, height] = screen.presenter.size().map(|side| side as f32 / pixels_per_point(screen) / zoom);
    let mut input = RawInput {
        screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(width, height))),
        time: Some(time.as_secs_f64()),
        max_texture_side: Some(Frame::MAX_SIDE as usize),
        ..RawInput::default()
    };
    input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point =
        Some(pixels_per_point(screen));
    input
}

fn modifiers_of(held: Mod) -> Modifiers {
    let ctrl = held.intersects(Mod::LCTRLMOD | Mod::RCTRLMOD);
    let mac_cmd = cfg!(target_os = "macos") && held.intersects(Mod::LGUIMOD | Mod::RGUIMOD);
    let [alt, shift] =
        [Mod::LALTMOD | Mod::RALTMOD, Mod::LSHIFTMOD | Mod::RSHIFTMOD].map(|keys| held.intersects(keys));
    Modifiers { alt, ctrl, shift, mac_cmd, command: ctrl || mac_cmd }
}

/// `zoom` is the number of the window's units in one of the UI library's points.
fn translated(event: Event, modifiers: Modifiers, zoom: f32) -> Option<egui::Event> {
    let pressed = matches!(event, Event::MouseButtonDown { .. } | Event::KeyDown { .. });
    Some(match event {
        Event::MouseMotion { x, y, .. } => egui::Event::PointerMoved(pos2(x as f32, y as f32) / zoom),
        Event::MouseButtonDown { mouse_btn, x, y, .. } | Event::MouseButtonUp { mouse_btn, x, y, .. } => {
            let button = match mouse_btn {
                MouseButton::Left => PointerButton::Primary,
                MouseButton::Right => PointerButton::Secondary,
                MouseButton::Middle => PointerButton::Middle,
                _ => return None,
            };
            egui::Event::PointerButton { pos: pos2(x as f32, y as f32) / zoom, button, pressed, modifiers }
        }
        Event::MouseWheel { x, y, .. } => egui::Event::MouseWheel {
            unit: MouseWheelUnit::Line,
            delta: vec2(-x as f32, y as f32),
            phase: TouchPhase::Move,
            modifiers,
        },
        Event::KeyDown { keycode, scancode, .. } | Event::KeyUp { keycode, scancode, .. } => {
            // A key that has no Latin letter on it stands for the letter in its place on a US keyboard.
            let named = |name: &str| Key::from_name(if name == "Return" { "Enter" } else { name });
            let key = keycode.and_then(|key| named(&key.name())).or_else(|| named(scancode?.name()))?;
            egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }
        }
        Event::TextInput { text, .. } => egui::Event::Text(text),
        Event::Window { win_event: WindowEvent::Leave, .. } => egui::Event::PointerGone,
        _ => return None,
    })
}
