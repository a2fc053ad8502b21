//! Warns about text that the map's font cannot draw.

use super::Checker;
use crate::level::Action;
use crate::map::document::Several;
use crate::map::{Code, KeyPath, Problem};

pub fn report(checker: &mut Checker) {
    let source = checker.source;
    let triggers = checker.scene.level.rules.triggers.iter().zip(checker.origins.triggers.iter());
    let mut check = |text: &str, owner: &KeyPath, key: &'static str| {
        if let Some(missing) =
            text.chars().find(|&character| character != '\t' && !source.font().has_glyph(character))
        {
            let message = format!("the font has no glyph for {missing:?} (U+{:04X})", u32::from(missing));
            let help = "give \"hud\" a \"font\" that has it; until then a coarse one or a mark is drawn";
            checker.report(Problem::new(Code::MissingGlyph, owner.clone().key(key), message, help));
        }
    };
    for (trigger, path) in triggers {
        trigger.hint.iter().for_each(|hint| check(hint, path, "hint"));
        for action in &trigger.actions {
            if let Action::Message(text) = action {
                check(text, path, "message");
            }
        }
        if let Some(dialogue) = trigger.dialogue() {
            dialogue.speaker.iter().for_each(|speaker| check(speaker, path, "speaker"));
            dialogue.pages.iter().for_each(|page| check(page, path, "say"));
            dialogue.choices.iter().for_each(|(text, _)| check(text, path, "choices"));
        }
    }
    for (name, material) in source.document.iter().flat_map(|document| &document.materials) {
        material
            .text
            .iter()
            .for_each(|text| check(text, &KeyPath::top("materials").key(name.clone()), "text"));
    }
    if let Some(game) = source.game.as_ref().filter(|_| !source.is_imported()) {
        let path = KeyPath::top("game");
        check(&game.keys.title, &path, "title");
        game.keys.subtitle.iter().for_each(|text| check(text, &path, "subtitle"));
        Several::of(&game.keys.ending).iter().for_each(|text| check(text, &path, "ending"));
    }
}
