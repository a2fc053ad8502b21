//! Tests that the docs, the shipped maps and the schema agree with the program.

use sectorcast::Map;
use serde_json::Value;

use crate::support::*;

fn read(name: &str) -> String {
    std::fs::read_to_string(root().join(name)).unwrap()
}

/// Returns the name and the schema of every property in a JSON schema and in its definitions.
fn schema_properties(schema: &Value) -> Vec<(&String, &Value)> {
    let objects = [schema].into_iter().chain(schema["definitions"].as_object().unwrap().values());
    objects.filter_map(|object| object["properties"].as_object()).flatten().collect()
}

#[test]
fn the_shipped_schema_is_current_and_describes_every_key() {
    let shipped = read("maps/map.schema.json");
    assert!(
        shipped == Folder::new().ok("sectorcast schema"),
        "run: sectorcast schema > maps/map.schema.json"
    );
    let schema = serde_json::from_str(&shipped).unwrap();
    let reference = ["map-format", "parts", "gameplay", "logic", "sound", "games", "lighting", "ray-tracing"]
        .map(|page| read(&format!("docs/{page}.md")))
        .concat();
    for (key, property) in schema_properties(&schema) {
        assert!(property["description"].is_string(), "{key} has no description");
        assert!(reference.contains(&format!("`{key}`")), "{key} is not in the reference");
    }
}

#[test]
fn every_shipped_or_documented_map_has_no_problems() {
    let folder = Folder::new();
    let mut paths = files_in("maps", "json");
    for page in files_in("docs", "md").into_iter().chain([root().join("README.md")]) {
        paths.extend(save_maps_of(&page, &folder));
    }
    assert!(paths.len() >= 40);
    let tutorial = read("docs/tutorial-game.md");
    folder.write("game.json", tutorial.split("```json\n").nth(1).unwrap().split("```").next().unwrap());
    folder.ok("sectorcast check . --strict");
    // A file that is only a part of a map cannot run by itself.
    for path in paths.iter().filter(|path| !path.ends_with("common.json") && !path.ends_with("shared.json")) {
        let problems: Vec<String> = Map::open(path).problems().iter().map(ToString::to_string).collect();
        assert!(problems.is_empty(), "{}\n{}", problems.join("\n"), std::fs::read_to_string(path).unwrap());
    }
}

#[test]
fn every_problem_code_is_in_the_reference() {
    let source = read("src/map/problem.rs");
    let reference = read("docs/problems.md");
    let rows = source
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with("Error ") || line.starts_with("Warning "));
    let codes: Vec<&str> = rows.filter_map(|row| row.split('"').nth(1)).collect();
    assert!(codes.len() > 20);
    for code in codes {
        assert!(reference.contains(&format!("| `{code}` |")), "{code}");
    }
}

#[test]
fn every_link_in_the_docs_leads_to_a_file() {
    for page in files_in("docs", "md")
        .into_iter()
        .chain(["README.md", "CONTRIBUTING.md"].map(|name| root().join(name)))
    {
        let text = std::fs::read_to_string(&page).unwrap();
        for target in text
            .split("](")
            .skip(1)
            .map(|link| link.split([')', '#']).next().unwrap())
            .filter(|link| !link.starts_with("http"))
        {
            assert!(page.parent().unwrap().join(target).exists(), "{target} in {page:?}");
        }
    }
}
