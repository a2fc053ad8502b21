//! The keys of the selection. The rows come from the map's schema, so a new key of the format needs no code here.

use std::sync::LazyLock;

use egui::{Grid, ScrollArea, TextEdit, Ui};
use serde_json::{Map, Value};

use crate::editor::draft::Address;
use crate::editor::items::LISTS;
use crate::editor::workspace::Workspace;
use crate::map::{inline_json, parse_json, schema};

/// A value whose text is longer than this many bytes is left to a text editor.
const MAX_FIELD_BYTES: usize = 4000;

static SCHEMA: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(&schema()).expect("the schema is JSON"));

#[derive(Default)]
pub struct Properties {
    /// The field that is being typed in.
    typing: Option<Typing>,
}

struct Typing {
    entries: Vec<Address>,
    key: String,
    text: String,
}

/// Returns the schemas of the keys of the object that a schema describes, or of its entries if it is a list.
fn keys_of(schema: &'static Value) -> Option<&'static Map<String, Value>> {
    let target = schema["$ref"].as_str().and_then(|link| SCHEMA.pointer(&link[1..]));
    let alternatives = ["anyOf", "allOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    let mut inner = target.into_iter().chain(schema.get("items")).chain(alternatives);
    schema["properties"].as_object().or_else(|| inner.find_map(keys_of))
}

/// Reads what the user typed. A word needs no quotes, and an empty field removes the key.
fn value_of(text: &str) -> Result<Option<Value>, String> {
    match (text.trim(), parse_json(text)) {
        ("", _) => Ok(None),
        (_, Ok(value)) => Ok(Some(value.into())),
        (text, Err(problem)) if text.starts_with(['{', '[', '"']) => {
            Err(format!("That is not JSON: {}", problem.message()))
        }
        (text, Err(_)) => Ok(Some(text.into())),
    }
}

fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(word) if value_of(word) == Ok(Some(value.clone())) && !word.contains('\n') => {
            word.clone()
        }
        _ => inline_json(value),
    }
}

impl Properties {
    /// Shows the keys of the first selected entry, or the map's own. A change applies to all selected entries of that kind.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let first = workspace.selection.first().cloned().unwrap_or_default();
        let mut entries: Vec<Address> =
            workspace.selection.iter().filter(|entry| entry.kind() == first.kind()).cloned().collect();
        let file = workspace.project.path(first.file).display();
        ui.strong(match entries.len() {
            0 => format!("{file}"),
            1 => format!("{} in {file}", first.path),
            count => format!("{count} {}", first.kind()),
        });
        let schema = if entries.is_empty() { &SCHEMA } else { &SCHEMA["properties"][first.kind()] };
        if entries.is_empty() {
            entries.push(first.clone());
        }
        // A click on the plan changes the selection before the field has noticed that it lost the focus.
        if self.typing.as_ref().is_some_and(|typing| typing.entries != entries) {
            self.finish_typing(workspace);
        }
        let keys = keys_of(schema)
            .into_iter()
            .flatten()
            .filter(|(key, _)| !LISTS.contains(&key.as_str()) && (*key != "id" || entries.len() == 1));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Grid::new(("keys", &first)).num_columns(2).striped(true).show(ui, |ui| {
                for (key, schema) in keys {
                    self.show_row(ui, workspace, &entries, key, schema);
                    ui.end_row();
                }
            });
        });
    }

    fn show_row(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        entries: &[Address],
        key: &str,
        schema: &Value,
    ) {
        let description = schema["description"].as_str().unwrap_or_default().replace('\n', " ");
        ui.label(key).on_hover_text(&description);
        let typed = self.typing.as_ref().filter(|typing| typing.key == key).map(|typing| typing.text.clone());
        let mut text = typed.unwrap_or_else(|| text_of(&workspace.project.draft().get(&entries[0])[key]));
        if text.len() > MAX_FIELD_BYTES {
            ui.weak("too long to show here");
            return;
        }
        let field = TextEdit::singleline(&mut text)
            .hint_text(format!("{description:.90}"))
            .desired_width(f32::INFINITY);
        let response = ui.add(field).on_hover_text(&description);
        if response.changed() {
            self.typing = Some(Typing { entries: entries.to_vec(), key: key.to_owned(), text });
        }
        if response.lost_focus() {
            if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                self.typing = None;
            }
            self.finish_typing(workspace);
        }
    }

    pub fn finish_typing(&mut self, workspace: &mut Workspace) {
        let Some(Typing { entries, key, text }) = self.typing.take() else { return };
        match value_of(&text) {
            Ok(value) => workspace
                .project
                .edit(|draft| entries.iter().for_each(|entry| draft.set(&entry.key(&key), value.clone()))),
            Err(message) => workspace.say(message),
        }
    }
}
