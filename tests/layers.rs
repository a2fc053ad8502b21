//! Holds the code to the table in docs/architecture.md of which module may use which.

use std::path::Path;

use crate::support::root;

fn sources(path: &Path) -> Vec<String> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.ends_with("tests.rs") => Vec::new(),
        Err(_) => vec![std::fs::read_to_string(path).unwrap()],
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

#[test]
fn each_module_uses_only_those_that_the_architecture_allows() {
    let [table, lib] = ["docs/architecture.md", "src/lib.rs"]
        .map(|name| std::fs::read_to_string(root().join(name)).unwrap());
    let modules: Vec<&str> =
        lib.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let home = |name: &str| {
        let export =
            lib.lines().find(|line| line.starts_with("pub use") && words(line).any(|word| word == name));
        modules
            .iter()
            .copied()
            .find(|&module| module == name)
            .or(export.and_then(|line| words(line).nth(2)))
            .map(str::to_owned)
    };
    let row_of = |module: &str| {
        table.find(&format!("\n| `{module}` |")).unwrap_or_else(|| panic!("{module} is not in the table"))
    };
    for &module in &modules {
        let allowed = table[row_of(module) + 1..].lines().next().unwrap().split('|').nth(3).unwrap();
        let folder = root().join("src").join(module);
        for source in sources(&if folder.is_dir() { folder } else { folder.with_extension("rs") }) {
            let code: Vec<&str> = source
                .split("#[cfg(test)]")
                .next()
                .unwrap()
                .lines()
                .filter(|line| !line.trim().starts_with("//"))
                .collect();
            let code = code.join("\n");
            assert!(module == "window" || !code.contains("sdl2"), "{module} names sdl2");
            for after in code.split("crate::").skip(1) {
                let named = if after.starts_with('{') {
                    after.split('}').next().unwrap()
                } else {
                    words(after).next().unwrap()
                };
                for used in words(named).filter_map(home).filter(|used| used != module) {
                    let is_allowed = words(allowed).any(|word| word == used)
                        || (allowed.contains("all above") && row_of(&used) < row_of(module));
                    assert!(is_allowed, "{module} uses {used}");
                }
            }
        }
    }
}
