//! A running map or game, as the page drives it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::events::{PageEvent, pixel_at};
use super::files::Files;
use super::report::{file_name, report, utf16_range};
use super::storage::BrowserStorage;
use crate::devtools::FrameTimes;
use crate::game::audio::{ChannelMixer, Volumes};
use crate::map::{KeyPath, SourceText};
use crate::platform::app::App;
use crate::platform::input::{Controller, Preferences};
use crate::platform::storage::Storage;
use crate::{FileSource, Map, OpenOptions, PlayOptions, Renderer, Session};

#[wasm_bindgen]
pub struct Engine {
    storage: Rc<dyn Storage>,
    /// The files that the page does not edit, and whether they are new since the running map was opened.
    assets: FileSource,
    has_new_assets: bool,
    /// The latest text of each JSON file, which is newer than the running map while it has errors.
    texts: BTreeMap<String, String>,
    running: Option<Running>,
}

struct Running {
    app: App<'static>,
    controller: Controller,
    mixer: ChannelMixer,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OpenRequest {
    main: PathBuf,
    level: Option<String>,
    bases: Vec<PathBuf>,
    texts: BTreeMap<String, String>,
    /// Whether this is a new version of what is running, in which the player stays where they are.
    is_edit: bool,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(storage: BrowserStorage) -> Self {
        let assets = Files::new().into();
        Self {
            storage: Rc::new(storage),
            assets,
            has_new_assets: true,
            texts: BTreeMap::new(),
            running: None,
        }
    }

    #[wasm_bindgen(js_name = setAssets)]
    pub fn set_assets(&mut self, files: Files) {
        self.assets = files.into();
        self.has_new_assets = true;
    }

    /// Opens a map, and returns the report on it. If an edit has errors, the last good version keeps running.
    pub fn open(&mut self, request: &str) -> Result<String, JsError> {
        let request: OpenRequest = serde_json::from_str(request)?;
        self.texts = request.texts;
        let files = FileSource::memory(self.texts.clone()).over(self.assets.clone());
        self.running.take_if(|_| !request.is_edit);
        if let Some(Running { app, .. }) = &mut self.running {
            let map = app.session.reopen_from(files, !self.has_new_assets);
            let report = report(&map);
            self.has_new_assets &= map.has_errors();
            app.session.reload(map);
            app.wake();
            return Ok(report.to_string());
        }
        let shows_title = request.level.is_none();
        let options =
            OpenOptions { level: request.level, more_bases: request.bases, files, ..OpenOptions::default() };
        let map = Map::open_with(request.main, &options);
        let report = report(&map);
        self.has_new_assets = false;
        let session = Session::new(map, &PlayOptions::default());
        self.running = session.ok().map(|session| Running::start(session, &self.storage, shows_title));
        Ok(report.to_string())
    }

    /// Handles some events, runs a frame for a canvas of some size, and returns the status. Returns nothing while no
    /// map is running.
    pub fn step(
        &mut self,
        events: &str,
        seconds: f64,
        width: u32,
        height: u32,
    ) -> Result<Option<String>, JsError> {
        let Some(Running { app, controller, mixer }) = &mut self.running else { return Ok(None) };
        let mut selected = None;
        for event in serde_json::from_str::<Vec<PageEvent>>(events)? {
            match event {
                PageEvent::Captured(true) => controller.wants_mouse = true,
                PageEvent::Captured(false) if controller.captures_mouse(app) => controller.free_mouse(app),
                PageEvent::Fullscreen(is_full) => app.set_fullscreen(is_full),
                PageEvent::Select(at) => selected = app.pick(pixel_at(at, app.frame.size())),
                _ => {}
            }
            if let Some(input) = event.input(app.frame.size()) {
                controller.handle(app, input);
            }
        }
        let size = app.options.frame_size([width, height]);
        let has_drawn =
            controller.step(app, Duration::try_from_secs_f64(seconds).unwrap_or_default(), Some(size));
        app.play_sounds(mixer);
        if has_drawn {
            app.overlay.counters.add(FrameTimes { present: Duration::ZERO, ..app.times });
        }
        let status = json!({
            "size": has_drawn.then(|| app.frame.size()),
            "title": app.title(),
            "sector": app.session.world.player_sector(),
            "position": app.session.world.player_position(),
            "capturesMouse": controller.captures_mouse(app),
            "isInMenu": app.is_in_menu(),
            "isFullscreen": app.options.fullscreen,
            "isBaking": app.renderer.unfinished_lighting().is_some(),
            "selection": selected.and_then(|path| selection(&app.session.map, &path, &self.texts)),
        });
        Ok(Some(status.to_string()))
    }

    /// Returns the latest frame's pixels, row by row.
    pub fn pixels(&self) -> Vec<u8> {
        self.running.as_ref().map(|running| running.app.frame.to_rgba()).unwrap_or_default()
    }

    /// Returns the next samples of sound, for the left and the right ear in turn.
    pub fn sound(&mut self, count: usize) -> Vec<f32> {
        let mut samples = vec![[0.0; 2]; count];
        if let Some(running) = &mut self.running {
            running.mixer.fill(&mut samples);
        }
        samples.into_flattened()
    }

    /// Shows a message over the picture, where it is seen in full screen too.
    pub fn say(&mut self, message: String) {
        if let Some(running) = &mut self.running {
            running.app.notices.say(message);
        }
    }
}

impl Running {
    fn start(session: Session, storage: &Rc<dyn Storage>, shows_title: bool) -> Self {
        let (preferences, _) = Preferences::open(&**storage);
        let is_packed = session.map.source.game.as_ref().is_some_and(|game| game.location.is_packed);
        let mut app = App::new(session, Renderer::with_threads(1), preferences.options());
        // A page may not fill the screen until the user asks for it.
        app.options.fullscreen = false;
        app.is_embedded = true;
        app.enable_saves(Rc::clone(storage));
        // An author clicks on the view to select, and so keeps the pointer.
        let mut controller = Controller::new(&preferences, Rc::clone(storage), &[]);
        controller.wants_mouse = is_packed;
        controller.captures_on_click = is_packed;
        controller.update_help(&mut app);
        if shows_title {
            app.show_title();
        }
        Self { app, controller, mixer: ChannelMixer::new(Volumes { effects: 0.0, music: 0.0 }) }
    }
}

/// Returns the file and the range of text in which a value of a map is written, unless that text has changed.
fn selection(map: &Map, path: &KeyPath, texts: &BTreeMap<String, String>) -> Option<Value> {
    let source_map = &map.source.source_map;
    let written = source_map.written(path);
    let running = &source_map.files[written.file].text;
    let name = file_name(&running.name);
    let text = texts.get(&name).filter(|&text| Some(text) == running.json.as_ref())?;
    let span = SourceText::span_in(text, &written.path)?;
    Some(json!({ "file": name, "range": utf16_range(text, span) }))
}
