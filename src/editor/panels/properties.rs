//! The keys of the selection. The rows come from the map's schema, so a new key of the format needs no code here.

use std::collections::HashMap;
use std::sync::LazyLock;

use egui::{Grid, ScrollArea, TextEdit, Ui};
use serde_json::{Map, Value};

use crate::editor::draft::{Address, Draft};
use crate::editor::items::LISTS;
use crate::editor::operations::set_key_of_wall;
use crate::editor::workspace::Workspace;
use crate::map::{inline_json, parse_json, schema};

/// A value whose text is longer than this many bytes is left to a text editor.
const MAX_FIELD_BYTES: usize = 4000;
const MENU_BUTTON_WIDTH: f32 = 26.0;

static SCHEMA: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(&schema()).expect("the schema is JSON"));

#[derive(Default)]
pub struct Properties {
    /// The field that is being typed in.
    typing: Option<Typing>,
    /// The text of each value that has been shown, and the revision of the draft that they are from.
    texts: HashMap<Address, String>,
    revision: u64,
}

struct Typing {
    owner: Owner,
    key: String,
    text: String,
}

/// What a table of keys belongs to.
#[derive(Clone, PartialEq)]
enum Owner {
    Entries(Vec<Address>),
    /// An outline, and the index of a wall in it.
    Wall(Address, usize),
}

impl Owner {
    /// Returns the address of the object whose values are shown.
    fn address(&self) -> Address {
        match self {
            Self::Entries(entries) => entries[0].clone(),
            Self::Wall(outline, wall) => outline.index(*wall),
        }
    }

    fn set(&self, draft: &mut Draft, key: &str, value: Option<Value>) {
        match self {
            Self::Entries(entries) => {
                entries.iter().for_each(|entry| draft.set(&entry.key(key), value.clone()))
            }
            Self::Wall(outline, wall) => set_key_of_wall(draft, outline, *wall, key, value),
        }
    }
}

