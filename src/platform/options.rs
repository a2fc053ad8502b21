//! The settings that a running game follows, and how the options menu changes them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The largest frames that the menu offers, after that of the window itself.
const RESOLUTIONS: [[u32; 2]; 5] = [[640, 360], [960, 540], [1280, 720], [1920, 1080], [2560, 1440]];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub fov: f64,
    pub mouse_speed: f64,
    pub stick_speed: f64,
    pub invert_mouse: bool,
    pub volume: f64,
    pub music_volume: f64,
    pub effects_volume: f64,
    pub fullscreen: bool,
    /// Whether looking up and down shears the image. No menu changes this, because a game's rules depend on it.
    pub shear: bool,
    pub render_size: Option<[u32; 2]>,
    pub light_quality: LightQuality,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LightQuality {
    Low,
    Medium,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Fov,
    MouseSpeed,
    StickSpeed,
    InvertMouse,
    Volume,
    MusicVolume,
    EffectsVolume,
    Fullscreen,
    RenderSize,
    LightQuality,
}

/// Each setting, with its label and its key in the settings file.
pub const SETTINGS: [(Setting, &str, &str); 10] = [
    (Setting::MouseSpeed, "Mouse speed", "mouse_speed"),
    (Setting::StickSpeed, "Stick speed", "stick_speed"),
    (Setting::InvertMouse, "Invert up and down", "invert_mouse"),
    (Setting::Fov, "Field of view", "fov"),
    (Setting::Volume, "Volume", "volume"),
    (Setting::MusicVolume, "Music", "music_volume"),
    (Setting::EffectsVolume, "Effects", "effects_volume"),
    (Setting::Fullscreen, "Full screen", "fullscreen"),
    (Setting::RenderSize, "Resolution", "render_size"),
    (Setting::LightQuality, "Light quality", "light_quality"),
];

impl Default for Options {
    fn default() -> Self {
        Self {
            fov: crate::Camera::DEFAULT_FOV,
            mouse_speed: 1.0,
            stick_speed: 1.0,
            invert_mouse: false,
            volume: 0.8,
            music_volume: 1.0,
            effects_volume: 1.0,
            fullscreen: false,
            shear: false,
            render_size: None,
            light_quality: LightQuality::High,
        }
    }
}

impl LightQuality {
    /// Returns how many times coarser than the finest the lightmaps are.
    pub fn coarseness(self) -> f64 {
        match self {
            Self::Low => 6.0,
            Self::Medium => 2.5,
            Self::High => 1.0,
        }
    }
}

/// Returns the entry that comes some steps after another in a list, going round at its ends.
fn cycled<T: Copy + PartialEq>(list: &[T], current: T, steps: i32) -> T {
    let index = list.iter().position(|&entry| entry == current).unwrap_or(0);
    list[(index as i32 + steps).rem_euclid(list.len() as i32) as usize]
}

impl Options {
    /// Returns the size to render at in a window. It has the window's aspect ratio, and is no larger than `render_size`.
    pub fn frame_size(&self, window_size: [u32; 2]) -> [u32; 2] {
        let size = window_size.map(f64::from);
        let scale = self.render_size.map_or(1.0, |[width, height]| {
            (f64::from(width) / size[0]).min(f64::from(height) / size[1]).min(1.0)
        });
        size.map(|side| ((side * scale).round() as u32).max(1))
    }

    pub fn adjust(&mut self, setting: Setting, steps: i32) {
        let step = |value: &mut f64, size: f64, [min, max]: [f64; 2]| {
            *value =
                crate::map::tidy_number((*value / size + f64::from(steps)).round() * size).clamp(min, max);
        };
        match setting {
            Setting::Fov => step(&mut self.fov, 5.0, [50.0, 130.0]),
            Setting::MouseSpeed => step(&mut self.mouse_speed, 0.1, [0.1, 5.0]),
            Setting::StickSpeed => step(&mut self.stick_speed, 0.1, [0.1, 5.0]),
            Setting::Volume => step(&mut self.volume, 0.1, [0.0, 1.0]),
            Setting::MusicVolume => step(&mut self.music_volume, 0.1, [0.0, 1.0]),
            Setting::EffectsVolume => step(&mut self.effects_volume, 0.1, [0.0, 1.0]),
            Setting::InvertMouse => self.invert_mouse ^= true,
            Setting::Fullscreen => self.fullscreen ^= true,
            Setting::RenderSize => {
                let sizes: Vec<_> = RESOLUTIONS.map(Some).into_iter().chain([None]).collect();
                self.render_size = cycled(&sizes, self.render_size, steps);
            }
            Setting::LightQuality => {
                let qualities = [LightQuality::Low, LightQuality::Medium, LightQuality::High];
                self.light_quality = cycled(&qualities, self.light_quality, steps);
            }
        }
    }

    /// Returns a setting as the settings file has it, where null means that the key is left out.
    pub fn value(&self, setting: Setting) -> Value {
        match setting {
            Setting::Fov => json!(self.fov),
            Setting::MouseSpeed => json!(self.mouse_speed),
            Setting::StickSpeed => json!(self.stick_speed),
            Setting::InvertMouse => json!(self.invert_mouse),
            Setting::Volume => json!(self.volume),
            Setting::MusicVolume => json!(self.music_volume),
            Setting::EffectsVolume => json!(self.effects_volume),
            Setting::Fullscreen => json!(self.fullscreen),
            Setting::RenderSize => json!(self.render_size),
            Setting::LightQuality => json!(self.light_quality),
        }
    }

    /// Returns a setting as the menu shows it.
    pub fn describe(&self, setting: Setting) -> String {
        match (setting, self.value(setting)) {
            (Setting::Fov, _) => format!("{:.0}°", self.fov),
            (Setting::RenderSize, _) => {
                self.render_size.map_or("Native".into(), |[width, height]| format!("{width} × {height}"))
            }
            (Setting::LightQuality, _) => format!("{:?}", self.light_quality),
            (_, Value::Bool(is_on)) => if is_on { "On" } else { "Off" }.into(),
            (_, value) => format!("{:.0}%", 100.0 * value.as_f64().unwrap_or_default()),
        }
    }
}
