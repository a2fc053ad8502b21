//! Compiles the music, the looping sounds and the look of the HUD.

use super::LevelBuilder;
use super::locate::LocationRequest;
use crate::assets::Color;
use crate::assets::Sound;
use crate::level::{Ambience, HudImage, HudStyle, Presentation};
use crate::map::compile::resources::catalogue::find_sound;
use crate::map::document::{self, Flag, Several};
use crate::map::expand::Item;
use crate::map::{Code, KeyPath, LimitExceeded, Problem, did_you_mean};

const DEFAULT_REACH_METRES: f64 = 30.0;

impl<'a> LevelBuilder<'a, '_> {
    pub fn presentation(
        &mut self,
        sounds: &[Item<'a, document::Ambience>],
    ) -> Result<Presentation, LimitExceeded> {
        let context = self.context;
        if let Some(game) = &context.source.game {
            find_sound(context, game.keys.music.as_deref(), KeyPath::top("game").key("music"));
        }
        let mut ambience = Vec::new();
        for item in sounds {
            ambience.extend(self.ambience(item)?);
        }
        let music = find_sound(context, context.document.music.as_deref(), KeyPath::top("music"));
        let sound_files = context.source.assets.sounds.iter().cloned().map(Sound::File).collect();
        Ok(Presentation {
            sound_files,
            replaced_sounds: self.replaced_sounds(),
            music,
            ambience,
            hud: self.hud_style(),
        })
    }

    fn replaced_sounds(&self) -> Vec<(String, Sound)> {
        let replace = |(name, replacement): (&String, &String)| {
            let path = KeyPath::top("sounds").key(name.clone());
            if Sound::named(name).is_none() {
                let message = format!("there is no built-in sound {name:?} to replace");
                self.context.report(Problem::new(
                    Code::UnknownName,
                    path.clone(),
                    message,
                    did_you_mean(name, Sound::names()),
                ));
            }
            Some((name.clone(), find_sound(self.context, Some(replacement), path)?))
        };
        self.context.document.sounds.iter().filter_map(replace).collect()
    }

    fn ambience(&mut self, item: &Item<'a, document::Ambience>) -> Result<Option<Ambience>, LimitExceeded> {
        let keys = item.keys;
        let conditions = self.conditions(&keys.condition, item.path().key("if"));
        let Some(sound) = find_sound(self.context, Some(&keys.sound), item.path().key("sound")) else {
            return Ok(None);
        };
        let mut location = None;
        if let Some(at) = keys.at {
            let request =
                LocationRequest::at(at, keys.sector.as_ref(), item.path(), "a sound", Code::Outside);
            let Some(found) = self.locate(request.for_copy(item)?) else { return Ok(None) };
            location = Some(found);
        }
        let reach = keys.reach.unwrap_or(DEFAULT_REACH_METRES * self.context.scale);
        Ok(Some(Ambience { sound, location, volume: keys.volume.unwrap_or(1.0), reach, conditions }))
    }

    fn hud_style(&mut self) -> HudStyle {
        let source = self.context.source;
        let keys = self.context.document.hud.as_ref();
        let color = |get: fn(&document::Hud) -> &Option<String>, default: u32| {
            keys.and_then(|keys| Color::parse(get(keys).as_ref()?)).unwrap_or(Color::hex(default))
        };
        let crosshair = keys.and_then(|keys| keys.crosshair.as_ref());
        let materials = &mut self.catalogue.materials;
        let images = keys.into_iter().flat_map(|keys| &keys.images);
        HudStyle {
            font: source.font().clone(),
            text: color(|keys| &keys.color, 0xf4f0e6),
            accent: color(|keys| &keys.accent, 0xf0c060),
            background: color(|keys| &keys.background, 0x12141c),
            opacity: keys.and_then(|keys| keys.opacity).unwrap_or(0.78),
            size: keys.and_then(|keys| keys.size).unwrap_or(1.0),
            health_icon: keys.and_then(|keys| keys.health.as_ref()).map(|name| materials.id(&name.0)),
            has_crosshair: crosshair
                .map(|flag| *flag != Flag::Is(false))
                .or(source.game.as_ref().map(|_| true)),
            crosshair: if let Some(Flag::With(name)) = crosshair {
                Some(materials.id(&name.0))
            } else {
                None
            },
            has_hints: keys.and_then(|keys| keys.hints).unwrap_or(!source.is_imported()),
            images: images
                .map(|image| HudImage {
                    material: materials.id(&image.material.0),
                    at: image.at,
                    height: image.height,
                })
                .collect(),
            counters: keys
                .map_or(&[][..], |keys| Several::of(&keys.counters))
                .iter()
                .map(|name| self.catalogue.item(name))
                .collect(),
        }
    }
}