/// Yields the schemas that a schema refers to or has as alternatives.
fn parts_of(schema: &'static Value) -> impl Iterator<Item = &'static Value> {
    let target = schema["$ref"].as_str().and_then(|link| SCHEMA.pointer(&link[1..]));
    let alternatives =
        ["anyOf", "allOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    target.into_iter().chain(alternatives)
}

/// Returns the schemas of the keys of the object that a schema describes, or of its entries if it is a list.
fn keys_of(schema: &'static Value) -> Option<&'static Map<String, Value>> {
    schema["properties"].as_object().or_else(|| parts_of(schema).chain(schema.get("items")).find_map(keys_of))
}

/// Adds the words that a schema allows or suggests to `choices`, with the map's own names where those can be used.
fn add_choices(schema: &'static Value, draft: &Draft, choices: &mut Vec<Value>) {
    let table = match schema["format"].as_str() {
        Some("material") => "materials",
        Some("kind") => "kinds",
        _ => "",
    };
    choices.extend(draft.names_in(table).map(Value::from));
    choices
        .extend(["examples", "enum"].into_iter().filter_map(|key| schema[key].as_array()).flatten().cloned());
    choices.extend(schema.get("const").cloned());
    if schema["type"] == "boolean" {
        choices.extend([Value::Bool(true), Value::Bool(false)]);
    }
    for part in parts_of(schema) {
        add_choices(part, draft, choices);
    }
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
        let entries: Vec<Address> =
            workspace.selection.iter().filter(|entry| entry.kind() == first.kind()).cloned().collect();
        let file = workspace.project.path(first.file).display();
        let (title, owner, schema) = match (workspace.wall_of_selection(), entries.len()) {
            (Some(wall), _) => (
                format!("wall {wall} of {} in {file}", first.path),
                Owner::Wall(first.key("outline"), wall),
                &SCHEMA["definitions"]["WallKeys"],
            ),
            (_, 0) => (file.to_string(), Owner::Entries(vec![first]), &*SCHEMA),
            (_, count) => (
                if count == 1 {
                    format!("{} in {file}", first.path)
                } else {
                    format!("{count} {}, of {} selected", first.kind(), workspace.selection.len())
                },
                Owner::Entries(entries),
                &SCHEMA["properties"][first.kind()],
            ),
        };
        ui.horizontal(|ui| {
            ui.strong(title);
            if matches!(owner, Owner::Wall(..)) && ui.small_button("Show the room's keys").clicked() {
                workspace.selected_wall = None;
            }
        });
        // A click on the plan changes the selection before the field has noticed that it lost the focus.
        if self.typing.as_ref().is_some_and(|typing| typing.owner != owner) {
            self.finish_typing(workspace);
            self.cancel_typing();
        }
        let is_shared = matches!(&owner, Owner::Entries(entries) if entries.len() > 1);
        let keys = keys_of(schema).into_iter().flatten();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Grid::new(("keys", owner.address())).num_columns(2).striped(true).show(ui, |ui| {
                for (key, schema) in
                    keys.filter(|(key, _)| !(LISTS.contains(&key.as_str()) || is_shared && *key == "id"))
                {
                    self.show_row(ui, workspace, &owner, key, schema);
                    ui.end_row();
                }
            });
        });
    }

    fn show_row(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        owner: &Owner,
        key: &str,
        schema: &'static Value,
    ) {
        let description = schema["description"].as_str().unwrap_or_default().replace('\n', " ");
        ui.label(key).on_hover_text(&description);
        let address = owner.address().key(key);
        let mut text = match self.typing.as_ref().filter(|typing| typing.key == key) {
            Some(typing) => typing.text.clone(),
            None => self.text_at(workspace, &address),
        };
        if text.len() > MAX_FIELD_BYTES {
            ui.weak("too long to show here");
            return;
        }
        let mut choices = Vec::new();
        // A choice replaces the whole value, so it is not offered where that would lose a height or other keys.
        if matches!(workspace.project.draft().get(&address), Value::Null | Value::Bool(_) | Value::String(_))
        {
            add_choices(schema, workspace.project.draft(), &mut choices);
        }
        ui.horizontal(|ui| {
            let width = ui.available_width() - MENU_BUTTON_WIDTH - ui.spacing().item_spacing.x;
            let field =
                TextEdit::singleline(&mut text).hint_text(format!("{description:.90}")).desired_width(width);
            let response = ui.add(field).on_hover_text(&description);
            if response.changed() {
                self.typing = Some(Typing { owner: owner.clone(), key: key.to_owned(), text });
            }
            if response.lost_focus() {
                if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                    self.typing = None;
                }
                self.finish_typing(workspace);
            }
            if let Some(choice) = choose(ui, choices) {
                workspace
                    .project
                    .edit(|draft| owner.set(draft, key, Some(choice).filter(|choice| !choice.is_null())));
            }
        });
    }

    fn text_at(&mut self, workspace: &Workspace, address: &Address) -> String {
        if self.revision != workspace.project.revision {
            self.revision = workspace.project.revision;
            self.texts.clear();
        }
        self.texts
            .entry(address.clone())
            .or_insert_with(|| text_of(workspace.project.draft().get(address)))
            .clone()
    }

    pub fn finish_typing(&mut self, workspace: &mut Workspace) {
        let Some(Typing { owner, key, text }) = self.typing.take() else { return };
        match value_of(&text) {
            Ok(value) => workspace.project.edit(|draft| owner.set(draft, &key, value)),
            Err(message) => {
                workspace.say(message);
                self.typing = Some(Typing { owner, key, text });
            }
        }
    }

    pub fn cancel_typing(&mut self) {
        self.typing = None;
    }
}

/// Shows a button with a menu of choices, if there are any, and returns the one that is clicked. Null is the default.
fn choose(ui: &mut Ui, choices: Vec<Value>) -> Option<Value> {
    if choices.is_empty() {
        return None;
    }
    let mut chosen = None;
    ui.menu_button("⏷", |ui| {
        ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            for choice in [Value::Null].into_iter().chain(choices) {
                let label = if choice.is_null() { "(default)".into() } else { text_of(&choice) };
                if ui.button(label).clicked() {
                    chosen = Some(choice);
                }
            }
        });
    });
    chosen
}
