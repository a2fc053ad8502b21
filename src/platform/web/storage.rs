//! Keeps the settings and the saved games in the browser.

use std::time::Duration;

use wasm_bindgen::prelude::*;
use web_time::SystemTime;

use crate::Problem;
use crate::map::load::unreadable;
use crate::platform::storage::Storage;

#[wasm_bindgen]
extern "C" {
    /// The script's copy of the stored files. It writes each change to the browser's database, and reports a failure.
    pub type BrowserStorage;

    /// Returns the milliseconds from 1970 to the time when a file was written.
    #[wasm_bindgen(method, js_name = modified)]
    fn modified_milliseconds(this: &BrowserStorage, name: &str) -> Option<f64>;
    #[wasm_bindgen(method)]
    fn get(this: &BrowserStorage, name: &str) -> Option<String>;
    #[wasm_bindgen(method)]
    fn set(this: &BrowserStorage, name: &str, text: &str);
}

impl Storage for BrowserStorage {
    fn describe(&self, name: &str) -> String {
        name.to_owned()
    }

    fn modified(&self, name: &str) -> Option<SystemTime> {
        SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(self.modified_milliseconds(name)? as u64))
    }

    fn read(&self, name: &str, max_size: usize) -> Result<String, Box<Problem>> {
        let text = self.get(name).filter(|text| text.len() <= max_size);
        text.ok_or_else(|| unreadable("the browser's copy is missing or too large", "clear this site's data"))
    }

    fn write(&self, name: &str, text: &str) -> Result<(), String> {
        self.set(name, text);
        Ok(())
    }
}
